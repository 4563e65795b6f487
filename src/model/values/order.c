/* Comparing and sorting values. */
#include <string.h>

#include "model/values/calculator.h"

/* Insertion sort is the quickest for the nearly sorted arrays that models keep. */
enum { INSERTION_RUN = 64, SPEND_INTERVAL = 1 << 24 };

static int order_of(int64_t x, int64_t y)
{
    return x < y ? PB_LESS : x > y ? PB_GREATER : PB_EQUAL;
}

static bool is_short(pb_value value)
{
    return pb_is_small(value) || pb_is_ratio(value);
}

static int order_of_short(pb_value x, pb_value y)
{
    __extension__ __int128 left = pb_is_small(x) ? pb_small_of(x) : pb_ratio_numerator(x);
    __extension__ __int128 right = pb_is_small(y) ? pb_small_of(y) : pb_ratio_numerator(y);
    left *= pb_is_small(y) ? 1 : pb_ratio_denominator(y);
    right *= pb_is_small(x) ? 1 : pb_ratio_denominator(x);
    return order_of((left > right) - (left < right), 0);
}

static bool compare_numbers(int *order, pb_calculator *calc, pb_value x, pb_value y)
{
    int sign = 0;
    bool ok;
    if (!calc->in_query && (pb_is_answer(x) || pb_is_answer(y))) {
        pb_term left, right;
        ok = pb_term_of(&left, calc, x) && pb_term_of(&right, calc, y) &&
             pb_formula_compare(&sign, calc->formula, left, right, calc->heap.ctx);
    } else {
        fmpq_t left, right;
        fmpq_init(left);
        fmpq_init(right);
        ok = pb_exact_number(left, calc, x) && pb_exact_number(right, calc, y);
        sign = fmpq_cmp(left, right);
        calc->steps += 8 + (uint64_t)(fmpz_size(fmpq_numref(left)) + fmpz_size(fmpq_numref(right)));
        fmpq_clear(left);
        fmpq_clear(right);
    }
    *order = order_of(sign, 0);
    return ok;
}

/* Numbers come before arrays, and arrays before text. */
static int rank_of(pb_value value)
{
    return pb_is_array(value) ? 1 : pb_is_kind(value, PB_OBJECT_TEXT) ? 2 : 0;
}

static bool compare_items(int *order, pb_calculator *calc, pb_value x, pb_value y)
{
    *order = order_of(rank_of(x), rank_of(y));
    if (*order != PB_EQUAL || (x == y && x != PB_UNSET))
        return true;
    if (is_short(x) && is_short(y)) {
        *order = order_of_short(x, y);
        return true;
    }
    if (!rank_of(x))
        return compare_numbers(order, calc, x, y);
    const pb_object *a = pb_object_of(x), *b = pb_object_of(y);
    size_t common = PB_MIN(a->count, b->count);
    /* Shared rows can make an array far larger than its memory. */
    uint64_t before = calc->steps;
    calc->steps += common / 2 + 1;
    if (before / SPEND_INTERVAL != calc->steps / SPEND_INTERVAL && a->holds_objects &&
        !pb_spend(calc->heap.ctx, 0))
        return false;
    for (size_t i = 0; i < common && *order == PB_EQUAL; i++)
        if (a->items[i] != b->items[i] && !compare_items(order, calc, a->items[i], b->items[i]))
            return false;
    if (*order == PB_EQUAL)
        *order = a->count != b->count ? order_of(a->count, b->count) : order_of(a->low, b->low);
    return true;
}

bool pb_compare(int *order, pb_calculator *calc, pb_value x, pb_value y)
{
    if (x == PB_UNSET || y == PB_UNSET)
        return pb_refuse_value(calc, PB_UNSET, "a value");
    if (rank_of(x) != rank_of(y))
        return PB_COMPLAIN(calc, "%s cannot be compared with %s", pb_show(x).text, pb_show(y).text);
    return compare_items(order, calc, x, y);
}

bool pb_truth(bool *holds, pb_calculator *calc, pb_value value)
{
    int order = PB_GREATER;
    if (value == 0)
        order = PB_EQUAL;
    else if (!pb_is_plain_number(value) && !compare_numbers(&order, calc, value, 0))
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
            if (item == items[i - 1])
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

bool pb_sort(pb_calculator *calc, pb_object *array)
{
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
