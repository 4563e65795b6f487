#include "model/run/spans.h"

#include <stdlib.h>

__extension__ typedef __int128 wide;

static wide cross_product(pb_value top, pb_value bottom)
{
    return (wide)(pb_is_small(top) ? pb_small_of(top) : pb_ratio_numerator(top)) *
           (pb_is_small(bottom) ? 1 : pb_ratio_denominator(bottom));
}

static int compare_keys(pb_value x, pb_value y)
{
    wide left = cross_product(x, y), right = cross_product(y, x);
    return (left > right) - (left < right);
}

static int compare_endings(const void *left, const void *right)
{
    const pb_keyed_ending *x = left, *y = right;
    return x->key != y->key ? compare_keys(x->key, y->key)
                            : (x->ending > y->ending) - (x->ending < y->ending);
}

bool pb_spans_add(pb_spans *spans, pb_value key, pb_state ending, pb_context *ctx)
{
    return PB_PUSH(spans->endings, ((pb_keyed_ending){key, ending}), ctx);
}

bool pb_spans_sort(pb_spans *spans, pb_context *ctx)
{
    pb_keyed_ending *endings = spans->endings.items;
    size_t count = spans->endings.count;
    qsort(endings, count, sizeof *endings, compare_endings);
    spans->first = PB_NEW(size_t, count + 1, ctx);
    spans->tree = PB_NEW(pb_term, 2 * count, ctx);
    if (!spans->first || !spans->tree)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!i || endings[i].key != endings[i - 1].key)
            spans->first[spans->count++] = i;
    spans->first[spans->count] = count;
    return pb_spend(ctx, count * FLINT_BIT_COUNT(count));
}

pb_term *pb_spans_leaf(pb_spans *spans, size_t group)
{
    return &spans->tree[spans->count + group];
}

size_t pb_spans_below(const pb_spans *spans, pb_value bound, bool or_equal)
{
    size_t low = 0, high = spans->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare_keys(spans->endings.items[spans->first[middle]].key, bound) < or_equal)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_to(pb_term *sum, bool is_first, pb_term term, pb_formula *formula, pb_context *ctx)
{
    if (is_first)
        *sum = term;
    return is_first || pb_formula_combine(sum, formula, PB_ADD, *sum, term, ctx);
}

static bool sum_prefix(pb_term *sum, pb_spans *spans, size_t count, pb_formula *formula,
                       pb_context *ctx)
{
    for (size_t known = spans->prefixes.count; known < count; known++) {
        pb_term next = known ? spans->prefixes.items[known - 1] : 0;
        if (!add_to(&next, !known, *pb_spans_leaf(spans, known), formula, ctx) ||
            !PB_PUSH(spans->prefixes, next, ctx))
            return false;
    }
    *sum = spans->prefixes.items[count - 1];
    return true;
}

static bool sum_suffix(pb_term *sum, pb_spans *spans, size_t count, pb_formula *formula,
                       pb_context *ctx)
{
    for (size_t known = spans->suffixes.count; known < count; known++) {
        pb_term next = known ? spans->suffixes.items[known - 1] : 0;
        if (!add_to(&next, !known, *pb_spans_leaf(spans, spans->count - 1 - known), formula, ctx) ||
            !PB_PUSH(spans->suffixes, next, ctx))
            return false;
    }
    *sum = spans->suffixes.items[count - 1];
    return true;
}

bool pb_spans_sum(pb_term *sum, pb_spans *spans, size_t first, size_t end, pb_formula *formula,
                  pb_context *ctx)
{
    if (!first || end == spans->count)
        return (first ? sum_suffix : sum_prefix)(sum, spans, end - first, formula, ctx);
    pb_term *tree = spans->tree;
    for (size_t node = spans->count - 1; !spans->has_tree && node > 0; node--)
        if (!pb_formula_combine(&tree[node], formula, PB_ADD, tree[2 * node], tree[2 * node + 1],
                                ctx))
            return false;
    spans->has_tree = true;
    size_t terms = 0;
    for (first += spans->count, end += spans->count; first < end; first = (first + 1) / 2, end /= 2)
        if ((first % 2 && !add_to(sum, !terms++, tree[first], formula, ctx)) ||
            (end % 2 && !add_to(sum, !terms++, tree[end - 1], formula, ctx)))
            return false;
    return true;
}

void pb_spans_clear(pb_spans *spans, pb_context *ctx)
{
    PB_FREE_EACH(ctx, spans->endings.items, spans->first, spans->tree, spans->prefixes.items,
                 spans->suffixes.items);
    *spans = (pb_spans){0};
}
