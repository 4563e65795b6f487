/* Polynomials over a ring, as vectors of coefficients. Each function sets the first `length`
 * coefficients of its result. */
#ifndef PB_BUILT_INS_DICE_POLYNOMIAL_H
#define PB_BUILT_INS_DICE_POLYNOMIAL_H

#include "built_ins/dice/ring.h"

/* The sum over i < count of terms[i] (1 + z)^(base + gap i) z^(fall (count - 1 - i)). It needs no
 * division, and a ring prepared up to its degree. */
typedef struct {
    const fmpz *terms;
    slong count, gap, fall, base;
} pb_binomial_sum;

bool pb_expand_binomial_sum(fmpz *result, slong length, const pb_binomial_sum *sum,
                            const pb_ring *ring, pb_context *ctx);
pb_cost pb_binomial_sum_cost(slong length, const pb_binomial_sum *sum, double bits,
                             const pb_ring *ring);

/* p(z) becomes p(z + 1), of which `length` <= `count` coefficients are valid. The ring is prepared
 * up to `count`. */
bool pb_shift_by_one(fmpz *coefficients, slong length, slong count, const pb_ring *ring,
                     pb_context *ctx);
pb_cost pb_shift_cost(slong length, slong count, double bits, const pb_ring *ring);

#endif
