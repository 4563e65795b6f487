/* Exact arithmetic: in machine words while the numbers are short, and in FLINT's otherwise. */
#include "model/values/calculator.h"
#include "model/values/small.h"
#include "number/functions.h"

typedef struct {
    int64_t numerator, denominator;
} short_fraction;

/* Products of two such parts, and sums of two products, fit in a word. */
static bool get_short(short_fraction *fraction, pb_value value)
{
    *fraction = pb_is_small(value)
                    ? (short_fraction){pb_small_of(value), 1}
                    : (short_fraction){pb_ratio_numerator(value), pb_ratio_denominator(value)};
    return pb_is_short(value) && fraction->numerator >= -INT32_MAX &&
           fraction->numerator <= INT32_MAX;
}

static bool put_short(pb_value *result, int64_t numerator, int64_t denominator)
{
    if (denominator == 0)
        return false;
    int64_t divisor = !numerator         ? FLINT_ABS(denominator)
                      : denominator == 1 ? 1
                                         : (int64_t)n_gcd((ulong)FLINT_ABS(numerator),
                                                          (ulong)FLINT_ABS(denominator));
    if (divisor != 1 || denominator < 0) {
        divisor = denominator < 0 ? -divisor : divisor;
        numerator /= divisor;
        denominator /= divisor;
    }
    if (denominator == 1 ? !pb_fits_small(numerator)
                         : denominator > PB_RATIO_MAX || FLINT_ABS(numerator) > PB_RATIO_MAX)
        return false;
    *result = denominator == 1 ? pb_small(numerator) : pb_ratio(numerator, denominator);
    return true;
}

static bool calculate_short(pb_value *result, pb_operation operation, pb_value x, pb_value y)
{
    short_fraction a, b;
    if (!get_short(&a, x) || !get_short(&b, y))
        return false;
    int64_t left = a.numerator * b.denominator, right = b.numerator * a.denominator;
    switch (operation) {
    case PB_OP_ADD:
        return put_short(result, left + right, a.denominator * b.denominator);
    case PB_OP_SUBTRACT:
        return put_short(result, left - right, a.denominator * b.denominator);
    case PB_OP_MULTIPLY:
        return put_short(result, a.numerator * b.numerator, a.denominator * b.denominator);
    case PB_OP_DIVIDE:
        return put_short(result, left, right);
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        *result = (left < right) == (operation == PB_OP_MINIMUM) ? x : y;
        return true;
    default:
        return false;
    }
}

bool pb_exact_number(fmpq_t number, pb_calculator *calc, pb_value value)
{
    if (pb_is_term(value))
        return pb_formula_exact(number, calc->formula, pb_term_in(value), calc->heap.ctx);
    if (pb_is_scalar(value) && !pb_settle_scalar(&value, calc, value, false))
        return false;
    if (!pb_is_plain_number(value))
        return pb_refuse_value(calc, value, "a number");
    pb_get_number(number, value);
    return true;
}

bool pb_small_integer(int64_t *number, pb_calculator *calc, pb_value value, const char *role)
{
    *number = pb_small_of(value);
    if (pb_is_small(value))
        return true;
    fmpq_t exact;
    fmpq_init(exact);
    bool ok = pb_exact_number(exact, calc, value);
    if (ok && !fmpz_is_one(fmpq_denref(exact)))
        ok = PB_COMPLAIN(calc, "%s must be an integer, not %s", role, pb_show_number(exact).text);
    if (ok && COEFF_IS_MPZ(*fmpq_numref(exact)))
        ok = PB_COMPLAIN_SIZE(calc, "%s, %s, passes the limit of 2 ** 62", role,
                              pb_show_number(exact).text);
    *number = *fmpq_numref(exact);
    fmpq_clear(exact);
    return ok;
}

static double bits_in(const fmpq_t number)
{
    return (double)PB_MAX(fmpz_bits(fmpq_numref(number)), fmpz_bits(fmpq_denref(number)));
}

bool pb_check_exponent(pb_calculator *calc, const fmpq_t exponent)
{
    return fmpz_is_one(fmpq_denref(exponent)) ||
           PB_COMPLAIN(calc, "an exponent must be an integer, not %s",
                       pb_show_number(exponent).text);
}

static bool raise_to(fmpq_t result, pb_calculator *calc, const fmpq_t base, const fmpq_t exponent)
{
    const fmpz *power = fmpq_numref(exponent);
    if (!pb_check_exponent(calc, exponent))
        return false;
    if (fmpq_is_zero(base) && fmpz_sgn(power) < 0)
        return PB_COMPLAIN(calc, "division by zero: 0 ** %s", pb_show_number(exponent).text);
    if (bits_in(base) <= 1) { /* 0, 1 or -1 */
        fmpq_pow_si(result, base, fmpz_is_zero(power) ? 0 : fmpz_is_even(power) ? 2 : 1);
        return true;
    }
    double size = COEFF_IS_MPZ(*power) ? (double)INT64_MAX : (double)FLINT_ABS(*power);
    if (!pb_check_bits(calc, (bits_in(base) - 1) * size))
        return false;
    fmpq_pow_si(result, base, *power);
    return true;
}

static bool divide(fmpq_t result, pb_calculator *calc, pb_operation operation, const fmpq_t x,
                   const fmpq_t y)
{
    if (fmpq_is_zero(y))
        return PB_COMPLAIN(calc, "division by zero: %s is divided by 0", pb_show_number(x).text);
    if (operation == PB_OP_DIVIDE) {
        fmpq_div(result, x, y);
        return true;
    }
    fmpz_mul(fmpq_numref(result), fmpq_numref(x), fmpq_denref(y));
    fmpz_mul(fmpq_denref(result), fmpq_denref(x), fmpq_numref(y));
    fmpz_fdiv_q(fmpq_numref(result), fmpq_numref(result), fmpq_denref(result));
    fmpz_one(fmpq_denref(result));
    if (operation == PB_OP_REMAINDER) {
        fmpq_mul(result, result, y);
        fmpq_sub(result, x, result);
    }
    return true;
}

static bool apply(fmpq_t result, pb_calculator *calc, pb_operation operation, const fmpq_t x)
{
    pb_real_function function = (pb_real_function)(operation - PB_OP_SQRT);
    bool is_rational;
    if (!pb_apply_exactly(&is_rational, result, function, x, calc->heap.ctx))
        return pb_adopt_failure(calc);
    return is_rational ||
           PB_COMPLAIN(calc,
                       "%s(%s) is irrational, but its exact value is needed, as it is for a query",
                       pb_function_names[function], pb_show_number(x).text);
}

/* `result` starts as 0. */
static bool calculate_long(fmpq_t result, pb_calculator *calc, pb_operation operation,
                           const fmpq_t x, const fmpq_t y)
{
    switch (operation) {
    case PB_OP_ADD:
        fmpq_add(result, x, y);
        return true;
    case PB_OP_SUBTRACT:
        fmpq_sub(result, x, y);
        return true;
    case PB_OP_MULTIPLY:
        fmpq_mul(result, x, y);
        return true;
    case PB_OP_DIVIDE:
    case PB_OP_FLOOR_DIVIDE:
    case PB_OP_REMAINDER:
        return divide(result, calc, operation, x, y);
    case PB_OP_POWER:
        return raise_to(result, calc, x, y);
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        fmpq_set(result, (fmpq_cmp(x, y) < 0) == (operation == PB_OP_MINIMUM) ? x : y);
        return true;
    case PB_OP_NEGATE:
        fmpq_neg(result, x);
        return true;
    case PB_OP_ABS:
        fmpq_abs(result, x);
        return true;
    case PB_OP_FLOOR:
        fmpz_fdiv_q(fmpq_numref(result), fmpq_numref(x), fmpq_denref(x));
        return true;
    case PB_OP_CEIL:
        fmpz_cdiv_q(fmpq_numref(result), fmpq_numref(x), fmpq_denref(x));
        return true;
    case PB_OP_NUMERATOR:
    case PB_OP_DENOMINATOR:
        fmpz_set(fmpq_numref(result),
                 operation == PB_OP_NUMERATOR ? fmpq_numref(x) : fmpq_denref(x));
        return true;
    default:
        if (pb_is_real_function(operation))
            return apply(result, calc, operation, x);
        return pb_calculate_integers(fmpq_numref(result), calc, operation, x, y);
    }
}

/* Only sums of integers are linear in their length; the rest cost a gcd or a long product. */
static uint64_t cost_of(pb_operation operation, const fmpq_t x, const fmpq_t y, const fmpq_t result)
{
    enum { OVERHEAD = 16 };
    double longest = PB_MAX(bits_in(x), bits_in(y)), shortest = PB_MIN(bits_in(x), bits_in(y));
    uint64_t limbs = (uint64_t)PB_MAX(longest, bits_in(result)) / FLINT_BITS;
    bool whole = fmpz_is_one(fmpq_denref(x)) && fmpz_is_one(fmpq_denref(y));
    bool linear = (whole && (operation == PB_OP_ADD || operation == PB_OP_SUBTRACT)) ||
                  (shortest <= FLINT_BITS && bits_in(result) <= longest + 2 * FLINT_BITS);
    uint64_t log = FLINT_BIT_COUNT(limbs);
    return OVERHEAD + (linear ? limbs : limbs * log * (whole ? 4 : 4 * log));
}

bool pb_calculate_exactly(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                          pb_value y)
{
    fmpq_t a, b, exact;
    fmpq_init(a);
    fmpq_init(b);
    fmpq_init(exact);
    bool ok = pb_exact_number(a, calc, x) &&
              (pb_is_unary(operation) || pb_exact_number(b, calc, y)) &&
              calculate_long(exact, calc, operation, a, b) && pb_check_bits(calc, bits_in(exact)) &&
              pb_number_value(result, &calc->heap, exact);
    calc->steps += cost_of(operation, a, b, exact);
    fmpq_clear(a);
    fmpq_clear(b);
    fmpq_clear(exact);
    return ok;
}

static bool take_extreme(pb_value *result, pb_calculator *calc, bool least, pb_value x, pb_value y)
{
    int order;
    if (!pb_compare(&order, calc, x, y))
        return false;
    *result = pb_retain((order == PB_LESS) == least ? x : y);
    return true;
}

bool pb_calculate(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                  pb_value y, pb_demand demand)
{
    enum { SHORT_COST = 4 };
    calc->steps += SHORT_COST;
    /* Where no tie matters, a scalar costs less than the gcd that keeps a fraction short. */
    if (pb_calculate_small(result, operation, x, pb_is_unary(operation) ? 0 : y) ||
        (demand <= PB_DEMAND_ORDER && calculate_short(result, operation, x, y)))
        return true;
    if ((operation == PB_OP_MINIMUM || operation == PB_OP_MAXIMUM) && pb_is_array(x))
        return take_extreme(result, calc, operation == PB_OP_MINIMUM, x, y);
    if (operation == PB_OP_MARK_ANSWER) {
        *result = pb_retain(x);
        return pb_is_plain_number(x) || pb_is_inexact(x) || pb_refuse_value(calc, x, "a number");
    }
    if (calc->in_query || (demand == PB_DEMAND_EXACT && !pb_is_inexact(x) && !pb_is_inexact(y)))
        return pb_calculate_exactly(result, calc, operation, x, y);
    return pb_calculate_inexactly(result, calc, operation, x, y, demand);
}
