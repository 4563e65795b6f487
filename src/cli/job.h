/* A problem and one input, as a command's operands PROBLEM [INPUT] and its options name them. */
#ifndef PB_CLI_JOB_H
#define PB_CLI_JOB_H

#include "cli/call.h"
#include "judge/inputs/generate.h"

typedef struct {
    pb_problem *problem;
    pb_solve_options options;
    const char *input_name;
    pb_text input;
} pb_job;

/* The job must be closed even if this fails. */
bool pb_job_open(pb_job *job, const pb_call *call, pb_context *ctx);
void pb_job_close(pb_job *job, pb_context *ctx);

/* The steps of pb_job_open, but for decoding the input. `path` is NULL if the call names none. */
bool pb_job_open_problem(pb_job *job, const pb_call *call, pb_context *ctx);
bool pb_job_read_input(pb_job *job, const pb_call *call, const char *path, pb_context *ctx);

/* Compares the model's solver with its process, unless --engine is given. Until then the job does
 * not use it. The first is for the job's own input; the second for any number that are given, or
 * for those that are generated with `generating`. */
bool pb_job_admit_solver(pb_job *job, const pb_form_override *form, pb_context *ctx);
bool pb_job_admit_solver_for(pb_job *job, const pb_form_override *form, const pb_input *given,
                             size_t count, const pb_generator_options *generating, pb_context *ctx);

pb_input pb_job_input(const pb_job *job);

/* On standard error, if the case has one. */
void pb_print_case_note(const pb_case *solved);

/* Visits the cases in order, and prints their notes. */
bool pb_job_solve(const pb_job *job, pb_case_visitor *visit, void *data, pb_context *ctx);

#endif
