/* A built-in is a model, embedded at build time, with a dedicated solver for its queries. */
#ifndef PB_PROBLEM_BUILT_INS_H
#define PB_PROBLEM_BUILT_INS_H

#include "model/run/run.h"

typedef struct {
    const char *name;
    const char *model;
    const char *method; /* its solver's, in words */

    /* Takes the parameters from a run that has read its input. Fails with PB_BAD_INPUT if they are
     * outside the solver's range. */
    bool (*open_solver)(pb_source *source, bool *may_never_end, const pb_run *run, pb_context *ctx);
} pb_built_in;

/* Ends with a NULL name. */
extern const pb_built_in pb_built_ins[];

#endif
