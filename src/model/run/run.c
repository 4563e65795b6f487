#include "model/run/run.h"

#include <string.h>

#include "model/analysis/flow.h"
#include "model/native/native.h"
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

/* The output reads fixed variables as the prelude leaves them. Where that is somewhere in a loop
 * that never ends, a variable that could still be written has no final value. */
static bool unset_unsettled(pb_machine *m, pb_context *ctx)
{
    const pb_program *program = m->program;
    bool *reached = PB_NEW(bool, program->code.count, ctx);
    if (!reached)
        return false;
    reached[m->next] = true;
    bool ok = pb_find_reachable(reached, program, ctx);
    for (size_t at = 0; ok && at < program->code.count; at++) {
        pb_register out = program->code.items[at].out;
        const pb_register_info *written = &program->registers.items[out];
        if (reached[at] && !written->varies && written->symbol && !written->symbol->is_accumulator)
            pb_set_register(m, out, PB_UNSET);
    }
    pb_free(reached, ctx);
    return ok;
}

static pb_halt run_prelude(pb_machine *m, size_t number)
{
    const pb_tree *tree = &m->program->tree;
    if (tree->cases_kind != PB_ONE_CASE)
        m->registers[tree->case_number.reg] = pb_small((int64_t)number);
    m->next = 0;
    return pb_machine_run(m);
}

bool pb_repeat_prelude(pb_machine *m, const pb_run *run)
{
    for (size_t i = 0; i < m->program->registers.count; i++)
        pb_set_register(m, (pb_register)i, PB_UNSET);
    m->phase = PB_PHASE_PRELUDE;
    m->passes_places = true;
    m->next_input = run->prelude.input.items;
    pb_halt halt = run_prelude(m, run->number);
    m->phase = PB_PHASE_OUTPUT;
    return halt == PB_HALT_ENDLESS ? unset_unsettled(m, m->calc.heap.ctx) : halt == PB_HALT_REACHED;
}

/* Runs the prelude. `is_case` is false if it reads the mark that ends the cases. */
static bool start(pb_run *run, bool *is_case, pb_reader *reader, pb_native *native, pb_context *ctx)
{
    const pb_program *program = run->program;
    pb_machine *m = &run->prelude;
    if (!pb_machine_init(m, program, NULL, PB_PHASE_PRELUDE, ctx))
        return false;
    m->reader = reader;
    m->native = native;
    run->arithmetic = pb_null_arithmetic();
    pb_use_arithmetic(&m->calc, &run->arithmetic);
    pb_halt halt = run_prelude(m, run->number);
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

static bool read_cases(const pb_program *program, pb_reader *reader, pb_native *native,
                       pb_run_visitor *visit, void *data, pb_context *ctx)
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
        ok = start(&run, &is_case, reader, native, ctx);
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

bool pb_read_cases(const pb_program *program, pb_reader *reader, pb_run_visitor *visit, void *data,
                   pb_context *ctx)
{
    pb_native *native;
    reader->sums = PB_NEW(fmpq, program->tree.sum_count, ctx);
    if (!reader->sums)
        return false;
    for (size_t i = 0; i < program->tree.sum_count; i++)
        fmpq_init(&reader->sums[i]);
    bool ok = pb_native_new(&native, program, ctx) &&
              read_cases(program, reader, native, visit, data, ctx);
    for (size_t i = 0; i < program->tree.sum_count; i++)
        fmpq_clear(&reader->sums[i]);
    pb_free(reader->sums, ctx);
    reader->sums = NULL;
    pb_native_free(native);
    return ok;
}

bool pb_read_input_alone(const pb_program *program, pb_reader *reader, pb_run_visitor *visit,
                         void *data, pb_context *ctx)
{
    pb_program cut = *program; /* borrows all but its code */
    cut.code.items = PB_NEW(pb_instruction, program->code.count, ctx);
    if (!cut.code.items)
        return false;
    memcpy(cut.code.items, program->code.items, program->code.count * sizeof *cut.code.items);
    cut.code.items[program->input_end] = (pb_instruction){.operation = PB_OP_DISCARD};
    bool ok = pb_read_cases(&cut, reader, visit, data, ctx);
    pb_free(cut.code.items, ctx);
    return ok;
}

pb_value pb_run_variable(const pb_run *run, const char *name)
{
    const pb_tree *tree = &run->program->tree;
    for (size_t i = 0; i < tree->globals.count; i++)
        if (pb_span_is(&tree->script, tree->globals.items[i]->name, name))
            return run->prelude.registers[tree->globals.items[i]->reg];
    return PB_UNSET;
}

static bool explore(pb_run *run, bool explains, pb_context *ctx)
{
    pb_process process =
        pb_model_process(&run->prelude, (pb_key){run->start.items, run->start.count});
    process.lookout = run->lookout;
    if (!pb_explore(&run->exploration, &process, ctx)) {
        if (explains)
            pb_explain_exploring(run, ctx);
        return false;
    }
    return run->exploration.faulty == PB_NO_STATE || pb_report_faulty_state(run, ctx);
}

bool pb_run_explore(pb_run *run, pb_context *ctx)
{
    return explore(run, !run->original, ctx);
}

bool pb_run_try_exploring(pb_run *run, pb_context *ctx)
{
    return explore(run, false, ctx);
}
