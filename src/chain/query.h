/* A question about how a chain ends. */
#ifndef PB_CHAIN_QUERY_H
#define PB_CHAIN_QUERY_H

#include "chain/chain.h"

typedef enum { PB_PROBABILITY, PB_EXPECTATION, PB_VARIANCE } pb_statistic;

/* Why a process that may never end has only probabilities. */
#define PB_UNENDING_REFUSAL                                                                  \
    "the process may never end, and a mean or a variance needs every run to end, even with " \
    "`given`; prob(true) is the probability that it ends"

/* What `choose` aims for. Without decisions the three are the same. */
typedef enum { PB_GOAL_NONE, PB_GOAL_MAX, PB_GOAL_MIN } pb_goal;

/* A run's score is the query's value at its end: the value of the state in which it ends, plus
 * factor * amount for each increment on its way. A probability has values of 1 and no factors. */
typedef struct {
    pb_statistic statistic;
    pb_goal goal;

    size_t ending_count; /* the endings whose value is not 0, in rising order */
    const pb_state *endings;
    const fmpq *values;

    size_t factor_count; /* the cells whose factor is not 0, in rising order */
    const uint32_t *cells;
    const fmpq *factors;

    uint32_t origin; /* for reports: the instruction of a model that asks it */
} pb_query;

/* These three give NULL for what is not listed. */
const uint32_t *pb_find_index(uint32_t index, const uint32_t *rising, size_t count);
const fmpq *pb_query_ending(const pb_query *query, pb_state state);
const fmpq *pb_query_factor(const pb_query *query, uint32_t cell);

/* What one of the chain's updates adds to the score. */
void pb_query_increment(fmpq_t sum, const pb_query *query, const pb_chain *chain, size_t update);

#endif
