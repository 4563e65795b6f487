/* The inner loop. It handles small integers and plain indexing in line, and passes the rest on. */
#include "model/native/native.h"
#include "model/run/shortcuts.h"
#include "model/values/small.h"

/* Work without a draw runs this long before anything is checked. */
enum { FIRST_CHECK = 1024 };

static bool calculate(pb_machine *m, const pb_instruction *in)
{
    pb_value x = m->registers[in->x], y = m->registers[in->y], result;
    bool starts_fold = in->x == in->out && !m->program->registers.items[in->x].symbol;
    if (x == PB_UNSET && starts_fold)
        x = y;
    if (!pb_calculate(&result, &m->calc, in->operation, x, y, in->demand))
        return false;
    pb_set_register(m, in->out, result);
    return true;
}

static bool halts(const pb_machine *m, pb_operation operation)
{
    return pb_opcodes[operation].family == PB_FAMILY_HALT &&
           (operation != PB_OP_PLACE || !m->passes_places);
}

/* Carries out the instruction at m->next in its general form. Returns false to halt. */
__attribute__((noinline)) static bool step_slowly(pb_halt *halt, pb_machine *m)
{
    static bool (*const executors[])(pb_machine *, const pb_instruction *) = {
        [PB_FAMILY_ARITHMETIC] = calculate,       [PB_FAMILY_ARRAY] = pb_execute_array,
        [PB_FAMILY_ACCESS] = pb_execute_access,   [PB_FAMILY_RANGE] = pb_execute_range,
        [PB_FAMILY_FOLD] = pb_execute_fold,       [PB_FAMILY_CHECK] = pb_execute_check,
        [PB_FAMILY_READ] = pb_execute_read,       [PB_FAMILY_TEXT] = pb_execute_text,
        [PB_FAMILY_ALGEBRA] = pb_execute_algebra, [PB_FAMILY_MEMO] = pb_execute_memo,
        [PB_FAMILY_GRAPH] = pb_execute_graph,     [PB_FAMILY_BAG] = pb_execute_bag,
    };
    const pb_instruction *in = pb_next_instruction(m);
    pb_family family = pb_opcodes[in->operation].family;
    *halt = PB_HALT_FAILED;
    if (family == PB_FAMILY_CONTROL) {
        bool endless = false;
        if (!pb_check_progress(&endless, m, in) || endless) {
            *halt = endless ? PB_HALT_ENDLESS : PB_HALT_FAILED;
            return false;
        }
        return pb_execute_control(m, in);
    }
    if (family != PB_FAMILY_HALT && !executors[family](m, in))
        return false;
    m->next++;
    return true;
}

PB_ALWAYS_INLINE int order_of(pb_value x, pb_value y)
{
    return 1 << ((x >= y) + (x > y));
}

PB_ALWAYS_INLINE bool try_arithmetic(pb_machine *m, pb_value *r, const pb_instruction *in,
                                     pb_operation operation)
{
    pb_value result;
    if (!pb_calculate_small(&result, operation, r[in->x],
                            operation >= PB_OP_POPCOUNT ? 0 : r[in->y]))
        return in->demand != PB_DEMAND_EXACT && pb_take_shortcut(m, in);
    pb_assign(&m->calc.heap, &r[in->out], result);
    return true;
}

/* The possible orders, as far as the test needs them, or 0. */
PB_ALWAYS_INLINE int try_order(pb_machine *m, pb_value x, pb_value y, int test)
{
    return pb_is_small(x | y) ? order_of(x, y) : pb_order_by_shortcut(m, x, y, test);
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
    pb_value *cell = in->list || !(pb_is_small(item) || pb_is_scalar(item))
                         ? NULL
                         : plain_cell(r[in->out], r[in->y]);
    if (!cell)
        return false;
    pb_object *array = pb_object_of(r[in->out]);
    if (array->references != 1) {
        if (array->count >= PB_SHORTEST_SPARED_COPY)
            return false;
        size_t offset = (size_t)(cell - array->items);
        *steps += array->count / 4 + 2;
        array = pb_own_array(&m->calc.heap, &r[in->out], 0);
        if (!array)
            return false;
        cell = &array->items[offset];
    }
    array->holds_objects |= !pb_is_small(item);
    pb_assign(&m->calc.heap, cell, pb_retain(item));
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

PB_ALWAYS_INLINE bool try_range_length(pb_machine *m, pb_value *r, const pb_instruction *in)
{
    pb_value span, turns;
    if (!pb_calculate_small(&span, PB_OP_SUBTRACT, pb_operand(m, in, 1), pb_operand(m, in, 0)) ||
        !pb_calculate_small(&turns, PB_OP_FLOOR_DIVIDE, span, pb_operand(m, in, 2)) ||
        !pb_calculate_small(&turns, PB_OP_ADD, turns, pb_small(1)))
        return false;
    pb_assign(&m->calc.heap, &r[in->out], PB_MAX(turns, 0));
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
    int orders;
    switch (in->operation) {
        ARITHMETIC(PB_OP_ADD);
        ARITHMETIC(PB_OP_SUBTRACT);
        ARITHMETIC(PB_OP_MULTIPLY);
        ARITHMETIC(PB_OP_DIVIDE);
        ARITHMETIC(PB_OP_FLOOR_DIVIDE);
        ARITHMETIC(PB_OP_REMAINDER);
        ARITHMETIC(PB_OP_POWER);
        ARITHMETIC(PB_OP_MINIMUM);
        ARITHMETIC(PB_OP_MAXIMUM);
        ARITHMETIC(PB_OP_BIT_AND);
        ARITHMETIC(PB_OP_BIT_OR);
        ARITHMETIC(PB_OP_BIT_XOR);
        ARITHMETIC(PB_OP_SHIFT_LEFT);
        ARITHMETIC(PB_OP_SHIFT_RIGHT);
        ARITHMETIC(PB_OP_GCD);
        ARITHMETIC(PB_OP_BINOM);
        ARITHMETIC(PB_OP_POPCOUNT);
        ARITHMETIC(PB_OP_FACTORIAL);
        ARITHMETIC(PB_OP_NEGATE);
        ARITHMETIC(PB_OP_ABS);
    case PB_OP_NOTHING:
        return in + 1;
    case PB_OP_MOVE:
        pb_assign(&m->calc.heap, &r[in->out], pb_retain(r[in->x]));
        return in + 1;
    case PB_OP_COMPARE:
        orders = try_order(m, r[in->x], r[in->y], in->detail);
        if (orders)
            pb_assign(&m->calc.heap, &r[in->out], pb_small((orders & in->detail) != 0));
        return orders ? in + 1 : NULL;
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
    case PB_OP_LENGTH:
        if (in->y || !pb_is_array(r[in->x]))
            return NULL;
        pb_assign(&m->calc.heap, &r[in->out], pb_small(pb_object_of(r[in->x])->count));
        return in + 1;
    case PB_OP_RANGE_LENGTH:
        return try_range_length(m, r, in) ? in + 1 : NULL;
    case PB_OP_MARK_ANSWER:
        if (!pb_is_small(r[in->x]) && !pb_is_scalar(r[in->x]))
            return NULL;
        pb_assign(&m->calc.heap, &r[in->out], pb_retain(r[in->x]));
        return in + 1;
    case PB_OP_CHECK:
        return pb_numbers_pass(m->program, in) &&
                       (pb_is_small(r[in->x]) ||
                        (pb_is_scalar(r[in->x]) && in->detail != PB_CHECK_TURNS))
                   ? in + 1
                   : NULL;
    case PB_OP_JUMP:
        return code + in->jump;
    case PB_OP_JUMP_IF:
        return !pb_is_small(r[in->x]) ? NULL : r[in->x] ? code + in->jump : in + 1;
    case PB_OP_JUMP_UNLESS:
        return !pb_is_small(r[in->x]) ? NULL : r[in->x] ? in + 1 : code + in->jump;
    case PB_OP_JUMP_COMPARE:
        orders = try_order(m, r[in->x], r[in->y], in->detail);
        return !orders ? NULL : orders & in->detail ? code + in->jump : in + 1;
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

/* For an instruction that has no quick form. Returns false to halt. A run that may pause goes on as
 * far as such an instruction, so that those who wait on it find the journal filled in ahead. */
PB_ALWAYS_INLINE bool step_or_halt(pb_halt *halt, pb_machine *m)
{
    *halt = pb_has_reached_pause(m) ? PB_HALT_PAUSED : PB_HALT_REACHED;
    return *halt == PB_HALT_REACHED && !halts(m, pb_next_instruction(m)->operation) &&
           step_slowly(halt, m);
}

static pb_halt interpret(pb_machine *m)
{
    const pb_instruction *code = m->program->code.items;
    pb_value *registers = m->registers;
    for (pb_halt halt;;) {
        const pb_instruction *in = code + m->next;
        uint64_t steps = m->calc.steps + 1;
        for (const pb_instruction *next; (next = step_quickly(m, registers, code, in, &steps));
             steps++)
            in = next;
        m->calc.steps = steps;
        m->next = (uint32_t)(in - code);
        if (!step_or_halt(&halt, m))
            return halt;
    }
}

PB_ALWAYS_INLINE bool step(pb_halt *halt, pb_machine *m)
{
    const pb_instruction *code = m->program->code.items;
    m->calc.steps++;
    const pb_instruction *next =
        step_quickly(m, m->registers, code, code + m->next, &m->calc.steps);
    if (next)
        m->next = (uint32_t)(next - code);
    return next || step_or_halt(halt, m);
}

bool pb_machine_step(pb_halt *halt, pb_machine *m)
{
    return step(halt, m);
}

/* The interpreter takes one instruction at a time, wherever the machine code leaves off. */
__attribute__((noinline)) static pb_halt run_natively(pb_machine *m)
{
    const pb_instruction *code = m->program->code.items;
    if (!m->translation)
        m->translation = pb_native_attach(m->native, m);
    for (pb_halt halt;;) {
        pb_native_run(m->translation, m);
        const pb_instruction *in = code + m->next;
        if (!step(&halt, m))
            return halt;
        if (!pb_native_observe(m->translation, m, in))
            return PB_HALT_FAILED;
    }
}

pb_halt pb_machine_run(pb_machine *m)
{
    m->started = m->calc.steps;
    m->next_check = m->watch.next = m->started + FIRST_CHECK;
    m->watch.loop = NULL;
    return m->native && m->calc.arithmetic ? run_natively(m) : interpret(m);
}
