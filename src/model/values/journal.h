/* What the runs of one output block have learned.
 *
 * The block is run again for each arithmetic. All runs take the same path, and make scalars of the
 * same values, so they come to the same questions in the same order: how two scalars compare, or
 * what one's floor or exact value is. Each run enters what its own arithmetic shows. Where that is
 * not enough it waits, while runs of rising precision come as far and enter what theirs do. */
#ifndef PB_MODEL_JOURNAL_H
#define PB_MODEL_JOURNAL_H

#include "model/values/value.h"

/* The entries of each sort that a run has passed. */
typedef struct {
    size_t orders, values;
} pb_moment;

static inline size_t pb_entries_before(pb_moment moment)
{
    return moment.orders + moment.values;
}

typedef struct {
    pb_heap heap;
    PB_VECTOR(uint8_t) orders;  /* the orders that are still possible */
    PB_VECTOR(pb_value) values; /* frozen, or unset while they are open; those of queries too */

    /* Lets the run on this rung of the ladder of precisions go on until it has passed the moment.
     */
    bool (*climb)(void *self, size_t rung, pb_moment moment, pb_context *ctx);
    void *self;
} pb_journal;

void pb_journal_clear(pb_journal *journal);

#endif
