/* The tables of memoised functions, by open addressing. Calls that differ only in the low bits of
 * the last argument share a slot and a group of results, so neighbours are found in the cache.
 * What a table holds never depends on the arithmetic or on the thread. */
#include "chain/keys.h"
#include "model/run/machine.h"

enum { FIRST_SLOTS = 8, GROUP = 8 };

/* A result is kept with these bits flipped, which makes no value 0, the mark of a missing one. */
static const pb_value FLIPPED = 7;

typedef struct {
    pb_value *slots; /* each has its group's number from 1, or 0, and a word for each argument */
    size_t capacity, width;
    PB_VECTOR(pb_value) results;
    pb_keys objects; /* the arguments that are no single word, by number */
    uint64_t era;    /* in which its entries hold */
} table;

struct pb_memo {
    PB_VECTOR(table) tables;
    PB_VECTOR(uint64_t) writes; /* by function: to the variables that it reads */
    PB_VECTOR(pb_value) key;
    pb_bytes packed;
};

static void clear_table(table *t, pb_context *ctx)
{
    PB_FREE_EACH(ctx, t->slots, t->results.items);
    pb_keys_clear(&t->objects, ctx);
    *t = (table){0};
}

void pb_memo_free(struct pb_memo *memo, pb_context *ctx)
{
    if (!memo)
        return;
    for (size_t i = 0; i < memo->tables.count; i++)
        clear_table(&memo->tables.items[i], ctx);
    PB_FREE_EACH(ctx, memo->tables.items, memo->writes.items, memo->key.items, memo->packed.items,
                 memo);
}

static void forget(table *t, pb_heap *heap)
{
    for (size_t i = 0; i < t->results.count; i++)
        pb_release(heap, t->results.items[i] ^ FLIPPED);
    clear_table(t, heap->ctx);
}

/* States are loaded and draws are undone with no instruction to say so. Where that happens, a table
 * apart from the usual one lasts for one stretch of the machine's running. */
static table *find_table(pb_machine *m, const pb_instruction *in)
{
    struct pb_memo *memo = m->memo;
    bool is_fleeting = m->phase == PB_PHASE_PROCESS || m->calc.in_query;
    size_t number = 2 * (size_t)in->detail + is_fleeting;
    while (memo->tables.count <= number)
        if (!PB_PUSH(memo->tables, (table){0}, m->calc.heap.ctx))
            return NULL;
    table *t = &memo->tables.items[number];
    /* Both only ever rise. */
    uint64_t era = memo->writes.items[pb_small_of(m->registers[in->y])];
    era += is_fleeting ? m->started : 0;
    if (t->era != era)
        forget(t, &m->calc.heap);
    t->era = era;
    t->width = pb_operand_count(m, in) + 1;
    return t;
}

static bool make_key(pb_machine *m, const pb_instruction *in, table *t)
{
    struct pb_memo *memo = m->memo;
    pb_context *ctx = m->calc.heap.ctx;
    if (!PB_RESERVE(memo->key, t->width, ctx))
        return false;
    for (size_t i = 0; i + 1 < t->width; i++) {
        memo->key.items[i] = pb_operand(m, in, i);
        if (pb_is_short(memo->key.items[i]))
            continue;
        uint32_t number;
        memo->packed.count = 0;
        if (!pb_pack_other(&memo->packed, &m->calc, memo->key.items[i]))
            return false;
        pb_key bytes = {memo->packed.items, memo->packed.count};
        if (!pb_keys_intern(&number, &t->objects, bytes, pb_key_hash(bytes), ctx))
            return false;
        memo->key.items[i] = (pb_value)number << 3 | 1;
    }
    return true;
}

/* The slot that has the key, or the empty one where it belongs. */
static pb_value *find_slot(const table *t, const pb_value *key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i + 1 < t->width; i++)
        hash = pb_hash_word(hash + (uint64_t)key[i]);
    /* By the high bits, so that growing the table is one pass over both blocks. */
    for (size_t at = (size_t)((pb_uint128)hash * t->capacity >> 64);;
         at = (at + 1) & (t->capacity - 1)) {
        pb_value *slot = t->slots + at * t->width, differs = 0;
        for (size_t i = 0; i + 1 < t->width; i++)
            differs |= slot[i + 1] ^ key[i];
        if (!differs || !*slot)
            return slot;
    }
}

static bool make_room(table *t, pb_context *ctx)
{
    if (2 * (t->results.count / GROUP) < t->capacity)
        return true;
    table larger = *t;
    larger.capacity = t->capacity ? 2 * t->capacity : FIRST_SLOTS;
    larger.slots = PB_NEW(pb_value, larger.capacity * t->width, ctx);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < t->capacity; i++) {
        const pb_value *slot = t->slots + i * t->width;
        if (*slot)
            memcpy(find_slot(&larger, slot + 1), slot, t->width * sizeof *slot);
    }
    pb_free(t->slots, ctx);
    *t = larger;
    return true;
}

static bool add_group(table *t, pb_value *slot, const pb_value *key, pb_context *ctx)
{
    if (!PB_RESERVE(t->results, GROUP, ctx))
        return false;
    memset(t->results.items + t->results.count, 0, GROUP * sizeof *key);
    t->results.count += GROUP;
    *slot = (pb_value)(t->results.count / GROUP);
    memcpy(slot + 1, key, (t->width - 1) * sizeof *key);
    return true;
}

static bool open_memo(pb_machine *m)
{
    pb_context *ctx = m->calc.heap.ctx;
    m->memo = PB_NEW(struct pb_memo, 1, ctx);
    if (m->memo)
        m->memo->writes.items = PB_NEW(uint64_t, m->program->tree.function_count, ctx);
    return m->memo && m->memo->writes.items;
}

bool pb_execute_memo(pb_machine *m, const pb_instruction *in)
{
    enum { LOOKUP_COST = 8 };
    if (in->operation == PB_OP_FORGET) {
        if (m->memo)
            m->memo->writes.items[pb_small_of(m->registers[in->y])]++;
        return true;
    }
    table *t = m->memo || open_memo(m) ? find_table(m, in) : NULL;
    if (!t || !make_key(m, in, t) || !make_room(t, m->calc.heap.ctx))
        return false;
    m->calc.steps += LOOKUP_COST;
    pb_value *key = m->memo->key.items;
    size_t member = 0, count = t->width - 1;
    if (count && pb_is_small(key[count - 1])) {
        member = (size_t)pb_small_of(key[count - 1]) % GROUP;
        key[count - 1] -= pb_small((int64_t)member);
    }
    pb_value *slot = find_slot(t, key);
    if (!*slot && !add_group(t, slot, key, m->calc.heap.ctx))
        return false;
    pb_value *result = t->results.items + (size_t)(*slot - 1) * GROUP + member;
    if (in->operation == PB_OP_RECALL && *result) {
        pb_set_register(m, in->out, pb_retain(*result ^ FLIPPED));
        m->next = in->jump - 1; /* the caller steps on */
    } else if (in->operation == PB_OP_REMEMBER && !*result) {
        *result = pb_retain(m->registers[in->x]) ^ FLIPPED;
    }
    return true;
}
