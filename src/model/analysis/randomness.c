/* Code is late if a draw or choice may come before it. What only early code writes is the same in
 * every run, and so is no part of the state. */
#include "model/analysis/analysis.h"

static bool branches(const pb_node *node)
{
    return node && node->effects & PB_BRANCHES;
}

static void note_late_write(const pb_node *target)
{
    pb_symbol *symbol = pb_root_symbol(target);
    symbol->varies = true;
    if (target->kind == PB_NODE_BINDING)
        symbol->declared_late = true;
    else
        symbol->fixed_levels = PB_MIN(symbol->fixed_levels, pb_index_count(target));
}

static void note_late(pb_node *node)
{
    node->late = true;
    if (node->kind == PB_NODE_UPDATE || node->kind == PB_NODE_DECLARE)
        note_late_write(pb_last_child(node));
    for (size_t i = 0; node->kind == PB_NODE_ASSIGN && i < node->child[1]->count; i++)
        note_late_write(node->child[1]->child[i]);
}

/* Whether the children from `first` on form a loop with a draw in it. */
static bool loops_over_draw(const pb_node *node, size_t first)
{
    bool is_loop = node->kind == PB_NODE_WHILE
                       ? first == 0
                       : first == 1 && (node->kind == PB_NODE_REPEAT || node->kind == PB_NODE_FOR ||
                                        node->kind == PB_NODE_GENERATOR);
    for (size_t i = first; is_loop && i < node->count; i++)
        if (branches(node->child[i]))
            return true;
    return false;
}

static void walk(pb_node *node, bool late)
{
    bool late_on_entry = late;
    for (size_t i = 0; i < node->count; i++) {
        pb_node *child = node->child[i];
        if (!child || child->kind == PB_NODE_FUNCTION)
            continue;
        if (i == 2 && (node->kind == PB_NODE_IF || node->kind == PB_NODE_CONDITIONAL)) {
            walk(child, late_on_entry || branches(node->child[0]));
        } else {
            late |= loops_over_draw(node, i) || (i == 1 && loops_over_draw(node, 0));
            walk(child, late);
        }
        late |= branches(child);
    }
    pb_function *function = node->function;
    if (function && !function->walked_late && (late || !function->walked_early)) {
        *(late ? &function->walked_late : &function->walked_early) = true;
        walk(function->definition, late);
    }
    if (late)
        note_late(node);
}

static bool check_reads(const pb_tree *tree, const pb_node *node, pb_context *ctx)
{
    if (node->late && (pb_is_reading(node) || node->kind == PB_NODE_REQUIRE ||
                       pb_calls(node, PB_BUILTIN_SUM_OVER_CASES, 0)))
        return PB_REJECT(ctx, &tree->script, node->span,
                         "every `%.*s` must run before the first draw or choice",
                         PB_SPELLING(&tree->script, node->name));
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && !check_reads(tree, node->child[i], ctx))
            return false;
    return true;
}

static bool is_fixed_variable(const pb_symbol *symbol)
{
    return !symbol->top_level || !symbol->varies || symbol->settled;
}

static bool are_fixed(const pb_node *node, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (!pb_is_fixed(node->child[i]))
            return false;
    return true;
}

/* Whether chance leaves the bounds of `a` or `a[i]` alone. */
static bool has_fixed_bounds(const pb_node *place)
{
    const pb_symbol *symbol = pb_root_symbol(place);
    size_t indices = pb_index_count(place);
    if (!symbol || indices >= symbol->fixed_levels || !are_fixed(place, 1, place->count))
        return false;
    const pb_node *declaration = symbol->declaration;
    return !symbol->declared_late || (declaration && indices + 2 < declaration->count &&
                                      are_fixed(declaration, 0, declaration->count - 2));
}

bool pb_is_fixed(const pb_node *node)
{
    if (!node)
        return true;
    if (node->effects)
        return false;
    if (node->kind == PB_NODE_NAME)
        return is_fixed_variable(node->symbol);
    if (pb_calls(node, PB_BUILTIN_FOLD, PB_FOLD_LENGTH) && has_fixed_bounds(node->child[0]))
        return true;
    for (size_t i = 0; node->function && i < node->function->globals.count; i++)
        if (!is_fixed_variable(node->function->globals.items[i]))
            return false;
    return are_fixed(node, 0, node->count);
}

bool pb_find_late_code(pb_tree *tree, pb_context *ctx)
{
    walk(tree->process, false);
    if (!check_reads(tree, tree->process, ctx))
        return false;
    walk(tree->output, true);
    for (size_t i = 0; i < tree->globals.count; i++) {
        pb_symbol *global = tree->globals.items[i];
        const pb_node *declaration = global->declaration;
        global->settled = global->declared_late && !global->assigned && declaration &&
                          are_fixed(declaration, 0, declaration->count - 1);
    }
    return true;
}
