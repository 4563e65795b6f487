/* A source whose quantities are confidence intervals from a simulation of the process. It has only
 * enclosures, and they do not narrow. */
#ifndef PB_PROBLEM_ESTIMATES_H
#define PB_PROBLEM_ESTIMATES_H

#include "model/run/simulation.h"

/* One serves all the simulations of a call. The chance that any of its probabilities lies outside
 * its interval is below 1e-9. The same holds for means and variances only if the values stay near
 * those that were seen: no sample rules out a run that is rare enough and large enough. */
typedef struct pb_simulation {
    pb_random random;
    uint64_t work;    /* for the runs of one case */
    size_t intervals; /* so far */

    /* Of the cases since the caller has zeroed them. */
    size_t runs;
    bool has_means;
} pb_simulation;

/* Simulates the case. On success the caller destroys the source. */
bool pb_estimates_open(pb_source *source, pb_asker *asker, pb_run *run, pb_simulation *simulation,
                       pb_context *ctx);

#endif
