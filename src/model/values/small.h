/* Arithmetic on small integers, in line. It works on their words, which are twice their values. */
#ifndef PB_MODEL_SMALL_H
#define PB_MODEL_SMALL_H

#include "model/operation.h"
#include "model/values/value.h"

enum { PB_SMALL_FACTORIALS = 21 };

static inline bool pb_is_own_inverse(pb_value value)
{
    return value == pb_small(1) || value == pb_small(-1);
}

/* For 0 <= k <= n, where the result may be a scalar. One that is compared is better short. */
static inline bool pb_binom_stays_exact(pb_value n, pb_value k, pb_demand demand)
{
    int64_t fewer = pb_small_of(PB_MIN(k, n - k));
    return !fewer || (demand == PB_DEMAND_ORDER && fewer <= 31 &&
                      (n <= pb_small(62) || fewer * (64 - __builtin_clzll((uint64_t)n)) <= 62));
}

static inline bool pb_small_power(pb_value *result, int64_t base, int64_t exponent)
{
    if (exponent < 0 || (exponent > 62 && (base > 1 || base < -1)))
        return false;
    for (*result = pb_small(1); exponent; exponent /= 2)
        if ((exponent % 2 && __builtin_mul_overflow(*result, base, result)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return false;
    return true;
}

/* False unless the operands and the result are small. For an operation of one, y is 0. */
PB_ALWAYS_INLINE bool pb_calculate_small(pb_value *result, pb_operation operation, pb_value x,
                                         pb_value y)
{
    if (!pb_is_small(x | y))
        return false;
    switch (operation) {
    case PB_OP_ADD:
        return !__builtin_add_overflow(x, y, result);
    case PB_OP_SUBTRACT:
        return !__builtin_sub_overflow(x, y, result);
    case PB_OP_MULTIPLY:
        return !__builtin_mul_overflow(x, pb_small_of(y), result);
    case PB_OP_FLOOR_DIVIDE:
        return y != 0 &&
               !__builtin_mul_overflow(x / y - (x % y != 0 && (x < 0) != (y < 0)), 2, result);
    case PB_OP_REMAINDER:
        *result = y ? x % y : 0;
        *result += *result != 0 && (*result < 0) != (y < 0) ? y : 0;
        return y != 0;
    case PB_OP_POWER:
        return pb_small_power(result, pb_small_of(x), pb_small_of(y));
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        *result = (x < y) == (operation == PB_OP_MINIMUM) ? x : y;
        return true;
    case PB_OP_BIT_AND:
    case PB_OP_BIT_OR:
    case PB_OP_BIT_XOR:
        *result = operation == PB_OP_BIT_AND ? x & y : operation == PB_OP_BIT_OR ? x | y : x ^ y;
        return true;
    case PB_OP_SHIFT_LEFT:
        return (uint64_t)y < 2 * 62 && !__builtin_mul_overflow(x, INT64_C(1) << y / 2, result);
    case PB_OP_SHIFT_RIGHT:
        *result = pb_small(pb_small_of(x) >> (y / 2 & 63));
        return (uint64_t)y < 2 * 64;
    case PB_OP_GCD:
        return !__builtin_mul_overflow(
            n_gcd((ulong)FLINT_ABS(pb_small_of(x)), (ulong)FLINT_ABS(pb_small_of(y))), 2, result);
    case PB_OP_BINOM:
        *result = pb_small(y >= 0 && y <= x);
        return y <= 0 || y >= x;
    case PB_OP_POPCOUNT:
        *result = pb_small(__builtin_popcountll((uint64_t)x));
        return x >= 0;
    case PB_OP_ABS:
    case PB_OP_NEGATE:
        *result = x;
        return (operation == PB_OP_ABS && x >= 0) || !__builtin_sub_overflow(0, x, result);
    default:
        return false;
    }
}

#endif
