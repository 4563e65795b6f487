#include "endless/question.h"

static bool pack_binding(pb_bytes *bytes, const pb_run *run, const pb_query_description *query,
                         pb_register reg)
{
    pb_value value = query->registers[reg];
    if (reg <= 0 || run->program->registers.items[reg].varies ||
        value == run->prelude.registers[reg] || pb_is_kind(value, PB_OBJECT_TEXT))
        return true;
    return pb_pack_word(bytes, (uint64_t)reg, query->calc->heap.ctx) &&
           pb_pack_value(bytes, query->calc, value);
}

bool pb_question_pack(pb_bytes *bytes, const pb_run *run, const pb_query_description *query)
{
    const pb_program *program = run->program;
    const pb_instruction *ask = &program->code.items[query->code->ask];
    bool ok = pb_pack_word(bytes, (uint64_t)ask->detail, query->calc->heap.ctx);
    for (const pb_instruction *in = ask + 1; ok && in < program->code.items + ask->jump; in++) {
        ok = pack_binding(bytes, run, query, in->x) && pack_binding(bytes, run, query, in->y);
        for (size_t i = 0; ok && i < pb_list_count(program, in->list); i++)
            ok = pack_binding(bytes, run, query, pb_list_items(program, in->list)[i]);
    }
    return ok;
}

pb_open_question pb_question_unpack(const pb_program *program, pb_key bytes)
{
    const uint8_t *at = bytes.bytes;
    const pb_query_code *code = &program->queries.items[pb_unpack_word(&at)];
    return (pb_open_question){
        code, pb_query_statistic(code), {at, bytes.length - (size_t)(at - bytes.bytes)}};
}

bool pb_question_bind(pb_machine *m, const pb_open_question *question)
{
    const uint8_t *at = question->bindings.bytes, *end = at + question->bindings.length;
    while (at < end) {
        pb_register reg = (pb_register)pb_unpack_word(&at);
        pb_value value;
        if (!pb_unpack_value(&value, &m->calc, &at))
            return false;
        pb_set_register(m, reg, value);
    }
    return true;
}

static bool run_piece(pb_value *value, pb_symbolic *s, uint32_t entry)
{
    s->machine.next = entry;
    s->machine.phase = PB_PHASE_OUTPUT;
    if (!pb_symbolic_run(s))
        return false;
    *value = s->machine.registers[pb_next_instruction(&s->machine)->x];
    return true;
}

bool pb_question_evaluate(pb_run_verdict *verdict, pb_poly *value, pb_symbolic *s,
                          const pb_open_question *question)
{
    const pb_query_code *code = question->code;
    pb_value result;
    bool holds = true;
    *value = 0;
    if (code->given &&
        !(run_piece(&result, s, code->given) && pb_symbolic_truth(&holds, s, result)))
        return false;
    *verdict = holds ? PB_SCORED : PB_LEFT_OUT;
    if (!holds || !run_piece(&result, s, code->value))
        return !holds;
    if (question->statistic != PB_PROBABILITY)
        return pb_symbolic_number(value, s, result);
    bool ok = pb_symbolic_truth(&holds, s, result);
    *verdict = holds ? PB_SCORED : PB_MISSED;
    return ok;
}

bool pb_question_refuse(const pb_run *run, const pb_open_question *question, pb_failure failure,
                        const char *reason, pb_context *ctx)
{
    if (pb_failed(ctx))
        return false;
    pb_script_report(ctx, failure, pb_model_script(run->program),
                     pb_model_span(run->program, question->code->ask), "%s", reason);
    if (pb_model_cases(run->program) != PB_ONE_CASE)
        pb_extend_failure(ctx, "\n  in case %zu", run->number);
    return false;
}

bool pb_question_refuse_empty(const pb_run *run, const pb_open_question *question, pb_context *ctx)
{
    return pb_question_refuse(
        run, question, PB_NO_ANSWER,
        question->code->given
            ? "the condition after `given` is never true, so this query has no value"
            : "`observe` discards every run, so no query has a value",
        ctx);
}

bool pb_question_refuse_unending(const pb_run *run, const pb_open_question *question,
                                 pb_context *ctx)
{
    return pb_question_refuse(run, question, PB_NO_ANSWER, PB_UNENDING_REFUSAL, ctx);
}
