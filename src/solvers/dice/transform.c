#include "solvers/dice/transform.h"

#include "base/hash.h"

enum {
    PRIME_BITS = 61, /* each prime is just below 2^62, so that a value may reach four times it */
    MOST_PRIMES = 3,
    ROOT_BITS = 32, /* 2^32 divides each prime less 1 */
};

typedef struct {
    nmod_t prime;
    ulong inverse; /* of the prime, modulo 2^64 */
    ulong *roots; /* times 2^64; root b is the square of root 2 b, and minus that of root 2 b + 1 */
    slong size;
} transform;

static slong transform_size(slong length)
{
    return WORD(1) << FLINT_BIT_COUNT(PB_MAX(length, 2) - 1);
}

static bool modulus_has_roots(slong size, const pb_ring *ring)
{
    return ring->word.n % size == 1 && n_is_prime(ring->word.n);
}

/* Their product must exceed every coefficient of the product over the integers. */
static int primes_needed(slong size, const pb_ring *ring)
{
    if (modulus_has_roots(size, ring))
        return 1;
    ulong bits = 2 * FLINT_BIT_COUNT(ring->word.n) + FLINT_BIT_COUNT(size);
    return (int)((bits + PRIME_BITS - 1) / PRIME_BITS);
}

pb_cost pb_transform_cost(slong length, const pb_ring *ring)
{
    slong size = transform_size(length);
    double primes = primes_needed(size, ring), levels = (double)FLINT_BIT_COUNT(size);
    return (pb_cost){primes * (20000 + (double)size * (levels + 4)),
                     sizeof(ulong) * (2.5 * (double)size + primes * (double)length)};
}

/* value * factor / 2^64 by Montgomery's method, below twice the prime. The factor is reduced. */
static inline ulong multiply_lazily(ulong value, ulong factor, ulong prime, ulong inverse)
{
    pb_uint128 product = (pb_uint128)value * factor;
    ulong multiple = (ulong)product * inverse;
    return (ulong)(product >> FLINT_BITS) + prime -
           (ulong)((pb_uint128)multiple * prime >> FLINT_BITS);
}

static inline ulong reduce_once(ulong value, ulong bound)
{
    return PB_MIN(value, value - bound);
}

static void choose_prime(transform *plan, ulong prime)
{
    nmod_init(&plan->prime, prime);
    plan->inverse = pb_inverse_modulo_radix(prime);
    ulong generator = 2, radix = nmod_pow_ui(2, FLINT_BITS, plan->prime);
    while (nmod_pow_ui(generator, prime / 2, plan->prime) == 1)
        generator++;
    plan->roots[0] = radix;
    for (slong known = 1; known < plan->size / 2; known *= 2) {
        ulong root = nmod_pow_ui(generator, prime / (4 * known), plan->prime);
        root = nmod_mul(root, radix, plan->prime);
        for (slong i = 0; i < known; i++)
            plan->roots[known + i] =
                reduce_once(multiply_lazily(plan->roots[i], root, prime, plan->inverse), prime);
    }
}

/* Splits a remainder modulo x^(2 half) - root^2 into those modulo x^half -+ root. Values stay
 * below four times the prime. */
static inline void split(ulong *values, slong half, ulong root, ulong prime, ulong inverse)
{
    for (slong i = 0; i < half; i++) {
        ulong low = reduce_once(values[i], 2 * prime);
        ulong high = multiply_lazily(values[half + i], root, prime, inverse);
        values[i] = low + high;
        values[half + i] = low - high + 2 * prime;
    }
}

/* The transpose of a split. Values stay below twice the prime. */
static inline void join(ulong *values, slong half, ulong root, ulong prime, ulong inverse)
{
    for (slong i = 0; i < half; i++) {
        ulong low = values[i], high = values[half + i];
        values[i] = reduce_once(low + high, 2 * prime);
        values[half + i] = multiply_lazily(low - high + 2 * prime, root, prime, inverse);
    }
}

/* Depth first down to blocks that fit the cache, and a level at a time within them. */
enum { CACHED_VALUES = 2048 };

static void evaluate(ulong *values, slong size, slong block, const transform *plan)
{
    ulong prime = plan->prime.n, inverse = plan->inverse;
    if (size > CACHED_VALUES) {
        split(values, size / 2, plan->roots[block], prime, inverse);
        evaluate(values, size / 2, 2 * block, plan);
        evaluate(values + size / 2, size / 2, 2 * block + 1, plan);
        return;
    }
    for (slong half = size / 2, blocks = 1; half; half /= 2, blocks *= 2)
        for (slong b = 0; b < blocks; b++)
            split(values + 2 * b * half, half, plan->roots[block * blocks + b], prime, inverse);
}

/* The transpose of evaluation, which leaves size times coefficient i at index -i. */
static void interpolate(ulong *values, slong size, slong block, const transform *plan)
{
    ulong prime = plan->prime.n, inverse = plan->inverse;
    if (size > CACHED_VALUES) {
        interpolate(values, size / 2, 2 * block, plan);
        interpolate(values + size / 2, size / 2, 2 * block + 1, plan);
        join(values, size / 2, plan->roots[block], prime, inverse);
        return;
    }
    for (slong half = 1, blocks = size / 2; blocks; half *= 2, blocks /= 2)
        for (slong b = 0; b < blocks; b++)
            join(values + 2 * b * half, half, plan->roots[block * blocks + b], prime, inverse);
}

/* The ring's elements are below four times any prime in use. */
static bool load(ulong *values, const fmpz *coefficients, slong length, const transform *plan,
                 pb_context *ctx)
{
    for (slong i = 0; i < plan->size; i++)
        values[i] = i < length ? (ulong)coefficients[i] : 0;
    evaluate(values, plan->size, 0, plan);
    return pb_spend(ctx, plan->size * FLINT_BIT_COUNT(plan->size) / 2);
}

/* From two loaded polynomials, the first coefficients of their product. */
static void convolve(ulong *product, slong length, ulong *left, const ulong *right,
                     const transform *plan)
{
    ulong prime = plan->prime.n, inverse = plan->inverse;
    for (slong i = 0; i < plan->size; i++) {
        ulong factor = reduce_once(reduce_once(right[i], 2 * prime), prime);
        left[i] = multiply_lazily(left[i], factor, prime, inverse);
    }
    interpolate(left, plan->size, 0, plan);
    ulong scale = nmod_div(nmod_pow_ui(2, 2 * FLINT_BITS, plan->prime), plan->size, plan->prime);
    for (slong i = 0; i < length; i++)
        product[i] =
            reduce_once(multiply_lazily(left[-i & (plan->size - 1)], scale, prime, inverse), prime);
}

static ulong next_prime_below(ulong prime)
{
    do
        prime -= UWORD(1) << ROOT_BITS;
    while (!n_is_prime(prime));
    return prime;
}

/* Garner's method: the rows of residues become digits, whose weights are products of the primes. */
static void combine(fmpz *product, ulong *rows, slong length, const nmod_t *primes, int count,
                    nmod_t modulus)
{
    ulong weight = 1;
    _fmpz_vec_zero(product, length);
    for (int k = 0; k < count; k++) {
        ulong *digits = rows + k * length;
        for (int j = 0; j < k; j++) {
            ulong inverse = nmod_inv(primes[j].n % primes[k].n, primes[k]);
            for (slong i = 0; i < length; i++) {
                ulong earlier = reduce_once(rows[j * length + i], primes[k].n);
                digits[i] = nmod_mul(nmod_sub(digits[i], earlier, primes[k]), inverse, primes[k]);
            }
        }
        for (slong i = 0; i < length; i++)
            product[i] = (fmpz)nmod_add(
                product[i], n_mulmod2_preinv(digits[i], weight, modulus.n, modulus.ninv), modulus);
        weight = nmod_mul(weight, primes[k].n % modulus.n, modulus);
    }
}

bool pb_transform_product(fmpz *product, slong length, const fmpz *left, slong left_length,
                          const fmpz *right, slong right_length, const pb_ring *ring,
                          pb_context *ctx)
{
    slong size = transform_size(left_length + right_length - 1);
    int count = primes_needed(size, ring);
    ulong *block = PB_NEW(ulong, 2 * size + size / 2 + count * length, ctx);
    if (!block)
        return false;
    transform plan = {.roots = block + 2 * size, .size = size};
    ulong *rows = plan.roots + size / 2, prime = (UWORD(2) << PRIME_BITS) + 1;
    nmod_t primes[MOST_PRIMES];
    bool ok = true;
    for (int k = 0; ok && k < count; k++) {
        prime = modulus_has_roots(size, ring) ? ring->word.n : next_prime_below(prime);
        choose_prime(&plan, prime);
        primes[k] = plan.prime;
        ok = load(block, left, left_length, &plan, ctx) &&
             load(block + size, right, right_length, &plan, ctx);
        if (ok)
            convolve(rows + k * length, length, block, block + size, &plan);
    }
    if (ok)
        combine(product, rows, length, primes, count, ring->word);
    pb_free(block, ctx);
    return ok;
}
