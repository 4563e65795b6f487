/* Values and conditions. */
#include "model/compile/compiler.h"
#include "model/limits.h"

/* A range of constants up to this long becomes a constant list where a list is needed. */
enum { LONGEST_CONSTANT_RANGE = 256 };

pb_register pb_compile_held(pb_compiler *c, const pb_node *during, const pb_node *node)
{
    return pb_hold(c, during, node, pb_compile_value(c, node));
}

pb_register pb_compile_operand(pb_compiler *c, const pb_node *parent, const pb_node *node)
{
    return parent->effects & PB_WRITES ? pb_compile_held(c, parent, node)
                                       : pb_compile_value(c, node);
}

pb_list pb_compile_operands(pb_compiler *c, const pb_node *parent, size_t first)
{
    size_t depth = c->stack.count;
    for (size_t i = first; i < parent->count; i++)
        pb_push_operand(c, pb_compile_operand(c, parent, parent->child[i]));
    return pb_pop_list(c, depth);
}

pb_list pb_compile_range(pb_compiler *c, const pb_node *range)
{
    size_t depth = c->stack.count;
    for (size_t i = 0; i < range->count; i++)
        pb_push_operand(c, range->child[i] ? pb_compile_operand(c, range, range->child[i])
                                           : pb_integer(c, 1));
    return pb_pop_list(c, depth);
}

void pb_pop_indices(pb_compiler *c, pb_instruction *instruction, size_t depth)
{
    instruction->list = pb_pop_list(c, depth + 1);
    instruction->y = c->stack.count > depth ? c->stack.items[--c->stack.count] : 0;
}

pb_instruction pb_compile_indices(pb_compiler *c, const pb_node *parent, const pb_node *place)
{
    size_t depth = c->stack.count;
    for (size_t i = 1; i <= pb_index_count(place); i++)
        pb_push_operand(c, pb_compile_held(c, parent, place->child[i]));
    pb_instruction instruction = {0};
    pb_pop_indices(c, &instruction, depth);
    return instruction;
}

pb_register pb_variable(pb_compiler *c, const pb_node *name)
{
    pb_mention mention = {pb_here(c), name, name->symbol->reg};
    (void)PB_PUSH(c->program->mentions, mention, c->ctx);
    return name->symbol->reg;
}

static pb_register compile_name(pb_compiler *c, const pb_node *name)
{
    if (c->mode == PB_IN_OUTPUT && name->symbol->settled)
        return pb_compile_query(c, name, PB_ASK_COMMON_VALUE);
    pb_note_read(c, name, name->symbol);
    return pb_variable(c, name);
}

static pb_register constant_list(pb_compiler *c, pb_object *list, pb_kind kind)
{
    pb_freeze(pb_object_value(list));
    return pb_constant_of_kind(c, pb_object_value(list), kind);
}

pb_register pb_compile_list(pb_compiler *c, const pb_node *node)
{
    pb_list list = pb_compile_operands(c, node, 0);
    const pb_register *items = pb_list_items(c->program, list);
    size_t count = pb_list_count(c->program, list), constants = 0;
    pb_dimensions dimensions = count ? pb_dimensions_of(c, items[0]) : PB_ANY_VALUE;
    for (size_t i = 0; i < count; i++) {
        pb_value item = pb_constant_in(c, items[i]);
        constants += items[i] < 0 &&
                     !(pb_is_array(item) && pb_object_of(item)->dimensions == PB_MAX_DIMENSIONS);
        dimensions = pb_either(dimensions, pb_dimensions_of(c, items[i]));
    }
    if (constants < count)
        return pb_emit_value(c, node, (pb_instruction){.operation = PB_OP_LIST, .list = list},
                             pb_deeper(dimensions, 1));
    pb_object *array = pb_new_object(&c->program->tree.constants, PB_OBJECT_ARRAY, count);
    pb_kind kind = PB_KIND_INTEGER;
    for (size_t i = 0; array && i < count; i++) {
        pb_append_item(array, pb_constant_in(c, items[i]));
        kind = pb_kind_with_item(&c->program->kinds, kind, i, pb_constant_kind(c, items[i]));
    }
    return array ? constant_list(c, array, kind) : 0;
}

static pb_register compile_range_list(pb_compiler *c, const pb_node *range)
{
    pb_list list = pb_compile_range(c, range);
    if (!list)
        return 0;
    pb_value first = pb_constant_in(c, pb_list_items(c->program, list)[0]);
    pb_value last = pb_constant_in(c, pb_list_items(c->program, list)[1]);
    if (range->child[2] || !pb_is_small(first) || !pb_is_small(last) || last < first ||
        pb_small_of(last) - pb_small_of(first) >= LONGEST_CONSTANT_RANGE)
        return pb_emit_value(c, range,
                             (pb_instruction){.operation = PB_OP_RANGE_LIST, .list = list},
                             pb_deeper(PB_NUMBER, 1));
    size_t count = (size_t)(pb_small_of(last) - pb_small_of(first)) + 1;
    pb_object *array = pb_new_object(&c->program->tree.constants, PB_OBJECT_ARRAY, count);
    for (size_t i = 0; array && i < count; i++)
        pb_append_item(array, first + pb_small((int64_t)i));
    return array ? constant_list(c, array, PB_KIND_INTEGER) : 0;
}

static pb_register compile_index(pb_compiler *c, const pb_node *node)
{
    pb_register array = pb_compile_operand(c, node, node->child[0]);
    pb_instruction index = pb_compile_indices(c, node, node);
    index.operation = PB_OP_INDEX;
    index.x = array;
    return pb_emit_value(c, node, index,
                         pb_deeper(pb_dimensions_of(c, array), -(int)pb_index_count(node)));
}

static pb_register compile_slice(pb_compiler *c, const pb_node *node)
{
    pb_instruction slice = {.operation = PB_OP_SLICE};
    slice.x = pb_compile_operand(c, node, node->child[0]);
    slice.list = pb_compile_range(c, node->child[1]);
    return pb_emit_value(c, node, slice, pb_dimensions_of(c, slice.x));
}

static pb_register compile_operator(pb_compiler *c, const pb_node *node)
{
    pb_operation operation = (pb_operation)node->detail;
    const pb_node *left = node->child[0], *right = node->count > 1 ? node->child[1] : NULL;
    pb_register x = pb_compile_operand(c, node, left);
    if (right && pb_is_uniform(right) && (operation == PB_OP_ADD || operation == PB_OP_SUBTRACT)) {
        pb_uniform_use use = operation == PB_OP_ADD ? PB_UNIFORM_ADDED : PB_UNIFORM_SUBTRACTED;
        return pb_emit_shifted(c, right, pb_prepare_uniform(c, right, use), x);
    }
    return pb_emit_number(c, node, operation, x, right ? pb_compile_value(c, right) : 0);
}

static pb_register compile_conditional(pb_compiler *c, const pb_node *node)
{
    pb_register result = pb_new_register(c, node, PB_ANY_VALUE);
    pb_label otherwise = {0}, done = {0};
    pb_compile_branch(c, node->child[0], false, &otherwise);
    pb_register first = pb_compile_value(c, node->child[1]);
    pb_emit_move(c, node, result, first);
    pb_emit_goto(c, node, &done);
    pb_bind(c, &otherwise);
    pb_register second = pb_compile_value(c, node->child[2]);
    pb_emit_move(c, node, result, second);
    pb_bind(c, &done);
    pb_set_dimensions(c, result,
                      pb_either(pb_dimensions_of(c, first), pb_dimensions_of(c, second)));
    return result;
}

static pb_register compile_truth(pb_compiler *c, const pb_node *node)
{
    if (node->kind == PB_NODE_CHAIN && node->count == 2) {
        pb_instruction compare = {.operation = PB_OP_COMPARE, .detail = node->child[1]->detail};
        compare.x = pb_compile_operand(c, node, node->child[0]);
        compare.y = pb_compile_value(c, node->child[1]->child[0]);
        return pb_emit_value(c, node, compare, PB_NUMBER);
    }
    pb_register result = pb_new_register(c, node, PB_NUMBER);
    pb_label fails = {0}, done = {0};
    pb_compile_branch(c, node, false, &fails);
    pb_emit_move(c, node, result, pb_integer(c, 1));
    pb_emit_goto(c, node, &done);
    pb_bind(c, &fails);
    pb_emit_move(c, node, result, pb_integer(c, 0));
    pb_bind(c, &done);
    return result;
}

static pb_register compile_field(pb_compiler *c, const pb_node *node)
{
    size_t depth = c->stack.count;
    pb_push_operand(c, pb_compile_operand(c, node, node->child[0]));
    pb_instruction field = {.operation = PB_OP_TEXT, .list = pb_pop_list(c, depth)};
    field.x = pb_compile_value(c, node->child[1]);
    field.y = pb_integer(c, node->detail);
    return pb_emit_value(c, node, field, PB_NUMBER);
}

pb_register pb_compile_value(pb_compiler *c, const pb_node *node)
{
    if (pb_failed(c->ctx))
        return 0;
    if (node->self_term && pb_root_symbol(node)->is_accumulator)
        return pb_integer(c, 0);
    switch (node->kind) {
    case PB_NODE_CONSTANT:
        return node->detail ? pb_constant_of_kind(c, node->constant, PB_KIND_FRACTION)
                            : pb_constant(c, node->constant);
    case PB_NODE_TEXT:
        return pb_emit_value(
            c, node,
            (pb_instruction){.operation = PB_OP_TEXT, .list = pb_compile_operands(c, node, 0)},
            PB_NUMBER);
    case PB_NODE_FIELD:
        return compile_field(c, node);
    case PB_NODE_NAME:
        return compile_name(c, node);
    case PB_NODE_LIST:
        return pb_compile_list(c, node);
    case PB_NODE_RANGE:
        return compile_range_list(c, node);
    case PB_NODE_GENERATOR:
        return pb_compile_collection(c, node, PB_OP_APPEND);
    case PB_NODE_INDEX:
        return compile_index(c, node);
    case PB_NODE_SLICE:
        return compile_slice(c, node);
    case PB_NODE_CALL:
        return pb_compile_call(c, node, true);
    case PB_NODE_OPERATOR:
        return compile_operator(c, node);
    case PB_NODE_IN:
        return pb_compile_membership(c, node);
    case PB_NODE_CONDITIONAL:
        return compile_conditional(c, node);
    default:
        return compile_truth(c, node);
    }
}

static void branch_on_chain(pb_compiler *c, const pb_node *chain, bool when, pb_label *label)
{
    pb_label fails = {0};
    pb_instruction compare = {.operation = PB_OP_JUMP_COMPARE};
    compare.y = pb_compile_operand(c, chain, chain->child[0]);
    for (size_t i = 1; i < chain->count; i++) {
        const pb_node *link = chain->child[i];
        bool jumps_if_true = when && i + 1 == chain->count;
        compare.x = compare.y;
        compare.y = pb_compile_operand(c, chain, link->child[0]);
        compare.detail = jumps_if_true ? link->detail : PB_ANY_ORDER ^ link->detail;
        pb_emit_jump(c, chain, when && !jumps_if_true ? &fails : label, compare);
    }
    pb_bind(c, &fails);
}

void pb_compile_branch(pb_compiler *c, const pb_node *node, bool when, pb_label *label)
{
    if (node->kind == PB_NODE_NOT) {
        pb_compile_branch(c, node->child[0], !when, label);
    } else if (node->kind == PB_NODE_AND || node->kind == PB_NODE_OR) {
        bool decisive = node->kind == PB_NODE_OR;
        pb_label passed = {0};
        pb_compile_branch(c, node->child[0], decisive, decisive == when ? label : &passed);
        pb_compile_branch(c, node->child[1], when, label);
        pb_bind(c, &passed);
    } else if (node->kind == PB_NODE_CHAIN) {
        branch_on_chain(c, node, when, label);
    } else {
        pb_instruction test = {.operation = when ? PB_OP_JUMP_IF : PB_OP_JUMP_UNLESS};
        test.x = pb_compile_value(c, node);
        pb_emit_jump(c, node, label, test);
    }
}
