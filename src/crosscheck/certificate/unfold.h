/* The chain that a certificate lists: a state for each step of the model, and edges in the order of
 * the step's outcomes. */
#ifndef PB_CERTIFICATE_UNFOLD_H
#define PB_CERTIFICATE_UNFOLD_H

#include "model/run/run.h"

/* In place of pb_run_explore. */
bool pb_run_unfold(pb_run *run, pb_context *ctx);

#endif
