/* Binary64 with a running bound, as pb_float. */
#include <math.h>

#include "number/algebra.h"
#include "number/float.h"
#include "number/functions.h"

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)a, (void)ctx;
    *(pb_float *)x = pb_float_of_fraction(value);
    return true;
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    static pb_float (*const operations[])(pb_float, pb_float) = {
        [PB_ADD] = pb_float_add,
        [PB_SUBTRACT] = pb_float_subtract,
        [PB_MULTIPLY] = pb_float_multiply,
        [PB_DIVIDE] = pb_float_divide,
    };
    (void)a, (void)ctx;
    *(pb_float *)x = operations[operation](*(const pb_float *)left, *(const pb_float *)right);
    return true;
}

/* The value is libm's, and the bound reaches all that the function gives within the argument's. */
static bool apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx)
{
    enum { BITS = 128 };
    static double (*const functions[])(double) = {
        [PB_SQRT] = sqrt, [PB_EXP] = exp, [PB_EXPM1] = expm1, [PB_LOG] = log, [PB_LOG1P] = log1p};
    (void)a, (void)ctx;
    pb_float number = *(const pb_float *)argument;
    arb_t ball, found;
    arb_init(ball);
    arb_init(found);
    arb_set_d(ball, number.value);
    mag_set_d(arb_radref(ball), number.bound);
    pb_apply_to_ball(ball, function, ball, BITS);
    number.value = functions[function](number.value);
    arb_set_d(found, number.value);
    arb_sub(ball, ball, found, BITS);
    arb_get_mag(arb_radref(found), ball);
    *(pb_float *)x = (pb_float){number.value, mag_get_d(arb_radref(found)), false};
    arb_clear(ball);
    arb_clear(found);
    return true;
}

/* A maximum moves by no more than the larger of its operands' errors. */
static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    (void)a;
    pb_float one = *(const pb_float *)left, other = *(const pb_float *)right;
    *(pb_float *)x = (pb_float){(one.value < other.value) == larger ? other.value : one.value,
                                PB_MAX(one.bound, other.bound), false};
    return true;
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)a;
    return source.methods->floats(values, source.self, first, count, ctx);
}

static double merit(const void *x, const pb_arithmetic *a)
{
    (void)a;
    return log2(fabs(((const pb_float *)x)->value));
}

pb_arithmetic pb_binary64_arithmetic(void)
{
    static const pb_algebra_methods algebra = {.merit = merit};
    static const pb_scalar_methods methods = {
        .size = sizeof(pb_float),
        .set = set,
        .operate = operate,
        .apply = apply,
        .extreme = extreme,
        .fetch = fetch,
        .algebra = &algebra,
    };
    return (pb_arithmetic){.methods = &methods};
}
