/* What is the same in every arithmetic. */
#include "number/scalar.h"

#include <math.h>
#include <string.h>

#include "number/arithmetic/arithmetics.h"
#include "number/cost.h"

void pb_arithmetic_clear(pb_arithmetic *a, pb_context *ctx)
{
    pb_factorials_clear(a, ctx);
    pb_free(a->inverses.values, ctx);
    pb_free(a->tables, ctx);
    fmpz_clear(&a->modulus);
    *a = (pb_arithmetic){0};
}

void pb_scalars_init(void *values, size_t count, const pb_scalar_methods *methods)
{
    memset(values, 0, count * methods->size);
    for (size_t i = 0; methods->init && i < count; i++)
        methods->init((char *)values + i * methods->size);
}

void pb_scalars_clear(void *values, size_t count, const pb_scalar_methods *methods)
{
    for (size_t i = 0; methods->clear && i < count; i++)
        methods->clear((char *)values + i * methods->size);
}

void pb_scalar_copy(void *x, const void *other, const pb_scalar_methods *methods)
{
    if (methods->copy)
        methods->copy(x, other);
    else
        memmove(x, other, methods->size);
}

bool pb_scalar_set_integer(void *x, slong value, pb_arithmetic *a, pb_context *ctx)
{
    fmpq number = {0, 1};
    fmpz_set_si(&number.num, value);
    bool ok = a->methods->set(x, &number, a, ctx);
    fmpz_clear(&number.num);
    return ok;
}

bool pb_power_by_squaring(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                          pb_context *ctx)
{
    const pb_scalar_methods *methods = a->methods;
    pb_scalar_room factor;
    fmpz_t size;
    fmpz_init(size);
    fmpz_abs(size, exponent);
    pb_scalars_init(&factor, 1, methods);
    pb_scalar_copy(&factor, base, methods);
    bool ok = pb_scalar_set_integer(x, 1, a, ctx) &&
              (fmpz_sgn(exponent) >= 0 || methods->operate(&factor, PB_DIVIDE, x, &factor, a, ctx));
    if (ok && !fmpz_is_zero(size))
        pb_scalar_copy(x, &factor, methods);
    for (slong bit = (slong)fmpz_bits(size) - 2; ok && bit >= 0; bit--)
        ok = methods->operate(x, PB_MULTIPLY, x, x, a, ctx) &&
             (!fmpz_tstbit(size, bit) || methods->operate(x, PB_MULTIPLY, x, &factor, a, ctx));
    pb_scalars_clear(&factor, 1, methods);
    fmpz_clear(size);
    return ok;
}

bool pb_scalar_power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                     pb_context *ctx)
{
    return (a->methods->power ? a->methods->power : pb_power_by_squaring)(x, base, exponent, a,
                                                                          ctx);
}

bool pb_exact_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    if (!pb_afford_bits(pb_binom_bits(n, k), "a binomial coefficient", ctx))
        return false;
    fmpq value = {0, 1};
    pb_binom(&value.num, n, k);
    bool ok = a->methods->set(x, &value, a, ctx);
    fmpz_clear(&value.num);
    return ok;
}

bool pb_exact_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    if (!pb_afford_bits((double)n * log2((double)n + 1), "a factorial", ctx))
        return false;
    fmpq value = {0, 1};
    fmpz_fac_ui(&value.num, n);
    bool ok = a->methods->set(x, &value, a, ctx);
    fmpz_clear(&value.num);
    return ok;
}

bool pb_scalar_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    return (a->methods->binom ? a->methods->binom : pb_exact_binom)(x, n, k, a, ctx);
}

bool pb_scalar_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    return (a->methods->factorial ? a->methods->factorial : pb_exact_factorial)(x, n, a, ctx);
}

bool pb_ball_floor(bool *known, fmpz_t floor, const arb_t ball, pb_context *ctx)
{
    enum { GUARD_BITS = 32 };
    *known = false;
    if (!arb_is_finite(ball) || mag_cmp_2exp_si(arb_radref(ball), 0) > 0)
        return true;
    slong whole_bits = PB_MAX(arf_abs_bound_lt_2exp_si(arb_midref(ball)), 0);
    if (!pb_afford_bits((double)whole_bits, "the floor", ctx))
        return false;
    arb_t rounded;
    arb_init(rounded);
    arb_floor(rounded, ball, whole_bits + arb_bits(ball) + GUARD_BITS);
    *known = arb_is_exact(rounded) && arb_get_unique_fmpz(floor, rounded);
    arb_clear(rounded);
    return true;
}

bool pb_scalar_floor(bool *known, fmpz_t floor, const void *x, const pb_arithmetic *a,
                     pb_context *ctx)
{
    const fmpq *exact = pb_scalar_exact(x, a->methods);
    *known = exact != NULL;
    if (exact)
        fmpz_fdiv_q(floor, fmpq_numref(exact), fmpq_denref(exact));
    if (exact || !a->methods->enclose)
        return true;
    arb_t ball;
    arb_init(ball);
    a->methods->enclose(ball, x, a);
    bool ok = pb_ball_floor(known, floor, ball, ctx);
    arb_clear(ball);
    return ok;
}
