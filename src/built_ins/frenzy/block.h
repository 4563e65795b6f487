/* The states of one shape, and the two steps that build them: gathering every move that leads to
 * the shape, then settling the results. One worker builds a block, and nothing changes it later. */
#ifndef PB_BUILT_INS_FRENZY_BLOCK_H
#define PB_BUILT_INS_FRENZY_BLOCK_H

#include "built_ins/frenzy/table.h"

typedef struct {
    pb_frenzy_shape shape;
    size_t count;
    uint32_t lowest[PB_FRENZY_MAX_MINIONS], highest[PB_FRENZY_MAX_MINIONS]; /* levels, by slot */
    ulong *weights; /* of one move from each state; part of the same allocation */
    uint64_t keys[];
} pb_frenzy_block;

typedef struct {
    uint32_t shape_number; /* plus 1, so that a zeroed entry belongs to no shape */
    uint32_t field;
} pb_frenzy_rounding;

/* What one thread needs to build blocks. */
typedef struct {
    const pb_frenzy_board *board;
    const pb_frenzy_arithmetic *arithmetic;
    pb_frenzy_batch batch;
    pb_frenzy_table gathered, settled;
    pb_frenzy_rounding *roundings[PB_FRENZY_MAX_MINIONS]; /* a cache, by kind and then by field */
    ulong *subtotal;
    uint64_t steps; /* not yet spent */
} pb_frenzy_worker;

pb_frenzy_worker *pb_frenzy_worker_new(const pb_frenzy_board *board,
                                       const pb_frenzy_arithmetic *arithmetic, pb_context *ctx);
void pb_frenzy_worker_free(pb_frenzy_worker *worker, pb_context *ctx);

/* Adds the worker's batch to one of its tables, and counts the work. */
bool pb_frenzy_flush(pb_frenzy_worker *worker, pb_frenzy_table *table, pb_context *ctx);
bool pb_frenzy_spend(pb_frenzy_worker *worker, pb_context *ctx);

/* The steps of work in adding one term to a table. */
static inline uint64_t pb_frenzy_term_steps(const pb_frenzy_board *board,
                                            const pb_frenzy_arithmetic *arithmetic)
{
    return 3 * (uint64_t)board->key_words + arithmetic->words / 4;
}

/* Fills worker->gathered with the first state, or from `blocks`, which go by shape number. */
bool pb_frenzy_gather_start(pb_frenzy_worker *worker, const ulong *weight, pb_context *ctx);
bool pb_frenzy_gather(pb_frenzy_worker *worker, const pb_frenzy_shape *shape,
                      pb_frenzy_block *const *blocks, pb_context *ctx);

/* Rounds the gathered states' levels and merges them. A watched minion that becomes safe adds its
 * state's weight to `survivors`, which go by kind. The block is NULL if no watched minion can die.
 */
bool pb_frenzy_settle(pb_frenzy_block **block, ulong *survivors, pb_frenzy_worker *worker,
                      const pb_frenzy_shape *shape, pb_context *ctx);

/* For each shape that a move from the block may lead to, sets its mark to its waiting count + 1. */
void pb_frenzy_mark_successors(atomic_uchar *marks, const pb_frenzy_board *board,
                               const pb_frenzy_block *block);

#endif
