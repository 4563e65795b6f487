/* A sorted list of independent numbers, whose items are only read by their ranks. */
#ifndef PB_MODEL_POOLS_H
#define PB_MODEL_POOLS_H

#include "model/transform/slice.h"
#include "model/transform/sums.h"

/* Items with the same law. */
typedef struct {
    pb_site_id example;
    pb_site_law law;
    int64_t count;
} pb_dice;

typedef struct {
    uint32_t member;
    PB_VECTOR(pb_dice) dice;
    pb_object *fixed; /* the items that are constants, in rising order */
    pb_object *faces; /* every value that an item can have, likewise */
    int64_t depth;    /* the lowest item that is read is the depth-th from the top */
} pb_pool;

/* What a term reads: the depth-th item from the top of a pool. */
typedef struct {
    const pb_pool *pool;
    int64_t depth;
} pb_rank;

/* A sum of functions of ranks; see staircases.c. All zeros is an empty list. */
typedef struct {
    PB_VECTOR(struct pb_stair) stairs;
} pb_staircase;

/* Adds a term that is a function of one or two rank sites. Where it is not worth it, or can
 * fail, this adds nothing and returns false with no failure recorded. */
bool pb_add_stairs(pb_staircase *staircase, pb_site_sum *sum, const pb_site_term *term,
                   const pb_site_id *sites, const pb_rank *ranks, size_t count);

/* Adds the stairs to the sum as terms on tallies, from the highest face down, and clears them. */
bool pb_finish_stairs(pb_staircase *staircase, pb_site_sum *sum);

#endif
