/* Comparing and sorting values. */
#include <string.h>

#include "model/values/calculator.h"

/* Insertion sort is the quickest for the nearly sorted arrays that models keep. */
enum { INSERTION_RUN = 64, SPEND_INTERVAL = 1 << 24 };

static int order_of(int64_t x, int64_t y)
{
    return x < y ? PB_LESS : x > y ? PB_GREATER : PB_EQUAL;
}

static int order_of_short(pb_value x, pb_value y)
{
    __extension__ __int128 left = pb_is_small(x) ? pb_small_of(x) : pb_ratio_numerator(x);
    __extension__ __int128 right = pb_is_small(y) ? pb_small_of(y) : pb_ratio_numerator(y);
    left *= pb_is_small(y) ? 1 : pb_ratio_denominator(y);
    right *= pb_is_small(x) ? 1 : pb_ratio_denominator(x);
    return order_of((left > right) - (left < right), 0);
}

/* `orders` becomes a set that settles the test. */
static bool compare_numbers(int *orders, pb_calculator *calc, pb_value x, pb_value y, int test)
{
    *orders = PB_EQUAL;
    if (!calc->in_query && (pb_is_inexact(x) || pb_is_inexact(y)))
        return calc->ignores_scalars || pb_compare_inexact(orders, calc, x, y, test);
    fmpq_t left, right;
    fmpq_init(left);
    fmpq_init(right);
    bool ok = pb_exact_number(left, calc, x) && pb_exact_number(right, calc, y);
    *orders = pb_order_of_sign(fmpq_cmp(left, right));
    calc->steps += 8 + (uint64_t)(fmpz_size(fmpq_numref(left)) + fmpz_size(fmpq_numref(right)));
    fmpq_clear(left);
    fmpq_clear(right);
    return ok;
}

/* Equal residues, for one, do not make equal numbers. */
static bool is_same(pb_value x, pb_value y)
{
    return x == y && !pb_is_scalar(x);
}

/* Numbers come before arrays, and arrays before text. */
static int rank_of(pb_value value)
{
    return pb_is_array(value) ? 1 : pb_is_kind(value, PB_OBJECT_TEXT) ? 2 : 0;
}

static bool compare_items(int *order, pb_calculator *calc, pb_value x, pb_value y);

/* An array is taken as a word: its items are the codes of characters, whatever its bounds. */
static bool compare_with_text(int *order, pb_calculator *calc, const pb_object *word,
                              const pb_object *text)
{
    size_t count = 0, at = 0;
    *order = PB_EQUAL;
    for (; *order == PB_EQUAL && count < word->count && at < text->count; count++) {
        if (!pb_is_small(text->items[at]))
            return PB_COMPLAIN(calc, "a word cannot be compared with a text that holds an answer");
        if (!compare_items(order, calc, word->items[count], pb_small(pb_next_character(text, &at))))
            return false;
    }
    calc->steps += 4 * count;
    if (*order == PB_EQUAL)
        *order = order_of(count < word->count, at < text->count);
    return true;
}

static bool is_word_and_text(pb_value x, pb_value y)
{
    return pb_is_array(x) && pb_is_kind(y, PB_OBJECT_TEXT);
}

static bool compare_items(int *order, pb_calculator *calc, pb_value x, pb_value y)
{
    if (is_word_and_text(x, y))
        return compare_with_text(order, calc, pb_object_of(x), pb_object_of(y));
    if (is_word_and_text(y, x)) {
        bool ok = compare_with_text(order, calc, pb_object_of(y), pb_object_of(x));
        *order = order_of(PB_EQUAL, *order);
        return ok;
    }
    *order = order_of(rank_of(x), rank_of(y));
    if (*order != PB_EQUAL || (is_same(x, y) && x != PB_UNSET))
        return true;
    if (pb_is_short(x) && pb_is_short(y)) {
        *order = order_of_short(x, y);
        return true;
    }
    if (!rank_of(x))
        return compare_numbers(order, calc, x, y, PB_ANY_ORDER);
    const pb_object *a = pb_object_of(x), *b = pb_object_of(y);
    size_t common = PB_MIN(a->count, b->count);
    /* Shared rows can make an array far larger than its memory. */
    uint64_t before = calc->steps;
    calc->steps += common / 2 + 1;
    if (before / SPEND_INTERVAL != calc->steps / SPEND_INTERVAL && a->holds_objects &&
        !pb_spend(calc->heap.ctx, 0))
        return false;
    for (size_t i = 0; i < common && *order == PB_EQUAL; i++)
        if (!is_same(a->items[i], b->items[i]) &&
            !compare_items(order, calc, a->items[i], b->items[i]))
            return false;
    if (*order == PB_EQUAL)
        *order = a->count != b->count ? order_of(a->count, b->count) : order_of(a->low, b->low);
    return true;
}

bool pb_compare(int *order, pb_calculator *calc, pb_value x, pb_value y)
{
    if (x == PB_UNSET || y == PB_UNSET)
        return pb_refuse_value(calc, PB_UNSET, "a value");
    bool has_text = pb_is_kind(x, PB_OBJECT_TEXT) || pb_is_kind(y, PB_OBJECT_TEXT);
    if (!rank_of(x) != !rank_of(y))
        return PB_COMPLAIN(calc, "%s cannot be compared with %s%s", pb_show(x).text,
                           pb_show(y).text,
                           has_text ? "; a character stands in single quotes" : "");
    return compare_items(order, calc, x, y);
}

bool pb_test_order(bool *holds, pb_calculator *calc, pb_value x, pb_value y, int orders)
{
    int found = PB_EQUAL;
    bool of_numbers = (pb_is_scalar(x) || pb_is_scalar(y)) && !rank_of(x) && !rank_of(y);
    if (!(of_numbers ? compare_numbers(&found, calc, x, y, orders)
                     : pb_compare(&found, calc, x, y)))
        return false;
    *holds = found & orders;
    return true;
}

bool pb_truth(bool *holds, pb_calculator *calc, pb_value value)
{
    int order = PB_GREATER;
    if (value == 0)
        order = PB_EQUAL;
    else if (!pb_is_plain_number(value) && !compare_numbers(&order, calc, value, 0, PB_EQUAL))
        return false;
    *holds = order != PB_EQUAL;
    return true;
}

/* A failure is remembered, and the sort goes on harmlessly. */
static bool is_less(pb_calculator *calc, pb_value x, pb_value y, bool *ok)
{
    if (pb_is_small(x | y))
        return x < y;
    int order = PB_EQUAL;
    *ok = *ok && compare_items(&order, calc, x, y);
    return order == PB_LESS;
}

static void sort_items(pb_calculator *calc, pb_value *items, size_t count, pb_value *spare,
                       bool *ok)
{
    calc->steps += count / 2;
    if (count <= INSERTION_RUN) {
        for (size_t i = 1; i < count; i++) {
            pb_value item = items[i];
            if (is_same(item, items[i - 1]))
                continue;
            size_t at = i;
            for (; at > 0 && is_less(calc, item, items[at - 1], ok); at--)
                items[at] = items[at - 1];
            items[at] = item;
        }
        return;
    }
    size_t half = count / 2;
    sort_items(calc, items, half, spare, ok);
    sort_items(calc, items + half, count - half, spare, ok);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half; left < half;) {
        pb_value *to = &items[left + right - half];
        *to = right < count && is_less(calc, items[right], spare[left], ok) ? items[right++]
                                                                            : spare[left++];
    }
}

static bool is_for_network(const pb_object *array)
{
    bool has_scalar = false;
    for (size_t i = 0; array->holds_objects && i < array->count; i++) {
        if (rank_of(array->items[i]))
            return false;
        has_scalar |= pb_is_scalar(array->items[i]);
    }
    return has_scalar;
}

static bool exchange(pb_calculator *calc, pb_value *first, pb_value *second)
{
    pb_value least, greatest;
    if (!pb_find_extremes(&least, &greatest, calc, *first, *second))
        return false;
    pb_assign(&calc->heap, first, least);
    pb_assign(&calc->heap, second, greatest);
    return true;
}

/* Batcher's merge exchange. It compares the same places whatever the values, so enclosures can be
 * sorted by minima and maxima alone, and no tie needs settling. */
static bool sort_by_network(pb_calculator *calc, pb_value *items, size_t count)
{
    size_t top = count > 1 ? (size_t)1 << (FLINT_BIT_COUNT(count - 1) - 1) : 0;
    for (size_t bit = top; bit; bit /= 2) {
        for (size_t span = top, gap = bit, wanted = 0; gap;
             gap = span - bit, span /= 2, wanted = bit) {
            for (size_t i = 0; i + gap < count; i++)
                if ((i & bit) == wanted && !exchange(calc, &items[i], &items[i + gap]))
                    return false;
            if (count > SPEND_INTERVAL / 1024 && !pb_spend(calc->heap.ctx, 0))
                return false;
        }
    }
    return true;
}

bool pb_sort(pb_calculator *calc, pb_object *array)
{
    if (is_for_network(array))
        return sort_by_network(calc, array->items, array->count);
    pb_value *spare = NULL;
    if (array->count > INSERTION_RUN) {
        spare = PB_NEW(pb_value, array->count / 2, calc->heap.ctx);
        if (!spare)
            return false;
    }
    bool ok = true;
    sort_items(calc, array->items, array->count, spare, &ok);
    pb_free(spare, calc->heap.ctx);
    return ok;
}

bool pb_find_position(size_t *position, pb_calculator *calc, const pb_object *array, pb_value item)
{
    bool ok = true;
    size_t low = 0, high = array->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (is_less(calc, array->items[middle], item, &ok))
            low = middle + 1;
        else
            high = middle;
    }
    *position = low;
    return ok;
}
