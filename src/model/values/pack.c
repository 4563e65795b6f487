/* Values as bytes. The first word is even for a small integer. Otherwise its next five bits give a
 * layout, and the bits above them an array's length. */
#include "model/limits.h"
#include "model/values/calculator.h"

/* A layout up to WIDEST_FIELD is an array of natural numbers in fields of that many bits. */
enum { WIDEST_FIELD = 16, ANY_ARRAY, NUMBER, UNSET, LAYOUT_BITS = 5 };

static uint64_t head_of(unsigned layout, size_t count)
{
    return (count << LAYOUT_BITS | layout) << 1 | 1;
}

static unsigned layout_of(const pb_object *array)
{
    pb_value all = 0;
    for (size_t i = 0; i < array->count; i++)
        all |= array->items[i];
    if (!pb_is_small(all) || all < 0 || pb_small_of(all) >> WIDEST_FIELD)
        return ANY_ARRAY;
    return 63 - (unsigned)__builtin_clzll((uint64_t)all | 1);
}

/* The items are joined with their tag bits, which leaves 63 bits of a word for the fields. */
static size_t fields_per_word(unsigned width)
{
    static const uint8_t counts[WIDEST_FIELD + 1] = {0, 63, 31, 21, 15, 12, 10, 9, 7,
                                                     7, 6,  5,  5,  4,  4,  4,  3};
    return counts[width];
}

static uint8_t *put_fields(uint8_t *at, const pb_object *array, unsigned width)
{
    const pb_value *items = array->items;
    for (size_t left = width ? array->count : 0, count; left; left -= count, items += count) {
        count = PB_MIN(fields_per_word(width), left);
        uint64_t word = 0;
#pragma GCC unroll 4
        for (size_t i = count; i-- > 0;)
            word = (word << width) + (uint64_t)items[i];
            /* All eight bytes are written, which is quicker than counting them. */
#pragma GCC unroll 8
        for (unsigned byte = 0; byte < sizeof word; byte++)
            at[byte] = (uint8_t)(word >> 1 >> 8 * byte);
        at += (count * width + 7) / 8;
    }
    return at;
}

static void get_fields(pb_object *array, size_t total, unsigned width, const uint8_t **at)
{
    pb_value *items = array->items;
    array->count = (uint32_t)total;
    for (size_t left = total, count; left; left -= count, items += count) {
        count = width ? PB_MIN(fields_per_word(width), left) : left;
        size_t bytes = (count * width + 7) / 8;
        uint64_t word = 0, mask = ((UINT64_C(1) << width) - 1) << 1;
        for (size_t byte = 0; byte < bytes; byte++)
            word |= (uint64_t)(*at)[byte] << 1 << 8 * byte;
        *at += bytes;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++, word >>= width)
            items[i] = (pb_value)(word & mask);
    }
}

static bool pack_value(pb_bytes *bytes, pb_calculator *calc, pb_value value, size_t limit);

static bool pack_array(pb_bytes *bytes, pb_calculator *calc, const pb_object *array, size_t limit)
{
    unsigned layout = layout_of(array);
    size_t fields = layout == ANY_ARRAY ? 0 : (size_t)array->count * 3;
    calc->steps += array->count / 2 + 4;
    if (!PB_RESERVE(*bytes, (size_t)3 * PB_LONGEST_WORD + fields, calc->heap.ctx))
        return false;
    uint8_t *at = pb_put_word(bytes->items + bytes->count, head_of(layout, array->count));
    at = pb_put_word(at, pb_fold_sign(array->low));
    if (layout != ANY_ARRAY)
        at = put_fields(at, array, layout);
    bytes->count = (size_t)(at - bytes->items);
    for (size_t i = 0; layout == ANY_ARRAY && i < array->count; i++) {
        pb_value item = array->items[i];
        if (!(pb_is_small(item) ? pb_pack_value(bytes, calc, item)
                                : pack_value(bytes, calc, item, limit)))
            return false;
    }
    return true;
}

static bool pack_number(pb_bytes *bytes, pb_calculator *calc, pb_value value)
{
    fmpq_t number;
    fmpq_init(number);
    size_t before = bytes->count;
    bool ok = pb_exact_number(number, calc, value);
    /* Only an answer can turn out to be a small integer. */
    if (ok && fmpz_is_one(fmpq_denref(number)) && fmpz_fits_si(fmpq_numref(number)) &&
        pb_fits_small(fmpz_get_si(fmpq_numref(number))))
        ok = pb_pack_value(bytes, calc, pb_small(fmpz_get_si(fmpq_numref(number))));
    else
        ok = ok && pb_pack_word(bytes, head_of(NUMBER, 0), calc->heap.ctx) &&
             pb_pack_fraction(bytes, number, calc->heap.ctx);
    calc->steps += (bytes->count - before) / 4 + 8;
    fmpq_clear(number);
    return ok;
}

static bool pack_value(pb_bytes *bytes, pb_calculator *calc, pb_value value, size_t limit)
{
    if (value == PB_UNSET)
        return pb_pack_word(bytes, head_of(UNSET, 0), calc->heap.ctx);
    if (!(pb_is_array(value) ? pack_array(bytes, calc, pb_object_of(value), limit)
                             : pack_number(bytes, calc, value)))
        return false;
    return bytes->count <= limit ||
           PB_COMPLAIN_SIZE(calc, "a variable in the state passes the limit of %d MB here",
                            PB_MAX_STATE_BYTES >> 20);
}

bool pb_pack_other(pb_bytes *bytes, pb_calculator *calc, pb_value value)
{
    return pack_value(bytes, calc, value, bytes->count + PB_MAX_STATE_BYTES);
}

bool pb_unpack_other(pb_value *value, pb_calculator *calc, uint64_t head, const uint8_t **at)
{
    unsigned layout = head >> 1 & ((1U << LAYOUT_BITS) - 1);
    size_t count = head >> (LAYOUT_BITS + 1);
    *value = PB_UNSET;
    if (layout == UNSET)
        return true;
    if (layout == NUMBER) {
        fmpq_t number;
        fmpq_init(number);
        pb_unpack_fraction(number, at);
        bool ok = pb_number_value(value, &calc->heap, number);
        fmpq_clear(number);
        return ok;
    }
    pb_object *array = pb_new_object(&calc->heap, PB_OBJECT_ARRAY, count);
    if (!array)
        return false;
    calc->steps += count / 2 + 4;
    array->low = pb_unfold_sign(pb_unpack_word(at));
    *value = pb_object_value(array);
    if (layout != ANY_ARRAY)
        get_fields(array, count, layout, at);
    while (array->count < count) {
        pb_value item;
        if (!pb_unpack_value(&item, calc, at))
            return false;
        pb_append_item(array, item);
    }
    return true;
}
