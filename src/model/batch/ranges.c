/* Ranges whose ends differ between the lanes of a batch. */
#include "model/batch/operations.h"

/* Its items are those that any lane has, unless those are many more than one lane's. */
static const pb_datum *list_range(pb_workspace *w, pb_column first, pb_column last, pb_mask mask)
{
    first = pb_column_tighten(&w->batch, first, mask);
    last = pb_column_tighten(&w->batch, last, mask);
    int64_t count = PB_MAX((int64_t)last.most - first.least + 1, 0);
    pb_column span;
    if (count > PB_MOST_BATCH_OUTCOMES ||
        !pb_column_calculate(&span, &w->batch, PB_OP_SUBTRACT, last, first, mask) ||
        count >
            PB_MOST_CELLS + 2 * (int64_t)PB_MAX(pb_column_tighten(&w->batch, span, mask).most, 0))
        return NULL;
    pb_column *presence = PB_TAKE(pb_column, (size_t)count, &w->batch);
    pb_cells list = {1, (size_t)count, PB_TAKE(const pb_datum *, (size_t)count, &w->batch),
                     presence};
    for (int32_t i = 0; i < count; i++) {
        pb_column item = pb_constant_column(first.least + i);
        pb_mask lanes = pb_mask_where(&w->batch, mask, first, item, PB_LESS | PB_EQUAL);
        lanes = pb_mask_where(&w->batch, lanes, item, last, PB_LESS | PB_EQUAL);
        presence[i] = pb_column_of(lanes.items, lanes.count == mask.count, lanes.count > 0);
        list.items[i] = pb_integer_datum(w, item);
    }
    return pb_array_datum(w, list);
}

const pb_datum *pb_batch_range(pb_workspace *w, const pb_operands *o)
{
    pb_batch *batch = &w->batch;
    pb_column first, last, step, item;
    if (!pb_as_integer(&first, w, o->list[0]) || !pb_as_integer(&last, w, o->list[1]) ||
        !pb_as_integer(&step, w, o->list[2]) || step.least != 1 || step.most != 1)
        return NULL;
    if (o->in->operation == PB_OP_RANGE_LIST)
        return list_range(w, first, last, o->mask);
    if (o->in->operation != PB_OP_RANGE_CONTAINS || !pb_as_integer(&item, w, o->x))
        return NULL;
    pb_mask lanes = pb_mask_where(batch, o->mask, first, item, PB_LESS | PB_EQUAL);
    return pb_truth_datum(w, pb_mask_where(batch, lanes, item, last, PB_LESS | PB_EQUAL), o->mask);
}
