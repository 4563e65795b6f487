/* A solver is never used on trust: the planner takes it only when it is asked for by name, and
 * pb_admit_solver is what asks for it after a comparison with the process. */
#ifndef PB_CROSSCHECK_SOLVER_COMPARISON_H
#define PB_CROSSCHECK_SOLVER_COMPARISON_H

#include "judge/inputs/sizes.h"

typedef struct {
    const pb_input *given; /* these are compared too, as far as they are cheap */
    size_t given_count;
    const pb_generator_options *narrowed; /* for want of any other valid input; may be NULL */
    bool is_for_every_form;               /* and not only for that of the solving options */
    bool has_passed_generated;            /* in an earlier call */
    bool is_thorough;    /* it takes longer, and simulates a given input that is too costly */
    bool is_given_whole; /* a given input has the call's limits */
} pb_solver_plan;

typedef enum {
    PB_SOLVER_NOT_COMPARED, /* there is none, or the caller has chosen the route */
    PB_SOLVER_AGREES,
    PB_SOLVER_DIFFERS,
    PB_SOLVER_DOUBTED,  /* it is far from a simulated mean */
    PB_SOLVER_UNTESTED, /* the process says nothing about any input */
} pb_solver_status;

typedef struct {
    size_t solved, simulated; /* inputs on which the solver agrees */
    size_t runs;              /* of the simulations */
    pb_text obstacle;         /* why the last input that was left was not simulated */
} pb_solver_tally;

typedef struct {
    pb_solver_status status;
    pb_solver_tally generated, given;
    const struct pb_program *program; /* whose items the sizes are of */
    pb_sizes sizes;                   /* of the generated inputs that were solved */
    pb_text size_clause;              /* from pb_sizes_describe */

    /* Unless it agrees. An output is empty where there is none to show. */
    pb_text input, process_output, solver_output, difference;
    pb_text message; /* with all of these */
} pb_solver_comparison;

/* A solver that is wrong is a result, and not a failure. The work is fixed, and not the call's. The
 * comparison must be cleared even if this fails. */
bool pb_compare_solver(pb_solver_comparison *comparison, const pb_problem *problem,
                       pb_solve_options options, pb_solver_plan plan, pb_context *ctx);
void pb_solver_comparison_clear(pb_solver_comparison *comparison, pb_context *ctx);

/* Sets the route to the solver if it agrees, and otherwise fails with the comparison's message.
 * Does nothing where there is no comparison. `is_general` may be NULL; it is set if generated
 * inputs have passed, so that the result is not only about the given ones. */
bool pb_admit_solver(pb_solve_options *options, bool *is_general, const pb_problem *problem,
                     pb_solver_plan plan, pb_context *ctx);

#endif
