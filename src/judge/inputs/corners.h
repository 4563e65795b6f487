/* The inputs on which special cases go wrong, and which random ones would miss. Both searches go on
 * until the generator's allowance is spent, which the job and `on_refusal` pay from too. */
#ifndef PB_JUDGE_INPUTS_CORNERS_H
#define PB_JUDGE_INPUTS_CORNERS_H

#include "judge/inputs/candidate.h"
#include "judge/inputs/sizes.h"

typedef struct {
    pb_budget budget;      /* for one input */
    pb_candidate_job *job; /* unless a candidate passes, the search ends */
    bool (*on_refusal)(void *data, const pb_candidate *candidate, const pb_context *side,
                       pb_context *ctx);
    void *data;
} pb_corner_options;

/* Every input of the fewest cases, by the sum of how far its values are from those nearest to 0. */
bool pb_try_tiniest(const pb_generator *generator, const pb_corner_options *options,
                    pb_context *ctx);

/* Small inputs in which one item is at an end of its range, or at or next to a number that is
 * written in the generator's program. `sizes` has the inputs that were drawn before. */
bool pb_try_special_values(const pb_generator *generator, const pb_sizes *sizes,
                           const pb_corner_options *options, pb_context *ctx);

#endif
