/* Declarations, assignments, and increments of accumulators. */
#include "model/compile/compiler.h"

pb_register pb_declare(pb_compiler *c, const pb_node *binding, pb_dimensions dimensions)
{
    const pb_symbol *symbol = binding->symbol;
    pb_register reg = symbol->top_level ? symbol->reg : pb_new_register(c, binding, dimensions);
    pb_name_register(c, binding, reg);
    pb_set_dimensions(c, reg, dimensions);
    return reg;
}

static int index_count(const pb_compiler *c, const pb_instruction *access)
{
    return access->y ? (int)pb_list_count(c->program, access->list) + 1 : 0;
}

static void check_dimensions(pb_compiler *c, const pb_node *target, pb_dimensions kept,
                             pb_register value)
{
    pb_dimensions given = pb_dimensions_of(c, value);
    if ((kept.exact && given.count > kept.count) || (given.exact && given.count < kept.count))
        pb_script_report(c->ctx, PB_BAD_MODEL, c->script, target->span,
                         "%.*s cannot change its number of dimensions, from %s%d to %s%d",
                         PB_SPELLING(c->script, target->span), kept.exact ? "" : "at least ",
                         kept.count, given.exact ? "" : "at least ", given.count);
    else if (kept.exact && !given.exact)
        pb_emit_check(c, target,
                      given.likely && given.count == kept.count ? PB_CHECK_IF_USED
                                                                : PB_CHECK_DIMENSIONS,
                      value, pb_integer(c, kept.count));
    else if (kept.count && !given.count)
        pb_emit_check(c, target, PB_CHECK_ARRAY, value, 0);
}

void pb_emit_store(pb_compiler *c, const pb_node *target, const pb_symbol *symbol,
                   pb_instruction store, pb_register value)
{
    pb_dimensions kept = pb_deeper(pb_dimensions_of(c, symbol->reg), -index_count(c, &store));
    check_dimensions(c, target, kept, value);
    store.operation = PB_OP_STORE;
    store.out = symbol->reg;
    store.x = value;
    if (store.y)
        pb_emit(c, target, store);
    else
        pb_emit_move(c, target, symbol->reg, value);
    pb_emit_forgetting(c, target, symbol);
}

static pb_register compile_amount(pb_compiler *c, const pb_node *parent, const pb_node *amount)
{
    if (!pb_is_uniform(amount))
        return pb_compile_operand(c, parent, amount);
    return pb_emit_value(c, amount, pb_prepare_uniform(c, amount, PB_UNIFORM_ACCUMULATED),
                         PB_NUMBER);
}

static void emit_increment(pb_compiler *c, const pb_node *node, const pb_node *target,
                           pb_register amount)
{
    const pb_symbol *accumulator = pb_root_symbol(target);
    pb_instruction increment = pb_compile_indices(c, node, target);
    increment.operation = PB_OP_INCREMENT;
    increment.detail =
        accumulator->averaged ? (int32_t)accumulator->accumulator : PB_UNSEEN_ACCUMULATOR;
    increment.out = accumulator->reg;
    increment.x = amount;
    pb_emit(c, target, increment);
    pb_emit_forgetting(c, target, accumulator);
}

void pb_compile_declaration(pb_compiler *c, const pb_node *node)
{
    const pb_node *binding = pb_last_child(node), *initial = node->child[node->count - 2];
    const pb_symbol *symbol = binding->symbol;
    size_t depth = c->stack.count, levels = node->count - 2;
    if (symbol->is_accumulator && node->late && !levels) {
        pb_register amount = compile_amount(c, initial, initial);
        pb_emit_move(c, node, pb_declare(c, binding, PB_NUMBER), pb_integer(c, 0));
        emit_increment(c, node, binding, amount);
        return;
    }
    for (size_t i = 0; i < 2 * levels; i++)
        pb_push_operand(c, pb_compile_operand(c, node, node->child[i / 2]->child[i % 2]));
    pb_register value = pb_compile_value(c, initial);
    if (levels) {
        pb_instruction fill = {.operation = PB_OP_FILL, .x = value, .list = pb_pop_list(c, depth)};
        value = pb_emit_value(c, node, fill, pb_deeper(pb_dimensions_of(c, value), (int)levels));
    }
    pb_emit_move(c, node, pb_declare(c, binding, pb_dimensions_of(c, value)), value);
}

void pb_push_unpacked(pb_compiler *c, const pb_node *node, pb_register list, size_t count)
{
    pb_emit_check(c, node, PB_CHECK_UNPACKING, list, pb_integer(c, (int64_t)count));
    for (size_t i = 0; i < count; i++) {
        pb_instruction item = {
            .operation = PB_OP_ITEM, .x = list, .y = pb_integer(c, (int64_t)i + 1)};
        pb_push_operand(c, pb_emit_value(c, node, item, pb_deeper(pb_dimensions_of(c, list), -1)));
    }
}

/* Pushes a value for each target, in registers that writing the targets cannot change. */
static void push_values(pb_compiler *c, const pb_node *node)
{
    const pb_node *values = node->child[0], *targets = node->child[1];
    if (values->count == targets->count) {
        for (size_t i = 0; i < values->count; i++) {
            pb_register value = pb_compile_value(c, values->child[i]);
            bool stored_at_once = values->count == 1 && !(targets->effects & PB_WRITES);
            pb_push_operand(c, stored_at_once ? value : pb_hold(c, node, values->child[i], value));
        }
        return;
    }
    pb_push_unpacked(c, node, pb_compile_value(c, values->child[0]), targets->count);
}

/* A process keeps the code that its certificates were made with. */
static bool resizes(const pb_compiler *c, const pb_node *value)
{
    if (!c->program->tree.is_of_solver)
        return pb_calls(value, PB_BUILTIN_CONCAT, 0) && !value->effects;
    return pb_calls(value, PB_BUILTIN_CONCAT, 0) || value->kind == PB_NODE_SLICE;
}

/* In `a[i] = concat(a[i], ...)` and `a[i] = a[i][1..k]` the row is taken out of the array, so that
 * it can grow or shrink in place. */
static bool compile_resizing(pb_compiler *c, const pb_node *node, const pb_node *value,
                             const pb_node *target)
{
    if (target->kind != PB_NODE_INDEX || !resizes(c, value) ||
        !pb_same_value(value->child[0], target))
        return false;
    const pb_symbol *symbol = pb_root_symbol(target);
    pb_register resized = pb_compile_value(c, value);
    if (pb_failed(c->ctx))
        return true;
    pb_instruction resize = c->program->code.items[--c->program->code.count];
    c->program->origins.count--;
    pb_instruction store = pb_compile_indices(c, target, target);
    store.operation = PB_OP_STORE;
    store.out = symbol->reg;
    store.x = pb_integer(c, 0);
    pb_emit(c, target, store);
    resize.out = resize.x ? resize.x : pb_list_items(c->program, resize.list)[0];
    pb_emit(c, value, resize);
    pb_set_dimensions(c, resize.out, pb_dimensions_of(c, resized));
    pb_emit_store(c, target, symbol, store, resize.out);
    pb_emit_drop(c, node, resize.out);
    return true;
}

void pb_compile_assignment(pb_compiler *c, const pb_node *node)
{
    const pb_node *targets = node->child[1], *first = targets->child[0];
    if (targets->count == 1 && node->late && pb_root_symbol(first)->is_accumulator) {
        emit_increment(c, node, first, pb_compile_value(c, node->child[0]->child[0]));
        return;
    }
    if (targets->count == 1 && compile_resizing(c, node, node->child[0]->child[0], first))
        return;
    size_t values = c->stack.count, indices = values + targets->count;
    push_values(c, node);
    for (size_t i = 0; i < targets->count; i++) {
        const pb_node *target = targets->child[i];
        pb_instruction store = pb_compile_indices(c, targets->count > 1 ? node : target, target);
        pb_push_operand(c, store.y);
        pb_push_operand(c, (pb_register)store.list);
    }
    for (size_t i = 0; i < targets->count && !pb_failed(c->ctx); i++) {
        const pb_node *target = targets->child[i];
        pb_register value = c->stack.items[values + i];
        const pb_register *access = c->stack.items + indices + 2 * i;
        if (target->kind == PB_NODE_BINDING)
            pb_emit_move(c, target, pb_declare(c, target, pb_dimensions_of(c, value)), value);
        else
            pb_emit_store(c, target, pb_root_symbol(target),
                          (pb_instruction){.y = access[0], .list = (pb_list)access[1]}, value);
    }
    c->stack.count = values;
}

static pb_register load_target(pb_compiler *c, const pb_node *target, pb_instruction access)
{
    access.operation = PB_OP_INDEX;
    access.x = pb_variable(c, pb_index_count(target) ? target->child[0] : target);
    return access.y ? pb_emit_value(c, target, access, PB_NUMBER) : access.x;
}

/* The old element is wiped before the draw, so that states which differ only in it share ranges. */
static void compile_shift(pb_compiler *c, const pb_node *node, pb_uniform_use use)
{
    const pb_node *call = node->child[0], *target = node->child[1];
    const pb_symbol *symbol = pb_root_symbol(target);
    pb_instruction uniform = pb_prepare_uniform(c, call, use);
    pb_instruction access = pb_compile_indices(c, target, target);
    pb_register base = load_target(c, target, access);
    if (access.y)
        pb_emit_store(c, target, symbol, access, pb_integer(c, 0));
    pb_emit_store(c, target, symbol, access, pb_emit_shifted(c, call, uniform, base));
}

void pb_compile_update(pb_compiler *c, const pb_node *node)
{
    const pb_node *value = node->child[0], *target = node->child[1];
    const pb_symbol *symbol = pb_root_symbol(target);
    pb_operation operation = (pb_operation)node->detail;
    bool adds = operation == PB_OP_ADD, subtracts = operation == PB_OP_SUBTRACT;
    if (pb_deeper(pb_dimensions_of(c, symbol->reg), -(int)pb_index_count(target)).count) {
        pb_script_report(c->ctx, PB_BAD_MODEL, c->script, target->span,
                         "%.*s is an array, and arithmetic needs a number%s",
                         PB_SPELLING(c->script, target->span), adds ? "; concat joins arrays" : "");
    } else if (symbol->is_accumulator && node->late) {
        pb_register amount = compile_amount(c, target, value);
        emit_increment(c, target, target,
                       adds ? amount : pb_emit_number(c, node, PB_OP_NEGATE, amount, 0));
    } else if ((adds || subtracts) && pb_is_uniform(value) && !target->effects) {
        compile_shift(c, node, adds ? PB_UNIFORM_ADDED : PB_UNIFORM_SUBTRACTED);
    } else {
        pb_register amount = pb_compile_operand(c, target, value);
        pb_instruction access = pb_compile_indices(c, target, target);
        pb_register old = load_target(c, target, access);
        pb_emit_store(c, target, symbol, access, pb_emit_number(c, node, operation, old, amount));
    }
}
