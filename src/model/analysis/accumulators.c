/* A variable that late code only adds to, and that queries only average, never steers the process.
 * What is added can ride on the chain's edges as a reward, and the variable needs no states. */
#include "model/analysis/analysis.h"

/* How a top-level variable is used as an accumulator. */
typedef struct {
    bool increments, averaged;
    size_t indices;     /* with which those uses reach its numbers */
    bool rows_replaced; /* so its rows may differ in length */
} usage;

static void scan(usage *usages, pb_node *node);

/* A read explains better than a write why a variable is in the state. */
static void keep(pb_symbol *symbol, const pb_node *use)
{
    if (!symbol->kept_by || (symbol->kept_by->kind != PB_NODE_NAME && use->kind == PB_NODE_NAME))
        symbol->kept_by = use;
}

static void scan_indices(usage *usages, pb_node *place)
{
    for (size_t i = 1; i < place->count; i++)
        scan(usages, place->child[i]);
}

static usage *use_as_accumulator(usage *usages, pb_node *place, size_t indices)
{
    pb_symbol *symbol = pb_root_symbol(place);
    usage *use = &usages[symbol->number];
    if ((use->increments || use->averaged) && use->indices != indices)
        keep(symbol, place);
    use->indices = indices;
    scan_indices(usages, place);
    return use;
}

bool pb_same_value(const pb_node *a, const pb_node *b)
{
    if (!a || !b)
        return a == b;
    if (a->kind != b->kind || a->count != b->count || a->effects || a->symbol != b->symbol ||
        a->function != b->function || a->builtin != b->builtin || a->constant != b->constant ||
        (a->kind != PB_NODE_CALL && a->detail != b->detail))
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!pb_same_value(a->child[i], b->child[i]))
            return false;
    return true;
}

static bool is_operator(const pb_node *node, pb_operation operation)
{
    return node->kind == PB_NODE_OPERATOR && node->detail == (int)operation;
}

/* The term of a sum that is the target itself, with a plus sign. */
static pb_node *find_self_term(pb_node *sum, const pb_node *target)
{
    if (pb_same_value(sum, target))
        return sum;
    if (!is_operator(sum, PB_OP_ADD) && !is_operator(sum, PB_OP_SUBTRACT))
        return NULL;
    pb_node *term = find_self_term(sum->child[0], target);
    return term || is_operator(sum, PB_OP_SUBTRACT) ? term : find_self_term(sum->child[1], target);
}

static bool calls_user_of(const pb_node *node, const pb_symbol *symbol)
{
    for (size_t i = 0; node->function && i < node->function->globals.count; i++)
        if (node->function->globals.items[i] == symbol)
            return true;
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && calls_user_of(node->child[i], symbol))
            return true;
    return false;
}

/* `t = t + e` is an increment unless evaluating e changes t or moves the element that t names. */
static pb_node *increment_term(pb_node *assignment)
{
    if (assignment->child[1]->count != 1)
        return NULL;
    pb_node *value = assignment->child[0]->child[0], *target = assignment->child[1]->child[0];
    if (value->effects & PB_WRITES &&
        (pb_index_count(target) || calls_user_of(value, pb_root_symbol(target))))
        return NULL;
    return find_self_term(value, target);
}

/* For a write that follows this many indices, and may set the bounds of what they lead to. */
static void note_shaping(usage *usages, const pb_symbol *symbol, size_t indices)
{
    if (symbol->top_level && symbol->declaration && indices + 2 < symbol->declaration->count)
        usages[symbol->number].rows_replaced = true;
}

/* An empty row takes the bounds that are read. */
static void note_read_item(usage *usages, const pb_node *item)
{
    size_t indices = 0;
    while (indices + 2 < item->count && !pb_subscript_range(item->child[indices + 1]))
        indices++;
    note_shaping(usages, item->child[0]->symbol, indices);
}

/* An empty array takes the bounds of the loops. */
static void note_read_for(usage *usages, const pb_node *read)
{
    for (size_t i = 0; i < read->count; i++)
        if (read->child[i]->kind == PB_NODE_READ_ITEM)
            note_shaping(usages, read->child[i]->child[0]->symbol, 0);
}

static void scan_write(usage *usages, const pb_node *statement, pb_node *target, bool is_increment)
{
    pb_symbol *symbol = pb_root_symbol(target);
    if (target->kind == PB_NODE_BINDING)
        return;
    if (symbol->top_level && statement->late && is_increment) {
        use_as_accumulator(usages, target, pb_index_count(target))->increments = true;
        return;
    }
    note_shaping(usages, symbol, pb_index_count(target));
    if (statement->late)
        keep(symbol, statement);
    scan_indices(usages, target);
}

static void scan_assignment(usage *usages, pb_node *assignment)
{
    pb_node *self = assignment->late ? increment_term(assignment) : NULL;
    if (self)
        self->self_term = true;
    scan(usages, assignment->child[0]);
    for (size_t i = 0; i < assignment->child[1]->count; i++)
        scan_write(usages, assignment, assignment->child[1]->child[i], self != NULL);
}

static bool mark_summand(usage *usages, pb_node *summand, pb_node *place)
{
    const pb_symbol *symbol = pb_root_symbol(place);
    if (!symbol || !symbol->top_level)
        return false;
    for (size_t i = 1; i < place->count; i++)
        if (!pb_is_fixed(place->child[i]))
            return false;
    summand->summand = true;
    use_as_accumulator(usages, place, pb_index_count(place) + (summand != place))->averaged = true;
    return true;
}

/* Whether chance leaves all the children alone but those from `first` to before `end`. */
static bool is_fixed_outside(const pb_node *node, size_t first, size_t end)
{
    for (size_t i = 0; i < node->count; i++)
        if ((i < first || i >= end) && !pb_is_fixed(node->child[i]))
            return false;
    return true;
}

static void scan_sum(usage *usages, pb_node *node);

static bool scan_linear(usage *usages, pb_node *node, size_t first, size_t end)
{
    if (!is_fixed_outside(node, first, end))
        return false;
    for (size_t i = 0; i < node->count; i++)
        (i >= first && i < end ? scan_sum : scan)(usages, node->child[i]);
    return true;
}

static bool scan_terms(usage *usages, pb_node *node)
{
    if (is_operator(node, PB_OP_ADD) || is_operator(node, PB_OP_SUBTRACT) ||
        is_operator(node, PB_OP_NEGATE))
        return scan_linear(usages, node, 0, node->count);
    if (is_operator(node, PB_OP_MULTIPLY))
        return scan_linear(usages, node, 1, 2) || scan_linear(usages, node, 0, 1);
    if (is_operator(node, PB_OP_DIVIDE))
        return scan_linear(usages, node, 0, 1);
    if (node->kind == PB_NODE_CONDITIONAL)
        return scan_linear(usages, node, 1, 3);
    if (!pb_calls(node, PB_BUILTIN_FOLD, PB_FOLD_SUM))
        return mark_summand(usages, node, node);
    pb_node *sequence = node->child[0];
    if (sequence->kind == PB_NODE_GENERATOR)
        return scan_linear(usages, sequence, sequence->count - 1, sequence->count);
    if (sequence->kind != PB_NODE_SLICE)
        return mark_summand(usages, node, sequence);
    if (!pb_is_fixed(sequence->child[1]) || !mark_summand(usages, node, sequence->child[0]))
        return false;
    scan(usages, sequence->child[1]);
    return true;
}

static void scan_sum(usage *usages, pb_node *node)
{
    if (!scan_terms(usages, node))
        scan(usages, node);
}

static void scan(usage *usages, pb_node *node)
{
    if (!node || node->self_term)
        return;
    if (node->kind == PB_NODE_READ_ITEM)
        note_read_item(usages, node);
    if (node->kind == PB_NODE_READ_FOR)
        note_read_for(usages, pb_last_child(node));
    const pb_node *measured =
        pb_calls(node, PB_BUILTIN_FOLD, PB_FOLD_LENGTH) ? node->child[0] : NULL;
    if (node->kind == PB_NODE_NAME && node->late) {
        keep(node->symbol, node);
    } else if (node->kind == PB_NODE_ASSIGN) {
        scan_assignment(usages, node);
    } else if (node->kind == PB_NODE_UPDATE) {
        scan(usages, node->child[0]);
        scan_write(usages, node, node->child[1],
                   node->detail == PB_OP_ADD || node->detail == PB_OP_SUBTRACT);
    } else if (pb_calls(node, PB_BUILTIN_QUERY, PB_EXPECTATION) &&
               node->child[0]->kind == PB_NODE_GIVEN) {
        /* Not so for a variance: no query gives the mean of an accumulator's square over some
         * endings. */
        scan(usages, node->child[0]->child[0]);
        scan_sum(usages, node->child[0]->child[1]);
    } else if (pb_calls(node, PB_BUILTIN_QUERY, PB_EXPECTATION) ||
               pb_calls(node, PB_BUILTIN_QUERY, PB_VARIANCE)) {
        scan_sum(usages, node->child[0]);
    } else if (measured && pb_root_symbol(measured) &&
               pb_index_count(measured) < pb_root_symbol(measured)->fixed_levels) {
        scan_indices(usages, node->child[0]);
    } else {
        for (size_t i = 0; i < node->count; i++)
            scan(usages, node->child[i]);
    }
}

/* A cell is known by its position, so an array must be one box, the same in every run. */
static bool has_steady_cells(const pb_symbol *symbol, const usage *use)
{
    if (use->indices == 0 || (use->indices == 1 && !symbol->declared_late))
        return true;
    const pb_node *declaration = symbol->declaration;
    return declaration && declaration->count == use->indices + 2 && !use->rows_replaced &&
           (!symbol->declared_late ||
            is_fixed_outside(declaration, use->indices, declaration->count));
}

bool pb_find_accumulators(pb_tree *tree, pb_context *ctx)
{
    usage *usages = PB_NEW(usage, tree->globals.count, ctx);
    if (!usages)
        return false;
    scan(usages, tree->process);
    scan(usages, tree->output);
    for (size_t i = 0; i < tree->globals.count; i++) {
        pb_symbol *global = tree->globals.items[i];
        const usage *use = &usages[i];
        global->is_accumulator = global->varies && !global->kept_by &&
                                 (use->increments || use->averaged) &&
                                 has_steady_cells(global, use);
        global->averaged = global->is_accumulator && use->averaged;
        if (global->averaged)
            global->accumulator = tree->accumulator_count++;
    }
    pb_free(usages, ctx);
    return true;
}
