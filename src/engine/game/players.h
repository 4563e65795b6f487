/* The players of a query. proofs/games.md says why the method of this folder is right.
 *
 * Every query is put in one form: the leader maximises the expected score and must make the
 * process end, and the rival minimises it. For an expectation the leader is `choose`, and
 * min_expect negates the score. For a probability the leader is whoever wants the event. */
#ifndef PB_ENGINE_GAME_PLAYERS_H
#define PB_ENGINE_GAME_PLAYERS_H

#include "chain/query.h"

typedef enum { PB_ROLE_CHANCE, PB_ROLE_LEADER, PB_ROLE_RIVAL } pb_game_role;

static inline pb_game_role pb_role_of(pb_state_kind kind, pb_state_kind leader)
{
    if (kind != PB_STATE_CHOOSE && kind != PB_STATE_OPPOSE)
        return PB_ROLE_CHANCE;
    return kind == leader ? PB_ROLE_LEADER : PB_ROLE_RIVAL;
}

static inline pb_state_kind pb_query_leader(const pb_query *query)
{
    return query->goal == PB_GOAL_MIN && query->statistic == PB_PROBABILITY ? PB_STATE_OPPOSE
                                                                            : PB_STATE_CHOOSE;
}

static inline bool pb_query_is_negated(const pb_query *query)
{
    return query->goal == PB_GOAL_MIN && query->statistic != PB_PROBABILITY;
}

typedef enum { PB_STANDING_FINITE, PB_STANDING_ENDLESS, PB_STANDING_BOUNDLESS } pb_standing;

/* The whole of a solved game, as the leader sees it. The two arrays are the caller's, by state. */
typedef struct {
    uint8_t *standings;
    uint32_t *strategy;

    /* Gets each finite state's value, and for a boundless one the potential under which its cycle
     * was seen to grow. A later call for a state replaces an earlier one. */
    bool (*keep)(void *data, pb_state state, const fmpz_t numerator, const fmpz_t denominator,
                 pb_context *ctx);
    void *data;
} pb_game_solution;

#endif
