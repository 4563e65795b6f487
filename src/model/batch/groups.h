/* Groups of the outcomes of a `uniform` whose result is only shifted and compared. The code after
 * the draw runs on the first outcome that each lane has left. Each comparison cuts the group short
 * where its result would change, and a state that holds the outcome leaves just the first.
 *
 * Sound since all outcomes of a group then take the same paths to the same states, with the same
 * increments. A cut that was not needed does no harm. */
#ifndef PB_MODEL_BATCH_GROUPS_H
#define PB_MODEL_BATCH_GROUPS_H

#include "model/batch/operations.h"

enum {
    PB_DEEPEST_DRAW = 6, /* draws that the moves of one batch may run through */
    PB_MOST_CARRIERS = 7,
};

/* The registers that may hold a draw's outcome plus something that does not depend on it. */
typedef struct {
    uint32_t count; /* 0 if the outcome is used in another way too */
    pb_register registers[PB_MOST_CARRIERS];
} pb_carriers;

/* In a new array, by instruction. */
pb_carriers *pb_find_carriers(const pb_program *program, pb_context *ctx);

typedef struct {
    const pb_carriers *carriers;
    pb_column first, last; /* last is first - 1 in a lane that waits for a later group */
} pb_outcome_group;

/* Those of the draws so far whose outcomes may still be used, in their order. */
typedef struct {
    size_t count;
    pb_outcome_group *items[PB_DEEPEST_DRAW];
} pb_open_groups;

/* Before a comparison. Returns the lanes of its mask that stay in the groups, if any. They all get
 * the same result, so their strand need not part. */
pb_mask pb_narrow_groups(const pb_open_groups *open, pb_workspace *w, const pb_operands *o);

/* Before the lanes of the mask get states at the place. */
void pb_leave_groups(const pb_open_groups *open, pb_workspace *w, uint32_t place, pb_mask mask);

/* Drops those that are of no use from the place on. */
void pb_close_groups(pb_open_groups *open, const pb_program *program, uint32_t place);

static inline bool pb_is_comparison(const pb_instruction *in)
{
    return in->operation == PB_OP_COMPARE || in->operation == PB_OP_JUMP_COMPARE;
}

#endif
