/* Explores a case's chain, and now and then looks whether that is worth going on with. */
#ifndef PB_PROBLEM_LOOKOUT_H
#define PB_PROBLEM_LOOKOUT_H

#include "endless/endless.h"
#include "problem/route.h"
#include "sweep/source.h"

/* Either the run is explored, or `endless` is set to a source that needs no chain. That happens if
 * the states are proved to be endless, or if they are many and that source has all the answers in
 * the asked form for a small share of the work. Options that insist on the chain make the first a
 * failure. Or else `swept` is set, if the chain is not small and a sweep gets through it. */
bool pb_explore_with_lookout(pb_endless **endless, pb_swept **swept, pb_run *run,
                             pb_solve_options options, pb_context *ctx);

/* All such looks at once, before some other chain is explored without limit. `endless` may stay
 * NULL. */
bool pb_look_ahead(pb_endless **endless, pb_run *run, pb_solve_options options, pb_context *ctx);

/* Sets `endless` if the moments of a passenger give all the answers of a finite chain. */
bool pb_try_moments(pb_endless **endless, pb_run *run, pb_register passenger,
                    pb_solve_options options, pb_context *ctx);

/* Runs the output block and writes its answers for nobody, to see whether the source has them.
 * `override` may be NULL. */
bool pb_rehearse(const pb_run *run, pb_source source, pb_asker asker,
                 const pb_form_override *override, pb_context *ctx);

#endif
