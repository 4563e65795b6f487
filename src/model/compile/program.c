/* From text to a program. */
#include "model/compile/compiler.h"

static void compile_marked_read(pb_compiler *c, const pb_node *read)
{
    const pb_node *mark = c->program->tree.cases;
    pb_label real_case = {0};
    pb_emit(c, read, (pb_instruction){.operation = PB_OP_READ_TRIAL});
    pb_compile_statement(c, read);
    pb_compile_branch(c, mark, false, &real_case);
    pb_emit(c, mark, (pb_instruction){.operation = PB_OP_NO_MORE_CASES});
    pb_bind(c, &real_case);
    pb_emit(c, read, (pb_instruction){.operation = PB_OP_READ_VERDICT});
}

static void compile_process(pb_compiler *c)
{
    const pb_tree *tree = &c->program->tree;
    const pb_node *marked = tree->cases_kind == PB_CASES_TO_MARK ? pb_first_read(tree) : NULL;
    /* The machine that has run the format may run the prelude again. */
    pb_emit_forgetting(c, tree->process, NULL);
    for (size_t i = 0; i < tree->process->count; i++) {
        const pb_node *statement = tree->process->child[i];
        if (marked && statement == marked)
            compile_marked_read(c, statement);
        else
            pb_compile_statement(c, statement);
        if (statement->kind != PB_NODE_FUNCTION && statement->effects & PB_READS_INPUT)
            c->program->input_end = pb_here(c);
    }
    pb_bind(c, &c->stop);
    c->program->end = pb_here(c);
    pb_emit(c, tree->output, (pb_instruction){.operation = PB_OP_END});
}

static void compile_output(pb_compiler *c)
{
    const pb_node *output = c->program->tree.output;
    pb_instruction form = {.operation = PB_OP_YIELD};
    c->mode = PB_IN_OUTPUT;
    c->program->form_entry = pb_here(c);
    form.x = output->child[0] ? pb_compile_value(c, output->child[0]) : 0;
    form.y = output->child[1] ? pb_compile_value(c, output->child[1]) : 0;
    pb_emit(c, output->child[0] ? output->child[0] : output, form);
    c->program->output_entry = pb_here(c);
    c->mode = c->program->tree.is_of_solver ? PB_IN_PROCESS : PB_IN_OUTPUT;
    /* Every run of the block must make the same calls, whatever its machine has run before. */
    pb_emit_forgetting(c, output, NULL);
    pb_compile_statement(c, output->child[2]);
    pb_bind(c, &c->stop);
    pb_emit(c, output, (pb_instruction){.operation = PB_OP_YIELD});
}

/* What the queries read is what can matter at the end. */
static void list_final_variables(pb_compiler *c)
{
    pb_program *program = c->program;
    for (size_t q = 0; q < program->queries.count; q++) {
        pb_list reads = program->queries.items[q].reads;
        for (size_t i = 0; i < pb_list_count(program, reads); i++)
            pb_push_operand(c, pb_list_items(program, reads)[i]);
    }
    pb_list list = pb_pop_list(c, 0);
    if (!pb_failed(c->ctx))
        program->code.items[program->end].list = list;
}

static bool compile(pb_program *program, pb_context *ctx)
{
    pb_tree *tree = &program->tree;
    if (!PB_PUSH(program->operands, 0, ctx) ||
        !PB_PUSH(program->registers, (pb_register_info){.node = tree->process}, ctx))
        return false;
    pb_compiler c = {.program = program,
                     .script = &tree->script,
                     .literal_may_start_line = pb_some_read_starts_with_literal(tree->process),
                     .ctx = ctx};
    for (size_t i = 0; i < tree->globals.count; i++) {
        pb_symbol *global = tree->globals.items[i];
        global->reg = pb_new_register(&c, tree->process, PB_NUMBER);
        program->registers.items[global->reg].symbol = global;
    }
    compile_process(&c);
    program->case_count_entry = pb_here(&c);
    if (tree->cases_kind == PB_COUNTED_CASES)
        pb_compile_case_count(&c, tree->cases);
    compile_output(&c);
    pb_compile_routines(&c);
    list_final_variables(&c);
    pb_free(c.stack.items, ctx);
    pb_free(c.query_reads.items, ctx);
    return !pb_failed(ctx);
}

static uint32_t find_input_end(const pb_tree *tree)
{
    uint32_t end = tree->process->span.start;
    for (size_t i = 0; i < tree->process->count; i++) {
        const pb_node *statement = tree->process->child[i];
        if (statement->kind != PB_NODE_FUNCTION && statement->effects & PB_READS_INPUT)
            end = statement->span.end;
    }
    return end;
}

static bool compile_and_analyse(pb_program *program, pb_context *ctx)
{
    return compile(program, ctx) && pb_find_answers(program, ctx) && pb_find_words(program, ctx) &&
           pb_find_places(program, ctx) && pb_find_frames(program, ctx) &&
           pb_find_demand(program, ctx);
}

static bool build(pb_program *program, const char *name, const char *text, size_t length,
                  pb_context *ctx)
{
    pb_tree *tree = &program->tree;
    return pb_parse(tree, name, text, length, ctx) && pb_resolve_names(tree, ctx) &&
           pb_find_effects(tree, ctx) && pb_check_rules(tree, ctx) &&
           pb_find_late_code(tree, ctx) && pb_find_accumulators(tree, ctx) &&
           compile_and_analyse(program, ctx);
}

bool pb_program_build(pb_program *program, const char *name, const char *text, size_t length,
                      pb_context *ctx)
{
    *program = (pb_program){0};
    return build(program, name, text, length, ctx);
}

bool pb_program_build_as_written(pb_program *program, const pb_script *script, pb_context *ctx)
{
    *program = (pb_program){.is_as_written = true};
    return build(program, script->name, script->text, script->length, ctx);
}

static bool has_plain_kind(const pb_kinds *kinds, pb_kind kind)
{
    if (kind < PB_FIRST_LIST_KIND)
        return kind == PB_KIND_INTEGER;
    const pb_list_kind *list = &kinds->lists[kind - PB_FIRST_LIST_KIND];
    bool found = false;
    for (size_t i = 0; i < list->count; i++)
        found |= has_plain_kind(kinds, list->items[i]);
    return found;
}

static bool has_digit(const pb_object *text)
{
    bool found = false;
    for (size_t i = 0; i < text->count; i++)
        found |= pb_is_digit((char)pb_small_of(text->items[i]));
    return found;
}

/* Whether it prints answers, and no other number even as part of a text. */
static bool prints_only_answers(const pb_program *program)
{
    bool has_answer = false;
    for (size_t i = 0; i < program->code.count; i++) {
        const pb_instruction *in = &program->code.items[i];
        if (in->operation != PB_OP_PRINT && in->operation != PB_OP_TEXT)
            continue;
        for (size_t k = 0; k < pb_list_count(program, in->list); k++) {
            pb_register reg = pb_list_items(program, in->list)[k];
            pb_value constant = reg < 0 ? program->constants.items[-reg - 1] : PB_UNSET;
            if (pb_is_kind(constant, PB_OBJECT_TEXT)
                    ? has_digit(pb_object_of(constant))
                    : has_plain_kind(&program->kinds,
                                     program->printed_kinds.items[(size_t)in->detail + k]))
                return false;
            has_answer |= !pb_is_kind(constant, PB_OBJECT_TEXT);
        }
    }
    return has_answer;
}

/* The passes write on the tree, so the solver gets one of its own. Nothing in it is random. */
bool pb_solver_build(pb_program *solver, const pb_program *model, pb_context *ctx)
{
    *solver = (pb_program){.is_as_written = model->is_as_written};
    pb_tree *tree = &solver->tree;
    const pb_script *script = &model->tree.script;
    if (!pb_parse(tree, script->name, script->text, script->length, ctx))
        return false;
    solver->prints_only_answers = prints_only_answers(model);
    tree->is_of_solver = true;
    tree->input_end = find_input_end(&model->tree);
    if (!pb_resolve_names(tree, ctx))
        return false;
    pb_put_solver_in_place(tree);
    return pb_find_effects(tree, ctx) && pb_check_rules(tree, ctx) &&
           compile_and_analyse(solver, ctx);
}

void pb_program_clear(pb_program *program, pb_context *ctx)
{
    void *blocks[] = {
        program->code.items,      program->origins.items,        program->operands.items,
        program->constants.items, program->registers.items,      program->places.items,
        program->routines.items,  program->queries.items,        program->items.items,
        program->mentions.items,  program->constant_kinds.items, program->printed_kinds.items};
    for (size_t i = 0; i < PB_COUNT(blocks); i++)
        pb_free(blocks[i], ctx);
    pb_tree_clear(&program->tree, ctx);
}
