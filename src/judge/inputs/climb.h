/* Raises each size of an input on its own, and all at once, as far as an amount of work allows. */
#ifndef PB_JUDGE_INPUTS_CLIMB_H
#define PB_JUDGE_INPUTS_CLIMB_H

#include "judge/inputs/candidate.h"
#include "judge/inputs/sizes.h"

typedef struct {
    uint64_t work;     /* for the whole climb */
    bool in_all_sizes; /* also in those that some input has had at their largest */

    /* Adds the candidates that it tests to the sizes. Unless one passes, the climb ends. */
    pb_candidate_job *job;
    void *data;
} pb_climb_options;

/* `sizes` has the inputs that were tested before. */
bool pb_climb(pb_sizes *sizes, const pb_generator *generator, const pb_climb_options *options,
              pb_context *ctx);

#endif
