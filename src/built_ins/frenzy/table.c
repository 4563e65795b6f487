#include "built_ins/frenzy/table.h"

#include <string.h>

/* A sparse index costs little beside the entries, and a collision costs a mispredicted branch. */
enum { INDEX_CELLS_PER_ENTRY = 4, MAX_INDEX_BITS = 32 };

pb_frenzy_table pb_frenzy_empty_table(size_t key_words, const pb_frenzy_arithmetic *arithmetic)
{
    return (pb_frenzy_table){.arithmetic = arithmetic,
                             .key_words = key_words,
                             .entry_words = key_words + arithmetic->words};
}

void pb_frenzy_table_clear(pb_frenzy_table *table, pb_context *ctx)
{
    pb_free(table->entries.items, ctx);
    pb_free(table->index.items, ctx);
}

void pb_frenzy_table_reset(pb_frenzy_table *table)
{
    table->count = 0;
    table->index_bits = 0;
}

static inline size_t home_cell(const uint64_t *key, size_t key_words, unsigned bits)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    for (size_t i = 0; i < key_words; i++) {
        hash = (hash ^ key[i]) * golden_ratio;
        hash = (hash ^ hash >> 32) * golden_ratio;
    }
    return hash >> (64 - bits);
}

static inline bool same_key(const uint64_t *left, const uint64_t *right, size_t key_words)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < key_words; i++)
        difference |= left[i] ^ right[i];
    return difference == 0;
}

static bool rebuild_index(pb_frenzy_table *table, unsigned bits, pb_context *ctx)
{
    if (bits > MAX_INDEX_BITS)
        return PB_FAIL(ctx, PB_LIMIT_SIZE,
                       "this board has too many states with the same minions alive and waiting");
    size_t cells = (size_t)1 << bits;
    if (!PB_RESERVE(table->index, cells, ctx))
        return false;
    uint32_t *index = memset(table->index.items, 0, cells * sizeof *index);
    table->index_bits = bits;
    for (size_t number = 0; number < table->count; number++) {
        size_t cell = home_cell(pb_frenzy_table_entry(table, number), table->key_words, bits);
        while (index[cell])
            cell = (cell + 1) & (cells - 1);
        index[cell] = number + 1;
    }
    return true;
}

static bool make_room(pb_frenzy_table *table, size_t extra, pb_context *ctx)
{
    size_t count = table->count + extra, cells = count * INDEX_CELLS_PER_ENTRY;
    return PB_RESERVE(table->entries, count * table->entry_words, ctx) &&
           (cells <= (size_t)1 << table->index_bits ||
            rebuild_index(table, FLINT_BIT_COUNT(cells) + 1, ctx));
}

/* Finds or makes each key's entry. Inlined so that the usual key of one word has its own loop. */
PB_ALWAYS_INLINE void find_sums(ulong **sums, pb_frenzy_table *table, const pb_frenzy_batch *batch,
                                size_t key_words)
{
    uint32_t *index = table->index.items, homes[PB_FRENZY_BATCH];
    uint64_t *entries = table->entries.items;
    const size_t entry_words = table->entry_words, key_size = key_words * sizeof *entries;
    const size_t terms = batch->count, last_cell = ((size_t)1 << table->index_bits) - 1;
    const unsigned bits = table->index_bits;
    size_t count = table->count;
    for (size_t i = 0; i < terms; i++) {
        homes[i] = home_cell(batch->keys + i * key_words, key_words, bits);
        __builtin_prefetch(&index[homes[i]]);
        __builtin_prefetch(batch->weights[i]);
    }
    for (size_t i = 0; i < terms; i++) {
        const uint64_t *key = batch->keys + i * key_words;
        uint64_t *entry;
        for (size_t cell = homes[i];; cell = (cell + 1) & last_cell) {
            if (!index[cell]) {
                entry = memcpy(entries + count * entry_words, key, key_size);
                memset(entry + key_words, 0, entry_words * sizeof *entry - key_size);
                index[cell] = ++count;
                break;
            }
            entry = entries + (index[cell] - 1) * entry_words;
            if (same_key(entry, key, key_words))
                break;
        }
        sums[i] = (ulong *)entry + key_words;
    }
    table->count = count;
}

bool pb_frenzy_table_add(pb_frenzy_table *table, pb_frenzy_batch *batch, pb_context *ctx)
{
    if (batch->count == 0)
        return true;
    if (!make_room(table, batch->count, ctx))
        return false;
    ulong *sums[PB_FRENZY_BATCH];
    if (table->key_words == 1)
        find_sums(sums, table, batch, 1);
    else
        find_sums(sums, table, batch, table->key_words);
    pb_frenzy_add_weights(sums, batch->weights, batch->count, table->arithmetic);
    batch->count = 0;
    return true;
}
