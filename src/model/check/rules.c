/* Which effects may stand where. */
#include "model/check/check.h"

typedef struct {
    unsigned effect;
    const char *deed;
} ban;

static const ban deeds[] = {
    {PB_DRAWS, "make a draw"},
    {PB_DECIDES, "make a choice"},
    {PB_STOPS, "use `stop`"},
    {PB_OBSERVES, "use `observe`"},
    {PB_READS_INPUT, "use `read` or `require`"},
    {PB_WRITES, "change a top-level variable"},
    {PB_QUERIES, "ask a query, which belongs in `output`"},
    {PB_PRESENTS,
     "use text, `print`, `answer` or an irrational function, which belong in `output`"},
};

/* The innermost node that has the effect: what makes it, or a call of a function that does. A
 * recursive call is the last resort, since it may only lead back here. */
static const pb_node *find_cause(const pb_node *node, unsigned effect)
{
    const pb_node *cause = node;
    for (size_t i = 0; i < node->count; i++) {
        const pb_node *child = node->child[i];
        if (!child || child->kind == PB_NODE_FUNCTION || !(child->effects & effect))
            continue;
        cause = find_cause(child, effect);
        if (!cause->function || !cause->function->recursive)
            break;
    }
    return cause;
}

static bool forbid(const pb_tree *tree, const pb_node *node, unsigned effects, const char *who,
                   pb_context *ctx)
{
    for (size_t i = 0; node && i < PB_COUNT(deeds); i++) {
        if (!(node->effects & effects & deeds[i].effect))
            continue;
        const pb_node *cause = find_cause(node, deeds[i].effect);
        bool sums = pb_calls(cause, PB_BUILTIN_SUM_OVER_CASES, 0);
        return PB_REJECT(ctx, &tree->script, cause->span, "%s cannot %s%s", who,
                         sums ? "use sum_over_cases, which belongs with the `read`s"
                              : deeds[i].deed,
                         cause->function ? ", as this call does" : "");
    }
    return true;
}

static bool check_function(const pb_tree *tree, const pb_function *function, pb_context *ctx)
{
    char who[128];
    bool is_memoised = function->definition->detail;
    snprintf(who, sizeof who, "%.*s is %s, so it",
             PB_SPELLING(&tree->script, function->definition->name),
             is_memoised ? "memoised" : "recursive");
    if (is_memoised)
        return forbid(tree, function->definition, ~0U, who, ctx);
    return !function->recursive ||
           forbid(tree, function->definition, PB_BRANCHES | PB_STOPS | PB_OBSERVES, who, ctx);
}

static bool reject_order(const pb_tree *tree, const pb_node *decision, pb_context *ctx)
{
    return PB_REJECT(ctx, &tree->script, decision->span,
                     "this statement evaluates a draw before a decision, which would see it; "
                     "decide first, or draw in a statement of its own if that is meant");
}

/* Follows one statement's evaluation. `drawn` says whether it may have made a draw so far. */
static bool check_order(const pb_tree *tree, const pb_node *node, bool drawn, pb_context *ctx)
{
    if (!node || !(node->effects & PB_DECIDES))
        return true;
    bool drawn_on_entry = drawn;
    for (size_t i = 0; i < node->count; i++) {
        const pb_node *child = node->child[i];
        /* All of a generator but its first sequence may follow an earlier turn's draws. */
        for (size_t k = 1; node->kind == PB_NODE_GENERATOR && i == 1 && k < node->count; k++)
            drawn |= (node->child[k]->effects & PB_DRAWS) != 0;
        if (node->kind == PB_NODE_CONDITIONAL && i == 2)
            drawn = drawn_on_entry || node->child[0]->effects & PB_DRAWS;
        bool is_statement = child && child->kind >= PB_NODE_BLOCK && node->kind != PB_NODE_VAR &&
                            node->kind != PB_NODE_READ && node->kind != PB_NODE_READ_ITEM;
        if (!check_order(tree, child, drawn && !is_statement, ctx))
            return false;
        drawn |= child && child->effects & PB_DRAWS;
    }
    unsigned own = node->function  ? node->function->effects
                   : node->builtin ? node->builtin->effects
                                   : 0;
    return !(drawn && own & PB_DECIDES) || reject_order(tree, node, ctx);
}

static bool check_query(const pb_tree *tree, const pb_node *query, pb_context *ctx)
{
    const pb_node *argument = query->child[0];
    if (argument->effects & PB_QUERIES)
        return PB_REJECT(ctx, &tree->script, find_cause(argument, PB_QUERIES)->span,
                         "queries do not nest; keep the inner one in a variable first");
    if (!forbid(tree, argument, PB_PRESENTS, "a query", ctx))
        return false;
    if (tree->process->effects & PB_DECIDES && query->builtin->kind == PB_BUILTIN_QUANTILE)
        return PB_REJECT(ctx, &tree->script, query->name,
                         "a model with decisions has no quantiles");
    if (!(tree->process->effects & PB_DECIDES) || query->builtin->kind != PB_BUILTIN_QUERY ||
        query->builtin->goal != PB_GOAL_NONE)
        return true;
    const char *name = query->builtin->detail == PB_PROBABILITY ? "prob" : "expect";
    return PB_REJECT(ctx, &tree->script, query->name,
                     "a model with decisions must use max_%s or min_%s, not %s", name, name,
                     query->builtin->name);
}

static bool check_call(const pb_tree *tree, const pb_node *call, pb_context *ctx)
{
    bool takes_condition =
        call->builtin && call->builtin->effects & PB_QUERIES && call->builtin->goal == PB_GOAL_NONE;
    for (size_t i = 0; i < call->count; i++)
        if (call->child[i]->kind == PB_NODE_GIVEN &&
            (i || !takes_condition || tree->process->effects & PB_DECIDES))
            return PB_REJECT(
                ctx, &tree->script, call->child[i]->name,
                "`given` stands only in prob, expect, variance, support and quantile, in a "
                "model without decisions");
    if (call->builtin)
        return !(call->builtin->effects & PB_QUERIES) || check_query(tree, call, ctx);
    if ((size_t)call->detail == tree->globals.count)
        return true;
    for (size_t i = 0; i < call->function->globals.count; i++) {
        const pb_symbol *global = call->function->globals.items[i];
        if (global->number >= (size_t)call->detail)
            return PB_REJECT(ctx, &tree->script, call->span,
                             "%.*s uses %.*s, which is not declared until line %zu",
                             PB_SPELLING(&tree->script, call->name),
                             PB_SPELLING(&tree->script, global->name),
                             pb_script_line(&tree->script, global->name));
    }
    return true;
}

static bool check_calls(const pb_tree *tree, const pb_node *node, pb_context *ctx)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (!check_calls(tree, node->child[i], ctx))
            return false;
    return !node || node->kind != PB_NODE_CALL || check_call(tree, node, ctx);
}

/* A `line` must run to its end. `loops` are those around the node inside it. */
static bool check_in_line(const pb_tree *tree, const pb_node *node, unsigned loops, pb_context *ctx)
{
    bool jumps = node->kind == PB_NODE_BREAK || node->kind == PB_NODE_CONTINUE;
    if ((jumps && !loops) || node->kind == PB_NODE_RETURN)
        return PB_REJECT(ctx, &tree->script, node->name, "`%.*s` cannot leave a `line`",
                         PB_SPELLING(&tree->script, node->name));
    loops += node->kind >= PB_NODE_WHILE && node->kind <= PB_NODE_FOR;
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && !check_in_line(tree, node->child[i], loops, ctx))
            return false;
    return true;
}

static bool check_lines(const pb_tree *tree, const pb_node *node, pb_context *ctx)
{
    if (node->kind == PB_NODE_LINE &&
        (!forbid(tree, node, PB_BRANCHES | PB_STOPS, "a `line`", ctx) ||
         !check_in_line(tree, node, 0, ctx)))
        return false;
    for (size_t i = 0; i < node->count; i++)
        if (node->child[i] && !check_lines(tree, node->child[i], ctx))
            return false;
    return true;
}

bool pb_check_rules(const pb_tree *tree, pb_context *ctx)
{
    for (size_t i = 0; i < tree->function_count; i++)
        if (!check_function(tree, &tree->functions[i], ctx) ||
            !check_order(tree, tree->functions[i].definition, false, ctx))
            return false;
    unsigned output_only = PB_QUERIES | PB_PRESENTS;
    if (tree->is_of_solver)
        return forbid(tree, tree->process, PB_BRANCHES | PB_OBSERVES,
                      "in a model with a solver, the code up to the last `read` or `require`",
                      ctx) &&
               forbid(tree, tree->solver, ~(PB_WRITES | PB_PRESENTS | PB_STOPS), "a solver", ctx) &&
               pb_check_solver_variables(tree, ctx) && check_calls(tree, tree->solver, ctx);
    return forbid(tree, tree->cases, ~0U, "the `cases` line", ctx) &&
           forbid(tree, tree->process, output_only, "the process", ctx) &&
           forbid(tree, tree->output, ~output_only, "the output block", ctx) &&
           forbid(tree, tree->output->child[0], ~0U, "the output format", ctx) &&
           forbid(tree, tree->output->child[1], ~0U, "the tolerance", ctx) &&
           (!(tree->process->effects & PB_DECIDES) ||
            forbid(tree, tree->process, PB_OBSERVES, "a model with decisions", ctx)) &&
           check_lines(tree, tree->process, ctx) && check_order(tree, tree->process, false, ctx) &&
           check_calls(tree, tree->cases, ctx) && check_calls(tree, tree->process, ctx) &&
           check_calls(tree, tree->output, ctx);
}
