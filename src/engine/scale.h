/* Non-negative fractions, held as integers over one common denominator so that sums need no gcd.
 *
 * The denominator starts at 1, and grows when a division would leave a remainder. Each growth
 * begins an epoch. A number remembers its epoch, and catches up when it is next used. */
#ifndef PB_ENGINE_SCALE_H
#define PB_ENGINE_SCALE_H

#include "base/memory.h"
#include "number/libraries.h"

enum { PB_SCALE_MEMOS = 31 };

/* The ratio between the denominators of two epochs. */
typedef struct {
    uint32_t from, to;
    fmpz ratio;
} pb_scale_ratio;

/* A factor that the denominator lacked, and the power of it by which it last grew. */
typedef struct {
    ulong lacking, growth;
} pb_scale_shortfall;

typedef struct {
    mp_limb_t *pool; /* each number is a header and `width` limbs */
    size_t count, width;
    PB_VECTOR(mp_limb_t) scratch;

    PB_VECTOR(fmpz) growths; /* the denominator of epoch e is the product of the first e */
    size_t denominator_bits;

    pb_scale_ratio ratios[PB_SCALE_MEMOS];
    pb_scale_shortfall shortfalls[PB_SCALE_MEMOS];

    uint64_t *steps; /* where the work is counted */
} pb_scale;

/* Counts work in `steps`. */
pb_scale pb_scale_empty(uint64_t *steps);
void pb_scale_clear(pb_scale *scale, pb_context *ctx);

/* Makes the numbers below `count` exist. A new one is 0. */
bool pb_scale_extend(pb_scale *scale, size_t count, pb_context *ctx);

void pb_scale_set_zero(pb_scale *scale, uint32_t address);
void pb_scale_set_one(pb_scale *scale, uint32_t address);

/* `from` becomes 0. */
void pb_scale_move(pb_scale *scale, uint32_t to, uint32_t from);

/* Adds term * weights[k] to each sums[k], none of which is the term. No weight is negative. */
bool pb_scale_spread(pb_scale *scale, const uint32_t *sums, uint32_t term, const fmpz *weights,
                     size_t count, pb_context *ctx);

/* The divisor is positive. */
bool pb_scale_divide(pb_scale *scale, uint32_t address, const fmpz_t divisor, pb_context *ctx);

/* Multiplies the denominator by a positive factor. No number's value changes. */
bool pb_scale_grow(pb_scale *scale, const fmpz_t factor, pb_context *ctx);

/* Numerators over the present denominator. */
bool pb_scale_get_numerator(fmpz_t numerator, pb_scale *scale, uint32_t address, pb_context *ctx);
bool pb_scale_set_numerator(pb_scale *scale, uint32_t address, const fmpz_t numerator,
                            pb_context *ctx);

/* In lowest terms. */
bool pb_scale_get_fraction(fmpq_t value, pb_scale *scale, uint32_t address, pb_context *ctx);

#endif
