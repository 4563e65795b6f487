/* Each operation of each float keeps to its stated precision, on which every enclosure rests. */
#include "engine/field.h"
#include "support/testing.h"

enum { LEFT, RIGHT, RESULT, NUMBERS };

/* Long runs of equal bits reach the carries and the powers of two. */
static void random_integer(fmpz_t integer, uint64_t *seed)
{
    fmpz_one(integer);
    for (int64_t runs = random_between(seed, 0, 5); runs > 0; runs--) {
        bool ones = random_between(seed, 0, 1);
        ulong length = (ulong)random_between(seed, 1, random_between(seed, 0, 1) ? 4 : 90);
        fmpz_add_ui(integer, integer, ones);
        fmpz_mul_2exp(integer, integer, length);
        fmpz_sub_ui(integer, integer, ones);
    }
}

static void read_fraction(fmpq_t value, const void *number, const pb_field *field)
{
    arf_t held;
    arf_init(held);
    field->methods->read(held, number);
    arf_get_fmpq(value, held);
    arf_clear(held);
}

static void assert_rounded(const void *number, const fmpq_t truth, const pb_field *field)
{
    fmpq_t error;
    fmpq_init(error);
    read_fraction(error, number, field);
    fmpq_sub(error, error, truth);
    fmpq_abs(error, error);
    fmpq_mul_2exp(error, error, (ulong)field->precision);
    assert_true(fmpq_cmp(error, truth) <= 0);
    fmpq_clear(error);
}

static void check_operations(pb_field field, pb_context *ctx)
{
    pb_numbers numbers = {0};
    assert_ok(pb_numbers_extend(&numbers, NUMBERS, &field, ctx), ctx);
    void *left = pb_number_at(&numbers, LEFT, &field),
         *right = pb_number_at(&numbers, RIGHT, &field);
    void *result = pb_number_at(&numbers, RESULT, &field);
    fmpq *exact = _fmpq_vec_init(NUMBERS);
    uint64_t seed = 5;
    for (size_t trial = 0; trial < 10000; trial++) {
        for (size_t i = LEFT; i <= RIGHT; i++) {
            void *number = pb_number_at(&numbers, i, &field);
            fmpq_zero(exact + i);
            if (i == LEFT || trial % 50)
                random_integer(fmpq_numref(exact + i), &seed);
            field.methods->set(number, fmpq_numref(exact + i), 1, &field);
            assert_rounded(number, exact + i, &field);
            read_fraction(exact + i, number, &field);
        }
        assert_ok(field.methods->invert(left, 1, &field, ctx), ctx);
        fmpq_inv(exact + LEFT, exact + LEFT);
        assert_rounded(left, exact + LEFT, &field);
        read_fraction(exact + LEFT, left, &field);

        const uint32_t place = RESULT;
        pb_number_zero(result, &field);
        field.methods->scatter(numbers.bytes, &place, left, right, 1, &field);
        field.methods->multiply(left, right, &field);
        fmpq_mul(exact + RESULT, exact + LEFT, exact + RIGHT);
        assert_rounded(result, exact + RESULT, &field);
        assert_rounded(left, exact + RESULT, &field);

        read_fraction(exact + RESULT, result, &field);
        field.methods->add(result, right, &field);
        fmpq_add(exact + RESULT, exact + RESULT, exact + RIGHT);
        assert_rounded(result, exact + RESULT, &field);
    }
    assert_false(field.underflowed);
    _fmpq_vec_clear(exact, NUMBERS);
    pb_numbers_clear(&numbers, &field, ctx);
}

static void binary64(void **state)
{
    check_operations(pb_field_binary64(), *state);
}

static void wide(void **state)
{
    check_operations(pb_field_wide(), *state);
}

static void multiprecision(void **state)
{
    check_operations(pb_field_multiprecision(150), *state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(binary64), context_test(wide),
                                       context_test(multiprecision)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
