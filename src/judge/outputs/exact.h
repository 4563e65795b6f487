/* A file of exact numbers in the place of a solved case. */
#ifndef PB_JUDGE_OUTPUTS_EXACT_H
#define PB_JUDGE_OUTPUTS_EXACT_H

#include "base/stream.h"
#include "number/printout.h"

/* Every number in the text becomes an answer, also one inside a token (`p=1/3`, `12.5%`), unless it
 * is part of a name (`x1`, `#2`). A text without a token is PB_BAD_INPUT. The printout must be
 * cleared even if this fails. */
bool pb_printout_of_exact(pb_printout *printout, pb_origin exact, pb_context *ctx);

#endif
