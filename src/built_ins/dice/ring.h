/* The integers, or the integers modulo anything, on fmpz values. The exact and the modular runs of
 * duel and race are the same algorithms over different rings. */
#ifndef PB_BUILT_INS_DICE_RING_H
#define PB_BUILT_INS_DICE_RING_H

#include "base/memory.h"
#include "number/libraries.h"

typedef struct {
    const fmpz *modulus; /* NULL for the integers */
    const char *task;    /* "the exact answer" */
    bool is_word;        /* every element is an fmpz that holds its value directly */
    nmod_t word;
    ulong negative_inverse, radix_squared; /* -1 / modulus and 2^128, for an odd word */

    /* Once prepared, for 0..largest: the factorials without the primes that divide the modulus,
     * and their inverses. The integers need none. */
    slong largest;
    fmpz *factorials, *inverse_factorials;
    PB_VECTOR(ulong) shared_primes;
} pb_ring;

typedef struct {
    double steps, bytes;
} pb_cost;

/* Borrows the modulus. */
void pb_ring_init(pb_ring *ring, const fmpz *modulus);
bool pb_ring_prepare(pb_ring *ring, slong largest, pb_context *ctx);
void pb_ring_clear(pb_ring *ring, pb_context *ctx);

/* Whether pb_ring_blend may divide by each of 1..largest. */
bool pb_ring_divides_up_to(const pb_ring *ring, slong largest);

double pb_integer_product_steps(double bits);

/* Estimates for an element that as an integer would have `bits` bits: its size in bits and in
 * bytes, and the steps to scale it by a word and to multiply two. */
double pb_ring_bits(const pb_ring *ring, double bits);
double pb_ring_bytes(const pb_ring *ring, double bits);
double pb_ring_scaling_steps(const pb_ring *ring, double bits);
double pb_ring_product_steps(const pb_ring *ring, double bits);

/* Frees a vector from PB_NEW, which may be NULL. */
void pb_free_elements(fmpz *elements, slong count, pb_context *ctx);

static inline void pb_ring_reduce(fmpz_t value, const pb_ring *ring)
{
    if (ring->modulus)
        fmpz_mod(value, value, ring->modulus);
}

static inline void pb_ring_set(fmpz_t result, slong value, const pb_ring *ring)
{
    fmpz_set_si(result, value);
    pb_ring_reduce(result, ring);
}

static inline void pb_ring_add(fmpz_t sum, const fmpz_t left, const fmpz_t right,
                               const pb_ring *ring)
{
    if (ring->is_word) {
        *sum = nmod_add(*left, *right, ring->word);
        return;
    }
    fmpz_add(sum, left, right);
    if (ring->modulus && fmpz_cmp(sum, ring->modulus) >= 0)
        fmpz_sub(sum, sum, ring->modulus);
}

static inline void pb_ring_subtract(fmpz_t difference, const fmpz_t left, const fmpz_t right,
                                    const pb_ring *ring)
{
    if (ring->is_word) {
        *difference = nmod_sub(*left, *right, ring->word);
        return;
    }
    fmpz_sub(difference, left, right);
    if (ring->modulus && fmpz_sgn(difference) < 0)
        fmpz_add(difference, difference, ring->modulus);
}

static inline void pb_ring_multiply(fmpz_t product, const fmpz_t left, const fmpz_t right,
                                    const pb_ring *ring)
{
    if (ring->is_word) {
        *product = nmod_mul(*left, *right, ring->word);
        return;
    }
    fmpz_mul(product, left, right);
    pb_ring_reduce(product, ring);
}

void pb_ring_power(fmpz_t power, slong base, ulong exponent, const pb_ring *ring);

/* For 0 <= chosen <= total <= ring->largest. */
void pb_ring_binomial(fmpz_t binomial, slong total, slong chosen, const pb_ring *ring);

/* The weights first, first + step, first + 2 step, ... */
typedef struct {
    slong first, step;
} pb_weights;

typedef struct {
    pb_weights own, other;
    slong divisor, second_divisor; /* each of 1..ring->largest */
} pb_blend;

/* values[i] = (own weight i * values[i] + other weight i * others[i]) / both divisors, for
 * ascending i, so `others` may be values + 1. The division must be exact over the integers. */
void pb_ring_blend(fmpz *values, const fmpz *others, slong count, const pb_blend *blend,
                   const pb_ring *ring);

/* Counts the steps of a loop whose turns are too short to call pb_spend each. */
typedef struct {
    const char *task;
    slong total;
    double unpaid;
} pb_meter;

static inline bool pb_meter_turn(pb_meter *meter, slong done, double steps, pb_context *ctx)
{
    enum { BATCH = 20000 };
    meter->unpaid += steps;
    if (meter->unpaid < BATCH)
        return true;
    uint64_t due = (uint64_t)meter->unpaid;
    meter->unpaid = 0;
    pb_report_progress(ctx, meter->task, done, meter->total);
    return pb_spend(ctx, due);
}

#endif
