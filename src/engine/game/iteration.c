#include "engine/game/iteration.h"

#include <math.h>

#include "engine/game/graph.h"

bool pb_guess_strategies(pb_estimate *estimate, const pb_evaluation *evaluation, pb_context *ctx)
{
    enum { LEAST_NODES = 32 };
    pb_board *board = evaluation->board;
    if (board->size < LEAST_NODES || !board->has_decisions)
        return true;
    if (!estimate->board && !pb_estimate_init(estimate, board, ctx))
        return false;
    fmpz_t largest;
    fmpz_init(largest);
    _fmpz_vec_height(largest, evaluation->gains, board->edge_count);
    fmpz_add_ui(largest, largest, 1);
    for (uint32_t e = 0; e < board->edge_count; e++) {
        pb_real gain = pb_real_ratio(&evaluation->gains[e], largest);
        estimate->gains[e] = isnan(gain) ? 0 : gain;
    }
    fmpz_clear(largest);
    estimate->largest_gain = 1;
    pb_estimate_restart(estimate);
    bool solved;
    if (!pb_estimate_solve(&solved, estimate, -1, ctx))
        return false;
    pb_board_make_proper(board, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    return true;
}

/* Moves each of the player's decisions to its best edge. A tie keeps the current edge: that is what
 * stops the leader from drifting into a cycle that earns nothing (proofs/games.md, lemma 2). */
static bool improve(pb_evaluation *evaluation, pb_role player)
{
    const pb_board *board = evaluation->board;
    fmpz *best = evaluation->scratch[0], *candidate = evaluation->scratch[1];
    bool changed = false;
    for (uint32_t i = 0; i < board->size; i++) {
        pb_node *node = &board->nodes[i];
        if (node->role != player)
            continue;
        uint32_t current = node->choice;
        fmpz_set(best, &evaluation->values[i]);
        for (uint32_t e = node->first; e < node->end; e++) {
            if (e == current || board->edges[e].kind == PB_EDGE_BARRED)
                continue;
            pb_evaluation_edge(candidate, evaluation, e);
            int order = fmpz_cmp(candidate, best);
            if (player == PB_ROLE_LEADER ? order > 0 : order < 0) {
                fmpz_swap(best, candidate);
                node->choice = e;
                changed = true;
            }
        }
    }
    return changed;
}

/* The leader's new choices may close cycles, each of which earns. The rival has to lead every run
 * out of them; where it cannot, the value is unbounded. */
static bool escape_cycles(bool *is_bounded, pb_board *board, pb_context *ctx)
{
    *is_bounded = pb_board_make_proper(board, PB_ROLE_RIVAL, PB_HOLD_LEADER);
    return *is_bounded || pb_board_win_surely(board, PB_ROLE_RIVAL, PB_HOLD_LEADER, ctx);
}

bool pb_iterate_strategies(bool *is_bounded, pb_evaluation *evaluation, pb_context *ctx)
{
    pb_board *board = evaluation->board;
    *is_bounded = true;
    while (*is_bounded) {
        if (!pb_evaluation_run(evaluation, ctx))
            return false;
        if (board->has_rival && improve(evaluation, PB_ROLE_RIVAL))
            continue;
        if (!improve(evaluation, PB_ROLE_LEADER))
            break;
        if (board->game->may_earn[board->component] && !escape_cycles(is_bounded, board, ctx))
            return false;
    }
    return true;
}

/* Whether taking the edge leaves the expected payoff as it was. */
static bool is_level(pb_evaluation *evaluation, uint32_t edge)
{
    fmpz *value = evaluation->scratch[0];
    pb_evaluation_edge(value, evaluation, edge);
    return fmpz_equal(value, &evaluation->values[evaluation->board->edges[edge].source]);
}

bool pb_find_fair_gamble(bool *found, pb_evaluation *evaluation, bool through_rival,
                         pb_context *ctx)
{
    pb_board *board = evaluation->board;
    for (uint32_t e = 0; e < board->edge_count; e++) {
        const pb_node *node = &board->nodes[board->edges[e].source];
        if (node->role == PB_ROLE_RIVAL)
            board->edges[e].is_kept = through_rival && node->choice == e;
        else
            board->edges[e].is_kept = node->role == PB_ROLE_CHANCE || is_level(evaluation, e);
    }
    if (!pb_board_keep_end_components(NULL, board, ctx))
        return false;
    pb_board_reset_sides(board);
    *found = false;
    for (uint32_t e = 0; e < board->edge_count; e++) {
        if (board->edges[e].is_kept && !is_level(evaluation, e)) {
            board->nodes[board->edges[e].source].side = PB_SIDE_LOST;
            *found = true;
        }
    }
    return true;
}
