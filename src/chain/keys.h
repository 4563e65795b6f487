/* Numbers byte strings in the order in which they are first seen. All zeros is an empty table. */
#ifndef PB_CHAIN_KEYS_H
#define PB_CHAIN_KEYS_H

#include "base/hash.h"
#include "chain/packing.h"

typedef struct {
    const uint8_t *bytes;
    size_t length;
} pb_key;

typedef struct {
    uint32_t hash;
    uint32_t number; /* plus 1; 0 in an empty slot */
} pb_key_slot;

typedef struct {
    pb_bytes bytes;
    PB_VECTOR(size_t) ends;
    pb_key_slot *slots;
    size_t slot_count;
} pb_keys;

static inline uint32_t pb_key_hash(pb_key key)
{
    return (uint32_t)(pb_hash_bytes(key.bytes, key.length) >> 32);
}

static inline bool pb_key_equal(pb_key a, pb_key b)
{
    if (a.length != b.length)
        return false;
    return a.length <= sizeof(uint64_t)
               ? pb_short_string(a.bytes, a.length) == pb_short_string(b.bytes, a.length)
               : memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline size_t pb_keys_count(const pb_keys *keys)
{
    return keys->ends.count;
}

/* Valid until the next key is added. */
static inline pb_key pb_keys_get(const pb_keys *keys, size_t number)
{
    size_t start = number ? keys->ends.items[number - 1] : 0;
    return (pb_key){keys->bytes.items + start, keys->ends.items[number] - start};
}

/* Slots are in the order of their hashes, so growing the table is one pass that reads no key. */
static inline size_t pb_keys_home(const pb_keys *keys, uint32_t hash)
{
    return (size_t)((uint64_t)hash * keys->slot_count >> 32);
}

static inline void pb_keys_prefetch(const pb_keys *keys, uint32_t hash)
{
    __builtin_prefetch(&keys->slots[pb_keys_home(keys, hash)]);
}

bool pb_keys_add(uint32_t *number, pb_keys *keys, pb_key key, uint32_t hash, pb_context *ctx);

/* Finds the key's number, or gives it the next one. A key is not empty. */
PB_ALWAYS_INLINE bool pb_keys_intern(uint32_t *number, pb_keys *keys, pb_key key, uint32_t hash,
                                     pb_context *ctx)
{
    const pb_key_slot *slots = keys->slots;
    size_t at = pb_keys_home(keys, hash);
    for (; slots && slots[at].number; at = (at + 1) & (keys->slot_count - 1)) {
        if (slots[at].hash == hash && pb_key_equal(key, pb_keys_get(keys, slots[at].number - 1))) {
            *number = slots[at].number - 1;
            return true;
        }
    }
    return pb_keys_add(number, keys, key, hash, ctx);
}

/* The key's number, or UINT32_MAX. */
uint32_t pb_keys_find(const pb_keys *keys, pb_key key);

/* Frees what only pb_keys_intern needs; it must not be called again. */
void pb_keys_close(pb_keys *keys, pb_context *ctx);
void pb_keys_clear(pb_keys *keys, pb_context *ctx);

#endif
