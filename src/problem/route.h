/* How a case is being answered, for the tools that look behind its answers. */
#ifndef PB_PROBLEM_ROUTE_H
#define PB_PROBLEM_ROUTE_H

#include "engine/engine.h"
#include "model/run/run.h"
#include "problem/problem.h"

typedef struct pb_route {
    const pb_run *run;
    pb_engine *engine;         /* over the run's chain; NULL if a dedicated solver answers */
    const char *solver_method; /* then, how it works */
} pb_route;

const pb_program *pb_problem_program(const pb_problem *problem);

typedef bool pb_run_explorer(pb_run *run, pb_context *ctx);

/* pb_problem_solve with the general engine, over the chains that `explore` builds. */
bool pb_problem_solve_explored(const pb_problem *problem, pb_input input, bool unchecked,
                               pb_run_explorer *explore, pb_case_visitor *visit, void *data,
                               pb_context *ctx);

#endif
