/* Approximate strategy iteration on one subgame, in machine floats.
 *
 * Nothing here is trusted. The choices only seed the exact iteration, and the values become bounds
 * only once they have been checked. So that they pass, every step pays a bias that is a
 * little larger than the rounding errors. */
#ifndef PB_ENGINE_GAME_FLOAT_ITERATION_H
#define PB_ENGINE_GAME_FLOAT_ITERATION_H

#include "engine/game/estimate.h"

/* Gives every decision its best edge by the values at hand. */
void pb_game_estimate_choose(pb_game_estimate *estimate);

/* Improves the choices and sets the values, starting from the ones at hand. The bias has the sign
 * of `margin`, and is at least that many times the rounding error of a step. A positive bias leaves
 * the rival's choices as they are. `solved` is false if the iteration broke down. */
bool pb_game_estimate_solve(bool *solved, pb_game_estimate *estimate, pb_real margin,
                            pb_context *ctx);

#endif
