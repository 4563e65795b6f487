/* Loops over counts, ranges, arrays and generators. */
#include "model/compile/compiler.h"

static void begin_turns(pb_compiler *c, pb_loop *loop, pb_register x, pb_register y, int skipped_if)
{
    pb_emit_jump(
        c, loop->node, &loop->exit,
        (pb_instruction){.operation = PB_OP_JUMP_COMPARE, .detail = skipped_if, .x = x, .y = y});
    loop->top = c->last_label = pb_here(c);
}

/* `first` becomes the counter, and `last` must keep its value. */
void pb_begin_count(pb_compiler *c, pb_loop *loop, const pb_node *node, pb_register first,
                    pb_register last)
{
    *loop = (pb_loop){.node = node,
                      .item = first,
                      .step = {.operation = PB_OP_COUNT_UP, .out = first, .y = last}};
    begin_turns(c, loop, first, last, PB_GREATER);
}

/* Counting down lets runs merge that started with different counts. */
void pb_begin_repeat(pb_compiler *c, pb_loop *loop, const pb_node *node, pb_register turns)
{
    pb_register left = pb_copy(c, node, turns);
    *loop = (pb_loop){.node = node, .step = {.operation = PB_OP_COUNT_DOWN, .out = left}};
    pb_emit_check(c, node, PB_CHECK_TURNS, left, 0);
    begin_turns(c, loop, left, pb_integer(c, 0), PB_LESS | PB_EQUAL);
}

static void begin_range(pb_compiler *c, pb_loop *loop, const pb_node *node, const pb_node *range)
{
    pb_register item = pb_copy(c, range, pb_compile_value(c, range->child[0]));
    pb_register bound = pb_compile_held(c, node, range->child[1]);
    if (!range->child[2]) {
        pb_begin_count(c, loop, node, item, bound);
        return;
    }
    pb_register stride = pb_compile_held(c, node, range->child[2]);
    size_t depth = c->stack.count;
    pb_push_operand(c, item);
    pb_push_operand(c, bound);
    pb_push_operand(c, stride);
    pb_instruction length = {.operation = PB_OP_RANGE_LENGTH, .list = pb_pop_list(c, depth)};
    pb_begin_repeat(c, loop, node, pb_emit_value(c, range, length, PB_NUMBER));
    loop->item = item;
    loop->stride = stride;
}

void pb_begin_each(pb_compiler *c, pb_loop *loop, const pb_node *node, const pb_node *sequence)
{
    if (sequence->kind == PB_NODE_RANGE) {
        begin_range(c, loop, node, sequence);
        return;
    }
    if (pb_begin_dealing(c, loop, node, sequence))
        return;
    pb_register original = pb_compile_value(c, sequence);
    pb_register array = pb_hold(c, node, sequence, original);
    pb_register length = pb_emit_number(c, sequence, PB_OP_LENGTH, array, 0);
    pb_begin_count(c, loop, node, pb_copy(c, sequence, pb_integer(c, 1)), length);
    pb_instruction item = {.operation = PB_OP_ITEM, .x = array, .y = loop->item};
    loop->item = pb_emit_value(c, sequence, item, pb_deeper(pb_dimensions_of(c, array), -1));
    loop->sequence = array == original ? 0 : array;
}

void pb_end_loop(pb_compiler *c, pb_loop *loop)
{
    pb_bind(c, &loop->next);
    if (loop->stride)
        pb_emit(c, loop->node,
                (pb_instruction){
                    .operation = PB_OP_ADD, .out = loop->item, .x = loop->item, .y = loop->stride});
    loop->step.jump = loop->top;
    pb_emit(c, loop->node, loop->step);
    pb_bind(c, &loop->exit);
    pb_emit_drop(c, loop->node, loop->sequence);
}

void pb_name_register(pb_compiler *c, const pb_node *binding, pb_register reg)
{
    binding->symbol->reg = reg;
    if (reg > 0) {
        c->program->registers.items[reg].symbol = binding->symbol;
        c->program->registers.items[reg].set_once = false;
    }
}

void pb_name_item(pb_compiler *c, const pb_node *each, pb_register item)
{
    const pb_node *names = each->child[1];
    if (names->kind != PB_NODE_LIST) {
        pb_name_register(c, names, item);
        return;
    }
    size_t depth = c->stack.count;
    pb_push_unpacked(c, names, item, names->count);
    for (size_t i = 0; i < names->count && !pb_failed(c->ctx); i++)
        pb_name_register(c, names->child[i], c->stack.items[depth + i]);
    c->stack.count = depth;
}

/* `skip` leads to the next turn of the loop around the clause. */
static void compile_clauses(pb_compiler *c, const pb_node *generator, size_t first, pb_label *skip,
                            pb_body_fn *body, void *data)
{
    const pb_node *clause = generator->child[first];
    if (first + 1 == generator->count) {
        body(c, clause, data);
    } else if (clause->kind == PB_NODE_EACH) {
        pb_loop loop;
        pb_begin_each(c, &loop, generator, clause->child[0]);
        pb_name_item(c, clause, loop.item);
        compile_clauses(c, generator, first + 1, &loop.next, body, data);
        pb_end_loop(c, &loop);
    } else {
        pb_compile_branch(c, clause, false, skip);
        compile_clauses(c, generator, first + 1, skip, body, data);
    }
}

void pb_compile_generator(pb_compiler *c, const pb_node *generator, pb_body_fn *body, void *data)
{
    pb_label done = {0};
    compile_clauses(c, generator, 0, &done, body, data);
    pb_bind(c, &done);
}
