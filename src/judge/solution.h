/* Runs somebody's program on inputs, with no shell and within limits.
 *
 * A watchdog process starts each run, and kills whatever is left of it when it ends, when it passes
 * a limit, or when the caller dies in any way. So no signal handler is needed. */
#ifndef PB_JUDGE_SOLUTION_H
#define PB_JUDGE_SOLUTION_H

#include "base/text.h"
#include "problem/problem.h"

enum { PB_DEFAULT_TIME_LIMIT = 2, PB_DEFAULT_OUTPUT_LIMIT = 64 << 20 };

typedef struct {
    char *const *command; /* ends with NULL; borrowed */
    double seconds;       /* on the wall clock */
    size_t output_bytes;
} pb_solution_options;

typedef enum {
    PB_SOLUTION_FINISHED, /* with the status 0 */
    PB_SOLUTION_FAILED,   /* with another status */
    PB_SOLUTION_KILLED,   /* by a signal */
    PB_SOLUTION_TOO_SLOW,
    PB_SOLUTION_TOO_LONG, /* its output is */
} pb_solution_ending;

typedef struct {
    pb_solution_ending ending;
    int code; /* the status or the signal */
    double seconds;
    pb_text output;
    pb_text errors; /* the last few kilobytes of standard error */
} pb_solution_run;

typedef struct pb_solution pb_solution;

/* This forks, so it is best called early. One thread at a time may use a solution. */
pb_solution *pb_solution_open(const pb_solution_options *options, pb_context *ctx);
void pb_solution_close(pb_solution *solution, pb_context *ctx);

static inline pb_solution_run pb_solution_run_empty(pb_context *ctx)
{
    return (pb_solution_run){.output = pb_text_empty(ctx), .errors = pb_text_empty(ctx)};
}

void pb_solution_run_clear(pb_solution_run *run);

/* Overwrites `run`. A command that cannot be started is PB_BAD_CALL; whatever else the program does
 * is no failure. */
bool pb_solution_execute(pb_solution_run *run, pb_solution *solution, pb_input input,
                         pb_context *ctx);

/* Appends "exit status 3", "killed by signal 11 (Segmentation fault)" or the limit passed. */
void pb_solution_describe(pb_text *out, const pb_solution *solution, const pb_solution_run *run);

#endif
