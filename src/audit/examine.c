#include "audit/examine.h"

#include <string.h>

#include "problem/route.h"

enum {
    /* The float types cost several times what exploring does, so a chain that takes more than this
     * part of the budget to explore would be refused later anyway. */
    EXPLORING_PART = 10,
    SHOWN_INPUT = 200,
};

typedef struct {
    pb_record *record;
    const pb_audit_options *options;
    uint64_t budget;
    pb_solution_trial trial;
} examination;

static bool examine_case(void *data, const pb_case *solved, pb_context *ctx)
{
    examination *e = data;
    pb_record *record = e->record;
    ctx->limits.work = e->budget;
    pb_form form;
    pb_form_init(&form);
    e->options->choose_form(&form, &solved->printout->form, e->options->form_data);
    if (!record->answers)
        pb_form_set(&record->form, &form);
    record->answers += solved->printout->answers.count;
    bool ok = e->options->solution
                  ? pb_try_solution(&e->trial, solved, &form, ctx)
                  : pb_try_floats(record, solved, solved->route->engine, &form, ctx);
    pb_form_clear(&form);
    return ok;
}

static bool is_excused(pb_failure failure)
{
    return failure == PB_NO_ANSWER || (pb_is_limit(failure) && failure < PB_LIMIT_TIME);
}

static bool pass_on(const pb_context *side, const pb_record *record, pb_context *ctx)
{
    pb_record_failure(ctx, side->failure, "%s", side->message);
    if (!record->sample.text.length ||
        (side->failure != PB_BAD_MODEL && !is_excused(side->failure)))
        return false;
    pb_text shown = pb_text_empty(ctx);
    pb_show_input(&shown, record, SHOWN_INPUT);
    pb_extend_failure(ctx, "\n  while auditing %s", pb_text_string(&shown));
    pb_text_clear(&shown);
    return false;
}

bool pb_examine(pb_excuse *excuse, pb_record *record, const pb_audit_options *options,
                unsigned share, pb_context *ctx)
{
    bool is_given = record->provenance == PB_GIVEN;
    bool is_batched = !is_given && !options->solution;
    examination e = {record, options, is_given ? ctx->limits.work : options->budget,
                     .trial = {record, .solution = options->solution}};
    pb_solve_options solving = options->solving;
    solving.general_engine |= !options->solution;
    pb_context side;
    pb_context_init_within(&side, ctx, UINT64_MAX,
                           is_batched ? e.budget / EXPLORING_PART : e.budget);
    if (is_given) {
        side.on_progress = ctx->on_progress;
        side.progress_data = ctx->progress_data;
    }
    if (is_batched)
        side.limits.threads = 1;
    side.limits.memory /= share;
    pb_input input = pb_sample_input(&record->sample);
    input.name = record->name ? record->name : input.name;
    pb_record_reset(record);
    if (pb_problem_solve(options->problem, input, solving, examine_case, &e, &side) &&
        options->solution)
        pb_finish_solution_trial(&e.trial, &side);
    pb_solution_trial_clear(&e.trial, &side);
    excuse->failure = side.failure;
    memcpy(excuse->message, side.message, strlen(side.message) + 1);
    bool ok =
        !pb_failed(&side) || (!is_given && is_excused(side.failure)) || pass_on(&side, record, ctx);
    pb_context_clear(&side);
    return ok && !pb_failed(ctx);
}
