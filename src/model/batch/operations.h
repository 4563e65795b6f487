/* Instructions on all the lanes of a mask at once. Each function gives NULL or false where it has
 * no way, and that covers every case in which the instruction is an error in some lane. The caller
 * then leaves the instruction to the ordinary machine, for lanes with equal operands. */
#ifndef PB_MODEL_BATCH_OPERATIONS_H
#define PB_MODEL_BATCH_OPERATIONS_H

#include "model/batch/datum.h"

/* Of one draw or decision. Beyond this many, the explorer's blocks do better. */
enum { PB_MOST_BATCH_OUTCOMES = 4096 };

typedef struct {
    const pb_instruction *in;
    pb_mask mask;
    const pb_datum *x, *y;
    const pb_datum *old; /* what `out` holds, for an instruction that updates it */
    const pb_datum **list;
    size_t list_count;
} pb_operands;

/* numbers.c */
const pb_datum *pb_batch_calculate(pb_workspace *w, pb_operation operation, const pb_datum *x,
                                   const pb_datum *y, pb_mask mask);

/* Two columns that are in the order of x and y, in each lane of the mask. For arrays, which must
 * have the same bounds, only their equality is kept. */
bool pb_batch_comparands(pb_column sides[2], pb_workspace *w, const pb_datum *x, const pb_datum *y,
                         int orders, pb_mask mask);

/* The numbers that `values` has for the lanes of the mask. */
const pb_datum *pb_gather_numbers(pb_workspace *w, const pb_value *values, pb_mask mask);

/* arrays.c: the families of arrays, access and folds, and ITEM. */
const pb_datum *pb_batch_array(pb_workspace *w, const pb_operands *o);

/* ranges.c, for a step of 1. */
const pb_datum *pb_batch_range(pb_workspace *w, const pb_operands *o);

/* bags.c, for operands with no blend and no absent item. The list gets the bag's new columns, and
 * the mask may lose lanes, also where there is no way. */
bool pb_batch_bag(const pb_datum **result, pb_workspace *w, pb_operands *o);
void pb_take_bag_from_machine(pb_workspace *w, pb_operands *o);

/* Whether a CHECK passes. */
bool pb_batch_check(pb_workspace *w, const pb_operands *o);

#endif
