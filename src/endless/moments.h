/* Exact answers from an outline of decided paths.
 *
 * For a location and a monomial, the unknown is the mean of that monomial's sum over all visits to
 * the location. Putting an arc's new values into the monomial gives one equation for each unknown.
 * Only those that the question leads to are set up. */
#ifndef PB_ENDLESS_MOMENTS_H
#define PB_ENDLESS_MOMENTS_H

#include "endless/equations.h"
#include "endless/outline.h"

/* Builds the outline as the question needs it, and sets up and judges the equations. Fails with
 * PB_NO_ANSWER if the question has no value. `converges` is false if that cannot be told. */
bool pb_moments_set_up(bool *converges, pb_equations *equations, pb_outline *outline,
                       const pb_open_question *question);

/* Sets a scalar to the question's value, from equations that converge. */
bool pb_moments_solve(void *value, const pb_equations *equations, const pb_open_question *question,
                      pb_arithmetic *a);

/* Whether some run of a built outline can neither end nor be discarded. */
bool pb_outline_has_trap(bool *has_trap, pb_outline *outline);

#endif
