/* A number and a count of arrivals for each of some keys. A key is a few words of 31 bits. In a
 * *dense* table it is one word, and is its own slot; otherwise it is hashed. */
#ifndef PB_SWEEP_TABLE_H
#define PB_SWEEP_TABLE_H

#include "model/batch/column.h"

enum { PB_MOST_KEY_WORDS = 16 };

/* After the slots come PB_LANE_GROUP more, which take what is meant for no key. */
typedef struct {
    size_t slots, number_size;
    uint32_t *arrivals; /* 0 in a slot that is not in use */
    char *numbers;
    uint32_t *keys;      /* `words` for each slot; NULL if it is dense */
    size_t words, count; /* of a hashed table, and its keys */
} pb_table;

/* Empty dense tables, kept for use again. All zeros is an empty pool. */
typedef struct {
    pb_table tables[8];
    size_t count;
} pb_table_pool;

/* `slots` is a power of two, and `words` is 0 for a dense table. */
bool pb_table_init(pb_table *table, size_t slots, size_t words, size_t number_size,
                   pb_table_pool *pool, pb_context *ctx);

/* A table that is given with a pool must have been vacated. */
void pb_table_clear(pb_table *table, pb_table_pool *pool, pb_context *ctx);
void pb_table_pool_clear(pb_table_pool *pool, pb_context *ctx);

/* The slot for the key in each lane of the mask, and a spare slot in the others. With `adds`, a
 * hashed table must have room, and the caller must count an arrival in each slot. Without, a key
 * that is not there gets a spare slot. */
void pb_table_find(uint32_t *slots, pb_table *table, const int32_t *const *key, const int32_t *mask,
                   size_t lanes, bool adds);

/* Lists up to `most` slots that are in use, from `*next` on, which moves past them. */
size_t pb_table_scan(uint32_t *slots, const pb_table *table, size_t *next, size_t most);

/* The greatest count among them. */
uint32_t pb_table_arrivals(const pb_table *table, const uint32_t *slots, size_t count);

/* Empties the slots of a scan. */
void pb_table_vacate(pb_table *table, const uint32_t *slots, size_t count);

/* Whether each is one more than the last. */
bool pb_are_consecutive(const int32_t *slots, size_t count);

/* Of the rising slots of a scan. */
static inline bool pb_have_no_gap(const uint32_t *slots, size_t count)
{
    return slots[count - 1] - slots[0] == count - 1;
}

/* Adds the mask to the counts. */
void pb_count_arrivals(uint32_t *arrivals, const int32_t *mask, size_t count);

#endif
