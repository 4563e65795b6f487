/* The arithmetic that computes nothing. */
#include "number/arithmetic/word_residues.h"

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)value, (void)a, (void)ctx;
    *(uint64_t *)x = PB_UNDEFINED_WORD;
    return true;
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    (void)operation, (void)left, (void)right;
    return set(x, NULL, a, ctx);
}

static bool power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)base, (void)exponent;
    return set(x, NULL, a, ctx);
}

static bool binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    (void)n, (void)k;
    return set(x, NULL, a, ctx);
}

static bool factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    return binom(x, NULL, n, a, ctx);
}

static bool multiply(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    (void)left, (void)right;
    return pb_set_undefined(x, a, ctx) && pb_spend(ctx, pb_matrix_count(x));
}

static bool solve(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                  pb_context *ctx)
{
    *singular = false;
    return multiply(x, left, right, a, ctx);
}

pb_arithmetic pb_null_arithmetic(void)
{
    static const pb_algebra_methods algebra = {
        .convolve = multiply, .multiply = multiply, .solve = solve};
    static const pb_scalar_methods methods = {
        .size = sizeof(uint64_t),
        .is_word = true,
        .set = set,
        .operate = operate,
        .power = power,
        .binom = binom,
        .factorial = factorial,
        .algebra = &algebra,
    };
    return (pb_arithmetic){.methods = &methods};
}
