#include "model/run/run.h"

#include "model/run/expander.h"

static bool count_cases(uint64_t *count, const pb_program *program, pb_reader *reader,
                        pb_context *ctx)
{
    pb_machine m;
    int64_t number = 0;
    bool ok = pb_machine_init(&m, program, NULL, PB_PHASE_PRELUDE, ctx);
    m.reader = reader;
    m.next = program->case_count_entry;
    ok = ok && pb_machine_run(&m) == PB_HALT_REACHED &&
         pb_small_integer(&number, &m.calc, m.registers[pb_next_instruction(&m)->x],
                          "the number of cases");
    if (!ok)
        pb_report_fault(&m, NULL, PB_NO_STATE);
    *count = (uint64_t)PB_MAX(number, 0);
    pb_machine_clear(&m);
    return ok;
}

typedef struct {
    bool *seen;
    uint32_t *waiting;
    size_t count;
} code_walk;

static void reach(code_walk *walk, uint32_t instruction)
{
    if (!walk->seen[instruction])
        walk->waiting[walk->count++] = instruction;
    walk->seen[instruction] = true;
}

/* The output reads fixed variables as the prelude leaves them. Where that is somewhere in a loop
 * that never ends, a variable that could still be written has no final value. */
static bool unset_unsettled(pb_machine *m, pb_context *ctx)
{
    const pb_program *program = m->program;
    size_t size = program->code.count;
    code_walk walk = {PB_NEW(bool, size, ctx), PB_NEW(uint32_t, size, ctx), 0};
    bool ok = walk.seen && walk.waiting;
    if (ok)
        reach(&walk, m->next);
    while (walk.count) {
        uint32_t at = walk.waiting[--walk.count];
        const pb_instruction *in = &program->code.items[at];
        const pb_register_info *written = &program->registers.items[in->out];
        if (in->out && !written->varies && written->symbol && !written->symbol->is_total)
            pb_set_register(m, in->out, PB_UNSET);
        if (pb_falls_through(in->operation))
            reach(&walk, at + 1);
        if (pb_jumps(in->operation))
            reach(&walk, in->jump);
        if (in->operation == PB_OP_CALL)
            reach(&walk, program->routines.items[in->detail].entry);
    }
    pb_free(walk.seen, ctx);
    pb_free(walk.waiting, ctx);
    return ok;
}

/* Runs the prelude. `is_case` is false if it reads the mark that ends the cases. */
static bool start(pb_run *run, bool *is_case, pb_reader *reader, pb_context *ctx)
{
    const pb_program *program = run->program;
    pb_machine *m = &run->prelude;
    if (!pb_machine_init(m, program, NULL, PB_PHASE_PRELUDE, ctx))
        return false;
    m->reader = reader;
    if (program->tree.cases_kind != PB_ONE_CASE)
        m->registers[program->tree.case_number.reg] = pb_small((int64_t)run->number);
    pb_halt halt = pb_machine_run(m);
    const pb_instruction *in = pb_next_instruction(m);
    *is_case = in->operation != PB_OP_NO_MORE_CASES;
    if (halt == PB_HALT_FAILED || !pb_pack_state(&run->start, m, pb_halting_place(m, halt)))
        return pb_report_fault(m, NULL, PB_NO_STATE);
    if (halt == PB_HALT_ENDLESS && !unset_unsettled(m, ctx))
        return false;
    for (size_t i = 0; i < program->registers.count; i++)
        pb_freeze(m->registers[i]);
    m->calc.steps += program->registers.count;
    return pb_machine_spend(m);
}

static void clear(pb_run *run, pb_context *ctx)
{
    pb_exploration_clear(&run->exploration, ctx);
    pb_free(run->start.items, ctx);
    pb_machine_clear(&run->prelude);
}

bool pb_read_cases(const pb_program *program, pb_reader *reader, pb_run_visitor *visit, void *data,
                   pb_context *ctx)
{
    pb_cases_kind kind = program->tree.cases_kind;
    uint64_t count = kind == PB_ONE_CASE ? 1 : UINT64_MAX;
    bool ok = kind != PB_COUNTED_CASES || count_cases(&count, program, reader, ctx);
    bool is_case = true;
    for (size_t number = 1; ok && is_case && number <= count; number++) {
        bool more;
        reader->methods->next_case(&more, reader, ctx);
        if (kind == PB_CASES_TO_END && !more)
            break;
        size_t progress = reader->progress;
        pb_run run = {.program = program, .number = number};
        ok = start(&run, &is_case, reader, ctx);
        /* A case that reads nothing would be followed by the same for ever. */
        bool is_last =
            kind == PB_ONE_CASE || (kind == PB_CASES_TO_END && progress == reader->progress);
        ok = ok && (!is_last || reader->methods->finish(reader, ctx)) &&
             (!is_case || !visit || visit(data, &run, ctx));
        clear(&run, ctx);
        if (is_last)
            return ok;
    }
    return ok && reader->methods->finish(reader, ctx);
}

pb_value pb_run_variable(const pb_run *run, const char *name)
{
    const pb_tree *tree = &run->program->tree;
    for (size_t i = 0; i < tree->globals.count; i++)
        if (pb_span_is(&tree->script, tree->globals.items[i]->name, name))
            return run->prelude.registers[tree->globals.items[i]->reg];
    return PB_UNSET;
}

bool pb_run_explore(pb_run *run, pb_context *ctx)
{
    pb_process process =
        pb_model_process(&run->prelude, (pb_key){run->start.items, run->start.count});
    if (!pb_explore(&run->exploration, &process, ctx)) {
        pb_explain_growth(run, ctx);
        return false;
    }
    if (run->exploration.faulty != PB_NO_STATE)
        return pb_report_faulty_state(run, ctx);
    run->explored = true;
    return true;
}
