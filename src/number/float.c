#include "number/float.h"

#include <float.h>
#include <math.h>

#include "number/rounding.h"

static const double UNIT_ROUNDOFF = DBL_EPSILON / 2;

/* Every binary64 is a multiple of 2^LEAST_EXPONENT. */
enum { LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };

/* Sets numerator / denominator to |value| / 2^exponent. */
static void scale(fmpz_t numerator, fmpz_t denominator, const fmpq_t value, slong exponent)
{
    fmpz_mul_2exp(numerator, fmpq_numref(value), PB_MAX(-exponent, 0));
    fmpz_abs(numerator, numerator);
    fmpz_mul_2exp(denominator, fmpq_denref(value), PB_MAX(exponent, 0));
}

/* NearestDouble.last_place_correct. */
/* The e for which 2^e is an ulp at `value`: the gap between the binary64 numbers around it. */
static slong last_place_of(const fmpq_t value)
{
    /* 2^(exponent - 1) < |value| < 2^(exponent + 1) */
    slong exponent = (slong)fmpz_bits(fmpq_numref(value)) - (slong)fmpz_bits(fmpq_denref(value));
    if (fmpq_is_zero(value) || exponent < DBL_MIN_EXP)
        return LEAST_EXPONENT;
    fmpz_t numerator, denominator;
    fmpz_init(numerator);
    fmpz_init(denominator);
    scale(numerator, denominator, value, exponent);
    if (fmpz_cmp(numerator, denominator) < 0)
        exponent--;
    fmpz_clear(numerator);
    fmpz_clear(denominator);
    return exponent - (DBL_MANT_DIG - 1);
}

/* FLINT's and GMP's conversions truncate, and MPFR's needs process-wide state for subnormals.
 * NearestDouble.nearest_double_correct. */
double pb_nearest_double(const fmpq_t value)
{
    double sign = fmpq_sgn(value) < 0 ? -1 : 1;
    slong last_place = last_place_of(value);
    if (last_place > DBL_MAX_EXP)
        return sign * INFINITY;
    fmpz_t numerator, denominator;
    fmpz_init(numerator);
    fmpz_init(denominator);
    scale(numerator, denominator, value, last_place);
    pb_round_quotient(numerator, numerator, denominator, false);
    double significand = (double)fmpz_get_ui(numerator);
    fmpz_clear(numerator);
    fmpz_clear(denominator);
    return sign * ldexp(significand, (int)last_place);
}

void pb_fraction_of_double(fmpq_t fraction, double value)
{
    arf_t binary;
    arf_init(binary);
    arf_set_d(binary, value);
    arf_get_fmpq(fraction, binary);
    arf_clear(binary);
}

/* Upper bounds of operations on non-negative numbers (Binary64.add_up_bounds and its kin). */
static double add_up(double left, double right)
{
    return left == 0 || right == 0 ? left + right : nextafter(left + right, INFINITY);
}

static double multiply_up(double left, double right)
{
    return left == 0 || right == 0 ? 0 : nextafter(left * right, INFINITY);
}

static double divide_up(double left, double right)
{
    return left == 0 ? 0 : nextafter(left / right, INFINITY);
}

static pb_float unbounded(double value)
{
    return (pb_float){.value = value, .bound = INFINITY};
}

/* APriori.a_priori_sound. Its Coq model follows this function operation for operation. */
pb_float pb_float_a_priori(double value, double roundings, double underflows)
{
    double drift = multiply_up(roundings, UNIT_ROUNDOFF);
    if (!isfinite(value) || !(drift <= 0.25) || isnan(underflows))
        return unbounded(value);
    double relative = divide_up(drift, nextafter(1 - drift, 0));
    double bound =
        add_up(multiply_up(relative, fabs(value)), multiply_up(underflows, DBL_TRUE_MIN));
    return (pb_float){.value = value, .bound = bound, .a_priori = true};
}

/* Adds the error of the rounding that gave `value` (Running.rounded_encloses). */
static pb_float rounded(double value, double inherited, bool may_underflow)
{
    double bound = add_up(inherited, multiply_up(fabs(value), UNIT_ROUNDOFF));
    if (may_underflow && fabs(value) <= DBL_MIN)
        bound = add_up(bound, DBL_TRUE_MIN);
    if (!isfinite(value) || !isfinite(bound))
        return unbounded(value);
    return (pb_float){.value = value, .bound = bound};
}

pb_float pb_float_of_fraction(const fmpq_t value)
{
    double nearest = pb_nearest_double(value);
    if (!isfinite(nearest))
        return unbounded(nearest);
    fmpq_t back;
    fmpq_init(back);
    pb_fraction_of_double(back, nearest);
    double bound = fmpq_equal(back, value) ? 0 : rounded(nearest, 0, true).bound;
    fmpq_clear(back);
    return (pb_float){.value = nearest, .bound = bound, .a_priori = true};
}

/* Running.running_add_sound. */
pb_float pb_float_add(pb_float left, pb_float right)
{
    return rounded(left.value + right.value, add_up(left.bound, right.bound), false);
}

/* Running.running_subtract_sound. */
pb_float pb_float_subtract(pb_float left, pb_float right)
{
    return rounded(left.value - right.value, add_up(left.bound, right.bound), false);
}

/* Running.running_multiply_sound. */
pb_float pb_float_multiply(pb_float left, pb_float right)
{
    double largest_right = add_up(fabs(right.value), right.bound);
    double inherited =
        add_up(multiply_up(left.bound, largest_right), multiply_up(fabs(left.value), right.bound));
    return rounded(left.value * right.value, inherited, left.value != 0 && right.value != 0);
}

/* Running.running_divide_sound. */
pb_float pb_float_divide(pb_float left, pb_float right)
{
    double quotient = left.value / right.value;
    double least_right = nextafter(fabs(right.value) - right.bound, 0);
    if (!(least_right > 0) || !isfinite(right.value))
        return unbounded(quotient);
    double largest_quotient = divide_up(fabs(left.value), fabs(right.value));
    double spread = add_up(left.bound, multiply_up(largest_quotient, right.bound));
    return rounded(quotient, divide_up(spread, least_right), left.value != 0);
}

void pb_float_error_init(pb_float_error *error)
{
    fmpq_init(error->absolute);
    fmpq_init(error->relative);
    fmpq_init(error->ulps);
    error->has_relative = false;
}

void pb_float_error_clear(pb_float_error *error)
{
    fmpq_clear(error->absolute);
    fmpq_clear(error->relative);
    fmpq_clear(error->ulps);
}

void pb_measure_error(pb_float_error *error, double value, const fmpq *exact)
{
    pb_fraction_of_double(error->relative, value);
    fmpq_sub(error->absolute, error->relative, exact);
    fmpq_abs(error->absolute, error->absolute);

    /* As |value / exact - 1|, which needs no gcd of two long numbers. */
    error->has_relative = !fmpq_is_zero(exact) || value == 0;
    if (fmpq_is_zero(exact)) {
        fmpq_zero(error->relative);
    } else {
        fmpq_div(error->relative, error->relative, exact);
        fmpq_sub_si(error->relative, error->relative, 1);
        fmpq_abs(error->relative, error->relative);
    }

    slong last_place = last_place_of(exact);
    fmpq_mul_2exp(error->ulps, error->absolute, PB_MAX(-last_place, 0));
    fmpq_div_2exp(error->ulps, error->ulps, PB_MAX(last_place, 0));
}
