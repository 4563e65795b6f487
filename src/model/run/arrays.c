/* Instructions that make or rearrange whole arrays. */
#include <string.h>

#include "model/limits.h"
#include "model/run/machine.h"
#include "number/arithmetic/word_residues.h"

pb_object *pb_array_in(pb_machine *m, pb_value value)
{
    if (pb_is_array(value))
        return pb_object_of(value);
    pb_refuse_value(&m->calc, value, "an array");
    return NULL;
}

bool pb_check_cells(pb_machine *m, double count)
{
    if (count > PB_MAX_CELLS && pb_next_instruction(m)->operation == PB_OP_RANGE_LIST)
        return PB_COMPLAIN_SIZE(&m->calc,
                                "this range has %.15g items, more than the limit of %d; only "
                                "`for`, `in` and `len` take a longer one",
                                count, PB_MAX_CELLS);
    return count <= PB_MAX_CELLS ||
           PB_COMPLAIN_SIZE(&m->calc, "an array of %.15g cells passes the limit of %d", count,
                            PB_MAX_CELLS);
}

pb_object *pb_new_array(pb_machine *m, double count)
{
    if (!pb_check_cells(m, count))
        return NULL;
    m->calc.steps += (uint64_t)count / 2 + 2;
    return pb_new_object(&m->calc.heap, PB_OBJECT_ARRAY, (size_t)count);
}

bool pb_check_dimension_limit(pb_machine *m, const pb_object *array)
{
    return array->dimensions <= PB_MAX_DIMENSIONS ||
           PB_COMPLAIN_SIZE(&m->calc, "this array passes the limit of %d dimensions",
                            PB_MAX_DIMENSIONS);
}

bool pb_finish_array(pb_machine *m, const pb_instruction *in, pb_object *array)
{
    pb_set_register(m, in->out, pb_object_value(array));
    return pb_check_dimension_limit(m, array);
}

static bool is_set(pb_machine *m, pb_value value)
{
    return value != PB_UNSET || pb_refuse_value(&m->calc, value, "a value");
}

static bool make_list(pb_machine *m, const pb_instruction *in)
{
    size_t count = pb_operand_count(m, in);
    pb_object *list = pb_new_array(m, (double)pb_room_of_list(count));
    if (!list)
        return false;
    if (in->y)
        list->low = pb_object_of(m->registers[in->y])->low;
    for (size_t i = 0; i < count; i++) {
        if (!is_set(m, pb_operand(m, in, i)))
            return false;
        pb_append_item(list, pb_retain(pb_operand(m, in, i)));
    }
    return pb_finish_array(m, in, list);
}

/* The rows start as one shared array, and are copied as they are changed. */
static bool fill(pb_machine *m, const pb_instruction *in)
{
    pb_value item = pb_retain(m->registers[in->x]);
    /* A mixture of words and small integers would make every test of a tag a guess. */
    if (in->demand == PB_DEMAND_NOTHING && m->calc.heap.scalars == &pb_word_residue_methods &&
        pb_is_small(item))
        item = pb_word_value(pb_word_of_integer(pb_small_of(item), m->calc.arithmetic));
    double cells = 1;
    if (!is_set(m, item))
        return false;
    for (size_t i = pb_operand_count(m, in); i > 0; i -= 2) {
        int64_t low, high;
        if (!pb_small_integer(&low, &m->calc, pb_operand(m, in, i - 2), "an array's bound") ||
            !pb_small_integer(&high, &m->calc, pb_operand(m, in, i - 1), "an array's bound"))
            return false;
        double count = high < low ? 0 : (double)(high - low) + 1;
        pb_object *array = pb_check_cells(m, cells *= count) ? pb_new_array(m, count) : NULL;
        if (!array)
            return false;
        array->low = low;
        while (array->count < (size_t)count)
            pb_append_item(array, pb_retain(item));
        pb_assign(&m->calc.heap, &item, pb_object_value(array));
    }
    return pb_finish_array(m, in, pb_object_of(item));
}

/* Makes `out` the instruction's own copy of `source`, which costs nothing if it already is. */
static pb_object *take_over(pb_machine *m, pb_register out, pb_value source, size_t extra)
{
    const pb_object *shared = pb_object_of(source);
    pb_drop_stale_references(m, shared);
    pb_set_register(m, out, pb_retain(source));
    if (shared->references != 1)
        m->calc.steps += shared->count / 4;
    return pb_check_cells(m, (double)shared->count + (double)extra)
               ? pb_own_array(&m->calc.heap, &m->registers[out], extra)
               : NULL;
}

static bool concat(pb_machine *m, const pb_instruction *in)
{
    size_t parts = pb_operand_count(m, in), extra = 0;
    pb_register head = pb_list_items(m->program, in->list)[0];
    bool extends = true;
    for (size_t i = 0; i < parts; i++) {
        const pb_object *part = pb_array_in(m, pb_operand(m, in, i));
        if (!part)
            return false;
        extends &= i == 0 || pb_list_items(m->program, in->list)[i] != head;
        extra += i ? part->count : 0;
    }
    const pb_object *first = pb_object_of(pb_operand(m, in, 0));
    extends = extends && (head == in->out || pb_can_take_over(m, head));
    pb_object *list = extends ? take_over(m, head, pb_object_value(first), extra)
                              : pb_new_array(m, (double)first->count + (double)extra);
    if (!list)
        return false;
    list->low = 1;
    m->calc.steps += extra / 2;
    for (size_t i = extends; i < parts; i++) {
        const pb_object *part = pb_object_of(pb_operand(m, in, i));
        pb_append_items(list, part, 0, part->count);
    }
    if (extends)
        m->registers[head] = PB_UNSET;
    return pb_finish_array(m, in, list);
}

static bool reorder(pb_machine *m, const pb_instruction *in)
{
    pb_value source = m->registers[in->x];
    pb_object *array = pb_array_in(m, source) ? take_over(m, in->out, source, 0) : NULL;
    if (!array || in->operation == PB_OP_SORT)
        return array && pb_sort(&m->calc, array);
    m->calc.steps += array->count / 2;
    for (size_t i = 0; i < array->count / 2; i++) {
        pb_value item = array->items[i];
        array->items[i] = array->items[array->count - 1 - i];
        array->items[array->count - 1 - i] = item;
    }
    return true;
}

static bool add_or_remove(pb_machine *m, const pb_instruction *in)
{
    pb_value item = m->registers[in->x];
    bool adds = in->operation != PB_OP_REMOVE;
    pb_object *list = is_set(m, item) ? take_over(m, in->out, m->registers[in->out], adds) : NULL;
    size_t at = list ? list->count : 0;
    if (!list || (in->operation != PB_OP_APPEND && !pb_find_position(&at, &m->calc, list, item)))
        return false;
    size_t behind = list->count - at;
    m->calc.steps += behind / 4;
    if (adds) {
        pb_admit_item(list, item);
        memmove(list->items + at + 1, list->items + at, behind * sizeof item);
        list->items[at] = pb_retain(item);
        list->count++;
    } else {
        pb_release(&m->calc.heap, list->items[at]);
        memmove(list->items + at, list->items + at + 1, (behind - 1) * sizeof item);
        list->count--;
    }
    return pb_check_dimension_limit(m, list);
}

bool pb_execute_array(pb_machine *m, const pb_instruction *in)
{
    switch (in->operation) {
    case PB_OP_LIST:
        return make_list(m, in);
    case PB_OP_FILL:
        return fill(m, in);
    case PB_OP_CONCAT:
        return concat(m, in);
    case PB_OP_SORT:
    case PB_OP_REVERSE:
        return reorder(m, in);
    default:
        return add_or_remove(m, in);
    }
}
