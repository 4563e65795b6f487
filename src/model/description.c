#include "model/description.h"

const pb_script *pb_model_script(const pb_program *program)
{
    return &program->tree.script;
}

pb_span pb_model_span(const pb_program *program, uint32_t instruction)
{
    return program->origins.items[instruction]->span;
}

static pb_span bare_span(const pb_node *node)
{
    return (pb_span){node->span.start + node->bracketed, node->span.end - node->bracketed};
}

pb_span pb_model_operand_span(const pb_program *program, uint32_t instruction, unsigned side)
{
    const pb_node *node = program->origins.items[instruction];
    bool has_operands = node->kind == PB_NODE_OPERATOR || node->kind == PB_NODE_CALL;
    if (side && node->kind == PB_NODE_UPDATE)
        node = node->child[side == 1];
    else if (side && has_operands && node->count && node->count <= 2)
        node = node->child[(side - 1) % node->count];
    return bare_span(node);
}

pb_span pb_model_printed_span(const pb_program *program, uint32_t origin)
{
    for (size_t at = 0; at < program->code.count; at++) {
        const pb_instruction *in = &program->code.items[at];
        const pb_node *node = program->origins.items[at];
        uint32_t position = origin - (uint32_t)in->detail;
        if (pb_opcodes[in->operation].family == PB_FAMILY_TEXT &&
            position < pb_list_count(program, in->list))
            return (position < node->count ? node->child[position] : node)->span;
    }
    return (pb_span){0};
}

bool pb_model_draws_into_element(const pb_program *program, uint32_t instruction)
{
    const pb_instruction *draw = &program->code.items[instruction];
    return draw->list && draw[1].operation == PB_OP_STORE && draw[-1].operation == PB_OP_STORE &&
           program->origins.items[instruction - 1] == program->origins.items[instruction + 1];
}

bool pb_model_has_solver(const pb_program *program)
{
    return program->tree.solver != NULL;
}

pb_span pb_model_solver_span(const pb_program *program)
{
    return program->tree.solver->span;
}

size_t pb_model_constant_count(const pb_program *program)
{
    return program->constants.count;
}

bool pb_model_constant(fmpq_t value, const pb_program *program, size_t number)
{
    bool is_number = pb_is_plain_number(program->constants.items[number]);
    if (is_number)
        pb_get_number(value, program->constants.items[number]);
    return is_number;
}

pb_cases_kind pb_model_cases(const pb_program *program)
{
    return program->tree.cases_kind;
}

size_t pb_model_item_count(const pb_program *program)
{
    return program->items.count;
}

static bool mentions_variable(const pb_node *node)
{
    bool found = node && node->kind == PB_NODE_NAME;
    for (size_t i = 0; node && !found && i < node->count; i++)
        found = mentions_variable(node->child[i]);
    return found;
}

pb_item_description pb_model_item(const pb_program *program, size_t number)
{
    const pb_read_item *item = &program->items.items[number];
    const pb_node *node = item->node;
    if (node->kind != PB_NODE_READ_ITEM)
        return (pb_item_description){.counts_cases = node == program->tree.cases,
                                     .has_bounds = true};
    const pb_node *constraint = pb_last_child(node);
    bool has_given_length = item->text != PB_UNSET && node->count > 2 &&
                            pb_subscript_range(node->child[node->count - 2]);
    return (pb_item_description){.has_range = !has_given_length,
                                 .has_bounds = constraint && constraint->child[0],
                                 .follows_input = constraint && constraint->child[0] &&
                                                  mentions_variable(constraint->child[0]->child[1]),
                                 .name = item->name};
}

static size_t collect_constants(int64_t *values, size_t room, const pb_node *node, bool negated)
{
    size_t count = 0;
    if (node && room && node->kind == PB_NODE_CONSTANT && pb_is_small(node->constant))
        values[count++] = (negated ? -1 : 1) * pb_small_of(node->constant);
    bool is_text =
        node && node->kind == PB_NODE_CONSTANT && pb_is_kind(node->constant, PB_OBJECT_TEXT);
    for (size_t at = 0; is_text && count < room && at < pb_object_of(node->constant)->count;)
        values[count++] = pb_next_character(pb_object_of(node->constant), &at);
    for (size_t i = 0; node && i < node->count; i++)
        count += collect_constants(values + count, room - count, node->child[i],
                                   node->kind == PB_NODE_OPERATOR && node->count == 1);
    return count;
}

size_t pb_model_mark_constants(int64_t *values, size_t room, const pb_program *program)
{
    return collect_constants(values, room, program->tree.cases, false);
}

pb_variable_description pb_model_variable(const pb_program *program, pb_register reg)
{
    const pb_register_info *info = &program->registers.items[reg];
    const pb_symbol *symbol = info->symbol;
    if (!symbol && info->node && info->node->kind == PB_NODE_REPEAT)
        return (pb_variable_description){PB_VARIABLE_REPEAT_COUNTER, reg, .span = info->node->span};
    if (!symbol)
        return (pb_variable_description){PB_VARIABLE_NONE, .reg = reg};
    return (pb_variable_description){
        .kind = symbol == &program->tree.case_number ? PB_VARIABLE_CASE_NUMBER
                : symbol->top_level                  ? PB_VARIABLE_GLOBAL
                                                     : PB_VARIABLE_LOCAL,
        .reg = reg,
        .span = symbol->name,
        .is_fixed = symbol->top_level && (!symbol->varies || symbol->settled),
        .is_accumulator = symbol->is_accumulator,
        .is_averaged = symbol->is_accumulator && symbol->averaged,
        .accumulator = symbol->accumulator};
}

size_t pb_model_global_count(const pb_program *program)
{
    return program->tree.globals.count;
}

pb_variable_description pb_model_global(const pb_program *program, size_t number)
{
    return pb_model_variable(program, program->tree.globals.items[number]->reg);
}

size_t pb_model_accumulator_count(const pb_program *program)
{
    return program->tree.accumulator_count;
}

pb_statistic pb_query_statistic(const pb_query_code *code)
{
    return (pb_statistic)code->node->builtin->detail;
}

bool pb_query_is(const pb_query_description *query, pb_statistic statistic, const char *subject)
{
    const pb_node *call = query->code->node;
    return pb_calls(call, PB_BUILTIN_QUERY, (int)statistic) &&
           call->builtin->goal == PB_GOAL_NONE &&
           pb_span_is(pb_model_script(query->program), call->child[0]->span, subject);
}

pb_value pb_query_parameter(const pb_query_description *query, const char *name)
{
    const pb_program *program = query->program;
    uint32_t first = query->code->ask, end = program->code.items[first].jump;
    for (size_t i = 0; i < program->mentions.count; i++) {
        const pb_mention *use = &program->mentions.items[i];
        const pb_symbol *symbol = use->node->symbol;
        if (first < use->instruction && use->instruction < end && !symbol->top_level &&
            symbol->name.start < query->code->node->span.start &&
            pb_span_is(pb_model_script(program), symbol->name, name))
            return query->registers[use->reg];
    }
    return PB_UNSET;
}

pb_form_kind pb_model_form(const pb_program *program)
{
    return program->tree.form;
}

bool pb_has_open_loop(const pb_program *program)
{
    bool found = false;
    for (uint32_t at = 0; at < program->end; at++)
        found |= program->code.items[at].operation == PB_OP_LOOP;
    return found;
}

pb_goal pb_query_goal(const pb_query_code *code)
{
    return code->node->builtin->goal;
}

const pb_node *pb_query_origin(const pb_query_code *code)
{
    return code->node;
}
