/* Strongly connected components. */
#ifndef PB_CHAIN_COMPONENTS_H
#define PB_CHAIN_COMPONENTS_H

#include "chain/chain.h"

/* Numbered from the end of the process: no edge leads to a component with a higher number. */
typedef struct {
    size_t count;
    pb_state *states;       /* grouped by component */
    uint32_t *first;        /* component c is states[first[c]] .. states[first[c + 1] - 1] */
    uint32_t *component_of; /* by state */
} pb_components;

/* Points at a component's states, and returns their number. */
static inline size_t pb_component_members(const pb_state **states, const pb_components *components,
                                          size_t component)
{
    *states = components->states + components->first[component];
    return components->first[component + 1] - components->first[component];
}

/* The successors of a node of any graph. The list stays valid during the search. */
typedef const pb_state *pb_successors_fn(size_t *count, const void *graph, pb_state node);

/* Both must be cleared even if they fail. */
bool pb_graph_components(pb_components *components, const void *graph, size_t size,
                         pb_successors_fn *successors, pb_context *ctx);
bool pb_chain_components(pb_components *components, const pb_chain *chain, pb_context *ctx);
void pb_components_clear(pb_components *components, pb_context *ctx);

#endif
