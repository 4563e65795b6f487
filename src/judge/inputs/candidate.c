#include "judge/inputs/candidate.h"

#include <string.h>

enum { INPUT_WIDTH = 100 };

typedef struct {
    pb_candidate *candidate;
    pb_candidate_job *job;
    void *data;
} offer;

static bool make_offer(void *data, pb_context *side)
{
    const offer *o = data;
    const pb_sample *sample = o->candidate->sample;
    if (sample && sample->limit)
        return PB_FAIL(side, sample->limit, "%s", pb_text_string(&sample->limit_message));
    return o->job(o->data, o->candidate, side);
}

void pb_candidate_run(pb_context *side, pb_candidate *candidate, pb_budget budget,
                      pb_candidate_job *job, void *data, const pb_context *ctx)
{
    pb_budget_run(side, budget, make_offer, &(offer){candidate, job, data}, ctx);
}

/* On one line, abridged and in quotes. */
static void quote_input(pb_text *out, pb_input input)
{
    pb_text line = pb_text_empty(out->ctx);
    bool ends_line = input.length && input.bytes[input.length - 1] == '\n';
    pb_text_append(&line, input.bytes, input.length - ends_line);
    for (size_t i = 0; i < line.length; i++)
        if (line.bytes[i] == '\n')
            line.bytes[i] = ' ';
    pb_text_add(out, "'");
    pb_text_excerpt(out, pb_text_string(&line), line.length, INPUT_WIDTH);
    pb_text_add(out, "'");
    pb_text_clear(&line);
}

void pb_candidate_describe(pb_text *out, const pb_candidate *candidate, const pb_context *side)
{
    quote_input(out, candidate->input);
    pb_text_format(out, ": %.*s", (int)strcspn(side->message, "\n"), side->message);
}

bool pb_candidate_fail(const pb_candidate *candidate, const pb_context *side, pb_context *ctx)
{
    pb_text shown = pb_text_empty(ctx);
    bool is_about_input = side->failure != PB_BAD_CALL;
    if (is_about_input && !candidate->sample && side->failure != PB_BAD_INPUT) {
        pb_text_format(&shown, "\n  in %.500s", candidate->input.name);
    } else if (is_about_input && candidate->sample && candidate->input.length) {
        pb_text_add(&shown, "\n  on the input ");
        quote_input(&shown, candidate->input);
    }
    pb_record_failure(ctx, side->failure, "%.3000s%s", side->message, pb_text_string(&shown));
    pb_text_clear(&shown);
    return false;
}
