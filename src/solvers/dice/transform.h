/* Long polynomial products modulo a word, by number-theoretic transforms. FLINT before version 3
 * packs such products into integers, which takes several times as long. */
#ifndef PB_SOLVERS_DICE_TRANSFORM_H
#define PB_SOLVERS_DICE_TRANSFORM_H

#include "solvers/dice/ring.h"

/* The first `length` coefficients of the product, over a ring of words. */
bool pb_transform_product(fmpz *product, slong length, const fmpz *left, slong left_length,
                          const fmpz *right, slong right_length, const pb_ring *ring,
                          pb_context *ctx);

/* For a whole product of this length. */
pb_cost pb_transform_cost(slong length, const pb_ring *ring);

#endif
