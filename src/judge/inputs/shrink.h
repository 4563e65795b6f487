/* Makes a failing input as simple as it can, in the order of pb_sample_compare. */
#ifndef PB_JUDGE_INPUTS_SHRINK_H
#define PB_JUDGE_INPUTS_SHRINK_H

#include "judge/inputs/candidate.h"
#include "judge/inputs/generate.h"

/* Gets valid inputs only, and none twice. One that fails takes the sample's place. */
typedef bool pb_shrink_test(pb_candidate *candidate, void *data, pb_context *ctx);

enum { PB_MOST_SHRINK_TESTS = 5000 };

/* `is_minimal` says that no step is left: removing a case, a row or an element, or lowering one
 * value or two. It is false where the effort ran out first. */
bool pb_shrink(pb_sample *sample, bool *is_minimal, const pb_generator *generator,
               pb_shrink_test *test, void *data, pb_context *ctx);

#endif
