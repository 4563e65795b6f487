/* How far off a wrong answer is, and which common slip would explain it. The verdict stands without
 * either, so this works within a budget of its own and gives up quietly. */
#include <stdio.h>
#include <string.h>

#include "base/typography.h"
#include "judge/outputs/answer.h"
#include "number/terms.h"

enum {
    ERROR_DIGITS = 3,
    LONGEST_EXAMINED = 10000, /* digits */
    LEAST_BUDGET = 200000000,
    BUDGET_FACTOR = 4,
};

static const fmpq ZERO = {0, 1}, ONE = {1, 1}, HUNDRED = {100, 1};
static const ulong COMMON_MODULI[] = {998244353, 1000000007, 1000000009};

typedef struct {
    pb_verdict *verdict;
    const pb_wanted *wanted;
    pb_formula *formula;
    pb_term term;
    pb_numeral numeral;
} inquest;

static void conclude(pb_verdict *verdict, bool evident, pb_slip slip, const char *hint)
{
    if (!evident || verdict->slip)
        return;
    verdict->slip = slip;
    snprintf(verdict->hint, sizeof verdict->hint, "%s", hint);
}

/* constant OPERATOR the answer */
static bool derive(pb_term *term, const inquest *q, const fmpq_t constant, pb_operator operation,
                   pb_context *ctx)
{
    return pb_formula_constant(term, q->formula, constant, ctx) &&
           pb_formula_combine(term, q->formula, operation, *term, q->term, ctx);
}

/* Rounds (value - answer), or that over the answer. */
static bool round_error(pb_decimal *rounded, const inquest *q, const fmpq_t value, bool relative,
                        pb_context *ctx)
{
    const pb_form form = {.kind = PB_FORM_SIGNIFICANT, .digits = ERROR_DIGITS};
    pb_term error;
    return derive(&error, q, value, PB_SUBTRACT, ctx) &&
           (!relative || pb_formula_combine(&error, q->formula, PB_DIVIDE, error, q->term, ctx)) &&
           pb_term_round(rounded, q->formula, error, &form, ctx);
}

static bool are_same(const pb_decimal *a, const pb_decimal *b)
{
    return a->places == b->places && fmpz_equal(a->digits, b->digits);
}

/* The numeral lies between the ends, so a figure that they share is its own. */
static bool set_figure(char *figure, const inquest *q, const fmpq *ends, bool relative,
                       pb_context *ctx)
{
    pb_decimal first, second;
    pb_decimal_init(&first);
    pb_decimal_init(&second);
    pb_text text = pb_text_empty(ctx);
    bool ok = round_error(&first, q, &ends[0], relative, ctx) &&
              round_error(&second, q, &ends[1], relative, ctx);
    if (ok && are_same(&first, &second)) {
        fmpz_abs(first.digits, first.digits);
        pb_write_compact(&text, &first);
        snprintf(figure, PB_FIGURE_SIZE, "%s", pb_text_string(&text));
    }
    pb_text_clear(&text);
    pb_decimal_clear(&first);
    pb_decimal_clear(&second);
    return ok;
}

static void set_unit(fmpq_t unit, const pb_numeral *numeral, slong places)
{
    const pb_decimal last_place = {.digits = {numeral->sign}, .places = places};
    pb_fraction_of_decimal(unit, &last_place);
}

static bool is_long(const pb_numeral *numeral)
{
    return pb_numeral_size(numeral) > LONGEST_EXAMINED;
}

static bool measure(const inquest *q, pb_context *ctx)
{
    const pb_numeral *numeral = &q->numeral;
    bool is_cut = is_long(numeral);
    if (is_cut &&
        (numeral->magnitude > LONGEST_EXAMINED || numeral->notation == PB_NOTATION_FRACTION))
        return true;
    fmpq ends[2] = {ZERO, ZERO};
    bool ok = is_cut ? pb_numeral_truncate(&ends[0], numeral, LONGEST_EXAMINED, ctx)
                     : pb_numeral_value(&ends[0], numeral, ctx);
    if (is_cut)
        set_unit(&ends[1], numeral, LONGEST_EXAMINED);
    fmpq_add(&ends[1], &ends[1], &ends[0]);
    pb_term zero;
    int sign = 0;
    ok = ok && set_figure(q->verdict->absolute_error, q, ends, false, ctx) &&
         pb_formula_constant(&zero, q->formula, &ZERO, ctx) &&
         pb_formula_compare(&sign, q->formula, q->term, zero, ctx) &&
         (!sign || set_figure(q->verdict->relative_error, q, ends, true, ctx));
    fmpq_clear(&ends[0]);
    fmpq_clear(&ends[1]);
    return ok;
}

static bool passes_for(bool *passes, const inquest *q, pb_term term, pb_context *ctx)
{
    const pb_form *form = q->wanted->form;
    return form->kind == PB_FORM_RESIDUE
               ? pb_matches_written(passes, q->formula, term, form, &q->numeral, ctx)
               : pb_value_passes(passes, q->wanted, term, &q->numeral, ctx);
}

static bool try_relatives(const inquest *q, pb_context *ctx)
{
    static const fmpq hundredth = {1, 100};
    static const struct {
        const fmpq *constant;
        pb_operator operation;
        pb_slip slip;
        const char *hint;
    } relatives[] = {
        {&ONE, PB_SUBTRACT, PB_SLIP_COMPLEMENT, "it is the complement, 1 minus the answer"},
        {&ZERO, PB_SUBTRACT, PB_SLIP_NEGATIVE, "it is the negative of the answer"},
        {&HUNDRED, PB_MULTIPLY, PB_SLIP_PERCENTAGE,
         "it is 100 times the answer, like a percentage"},
        {&hundredth, PB_MULTIPLY, PB_SLIP_PERCENTAGE,
         "it is a hundredth of the answer, which may be a percentage"},
    };
    for (size_t i = 0; i < PB_COUNT(relatives) && !q->verdict->slip; i++) {
        /* Every small answer has 0 for its hundredth. */
        if (relatives[i].slip == PB_SLIP_PERCENTAGE &&
            (q->wanted->form->kind == PB_FORM_RESIDUE || !q->numeral.sign))
            break;
        pb_term relative;
        bool passes;
        if (!derive(&relative, q, relatives[i].constant, relatives[i].operation, ctx) ||
            !passes_for(&passes, q, relative, ctx))
            return false;
        conclude(q->verdict, passes, relatives[i].slip, relatives[i].hint);
    }
    return true;
}

/* Whether the answer starts with the numeral's digits: it is beyond them by less than a unit. */
static bool is_truncation(bool *truncated, const inquest *q, pb_context *ctx)
{
    fmpq_t unit;
    fmpq_init(unit);
    set_unit(unit, &q->numeral, q->numeral.places);
    int inner = 0, outer = 0;
    bool ok = pb_numeral_compare(&inner, &q->numeral, &ONE, &ZERO, q->formula, q->term, ctx) &&
              pb_numeral_compare(&outer, &q->numeral, &ONE, unit, q->formula, q->term, ctx);
    *truncated = inner * outer < 0;
    fmpq_clear(unit);
    return ok;
}

/* Whether a wrong numeral rounds to the digits that are wanted. */
static bool rounds_right(bool *right, const inquest *q, pb_context *ctx)
{
    const pb_form *form = q->wanted->form;
    pb_decimal found, wanted;
    fmpq_t value;
    pb_decimal_init(&found);
    pb_decimal_init(&wanted);
    fmpq_init(value);
    bool ok = pb_numeral_value(value, &q->numeral, ctx) && pb_round(&found, value, form, ctx) &&
              pb_term_round(&wanted, q->formula, q->term, form, ctx);
    *right = ok && are_same(&found, &wanted);
    pb_decimal_clear(&found);
    pb_decimal_clear(&wanted);
    fmpq_clear(value);
    return ok;
}

static bool try_digits(const inquest *q, pb_context *ctx)
{
    const pb_form *form = q->wanted->form;
    bool rounded = false, truncated = false;
    if (form->kind != PB_FORM_FRACTION && form->kind != PB_FORM_DOUBLE && !pb_has_tolerance(form) &&
        !rounds_right(&rounded, q, ctx))
        return false;
    conclude(q->verdict, rounded, PB_SLIP_MANY_DIGITS,
             "it has too many digits, and is right once rounded");
    const pb_form shown = {
        .kind = PB_FORM_DECIMAL, .digits = q->numeral.places, .ties_up = form->ties_up};
    if (rounded || shown.digits < 1 || shown.digits > LONGEST_EXAMINED)
        return true;
    if (!pb_matches_written(&rounded, q->formula, q->term, &shown, &q->numeral, ctx) ||
        (!rounded && !is_truncation(&truncated, q, ctx)))
        return false;
    conclude(q->verdict, rounded, PB_SLIP_FEW_DIGITS,
             "it has too few digits, though they are right");
    conclude(q->verdict, truncated, PB_SLIP_TRUNCATED, "its last digit is truncated, not rounded");
    return true;
}

static bool try_reducing(const inquest *q, pb_context *ctx)
{
    pb_term value;
    pb_text reduced = pb_text_empty(ctx);
    fmpq_t number;
    fmpq_init(number);
    pb_rule broken = PB_RULE_VALUE;
    bool ok = pb_numeral_value(number, &q->numeral, ctx);
    fmpq_canonicalise(number);
    bool is_residue = q->wanted->form->kind == PB_FORM_RESIDUE;
    const pb_form fraction = {.kind = PB_FORM_FRACTION};
    ok = ok && pb_formula_constant(&value, q->formula, number, ctx) &&
         pb_formula_write(&reduced, q->formula, value, is_residue ? q->wanted->form : &fraction,
                          ctx) &&
         pb_judge_answer(&broken, q->wanted, pb_slice_of(&reduced), ctx);
    conclude(q->verdict, ok && !broken, PB_SLIP_UNREDUCED, "it is right once reduced");
    fmpq_clear(number);
    pb_text_clear(&reduced);
    return ok;
}

static bool try_moduli(const inquest *q, pb_context *ctx)
{
    pb_form other;
    pb_form_init(&other);
    other.kind = PB_FORM_RESIDUE;
    bool ok = true;
    for (size_t i = 0; ok && i < PB_COUNT(COMMON_MODULI) && !q->verdict->slip; i++) {
        fmpz_set_ui(other.modulus, COMMON_MODULI[i]);
        bool matches = false;
        ok = fmpz_equal(other.modulus, q->wanted->form->modulus) ||
             pb_matches_written(&matches, q->formula, q->term, &other, &q->numeral, ctx) ||
             pb_recover(ctx, PB_NO_ANSWER);
        char hint[64];
        snprintf(hint, sizeof hint, "it is the answer under another modulus, %lu",
                 (unsigned long)COMMON_MODULI[i]);
        conclude(q->verdict, matches, PB_SLIP_MODULUS, hint);
    }
    pb_form_clear(&other);
    return ok;
}

/* Whether it is digits with a comma between two of them. */
static bool has_inner_comma(pb_slice text)
{
    const char *comma = memchr(text.bytes, ',', text.length);
    if (!comma || comma == text.bytes + text.length - 1)
        return false;
    for (size_t i = 0; i < text.length; i++)
        if (!text.bytes[i] || !strchr("0123456789+-.,eE%", text.bytes[i]))
            return false;
    return pb_is_digit(comma[1]);
}

void pb_diagnose_spelling(pb_verdict *verdict, pb_slice text, bool is_split, bool has_point)
{
    conclude(verdict, has_inner_comma(text), PB_SLIP_COMMA,
             has_point ? "write a point, not a decimal comma, and no thousands separators"
                       : "write no commas as thousands separators");
    conclude(verdict, pb_has_group_marks(text.bytes, text.length), PB_SLIP_SEPARATOR,
             "write no thousands separators");
    conclude(verdict, is_split, PB_SLIP_SEPARATOR,
             "if the next three digits belong to it, remove the thousands separator");
}

static bool examine(inquest *q, pb_slice text, pb_rule broken, pb_context *ctx)
{
    if (broken >= PB_RULE_NUMBER || !pb_is_numeral(&q->numeral, text))
        return true;
    bool is_residue = q->wanted->form->kind == PB_FORM_RESIDUE;
    if (broken == PB_RULE_VALUE && !is_residue && !measure(q, ctx))
        return false;
    if (is_long(&q->numeral))
        return true;
    if (broken != PB_RULE_VALUE && !try_reducing(q, ctx))
        return false;
    if (is_residue)
        return try_relatives(q, ctx) && try_moduli(q, ctx);
    return broken != PB_RULE_VALUE || (try_digits(q, ctx) && try_relatives(q, ctx));
}

bool pb_diagnose(pb_verdict *verdict, const pb_wanted *wanted, pb_slice text, pb_rule broken,
                 pb_context *ctx)
{
    inquest q = {verdict, wanted, wanted->printout->formula, .term = pb_wanted_term(wanted)};
    uint64_t limit = ctx->limits.work, used = ctx->work;
    ctx->limits.work = PB_MIN(limit, LEAST_BUDGET + BUDGET_FACTOR * used);
    bool ok = examine(&q, text, broken, ctx);
    ctx->limits.work = limit;
    ctx->work = used;
    pb_failure failure = ctx->failure;
    return ok || (failure != PB_CANCELLED && failure != PB_INTERNAL && pb_recover(ctx, failure));
}
