/* A character is its code, so '1' is 49 and '0' is true. */
#include "model/lint/linter.h"

/* No character that can be read has a lower code. */
static const double FIRST_CODE = ' ';

static bool is_character(pb_estimate value)
{
    return value.low <= value.high && (value.alphabet || value.always & PB_IS_CHARACTER);
}

static bool is_digit(pb_estimate value)
{
    return value.alphabet && value.low >= '0' && value.high <= '9';
}

static bool may_be_equal(pb_estimate a, pb_estimate b)
{
    return a.codes[0] & b.codes[0] || a.codes[1] & b.codes[1] || (a.low < 0 && b.low < 0) ||
           (a.high > 127 && b.high > 127) || a.low > a.high || b.low > b.high;
}

static void check_pair(pb_linter *l, const pb_node *left, const pb_node *right, bool equates)
{
    pb_estimate letter = pb_lint_estimate(l, left), other = pb_lint_estimate(l, right);
    if (!is_character(letter) || may_be_equal(letter, other))
        return;
    bool is_numeral = right->kind == PB_NODE_CONSTANT, is_quoted = left->kind == PB_NODE_CONSTANT;
    bool is_small = other.high < FIRST_CODE && letter.low >= FIRST_CODE && !is_character(other);
    if (is_quoted && is_small && !is_numeral) {
        pb_lint_report(
            l, left->span,
            "%.*s is the code %.0f, which %.*s never is; write the number with no quotes",
            PB_CODE(l, left), letter.low, PB_CODE(l, right));
    } else if (is_small && is_numeral && !is_quoted && other.low >= 0 && other.low <= 9) {
        pb_lint_report(l, right->span,
                       "%.*s is a character, so it is compared by its code; write '%.0f'%s",
                       PB_CODE(l, left), other.low,
                       is_digit(letter) ? "" : ", or another character in single quotes");
    } else if (is_small && !is_quoted) {
        pb_lint_report(l, right->span,
                       "%.*s is a character, so it is compared by its code; write characters in "
                       "single quotes, or `c - '0'` for the value of a digit c",
                       PB_CODE(l, left));
    } else if (equates && is_numeral && letter.alphabet) {
        pb_lint_report(l, right->span,
                       "%.*s is never %.*s; write a character of its alphabet, %.*s, in single "
                       "quotes",
                       PB_CODE(l, left), PB_CODE(l, right), PB_CODE(l, letter.alphabet));
    }
}

static void check_spelling(pb_linter *l, const pb_node *word, const pb_node *text)
{
    if (text->kind != PB_NODE_CONSTANT || !pb_is_kind(text->constant, PB_OBJECT_TEXT))
        return;
    pb_estimate letters = pb_lint_estimate(l, word);
    const pb_object *bytes = pb_object_of(text->constant);
    for (size_t at = 0; letters.alphabet && letters.low <= letters.high && at < bytes->count;) {
        uint32_t code = pb_next_character(bytes, &at);
        if (code < 128 ? !(letters.codes[code / 64] >> code % 64 & 1) : letters.high < code) {
            pb_lint_report(l, text->span, "%.*s is never %.*s, since its alphabet is %.*s",
                           PB_CODE(l, word), PB_CODE(l, text), PB_CODE(l, letters.alphabet));
            return;
        }
    }
}

static void check_both_ways(pb_linter *l, const pb_node *left, const pb_node *right, bool equates)
{
    check_pair(l, left, right, equates);
    check_pair(l, right, left, equates);
    if (equates) {
        check_spelling(l, left, right);
        check_spelling(l, right, left);
    }
}

/* A list of more characters than the alphabet has is sound, as in `c in ['a', 'e', 'i']`. */
static void check_membership(pb_linter *l, const pb_node *item, const pb_node *sequence)
{
    bool is_list = sequence->kind == PB_NODE_LIST;
    bool matches = may_be_equal(pb_lint_estimate(l, item), pb_lint_estimate(l, sequence));
    for (size_t i = 0; is_list && i < sequence->count; i++)
        check_pair(l, item, sequence->child[i], !matches);
    if (!is_list)
        check_both_ways(l, item, sequence, true);
}

static void check_truth(pb_linter *l, const pb_node *node)
{
    pb_estimate value = node ? pb_lint_estimate(l, node) : (pb_estimate){0};
    if (value.alphabet && value.low >= FIRST_CODE)
        pb_lint_report(l, node->span,
                       "every character is true, even '0'; compare it with one, as in `c == '1'`");
}

static void check_amount(pb_linter *l, const pb_node *node)
{
    if (is_digit(pb_lint_estimate(l, node)))
        pb_lint_report(l, node->span,
                       "a character counts as its code, 48 for '0'; write `c - '0'` for the value "
                       "of a digit c");
}

static void check_call(pb_linter *l, const pb_node *call, const pb_node *parent)
{
    if (pb_calls(call, PB_BUILTIN_QUERY, PB_PROBABILITY) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_ANY) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_ALL) ||
        pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_COUNT))
        check_truth(l, call->child[0]);
    bool is_corrected = parent->kind == PB_NODE_OPERATOR &&
                        (parent->detail == PB_OP_SUBTRACT || parent->detail == PB_OP_REMAINDER);
    if (!is_corrected && (pb_calls(call, PB_BUILTIN_FOLD, PB_FOLD_SUM) ||
                          pb_calls(call, PB_BUILTIN_QUERY, PB_EXPECTATION)))
        check_amount(l, call->child[0]);
}

void pb_lint_characters(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    /* No alphabet holds the mark that ends the cases. */
    if (l->cases && pb_span_within(node->span, l->cases->span))
        return;
    switch (node->kind) {
    case PB_NODE_CHAIN:
        for (size_t i = 1; i < node->count; i++) {
            int orders = node->child[i]->detail;
            check_both_ways(l, pb_chain_operand(node, i - 1), pb_chain_operand(node, i),
                            orders == PB_EQUAL || orders == (PB_LESS | PB_GREATER));
        }
        break;
    case PB_NODE_IN:
        check_membership(l, node->child[0], node->child[1]);
        break;
    case PB_NODE_AND:
    case PB_NODE_OR:
        check_truth(l, node->child[0]);
        check_truth(l, node->child[1]);
        break;
    case PB_NODE_GENERATOR:
        for (size_t i = 0; i + 1 < node->count; i++)
            check_truth(l, node->child[i]);
        break;
    case PB_NODE_NOT:
    case PB_NODE_IF:
    case PB_NODE_WHILE:
    case PB_NODE_OBSERVE:
    case PB_NODE_CONDITIONAL:
    case PB_NODE_GIVEN:
        check_truth(l, node->child[0]);
        break;
    case PB_NODE_UPDATE:
        if (node->detail == PB_OP_ADD)
            check_amount(l, node->child[0]);
        break;
    case PB_NODE_CALL:
        check_call(l, node, parent);
        break;
    default:
        break;
    }
}
