#include "endless/symbolic.h"

enum {
    INSTRUCTION_STEPS = 4,
    SPEND_INTERVAL = 1 << 14,
    MOST_TURNS = 256, /* of loops without a draw, on one path */
    LONGEST_SHIFT = 62,
    WIDEST_UNIFORM = 1 << 20,
};

bool pb_machine_after_prelude(pb_machine *m, const pb_run *run, pb_context *ctx)
{
    bool ok = pb_machine_init_for_states(m, run->program, &run->prelude, ctx);
    m->passes_places = true;
    return ok;
}

bool pb_symbolic_init(pb_symbolic *s, const pb_run *run, pb_context *ctx)
{
    const pb_program *program = run->program;
    *s = (pb_symbolic){0};
    pb_path_init(&s->path, ctx);
    for (size_t i = 0; i < program->code.count; i++)
        s->has_memo |= program->code.items[i].operation == PB_OP_RECALL;
    s->may_halt_at_loops = true;
    for (size_t reg = 1; reg < program->registers.count; reg++)
        s->may_halt_at_loops &= !program->registers.items[reg].varies ||
                                !pb_model_variable(program, (pb_register)reg).is_accumulator;
    return pb_machine_after_prelude(&s->machine, run, ctx);
}

void pb_symbolic_clear(pb_symbolic *s)
{
    pb_free(s->gains.items, s->path.polys.ctx);
    pb_outcomes_clear(&s->outcomes, &s->machine);
    pb_machine_clear(&s->machine);
    pb_path_clear(&s->path);
}

void pb_symbolic_begin(pb_symbolic *s, pb_phase phase)
{
    pb_machine *m = &s->machine;
    pb_path_begin(&s->path);
    s->gains.count = m->calls.count = m->saved.count = 0;
    s->last_split = 0;
    m->phase = phase;
    m->calc.fault = PB_NO_FAILURE;
    m->next_check = m->watch.next = UINT64_MAX;
    m->watch.loop = NULL;
    pb_drop_increments(m, 0);
}

bool pb_symbolic_number(pb_poly *number, pb_symbolic *s, pb_value value)
{
    *number = pb_is_term(value) ? pb_term_in(value) : 0;
    if (pb_is_term(value))
        return true;
    if (!pb_is_plain_number(value))
        return pb_refuse_value(&s->machine.calc, value, "a number");
    fmpq exact = {0, 1};
    pb_get_number(&exact, value);
    *number = pb_poly_constant(&s->path.polys, &exact);
    fmpq_clear(&exact);
    return true;
}

bool pb_symbolic_value(pb_value *value, pb_symbolic *s, pb_poly number)
{
    pb_heap *heap = &s->machine.calc.heap;
    if (pb_poly_is_constant(&s->path.polys, number))
        return pb_number_value(value, heap, pb_poly_offset(&s->path.polys, number));
    pb_object *term = pb_new_object(heap, PB_OBJECT_TERM, 0);
    if (!term)
        return false;
    term->low = number;
    *value = pb_object_value(term);
    return true;
}

bool pb_symbolic_set(pb_symbolic *s, pb_register reg, pb_poly number)
{
    pb_value value;
    if (!pb_symbolic_value(&value, s, number))
        return false;
    pb_set_register(&s->machine, reg, value);
    return true;
}

/* The first number with variables in the value, or 0. */
static pb_poly find_term(pb_symbolic *s, pb_value value)
{
    if (!pb_is_array(value))
        return pb_is_term(value) ? pb_term_in(value) : 0;
    const pb_object *array = pb_object_of(value);
    pb_poly found = 0;
    for (size_t i = 0; array->holds_objects && !found && i < array->count; i++) {
        found = find_term(s, array->items[i]);
        s->machine.calc.steps++;
    }
    return found;
}

bool pb_symbolic_require_plain(pb_symbolic *s, pb_value value)
{
    pb_poly term = find_term(s, value);
    return !term || pb_path_block(&s->path, PB_NEEDS_VALUES, term);
}

static bool compare(bool *holds, pb_symbolic *s, pb_value x, pb_value y, int orders)
{
    pb_poly left, right;
    if (pb_is_array(x) || pb_is_array(y))
        return pb_symbolic_require_plain(s, x) && pb_symbolic_require_plain(s, y) &&
               pb_test_order(holds, &s->machine.calc, x, y, orders);
    return pb_symbolic_number(&left, s, x) && pb_symbolic_number(&right, s, y) &&
           pb_path_test(holds, &s->path, pb_poly_subtract(&s->path.polys, left, right), orders);
}

bool pb_symbolic_truth(bool *holds, pb_symbolic *s, pb_value value)
{
    return pb_is_term(value) ? compare(holds, s, value, pb_small(0), PB_LESS | PB_GREATER)
                             : pb_truth(holds, &s->machine.calc, value);
}

static bool divide(pb_poly *result, pb_symbolic *s, pb_poly x, pb_poly y)
{
    pb_path *p = &s->path;
    bool is_positive, is_negative = false;
    if (!pb_path_test(&is_positive, p, y, PB_GREATER) ||
        (!is_positive && !pb_path_test(&is_negative, p, y, PB_LESS)))
        return false;
    if (!is_positive && !is_negative)
        return PB_COMPLAIN(&s->machine.calc, "division by zero");
    if (!pb_poly_is_constant(&p->polys, y))
        return pb_path_quotient(result, p, x, y, is_positive ? 1 : -1);
    *result = pb_poly_divide(&p->polys, x, y);
    return true;
}

static bool divide_whole(pb_poly *result, pb_symbolic *s, pb_poly x, pb_poly y, bool wants_rest)
{
    pb_poly_table *t = &s->path.polys;
    if (!pb_poly_is_constant(t, y))
        return pb_path_block(&s->path, PB_NEEDS_VALUES, y);
    if (!divide(result, s, x, y) || !pb_path_floor(result, &s->path, *result))
        return false;
    if (wants_rest)
        *result = pb_poly_subtract(t, x, pb_poly_multiply(t, *result, y));
    return true;
}

/* Shifts by a constant, and masks of the lowest bits. */
static bool work_on_bits(pb_poly *result, pb_symbolic *s, pb_operation operation, pb_poly x,
                         pb_poly y)
{
    pb_poly_table *t = &s->path.polys;
    if (!pb_poly_is_constant(t, y))
        return pb_path_block(&s->path, PB_NEEDS_VALUES, y);
    const fmpq *number = pb_poly_offset(t, y);
    slong k = fmpz_is_one(&number->den) && !COEFF_IS_MPZ(number->num) ? number->num : -1;
    bool masks = operation == PB_OP_BIT_AND;
    if (k < 0 || (masks ? (k & (k + 1)) != 0 : k > LONGEST_SHIFT) ||
        !pb_path_is_integer(&s->path, x))
        return pb_path_block(&s->path, PB_NEEDS_VALUES, x);
    pb_poly power = pb_poly_integer(t, masks ? k + 1 : (slong)1 << k);
    *result = pb_poly_multiply(t, x, power);
    return operation == PB_OP_SHIFT_LEFT || divide_whole(result, s, x, power, masks);
}

static bool calculate(pb_poly *result, pb_symbolic *s, pb_operation operation, pb_poly x, pb_poly y)
{
    pb_path *p = &s->path;
    pb_poly_table *t = &p->polys;
    pb_poly pair[] = {x, y};
    bool holds, ok = true;
    switch (operation) {
    case PB_OP_ADD:
    case PB_OP_MARK_ANSWER:
        *result = pb_poly_add(t, x, y);
        return true;
    case PB_OP_SUBTRACT:
        *result = pb_poly_subtract(t, x, y);
        return true;
    case PB_OP_NEGATE:
        *result = pb_poly_subtract(t, 0, x);
        return true;
    case PB_OP_MULTIPLY:
        *result = pb_poly_multiply(t, x, y);
        return true;
    case PB_OP_DIVIDE:
        return divide(result, s, x, y);
    case PB_OP_FLOOR_DIVIDE:
    case PB_OP_REMAINDER:
        return divide_whole(result, s, x, y, operation == PB_OP_REMAINDER);
    case PB_OP_POWER:
        return pb_path_power(result, p, x, y);
    case PB_OP_ABS:
        pair[1] = pb_poly_subtract(t, 0, x);
        /* fall through */
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        ok = pb_path_sort_pair(&holds, p, pair);
        *result = pair[operation != PB_OP_MINIMUM];
        return ok;
    case PB_OP_FLOOR:
        return pb_path_floor(result, p, x);
    case PB_OP_CEIL:
        ok = pb_path_floor(&x, p, pb_poly_subtract(t, 0, x));
        *result = pb_poly_subtract(t, 0, x);
        return ok;
    case PB_OP_BIT_AND:
    case PB_OP_SHIFT_LEFT:
    case PB_OP_SHIFT_RIGHT:
        return work_on_bits(result, s, operation, x, y);
    default:
        return pb_path_block(p, PB_NEEDS_VALUES, pb_poly_is_constant(t, x) ? y : x);
    }
}

static bool execute_arithmetic(pb_symbolic *s, const pb_instruction *in)
{
    pb_value x = s->machine.registers[in->x], y = s->machine.registers[in->y];
    pb_poly left, right = 0, result;
    if (pb_is_array(x) || pb_is_array(y))
        return pb_symbolic_require_plain(s, x) && pb_symbolic_require_plain(s, y);
    bool is_extreme = in->operation == PB_OP_MINIMUM || in->operation == PB_OP_MAXIMUM;
    return pb_symbolic_number(&left, s, x == PB_UNSET && is_extreme ? y : x) &&
           (pb_is_unary(in->operation) || pb_symbolic_number(&right, s, y)) &&
           calculate(&result, s, in->operation, left, right) && pb_symbolic_set(s, in->out, result);
}

/* Blocks the path unless the value is an array of numbers. */
static const pb_object *flat_array(pb_symbolic *s, pb_value value)
{
    const pb_object *array = pb_array_in(&s->machine, value);
    for (size_t i = 0; array && i < array->count; i++)
        if (pb_is_array(array->items[i]))
            array = pb_symbolic_require_plain(s, value) ? array : NULL;
    return array;
}

static bool execute_fold(pb_symbolic *s, const pb_instruction *in)
{
    static const pb_operation operations[] = {PB_OP_ADD, PB_OP_MULTIPLY, PB_OP_MINIMUM,
                                              PB_OP_MAXIMUM};
    pb_value x = s->machine.registers[in->x];
    bool searches = in->operation == PB_OP_CONTAINS, holds = false;
    const pb_object *array = flat_array(s, searches ? s->machine.registers[in->y] : x);
    pb_poly result = 0, item;
    size_t count = 0;
    for (size_t i = 0; array && i < array->count && !(searches && count); i++) {
        pb_value value = array->items[i];
        bool ok = searches                   ? compare(&holds, s, x, value, PB_EQUAL)
                  : in->detail > PB_FOLD_MAX ? pb_symbolic_truth(&holds, s, value)
                  : i == 0                   ? pb_symbolic_number(&result, s, value)
                                             : pb_symbolic_number(&item, s, value) &&
                                 calculate(&result, s, operations[in->detail], result, item);
        if (!ok)
            return false;
        count += holds;
    }
    if (array && (searches || in->detail > PB_FOLD_MAX))
        result = pb_poly_integer(&s->path.polys, in->detail == PB_FOLD_ANY   ? count > 0
                                                 : in->detail == PB_FOLD_ALL ? count == array->count
                                                                             : (slong)count);
    return array && pb_symbolic_set(s, in->out, result);
}

/* Moves an item down to its place among the sorted ones before it. */
static bool sink(pb_symbolic *s, pb_object *array, size_t at)
{
    bool was_sorted = false;
    for (; at > 0 && !was_sorted; at--) {
        pb_value *items = &array->items[at - 1], value;
        pb_poly pair[2];
        if (!pb_symbolic_number(&pair[0], s, items[0]) ||
            !pb_symbolic_number(&pair[1], s, items[1]) ||
            !pb_path_sort_pair(&was_sorted, &s->path, pair))
            return false;
        for (size_t k = 0; k < 2; k++) {
            if (!pb_symbolic_value(&value, s, pair[k]))
                return false;
            pb_admit_item(array, value);
            pb_assign(&s->machine.calc.heap, &items[k], value);
        }
    }
    return true;
}

static bool execute_sort(pb_symbolic *s, const pb_instruction *in)
{
    pb_machine *m = &s->machine;
    bool inserts = in->operation == PB_OP_INSERT;
    pb_value x = m->registers[in->x], list = inserts ? m->registers[in->out] : x;
    if (!flat_array(s, list) || (inserts && pb_is_array(x) && !pb_symbolic_require_plain(s, x)))
        return false;
    pb_set_register(m, in->out, pb_retain(list));
    pb_object *array = pb_own_array(&m->calc.heap, &m->registers[in->out], inserts);
    if (array && inserts)
        pb_append_item(array, pb_retain(x));
    for (size_t at = array && inserts ? array->count - 1 : 1; array && at < array->count; at++)
        if (!sink(s, array, at))
            return false;
    return array != NULL;
}

static bool execute_membership(pb_symbolic *s, const pb_instruction *in)
{
    pb_machine *m = &s->machine;
    pb_value item = m->registers[in->x], first = pb_operand(m, in, 0), step = pb_operand(m, in, 2);
    pb_poly number, start, rest;
    bool holds;
    if (!pb_symbolic_require_plain(s, step) || !pb_symbolic_number(&number, s, item) ||
        !pb_symbolic_number(&start, s, first) || !pb_symbolic_number(&rest, s, step))
        return false;
    int onward = fmpq_sgn(pb_poly_offset(&s->path.polys, rest)) > 0 ? PB_GREATER : PB_LESS;
    if (!divide_whole(&rest, s, pb_poly_subtract(&s->path.polys, number, start), rest, true) ||
        !pb_path_test(&holds, &s->path, rest, PB_EQUAL) ||
        (holds && !compare(&holds, s, item, first, onward | PB_EQUAL)) ||
        (holds && !compare(&holds, s, pb_operand(m, in, 1), item, onward | PB_EQUAL)))
        return false;
    pb_set_register(m, in->out, pb_small(holds));
    return true;
}

static bool execute_test(bool *holds, pb_symbolic *s, const pb_instruction *in)
{
    pb_value *r = s->machine.registers;
    bool counts_up = in->operation == PB_OP_COUNT_UP;
    pb_poly counter;
    switch (in->operation) {
    case PB_OP_JUMP_IF:
        return pb_symbolic_truth(holds, s, r[in->x]);
    case PB_OP_JUMP_UNLESS:
        return compare(holds, s, r[in->x], pb_small(0), PB_EQUAL);
    case PB_OP_COUNT_UP:
    case PB_OP_COUNT_DOWN:
        return pb_symbolic_number(&counter, s, r[in->out]) &&
               pb_symbolic_set(s, in->out,
                               pb_poly_add(&s->path.polys, counter,
                                           pb_poly_integer(&s->path.polys, counts_up ? 1 : -1))) &&
               compare(holds, s, r[in->out], counts_up ? r[in->y] : pb_small(0),
                       counts_up ? PB_LESS | PB_EQUAL : PB_GREATER);
    default:
        return compare(holds, s, r[in->x], r[in->y], in->detail);
    }
}

static bool execute_control(pb_symbolic *s, const pb_instruction *in)
{
    bool holds;
    if (!execute_test(&holds, s, in))
        return false;
    if (in->operation == PB_OP_COMPARE)
        pb_set_register(&s->machine, in->out, pb_small(holds));
    s->machine.next = holds && in->operation != PB_OP_COMPARE ? in->jump : s->machine.next + 1;
    return true;
}

static bool step_plainly(pb_symbolic *s)
{
    pb_halt halt;
    return pb_machine_step(&halt, &s->machine);
}

/* The machine finds the cell, and logs 1 in place of an amount with variables. */
static bool execute_increment(pb_symbolic *s, const pb_instruction *in)
{
    pb_machine *m = &s->machine;
    pb_value amount = m->registers[in->x];
    pb_poly factor = pb_is_term(amount) ? pb_term_in(amount) : pb_poly_integer(&s->path.polys, 1);
    m->registers[in->x] = pb_is_term(amount) ? pb_small(1) : amount;
    bool ok = step_plainly(s);
    m->registers[in->x] = amount;
    for (size_t i = 0; ok && i < m->increments.count; i++) {
        const pb_increment *logged = &m->increments.items[i];
        pb_gain gain = {logged->cell, pb_poly_combine(&s->path.polys, 0, &logged->amount, factor)};
        ok = PB_PUSH(s->gains, gain, s->path.polys.ctx);
    }
    pb_drop_increments(m, 0);
    return ok;
}

static pb_poly find_used_term(pb_symbolic *s, pb_register reg, pb_use use, bool moves_values)
{
    bool is_safe = use == PB_UNUSED || (moves_values && (use == PB_CARRIED || use == PB_MEASURED));
    return is_safe ? 0 : find_term(s, s->machine.registers[reg]);
}

/* A number with variables that the instruction would look into, or 0. */
static pb_poly find_obstacle(pb_symbolic *s, const pb_instruction *in)
{
    const pb_opcode *op = &pb_opcodes[in->operation];
    const pb_program *program = s->machine.program;
    /* A memoised function would keep what it returned on one path for all. */
    bool moves_values = op->family != PB_FAMILY_ARITHMETIC && op->family != PB_FAMILY_FOLD &&
                        op->family != PB_FAMILY_ALGEBRA && op->family != PB_FAMILY_MEMO &&
                        !(in->operation == PB_OP_CALL && s->has_memo);
    bool looks_at_out = op->traits & PB_UPDATES && op->x != PB_CARRIED;
    pb_poly found = find_used_term(s, in->y, op->y, moves_values);
    for (size_t i = 0; !found && i < pb_list_count(program, in->list); i++)
        found = find_used_term(s, pb_list_items(program, in->list)[i], op->list, moves_values);
    if (!found)
        found = find_used_term(s, in->x, pb_use_of_x(in), moves_values);
    return found || !looks_at_out ? found : find_term(s, s->machine.registers[in->out]);
}

static pb_poly length_of(pb_symbolic *s, pb_value list)
{
    return pb_is_term(list)
               ? pb_term_in(list)
               : pb_poly_integer(&s->path.polys, pb_is_array(list) ? pb_object_of(list)->count : 0);
}

/* The length of the list that the instruction makes, or measures, if that has variables; or 0. */
static pb_poly find_length(pb_symbolic *s, const pb_instruction *in)
{
    pb_poly_table *t = &s->path.polys;
    const pb_machine *m = &s->machine;
    pb_poly length = 0;
    if (in->operation == PB_OP_APPEND || in->operation == PB_OP_INSERT)
        length = pb_poly_add(t, length_of(s, m->registers[in->out]), pb_poly_integer(t, 1));
    if ((in->operation == PB_OP_LENGTH && !in->y) || in->operation == PB_OP_SORT ||
        in->operation == PB_OP_REVERSE)
        length = length_of(s, m->registers[in->x]);
    for (size_t i = 0; in->operation == PB_OP_CONCAT && i < pb_operand_count(m, in); i++)
        length = pb_poly_add(t, length, length_of(s, pb_operand(m, in, i)));
    return pb_poly_is_constant(t, length) ? 0 : length;
}

static bool step(pb_symbolic *s, const pb_instruction *in)
{
    pb_poly length = s->has_lengths ? find_length(s, in) : 0;
    if (length) {
        s->machine.next++;
        return pb_symbolic_set(s, in->out, length);
    }
    pb_poly obstacle = find_obstacle(s, in);
    pb_operation operation = in->operation;
    pb_family family = pb_opcodes[operation].family;
    if (!obstacle)
        return operation == PB_OP_INCREMENT ? execute_increment(s, in) : step_plainly(s);
    if (family == PB_FAMILY_CONTROL && operation != PB_OP_CALL)
        return execute_control(s, in);
    bool ok =
        family == PB_FAMILY_ARITHMETIC                         ? execute_arithmetic(s, in)
        : family == PB_FAMILY_FOLD                             ? execute_fold(s, in)
        : operation == PB_OP_SORT || operation == PB_OP_INSERT ? execute_sort(s, in)
        : operation == PB_OP_RANGE_CONTAINS
            ? execute_membership(s, in)
            : (operation == PB_OP_CHECK && in->detail == PB_CHECK_TURNS &&
               pb_is_term(s->machine.registers[in->x]) && pb_path_is_integer(&s->path, obstacle)) ||
                  pb_path_block(&s->path, PB_NEEDS_VALUES, obstacle);
    s->machine.next += ok;
    return ok;
}

bool pb_symbolic_run(pb_symbolic *s)
{
    pb_machine *m = &s->machine;
    for (size_t turns = 0; !pb_failed(m->calc.heap.ctx);) {
        const pb_instruction *in = pb_next_instruction(m);
        if (pb_opcodes[in->operation].family == PB_FAMILY_HALT &&
            (in->operation != PB_OP_PLACE || (s->halts_at_places && in->place)))
            return true;
        if (in->operation == PB_OP_LOOP && in->place &&
            (s->halts_at_loops ||
             (s->may_halt_at_loops && ++turns > (s->path.splits ? 2 : (size_t)MOST_TURNS))))
            return true;
        m->calc.steps += INSTRUCTION_STEPS;
        size_t splits = s->path.splits;
        uint32_t at = m->next;
        if (!step(s, in) || (m->calc.steps - m->spent >= SPEND_INTERVAL && !pb_machine_spend(m)))
            return false;
        if (s->path.splits > splits)
            s->last_split = 2 * at + s->path.choices.items[s->path.splits - 1];
    }
    return false;
}

static bool is_shifted_range(const pb_machine *m, const pb_instruction *in)
{
    return in->operation == PB_OP_UNIFORM &&
           (pb_is_term(m->registers[in->x]) || pb_is_term(m->registers[in->y]) ||
            (in->list && pb_is_term(pb_operand(m, in, 0))));
}

/* Its outcomes are listed as their distances from the least. */
static bool find_shifted_range(pb_symbolic *s, const pb_instruction *in)
{
    pb_poly_table *t = &s->path.polys;
    pb_poly low, high;
    if (!pb_symbolic_number(&low, s, s->machine.registers[in->x]) ||
        !pb_symbolic_number(&high, s, s->machine.registers[in->y]))
        return false;
    pb_poly span = pb_poly_subtract(t, high, low);
    const fmpq *width = pb_poly_offset(t, span);
    if (!pb_poly_is_constant(t, span))
        return pb_path_block(&s->path, PB_NEEDS_VALUES, span);
    if (!pb_path_is_integer(&s->path, low) || !fmpz_is_one(&width->den) || fmpq_sgn(width) < 0 ||
        fmpq_cmp_ui(width, WIDEST_UNIFORM) > 0) {
        pb_value base = in->list ? pb_operand(&s->machine, in, 0) : 0;
        return pb_path_block(&s->path, PB_NEEDS_VALUES, pb_is_term(base) ? pb_term_in(base) : low);
    }
    pb_outcomes_clear(&s->outcomes, &s->machine);
    s->outcomes = (pb_outcomes){(size_t)width->num + 1, width->num + 1, .is_range = true};
    return true;
}

bool pb_symbolic_find_outcomes(pb_symbolic *s)
{
    pb_machine *m = &s->machine;
    const pb_instruction *in = pb_next_instruction(m);
    if (is_shifted_range(m, in))
        return find_shifted_range(s, in);
    bool selects = pb_opcodes[in->operation].gives == PB_GIVES_ITEM;
    for (size_t i = 0; i < pb_operand_count(m, in); i++)
        if (!pb_symbolic_require_plain(s, pb_operand(m, in, i)))
            return false;
    return (selects || pb_symbolic_require_plain(s, m->registers[in->x])) &&
           (in->operation != PB_OP_HYPERGEOMETRIC ||
            pb_symbolic_require_plain(s, pb_operand(m, in, 0))) &&
           pb_symbolic_require_plain(s, m->registers[in->y]) && pb_find_outcomes(&s->outcomes, m);
}

bool pb_symbolic_take_outcome(pb_symbolic *s, size_t outcome)
{
    pb_machine *m = &s->machine;
    pb_poly_table *t = &s->path.polys;
    const pb_instruction *in = &m->program->code.items[m->next++];
    if (!is_shifted_range(m, in)) {
        pb_set_register(m, in->out, pb_retain(pb_outcome_value(&s->outcomes, outcome)));
        return true;
    }
    bool subtracts = in->detail == PB_UNIFORM_SUBTRACTED;
    pb_poly end, base = 0;
    if (!pb_symbolic_number(&end, s, m->registers[subtracts ? in->y : in->x]) ||
        (in->list && !pb_symbolic_number(&base, s, pb_operand(m, in, 0))))
        return false;
    pb_poly least = pb_poly_combine(t, base, &(fmpq){subtracts ? -1 : 1, 1}, end);
    return pb_symbolic_set(s, in->out, pb_poly_add(t, least, pb_poly_integer(t, (slong)outcome)));
}
