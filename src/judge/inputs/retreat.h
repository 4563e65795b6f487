/* Finds narrower ranges under which a job can take the largest inputs. */
#ifndef PB_JUDGE_INPUTS_RETREAT_H
#define PB_JUDGE_INPUTS_RETREAT_H

#include "judge/inputs/suite.h"

/* Appends " --set n=1..20" for each name that must be narrowed, or nothing if it finds no way. Each
 * proposal is tried, on the suite's job and within its limits. */
bool pb_find_retreat(pb_text *sets, const pb_problem *problem,
                     const pb_generator_options *generating, const pb_suite_options *suite,
                     pb_context *ctx);

#endif
