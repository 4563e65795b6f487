#include "cli/package/fixture.h"

#include <string.h>

#include "cli/reports/forms.h"
#include "judge/outputs/check.h"

enum {
    ANSWER_DEPTH = 4,
    /* Many cases without a limit on their sum might otherwise fill the disk. */
    LONGEST_SPARE_OUTPUT = 8 << 20,
};

typedef struct {
    pb_fixture *fixture;
    const pb_fixture_source *source;
    bool is_spare; /* a smaller input would do for the test */
    pb_json json;
    pb_form form;
    pb_forms_costs costs;
    pb_solution_run run;
    pb_judge *judge; /* of the reference's output, if it has finished */
} answering;

static bool refuse_output(pb_context *ctx)
{
    return PB_FAIL(ctx, PB_LIMIT_SIZE, "the output for many cases passes %d MB",
                   LONGEST_SPARE_OUTPUT >> 20);
}

/* What an output costs to judge is no reason to take it on trust. */
static bool judge_case(answering *a, const pb_printout *printout, pb_context *side)
{
    uint64_t work = side->work, limit = side->limits.work;
    side->limits.work = UINT64_MAX;
    bool ok = pb_judge_case(a->judge, printout, &a->form, side);
    side->limits.work = limit;
    side->work = work;
    return ok;
}

static bool write_case(void *data, const pb_case *solved, pb_context *ctx)
{
    answering *a = data;
    pb_fixture *f = a->fixture;
    pb_form_override_apply(&a->form, &solved->printout->form, a->source->job->options.form);
    pb_form of_file;
    pb_form_init(&of_file);
    pb_form_for_answer_file(&of_file, &a->form);
    bool ok = pb_printout_write(&f->output, solved->printout, &of_file, ctx) &&
              (!a->is_spare || f->output.length <= LONGEST_SPARE_OUTPUT || refuse_output(ctx));
    f->has_answers &= f->output.length <= PB_LONGEST_LISTED_TEXT;
    pb_form_clear(&of_file);
    return ok && (!a->judge || judge_case(a, solved->printout, ctx)) &&
           (!f->has_answers || pb_forms_list(&a->json, &a->costs, solved, &a->form, ctx));
}

static bool run_reference(answering *a, pb_input input, pb_context *side)
{
    const pb_fixture_source *source = a->source;
    pthread_mutex_lock(source->lock);
    bool ok = pb_solution_execute(&a->run, source->reference, input, source->ctx);
    pthread_mutex_unlock(source->lock);
    if (!ok)
        return PB_FAIL(side, PB_CANCELLED, "cancelled");
    if (a->run.ending == PB_SOLUTION_FINISHED)
        a->judge =
            pb_judge_new(pb_origin_memory(pb_text_string(&a->run.output), a->run.output.length),
                         (pb_judge_options){0}, side);
    return !pb_failed(side);
}

static bool judge_reference(answering *a, pb_context *side)
{
    pb_verdict verdict;
    if (!pb_judge_finish(&verdict, a->judge, side))
        return false;
    if (verdict.kind != PB_VERDICT_ACCEPTED)
        pb_verdict_describe(&a->fixture->fault, &verdict);
    return true;
}

/* An input that runs out of a share of the memory is about to be given all. */
static bool is_out_of_reach(const answering *a, const pb_context *side)
{
    return pb_budget_is_passed(side->failure) &&
           (side->failure != PB_LIMIT_MEMORY ||
            side->limits.memory > a->source->ctx->limits.memory / 2);
}

static bool take_from_reference(answering *a, pb_context *side)
{
    pb_fixture *f = a->fixture;
    bool is_too_much = a->run.ending == PB_SOLUTION_TOO_SLOW ||
                       a->run.ending == PB_SOLUTION_TOO_LONG ||
                       a->run.output.length > LONGEST_SPARE_OUTPUT;
    if (!is_out_of_reach(a, side) || (a->is_spare && is_too_much))
        return false;
    pb_recover(side, side->failure);
    side->work = 0;
    f->is_exact = f->has_answers = false;
    pb_text_clear(&f->output);
    f->output = pb_text_empty(side);
    pb_text_append(&f->output, pb_text_string(&a->run.output), a->run.output.length);
    if (a->judge && !f->output.length)
        pb_text_add(&f->fault, "it prints nothing");
    return !f->output.failed;
}

bool pb_fixture_init(pb_fixture *fixture, const pb_fixture_source *source,
                     const pb_candidate *candidate, pb_context *side)
{
    *fixture = (pb_fixture){.is_exact = true,
                            .has_answers = source->lists_answers && !candidate->is_foreign};
    fixture->output = fixture->answers = fixture->fault = pb_text_empty(side);
    const pb_sample *sample = candidate->sample;
    answering a = {fixture,
                   source,
                   sample && sample->design.kind == PB_DESIGN_MANY_CASES &&
                       sample->design.variant != PB_CASES_TINY,
                   {.out = &fixture->answers, .depth = ANSWER_DEPTH},
                   .run = pb_solution_run_empty(source->ctx)};
    pb_form_init(&a.form);
    /* Of no use to a unit test, the other forms would take longer than the answer file. */
    for (size_t i = 0; candidate->input.length > PB_LONGEST_LISTED_TEXT && i < PB_LISTED_FORMS; i++)
        a.costs.work[i] = PB_FORM_WORK;
    bool ok = !source->reference || run_reference(&a, candidate->input, side);
    if (ok && pb_problem_solve(source->job->problem, candidate->input, source->job->options,
                               write_case, &a, side))
        ok = !a.judge || judge_reference(&a, side);
    else
        ok = ok && source->reference && take_from_reference(&a, side);
    if (ok && a.run.ending != PB_SOLUTION_FINISHED)
        pb_solution_describe(&fixture->fault, source->reference, &a.run);
    pb_form_clear(&a.form);
    pb_judge_free(a.judge, side);
    pb_solution_run_clear(&a.run);
    return ok;
}

void pb_fixture_clear(pb_fixture *fixture)
{
    pb_text_clear(&fixture->output);
    pb_text_clear(&fixture->answers);
    pb_text_clear(&fixture->fault);
}

/* The 2 of "Case #2:" is a label. */
bool pb_fixture_is_dull(const pb_fixture *fixture)
{
    static const char digits[] = "0123456789";
    bool has_number = false;
    for (const char *at = pb_text_string(&fixture->output); *(at += strcspn(at, digits));) {
        size_t length = strspn(at, digits);
        bool is_plain = length == 1 && *at <= '1';
        at += length;
        if (*at == '.')
            at += 1 + strspn(at + 1, "0");
        if (*at != ':' && (!is_plain || (*at && strchr(digits, *at))))
            return false;
        has_number |= *at != ':';
    }
    return has_number;
}
