#include "sweep/table.h"

#include <string.h>

#include "base/vectorised.h"

/* In the first word of a slot that has a key. */
static const uint32_t TAKEN = UINT32_C(1) << 31;

bool pb_table_init(pb_table *table, size_t slots, size_t words, size_t number_size,
                   pb_table_pool *pool, pb_context *ctx)
{
    for (size_t i = 0; !words && i < pool->count; i++) {
        if (pool->tables[i].slots == slots && pool->tables[i].number_size == number_size) {
            *table = pool->tables[i];
            memmove(pool->tables + i, pool->tables + i + 1, (--pool->count - i) * sizeof *table);
            return true;
        }
    }
    *table = (pb_table){.slots = slots,
                        .number_size = number_size,
                        .arrivals = PB_NEW(uint32_t, slots + PB_LANE_GROUP, ctx),
                        .numbers = PB_NEW(char, (slots + PB_LANE_GROUP) * number_size, ctx),
                        .keys = words ? PB_NEW(uint32_t, slots * words, ctx) : NULL,
                        .words = words};
    if (table->arrivals && table->numbers && (table->keys || !words))
        return true;
    pb_table_clear(table, NULL, ctx);
    return false;
}

void pb_table_clear(pb_table *table, pb_table_pool *pool, pb_context *ctx)
{
    if (pool && table->slots && !table->keys) {
        if (pool->count == PB_COUNT(pool->tables)) {
            pb_table_clear(pool->tables, NULL, ctx);
            memmove(pool->tables, pool->tables + 1, --pool->count * sizeof *table);
        }
        pool->tables[pool->count++] = *table;
    } else {
        PB_FREE_EACH(ctx, table->arrivals, table->numbers, table->keys);
    }
    *table = (pb_table){0};
}

void pb_table_pool_clear(pb_table_pool *pool, pb_context *ctx)
{
    while (pool->count)
        pb_table_clear(&pool->tables[--pool->count], NULL, ctx);
}

PB_VECTORISED static void mask_slots(uint32_t *slots, const int32_t *wanted, const int32_t *mask,
                                     uint32_t spare, uint32_t lanes)
{
    for (uint32_t i = 0; i < lanes; i++) {
        uint32_t other = spare + i % PB_LANE_GROUP;
        slots[i] = other ^ (((uint32_t)wanted[i] ^ other) & (uint32_t)-mask[i]);
    }
}

/* It depends on the table's size, or the order of one table would crowd the slots of the next. */
PB_VECTORISED static void hash_keys(uint32_t *hashes, const int32_t *const *key, size_t words,
                                    uint32_t slots, size_t lanes)
{
    for (size_t i = 0; i < lanes; i++)
        hashes[i] = slots;
    for (size_t word = 0; word < words; word++) {
        const int32_t *items = key[word];
        for (size_t i = 0; i < lanes; i++) {
            uint32_t hash = (hashes[i] ^ (uint32_t)items[i]) * 0x9E3779B1;
            hash = (hash ^ hash >> 15) * 0x85EBCA6B;
            hashes[i] = hash ^ hash >> 16;
        }
    }
}

static bool holds_key(const uint32_t *held, const int32_t *const *key, size_t words, size_t lane)
{
    uint32_t difference = held[0] ^ TAKEN ^ (uint32_t)key[0][lane];
    for (size_t word = 1; word < words; word++)
        difference |= held[word] ^ (uint32_t)key[word][lane];
    return !difference;
}

static uint32_t probe(pb_table *table, const int32_t *const *key, size_t lane, uint32_t hash,
                      bool adds)
{
    size_t words = table->words, last = table->slots - 1, slot = hash & last;
    for (; table->keys[slot * words]; slot = (slot + 1) & last)
        if (holds_key(table->keys + slot * words, key, words, lane))
            return (uint32_t)slot;
    if (!adds)
        return (uint32_t)table->slots;
    for (size_t word = 0; word < words; word++)
        table->keys[slot * words + word] = (uint32_t)key[word][lane] | (word ? 0 : TAKEN);
    table->count++;
    return (uint32_t)slot;
}

void pb_table_find(uint32_t *slots, pb_table *table, const int32_t *const *key, const int32_t *mask,
                   size_t lanes, bool adds)
{
    if (!table->keys) {
        mask_slots(slots, key[0], mask, (uint32_t)table->slots, (uint32_t)lanes);
        return;
    }
    hash_keys(slots, key, table->words, (uint32_t)table->slots, lanes);
    uint16_t active[PB_MOST_LANES + 1];
    size_t count = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        active[count] = (uint16_t)lane;
        count += mask[lane] != 0;
    }
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(table->keys + (slots[active[i]] & (table->slots - 1)) * table->words);
    for (size_t i = 0; i < count; i++)
        slots[active[i]] = probe(table, key, active[i], slots[active[i]], adds);
    mask_slots(slots, (const int32_t *)slots, mask, (uint32_t)table->slots, (uint32_t)lanes);
}

/* A block of slots is most often all in use, or not at all. */
PB_VECTORISED static size_t scan_blocks(uint32_t *slots, const uint32_t *arrivals, size_t *next,
                                        size_t end, size_t most)
{
    enum { BLOCK = 64 };
    size_t count = 0, at = *next;
    while (at < end && count < most) {
        uint32_t size = (uint32_t)PB_MIN(PB_MIN(end - at, most - count), BLOCK), used = 0;
        for (size_t i = 0; i < size; i++)
            used += arrivals[at + i] != 0;
        for (size_t i = 0; used == size && i < size; i++)
            slots[count + i] = (uint32_t)at + (uint32_t)i;
        for (size_t i = 0, found = count; used && used < size && i < size; i++) {
            slots[found] = (uint32_t)(at + i);
            found += arrivals[at + i] != 0;
        }
        count += used;
        at += size;
    }
    *next = at;
    return count;
}

size_t pb_table_scan(uint32_t *slots, const pb_table *table, size_t *next, size_t most)
{
    return scan_blocks(slots, table->arrivals, next, table->slots, most);
}

PB_VECTORISED static uint32_t greatest(const uint32_t *counts, size_t count)
{
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = PB_MAX(most, counts[i]);
    return most;
}

uint32_t pb_table_arrivals(const pb_table *table, const uint32_t *slots, size_t count)
{
    if (pb_have_no_gap(slots, count))
        return greatest(table->arrivals + slots[0], count);
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = PB_MAX(most, table->arrivals[slots[i]]);
    return most;
}

void pb_table_vacate(pb_table *table, const uint32_t *slots, size_t count)
{
    enum { LONGEST_GAP = 8 };
    size_t size = table->number_size;
    for (size_t first = 0, end; first < count; first = end) {
        end = pb_have_no_gap(slots, count) ? count : first + 1;
        while (end < count && slots[end] - slots[end - 1] <= LONGEST_GAP)
            end++;
        size_t span = slots[end - 1] - slots[first] + 1;
        memset(table->arrivals + slots[first], 0, span * sizeof *table->arrivals);
        memset(table->numbers + slots[first] * size, 0, span * size);
    }
}

PB_VECTORISED static bool count_up(const int32_t *slots, uint32_t count)
{
    uint32_t difference = 0;
    for (uint32_t i = 0; i < count; i++)
        difference |= ((uint32_t)slots[i] - i) ^ (uint32_t)slots[0];
    return !difference;
}

bool pb_are_consecutive(const int32_t *slots, size_t count)
{
    return slots[count - 1] - slots[0] == (int32_t)count - 1 && count_up(slots, (uint32_t)count);
}

PB_VECTORISED static void add_mask(uint32_t *arrivals, const int32_t *mask, size_t count)
{
    for (size_t i = 0; i < count; i++)
        arrivals[i] += (uint32_t)mask[i];
}

void pb_count_arrivals(uint32_t *arrivals, const int32_t *mask, size_t count)
{
    add_mask(arrivals, mask, count);
}
