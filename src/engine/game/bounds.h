/* Rigorous bounds on every open state's value, in machine floats.
 *
 * A state outside a cycle takes one step from its successors' bounds, rounded outwards. In a cycle
 * the bounds are estimated, and then that same step checks them: it must raise every lower bound
 * and no upper bound (proofs/games.md, lemma 7). */
#ifndef PB_ENGINE_GAME_BOUNDS_H
#define PB_ENGINE_GAME_BOUNDS_H

#include "engine/game/state.h"

/* The quickest enclosures, at a fixed precision. `found` is false if that does not suffice. */
bool pb_game_bound_states(bool *found, arb_ptr values, const pb_state *states, size_t count,
                          pb_game *game, pb_context *ctx);

#endif
