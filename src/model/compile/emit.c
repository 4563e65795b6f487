/* Instructions, labels and registers. */
#include "model/compile/compiler.h"
#include "model/limits.h"
#include "model/values/calculator.h"

enum { LARGEST_FOLDED_EXPONENT = 64 };

uint32_t pb_here(const pb_compiler *c)
{
    return (uint32_t)c->program->code.count;
}

void pb_emit(pb_compiler *c, const pb_node *node, pb_instruction instruction)
{
    if (pb_failed(c->ctx))
        return;
    if (pb_here(c) == PB_MAX_INSTRUCTIONS)
        pb_script_report(c->ctx, PB_LIMIT_SIZE, c->script, node->span,
                         "with its functions written out, the model passes the limit of %d "
                         "instructions",
                         PB_MAX_INSTRUCTIONS);
    else if (PB_PUSH(c->program->origins, node, c->ctx))
        (void)PB_PUSH(c->program->code, instruction, c->ctx);
}

void pb_emit_jump(pb_compiler *c, const pb_node *node, pb_label *label, pb_instruction instruction)
{
    instruction.jump = label->pending;
    pb_emit(c, node, instruction);
    label->pending = pb_here(c);
}

void pb_emit_goto(pb_compiler *c, const pb_node *node, pb_label *label)
{
    pb_emit_jump(c, node, label, (pb_instruction){.operation = PB_OP_JUMP});
}

void pb_bind(pb_compiler *c, pb_label *label)
{
    while (label->pending && !pb_failed(c->ctx)) {
        pb_instruction *jump = &c->program->code.items[label->pending - 1];
        label->pending = jump->jump;
        jump->jump = c->last_label = pb_here(c);
    }
}

void pb_emit_check(pb_compiler *c, const pb_node *node, pb_check check, pb_register x,
                   pb_register y)
{
    pb_emit(c, node, (pb_instruction){.operation = PB_OP_CHECK, .detail = check, .x = x, .y = y});
}

pb_register pb_new_register(pb_compiler *c, const pb_node *node, pb_dimensions dimensions)
{
    pb_register_info info = {.node = node, .dimensions = dimensions};
    if (pb_failed(c->ctx) || !PB_PUSH(c->program->registers, info, c->ctx))
        return 0;
    return (pb_register)c->program->registers.count - 1;
}

pb_register pb_constant_of_kind(pb_compiler *c, pb_value value, pb_kind kind)
{
    if (pb_failed(c->ctx) || !PB_PUSH(c->program->constant_kinds, kind, c->ctx) ||
        !PB_PUSH(c->program->constants, value, c->ctx))
        return 0;
    return -(pb_register)c->program->constants.count;
}

pb_register pb_constant(pb_compiler *c, pb_value value)
{
    bool is_fraction = pb_is_plain_number(value) && !pb_is_integer(value);
    return pb_constant_of_kind(c, value, is_fraction ? PB_KIND_FRACTION : PB_KIND_INTEGER);
}

pb_kind pb_constant_kind(const pb_compiler *c, pb_register reg)
{
    return reg < 0 ? c->program->constant_kinds.items[-reg - 1] : PB_KIND_INTEGER;
}

pb_register pb_integer(pb_compiler *c, int64_t number)
{
    return pb_constant(c, pb_small(number));
}

pb_value pb_constant_in(const pb_compiler *c, pb_register reg)
{
    return reg < 0 ? c->program->constants.items[-reg - 1] : PB_UNSET;
}

pb_dimensions pb_deeper(pb_dimensions dimensions, int levels)
{
    dimensions.count += levels;
    return dimensions.count < 0 ? PB_ANY_VALUE : dimensions;
}

pb_dimensions pb_either(pb_dimensions a, pb_dimensions b)
{
    bool agree = a.count == b.count && (a.exact || a.likely) && (b.exact || b.likely);
    return (pb_dimensions){PB_MIN(a.count, b.count), agree && a.exact && b.exact, agree};
}

static pb_dimensions dimensions_of_value(pb_value value)
{
    if (!pb_is_array(value))
        return PB_NUMBER;
    const pb_object *array = pb_object_of(value);
    pb_dimensions items = array->count ? dimensions_of_value(array->items[0]) : PB_ANY_VALUE;
    for (size_t i = 1; array->holds_objects && i < array->count; i++)
        items = pb_either(items, dimensions_of_value(array->items[i]));
    return pb_deeper(items, 1);
}

pb_dimensions pb_dimensions_of(const pb_compiler *c, pb_register reg)
{
    return reg < 0 ? dimensions_of_value(pb_constant_in(c, reg))
                   : c->program->registers.items[reg].dimensions;
}

void pb_set_dimensions(pb_compiler *c, pb_register reg, pb_dimensions dimensions)
{
    if (reg > 0)
        c->program->registers.items[reg].dimensions = dimensions;
}

void pb_push_operand(pb_compiler *c, pb_register reg)
{
    (void)PB_PUSH(c->stack, reg, c->ctx);
}

pb_list pb_pop_list(pb_compiler *c, size_t depth)
{
    size_t count = c->stack.count - PB_MIN(depth, c->stack.count);
    c->stack.count -= count;
    if (!count || !PB_RESERVE(c->program->operands, count + 1, c->ctx))
        return 0;
    pb_list list = (pb_list)c->program->operands.count;
    pb_register *operands = c->program->operands.items + list;
    operands[0] = (pb_register)count;
    for (size_t i = 0; i < count; i++)
        operands[i + 1] = c->stack.items[depth + i];
    c->program->operands.count += count + 1;
    return list;
}

pb_register pb_emit_value(pb_compiler *c, const pb_node *node, pb_instruction instruction,
                          pb_dimensions dimensions)
{
    instruction.out = pb_new_register(c, node, dimensions);
    c->program->registers.items[instruction.out].set_once = instruction.out != 0;
    pb_emit(c, node, instruction);
    return instruction.out;
}

/* Arithmetic on short constants with a short result. A fault is left for the run to meet. */
static pb_value fold(const pb_compiler *c, pb_operation operation, pb_value x, pb_value y)
{
    bool binary = operation >= PB_OP_ADD && operation <= PB_OP_POWER && pb_is_short(y);
    if (!pb_is_short(x) || !(binary || operation == PB_OP_NEGATE) ||
        (operation == PB_OP_POWER && (y < 0 || y > pb_small(LARGEST_FOLDED_EXPONENT))))
        return PB_UNSET;
    pb_calculator calculator = {.heap.ctx = c->ctx};
    pb_value result;
    bool folded =
        pb_calculate_exactly(&result, &calculator, operation, x, y) && pb_is_short(result);
    pb_heap_clear(&calculator.heap);
    return folded ? result : PB_UNSET;
}

/* Whether floats may give something else than the rounded result of the exact operation. */
static bool rounds_twice(pb_operation operation, pb_value x, pb_value y)
{
    const pb_value longest = pb_small(1 << 24);
    if (operation == PB_OP_DIVIDE && pb_is_small(x | y))
        return x > longest || x < -longest || y > longest || y < -longest;
    return operation != PB_OP_NEGATE && !pb_is_small(x | y);
}

pb_register pb_emit_number(pb_compiler *c, const pb_node *node, pb_operation operation,
                           pb_register x, pb_register y)
{
    pb_value left = pb_constant_in(c, x), right = pb_constant_in(c, y);
    bool may_be_rounded = c->program->is_as_written && (c->mode == PB_IN_OUTPUT || !node->late);
    pb_value folded = may_be_rounded && rounds_twice(operation, left, right)
                          ? PB_UNSET
                          : fold(c, operation, left, right);
    bool is_fraction =
        operation == PB_OP_DIVIDE ||
        (operation == PB_OP_POWER && pb_may_be_negative(node->child[1])) ||
        (operation != PB_OP_FLOOR_DIVIDE && (pb_constant_kind(c, x) || pb_constant_kind(c, y)));
    if (folded != PB_UNSET)
        return pb_constant_of_kind(c, folded, is_fraction ? PB_KIND_FRACTION : PB_KIND_INTEGER);
    return pb_emit_value(c, node, (pb_instruction){.operation = operation, .x = x, .y = y},
                         PB_NUMBER);
}

void pb_emit_move(pb_compiler *c, const pb_node *node, pb_register to, pb_register from)
{
    pb_program *program = c->program;
    /* The instruction that has just made the value can put it in place itself. */
    if (from > 0 && program->registers.items[from].set_once && c->last_label != pb_here(c) &&
        !pb_failed(c->ctx) && program->code.items[pb_here(c) - 1].out == from)
        program->code.items[pb_here(c) - 1].out = to;
    else
        pb_emit(c, node, (pb_instruction){.operation = PB_OP_MOVE, .out = to, .x = from});
}

pb_register pb_copy(pb_compiler *c, const pb_node *node, pb_register from)
{
    pb_register copy = pb_new_register(c, node, pb_dimensions_of(c, from));
    pb_emit_move(c, node, copy, from);
    return copy;
}

pb_register pb_hold(pb_compiler *c, const pb_node *during, const pb_node *operand, pb_register reg)
{
    if (reg <= 0)
        return reg;
    pb_register_info *info = &c->program->registers.items[reg];
    info->set_once = false;
    const pb_symbol *symbol = info->symbol;
    bool is_statement = during->kind >= PB_NODE_BLOCK && during->kind != PB_NODE_UPDATE &&
                        (during->kind != PB_NODE_ASSIGN || during->child[1]->count > 1);
    bool may_change = symbol && symbol->assigned &&
                      (symbol->top_level ? during->effects & PB_WRITES : is_statement);
    /* A copy of an array that no late code writes would only swell the states. */
    if (may_change && symbol->top_level && !symbol->varies && operand->late)
        return reg;
    return may_change ? pb_copy(c, during, reg) : reg;
}

void pb_emit_drop(pb_compiler *c, const pb_node *node, pb_register copy)
{
    pb_dimensions dimensions = pb_dimensions_of(c, copy);
    if (copy > 0 && (dimensions.count || !dimensions.exact))
        pb_emit_move(c, node, copy, 0);
}
