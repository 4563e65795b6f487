/* A batch is many states that run together, each in a *lane*. A column is an integer of 32 bits for
 * each lane, and a mask is a set of lanes. Neither changes once it is made. */
#ifndef PB_MODEL_BATCH_COLUMN_H
#define PB_MODEL_BATCH_COLUMN_H

#include <setjmp.h>

#include "model/operation.h"

enum { PB_MOST_LANES = 1024, PB_LANE_GROUP = 16 };

/* Lane i holds items[i] + offset, modulo 2^32. The bounds hold in every lane, whatever the mask. */
typedef struct {
    const int32_t *items;
    uint32_t offset;
    int32_t least, most;
} pb_column;

typedef struct {
    const int32_t *items; /* 0 or 1 */
    size_t count;
} pb_mask;

/* All that a batch makes lies in its scratch space, so work on it can be left at any point. */
typedef struct {
    size_t size;  /* its states */
    size_t width; /* the lanes of a column: the size, rounded up to whole groups */
    pb_mask all;
    char *scratch;
    size_t used, capacity;
    bool is_full;    /* it was left for want of scratch space */
    uint64_t passes; /* over the lanes, by all batches so far */
    jmp_buf escape;
} pb_batch;

bool pb_batch_init(pb_batch *batch, pb_context *ctx);
void pb_batch_clear(pb_batch *batch, pb_context *ctx);

/* Forgets all that the last batch has made. */
void pb_batch_start(pb_batch *batch, size_t size);

/* False if the job gives up. All functions on batches must be called inside one. */
bool pb_batch_try(pb_batch *batch, void (*job)(void *data), void *data);
_Noreturn void pb_batch_give_up(pb_batch *batch);

static inline void pb_batch_require(pb_batch *batch, bool holds)
{
    if (!holds)
        pb_batch_give_up(batch);
}

/* Not zeroed. */
void *pb_batch_take(pb_batch *batch, size_t bytes);
#define PB_TAKE(type, count, batch) ((type *)pb_batch_take(batch, (count) * sizeof(type)))

/* `size` bytes for each lane, aligned for vector instructions. */
void *pb_batch_take_lanes(pb_batch *batch, size_t size);

static inline bool pb_fits_column(int64_t number)
{
    return number >= -INT32_MAX && number <= INT32_MAX;
}

static inline bool pb_is_constant(pb_column x)
{
    return x.least == x.most;
}

static inline bool pb_is_same_column(pb_column x, pb_column y)
{
    return x.items == y.items && x.offset == y.offset;
}

static inline int32_t pb_column_at(pb_column x, size_t lane)
{
    return (int32_t)((uint32_t)x.items[lane] + x.offset);
}

pb_column pb_constant_column(int32_t number);
pb_column pb_column_of(const int32_t *items, int32_t least, int32_t most);

/* An operation from ADD to ABS; for one of one operand, y is not read. False unless the result is
 * an integer that fits, in each lane of the mask, and the operands are of the usual signs. */
bool pb_column_calculate(pb_column *result, pb_batch *batch, pb_operation operation, pb_column x,
                         pb_column y, pb_mask mask);

/* The same, but it gives the batch up. */
static inline pb_column pb_column_apply(pb_batch *batch, pb_operation operation, pb_column x,
                                        pb_column y, pb_mask mask)
{
    pb_batch_require(batch, pb_column_calculate(&x, batch, operation, x, y, mask));
    return x;
}

/* 1 where the order of x and y is in the set, and otherwise 0. */
pb_column pb_column_compare(pb_batch *batch, pb_column x, pb_column y, int orders);

/* `choice` is 0 or 1 in each lane. */
pb_column pb_column_select(pb_batch *batch, const int32_t *choice, pb_column yes, pb_column no);

/* Over the lanes of the mask, which must have one. */
void pb_column_range(int32_t *least, int32_t *most, pb_batch *batch, pb_column x, pb_mask mask);

/* Equal to x in the lanes of the mask, with the tightest bounds. */
pb_column pb_column_tighten(pb_batch *batch, pb_column x, pb_mask mask);

/* The lanes of the mask in which the order of x and y is in the set. */
pb_mask pb_mask_where(pb_batch *batch, pb_mask mask, pb_column x, pb_column y, int orders);

/* The part must lie within the whole. */
pb_mask pb_mask_without(pb_batch *batch, pb_mask whole, pb_mask part);
pb_mask pb_mask_union(pb_batch *batch, pb_mask one, pb_mask other);
size_t pb_first_lane(pb_mask mask);

enum { PB_UNEQUAL = PB_LESS | PB_GREATER };

static inline pb_mask pb_mask_if(pb_batch *batch, pb_mask mask, pb_column x)
{
    return pb_mask_where(batch, mask, x, pb_constant_column(0), PB_UNEQUAL);
}

#endif
