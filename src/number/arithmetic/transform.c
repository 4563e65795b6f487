/* Convolution by the number-theoretic transform, for a prime like 998244353 that has roots of unity
 * of a high power of 2. FLINT goes through long integers there, which takes several times as long.
 */
#include "number/arithmetic/arithmetics.h"

enum { SHORTEST_OPERAND = 256, LARGEST_PRIME = INT32_MAX };

/* A factor, with the quotient that Shoup's multiplication needs. */
typedef struct {
    uint32_t value, quotient;
} factor;

static size_t length_for(size_t count)
{
    return (size_t)1 << FLINT_BIT_COUNT(count - 1);
}

bool pb_can_transform(size_t longer, size_t shorter, ulong modulus)
{
    return shorter >= SHORTEST_OPERAND && modulus <= LARGEST_PRIME &&
           (modulus - 1) % length_for(longer + shorter - 1) == 0 && n_is_prime(modulus);
}

static factor factor_of(ulong value, uint32_t prime)
{
    return (factor){(uint32_t)value, (uint32_t)((value << 32) / prime)};
}

/* Of a number below twice the prime. */
PB_ALWAYS_INLINE uint32_t reduce(uint32_t x, uint32_t prime)
{
    int32_t less = (int32_t)(x - prime);
    return (uint32_t)less + (less < 0 ? prime : 0);
}

PB_ALWAYS_INLINE uint32_t times(uint32_t x, factor by, uint32_t prime)
{
    return reduce(x * by.value - (uint32_t)((uint64_t)x * by.quotient >> 32) * prime, prime);
}

/* The powers of a root of order 2 count, with the bits of their exponents reversed. */
static void list_roots(factor *roots, size_t count, ulong root, uint32_t prime)
{
    roots[0] = factor_of(1, prime);
    for (size_t known = 1; known < count; known *= 2) {
        factor step = factor_of(n_powmod(root, (slong)(count / known / 2), prime), prime);
        for (size_t i = 0; i < known; i++)
            roots[known + i] = factor_of(times(roots[i].value, step, prime), prime);
    }
}

/* Each block is a remainder modulo x^(2 half) - root^2, and is split by that polynomial's factors.
 */
static void transform(uint32_t *items, size_t length, const factor *roots, uint32_t prime)
{
    for (size_t half = length / 2; half; half /= 2) {
        for (size_t block = 0; 2 * half * block < length; block++) {
            uint32_t *restrict low = items + 2 * half * block, *restrict high = low + half;
            factor root = roots[block];
            for (size_t i = 0; i < half; i++) {
                uint32_t turned = times(high[i], root, prime);
                high[i] = reduce(low[i] + prime - turned, prime);
                low[i] = reduce(low[i] + turned, prime);
            }
        }
    }
}

/* With the inverse roots, this undoes it but for a factor of `length`. */
static void transform_back(uint32_t *items, size_t length, const factor *roots, uint32_t prime)
{
    for (size_t half = 1; half < length; half *= 2) {
        for (size_t block = 0; 2 * half * block < length; block++) {
            uint32_t *restrict low = items + 2 * half * block, *restrict high = low + half;
            factor root = roots[block];
            for (size_t i = 0; i < half; i++) {
                uint32_t difference = low[i] + prime - high[i];
                low[i] = reduce(low[i] + high[i], prime);
                high[i] = times(difference, root, prime);
            }
        }
    }
}

/* A number that is no square has all the twos of the group's order in its own. */
static ulong root_of_unity(size_t order, uint32_t prime)
{
    ulong base = 2;
    while (n_powmod(base, prime / 2, prime) == 1)
        base++;
    return n_powmod(base, (slong)((prime - 1) / order), prime);
}

bool pb_convolve_by_transform(ulong *x, const ulong *left, size_t longer, const ulong *right,
                              size_t shorter, ulong modulus, pb_context *ctx)
{
    uint32_t prime = (uint32_t)modulus;
    size_t count = longer + shorter - 1, length = length_for(count);
    if (!pb_spend(ctx, length * FLINT_BIT_COUNT(length)))
        return false;
    uint32_t *one = PB_NEW(uint32_t, length, ctx), *other = PB_NEW(uint32_t, length, ctx);
    factor *roots = PB_NEW(factor, length / 2, ctx);
    bool ok = one && other && roots;
    if (ok) {
        ulong root = root_of_unity(length, prime);
        factor scale = factor_of(n_invmod(length, prime), prime);
        for (size_t i = 0; i < longer; i++)
            one[i] = (uint32_t)left[i];
        for (size_t i = 0; i < shorter; i++)
            other[i] = times((uint32_t)right[i], scale, prime);
        list_roots(roots, length / 2, root, prime);
        transform(one, length, roots, prime);
        transform(other, length, roots, prime);
        for (size_t i = 0; i < length; i++)
            one[i] = (uint32_t)((uint64_t)one[i] * other[i] % prime);
        list_roots(roots, length / 2, n_invmod(root, prime), prime);
        transform_back(one, length, roots, prime);
        for (size_t i = 0; i < count; i++)
            x[i] = one[i];
    }
    PB_FREE_EACH(ctx, one, other, roots);
    return ok;
}
