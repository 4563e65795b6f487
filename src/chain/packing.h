/* Numbers as short byte strings, one string to a number, so that keys compare as bytes. */
#ifndef PB_CHAIN_PACKING_H
#define PB_CHAIN_PACKING_H

#include <string.h>

#include "base/memory.h"
#include "number/libraries.h"

typedef PB_VECTOR(uint8_t) pb_bytes;

enum { PB_LONGEST_WORD = 10 };

/* Seven bits to a byte. The caller has made room for PB_LONGEST_WORD bytes. */
static inline uint8_t *pb_put_word(uint8_t *at, uint64_t word)
{
    for (; word >= 0x80; word >>= 7)
        *at++ = (uint8_t)(word | 0x80);
    *at = (uint8_t)word;
    return at + 1;
}

static inline bool pb_pack_word(pb_bytes *bytes, uint64_t word, pb_context *ctx)
{
    if (!PB_RESERVE(*bytes, PB_LONGEST_WORD, ctx))
        return false;
    bytes->count = (size_t)(pb_put_word(bytes->items + bytes->count, word) - bytes->items);
    return true;
}

/* Packed words of one or two bytes each, gathered from the low end. All zeros is an empty one. */
typedef struct {
    uint64_t bytes;
    unsigned bits;
} pb_short_packing;

enum { PB_SHORT_PACKING_WORDS = 4 };

/* False if the word is longer. */
static inline bool pb_pack_shortly(pb_short_packing *packing, uint64_t word)
{
    packing->bytes |= (word < 0x80 ? word : (word + (word & 0x3F80)) | 0x80) << packing->bits;
    packing->bits += word < 0x80 ? 8 : 16;
    return word < 0x4000;
}

/* False if there is no room. */
static inline bool pb_put_short_packing(pb_bytes *bytes, pb_short_packing packing)
{
    size_t count = bytes->count;
    if (bytes->capacity - count < sizeof packing.bytes)
        return false;
    uint64_t stored = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? packing.bytes
                                                                : __builtin_bswap64(packing.bytes);
    memcpy(bytes->items + count, &stored, sizeof stored);
    bytes->count = count + packing.bits / 8;
    return true;
}

static inline uint64_t pb_unpack_word(const uint8_t **at)
{
    uint64_t word = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        word |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return word;
    }
}

/* 0, -1, 1, -2, ... become 0, 1, 2, 3, ... */
static inline uint64_t pb_fold_sign(int64_t number)
{
    return (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
}

static inline int64_t pb_unfold_sign(uint64_t word)
{
    return (int64_t)(word >> 1 ^ (word & 1 ? UINT64_MAX : 0));
}

bool pb_pack_long_integer(pb_bytes *bytes, const fmpz_t number, pb_context *ctx);

static inline bool pb_pack_integer(pb_bytes *bytes, const fmpz_t number, pb_context *ctx)
{
    return COEFF_IS_MPZ(*number) ? pb_pack_long_integer(bytes, number, ctx)
                                 : pb_pack_word(bytes, pb_fold_sign(*number) << 1, ctx);
}

void pb_unpack_integer(fmpz_t number, const uint8_t **at);

static inline bool pb_pack_fraction(pb_bytes *bytes, const fmpq_t number, pb_context *ctx)
{
    return pb_pack_integer(bytes, fmpq_numref(number), ctx) &&
           pb_pack_integer(bytes, fmpq_denref(number), ctx);
}

static inline void pb_unpack_fraction(fmpq_t number, const uint8_t **at)
{
    pb_unpack_integer(fmpq_numref(number), at);
    pb_unpack_integer(fmpq_denref(number), at);
}

#endif
