/* An order in which to eliminate a system's states, and where that order leaves entries. */
#ifndef PB_ENGINE_PLAN_H
#define PB_ENGINE_PLAN_H

#include "engine/system.h"

/* Row i has the columns columns[first[i]] .. columns[first[i + 1] - 1]. */
typedef struct {
    size_t *first;
    uint32_t *columns;
} pb_triangle;

/* The triangles name states by rank: rank 0 is eliminated first. */
typedef struct {
    size_t size;
    uint32_t *state_at, *rank_of;
    pb_triangle lower; /* in rising order */
    pb_triangle upper; /* each row ends in column `size`, which stands for leaving the system */

    uint64_t products;  /* in a factorisation */
    uint64_t roundings; /* "Cycles" in proofs/engine.md: what a factorisation and a solve add */
} pb_plan;

/* Reads only the system's columns. The plan must be cleared even if this fails. */
bool pb_plan_init(pb_plan *plan, const pb_system *system, pb_context *ctx);
void pb_plan_clear(pb_plan *plan, pb_context *ctx);

#endif
