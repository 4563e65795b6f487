#include "number/cost.h"

#include <math.h>

#include "base/memory.h"

/* An mpz and the allocator's header of its limbs. */
enum { LONG_INTEGER_OVERHEAD = 32 };

double pb_fraction_bits(const fmpq_t value)
{
    return (double)fmpz_bits(fmpq_numref(value)) + (double)fmpz_bits(fmpq_denref(value));
}

bool pb_afford_bits(double bits, const char *task, pb_context *ctx)
{
    /* GMP counts a number's limbs in an int. */
    const double most_bits = 6e10;
    double limbs = bits / FLINT_BITS + 2, depth = log2(limbs), steps = limbs * depth * depth;
    /* With their scratch space, products and gcds take up to eight times their operands' size. */
    if (!pb_expect_cost(steps, bits, task, ctx))
        return false;
    if (bits > most_bits)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "%s needs numbers of %.2g bits, past the limit of %.2g",
                       task, bits, most_bits);
    return pb_spend(ctx, (uint64_t)steps);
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
