/* Draws with other outcomes or chances than they seem to have. */
#include <math.h>

#include "model/lint/linter.h"
#include "model/values/calculator.h"

static void check_uniform(pb_linter *l, const pb_node *call)
{
    if (pb_lint_is(l, call->child[0], PB_IS_REAL) || pb_lint_is(l, call->child[1], PB_IS_REAL))
        pb_lint_report(l, call->span,
                       "uniform draws integers, not real numbers; write chance(p) for an event "
                       "with probability p, or bounds with no decimal point");
}

/* `uniform(0, 1) < 0.3`. With a half, both readings agree. */
static void check_threshold(pb_linter *l, const pb_node *coin, const pb_node *threshold)
{
    if (!pb_lint_is(l, coin, PB_IS_COIN) || coin->kind == PB_NODE_CONSTANT)
        return;
    pb_estimate p = pb_lint_estimate(l, threshold);
    if (p.always & PB_IS_FRACTION && p.low < 1 && p.high > 0 && !(p.low == 0.5 && p.high == 0.5))
        pb_lint_report(l, coin->span,
                       "uniform draws integers, so this is 0 or 1; write chance(%.*s) for an event "
                       "with that probability",
                       PB_CODE(l, threshold));
}

static void check_sum(pb_linter *l, const pb_node *list)
{
    fmpq_t sum, weight;
    fmpq_init(sum);
    fmpq_init(weight);
    bool are_chances = true;
    for (size_t i = 0; are_chances && i < list->count; i++) {
        are_chances = pb_lint_literal(weight, list->child[i]) && fmpq_sgn(weight) >= 0 &&
                      fmpq_cmp_ui(weight, 1) < 0;
        fmpq_add(sum, sum, weight);
        l->steps += 64 + fmpq_height_bits(sum) / 8;
    }
    if (are_chances && !fmpq_is_zero(sum) && !fmpq_is_one(sum)) {
        char decimal[32];
        snprintf(decimal, sizeof decimal, "%.15g", fmpq_get_d(sum));
        bool is_short = fmpz_cmp_ui(fmpq_denref(sum), 1000000000) <= 0 &&
                        1000000000 % fmpz_get_ui(fmpq_denref(sum)) == 0;
        pb_lint_report(l, list->span,
                       "these chances add up to %s, not 1; correct them, with fractions such as "
                       "1/3 for rounded ones, or write whole numbers for proportions",
                       is_short ? decimal : pb_show_number(sum).text);
    }
    fmpq_clear(sum);
    fmpq_clear(weight);
}

/* The lists that the weights may be, `rows` levels inside the node. */
static void check_weights(pb_linter *l, const pb_node *node, size_t rows, unsigned names_left)
{
    const pb_node *defined = pb_lint_definition(l, node);
    l->steps++;
    if (defined != node && names_left) {
        check_weights(l, defined, rows, names_left - 1);
    } else if (node->kind == PB_NODE_INDEX) {
        check_weights(l, node->child[0], rows + pb_index_count(node), names_left);
    } else if (node->kind == PB_NODE_CONDITIONAL) {
        check_weights(l, node->child[1], rows, names_left / 2);
        check_weights(l, node->child[2], rows, names_left / 2);
    } else if (node->kind == PB_NODE_LIST) {
        for (size_t i = 0; rows && i < node->count; i++)
            check_weights(l, node->child[i], rows - 1, names_left / 4);
        if (!rows)
            check_sum(l, node);
    }
}

static void check_filling(pb_linter *l, const pb_node *declaration)
{
    const pb_node *value = declaration->child[declaration->count - 2];
    const pb_node *name = pb_last_child(declaration), *bounds = declaration->child[0];
    bool is_one_cell = true;
    for (size_t i = 0; i + 2 < declaration->count; i++) {
        const pb_node *range = declaration->child[i];
        is_one_cell &= pb_lint_number(range->child[1]) <= pb_lint_number(range->child[0]);
    }
    if (is_one_cell || !(pb_lint_effects(l, value, value->span) & PB_LINT_DRAWS))
        return;
    pb_text each = pb_text_empty(l->ctx);
    if (declaration->count == 3 && pb_lint_number(bounds->child[0]) == 1)
        pb_text_format(&each, "write `var %.*s = [%.*s for i in %.*s]`", PB_CODE(l, name),
                       PB_CODE(l, value), PB_CODE(l, bounds));
    else
        pb_text_add(&each, "fill it with 0 and assign each cell in a loop");
    pb_lint_report(l, value->span,
                   "this is drawn once and copied to every cell; for a draw per cell, %s; for one "
                   "draw for all, write `var v = %.*s` first and fill it with v",
                   pb_text_string(&each), PB_CODE(l, value));
    pb_text_clear(&each);
}

void pb_lint_draws(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    enum { MOST_NAMES = 4 };
    (void)parent;
    if (pb_calls(node, PB_BUILTIN_OPERATION, PB_OP_UNIFORM))
        check_uniform(l, node);
    if (pb_calls(node, PB_BUILTIN_PICK, 0) && node->count == 2)
        check_weights(l, node->child[1], 0, MOST_NAMES);
    if (node->kind == PB_NODE_DECLARE)
        check_filling(l, node);
    for (size_t i = 1; node->kind == PB_NODE_CHAIN && i < node->count; i++) {
        check_threshold(l, pb_chain_operand(node, i - 1), pb_chain_operand(node, i));
        check_threshold(l, pb_chain_operand(node, i), pb_chain_operand(node, i - 1));
    }
}
