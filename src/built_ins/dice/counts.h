/* In how many ways t throws of a die with faces 1..A total at most N, for every t. The formulas are
 * proved in proofs/duel-race.md. */
#ifndef PB_BUILT_INS_DICE_COUNTS_H
#define PB_BUILT_INS_DICE_COUNTS_H

#include "built_ins/dice/polynomial.h"

/* The counts for t = 0..length-1. */
typedef struct {
    slong most, faces, length;
} pb_count_request;

typedef enum {
    PB_COUNT_BY_WINDOW,  /* N A operations: small dice */
    PB_COUNT_BY_STRIDES, /* length N / A operations: large dice, or few throws */
    PB_COUNT_BY_SHIFT,   /* (N / A)^2 operations and a Taylor shift */
    PB_COUNT_BY_HALVES,  /* log(N / A) polynomial products, and no division */
    PB_COUNT_METHODS,
} pb_count_method;

typedef struct {
    pb_count_request request;
    pb_count_method method;
    pb_cost cost;  /* with the counts; infinite steps if the ring lacks a division */
    slong largest; /* the ring must be prepared up to this */
    double bits;   /* of an average count, as an integer */
} pb_count_plan;

pb_count_plan pb_plan_counts_by(pb_count_method method, pb_count_request request,
                                const pb_ring *ring);

/* By the cheapest method. */
pb_count_plan pb_plan_counts(pb_count_request request, const pb_ring *ring);

/* `counts` starts as zeros. */
bool pb_count_throws(fmpz *counts, const pb_count_plan *plan, const pb_ring *ring, pb_context *ctx);

#endif
