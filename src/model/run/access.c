/* Instructions that reach an element through indices. */
#include <inttypes.h>

#include "model/limits.h"
#include "model/run/machine.h"

/* An increment is added to one of the last few with the same cell, so that long loops log few. */
enum { RECENT_INCREMENTS = 4 };

static size_t index_count(const pb_machine *m, const pb_instruction *in)
{
    return in->y ? pb_operand_count(m, in) + 1 : 0;
}

static pb_value index_at(const pb_machine *m, const pb_instruction *in, size_t level)
{
    return level ? pb_operand(m, in, level - 1) : m->registers[in->y];
}

bool pb_find_offset(size_t *offset, pb_machine *m, const pb_object *array, pb_value index)
{
    int64_t number = pb_small_of(index);
    bool is_long = pb_is_object(index) && pb_is_integer(index);
    if (!is_long && !pb_small_integer(&number, &m->calc, index, "an index"))
        return false;
    *offset = (size_t)(number - array->low);
    return (!is_long && *offset < array->count) ||
           PB_COMPLAIN(&m->calc, "index %s is outside the bounds %" PRId64 "..%" PRId64,
                       pb_show(is_long ? index : pb_small(number)).text, array->low,
                       array->low + array->count - 1);
}

/* `position` is the element's in a box of the array's shape, row after row. */
static bool find_element(pb_value *element, size_t *position, pb_machine *m,
                         const pb_instruction *in, pb_value whole)
{
    *element = whole;
    *position = 0;
    for (size_t level = 0; level < index_count(m, in); level++) {
        const pb_object *array = pb_array_in(m, *element);
        size_t offset;
        if (!array || !pb_find_offset(&offset, m, array, index_at(m, in, level)))
            return false;
        *element = array->items[offset];
        *position = *position * array->count + offset;
    }
    return true;
}

/* Takes the caller's reference to `value`. */
static bool store(pb_machine *m, const pb_instruction *in, pb_value *place, size_t level,
                  pb_value value)
{
    if (level == index_count(m, in)) {
        pb_assign(&m->calc.heap, place, value);
        return value != PB_UNSET || pb_refuse_value(&m->calc, value, "a value");
    }
    pb_object *array = pb_array_in(m, *place);
    size_t offset;
    if (!array || !pb_find_offset(&offset, m, array, index_at(m, in, level)))
        return false;
    pb_drop_stale_references(m, array);
    if (array->references != 1)
        m->calc.steps += array->count / 4 + 2;
    array = pb_own_array(&m->calc.heap, place, 0);
    if (!array || !store(m, in, &array->items[offset], level + 1, value))
        return false;
    pb_admit_item(array, array->items[offset]);
    return pb_check_dimension_limit(m, array);
}

static bool log_increment(pb_machine *m, size_t accumulator, size_t position, pb_value amount)
{
    size_t cell = position * m->program->tree.accumulator_count + accumulator;
    if (cell > UINT32_MAX)
        return PB_COMPLAIN_SIZE(&m->calc, "the accumulators pass the limit of 2 ** 32 cells");
    size_t at = m->increments.count;
    size_t oldest =
        PB_MAX(m->sealed_increments, at > RECENT_INCREMENTS ? at - RECENT_INCREMENTS : 0);
    while (at > oldest && m->increments.items[at - 1].cell != cell)
        at--;
    if (at == oldest) {
        if (!PB_PUSH(m->increments, ((pb_increment){(uint32_t)cell, {0, 1}}), m->calc.heap.ctx))
            return false;
        at = m->increments.count;
    }
    fmpq_t exact;
    fmpq_init(exact);
    bool ok = pb_exact_number(exact, &m->calc, amount);
    fmpq *sum = &m->increments.items[at - 1].amount;
    if (fmpq_is_zero(sum))
        fmpq_swap(sum, exact);
    else
        fmpq_add(sum, sum, exact);
    fmpq_clear(exact);
    return ok;
}

static bool increment(pb_machine *m, const pb_instruction *in)
{
    pb_value amount = m->registers[in->x], element, sum;
    size_t position;
    if (!find_element(&element, &position, m, in, m->registers[in->out]))
        return false;
    if (m->phase == PB_PHASE_PRELUDE)
        return pb_calculate(&sum, &m->calc, PB_OP_ADD, element, amount, PB_DEMAND_EXACT) &&
               store(m, in, &m->registers[in->out], 0, sum);
    if (m->phase == PB_PHASE_OUTPUT && pb_is_array(element)) {
        size_t count = pb_object_of(element)->count;
        m->calc.steps += count;
        for (size_t i = 0; i < count; i++)
            if (!log_increment(m, (size_t)in->detail, position * count + i, amount))
                return false;
        return true;
    }
    if (!pb_is_plain_number(element))
        return pb_refuse_value(&m->calc, element, "a number");
    return in->detail == PB_UNSEEN_ACCUMULATOR ||
           log_increment(m, (size_t)in->detail, position, amount);
}

bool pb_execute_access(pb_machine *m, const pb_instruction *in)
{
    if (in->operation == PB_OP_INCREMENT)
        return increment(m, in);
    if (in->operation == PB_OP_STORE)
        return store(m, in, &m->registers[in->out], 0, pb_retain(m->registers[in->x]));
    pb_value element;
    size_t position;
    if (!find_element(&element, &position, m, in, m->registers[in->x]))
        return false;
    if (in->operation == PB_OP_LENGTH) {
        const pb_object *array = pb_array_in(m, element);
        if (!array)
            return false;
        element = pb_small(array->count);
    }
    pb_set_register(m, in->out, pb_retain(element));
    return true;
}
