/* A solver is compiled as a model of its own: the process as far as the input goes, and then the
 * solver as its output block. */
#include "model/check/check.h"

void pb_put_solver_in_place(pb_tree *tree)
{
    pb_node *process = tree->process;
    uint32_t kept = 0;
    for (size_t i = 0; i < process->count; i++) {
        pb_node *statement = process->child[i];
        if (statement->kind == PB_NODE_FUNCTION || statement->span.start < tree->input_end)
            process->child[kept++] = statement;
    }
    process->count = kept;
    tree->output->child[2] = tree->solver;
}

bool pb_reject_unreached(const pb_tree *tree, const pb_node *use, const pb_symbol *symbol,
                         pb_context *ctx)
{
    return PB_REJECT(ctx, &tree->script, use->span,
                     "%s%.*s is declared on line %zu, but the solver starts where the input ends; "
                     "declare it before the last `read` or `require`%s",
                     use->function ? "this call's " : "", PB_SPELLING(&tree->script, symbol->name),
                     pb_script_line(&tree->script, symbol->name),
                     use->function || use->span.start < tree->solver->span.start
                         ? ""
                         : ", or again in the solver");
}

static bool check_variable(const pb_tree *tree, const pb_node *use, const pb_symbol *symbol,
                           pb_context *ctx)
{
    return !symbol->top_level || symbol->name.start < tree->input_end ||
           symbol->name.start > tree->solver->span.start ||
           pb_reject_unreached(tree, use, symbol, ctx);
}

static bool check_uses(const pb_tree *tree, const pb_node *node, pb_context *ctx)
{
    if (!node)
        return true;
    for (size_t i = 0; i < node->count; i++)
        if (!check_uses(tree, node->child[i], ctx))
            return false;
    for (size_t i = 0; node->function && i < node->function->globals.count; i++)
        if (!check_variable(tree, node, node->function->globals.items[i], ctx))
            return false;
    return node->kind != PB_NODE_NAME || check_variable(tree, node, node->symbol, ctx);
}

bool pb_check_solver_variables(const pb_tree *tree, pb_context *ctx)
{
    return check_uses(tree, tree->output, ctx);
}
