/* Encloses a question about a pool. The die alone is explored, which gives the chances of its
 * likely faces. A sweep from the highest face down then finds the law of the question's weighted
 * sum, over the runs in which every die shows one of those. */
#ifndef PB_ENDLESS_SWEEP_H
#define PB_ENDLESS_SWEEP_H

#include "endless/bracket.h"
#include "endless/pool.h"

typedef struct {
    pb_pool_shape shape;
    pb_bracket die;
    pb_limits limits;
    pb_context *ctx;
} pb_pool_sweep;

/* It must not move, and be cleared even if this fails. */
bool pb_pool_sweep_init(pb_pool_sweep *s, const pb_run *run, pb_limits limits, pb_context *ctx);
void pb_pool_sweep_clear(pb_pool_sweep *s);

/* Leaves the ball alone unless `is_enclosed`. With `in_floats` all sums have 53 bits. */
bool pb_pool_sweep_enclose(bool *is_enclosed, arb_t ball, pb_pool_sweep *s,
                           const pb_open_question *question, slong bits, bool in_floats);

#endif
