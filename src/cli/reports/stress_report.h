/* What `stress` has found, for people and as JSON. */
#ifndef PB_CLI_REPORTS_STRESS_REPORT_H
#define PB_CLI_REPORTS_STRESS_REPORT_H

#include "cli/call.h"
#include "judge/outputs/check.h"
#include "judge/solution.h"

typedef enum {
    PB_TRIAL_PASSED,
    PB_TRIAL_WRONG,
    PB_TRIAL_CRASHED,
    PB_TRIAL_TOO_SLOW,
    PB_TRIAL_TOO_LONG,
    PB_TRIAL_VOID, /* the input has no answer, or none within the limits */
} pb_trial_result;

/* A solution on one input. */
typedef struct {
    pb_trial_result result;
    pb_text expected;
    pb_solution_run run;
    pb_verdict verdict;
} pb_trial;

typedef struct {
    size_t passed, replaced;
    pb_trial failure; /* its result is PB_TRIAL_PASSED if there is none */
    pb_input input;
    const char *origin; /* the name of the given input that failed, or NULL */
    bool is_shrunk, is_minimal;
} pb_stress_findings;

void pb_write_stress_report(pb_text *out, const pb_stress_findings *findings,
                            const pb_solution *solution, const pb_call *call);

#endif
