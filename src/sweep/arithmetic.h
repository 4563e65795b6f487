/* The numbers that a sweep carries, with operations on many at a time. All zeros is 0. */
#ifndef PB_SWEEP_ARITHMETIC_H
#define PB_SWEEP_ARITHMETIC_H

#include "model/batch/column.h"
#include "number/libraries.h"

typedef struct pb_row_arithmetic pb_row_arithmetic;

/* `out` may be an operand. Only floats take negative integers. */
typedef struct {
    /* One number. False if a float would leave the range in which its bounds are proved. */
    bool (*set)(void *out, const fmpz_t integer, const pb_row_arithmetic *a);
    void (*read)(arf_t value, const void *number, const pb_row_arithmetic *a);

    void (*convert)(void *out, pb_column integers, size_t count, const pb_row_arithmetic *a);
    void (*scale)(void *out, const void *numbers, const void *factor, size_t count,
                  const pb_row_arithmetic *a);
    void (*multiply)(void *out, const void *x, const void *y, size_t count,
                     const pb_row_arithmetic *a);
    /* False at a residue that is no unit. It needs room for as many numbers again, behind them. */
    bool (*invert)(void *numbers, size_t count, const pb_row_arithmetic *a);

    /* These act where the mask is 1. */
    void (*add)(void *sums, const void *terms, const int32_t *mask, size_t count,
                const pb_row_arithmetic *a);
    void (*copy)(void *out, const void *numbers, const int32_t *mask, size_t count);

    /* Adds terms[i] to sums[slots[i]], and 1 to arrivals[slots[i]]. */
    void (*scatter)(void *sums, uint32_t *arrivals, const uint32_t *slots, const void *terms,
                    size_t count, const pb_row_arithmetic *a);
    void (*gather)(void *out, const void *numbers, const uint32_t *slots, size_t count);

    /* For floats; NULL for residues. */
    void (*flush)(void *numbers, size_t count); /* what is below 2^-PB_FLUSH_BITS becomes 0 */
    void (*prefer)(void *best, const void *numbers, const int32_t *mask, bool greater,
                   size_t count);
    /* A power of two above every absolute value. */
    double (*magnitude)(const void *numbers, const int32_t *mask, size_t count);
} pb_row_methods;

struct pb_row_arithmetic {
    const pb_row_methods *methods;
    size_t size;
    slong precision; /* an operation has a relative error of at most 2^-precision; 0 for residues */
    nmod_t modulus;
    uint32_t negated_inverse, square; /* Montgomery's: -1 / modulus and 2^64, as residues */
};

/* A mass that is not flushed, times a weight within range, is far from underflow. */
enum { PB_FLUSH_BITS = 600, PB_WEIGHT_BITS = 300, PB_LARGEST_ROW_NUMBER = 16 };

/* For an odd modulus in 3..2^31-1, and for any in 2..2^63-1. */
pb_row_arithmetic pb_row_short_residues(ulong modulus);
pb_row_arithmetic pb_row_word_residues(ulong modulus);
pb_row_arithmetic pb_row_binary64(void);
pb_row_arithmetic pb_row_double_words(void);

#endif
