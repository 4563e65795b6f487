/* Scopes. Variables and functions have separate names, so `len(len)` is well formed. */
#include <string.h>

#include "base/hash.h"
#include "base/suggest.h"
#include "model/check/check.h"
#include "model/habits.h"

enum { BUCKETS = 1024 };

typedef struct {
    pb_tree *tree;
    const pb_script *script;
    pb_symbol *variables[BUCKETS];
    PB_VECTOR(pb_symbol *) visible;
    uint32_t functions[BUCKETS], *next_function; /* chains of numbers, plus 1 */
    pb_function *function;                       /* the one being resolved */
    unsigned blocks, loops;                      /* around the node being resolved */
    const pb_node *last_line;                    /* the READ of the last READ_FOR */
    const pb_node *read_for;                     /* the one being resolved */
    size_t function_count;                       /* so far */
    size_t first_hidden, end_hidden;             /* the process's variables that a solver lacks */
    pb_context *ctx;
} resolver;

static bool resolve(resolver *r, pb_node *node);

static size_t bucket(const resolver *r, pb_span name)
{
    return pb_hash_bytes(r->script->text + name.start, name.end - name.start) % BUCKETS;
}

static pb_symbol *find_variable(const resolver *r, pb_span name)
{
    pb_symbol *symbol = r->variables[bucket(r, name)];
    while (symbol && !pb_spans_match(r->script, symbol->name, name))
        symbol = symbol->shadowed;
    return symbol;
}

static pb_function *find_function(const resolver *r, pb_span name)
{
    for (uint32_t at = r->functions[bucket(r, name)]; at; at = r->next_function[at - 1])
        if (pb_spans_match(r->script, r->tree->functions[at - 1].definition->name, name))
            return &r->tree->functions[at - 1];
    return NULL;
}

static const pb_builtin *find_builtin(const resolver *r, pb_span name)
{
    for (const pb_builtin *builtin = pb_builtins; builtin->name; builtin++)
        if (pb_span_is(r->script, name, builtin->name))
            return builtin;
    return NULL;
}

static bool show(resolver *r, pb_symbol *symbol)
{
    pb_symbol **head = &r->variables[bucket(r, symbol->name)];
    symbol->shadowed = *head;
    *head = symbol;
    if (!PB_PUSH(r->visible, symbol, r->ctx))
        return false;
    symbol->number = r->tree->globals.count;
    return !symbol->top_level || PB_PUSH(r->tree->globals, symbol, r->ctx);
}

static void hide_since(resolver *r, size_t count)
{
    while (r->visible.count > count) {
        const pb_symbol *symbol = r->visible.items[--r->visible.count];
        r->variables[bucket(r, symbol->name)] = symbol->shadowed;
    }
}

typedef enum { ORDINARY, LOOP_VARIABLE, GENERATOR_VARIABLE, PARAMETER } binding_role;

static bool may_hide(const resolver *r, const pb_symbol *other, binding_role role)
{
    return role == GENERATOR_VARIABLE || other == &r->tree->case_number ||
           (other->top_level && r->function);
}

static bool declare(resolver *r, pb_node *binding, binding_role role)
{
    const pb_symbol *other = find_variable(r, binding->name);
    if (other && !may_hide(r, other, role))
        return PB_REJECT(r->ctx, r->script, binding->name, "%.*s is already declared, on line %zu",
                         PB_SPELLING(r->script, binding->name),
                         pb_script_line(r->script, other->name));
    binding->kind = PB_NODE_BINDING;
    binding->symbol = pb_arena_allocate(&r->tree->arena, sizeof *binding->symbol, r->ctx);
    if (!binding->symbol)
        return false;
    *binding->symbol = (pb_symbol){.name = binding->name,
                                   .top_level = role == ORDINARY && r->blocks == 0,
                                   .read_only = role == LOOP_VARIABLE || role == GENERATOR_VARIABLE,
                                   .fixed_levels = SIZE_MAX};
    return show(r, binding->symbol);
}

static void offer(pb_suggestion *suggestion, const resolver *r, pb_span name)
{
    pb_suggestion_offer(suggestion, r->script->text + name.start, name.end - name.start);
}

static bool has_ended_with_line(const resolver *r, pb_span name)
{
    for (size_t i = 0; r->last_line && i < r->last_line->count; i++) {
        const pb_node *item = r->last_line->child[i];
        if (item->kind == PB_NODE_READ_ITEM && item->child[0]->kind == PB_NODE_BINDING &&
            (item->count == 2 || pb_subscript_range(item->child[1])) &&
            pb_spans_match(r->script, item->name, name))
            return true;
    }
    return false;
}

static bool reject_unknown(const resolver *r, const pb_node *node)
{
    bool call = node->kind == PB_NODE_CALL;
    if (call ? find_variable(r, node->name) != NULL
             : find_function(r, node->name) || find_builtin(r, node->name))
        return PB_REJECT(r->ctx, r->script, node->name, "%.*s is %s",
                         PB_SPELLING(r->script, node->name),
                         call ? "a variable, not a function; an index stands in [ ]"
                              : "a function, and no variable has that name");
    for (size_t i = r->first_hidden; !call && i < r->end_hidden; i++)
        if (pb_spans_match(r->script, r->tree->globals.items[i]->name, node->name))
            return pb_reject_unreached(r->tree, node, r->tree->globals.items[i], r->ctx);
    if (!call && has_ended_with_line(r, node->name))
        return PB_REJECT(r->ctx, r->script, node->name,
                         "%.*s lasts only for its line of the input; to keep each, read it with "
                         "the variable of the `for` as an index",
                         PB_SPELLING(r->script, node->name));
    pb_suggestion near;
    pb_suggestion_init(&near, r->script->text + node->name.start,
                       node->name.end - node->name.start);
    for (size_t i = r->visible.count; !call && i-- > 0;)
        offer(&near, r, r->visible.items[i]->name);
    if (!call) {
        pb_suggestion_offer(&near, "true", strlen("true"));
        pb_suggestion_offer(&near, "false", strlen("false"));
    }
    for (size_t i = 0; call && i < r->function_count; i++)
        offer(&near, r, r->tree->functions[i].definition->name);
    for (const pb_builtin *builtin = pb_builtins; call && builtin->name; builtin++)
        pb_suggestion_offer(&near, builtin->name, strlen(builtin->name));
    const char *kind = call ? "function" : "variable";
    const char *habit = call ? pb_function_hint(r->script, node->name) : "";
    if (near.best && !*habit)
        return PB_REJECT(r->ctx, r->script, node->name, "unknown %s %.*s; did you mean %.*s?", kind,
                         PB_SPELLING(r->script, node->name), (int)near.best_length, near.best);
    return PB_REJECT(r->ctx, r->script, node->name, "unknown %s %.*s%s", kind,
                     PB_SPELLING(r->script, node->name),
                     call ? habit : "; `var` declares one, for the rest of its block");
}

static bool resolve_name(resolver *r, pb_node *node)
{
    node->symbol = find_variable(r, node->name);
    if (!node->symbol)
        return reject_unknown(r, node);
    return !r->function || !node->symbol->top_level ||
           PB_PUSH(r->function->globals, node->symbol, r->ctx);
}

static bool resolve_children(resolver *r, pb_node *node, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (!resolve(r, node->child[i]))
            return false;
    return true;
}

static bool check_arity(const resolver *r, const pb_node *call, unsigned fewest, unsigned most)
{
    if (call->count >= fewest && call->count <= most)
        return true;
    unsigned bound = call->count < fewest ? fewest : most;
    const char *manner = fewest == most ? "" : call->count < fewest ? "at least " : "at most ";
    bool wants_list = call->builtin && call->count > most &&
                      call->builtin->kind >= PB_BUILTIN_FOLD &&
                      call->builtin->kind <= PB_BUILTIN_CONCAT;
    wants_list |= call->count > most && pb_calls(call, PB_BUILTIN_PICK, 0);
    const char *hint = wants_list ? "; a list of items stands in [ ]" : "";
    for (size_t i = 1; call->count > most && !*hint && i < call->count; i++)
        hint = pb_comma_hint(r->script, call->child[i]->span);
    return PB_REJECT(r->ctx, r->script, call->span, "%.*s takes %s%u argument%s, not %u%s",
                     PB_SPELLING(r->script, call->name), manner, bound, bound == 1 ? "" : "s",
                     call->count, hint);
}

static bool resolve_call(resolver *r, pb_node *call)
{
    call->function = find_function(r, call->name);
    call->builtin = call->function ? NULL : find_builtin(r, call->name);
    bool is_sum = pb_calls(call, PB_BUILTIN_SUM_OVER_CASES, 0);
    call->detail = (int)(is_sum ? r->tree->sum_count++ : r->tree->globals.count);
    if (call->builtin)
        return check_arity(r, call, call->builtin->fewest, call->builtin->most);
    if (!call->function)
        return reject_unknown(r, call);
    unsigned parameters = call->function->definition->count - 1;
    uint32_t number = (uint32_t)(call->function - r->tree->functions);
    return check_arity(r, call, parameters, parameters) &&
           (!r->function || PB_PUSH(r->function->callees, number, r->ctx));
}

static bool note_write(const resolver *r, const pb_node *target)
{
    pb_symbol *symbol = pb_root_symbol(target);
    if (target->kind == PB_NODE_BINDING)
        return true;
    symbol->assigned = true;
    return !symbol->read_only ||
           PB_REJECT(r->ctx, r->script, target->span, "%s %.*s is read-only",
                     symbol == &r->tree->case_number ? "the number" : "the loop variable",
                     PB_SPELLING(r->script, symbol->name));
}

static bool resolve_each(resolver *r, pb_node *each, binding_role role)
{
    size_t count;
    pb_node *const *bindings = pb_each_bindings(&count, each);
    bool ok = resolve(r, each->child[0]);
    for (size_t i = 0; ok && i < count; i++) {
        /* A generator's variable may hide any other but one of its own clause. */
        const pb_symbol *other = find_variable(r, bindings[i]->name);
        bool repeats = other && i && other->name.start >= each->span.start &&
                       other->name.start < bindings[i]->name.start;
        ok = declare(r, bindings[i], repeats ? LOOP_VARIABLE : role);
    }
    if (ok && count == 1 && each->child[0]->kind == PB_NODE_RANGE)
        bindings[0]->symbol->range = each->child[0];
    return ok;
}

/* Whether the item's target is new, and ranges give the bounds of its subscripts from `first` on.
 */
static bool can_declare(const resolver *r, const pb_node *item, size_t first)
{
    bool declares = !find_variable(r, item->child[0]->name);
    for (size_t i = first; i + 1 < item->count; i++)
        declares &= pb_subscript_range(item->child[i]) != NULL;
    return declares;
}

static bool resolve_read_target(resolver *r, pb_node *target)
{
    if (r->read_for && !find_variable(r, target->name))
        return PB_REJECT(r->ctx, r->script, target->name,
                         "unknown variable %.*s; a `read` declares an array whose indices are just "
                         "the variables of its `for`, and `var` declares any other",
                         PB_SPELLING(r->script, target->name));
    return resolve(r, target) && note_write(r, target);
}

/* The target is declared before its subscripts, whose variables end with the item. */
static bool resolve_read_item(resolver *r, pb_node *item)
{
    pb_node *target = item->child[0];
    if (!target->symbol &&
        !(can_declare(r, item, 1) ? declare(r, target, ORDINARY) : resolve_read_target(r, target)))
        return false;
    bool declares = target->kind == PB_NODE_BINDING;
    if (declares && pb_last_child(item))
        target->symbol->range = pb_last_child(item)->child[0];
    size_t visible = r->visible.count;
    bool ok = resolve_children(r, item, 1, item->count);
    hide_since(r, visible);
    return ok;
}

static bool resolve_loop(resolver *r, pb_node *loop)
{
    pb_node *head = loop->child[0];
    if (!(loop->kind == PB_NODE_FOR ? resolve_each(r, head, LOOP_VARIABLE) : resolve(r, head)))
        return false;
    r->loops++;
    bool ok = resolve(r, loop->child[1]);
    r->loops--;
    return ok;
}

static bool resolve_function(resolver *r, pb_node *definition)
{
    for (size_t i = 0; i + 1 < definition->count; i++)
        if (!declare(r, definition->child[i], PARAMETER))
            return false;
    return resolve(r, pb_last_child(definition));
}

static bool resolve_scope(resolver *r, pb_node *node)
{
    size_t visible = r->visible.count;
    r->blocks++;
    bool ok = node->kind == PB_NODE_BLOCK || node->kind == PB_NODE_GENERATOR ||
                      node->kind == PB_NODE_READ_FOR
                  ? resolve_children(r, node, 0, node->count)
              : node->kind == PB_NODE_FUNCTION ? resolve_function(r, node)
                                               : resolve_loop(r, node);
    r->blocks--;
    hide_since(r, visible);
    return ok;
}

/* The arrays that have an element for each line outlast the loops. */
static bool resolve_read_for(resolver *r, pb_node *node)
{
    const pb_node *read = pb_last_child(node);
    for (size_t i = 0; i < read->count; i++) {
        const pb_node *item = read->child[i];
        if (pb_follows_loops(r->script, node, item) && can_declare(r, item, node->count) &&
            !declare(r, item->child[0], ORDINARY))
            return false;
    }
    r->read_for = node;
    bool ok = resolve_scope(r, node);
    r->read_for = NULL;
    r->last_line = read;
    return ok;
}

/* What is left to do for a node once its children are resolved. */
static bool finish(resolver *r, pb_node *node)
{
    switch (node->kind) {
    case PB_NODE_NAME:
        return resolve_name(r, node);
    case PB_NODE_BINDING:
        return declare(r, node, ORDINARY);
    case PB_NODE_CALL:
        return resolve_call(r, node);
    case PB_NODE_DECLARE:
        pb_last_child(node)->symbol->declaration = node;
        return true;
    case PB_NODE_UPDATE:
        return note_write(r, node->child[1]);
    case PB_NODE_ASSIGN:
        for (size_t i = 0; i < node->child[1]->count; i++)
            if (!note_write(r, node->child[1]->child[i]))
                return false;
        return true;
    case PB_NODE_BREAK:
    case PB_NODE_CONTINUE:
        return r->loops || PB_REJECT(r->ctx, r->script, node->name, "`%.*s` stands in no loop",
                                     PB_SPELLING(r->script, node->name));
    case PB_NODE_RETURN:
        return r->function || PB_REJECT(r->ctx, r->script, node->name,
                                        "`return` stands in no function; `stop` ends the process");
    default:
        return true;
    }
}

static bool resolve(resolver *r, pb_node *node)
{
    if (!node)
        return true;
    switch (node->kind) {
    case PB_NODE_BLOCK:
    case PB_NODE_GENERATOR:
    case PB_NODE_WHILE:
    case PB_NODE_REPEAT:
    case PB_NODE_FOR:
    case PB_NODE_FUNCTION:
        return resolve_scope(r, node);
    case PB_NODE_EACH:
        return resolve_each(r, node, GENERATOR_VARIABLE);
    case PB_NODE_READ_ITEM:
        return resolve_read_item(r, node);
    case PB_NODE_READ_FOR:
        return resolve_read_for(r, node);
    default:
        return resolve_children(r, node, 0, node->count) && finish(r, node);
    }
}

/* They hide those of an earlier block. */
static bool collect_functions(resolver *r, const pb_node *block)
{
    pb_tree *tree = r->tree;
    for (size_t i = 0; i < block->count; i++) {
        pb_node *definition = block->child[i];
        if (definition->kind != PB_NODE_FUNCTION)
            continue;
        const pb_function *other = find_function(r, definition->name);
        if (other && other->definition->span.start >= block->span.start)
            return PB_REJECT(r->ctx, r->script, definition->name,
                             "the function %.*s is already defined, on line %zu",
                             PB_SPELLING(r->script, definition->name),
                             pb_script_line(r->script, other->definition->name));
        uint32_t *head = &r->functions[bucket(r, definition->name)];
        tree->functions[r->function_count].definition = definition;
        r->next_function[r->function_count] = *head;
        *head = (uint32_t)++r->function_count;
    }
    return true;
}

static bool resolve_functions(resolver *r, size_t first)
{
    bool ok = true;
    for (size_t i = first; ok && i < r->function_count; i++) {
        r->function = &r->tree->functions[i];
        ok = resolve(r, r->function->definition);
    }
    r->function = NULL;
    return ok;
}

pb_node *pb_first_read(const pb_tree *tree)
{
    for (size_t i = 0; i < tree->process->count; i++)
        if (pb_is_reading(tree->process->child[i]))
            return tree->process->child[i];
    return NULL;
}

static bool resolve_process(resolver *r)
{
    pb_tree *tree = r->tree;
    const pb_node *tested = tree->cases_kind == PB_CASES_TO_MARK ? pb_first_read(tree) : NULL;
    if (tree->cases_kind == PB_CASES_TO_MARK && !tested)
        return PB_REJECT(
            r->ctx, r->script, tree->cases->span,
            "this is tested after the first `read` at the top level, but there is none");
    tree->case_number.top_level = tree->case_number.read_only = true;
    if ((!tested && !resolve(r, tree->cases)) ||
        (tree->cases_kind != PB_ONE_CASE && !show(r, &tree->case_number)))
        return false;
    for (size_t i = 0; i < tree->process->count; i++) {
        pb_node *statement = tree->process->child[i];
        if (statement->kind != PB_NODE_FUNCTION &&
            (!resolve(r, statement) || (statement == tested && !resolve(r, tree->cases))))
            return false;
    }
    return true;
}

/* A solver's statements stand at the top level, in place of those after the input. */
static bool resolve_solver(resolver *r, uint32_t input_end)
{
    pb_tree *tree = r->tree;
    size_t seen = 0, first = r->function_count;
    while (seen < r->visible.count && r->visible.items[seen]->name.start < input_end)
        seen++;
    if (!resolve(r, tree->output->child[0]) || !resolve(r, tree->output->child[1]) ||
        !collect_functions(r, tree->solver))
        return false;
    r->first_hidden = seen;
    r->end_hidden = r->visible.count;
    hide_since(r, seen);
    for (size_t i = 0; i < tree->solver->count; i++)
        if (tree->solver->child[i]->kind != PB_NODE_FUNCTION && !resolve(r, tree->solver->child[i]))
            return false;
    return resolve_functions(r, first);
}

bool pb_resolve_names(pb_tree *tree, pb_context *ctx)
{
    resolver r = {.tree = tree, .script = &tree->script, .ctx = ctx};
    tree->function_count += tree->is_of_solver ? tree->solver_function_count : 0;
    tree->functions =
        pb_arena_allocate(&tree->arena, tree->function_count * sizeof *tree->functions, ctx);
    r.next_function = PB_NEW(uint32_t, tree->function_count, ctx);
    bool ok =
        tree->functions && r.next_function && collect_functions(&r, tree->process) &&
        resolve_process(&r) && resolve_functions(&r, 0) &&
        (tree->is_of_solver ? resolve_solver(&r, tree->input_end) : resolve(&r, tree->output));
    pb_free(r.next_function, ctx);
    pb_free(r.visible.items, ctx);
    return ok;
}
