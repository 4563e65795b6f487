/* Hashes for tables. No result depends on them. */
#ifndef PB_BASE_HASH_H
#define PB_BASE_HASH_H

#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 pb_uint128;

/* A bijection: equal hashes mean equal words. */
static inline uint64_t pb_hash_word(uint64_t word)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    word = (word ^ word >> 32) * golden_ratio;
    word = (word ^ word >> 29) * golden_ratio;
    return word ^ word >> 32;
}

static inline uint64_t pb_hash_combine(uint64_t hash, uint64_t word)
{
    pb_uint128 product = (pb_uint128)(hash ^ word ^ 0x243F6A8885A308D3) * 0x9E3779B97F4A7C15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* All of up to eight bytes in a word, by loads that may overlap. Of two strings of one length, the
 * words are equal only if the strings are. */
static inline uint64_t pb_short_string(const void *bytes, size_t count)
{
    const unsigned char *at = bytes;
    uint32_t first, last;
    if (count < sizeof first)
        return count ? (uint64_t)at[0] << 16 | (uint64_t)at[count / 2] << 8 | at[count - 1] : 0;
    memcpy(&first, at, sizeof first);
    memcpy(&last, at + count - sizeof last, sizeof last);
    return (uint64_t)first << 32 | last;
}

static inline uint64_t pb_hash_bytes(const void *bytes, size_t count)
{
    const unsigned char *at = bytes;
    uint64_t hash = count, word = 0;
    if (count <= sizeof word)
        return pb_hash_word(pb_short_string(bytes, count) + count);
    const unsigned char *last = at + count - sizeof word;
    for (; at < last; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = pb_hash_combine(hash, word);
    }
    memcpy(&word, last, sizeof word);
    return pb_hash_word(pb_hash_combine(hash, word));
}

#endif
