/* Settles, from the end of the process backwards, which states have a value of 0 or 1, no value or
 * an unbounded one. What stays open is a game in which the leader can make every run end. */
#ifndef PB_ENGINE_GAME_QUALITATIVE_H
#define PB_ENGINE_GAME_QUALITATIVE_H

#include "engine/game/state.h"

/* Sets the statuses, `may_grow` and a first strategy, or refuses the query. `needs_exact_run` tells
 * that only the exact run can decide whether the query is to be refused. */
bool pb_game_find_statuses(bool *needs_exact_run, pb_game *game, pb_context *ctx);

/* Drops the open states that no path of open states leads to from the wanted ones, which are at
 * least one. */
bool pb_game_keep_needed(pb_game *game, const pb_state *wanted, size_t count, pb_context *ctx);

#endif
