/* Calls. A function is written out in place unless it recurses, or is long and only calculates. */
#include "model/compile/compiler.h"

enum { LONGEST_INLINED = 400 }; /* nodes */

static pb_register compile_operation(pb_compiler *c, const pb_node *call)
{
    if (call->builtin->detail == PB_OP_HYPERGEOMETRIC)
        return pb_compile_hypergeometric(c, call);
    if (call->count > 2)
        return pb_compile_fold(c, call);
    pb_register x = pb_compile_operand(c, call, call->child[0]);
    pb_register y = call->count > 1 ? pb_compile_value(c, call->child[1]) : 0;
    return pb_emit_number(c, call, (pb_operation)call->builtin->detail, x, y);
}

static pb_register compile_reordering(pb_compiler *c, const pb_node *call, pb_operation operation)
{
    const pb_node *sequence = call->child[0];
    if (operation == PB_OP_SORT && sequence->kind == PB_NODE_GENERATOR &&
        sequence->effects & PB_BRANCHES)
        return pb_compile_collection(c, sequence, PB_OP_INSERT);
    pb_instruction reorder = {.operation = operation};
    reorder.x = (operation == PB_OP_SORT ? pb_compile_unordered : pb_compile_value)(c, sequence);
    return pb_emit_value(c, call, reorder, pb_dimensions_of(c, reorder.x));
}

static pb_register compile_concat(pb_compiler *c, const pb_node *call)
{
    pb_instruction concat = {.operation = PB_OP_CONCAT, .list = pb_compile_operands(c, call, 0)};
    const pb_register *parts = pb_list_items(c->program, concat.list);
    pb_dimensions dimensions = PB_ANY_LIST;
    for (size_t i = 0; i < pb_list_count(c->program, concat.list); i++) {
        pb_dimensions part = pb_dimensions_of(c, parts[i]);
        dimensions = i ? pb_either(dimensions, part) : part;
    }
    return pb_emit_value(c, call, concat, dimensions.count ? dimensions : PB_ANY_LIST);
}

static pb_register compile_algebra(pb_compiler *c, const pb_node *call)
{
    pb_instruction in = {.operation = (pb_operation)call->builtin->detail};
    in.x = pb_compile_operand(c, call, call->child[0]);
    in.y = pb_compile_value(c, call->child[1]);
    pb_dimensions left = pb_dimensions_of(c, in.x), right = pb_dimensions_of(c, in.y);
    int count = in.operation == PB_OP_CONVOLVE       ? 1
                : in.operation == PB_OP_MATRIX_POWER ? 2
                : left.exact && right.exact          ? left.count + right.count - 2
                                                     : 0;
    return pb_emit_value(c, call, in, count > 0 ? pb_deeper(PB_NUMBER, count) : PB_ANY_LIST);
}

/* The vertices are a range, or a count that stands for 1..n. */
static pb_register compile_graph(pb_compiler *c, const pb_node *call, pb_operation operation)
{
    const pb_node *vertices = call->count == 3 ? call->child[0] : NULL;
    size_t depth = c->stack.count;
    if (vertices) {
        bool is_range = vertices->kind == PB_NODE_RANGE && !vertices->child[2];
        pb_push_operand(c, is_range ? pb_compile_operand(c, call, vertices->child[0])
                                    : pb_integer(c, 1));
        pb_push_operand(c, pb_compile_operand(c, call, is_range ? vertices->child[1] : vertices));
    }
    pb_instruction in = {.operation = operation, .detail = call->builtin->detail};
    in.x = pb_compile_operand(c, call, call->child[call->count - 2]);
    in.y = pb_compile_value(c, pb_last_child(call));
    in.list = pb_pop_list(c, depth);
    return pb_emit_value(c, call, in, pb_deeper(PB_NUMBER, operation == PB_OP_NEIGHBOURS ? 2 : 0));
}

static pb_register compile_sum_over_cases(pb_compiler *c, const pb_node *call)
{
    pb_instruction sum = {.operation = PB_OP_SUM_OVER_CASES, .detail = call->detail};
    sum.x = pb_compile_value(c, call->child[0]);
    return pb_emit_value(c, call, sum, PB_NUMBER);
}

static pb_register compile_builtin(pb_compiler *c, const pb_node *call)
{
    switch (call->builtin->kind) {
    case PB_BUILTIN_OPERATION:
        return compile_operation(c, call);
    case PB_BUILTIN_FOLD:
        return pb_compile_fold(c, call);
    case PB_BUILTIN_SORTED:
        return compile_reordering(c, call, PB_OP_SORT);
    case PB_BUILTIN_REVERSED:
        return compile_reordering(c, call, PB_OP_REVERSE);
    case PB_BUILTIN_CONCAT:
        return compile_concat(c, call);
    case PB_BUILTIN_ALGEBRA:
        return compile_algebra(c, call);
    case PB_BUILTIN_GRAPH_TEST:
        return compile_graph(c, call, PB_OP_TEST_GRAPH);
    case PB_BUILTIN_NEIGHBOURS:
        return compile_graph(c, call, PB_OP_NEIGHBOURS);
    case PB_BUILTIN_SUM_OVER_CASES:
        return compile_sum_over_cases(c, call);
    case PB_BUILTIN_PICK:
        return pb_compile_pick(c, call);
    case PB_BUILTIN_SHUFFLED:
    case PB_BUILTIN_SAMPLE:
        return pb_compile_sample(c, call);
    case PB_BUILTIN_DECISION:
        return pb_compile_decision(c, call);
    case PB_BUILTIN_QUERY:
        return pb_compile_query(c, call, PB_ASK_STATISTIC);
    case PB_BUILTIN_QUANTILE:
        return pb_compile_quantile(c, call);
    case PB_BUILTIN_SUPPORT:
        return pb_compile_query(c, call, PB_ASK_SUPPORT);
    }
    return 0;
}

void pb_compile_return(pb_compiler *c, const pb_node *node)
{
    pb_frame *frame = c->frame;
    pb_register value = node->child[0] ? pb_compile_value(c, node->child[0]) : 0;
    if (frame->is_routine) {
        pb_emit(c, node, (pb_instruction){.operation = PB_OP_RETURN, .x = value});
        return;
    }
    if (value) {
        pb_dimensions dimensions = pb_dimensions_of(c, value);
        if (frame->has_result)
            dimensions = pb_either(dimensions, pb_dimensions_of(c, frame->result));
        pb_set_dimensions(c, frame->result, dimensions);
    }
    *(value ? &frame->has_result : &frame->may_lack_result) = true;
    pb_emit_move(c, node, frame->result, value);
    pb_emit_goto(c, node, &frame->exit);
}

static pb_register function_number(pb_compiler *c, const pb_function *function)
{
    return pb_integer(c, function - c->program->tree.functions);
}

void pb_emit_forgetting(pb_compiler *c, const pb_node *node, const pb_symbol *variable)
{
    const pb_tree *tree = &c->program->tree;
    for (size_t f = 0; (!variable || variable->is_read_by_memo) && f < tree->function_count; f++) {
        const pb_function *function = &tree->functions[f];
        bool reads = !variable;
        if (!function->definition->detail)
            continue;
        for (size_t i = 0; i < function->globals.count; i++)
            reads |= function->globals.items[i] == variable;
        if (reads)
            pb_emit(c, node,
                    (pb_instruction){.operation = PB_OP_FORGET, .y = function_number(c, function)});
    }
}

/* A parameter that the function leaves alone is the argument's own register. A memoised call has
 * its arguments in `key` already. */
static void bind_parameters(pb_compiler *c, const pb_node *call, pb_list key)
{
    const pb_node *definition = call->function->definition;
    size_t depth = c->stack.count;
    for (size_t i = 0; i < call->count; i++) {
        pb_register argument =
            key ? pb_list_items(c->program, key)[i] : pb_compile_value(c, call->child[i]);
        pb_push_operand(c, definition->child[i]->symbol->assigned
                               ? pb_copy(c, call->child[i], argument)
                               : pb_hold(c, call, call->child[i], argument));
    }
    for (size_t i = 0; i < call->count && !pb_failed(c->ctx); i++) {
        const pb_node *parameter = definition->child[i];
        parameter->symbol->reg = c->stack.items[depth + i];
        if (parameter->symbol->assigned)
            pb_name_register(c, parameter, parameter->symbol->reg);
    }
    c->stack.count = depth;
}

static pb_register write_out(pb_compiler *c, const pb_node *call, pb_list key, bool needs_value)
{
    const pb_node *body = pb_last_child(call->function->definition);
    bind_parameters(c, call, key);
    pb_frame frame = {.result = pb_new_register(c, call, PB_ANY_VALUE)}, *outer = c->frame;
    c->frame = &frame;
    const pb_node *last = body->count ? pb_last_child(body) : NULL;
    const pb_node *returned = last && last->kind == PB_NODE_RETURN ? last->child[0] : NULL;
    for (size_t i = 0; i + (returned != NULL) < body->count; i++)
        pb_compile_statement(c, body->child[i]);
    /* With one exit, and no draw on the way to it, the value can stay where it is made. */
    if (returned && !frame.exit.pending && !(returned->effects & PB_BRANCHES)) {
        frame.result = pb_compile_value(c, returned);
    } else if (returned) {
        pb_compile_statement(c, last);
    } else {
        frame.may_lack_result = true;
        pb_emit_move(c, call, frame.result, 0);
    }
    pb_bind(c, &frame.exit);
    c->frame = outer;
    if (needs_value && frame.may_lack_result)
        pb_emit_check(c, call, PB_CHECK_RETURNED, frame.result, 0);
    return frame.result;
}

static pb_register call_routine(pb_compiler *c, const pb_node *call, pb_list key)
{
    pb_function *function = call->function;
    if (!function->routine &&
        PB_PUSH(c->program->routines, (pb_routine){.function = function}, c->ctx))
        function->routine = c->program->routines.count;
    size_t depth = c->stack.count;
    for (size_t i = 0; i < call->count; i++)
        pb_push_operand(c, key ? pb_list_items(c->program, key)[i]
                               : pb_compile_operand(c, call, call->child[i]));
    for (size_t i = 0; i < function->globals.count; i++) {
        /* Its own queries are the only way in which such a function may use varying variables. */
        if (!(function->effects & PB_QUERIES))
            pb_note_read(c, call, function->globals.items[i]);
        pb_push_operand(c, function->globals.items[i]->reg);
    }
    pb_instruction instruction = {.operation = PB_OP_CALL,
                                  .detail = (int32_t)function->routine - 1,
                                  .list = pb_pop_list(c, depth)};
    return pb_emit_value(c, call, instruction, PB_ANY_VALUE);
}

/* The call is compiled as it would be without `memo`, between a look into a table and an entry in
 * it. Each copy that is written out has its own table, since it may keep other numbers exact. */
static pb_register compile_memoised(pb_compiler *c, const pb_node *call, bool is_routine,
                                    bool needs_value)
{
    pb_function *function = call->function;
    if (is_routine && !function->table)
        function->table = ++c->tables;
    pb_instruction in = {.operation = PB_OP_RECALL, .list = pb_compile_operands(c, call, 0)};
    pb_register result = in.out = pb_new_register(c, call, PB_ANY_VALUE);
    in.detail = (int32_t)(is_routine ? function->table - 1 : c->tables++);
    in.y = function_number(c, function);
    pb_label found = {0};
    pb_emit_jump(c, call, &found, in);
    pb_register made =
        is_routine ? call_routine(c, call, in.list) : write_out(c, call, in.list, needs_value);
    pb_emit_move(c, call, result, made);
    pb_set_dimensions(c, result, pb_dimensions_of(c, made));
    in.operation = PB_OP_REMEMBER;
    in.x = result;
    in.out = 0;
    pb_emit(c, call, in);
    pb_bind(c, &found);
    return result;
}

pb_register pb_compile_call(pb_compiler *c, const pb_node *call, bool needs_value)
{
    if (call->builtin)
        return compile_builtin(c, call);
    const pb_function *function = call->function;
    bool only_calculates = !function->effects && c->mode != PB_IN_OUTPUT;
    bool is_routine = function->recursive || (only_calculates && function->size > LONGEST_INLINED);
    if (is_routine && c->in_line && function->effects & PB_READS_INPUT)
        pb_script_report(c->ctx, PB_BAD_MODEL, c->script, call->span,
                         "%.*s is recursive, so in a `line` it cannot use `read` or `require`",
                         PB_SPELLING(c->script, call->name));
    pb_register result = function->definition->detail
                             ? compile_memoised(c, call, is_routine, needs_value)
                         : is_routine ? call_routine(c, call, 0)
                                      : write_out(c, call, 0, needs_value);
    if (is_routine && needs_value)
        pb_emit_check(c, call, PB_CHECK_RETURNED, result, 0);
    return result;
}

/* Compiling one routine may ask for more. */
void pb_compile_routines(pb_compiler *c)
{
    pb_program *program = c->program;
    for (size_t r = 0; r < program->routines.count && !pb_failed(c->ctx); r++) {
        pb_routine routine = {.function = program->routines.items[r].function,
                              .entry = pb_here(c),
                              .first = (pb_register)program->registers.count};
        const pb_node *definition = routine.function->definition;
        for (size_t i = 0; i + 1 < definition->count; i++)
            pb_name_register(c, definition->child[i],
                             pb_new_register(c, definition->child[i], PB_ANY_VALUE));
        pb_frame frame = {.is_routine = true};
        c->frame = &frame;
        c->mode = routine.function->effects & PB_QUERIES ? PB_IN_OUTPUT : PB_IN_PROCESS;
        pb_compile_statement(c, pb_last_child(definition));
        pb_emit(c, definition, (pb_instruction){.operation = PB_OP_RETURN});
        c->frame = NULL;
        routine.end = (pb_register)program->registers.count;
        program->routines.items[r] = routine;
    }
}
