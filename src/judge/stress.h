/* Looks for an input on which somebody's solution fails, and shrinks it. */
#ifndef PB_JUDGE_STRESS_H
#define PB_JUDGE_STRESS_H

#include "judge/outputs/check.h"
#include "judge/property.h"
#include "judge/solution.h"

typedef struct {
    const pb_problem *problem;
    pb_solve_options solving;
    const pb_form_override *override;
    pb_solution *solution;

    pb_input *given; /* are sorted by length; with none, inputs are generated */
    size_t given_count;
    pb_generator_options generating;
    pb_property_effort effort;
} pb_stress_options;

typedef enum {
    PB_STRESS_PASSED,
    PB_STRESS_WRONG,
    PB_STRESS_CRASHED,
    PB_STRESS_TOO_SLOW,
    PB_STRESS_TOO_LONG,
} pb_stress_result;

/* The solution on one input. */
typedef struct {
    pb_stress_result result;
    pb_text expected;
    pb_solution_run run;
    pb_verdict verdict;
} pb_stress_trial;

typedef struct {
    pb_stress_options options;
    pb_generator *generator;
    pb_property_findings findings;
    pb_stress_trial failure; /* on the counterexample; PB_STRESS_PASSED if there is none */
    const char *origin;      /* the name of the given input that failed, or NULL */
} pb_stress;

/* The options' pointers are borrowed. `stress` must be cleared even if this fails. */
bool pb_stress_search(pb_stress *stress, const pb_stress_options *options, pb_context *ctx);

/* For a stress test that has a failure. It still has one if this fails. */
bool pb_stress_shrink(pb_stress *stress, pb_context *ctx);
void pb_stress_clear(pb_stress *stress, pb_context *ctx);

#endif
