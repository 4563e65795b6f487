/* Arrays whose items, or whose indices, differ between the lanes of a batch. */
#include <string.h>

#include "model/batch/operations.h"

static bool as_dense(pb_cells *array, pb_workspace *w, const pb_datum *datum)
{
    return pb_as_cells(array, w, datum) && !array->presence;
}

static pb_column *copy_presence(pb_workspace *w, const pb_cells *array, size_t extra)
{
    pb_column *presence = PB_TAKE(pb_column, array->count + extra, &w->batch);
    for (size_t i = 0; i < array->count + extra; i++)
        presence[i] = i < array->count ? pb_presence(array, i) : pb_constant_column(1);
    return presence;
}

static size_t index_count(const pb_operands *o)
{
    return o->in->y ? o->list_count + 1 : 0;
}

static const pb_datum *index_at(const pb_operands *o, size_t level)
{
    return level ? o->list[level - 1] : o->y;
}

static int64_t first_index(const pb_operands *o, int64_t low)
{
    return o->in->operation == PB_OP_ITEM ? 1 : low;
}

/* False unless the index is within the array in each lane of the mask. */
static bool find_index(pb_column *index, pb_workspace *w, const pb_operands *o, size_t level,
                       int64_t low, size_t count)
{
    if (!pb_as_integer(index, w, index_at(o, level)))
        return false;
    if (index->least < low || index->most - low >= (int64_t)count)
        *index = pb_column_tighten(&w->batch, *index, o->mask);
    return index->least >= low && index->most - low < (int64_t)count;
}

/* What `values` has for the lanes of the mask: numbers, or arrays of them that start alike. */
static const pb_datum *gather(pb_workspace *w, const pb_value *values, pb_mask mask, bool is_item)
{
    pb_value first = values[pb_first_lane(mask)];
    w->machine.calc.steps += w->batch.size / 2;
    if (is_item || !pb_is_array(first))
        return pb_gather_numbers(w, values, mask);
    pb_value *items = pb_batch_take_lanes(&w->batch, sizeof *items);
    for (size_t lane = 0; lane < w->batch.size; lane++) {
        if (!mask.items[lane])
            continue;
        if (!pb_is_array(values[lane]) ||
            pb_object_of(values[lane])->low != pb_object_of(first)->low)
            return NULL;
        items[lane] = pb_small(pb_object_of(values[lane])->count);
    }
    pb_column counts;
    const pb_datum *lengths = pb_gather_numbers(w, items, mask);
    if (!lengths || !pb_as_integer(&counts, w, lengths) || counts.most > PB_MOST_CELLS)
        return NULL;
    size_t count = (size_t)counts.most;
    pb_column *presence = pb_is_constant(counts) ? NULL : PB_TAKE(pb_column, count, &w->batch);
    pb_cells array = {pb_object_of(first)->low, count, PB_TAKE(const pb_datum *, count, &w->batch),
                      presence};
    for (size_t i = 0; i < count; i++) {
        pb_mask lanes =
            pb_mask_where(&w->batch, mask, pb_constant_column((int32_t)i), counts, PB_LESS);
        for (size_t lane = 0; lane < w->batch.size; lane++)
            if (lanes.items[lane])
                items[lane] = pb_object_of(values[lane])->items[i];
        if (presence)
            presence[i] = pb_column_of(lanes.items, lanes.count == mask.count, 1);
        if (!(array.items[i] = gather(w, items, lanes, true)))
            return NULL;
    }
    return pb_array_datum(w, array);
}

/* What is at the indices from `level` on, in a table that all lanes share. */
static const pb_datum *look_up(pb_workspace *w, const pb_operands *o, pb_value table, size_t level)
{
    pb_value *values = pb_batch_take_lanes(&w->batch, sizeof *values);
    for (size_t lane = 0; lane < w->batch.size; lane++)
        values[lane] = table;
    for (pb_column index; level < index_count(o); level++) {
        if (!pb_as_integer(&index, w, index_at(o, level)))
            return NULL;
        for (size_t lane = 0; lane < w->batch.size; lane++) {
            if (!o->mask.items[lane])
                continue;
            if (!pb_is_array(values[lane]))
                return NULL;
            const pb_object *array = pb_object_of(values[lane]);
            uint64_t offset = (uint64_t)(pb_column_at(index, lane) - first_index(o, array->low));
            if (offset >= array->count)
                return NULL;
            values[lane] = array->items[offset];
        }
    }
    return gather(w, values, o->mask, false);
}

static pb_mask lanes_with(pb_workspace *w, pb_mask mask, pb_column index, int64_t value)
{
    return pb_mask_where(&w->batch, mask, index, pb_constant_column((int32_t)value), PB_EQUAL);
}

static const pb_datum *find_element(pb_workspace *w, const pb_operands *o, const pb_datum *whole,
                                    size_t level)
{
    if (level == index_count(o))
        return whole;
    whole = pb_force(w, whole);
    pb_cells array;
    pb_column index;
    if (whole->kind == PB_DATUM_SHARED)
        return look_up(w, o, whole->shared, level);
    if (!as_dense(&array, w, whole))
        return NULL;
    int64_t low = first_index(o, array.low);
    if (!find_index(&index, w, o, level, low, array.count))
        return NULL;
    const pb_datum *item = array.items[index.least - low];
    for (int64_t i = (int64_t)index.least + 1; i <= index.most; i++)
        item =
            pb_blend_datum(w, lanes_with(w, o->mask, index, i).items, array.items[i - low], item);
    return find_element(w, o, item, level + 1);
}

static bool is_set(pb_workspace *w, const pb_datum *datum)
{
    datum = pb_force(w, datum);
    return datum->kind == PB_DATUM_SHARED ? datum->shared != PB_UNSET
                                          : datum->kind != PB_DATUM_BLEND;
}

/* What may be put into an array here. Deeper nests are left to the machine, which limits them. */
static bool is_item(pb_workspace *w, const pb_datum *datum)
{
    pb_cells array;
    pb_quotient number;
    if (!pb_as_cells(&array, w, datum))
        return pb_as_quotient(&number, w, datum);
    for (size_t i = 0; i < array.count; i++)
        if (!pb_as_quotient(&number, w, array.items[i]))
            return false;
    return true;
}

static const pb_datum *store(pb_workspace *w, const pb_operands *o, const pb_datum *whole,
                             size_t level)
{
    if (level == index_count(o))
        return is_item(w, o->x) ? o->x : NULL;
    pb_cells array;
    pb_column index;
    if (!as_dense(&array, w, whole) || !find_index(&index, w, o, level, array.low, array.count))
        return NULL;
    array = pb_copy_cells(w, array, 0);
    for (int64_t i = index.least; i <= index.most; i++) {
        pb_operands part = *o;
        part.mask = lanes_with(w, o->mask, index, i);
        if (!part.mask.count)
            continue;
        const pb_datum **cell = &array.items[i - array.low];
        const pb_datum *changed = store(w, &part, *cell, level + 1);
        if (!changed)
            return NULL;
        *cell = part.mask.count == o->mask.count
                    ? changed
                    : pb_blend_datum(w, part.mask.items, changed, *cell);
    }
    return pb_array_datum(w, array);
}

/* One item as a fold sees it, with `absent` in the lanes that do not have it. */
static bool find_term(pb_column *term, pb_workspace *w, const pb_cells *array, size_t i,
                      pb_fold kind, int32_t absent)
{
    *term = pb_constant_column(1);
    if (kind != PB_FOLD_LENGTH && !pb_as_integer(term, w, array->items[i]))
        return false;
    if (kind >= PB_FOLD_ANY && (term->least < 0 || term->most > 1))
        *term = pb_column_compare(&w->batch, *term, pb_constant_column(0), PB_UNEQUAL);
    if (pb_presence(array, i).least == 0)
        *term = pb_column_select(&w->batch,
                                 pb_mask_if(&w->batch, w->batch.all, array->presence[i]).items,
                                 *term, pb_constant_column(absent));
    return true;
}

static bool take_term(pb_column *total, pb_workspace *w, pb_operation operation,
                      const pb_cells *array, size_t i, pb_fold kind)
{
    pb_column term;
    return find_term(&term, w, array, i, kind, 0) &&
           pb_column_calculate(total, &w->batch, operation, *total, term, w->batch.all);
}

/* The sum or the count of an array that has all its items, in every lane of the batch. */
static bool find_total(pb_column *total, pb_workspace *w, const pb_cells *array, pb_fold kind)
{
    const pb_cells *known = &w->totals[kind == PB_FOLD_COUNT].array;
    size_t changes = known->count == array->count ? 0 : array->count;
    for (size_t i = 0; known->count == array->count && i < array->count; i++)
        changes += known->items[i] != array->items[i];
    bool is_near = 3 * changes < array->count;
    *total = is_near ? w->totals[kind == PB_FOLD_COUNT].total : pb_constant_column(0);
    for (size_t i = 0; i < array->count; i++) {
        if (is_near && known->items[i] == array->items[i])
            continue;
        if ((is_near && !take_term(total, w, PB_OP_SUBTRACT, known, i, kind)) ||
            !take_term(total, w, PB_OP_ADD, array, i, kind))
            return false;
    }
    if (!is_near) {
        w->totals[kind == PB_FOLD_COUNT].array = *array;
        w->totals[kind == PB_FOLD_COUNT].total = *total;
    }
    return true;
}

static const pb_datum *fold_by_total(pb_workspace *w, const pb_cells *array, pb_fold kind)
{
    bool tests = kind == PB_FOLD_ANY || kind == PB_FOLD_ALL;
    pb_column total;
    if (array->presence || !(tests || kind == PB_FOLD_SUM || kind == PB_FOLD_COUNT) ||
        !find_total(&total, w, array, tests ? PB_FOLD_COUNT : kind))
        return NULL;
    pb_column least = pb_constant_column(kind == PB_FOLD_ANY ? 1 : (int32_t)array->count);
    return pb_integer_datum(
        w, tests ? pb_column_compare(&w->batch, total, least, PB_EQUAL | PB_GREATER) : total);
}

static const pb_datum *fold(pb_workspace *w, const pb_datum *whole, pb_fold kind, pb_mask mask)
{
    static const struct {
        pb_operation operation;
        int32_t neutral;
    } FOLDS[] = {
        [PB_FOLD_SUM] = {PB_OP_ADD, 0},
        [PB_FOLD_PRODUCT] = {PB_OP_MULTIPLY, 1},
        [PB_FOLD_MIN] = {PB_OP_MINIMUM, INT32_MAX},
        [PB_FOLD_MAX] = {PB_OP_MAXIMUM, -INT32_MAX},
        [PB_FOLD_ANY] = {PB_OP_MAXIMUM, 0},
        [PB_FOLD_ALL] = {PB_OP_MINIMUM, 1},
        [PB_FOLD_COUNT] = {PB_OP_ADD, 0},
        [PB_FOLD_LENGTH] = {PB_OP_ADD, 0},
    };
    pb_cells array;
    bool needs_item = kind == PB_FOLD_MIN || kind == PB_FOLD_MAX;
    if (!whole || !pb_as_cells(&array, w, whole) ||
        (needs_item && (array.presence || !array.count)))
        return NULL;
    const pb_datum *by_total = fold_by_total(w, &array, kind);
    if (by_total)
        return by_total;
    pb_column result = pb_constant_column(FOLDS[kind].neutral), term;
    for (size_t i = 0; i < array.count; i++)
        if (!find_term(&term, w, &array, i, kind, FOLDS[kind].neutral) ||
            !pb_column_calculate(&result, &w->batch, FOLDS[kind].operation, result, term, mask))
            return NULL;
    return pb_integer_datum(w, result);
}

/* The lanes that have the item, and in which it equals `sought`. */
static bool find_match(pb_mask *lanes, pb_workspace *w, const pb_cells *array, size_t i,
                       const pb_datum *sought)
{
    pb_column sides[2];
    if (!pb_batch_comparands(sides, w, sought, array->items[i], PB_EQUAL, *lanes))
        return false;
    *lanes = pb_mask_where(&w->batch, *lanes, sides[0], sides[1], PB_EQUAL);
    *lanes = pb_mask_if(&w->batch, *lanes, pb_presence(array, i));
    return true;
}

static const pb_datum *contains(pb_workspace *w, const pb_operands *o)
{
    pb_cells array;
    pb_mask found = {0};
    if (!pb_as_cells(&array, w, o->y))
        return NULL;
    for (size_t i = 0; i < array.count; i++) {
        pb_mask lanes = o->mask;
        if (!find_match(&lanes, w, &array, i, o->x))
            return NULL;
        found = pb_mask_union(&w->batch, found, lanes);
    }
    return pb_integer_datum(w, pb_column_of(found.items, 0, found.count > 0));
}

/* The first equal item becomes absent. */
static const pb_datum *remove_item(pb_workspace *w, const pb_operands *o)
{
    pb_cells array;
    if (!pb_as_cells(&array, w, o->old))
        return NULL;
    pb_column *presence = copy_presence(w, &array, 0);
    pb_mask left = o->mask;
    for (size_t i = 0; i < array.count && left.count; i++) {
        pb_mask lanes = left;
        if (!find_match(&lanes, w, &array, i, o->x))
            return NULL;
        if (lanes.count == o->mask.count)
            presence[i] = pb_constant_column(0);
        else if (lanes.count)
            presence[i] =
                pb_column_select(&w->batch, lanes.items, pb_constant_column(0), presence[i]);
        left = pb_mask_without(&w->batch, left, lanes);
    }
    array.presence = presence;
    return left.count ? NULL : pb_array_datum(w, array);
}

static bool append(pb_cells *array, pb_workspace *w, const pb_operands *o)
{
    if (!pb_as_cells(array, w, o->old) || !is_item(w, o->x) || array->count >= PB_MOST_CELLS)
        return false;
    *array = pb_copy_cells(w, *array, 1);
    array->presence = array->presence ? copy_presence(w, array, 1) : NULL;
    array->items[array->count++] = o->x;
    return true;
}

/* Insertion by minima and maxima, of the items from `sorted` on. With absent items it only sees
 * whether the bounds show that all are in order. */
static const pb_datum *sort(pb_workspace *w, pb_cells array, size_t sorted, pb_mask mask)
{
    pb_column *items = PB_TAKE(pb_column, array.count, &w->batch);
    bool is_in_order = true;
    for (size_t i = 0; i < array.count; i++) {
        if (!pb_as_integer(&items[i], w, array.items[i]))
            return NULL;
        is_in_order &= !i || items[i - 1].most <= items[i].least;
    }
    if (is_in_order || array.presence)
        return is_in_order ? pb_array_datum(w, array) : NULL;
    for (size_t next = sorted; next < array.count; next++) {
        for (size_t i = next; i > 0; i--) {
            pb_column before = items[i - 1], after = items[i];
            if (!pb_mask_where(&w->batch, mask, before, after, PB_GREATER).count)
                break;
            pb_column_calculate(&items[i - 1], &w->batch, PB_OP_MINIMUM, before, after, mask);
            pb_column_calculate(&items[i], &w->batch, PB_OP_MAXIMUM, before, after, mask);
        }
    }
    array = pb_copy_cells(w, array, 0);
    for (size_t i = 0; i < array.count; i++)
        array.items[i] = pb_integer_datum(w, items[i]);
    return pb_array_datum(w, array);
}

static const pb_datum *make_list(pb_workspace *w, const pb_operands *o)
{
    pb_cells bounds = {.low = 1};
    if ((o->in->y && !pb_as_cells(&bounds, w, o->y)) || o->list_count > PB_MOST_CELLS)
        return NULL;
    for (size_t i = 0; i < o->list_count; i++)
        if (!is_item(w, o->list[i]))
            return NULL;
    return pb_array_datum(w, (pb_cells){bounds.low, o->list_count, o->list, NULL});
}

static const pb_datum *concat(pb_workspace *w, const pb_operands *o)
{
    pb_cells whole = {1, 0, PB_TAKE(const pb_datum *, PB_MOST_CELLS, &w->batch), NULL}, part;
    for (size_t i = 0; i < o->list_count; i++) {
        if (!as_dense(&part, w, o->list[i]) || whole.count + part.count > PB_MOST_CELLS)
            return NULL;
        memcpy(whole.items + whole.count, part.items, part.count * sizeof(const pb_datum *));
        whole.count += part.count;
    }
    return pb_array_datum(w, whole);
}

static const pb_datum *reverse(pb_workspace *w, const pb_cells *array)
{
    pb_cells reversed = pb_copy_cells(w, *array, 0);
    for (size_t i = 0; i < array->count; i++)
        reversed.items[i] = array->items[array->count - 1 - i];
    return pb_array_datum(w, reversed);
}

/* By a range of step 1 that is the same in all lanes, and not empty. */
static const pb_datum *slice(pb_workspace *w, const pb_operands *o)
{
    pb_cells array;
    pb_column range[3];
    for (size_t i = 0; i < PB_COUNT(range); i++)
        if (!pb_as_integer(&range[i], w, o->list[i]) || !pb_is_constant(range[i]))
            return NULL;
    int64_t first = range[0].least, last = range[1].least;
    if (!as_dense(&array, w, o->x) || range[2].least != 1 || first > last || first < array.low ||
        last - array.low >= (int64_t)array.count)
        return NULL;
    return pb_array_datum(
        w, (pb_cells){1, (size_t)(last - first + 1), array.items + (first - array.low), NULL});
}

const pb_datum *pb_batch_array(pb_workspace *w, const pb_operands *o)
{
    pb_cells array;
    switch (o->in->operation) {
    case PB_OP_INDEX:
    case PB_OP_ITEM:
        return find_element(w, o, o->x, 0);
    case PB_OP_LENGTH:
        return fold(w, find_element(w, o, o->x, 0), PB_FOLD_LENGTH, o->mask);
    case PB_OP_STORE:
        return store(w, o, o->old, 0);
    case PB_OP_LIST:
        return make_list(w, o);
    case PB_OP_CONCAT:
        return concat(w, o);
    case PB_OP_SLICE:
        return slice(w, o);
    case PB_OP_SORT:
        return pb_as_cells(&array, w, o->x) ? sort(w, array, 1, o->mask) : NULL;
    case PB_OP_REVERSE:
        return as_dense(&array, w, o->x) ? reverse(w, &array) : NULL;
    case PB_OP_FOLD:
        return fold(w, o->x, (pb_fold)o->in->detail, o->mask);
    case PB_OP_CONTAINS:
        return contains(w, o);
    case PB_OP_APPEND:
        return append(&array, w, o) ? pb_array_datum(w, array) : NULL;
    case PB_OP_INSERT:
        return append(&array, w, o) ? sort(w, array, array.count - 1, o->mask) : NULL;
    case PB_OP_REMOVE:
        return remove_item(w, o);
    default:
        return NULL;
    }
}

/* Whether the order of two integers is in the set, in each lane of the mask. */
static bool always(pb_workspace *w, const pb_datum *x, int orders, const pb_datum *y, pb_mask mask)
{
    pb_column a, b;
    return x && pb_as_integer(&a, w, x) && pb_as_integer(&b, w, y) &&
           pb_mask_where(&w->batch, mask, a, b, orders).count == mask.count;
}

static bool has_dimensions(pb_workspace *w, const pb_datum *datum, int64_t dimensions)
{
    pb_quotient number;
    pb_cells array;
    if (!dimensions)
        return pb_as_quotient(&number, w, datum);
    if (!pb_as_cells(&array, w, datum))
        return false;
    for (size_t i = 0; i < (array.presence ? array.count : PB_MIN(array.count, 1)); i++)
        if (!has_dimensions(w, array.items[i], dimensions - 1))
            return false;
    return true;
}

bool pb_batch_check(pb_workspace *w, const pb_operands *o)
{
    pb_column turns;
    pb_cells array;
    switch ((pb_check)o->in->detail) {
    case PB_CHECK_RETURNED:
    case PB_CHECK_FOUND:
        return is_set(w, o->x);
    case PB_CHECK_TURNS:
        return pb_as_integer(&turns, w, o->x);
    case PB_CHECK_UNPACKING:
        return always(w, fold(w, o->x, PB_FOLD_LENGTH, o->mask), PB_EQUAL, o->y, o->mask);
    case PB_CHECK_SAMPLE:
        return always(w, pb_small_datum(w, -1), PB_LESS, o->y, o->mask) &&
               always(w, fold(w, o->x, PB_FOLD_LENGTH, o->mask), PB_EQUAL | PB_GREATER, o->y,
                      o->mask);
    case PB_CHECK_DIMENSIONS:
    case PB_CHECK_IF_USED:
        return has_dimensions(w, o->x, pb_small_of(o->y->shared));
    case PB_CHECK_ARRAY:
        return pb_as_cells(&array, w, o->x);
    default:
        return false;
    }
}
