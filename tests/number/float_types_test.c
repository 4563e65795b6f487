/* The emulated types against the hardware's and the compiler's, and the bounds against fractions.
 */
#include <string.h>

#include "number/arithmetic/float_types.h"
#include "support/testing.h"

enum { OPERATIONS = 40000 };

static void scale_fraction(fmpq_t value, slong exponent)
{
    fmpq_mul_2exp(value, value, PB_MAX(exponent, 0));
    fmpq_div_2exp(value, value, PB_MAX(-exponent, 0));
}

/* Long runs of equal bits make ties, and the exponents crowd at 0 and at both ends of the range. */
static void draw_number(fmpq_t value, const pb_float_type *type, uint64_t *seed)
{
    fmpq_zero(value);
    int64_t bit = 1, flips = random_between(seed, 0, 1) ? 1 : 40;
    for (int i = 0; i < type->precision; i++) {
        fmpz_mul_2exp(fmpq_numref(value), fmpq_numref(value), 1);
        fmpz_add_ui(fmpq_numref(value), fmpq_numref(value), (ulong)bit);
        bit ^= random_between(seed, 0, flips) == 0;
    }
    const int centres[] = {0, 0, type->least_exponent, type->least_exponent / 2,
                           type->most_exponent};
    int64_t reach = random_between(seed, 0, 1) ? 2 : type->precision + 2;
    int centre = centres[random_between(seed, 0, PB_COUNT(centres) - 1)];
    scale_fraction(value, centre + random_between(seed, -reach, reach) - type->precision);
    fmpq_mul_si(value, value, random_between(seed, 0, 50) ? 2 * random_between(seed, 0, 1) - 1 : 0);
}

static void value_of(arf_t value, pb_operator operation, const fmpq *operands,
                     const pb_float_type *type)
{
    pb_float_bits left = {0}, right = {0};
    pb_float_bits_round(&left, operands, type);
    pb_float_bits_round(&right, operands + 1, type);
    type->storage->operate(&left, operation, &left, &right, type);
    pb_float_bits_value(value, &left, type);
}

typedef void reference_fn(arf_t value, pb_operator operation, const fmpq *operands,
                          const pb_float_type *type);

static void compare_with(reference_fn *reference, pb_float_type_id id)
{
    pb_float_type emulated = pb_emulated_type(id), native = pb_float_type_of(id);
    uint64_t seed = id;
    size_t subnormal = 0, infinite = 0;
    fmpq *operands = _fmpq_vec_init(2);
    arf_t ours, theirs;
    arf_init(ours);
    arf_init(theirs);
    for (int i = 0; i < OPERATIONS; i++) {
        draw_number(operands, &emulated, &seed);
        draw_number(operands + 1, &emulated, &seed);
        value_of(ours, i % 4, operands, &emulated);
        reference(theirs, i % 4, operands, &native);
        assert_true(arf_equal(ours, theirs));
        infinite += arf_is_inf(ours);
        subnormal +=
            !arf_is_special(ours) && arf_abs_bound_lt_2exp_si(ours) < emulated.least_exponent;
    }
    assert_true(subnormal > 100 && infinite > 100);
    arf_clear(ours);
    arf_clear(theirs);
    _fmpq_vec_clear(operands, 2);
}

static void emulation_equals_the_hardware(void **state)
{
    (void)state;
    size_t compared = 0;
    for (pb_float_type_id id = 0; id < PB_FLOAT_TYPES; id++) {
        if (pb_float_type_of(id).storage == pb_emulated_type(id).storage)
            continue;
        compare_with(value_of, id);
        compared++;
    }
    assert_true(compared >= 2);
}

#if defined __SIZEOF_FLOAT128__ && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
enum { QUAD_BIAS = 16383, QUAD_TOP = 0x7FFF, QUAD_PLACES = 112, HIGH_PLACES = QUAD_PLACES - 64 };

/* By the compiler's own arithmetic, in which every step but the last is exact. */
static __float128 quad_of(const fmpq_t value)
{
    const fmpz *numerator = fmpq_numref(value);
    if (fmpz_is_zero(numerator))
        return 0;
    fmpz_t size;
    fmpz_init(size);
    fmpz_abs(size, numerator);
    slong length = (slong)fmpz_bits(size);
    __float128 quad = 0, factors[2] = {1, 1};
    for (slong bit = length - 1; bit >= length - 1 - QUAD_PLACES; bit--)
        quad = 2 * quad + (bit >= 0 && fmpz_tstbit(size, bit));
    fmpz_clear(size);
    slong exponent = length - QUAD_PLACES - (slong)fmpz_bits(fmpq_denref(value));
    for (int i = 0; i < 2; i++) {
        uint64_t words[2] = {0, (uint64_t)(QUAD_BIAS + (i ? exponent - exponent / 2 : exponent / 2))
                                    << HIGH_PLACES};
        memcpy(factors + i, words, sizeof words);
    }
    return fmpz_sgn(numerator) * quad * factors[0] * factors[1];
}

static void value_in_quads(arf_t value, pb_operator operation, const fmpq *operands,
                           const pb_float_type *type)
{
    (void)type;
    __float128 a = quad_of(operands), b = quad_of(operands + 1);
    const __float128 results[] = {
        [PB_ADD] = a + b, [PB_SUBTRACT] = a - b, [PB_MULTIPLY] = a * b, [PB_DIVIDE] = a / b};
    uint64_t words[2];
    memcpy(words, results + operation, sizeof words);
    slong field = (slong)(words[1] >> HIGH_PLACES & QUAD_TOP);
    if (field == QUAD_TOP) {
        arf_set_d(value, (double)results[operation]);
        return;
    }
    uint64_t hidden = UINT64_C(1) << HIGH_PLACES;
    arf_set_ui(value, words[1] % hidden + (field ? hidden : 0));
    arf_mul_2exp_si(value, value, 64);
    arf_add_ui(value, value, words[0], ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_mul_2exp_si(value, value, PB_MAX(field, 1) - QUAD_BIAS - QUAD_PLACES);
    if (words[1] >> 63)
        arf_neg(value, value);
}

static void binary128_equals_the_compilers(void **state)
{
    (void)state;
    compare_with(value_in_quads, PB_BINARY128);
}
#else
static void binary128_equals_the_compilers(void **state)
{
    (void)state;
    skip();
}
#endif

/* Returns whether the bound is finite. */
static bool assert_bounded(const pb_rounded *number, const fmpq_t exact, const pb_arithmetic *a)
{
    if (mag_is_inf(&number->bound))
        return false;
    arb_t ball;
    arb_init(ball);
    a->methods->enclose(ball, number, a);
    assert_true(arb_is_finite(ball) && arb_contains_fmpq(ball, exact));
    arb_clear(ball);
    return true;
}

static void a_power_is_the_exact_one_rounded_once(void **state)
{
    (void)state;
    uint64_t seed = 3;
    fmpq_t exact;
    arf_t found, wanted;
    fmpq_init(exact);
    arf_init(found);
    arf_init(wanted);
    for (int i = 0; i < 1000; i++) {
        pb_float_type type = pb_float_type_of(i % PB_FLOAT_TYPES);
        pb_float_bits power = {0}, rounded = {0};
        draw_number(exact, &type, &seed);
        if (!pb_float_bits_round(&power, exact, &type) || fmpq_is_zero(exact))
            continue;
        fmpz exponent = random_between(&seed, -3, 9);
        fmpq_pow_si(exact, exact, exponent);
        assert_int_equal(pb_float_bits_power(&power, &exponent, &type),
                         pb_float_bits_round(&rounded, exact, &type));
        pb_float_bits_value(found, &power, &type);
        pb_float_bits_value(wanted, &rounded, &type);
        assert_true(arf_equal(found, wanted));
    }
    fmpq_clear(exact);
    arf_clear(found);
    arf_clear(wanted);
}

static void bounds_hold_in_every_type(void **state)
{
    pb_context *ctx = *state;
    static void (*const exactly[])(fmpq_t, const fmpq_t, const fmpq_t) = {
        [PB_ADD] = fmpq_add,
        [PB_SUBTRACT] = fmpq_sub,
        [PB_MULTIPLY] = fmpq_mul,
        [PB_DIVIDE] = fmpq_div,
    };
    enum { EXPRESSIONS = 2000, LEAVES = 6 };
    uint64_t seed = 7;
    size_t bounded = 0, bounded_powers = 0;
    fmpq *exact = _fmpq_vec_init(LEAVES);
    for (int i = 0; i < EXPRESSIONS; i++) {
        pb_float_unit unit = {pb_float_type_of(i % PB_FLOAT_TYPES), .keeps_bounds = true};
        pb_arithmetic a = pb_float_type_arithmetic(&unit);
        pb_rounded rounded[LEAVES];
        for (int k = 0; k < LEAVES; k++) {
            fmpq_set_si(exact + k, random_between(&seed, -9, 9), random_between(&seed, 1, 9));
            if (random_between(&seed, 0, 5) == 0)
                scale_fraction(exact + k, unit.type.least_exponent / random_between(&seed, 1, 2));
            assert_ok(a.methods->set(rounded + k, exact + k, &a, ctx), ctx);
        }
        for (int k = LEAVES - 1; k > 0; k--) {
            int64_t into = random_between(&seed, 0, k - 1);
            pb_operator operation = random_between(&seed, 0, fmpq_is_zero(exact + k) ? 2 : 3);
            exactly[operation](exact + into, exact + into, exact + k);
            assert_ok(
                a.methods->operate(rounded + into, operation, rounded + into, rounded + k, &a, ctx),
                ctx);
            bounded += assert_bounded(rounded + into, exact + into, &a);
        }
        fmpz exponent = random_between(&seed, fmpq_is_zero(exact) ? 0 : -40, 40);
        fmpq_pow_si(exact, exact, exponent);
        assert_ok(pb_scalar_power(rounded, rounded, &exponent, &a, ctx), ctx);
        bounded_powers += assert_bounded(rounded, exact, &a);
    }
    assert_true(bounded > EXPRESSIONS * (LEAVES - 2) && bounded_powers > EXPRESSIONS / 2);
    _fmpq_vec_clear(exact, LEAVES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(emulation_equals_the_hardware),
        cmocka_unit_test(binary128_equals_the_compilers),
        cmocka_unit_test(a_power_is_the_exact_one_rounded_once),
        context_test(bounds_hold_in_every_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
