/* Enclosures of a lower tail with a small relative error, however small the tail is. */
#ifndef PB_BUILT_INS_DICE_TAILS_H
#define PB_BUILT_INS_DICE_TAILS_H

#include "base/context.h"
#include "built_ins/dice/chernoff.h"

#define PB_ENCLOSURE_TASK "the rounded answer"

/* Sets values[i] to the tail at t = first + i, for i < count. No cutoff may be above the mean. */
bool pb_enclose_tails(arb_ptr values, const pb_tail *tail, slong first, slong count, slong bits,
                      pb_context *ctx);

/* The steps that takes for each t near this one. */
double pb_tail_steps(const pb_tail *tail, slong t, slong bits);

#endif
