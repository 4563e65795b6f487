#include "judge/outputs/answer.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "number/float.h"
#include "number/rounding.h"

static const fmpq ZERO = {0, 1}, ONE = {1, 1};

static bool is_within_absolute(bool *within, pb_formula *formula, pb_term term,
                               const pb_numeral *numeral, const fmpq_t tolerance, pb_context *ctx)
{
    fmpq_t lowered;
    fmpq_init(lowered);
    fmpq_neg(lowered, tolerance);
    int low = 1, high = -1;
    bool ok = pb_numeral_compare(&low, numeral, &ONE, lowered, formula, term, ctx) &&
              (low > 0 || pb_numeral_compare(&high, numeral, &ONE, tolerance, formula, term, ctx));
    *within = low <= 0 && high >= 0;
    fmpq_clear(lowered);
    return ok;
}

/* For x > 0 and r < 1, |x - t| <= r |t| holds where x / (1 + r) <= t <= x / (1 - r). For x < 0 all
 * is mirrored. */
static bool is_within_relative(bool *within, pb_formula *formula, pb_term term,
                               const pb_numeral *numeral, const fmpq_t tolerance, pb_context *ctx)
{
    fmpq_t scale;
    fmpq_init(scale);
    bool ok = true;
    *within = true;
    for (int end = 1; ok && *within && end >= -1; end -= 2) {
        int order = 0;
        (end > 0 ? fmpq_add : fmpq_sub)(scale, &ONE, tolerance);
        fmpq_inv(scale, scale);
        ok = pb_numeral_compare(&order, numeral, scale, &ZERO, formula, term, ctx);
        *within = (numeral->sign < 0 ? -end : end) * order <= 0;
    }
    fmpq_clear(scale);
    return ok;
}

static char digit_at(const pb_numeral *numeral, size_t at)
{
    pb_slice head = numeral->head;
    return (char)(at < head.length ? head.bytes[at] : numeral->tail.bytes[at - head.length]);
}

bool pb_numerals_alike(const pb_numeral *a, const pb_numeral *b)
{
    size_t count = a->head.length + a->tail.length;
    bool alike = a->sign == b->sign && a->magnitude == b->magnitude &&
                 count == b->head.length + b->tail.length &&
                 a->denominator.length == b->denominator.length &&
                 memcmp(a->denominator.bytes, b->denominator.bytes, a->denominator.length) == 0;
    for (size_t i = 0; alike && i < count; i++)
        alike = digit_at(a, i) == digit_at(b, i);
    return alike;
}

bool pb_matches_written(bool *matches, pb_formula *formula, pb_term term, const pb_form *form,
                        const pb_numeral *numeral, pb_context *ctx)
{
    pb_text written = pb_text_empty(ctx);
    pb_numeral right;
    bool ok = pb_formula_write(&written, formula, term, form, ctx);
    *matches =
        ok && pb_is_numeral(&right, pb_slice_of(&written)) && pb_numerals_alike(numeral, &right);
    pb_text_clear(&written);
    return ok;
}

static bool equals_rounded(bool *equal, pb_formula *formula, pb_term term, const pb_form *form,
                           const pb_numeral *numeral, pb_context *ctx)
{
    if (numeral->notation != PB_NOTATION_FRACTION)
        return pb_matches_written(equal, formula, term, form, numeral, ctx);
    pb_text written = pb_text_empty(ctx);
    pb_numeral right;
    fmpq_t rounded;
    fmpq_init(rounded);
    int order = 1;
    bool ok = pb_formula_write(&written, formula, term, form, ctx) &&
              pb_is_numeral(&right, pb_slice_of(&written)) &&
              pb_numeral_value(rounded, &right, ctx) &&
              pb_formula_constant(&term, formula, rounded, ctx) &&
              pb_numeral_compare(&order, numeral, &ONE, &ZERO, formula, term, ctx);
    *equal = order == 0;
    fmpq_clear(rounded);
    pb_text_clear(&written);
    return ok;
}

/* Every tie between two doubles ends within TIE_PLACES, so further digits count only in that they
 * are not all 0. */
static bool read_double(double *nearest, const pb_numeral *numeral, pb_context *ctx)
{
    enum { TIE_PLACES = DBL_MANT_DIG - DBL_MIN_EXP + 1 };
    bool is_fraction = numeral->notation == PB_NOTATION_FRACTION;
    *nearest = INFINITY;
    if (!is_fraction && numeral->magnitude > DBL_MAX_10_EXP + 1)
        return true;
    fmpq_t value, rest;
    fmpq_init(value);
    fmpq_init(rest);
    bool ok = is_fraction ? pb_numeral_value(value, numeral, ctx)
                          : pb_numeral_truncate(value, numeral, TIE_PLACES, ctx);
    if (is_fraction)
        fmpq_canonicalise(value);
    else if (pb_numeral_needed_places(numeral) > TIE_PLACES)
        pb_fraction_of_decimal(rest, &(pb_decimal){{numeral->sign}, TIE_PLACES + 1});
    fmpq_add(value, value, rest);
    *nearest = pb_nearest_double(value);
    fmpq_clear(value);
    fmpq_clear(rest);
    return ok;
}

static bool reads_back(bool *same, pb_formula *formula, pb_term term, const pb_form *form,
                       const pb_numeral *numeral, pb_context *ctx)
{
    pb_text written = pb_text_empty(ctx);
    pb_numeral shortest;
    double right, found;
    bool ok = pb_formula_write(&written, formula, term, form, ctx) &&
              pb_is_numeral(&shortest, pb_slice_of(&written)) &&
              read_double(&right, &shortest, ctx) && read_double(&found, numeral, ctx);
    *same = ok && found == right;
    pb_text_clear(&written);
    return ok;
}

bool pb_value_passes(bool *passes, const pb_wanted *wanted, pb_term term, const pb_numeral *numeral,
                     pb_context *ctx)
{
    const pb_form *form = wanted->form;
    pb_formula *formula = wanted->printout->formula;
    *passes = false;
    double nearest;
    if (form->has_ulps)
        return read_double(&nearest, numeral, ctx) &&
               pb_is_within_ulps(passes, nearest, form->ulps, formula, term, ctx);
    if (pb_has_tolerance(form))
        return (!form->has_absolute ||
                is_within_absolute(passes, formula, term, numeral, form->absolute, ctx)) &&
               (*passes || !form->has_relative ||
                is_within_relative(passes, formula, term, numeral, form->relative, ctx));
    if (form->kind == PB_FORM_DOUBLE)
        return reads_back(passes, formula, term, form, numeral, ctx);
    if (form->kind != PB_FORM_FRACTION)
        return equals_rounded(passes, formula, term, form, numeral, ctx);
    int order = 1;
    bool ok = pb_numeral_compare(&order, numeral, &ONE, &ZERO, formula, term, ctx);
    *passes = order == 0;
    return ok;
}

static bool judge_residue(pb_rule *broken, const pb_wanted *wanted, const pb_numeral *numeral,
                          pb_context *ctx)
{
    const pb_form *form = wanted->form;
    bool matches;
    if (!pb_matches_written(&matches, wanted->printout->formula, pb_wanted_term(wanted), form,
                            numeral, ctx))
        return false;
    *broken = matches ? PB_RULE_KEPT : PB_RULE_RESIDUE_RANGE;
    if (matches || numeral->sign < 0 ||
        numeral->magnitude > (slong)fmpz_sizeinbase(form->modulus, 10))
        return true;
    fmpq_t value;
    fmpq_init(value);
    bool ok = pb_numeral_value(value, numeral, ctx);
    if (fmpz_cmp(fmpq_numref(value), form->modulus) < 0)
        *broken = PB_RULE_VALUE;
    fmpq_clear(value);
    return ok;
}

static bool is_reduced(bool *reduced, const pb_numeral *numeral, pb_context *ctx)
{
    fmpq_t value;
    fmpq_init(value);
    bool ok = pb_numeral_value(value, numeral, ctx);
    *reduced = fmpq_is_canonical(value);
    fmpq_clear(value);
    return ok;
}

static pb_rule notation_rule(const pb_wanted *wanted, const pb_numeral *numeral)
{
    pb_form_kind kind = wanted->form->kind;
    if (kind == PB_FORM_RESIDUE)
        return numeral->notation == PB_NOTATION_INTEGER ? PB_RULE_KEPT : PB_RULE_INTEGER;
    if (numeral->notation == PB_NOTATION_FRACTION) {
        if (kind != PB_FORM_FRACTION && !wanted->any_notation)
            return PB_RULE_DECIMAL;
        return numeral->denominator.length ? PB_RULE_KEPT : PB_RULE_DENOMINATOR;
    }
    bool passes = numeral->notation == PB_NOTATION_INTEGER || pb_takes_decimals(wanted->form) ||
                  wanted->any_notation;
    return passes ? PB_RULE_KEPT : PB_RULE_FRACTION;
}

bool pb_judge_answer(pb_rule *broken, const pb_wanted *wanted, pb_slice text, pb_context *ctx)
{
    const pb_form *form = wanted->form;
    pb_term term = pb_wanted_term(wanted);
    pb_numeral numeral;
    *broken = pb_is_numeral(&numeral, text) ? notation_rule(wanted, &numeral) : PB_RULE_NUMBER;
    if (*broken)
        return true;
    if (form->kind == PB_FORM_RESIDUE)
        return judge_residue(broken, wanted, &numeral, ctx);

    bool is_fraction = numeral.notation == PB_NOTATION_FRACTION, passes = false, reduced = true;
    bool is_long = is_fraction && pb_numeral_size(&numeral) > PB_MAX_FRACTION_DIGITS;
    if (form->kind == PB_FORM_FRACTION && (is_long || !pb_has_tolerance(form)) &&
        !pb_matches_written(&passes, wanted->printout->formula, term, form, &numeral, ctx))
        return false;
    if (passes)
        return true;
    if (is_long) {
        *broken = PB_RULE_FRACTION_LENGTH;
        return true;
    }
    if ((is_fraction && !is_reduced(&reduced, &numeral, ctx)) ||
        (reduced && !pb_value_passes(&passes, wanted, term, &numeral, ctx)))
        return false;
    *broken = passes ? PB_RULE_KEPT : reduced ? PB_RULE_VALUE : PB_RULE_LOWEST_TERMS;
    return true;
}
