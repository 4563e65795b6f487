/* One query about a chain with decisions. */
#ifndef PB_ENGINE_GAME_GAME_H
#define PB_ENGINE_GAME_GAME_H

#include "chain/components.h"
#include "chain/query.h"
#include "number/source.h"

typedef struct pb_game pb_game;

/* state.h explains the roles. */
typedef enum { PB_ROLE_CHANCE, PB_ROLE_LEADER, PB_ROLE_RIVAL } pb_role;

static inline pb_role pb_role_of(pb_state_kind kind, pb_state_kind leader)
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

/* Borrows all three. Fails with PB_NO_ANSWER if the query has no optimal value. */
pb_game *pb_game_new(const pb_chain *chain, const pb_components *components, const pb_query *query,
                     pb_context *ctx);
void pb_game_free(pb_game *game, pb_context *ctx);

pb_shape pb_game_shape(const pb_game *game);
bool pb_game_exact(fmpq_t value, pb_game *game, pb_context *ctx);

/* Needs no exact run, and leaves tied actions unresolved. */
bool pb_game_enclose(arb_t value, pb_game *game, slong bits, pb_context *ctx);

/* Optimal play for both sides, from the exact run: by state, the index of the edge that a decision
 * takes. The chain without decisions that this leaves has the same answer from its start; states
 * that it cannot reach may never end. The game owns the array. */
const uint32_t *pb_game_strategy(pb_game *game, pb_context *ctx);

typedef enum { PB_STANDING_FINITE, PB_STANDING_ENDLESS, PB_STANDING_BOUNDLESS } pb_standing;

/* The whole of a solved game, as the leader sees it. The two arrays are the caller's, by state. */
typedef struct {
    uint8_t *standings;
    uint32_t *strategy;

    /* Gets each finite state's value, and for a boundless one the potential under which its cycle
     * was seen to earn. A later call for a state replaces an earlier one. */
    bool (*keep)(void *keeper, pb_state state, const fmpz_t numerator, const fmpz_t denominator,
                 pb_context *ctx);
    void *keeper;
} pb_game_atlas;

/* Solves every state exactly, even those that the start's value does not rest on. */
bool pb_game_chart(pb_game_atlas *atlas, const pb_chain *chain, const pb_components *components,
                   const pb_query *query, pb_context *ctx);

#endif
