/* The inner loop. It handles small integers and plain indexing in line, and passes the rest on. */
#include "model/run/machine.h"

/* Work without a draw runs this long before anything is checked. */
enum { FIRST_CHECK = 1024 };

static bool calculate(pb_machine *m, const pb_instruction *in)
{
    pb_value x = m->registers[in->x], y = m->registers[in->y], result;
    bool starts_fold = in->x == in->out && !m->program->registers.items[in->x].symbol;
    if (x == PB_UNSET && starts_fold)
        x = y;
    if (!pb_calculate(&result, &m->calc, in->operation, x, y))
        return false;
    pb_set_register(m, in->out, result);
    return true;
}

static bool execute(pb_machine *m, const pb_instruction *in)
{
    pb_operation operation = in->operation;
    if (operation <= PB_OP_MARK_ANSWER)
        return calculate(m, in);
    switch (operation) {
    case PB_OP_INDEX:
    case PB_OP_LENGTH:
    case PB_OP_STORE:
    case PB_OP_GAIN:
        return pb_execute_access(m, in);
    case PB_OP_SLICE:
    case PB_OP_RANGE_LIST:
    case PB_OP_RANGE_LENGTH:
    case PB_OP_RANGE_CONTAINS:
        return pb_execute_range(m, in);
    case PB_OP_FOLD:
    case PB_OP_CONTAINS:
        return pb_execute_fold(m, in);
    case PB_OP_CHECK:
        return pb_execute_check(m, in);
    case PB_OP_TEXT:
    case PB_OP_PRINT:
        return pb_execute_text(m, in);
    default:
        return operation >= PB_OP_READ_ARRAY ? pb_execute_read(m, in) : pb_execute_array(m, in);
    }
}

static bool halts(const pb_machine *m, pb_operation operation)
{
    return pb_is_draw(operation) ||
           (operation >= PB_OP_PLACE && (operation != PB_OP_PLACE || !m->passes_places));
}

/* Carries out the instruction at m->next in its general form. Returns false to halt. */
static bool step_slowly(pb_halt *halt, pb_machine *m)
{
    const pb_instruction *in = pb_next_instruction(m);
    *halt = PB_HALT_FAILED;
    if (in->operation == PB_OP_COMPARE ||
        (in->operation >= PB_OP_JUMP && in->operation <= PB_OP_RETURN)) {
        bool endless = false;
        if (!pb_check_progress(&endless, m, in) || endless) {
            *halt = endless ? PB_HALT_ENDLESS : PB_HALT_FAILED;
            return false;
        }
        return pb_execute_control(m, in);
    }
    if (in->operation != PB_OP_PLACE && !execute(m, in))
        return false;
    m->next++;
    return true;
}

PB_ALWAYS_INLINE int order_of(pb_value x, pb_value y)
{
    return 1 << ((x >= y) + (x > y));
}

PB_ALWAYS_INLINE int64_t floor_quotient(int64_t x, int64_t y)
{
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

/* On the words of two small integers, which are twice their values. */
PB_ALWAYS_INLINE bool calculate_small(pb_value *result, pb_operation operation, pb_value x,
                                      pb_value y)
{
    if (!pb_is_small(x | y))
        return false;
    switch (operation) {
    case PB_OP_ADD:
        return !__builtin_add_overflow(x, y, result);
    case PB_OP_SUBTRACT:
        return !__builtin_sub_overflow(x, y, result);
    case PB_OP_MULTIPLY:
        return !__builtin_mul_overflow(x, pb_small_of(y), result);
    case PB_OP_FLOOR_DIVIDE:
        return y != 0 && !__builtin_mul_overflow(floor_quotient(x, y), 2, result);
    case PB_OP_REMAINDER:
        *result = y ? x % y : 0;
        *result += *result != 0 && (*result < 0) != (y < 0) ? y : 0;
        return y != 0;
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        *result = (x < y) == (operation == PB_OP_MINIMUM) ? x : y;
        return true;
    case PB_OP_BIT_AND:
    case PB_OP_BIT_OR:
    case PB_OP_BIT_XOR:
        *result = operation == PB_OP_BIT_AND ? x & y : operation == PB_OP_BIT_OR ? x | y : x ^ y;
        return true;
    case PB_OP_SHIFT_LEFT:
        return (uint64_t)y < 2 * 62 && !__builtin_mul_overflow(x, INT64_C(1) << y / 2, result);
    case PB_OP_SHIFT_RIGHT:
        *result = pb_small(pb_small_of(x) >> (y / 2 & 63));
        return (uint64_t)y < 2 * 64;
    case PB_OP_ABS:
    case PB_OP_NEGATE:
        *result = x;
        return (operation == PB_OP_ABS && x >= 0) || !__builtin_sub_overflow(0, x, result);
    default:
        *result = pb_small(__builtin_popcountll((uint64_t)x));
        return x >= 0;
    }
}

PB_ALWAYS_INLINE bool try_arithmetic(pb_machine *m, pb_value *r, const pb_instruction *in,
                                     pb_operation operation)
{
    pb_value result;
    if (!calculate_small(&result, operation, r[in->x], operation >= PB_OP_POPCOUNT ? 0 : r[in->y]))
        return false;
    pb_assign(&m->calc.heap, &r[in->out], result);
    return true;
}

/* The cell of a one-dimensional access, or NULL if it needs a closer look. */
PB_ALWAYS_INLINE pb_value *plain_cell(pb_value array, pb_value index)
{
    if (!pb_is_array(array) || !pb_is_small(index))
        return NULL;
    pb_object *object = pb_object_of(array);
    uint64_t offset = (uint64_t)(pb_small_of(index) - object->low);
    return offset < object->count ? &object->items[offset] : NULL;
}

PB_ALWAYS_INLINE bool try_index(pb_machine *m, pb_value *r, const pb_instruction *in)
{
    const pb_value *cell = plain_cell(r[in->x], r[in->y]);
    if (cell && in->list)
        cell = pb_operand_count(m, in) == 1 ? plain_cell(*cell, pb_operand(m, in, 0)) : NULL;
    if (cell)
        pb_assign(&m->calc.heap, &r[in->out], pb_retain(*cell));
    return cell != NULL;
}

PB_ALWAYS_INLINE bool try_store(pb_machine *m, pb_value *r, const pb_instruction *in,
                                uint64_t *steps)
{
    pb_value item = r[in->x];
    pb_value *cell = in->list || !pb_is_small(item) ? NULL : plain_cell(r[in->out], r[in->y]);
    if (!cell)
        return false;
    const pb_object *array = pb_object_of(r[in->out]);
    if (array->references != 1) {
        size_t offset = (size_t)(cell - array->items);
        *steps += array->count / 4 + 2;
        pb_object *copy = pb_own_array(&m->calc.heap, &r[in->out], 0);
        if (!copy)
            return false;
        cell = &copy->items[offset];
    }
    pb_assign(&m->calc.heap, cell, item);
    return true;
}

PB_ALWAYS_INLINE bool try_append(pb_value list, pb_value item)
{
    pb_object *array = pb_object_of(list);
    if (!pb_is_small(item) || array->references != 1 || array->count == array->capacity)
        return false;
    array->items[array->count++] = item;
    return true;
}

#define ARITHMETIC(operation) \
    case operation:           \
        return try_arithmetic(m, r, in, operation) ? in + 1 : NULL

/* The next instruction, or NULL if this one needs its general form. */
PB_ALWAYS_INLINE const pb_instruction *step_quickly(pb_machine *m, pb_value *r,
                                                    const pb_instruction *code,
                                                    const pb_instruction *in, uint64_t *steps)
{
    switch (in->operation) {
        ARITHMETIC(PB_OP_ADD);
        ARITHMETIC(PB_OP_SUBTRACT);
        ARITHMETIC(PB_OP_MULTIPLY);
        ARITHMETIC(PB_OP_FLOOR_DIVIDE);
        ARITHMETIC(PB_OP_REMAINDER);
        ARITHMETIC(PB_OP_MINIMUM);
        ARITHMETIC(PB_OP_MAXIMUM);
        ARITHMETIC(PB_OP_BIT_AND);
        ARITHMETIC(PB_OP_BIT_OR);
        ARITHMETIC(PB_OP_BIT_XOR);
        ARITHMETIC(PB_OP_SHIFT_LEFT);
        ARITHMETIC(PB_OP_SHIFT_RIGHT);
        ARITHMETIC(PB_OP_POPCOUNT);
        ARITHMETIC(PB_OP_NEGATE);
        ARITHMETIC(PB_OP_ABS);
    case PB_OP_NOTHING:
        return in + 1;
    case PB_OP_MOVE:
        pb_assign(&m->calc.heap, &r[in->out], pb_retain(r[in->x]));
        return in + 1;
    case PB_OP_COMPARE:
        if (!pb_is_small(r[in->x] | r[in->y]))
            return NULL;
        pb_assign(&m->calc.heap, &r[in->out],
                  pb_small((order_of(r[in->x], r[in->y]) & in->detail) != 0));
        return in + 1;
    case PB_OP_INDEX:
        return try_index(m, r, in) ? in + 1 : NULL;
    case PB_OP_ITEM:
        pb_assign(&m->calc.heap, &r[in->out],
                  pb_retain(pb_object_of(r[in->x])->items[pb_small_of(r[in->y]) - 1]));
        return in + 1;
    case PB_OP_STORE:
        return try_store(m, r, in, steps) ? in + 1 : NULL;
    case PB_OP_APPEND:
        return try_append(r[in->out], r[in->x]) ? in + 1 : NULL;
    case PB_OP_JUMP:
        return code + in->jump;
    case PB_OP_JUMP_IF:
        return !pb_is_small(r[in->x]) ? NULL : r[in->x] ? code + in->jump : in + 1;
    case PB_OP_JUMP_UNLESS:
        return !pb_is_small(r[in->x]) ? NULL : r[in->x] ? in + 1 : code + in->jump;
    case PB_OP_JUMP_COMPARE:
        if (!pb_is_small(r[in->x] | r[in->y]))
            return NULL;
        return order_of(r[in->x], r[in->y]) & in->detail ? code + in->jump : in + 1;
    case PB_OP_COUNT_UP:
        if (!pb_is_small(r[in->out] | r[in->y]) || *steps >= m->next_check)
            return NULL;
        if (r[in->out] >= r[in->y])
            return in + 1;
        r[in->out] += pb_small(1);
        return code + in->jump;
    case PB_OP_COUNT_DOWN:
        if (!pb_is_small(r[in->out]) || *steps >= m->next_check)
            return NULL;
        return (r[in->out] -= pb_small(1)) > 0 ? code + in->jump : in + 1;
    case PB_OP_LOOP:
        return *steps >= m->next_check || *steps >= m->watch.next || in == m->watch.loop
                   ? NULL
                   : code + in->jump;
    default:
        return NULL;
    }
}

pb_halt pb_machine_run(pb_machine *m)
{
    const pb_instruction *code = m->program->code.items;
    pb_value *registers = m->registers;
    m->started = m->calc.steps;
    m->next_check = m->watch.next = m->started + FIRST_CHECK;
    m->watch.loop = NULL;
    for (pb_halt halt;;) {
        const pb_instruction *in = code + m->next;
        uint64_t steps = m->calc.steps + 1;
        for (const pb_instruction *next; (next = step_quickly(m, registers, code, in, &steps));
             steps++)
            in = next;
        m->calc.steps = steps;
        m->next = (uint32_t)(in - code);
        if (halts(m, in->operation))
            return PB_HALT_REACHED;
        if (!step_slowly(&halt, m))
            return halt;
    }
}
