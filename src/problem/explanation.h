/* Why a model costs what it does: what its state holds, and the route and chain of each case. */
#ifndef PB_PROBLEM_EXPLANATION_H
#define PB_PROBLEM_EXPLANATION_H

#include "problem/planner.h"
#include "problem/problem.h"

typedef enum {
    PB_ROLE_STATE,       /* its value tells states apart */
    PB_ROLE_ACCUMULATOR, /* only added to and averaged, so it rides on the transitions */
    PB_ROLE_FIXED,       /* chance does not affect it */
    PB_ROLE_UNUSED,      /* it changes, but no draw comes between a write and a read that matters */
} pb_part_role;

/* A top-level variable, or anything else that is part of the state. */
typedef struct {
    pb_part_role role;
    pb_register reg;
    pb_span span;  /* in the state: the code that keeps it there; otherwise its declaration */
    size_t values; /* that differ, among the states surveyed */
} pb_part;

typedef struct {
    const char *route, *route_summary; /* the planner's choice */
    bool has_chain; /* a built-in needs none, and a large one is not built to be counted */
    size_t states, transitions, endings, decisions;
    pb_structure structure;
    double exploring_seconds, solving_seconds;
    uint64_t work;
} pb_case_figures;

typedef struct {
    const pb_program *program;
    PB_VECTOR(pb_part) parts;
    PB_VECTOR(pb_case_figures) cases;
    size_t largest;  /* the case with the most states */
    size_t surveyed; /* how many of its states gave the parts' values */
    pb_findings findings;
    pb_text methods; /* one to a line */
} pb_explanation;

/* Settles a case's answers, as the command that is being explained would. */
typedef struct {
    pb_case_visitor *settle;
    void *data;
} pb_settler;

/* The explanation must be cleared even if this fails. Its parts are then still listed. */
bool pb_explain(pb_explanation *explanation, const pb_problem *problem, pb_input input,
                pb_solve_options options, pb_settler settler, pb_context *ctx);
void pb_explanation_clear(pb_explanation *explanation, pb_context *ctx);

#endif
