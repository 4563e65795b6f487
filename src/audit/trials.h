/* Measuring the float types, or a solution, on the cases of an input. */
#ifndef PB_AUDIT_TRIALS_H
#define PB_AUDIT_TRIALS_H

#include "audit/record.h"
#include "engine/engine.h"

/* float_trial.c. Adds a case to the record. `engine` is NULL if a solver gives the answers. */
bool pb_try_floats(pb_record *record, const pb_case *solved, pb_engine *engine, const pb_form *form,
                   pb_context *ctx);

/* solution_trial.c. The caller sets the first two, and the rest starts as all zeros. */
typedef struct {
    pb_record *record;
    pb_solution *solution;

    bool has_run;
    pb_solution_run run;
    pb_judge *judge;
    const pb_case *solved; /* that is being judged, with its form */
    const pb_form *form;
} pb_solution_trial;

/* Runs the solution when the first case has turned out to be within reach. */
bool pb_try_solution(pb_solution_trial *trial, const pb_case *solved, const pb_form *form,
                     pb_context *ctx);

/* After the last case. */
bool pb_finish_solution_trial(pb_solution_trial *trial, pb_context *ctx);
void pb_solution_trial_clear(pb_solution_trial *trial, pb_context *ctx);

/* The format that a solution's decimals reveal. All zeros is none seen. */
typedef struct {
    size_t decimals;
    slong places, digits; /* the most that any of them shows */
    bool is_fixed;        /* all show the same places */
} pb_print_format;

void pb_learn_format(pb_print_format *format, const pb_record *record);

/* Fills in the record's trials of printing and of computing. */
bool pb_split_errors(pb_record *record, const pb_print_format *format);

#endif
