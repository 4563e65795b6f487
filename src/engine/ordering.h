/* Eliminates the nodes of a directed graph by Markowitz's rule: next comes the node with the least
 * product of predecessors and successors, and each of the former gets an edge to each of the
 * latter. Unlike an order for the symmetrised graph, this adds few edges to a nearly acyclic one.
 */
#ifndef PB_ENGINE_ORDERING_H
#define PB_ENGINE_ORDERING_H

#include "base/memory.h"
#include "engine/system.h"

typedef struct {
    uint32_t *nodes;
    uint32_t count, capacity;
    uint32_t degree; /* the listed nodes that are not eliminated */
} pb_neighbours;

/* The nodes from `sparse_count` on are so densely linked that they count as a complete graph. Each
 * earlier one keeps the neighbours that it had when it was eliminated. */
typedef struct {
    uint32_t *order;
    size_t sparse_count;
    pb_neighbours *predecessors, *successors; /* by node */
    pb_arena arena;
} pb_pivot_order;

/* The ordering must be cleared even if this fails. */
bool pb_pivot_order_init(pb_pivot_order *ordering, const pb_system *system, pb_context *ctx);
void pb_pivot_order_clear(pb_pivot_order *ordering, pb_context *ctx);

#endif
