#include "model/batch/datum.h"

#include <string.h>

enum { DEEPEST_BLEND = 1000 };

static pb_datum *new_datum(pb_workspace *w, pb_datum_kind kind)
{
    pb_datum *datum = PB_TAKE(pb_datum, 1, &w->batch);
    datum->kind = kind;
    return datum;
}

const pb_datum *pb_shared_datum(pb_workspace *w, pb_value value)
{
    if (pb_is_object(value) && pb_object_of(value)->references)
        pb_batch_require(&w->batch, PB_PUSH(w->kept, value, w->machine.calc.heap.ctx));
    pb_datum *datum = new_datum(w, PB_DATUM_SHARED);
    datum->shared = value;
    return datum;
}

void pb_release_kept(pb_workspace *w)
{
    while (w->kept.count)
        pb_release(&w->machine.calc.heap, w->kept.items[--w->kept.count]);
}

static pb_value quotient_in_lane(pb_workspace *w, pb_quotient number, size_t lane)
{
    pb_value top = pb_small(pb_column_at(number.top, lane)), value = top;
    pb_value bottom = pb_small(pb_column_at(number.bottom, lane));
    if (bottom != pb_small(1))
        pb_batch_require(&w->batch, pb_calculate(&value, &w->machine.calc, PB_OP_DIVIDE, top,
                                                 bottom, PB_DEMAND_EXACT));
    return value;
}

const pb_datum *pb_number_datum(pb_workspace *w, pb_quotient number)
{
    if (pb_is_constant(number.top) && pb_is_constant(number.bottom))
        return pb_shared_datum(w, quotient_in_lane(w, number, 0));
    pb_datum *datum = new_datum(w, PB_DATUM_NUMBER);
    datum->number = number;
    return datum;
}

const pb_datum *pb_integer_datum(pb_workspace *w, pb_column integer)
{
    return pb_number_datum(w, (pb_quotient){integer, pb_constant_column(1)});
}

const pb_datum *pb_truth_datum(pb_workspace *w, pb_mask holds, pb_mask among)
{
    return pb_integer_datum(w,
                            pb_column_of(holds.items, holds.count == among.count, holds.count > 0));
}

const pb_datum *pb_array_datum(pb_workspace *w, pb_cells array)
{
    pb_datum *datum = new_datum(w, PB_DATUM_ARRAY);
    datum->array = array;
    return datum;
}

pb_cells pb_copy_cells(pb_workspace *w, pb_cells array, size_t extra)
{
    const pb_datum **items = PB_TAKE(const pb_datum *, array.count + extra, &w->batch);
    array.items = memcpy(items, array.items, array.count * sizeof(const pb_datum *));
    return array;
}

static unsigned depth_of(const pb_datum *datum)
{
    return datum->kind == PB_DATUM_BLEND ? datum->blend.depth : 0;
}

static bool are_same(const pb_datum *one, const pb_datum *other)
{
    return one == other || (one->kind == PB_DATUM_SHARED && other->kind == PB_DATUM_SHARED &&
                            one->shared == other->shared);
}

const pb_datum *pb_blend_datum(pb_workspace *w, const int32_t *choice, const pb_datum *yes,
                               const pb_datum *no)
{
    if (are_same(yes, no))
        return yes;
    pb_datum *datum = new_datum(w, PB_DATUM_BLEND);
    datum->blend.choice = choice;
    datum->blend.yes = yes;
    datum->blend.no = no;
    datum->blend.forced = NULL;
    datum->blend.depth = PB_MAX(depth_of(yes), depth_of(no)) + 1;
    pb_batch_require(&w->batch, datum->blend.depth < DEEPEST_BLEND);
    return datum;
}

/* Position by position. Where one is shorter, the other's last items are absent in its lanes. */
static const pb_datum *blend_arrays(pb_workspace *w, const int32_t *choice, const pb_cells *yes,
                                    const pb_cells *no)
{
    pb_cells both = {.low = yes->low, .count = PB_MAX(yes->count, no->count)};
    bool has_gaps = yes->presence || no->presence || yes->count != no->count;
    pb_column *presence = has_gaps ? PB_TAKE(pb_column, both.count, &w->batch) : NULL;
    both.items = PB_TAKE(const pb_datum *, both.count, &w->batch);
    both.presence = presence;
    for (size_t i = 0; i < both.count; i++) {
        both.items[i] = i >= no->count    ? yes->items[i]
                        : i >= yes->count ? no->items[i]
                                          : pb_blend_datum(w, choice, yes->items[i], no->items[i]);
        if (presence)
            presence[i] =
                pb_column_select(&w->batch, choice, pb_presence(yes, i), pb_presence(no, i));
    }
    return pb_array_datum(w, both);
}

static const pb_datum *work_out(pb_workspace *w, const pb_datum *datum)
{
    const int32_t *choice = datum->blend.choice;
    const pb_datum *yes = pb_force(w, datum->blend.yes), *no = pb_force(w, datum->blend.no);
    pb_quotient x, y;
    pb_cells one, other;
    if (pb_as_quotient(&x, w, yes) && pb_as_quotient(&y, w, no))
        return pb_number_datum(
            w, (pb_quotient){pb_column_select(&w->batch, choice, x.top, y.top),
                             pb_column_select(&w->batch, choice, x.bottom, y.bottom)});
    if (pb_as_cells(&one, w, yes) && pb_as_cells(&other, w, no) && one.low == other.low)
        return blend_arrays(w, choice, &one, &other);
    return datum;
}

const pb_datum *pb_force(pb_workspace *w, const pb_datum *datum)
{
    if (datum->kind != PB_DATUM_BLEND)
        return datum;
    if (!datum->blend.forced)
        ((pb_datum *)datum)->blend.forced = work_out(w, datum);
    return datum->blend.forced;
}

bool pb_as_quotient(pb_quotient *number, pb_workspace *w, const pb_datum *datum)
{
    datum = pb_force(w, datum);
    if (datum->kind == PB_DATUM_NUMBER) {
        *number = datum->number;
        return true;
    }
    pb_value value = datum->kind == PB_DATUM_SHARED ? datum->shared : PB_UNSET;
    if (pb_is_small(value) && pb_fits_column(pb_small_of(value)))
        *number =
            (pb_quotient){pb_constant_column((int32_t)pb_small_of(value)), pb_constant_column(1)};
    else if (pb_is_ratio(value))
        *number = (pb_quotient){pb_constant_column((int32_t)pb_ratio_numerator(value)),
                                pb_constant_column((int32_t)pb_ratio_denominator(value))};
    else
        return false;
    return true;
}

bool pb_as_integer(pb_column *integer, pb_workspace *w, const pb_datum *datum)
{
    pb_quotient number;
    if (!pb_as_quotient(&number, w, datum) || number.bottom.most != 1)
        return false;
    *integer = number.top;
    return true;
}

bool pb_as_cells(pb_cells *array, pb_workspace *w, const pb_datum *datum)
{
    datum = pb_force(w, datum);
    if (datum->kind == PB_DATUM_ARRAY) {
        *array = datum->array;
        return true;
    }
    if (datum->kind != PB_DATUM_SHARED || !pb_is_array(datum->shared) ||
        pb_object_of(datum->shared)->count > PB_MOST_CELLS)
        return false;
    const pb_object *object = pb_object_of(datum->shared);
    *array = (pb_cells){object->low, object->count,
                        PB_TAKE(const pb_datum *, object->count, &w->batch), NULL};
    for (size_t i = 0; i < object->count; i++)
        array->items[i] = pb_shared_datum(w, pb_retain(object->items[i]));
    return true;
}

/* The column's value in the lane. The mask keeps the lanes that have the same. */
static int32_t agree(pb_workspace *w, pb_column column, size_t lane, pb_mask *mask)
{
    int32_t value = pb_column_at(column, lane);
    if (mask && mask->count > 1 && !pb_is_constant(column))
        *mask = pb_mask_where(&w->batch, *mask, column, pb_constant_column(value), PB_EQUAL);
    return value;
}

static const pb_datum *pick_side(pb_workspace *w, const pb_datum *datum, size_t lane, pb_mask *mask)
{
    while ((datum = pb_force(w, datum))->kind == PB_DATUM_BLEND)
        datum = agree(w, pb_column_of(datum->blend.choice, 0, 1), lane, mask) ? datum->blend.yes
                                                                              : datum->blend.no;
    return datum;
}

const pb_datum *pb_resolve(pb_workspace *w, const pb_datum *datum, size_t lane, pb_mask *mask)
{
    datum = pick_side(w, datum, lane, mask);
    if (datum->kind != PB_DATUM_ARRAY)
        return datum;
    const pb_cells *array = &datum->array;
    pb_cells dense = {array->low, 0, PB_TAKE(const pb_datum *, array->count, &w->batch), NULL};
    for (size_t i = 0; i < array->count; i++)
        if (!array->presence || agree(w, array->presence[i], lane, mask))
            dense.items[dense.count++] = pb_resolve(w, array->items[i], lane, mask);
    return pb_array_datum(w, dense);
}

pb_value pb_value_in_lane(pb_workspace *w, const pb_datum *datum, size_t lane, pb_mask *mask)
{
    datum = pick_side(w, datum, lane, mask);
    if (datum->kind == PB_DATUM_SHARED)
        return pb_retain(datum->shared);
    if (datum->kind == PB_DATUM_NUMBER) {
        agree(w, datum->number.top, lane, mask);
        agree(w, datum->number.bottom, lane, mask);
        return quotient_in_lane(w, datum->number, lane);
    }
    const pb_cells *array = &datum->array;
    pb_object *object = pb_new_object(&w->machine.calc.heap, PB_OBJECT_ARRAY, array->count);
    if (!object)
        pb_batch_give_up(&w->batch);
    object->low = array->low;
    for (size_t i = 0; i < array->count; i++)
        if (!array->presence || agree(w, array->presence[i], lane, mask))
            pb_append_item(object, pb_value_in_lane(w, array->items[i], lane, mask));
    return pb_object_value(object);
}
