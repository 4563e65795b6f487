/* A built-in is a model, embedded at build time, with hand-written code for its queries. */
#ifndef PB_PROBLEM_BUILT_INS_H
#define PB_PROBLEM_BUILT_INS_H

#include "model/run/run.h"

/* The hand-written code's side of one case. */
typedef struct {
    pb_source source;
    size_t quantities;
    bool may_never_end;
} pb_built_in_case;

typedef struct {
    const char *name;
    const char *model;
    const char *method; /* in words */

    /* The query that it answers is prob(event). If the event has an `index`, that variable of the
     * output block numbers the source's quantities from 1. */
    const char *event, *index;

    /* Takes the parameters from a run that has read its input. Fails with PB_BAD_INPUT if they are
     * outside the range of the code. */
    bool (*open)(pb_built_in_case *opened, const pb_run *run, pb_context *ctx);
} pb_built_in;

/* Ends with a NULL name. */
extern const pb_built_in pb_built_ins[];

#endif
