/* First choices for a large board. Any that make runs leave would do, but careless ones make them
 * last for ages, and each round of the iteration then gains only a few digits. */
#include <math.h>

#include "engine/game/estimate.h"

/* Sets each node's counter to the fewest steps in which a run can leave by one of the better exits,
 * which are those that gain at least `worthwhile`. */
static void measure_distances(pb_real *worthwhile, const pb_estimate *estimate)
{
    pb_board *board = estimate->board;
    const pb_real *gains = estimate->gains;
    pb_real lowest = INFINITY, highest = -INFINITY;
    for (uint32_t e = 0; e < board->edge_count; e++) {
        if (board->edges[e].kind == PB_EDGE_EXIT) {
            lowest = PB_MIN(lowest, gains[e]);
            highest = PB_MAX(highest, gains[e]);
        }
    }
    *worthwhile = (lowest + highest) / 2;
    uint32_t *distance = board->counter, queued = 0, unreached = board->size + 1;
    for (uint32_t i = 0; i < board->size; i++)
        distance[i] = unreached;
    for (uint32_t e = 0; e < board->edge_count; e++) {
        const pb_edge *edge = &board->edges[e];
        if (edge->kind == PB_EDGE_EXIT && gains[e] >= *worthwhile && distance[edge->source] != 1) {
            distance[edge->source] = 1;
            board->pending[queued++] = edge->source;
        }
    }
    pb_board_list_entering(board);
    for (uint32_t done = 0; done < queued; done++) {
        uint32_t node = board->pending[done];
        for (uint32_t k = board->first_entering[node]; k < board->first_entering[node + 1]; k++) {
            uint32_t source = board->edges[board->entering[k]].source;
            if (distance[source] == unreached) {
                distance[source] = distance[node] + 1;
                board->pending[queued++] = source;
            }
        }
    }
}

/* How far from the better exits an edge leads. */
static pb_real distance_after(const pb_estimate *estimate, uint32_t e, pb_real worthwhile)
{
    const pb_edge *edge = &estimate->board->edges[e];
    if (edge->kind == PB_EDGE_INNER)
        return estimate->values[edge->target];
    return edge->kind == PB_EDGE_EXIT && estimate->gains[e] >= worthwhile ? 0
                                                                          : estimate->board->size;
}

void pb_estimate_head_for_exits(pb_estimate *estimate)
{
    const pb_board *board = estimate->board;
    pb_real worthwhile, *distances = estimate->values;
    measure_distances(&worthwhile, estimate);
    for (uint32_t i = 0; i < board->size; i++)
        distances[i] = board->counter[i];
    /* A draw is as far away as its outcomes are on average. */
    for (uint32_t i = 0; i < board->size; i++) {
        const pb_node *node = &board->nodes[i];
        pb_real mean = 0;
        for (uint32_t e = node->first; node->role == PB_ROLE_CHANCE && e < node->end; e++)
            mean += pb_estimate_chance(estimate, node, e) * distance_after(estimate, e, worthwhile);
        distances[i] = node->role == PB_ROLE_CHANCE ? mean + 1 : distances[i];
    }
    for (uint32_t i = 0; i < board->size; i++) {
        pb_node *node = &board->nodes[i];
        for (uint32_t e = node->first; node->role == PB_ROLE_LEADER && e < node->end; e++)
            if (board->edges[e].kind != PB_EDGE_BARRED &&
                distance_after(estimate, e, worthwhile) <
                    distance_after(estimate, node->choice, worthwhile))
                node->choice = e;
    }
}
