#include "number/rounding.h"

#include <float.h>
#include <math.h>

#include "number/float.h"

/* Beyond 2^+-DOUBLE_RANGE, all rounds to 0 or overflows. */
enum { DOUBLE_RANGE = 1100, ENDPOINT_GUARD_BITS = 64 };

void pb_decimal_init(pb_decimal *decimal)
{
    fmpz_init(decimal->digits);
    decimal->places = 0;
}

void pb_decimal_clear(pb_decimal *decimal)
{
    fmpz_clear(decimal->digits);
}

/* Sets numerator / denominator to (top / bottom) * 10^places. */
static void shift_point(fmpz_t numerator, fmpz_t denominator, const fmpz_t top, const fmpz_t bottom,
                        slong places)
{
    fmpz_t power;
    fmpz_init_set_ui(power, 10);
    fmpz_pow_ui(power, power, fmpz_is_zero(top) ? 0 : FLINT_ABS(places));
    fmpz_set(numerator, top);
    fmpz_set(denominator, bottom);
    fmpz *scaled = places >= 0 ? numerator : denominator;
    fmpz_mul(scaled, scaled, power);
    fmpz_clear(power);
}

void pb_fraction_of_decimal(fmpq_t value, const pb_decimal *decimal)
{
    const fmpz one = 1;
    shift_point(fmpq_numref(value), fmpq_denref(value), decimal->digits, &one, -decimal->places);
    fmpq_canonicalise(value);
}

/* Rounding.round_quotient_correct. */
void pb_round_quotient(fmpz_t rounded, const fmpz_t numerator, const fmpz_t denominator,
                       bool ties_up)
{
    int sign = fmpz_sgn(numerator);
    fmpz_t rest;
    fmpz_init(rest);
    fmpz_tdiv_qr(rounded, rest, numerator, denominator);
    fmpz_mul_2exp(rest, rest, 1);
    int order = fmpz_cmpabs(rest, denominator);
    if (order > 0 || (order == 0 && (ties_up || fmpz_is_odd(rounded))))
        fmpz_add_si(rounded, rounded, sign);
    fmpz_clear(rest);
}

/* Rounding.round_to_places_correct. */
void pb_round_to_places(pb_decimal *rounded, const fmpq_t value, slong places, bool ties_up)
{
    fmpz_t denominator;
    fmpz_init(denominator);
    shift_point(rounded->digits, denominator, fmpq_numref(value), fmpq_denref(value), places);
    pb_round_quotient(rounded->digits, rounded->digits, denominator, ties_up);
    rounded->places = places;
    fmpz_clear(denominator);
}

void pb_round_to_significant(pb_decimal *rounded, const fmpq_t value, slong digits, bool ties_up)
{
    if (fmpq_is_zero(value)) {
        pb_round_to_places(rounded, value, 0, ties_up);
        return;
    }
    /* Start with too many places, if anything, and drop them until the result is short enough.
     * Each try rounds the value itself, so nothing is rounded twice
     * (Rounding.round_to_significant_correct). */
    double bits = (double)fmpz_bits(fmpq_numref(value)) - (double)fmpz_bits(fmpq_denref(value));
    slong places = digits - 1 - (slong)floor((bits - 1.01) / PB_BITS_PER_DIGIT);
    fmpz_t too_long;
    fmpz_init_set_ui(too_long, 10);
    fmpz_pow_ui(too_long, too_long, digits);
    do
        pb_round_to_places(rounded, value, places--, ties_up);
    while (fmpz_cmpabs(rounded->digits, too_long) >= 0);
    fmpz_clear(too_long);
}

/* Finds a decimal of so many digits that reads back as `value`, which equals `exact`. */
static bool round_trips(pb_decimal *decimal, double value, const fmpq_t exact, slong digits)
{
    fmpq_t read;
    fmpq_init(read);
    pb_round_to_significant(decimal, exact, digits, false);
    pb_fraction_of_decimal(read, decimal);
    double back = pb_nearest_double(read);
    /* Above a power of two the gaps are twice as wide, so the farther neighbour may still do. */
    if (fabs(back) < fabs(value)) {
        fmpz_add_si(decimal->digits, decimal->digits, fmpq_sgn(exact));
        pb_fraction_of_decimal(read, decimal);
        back = pb_nearest_double(read);
    }
    fmpq_clear(read);
    return back == value;
}

void pb_round_to_shortest(pb_decimal *decimal, double value)
{
    fmpq_t exact;
    fmpq_init(exact);
    pb_fraction_of_double(exact, value);
    slong too_few = 0, enough = DBL_DECIMAL_DIG;
    while (enough - too_few > 1) {
        slong digits = (too_few + enough) / 2;
        *(round_trips(decimal, value, exact, digits) ? &enough : &too_few) = digits;
    }
    round_trips(decimal, value, exact, enough);
    fmpq_clear(exact);
}

slong pb_split_denominator(fmpz_t coprime, const fmpq_t value)
{
    const fmpz five = 5;
    slong twos = (slong)fmpz_val2(fmpq_denref(value));
    fmpz_tdiv_q_2exp(coprime, fmpq_denref(value), twos);
    slong fives = fmpz_remove(coprime, coprime, &five);
    return PB_MAX(twos, fives);
}

slong pb_form_bits(const pb_form *form)
{
    if (form->kind == PB_FORM_DOUBLE)
        return DBL_MANT_DIG;
    return (slong)ceil((double)form->digits * PB_BITS_PER_DIGIT);
}

static bool round_double(pb_decimal *rounded, double nearest, pb_context *ctx)
{
    if (!isfinite(nearest))
        return PB_FAIL(ctx, PB_NO_ANSWER,
                       "the value is beyond the largest double, about 1.8e308 "
                       "(--as significant:17 can show it)");
    pb_round_to_shortest(rounded, nearest);
    return true;
}

bool pb_round(pb_decimal *rounded, const fmpq_t value, const pb_form *form, pb_context *ctx)
{
    if (form->kind == PB_FORM_DOUBLE)
        return round_double(rounded, pb_nearest_double(value), ctx);
    if (!pb_afford_bits(pb_fraction_bits(value) + (double)pb_form_bits(form), "the rounding", ctx))
        return false;
    if (form->kind == PB_FORM_DECIMAL)
        pb_round_to_places(rounded, value, form->digits, form->ties_up);
    else
        pb_round_to_significant(rounded, value, form->digits, form->ties_up);
    return true;
}

/* Sets `value` to a fraction that rounds as `end` does. An exponent may be astronomical, so where
 * the form cannot tell `end` from a tamer number, that one stands in. */
static bool fraction_of_endpoint(fmpq_t value, arf_t end, const pb_form *form, pb_context *ctx)
{
    slong vanishes = form->kind == PB_FORM_DOUBLE ? DOUBLE_RANGE : pb_form_bits(form) + 2;
    if (form->kind != PB_FORM_SIGNIFICANT && arf_cmpabs_2exp_si(end, -vanishes) < 0)
        arf_zero(end);
    if (form->kind == PB_FORM_DOUBLE && arf_cmpabs_2exp_si(end, DOUBLE_RANGE) > 0)
        arf_set_si_2exp_si(end, arf_sgn(end), DOUBLE_RANGE);
    double exponent = arf_is_zero(end) ? 0 : fabs((double)arf_abs_bound_lt_2exp_si(end));
    if (!pb_afford_bits(exponent + (double)arf_bits(end), "the rounding", ctx))
        return false;
    arf_get_fmpq(value, end);
    return true;
}

static bool endpoints(fmpq_t low, fmpq_t high, const arb_t ball, const pb_form *form,
                      pb_context *ctx)
{
    slong whole_bits = arf_abs_bound_lt_2exp_si(arb_midref(ball));
    whole_bits = form->kind == PB_FORM_DECIMAL ? PB_MAX(whole_bits, 0) : 0;
    if (!pb_afford_bits((double)whole_bits, "the rounding", ctx))
        return false;
    slong bits = PB_MAX(arb_bits(ball), whole_bits + pb_form_bits(form)) + ENDPOINT_GUARD_BITS;
    arf_t end;
    arf_init(end);
    arb_get_lbound_arf(end, ball, bits);
    bool ok = fraction_of_endpoint(low, end, form, ctx);
    arb_get_ubound_arf(end, ball, bits);
    ok = ok && fraction_of_endpoint(high, end, form, ctx);
    arf_clear(end);
    return ok;
}

/* Rounding is monotone, so all between two numbers rounds alike if they do
 * (Rounding.round_between_sound). */
static bool round_between(pb_decimal *rounded, bool *settled, const fmpq_t low, const fmpq_t high,
                          const pb_form *form, pb_context *ctx)
{
    if (form->kind == PB_FORM_DOUBLE) {
        double nearest = pb_nearest_double(low);
        *settled = nearest == pb_nearest_double(high);
        return !*settled || round_double(rounded, nearest, ctx);
    }
    pb_decimal other;
    pb_decimal_init(&other);
    bool ok = pb_round(rounded, low, form, ctx) && pb_round(&other, high, form, ctx);
    *settled = ok && rounded->places == other.places && fmpz_equal(rounded->digits, other.digits);
    pb_decimal_clear(&other);
    return ok;
}

static bool is_plainly_too_wide(const arb_t ball, const pb_form *form)
{
    if (!arb_is_finite(ball))
        return true;
    if (form->kind == PB_FORM_SIGNIFICANT)
        return arb_contains_zero(ball) && !arb_is_zero(ball);
    return form->kind == PB_FORM_DECIMAL && mag_cmp_2exp_si(arb_radref(ball), 0) > 0;
}

/* Significant digits do not depend on where the point is. So a number that is written with an
 * exponent is rounded near 1, where its fraction is short: `scaled` is the ball times 10^places. */
static bool move_point(arb_t scaled, slong *places, const arb_t ball, const pb_form *form,
                       pb_context *ctx)
{
    double bits = arb_is_zero(ball) ? 0 : (double)arf_abs_bound_lt_2exp_si(arb_midref(ball));
    *places = 0;
    arb_set(scaled, ball);
    if (form->kind != PB_FORM_SIGNIFICANT || !form->is_scientific || fabs(bits) < DOUBLE_RANGE)
        return true;
    if (fabs(bits) > PB_BITS_PER_DIGIT * PB_MAX_WRITTEN_EXPONENT)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "the answer's exponent passes the limit of %.0f",
                       PB_MAX_WRITTEN_EXPONENT);
    *places = (slong)(-bits / PB_BITS_PER_DIGIT);
    slong precision = PB_MAX(arb_bits(ball), pb_form_bits(form)) + ENDPOINT_GUARD_BITS;
    if (!pb_afford_bits((double)precision * log2(fabs(bits)), "the rounding", ctx))
        return false;
    arb_ui_pow_ui(scaled, 10, (ulong)FLINT_ABS(*places), precision);
    (*places > 0 ? arb_mul : arb_div)(scaled, ball, scaled, precision);
    return true;
}

bool pb_round_ball(pb_decimal *rounded, bool *settled, const arb_t ball, const pb_form *form,
                   pb_context *ctx)
{
    *settled = false;
    if (is_plainly_too_wide(ball, form))
        return true;
    fmpq_t low, high;
    arb_t scaled;
    slong places;
    fmpq_init(low);
    fmpq_init(high);
    arb_init(scaled);
    bool ok = move_point(scaled, &places, ball, form, ctx) &&
              endpoints(low, high, scaled, form, ctx) &&
              round_between(rounded, settled, low, high, form, ctx);
    rounded->places += places;
    arb_clear(scaled);
    fmpq_clear(low);
    fmpq_clear(high);
    return ok;
}
