/* Sums weights by key. Entries stay in the order in which their keys first came, and each sum is
 * formed in the order of its terms, so the contents do not depend on the table's size or past. */
#ifndef PB_BUILT_INS_FRENZY_TABLE_H
#define PB_BUILT_INS_FRENZY_TABLE_H

#include "base/memory.h"
#include "built_ins/frenzy/board.h"
#include "built_ins/frenzy/weights.h"

enum { PB_FRENZY_BATCH = 256 };

/* Terms on their way to a table. Handling many at once lets their cache misses overlap. */
typedef struct {
    size_t count;
    uint64_t keys[PB_FRENZY_BATCH * PB_FRENZY_MAX_KEY_WORDS];
    const ulong *weights[PB_FRENZY_BATCH];
} pb_frenzy_batch;

typedef struct {
    const pb_frenzy_arithmetic *arithmetic;
    size_t key_words, entry_words; /* an entry is a key and then its weight */
    size_t count;
    PB_VECTOR(uint64_t) entries; /* only the capacity is kept up */
    PB_VECTOR(uint32_t) index;   /* open addressing: an entry's number plus 1, or 0 */
    unsigned index_bits;
} pb_frenzy_table;

pb_frenzy_table pb_frenzy_empty_table(size_t key_words, const pb_frenzy_arithmetic *arithmetic);
void pb_frenzy_table_clear(pb_frenzy_table *table, pb_context *ctx);

/* Forgets the entries and keeps the memory. */
void pb_frenzy_table_reset(pb_frenzy_table *table);

/* Adds the batch's terms and empties it. */
bool pb_frenzy_table_add(pb_frenzy_table *table, pb_frenzy_batch *batch, pb_context *ctx);

static inline uint64_t *pb_frenzy_table_entry(const pb_frenzy_table *table, size_t number)
{
    return table->entries.items + number * table->entry_words;
}

#endif
