/* Approximate strategy iteration on one board, in machine floats.
 *
 * Nothing here is trusted. The choices only seed the exact iteration, and the values become bounds
 * only once they have been checked. So that they pass, every step pays a bias that is a
 * little larger than the rounding errors. */
#ifndef PB_ENGINE_GAME_ESTIMATE_H
#define PB_ENGINE_GAME_ESTIMATE_H

#include <float.h>
#include <math.h>

#include "engine/game/board.h"
#include "engine/plan.h"

typedef long double pb_real;

/* At least twice the relative error of a rounding, whichever format long double has. */
#define PB_REAL_EPSILON (LDBL_EPSILON > 0x1p-63L ? LDBL_EPSILON : 0x1p-63L)

/* Within 3 epsilons of numerator / denominator; NaN where that is so large or so small that a
 * product of two could leave the range. */
pb_real pb_real_ratio(const fmpz_t numerator, const fmpz_t denominator);

/* Bounds the error of a weighted sum of `count` values and payoffs, relative to the same sum of
 * their sizes (proofs/games.md, lemma 8). */
static inline pb_real pb_step_error(size_t count)
{
    return (pb_real)(count + 8) * PB_REAL_EPSILON;
}

/* Above any error from underflow in such a sum, and far above the slow subnormal numbers. */
static inline pb_real pb_underflow_allowance(void)
{
    return sqrtl(LDBL_MIN);
}

/* The factors of the equations of the current choices. */
typedef struct {
    bool is_current;
    pb_plan plan;
    pb_real *lower, *upper, *pivots, *by_rank;
} pb_real_factors;

typedef struct {
    pb_board *board;
    pb_real *chances; /* like the chain's weights */

    /* Set by the caller. */
    pb_real *gains;       /* by edge: its payoff plus, for an exit, the value of where it leads */
    pb_real largest_gain; /* in size, and no less than either part of one */
    pb_real ceiling;      /* a value above it shows that the iteration has broken down */

    pb_real *values; /* by node */
    pb_real bias;

    PB_VECTOR(pb_real) forms;
    pb_real_factors factors;
} pb_estimate;

/* It must be cleared even if this fails. */
bool pb_estimate_init(pb_estimate *estimate, pb_board *board, pb_context *ctx);
void pb_estimate_clear(pb_estimate *estimate, pb_context *ctx);

/* To be called when the board has changed. */
void pb_estimate_restart(pb_estimate *estimate);

/* Gives every decision its best edge by the values at hand. */
void pb_estimate_choose(pb_estimate *estimate);

/* Points the leader's choices towards the better exits. Spoils the values. */
void pb_estimate_head_for_exits(pb_estimate *estimate);

/* Improves the choices and sets the values, starting from the ones at hand. The bias has the sign
 * of `margin`, and is at least that many times the rounding error of a step. A positive bias leaves
 * the rival's choices as they are. `solved` is false if the iteration broke down. */
bool pb_estimate_solve(bool *solved, pb_estimate *estimate, pb_real margin, pb_context *ctx);

/* Sets `loses` only if it has proved that every end component of the board has a negative mean
 * payoff or no payoffs at all, whatever both players do. Spoils the board. */
bool pb_estimate_drift(bool *loses, pb_estimate *estimate, pb_context *ctx);

/* For estimate.c: the values under the current choices, after pb_board_order. They are not
 * finite if a run can stay on the board for ever. */
enum { PB_MOST_ESTIMATED_HUBS = 8 };
bool pb_estimate_evaluate(pb_estimate *estimate, pb_context *ctx);
void pb_real_factors_clear(pb_real_factors *factors, pb_context *ctx);

static inline pb_real pb_estimate_chance(const pb_estimate *estimate, const pb_node *node,
                                         uint32_t edge)
{
    if (node->role != PB_ROLE_CHANCE)
        return 1;
    return estimate->chances[node->row->first + (edge - node->first)];
}

#endif
