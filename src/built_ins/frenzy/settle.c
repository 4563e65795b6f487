/* From the states that moves lead to, to the fewer that the remaining turns can tell apart. */
#include <string.h>

#include "built_ins/frenzy/block.h"

/* Up to a batch of gathered states, on their way to the settled table. */
typedef struct {
    pb_frenzy_worker *worker;
    uint32_t shape_number;
    pb_frenzy_slot_sets sets;
    ulong *survivors;
    bool at_risk[PB_FRENZY_BATCH]; /* a watched minion in the state can still die */
} settling;

/* Going through a subtotal shortens the chain of roundings in a float. */
static void credit(ulong *total, pb_frenzy_worker *worker, const ulong *const *terms, size_t count)
{
    ulong *sums[PB_FRENZY_BATCH];
    const ulong *subtotal = worker->subtotal;
    memset(worker->subtotal, 0, worker->arithmetic->words * sizeof *subtotal);
    for (size_t i = 0; i < count; i++)
        sums[i] = worker->subtotal;
    pb_frenzy_add_weights(sums, terms, count, worker->arithmetic);
    pb_frenzy_add_weights(&total, &subtotal, 1, worker->arithmetic);
}

static void round_slot(settling *job, unsigned slot_number)
{
    pb_frenzy_worker *worker = job->worker;
    const pb_frenzy_board *board = worker->board;
    const pb_frenzy_slot slot = board->slots[slot_number];
    const uint32_t flag = job->sets.waiting >> slot_number & 1 ? slot.mask / 2 + 1 : 0;
    const uint32_t safe = board->kinds[slot.kind].safe | flag, stamp = job->shape_number + 1;
    const size_t count = worker->batch.count, key_words = board->key_words;
    const bool watched = board->kinds[slot.kind].watched;
    pb_frenzy_rounding *roundings = worker->roundings[slot.kind];
    const ulong *saved[PB_FRENZY_BATCH];
    size_t saved_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t *key = worker->batch.keys + i * key_words;
        uint32_t field = pb_frenzy_field(key, slot);
        if (roundings[field].shape_number != stamp) {
            uint32_t level = pb_frenzy_round_level(board, job->sets, slot_number, field ^ flag);
            roundings[field] = (pb_frenzy_rounding){stamp, level | flag};
            worker->steps += 2 * board->minion_count;
        }
        uint32_t rounded = roundings[field].field;
        key[slot.word] ^= (uint64_t)(field ^ rounded) << slot.shift;
        job->at_risk[i] |= watched & (rounded != safe);
        saved[saved_count] = worker->batch.weights[i];
        saved_count += (rounded == safe) & (field != safe);
    }
    if (watched && saved_count)
        credit(job->survivors + slot.kind * worker->arithmetic->words, worker, saved, saved_count);
    worker->steps += count;
}

static bool settle_batch(settling *job, size_t first, size_t count, pb_context *ctx)
{
    pb_frenzy_worker *worker = job->worker;
    pb_frenzy_batch *batch = &worker->batch;
    const size_t key_words = worker->board->key_words;
    for (size_t word = 0; word < key_words; word++)
        for (size_t i = 0; i < count; i++)
            batch->keys[i * key_words + word] =
                pb_frenzy_table_entry(&worker->gathered, first + i)[word];
    for (size_t i = 0; i < count; i++)
        batch->weights[i] =
            (ulong *)pb_frenzy_table_entry(&worker->gathered, first + i) + key_words;
    batch->count = count;
    memset(job->at_risk, 0, sizeof job->at_risk);
    for (unsigned living = job->sets.living; living; living &= living - 1)
        round_slot(job, __builtin_ctz(living));

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < key_words; word++)
            batch->keys[kept * key_words + word] = batch->keys[i * key_words + word];
        batch->weights[kept] = batch->weights[i];
        kept += job->at_risk[i];
    }
    batch->count = kept;
    return pb_frenzy_flush(worker, &worker->settled, ctx);
}

static void find_level_ranges(pb_frenzy_block *block, const pb_frenzy_board *board, unsigned living)
{
    for (; living; living &= living - 1) {
        unsigned slot = __builtin_ctz(living);
        uint32_t lowest = UINT32_MAX, highest = 0;
        for (size_t i = 0; i < block->count; i++) {
            uint32_t level =
                pb_frenzy_level(block->keys + i * board->key_words, board->slots[slot]);
            lowest = PB_MIN(lowest, level);
            highest = PB_MAX(highest, level);
        }
        block->lowest[slot] = lowest;
        block->highest[slot] = highest;
    }
}

/* Keys go apart from weights, since gathering reads more keys than it keeps. */
static pb_frenzy_block *pack_block(const pb_frenzy_worker *worker, const pb_frenzy_shape *shape,
                                   pb_context *ctx)
{
    const pb_frenzy_table *table = &worker->settled;
    const size_t key_words = table->key_words, weight_words = worker->arithmetic->words;
    size_t bytes = sizeof(pb_frenzy_block) + table->count * table->entry_words * sizeof(uint64_t);
    pb_frenzy_block *block = pb_reallocate(NULL, 1, bytes, ctx);
    if (!block)
        return NULL;
    block->shape = *shape;
    block->count = table->count;
    block->weights = (ulong *)block->keys + table->count * key_words;
    for (size_t i = 0; i < table->count; i++) {
        const uint64_t *entry = pb_frenzy_table_entry(table, i);
        for (size_t word = 0; word < key_words; word++)
            block->keys[i * key_words + word] = entry[word];
        for (size_t word = 0; word < weight_words; word++)
            block->weights[i * weight_words + word] = entry[key_words + word];
    }
    pb_frenzy_slot_sets sets = pb_frenzy_shape_slots(worker->board, shape);
    /* Somebody can still die, so somebody waits and has a target. */
    ulong moves = __builtin_popcount(sets.waiting) * (__builtin_popcount(sets.living) - 1);
    pb_frenzy_divide_weights(block->weights, block->count, moves, worker->arithmetic);
    find_level_ranges(block, worker->board, sets.living);
    return block;
}

bool pb_frenzy_settle(pb_frenzy_block **block, ulong *survivors, pb_frenzy_worker *worker,
                      const pb_frenzy_shape *shape, pb_context *ctx)
{
    settling job = {.worker = worker,
                    .shape_number = shape->number,
                    .sets = pb_frenzy_shape_slots(worker->board, shape),
                    .survivors = survivors};
    size_t count = worker->gathered.count;
    pb_frenzy_table_reset(&worker->settled);
    for (size_t first = 0; first < count; first += PB_FRENZY_BATCH)
        if (!settle_batch(&job, first, PB_MIN(count - first, PB_FRENZY_BATCH), ctx))
            return false;
    pb_frenzy_table_reset(&worker->gathered);
    *block = worker->settled.count ? pack_block(worker, shape, ctx) : NULL;
    return *block || !worker->settled.count;
}
