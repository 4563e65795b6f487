/* What the files behind engine/game/game.h share. proofs/games.md says why the method is right.
 *
 * Every query is put in one form: the leader maximises the expected payoff and must make the
 * process end, and the rival minimises it. For an expectation the leader is `choose`, and
 * min_expect negates the payoffs. For a probability the leader is whoever wants the event. */
#ifndef PB_ENGINE_GAME_STATE_H
#define PB_ENGINE_GAME_STATE_H

#include "engine/game/game.h"

/* What is known of a state's value before the arithmetic. The first five are in rising order. */
typedef enum {
    PB_VERDICT_ENDLESS, /* the leader cannot make sure that the process ends */
    PB_VERDICT_ZERO,
    PB_VERDICT_OPEN, /* a number that has to be computed */
    PB_VERDICT_ONE,
    PB_VERDICT_UNBOUNDED,
    PB_VERDICT_UNNEEDED, /* no path of open states leads here from the start */
} pb_game_verdict;

struct pb_game {
    const pb_chain *chain;
    const pb_components *components;
    const pb_query *query;
    const pb_game_atlas *atlas; /* or NULL, if only the start's value is wanted */

    pb_state_kind leader;
    bool is_negated;
    fmpq *payoffs; /* by reward, as the leader sees them */
    size_t payoff_count;
    size_t most_states, most_edges; /* of a component */

    uint8_t *verdicts;  /* by state */
    bool *may_earn;     /* by component: it may have a cycle that gains, or a fair gamble */
    uint32_t *strategy; /* by state; the leader's makes the process end, until the exact run */

    bool is_solved;
    fmpq_t value; /* as the leader sees it */
    uint64_t unspent_work;
};

static inline pb_role pb_game_role(const pb_game *game, pb_state_kind kind)
{
    return pb_role_of(kind, game->leader);
}

/* Whether an open state may move to `target`. Only a decision has edges that are barred. */
static inline bool pb_game_allows(const pb_game *game, pb_state target)
{
    return game->verdicts[target] != PB_VERDICT_ENDLESS &&
           game->verdicts[target] != PB_VERDICT_UNBOUNDED;
}

/* pb_spend, for callers that count a few steps at a time. */
static inline bool pb_game_spend(pb_game *game, uint64_t steps, pb_context *ctx)
{
    enum { BATCH = 1 << 14 };
    game->unspent_work += steps;
    if (game->unspent_work < BATCH)
        return true;
    steps = game->unspent_work;
    game->unspent_work = 0;
    return pb_spend(ctx, steps);
}

/* The state of a component that has one state and no loop; otherwise PB_NO_STATE. */
static inline pb_state pb_game_lone_state(const pb_game *game, size_t component)
{
    const uint32_t *first = game->components->first + component;
    if (first[1] - first[0] > 1)
        return PB_NO_STATE;
    pb_state state = game->components->states[first[0]];
    pb_edges edges = pb_chain_edges(game->chain, state);
    for (size_t k = 0; k < edges.count; k++)
        if (edges.targets[k] == state)
            return PB_NO_STATE;
    return state;
}

/* What the query pays at an ending, before any negation; NULL for nothing. */
const fmpq *pb_game_ending(const pb_game *game, pb_state state);

/* Sets the verdicts, `may_earn` and a first strategy, or refuses the query. `needs_exact_run` tells
 * that only the exact run can decide whether the query is to be refused. */
bool pb_game_find_verdicts(bool *needs_exact_run, pb_game *game, pb_context *ctx);

/* These compute the value of an open start state, as the leader sees it. The exact run also sets
 * the strategy. The rounded run is within 2^-bits of the value. */
bool pb_game_run_exact(fmpq_t value, pb_game *game, pb_context *ctx);
bool pb_game_run_rounded(arb_t value, pb_game *game, slong bits, pb_context *ctx);

/* The quickest enclosure, at a fixed precision. `found` is false if that does not suffice. */
bool pb_game_run_floats(bool *found, arb_t value, pb_game *game, pb_context *ctx);

#endif
