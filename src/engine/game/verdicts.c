/* Settles, from the end of the process backwards, which states have a value of 0 or 1, no value or
 * an unbounded one. What stays open is a game in which the leader can make every run end. */
#include <string.h>

#include "engine/game/graph.h"
#include "engine/game/iteration.h"

static bool is_probability(const pb_game *game)
{
    return game->query->statistic == PB_PROBABILITY;
}

static pb_game_verdict judge_ending(const pb_game *game, pb_state state)
{
    if (!is_probability(game))
        return PB_VERDICT_OPEN;
    return pb_game_ending(game, state) ? PB_VERDICT_ONE : PB_VERDICT_ZERO;
}

/* A state whose successors all have their verdicts. */
static pb_game_verdict judge_lone_state(pb_game *game, pb_state state)
{
    pb_edges edges = pb_chain_edges(game->chain, state);
    if (!edges.count)
        return judge_ending(game, state);
    uint32_t worst = 0, best = 0;
    pb_game_verdict lowest = game->verdicts[edges.targets[0]], highest = lowest;
    for (uint32_t k = 1; k < edges.count; k++) {
        pb_game_verdict verdict = game->verdicts[edges.targets[k]];
        if (verdict < lowest)
            lowest = verdict, worst = k;
        if (verdict > highest)
            highest = verdict, best = k;
    }
    pb_role role = pb_game_role(game, edges.row->kind);
    if (role == PB_ROLE_CHANCE)
        return lowest == highest || lowest == PB_VERDICT_ENDLESS ? lowest : PB_VERDICT_OPEN;
    game->strategy[state] = role == PB_ROLE_LEADER ? best : worst;
    return role == PB_ROLE_LEADER ? highest : lowest;
}

/* Exits to states with a verdict below `least` lose, and the others win. */
static void mark_exits(pb_board *board, pb_game_verdict least)
{
    for (uint32_t e = 0; e < board->edge_count; e++) {
        pb_edge *edge = &board->edges[e];
        if (edge->kind != PB_EDGE_INNER)
            edge->kind =
                board->game->verdicts[edge->target] >= least ? PB_EDGE_EXIT : PB_EDGE_LOSING_EXIT;
    }
}

static void give_verdict(const pb_board *board, pb_side side, pb_game_verdict verdict)
{
    for (uint32_t i = 0; i < board->size; i++)
        if (board->nodes[i].side == side)
            board->game->verdicts[board->nodes[i].state] = verdict;
}

static void save_winning_choices(const pb_board *board)
{
    for (uint32_t i = 0; i < board->size; i++)
        if (board->nodes[i].side == PB_SIDE_WON && board->nodes[i].role == PB_ROLE_LEADER)
            pb_board_save_choice(board, &board->nodes[i]);
}

static bool judge_probabilities(pb_board *board, pb_context *ctx)
{
    mark_exits(board, PB_VERDICT_OPEN);
    pb_board_attract(board, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    save_winning_choices(board);
    give_verdict(board, PB_SIDE_UNDECIDED, PB_VERDICT_ZERO);
    /* Where the value is 0, the rival keeps it so. */
    for (uint32_t i = 0; i < board->size; i++)
        if (board->nodes[i].side == PB_SIDE_UNDECIDED && board->nodes[i].role == PB_ROLE_RIVAL)
            judge_lone_state(board->game, board->nodes[i].state);

    mark_exits(board, PB_VERDICT_ONE);
    if (!pb_board_win_surely(board, PB_ROLE_LEADER, PB_HOLD_NOBODY, ctx))
        return false;
    save_winning_choices(board);
    give_verdict(board, PB_SIDE_WON, PB_VERDICT_ONE);
    return true;
}

static bool judge_ending_surely(pb_board *board, pb_context *ctx)
{
    mark_exits(board, PB_VERDICT_OPEN);
    if (!pb_board_win_surely(board, PB_ROLE_LEADER, PB_HOLD_NOBODY, ctx))
        return false;
    save_winning_choices(board);
    give_verdict(board, PB_SIDE_LOST, PB_VERDICT_ENDLESS);
    return true;
}

static bool judge_component(pb_board *board, size_t component, pb_context *ctx)
{
    pb_game *game = board->game;
    pb_state lone = pb_game_lone_state(game, component);
    if (lone != PB_NO_STATE) {
        game->verdicts[lone] = judge_lone_state(game, lone);
        return pb_game_spend(game, 1 + pb_chain_row(game->chain, lone)->edge_count, ctx);
    }
    pb_board_load(board, component);
    return pb_game_spend(game, 4 * (uint64_t)board->edge_count, ctx) &&
           (is_probability(game) ? judge_probabilities(board, ctx)
                                 : judge_ending_surely(board, ctx));
}

typedef struct {
    pb_evaluation evaluation;
    pb_estimate estimate;
    fmpz_t unit;
    bool any_unbounded, rival_may_earn;
} bound_search;

static bool has_kept_earning(const pb_board *board)
{
    for (uint32_t e = 0; e < board->edge_count; e++)
        if (board->edges[e].is_kept && fmpq_sgn(&board->game->payoffs[board->edges[e].reward]) > 0)
            return true;
    return false;
}

static bool find_earning(bool *may_earn, bound_search *search, pb_context *ctx)
{
    pb_board *board = search->evaluation.board;
    for (uint32_t e = 0; e < board->edge_count; e++)
        board->edges[e].is_kept = board->edges[e].kind == PB_EDGE_INNER;
    if (has_kept_earning(board) && !pb_board_keep_end_components(NULL, board, ctx))
        return false;
    *may_earn = has_kept_earning(board);
    if (!*may_earn)
        return true;
    bool loses;
    if ((!search->estimate.board && !pb_estimate_init(&search->estimate, board, ctx)) ||
        !pb_estimate_drift(&loses, &search->estimate, ctx))
        return false;
    *may_earn = !loses;
    pb_board_load(board, board->component);
    return true;
}

/* A positive probability of an unbounded value is an unbounded value. */
static void spread_unbounded(pb_board *board, size_t component)
{
    pb_board_load(board, component);
    mark_exits(board, PB_VERDICT_UNBOUNDED);
    pb_board_attract(board, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    give_verdict(board, PB_SIDE_WON, PB_VERDICT_UNBOUNDED);
}

static bool keep_potentials(const pb_evaluation *evaluation, fmpz_t unit, pb_context *ctx)
{
    const pb_board *board = evaluation->board;
    const pb_game_atlas *atlas = board->game->atlas;
    bool ok = true;
    fmpz_mul(unit, unit, evaluation->denominator);
    for (uint32_t i = 0; ok && atlas && i < board->size; i++)
        ok = atlas->keep(atlas->keeper, board->nodes[i].state, &evaluation->values[i], unit, ctx);
    return ok;
}

/* Whether a value is bounded does not depend on the values at the exits, so these count as 0. */
static bool find_unbounded_nodes(bool *found, bound_search *search, pb_context *ctx)
{
    pb_evaluation *evaluation = &search->evaluation;
    const pb_board *board = evaluation->board;
    const fmpq *payoffs = board->game->payoffs;
    fmpz *unit = search->unit;
    fmpz_one(unit);
    for (uint32_t e = 0; e < board->edge_count; e++)
        pb_include_divisor(unit, fmpq_denref(&payoffs[board->edges[e].reward]));
    if (!pb_expect_memory((double)board->edge_count * (double)fmpz_size(unit) * sizeof(ulong),
                          "the payoffs of a cycle", ctx))
        return false;
    for (uint32_t e = 0; e < board->edge_count; e++) {
        const fmpq *payoff = &payoffs[board->edges[e].reward];
        fmpz_divexact(&evaluation->gains[e], unit, fmpq_denref(payoff));
        fmpz_mul(&evaluation->gains[e], &evaluation->gains[e], fmpq_numref(payoff));
    }
    bool is_bounded;
    if (!pb_guess_strategies(&search->estimate, evaluation, ctx) ||
        !pb_iterate_strategies(&is_bounded, evaluation, ctx) ||
        !keep_potentials(evaluation, unit, ctx))
        return false;
    *found = !is_bounded;
    return *found || pb_find_fair_gamble(found, evaluation, false, ctx);
}

static bool judge_boundedness(bound_search *search, size_t component, pb_context *ctx)
{
    pb_board *board = search->evaluation.board;
    pb_game *game = board->game;
    if (!search->any_unbounded && pb_game_lone_state(game, component) != PB_NO_STATE)
        return true;
    for (bool found = true; found;) {
        if (search->any_unbounded)
            spread_unbounded(board, component);
        pb_board_load(board, component);
        if (!pb_game_spend(game, 4 * (uint64_t)board->edge_count, ctx) ||
            !find_earning(&game->may_earn[component], search, ctx))
            return false;
        if (!game->may_earn[component])
            return true;
        if (!find_unbounded_nodes(&found, search, ctx))
            return false;
        give_verdict(board, PB_SIDE_LOST, PB_VERDICT_UNBOUNDED);
        search->any_unbounded |= found;
    }
    search->rival_may_earn |= board->has_rival;
    return true;
}

static bool find_unbounded(bool *rival_may_earn, pb_board *board, pb_context *ctx)
{
    const pb_game *game = board->game;
    bool any_earns = false;
    for (size_t reward = 0; reward < game->payoff_count; reward++)
        any_earns |= fmpq_sgn(&game->payoffs[reward]) > 0;
    if (!any_earns)
        return true;
    bound_search search = {0};
    bool ok = pb_evaluation_init(&search.evaluation, board, ctx);
    for (size_t component = 0; ok && component < game->components->count; component++)
        ok = judge_boundedness(&search, component, ctx);
    pb_estimate_clear(&search.estimate, ctx);
    pb_evaluation_clear(&search.evaluation, ctx);
    fmpz_clear(search.unit);
    *rival_may_earn = search.rival_may_earn;
    return ok;
}

static bool drop_unneeded(pb_game *game, pb_context *ctx)
{
    size_t size = pb_chain_size(game->chain), open = 0;
    for (size_t state = 0; state < size; state++)
        open += game->verdicts[state] == PB_VERDICT_OPEN;
    if (open == size || game->verdicts[0] != PB_VERDICT_OPEN)
        return true;
    pb_state *queue = PB_NEW(pb_state, open, ctx);
    if (!queue)
        return false;
    for (size_t state = 1; state < size; state++)
        if (game->verdicts[state] == PB_VERDICT_OPEN)
            game->verdicts[state] = PB_VERDICT_UNNEEDED;
    for (size_t done = 0, queued = 1; done < queued; done++) {
        pb_edges edges = pb_chain_edges(game->chain, queue[done]);
        for (size_t k = 0; k < edges.count; k++) {
            if (game->verdicts[edges.targets[k]] == PB_VERDICT_UNNEEDED) {
                game->verdicts[edges.targets[k]] = PB_VERDICT_OPEN;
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
                   "the optimum of %s is unbounded: `choose` can repeat a cycle until the total is "
                   "as %s as it likes",
                   game->is_negated ? "min_expect" : "max_expect",
                   game->is_negated ? "low" : "high");
}

bool pb_game_find_verdicts(bool *needs_exact_run, pb_game *game, pb_context *ctx)
{
    *needs_exact_run = false;
    memset(game->verdicts, PB_VERDICT_OPEN, pb_chain_size(game->chain));
    pb_board board;
    bool ok = pb_board_init(&board, game, ctx);
    for (size_t component = 0; ok && component < game->components->count; component++)
        ok = judge_component(&board, component, ctx);
    if (ok && game->verdicts[0] == PB_VERDICT_ENDLESS)
        ok = refuse_endless(game, ctx);
    ok = ok && find_unbounded(needs_exact_run, &board, ctx);
    if (ok && game->verdicts[0] == PB_VERDICT_UNBOUNDED)
        ok = refuse_unbounded(game, ctx);
    pb_board_clear(&board, ctx);
    return ok && (game->atlas || drop_unneeded(game, ctx));
}
