/* Work that is thrown away, because elsewhere it would have changed something in place. */
#include "model/lint/linter.h"

static bool writes_to(const pb_node *statement, const pb_symbol *symbol)
{
    size_t count;
    pb_node *const *targets = pb_lint_targets(&count, statement);
    for (size_t i = 0; i < count; i++)
        if (pb_root_symbol(targets[i]) == symbol && targets[i]->kind != PB_NODE_BINDING)
            return true;
    return false;
}

/* What a piece of code does with a copy, and besides. */
typedef struct {
    uint32_t last_read; /* where the last read that matters is over, with the loops around it */
    uint32_t
        outermost; /* the first declaration among those of the other variables that it writes */
    bool writes, acts, jumps;
} usage;

/* A read does not matter in a statement that does nothing but change the copy. */
static usage find_usage(pb_linter *l, const pb_node *node, const pb_symbol *copy)
{
    bool is_loop =
        node->kind == PB_NODE_WHILE || node->kind == PB_NODE_REPEAT || node->kind == PB_NODE_FOR;
    size_t count;
    pb_node *const *targets = pb_lint_targets(&count, node);
    usage use = {.last_read =
                     node->kind == PB_NODE_NAME && node->symbol == copy ? node->span.end : 0,
                 .outermost = UINT32_MAX,
                 .writes = writes_to(node, copy),
                 .acts = node->kind == PB_NODE_RETURN ||
                         (!count && pb_lint_own_effects(l, node, node->span) & PB_LINT_ACTS),
                 .jumps = node->kind == PB_NODE_BREAK || node->kind == PB_NODE_CONTINUE};
    for (size_t i = 0; i < count; i++)
        if (pb_root_symbol(targets[i]) != copy)
            use.outermost = PB_MIN(use.outermost, pb_root_symbol(targets[i])->name.start);
    for (size_t i = 0; i < node->count; i++) {
        if (!node->child[i])
            continue;
        usage inner = find_usage(l, node->child[i], copy);
        use =
            (usage){PB_MAX(use.last_read, inner.last_read), PB_MIN(use.outermost, inner.outermost),
                    use.writes || inner.writes, use.acts || inner.acts, use.jumps || inner.jumps};
    }
    l->steps += 4;
    use.jumps &= !is_loop;
    /* A top-level variable may be declared below the function that writes it. */
    for (size_t i = 0; i < count; i++)
        use.acts |= pb_root_symbol(targets[i])->name.start >= node->span.end;
    if (use.writes && !use.acts && !use.jumps && use.outermost >= node->span.start &&
        !(node->kind == PB_NODE_ASSIGN && use.outermost != UINT32_MAX))
        use.last_read = 0;
    if (is_loop && use.last_read)
        use.last_read = node->span.end;
    return use;
}

static const pb_node *find_write_after(const pb_node *node, const pb_symbol *copy, uint32_t place)
{
    if (!node || node->span.end < place)
        return NULL;
    if (writes_to(node, copy))
        return node;
    const pb_node *write = NULL;
    for (size_t i = 0; !write && i < node->count; i++)
        write = find_write_after(node->child[i], copy, place);
    return write;
}

/* A change to the variable, in the block where it lives, that nothing reads. */
static const pb_node *find_lost_write(pb_linter *l, const pb_node *block, const pb_symbol *copy)
{
    usage use = find_usage(l, block, copy);
    return use.writes ? find_write_after(block, copy, use.last_read) : NULL;
}

static void check_parameters(pb_linter *l, const pb_node *function)
{
    for (size_t i = 0; i + 1 < function->count; i++) {
        const pb_node *parameter = function->child[i];
        const pb_node *write = find_lost_write(l, pb_last_child(function), parameter->symbol);
        if (write)
            pb_lint_report(l, write->span,
                           "nothing reads this change, since an array or a number is passed as a "
                           "copy; write `return %.*s` and assign the result, or change a top-level "
                           "variable",
                           PB_CODE(l, parameter));
    }
}

/* `var row = grid[i]; row[j] = 1`. */
static void check_copies(pb_linter *l, const pb_node *var, const pb_node *block)
{
    for (size_t i = 0; i < var->count; i++) {
        const pb_node *declaration = var->child[i], *value = declaration->child[0];
        const pb_symbol *copy = pb_last_child(declaration)->symbol;
        if (declaration->kind != PB_NODE_DECLARE || declaration->count != 2 || copy->top_level ||
            !pb_root_symbol(value))
            continue;
        const pb_node *write = find_lost_write(l, block, copy);
        size_t count;
        if (write && (*pb_lint_targets(&count, write))->kind == PB_NODE_INDEX)
            pb_lint_report(l, write->span,
                           "nothing reads this change, since %.*s is a copy; write `%.*s = %.*s` "
                           "afterwards, or change %.*s itself",
                           PB_SPELLING(l->script, copy->name), PB_CODE(l, value),
                           PB_SPELLING(l->script, copy->name), PB_CODE(l, value));
    }
}

static bool hides_top_level(const pb_linter *l, const pb_symbol *symbol)
{
    const pb_symbol *outer = symbol->shadowed;
    while (outer && !pb_spans_match(l->script, outer->name, symbol->name))
        outer = outer->shadowed;
    return outer && outer->top_level && !outer->read_only;
}

/* `fn reset() { var total = 0 }`. */
static void check_hiding(pb_linter *l, const pb_node *var, const pb_node *block)
{
    for (size_t i = 0; i < var->count; i++) {
        const pb_node *binding = pb_last_child(var->child[i]);
        if (binding->symbol && hides_top_level(l, binding->symbol) &&
            !find_usage(l, block, binding->symbol).last_read)
            pb_lint_report(
                l, binding->span,
                "nothing reads this %.*s, which hides the top-level one; to change that, "
                "write the assignment with no `var`",
                PB_CODE(l, binding));
    }
}

/* The argument whose changed copy the function may return, or NULL. */
static const pb_node *returned_argument(pb_linter *l, const pb_node *call)
{
    const pb_node *function = call->function->definition;
    for (uint32_t at = l->facts[function->name.start].source; at;) {
        pb_lint_source result = l->sources.items[at - 1];
        for (size_t i = 0; result.node->kind == PB_NODE_NAME && i < call->count; i++)
            if (result.node->symbol == function->child[i]->symbol &&
                pb_root_symbol(call->child[i]) &&
                find_usage(l, function, result.node->symbol).writes)
                return call->child[i];
        at = result.next;
        l->steps++;
    }
    return NULL;
}

static void check_statement(pb_linter *l, const pb_node *node, bool is_whole)
{
    bool acts = pb_lint_effects(l, node, node->span) & PB_LINT_ACTS;
    if (node->kind == PB_NODE_AND || node->kind == PB_NODE_OR ||
        node->kind == PB_NODE_CONDITIONAL) {
        for (size_t i = 1; acts && i < node->count; i++)
            check_statement(l, node->child[i], false);
        if (!acts && is_whole)
            pb_lint_report(l, node->span,
                           "this value is thrown away; write `if`, and assign with `=`");
    }
    if (node->kind != PB_NODE_CALL)
        return;
    const pb_node *changed = node->function ? returned_argument(l, node) : NULL;
    if (node->function && !changed &&
        (pb_lint_own_effects(l, node, node->span) & PB_LINT_ACTS ||
         !l->facts[node->function->definition->name.start].source))
        return;
    bool keeps_shape =
        node->builtin && node->builtin->kind != PB_BUILTIN_PICK &&
        node->builtin->kind != PB_BUILTIN_DECISION &&
        node->builtin->kind != PB_BUILTIN_NEIGHBOURS &&
        node->builtin->kind != PB_BUILTIN_SUM_OVER_CASES &&
        !(node->builtin->effects & PB_DRAWS && node->builtin->kind == PB_BUILTIN_OPERATION) &&
        !(node->builtin->kind == PB_BUILTIN_FOLD && node->count == 1);
    if (keeps_shape && pb_root_symbol(node->child[0]))
        changed = node->child[0];
    if (node->builtin && node->builtin->effects & PB_QUERIES)
        pb_lint_report(l, node->span, "this query's value is not used; `print` shows it");
    else if (pb_tests_graph(node))
        pb_lint_report(l, node->span, "this value is thrown away; write `require %.*s`",
                       PB_CODE(l, node));
    else if (changed)
        pb_lint_report(l, node->span,
                       "this value is thrown away, and %.*s stays as it is; write `%.*s = %.*s`",
                       PB_CODE(l, changed), PB_CODE(l, changed), PB_CODE(l, node));
    else
        pb_lint_report(l, node->span, "this value is thrown away; write `var x = %.*s` to keep it",
                       PB_CODE(l, node));
}

void pb_lint_waste(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    if (node->kind == PB_NODE_EVALUATE)
        check_statement(l, node->child[0], true);
    if (node->kind == PB_NODE_FUNCTION)
        check_parameters(l, node);
    if (node->kind == PB_NODE_VAR) {
        check_copies(l, node, parent);
        check_hiding(l, node, parent);
    }
}
