#include "export/relevance.h"

static bool is_needed(const pb_relevance *r, const pb_node *target)
{
    return r->variables[pb_root_symbol(target)->name.start];
}

static bool matters(const pb_relevance *r, const pb_node *node)
{
    if (!node || node->kind == PB_NODE_FUNCTION)
        return false;
    if (node->effects & (PB_READS_INPUT | PB_STOPS | PB_OBSERVES) || node->kind == PB_NODE_ASSERT ||
        node->kind == PB_NODE_RETURN || (node->function && node->function->effects & PB_WRITES))
        return true;
    if ((node->kind == PB_NODE_DECLARE || node->kind == PB_NODE_UPDATE) &&
        is_needed(r, pb_last_child(node)))
        return true;
    for (size_t i = 0; node->kind == PB_NODE_ASSIGN && i < node->child[1]->count; i++)
        if (is_needed(r, node->child[1]->child[i]))
            return true;
    for (size_t i = 0; i < node->count; i++)
        if (matters(r, node->child[i]))
            return true;
    return false;
}

static bool leaves_turn(const pb_node *node)
{
    if (!node || (node->kind != PB_NODE_IF && node->kind != PB_NODE_BLOCK))
        return node && (node->kind == PB_NODE_BREAK || node->kind == PB_NODE_CONTINUE);
    for (size_t i = 0; i < node->count; i++)
        if (leaves_turn(node->child[i]))
            return true;
    return false;
}

bool pb_is_relevant(const pb_relevance *relevance, const pb_node *statement)
{
    return matters(relevance, statement) || leaves_turn(statement);
}

size_t pb_statements_before_chance(const pb_node *block)
{
    for (size_t i = 0; i < block->count; i++) {
        const pb_node *statement = block->child[i];
        if (statement->kind != PB_NODE_FUNCTION && statement->effects & PB_BRANCHES)
            return i + ((statement->effects & PB_READS_INPUT) != 0);
    }
    return block->count;
}

static void need(pb_relevance *r, bool *flag)
{
    r->grew |= !*flag;
    *flag = true;
}

static void need_all_in(pb_relevance *r, const pb_node *node);

/* From the last, since a statement mostly needs earlier ones. */
static void need_statements(pb_relevance *r, const pb_node *block, size_t count)
{
    r->steps += block->span.end - block->span.start;
    while (count-- > 0)
        if (pb_is_relevant(r, block->child[count]))
            need_all_in(r, block->child[count]);
}

static void need_all_in(pb_relevance *r, const pb_node *node)
{
    if (!node)
        return;
    if (node->kind == PB_NODE_BLOCK || node->kind == PB_NODE_VAR || node->kind == PB_NODE_LINE) {
        need_statements(r, node, pb_statements_before_chance(node));
        return;
    }
    if (node->symbol && node->symbol != &r->tree->case_number)
        need(r, &r->variables[node->symbol->name.start]);
    if (node->function)
        need(r, &r->functions[node->function - r->tree->functions]);
    for (size_t i = 0; i < node->count; i++)
        need_all_in(r, node->child[i]);
}

bool pb_relevance_find(pb_relevance *relevance, const pb_tree *tree, pb_context *ctx)
{
    pb_relevance *r = relevance;
    *r = (pb_relevance){tree, .variables = PB_NEW(bool, tree->script.length + 1, ctx),
                        .functions = PB_NEW(bool, tree->function_count, ctx), .grew = true};
    for (size_t i = 0; i < tree->process->count; i++) {
        const pb_node *statement = tree->process->child[i];
        if (statement->kind != PB_NODE_FUNCTION && statement->effects & PB_READS_INPUT)
            r->statement_count = i + 1;
    }
    bool ok = r->variables && r->functions;
    while (ok && r->grew) {
        r->grew = false;
        r->steps = 0;
        need_all_in(r, tree->cases);
        need_statements(r, tree->process, r->statement_count);
        for (size_t i = 0; i < tree->function_count; i++)
            if (r->functions[i])
                need_all_in(r, pb_last_child(tree->functions[i].definition));
        ok = pb_spend(ctx, r->steps);
    }
    return ok;
}

void pb_relevance_clear(pb_relevance *relevance, pb_context *ctx)
{
    PB_FREE_EACH(ctx, relevance->variables, relevance->functions);
}
