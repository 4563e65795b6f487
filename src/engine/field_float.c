/* The machine's binary64, and Arb's floats of any precision. */
#include <float.h>

#include "engine/cost.h"
#include "engine/field.h"

static double nearest_double(const fmpz_t integer)
{
    if (!COEFF_IS_MPZ(*integer))
        return (double)*integer;
    arf_t exact;
    arf_init(exact);
    arf_set_fmpz(exact, integer);
    double nearest = arf_get_d(exact, ARF_RND_NEAR);
    arf_clear(exact);
    return nearest;
}

static void double_set(void *numbers, const fmpz *integers, size_t count, pb_field *field)
{
    (void)field;
    for (size_t i = 0; i < count; i++)
        ((double *)numbers)[i] = nearest_double(integers + i);
}

/* A sum that underflows is exact. */
static void double_add(void *sum, const void *term, pb_field *field)
{
    (void)field;
    *(double *)sum += *(const double *)term;
}

static double watched_product(double left, double right, pb_field *field)
{
    double product = left * right;
    if (product <= DBL_MIN && left != 0 && right != 0)
        field->underflowed = true;
    return product;
}

static void double_multiply(void *product, const void *factor, pb_field *field)
{
    *(double *)product = watched_product(*(double *)product, *(const double *)factor, field);
}

static void double_scatter(void *sums, const uint32_t *places, const void *factor,
                           const void *terms, size_t count, pb_field *field)
{
    double multiplier = *(const double *)factor;
    for (size_t k = 0; k < count; k++)
        ((double *)sums)[places[k]] +=
            watched_product(multiplier, ((const double *)terms)[k], field);
}

/* An overflow either reaches the result or comes here, where it counts as an underflow. */
static bool double_invert(void *numbers, size_t count, pb_field *field, pb_context *ctx)
{
    (void)ctx;
    double *values = numbers;
    for (size_t i = 0; i < count; i++) {
        values[i] = 1 / values[i];
        if (values[i] <= DBL_MIN)
            field->underflowed = true;
    }
    return true;
}

static void double_read(arf_t value, const void *number)
{
    arf_set_d(value, *(const double *)number);
}

pb_field pb_field_binary64(void)
{
    static const pb_field_methods methods = {.set = double_set,
                                             .add = double_add,
                                             .multiply = double_multiply,
                                             .scatter = double_scatter,
                                             .invert = double_invert,
                                             .read = double_read};
    return (pb_field){
        .methods = &methods, .size = sizeof(double), .steps = 1, .precision = DBL_MANT_DIG};
}

/* Truncation is the quickest rounding, and needs one more bit for the same error. */
static slong mantissa_bits(const pb_field *field)
{
    return field->precision + 1;
}

static void long_set(void *numbers, const fmpz *integers, size_t count, pb_field *field)
{
    for (size_t i = 0; i < count; i++)
        arf_set_round_fmpz((arf_ptr)numbers + i, integers + i, mantissa_bits(field), ARF_RND_DOWN);
}

static void long_add(void *sum, const void *term, pb_field *field)
{
    arf_add(sum, sum, term, mantissa_bits(field), ARF_RND_DOWN);
}

static void long_multiply(void *product, const void *factor, pb_field *field)
{
    arf_mul(product, product, factor, mantissa_bits(field), ARF_RND_DOWN);
}

static void long_scatter(void *sums, const uint32_t *places, const void *factor, const void *terms,
                         size_t count, pb_field *field)
{
    for (size_t k = 0; k < count; k++)
        arf_addmul((arf_ptr)sums + places[k], factor, (arf_srcptr)terms + k, mantissa_bits(field),
                   ARF_RND_DOWN);
}

static bool long_invert(void *numbers, size_t count, pb_field *field, pb_context *ctx)
{
    uint64_t steps = 0;
    for (size_t i = 0; i < count; i++) {
        arf_ptr number = (arf_ptr)numbers + i;
        arf_ui_div(number, 1, number, mantissa_bits(field), ARF_RND_DOWN);
        steps += field->steps;
        if (!pb_spend_gathered(&steps, ctx))
            return false;
    }
    return true;
}

static void long_read(arf_t value, const void *number)
{
    arf_set(value, number);
}

static void long_clear(void *number)
{
    arf_clear(number);
}

pb_field pb_field_multiprecision(slong precision)
{
    static const pb_field_methods methods = {.set = long_set,
                                             .add = long_add,
                                             .multiply = long_multiply,
                                             .scatter = long_scatter,
                                             .invert = long_invert,
                                             .read = long_read,
                                             .clear = long_clear};
    size_t limbs = (size_t)precision / FLINT_BITS + 1;
    return (pb_field){.methods = &methods,
                      .size = sizeof(arf_struct),
                      .owned_bytes = (limbs + 2) * sizeof(ulong),
                      .steps = 12 + pb_product_steps(limbs, limbs),
                      .precision = precision};
}
