/* What is known of a game so far: the data that the phases of its solution share. */
#ifndef PB_ENGINE_GAME_STATE_H
#define PB_ENGINE_GAME_STATE_H

#include "chain/components.h"
#include "engine/game/players.h"

/* What is known of a state's value before the arithmetic. The first five are in rising order. */
typedef enum {
    PB_STATUS_ENDLESS, /* the leader cannot make sure that the process ends */
    PB_STATUS_ZERO,
    PB_STATUS_OPEN, /* a number that has to be computed */
    PB_STATUS_ONE,
    PB_STATUS_UNBOUNDED,
    PB_STATUS_UNNEEDED, /* no path of open states leads here from one that is wanted */
} pb_game_status;

static inline pb_standing pb_standing_of(pb_game_status status)
{
    return status == PB_STATUS_ENDLESS     ? PB_STANDING_ENDLESS
           : status == PB_STATUS_UNBOUNDED ? PB_STANDING_BOUNDLESS
                                           : PB_STANDING_FINITE;
}

typedef struct pb_game {
    const pb_chain *chain;
    const pb_components *components;
    const pb_query *query;
    const pb_game_solution *solution; /* or NULL, if only the start's value is wanted */

    pb_state_kind leader;
    bool is_negated;
    fmpq *increments; /* by update, as the leader sees them */
    size_t update_count;
    size_t most_states, most_edges; /* of a component */

    uint8_t *statuses;  /* by state */
    bool *may_grow;     /* by component: it may have a cycle of positive mean, or a fair gamble */
    uint32_t *strategy; /* by state; the leader's makes the process end, until the exact run */

    bool is_solved;
    fmpq_t value; /* as the leader sees it */
    uint64_t unspent_work;
} pb_game;

static inline pb_game_role pb_game_role_of(const pb_game *game, pb_state_kind kind)
{
    return pb_role_of(kind, game->leader);
}

/* Whether an open state may move to `target`. Only a decision has edges that are barred. */
static inline bool pb_game_allows(const pb_game *game, pb_state target)
{
    return game->statuses[target] != PB_STATUS_ENDLESS &&
           game->statuses[target] != PB_STATUS_UNBOUNDED;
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
    const pb_state *states;
    if (pb_component_members(&states, game->components, component) > 1)
        return PB_NO_STATE;
    pb_state state = states[0];
    pb_edges edges = pb_chain_edges(game->chain, state);
    for (size_t k = 0; k < edges.count; k++)
        if (edges.targets[k] == state)
            return PB_NO_STATE;
    return state;
}

#endif
