/* Queries about a chain, answered as an ordinary program would: a state's value is the sum of
 * probability times (update + the next state's value), worked back from the endings. */
#ifndef PB_AUDIT_RECURRENCE_H
#define PB_AUDIT_RECURRENCE_H

#include "audit/cycles.h"

typedef struct {
    pb_float_unit unit;
    pb_cycle_method cycles;
    bool complement;  /* a probability is 1 less that of the opposite */
    double threshold; /* for an iteration */
    bool unfinished;  /* set when an iteration runs out of sweeps */
} pb_recipe;

/* How many times the queries go over the chain. */
size_t pb_count_passes(const pb_chain *chain, const pb_query *const *queries, size_t count);

/* The layout has its plans, and no cycle if it has decisions. Threads may share it. The work is the
 * caller's to count. */
bool pb_run_recurrence(pb_rounded *results, pb_recipe *recipe, const pb_layout *layout,
                       const pb_query *const *queries, size_t count, pb_context *ctx);

#endif
