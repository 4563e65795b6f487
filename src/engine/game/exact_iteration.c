#include "engine/game/exact_iteration.h"

#include <math.h>

#include "engine/game/float_iteration.h"
#include "engine/game/graph.h"

bool pb_guess_strategies(pb_game_estimate *estimate, const pb_game_evaluation *evaluation,
                         pb_context *ctx)
{
    enum { LEAST_NODES = 32 };
    pb_subgame *subgame = evaluation->subgame;
    if (subgame->size < LEAST_NODES || !subgame->has_decisions)
        return true;
    if (!estimate->subgame && !pb_game_estimate_init(estimate, subgame, ctx))
        return false;
    fmpz_t largest;
    fmpz_init(largest);
    _fmpz_vec_height(largest, evaluation->constants, subgame->edge_count);
    fmpz_add_ui(largest, largest, 1);
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        pb_real constant = pb_real_ratio(&evaluation->constants[e], largest);
        estimate->constants[e] = isnan(constant) ? 0 : constant;
    }
    fmpz_clear(largest);
    estimate->largest_constant = 1;
    pb_game_estimate_restart(estimate);
    bool solved;
    if (!pb_game_estimate_solve(&solved, estimate, -1, ctx))
        return false;
    pb_subgame_make_proper(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    return true;
}

/* Moves each of the player's decisions to its best edge. A tie keeps the current edge: that is what
 * stops the leader from drifting into a cycle that adds nothing (proofs/games.md, lemma 2). */
static bool improve(pb_game_evaluation *evaluation, pb_game_role player)
{
    const pb_subgame *subgame = evaluation->subgame;
    fmpz *best = evaluation->scratch[0], *candidate = evaluation->scratch[1];
    bool changed = false;
    for (uint32_t i = 0; i < subgame->size; i++) {
        pb_subgame_node *node = &subgame->nodes[i];
        if (node->role != player)
            continue;
        uint32_t current = node->choice;
        fmpz_set(best, &evaluation->values[i]);
        for (uint32_t e = node->first; e < node->end; e++) {
            if (e == current || subgame->edges[e].kind == PB_EDGE_BARRED)
                continue;
            pb_game_evaluation_edge(candidate, evaluation, e);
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

/* The leader's new choices may close cycles, each of positive mean. The rival has to lead every run
 * out of them; where it cannot, the value is unbounded. */
static bool escape_cycles(bool *is_bounded, pb_subgame *subgame, pb_context *ctx)
{
    *is_bounded = pb_subgame_make_proper(subgame, PB_ROLE_RIVAL, PB_HOLD_LEADER);
    return *is_bounded || pb_subgame_win_surely(subgame, PB_ROLE_RIVAL, PB_HOLD_LEADER, ctx);
}

bool pb_iterate_strategies(bool *is_bounded, pb_game_evaluation *evaluation, pb_context *ctx)
{
    pb_subgame *subgame = evaluation->subgame;
    *is_bounded = true;
    while (*is_bounded) {
        if (!pb_game_evaluation_run(evaluation, ctx))
            return false;
        if (subgame->has_rival && improve(evaluation, PB_ROLE_RIVAL))
            continue;
        if (!improve(evaluation, PB_ROLE_LEADER))
            break;
        if (subgame->game->may_grow[subgame->component] && !escape_cycles(is_bounded, subgame, ctx))
            return false;
    }
    return true;
}

/* Whether taking the edge leaves the expected score as it was. */
static bool is_level(pb_game_evaluation *evaluation, uint32_t edge)
{
    fmpz *value = evaluation->scratch[0];
    pb_game_evaluation_edge(value, evaluation, edge);
    return fmpz_equal(value, &evaluation->values[evaluation->subgame->edges[edge].source]);
}

bool pb_find_fair_gamble(bool *found, pb_game_evaluation *evaluation, bool through_rival,
                         pb_context *ctx)
{
    pb_subgame *subgame = evaluation->subgame;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        const pb_subgame_node *node = &subgame->nodes[subgame->edges[e].source];
        if (node->role == PB_ROLE_RIVAL)
            subgame->edges[e].is_kept = through_rival && node->choice == e;
        else
            subgame->edges[e].is_kept = node->role == PB_ROLE_CHANCE || is_level(evaluation, e);
    }
    if (!pb_subgame_keep_end_components(NULL, subgame, ctx))
        return false;
    pb_subgame_reset_sides(subgame);
    *found = false;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        if (subgame->edges[e].is_kept && !is_level(evaluation, e)) {
            subgame->nodes[subgame->edges[e].source].side = PB_SIDE_LOST;
            *found = true;
        }
    }
    return true;
}
