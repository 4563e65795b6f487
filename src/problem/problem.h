/* A built-in or a model, and the answers that it gives to an input. */
#ifndef PB_PROBLEM_PROBLEM_H
#define PB_PROBLEM_PROBLEM_H

#include "number/printout.h"

typedef struct pb_problem pb_problem;

/* `name` is a built-in, or the path of a model if it has a '/' or a '.' in it. A problem does not
 * change once it is open, so threads may share it. */
pb_problem *pb_problem_open(const char *name, pb_context *ctx);

/* A model that is not in a file. `name` is for messages. */
pb_problem *pb_problem_from_text(const char *name, const char *text, size_t length,
                                 pb_context *ctx);
void pb_problem_free(pb_problem *problem, pb_context *ctx);

/* The model's text. */
const char *pb_problem_source(const pb_problem *problem);

/* Appends a warning if something in the model is valid, but likely a slip. */
void pb_problem_warning(pb_text *out, const pb_problem *problem);

/* False if the model reads nothing, so that nobody need wait for standard input. */
bool pb_problem_reads_input(const pb_problem *problem);
bool pb_problem_has_solver(const pb_problem *problem);

typedef struct {
    const char *name; /* for messages */
    const char *bytes;
    size_t length;
} pb_input;

typedef struct {
    bool general_engine; /* solve a built-in from its model */
    bool unchecked;      /* do not hold the input to its ranges and requirements */
} pb_solve_options;

/* One case of an input, with its output laid out. Its answers are terms that are evaluated when
 * somebody asks for them. */
typedef struct {
    size_t number; /* from 1 */
    pb_printout *printout;
    const char *note; /* for standard error, or NULL */
    struct pb_route *route;
} pb_case;

/* The case lives until the visitor returns. */
typedef bool pb_case_visitor(void *data, const pb_case *solved, pb_context *ctx);

/* Checks the whole input, then visits its cases in order. */
bool pb_problem_solve(const pb_problem *problem, pb_input input, pb_solve_options options,
                      pb_case_visitor *visit, void *data, pb_context *ctx);

#endif
