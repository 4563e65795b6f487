/* Gains and losses often share a cycle that loses on the whole. Showing so in floats spares the
 * exact search for unbounded values (proofs/games.md, lemma 9). */
#include <math.h>

#include "engine/game/estimate.h"
#include "engine/game/graph.h"

/* Lets the leader play for both sides, and makes one node of each end component without payoffs. */
static bool join_forces(pb_board *board, pb_context *ctx)
{
    for (uint32_t i = 0; i < board->size; i++)
        if (board->nodes[i].role == PB_ROLE_RIVAL)
            board->nodes[i].role = PB_ROLE_LEADER;
    for (uint32_t e = 0; e < board->edge_count; e++)
        board->edges[e].is_kept = fmpq_is_zero(&board->game->payoffs[board->edges[e].reward]);
    uint32_t *groups = PB_NEW(uint32_t, board->size, ctx);
    bool ok = groups && pb_board_keep_end_components(groups, board, ctx) &&
              pb_board_merge(board, groups, ctx);
    pb_free(groups, ctx);
    return ok;
}

/* Whether the edges surely lower the node's value, payoffs included, on average. */
static bool descends(const pb_estimate *estimate, uint32_t index, pb_edge_range edges)
{
    const pb_node *node = &estimate->board->nodes[index];
    pb_real sum = 0, size = 0;
    for (uint32_t e = edges.first; e < edges.end; e++) {
        const pb_edge *edge = &estimate->board->edges[e];
        pb_real chance = pb_estimate_chance(estimate, node, e);
        pb_real next = edge->kind == PB_EDGE_INNER ? estimate->values[edge->target] : 0;
        sum += chance * (next + estimate->gains[e]);
        size += chance * (fabsl(next) + fabsl(estimate->gains[e]));
    }
    pb_real error = pb_step_error(edges.end - edges.first) * size + pb_underflow_allowance();
    return sum + error < estimate->values[index];
}

static bool every_step_descends(const pb_estimate *estimate)
{
    for (uint32_t i = 0; i < estimate->board->size; i++) {
        const pb_node *node = &estimate->board->nodes[i];
        uint32_t width = node->role == PB_ROLE_CHANCE ? node->end - node->first : 1;
        for (uint32_t e = node->first; e < node->end; e += width)
            if (!descends(estimate, i, (pb_edge_range){e, e + width}))
                return false;
    }
    return true;
}

bool pb_estimate_drift(bool *loses, pb_estimate *estimate, pb_context *ctx)
{
    enum { MARGIN = 64 };
    pb_board *board = estimate->board;
    if (!join_forces(board, ctx))
        return false;
    pb_board_make_proper(board, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    pb_estimate_restart(estimate);
    estimate->largest_gain = 0;
    for (uint32_t e = 0; e < board->edge_count; e++) {
        const fmpq *payoff = &board->game->payoffs[board->edges[e].reward];
        estimate->gains[e] = pb_real_ratio(fmpq_numref(payoff), fmpq_denref(payoff));
        estimate->largest_gain = fmaxl(estimate->largest_gain, fabsl(estimate->gains[e]));
    }
    /* A positive bias is safe only once the choices are good. */
    if (!pb_estimate_solve(loses, estimate, -1, ctx) ||
        (*loses && !pb_estimate_solve(loses, estimate, MARGIN, ctx)))
        return false;
    *loses = *loses && every_step_descends(estimate);
    return true;
}
