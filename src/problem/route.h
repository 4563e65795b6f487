/* A route is a way to compute a model's answers. This is what a caller may ask of the planner. */
#ifndef PB_PROBLEM_ROUTE_H
#define PB_PROBLEM_ROUTE_H

#include "number/form.h"

typedef enum {
    PB_ROUTE_AUTO, /* a built-in's code, or else the engine; see crosscheck/solver/comparison.h */
    PB_ROUTE_BUILT_IN,
    PB_ROUTE_SOLVER,
    PB_ROUTE_GENERAL,
    PB_ROUTE_SIMULATION, /* whose answers are only intervals */
} pb_route_kind;

struct pb_run;
struct pb_simulation;

typedef enum {
    PB_REDUCE_IF_CHEAPER,
    PB_REDUCE_NEVER,
    PB_REDUCE_ALWAYS, /* wherever a reduction applies, even to a chain that is small as it is */
} pb_reduce_mode;

typedef enum {
    PB_SWEEP_IF_LARGE,
    PB_SWEEP_NEVER,
    PB_SWEEP_ALWAYS, /* wherever it can; reductions other than groups must be forced */
} pb_sweep_mode;

typedef struct {
    pb_reduce_mode reduces;
    pb_route_kind route; /* the user's choice */
    bool unchecked;      /* do not hold the input to its ranges and requirements */
    bool needs_chain;    /* the caller will look at the states; this overrides `route` */
    /* How the caller will want the answers written, or NULL. It may save a run of the output. */
    const pb_form_override *form;
    /* Builds the chain in place of pb_run_explore, unless it is NULL. */
    bool (*explore)(struct pb_run *run, pb_context *ctx);
    struct pb_simulation *simulation; /* for that route */
    pb_sweep_mode sweeps;
} pb_solve_options;

/* The budget of a chain that is built only to check or to describe a route that has none: a
 * fraction of a second, counted in states and steps so that it is the same on every machine. */
enum { PB_SECOND_ROUTE_STATES = 200000, PB_SECOND_ROUTE_WORK = 100000000 };

#endif
