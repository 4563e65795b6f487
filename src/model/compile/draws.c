/* Draws and decisions that are more than one instruction with the call's arguments. */
#include "model/compile/compiler.h"

bool pb_is_uniform(const pb_node *node)
{
    return pb_calls(node, PB_BUILTIN_OPERATION, PB_OP_UNIFORM);
}

pb_instruction pb_prepare_uniform(pb_compiler *c, const pb_node *call, pb_uniform_use use)
{
    pb_instruction uniform = {.operation = PB_OP_UNIFORM, .detail = use};
    uniform.x = pb_compile_operand(c, call, call->child[0]);
    uniform.y = pb_compile_value(c, call->child[1]);
    return uniform;
}

/* With the base inside the draw, the outcomes are a range that other states' ranges overlap. */
pb_register pb_emit_shifted(pb_compiler *c, const pb_node *call, pb_instruction uniform,
                            pb_register base)
{
    size_t depth = c->stack.count;
    pb_push_operand(c, base);
    uniform.list = pb_pop_list(c, depth);
    return pb_emit_value(c, call, uniform, PB_NUMBER);
}

pb_register pb_compile_hypergeometric(pb_compiler *c, const pb_node *call)
{
    pb_instruction draw = {.operation = PB_OP_HYPERGEOMETRIC};
    draw.x = pb_compile_operand(c, call, call->child[0]);
    draw.y = pb_compile_operand(c, call, call->child[1]);
    draw.list = pb_compile_operands(c, call, 2);
    return pb_emit_value(c, call, draw, PB_NUMBER);
}

static pb_register emit_selection(pb_compiler *c, const pb_node *call, pb_instruction selection)
{
    return pb_emit_value(c, call, selection, pb_deeper(pb_dimensions_of(c, selection.x), -1));
}

pb_register pb_compile_pick(pb_compiler *c, const pb_node *call)
{
    pb_instruction pick = {.operation = PB_OP_PICK};
    pick.x = pb_compile_operand(c, call, call->child[0]);
    pick.y = call->count > 1 ? pb_compile_value(c, call->child[1]) : 0;
    return emit_selection(c, call, pick);
}

pb_register pb_compile_decision(pb_compiler *c, const pb_node *call)
{
    pb_instruction decision = {.operation = (pb_operation)call->builtin->detail};
    decision.x = call->count > 1 ? pb_compile_list(c, call) : pb_compile_value(c, call->child[0]);
    return emit_selection(c, call, decision);
}

/* `sample` and `shuffled` pick one item at a time. */
typedef struct {
    pb_register items, wanted;
    pb_register pool; /* sorted, so that equal items make one outcome and equal pools merge */
} urn;

static urn open_urn(pb_compiler *c, const pb_node *call)
{
    urn u = {.items = pb_compile_operand(c, call, call->child[0])};
    u.wanted = call->count == 1 ? pb_emit_number(c, call, PB_OP_LENGTH, u.items, 0)
                                : pb_compile_value(c, call->child[1]);
    pb_emit_check(c, call, PB_CHECK_SAMPLE, u.items, u.wanted);
    u.pool = pb_new_register(c, call, pb_dimensions_of(c, u.items));
    pb_emit(c, call, (pb_instruction){.operation = PB_OP_SORT, .out = u.pool, .x = u.items});
    return u;
}

static pb_register collect_sample(pb_compiler *c, const pb_node *call, pb_operation add)
{
    urn u = open_urn(c, call);
    pb_register drawn = pb_new_register(c, call, pb_dimensions_of(c, u.items));
    pb_register bounds = call->count == 1 ? u.items : 0;
    pb_emit(c, call, (pb_instruction){.operation = PB_OP_LIST, .out = drawn, .y = bounds});

    pb_register left = pb_copy(c, call, u.wanted), zero = pb_integer(c, 0);
    pb_label done = {0};
    pb_instruction finish = {
        .operation = PB_OP_JUMP_COMPARE, .detail = PB_EQUAL, .x = left, .y = zero};
    pb_emit_jump(c, call, &done, finish);
    uint32_t top = c->last_label = pb_here(c);
    pb_register item =
        emit_selection(c, call, (pb_instruction){.operation = PB_OP_PICK, .x = u.pool});
    pb_emit(c, call, (pb_instruction){.operation = add, .out = drawn, .x = item});
    finish.y = pb_integer(c, 1);
    pb_emit_jump(c, call, &done, finish);
    pb_emit(c, call, (pb_instruction){.operation = PB_OP_REMOVE, .out = u.pool, .x = item});
    pb_emit(c, call, (pb_instruction){.operation = PB_OP_COUNT_DOWN, .out = left, .jump = top});
    pb_bind(c, &done);
    return drawn;
}

pb_register pb_compile_sample(pb_compiler *c, const pb_node *call)
{
    return collect_sample(c, call, PB_OP_APPEND);
}

static bool is_sample(const pb_node *node)
{
    return pb_calls(node, PB_BUILTIN_SAMPLE, 0) || pb_calls(node, PB_BUILTIN_SHUFFLED, 0);
}

pb_register pb_compile_unordered(pb_compiler *c, const pb_node *sequence)
{
    return is_sample(sequence) ? collect_sample(c, sequence, PB_OP_INSERT)
                               : pb_compile_value(c, sequence);
}

bool pb_begin_dealing(pb_compiler *c, pb_loop *loop, const pb_node *node, const pb_node *sequence)
{
    /* A decision would know the items that are still to come. */
    if (!is_sample(sequence) || node->effects & PB_DECIDES)
        return false;
    urn u = open_urn(c, sequence);
    pb_begin_repeat(c, loop, node, u.wanted);
    loop->item =
        emit_selection(c, sequence, (pb_instruction){.operation = PB_OP_PICK, .x = u.pool});
    pb_emit(c, sequence,
            (pb_instruction){.operation = PB_OP_REMOVE, .out = u.pool, .x = loop->item});
    return true;
}
