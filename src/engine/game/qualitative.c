#include "engine/game/qualitative.h"

#include <string.h>

#include "engine/game/graph.h"
#include "engine/game/unbounded.h"

static bool is_probability(const pb_game *game)
{
    return game->query->statistic == PB_PROBABILITY;
}

static pb_game_status classify_ending(const pb_game *game, pb_state state)
{
    if (!is_probability(game))
        return PB_STATUS_OPEN;
    return pb_query_ending(game->query, state) ? PB_STATUS_ONE : PB_STATUS_ZERO;
}

/* A state whose successors all have their statuses. */
static pb_game_status classify_lone_state(pb_game *game, pb_state state)
{
    pb_edges edges = pb_chain_edges(game->chain, state);
    if (!edges.count)
        return classify_ending(game, state);
    uint32_t worst = 0, best = 0;
    pb_game_status lowest = game->statuses[edges.targets[0]], highest = lowest;
    for (uint32_t k = 1; k < edges.count; k++) {
        pb_game_status status = game->statuses[edges.targets[k]];
        if (status < lowest)
            lowest = status, worst = k;
        if (status > highest)
            highest = status, best = k;
    }
    pb_game_role role = pb_game_role_of(game, edges.row->kind);
    if (role == PB_ROLE_CHANCE)
        return lowest == highest || lowest == PB_STATUS_ENDLESS ? lowest : PB_STATUS_OPEN;
    game->strategy[state] = role == PB_ROLE_LEADER ? best : worst;
    return role == PB_ROLE_LEADER ? highest : lowest;
}

static void save_winning_choices(const pb_subgame *subgame)
{
    for (uint32_t i = 0; i < subgame->size; i++)
        if (subgame->nodes[i].side == PB_SIDE_WON && subgame->nodes[i].role == PB_ROLE_LEADER)
            pb_subgame_save_choice(subgame, &subgame->nodes[i]);
}

static bool classify_probabilities(pb_subgame *subgame, pb_context *ctx)
{
    pb_subgame_mark_exits(subgame, PB_STATUS_OPEN);
    pb_subgame_attract(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    save_winning_choices(subgame);
    pb_subgame_give_status(subgame, PB_SIDE_UNDECIDED, PB_STATUS_ZERO);
    /* Where the value is 0, the rival keeps it so. */
    for (uint32_t i = 0; i < subgame->size; i++)
        if (subgame->nodes[i].side == PB_SIDE_UNDECIDED && subgame->nodes[i].role == PB_ROLE_RIVAL)
            classify_lone_state(subgame->game, subgame->nodes[i].state);

    pb_subgame_mark_exits(subgame, PB_STATUS_ONE);
    if (!pb_subgame_win_surely(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY, ctx))
        return false;
    save_winning_choices(subgame);
    pb_subgame_give_status(subgame, PB_SIDE_WON, PB_STATUS_ONE);
    return true;
}

static bool classify_ending_surely(pb_subgame *subgame, pb_context *ctx)
{
    pb_subgame_mark_exits(subgame, PB_STATUS_OPEN);
    if (!pb_subgame_win_surely(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY, ctx))
        return false;
    save_winning_choices(subgame);
    pb_subgame_give_status(subgame, PB_SIDE_LOST, PB_STATUS_ENDLESS);
    return true;
}

static bool classify_component(pb_subgame *subgame, size_t component, pb_context *ctx)
{
    pb_game *game = subgame->game;
    pb_state lone = pb_game_lone_state(game, component);
    if (lone != PB_NO_STATE) {
        game->statuses[lone] = classify_lone_state(game, lone);
        return pb_game_spend(game, 1 + pb_chain_row(game->chain, lone)->edge_count, ctx);
    }
    pb_subgame_load(subgame, component);
    return pb_game_spend(game, 4 * (uint64_t)subgame->edge_count, ctx) &&
           (is_probability(game) ? classify_probabilities(subgame, ctx)
                                 : classify_ending_surely(subgame, ctx));
}

bool pb_game_keep_needed(pb_game *game, const pb_state *wanted, size_t count, pb_context *ctx)
{
    size_t size = pb_chain_size(game->chain), open = 0;
    for (size_t state = 0; state < size; state++)
        open += game->statuses[state] == PB_STATUS_OPEN;
    if (!open || (open == size && wanted[0] == 0))
        return true;
    pb_state *queue = PB_NEW(pb_state, open, ctx);
    if (!queue)
        return false;
    for (size_t state = 0; state < size; state++)
        if (game->statuses[state] == PB_STATUS_OPEN)
            game->statuses[state] = PB_STATUS_UNNEEDED;
    size_t queued = 0;
    for (size_t i = 0; i < count; i++) {
        if (game->statuses[wanted[i]] == PB_STATUS_UNNEEDED) {
            game->statuses[wanted[i]] = PB_STATUS_OPEN;
            queue[queued++] = wanted[i];
        }
    }
    for (size_t done = 0; done < queued; done++) {
        pb_edges edges = pb_chain_edges(game->chain, queue[done]);
        for (size_t k = 0; k < edges.count; k++) {
            if (game->statuses[edges.targets[k]] == PB_STATUS_UNNEEDED) {
                game->statuses[edges.targets[k]] = PB_STATUS_OPEN;
                queue[queued++] = edges.targets[k];
            }
        }
    }
    pb_free(queue, ctx);
    return pb_spend(ctx, game->chain->targets.count);
}

static bool refuse_endless(const pb_game *game, pb_context *ctx)
{
    bool has_oppose = false;
    for (size_t row = 0; row < game->chain->rows.count; row++)
        has_oppose |= game->chain->rows.items[row].kind == PB_STATE_OPPOSE;
    return PB_FAIL(ctx, PB_NO_ANSWER,
                   "the expectation does not exist: the process may never end, since no strategy "
                   "of `choose` ends it with probability 1%s",
                   has_oppose ? " whatever `oppose` does" : "");
}

static bool refuse_unbounded(const pb_game *game, pb_context *ctx)
{
    return PB_FAIL(ctx, PB_NO_ANSWER,
                   "the optimum of %s is unbounded: `choose` can repeat a cycle until the score is "
                   "as %s as it likes",
                   game->is_negated ? "min_expect" : "max_expect",
                   game->is_negated ? "low" : "high");
}

bool pb_game_find_statuses(bool *needs_exact_run, pb_game *game, pb_context *ctx)
{
    *needs_exact_run = false;
    memset(game->statuses, PB_STATUS_OPEN, pb_chain_size(game->chain));
    pb_subgame subgame;
    bool ok = pb_subgame_init(&subgame, game, ctx);
    for (size_t component = 0; ok && component < game->components->count; component++)
        ok = classify_component(&subgame, component, ctx);
    if (ok && game->statuses[0] == PB_STATUS_ENDLESS)
        ok = refuse_endless(game, ctx);
    ok = ok && pb_game_find_unbounded(needs_exact_run, &subgame, ctx);
    if (ok && game->statuses[0] == PB_STATUS_UNBOUNDED)
        ok = refuse_unbounded(game, ctx);
    pb_subgame_clear(&subgame, ctx);
    return ok;
}
