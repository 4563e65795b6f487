/* What a certificate's tables need to know of a chain's graph. */
#ifndef PB_CERTIFICATE_GRAPH_H
#define PB_CERTIFICATE_GRAPH_H

#include "chain/components.h"

#define PB_UNRANKED UINT32_MAX

typedef struct {
    pb_state source;
    uint32_t edge; /* among the source's */
} pb_arrival;

typedef struct {
    const pb_chain *chain;
    pb_components components;
    uint32_t *ranks; /* by state; PB_UNRANKED where no run ends */

    /* State t is entered by arrivals[first_arrival[t]] .. arrivals[first_arrival[t + 1] - 1]. */
    size_t *first_arrival;
    pb_arrival *arrivals;

    pb_state *pending;
    bool *is_pending;
} pb_state_graph;

/* Borrows the chain. The graph must be cleared even if this fails. */
bool pb_state_graph_init(pb_state_graph *graph, const pb_chain *chain, pb_context *ctx);
void pb_state_graph_clear(pb_state_graph *graph, pb_context *ctx);

/* Looks at a state and its successors, and returns whether it has changed the state. */
typedef bool pb_state_graph_rule(void *data, pb_state state);

/* Applies the rule to a component's states until it changes none. */
bool pb_state_graph_settle(pb_state_graph *graph, size_t component, pb_state_graph_rule *rule,
                           void *data, pb_context *ctx);

#endif
