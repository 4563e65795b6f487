#include "judge/inputs/interval.h"

/* Longer numbers count as unknown. A power that has more bits counts as having this many, since no
 * range reaches so far. */
enum { MOST_BITS = 4096 };

void pb_interval_clear(pb_interval *x)
{
    fmpq_clear(&x->low);
    fmpq_clear(&x->high);
}

void pb_interval_set_ends(pb_interval *x, const fmpq *low, const fmpq *high)
{
    x->is_known = true;
    fmpq_set(&x->low, low);
    fmpq_set(&x->high, high);
}

void pb_interval_set(pb_interval *x, const pb_interval *other)
{
    pb_interval_set_ends(x, &other->low, &other->high);
    x->is_known = other->is_known;
}

void pb_interval_set_integers(pb_interval *x, slong low, slong high)
{
    pb_interval_set_ends(x, &(fmpq){low, 1}, &(fmpq){high, 1});
}

bool pb_interval_integer(int64_t *integer, const pb_interval *x)
{
    bool fits = pb_interval_is_point(x) && fmpz_is_one(&x->low.den) && !COEFF_IS_MPZ(x->low.num);
    *integer = fits ? x->low.num : 0;
    return fits;
}

bool pb_interval_may_hold(const pb_interval *x)
{
    return !x->is_known || !fmpq_is_zero(&x->low) || !fmpq_is_zero(&x->high);
}

bool pb_interval_may_fail(const pb_interval *x)
{
    return !x->is_known || (fmpq_sgn(&x->low) <= 0 && fmpq_sgn(&x->high) >= 0);
}

static int compare(const fmpq *x, const fmpq *y)
{
    return x->den == 1 && y->den == 1 ? fmpz_cmp(&x->num, &y->num) : fmpq_cmp(x, y);
}

static void include(pb_interval *x, const fmpq *number)
{
    if (compare(number, &x->low) < 0)
        fmpq_set(&x->low, number);
    if (compare(number, &x->high) > 0)
        fmpq_set(&x->high, number);
}

void pb_interval_join(pb_interval *x, const pb_interval *other)
{
    x->is_known &= other->is_known;
    include(x, &other->low);
    include(x, &other->high);
}

void pb_interval_meet(pb_interval *x, const pb_interval *other)
{
    if (!other->is_known)
        return;
    if (x->is_known && compare(&other->low, &x->low) > 0)
        fmpq_set(&x->low, &other->low);
    if (x->is_known && compare(&other->high, &x->high) < 0)
        fmpq_set(&x->high, &other->high);
    if (!x->is_known || compare(&x->low, &x->high) > 0)
        pb_interval_set(x, other);
}

int pb_interval_orders(const pb_interval *x, const pb_interval *y)
{
    if (!x->is_known || !y->is_known)
        return PB_ANY_ORDER;
    int least = compare(&x->low, &y->high), most = compare(&x->high, &y->low);
    return (least < 0 ? PB_LESS : 0) | (least <= 0 && most >= 0 ? PB_EQUAL : 0) |
           (most > 0 ? PB_GREATER : 0);
}

static void divide_down(fmpq *result, const fmpq *x, const fmpq *y)
{
    fmpq quotient = {0, 1};
    fmpq_div(&quotient, x, y);
    fmpz_fdiv_q(&quotient.num, &quotient.num, &quotient.den);
    fmpz_one(&quotient.den);
    fmpq_set(result, &quotient);
    fmpq_clear(&quotient);
}

static void take_remainder(fmpq *result, const fmpq *x, const fmpq *y)
{
    divide_down(result, x, y);
    fmpq_mul(result, result, y);
    fmpq_sub(result, x, result);
}

/* Of a base that is not negative, and an exponent that is rounded down to a natural number. */
static void power(fmpq *result, const fmpq *base, const fmpq *exponent)
{
    slong most = MOST_BITS / (slong)fmpq_height_bits(base);
    divide_down(result, exponent, &(fmpq){1, 1});
    fmpq_pow_si(result, base, fmpz_cmp_si(&result->num, most) > 0 ? most : result->num);
}

/* For an operation that is monotonic in each operand. */
static void take_corners(pb_interval *result, void (*operate)(fmpq *, const fmpq *, const fmpq *),
                         const pb_interval *x, const pb_interval *y)
{
    fmpq corner = {0, 1};
    operate(&result->low, &x->low, &y->low);
    fmpq_set(&result->high, &result->low);
    for (int i = 1; i < 4; i++) {
        if ((i & 1 && pb_interval_is_point(x)) || (i & 2 && pb_interval_is_point(y)))
            continue;
        operate(&corner, i & 1 ? &x->high : &x->low, i & 2 ? &y->high : &y->low);
        include(result, &corner);
    }
    fmpq_clear(&corner);
    result->is_known = fmpq_height_bits(&result->low) + fmpq_height_bits(&result->high) <=
                       (flint_bitcnt_t)8 * MOST_BITS;
}

void pb_interval_operate(pb_interval *result, pb_operation operation, const pb_interval *x,
                         const pb_interval *y)
{
    bool divides = operation >= PB_OP_DIVIDE && operation <= PB_OP_REMAINDER;
    result->is_known = x->is_known && y->is_known && !(divides && pb_interval_may_fail(y));
    if (!result->is_known)
        return;
    int sign = operation == PB_OP_MINIMUM ? 1 : -1;
    switch (operation) {
    case PB_OP_ADD:
        fmpq_add(&result->low, &x->low, &y->low);
        fmpq_add(&result->high, &x->high, &y->high);
        break;
    case PB_OP_SUBTRACT:
        fmpq_sub(&result->low, &x->low, &y->high);
        fmpq_sub(&result->high, &x->high, &y->low);
        break;
    case PB_OP_MULTIPLY:
        take_corners(result, fmpq_mul, x, y);
        break;
    case PB_OP_DIVIDE:
    case PB_OP_FLOOR_DIVIDE:
        take_corners(result, operation == PB_OP_DIVIDE ? fmpq_div : divide_down, x, y);
        break;
    case PB_OP_REMAINDER:
        pb_interval_set_integers(result, 0, 0);
        pb_interval_join(result, y);
        if (pb_interval_is_point(x) && pb_interval_is_point(y))
            take_corners(result, take_remainder, x, y);
        break;
    case PB_OP_POWER:
        result->is_known = fmpq_sgn(&x->low) > 0 && fmpq_sgn(&y->low) >= 0;
        result->is_known |= fmpq_is_zero(&x->low) && fmpq_sgn(&y->low) > 0;
        if (result->is_known)
            take_corners(result, power, x, y);
        break;
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        pb_interval_set_ends(result, sign * compare(&x->low, &y->low) < 0 ? &x->low : &y->low,
                             sign * compare(&x->high, &y->high) < 0 ? &x->high : &y->high);
        break;
    default:
        result->is_known = pb_interval_is_point(x) && pb_interval_is_point(y);
        fmpq_gcd(&result->low, &x->low, &y->low);
        fmpq_set(&result->high, &result->low);
    }
}
