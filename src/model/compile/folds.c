/* Functions of a sequence. A generator is folded as it goes, so that runs which reach the same
 * partial result merge; an array is handed to the machine whole. */
#include "model/compile/compiler.h"

typedef struct {
    const pb_node *node;
    pb_operation operation; /* that takes in an item */
    pb_fold kind;
    pb_register result, sought;
    pb_label settled;
} folding;

static void update(pb_compiler *c, const folding *f, pb_operation operation, pb_register item)
{
    pb_emit(c, f->node,
            (pb_instruction){.operation = operation, .out = f->result, .x = f->result, .y = item});
}

static bool is_extreme(pb_operation operation)
{
    return operation == PB_OP_MINIMUM || operation == PB_OP_MAXIMUM;
}

/* A number can be compared with nothing but a number. */
static pb_dimensions dimensions_of_extreme(pb_dimensions a, pb_dimensions b)
{
    pb_dimensions either = pb_either(a, b);
    either.likely |= !either.count;
    return (a.exact && !a.count) || (b.exact && !b.count) ? PB_NUMBER : either;
}

static void fold_value(pb_compiler *c, const pb_node *value, void *data)
{
    folding *f = data;
    if (f->kind == PB_FOLD_ANY || f->kind == PB_FOLD_ALL) {
        pb_compile_branch(c, value, f->kind == PB_FOLD_ANY, &f->settled);
    } else if (f->kind == PB_FOLD_COUNT) {
        pb_label fails = {0};
        pb_compile_branch(c, value, false, &fails);
        update(c, f, PB_OP_ADD, pb_integer(c, 1));
        pb_bind(c, &fails);
    } else if (f->kind == PB_FOLD_SUM && pb_is_uniform(value)) {
        pb_instruction uniform = pb_prepare_uniform(c, value, PB_UNIFORM_ADDED);
        pb_emit_move(c, f->node, f->result, pb_emit_shifted(c, value, uniform, f->result));
    } else {
        pb_register item = pb_compile_value(c, value);
        update(c, f, f->operation, f->kind == PB_FOLD_LENGTH ? pb_integer(c, 1) : item);
        pb_dimensions items = pb_dimensions_of(c, item);
        if (is_extreme(f->operation))
            pb_set_dimensions(c, f->result, dimensions_of_extreme(items, items));
    }
}

static pb_operation operation_of(pb_fold kind)
{
    return kind == PB_FOLD_PRODUCT ? PB_OP_MULTIPLY
           : kind == PB_FOLD_MIN   ? PB_OP_MINIMUM
           : kind == PB_FOLD_MAX   ? PB_OP_MAXIMUM
                                   : PB_OP_ADD;
}

static pb_register fold_generator(pb_compiler *c, const pb_node *call, pb_fold kind)
{
    bool extreme = is_extreme(operation_of(kind));
    folding f = {.node = call, .kind = kind, .operation = operation_of(kind)};
    f.result = pb_new_register(c, call, PB_NUMBER);
    if (kind == PB_FOLD_ANY || kind == PB_FOLD_ALL) {
        pb_emit_move(c, call, f.result, pb_integer(c, kind == PB_FOLD_ANY));
        pb_compile_generator(c, call->child[0], fold_value, &f);
        pb_emit_move(c, call, f.result, pb_integer(c, kind == PB_FOLD_ALL));
        pb_bind(c, &f.settled);
        return f.result;
    }
    pb_emit_move(c, call, f.result, extreme ? 0 : pb_integer(c, kind == PB_FOLD_PRODUCT));
    pb_compile_generator(c, call->child[0], fold_value, &f);
    if (extreme)
        pb_emit_check(c, call, PB_CHECK_FOUND, f.result, 0);
    return f.result;
}

/* Indexing within the instruction keeps no reference to a row, which would force a copy later. */
static pb_register compile_length(pb_compiler *c, const pb_node *call)
{
    const pb_node *array = call->child[0];
    if (array->kind == PB_NODE_RANGE)
        return pb_emit_value(
            c, call,
            (pb_instruction){.operation = PB_OP_RANGE_LENGTH, .list = pb_compile_range(c, array)},
            PB_NUMBER);
    const pb_symbol *symbol = pb_root_symbol(array);
    const pb_node *root = array->kind == PB_NODE_INDEX ? array->child[0] : array;
    bool varying = c->mode == PB_IN_OUTPUT && symbol && symbol->top_level && symbol->varies;
    if (varying && (symbol->declared_late || pb_index_count(array) >= symbol->fixed_levels))
        return pb_compile_query(c, call, PB_ASK_COMMON_VALUE);
    pb_register whole = varying ? pb_variable(c, root) : pb_compile_operand(c, array, root);
    pb_instruction length = pb_compile_indices(c, array, array);
    length.operation = PB_OP_LENGTH;
    length.x = whole;
    return pb_emit_value(c, call, length, PB_NUMBER);
}

static pb_register fold_arguments(pb_compiler *c, const pb_node *call, pb_operation operation)
{
    pb_register result = pb_compile_operand(c, call, call->child[0]);
    for (size_t i = 1; i < call->count; i++) {
        pb_register next = pb_compile_value(c, call->child[i]);
        pb_dimensions dimensions =
            dimensions_of_extreme(pb_dimensions_of(c, result), pb_dimensions_of(c, next));
        result = pb_emit_number(c, call, operation, result, next);
        if (is_extreme(operation))
            pb_set_dimensions(c, result, dimensions);
    }
    return result;
}

pb_register pb_compile_fold(pb_compiler *c, const pb_node *call)
{
    if (call->builtin->kind == PB_BUILTIN_OPERATION)
        return fold_arguments(c, call, (pb_operation)call->builtin->detail);
    pb_fold kind = (pb_fold)call->builtin->detail;
    if (call->count > 1)
        return fold_arguments(c, call, operation_of(kind));
    const pb_node *sequence = call->child[0];
    /* A list in brackets is evaluated in full, even for `any` and `all`. */
    bool stops_early = kind == PB_FOLD_ANY || kind == PB_FOLD_ALL;
    if (sequence->kind == PB_NODE_GENERATOR && !(sequence->detail && stops_early))
        return fold_generator(c, call, kind);
    if (kind == PB_FOLD_LENGTH)
        return compile_length(c, call);
    pb_instruction fold = {.operation = PB_OP_FOLD, .detail = kind};
    fold.x = pb_compile_unordered(c, sequence);
    pb_dimensions items = pb_deeper(pb_dimensions_of(c, fold.x), -1);
    bool extreme = is_extreme(operation_of(kind));
    return pb_emit_value(c, call, fold, extreme ? dimensions_of_extreme(items, items) : PB_NUMBER);
}

static void collect_value(pb_compiler *c, const pb_node *value, void *data)
{
    const folding *f = data;
    pb_register item = pb_compile_value(c, value);
    pb_set_dimensions(c, f->result, pb_deeper(pb_dimensions_of(c, item), 1));
    pb_emit(c, value, (pb_instruction){.operation = f->operation, .out = f->result, .x = item});
}

pb_register pb_compile_collection(pb_compiler *c, const pb_node *generator, pb_operation add)
{
    folding f = {.operation = add, .result = pb_new_register(c, generator, PB_ANY_LIST)};
    pb_emit(c, generator, (pb_instruction){.operation = PB_OP_LIST, .out = f.result});
    pb_compile_generator(c, generator, collect_value, &f);
    return f.result;
}

static void compare_value(pb_compiler *c, const pb_node *value, void *data)
{
    const folding *f = data;
    pb_instruction equal = {.operation = PB_OP_COMPARE, .detail = PB_EQUAL, .x = f->sought};
    equal.y = pb_compile_value(c, value);
    update(c, f, PB_OP_BIT_OR, pb_emit_value(c, f->node, equal, PB_NUMBER));
}

pb_register pb_compile_membership(pb_compiler *c, const pb_node *node)
{
    const pb_node *sequence = node->child[1];
    pb_instruction test = {.x = pb_compile_held(c, node, node->child[0])};
    if (sequence->kind == PB_NODE_GENERATOR) {
        folding f = {.node = node, .sought = test.x, .result = pb_copy(c, node, pb_integer(c, 0))};
        pb_compile_generator(c, sequence, compare_value, &f);
        return f.result;
    }
    if (sequence->kind == PB_NODE_RANGE) {
        test.operation = PB_OP_RANGE_CONTAINS;
        test.list = pb_compile_range(c, sequence);
    } else {
        test.operation = PB_OP_CONTAINS;
        test.y = pb_compile_unordered(c, sequence);
    }
    return pb_emit_value(c, node, test, PB_NUMBER);
}
