/* Conditions that are put together as in C, in a textbook or in speech. */
#include <math.h>

#include "model/lint/linter.h"

enum { UNEQUAL = PB_LESS | PB_GREATER };

static bool is_literal(const pb_node *node)
{
    return !isnan(pb_lint_number(node));
}

static bool is_truth(pb_linter *l, const pb_node *node)
{
    return pb_lint_is(l, node, PB_IS_TRUTH);
}

static bool is_bitwise(const pb_node *node)
{
    return pb_is_bare(node, PB_OP_BIT_AND) || pb_is_bare(node, PB_OP_BIT_OR) ||
           pb_is_bare(node, PB_OP_BIT_XOR);
}

static void report_bitwise(pb_linter *l, const pb_node *node, const char *than)
{
    const char *meant = node->detail == PB_OP_BIT_AND  ? "`and`"
                        : node->detail == PB_OP_BIT_OR ? "`or`"
                                                       : "each side in brackets, as in (a) xor (b)";
    pb_lint_report(l, node->name,
                   "`%.*s` binds tighter than %s, so this takes the bits of (%.*s); write %s, or "
                   "those brackets if they are meant",
                   PB_SPELLING(l->script, node->name), than, PB_CODE(l, node), meant);
}

/* The `|` that a reader takes for "given", as in prob(a == 1 | b) and prob(a and b | c). */
static void find_bars(pb_linter *l, const pb_node *node)
{
    if (!node || node->bracketed)
        return;
    if (pb_is_bare(node, PB_OP_BIT_OR))
        pb_lint_report(l, node->name,
                       "`|` is a bitwise or; write `given` for a condition, or `or` for either "
                       "event; if bits are meant, write (%.*s)",
                       PB_CODE(l, node));
    bool is_looser =
        node->kind == PB_NODE_RANGE || (node->kind >= PB_NODE_NOT && node->kind <= PB_NODE_GIVEN);
    for (size_t i = 0; is_looser && i < node->count; i++)
        find_bars(l, node->child[i]);
}

/* For `other < near & far` or its mirror image: whether `far` is a condition of its own. */
static void check_end(pb_linter *l, const pb_node *bits, size_t side, const pb_node *other)
{
    if (!is_bitwise(bits))
        return;
    const pb_node *near = bits->child[1 - side], *far = bits->child[side];
    pb_estimate range = pb_lint_estimate(l, far);
    bool compares_with_literal = side == 1 && is_literal(near) && !is_literal(other);
    bool is_condition = is_truth(l, far) && !is_truth(l, near) && !is_bitwise(near) &&
                        !(is_literal(near) && is_literal(other));
    if (compares_with_literal && is_literal(far) && bits->detail == PB_OP_BIT_OR)
        pb_lint_report(l, bits->name,
                       "`|` is a bitwise or; write `%.*s in [%.*s, %.*s]`, or (%.*s) if bits are "
                       "meant",
                       PB_CODE(l, other), PB_CODE(l, near), PB_CODE(l, far), PB_CODE(l, bits));
    else if (is_condition || (compares_with_literal && range.low == 0 && range.high == 1))
        report_bitwise(l, bits, "a comparison");
    else
        check_end(l, near, side, other);
}

static bool is_equality(const pb_node *link)
{
    return link->detail == PB_EQUAL || link->detail == UNEQUAL;
}

/* An operand with a comparison on each side. */
static void check_middle(pb_linter *l, const pb_node *chain, size_t i)
{
    const pb_node *middle = pb_chain_operand(chain, i), *next = pb_chain_operand(chain, i + 1);
    const pb_node *before = chain->child[i], *after = chain->child[i + 1];
    bool is_arithmetic = pb_is_bare(middle, PB_OP_ADD) || pb_is_bare(middle, PB_OP_SUBTRACT) ||
                         pb_is_bare(middle, PB_OP_MULTIPLY);
    bool joins_two =
        is_arithmetic && before->detail == after->detail && is_literal(next) &&
        !is_literal(pb_chain_operand(chain, i - 1)) && is_literal(middle->child[0]) &&
        (is_equality(after) || pb_lint_number(middle->child[0]) == pb_lint_number(next));
    bool equates_two = is_literal(middle) && is_equality(after) &&
                       !is_literal(pb_chain_operand(chain, i - 1)) &&
                       (is_truth(l, next) ||
                        (i + 3 == chain->count && is_literal(pb_chain_operand(chain, i + 2))));
    if (is_bitwise(middle))
        report_bitwise(l, middle, "a comparison");
    else if (joins_two || equates_two)
        pb_lint_report(l, joins_two ? middle->name : after->name,
                       "comparisons chain, as in 1 <= x <= n; to use one as a value, write it in "
                       "brackets, as in (%.*s %.*s %.*s)",
                       PB_CODE(l, pb_chain_operand(chain, i - 1)),
                       PB_SPELLING(l->script, before->name),
                       PB_CODE(l, joins_two ? middle->child[0] : middle));
    else if (before->detail == UNEQUAL && after->detail == UNEQUAL && chain->count == 3 &&
             !is_literal(middle))
        pb_lint_report(l, after->name,
                       "a != b != c does not compare a with c; write `a != b and b != c`, and "
                       "`and a != c` if all must differ");
}

static void check_comparison(pb_linter *l, const pb_node *node)
{
    const pb_node *first = node->child[0];
    bool is_chain = node->kind == PB_NODE_CHAIN;
    const pb_node *second = is_chain ? pb_chain_operand(node, 1) : node->child[1];
    for (size_t i = 1; is_chain && i + 1 < node->count; i++)
        check_middle(l, node, i);
    check_end(l, first, 0, second);
    if (is_chain)
        check_end(l, pb_chain_operand(node, node->count - 1), 1,
                  pb_chain_operand(node, node->count - 2));
    else if (second->kind == PB_NODE_RANGE && !second->bracketed && !second->child[2])
        check_end(l, second->child[1], 1, first);
    bool is_zero_test = is_chain && is_equality(node->child[1]) && pb_lint_number(second) == 0;
    if (first->kind == PB_NODE_NOT && !first->bracketed && !is_zero_test &&
        !is_literal(first->child[0]) && !is_truth(l, first->child[0]) && !is_truth(l, second) &&
        second->kind != PB_NODE_NOT)
        pb_lint_report(l, first->name,
                       "`!` binds tighter than a comparison; write `not` in its place, or (%.*s) "
                       "if that is meant",
                       PB_CODE(l, first));
}

static bool is_comparison(const pb_node *node)
{
    return node->kind == PB_NODE_CHAIN || node->kind == PB_NODE_IN;
}

/* The comparison that is written next to the other operand of an `and` or `or`, if there is one. */
static const pb_node *neighbour(const pb_node *node, size_t side)
{
    if (node->kind != PB_NODE_AND && node->kind != PB_NODE_OR)
        return is_comparison(node) ? node : NULL;
    const pb_node *nearest = neighbour(node->child[side], side);
    return nearest ? nearest : neighbour(node->child[1 - side], side);
}

/* `x == 1 or 2`, `x or y == 6` and `x == (1 or 2)`. */
static void check_value_as_condition(pb_linter *l, const pb_node *node, size_t side,
                                     const pb_node *parent)
{
    const pb_node *value = node->child[side], *other = node->child[1 - side];
    pb_estimate range = pb_lint_estimate(l, value);
    if (range.always & PB_IS_TRUTH)
        return;
    const pb_node *near = neighbour(other, side);
    bool equates = near && near->kind == PB_NODE_CHAIN && is_equality(near->child[1]);
    bool is_compared = is_comparison(parent) || parent->kind == PB_NODE_LINK;
    bool is_never_zero = range.high < 0 || (range.low > 0 && range.high > 1);
    if (is_literal(value)
            ? !(near || is_compared ||
                (side && range.high != 0 && range.high != 1 && parent->kind != PB_NODE_PRINT))
            : !is_never_zero ||
                  !(is_compared || (near && range.low < range.high) || (equates && side)))
        return;
    if (equates && side && near->count == 2) {
        bool is_negated = near->child[1]->detail == UNEQUAL;
        pb_lint_report(l, node->name,
                       "%.*s alone is a condition, which compares it with nothing; write "
                       "`%s%.*s in [%.*s, %.*s]%s`, or a comparison on each side",
                       PB_CODE(l, value), is_negated ? "not (" : "", PB_CODE(l, near->child[0]),
                       PB_CODE(l, pb_chain_operand(near, 1)), PB_CODE(l, value),
                       is_negated ? ")" : "");
    } else {
        pb_lint_report(l, node->name,
                       "%.*s alone is a condition, and `%.*s` gives only true or false; write a "
                       "comparison on each side, or a list as in `x in [1, 2]`",
                       PB_CODE(l, value), PB_SPELLING(l->script, node->name));
    }
}

/* The variable in `x != 1`, or NULL. */
static const pb_symbol *excluded_from(const pb_node *node, double *number)
{
    if (node->kind != PB_NODE_CHAIN || node->count != 2 || node->child[1]->detail != UNEQUAL)
        return NULL;
    *number = pb_lint_number(pb_chain_operand(node, 1));
    return node->child[0]->kind == PB_NODE_NAME ? node->child[0]->symbol : NULL;
}

static void check_connective(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    double one = 0, other = 0;
    const pb_symbol *symbol = excluded_from(node->child[0], &one);
    if (node->kind == PB_NODE_OR && symbol && symbol == excluded_from(node->child[1], &other) &&
        islessgreater(one, other))
        pb_lint_report(l, node->name, "%.*s always differs from one of the two; write `and`",
                       PB_SPELLING(l->script, symbol->name));
    check_value_as_condition(l, node, 1, parent);
    check_value_as_condition(l, node, 0, parent);
}

/* What `if`, `while`, `observe` or `?` tests. */
static void check_test(pb_linter *l, const pb_node *test, const pb_node *parent)
{
    pb_estimate range = pb_lint_estimate(l, test);
    if (range.low > range.high)
        return;
    if (range.low > 0 && range.high < 1)
        pb_lint_report(l, test->span,
                       "any number but 0 is true; write chance(%.*s) for an event with this "
                       "probability",
                       PB_CODE(l, test));
    else if (range.low > 0 && test->builtin && test->builtin->effects & PB_DRAWS)
        pb_lint_report(l, test->span,
                       "this draw is never 0, so it is always true; compare it with a value, or "
                       "write chance(p)");
    else if (parent->kind == PB_NODE_CONDITIONAL &&
             (pb_is_bare(test, PB_OP_ADD) || pb_is_bare(test, PB_OP_SUBTRACT) ||
              pb_is_bare(test, PB_OP_MULTIPLY)) &&
             is_truth(l, test->child[1]) && !is_truth(l, test->child[0]))
        pb_lint_report(l, test->name,
                       "all of `%.*s` is the condition of `?`; write `%.*s %.*s (%.*s ? a : b)`",
                       PB_CODE(l, test), PB_CODE(l, test->child[0]),
                       PB_SPELLING(l->script, test->name), PB_CODE(l, test->child[1]));
}

void pb_lint_conditions(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    switch (node->kind) {
    case PB_NODE_CALL:
        if (node->builtin && node->builtin->effects & PB_QUERIES)
            find_bars(l, node->child[0]);
        break;
    case PB_NODE_CHAIN:
    case PB_NODE_IN:
        check_comparison(l, node);
        break;
    case PB_NODE_AND:
    case PB_NODE_OR:
        check_connective(l, node, parent);
        break;
    case PB_NODE_NOT:
        if (is_bitwise(node->child[0]) && node->child[0]->detail != PB_OP_BIT_XOR &&
            is_truth(l, node->child[0]))
            report_bitwise(l, node->child[0], "`not`");
        break;
    case PB_NODE_IF:
    case PB_NODE_WHILE:
    case PB_NODE_OBSERVE:
    case PB_NODE_CONDITIONAL:
        if (node->child[0])
            check_test(l, node->child[0], node);
        break;
    default:
        break;
    }
}
