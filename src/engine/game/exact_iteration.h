/* Exact strategy iteration on one subgame. */
#ifndef PB_ENGINE_GAME_EXACT_ITERATION_H
#define PB_ENGINE_GAME_EXACT_ITERATION_H

#include "engine/game/estimate.h"
#include "engine/game/evaluation.h"

/* Seeds the iteration of a large subgame with the choices that are best in floats. `estimate`
 * starts as all zeros and is set up on first use; the caller clears it. */
bool pb_guess_strategies(pb_game_estimate *estimate, const pb_game_evaluation *evaluation,
                         pb_context *ctx);

/* Improves the choices until neither player can, leaving their values in the evaluation. It stops
 * early if it finds nodes of unbounded value: they are marked PB_SIDE_LOST and `is_bounded` is
 * false. Only a component that may grow has such nodes. */
bool pb_iterate_strategies(bool *is_bounded, pb_game_evaluation *evaluation, pb_context *ctx);

/* After the iteration: looks for a fair gamble that the leader can repeat at will, and so stop when
 * as far ahead as it likes. Its nodes are marked PB_SIDE_LOST. The gamble may pass through the
 * rival's current choices only if `through_rival` is set. */
bool pb_find_fair_gamble(bool *found, pb_game_evaluation *evaluation, bool through_rival,
                         pb_context *ctx);

#endif
