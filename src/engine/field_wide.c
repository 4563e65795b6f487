/* Floats with a 128-bit mantissa, no sign and an exponent that cannot overflow. Every operation
 * truncates, and loses less than 2^-124 of its result: see "The wide float" in proofs/engine.md. */
#include "base/hash.h"
#include "engine/field.h"

enum { WORD_BITS = 64, MANTISSA_BITS = 128 };

/* (high * 2^64 + low) * 2^exponent. The top bit of `high` is set, unless the number is 0. */
typedef struct {
    uint64_t low, high;
    int64_t exponent;
} wide;

static inline pb_uint128 mantissa_of(wide number)
{
    return (pb_uint128)number.high << WORD_BITS | number.low;
}

static inline wide make_wide(pb_uint128 mantissa, int64_t exponent)
{
    return (wide){(uint64_t)mantissa, (uint64_t)(mantissa >> WORD_BITS), exponent};
}

static inline wide product_of(wide left, wide right)
{
    pb_uint128 top = (pb_uint128)left.high * right.high +
                     ((pb_uint128)left.high * right.low >> WORD_BITS) +
                     ((pb_uint128)left.low * right.high >> WORD_BITS);
    unsigned shift = 1 - (unsigned)(top >> (MANTISSA_BITS - 1));
    return make_wide(top + (top & -(pb_uint128)shift),
                     left.exponent + right.exponent + MANTISSA_BITS - shift);
}

static inline wide sum_of(wide left, wide right)
{
    if (!left.high || !right.high)
        return left.high ? left : right;
    wide larger = left.exponent >= right.exponent ? left : right;
    wide smaller = left.exponent >= right.exponent ? right : left;
    int64_t gap = larger.exponent - smaller.exponent;
    if (gap >= MANTISSA_BITS)
        return larger;
    pb_uint128 sum = mantissa_of(larger) + (mantissa_of(smaller) >> gap);
    if (sum >= mantissa_of(larger))
        return make_wide(sum, larger.exponent);
    return make_wide(sum >> 1 | (pb_uint128)1 << (MANTISSA_BITS - 1), larger.exponent + 1);
}

static wide from_integer(const fmpz_t integer)
{
    if (fmpz_is_zero(integer))
        return (wide){0};
    int64_t exponent = (int64_t)fmpz_bits(integer) - MANTISSA_BITS;
    if (!COEFF_IS_MPZ(*integer))
        return make_wide((pb_uint128)*integer << -exponent, exponent);
    fmpz_t mantissa;
    fmpz_init(mantissa);
    if (exponent < 0)
        fmpz_mul_2exp(mantissa, integer, (ulong)-exponent);
    else
        fmpz_tdiv_q_2exp(mantissa, integer, (ulong)exponent);
    ulong limbs[2];
    fmpz_get_ui_array(limbs, 2, mantissa);
    fmpz_clear(mantissa);
    return (wide){limbs[0], limbs[1], exponent};
}

static void wide_set(void *numbers, const fmpz *integers, size_t count, pb_field *field)
{
    (void)field;
    for (size_t i = 0; i < count; i++)
        ((wide *)numbers)[i] = from_integer(integers + i);
}

static void wide_add(void *sum, const void *term, pb_field *field)
{
    (void)field;
    *(wide *)sum = sum_of(*(wide *)sum, *(const wide *)term);
}

static void wide_multiply(void *product, const void *factor, pb_field *field)
{
    (void)field;
    wide result = product_of(*(wide *)product, *(const wide *)factor);
    *(wide *)product = result.high ? result : (wide){0};
}

static void wide_scatter(void *sums, const uint32_t *places, const void *factor, const void *terms,
                         size_t count, pb_field *field)
{
    (void)field;
    wide multiplier = *(const wide *)factor;
    if (!multiplier.high)
        return;
    for (size_t k = 0; k < count; k++) {
        wide *sum = (wide *)sums + places[k];
        *sum = sum_of(product_of(multiplier, ((const wide *)terms)[k]), *sum);
    }
}

/* (2^255 - 1) / mantissa lies in 2^127 .. 2^128 - 1, so it is a mantissa as it stands. */
static bool wide_invert(void *numbers, size_t count, pb_field *field, pb_context *ctx)
{
    (void)field;
    const mp_limb_t dividend[] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX >> 1};
    for (wide *number = numbers; count > 0; number++, count--) {
        if (!number->high)
            return PB_FAIL(ctx, PB_INTERNAL, "an enclosure divides by 0");
        mp_limb_t divisor[] = {number->low, number->high}, quotient[3], remainder[2];
        mpn_tdiv_qr(quotient, remainder, 0, dividend, 4, divisor, 2);
        *number = (wide){quotient[0], quotient[1], -number->exponent - (2 * MANTISSA_BITS - 1)};
    }
    return true;
}

static void wide_read(arf_t value, const void *number)
{
    const wide *source = number;
    fmpz_t mantissa;
    fmpz_init(mantissa);
    fmpz_set_uiui(mantissa, source->high, source->low);
    arf_set_fmpz(value, mantissa);
    arf_mul_2exp_si(value, value, source->exponent);
    fmpz_clear(mantissa);
}

pb_field pb_field_wide(void)
{
    static const pb_field_methods methods = {.set = wide_set,
                                             .add = wide_add,
                                             .multiply = wide_multiply,
                                             .scatter = wide_scatter,
                                             .invert = wide_invert,
                                             .read = wide_read};
    return (pb_field){
        .methods = &methods, .size = sizeof(wide), .steps = 2, .precision = PB_WIDE_PRECISION};
}
