#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/job.h"
#include "cli/reports/stress_report.h"
#include "cli/sampling.h"
#include "judge/inputs/shrink.h"
#include "judge/inputs/suite.h"

enum {
    DEFAULT_COUNT = 500,
    /* For a generated input. Many quick ones find more than a few slow ones. */
    DEFAULT_STATES = 200000,
    DEFAULT_WORK = 50000000,
    STAND_INS = 8,
    MOST_SLOW_RUNS = 10, /* while shrinking, since each takes the whole time limit */
};

typedef struct {
    pb_job job;
    pb_form_override override;
    pb_solution *solution;
    uint64_t states, work; /* for one input */
    pb_trial trial;
    pb_stress_findings findings;
    size_t slow_runs;
    pb_text first_void; /* the first input that could not be used, and why */
    pb_failure void_failure;
} stress;

/* One trial while its cases are solved. */
typedef struct {
    stress *s;
    pb_input input;
    pb_judge *judge; /* NULL unless the solution has finished */
    pb_context *ctx;
    bool has_run, cannot_judge;
} hearing;

static pb_trial empty_trial(pb_context *ctx)
{
    return (pb_trial){.expected = pb_text_empty(ctx), .run = pb_solution_run_empty(ctx)};
}

static void clear_trial(pb_trial *trial)
{
    pb_text_clear(&trial->expected);
    pb_solution_run_clear(&trial->run);
}

static bool run_once(hearing *h, pb_context *budget)
{
    pb_solution_run *run = &h->s->trial.run;
    if (h->has_run)
        return true;
    h->has_run = true;
    if (!pb_solution_execute(run, h->s->solution, h->input, h->ctx))
        return PB_FAIL(budget, PB_CANCELLED, "cancelled");
    if (run->ending == PB_RUN_FINISHED)
        h->judge = pb_judge_new(pb_origin_memory(pb_text_string(&run->output), run->output.length),
                                (pb_judge_options){0}, budget);
    return !pb_failed(budget);
}

/* The solution starts only once there is an answer to hold it to. */
static bool hear_case(void *data, const pb_case *solved, pb_context *budget)
{
    hearing *h = data;
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, &h->s->override);
    bool ok = pb_printout_write(&h->s->trial.expected, solved->printout, &form, budget) &&
              run_once(h, budget);
    /* What an output costs to judge must not excuse it. */
    uint64_t work = budget->work, limit = budget->limits.work;
    budget->limits.work = h->ctx->limits.work;
    budget->work = 0;
    h->cannot_judge = ok && h->judge && !pb_judge_case(h->judge, solved->printout, &form, budget);
    budget->limits.work = limit;
    budget->work = work;
    pb_form_clear(&form);
    return ok && !h->cannot_judge;
}

static pb_trial_result result_of(const pb_trial *trial)
{
    switch (trial->run.ending) {
    case PB_RUN_FINISHED:
        return trial->verdict.kind == PB_VERDICT_ACCEPTED ? PB_TRIAL_PASSED : PB_TRIAL_WRONG;
    case PB_RUN_TOO_SLOW:
        return PB_TRIAL_TOO_SLOW;
    case PB_RUN_TOO_LONG:
        return PB_TRIAL_TOO_LONG;
    default:
        return PB_TRIAL_CRASHED;
    }
}

static void note_void(stress *s, pb_input input, const pb_context *budget)
{
    s->trial.result = PB_TRIAL_VOID;
    if (s->void_failure)
        return;
    s->void_failure = budget->failure;
    pb_describe_refusal(&s->first_void, input, budget);
}

/* Sets s->trial. A given input has the call's limits, and must have an answer. */
static bool hold_trial(stress *s, pb_input input, bool is_given, pb_context *ctx)
{
    pb_context budget;
    pb_context_init_within(&budget, ctx, is_given ? UINT64_MAX : s->states,
                           is_given ? UINT64_MAX : s->work);
    /* Threads cost a small input more than they save. */
    budget.limits.threads = is_given ? ctx->limits.threads : 1;
    hearing h = {.s = s, .input = input, .ctx = ctx};
    pb_text_truncate(&s->trial.expected, 0);
    if (pb_problem_solve(s->job.problem, input, s->job.options, hear_case, &h, &budget) &&
        run_once(&h, &budget) && (!h.judge || pb_judge_finish(&s->trial.verdict, h.judge, &budget)))
        s->trial.result = result_of(&s->trial);
    else if (is_given)
        pb_fail_on_given(input, &budget, ctx);
    else if (!h.cannot_judge && pb_rules_out_input(budget.failure))
        note_void(s, input, &budget);
    else
        pb_fail_on_input(input, &budget, ctx);
    /* Shrinking it must be able to solve its like. */
    if (is_given && s->trial.result != PB_TRIAL_PASSED) {
        s->work = PB_MAX(s->work, 2 * budget.work);
        s->states = UINT64_MAX;
    }
    pb_judge_free(h.judge, &budget);
    pb_context_clear(&budget);
    return !pb_failed(ctx);
}

static bool has_failure(const stress *s)
{
    return s->findings.failure.result != PB_TRIAL_PASSED;
}

static void keep_failure(stress *s)
{
    pb_trial spare = s->findings.failure;
    s->findings.failure = s->trial;
    s->trial = spare;
}

static void count_trial(stress *s)
{
    if (s->trial.result == PB_TRIAL_PASSED)
        s->findings.passed++;
    else
        keep_failure(s);
}

/* Only a failure of the same kind counts, so that the report is about the fault first found. */
static bool still_fails(pb_shrink_outcome *outcome, void *data, pb_input input, pb_context *ctx)
{
    stress *s = data;
    *outcome = PB_SHRINK_STOP;
    if (s->slow_runs == MOST_SLOW_RUNS)
        return true;
    pb_report_progress(ctx, "shrinking, bytes", input.length, 0);
    if (!hold_trial(s, input, false, ctx))
        return false;
    s->slow_runs += s->trial.result == PB_TRIAL_TOO_SLOW;
    *outcome = s->trial.result == s->findings.failure.result ? PB_SHRINK_FAILS : PB_SHRINK_PASSES;
    if (*outcome == PB_SHRINK_FAILS) {
        s->findings.is_shrunk = true;
        keep_failure(s);
    }
    return true;
}

static bool shrink(stress *s, pb_sample *sample, const pb_generator *generator, pb_context *ctx)
{
    bool ok = pb_shrink(sample, &s->findings.is_minimal, generator, still_fails, s, ctx);
    s->findings.input = pb_sample_input(sample);
    return ok;
}

static bool try_stand_ins(stress *s, pb_sample *sample, pb_sample_cursor *cursor,
                          const pb_generator *generator, pb_context *ctx)
{
    s->findings.replaced++;
    for (size_t try = 1; s->trial.result == PB_TRIAL_VOID && try <= STAND_INS; try++) {
        bool found, is_new = false;
        if (!pb_generator_draw(sample, &found, generator, cursor->next - 1, try, ctx) ||
            (found && !pb_sample_cursor_add(&is_new, cursor, pb_sample_digest(sample), ctx)) ||
            (is_new && !hold_trial(s, pb_sample_input(sample), false, ctx)))
            return false;
    }
    return true;
}

static bool try_generated(stress *s, pb_sample *sample, const pb_generator_options *options,
                          pb_context *ctx)
{
    pb_generator *generator = pb_generator_new(s->job.problem, options, ctx);
    pb_sample_cursor cursor = {0};
    bool found;
    while (
        generator && !has_failure(s) &&
        pb_generator_next(sample, &found, &cursor, generator, ctx) && found &&
        hold_trial(s, pb_sample_input(sample), false, ctx) &&
        (s->trial.result != PB_TRIAL_VOID || try_stand_ins(s, sample, &cursor, generator, ctx))) {
        if (s->trial.result != PB_TRIAL_VOID)
            count_trial(s);
        pb_report_progress(ctx, "inputs", cursor.next, options->count);
    }
    const char *first_void = pb_text_string(&s->first_void);
    if (has_failure(s))
        shrink(s, sample, generator, ctx);
    else if (!pb_failed(ctx) && s->findings.passed == 0)
        pb_record_failure(ctx, s->void_failure ? s->void_failure : PB_BAD_CALL,
                          "no generated input can be used; the first is %s", first_void);
    else if (!pb_failed(ctx) && s->findings.replaced)
        pb_print_note("note: %zu of the inputs gave way to others, first %s", s->findings.replaced,
                      first_void);
    pb_sample_cursor_clear(&cursor, ctx);
    pb_generator_free(generator, ctx);
    return !pb_failed(ctx);
}

static int by_length(const void *one, const void *other)
{
    const pb_input *first = one, *second = other;
    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return strcmp(first->name, second->name);
}

static bool try_given(stress *s, pb_sample *sample, pb_given_inputs *given, bool is_inline,
                      pb_context *ctx)
{
    qsort(given->items, given->count, sizeof *given->items, by_length);
    for (size_t i = 0; i < given->count && !has_failure(s); i++) {
        s->findings.input = given->items[i];
        s->findings.origin = is_inline ? "-i" : given->items[i].name;
        if (!hold_trial(s, given->items[i], true, ctx))
            return false;
        count_trial(s);
        pb_report_progress(ctx, "inputs", i + 1, given->count);
    }
    if (!has_failure(s))
        return true;
    pb_generator *generator = pb_generator_for_given(s->job.problem, ctx);
    /* An unchecked input outside the ranges stays as it is. */
    bool ok = generator && (pb_generator_adopt(sample, generator, s->findings.input, ctx)
                                ? shrink(s, sample, generator, ctx)
                                : pb_recover(ctx, PB_BAD_INPUT));
    pb_generator_free(generator, ctx);
    return ok;
}

static pb_exit_status run_stress(const pb_call *call, pb_context *ctx)
{
    const pb_options *options = &call->options;
    stress s = {.states =
                    pb_option_given(options, PB_OPTION_MAX_STATES) ? UINT64_MAX : DEFAULT_STATES,
                .work = pb_option_given(options, PB_OPTION_MAX_WORK) ? UINT64_MAX : DEFAULT_WORK,
                .trial = empty_trial(ctx),
                .findings.failure = empty_trial(ctx),
                .first_void = pb_text_empty(ctx)};
    pb_solution_options running;
    pb_generator_options generating;
    pb_given_inputs given = {0};
    pb_sample sample = pb_sample_empty(ctx);
    pb_text report = pb_text_empty(ctx);
    bool ok = pb_form_override_init(&s.override, options, ctx) &&
              pb_read_solution_options(&running, call, ctx) &&
              pb_read_generator_options(&generating, call, DEFAULT_COUNT, ctx) &&
              (s.solution = pb_solution_open(&running, ctx)) != NULL &&
              pb_job_open_problem(&s.job, call, ctx) && pb_read_given_inputs(&given, call, ctx);
    bool is_inline = pb_option_given(options, PB_OPTION_INPUT) && given.count == 1;
    generating.small_first = true;
    if (ok && (given.count ? try_given(&s, &sample, &given, is_inline, ctx)
                           : try_generated(&s, &sample, &generating, ctx))) {
        pb_write_stress_report(&report, &s.findings, s.solution, call);
        pb_print(&report, ctx);
    }
    pb_exit_status status = has_failure(&s) ? PB_EXIT_VERDICT_NO : PB_EXIT_DONE;
    pb_text_clear(&report);
    pb_sample_clear(&sample, ctx);
    pb_given_inputs_clear(&given, ctx);
    pb_text_clear(&s.first_void);
    clear_trial(&s.trial);
    clear_trial(&s.findings.failure);
    pb_solution_close(s.solution, ctx);
    pb_job_close(&s.job, ctx);
    pb_form_override_clear(&s.override);
    return status;
}

const pb_command pb_stress_command = {
    .name = "stress",
    .operands = "PROBLEM [INPUT...] -- COMMAND...",
    .summary =
        "run a solution on generated (or the given) inputs; print the smallest that it fails",
    .description =
        "Runs COMMAND, with no shell, on 500 inputs or --count, small ones first, and judges it\n"
        "as check does. The first wrong answer, crash or time-out is shrunk and printed.\n"
        "An input that needs over 5e7 steps or 2e5 states (--max-work, --max-states) is "
        "replaced.\n",
    .examples = "probity stress race --set W=1..100 -- ./solution\n"
                "probity stress dice.prob --count 5000 --time-limit 1 -- python3 solution.py\n"
                "probity stress frenzy tests/*.in -- ./solution\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .runs_program = true,
    .options = PB_TAKES(INPUT) | PB_TAKES_SAMPLING | PB_TAKES_RUNNING | PB_TAKES(AS) |
               PB_TAKES_TOLERANCES | PB_TAKES(JSON) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_stress,
};
