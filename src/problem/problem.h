/* A built-in or a model, and the answers that it gives to an input. */
#ifndef PB_PROBLEM_PROBLEM_H
#define PB_PROBLEM_PROBLEM_H

#include "number/printout.h"
#include "problem/route.h"

typedef struct pb_problem pb_problem;

/* `name` is a built-in, or the path of a model if it has a '/' or a '.' in it. A problem does not
 * change once it is open, so threads may share it. */
pb_problem *pb_problem_open(const char *name, pb_context *ctx);

/* A model that is not in a file. `name` is for messages. */
pb_problem *pb_problem_from_text(const char *name, const char *text, size_t length,
                                 pb_context *ctx);

/* A second copy, compiled by pb_program_build_as_written. */
pb_problem *pb_problem_as_written(const pb_problem *problem, pb_context *ctx);
void pb_problem_free(pb_problem *problem, pb_context *ctx);

/* The compiled model, for model/description.h and model/run/. */
const struct pb_program *pb_problem_program(const pb_problem *problem);

/* That of its `solver` block, or NULL. */
const struct pb_program *pb_problem_solver(const pb_problem *problem);

/* The one of the two that does least besides reading the input. */
const struct pb_program *pb_problem_reader(const pb_problem *problem);

bool pb_problem_is_built_in(const pb_problem *problem);

/* The model's text. */
const char *pb_problem_source(const pb_problem *problem);

/* False if the model reads nothing, so that nobody need wait for standard input. */
bool pb_problem_reads_input(const pb_problem *problem);

/* Whether solving again with `needs_chain` would be a separate computation. */
bool pb_problem_has_second_route(const pb_problem *problem, pb_solve_options options);

typedef struct {
    const char *name; /* for messages */
    const char *bytes;
    size_t length;
} pb_input;

/* One case of an input, with its output laid out. Its answers are terms that are evaluated when
 * somebody asks for them. */
typedef struct {
    size_t number; /* from 1 */
    pb_printout *printout;
    const char *note;             /* for standard error, or NULL */
    const struct pb_route *route; /* see planner.h */
} pb_case;

/* The case lives until the visitor returns. */
typedef bool pb_case_visitor(void *data, const pb_case *solved, pb_context *ctx);

/* Visits the cases in order. */
bool pb_problem_solve(const pb_problem *problem, pb_input input, pb_solve_options options,
                      pb_case_visitor *visit, void *data, pb_context *ctx);

#endif
