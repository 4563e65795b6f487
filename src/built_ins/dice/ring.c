#include "built_ins/dice/ring.h"

#include <math.h>

#include "base/hash.h"

static bool is_odd_word(const pb_ring *ring)
{
    return ring->is_word && ring->word.n % 2;
}

void pb_ring_init(pb_ring *ring, const fmpz *modulus)
{
    *ring = (pb_ring){.modulus = modulus, .task = modulus ? "the residue" : "the exact answer"};
    ring->is_word = modulus && !COEFF_IS_MPZ(*modulus);
    if (ring->is_word)
        nmod_init(&ring->word, *modulus);
    if (!is_odd_word(ring))
        return;
    ulong inverse = ring->word.n; /* modulo 2^64, by Newton's iteration */
    while (inverse * ring->word.n != 1)
        inverse *= 2 - inverse * ring->word.n;
    ring->negative_inverse = -inverse;
    ring->radix_squared = nmod_pow_ui(2, 2 * FLINT_BITS, ring->word);
}

void pb_free_elements(fmpz *elements, slong count, pb_context *ctx)
{
    for (slong i = 0; elements && i < count; i++)
        fmpz_clear(elements + i);
    pb_free(elements, ctx);
}

void pb_ring_clear(pb_ring *ring, pb_context *ctx)
{
    pb_free_elements(ring->factorials, ring->largest + 1, ctx);
    pb_free_elements(ring->inverse_factorials, ring->largest + 1, ctx);
    pb_free(ring->shared_primes.items, ctx);
}

/* The least prime factor of the modulus in after + 1..largest, or 0. */
static ulong next_shared_prime(const pb_ring *ring, ulong after, ulong largest)
{
    if (ring->is_word && n_is_prime(ring->word.n))
        return ring->word.n > after && ring->word.n <= largest ? ring->word.n : 0;
    n_primes_t primes;
    n_primes_init(primes);
    n_primes_jump_after(primes, after);
    ulong prime = n_primes_next(primes);
    while (prime <= largest && fmpz_fdiv_ui(ring->modulus, prime) != 0)
        prime = n_primes_next(primes);
    n_primes_clear(primes);
    return prime <= largest ? prime : 0;
}

bool pb_ring_divides_up_to(const pb_ring *ring, slong largest)
{
    return !ring->modulus || !next_shared_prime(ring, 1, largest);
}

static void set_unit_part(fmpz_t part, ulong number, const pb_ring *ring)
{
    for (size_t i = 0; i < ring->shared_primes.count; i++)
        while (number % ring->shared_primes.items[i] == 0)
            number /= ring->shared_primes.items[i];
    if (ring->is_word && number < ring->word.n)
        *part = (fmpz)number;
    else
        pb_ring_set(part, (slong)number, ring);
}

static bool fill_factorials(pb_ring *ring, pb_context *ctx)
{
    slong largest = ring->largest;
    fmpz *factorials = ring->factorials, *inverses = ring->inverse_factorials;
    pb_meter meter = {.task = ring->task, .total = 2 * largest};
    double steps = pb_ring_scaling_steps(ring, 0) + (double)ring->shared_primes.count;
    fmpz_one(factorials);
    for (slong k = 1; k <= largest; k++) {
        set_unit_part(inverses + k - 1, k, ring); /* kept for the way back */
        pb_ring_multiply(factorials + k, factorials + k - 1, inverses + k - 1, ring);
        if (!pb_meter_turn(&meter, k, steps, ctx))
            return false;
    }
    fmpz_invmod(inverses + largest, factorials + largest, ring->modulus);
    for (slong k = largest; k > 0; k--) {
        pb_ring_multiply(inverses + k - 1, inverses + k - 1, inverses + k, ring);
        if (!pb_meter_turn(&meter, 2 * largest - k, steps, ctx))
            return false;
    }
    return true;
}

bool pb_ring_prepare(pb_ring *ring, slong largest, pb_context *ctx)
{
    ring->largest = largest;
    if (!ring->modulus)
        return true;
    for (ulong prime = 1; (prime = next_shared_prime(ring, prime, largest));)
        if (!PB_PUSH(ring->shared_primes, prime, ctx))
            return false;
    ring->factorials = PB_NEW(fmpz, largest + 1, ctx);
    ring->inverse_factorials = PB_NEW(fmpz, largest + 1, ctx);
    return ring->factorials && ring->inverse_factorials && fill_factorials(ring, ctx);
}

double pb_ring_bits(const pb_ring *ring, double bits)
{
    return ring->modulus ? (double)fmpz_bits(ring->modulus) : bits;
}

double pb_ring_bytes(const pb_ring *ring, double bits)
{
    enum { LONG_NUMBER_OVERHEAD = 64 };
    /* A residue keeps the room of the product that it was reduced from. */
    double limb_bytes = pb_ring_bits(ring, bits) / (ring->modulus ? 4 : 8);
    return ring->is_word ? sizeof(fmpz) : LONG_NUMBER_OVERHEAD + limb_bytes;
}

double pb_ring_scaling_steps(const pb_ring *ring, double bits)
{
    return ring->is_word ? 1 : 12 + pb_ring_bits(ring, bits) / (4 * FLINT_BITS);
}

/* Fitted to GMP: Toom's methods, then transforms. */
double pb_integer_product_steps(double bits)
{
    double limbs = bits / FLINT_BITS + 1;
    return limbs * fmin(sqrt(limbs), 8 * log2(limbs + 1));
}

double pb_ring_product_steps(const pb_ring *ring, double bits)
{
    if (ring->is_word)
        return 1;
    return ring->modulus ? 30 + 3 * pb_integer_product_steps(pb_ring_bits(ring, bits))
                         : 12 + pb_integer_product_steps(bits);
}

void pb_ring_power(fmpz_t power, slong base, ulong exponent, const pb_ring *ring)
{
    pb_ring_set(power, base, ring);
    if (ring->modulus)
        fmpz_powm_ui(power, power, exponent, ring->modulus);
    else
        fmpz_pow_ui(power, power, exponent);
}

/* The power of the prime in a binomial coefficient, by Legendre's formula. It is at most `total`.
 */
static slong binomial_prime_power(slong total, slong chosen, slong prime)
{
    slong power = 1;
    for (slong rest = total - chosen; total >= prime;) {
        total /= prime, chosen /= prime, rest /= prime;
        if (total > chosen + rest)
            power *= prime;
    }
    return power;
}

void pb_ring_binomial(fmpz_t binomial, slong total, slong chosen, const pb_ring *ring)
{
    if (!ring->modulus) {
        fmpz_bin_uiui(binomial, total, chosen);
        return;
    }
    pb_ring_multiply(binomial, ring->factorials + total, ring->inverse_factorials + chosen, ring);
    pb_ring_multiply(binomial, binomial, ring->inverse_factorials + total - chosen, ring);
    for (size_t i = 0; i < ring->shared_primes.count; i++) {
        slong prime = (slong)ring->shared_primes.items[i];
        fmpz_mul_ui(binomial, binomial, binomial_prime_power(total, chosen, prime));
        pb_ring_reduce(binomial, ring);
    }
}

/* Montgomery's reduction: value / 2^64, for a value below 2^64 times the odd modulus. */
static inline ulong divide_by_radix(pb_uint128 value, ulong modulus, ulong negative_inverse)
{
    ulong multiple = (ulong)value * negative_inverse;
    ulong result = (ulong)((value + (pb_uint128)multiple * modulus) >> FLINT_BITS);
    return result >= modulus ? result - modulus : result;
}

/* weight * scale / 2^64 */
static inline ulong scale_weight(slong weight, ulong scale, const pb_ring *ring)
{
    ulong size = divide_by_radix((pb_uint128)(ulong)FLINT_ABS(weight) * scale, ring->word.n,
                                 ring->negative_inverse);
    return weight < 0 ? nmod_neg(size, ring->word) : size;
}

static inline void divide_by_index(fmpz_t value, slong index, const pb_ring *ring)
{
    if (index == 1)
        return;
    pb_ring_multiply(value, value, ring->factorials + index - 1, ring);
    pb_ring_multiply(value, value, ring->inverse_factorials + index, ring);
}

/* The weights carry the division and a factor 2^64, so an element costs one reduction. */
static void blend_odd_words(fmpz *values, const fmpz *others, slong count, const pb_blend *blend,
                            const pb_ring *ring)
{
    fmpz scale = (fmpz)ring->radix_squared;
    divide_by_index(&scale, blend->divisor, ring);
    divide_by_index(&scale, blend->second_divisor, ring);
    const nmod_t word = ring->word;
    const ulong negative_inverse = ring->negative_inverse;
    const ulong own_step = scale_weight(blend->own.step, scale, ring);
    const ulong other_step = scale_weight(blend->other.step, scale, ring);
    ulong own = scale_weight(blend->own.first, scale, ring);
    ulong other = scale_weight(blend->other.first, scale, ring);
    for (slong i = 0; i < count; i++) {
        pb_uint128 sum = (pb_uint128)own * (ulong)values[i] + (pb_uint128)other * (ulong)others[i];
        values[i] = (fmpz)divide_by_radix(sum, word.n, negative_inverse);
        own = _nmod_add(own, own_step, word);
        other = _nmod_add(other, other_step, word);
    }
}

void pb_ring_blend(fmpz *values, const fmpz *others, slong count, const pb_blend *blend,
                   const pb_ring *ring)
{
    if (is_odd_word(ring)) {
        blend_odd_words(values, others, count, blend, ring);
        return;
    }
    fmpz_t inverse, sum;
    fmpz_init_set_ui(inverse, 1);
    fmpz_init(sum);
    if (ring->modulus) {
        divide_by_index(inverse, blend->divisor, ring);
        divide_by_index(inverse, blend->second_divisor, ring);
    }
    for (slong i = 0; i < count; i++) {
        fmpz_mul_si(sum, values + i, blend->own.first + i * blend->own.step);
        fmpz_addmul_si(sum, others + i, blend->other.first + i * blend->other.step);
        if (ring->modulus) {
            fmpz_mul(sum, sum, inverse);
            fmpz_mod(values + i, sum, ring->modulus);
        } else {
            fmpz_divexact_ui(values + i, sum, blend->divisor * blend->second_divisor);
        }
    }
    fmpz_clear(inverse);
    fmpz_clear(sum);
}
