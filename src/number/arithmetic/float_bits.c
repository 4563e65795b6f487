#include "number/arithmetic/float_bits.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(FLT_MANT_DIG == 24 && DBL_MANT_DIG == 53 && FLT_EVAL_METHOD == 0,
               "float and double are binary32 and binary64, without excess precision");
_Static_assert(GMP_NUMB_BITS == 64, "two limbs hold a significand");

#define HARDWARE(NAME, TYPE, FREXP, GET, SET)                                                      \
    static void operate_##NAME(pb_float_bits *result, pb_operator operation,                       \
                               const pb_float_bits *left, const pb_float_bits *right,              \
                               const pb_float_type *type)                                          \
    {                                                                                              \
        (void)type;                                                                                \
        TYPE a = left->as_##NAME, b = right->as_##NAME;                                            \
        result->as_##NAME = operation == PB_ADD        ? a + b                                     \
                            : operation == PB_MULTIPLY ? a * b                                     \
                            : operation == PB_SUBTRACT ? a - b                                     \
                                                       : a / b;                                    \
    }                                                                                              \
    static double split_##NAME(int *exponent, const pb_float_bits *number,                         \
                               const pb_float_type *type)                                          \
    {                                                                                              \
        (void)type;                                                                                \
        return (double)FREXP(number->as_##NAME, exponent);                                         \
    }                                                                                              \
    static void load_##NAME(pb_float_bits *number, const mpfr_t value)                             \
    {                                                                                              \
        number->as_##NAME = GET(value, MPFR_RNDN);                                                 \
    }                                                                                              \
    static void store_##NAME(mpfr_t value, const pb_float_bits *number, const pb_float_type *type) \
    {                                                                                              \
        (void)type;                                                                                \
        SET(value, number->as_##NAME, MPFR_RNDN);                                                  \
    }                                                                                              \
    static const pb_float_storage NAME##_storage = {operate_##NAME, split_##NAME, load_##NAME,     \
                                                    store_##NAME};

HARDWARE(float, float, frexpf, mpfr_get_flt, mpfr_set_flt)
HARDWARE(double, double, frexp, mpfr_get_d, mpfr_set_d)
HARDWARE(long_double, long double, frexpl, mpfr_get_ld, mpfr_set_ld)

/* An MPFR number on the stack. */
typedef struct {
    mpfr_t value;
    mp_limb_t limbs[2];
} scratch;

static mpfr_ptr open_scratch(scratch *room, int precision)
{
    room->limbs[0] = room->limbs[1] = 0;
    mpfr_custom_init_set(room->value, MPFR_ZERO_KIND, 0, precision, room->limbs);
    return room->value;
}

/* Brings a value that MPFR has rounded to the type's precision into the type's range, and returns
 * whether it is still exact. MPFR's own way would change its process-wide exponent range. */
static bool fit_range(mpfr_t value, int rounded_up, const pb_float_type *type)
{
    if (!mpfr_regular_p(value))
        return true;
    if (mpfr_get_exp(value) > type->most_exponent) {
        mpfr_set_inf(value, mpfr_sgn(value));
        return false;
    }
    if (mpfr_get_exp(value) >= type->least_exponent)
        return rounded_up == 0;
    /* A step towards the unrounded value keeps the first rounding from making a tie. */
    scratch room;
    mpfr_ptr units = open_scratch(&room, type->precision + 2);
    long last_place = type->least_exponent - type->precision;
    mpfr_div_2si(units, value, last_place, MPFR_RNDN);
    if (rounded_up > 0)
        mpfr_nextbelow(units);
    else if (rounded_up < 0)
        mpfr_nextabove(units);
    bool is_exact = mpfr_rint(units, units, MPFR_RNDN) == 0;
    mpfr_mul_2si(value, units, last_place, MPFR_RNDN);
    return is_exact;
}

/* Only for reading. */
static void view(mpfr_t value, const pb_float_bits *number, const pb_float_type *type)
{
    mpfr_custom_init_set(value, number->emulated.kind + MPFR_ZERO_KIND, number->emulated.exponent,
                         type->precision, (void *)number->emulated.limbs);
}

static void load_emulated(pb_float_bits *number, const mpfr_t value)
{
    memcpy(number->emulated.limbs, mpfr_custom_get_significand(value),
           mpfr_custom_get_size(mpfr_get_prec(value)));
    number->emulated.kind = mpfr_custom_get_kind(value) - MPFR_ZERO_KIND;
    number->emulated.exponent = mpfr_regular_p(value) ? (int32_t)mpfr_get_exp(value) : 0;
}

static void store_emulated(mpfr_t value, const pb_float_bits *number, const pb_float_type *type)
{
    mpfr_t seen;
    view(seen, number, type);
    mpfr_set(value, seen, MPFR_RNDN);
}

static void operate_emulated(pb_float_bits *result, pb_operator operation,
                             const pb_float_bits *left, const pb_float_bits *right,
                             const pb_float_type *type)
{
    static int (*const operations[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
        [PB_ADD] = mpfr_add,
        [PB_SUBTRACT] = mpfr_sub,
        [PB_MULTIPLY] = mpfr_mul,
        [PB_DIVIDE] = mpfr_div,
    };
    mpfr_t a, b;
    scratch room;
    view(a, left, type);
    view(b, right, type);
    mpfr_ptr value = open_scratch(&room, type->precision);
    fit_range(value, operations[operation](value, a, b, MPFR_RNDN), type);
    load_emulated(result, value);
}

static double split_emulated(int *exponent, const pb_float_bits *number, const pb_float_type *type)
{
    int kind = number->emulated.kind + MPFR_ZERO_KIND;
    *exponent = number->emulated.exponent;
    if (abs(kind) != MPFR_REGULAR_KIND)
        return abs(kind) == MPFR_ZERO_KIND ? 0 : kind == MPFR_NAN_KIND ? NAN : kind * INFINITY;
    mp_limb_t top = number->emulated.limbs[type->precision > GMP_NUMB_BITS];
    return (double)(int64_t)(top >> 1) * (kind < 0 ? -0x1p-63 : 0x1p-63);
}

pb_float_type pb_emulated_type(pb_float_type_id id)
{
    static const pb_float_storage storage = {operate_emulated, split_emulated, load_emulated,
                                             store_emulated};
    static const pb_float_type types[PB_FLOAT_TYPES] = {
        [PB_BINARY32] = {24, -125, 128, &storage},
        [PB_BINARY64] = {53, -1021, 1024, &storage},
        [PB_X87_EXTENDED] = {64, -16381, 16384, &storage},
        [PB_BINARY128] = {113, -16381, 16384, &storage},
    };
    return types[id];
}

pb_float_type pb_float_type_of(pb_float_type_id id)
{
    pb_float_type type = pb_emulated_type(id);
    if (id == PB_BINARY32)
        type.storage = &float_storage;
    else if (id == PB_BINARY64)
        type.storage = &double_storage;
    else if (type.precision == LDBL_MANT_DIG && type.least_exponent == LDBL_MIN_EXP)
        type.storage = &long_double_storage;
    return type;
}

bool pb_float_bits_round(pb_float_bits *number, const fmpq *value, const pb_float_type *type)
{
    scratch room;
    mpfr_ptr rounded = open_scratch(&room, type->precision);
    bool is_exact = fit_range(rounded, fmpq_get_mpfr(rounded, value, MPFR_RNDN), type);
    type->storage->load(number, rounded);
    return is_exact;
}

bool pb_float_bits_power(pb_float_bits *number, const fmpz *exponent, const pb_float_type *type)
{
    scratch room;
    mpfr_ptr value = open_scratch(&room, type->precision);
    type->storage->store(value, number, type);
    mpz_t integer;
    mpz_init(integer);
    fmpz_get_mpz(integer, exponent);
    int rounded_up = mpfr_pow_z(value, value, integer, MPFR_RNDN);
    mpz_clear(integer);
    bool is_exact = fit_range(value, rounded_up, type) && rounded_up == 0;
    type->storage->load(number, value);
    return is_exact;
}

bool pb_float_bits_apply(pb_float_bits *number, pb_real_function function,
                         const pb_float_type *type)
{
    static int (*const functions[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {[PB_SQRT] = mpfr_sqrt,
                                                                          [PB_EXP] = mpfr_exp,
                                                                          [PB_EXPM1] = mpfr_expm1,
                                                                          [PB_LOG] = mpfr_log,
                                                                          [PB_LOG1P] = mpfr_log1p};
    scratch room;
    mpfr_ptr value = open_scratch(&room, type->precision);
    type->storage->store(value, number, type);
    int rounded_up = functions[function](value, value, MPFR_RNDN);
    bool is_exact = fit_range(value, rounded_up, type) && rounded_up == 0;
    type->storage->load(number, value);
    return is_exact;
}

void pb_float_bits_value(arf_t value, const pb_float_bits *number, const pb_float_type *type)
{
    scratch room;
    mpfr_ptr stored = open_scratch(&room, type->precision);
    type->storage->store(stored, number, type);
    arf_set_mpfr(value, stored);
}

/* With subnormals, the difference of two unequal numbers is never 0. */
bool pb_float_bits_less(const pb_float_bits *left, const pb_float_bits *right,
                        const pb_float_type *type)
{
    pb_float_bits difference;
    int exponent;
    type->storage->operate(&difference, PB_SUBTRACT, left, right, type);
    return type->storage->split(&exponent, &difference, type) < 0;
}
