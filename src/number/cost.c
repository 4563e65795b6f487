#include "number/cost.h"

#include <math.h>

#include "base/memory.h"

/* An mpz and the allocator's header of its limbs. */
enum { LONG_INTEGER_OVERHEAD = 32 };

/* Operations on fewer bits are counted with their callers' own steps. */
enum { SHORT_BITS = 256 };

double pb_fraction_bits(const fmpq_t value)
{
    return (double)fmpz_bits(fmpq_numref(value)) + (double)fmpz_bits(fmpq_denref(value));
}

bool pb_afford_bits(double bits, const char *task, pb_context *ctx)
{
    /* GMP counts a number's limbs in an int. */
    const double most_bits = 6e10;
    if (bits <= SHORT_BITS)
        return true;
    double limbs = bits / FLINT_BITS + 2, depth = log2(limbs), steps = limbs * depth * depth;
    /* With their scratch space, products and gcds take up to eight times their operands' size. */
    if (!pb_expect_cost(steps, bits, task, ctx))
        return false;
    if (bits > most_bits)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "%s needs numbers of %.2g bits, past the limit of %.2g",
                       task, bits, most_bits);
    return pb_spend(ctx, (uint64_t)steps);
}

bool pb_afford_operation(const fmpq_t left, const fmpq_t right, bool adds, const char *task,
                         pb_context *ctx)
{
    double one = pb_fraction_bits(left), other = pb_fraction_bits(right), bits = one + other;
    bool whole = fmpz_is_one(fmpq_denref(left)) && fmpz_is_one(fmpq_denref(right));
    if (bits <= SHORT_BITS || !((whole && adds) || PB_MIN(one, other) <= 2 * FLINT_BITS))
        return pb_afford_bits(bits, task, ctx);
    return pb_expect_cost(bits / FLINT_BITS, bits / 2, task, ctx) &&
           pb_spend(ctx, (uint64_t)bits / FLINT_BITS);
}

static double log2_of(const fmpz_t number)
{
    slong exponent;
    double significand = fabs(fmpz_get_d_2exp(&exponent, number));
    return significand == 0 ? 0 : log2(significand) + (double)exponent;
}

double pb_power_bits(const fmpq_t base, const fmpz_t exponent)
{
    double size = COEFF_IS_MPZ(*exponent) ? 0x1p63 : fabs((double)*exponent);
    return size * (log2_of(fmpq_numref(base)) + log2_of(fmpq_denref(base)));
}

void pb_power(fmpq_t power, const fmpq_t base, const fmpz_t exponent)
{
    /* Only 0, 1 and -1 have a long power within the limits. */
    fmpq_pow_si(power, base, COEFF_IS_MPZ(*exponent) ? 2 - fmpz_is_odd(exponent) : *exponent);
}

/* binom(n, k) is at least (n / k) ** k, and at least 2 ** k where 2 k <= n. */
double pb_binom_bits(const fmpz_t n, ulong k)
{
    return k ? (double)k * fmax(1, log2_of(n) - log2((double)k)) : 0;
}

void pb_binom(fmpz_t binom, const fmpz_t n, ulong k)
{
    mpz_t big;
    mpz_init(big);
    fmpz_get_mpz(big, n);
    mpz_bin_ui(big, big, k);
    fmpz_set_mpz(binom, big);
    mpz_clear(big);
}

double pb_integer_heap_bytes(const fmpz_t value)
{
    if (!COEFF_IS_MPZ(*value))
        return 0;
    return (double)(LONG_INTEGER_OVERHEAD + fmpz_size(value) * sizeof(ulong));
}

double pb_fraction_heap_bytes(const fmpq_t value)
{
    return pb_integer_heap_bytes(fmpq_numref(value)) + pb_integer_heap_bytes(fmpq_denref(value));
}
