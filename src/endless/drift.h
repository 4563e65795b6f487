/* Potentials: a linear function for each location of an outline, which falls on average with every
 * step. A linear program finds one, and gives each outcome a *jump*: the most that the potential
 * can rise with it. The jumps of each draw have a mean of at most -1.
 *
 * With the `rate` that goes with the jumps, exp(rate * (potential + steps / 2)) does not rise on
 * average either; see Endless.exponential_drift. */
#ifndef PB_ENDLESS_DRIFT_H
#define PB_ENDLESS_DRIFT_H

#include "endless/invariants.h"

/* All zeros is none. */
typedef struct {
    pb_poly *functions; /* by location */
    bool *is_safe;      /* by location: no arcs lead from it to a barrier's verdicts */
    fmpq rate;
} pb_potential;

void pb_potential_clear(pb_potential *potential, pb_context *ctx);

/* One that is never negative. Then the process ends with probability 1, and from any state the
 * steps that are left have a mean of at most the potential, by Endless.ranking_bounds_steps. Its
 * moments follow from Endless.ranking_bounds_tail. False only on failure. */
bool pb_find_ranking(pb_potential *ranking, pb_outline *o);

/* One that is at least 0 wherever the question at hand has one of these verdicts. The chance of
 * such a verdict is then at most exp(rate * potential), by Endless.barrier_bounds_chance. It is
 * made low at the start. Without one, the safe locations are still found. */
bool pb_find_barrier(pb_potential *barrier, pb_outline *o, unsigned verdicts);

/* Whether the process takes infinitely many steps on average, or may never end: some potential is
 * below 0 at the start and at no end, and its jumps have a mean of at most 0. */
bool pb_prove_slow(bool *is_slow, pb_outline *o);

/* Whether some multiple of the question's value is at least the run's steps less a constant. */
bool pb_prove_value_counts_steps(bool *counts_steps, pb_outline *o);

#endif
