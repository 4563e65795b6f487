/* Binary64 values with proved error bounds. proofs/float-bounds.md derives them, and proofs/coq
 * proves them for models of these functions, which have to change with them. */
#ifndef PB_NUMBER_FLOAT_H
#define PB_NUMBER_FLOAT_H

#include "number/source.h"

/* The nearest binary64, ties to even: a subnormal or 0 for a tiny value, infinite for a huge one.
 */
double pb_nearest_double(const fmpq_t value);

/* The exact value of a finite binary64. */
void pb_fraction_of_double(fmpq_t fraction, double value);

/* Bounds a result that was computed from non-negative numbers without subtraction (Theorem
 * "a priori").
 *
 * `roundings` is the result's rounding count: 0 for an exact input and 1 for a rounded one, for a
 * sum 1 more than the larger count of its operands, for a product or a quotient 1 more than the sum
 * of their counts.
 *
 * `underflows` is the number of products and quotients that may underflow, each weighted by the
 * most that later steps multiply it by (at most 1 in a recurrence on probabilities). No divisor may
 * depend on one of them. The bound is infinite past 2^51 roundings. */
pb_float pb_float_a_priori(double value, double roundings, double underflows);

/* One binary64 operation each, with a running bound (Theorem "running"). The bound is infinite if
 * the value is not finite, or if a divisor's bound does not keep it from 0. */
pb_float pb_float_of_fraction(const fmpq_t value);
pb_float pb_float_add(pb_float left, pb_float right);
pb_float pb_float_subtract(pb_float left, pb_float right);
pb_float pb_float_multiply(pb_float left, pb_float right);
pb_float pb_float_divide(pb_float left, pb_float right);

/* How far a binary64 is from a true value, exactly and without sign. */
typedef struct {
    fmpq_t absolute, relative, ulps; /* an ulp is taken at the true value */
    bool has_relative;               /* false for an error in a true value of 0 */
} pb_float_error;

void pb_float_error_init(pb_float_error *error);
void pb_float_error_clear(pb_float_error *error);

/* For a finite `value`. */
void pb_measure_error(pb_float_error *error, double value, const fmpq *exact);

#endif
