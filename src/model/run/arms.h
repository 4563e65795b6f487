/* In `if chance(...)` after other draws, each arm often forgets some of what was drawn, so many
 * runs of one transition enter it alike. This remembers which edge such an entry came to. */
#ifndef PB_MODEL_ARMS_H
#define PB_MODEL_ARMS_H

#include "base/hash.h"
#include "model/run/machine.h"

enum { PB_ARM_WORDS = 4, PB_ARM_SLOTS = 256 };

/* An arm, and the values that are live on entering it. */
typedef struct {
    uint64_t transition; /* from 1 */
    uint64_t arm;
    pb_value words[PB_ARM_WORDS];
} pb_arm_entry;

typedef struct {
    pb_arm_entry entry;
    size_t edge;
} pb_arm_slot;

typedef struct {
    uint64_t transition;
    /* Objects that stay as they are for the whole transition. One is named by its position here and
     * not by its address, so that what is remembered is the same in every thread. */
    const pb_value *steady;
    size_t steady_count;
    pb_arm_slot slots[PB_ARM_SLOTS];
} pb_arm_memory;

static inline bool pb_name_steady(pb_value *name, const pb_arm_memory *memory, pb_value object)
{
    for (size_t i = 0; i < memory->steady_count; i++) {
        if (memory->steady[i] == object) {
            *name = (pb_value)(i << 2 | 1);
            return true;
        }
    }
    return false;
}

/* Describes the entry into an arm, and returns its slot; NULL if it cannot be remembered. */
static inline pb_arm_slot *pb_find_arm_slot(pb_arm_entry *entry, pb_arm_memory *memory,
                                            const pb_machine *m, pb_list arm)
{
    size_t count = pb_list_count(m->program, arm);
    if (count > PB_ARM_WORDS)
        return NULL;
    *entry = (pb_arm_entry){.transition = memory->transition, .arm = arm};
    uint64_t hash = arm;
    for (size_t i = 0; i < count; i++) {
        pb_value value = m->registers[pb_list_items(m->program, arm)[i]];
        if (pb_is_object(value) && !pb_name_steady(&value, memory, value))
            return NULL;
        entry->words[i] = value;
        hash = pb_hash_combine(hash, (uint64_t)value);
    }
    return &memory->slots[hash % PB_ARM_SLOTS];
}

static inline bool pb_holds_entry(const pb_arm_slot *slot, const pb_arm_entry *entry)
{
    bool same = slot->entry.transition == entry->transition && slot->entry.arm == entry->arm;
    for (size_t i = 0; i < PB_ARM_WORDS; i++)
        same &= slot->entry.words[i] == entry->words[i];
    return same;
}

#endif
