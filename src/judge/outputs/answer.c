#include "judge/outputs/answer.h"

#include <string.h>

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

/* For x > 0, |x - t| <= r |t| holds where t >= x / (1 + r) and t <= x / (1 - r) if r < 1; where the
 * first holds if r = 1; and where either does if r > 1. For x < 0 all is mirrored. */
static bool is_within_relative(bool *within, pb_formula *formula, pb_term term,
                               const pb_numeral *numeral, const fmpq_t tolerance, pb_context *ctx)
{
    int side = numeral->sign < 0 ? -1 : 1, size = fmpq_cmp_ui(tolerance, 1), order = 0;
    fmpq_t scale;
    fmpq_init(scale);
    fmpq_add(scale, &ONE, tolerance);
    fmpq_inv(scale, scale);
    bool ok = pb_numeral_compare(&order, numeral, scale, &ZERO, formula, term, ctx);
    *within = side * order <= 0 || (size >= 0 && numeral->sign == 0);
    if (ok && (*within ? size < 0 : size > 0)) {
        fmpq_sub(scale, &ONE, tolerance);
        fmpq_inv(scale, scale);
        ok = pb_numeral_compare(&order, numeral, scale, &ZERO, formula, term, ctx);
        *within = side * order >= 0;
    }
    fmpq_clear(scale);
    return ok;
}

static char digit_at(const pb_numeral *numeral, size_t at)
{
    pb_slice head = numeral->head;
    return (char)(at < head.length ? head.bytes[at] : numeral->tail.bytes[at - head.length]);
}

/* Without arithmetic. Fractions must have the same numerator and denominator. */
static bool are_alike(const pb_numeral *a, const pb_numeral *b)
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
    *matches = ok && pb_is_numeral(&right, pb_slice_of(&written)) && are_alike(numeral, &right);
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

bool pb_value_passes(bool *passes, const pb_wanted *wanted, pb_term term, const pb_numeral *numeral,
                     pb_context *ctx)
{
    const pb_form *form = wanted->form;
    pb_formula *formula = wanted->printout->formula;
    *passes = false;
    if (pb_has_tolerance(form))
        return (!form->has_absolute ||
                is_within_absolute(passes, formula, term, numeral, form->absolute, ctx)) &&
               (*passes || !form->has_relative ||
                is_within_relative(passes, formula, term, numeral, form->relative, ctx));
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
    bool must_be_exact = kind == PB_FORM_FRACTION && !pb_has_tolerance(wanted->form);
    return numeral->notation == PB_NOTATION_DECIMAL && must_be_exact && !wanted->any_notation
               ? PB_RULE_FRACTION
               : PB_RULE_KEPT;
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
