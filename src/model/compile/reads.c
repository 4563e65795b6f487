/* `read` becomes loops around instructions that each take one number, word or literal. */
#include "model/compile/compiler.h"

typedef struct {
    const pb_node *node; /* the READ_ITEM */
    const pb_node *bounds, *alphabet;
    const pb_symbol *symbol;
    int32_t number;
    size_t depth; /* on the operand stack, of the indices so far */
    size_t ranges;
} reading;

static int places_shown(const pb_node *node)
{
    int places = node && node->kind == PB_NODE_CONSTANT ? node->detail : 0;
    for (size_t i = 0; node && i < node->count; i++) {
        int inner = places_shown(node->child[i]);
        places = PB_MAX(places, inner);
    }
    return places;
}

static bool is_number_item(const pb_node *item)
{
    return item->kind == PB_NODE_READ_ITEM &&
           !(pb_last_child(item) && pb_last_child(item)->child[1]);
}

bool pb_some_read_starts_with_literal(const pb_node *node)
{
    if (!node)
        return false;
    if (node->kind == PB_NODE_READ)
        return node->child[0]->kind == PB_NODE_CONSTANT;
    for (size_t i = 0; i < node->count; i++)
        if (pb_some_read_starts_with_literal(node->child[i]))
            return true;
    return false;
}

static int32_t add_item(pb_compiler *c, pb_read_item item)
{
    (void)PB_PUSH(c->program->items, item, c->ctx);
    return (int32_t)c->program->items.count - 1;
}

/* The indices so far, which stay on the stack. */
static pb_list copy_indices(pb_compiler *c, const reading *r)
{
    size_t depth = c->stack.count;
    for (size_t i = r->depth; i < depth; i++)
        pb_push_operand(c, c->stack.items[i]);
    return pb_pop_list(c, depth);
}

static pb_instruction access_of(pb_compiler *c, const reading *r)
{
    pb_instruction access = {.list = 0};
    if (c->stack.count > r->depth) {
        reading rest = {.depth = r->depth + 1};
        access = (pb_instruction){.y = c->stack.items[r->depth], .list = copy_indices(c, &rest)};
    }
    return access;
}

static pb_register read_word(pb_compiler *c, const reading *r, pb_register length)
{
    pb_instruction word = {
        .operation = PB_OP_READ_WORD, .detail = r->number, .x = length, .list = copy_indices(c, r)};
    return pb_emit_value(c, r->node, word, pb_deeper(PB_NUMBER, 1));
}

static pb_register read_number(pb_compiler *c, const reading *r)
{
    pb_instruction number = {.operation = PB_OP_READ_NUMBER, .detail = r->number};
    if (r->bounds) {
        number.x = pb_compile_operand(c, r->bounds, r->bounds->child[0]);
        number.y = pb_compile_value(c, r->bounds->child[1]);
    }
    number.list = copy_indices(c, r);
    return pb_emit_value(c, r->node, number, PB_NUMBER);
}

static pb_list list_of(pb_compiler *c, pb_register first, pb_register second, pb_register third)
{
    size_t depth = c->stack.count;
    pb_push_operand(c, first);
    pb_push_operand(c, second);
    if (third)
        pb_push_operand(c, third);
    return pb_pop_list(c, depth);
}

/* An empty array takes the bounds that are read; any other keeps its own. */
static void shape_if_empty(pb_compiler *c, const reading *r, pb_register first, pb_register last,
                           bool holds_rows)
{
    pb_label shaped = {0};
    pb_instruction length = access_of(c, r);
    length.operation = PB_OP_LENGTH;
    length.x = r->symbol->reg;
    pb_register count = pb_emit_value(c, r->node, length, PB_NUMBER);
    pb_emit_jump(c, r->node, &shaped, (pb_instruction){.operation = PB_OP_JUMP_IF, .x = count});
    pb_instruction fill = {.operation = PB_OP_FILL, .list = list_of(c, first, last, 0)};
    fill.x = holds_rows
                 ? pb_emit_value(c, r->node, (pb_instruction){.operation = PB_OP_LIST}, PB_ANY_LIST)
                 : pb_integer(c, 0);
    pb_register cells = pb_emit_value(c, r->node, fill, PB_ANY_LIST);
    pb_emit_store(c, r->node->child[0], r->symbol, access_of(c, r), cells);
    pb_emit_drop(c, r->node, cells);
    pb_bind(c, &shaped);
}

static void end_line(pb_compiler *c, const pb_node *node)
{
    pb_emit(c, node, (pb_instruction){.operation = PB_OP_READ_LINE_END});
}

static void read_subscripts(pb_compiler *c, reading *r, size_t subscript, size_t ranges_done);

static void read_range(pb_compiler *c, reading *r, size_t subscript, size_t ranges_done)
{
    pb_node *node = r->node->child[subscript];
    const pb_node *range = pb_subscript_range(node);
    pb_register first = pb_compile_held(c, r->node, range->child[0]);
    pb_register last = pb_compile_held(c, r->node, range->child[1]);
    bool innermost = subscript + 2 == r->node->count;
    shape_if_empty(c, r, first, last, !innermost);
    pb_instruction length = {.operation = PB_OP_RANGE_LENGTH,
                             .list = list_of(c, first, last, pb_integer(c, 1))};
    pb_register count = pb_emit_value(c, range, length, PB_NUMBER);
    pb_register word = r->alphabet && innermost ? read_word(c, r, count) : 0;
    if (!word)
        pb_emit(c, r->node,
                (pb_instruction){.operation = PB_OP_READ_ARRAY,
                                 .detail = r->number,
                                 .x = count,
                                 .y = pb_integer(c, (int64_t)ranges_done)});
    pb_loop loop;
    pb_begin_count(c, &loop, r->node, pb_copy(c, range, first), last);
    if (node->kind == PB_NODE_EACH)
        pb_name_register(c, node->child[1], loop.item);
    pb_push_operand(c, loop.item);
    if (word) {
        pb_register offset = pb_emit_number(c, range, PB_OP_SUBTRACT, loop.item, first);
        pb_register position = pb_emit_number(c, range, PB_OP_ADD, offset, pb_integer(c, 1));
        pb_register letter = pb_emit_number(c, range, PB_OP_ITEM, word, position);
        pb_emit_store(c, r->node->child[0], r->symbol, access_of(c, r), letter);
    } else {
        read_subscripts(c, r, subscript + 1, ranges_done + 1);
    }
    c->stack.count -= c->stack.count > r->depth;
    if (ranges_done + 2 == r->ranges)
        end_line(c, r->node);
    pb_end_loop(c, &loop);
}

static void read_subscripts(pb_compiler *c, reading *r, size_t subscript, size_t ranges_done)
{
    if (subscript + 1 == r->node->count) {
        pb_register value = r->alphabet ? read_word(c, r, 0) : read_number(c, r);
        pb_emit_store(c, r->node->child[0], r->symbol, access_of(c, r), value);
    } else if (pb_subscript_range(r->node->child[subscript])) {
        read_range(c, r, subscript, ranges_done);
    } else {
        pb_push_operand(c, pb_compile_held(c, r->node, r->node->child[subscript]));
        read_subscripts(c, r, subscript + 1, ranges_done);
        c->stack.count -= c->stack.count > r->depth;
    }
}

/* Returns whether the item ends its own lines, one for each row. */
static bool compile_item(pb_compiler *c, const pb_node *node, const pb_node *next)
{
    const pb_node *target = node->child[0], *constraint = pb_last_child(node);
    reading r = {.node = node,
                 .bounds = constraint ? constraint->child[0] : NULL,
                 .alphabet = constraint ? constraint->child[1] : NULL,
                 .symbol = target->symbol,
                 .depth = c->stack.count};
    for (size_t i = 1; i + 1 < node->count; i++)
        r.ranges += pb_subscript_range(node->child[i]) != NULL;
    r.number = add_item(
        c,
        (pb_read_item){.node = node,
                       .name = target->name,
                       .places = places_shown(r.bounds),
                       .ordering = constraint ? (pb_ordering)constraint->detail : PB_ANY_ORDERING,
                       .text = r.alphabet ? r.alphabet->constant : PB_UNSET,
                       .may_touch = next ? !is_number_item(next) : c->literal_may_start_line,
                       .before_literal =
                           next ? next->kind == PB_NODE_CONSTANT : c->literal_may_start_line});
    if (target->kind == PB_NODE_BINDING) {
        int levels = r.ranges ? (int)r.ranges : r.alphabet != NULL;
        pb_register reg = pb_declare(c, target, pb_deeper(PB_NUMBER, levels));
        if (r.ranges)
            pb_emit(c, node, (pb_instruction){.operation = PB_OP_LIST, .out = reg});
    }
    read_subscripts(c, &r, 1, 0);
    return r.ranges > 1;
}

void pb_compile_read(pb_compiler *c, const pb_node *read)
{
    bool line_ended = false;
    for (size_t i = 0; i < read->count; i++) {
        const pb_node *node = read->child[i];
        if (node->kind == PB_NODE_READ_ITEM) {
            line_ended = compile_item(c, node, i + 1 < read->count ? read->child[i + 1] : NULL);
            continue;
        }
        int32_t item = add_item(c, (pb_read_item){.node = node, .text = node->constant});
        pb_emit(c, node, (pb_instruction){.operation = PB_OP_READ_LITERAL, .detail = item});
        line_ended = false;
    }
    if (!line_ended)
        end_line(c, read);
}

void pb_compile_case_count(pb_compiler *c, const pb_node *bounds)
{
    reading r = {.node = bounds,
                 .bounds = bounds,
                 .number = add_item(c, (pb_read_item){.node = bounds, .text = PB_UNSET}),
                 .depth = c->stack.count};
    pb_register count = read_number(c, &r);
    end_line(c, bounds);
    pb_emit(c, bounds, (pb_instruction){.operation = PB_OP_YIELD, .x = count});
}
