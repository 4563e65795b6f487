/* The operations of run/bags.c, on bags whose counts differ between the lanes of a batch. */
#include "model/batch/operations.h"

/* Each row has a bit of a small integer. */
enum { MOST_MERGED_ROWS = 60 };

static const pb_datum *add_up(pb_workspace *w, const pb_operands *o, const pb_cells *counts)
{
    pb_cells cells;
    const pb_datum *total = pb_as_cells(&cells, w, o->x) ? pb_small_datum(w, 0) : NULL;
    for (size_t row = 0; total && row < counts->count; row++) {
        const pb_datum *item = cells.items[row];
        pb_column value;
        if (o->in->detail == PB_BAG_COUNT && !pb_as_integer(&value, w, item))
            return NULL;
        if (o->in->detail == PB_BAG_COUNT)
            item = pb_integer_datum(
                w, pb_column_compare(&w->batch, value, pb_constant_column(0), PB_UNEQUAL));
        item = pb_batch_calculate(w, PB_OP_MULTIPLY, counts->items[row], item, o->mask);
        total = item ? pb_batch_calculate(w, PB_OP_ADD, total, item, o->mask) : NULL;
    }
    return total;
}

static const pb_datum *split(pb_workspace *w, pb_operands *o, pb_cells *columns)
{
    const pb_column one = pb_constant_column(1);
    size_t lane = pb_first_lane(o->mask);
    size_t row = (size_t)pb_small_of(pb_value_in_lane(w, o->x, lane, &o->mask)) - 1;
    pb_column count;
    if (!pb_as_integer(&count, w, columns->items[row]))
        return NULL;
    bool is_single = pb_column_at(count, lane) == 1;
    o->mask = pb_mask_where(&w->batch, o->mask, count, one, is_single ? PB_EQUAL : PB_UNEQUAL);
    if (is_single)
        return pb_small_datum(w, columns->low + (int64_t)row);
    if (!pb_column_calculate(&count, &w->batch, PB_OP_SUBTRACT, count, one, o->mask))
        return NULL;
    for (size_t i = 0; i < o->list_count; i++) {
        columns[i] = pb_copy_cells(w, columns[i], 1);
        const pb_datum *item = i ? columns[i].items[row] : pb_small_datum(w, 1);
        columns[i].items[columns[i].count++] = item;
    }
    columns->items[row] = pb_integer_datum(w, count);
    for (size_t i = 0; i < o->list_count; i++)
        o->list[i] = pb_array_datum(w, columns[i]);
    return pb_small_datum(w, columns->low + (int64_t)columns->count - 1);
}

/* Of the lanes with the cells of the first. With 2^i for the count of row i, each count that the
 * machine leaves says which rows it has joined. */
static const pb_object *merge_on_machine(pb_workspace *w, pb_operands *o, const pb_cells *counts)
{
    pb_machine *m = &w->machine;
    const pb_register *registers = pb_list_items(m->program, o->in->list);
    size_t lane = pb_first_lane(o->mask);
    pb_object *bits = pb_new_object(&m->calc.heap, PB_OBJECT_ARRAY, counts->count);
    if (!bits)
        pb_batch_give_up(&w->batch);
    bits->low = counts->low;
    for (size_t row = 0; row < counts->count; row++)
        pb_append_item(bits, pb_small(INT64_C(1) << row));
    pb_set_register(m, registers[0], pb_object_value(bits));
    for (size_t i = 1; i < o->list_count; i++)
        pb_set_register(m, registers[i], pb_value_in_lane(w, o->list[i], lane, &o->mask));
    pb_batch_require(&w->batch, pb_execute_bag(m, o->in));
    return pb_object_of(m->registers[registers[0]]);
}

static bool merge(pb_workspace *w, pb_operands *o, const pb_cells *counts)
{
    if (counts->count > MOST_MERGED_ROWS)
        return false;
    const pb_object *joined = merge_on_machine(w, o, counts);
    pb_cells sums = {joined->low, joined->count,
                     PB_TAKE(const pb_datum *, joined->count, &w->batch), NULL};
    bool is_unchanged = joined->count == counts->count;
    for (size_t i = 0; i < sums.count; i++) {
        uint64_t rows = (uint64_t)pb_small_of(joined->items[i]);
        is_unchanged &= rows == UINT64_C(1) << i;
        sums.items[i] = counts->items[__builtin_ctzll(rows)];
        while (sums.items[i] && (rows &= rows - 1))
            sums.items[i] = pb_batch_calculate(w, PB_OP_ADD, sums.items[i],
                                               counts->items[__builtin_ctzll(rows)], o->mask);
        if (!sums.items[i])
            return false;
    }
    if (!is_unchanged) {
        pb_take_bag_from_machine(w, o);
        o->list[0] = pb_array_datum(w, sums);
    }
    return true;
}

bool pb_batch_bag(const pb_datum **result, pb_workspace *w, pb_operands *o)
{
    pb_cells *columns = PB_TAKE(pb_cells, o->list_count, &w->batch);
    for (size_t i = 0; i < o->list_count; i++)
        if (!pb_as_cells(&columns[i], w, o->list[i]))
            return false;
    switch ((pb_bag_operation)o->in->detail) {
    case PB_BAG_EXPAND:
        return false;
    case PB_BAG_MERGE:
        return merge(w, o, columns);
    case PB_BAG_SPLIT:
        return (*result = split(w, o, columns)) != NULL;
    default:
        return (*result = add_up(w, o, columns)) != NULL;
    }
}

void pb_take_bag_from_machine(pb_workspace *w, pb_operands *o)
{
    for (size_t i = 0; i < o->list_count; i++)
        o->list[i] = pb_shared_datum(w, pb_retain(pb_operand(&w->machine, o->in, i)));
}
