/* Runs an output block again in another arithmetic, with its queries' values from the journal: for
 * the formula, which wants the printed scalars, and for a run that waits on the journal. */
#ifndef PB_MODEL_REPLAY_H
#define PB_MODEL_REPLAY_H

#include "model/run/run.h"

typedef struct pb_replay pb_replay;

/* The printout's formula owns it, as its computation. */
pb_replay *pb_replay_new(const pb_printout *printout, const pb_run *run, pb_context *ctx);

/* Readies a machine that has the prelude's registers for a run of the output block. */
bool pb_replay_begin(pb_machine *m, pb_replay *replay, pb_arithmetic *a);

/* Frees the runs that it has waited on. */
void pb_replay_end(pb_replay *replay, pb_context *ctx);

#endif
