/* SplitMix64. Generated tests depend on every bit of this file, so it must never change. */
#ifndef PB_NUMBER_RANDOM_H
#define PB_NUMBER_RANDOM_H

#include "base/hash.h"
#include "number/libraries.h"

typedef struct {
    uint64_t state;
} pb_random;

static inline uint64_t pb_random_word(pb_random *random)
{
    uint64_t word = random->state += 0x9E3779B97F4A7C15;
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
    word = (word ^ word >> 27) * 0x94D049BB133111EB;
    return word ^ word >> 31;
}

/* One of many unrelated streams of a seed. */
static inline pb_random pb_random_stream(uint64_t seed, uint64_t first, uint64_t second)
{
    pb_random random = {seed};
    random.state = pb_random_word(&random) ^ first;
    random.state = pb_random_word(&random) ^ second;
    random.state = pb_random_word(&random);
    return random;
}

/* In 0..count-1. */
static inline uint64_t pb_random_below(pb_random *random, uint64_t count)
{
    return (uint64_t)((pb_uint128)pb_random_word(random) * count >> 64);
}

/* In low..high, which is not empty. The spare word makes the bias negligible. */
static inline void pb_random_between(fmpz_t value, pb_random *random, const fmpz_t low,
                                     const fmpz_t high)
{
    fmpz_t count, drawn;
    fmpz_init(count);
    fmpz_init(drawn);
    fmpz_sub(count, high, low);
    fmpz_add_ui(count, count, 1);
    if (fmpz_bits(count) <= 40) {
        fmpz_set_ui(drawn, pb_random_below(random, fmpz_get_ui(count)));
    } else {
        for (size_t words = fmpz_bits(count) / 64 + 2; words > 0; words--) {
            fmpz_mul_2exp(drawn, drawn, 64);
            fmpz_add_ui(drawn, drawn, pb_random_word(random));
        }
        fmpz_mod(drawn, drawn, count);
    }
    fmpz_add(value, low, drawn);
    fmpz_clear(count);
    fmpz_clear(drawn);
}

#endif
