/* Solves the components in order, in fractions or in fixed point.
 *
 * Fractions are not kept in lowest terms. The denominators that meet at a state nearly divide one
 * another, so their common multiple is cheap; the costly gcd with the numerator is taken only when
 * a denominator has doubled in length. In fixed point each component is solved exactly from the
 * rounded values at its exits, and adds one rounding to their error (proofs/games.md, lemma 6). */
#ifndef PB_ENGINE_GAME_VALUES_H
#define PB_ENGINE_GAME_VALUES_H

#include "engine/game/state.h"

/* These compute the value of an open start state, as the leader sees it. The exact run also sets
 * the strategy. The rounded run is within 2^-bits of the value. */
bool pb_game_run_exact(fmpq_t value, pb_game *game, pb_context *ctx);
bool pb_game_run_rounded(arb_t value, pb_game *game, slong bits, pb_context *ctx);

/* Of a state whose value the rounded run has given to the game's solution. */
void pb_game_enclose_rounded(arb_t value, const fmpz_t numerator, const fmpz_t denominator,
                             const pb_game *game, slong bits);

#endif
