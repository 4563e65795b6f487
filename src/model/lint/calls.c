/* Built-ins that are given a condition in place of a value, or a value in place of a condition. */
#include <math.h>

#include "model/lint/linter.h"

static bool is_comparison(const pb_node *node)
{
    return (node->kind == PB_NODE_CHAIN || node->kind == PB_NODE_IN) && !node->bracketed;
}

/* `prob(x) == 6`, and `prob(x)` for `expect(x)`. */
static void check_event(pb_linter *l, const pb_node *argument)
{
    const pb_node *event = argument->kind == PB_NODE_GIVEN ? argument->child[1] : argument;
    pb_estimate value = pb_lint_estimate(l, event);
    if (value.low > 0 && value.low <= value.high && (value.low != 1 || value.high != 1))
        pb_lint_report(l, event->span,
                       "this is never 0, so it is always true; write a comparison inside the "
                       "query, or `expect` for a mean");
}

/* `any(s) == 6`. */
static void check_verdict(pb_linter *l, const pb_node *call, const pb_node *other)
{
    double number = pb_lint_number(other);
    if ((pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_ANY) ||
         pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_ALL)) &&
        (number > 1 || number < 0))
        pb_lint_report(l, call->span,
                       "this is true or false, not an item; write the comparison inside, as in "
                       "%.*s(v == %.*s for v in s)",
                       PB_SPELLING(l->script, call->name), PB_CODE(l, other));
}

/* Whether the condition may well rule out 0, as `v > 0` and `v` do. */
static bool bounds_variable(const pb_node *condition, const pb_symbol *symbol)
{
    if (condition->kind == PB_NODE_AND)
        return bounds_variable(condition->child[0], symbol) ||
               bounds_variable(condition->child[1], symbol);
    bool is_compared = false, has_numeral = false;
    for (size_t i = 0; condition->kind == PB_NODE_CHAIN && i < condition->count; i++) {
        is_compared |= pb_chain_operand(condition, i)->symbol == symbol;
        has_numeral |= !isnan(pb_lint_number(pb_chain_operand(condition, i)));
    }
    return condition->symbol == symbol || (is_compared && has_numeral);
}

/* `count(i for i in 0..n if c)`, which leaves out i = 0. */
static void check_count(pb_linter *l, const pb_node *call)
{
    const pb_node *generator = call->child[0];
    if (generator->kind != PB_NODE_GENERATOR || generator->count != 3)
        return;
    const pb_node *each = generator->child[0], *condition = generator->child[1];
    const pb_node *range = each->child[0], *value = generator->child[2];
    if (value->symbol && value->symbol == each->child[1]->symbol && range->kind == PB_NODE_RANGE &&
        pb_lint_number(range->child[0]) == 0 && condition->kind != PB_NODE_EACH &&
        !bounds_variable(condition, value->symbol))
        pb_lint_report(l, call->name,
                       "count leaves out the item 0; write `len` to count every item, or "
                       "count(%.*s for %.*s)",
                       PB_CODE(l, condition), PB_CODE(l, each));
}

void pb_lint_calls(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    (void)parent;
    for (size_t i = 1; node->kind == PB_NODE_CHAIN && i < node->count; i++) {
        check_verdict(l, pb_chain_operand(node, i - 1), pb_chain_operand(node, i));
        check_verdict(l, pb_chain_operand(node, i), pb_chain_operand(node, i - 1));
    }
    if (pb_calls(node, PB_BUILTIN_QUERY, PB_PROBABILITY))
        check_event(l, node->child[0]);
    if (pb_calls(node, PB_BUILTIN_FOLD, PB_FOLD_COUNT))
        check_count(l, node);
    if (pb_calls(node, PB_BUILTIN_FOLD, PB_FOLD_LENGTH) &&
        node->child[0]->kind == PB_NODE_GENERATOR && is_comparison(pb_last_child(node->child[0])))
        pb_lint_report(l, node->name, "len counts the false items too; write `count`");
    if (pb_calls(node, PB_BUILTIN_OPERATION, PB_OP_ABS) && is_comparison(node->child[0]))
        pb_lint_report(l, node->span, "the comparison is inside abs( ); write abs(%.*s) before it",
                       PB_CODE(l, node->child[0]->child[0]));
}
