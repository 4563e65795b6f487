/* States merge by their bytes, so values must pack alike just if they are equal. */
#include <string.h>

#include "model/values/calculator.h"
#include "support/testing.h"

enum { VALUES = 600 };

/* Near a power of two, where a value changes its form. */
static void draw_integer(fmpz_t number, uint64_t *seed)
{
    static const ulong exponents[] = {0, 0, 1, 16, 30, 31, 62, 64};
    fmpz_one(number);
    fmpz_mul_2exp(number, number, exponents[random_between(seed, 0, PB_COUNT(exponents) - 1)]);
    fmpz_add_si(number, number, random_between(seed, -1, 1));
}

static pb_value draw_number(pb_calculator *calc, uint64_t *seed)
{
    fmpq_t number;
    fmpq_init(number);
    draw_integer(fmpq_numref(number), seed);
    if (random_between(seed, 0, 1)) {
        draw_integer(fmpq_denref(number), seed);
        fmpz_add_ui(fmpq_denref(number), fmpq_denref(number), 1);
        fmpq_canonicalise(number);
    }
    if (random_between(seed, 0, 1))
        fmpq_neg(number, number);
    pb_value value;
    assert_ok(pb_number_value(&value, &calc->heap, number), calc->heap.ctx);
    fmpq_clear(number);
    return value;
}

static pb_object *new_array(pb_calculator *calc, size_t count, int64_t low)
{
    pb_object *array = pb_new_object(&calc->heap, PB_OBJECT_ARRAY, count);
    assert_ok(array, calc->heap.ctx);
    array->low = low;
    return array;
}

static pb_value draw_value(pb_calculator *calc, int dimensions, uint64_t *seed)
{
    if (!dimensions)
        return draw_number(calc, seed);
    size_t count = (size_t)random_between(seed, 0, 2);
    pb_object *array = new_array(calc, count, random_between(seed, -1, 1));
    while (array->count < count)
        pb_append_item(array, draw_value(calc, dimensions - 1, seed));
    return pb_object_value(array);
}

static bool are_equal(pb_calculator *calc, pb_value x, pb_value y)
{
    int order;
    assert_true(pb_compare(&order, calc, x, y));
    return order == PB_EQUAL;
}

static pb_bytes pack_and_read_back(pb_calculator *calc, pb_value value)
{
    pb_bytes bytes = {0};
    assert_ok(pb_pack_value(&bytes, calc, value), calc->heap.ctx);
    const uint8_t *at = bytes.items;
    pb_value read;
    assert_ok(pb_unpack_value(&read, calc, &at), calc->heap.ctx);
    assert_ptr_equal(at, bytes.items + bytes.count);
    assert_true(are_equal(calc, read, value));
    return bytes;
}

static void values_pack_alike_just_if_equal(void **state)
{
    pb_calculator calc = {.heap.ctx = *state};
    uint64_t seed = 1;
    for (int dimensions = 0; dimensions <= 2; dimensions++) {
        pb_value values[VALUES];
        pb_bytes packed[VALUES];
        size_t equal_pairs = 0;
        for (size_t i = 0; i < VALUES; i++) {
            values[i] = draw_value(&calc, dimensions, &seed);
            packed[i] = pack_and_read_back(&calc, values[i]);
            for (size_t k = 0; k < i; k++) {
                bool alike = packed[i].count == packed[k].count &&
                             memcmp(packed[i].items, packed[k].items, packed[i].count) == 0;
                assert_int_equal(alike, are_equal(&calc, values[i], values[k]));
                equal_pairs += alike;
            }
        }
        assert_true(equal_pairs > VALUES);
        for (size_t i = 0; i < VALUES; i++)
            pb_free(packed[i].items, *state);
    }
    pb_heap_clear(&calc.heap);
}

static void short_naturals_take_only_their_bits(void **state)
{
    enum { WIDEST_FIELD = 16, LONGEST = 130, HEAD_BYTES = 4 };
    pb_calculator calc = {.heap.ctx = *state};
    uint64_t seed = 1;
    for (size_t width = 0; width <= WIDEST_FIELD + 1; width++) {
        for (size_t count = 0; count <= LONGEST; count++) {
            pb_object *array = new_array(&calc, count, 1);
            while (array->count < count)
                pb_append_item(array, pb_small(random_between(&seed, 0, (1 << width) - 1)));
            pb_bytes bytes = pack_and_read_back(&calc, pb_object_value(array));
            /* A word of fields is rounded up to whole bytes. */
            assert_true(width > WIDEST_FIELD || bytes.count <= HEAD_BYTES + count * width / 7);
            pb_free(bytes.items, *state);
        }
    }
    pb_heap_clear(&calc.heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(values_pack_alike_just_if_equal),
                                       context_test(short_naturals_take_only_their_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
