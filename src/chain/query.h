/* A question about how a chain ends. */
#ifndef PB_CHAIN_QUERY_H
#define PB_CHAIN_QUERY_H

#include "chain/chain.h"

typedef enum { PB_PROBABILITY, PB_EXPECTATION, PB_VARIANCE } pb_statistic;

/* What `choose` aims for. Without decisions the three are the same. */
typedef enum { PB_GOAL_NONE, PB_GOAL_MAX, PB_GOAL_MIN } pb_goal;

/* The payoff of a run is the value of the state in which it ends, plus factor * amount for each
 * gain on its way. A probability has values of 1 and no factors. */
typedef struct {
    pb_statistic statistic;
    pb_goal goal;

    size_t ending_count; /* the endings whose value is not 0, in rising order */
    const pb_state *endings;
    const fmpq *values;

    size_t factor_count; /* the cells whose factor is not 0, in rising order */
    const uint32_t *cells;
    const fmpq *factors;
} pb_query;

/* These three give NULL for what is not listed. */
const uint32_t *pb_find_index(uint32_t index, const uint32_t *rising, size_t count);
const fmpq *pb_query_ending(const pb_query *query, pb_state state);
const fmpq *pb_query_factor(const pb_query *query, uint32_t cell);

/* What one of the chain's rewards adds to the payoff. */
void pb_query_reward(fmpq_t sum, const pb_query *query, const pb_chain *chain, size_t reward);

#endif
