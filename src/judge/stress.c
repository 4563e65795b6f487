#include "judge/stress.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SLOW_RUNS = 10 }; /* while shrinking, since each takes the whole time limit */

typedef struct {
    pb_stress *stress;
    pb_context *ctx;
    size_t slow_runs;

    /* Of the input that is being solved. */
    const pb_candidate *candidate;
    pb_stress_trial trial;
    pb_judge *judge; /* NULL unless the solution has finished */
    bool has_run;
} tester;

static pb_stress_trial empty_trial(pb_context *ctx)
{
    return (pb_stress_trial){.expected = pb_text_empty(ctx), .run = pb_solution_run_empty(ctx)};
}

static void clear_trial(pb_stress_trial *trial)
{
    pb_text_clear(&trial->expected);
    pb_solution_run_clear(&trial->run);
}

static bool run_once(tester *t, pb_context *side)
{
    pb_solution_run *run = &t->trial.run;
    if (t->has_run)
        return true;
    t->has_run = true;
    if (!pb_solution_execute(run, t->stress->options.solution, t->candidate->input, t->ctx))
        return PB_FAIL(side, PB_CANCELLED, "cancelled");
    if (run->ending == PB_SOLUTION_FINISHED)
        t->judge = pb_judge_new(pb_origin_memory(pb_text_string(&run->output), run->output.length),
                                (pb_judge_options){0}, side);
    return !pb_failed(side);
}

/* What an output costs to judge must not excuse it. */
static bool judge_case(tester *t, const pb_printout *printout, const pb_form *form,
                       pb_context *side)
{
    uint64_t work = side->work, limit = side->limits.work;
    side->limits.work = t->ctx->limits.work;
    side->work = 0;
    bool ok = pb_judge_case(t->judge, printout, form, side) ||
              pb_candidate_fail(t->candidate, side, t->ctx);
    side->limits.work = limit;
    side->work = work;
    return ok;
}

/* The solution starts only once there is an answer to hold it to. */
static bool test_case(void *data, const pb_case *solved, pb_context *side)
{
    tester *t = data;
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, t->stress->options.override);
    bool ok = pb_printout_write(&t->trial.expected, solved->printout, &form, side) &&
              run_once(t, side) && (!t->judge || judge_case(t, solved->printout, &form, side));
    pb_form_clear(&form);
    return ok;
}

static pb_stress_result result_of(const pb_stress_trial *trial)
{
    switch (trial->run.ending) {
    case PB_SOLUTION_FINISHED:
        return trial->verdict.kind == PB_VERDICT_ACCEPTED ? PB_STRESS_PASSED : PB_STRESS_WRONG;
    case PB_SOLUTION_TOO_SLOW:
        return PB_STRESS_TOO_SLOW;
    case PB_SOLUTION_TOO_LONG:
        return PB_STRESS_TOO_LONG;
    default:
        return PB_STRESS_CRASHED;
    }
}

/* After the first failure only one of its kind counts, so that the report is about that fault. */
static void take_result(tester *t, pb_candidate *candidate)
{
    pb_stress_trial *failure = &t->stress->failure, trial = t->trial;
    trial.result = result_of(&trial);
    t->slow_runs += trial.result == PB_STRESS_TOO_SLOW;
    if (trial.result == PB_STRESS_PASSED ||
        (failure->result != PB_STRESS_PASSED && failure->result != trial.result))
        return;
    candidate->outcome = PB_CANDIDATE_FAILS;
    t->trial = *failure;
    *failure = trial;
}

static bool test_input(void *data, pb_candidate *candidate, pb_context *side)
{
    tester *t = data;
    const pb_stress_options *options = &t->stress->options;
    if (t->slow_runs == MOST_SLOW_RUNS) {
        candidate->outcome = PB_CANDIDATE_STOP;
        return true;
    }
    t->candidate = candidate;
    t->has_run = false;
    t->judge = NULL;
    t->trial = empty_trial(t->ctx);
    bool ok = pb_problem_solve(options->problem, candidate->input, options->solving, test_case, t,
                               side) &&
              run_once(t, side) &&
              (!t->judge || pb_judge_finish(&t->trial.verdict, t->judge, side));
    if (ok)
        take_result(t, candidate);
    pb_judge_free(t->judge, side);
    clear_trial(&t->trial);
    return ok;
}

static int by_length(const void *one, const void *other)
{
    const pb_input *first = one, *second = other;
    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return strcmp(first->name, second->name);
}

/* A given input has the call's limits, and must have an answer. */
static bool try_given(tester *t, pb_input input, pb_context *ctx)
{
    pb_property_findings *findings = &t->stress->findings;
    pb_candidate candidate = {.input = input};
    pb_context side;
    pb_candidate_run(&side, &candidate, pb_budget_of_call(ctx), test_input, t, ctx);
    if (pb_failed(&side)) {
        pb_candidate_fail(&candidate, &side, ctx);
    } else if (candidate.outcome == PB_CANDIDATE_PASSES) {
        findings->passed++;
    } else {
        t->stress->origin = input.name;
        findings->has_counterexample = true;
        findings->counterexample_work = side.work;
        pb_text_append(&findings->counterexample.text, input.bytes, input.length);
    }
    pb_context_clear(&side);
    return !pb_failed(ctx);
}

bool pb_stress_search(pb_stress *stress, const pb_stress_options *options, pb_context *ctx)
{
    *stress = (pb_stress){*options, .findings = pb_property_findings_empty(ctx),
                          .failure = empty_trial(ctx)};
    tester t = {.stress = stress, .ctx = ctx};
    if (!options->given_count) {
        pb_property property = {test_input, &t, .effort = options->effort};
        stress->options.generating.small_first = true;
        stress->generator = pb_generator_new(options->problem, &stress->options.generating, ctx);
        return stress->generator &&
               pb_property_search(&stress->findings, &property, stress->generator, ctx);
    }
    qsort(options->given, options->given_count, sizeof *options->given, by_length);
    for (size_t i = 0; i < options->given_count && !stress->origin; i++) {
        if (!try_given(&t, options->given[i], ctx))
            return false;
        pb_report_progress(ctx, "inputs", i + 1, options->given_count);
    }
    return true;
}

static bool take_apart(pb_stress *stress, pb_context *ctx)
{
    pb_sample *given = &stress->findings.counterexample, sample = pb_sample_empty(ctx);
    stress->generator = pb_generator_for_given(stress->options.problem, ctx);
    bool ok = stress->generator &&
              pb_generator_adopt(&sample, stress->generator, pb_sample_input(given), ctx);
    if (ok)
        pb_sample_swap(given, &sample);
    pb_sample_clear(&sample, ctx);
    return ok;
}

bool pb_stress_shrink(pb_stress *stress, pb_context *ctx)
{
    /* An unchecked input outside the ranges stays as it is. */
    if (stress->origin && !take_apart(stress, ctx))
        return pb_recover(ctx, PB_BAD_INPUT);
    tester t = {.stress = stress, .ctx = ctx};
    pb_property property = {test_input, &t, .effort = stress->options.effort};
    return pb_property_shrink(&stress->findings, &property, stress->generator, ctx);
}

void pb_stress_clear(pb_stress *stress, pb_context *ctx)
{
    pb_generator_free(stress->generator, ctx);
    pb_property_findings_clear(&stress->findings, ctx);
    clear_trial(&stress->failure);
}
