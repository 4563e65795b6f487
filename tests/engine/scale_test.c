/* Fractions over a common denominator, against FLINT's. */
#include "engine/scale.h"
#include "support/testing.h"

enum { NUMBERS = 12 };

static void random_operand(fmpz_t operand, uint64_t *seed)
{
    static const ulong common[] = {1, 2, 3, 5, 6, 7, 12, 15, 20, 64, 100, 257, 641, COEFF_MAX};
    fmpz_set_ui(operand, common[random_between(seed, 0, PB_COUNT(common) - 1)]);
    if (random_between(seed, 0, 15) == 0)
        fmpz_pow_ui(operand, operand, (ulong)random_between(seed, 2, 20));
}

static void assert_holds(pb_scale *scale, uint32_t place, const fmpq_t truth, pb_context *ctx)
{
    fmpq_t value;
    fmpq_init(value);
    assert_ok(pb_scale_get_fraction(value, scale, place, ctx), ctx);
    assert_true(fmpq_equal(value, truth));
    fmpq_clear(value);
}

/* The later numbers are used seldom, and so fall many epochs behind. */
static uint32_t random_place(uint64_t *seed)
{
    return (uint32_t)random_between(seed, 0, random_between(seed, 0, 9) ? 3 : NUMBERS - 1);
}

static void random_operation(pb_scale *scale, fmpq *truths, uint64_t *seed, pb_context *ctx)
{
    uint32_t place = random_place(seed), other = random_place(seed);
    int64_t choice = random_between(seed, 0, 99);
    fmpq_t operand;
    fmpq_init(operand);
    fmpz *integer = fmpq_numref(operand);
    random_operand(integer, seed);
    if (choice < 45) {
        assert_ok(pb_scale_divide(scale, place, integer, ctx), ctx);
        fmpq_div(truths + place, truths + place, operand);
    } else if (choice < 94 && place != other) {
        assert_ok(pb_scale_spread(scale, &place, other, integer, 1, ctx), ctx);
        fmpq_addmul(truths + place, truths + other, operand);
    } else if (choice < 96) {
        assert_ok(pb_scale_grow(scale, integer, ctx), ctx);
    } else if (choice < 98 && place != other) {
        pb_scale_move(scale, place, other);
        fmpq_swap(truths + place, truths + other);
        fmpq_zero(truths + other);
    } else {
        pb_scale_set_one(scale, place);
        fmpq_one(truths + place);
    }
    assert_holds(scale, place, truths + place, ctx);
    assert_holds(scale, other, truths + other, ctx);
    fmpq_clear(operand);
}

static void random_operations(void **state)
{
    pb_context *ctx = *state;
    uint64_t seed = 1, steps = 0;
    for (size_t trial = 0; trial < 40; trial++) {
        pb_scale scale = pb_scale_empty(&steps);
        fmpq *truths = _fmpq_vec_init(NUMBERS);
        assert_ok(pb_scale_extend(&scale, NUMBERS, ctx), ctx);
        pb_scale_set_one(&scale, 0);
        fmpq_one(truths);
        for (size_t i = 0; i < 600; i++)
            random_operation(&scale, truths, &seed, ctx);
        _fmpq_vec_clear(truths, NUMBERS);
        pb_scale_clear(&scale, ctx);
    }
}

static void a_repeated_divisor_begins_few_epochs(void **state)
{
    pb_context *ctx = *state;
    uint64_t steps = 0;
    pb_scale scale = pb_scale_empty(&steps);
    assert_ok(pb_scale_extend(&scale, 1, ctx), ctx);
    pb_scale_set_one(&scale, 0);
    for (size_t i = 0; i < 2000; i++)
        assert_ok(pb_scale_divide(&scale, 0, &(fmpz){6}, ctx), ctx);
    /* 6^2000 has 5170 bits. */
    assert_in_range(scale.growths.count, 1, 120);
    assert_in_range(scale.denominator_bits, 5000, 5170 + FLINT_BITS);
    pb_scale_clear(&scale, ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(random_operations),
                                       context_test(a_repeated_divisor_begins_few_epochs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
