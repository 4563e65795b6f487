/* Effects flow up the tree and from callees to callers, so functions are taken in the order of the
 * call graph's components. */
#include "chain/components.h"
#include "model/check/check.h"
#include "model/limits.h"

typedef struct {
    size_t size, height;
} extent;

static unsigned writes_to(const pb_node *target)
{
    return target->kind != PB_NODE_BINDING && pb_root_symbol(target)->top_level ? PB_WRITES : 0;
}

static unsigned own_effects(const pb_node *node)
{
    unsigned effects = 0;
    switch (node->kind) {
    case PB_NODE_CALL:
        return node->function ? node->function->effects : node->builtin->effects;
    case PB_NODE_UPDATE:
        return writes_to(node->child[1]);
    case PB_NODE_ASSIGN:
        for (size_t i = 0; i < node->child[1]->count; i++)
            effects |= writes_to(node->child[1]->child[i]);
        return effects;
    case PB_NODE_READ_ITEM:
        return writes_to(node->child[0]);
    case PB_NODE_READ:
    case PB_NODE_LINE:
    case PB_NODE_REQUIRE:
        return PB_READS_INPUT;
    case PB_NODE_STOP:
        return PB_STOPS;
    case PB_NODE_OBSERVE:
        return PB_OBSERVES;
    case PB_NODE_TEXT:
    case PB_NODE_PRINT:
        return PB_PRESENTS;
    default:
        return 0;
    }
}

static extent measure(pb_node *node)
{
    extent own = {1, 0};
    node->effects = own_effects(node);
    if (node->function)
        own = (extent){node->function->size + 1, node->function->height};
    for (size_t i = 0; i < node->count; i++) {
        pb_node *child = node->child[i];
        if (!child || child->kind == PB_NODE_FUNCTION)
            continue;
        extent inner = measure(child);
        node->effects |= child->effects;
        own.size = PB_MIN(own.size + inner.size, (size_t)PB_MAX_INSTRUCTIONS);
        own.height = PB_MAX(own.height, inner.height);
    }
    own.height += node->kind == PB_NODE_GENERATOR ? node->count : 1;
    return own;
}

static bool check_height(const pb_tree *tree, const pb_node *node, size_t height, pb_context *ctx)
{
    return height <= (size_t)2 * PB_MAX_TREE_HEIGHT ||
           PB_REJECT_SIZE(ctx, &tree->script, node->name,
                          "with the functions that it calls, this passes the limit of %d "
                          "operations inside one another",
                          2 * PB_MAX_TREE_HEIGHT);
}

typedef PB_VECTOR(pb_symbol *) symbol_set;

static bool add_globals(symbol_set *set, bool *member, const pb_function *function, pb_context *ctx)
{
    for (size_t i = 0; i < function->globals.count; i++) {
        pb_symbol *global = function->globals.items[i];
        if (!member[global->number] && !PB_PUSH(*set, global, ctx))
            return false;
        member[global->number] = true;
    }
    return true;
}

/* The functions of a component reach one another, so they name the same variables. */
static bool close_globals(pb_tree *tree, const uint32_t *members, size_t count, bool *member,
                          pb_context *ctx)
{
    symbol_set set = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const pb_function *function = &tree->functions[members[i]];
        ok = add_globals(&set, member, function, ctx);
        for (size_t k = 0; ok && k < function->callees.count; k++)
            ok = add_globals(&set, member, &tree->functions[function->callees.items[k]], ctx);
    }
    for (size_t i = 0; ok && i < count; i++) {
        pb_function *function = &tree->functions[members[i]];
        function->globals.count = 0;
        for (size_t k = 0; ok && k < set.count; k++) {
            ok = PB_PUSH(function->globals, set.items[k], ctx);
            set.items[k]->is_read_by_memo |= function->definition->detail != 0;
        }
    }
    for (size_t k = 0; k < set.count; k++)
        member[set.items[k]->number] = false;
    pb_free(set.items, ctx);
    return ok;
}

static bool settle_component(pb_tree *tree, const uint32_t *members, size_t count, pb_context *ctx)
{
    unsigned effects = 0;
    extent whole = {0};
    bool recursive = count > 1;
    for (size_t i = 0; i < count; i++) {
        pb_function *function = &tree->functions[members[i]];
        extent own = measure(function->definition);
        whole = (extent){own.size, whole.height + own.height};
        effects |= function->definition->effects;
        for (size_t k = 0; k < function->callees.count; k++)
            recursive |= function->callees.items[k] == members[i];
    }
    for (size_t i = 0; i < count; i++) {
        pb_function *function = &tree->functions[members[i]];
        function->effects = effects;
        function->recursive = recursive;
        function->size = whole.size;
        function->height = whole.height;
    }
    /* The calls within the component learn their effects only now. */
    for (size_t i = 0; recursive && i < count; i++)
        measure(tree->functions[members[i]].definition);
    return check_height(tree, tree->functions[members[0]].definition, whole.height, ctx);
}

static const pb_state *callees(size_t *count, const void *graph, pb_state number)
{
    const pb_function *function = (const pb_function *)graph + number;
    *count = function->callees.count;
    static const pb_state none[1];
    return *count ? function->callees.items : none;
}

bool pb_find_effects(pb_tree *tree, pb_context *ctx)
{
    pb_components components;
    bool ok = pb_graph_components(&components, tree->functions, tree->function_count, callees, ctx);
    bool *member = PB_NEW(bool, tree->globals.count, ctx);
    ok = ok && member;
    for (size_t c = 0; ok && c < components.count; c++) {
        const uint32_t *members = components.states + components.first[c];
        size_t count = components.first[c + 1] - components.first[c];
        ok = settle_component(tree, members, count, ctx) &&
             close_globals(tree, members, count, member, ctx);
    }
    pb_free(member, ctx);
    pb_components_clear(&components, ctx);
    pb_node *parts[] = {tree->cases, tree->process, tree->output};
    for (size_t i = 0; ok && i < PB_COUNT(parts); i++)
        ok = !parts[i] || check_height(tree, parts[i], measure(parts[i]).height, ctx);
    return ok;
}
