#include "engine/game/unbounded.h"

#include "engine/game/exact_iteration.h"
#include "engine/game/float_iteration.h"
#include "engine/game/graph.h"

/* Lets the leader play for both sides, and makes one node of each end component without increments.
 */
static bool join_forces(pb_subgame *subgame, pb_context *ctx)
{
    for (uint32_t i = 0; i < subgame->size; i++)
        if (subgame->nodes[i].role == PB_ROLE_RIVAL)
            subgame->nodes[i].role = PB_ROLE_LEADER;
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        subgame->edges[e].is_kept =
            fmpq_is_zero(&subgame->game->increments[subgame->edges[e].update]);
    uint32_t *groups = PB_NEW(uint32_t, subgame->size, ctx);
    bool ok = groups && pb_subgame_keep_end_components(groups, subgame, ctx) &&
              pb_subgame_merge(subgame, groups, ctx);
    pb_free(groups, ctx);
    return ok;
}

/* Whether the edges surely lower the node's value, increments included, on average. */
static bool descends(const pb_game_estimate *estimate, uint32_t index, pb_edge_range edges)
{
    const pb_subgame_node *node = &estimate->subgame->nodes[index];
    pb_real sum = 0, size = 0;
    for (uint32_t e = edges.first; e < edges.end; e++) {
        const pb_subgame_edge *edge = &estimate->subgame->edges[e];
        pb_real chance = pb_game_estimate_chance(estimate, node, e);
        pb_real next = edge->kind == PB_EDGE_INNER ? estimate->values[edge->target] : 0;
        sum += chance * (next + estimate->constants[e]);
        size += chance * (fabsl(next) + fabsl(estimate->constants[e]));
    }
    pb_real error = pb_step_error(edges.end - edges.first) * size + pb_underflow_allowance();
    return sum + error < estimate->values[index];
}

static bool every_step_descends(const pb_game_estimate *estimate)
{
    for (uint32_t i = 0; i < estimate->subgame->size; i++) {
        const pb_subgame_node *node = &estimate->subgame->nodes[i];
        uint32_t width = node->role == PB_ROLE_CHANCE ? node->end - node->first : 1;
        for (uint32_t e = node->first; e < node->end; e += width)
            if (!descends(estimate, i, (pb_edge_range){e, e + width}))
                return false;
    }
    return true;
}

/* Sets `loses` only if it has proved that every end component of the subgame has a negative mean
 * increment or no increments at all, whatever both players do. That spares the exact search
 * (proofs/games.md, lemma 9). Spoils the subgame. */
static bool drifts_down(bool *loses, pb_game_estimate *estimate, pb_context *ctx)
{
    enum { MARGIN = 64 };
    pb_subgame *subgame = estimate->subgame;
    if (!join_forces(subgame, ctx))
        return false;
    pb_subgame_make_proper(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    pb_game_estimate_restart(estimate);
    estimate->largest_constant = 0;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        const fmpq *increment = &subgame->game->increments[subgame->edges[e].update];
        estimate->constants[e] = pb_real_ratio(fmpq_numref(increment), fmpq_denref(increment));
        estimate->largest_constant =
            fmaxl(estimate->largest_constant, fabsl(estimate->constants[e]));
    }
    /* A positive bias is safe only once the choices are good. */
    if (!pb_game_estimate_solve(loses, estimate, -1, ctx) ||
        (*loses && !pb_game_estimate_solve(loses, estimate, MARGIN, ctx)))
        return false;
    *loses = *loses && every_step_descends(estimate);
    return true;
}

typedef struct {
    pb_game_evaluation evaluation;
    pb_game_estimate estimate;
    fmpz_t unit;
    bool any_unbounded, rival_may_grow;
} bound_search;

static bool has_kept_positive(const pb_subgame *subgame)
{
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        if (subgame->edges[e].is_kept &&
            fmpq_sgn(&subgame->game->increments[subgame->edges[e].update]) > 0)
            return true;
    return false;
}

static bool find_growth(bool *may_grow, bound_search *search, pb_context *ctx)
{
    pb_subgame *subgame = search->evaluation.subgame;
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        subgame->edges[e].is_kept = subgame->edges[e].kind == PB_EDGE_INNER;
    if (has_kept_positive(subgame) && !pb_subgame_keep_end_components(NULL, subgame, ctx))
        return false;
    *may_grow = has_kept_positive(subgame);
    if (!*may_grow)
        return true;
    bool loses;
    if ((!search->estimate.subgame && !pb_game_estimate_init(&search->estimate, subgame, ctx)) ||
        !drifts_down(&loses, &search->estimate, ctx))
        return false;
    *may_grow = !loses;
    pb_subgame_load(subgame, subgame->component);
    return true;
}

/* A positive probability of an unbounded value is an unbounded value. */
static void spread_unbounded(pb_subgame *subgame, size_t component)
{
    pb_subgame_load(subgame, component);
    pb_subgame_mark_exits(subgame, PB_STATUS_UNBOUNDED);
    pb_subgame_attract(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    pb_subgame_give_status(subgame, PB_SIDE_WON, PB_STATUS_UNBOUNDED);
}

static bool keep_potentials(const pb_game_evaluation *evaluation, fmpz_t unit, pb_context *ctx)
{
    const pb_subgame *subgame = evaluation->subgame;
    const pb_game_solution *solution = subgame->game->solution;
    bool ok = true;
    fmpz_mul(unit, unit, evaluation->denominator);
    for (uint32_t i = 0; ok && solution && i < subgame->size; i++)
        ok = solution->keep(solution->data, subgame->nodes[i].state, &evaluation->values[i], unit,
                            ctx);
    return ok;
}

/* Whether a value is bounded does not depend on the values at the exits, so these count as 0. */
static bool find_unbounded_nodes(bool *found, bound_search *search, pb_context *ctx)
{
    pb_game_evaluation *evaluation = &search->evaluation;
    const pb_subgame *subgame = evaluation->subgame;
    const fmpq *increments = subgame->game->increments;
    fmpz *unit = search->unit;
    fmpz_one(unit);
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        pb_include_divisor(unit, fmpq_denref(&increments[subgame->edges[e].update]));
    if (!pb_expect_memory((double)subgame->edge_count * (double)fmpz_size(unit) * sizeof(ulong),
                          "the increments of a cycle", ctx))
        return false;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        const fmpq *increment = &increments[subgame->edges[e].update];
        fmpz_divexact(&evaluation->constants[e], unit, fmpq_denref(increment));
        fmpz_mul(&evaluation->constants[e], &evaluation->constants[e], fmpq_numref(increment));
    }
    bool is_bounded;
    if (!pb_guess_strategies(&search->estimate, evaluation, ctx) ||
        !pb_iterate_strategies(&is_bounded, evaluation, ctx) ||
        !keep_potentials(evaluation, unit, ctx))
        return false;
    *found = !is_bounded;
    return *found || pb_find_fair_gamble(found, evaluation, false, ctx);
}

static bool classify_boundedness(bound_search *search, size_t component, pb_context *ctx)
{
    pb_subgame *subgame = search->evaluation.subgame;
    pb_game *game = subgame->game;
    if (!search->any_unbounded && pb_game_lone_state(game, component) != PB_NO_STATE)
        return true;
    for (bool found = true; found;) {
        if (search->any_unbounded)
            spread_unbounded(subgame, component);
        pb_subgame_load(subgame, component);
        if (!pb_game_spend(game, 4 * (uint64_t)subgame->edge_count, ctx) ||
            !find_growth(&game->may_grow[component], search, ctx))
            return false;
        if (!game->may_grow[component])
            return true;
        if (!find_unbounded_nodes(&found, search, ctx))
            return false;
        pb_subgame_give_status(subgame, PB_SIDE_LOST, PB_STATUS_UNBOUNDED);
        search->any_unbounded |= found;
    }
    search->rival_may_grow |= subgame->has_rival;
    return true;
}

bool pb_game_find_unbounded(bool *rival_may_grow, pb_subgame *subgame, pb_context *ctx)
{
    const pb_game *game = subgame->game;
    bool any_positive = false;
    for (size_t update = 0; update < game->update_count; update++)
        any_positive |= fmpq_sgn(&game->increments[update]) > 0;
    if (!any_positive)
        return true;
    bound_search search = {0};
    bool ok = pb_game_evaluation_init(&search.evaluation, subgame, ctx);
    for (size_t component = 0; ok && component < game->components->count; component++)
        ok = classify_boundedness(&search, component, ctx);
    pb_game_estimate_clear(&search.estimate, ctx);
    pb_game_evaluation_clear(&search.evaluation, ctx);
    fmpz_clear(search.unit);
    *rival_may_grow = search.rival_may_grow;
    return ok;
}
