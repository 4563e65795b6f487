/* The route that answers each query from a small chain of its own, made by the rewrites of
 * model/transform/. docs/reductions.md describes them.
 *
 * It reports no error of the model. At one, and wherever a condition does not hold, it fails with
 * `has_declined` set, and the planner goes on to the model's own chain. */
#ifndef PB_PROBLEM_REDUCED_H
#define PB_PROBLEM_REDUCED_H

#include "problem/reduced/reducer.h"

/* NULL only for want of memory; it may have declined already. Destroying the source frees it. */
pb_reduced *pb_reduced_new(const pb_run *run, pb_reduced_options options, pb_context *ctx);
pb_source pb_reduced_source(pb_reduced *r);
pb_asker pb_reduced_asker(pb_reduced *r);

/* After the output block: meets the obligations that no query has. */
bool pb_reduced_finish(pb_reduced *r);

#endif
