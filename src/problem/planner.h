/* The planner picks the route for one case of an input, and opens that route's source. A source
 * serves every form, and computes nothing until one is asked for. */
#ifndef PB_PROBLEM_PLANNER_H
#define PB_PROBLEM_PLANNER_H

#include "endless/endless.h"
#include "engine/engine.h"
#include "model/transform/findings.h"
#include "problem/built_ins.h"
#include "problem/route.h"
#include "sweep/source.h"

/* What the earlier cases of an input were like. All zeros is before the first. */
typedef struct {
    uint64_t chain_work;        /* the most that a stored chain has taken */
    bool was_swept, was_walked; /* the last one */
} pb_precedent;

/* A case, and how it is being answered. */
typedef struct pb_route {
    const pb_program *program;
    const pb_program *solver;    /* of its `solver` block, or NULL */
    const pb_built_in *built_in; /* whose model that is, or NULL */
    pb_solve_options options;
    pb_run *run;
    pb_precedent precedent;

    /* The rest is the planner's to fill in. */
    const char *name, *summary; /* for `explain` */
    pb_source source;
    pb_asker asker;      /* turns the output block's queries into the source's quantities */
    pb_engine *engine;   /* over the run's chain; NULL on a route that has none */
    pb_endless *endless; /* takes its place where the chain cannot be built whole */
    pb_swept *swept;     /* or where the states are swept */
    const char *method;  /* on such a route, how it works */
    size_t quantities;   /* of a built-in's source */
    bool may_never_end, has_decisions;
    pb_findings findings;

    struct pb_reduced *reduced; /* on that route */
    bool has_declined;          /* the route that was tried leaves the case to the next */
    bool has_rewrite;           /* this and the next are as in pb_reduced */
    pb_findings tried;
    bool has_tried_walk;
    pb_register passenger; /* see pb_find_spreading_passenger */
} pb_route;

/* The program with which to read the input and make the run. It needs no run. */
const pb_program *pb_planner_program(const pb_route *route, pb_context *ctx);

/* Runs the output block on the first route that takes the case. `foresight` may be NULL. On success
 * the caller closes the route, which must not move until then. */
bool pb_planner_open(pb_printout *printout, pb_route *route, pb_foresight *foresight,
                     pb_context *ctx);
void pb_planner_close(pb_printout *printout, pb_route *route, pb_context *ctx);

/* Whether the answers rest on a reduction. */
bool pb_is_reduced(const pb_route *route);

/* Whether the route that the planner tries first has no chain, so that a call with `needs_chain`
 * would be a separate computation of the same answers. It needs no run. */
bool pb_planner_has_second_route(const pb_route *route);

#endif
