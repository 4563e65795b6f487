/* Exact fractions, as fmpq. What rests on an irrational number has the denominator 0, and names the
 * function in its numerator. It may yet be only compared, so it is no error here. */
#include "number/arithmetic/arithmetics.h"
#include "number/cost.h"

static const char TASK[] = "the exact answer";

static void init(void *x)
{
    fmpq_init(x);
}

static void clear(void *x)
{
    fmpq_clear(x);
}

static void copy(void *x, const void *other)
{
    fmpq_set(x, other);
}

static double heap_bytes(const void *x)
{
    return pb_fraction_heap_bytes(x);
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)a, (void)ctx;
    fmpq_set(x, value);
    return true;
}

void pb_fraction_operate(fmpq_t x, pb_operator operation, const fmpq_t left, const fmpq_t right)
{
    static void (*const operations[])(fmpq_t, const fmpq_t, const fmpq_t) = {
        [PB_ADD] = fmpq_add,
        [PB_SUBTRACT] = fmpq_sub,
        [PB_MULTIPLY] = fmpq_mul,
        [PB_DIVIDE] = fmpq_div,
    };
    operations[operation](x, left, right);
}

static bool is_irrational(const fmpq *x)
{
    return fmpz_is_zero(fmpq_denref(x));
}

static bool apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx)
{
    return set(x, is_irrational(argument) ? argument : &(fmpq){function, 0}, a, ctx);
}

static bool refuse_zero(pb_context *ctx)
{
    return PB_FAIL(ctx, PB_NO_ANSWER, "an answer divides by zero");
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    if (operation == PB_DIVIDE && !is_irrational(right) && fmpq_is_zero(right))
        return refuse_zero(ctx);
    if (is_irrational(left) || is_irrational(right))
        return set(x, is_irrational(left) ? left : right, a, ctx);
    if (!pb_afford_operation(left, right, operation <= PB_SUBTRACT, TASK, ctx))
        return false;
    pb_fraction_operate(x, operation, left, right);
    return true;
}

static bool power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx)
{
    if (is_irrational(base))
        return set(x, base, a, ctx);
    if (fmpq_is_zero(base) && fmpz_sgn(exponent) < 0)
        return refuse_zero(ctx);
    if (!pb_afford_bits(pb_power_bits(base, exponent), TASK, ctx))
        return false;
    pb_power(x, base, exponent);
    return true;
}

static int orders(const void *left, const void *right, const pb_arithmetic *a)
{
    (void)a;
    return is_irrational(left) || is_irrational(right) ? PB_ANY_ORDER
                                                       : pb_order_of_sign(fmpq_cmp(left, right));
}

static const fmpq *exact(const void *x)
{
    return is_irrational(x) ? NULL : x;
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)a;
    return source.methods->exact(values, source.self, first, count, ctx);
}

pb_arithmetic pb_fraction_arithmetic(void)
{
    static const pb_scalar_methods methods = {
        .size = sizeof(fmpq),
        .uses_shapes = true,
        .init = init,
        .clear = clear,
        .copy = copy,
        .heap_bytes = heap_bytes,
        .set = set,
        .operate = operate,
        .power = power,
        .apply = apply,
        .orders = orders,
        .exact = exact,
        .fetch = fetch,
        .algebra = &pb_fraction_algebra,
    };
    return (pb_arithmetic){.methods = &methods};
}
