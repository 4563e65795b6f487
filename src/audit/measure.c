#include "audit/measure.h"

#include <float.h>

#include "judge/outputs/answer.h"

enum { NEEDED_BITS = PB_RESOLUTION + 24, FIRST_BITS = NEEDED_BITS + 8 };

static bool is_zero(bool *zero, pb_formula *formula, pb_term term, pb_context *ctx)
{
    pb_term nothing;
    int order = 1;
    bool ok = pb_formula_constant(&nothing, formula, &(fmpq){0, 1}, ctx) &&
              pb_formula_compare(&order, formula, term, nothing, ctx);
    *zero = order == 0;
    return ok;
}

static bool require_measurable(const arb_t truth, pb_context *ctx)
{
    return arb_is_zero(truth) ||
           (arf_cmpabs_2exp_si(arb_midref(truth), PB_MEASURED_EXPONENT) <= 0 &&
            arf_cmpabs_2exp_si(arb_midref(truth), -PB_MEASURED_EXPONENT) >= 0) ||
           PB_FAIL(ctx, PB_LIMIT_SIZE,
                   "an answer is too %s to measure: its binary exponent passes the limit of %ld",
                   arf_cmpabs_ui(arb_midref(truth), 1) < 0 ? "small" : "large",
                   (long)PB_MEASURED_EXPONENT);
}

bool pb_find_truth(arb_t truth, pb_formula *formula, pb_term term, pb_context *ctx)
{
    for (slong bits = FIRST_BITS;; bits *= 2) {
        if (!pb_formula_enclose(truth, formula, term, bits, ctx))
            return false;
        if (arb_is_finite(truth) && arb_rel_accuracy_bits(truth) >= NEEDED_BITS)
            return require_measurable(truth, ctx);
        bool zero = false;
        if (bits == FIRST_BITS && arb_contains_zero(truth) && !is_zero(&zero, formula, term, ctx))
            return false;
        if (zero) {
            arb_zero(truth);
            return true;
        }
    }
}

void pb_find_distance(arb_t distance, const arb_t value, const arb_t truth)
{
    if (arb_is_finite(value)) {
        arb_sub(distance, value, truth, PB_WORKING_BITS);
        arb_abs(distance, distance);
    } else {
        arb_pos_inf(distance);
    }
}

static bool is_unresolved(const arb_t distance, const arb_t truth)
{
    arf_t least;
    arf_init(least);
    arf_mul_2exp_si(least, arb_midref(truth), -PB_RESOLUTION);
    bool unresolved = arf_cmpabs(arb_midref(distance), least) <= 0;
    arf_clear(least);
    return unresolved;
}

/* A truth that cannot be told from a power of two is taken to be that. */
static slong last_place(const arb_t truth, pb_float_type_id id)
{
    pb_float_type type = pb_emulated_type(id);
    if (arb_is_zero(truth))
        return type.least_exponent - type.precision;
    arf_t size;
    arf_init(size);
    arb_get_abs_ubound_arf(size, truth, PB_WORKING_BITS);
    slong exponent = arf_abs_bound_lt_2exp_si(size);
    arf_clear(size);
    return PB_MAX(exponent, type.least_exponent) - type.precision;
}

pb_measure pb_judged_measure(const pb_form *form)
{
    if (form->has_ulps)
        return PB_ULPS;
    if (pb_has_tolerance(form)) {
        bool absolute = form->has_absolute && !fmpq_is_zero(form->absolute);
        bool relative = form->has_relative && !fmpq_is_zero(form->relative);
        return !relative ? PB_ABSOLUTE : absolute ? PB_EITHER : PB_RELATIVE;
    }
    if (form->kind == PB_FORM_SIGNIFICANT || form->kind == PB_FORM_DOUBLE)
        return PB_RELATIVE;
    return form->kind == PB_FORM_DECIMAL ? PB_ABSOLUTE : PB_EITHER;
}

bool pb_is_lost_to_underflow(const arb_t value, const arb_t truth, const pb_form *form)
{
    const slong least = DBL_MIN_EXP - DBL_MANT_DIG;
    if (pb_judged_measure(form) != PB_RELATIVE || !arb_is_finite(value) ||
        arf_cmpabs_2exp_si(arb_midref(truth), DBL_MIN_EXP - 1) >= 0 ||
        (!arb_is_zero(value) && arf_cmpabs_2exp_si(arb_midref(value), least - 1) <= 0))
        return false;
    arb_t distance;
    arb_init(distance);
    pb_find_distance(distance, value, truth);
    bool is_lost = !arb_is_zero(truth) && arf_cmpabs_2exp_si(arb_midref(distance), least) < 0;
    arb_clear(distance);
    return is_lost;
}

bool pb_compares_digits(const pb_form *form)
{
    return !pb_has_tolerance(form) &&
           (form->kind == PB_FORM_DECIMAL || form->kind == PB_FORM_SIGNIFICANT);
}

pb_figure pb_judged_limit(const pb_form *form)
{
    if (form->has_ulps)
        return pb_figure_of_fraction(form->ulps);
    if (pb_has_tolerance(form)) {
        bool is_relative = pb_judged_measure(form) == PB_RELATIVE || !form->has_absolute;
        return pb_figure_of_fraction(is_relative ? form->relative : form->absolute);
    }
    if (!pb_compares_digits(form))
        return PB_INFINITE_FIGURE;
    arb_t half;
    arb_init(half);
    arb_set_ui(half, 5);
    pb_shift_point(half, -form->digits - 1, PB_WORKING_BITS);
    pb_figure limit = pb_figure_near(half);
    arb_clear(half);
    return limit;
}

static pb_figure judged_error(const pb_errors *errors, arb_t relative, const pb_form *form)
{
    pb_measure measure = pb_judged_measure(form);
    if (measure != PB_EITHER || !pb_has_tolerance(form) ||
        fmpq_equal(form->absolute, form->relative))
        return errors->of[measure];
    fmpq_t ratio;
    fmpq_init(ratio);
    fmpq_div(ratio, form->absolute, form->relative);
    arb_mul_fmpz(relative, relative, fmpq_numref(ratio), PB_WORKING_BITS);
    arb_div_fmpz(relative, relative, fmpq_denref(ratio), PB_WORKING_BITS);
    fmpq_clear(ratio);
    pb_figure scaled = pb_figure_near(relative);
    return PB_MIN(errors->of[PB_ABSOLUTE], scaled);
}

pb_errors pb_measure_distance(const arb_t distance, const arb_t truth, pb_float_type_id type,
                              const pb_form *form)
{
    pb_errors errors = {.of[PB_BOUND] = PB_INFINITE_FIGURE};
    if (is_unresolved(distance, truth))
        return errors;
    arb_t scaled;
    arb_init(scaled);
    errors.of[PB_ABSOLUTE] = pb_figure_near(distance);
    arb_mul_2exp_si(scaled, distance, -last_place(truth, type));
    errors.of[PB_ULPS] = pb_figure_near(scaled);
    arb_div(scaled, distance, truth, PB_WORKING_BITS);
    errors.of[PB_RELATIVE] = pb_figure_near(scaled);
    errors.of[PB_EITHER] = PB_MIN(errors.of[PB_ABSOLUTE], errors.of[PB_RELATIVE]);
    errors.of[PB_JUDGED] = judged_error(&errors, scaled, form);
    if (form->has_ulps) {
        arb_mul_2exp_si(scaled, distance, -last_place(truth, PB_BINARY64));
        errors.of[PB_JUDGED] = pb_figure_near(scaled);
    }
    arb_clear(scaled);
    return errors;
}

pb_tolerance_test pb_hold_to_tolerance(const arb_t distance, const arb_t truth, const pb_form *form)
{
    if (!arb_is_finite(distance))
        return PB_SURELY_BEYOND;
    arb_t allowed, share;
    arb_init(allowed);
    arb_init(share);
    if (form->has_absolute)
        arb_set_fmpq(allowed, form->absolute, PB_WORKING_BITS);
    if (form->has_ulps) {
        arb_set_fmpq(allowed, form->ulps, PB_WORKING_BITS);
        arb_mul_2exp_si(allowed, allowed, last_place(truth, PB_BINARY64));
    }
    if (form->has_relative)
        arb_set_fmpq(share, form->relative, PB_WORKING_BITS);
    arb_mul(share, share, truth, PB_WORKING_BITS);
    arb_abs(share, share);
    arb_max(allowed, allowed, share, PB_WORKING_BITS);
    pb_tolerance_test standing = arb_le(distance, allowed)   ? PB_SURELY_WITHIN
                                 : arb_gt(distance, allowed) ? PB_SURELY_BEYOND
                                                             : PB_TOO_CLOSE_TO_TELL;
    arb_clear(allowed);
    arb_clear(share);
    return standing;
}

void pb_find_margin(arb_t margin, const arb_t truth, slong places)
{
    arb_t tie;
    arb_init(tie);
    arb_set(margin, truth);
    pb_shift_point(margin, places, PB_WORKING_BITS);
    arf_floor(arb_midref(tie), arb_midref(margin));
    arb_mul_2exp_si(tie, tie, 1);
    arb_add_ui(tie, tie, 1, PB_WORKING_BITS);
    arb_mul_2exp_si(tie, tie, -1);
    pb_find_distance(margin, margin, tie);
    if (is_unresolved(margin, tie))
        arb_zero(margin);
    pb_shift_point(margin, -places, PB_WORKING_BITS);
    arb_clear(tie);
}
