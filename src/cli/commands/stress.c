#include "cli/command.h"
#include "cli/job.h"
#include "cli/sampling.h"
#include "cli/stressing.h"

static pb_exit_status test_solution(const pb_stress_options *options, const pb_call *call,
                                    pb_context *ctx)
{
    pb_stress stress;
    const pb_property_findings *findings = &stress.findings;
    bool ok = pb_stressing_run(&stress, options, ctx), fails = findings->has_counterexample;
    if (ok && !fails && findings->replaced)
        pb_print_note("note: %zu of the inputs gave way to others, first %s", findings->replaced,
                      pb_text_string(&findings->first_refusal));
    if (ok)
        pb_stressing_report(&stress, call, ctx);
    pb_stress_clear(&stress, ctx);
    return fails ? PB_EXIT_VERDICT_NO : PB_EXIT_DONE;
}

static pb_exit_status run_stress(const pb_call *call, pb_context *ctx)
{
    pb_form_override override;
    pb_stress_options options = {.override = &override, .effort = pb_stressing_effort(call, ctx)};
    pb_solution_options running;
    pb_job job = {0};
    pb_sampling_given given = {0};
    pb_exit_status status = PB_EXIT_DONE;
    if (pb_form_override_init(&override, &call->options, ctx) &&
        pb_sampling_read_solution(&running, call, ctx) &&
        pb_sampling_read_options(&options.generating, call, PB_DEFAULT_STRESS_COUNT, ctx) &&
        (options.solution = pb_solution_open(&running, ctx)) != NULL &&
        pb_job_open_problem(&job, call, ctx) && pb_sampling_read_given(&given, call, ctx) &&
        pb_job_admit_solver_for(&job, &override, given.items, given.count, &options.generating,
                                ctx)) {
        options.problem = job.problem;
        options.solving = job.options;
        options.given = given.items;
        options.given_count = given.count;
        status = test_solution(&options, call, ctx);
    }
    pb_sampling_given_clear(&given, ctx);
    pb_solution_close(options.solution, ctx);
    pb_job_close(&job, ctx);
    pb_form_override_clear(&override);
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
        "An input that needs over 5e7 steps or 2e5 states (--max-work, --max-states) is replaced.\n"
        "Then each size climbs for a few seconds, and the verdict says how far.\n",
    .examples = "probity stress race --set W=1..100 -- ./solution\n"
                "probity stress dice.prob --count 5000 --time-limit 1 -- python3 solution.py\n"
                "probity stress frenzy tests/*.in -- ./solution\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .runs_program = true,
    .options = PB_TAKES(INPUT) | PB_TAKES_SAMPLING | PB_TAKES_RUNNING | PB_TAKES(AS) |
               PB_TAKES_TOLERANCES | PB_TAKES(ULPS) | PB_TAKES(JSON) | PB_TAKES_SOLVING |
               PB_TAKES_LIMITS,
    .run = run_stress,
};
