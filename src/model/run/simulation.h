/* Runs a process with random draws, for a case whose states are too many to explore. */
#ifndef PB_MODEL_SIMULATION_H
#define PB_MODEL_SIMULATION_H

#include "model/run/run.h"
#include "number/random.h"

/* Why no number of runs says anything about this model's output, or NULL. */
const char *pb_simulation_obstacle(const pb_program *program);

/* In place of pb_run_explore. The start of the chain gets an edge for each run that is not
 * discarded, to the state in which it ends and with all that it adds to the accumulators. It makes
 * runs for about `work` steps, and fails with PB_LIMIT_WORK if that gives fewer than `fewest`.
 *
 * Those are the first `*runs` edges. The others are runs with loaded dice, which show how large and
 * how small a value can be. */
bool pb_run_simulate(size_t *runs, pb_run *run, pb_random *random, uint64_t work, size_t fewest,
                     pb_context *ctx);

#endif
