/* Proves that a process has endlessly many states, by a round of outcomes that can be repeated for
 * ever and never leads to the same state twice. */
#ifndef PB_ENDLESS_PUMP_H
#define PB_ENDLESS_PUMP_H

#include "model/run/run.h"

typedef struct {
    pb_register unbounded; /* takes a new value in every round; 0 if no such round was found */
    size_t longest_run;    /* the most states that one of the runs went through */
} pb_pump;

/* Looks along a few runs, for at most this much work. The process starts at a draw. */
bool pb_find_pump(pb_pump *pump, const pb_run *run, uint64_t work, pb_context *ctx);

#endif
