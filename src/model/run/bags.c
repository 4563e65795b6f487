/* A bag holds arrays of interchangeable cells as columns: a row for each kind of cell. The first
 * column says how many cells each row stands for. See transform/symmetry.c. */
#include <string.h>

#include "model/run/machine.h"

static pb_object *column(const pb_machine *m, const pb_instruction *in, size_t number)
{
    return pb_object_of(pb_operand(m, in, number));
}

static bool own_columns(pb_machine *m, const pb_instruction *in, size_t extra)
{
    for (size_t i = 0; i < pb_operand_count(m, in); i++) {
        m->calc.steps += (column(m, in, i)->count + extra) / 2 + 2;
        if (!pb_own_array(&m->calc.heap, &m->registers[pb_list_items(m->program, in->list)[i]],
                          extra))
            return false;
    }
    return true;
}

/* Moves one of a row's cells to a new last row. */
static void split_off(pb_machine *m, const pb_instruction *in, size_t row)
{
    column(m, in, 0)->items[row] -= pb_small(1);
    pb_append_item(column(m, in, 0), pb_small(1));
    for (size_t i = 1; i < pb_operand_count(m, in); i++)
        pb_append_item(column(m, in, i), pb_retain(column(m, in, i)->items[row]));
}

static bool split(pb_machine *m, const pb_instruction *in)
{
    size_t row = (size_t)pb_small_of(m->registers[in->x]) - 1;
    if (column(m, in, 0)->items[row] != pb_small(1)) {
        if (!own_columns(m, in, 1))
            return false;
        split_off(m, in, row);
        row = column(m, in, 0)->count - 1;
    }
    pb_set_register(m, in->out, pb_small(column(m, in, 0)->low + (int64_t)row));
    return true;
}

/* The rows keep their places, so indices stay valid. */
static bool expand(pb_machine *m, const pb_instruction *in)
{
    size_t rows = column(m, in, 0)->count, extra = 0;
    for (size_t row = 0; row < rows; row++)
        extra += (size_t)pb_small_of(column(m, in, 0)->items[row]) - 1;
    if (extra && !own_columns(m, in, extra))
        return false;
    for (size_t row = 0; extra && row < rows; row++)
        while (column(m, in, 0)->items[row] != pb_small(1))
            split_off(m, in, row);
    return true;
}

static bool compare_rows(int *order, pb_machine *m, const pb_instruction *in, size_t a, size_t b)
{
    *order = PB_EQUAL;
    for (size_t i = 1; *order == PB_EQUAL && i < pb_operand_count(m, in); i++) {
        pb_value x = column(m, in, i)->items[a], y = column(m, in, i)->items[b];
        if (pb_is_small(x | y))
            *order = pb_order_of_sign((x > y) - (x < y));
        else if (!pb_compare(order, &m->calc, x, y))
            return false;
    }
    return true;
}

/* Of `row` among the first rows, which are in order. */
static bool find_place(size_t *place, bool *is_equal, pb_machine *m, const pb_instruction *in,
                       size_t row, size_t sorted)
{
    int order = PB_LESS;
    *place = 0;
    while (*place < sorted && order != PB_EQUAL) {
        size_t middle = (*place + sorted) / 2;
        m->calc.steps += 2;
        if (!compare_rows(&order, m, in, row, middle))
            return false;
        if (order == PB_LESS)
            sorted = middle;
        else
            *place = middle + (order == PB_GREATER);
    }
    *is_equal = order == PB_EQUAL;
    return true;
}

/* Puts the rows in order, and joins equal ones. */
static bool merge(pb_machine *m, const pb_instruction *in)
{
    size_t rows = column(m, in, 0)->count, kept = 0, place;
    bool is_equal;
    if (!own_columns(m, in, 0))
        return false;
    for (size_t row = 0; row < rows; row++, kept += !is_equal) {
        if (!find_place(&place, &is_equal, m, in, row, kept))
            return false;
        for (size_t i = 0; i < pb_operand_count(m, in); i++) {
            pb_value *items = column(m, in, i)->items, item = items[row];
            items[row] = 0;
            if (is_equal) {
                items[place] += i ? 0 : item;
                pb_release(&m->calc.heap, item);
                continue;
            }
            memmove(items + place + 1, items + place, (kept - place) * sizeof item);
            items[place] = item;
            m->calc.steps += (kept - place) / 8;
        }
    }
    for (size_t i = 0; i < pb_operand_count(m, in); i++)
        column(m, in, i)->count = (uint32_t)kept;
    return true;
}

static bool add_up(pb_machine *m, const pb_instruction *in)
{
    const pb_object *counts = column(m, in, 0), *cells = pb_object_of(m->registers[in->x]);
    pb_value total = 0, part, sum;
    for (size_t row = 0; row < counts->count; row++) {
        pb_value item = cells->items[row];
        bool holds = false;
        if (in->detail == PB_BAG_COUNT && !pb_truth(&holds, &m->calc, item))
            return false;
        if (!pb_calculate(&part, &m->calc, PB_OP_MULTIPLY, counts->items[row],
                          in->detail == PB_BAG_COUNT ? pb_small(holds) : item, PB_DEMAND_EXACT) ||
            !pb_calculate(&sum, &m->calc, PB_OP_ADD, total, part, PB_DEMAND_EXACT))
            return false;
        pb_release(&m->calc.heap, part);
        pb_assign(&m->calc.heap, &total, sum);
    }
    pb_set_register(m, in->out, total);
    return true;
}

bool pb_execute_bag(pb_machine *m, const pb_instruction *in)
{
    switch ((pb_bag_operation)in->detail) {
    case PB_BAG_SPLIT:
        return split(m, in);
    case PB_BAG_EXPAND:
        return expand(m, in);
    case PB_BAG_MERGE:
        return merge(m, in);
    default:
        return add_up(m, in);
    }
}
