/* Finds, in a sample of the states, the variable that makes them too many. */
#include "model/run/survey.h"

enum { SAMPLE = 2048 };

static void describe_growth(pb_text *out, const pb_survey *survey, pb_register reg)
{
    const pb_program *program = survey->machine.program;
    const pb_script *script = &program->tree.script;
    pb_span span = pb_keeping_span(program, reg);
    bool growing = survey->spreads[reg].last_news >= survey->size - survey->size / 8 - 1;
    pb_text note = pb_text_empty(out->ctx);
    pb_describe_register(&note, program, reg);
    pb_text_format(&note, " %s %s, and line %zu keeps it in the state",
                   growing ? "keeps growing: it has reached" : "takes the most values, such as",
                   pb_show(survey->machine.registers[reg]).text, pb_script_line(script, span));
    pb_script_annotate(out, script, span, "note", pb_text_string(&note));
    pb_text_clear(&note);
}

static void find_growth(pb_text *out, const pb_run *run, pb_context *ctx)
{
    pb_survey survey;
    pb_register widest = 0;
    if (pb_survey_init(&survey, run, SAMPLE, ctx))
        for (size_t reg = 1; reg < run->program->registers.count; reg++)
            if (survey.spreads[reg].values > survey.spreads[widest].values)
                widest = (pb_register)reg;
    if (widest && survey.spreads[widest].values > 1)
        describe_growth(out, &survey, widest);
    pb_survey_clear(&survey, ctx);
}

void pb_explain_growth(const pb_run *run, pb_context *ctx)
{
    if (ctx->failure < PB_LIMIT_STATES || ctx->failure > PB_LIMIT_TIME)
        return;
    /* The computation's own budget may be what ran out. */
    pb_context spare;
    pb_context_init(&spare, (pb_limits){.memory = UINT64_C(1) << 28});
    pb_text text = pb_text_empty(&spare);
    find_growth(&text, run, &spare);
    if (text.length)
        pb_extend_failure(ctx, "\n%s", text.bytes);
    pb_text_clear(&text);
    pb_context_clear(&spare);
}
