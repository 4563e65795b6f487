/* Residues of a modulus below 2^32, as uint64_t. The operations stand here so that an inner loop
 * can have them in line. */
#ifndef PB_NUMBER_WORD_RESIDUES_H
#define PB_NUMBER_WORD_RESIDUES_H

#include "number/arithmetic/arithmetics.h"

#define PB_UNDEFINED_WORD (UINT64_C(1) << 32)

/* Barrett's reduction: the estimated quotient is at most 1 too small. */
static inline uint64_t pb_word_reduce(uint64_t x, const pb_arithmetic *a)
{
    uint64_t modulus = (uint64_t)a->modulus;
    x -= (uint64_t)(__extension__(unsigned __int128) x * a->reciprocal >> 64) * modulus;
    return x >= modulus ? x - modulus : x;
}

static inline uint64_t pb_word_of_integer(int64_t x, const pb_arithmetic *a)
{
    if ((uint64_t)x < (uint64_t)a->modulus)
        return (uint64_t)x;
    return x >= 0 ? pb_word_reduce((uint64_t)x, a)
                  : (uint64_t)a->modulus - 1 - pb_word_reduce(~(uint64_t)x, a);
}

/* These two may give PB_UNDEFINED_WORD. They go without their tables where memory is short. */
uint64_t pb_word_inverse(uint64_t x, pb_arithmetic *a, pb_context *ctx);
uint64_t pb_word_power(uint64_t base, int64_t exponent, pb_arithmetic *a, pb_context *ctx);

/* Of operands that are defined. */
PB_ALWAYS_INLINE uint64_t pb_word_operate(pb_operator operation, uint64_t left, uint64_t right,
                                          pb_arithmetic *a, pb_context *ctx)
{
    uint64_t modulus = (uint64_t)a->modulus;
    if (operation == PB_ADD)
        return left + right >= modulus ? left + right - modulus : left + right;
    if (operation == PB_SUBTRACT)
        return left >= right ? left - right : left + modulus - right;
    if (operation == PB_DIVIDE && (right = pb_word_inverse(right, a, ctx)) == PB_UNDEFINED_WORD)
        return right;
    return pb_word_reduce(left * right, a);
}

/* From the tables, if they reach n and have no zero divisor there; otherwise PB_UNDEFINED_WORD. */
static inline uint64_t pb_word_binom(uint64_t n, uint64_t k, const pb_arithmetic *a)
{
    const uint64_t *values = (const uint64_t *)a->factorials.values;
    const uint64_t *reciprocals = (const uint64_t *)a->factorials.reciprocals;
    if (n >= a->factorials.count || (reciprocals[k] | reciprocals[n - k]) & PB_UNDEFINED_WORD)
        return PB_UNDEFINED_WORD;
    return pb_word_reduce(pb_word_reduce(values[n] * reciprocals[k], a) * reciprocals[n - k], a);
}

#endif
