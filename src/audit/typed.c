#include "audit/typed.h"

#include <math.h>

typedef struct {
    double significand;
    int exponent;
} parts;

static parts parts_of(const pb_typed *number, const pb_float_type *type)
{
    parts split;
    split.significand = fabs(type->methods->split(&split.exponent, &number->bits, type));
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
static void add_rounding(pb_typed *number, parts result, bool may_underflow, pb_typed_unit *unit)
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

pb_typed pb_typed_constant(const fmpq *value, pb_typed_unit *unit)
{
    pb_typed number = {0};
    if (!pb_bits_round(&number.bits, value, &unit->type))
        add_rounding(&number, parts_of(&number, &unit->type), true, unit);
    return number;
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

static bool is_exact_zero(const pb_typed *number, parts split)
{
    return split.significand == 0 && mag_is_zero(&number->bound);
}

static void multiply_or_divide(pb_typed *left, pb_term_operator operation, const pb_typed *right,
                               pb_typed_unit *unit)
{
    const pb_float_type *type = &unit->type;
    parts a = parts_of(left, type), b = parts_of(right, type);
    mag_struct right_bound = right->bound;
    bool is_exact = is_exact_zero(left, a) || is_exact_zero(right, b);
    type->methods->operate(&left->bits, operation, &left->bits, &right->bits, type);
    if (unit->keeps_bounds && operation == PB_TERM_MULTIPLY)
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

void pb_typed_apply(pb_typed *left, pb_term_operator operation, const pb_typed *right,
                    pb_typed_unit *unit)
{
    const pb_float_type *type = &unit->type;
    if (operation == PB_TERM_MULTIPLY || operation == PB_TERM_DIVIDE) {
        multiply_or_divide(left, operation, right, unit);
        return;
    }
    type->methods->operate(&left->bits, operation, &left->bits, &right->bits, type);
    if (unit->keeps_bounds) {
        mag_add(&left->bound, &left->bound, &right->bound);
        add_rounding(left, parts_of(left, type), false, unit);
    }
}

void pb_typed_add_product(pb_typed *sum, const pb_typed *left, const pb_typed *right,
                          pb_typed_unit *unit)
{
    if (mag_is_zero(&right->bound) && parts_of(right, &unit->type).significand == 0)
        return;
    pb_typed product = *left;
    multiply_or_divide(&product, PB_TERM_MULTIPLY, right, unit);
    pb_typed_apply(sum, PB_TERM_ADD, &product, unit);
}

/* A maximum moves by no more than the larger of its operands' errors. */
void pb_typed_prefer(pb_typed *best, const pb_typed *other, bool larger, const pb_typed_unit *unit)
{
    if (larger ? pb_bits_less(&best->bits, &other->bits, &unit->type)
               : pb_bits_less(&other->bits, &best->bits, &unit->type))
        best->bits = other->bits;
    mag_max(&best->bound, &best->bound, &other->bound);
}
