#include "engine/game/game.h"

#include "engine/game/bounds.h"
#include "engine/game/qualitative.h"
#include "engine/game/values.h"

static bool find_increments(pb_game *game, pb_context *ctx)
{
    const pb_chain *chain = game->chain;
    const pb_query *query = game->query;
    game->increments = PB_NEW(fmpq, pb_chain_update_count(chain), ctx);
    if (!game->increments)
        return false;
    game->update_count = pb_chain_update_count(chain);
    for (size_t update = 0; update < game->update_count; update++) {
        fmpq *increment = &game->increments[update];
        fmpq_init(increment);
        pb_query_increment(increment, query, chain, update);
        if (game->is_negated)
            fmpq_neg(increment, increment);
    }
    return pb_spend(ctx, chain->increments.count);
}

static bool measure_components(pb_game *game, pb_context *ctx)
{
    const pb_components *components = game->components;
    for (size_t component = 0; component < components->count; component++) {
        size_t first = components->first[component], end = components->first[component + 1];
        size_t edges = 0;
        for (size_t i = first; i < end; i++)
            edges += pb_chain_row(game->chain, components->states[i])->edge_count;
        game->most_states = PB_MAX(game->most_states, end - first);
        game->most_edges = PB_MAX(game->most_edges, edges);
    }
    return game->most_edges <= INT32_MAX ||
           PB_FAIL(ctx, PB_LIMIT_SIZE, "a cycle of the game has %zu transitions; the limit is %d",
                   game->most_edges, INT32_MAX);
}

static bool solve(pb_game *game, pb_context *ctx)
{
    if (!game->is_solved)
        game->is_solved = pb_game_run_exact(game->value, game, ctx);
    return game->is_solved;
}

static bool prepare(bool *needs_exact_run, pb_game *game, pb_context *ctx)
{
    size_t size = pb_chain_size(game->chain);
    game->statuses = PB_NEW(uint8_t, size, ctx);
    game->strategy = PB_NEW(uint32_t, size, ctx);
    game->may_grow = PB_NEW(bool, game->components->count, ctx);
    return game->statuses && game->strategy && game->may_grow && find_increments(game, ctx) &&
           measure_components(game, ctx) && pb_game_find_statuses(needs_exact_run, game, ctx);
}

pb_game *pb_game_open(bool *needs_exact_run, const pb_chain *chain, const pb_components *components,
                      const pb_query *query, const pb_game_solution *solution, pb_context *ctx)
{
    if (chain->has_discards || query->statistic == PB_VARIANCE) {
        pb_record_failure(ctx, PB_BAD_CALL, "a process with decisions has no %s",
                          chain->has_discards ? "observations" : "variance");
        return NULL;
    }
    pb_game *game = PB_NEW(pb_game, 1, ctx);
    if (!game)
        return NULL;
    *game = (pb_game){.chain = chain,
                      .components = components,
                      .query = query,
                      .solution = solution,
                      .leader = pb_query_leader(query),
                      .is_negated = pb_query_is_negated(query)};
    fmpq_init(game->value);
    if (prepare(needs_exact_run, game, ctx))
        return game;
    pb_game_free(game, ctx);
    return NULL;
}

pb_game *pb_game_new(const pb_chain *chain, const pb_components *components, const pb_query *query,
                     pb_context *ctx)
{
    bool needs_exact_run;
    pb_game *game = pb_game_open(&needs_exact_run, chain, components, query, NULL, ctx);
    if (game && game->statuses[0] != PB_STATUS_OPEN) {
        fmpq_set_si(game->value, game->statuses[0] == PB_STATUS_ONE, 1);
        game->is_solved = true;
    }
    if (!game || game->is_solved ||
        (pb_game_keep_needed(game, &(pb_state){0}, 1, ctx) &&
         (!needs_exact_run || solve(game, ctx))))
        return game;
    pb_game_free(game, ctx);
    return NULL;
}

bool pb_game_solve_all(pb_game_solution *solution, const pb_chain *chain,
                       const pb_components *components, const pb_query *query, pb_context *ctx)
{
    bool needs_exact_run;
    pb_game *game = pb_game_open(&needs_exact_run, chain, components, query, solution, ctx);
    bool ok = game && solve(game, ctx);
    for (size_t state = 0; ok && state < pb_chain_size(chain); state++) {
        solution->standings[state] = pb_standing_of(game->statuses[state]);
        solution->strategy[state] = game->strategy[state];
    }
    pb_game_free(game, ctx);
    return ok;
}

void pb_game_free(pb_game *game, pb_context *ctx)
{
    if (!game)
        return;
    for (size_t update = 0; update < game->update_count; update++)
        fmpq_clear(&game->increments[update]);
    fmpq_clear(game->value);
    PB_FREE_EACH(ctx, game->increments, game->statuses, game->may_grow, game->strategy, game);
}

pb_shape pb_game_shape(const pb_game *game)
{
    if (game->query->statistic != PB_PROBABILITY)
        return PB_ANY_NUMBER;
    if (game->statuses[0] == PB_STATUS_OPEN)
        return PB_BETWEEN_ZERO_AND_ONE;
    return game->statuses[0] == PB_STATUS_ONE ? PB_EXACTLY_ONE : PB_EXACTLY_ZERO;
}

bool pb_game_exact(fmpq_t value, pb_game *game, pb_context *ctx)
{
    if (!solve(game, ctx))
        return false;
    fmpq_mul_si(value, game->value, game->is_negated ? -1 : 1);
    return true;
}

bool pb_game_enclose(arb_t value, pb_game *game, slong bits, pb_context *ctx)
{
    enum { MOST_BITS_FROM_FLOATS = 64 };
    bool found = game->is_solved;
    if (found)
        arb_set_fmpq(value, game->value, bits + 2);
    else if (bits <= MOST_BITS_FROM_FLOATS &&
             !pb_game_bound_states(&found, value, &(pb_state){0}, 1, game, ctx))
        return false;
    if (!found && !pb_game_run_rounded(value, game, bits, ctx))
        return false;
    if (game->is_negated)
        arb_neg(value, value);
    return true;
}

const uint32_t *pb_game_strategy(pb_game *game, pb_context *ctx)
{
    return solve(game, ctx) ? game->strategy : NULL;
}
