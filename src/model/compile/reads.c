/* `read` becomes loops around instructions that each take one number, word or literal. */
#include "model/compile/compiler.h"
#include "model/limits.h"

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
    if (!c->in_line)
        pb_emit(c, node, (pb_instruction){.operation = PB_OP_READ_LINE_END});
}

static pb_register count_of(pb_compiler *c, const pb_node *range, pb_register first,
                            pb_register last)
{
    pb_instruction length = {.operation = PB_OP_RANGE_LENGTH,
                             .list = list_of(c, first, last, pb_integer(c, 1))};
    return pb_emit_value(c, range, length, PB_NUMBER);
}

static void begin_array(pb_compiler *c, const reading *r, pb_register count, size_t ranges_done)
{
    pb_emit(c, r->node,
            (pb_instruction){.operation = PB_OP_READ_ARRAY,
                             .detail = r->number,
                             .x = count,
                             .y = pb_integer(c, (int64_t)ranges_done)});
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
    pb_register count = count_of(c, range, first, last);
    pb_register word = r->alphabet && innermost ? read_word(c, r, count) : 0;
    if (!word)
        begin_array(c, r, count, ranges_done);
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

static reading start_reading(const pb_compiler *c, const pb_node *node, int32_t number)
{
    const pb_node *constraint = pb_last_child(node);
    reading r = {.node = node,
                 .bounds = constraint ? constraint->child[0] : NULL,
                 .alphabet = constraint ? constraint->child[1] : NULL,
                 .symbol = node->child[0]->symbol,
                 .number = number,
                 .depth = c->stack.count};
    for (size_t i = 1; i + 1 < node->count; i++)
        r.ranges += pb_subscript_range(node->child[i]) != NULL;
    return r;
}

static pb_read_item describe_item(const pb_compiler *c, const pb_node *node, const pb_node *next)
{
    if (node->kind != PB_NODE_READ_ITEM)
        return (pb_read_item){.node = node, .text = node->constant};
    const pb_node *constraint = pb_last_child(node);
    const pb_node *places = constraint ? constraint->child[2] : NULL;
    reading r = start_reading(c, node, 0);
    bool is_double = places && places->kind == PB_NODE_DOUBLE;
    int shown = is_double ? 0 : places_shown(r.bounds);
    places = is_double ? NULL : places;
    return (pb_read_item){
        .node = node,
        .name = node->child[0]->name,
        .places = places ? (int)pb_small_of(places->child[1]->constant) : shown,
        .fewest_places = places ? (int)pb_small_of(places->child[0]->constant) : shown,
        .states_places = places != NULL,
        .is_double = is_double,
        .ordering = constraint ? (pb_ordering)constraint->detail : PB_ANY_ORDERING,
        .text = r.alphabet ? r.alphabet->constant : PB_UNSET,
        .may_touch = next ? !is_number_item(next) : c->literal_may_start_line || c->in_line,
        .before_literal = next ? next->kind == PB_NODE_CONSTANT : c->literal_may_start_line};
}

/* Returns the number of the first. */
static int32_t add_items(pb_compiler *c, const pb_node *read)
{
    int32_t first = (int32_t)c->program->items.count;
    for (size_t i = 0; i < read->count; i++)
        add_item(c,
                 describe_item(c, read->child[i], i + 1 < read->count ? read->child[i + 1] : NULL));
    return first;
}

/* `loops` are those of a READ_FOR that the item follows. */
static void declare_target(pb_compiler *c, const reading *r, size_t loops)
{
    int levels = (int)loops + (r->ranges ? (int)r->ranges : r->alphabet != NULL);
    pb_register reg = pb_declare(c, r->node->child[0], pb_deeper(PB_NUMBER, levels));
    if (loops || r->ranges)
        pb_emit(c, r->node, (pb_instruction){.operation = PB_OP_LIST, .out = reg});
}

/* A target with an index is declared already, if need be by the READ_FOR. */
static bool declares_in_place(const reading *r)
{
    return r->node->child[0]->kind == PB_NODE_BINDING && r->ranges + 2 == r->node->count;
}

/* A last subscript that is a range counts the word's own letters. */
static void note_word(pb_compiler *c, const reading *r)
{
    size_t indices = r->node->count - 2;
    indices -= indices && pb_subscript_range(r->node->child[indices]);
    if (r->symbol->reg > 0 && indices < PB_MAX_DIMENSIONS)
        c->program->registers.items[r->symbol->reg].words |= UINT32_C(1) << indices;
}

static void read_items(pb_compiler *c, const pb_node *read, int32_t number)
{
    bool line_ended = false;
    for (size_t i = 0; i < read->count; i++, number++) {
        const pb_node *node = read->child[i];
        if (node->kind != PB_NODE_READ_ITEM) {
            pb_emit(c, node, (pb_instruction){.operation = PB_OP_READ_LITERAL, .detail = number});
            line_ended = false;
            continue;
        }
        reading r = start_reading(c, node, number);
        if (declares_in_place(&r))
            declare_target(c, &r, 0);
        if (r.alphabet)
            note_word(c, &r);
        read_subscripts(c, &r, 1, 0);
        line_ended = r.ranges > 1;
    }
    if (!line_ended)
        end_line(c, read);
}

/* The variables of the loops before `level` are on the stack. */
static void read_lines(pb_compiler *c, const pb_node *node, int32_t number, size_t level)
{
    const pb_node *read = pb_last_child(node), *each = node->child[level];
    if (each == read) {
        read_items(c, read, number);
        return;
    }
    const pb_node *range = each->child[0];
    pb_register first = pb_compile_held(c, node, range->child[0]);
    pb_register last = pb_compile_held(c, node, range->child[1]);
    pb_register count = count_of(c, range, first, last);
    for (size_t i = 0; i < read->count && !pb_failed(c->ctx); i++) {
        if (!pb_follows_loops(c->script, node, read->child[i]))
            continue;
        reading r = start_reading(c, read->child[i], number + (int32_t)i);
        bool is_column = r.node->count == node->count + 1 && !r.alphabet;
        r.depth -= level;
        shape_if_empty(c, &r, first, last, !is_column || node->child[level + 1] != read);
        if (is_column)
            begin_array(c, &r, count, level);
    }
    pb_loop loop;
    pb_begin_count(c, &loop, node, pb_copy(c, range, first), last);
    pb_name_register(c, each->child[1], loop.item);
    pb_push_operand(c, loop.item);
    if (pb_failed(c->ctx))
        return;
    read_lines(c, node, number, level + 1);
    c->stack.count--;
    pb_end_loop(c, &loop);
}

static void compile_read_for(pb_compiler *c, const pb_node *node)
{
    const pb_node *read = pb_last_child(node);
    for (size_t i = 0; i < read->count; i++) {
        const pb_node *item = read->child[i];
        if (pb_follows_loops(c->script, node, item) && item->child[0]->kind == PB_NODE_BINDING) {
            reading r = start_reading(c, item, 0);
            declare_target(c, &r, node->count - 1);
        }
    }
    read_lines(c, node, add_items(c, read), 0);
}

static void compile_line(pb_compiler *c, const pb_node *line)
{
    bool was_in_line = c->in_line;
    c->in_line = true;
    for (size_t i = 0; i < line->count && !pb_failed(c->ctx); i++)
        pb_compile_statement(c, line->child[i]);
    c->in_line = was_in_line;
    end_line(c, line);
}

void pb_compile_read(pb_compiler *c, const pb_node *node)
{
    if (node->kind == PB_NODE_LINE)
        compile_line(c, node);
    else if (node->kind == PB_NODE_READ_FOR)
        compile_read_for(c, node);
    else
        read_items(c, node, add_items(c, node));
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
