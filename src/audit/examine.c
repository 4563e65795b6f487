#include "audit/examine.h"

#include "problem/planner.h"

enum {
    /* The float types cost several times what exploring does, so a chain that takes more than this
     * part of the budget to explore would be refused later anyway. */
    EXPLORING_PART = 10,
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

pb_solve_options pb_audit_solving(const pb_audit_options *options)
{
    pb_solve_options solving = options->solving;
    solving.form = NULL; /* errors are measured against enclosures, whatever the form */
    solving.needs_chain = !options->solution && solving.route != PB_ROUTE_SOLVER;
    return solving;
}

bool pb_examine(pb_record *record, const pb_audit_options *options, pb_context *side)
{
    examination e = {record, options, side->limits.work,
                     .trial = {record, .solution = options->solution}};
    pb_solve_options solving = pb_audit_solving(options);
    if (record->provenance != PB_GIVEN && solving.needs_chain)
        side->limits.work /= EXPLORING_PART;
    pb_input input = pb_sample_input(&record->sample);
    input.name = record->name ? record->name : input.name;
    bool ok = pb_problem_solve(options->problem, input, solving, examine_case, &e, side) &&
              (!options->solution || pb_finish_solution_trial(&e.trial, side)) &&
              pb_survey_cases(record, options, side);
    pb_solution_trial_clear(&e.trial, side);
    /* The record's own memory is the call's. */
    return ok || PB_FAIL(side, PB_CANCELLED, "cancelled");
}

bool pb_keep_record(pb_audit *audit, pb_record *record, const pb_audit_options *options,
                    pb_context *ctx)
{
    if (record->complaint.length && options->on_rejection)
        options->on_rejection();
    if (PB_PUSH(audit->records, record, ctx))
        return true;
    pb_record_free(record);
    return false;
}
