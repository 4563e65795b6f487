/* What a frenzy board fixes before the search: the kinds of minion, the levels of health that each
 * can have, and where each minion stands in a packed key. proofs/frenzy.md justifies each step. */
#ifndef PB_BUILT_INS_FRENZY_BOARD_H
#define PB_BUILT_INS_FRENZY_BOARD_H

#include "base/memory.h"
#include "number/libraries.h"

enum { PB_FRENZY_MAX_MINIONS = 14 };

typedef struct {
    size_t count;
    int64_t attack[PB_FRENZY_MAX_MINIONS], health[PB_FRENZY_MAX_MINIONS];
} pb_frenzy;

/* A minion has under 2^17 levels, so a word holds three fields at least. */
enum { PB_FRENZY_MAX_KEY_WORDS = (PB_FRENZY_MAX_MINIONS + 2) / 3 };

/* Stands for a damage total that does not exist, and for a health above every total. */
#define PB_FRENZY_OUT_OF_REACH UINT32_MAX

/* Interchangeable minions, in the slots first..first+count-1. They have one attack, and if their
 * survival is watched, one starting health. A minion's field in a key is its
 * level, plus `waiting_flag` until its turn. A kind's fields are kept in descending order: waiting
 * minions, those that have acted, then the dead, whose field is 0. */
typedef struct {
    unsigned first, count;
    bool watched;
    uint32_t attack;
    uint32_t safe;         /* the top level: cannot die, and has been counted as a survivor */
    uint32_t waiting_flag; /* a power of two above `safe` */
    uint32_t *health;      /* ascending, by level below `safe` */
    uint32_t *after_hit[PB_FRENZY_MAX_MINIONS]; /* by the other's kind, then by level */
    uint32_t lethal[PB_FRENZY_MAX_MINIONS];     /* the highest level that each kind kills */
    uint32_t shape_stride;
} pb_frenzy_kind;

typedef struct {
    unsigned kind, word, shift;
    uint32_t mask;
} pb_frenzy_slot;

typedef struct {
    unsigned minion_count, kind_count, key_words;
    uint32_t shape_count;
    pb_frenzy_kind kinds[PB_FRENZY_MAX_MINIONS];
    pb_frenzy_slot slots[PB_FRENZY_MAX_MINIONS];
    uint64_t start[PB_FRENZY_MAX_KEY_WORDS];
    unsigned kind_of_minion[PB_FRENZY_MAX_MINIONS]; /* in the input's order */

    /* For each set of slots, the ascending subset sums of its attacks, as far as any health. */
    uint32_t attacks[PB_FRENZY_MAX_MINIONS];
    PB_VECTOR(uint32_t) sums;
    uint32_t *sums_start;
} pb_frenzy_board;

/* How many of each kind live, and how many of those wait for their turn. */
typedef struct {
    uint32_t number; /* below shape_count, and different for different shapes */
    uint8_t living[PB_FRENZY_MAX_MINIONS], waiting[PB_FRENZY_MAX_MINIONS];
} pb_frenzy_shape;

/* The same as sets of slots. */
typedef struct {
    unsigned living, waiting;
} pb_frenzy_slot_sets;

/* `watched` is a set of minions. The board must be cleared even if this fails. */
bool pb_frenzy_board_init(pb_frenzy_board *board, const pb_frenzy *frenzy, unsigned watched,
                          pb_context *ctx);
void pb_frenzy_board_clear(pb_frenzy_board *board, pb_context *ctx);

pb_frenzy_shape pb_frenzy_numbered_shape(const pb_frenzy_board *board, uint32_t number);
pb_frenzy_slot_sets pb_frenzy_shape_slots(const pb_frenzy_board *board,
                                          const pb_frenzy_shape *shape);

/* The level that stands for all those which the remaining turns cannot tell from `level`. */
uint32_t pb_frenzy_round_level(const pb_frenzy_board *board, pb_frenzy_slot_sets sets,
                               unsigned slot, uint32_t level);

/* A shape's number is the sum of its kinds' terms. */
static inline uint32_t pb_frenzy_shape_term(const pb_frenzy_kind *kind, unsigned living,
                                            unsigned waiting)
{
    return (living * (living + 1) / 2 + waiting) * kind->shape_stride;
}

/* Changes one kind's counts, which must keep 0 <= waiting <= living <= count. */
static inline void pb_frenzy_change_shape(pb_frenzy_shape *shape, const pb_frenzy_board *board,
                                          unsigned kind, int living, int waiting)
{
    const pb_frenzy_kind *changed = &board->kinds[kind];
    shape->number -= pb_frenzy_shape_term(changed, shape->living[kind], shape->waiting[kind]);
    shape->living[kind] += living;
    shape->waiting[kind] += waiting;
    shape->number += pb_frenzy_shape_term(changed, shape->living[kind], shape->waiting[kind]);
}

static inline uint32_t pb_frenzy_field(const uint64_t *key, pb_frenzy_slot slot)
{
    return (uint32_t)(key[slot.word] >> slot.shift) & slot.mask;
}

static inline uint32_t pb_frenzy_level(const uint64_t *key, pb_frenzy_slot slot)
{
    return (uint32_t)(key[slot.word] >> slot.shift) & slot.mask >> 1;
}

#endif
