/* Gives somebody's input the strict layout, where that takes only other white space. */
#ifndef PB_JUDGE_INPUTS_TIDY_H
#define PB_JUDGE_INPUTS_TIDY_H

#include "judge/inputs/generate.h"

/* Leaves `tidy` empty if the input needs no change, or more than that. Fails with PB_BAD_INPUT if
 * it is none of the problem's in any layout. */
bool pb_tidy_input(pb_text *tidy, const pb_problem *problem, const pb_generator *generator,
                   pb_input input, pb_context *ctx);

#endif
