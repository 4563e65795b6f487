/* The rules of the game: which shapes a move joins, and what it does to a key. */
#include <string.h>

#include "built_ins/frenzy/block.h"

enum { CACHE_LINE = 64, PREFETCHED_KEYS = 128, EXCHANGE_STEPS = 30 };

/* One side of an exchange. */
typedef struct {
    uint8_t kind;
    bool waits, dies; /* `waits` holds before the move */
} role;

/* A role in a given slot, with all that the inner loops need. */
typedef struct {
    pb_frenzy_slot slot;
    const pb_frenzy_slot *later_slots; /* of the living minions of its kind */
    unsigned later_count;
    uint64_t level_bits, lowest, span; /* the levels that give the outcome, shifted into place */
    const uint32_t *after_hit;
    uint32_t flag; /* for its new field */
} fighter;

static bool can_happen(const pb_frenzy_board *board, const pb_frenzy_block *block, unsigned slot,
                       role side, unsigned other_kind)
{
    uint32_t lethal = board->kinds[side.kind].lethal[other_kind];
    return side.dies ? block->lowest[slot] <= lethal : block->highest[slot] > lethal;
}

static fighter make_fighter(const pb_frenzy_board *board, const pb_frenzy_shape *shape,
                            unsigned slot, role side, unsigned other_kind, bool keeps_turn)
{
    const pb_frenzy_kind *kind = &board->kinds[side.kind];
    uint32_t lethal = kind->lethal[other_kind];
    pb_frenzy_slot place = board->slots[slot];
    return (fighter){.slot = place,
                     .later_slots = &board->slots[slot + 1],
                     .later_count = kind->first + shape->living[side.kind] - 1 - slot,
                     .level_bits = (uint64_t)(place.mask >> 1) << place.shift,
                     .lowest = (uint64_t)(side.dies ? 0 : lethal + 1) << place.shift,
                     .span = (uint64_t)(side.dies ? lethal : kind->safe) << place.shift,
                     .after_hit = kind->after_hit[other_kind],
                     .flag = keeps_turn && !side.dies ? kind->waiting_flag : 0};
}

/* The inlined functions below are compiled apart for the usual key of one word. */
#define SPECIALISED PB_ALWAYS_INLINE

SPECIALISED pb_frenzy_slot within(pb_frenzy_slot slot, size_t key_words)
{
    if (key_words == 1)
        slot.word = 0;
    return slot;
}

SPECIALISED bool has_outcome(const uint64_t *key, fighter side, size_t key_words)
{
    return (key[within(side.slot, key_words).word] & side.level_bits) - side.lowest <= side.span;
}

/* The hit lowers the fighter's field, which then sinks to its place among its kind. */
SPECIALISED void take_hits(uint64_t *keys, size_t count, fighter side, size_t key_words)
{
    uint64_t *end = keys + count * key_words;
    pb_frenzy_slot slot = within(side.slot, key_words);
    for (uint64_t *key = keys; key < end; key += key_words) {
        uint32_t field = pb_frenzy_field(key, slot);
        uint32_t lowered = side.after_hit[field & slot.mask >> 1] | side.flag;
        key[slot.word] ^= (uint64_t)(field ^ lowered) << slot.shift;
    }
    for (unsigned i = 0; i < side.later_count; i++) {
        pb_frenzy_slot next = within(side.later_slots[i], key_words);
        for (uint64_t *key = keys; key < end; key += key_words) {
            uint32_t field = pb_frenzy_field(key, slot), later = pb_frenzy_field(key, next);
            uint64_t swap = field ^ PB_MAX(field, later);
            key[slot.word] ^= swap << slot.shift;
            key[next.word] ^= swap << next.shift;
        }
        slot = next;
    }
}

/* Moves every state in which the exchange has the fighters' outcomes. The later slot goes first,
 * since sinking moves only the fields after it. */
SPECIALISED bool fight(pb_frenzy_worker *worker, const pb_frenzy_block *block, fighter earlier,
                       fighter later, size_t key_words, pb_context *ctx)
{
    pb_frenzy_batch *batch = &worker->batch;
    const size_t weight_words = worker->arithmetic->words;
    for (size_t state = 0; state < block->count;) {
        size_t first = batch->count, count = first;
        size_t end = PB_MIN(block->count, state + PB_FRENZY_BATCH - first);
        const uint64_t *key = block->keys + state * key_words;
        const ulong *weight = block->weights + state * weight_words;
        for (; state < end; state++, key += key_words, weight += weight_words) {
            int kept =
                (int)has_outcome(key, earlier, key_words) & has_outcome(key, later, key_words);
            memcpy(batch->keys + count * key_words, key, key_words * sizeof *key);
            batch->weights[count] = weight;
            count += kept;
        }
        take_hits(batch->keys + first * key_words, count - first, later, key_words);
        take_hits(batch->keys + first * key_words, count - first, earlier, key_words);
        batch->count = count;
        if (count > PB_FRENZY_BATCH / 2 && !pb_frenzy_flush(worker, &worker->gathered, ctx))
            return false;
    }
    return true;
}

typedef struct {
    unsigned first, end;
} slot_range;

static slot_range role_slots(const pb_frenzy_board *board, const pb_frenzy_shape *shape, role side)
{
    unsigned first = board->kinds[side.kind].first, acted = first + shape->waiting[side.kind];
    return side.waits ? (slot_range){first, acted}
                      : (slot_range){acted, first + shape->living[side.kind]};
}

/* A block, and the roles by which its states reach the shape being built. */
typedef struct {
    const pb_frenzy_block *block;
    role attacker, target;
} origin;

/* An attacker of each kind dies or not, and so does a target of each kind, which waits or not. */
typedef struct {
    origin items[8 * PB_FRENZY_MAX_MINIONS * PB_FRENZY_MAX_MINIONS];
    size_t count;
} origin_list;

static bool gather_origin(pb_frenzy_worker *worker, origin from, pb_context *ctx)
{
    const pb_frenzy_board *board = worker->board;
    const pb_frenzy_block *block = from.block;
    const pb_frenzy_shape *shape = &block->shape;
    slot_range attackers = role_slots(board, shape, from.attacker);
    slot_range targets = role_slots(board, shape, from.target);
    for (unsigned i = attackers.first; i < attackers.end; i++) {
        if (!can_happen(board, block, i, from.attacker, from.target.kind))
            continue;
        for (unsigned j = targets.first; j < targets.end; j++) {
            if (i == j || !can_happen(board, block, j, from.target, from.attacker.kind))
                continue;
            fighter pair[2];
            pair[i > j] = make_fighter(board, shape, i, from.attacker, from.target.kind, false);
            pair[j > i] =
                make_fighter(board, shape, j, from.target, from.attacker.kind, from.target.waits);
            worker->steps += EXCHANGE_STEPS + block->count / 2;
            if (!(board->key_words == 1
                      ? fight(worker, block, pair[0], pair[1], 1, ctx)
                      : fight(worker, block, pair[0], pair[1], board->key_words, ctx)))
                return false;
        }
    }
    return true;
}

/* Whether a minion of the kind can have the outcome against the other kind, at any level. */
static bool ever_happens(const pb_frenzy_board *board, role side, unsigned other_kind)
{
    return !side.dies || board->kinds[side.kind].lethal[other_kind] > 0;
}

/* `shape` has the attacker's turn undone already; this undoes the target's death, if any. */
static void list_targets(origin_list *origins, const pb_frenzy_board *board,
                         const pb_frenzy_shape *shape, role attacker,
                         pb_frenzy_block *const *blocks)
{
    size_t count = origins->count;
    for (unsigned kind = 0; kind < board->kind_count; kind++) {
        const pb_frenzy_kind *own = &board->kinds[kind];
        unsigned living = shape->living[kind], waiting = shape->waiting[kind];
        uint32_t others = shape->number - pb_frenzy_shape_term(own, living, waiting);
        for (unsigned dies = 0; dies <= (living < own->count); dies++) {
            for (unsigned waits = 0; waits <= 1; waits++) {
                role target = {kind, waits, dies};
                unsigned candidates = dies + (waits ? waiting : living - waiting);
                uint32_t term = pb_frenzy_shape_term(own, living + dies, waiting + (dies & waits));
                const pb_frenzy_block *block = blocks[others + term];
                origins->items[count] = (origin){block, attacker, target};
                count += (int)(block != NULL) & (candidates > 0) &
                         ever_happens(board, attacker, kind) &
                         ever_happens(board, target, attacker.kind);
            }
        }
    }
    origins->count = count;
}

static void list_origins(origin_list *origins, const pb_frenzy_board *board,
                         const pb_frenzy_shape *shape, pb_frenzy_block *const *blocks)
{
    origins->count = 0;
    for (unsigned kind = 0; kind < board->kind_count; kind++) {
        bool has_acted = shape->waiting[kind] < shape->living[kind];
        bool has_dead = shape->living[kind] < board->kinds[kind].count;
        for (int dies = !has_acted; dies <= has_dead; dies++) {
            pb_frenzy_shape before = *shape;
            pb_frenzy_change_shape(&before, board, kind, dies, 1);
            list_targets(origins, board, &before, (role){kind, true, dies}, blocks);
        }
    }
}

static void prefetch(const void *start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

bool pb_frenzy_gather(pb_frenzy_worker *worker, const pb_frenzy_shape *shape,
                      pb_frenzy_block *const *blocks, pb_context *ctx)
{
    origin_list origins;
    list_origins(&origins, worker->board, shape, blocks);
    worker->steps += 4 * worker->board->kind_count * worker->board->kind_count;
    /* Most blocks are short and far apart, so each is fetched while earlier ones are read. */
    for (size_t i = 0; i < origins.count; i++) {
        if (i + 3 < origins.count)
            prefetch(origins.items[i + 3].block, sizeof(pb_frenzy_block) + CACHE_LINE);
        if (i + 1 < origins.count) {
            const pb_frenzy_block *next = origins.items[i + 1].block;
            prefetch(next->keys, PB_MIN(next->count, PREFETCHED_KEYS) * sizeof *next->keys);
        }
        if (!gather_origin(worker, origins.items[i], ctx))
            return false;
    }
    return pb_frenzy_flush(worker, &worker->gathered, ctx);
}

bool pb_frenzy_gather_start(pb_frenzy_worker *worker, const ulong *weight, pb_context *ctx)
{
    pb_frenzy_batch *batch = &worker->batch;
    memcpy(batch->keys, worker->board->start, sizeof worker->board->start);
    batch->weights[0] = weight;
    batch->count = 1;
    return pb_frenzy_flush(worker, &worker->gathered, ctx);
}

/* The slots are in descending order, so the ends of a role's range have its extreme levels. */
static bool role_can_happen(const pb_frenzy_board *board, const pb_frenzy_block *block, role side,
                            unsigned other_kind)
{
    slot_range slots = role_slots(board, &block->shape, side);
    return slots.first < slots.end &&
           can_happen(board, block, side.dies ? slots.end - 1 : slots.first, side, other_kind);
}

static void mark_targets(atomic_uchar *marks, const pb_frenzy_board *board,
                         const pb_frenzy_block *block, role attacker, unsigned waiting)
{
    pb_frenzy_shape others = block->shape, moved = block->shape;
    pb_frenzy_change_shape(&others, board, attacker.kind, -1, -1);
    pb_frenzy_change_shape(&moved, board, attacker.kind, -attacker.dies, -1);
    for (unsigned kind = 0; kind < board->kind_count; kind++) {
        if (!others.living[kind] || !role_can_happen(board, block, attacker, kind))
            continue;
        bool has_acted = others.waiting[kind] < others.living[kind];
        for (int waits = !has_acted; waits <= (others.waiting[kind] > 0); waits++) {
            for (int dies = 0; dies <= 1; dies++) {
                if (!role_can_happen(board, block, (role){kind, waits, dies}, attacker.kind))
                    continue;
                pb_frenzy_shape next = moved;
                pb_frenzy_change_shape(&next, board, kind, -dies, -(dies && waits));
                /* Most are marked already, and reading keeps the cache line shared. */
                if (!atomic_load_explicit(&marks[next.number], memory_order_relaxed))
                    atomic_store_explicit(&marks[next.number], waiting - (dies && waits),
                                          memory_order_relaxed);
            }
        }
    }
}

void pb_frenzy_mark_successors(atomic_uchar *marks, const pb_frenzy_board *board,
                               const pb_frenzy_block *block)
{
    const pb_frenzy_shape *shape = &block->shape;
    unsigned waiting = __builtin_popcount(pb_frenzy_shape_slots(board, shape).waiting);
    for (unsigned kind = 0; kind < board->kind_count; kind++)
        for (int dies = 0; dies <= 1 && shape->waiting[kind]; dies++)
            mark_targets(marks, board, block, (role){kind, true, dies}, waiting);
}
