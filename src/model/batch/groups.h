/* Groups of the outcomes of a `uniform` whose result is only compared. The code after the draw runs
 * on the first outcome that each lane has left, and each comparison cuts the group short where its
 * result would change.
 *
 * Sound since the result is in no state, so that all outcomes of a group take the same path to the
 * same state, with the same increments. */
#ifndef PB_MODEL_BATCH_GROUPS_H
#define PB_MODEL_BATCH_GROUPS_H

#include "model/batch/datum.h"

typedef struct {
    pb_register drawn;
    pb_column first, last; /* last is first - 1 in a lane that waits for a later group */
} pb_outcome_group;

/* In a new array, by instruction: whether it is such a draw. */
bool *pb_find_compared_draws(const pb_program *program, pb_context *ctx);

/* Before an instruction that may compare the outcome with `other`. Returns the lanes of the mask
 * that stay in the group, which all get the same result, so that their strand need not part. */
pb_mask pb_narrow_group(pb_outcome_group *group, pb_workspace *w, const pb_instruction *in,
                        const pb_datum *other, pb_mask mask);

static inline bool pb_compares(const pb_instruction *in, pb_register reg)
{
    return (in->operation == PB_OP_COMPARE || in->operation == PB_OP_JUMP_COMPARE) &&
           (in->x == reg) != (in->y == reg);
}

#endif
