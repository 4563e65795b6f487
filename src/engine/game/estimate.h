/* The approximate values of a subgame's nodes under its current choices, in machine floats. */
#ifndef PB_ENGINE_GAME_ESTIMATE_H
#define PB_ENGINE_GAME_ESTIMATE_H

#include <float.h>
#include <math.h>

#include "engine/factors.h"
#include "engine/game/subgame.h"

typedef long double pb_real;

/* At least twice the relative error of a rounding, whichever format long double has. */
#define PB_REAL_EPSILON (LDBL_EPSILON > 0x1p-63L ? LDBL_EPSILON : 0x1p-63L)

/* Within 3 epsilons of numerator / denominator; NaN where that is so large or so small that a
 * product of two could leave the range. */
pb_real pb_real_ratio(const fmpz_t numerator, const fmpz_t denominator);

/* Bounds the error of a weighted sum of `count` values and increments, relative to the same sum of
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

typedef struct {
    pb_subgame *subgame;
    pb_real *chances; /* like the chain's weights */

    /* Set by the caller. */
    pb_real *constants; /* by edge: its increment plus, for an exit, the value of where it leads */
    pb_real largest_constant; /* in size, and no less than either part of one */
    pb_real ceiling;          /* a value above it shows that the iteration has broken down */

    pb_real *values; /* by node */
    pb_real bias;

    PB_VECTOR(pb_real) forms;

    /* The elimination of the equations of the choices, while these stay as they are. */
    bool is_factored;
    pb_plan plan;
    pb_field field;
    pb_factors factors;
} pb_game_estimate;

/* It must be cleared even if this fails. */
bool pb_game_estimate_init(pb_game_estimate *estimate, pb_subgame *subgame, pb_context *ctx);
void pb_game_estimate_clear(pb_game_estimate *estimate, pb_context *ctx);

/* To be called when the subgame has changed. */
void pb_game_estimate_restart(pb_game_estimate *estimate);

/* Sets the values, after pb_subgame_order. They are not
 * finite if a run can stay on the subgame for ever. */
enum { PB_MOST_ESTIMATED_CUTPOINTS = 8 };
bool pb_game_estimate_evaluate(pb_game_estimate *estimate, pb_context *ctx);

static inline pb_real pb_game_estimate_chance(const pb_game_estimate *estimate,
                                              const pb_subgame_node *node, uint32_t edge)
{
    if (node->role != PB_ROLE_CHANCE)
        return 1;
    return estimate->chances[node->row->first + (edge - node->first)];
}

#endif
