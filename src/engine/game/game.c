#include "engine/game/state.h"

const fmpq *pb_game_ending(const pb_game *game, pb_state state)
{
    return pb_query_ending(game->query, state);
}

static bool find_payoffs(pb_game *game, pb_context *ctx)
{
    const pb_chain *chain = game->chain;
    const pb_query *query = game->query;
    game->payoffs = PB_NEW(fmpq, chain->first_gain.count - 1, ctx);
    if (!game->payoffs)
        return false;
    game->payoff_count = chain->first_gain.count - 1;
    for (size_t reward = 0; reward < game->payoff_count; reward++) {
        fmpq *payoff = &game->payoffs[reward];
        fmpq_init(payoff);
        pb_query_reward(payoff, query, chain, reward);
        if (game->is_negated)
            fmpq_neg(payoff, payoff);
    }
    return pb_spend(ctx, chain->gains.count);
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

static bool prepare(pb_game *game, pb_context *ctx)
{
    size_t size = pb_chain_size(game->chain);
    game->verdicts = PB_NEW(uint8_t, size, ctx);
    game->strategy = PB_NEW(uint32_t, size, ctx);
    game->may_earn = PB_NEW(bool, game->components->count, ctx);
    bool needs_exact_run;
    if (!game->verdicts || !game->strategy || !game->may_earn || !find_payoffs(game, ctx) ||
        !measure_components(game, ctx) || !pb_game_find_verdicts(&needs_exact_run, game, ctx))
        return false;
    if (game->atlas)
        return solve(game, ctx);
    if (game->verdicts[0] != PB_VERDICT_OPEN) {
        fmpq_set_si(game->value, game->verdicts[0] == PB_VERDICT_ONE, 1);
        game->is_solved = true;
    }
    return !needs_exact_run || solve(game, ctx);
}

static pb_game *open_game(const pb_chain *chain, const pb_components *components,
                          const pb_query *query, const pb_game_atlas *atlas, pb_context *ctx)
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
                      .atlas = atlas,
                      .leader = pb_query_leader(query),
                      .is_negated = pb_query_is_negated(query)};
    fmpq_init(game->value);
    if (prepare(game, ctx))
        return game;
    pb_game_free(game, ctx);
    return NULL;
}

pb_game *pb_game_new(const pb_chain *chain, const pb_components *components, const pb_query *query,
                     pb_context *ctx)
{
    return open_game(chain, components, query, NULL, ctx);
}

bool pb_game_chart(pb_game_atlas *atlas, const pb_chain *chain, const pb_components *components,
                   const pb_query *query, pb_context *ctx)
{
    pb_game *game = open_game(chain, components, query, atlas, ctx);
    for (size_t state = 0; game && state < pb_chain_size(chain); state++) {
        pb_game_verdict verdict = game->verdicts[state];
        atlas->standings[state] = verdict == PB_VERDICT_ENDLESS     ? PB_STANDING_ENDLESS
                                  : verdict == PB_VERDICT_UNBOUNDED ? PB_STANDING_BOUNDLESS
                                                                    : PB_STANDING_FINITE;
        atlas->strategy[state] = game->strategy[state];
    }
    bool ok = game != NULL;
    pb_game_free(game, ctx);
    return ok;
}

void pb_game_free(pb_game *game, pb_context *ctx)
{
    if (!game)
        return;
    for (size_t reward = 0; reward < game->payoff_count; reward++)
        fmpq_clear(&game->payoffs[reward]);
    fmpq_clear(game->value);
    pb_free(game->payoffs, ctx);
    pb_free(game->verdicts, ctx);
    pb_free(game->may_earn, ctx);
    pb_free(game->strategy, ctx);
    pb_free(game, ctx);
}

pb_shape pb_game_shape(const pb_game *game)
{
    if (game->query->statistic != PB_PROBABILITY)
        return PB_ANY_NUMBER;
    if (game->verdicts[0] == PB_VERDICT_OPEN)
        return PB_BETWEEN_ZERO_AND_ONE;
    return game->verdicts[0] == PB_VERDICT_ONE ? PB_EXACTLY_ONE : PB_EXACTLY_ZERO;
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
    else if (bits <= MOST_BITS_FROM_FLOATS && !pb_game_run_floats(&found, value, game, ctx))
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
