/* Convolutions and matrices of scalars. An arithmetic may have quicker ways of its own; those here
 * need only its operations. A result is initialised, and is no operand. */
#ifndef PB_NUMBER_ALGEBRA_H
#define PB_NUMBER_ALGEBRA_H

#include "number/scalar.h"

/* Row after row. A sequence is one row. */
typedef struct {
    void *items;
    size_t rows, columns;
} pb_matrix;

/* Clear it even if this fails. All zeros can be cleared too. */
bool pb_matrix_init(pb_matrix *x, size_t rows, size_t columns, const pb_arithmetic *a,
                    pb_context *ctx);
void pb_matrix_clear(pb_matrix *x, const pb_arithmetic *a, pb_context *ctx);

static inline size_t pb_matrix_count(pb_matrix x)
{
    return x.rows * x.columns;
}

static inline void *pb_matrix_item(pb_matrix x, size_t position, const pb_arithmetic *a)
{
    return (char *)x.items + position * a->methods->size;
}

/* What the scalars own beside themselves. */
double pb_scalars_heap_bytes(const void *items, size_t count, const pb_arithmetic *a);

/* In all of these, no matrix is empty. */
bool pb_matrix_set_zero(pb_matrix x, pb_arithmetic *a, pb_context *ctx);

typedef bool pb_product_fn(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                           pb_context *ctx);
pb_product_fn pb_convolve, pb_matrix_multiply;

/* Of two sequences of probabilities that each add up to 1. In double words, the far tails of a
 * long one are only bounded. */
pb_product_fn pb_convolve_laws;

/* Sets x so that left x = right. Where this arithmetic cannot tell a square `left` from a singular
 * one, x is undefined. It is sure to be singular if that is set. */
typedef bool pb_solve_fn(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right,
                         pb_arithmetic *a, pb_context *ctx);
pb_solve_fn pb_matrix_solve;

bool pb_matrix_power(bool *singular, pb_matrix x, pb_matrix base, const fmpz *exponent,
                     pb_arithmetic *a, pb_context *ctx);

/* All are optional. The first three may hand over to the classical algorithms. */
typedef struct pb_algebra_methods {
    pb_product_fn *convolve, *multiply;
    pb_solve_fn *solve;

    /* How good a pivot x is: the higher the better, and -INFINITY if it must not be one. */
    double (*merit)(const void *x, const pb_arithmetic *a);

    /* Adds `factor` times each of `count` others to as many scalars. */
    void (*add_multiples)(void *sums, const void *factor, const void *others, size_t count);

    pb_product_fn *convolve_laws;
} pb_algebra_methods;

pb_product_fn pb_convolve_classically, pb_multiply_classically;
pb_solve_fn pb_eliminate;

/* Not for fractions. */
bool pb_set_undefined(pb_matrix x, pb_arithmetic *a, pb_context *ctx);

#endif
