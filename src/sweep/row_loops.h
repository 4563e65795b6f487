/* The loops of a pb_row_methods, for a file that includes this after it has defined the type
 * `number` and the functions `of_integer`, `sum`, `product` and `either`. A float defines
 * PB_ROW_FLOAT and `reciprocal`, `is_below` and `leading` too; a residue, PB_ROW_RESIDUE and
 * `invert_one`. */
#if defined(PB_ROW_FLOAT) || defined(PB_ROW_RESIDUE)

#include <math.h>
#include <string.h>

#include "base/vectorised.h"

/* Each loop copies the arithmetic, so that the compiler knows that no store changes it. */
PB_VECTORISED static void convert(void *out, pb_column integers, size_t count,
                                  const pb_row_arithmetic *shared)
{
    const pb_row_arithmetic a = *shared;
    for (size_t i = 0; i < count; i++)
        ((number *)out)[i] = of_integer(pb_column_at(integers, i), &a);
}

PB_VECTORISED static void scale(void *out, const void *numbers, const void *factor, size_t count,
                                const pb_row_arithmetic *shared)
{
    const pb_row_arithmetic a = *shared;
    const number *x = numbers, y = *(const number *)factor;
    for (size_t i = 0; i < count; i++)
        ((number *)out)[i] = product(x[i], y, &a);
}

PB_VECTORISED static void multiply(void *out, const void *left, const void *right, size_t count,
                                   const pb_row_arithmetic *shared)
{
    const pb_row_arithmetic a = *shared;
    const number *x = left, *y = right;
    for (size_t i = 0; i < count; i++)
        ((number *)out)[i] = product(x[i], y[i], &a);
}

PB_VECTORISED static void add(void *sums, const void *terms, const int32_t *mask, size_t count,
                              const pb_row_arithmetic *shared)
{
    const pb_row_arithmetic a = *shared;
    number *out = sums;
    const number *x = terms;
    for (size_t i = 0; i < count; i++)
        out[i] = sum(out[i], either(mask[i], x[i], (number){0}), &a);
}

PB_VECTORISED static void copy(void *to, const void *from, const int32_t *mask, size_t count)
{
    number *out = to;
    const number *x = from;
    for (size_t i = 0; i < count; i++)
        out[i] = either(mask[i], x[i], out[i]);
}

PB_VECTORISED static void scatter(void *sums, uint32_t *arrivals, const uint32_t *slots,
                                  const void *terms, size_t count, const pb_row_arithmetic *shared)
{
    const pb_row_arithmetic a = *shared;
    number *out = sums;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = slots[i];
        out[slot] = sum(out[slot], ((const number *)terms)[i], &a);
        arrivals[slot]++;
    }
}

static void gather(void *out, const void *numbers, const uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((number *)out)[i] = ((const number *)numbers)[slots[i]];
}

#ifdef PB_ROW_RESIDUE

/* The products of pairs are inverted first, so a number costs three products and no division. */
static bool invert(void *numbers, size_t count, const pb_row_arithmetic *a)
{
    number *x = numbers, *spare = x + count;
    size_t half = count / 2;
    if (count % 2 && !invert_one(&x[count - 1], a))
        return false;
    if (!half)
        return true;
    multiply(spare, x, x + half, half, a);
    if (!invert(spare, half, a))
        return false;
    multiply(spare + half, spare, x, half, a);
    multiply(x, spare, x + half, half, a);
    memcpy(x + half, spare + half, half * sizeof *x);
    return true;
}

#define PB_ROW_METHODS                                                                        \
    {                                                                                         \
        set, read_number, convert, scale, multiply, invert, add, copy, scatter, gather, NULL, \
            NULL, NULL                                                                        \
    }

#else

PB_VECTORISED static bool invert(void *numbers, size_t count, const pb_row_arithmetic *a)
{
    (void)a;
    number *x = numbers;
    for (size_t i = 0; i < count; i++)
        x[i] = reciprocal(x[i]);
    return true;
}

PB_VECTORISED static void flush(void *numbers, size_t count)
{
    number *x = numbers;
    const double least = ldexp(1, -PB_FLUSH_BITS);
    for (size_t i = 0; i < count; i++)
        x[i] = either(leading(x[i]) >= least, x[i], (number){0});
}

PB_VECTORISED static void prefer(void *best, const void *numbers, const int32_t *mask, bool greater,
                                 size_t count)
{
    number *out = best;
    const number *x = numbers;
    int32_t wanted = greater;
    for (size_t i = 0; i < count; i++)
        out[i] = either(mask[i] & (is_below(out[i], x[i]) == wanted), x[i], out[i]);
}

/* By the exponents' bits, so that it is infinite for what is not a number too. */
PB_VECTORISED static double magnitude(const void *numbers, const int32_t *mask, size_t count)
{
    enum { FRACTION_BITS = 52, EXPONENT_MASK = 2047, BIAS = 1023 };
    int32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        double x = leading(((const number *)numbers)[i]);
        uint64_t bits;
        memcpy(&bits, &x, sizeof bits);
        int32_t exponent = (int32_t)(bits >> FRACTION_BITS) & EXPONENT_MASK & -mask[i];
        most = PB_MAX(most, exponent);
    }
    return ldexp(1, most - BIAS + 1);
}

#define PB_ROW_METHODS                                                                         \
    {                                                                                          \
        set, read_number, convert, scale, multiply, invert, add, copy, scatter, gather, flush, \
            prefer, magnitude                                                                  \
    }

#endif
#endif
