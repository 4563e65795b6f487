/* Holds a solver to its process on one input after another. */
#ifndef PB_CROSSCHECK_SOLVER_TRIAL_H
#define PB_CROSSCHECK_SOLVER_TRIAL_H

#include "crosscheck/solver/transcript.h"
#include "problem/estimates.h"

/* The caller sets the first five, and the rest starts as all zeros. */
typedef struct {
    const pb_problem *problem;
    pb_solve_options options;
    bool is_for_every_form;
    uint64_t most_charge; /* for the solver's overhead on one input */
    pb_text difference;   /* the last that was found, or the solver's error */

    bool is_doubt;     /* it rests on a simulated mean, which rare runs may have moved */
    bool solver_fails; /* and has no output */

    /* A solver may fill tables of one size for every input, and of long numbers. */
    uint64_t overhead;
    bool is_measured, needs_residues;
    bool is_too_slow; /* for the first input that the process solves; `difference` says why */

    pb_simulation simulation;
} pb_solver_trial;

/* The process has the limits of `side`, and its failure is the function's. The solver has a few
 * times as much, and only a limit that it meets is a failure. */
bool pb_solver_try(bool *differs, pb_solver_trial *trial, pb_input input, pb_context *side);

/* Likewise with runs of the process for about `work` steps, and a solver that has `solver_work`. */
bool pb_solver_try_simulated(bool *differs, pb_solver_trial *trial, pb_input input, uint64_t work,
                             uint64_t solver_work, pb_context *side);

/* Appends the output of a route in the form that is asked for, or else why it has none. */
void pb_solver_trial_show(pb_text *out, const pb_solver_trial *trial, pb_route_kind route,
                          pb_input input, const pb_context *ctx);

#endif
