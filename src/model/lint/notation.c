/* Arithmetic whose spelling or spacing says something else than the grammar reads. */
#include <math.h>
#include <string.h>

#include "model/lint/linter.h"

/* A round number from here on is the start of a modulus, as in 1e4 + 7. */
static const double LEAST_MODULUS = 1e4, MOST_OFFSET = 1000;

/* Nobody splits a shorter modulus that is written out in digits, so `x % 10000 + 7` is sound. */
static const double LEAST_SPELT_MODULUS = 1e9;

/* How far a comment may round the value that it repeats, as in 1/3 // 0.33. */
static const double ROUNDING = 0.02;

static uint32_t space_before(const pb_node *infix)
{
    return infix->name.start - infix->child[0]->span.end;
}

static uint32_t space_after(const pb_node *infix)
{
    return infix->child[1]->span.start - infix->name.end;
}

static bool is_tight(const pb_node *infix)
{
    return !space_before(infix) && !space_after(infix);
}

static bool is_spaced(const pb_node *infix)
{
    return space_before(infix) && space_after(infix);
}

static bool is_bare_infix(const pb_node *node)
{
    return node->kind == PB_NODE_OPERATOR && node->count == 2 && !node->bracketed;
}

static pb_span from_to(const pb_node *first, const pb_node *last)
{
    return (pb_span){first->span.start, last->span.end};
}

/* Whether what follows a `//` could be a comment, as it closes nothing that began before. */
static bool runs_to_line_end(pb_linter *l, const pb_node *node)
{
    const char *at = l->script->text + node->name.end;
    for (int depth = 0; *at && *at != '\n'; at++, l->steps++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (depth < 0 || strchr("{};#", *at))
            return false;
    }
    return true;
}

static bool is_comment(pb_linter *l, const pb_node *node)
{
    const pb_node *left = node->child[0], *right = node->child[1];
    double x = left->bracketed ? NAN : pb_lint_number(left), y = pb_lint_number(right);
    const char *text = l->script->text, *after = text + right->span.end;
    bool is_chance = x > 0 && x < 1;
    if ((is_chance && y >= 1) || (space_before(node) && *after == '/' && pb_is_digit(after[1])))
        return true;
    if (!space_before(node) || !runs_to_line_end(l, node))
        return false;
    bool is_draw = left->builtin && left->builtin->effects & PB_DRAWS;
    bool is_set_apart = (space_before(node) > 1 && space_after(node) <= 1) ||
                        (!space_after(node) && pb_is_letter(text[node->name.end]));
    bool gives_bounds = is_draw && (y == 1 || (!isnan(y) && (*after == '-' || *after == '.')));
    bool is_pointless = isnan(y) ? x == 0 || x == 1 || fabs(x) > floor(fabs(x))
                                 : fabs(x - y) <= (x == floor(x) ? 0 : ROUNDING * fabs(x));
    return is_set_apart || gives_bounds || is_pointless || pb_lint_is(l, left, PB_IS_TRUTH);
}

/* Whether the number is a power of ten or of two, and `offset` away from it is a prime. */
static bool is_round(bool *gives_prime, const pb_node *node, slong offset)
{
    fmpq_t value;
    fmpz_t rest, ten;
    fmpq_init(value);
    fmpz_init(rest);
    fmpz_init_set_ui(ten, 10);
    bool round = pb_lint_literal(value, node) && fmpz_is_one(fmpq_denref(value)) &&
                 fmpq_get_d(value) >= LEAST_MODULUS;
    if (round) {
        fmpz_remove(rest, fmpq_numref(value), ten);
        round = fmpz_is_one(rest) || fmpz_popcnt(fmpq_numref(value)) == 1;
        fmpz_add_si(rest, fmpq_numref(value), offset);
        *gives_prime = fmpz_is_probabprime(rest);
    }
    fmpq_clear(value);
    fmpz_clear(rest);
    fmpz_clear(ten);
    return round;
}

/* `n % 1e9+7`. A remainder plus 1 is sound, and counts from 1. */
static void check_modulus(pb_linter *l, const pb_node *sum)
{
    const pb_node *term = sum->child[0], *right = sum->child[1];
    double offset = pb_lint_number(right) * (sum->detail == PB_OP_ADD ? 1 : -1);
    if (!(fabs(offset) < MOST_OFFSET) || offset == 1 || offset != floor(offset))
        return;
    if (offset == 7 && pb_span_is(l->script, term->span, "10e9"))
        pb_lint_report(l, term->span, "10e9 is ten times 10 ** 9; write 1e9 + 7");
    while (pb_is_bare(term, PB_OP_ADD) || pb_is_bare(term, PB_OP_SUBTRACT))
        term = term->child[1];
    bool is_remainder = pb_is_bare(term, PB_OP_REMAINDER), gives_prime = false;
    if (!is_remainder && !pb_is_bare(term, PB_OP_FLOOR_DIVIDE) && !pb_is_bare(term, PB_OP_DIVIDE))
        return;
    pb_span divisor = term->child[1]->span;
    if (strspn(l->script->text + divisor.start, "0123456789_") >= divisor.end - divisor.start &&
        pb_lint_number(term->child[1]) < LEAST_SPELT_MODULUS && !is_tight(sum))
        return;
    if (is_round(&gives_prime, term->child[1], (slong)offset) &&
        ((gives_prime && is_remainder) || (is_tight(sum) && (gives_prime || is_spaced(term)))))
        pb_lint_report(l, from_to(term->child[1], right),
                       "`%.*s` binds tighter than `%.*s`; write (%.*s %.*s %.*s)",
                       PB_SPELLING(l->script, term->name), PB_SPELLING(l->script, sum->name),
                       PB_CODE(l, term->child[1]), PB_SPELLING(l->script, sum->name),
                       PB_CODE(l, right));
}

/* `1–6`, and `[1-6]` with a hyphen. A pasted `n–1` or `1–p` is a difference. */
static void check_dash(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    const pb_node *left = node->child[0], *right = node->child[1];
    const pb_node *numeral = pb_is_bare(left, PB_OP_NEGATE) ? left->child[0] : left;
    if (numeral->kind != PB_NODE_CONSTANT)
        return;
    double first = pb_lint_number(left);
    pb_estimate last = pb_lint_estimate(l, right);
    bool rises = last.low >= first && last.high > first;
    bool joins_numerals = right->kind == PB_NODE_CONSTANT;
    bool is_item = parent->kind == PB_NODE_LIST && l->script->text[parent->name.start] == '[';
    if (pb_span_is(l->script, node->name, "\u2013")
            ? (is_tight(node) ? rises || joins_numerals : rises && joins_numerals)
            : is_item && is_tight(node) && rises)
        pb_lint_report(l, node->name,
                       "this dash subtracts; write %.*s..%.*s for a range, with no [ ] around it, "
                       "or %.*s - %.*s with a minus sign",
                       PB_CODE(l, left), PB_CODE(l, right), PB_CODE(l, left), PB_CODE(l, right));
}

static void report_grouping(pb_linter *l, const pb_node *first_applied, pb_span meant)
{
    pb_lint_report(l, meant, "this is read as (%.*s), which is applied first; write (%.*s)",
                   PB_CODE(l, first_applied), PB_SPELLING(l->script, meant));
}

/* A fraction that is written as one word, but is none to the grammar: 5/6 ** n, x / 1/6. */
static void check_fraction(pb_linter *l, const pb_node *node)
{
    const pb_node *left = node->child[0], *right = node->child[1];
    if (!is_tight(node))
        return;
    const pb_node *above = is_bare_infix(left) ? left->child[1] : left;
    if (above->kind != PB_NODE_CONSTANT)
        return;
    if (pb_is_bare(right, PB_OP_POWER) && is_spaced(right) && pb_lint_number(above) != 1)
        report_grouping(l, right, from_to(above, right->child[0]));
    if (above == left)
        return;
    bool is_root = left->detail == PB_OP_POWER && pb_lint_number(above) == 1;
    if (is_root)
        pb_lint_report(l, from_to(above, right),
                       "this raises to the power 1 and then divides; the only root is `sqrt`, "
                       "which is for answers");
    else if ((left->detail == PB_OP_DIVIDE || left->detail == PB_OP_REMAINDER) && is_spaced(left))
        report_grouping(l, left, from_to(above, right));
}

/* `i+1 % n` and `x / 2*n`, whose spaces stand where brackets should. */
static void check_spacing(pb_linter *l, const pb_node *node)
{
    bool is_product = node->detail == PB_OP_MULTIPLY;
    const pb_node *quotient = node->child[!is_product];
    bool divides = pb_is_bare(quotient, PB_OP_DIVIDE) || pb_is_bare(quotient, PB_OP_FLOOR_DIVIDE) ||
                   pb_is_bare(quotient, PB_OP_REMAINDER);
    if (!divides || !is_tight(node) || !is_spaced(quotient))
        return;
    const pb_node *numeral = quotient->child[is_product];
    if (numeral->kind == PB_NODE_CONSTANT)
        report_grouping(l, quotient,
                        is_product ? from_to(numeral, node->child[1])
                                   : from_to(node->child[0], numeral));
}

static void check_operator(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    const pb_node *left = node->child[0], *right = pb_last_child(node);
    switch (node->detail) {
    case PB_OP_FLOOR_DIVIDE:
        if (is_comment(l, node))
            pb_lint_report(l, node->name,
                           "`//` divides and rounds down, and a comment starts with `#`; if a "
                           "division is meant, write floor(a / b)");
        break;
    case PB_OP_SUBTRACT:
        check_dash(l, node, parent);
        check_modulus(l, node);
        check_spacing(l, node);
        break;
    case PB_OP_ADD:
        check_modulus(l, node);
        check_spacing(l, node);
        break;
    case PB_OP_MULTIPLY:
        check_spacing(l, node);
        break;
    case PB_OP_DIVIDE:
        check_fraction(l, node);
        break;
    case PB_OP_REMAINDER:
        if (!space_before(node) && space_after(node) &&
            (is_bare_infix(left) ? left->child[1] : left)->kind == PB_NODE_CONSTANT &&
            strchr("+-\r\n",
                   l->script->text[node->name.end + strspn(l->script->text + node->name.end, " ")]))
            pb_lint_report(l, node->name, "`%%` is a remainder; for a percentage write `/ 100`");
        break;
    case PB_OP_SHIFT_LEFT:
        if (is_tight(node) && is_bare_infix(right) && is_spaced(right) &&
            right->detail != PB_OP_POWER && right->detail != PB_OP_MULTIPLY)
            report_grouping(l, right, from_to(left, right->child[0]));
        break;
    case PB_OP_NEGATE:
        if (pb_is_bare(left, PB_OP_POWER) && pb_lint_number(left->child[0]) == 1)
            report_grouping(l, left, (pb_span){node->name.start, left->child[0]->span.end});
        break;
    default:
        break;
    }
}

static void check_doubled_sign(pb_linter *l, uint32_t at)
{
    const char *text = l->script->text + at;
    if ((*text == '+' || *text == '-') && text[1] == *text && !pb_is_digit(text[2]))
        pb_lint_report(l, (pb_span){at, at + 2},
                       "`%.2s` is two signs, and changes no variable; write `%c= 1` in a statement "
                       "of its own",
                       text, *text);
}

/* `x =+ 1`. With no space after it, a minus is a sign. */
static void check_assignment(pb_linter *l, const pb_node *targets)
{
    const char *text = l->script->text + targets->span.end;
    uint32_t spaces = (uint32_t)strspn(text, " \t"), at = targets->span.end + spaces;
    text += spaces;
    if (*text == '=' && (text[1] == '+' || (text[1] == '-' && text[2] == ' ' && spaces)))
        pb_lint_report(l, (pb_span){at, at + 2},
                       "this assigns a value with a sign; write `%c=`, or a space after `=`",
                       text[1]);
}

void pb_lint_notation(pb_linter *l, const pb_node *node, const pb_node *parent)
{
    if (node->kind == PB_NODE_OPERATOR)
        check_operator(l, node, parent);
    if (node->kind == PB_NODE_ASSIGN)
        check_assignment(l, node->child[1]);
    if (node->kind == PB_NODE_NAME || node->kind == PB_NODE_INDEX) {
        check_doubled_sign(l, node->span.end);
        if (node->span.start >= 2)
            check_doubled_sign(l, node->span.start - 2);
    }
}
