/* One query about a chain with decisions. */
#ifndef PB_ENGINE_GAME_GAME_H
#define PB_ENGINE_GAME_GAME_H

#include "chain/components.h"
#include "engine/game/players.h"
#include "number/source.h"

typedef struct pb_game pb_game;

/* Borrows all three. Fails with PB_NO_ANSWER if the query has no optimal value. */
pb_game *pb_game_new(const pb_chain *chain, const pb_components *components, const pb_query *query,
                     pb_context *ctx);

/* For this folder: the same with only the statuses found, and no state dropped. */
pb_game *pb_game_open(bool *needs_exact_run, const pb_chain *chain, const pb_components *components,
                      const pb_query *query, const pb_game_solution *solution, pb_context *ctx);
void pb_game_free(pb_game *game, pb_context *ctx);

pb_shape pb_game_shape(const pb_game *game);
bool pb_game_exact(fmpq_t value, pb_game *game, pb_context *ctx);

/* Needs no exact run, and leaves tied actions unresolved. */
bool pb_game_enclose(arb_t value, pb_game *game, slong bits, pb_context *ctx);

/* Optimal play for both sides, from the exact run: by state, the index of the edge that a decision
 * takes. The chain without decisions that this leaves has the same answer from its start; states
 * that it cannot reach may never end. The game owns the array. */
const uint32_t *pb_game_strategy(pb_game *game, pb_context *ctx);

/* Solves every state exactly, even those that the start's value does not rest on. */
bool pb_game_solve_all(pb_game_solution *solution, const pb_chain *chain,
                       const pb_components *components, const pb_query *query, pb_context *ctx);

#endif
