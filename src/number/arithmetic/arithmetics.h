/* What the arithmetics share. */
#ifndef PB_NUMBER_ARITHMETICS_H
#define PB_NUMBER_ARITHMETICS_H

#include "number/algebra.h"

extern const pb_scalar_methods pb_word_residue_methods, pb_double_word_methods;
extern const pb_algebra_methods pb_fraction_algebra, pb_residue_algebra, pb_ball_algebra,
    pb_double_word_algebra;

bool pb_power_by_squaring(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                          pb_context *ctx);
bool pb_exact_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx);
bool pb_exact_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx);

/* For a divisor other than 0. */
void pb_fraction_operate(fmpq_t x, pb_operator operation, const fmpq_t left, const fmpq_t right);

/* factorials.c: from a table, once that costs less than the products have so far. */
bool pb_tabled_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx);
bool pb_tabled_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx);
void pb_factorials_clear(pb_arithmetic *a, pb_context *ctx);

/* residues.c, for both sizes of modulus. */
bool pb_residue_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx);
bool pb_residue_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx);
bool pb_fetch_residues(fmpz *values, pb_source source, size_t first, size_t count,
                       const pb_arithmetic *a, pb_context *ctx);

/* balls.c: the source's enclosures, which the caller clears and frees. */
arb_ptr pb_fetch_balls(pb_source source, size_t first, size_t count, const pb_arithmetic *a,
                       pb_context *ctx);

slong pb_ball_precision(const pb_arithmetic *a);
void pb_set_ball(void *x, const arb_t ball);
void pb_set_double_word(void *x, const arb_t ball);

/* fraction_algebra.c: a bound on the bits of the results' numerators and denominators. Once that
 * is sure to pass `most`, it may be any number above. */
bool pb_measure_product(double *bits, pb_matrix left, pb_matrix right, bool convolves, double most,
                        pb_context *ctx);
bool pb_measure_solution(double *bits, pb_matrix left, pb_matrix right, double most,
                         pb_context *ctx);

/* enclosure_algebra.c: as a pivot. */
double pb_ball_merit(const arb_t ball);

/* transform.c */
bool pb_can_transform(size_t longer, size_t shorter, ulong modulus);
bool pb_convolve_by_transform(ulong *x, const ulong *left, size_t longer, const ulong *right,
                              size_t shorter, ulong modulus, pb_context *ctx);

#endif
