/* Packed numbers read back, and the table of keys numbers them as a linear search would. */
#include "chain/keys.h"
#include "support/testing.h"

static void words_take_a_byte_for_seven_bits(void **state)
{
    (void)state;
    for (unsigned bits = 1; bits <= 64; bits++) {
        uint64_t least = UINT64_C(1) << (bits - 1), ends[] = {least, least + (least - 1)};
        for (size_t i = 0; i < PB_COUNT(ends); i++) {
            uint8_t bytes[PB_LONGEST_WORD];
            const uint8_t *end = pb_put_word(bytes, ends[i]), *at = bytes;
            assert_int_equal(end - bytes, (bits + 6) / 7);
            assert_int_equal(pb_unpack_word(&at), ends[i]);
            assert_ptr_equal(at, end);
        }
    }
}

static void a_short_packing_has_the_bytes_of_its_words(void **state)
{
    (void)state;
    for (uint64_t first = 0; first < 0x4000; first++) {
        uint64_t words[PB_SHORT_PACKING_WORDS] = {first, 0x3FFF - first, first / 64, first ^ 0x80};
        uint8_t expected[8], stored[8], *end = expected;
        pb_short_packing packing = {0};
        for (size_t i = 0; i < PB_COUNT(words); i++) {
            end = pb_put_word(end, words[i]);
            assert_true(pb_pack_shortly(&packing, words[i]));
        }
        assert_false(pb_put_short_packing(&(pb_bytes){stored, 1, sizeof stored}, packing));
        pb_bytes bytes = {stored, 0, sizeof stored};
        assert_true(pb_put_short_packing(&bytes, packing));
        assert_int_equal(bytes.count, end - expected);
        assert_memory_equal(stored, expected, bytes.count);
    }
    assert_false(pb_pack_shortly(&(pb_short_packing){0}, 0x4000));
}

static void signs_fold_into_the_low_bit(void **state)
{
    (void)state;
    const int64_t numbers[] = {0, -1, 1, -2, INT64_MAX, INT64_MIN};
    const uint64_t words[] = {0, 1, 2, 3, UINT64_MAX - 1, UINT64_MAX};
    for (size_t i = 0; i < PB_COUNT(numbers); i++) {
        assert_int_equal(pb_fold_sign(numbers[i]), words[i]);
        assert_int_equal(pb_unfold_sign(words[i]), numbers[i]);
    }
}

enum { MOST_BITS = 200, NEIGHBOURS = 6 };

/* 2^bits - 1, 2^bits and 2^bits + 1, with either sign. */
static void set_near_power(fmpz_t number, unsigned k)
{
    fmpz_one(number);
    fmpz_mul_2exp(number, number, k / NEIGHBOURS);
    fmpz_add_si(number, number, (slong)(k % 3) - 1);
    if (k % NEIGHBOURS >= 3)
        fmpz_neg(number, number);
}

static void integers_read_back_in_a_row(void **state)
{
    pb_context *ctx = *state;
    pb_bytes bytes = {0};
    fmpz_t number, read;
    fmpz_init(number);
    fmpz_init(read);
    for (unsigned k = 0; k < MOST_BITS * NEIGHBOURS; k++) {
        set_near_power(number, k);
        assert_ok(pb_pack_integer(&bytes, number, ctx), ctx);
    }
    const uint8_t *at = bytes.items;
    for (unsigned k = 0; k < MOST_BITS * NEIGHBOURS; k++) {
        set_near_power(number, k);
        pb_unpack_integer(read, &at);
        assert_true(fmpz_equal(read, number));
    }
    assert_ptr_equal(at, bytes.items + bytes.count);
    fmpz_clear(number);
    fmpz_clear(read);
    pb_free(bytes.items, ctx);
}

enum { KEYS = 1500, LONGEST_KEY = 12 };

/* A mask that leaves few hashes makes keys collide, at the end of the table where probes wrap. */
static void number_keys(uint32_t hash_mask, pb_context *ctx)
{
    uint8_t known[KEYS][LONGEST_KEY];
    size_t lengths[KEYS], count = 0;
    pb_keys keys = {0};
    uint64_t seed = 1;
    for (size_t turn = 0; turn < KEYS; turn++) {
        pb_key key = {known[count], (size_t)random_between(&seed, 1, LONGEST_KEY)};
        lengths[count] = key.length;
        for (size_t i = 0; i < key.length; i++)
            known[count][i] = random_between(&seed, 0, 3) == 0;
        size_t first = 0;
        while (lengths[first] != key.length || memcmp(known[first], key.bytes, key.length) != 0)
            first++;
        count += first == count;
        uint32_t number;
        assert_ok(pb_keys_intern(&number, &keys, key, pb_key_hash(key) | ~hash_mask, ctx), ctx);
        assert_int_equal(number, first);
    }
    assert_int_equal(pb_keys_count(&keys), count);
    pb_keys_close(&keys, ctx);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(pb_keys_get(&keys, i).length, lengths[i]);
        assert_memory_equal(pb_keys_get(&keys, i).bytes, known[i], lengths[i]);
    }
    pb_keys_clear(&keys, ctx);
}

static void keys_are_numbered_as_first_seen(void **state)
{
    number_keys(UINT32_MAX, *state);
    number_keys(3, *state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_take_a_byte_for_seven_bits),
        cmocka_unit_test(a_short_packing_has_the_bytes_of_its_words),
        cmocka_unit_test(signs_fold_into_the_low_bit),
        context_test(integers_read_back_in_a_row),
        context_test(keys_are_numbered_as_first_seen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
