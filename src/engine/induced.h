/* The chain without decisions that a strategy leaves, with a query carried over to it. */
#ifndef PB_ENGINE_INDUCED_H
#define PB_ENGINE_INDUCED_H

#include "chain/query.h"

/* Both borrow their numbers from the originals, so the chain is not for pb_chain_clear. */
typedef struct {
    pb_chain chain;
    pb_query query;
    pb_state *endings;
    fmpq *values;
} pb_induced;

/* `strategy` gives each decision's edge, by state. It must be cleared even if this fails. */
bool pb_induced_init(pb_induced *induced, const pb_chain *chain, const pb_query *query,
                     const uint32_t *strategy, pb_context *ctx);
void pb_induced_clear(pb_induced *induced, pb_context *ctx);

#endif
