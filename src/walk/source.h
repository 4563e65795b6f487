/* Answers a run's queries from a walk. Each is a few sums over the endings. */
#ifndef PB_WALK_SOURCE_H
#define PB_WALK_SOURCE_H

#include "model/run/run.h"

typedef struct pb_walk pb_walk;

/* Borrows the run. NULL with no failure if the process is no walk that is sure to end. All later
 * calls must be in this context. */
pb_walk *pb_walk_new(const pb_run *run, pb_context *ctx);

/* Destroying the source frees the walk. A query that it cannot take fails at PB_LIMIT_SIZE. */
pb_source pb_walk_source(pb_walk *walk);
pb_asker pb_walk_asker(pb_walk *walk);
bool pb_walk_was_asked(const pb_walk *walk);

/* Estimates of the model's own chain: its states, and the turns of a long run. */
double pb_walk_states(const pb_walk *walk);
double pb_walk_length(const pb_walk *walk);

/* One at which a turn starts. */
uint32_t pb_walk_place(const pb_walk *walk);

#endif
