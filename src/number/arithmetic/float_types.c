#include "number/arithmetic/float_types.h"

#include <math.h>
#include <string.h>

#include "number/arithmetic/arithmetics.h"
#include "number/functions.h"

enum { POWER_STEPS = 500 };

typedef struct {
    double significand;
    int exponent;
} parts;

static parts parts_of(const pb_rounded *number, const pb_float_type *type)
{
    parts split;
    split.significand = fabs(type->storage->split(&split.exponent, &number->bits, type));
    return split;
}

/* The significand has lost bits, so both of these step away from it. */
static mag_struct at_least_size(parts number)
{
    mag_struct size = {0};
    if (!isfinite(number.significand))
        mag_inf(&size);
    else if (number.significand != 0)
        mag_set_ui_2exp_si(&size, (ulong)(number.significand * 0x1p29) + 2, number.exponent - 29);
    return size;
}

static mag_struct at_most_size(parts number)
{
    mag_struct size = {0};
    if (isfinite(number.significand) && number.significand != 0) {
        mag_set_ui_lower(&size, (ulong)(number.significand * 0x1p29) - 1);
        mag_mul_2exp_si(&size, &size, number.exponent - 29);
    }
    return size;
}

/* Adds the error of the rounding that gave the number (Lemma "one rounding"). */
static void add_rounding(pb_rounded *number, parts result, bool may_underflow, pb_float_unit *unit)
{
    const pb_float_type *type = &unit->type;
    bool is_zero = result.significand == 0;
    unit->underflowed |=
        may_underflow &&
        (is_zero || (isfinite(result.significand) && result.exponent < type->least_exponent));
    if (!unit->keeps_bounds)
        return;
    if (!isfinite(result.significand) || mag_cmp_2exp_si(&number->bound, type->most_exponent) > 0) {
        mag_inf(&number->bound);
    } else if (!is_zero || may_underflow) {
        int exponent =
            is_zero ? type->least_exponent : PB_MAX(result.exponent, type->least_exponent);
        mag_add_ui_2exp_si(&number->bound, &number->bound, 1, exponent - type->precision - 1);
    }
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)ctx;
    pb_float_unit *unit = a->state;
    pb_rounded *number = x;
    *number = (pb_rounded){0};
    if (!pb_float_bits_round(&number->bits, value, &unit->type))
        add_rounding(number, parts_of(number, &unit->type), true, unit);
    return true;
}

/* e_a (|b| + e_b) + |a| e_b */
static void spread_over_product(mag_t bound, parts left, parts right, const mag_t right_bound)
{
    mag_struct left_size = at_least_size(left), factor = at_least_size(right);
    mag_add(&factor, &factor, right_bound);
    mag_mul(bound, bound, &factor);
    mag_addmul(bound, &left_size, right_bound);
}

/* (e_a + |a / b| e_b) / (|b| - e_b) */
static void spread_over_quotient(mag_t bound, parts left, parts right, const mag_t right_bound)
{
    mag_struct quotient = at_least_size(left), divisor = at_most_size(right);
    mag_div(&quotient, &quotient, &divisor);
    mag_addmul(bound, &quotient, right_bound);
    mag_sub_lower(&divisor, &divisor, right_bound);
    if (mag_is_zero(&divisor))
        mag_inf(bound);
    else
        mag_div(bound, bound, &divisor);
}

static bool is_exact_zero(const pb_rounded *number, parts split)
{
    return split.significand == 0 && mag_is_zero(&number->bound);
}

static void multiply_or_divide(pb_rounded *left, pb_operator operation, const pb_rounded *right,
                               pb_float_unit *unit)
{
    const pb_float_type *type = &unit->type;
    parts a = parts_of(left, type), b = parts_of(right, type);
    mag_struct right_bound = right->bound;
    bool is_exact = is_exact_zero(left, a) || is_exact_zero(right, b);
    type->storage->operate(&left->bits, operation, &left->bits, &right->bits, type);
    if (unit->keeps_bounds && operation == PB_MULTIPLY)
        spread_over_product(&left->bound, a, b, &right_bound);
    else if (unit->keeps_bounds)
        spread_over_quotient(&left->bound, a, b, &right_bound);
    bool may_underflow = a.significand != 0 && b.significand != 0 && isfinite(b.significand);
    add_rounding(left, parts_of(left, type), may_underflow, unit);
    /* Products of bounds alone must not shrink without end. */
    slong least = type->least_exponent - type->precision - 1;
    if (unit->keeps_bounds && !is_exact && mag_cmp_2exp_si(&left->bound, least) < 0)
        mag_set_ui_2exp_si(&left->bound, 1, least);
}

static void apply(pb_rounded *left, pb_operator operation, const pb_rounded *right,
                  pb_float_unit *unit)
{
    const pb_float_type *type = &unit->type;
    if (operation == PB_MULTIPLY || operation == PB_DIVIDE) {
        multiply_or_divide(left, operation, right, unit);
        return;
    }
    type->storage->operate(&left->bits, operation, &left->bits, &right->bits, type);
    if (unit->keeps_bounds) {
        mag_add(&left->bound, &left->bound, &right->bound);
        add_rounding(left, parts_of(left, type), false, unit);
    }
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    pb_float_unit *unit = a->state;
    pb_rounded result = *(const pb_rounded *)left;
    apply(&result, operation, right, unit);
    *(pb_rounded *)x = result;
    return !unit->steps || pb_spend(ctx, unit->steps);
}

void pb_rounded_add_product(pb_rounded *sum, const pb_rounded *left, const pb_rounded *right,
                            pb_arithmetic *a)
{
    pb_float_unit *unit = a->state;
    if (is_exact_zero(right, parts_of(right, &unit->type)))
        return;
    pb_rounded product = *left;
    multiply_or_divide(&product, PB_MULTIPLY, right, unit);
    apply(sum, PB_ADD, &product, unit);
}

static void enclose(arb_t ball, const void *x, const pb_arithmetic *a)
{
    const pb_float_unit *unit = a->state;
    const pb_rounded *number = x;
    pb_float_bits_value(arb_midref(ball), &number->bits, &unit->type);
    mag_set(arb_radref(ball), &number->bound);
    if (!unit->keeps_bounds)
        mag_inf(arb_radref(ball));
}

/* How far the base's error can move its power, or with no exponent the function of it. */
static void spread_over(pb_rounded *number, const fmpz *exponent, pb_real_function function,
                        const pb_arithmetic *a)
{
    const pb_float_type *type = &((const pb_float_unit *)a->state)->type;
    slong bits = 2 * (slong)type->precision, least = type->least_exponent - type->precision - 1;
    arb_t ball, middle;
    arb_init(ball);
    arb_init(middle);
    enclose(ball, number, a);
    arb_get_mid_arb(middle, ball);
    if (exponent) {
        arb_pow_fmpz(ball, ball, exponent, bits);
        arb_pow_fmpz(middle, middle, exponent, bits);
    } else {
        pb_apply_to_ball(ball, function, ball, bits);
        pb_apply_to_ball(middle, function, middle, bits);
    }
    arb_sub(ball, ball, middle, bits);
    mag_ptr spread = arb_radref(middle);
    arb_get_mag(spread, ball);
    if (mag_cmp_2exp_si(spread, type->most_exponent) > 0)
        mag_inf(spread);
    else if (!mag_is_zero(spread) && mag_cmp_2exp_si(spread, least) < 0)
        mag_set_ui_2exp_si(spread, 1, least);
    mag_set(&number->bound, spread);
    arb_clear(ball);
    arb_clear(middle);
}

static bool power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx)
{
    pb_float_unit *unit = a->state;
    pb_rounded result = *(const pb_rounded *)base;
    if (unit->keeps_bounds)
        spread_over(&result, exponent, PB_REAL_FUNCTIONS, a);
    if (!pb_float_bits_power(&result.bits, exponent, &unit->type))
        add_rounding(&result, parts_of(&result, &unit->type), true, unit);
    *(pb_rounded *)x = result;
    return pb_spend(ctx, POWER_STEPS);
}

static bool take_function(void *x, pb_real_function function, const void *argument,
                          pb_arithmetic *a, pb_context *ctx)
{
    pb_float_unit *unit = a->state;
    pb_rounded result = *(const pb_rounded *)argument;
    if (unit->keeps_bounds)
        spread_over(&result, NULL, function, a);
    if (!pb_float_bits_apply(&result.bits, function, &unit->type))
        add_rounding(&result, parts_of(&result, &unit->type), true, unit);
    *(pb_rounded *)x = result;
    return pb_spend(ctx, POWER_STEPS);
}

/* An integer of at least so many bits overflows, whatever they are. */
static bool overflows(void *x, double least_bits, pb_arithmetic *a, pb_context *ctx)
{
    slong most = ((const pb_float_unit *)a->state)->type.most_exponent;
    if (least_bits <= (double)most + 2)
        return false;
    fmpq huge = {1, 1};
    fmpz_mul_2exp(&huge.num, &huge.num, (ulong)most + 1);
    set(x, &huge, a, ctx);
    fmpz_clear(&huge.num);
    return true;
}

/* binom(n, k) is at least (n / k)^k, and n! at least (n / e)^n. */
static bool binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    return (k && overflows(x, (double)k * (fmpz_dlog(n) - log((double)k)) / log(2), a, ctx)) ||
           pb_exact_binom(x, n, k, a, ctx);
}

static bool factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    return (n && overflows(x, (double)n * (log((double)n) - 1) / log(2), a, ctx)) ||
           pb_exact_factorial(x, n, a, ctx);
}

/* A maximum moves by no more than the larger of its operands' errors. */
static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    const pb_float_type *type = &((const pb_float_unit *)a->state)->type;
    pb_rounded best = *(const pb_rounded *)left;
    const pb_rounded *other = right;
    if (larger ? pb_float_bits_less(&best.bits, &other->bits, type)
               : pb_float_bits_less(&other->bits, &best.bits, type))
        best.bits = other->bits;
    mag_max(&best.bound, &best.bound, &other->bound);
    *(pb_rounded *)x = best;
    return true;
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)source, (void)ctx;
    const pb_float_unit *unit = a->state;
    memcpy(values, unit->quantities + first, count * sizeof(pb_rounded));
    return true;
}

/* As in a program that knows nothing of its errors, the largest value is the pivot. */
static double merit(const void *x, const pb_arithmetic *a)
{
    arb_t ball;
    arb_init(ball);
    enclose(ball, x, a);
    mag_zero(arb_radref(ball));
    double size = pb_ball_merit(ball);
    arb_clear(ball);
    return size;
}

pb_arithmetic pb_float_type_arithmetic(pb_float_unit *unit)
{
    static const pb_algebra_methods algebra = {.merit = merit};
    _Static_assert(sizeof(pb_rounded) <= sizeof(pb_scalar_room), "a scalar fits its room");
    static const pb_scalar_methods methods = {
        .size = sizeof(pb_rounded),
        .is_rounded = true,
        .set = set,
        .operate = operate,
        .power = power,
        .binom = binom,
        .factorial = factorial,
        .apply = take_function,
        .extreme = extreme,
        .enclose = enclose,
        .fetch = fetch,
        .algebra = &algebra,
    };
    return (pb_arithmetic){.methods = &methods, .state = unit};
}
