#include "number/printout.h"

#include <stdlib.h>
#include <string.h>

#include "number/terms.h"

enum { VAST_EXPONENT = 1000000 };

bool pb_printout_init(pb_printout *printout, pb_source source, pb_context *ctx)
{
    *printout = (pb_printout){.text = pb_text_empty(ctx)};
    pb_form_init(&printout->form);
    printout->formula = pb_formula_new(source, ctx);
    return printout->formula;
}

void pb_printout_clear(pb_printout *printout, pb_context *ctx)
{
    pb_formula_free(printout->formula, ctx);
    pb_form_clear(&printout->form);
    pb_text_clear(&printout->text);
    pb_free(printout->answers.items, ctx);
}

bool pb_printout_add_answer(pb_printout *printout, pb_term term, int width, pb_context *ctx)
{
    pb_answer answer = {.offset = printout->text.length, .term = term, .width = width};
    return PB_PUSH(printout->answers, answer, ctx);
}

void pb_fill_field(pb_text *out, size_t start, int width)
{
    size_t length = out->length - start, spaces = (size_t)abs(width);
    for (size_t at = start; spaces && at < out->length; at++)
        spaces -= (out->bytes[at] & 0xC0) != 0x80; /* the first byte of a character */
    pb_text_repeat(out, ' ', spaces);
    if (width > 0 && spaces && !out->failed) {
        memmove(out->bytes + start + spaces, out->bytes + start, length);
        memset(out->bytes + start, ' ', spaces);
    }
}

/* Whether `term` lies between the two numbers, ends included. */
static bool lies_between(bool *between, pb_formula *formula, pb_term term, const fmpq_t one_end,
                         const fmpq_t other_end, pb_context *ctx)
{
    pb_term ends[2];
    int orders[2];
    if (!pb_formula_constant(&ends[0], formula, one_end, ctx) ||
        !pb_formula_constant(&ends[1], formula, other_end, ctx) ||
        !pb_formula_compare(&orders[0], formula, term, ends[0], ctx) ||
        !pb_formula_compare(&orders[1], formula, term, ends[1], ctx))
        return false;
    *between = orders[0] * orders[1] <= 0;
    return true;
}

/* Whether `printed`, the rounding of the term, is within the form's tolerance of it. */
static bool is_tolerated(bool *tolerated, const fmpq_t printed, pb_formula *formula, pb_term term,
                         const pb_form *form, pb_context *ctx)
{
    fmpq_t low, high;
    fmpq_init(low);
    fmpq_init(high);
    bool ok = true;
    *tolerated = false;
    if (form->has_absolute) {
        fmpq_sub(low, printed, form->absolute);
        fmpq_add(high, printed, form->absolute);
        ok = lies_between(tolerated, formula, term, low, high, ctx);
    }
    if (ok && !*tolerated && form->has_relative) {
        /* No rounding is off by more than the value itself. Below a tolerance of 1, the values that
         * allow `printed` are those between printed / (1 + tolerance) and printed / (1 -
         * tolerance). */
        *tolerated = fmpq_cmp_ui(form->relative, 1) >= 0;
        if (!*tolerated) {
            fmpq_add_si(low, form->relative, 1);
            fmpq_div(low, printed, low);
            fmpq_one(high);
            fmpq_sub(high, high, form->relative);
            fmpq_div(high, printed, high);
            ok = lies_between(tolerated, formula, term, low, high, ctx);
        }
    }
    fmpq_clear(low);
    fmpq_clear(high);
    return ok;
}

/* Whether half a unit in the last place, the most that rounding can cost, is tolerated. The value
 * is at least the rounded one less that half. */
static bool is_always_tolerated(const pb_decimal *rounded, const pb_form *form)
{
    bool is_significant = form->kind == PB_FORM_SIGNIFICANT;
    fmpq_t error;
    fmpq_init(error);
    bool tolerated = false;
    if (is_significant && form->has_relative && !fmpz_is_zero(rounded->digits)) {
        fmpz_one(fmpq_numref(error));
        fmpz_abs(fmpq_denref(error), rounded->digits);
        fmpz_mul_2exp(fmpq_denref(error), fmpq_denref(error), 1);
        fmpz_sub_ui(fmpq_denref(error), fmpq_denref(error), 1);
        tolerated = fmpq_cmp(error, form->relative) <= 0;
    }
    if (!tolerated && form->has_absolute && form->kind != PB_FORM_DOUBLE && rounded->places >= 0) {
        /* Further places than the tolerance's denominator has bits change nothing. */
        slong places = PB_MIN(rounded->places, (slong)fmpz_bits(fmpq_denref(form->absolute)));
        pb_fraction_of_decimal(error, &(pb_decimal){.digits = {5}, .places = places + 1});
        tolerated = fmpq_cmp(error, form->absolute) <= 0;
    }
    fmpq_clear(error);
    return tolerated;
}

static bool try_digits(bool *enough, pb_decimal *rounded, slong digits, pb_formula *formula,
                       pb_term term, const pb_form *form, pb_context *ctx)
{
    pb_form longer = *form; /* shares the form's numbers, and only reads them */
    longer.digits = digits;
    if (!pb_term_round(rounded, formula, term, &longer, ctx))
        return false;
    *enough = is_always_tolerated(rounded, form);
    /* A further digit costs less than the fraction of a number with such an exponent. */
    if (*enough || (form->is_scientific && FLINT_ABS(rounded->places - digits) > VAST_EXPONENT))
        return true;
    fmpq_t printed;
    fmpq_init(printed);
    pb_fraction_of_decimal(printed, rounded);
    bool ok = is_tolerated(enough, printed, formula, term, form, ctx);
    fmpq_clear(printed);
    return ok;
}

/* A tolerance of 0 asks for every digit, so the digits have to end. */
static bool check_reachable(pb_formula *formula, pb_term term, const pb_form *form, pb_context *ctx)
{
    if ((form->has_absolute && !fmpq_is_zero(form->absolute)) ||
        (form->has_relative && !fmpq_is_zero(form->relative)))
        return true;
    const fmpq *value = pb_term_exact(formula, term, ctx);
    if (!value)
        return false;
    fmpz_t coprime;
    fmpz_init(coprime);
    pb_split_denominator(coprime, value);
    bool digits_end = fmpz_is_one(coprime);
    fmpz_clear(coprime);
    return digits_end ||
           PB_FAIL(ctx, PB_NO_ANSWER,
                   "no decimal meets a tolerance of 0, since an answer's digits never end "
                   "(--as fraction is exact)");
}

/* Rounds to the fewest digits, from the form's own on, that meet its tolerance. A further digit
 * never adds to the error, so the search doubles and then bisects. */
static bool round_within_tolerance(pb_decimal *rounded, pb_formula *formula, pb_term term,
                                   const pb_form *form, pb_context *ctx)
{
    slong too_few = form->digits - 1, digits = form->digits;
    bool enough;
    for (slong step = 1;; step *= 2) {
        if (!try_digits(&enough, rounded, digits, formula, term, form, ctx))
            return false;
        if (enough)
            break;
        if (step == 1 && !check_reachable(formula, term, form, ctx))
            return false;
        if (digits >= PB_MAX_DIGITS)
            return PB_FAIL(ctx, PB_LIMIT_SIZE, "the tolerance needs more than %d digits",
                           PB_MAX_DIGITS);
        too_few = digits;
        digits = PB_MIN(digits + step, PB_MAX_DIGITS);
    }
    while (digits - too_few > 1) {
        slong middle = (too_few + digits) / 2;
        if (!try_digits(&enough, rounded, middle, formula, term, form, ctx))
            return false;
        *(enough ? &digits : &too_few) = middle;
    }
    return enough || try_digits(&enough, rounded, digits, formula, term, form, ctx);
}

/* A double has no further digits to give. */
static bool round_to_tolerated_double(pb_decimal *rounded, pb_formula *formula, pb_term term,
                                      const pb_form *form, pb_context *ctx)
{
    bool enough;
    return try_digits(&enough, rounded, form->digits, formula, term, form, ctx) &&
           (enough || PB_FAIL(ctx, PB_NO_ANSWER,
                              "an answer's nearest double misses the tolerance "
                              "(--as decimal adds the places that it needs)"));
}

bool pb_printout_write_answer(pb_text *out, const pb_printout *printout, size_t index,
                              const pb_form *form, pb_context *ctx)
{
    pb_term term = printout->answers.items[index].term;
    bool has_digits = form->kind != PB_FORM_FRACTION && form->kind != PB_FORM_RESIDUE;
    if (!has_digits || (!form->has_absolute && !form->has_relative))
        return pb_formula_write(out, printout->formula, term, form, ctx);
    pb_decimal rounded;
    pb_decimal_init(&rounded);
    bool ok = form->kind == PB_FORM_DOUBLE
                  ? round_to_tolerated_double(&rounded, printout->formula, term, form, ctx)
                  : round_within_tolerance(&rounded, printout->formula, term, form, ctx);
    if (ok)
        pb_write_rounded(out, &rounded, form);
    pb_decimal_clear(&rounded);
    return ok && !out->failed;
}

bool pb_printout_write(pb_text *out, const pb_printout *printout, const pb_form *form,
                       pb_context *ctx)
{
    const char *text = pb_text_string(&printout->text);
    size_t written = 0;
    for (size_t i = 0; i < printout->answers.count; i++) {
        size_t offset = printout->answers.items[i].offset;
        pb_text_append(out, text + written, offset - written);
        written = offset;
        size_t start = out->length;
        if (out->failed || !pb_printout_write_answer(out, printout, i, form, ctx))
            return false;
        pb_fill_field(out, start, printout->answers.items[i].width);
    }
    pb_text_append(out, text + written, printout->text.length - written);
    return !out->failed;
}
