#include "chain/keys.h"

enum { FIRST_SLOT_COUNT = 64 };

static void place(pb_keys *keys, pb_key_slot slot)
{
    size_t at = pb_keys_home(keys, slot.hash);
    while (keys->slots[at].number)
        at = (at + 1) & (keys->slot_count - 1);
    keys->slots[at] = slot;
}

static bool grow(pb_keys *keys, pb_context *ctx)
{
    pb_key_slot *old = keys->slots;
    size_t old_count = keys->slot_count, count = old ? 2 * old_count : FIRST_SLOT_COUNT;
    pb_key_slot *slots = PB_NEW(pb_key_slot, count, ctx);
    if (!slots)
        return false;
    keys->slots = slots;
    keys->slot_count = count;
    for (size_t i = 0; old && i < old_count; i++)
        if (old[i].number)
            place(keys, old[i]);
    pb_free(old, ctx);
    return true;
}

bool pb_keys_add(uint32_t *number, pb_keys *keys, pb_key key, uint32_t hash, pb_context *ctx)
{
    if ((2 * pb_keys_count(keys) >= keys->slot_count && !grow(keys, ctx)) ||
        !PB_RESERVE(keys->bytes, key.length, ctx) ||
        !PB_PUSH(keys->ends, keys->bytes.count + key.length, ctx))
        return false;
    memcpy(keys->bytes.items + keys->bytes.count, key.bytes, key.length);
    keys->bytes.count += key.length;
    *number = (uint32_t)pb_keys_count(keys) - 1;
    place(keys, (pb_key_slot){hash, *number + 1});
    return true;
}

uint32_t pb_keys_find(const pb_keys *keys, pb_key key)
{
    const pb_key_slot *slots = keys->slots;
    size_t at = pb_keys_home(keys, pb_key_hash(key));
    for (; slots && slots[at].number; at = (at + 1) & (keys->slot_count - 1))
        if (pb_key_equal(key, pb_keys_get(keys, slots[at].number - 1)))
            return slots[at].number - 1;
    return UINT32_MAX;
}

void pb_keys_close(pb_keys *keys, pb_context *ctx)
{
    pb_free(keys->slots, ctx);
    keys->slots = NULL;
}

void pb_keys_clear(pb_keys *keys, pb_context *ctx)
{
    pb_keys_close(keys, ctx);
    pb_free(keys->bytes.items, ctx);
    pb_free(keys->ends.items, ctx);
    *keys = (pb_keys){0};
}
