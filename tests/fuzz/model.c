/* A model, and after a line `%%` its input. */
#include "crosscheck/verify.h"
#include "export/export.h"
#include "fuzz/targets.h"
#include "judge/inputs/generate.h"
#include "judge/inputs/validate.h"

static bool check_own_output(void *data, const pb_case *solved, pb_context *ctx)
{
    (void)data;
    const pb_printout *printout = solved->printout;
    pb_text output = pb_text_empty(ctx);
    pb_judge *judge = NULL;
    pb_verdict verdict;
    if (pb_printout_write(&output, printout, &printout->form, ctx))
        judge = pb_judge_new(pb_origin_memory(pb_text_string(&output), output.length),
                             (pb_judge_options){0}, ctx);
    bool ok = judge && pb_judge_case(judge, printout, &printout->form, ctx) &&
              pb_judge_finish(&verdict, judge, ctx);
    insist(!ok || verdict.kind == PB_VERDICT_ACCEPTED, "the checker accepts what is printed", ctx);
    pb_judge_free(judge, ctx);
    pb_text_clear(&output);
    return ok;
}

static void solve_and_verify(const pb_problem *problem, pb_input input, pb_context *ctx)
{
    /* A comparison with the process would take too long. */
    pb_solve_options options = {.route =
                                    pb_problem_solver(problem) ? PB_ROUTE_SOLVER : PB_ROUTE_AUTO};
    if (!settle(pb_problem_solve(problem, input, options, check_own_output, NULL, ctx), ctx))
        return;
    pb_verification verification;
    if (settle(pb_verify(&verification, problem, input, (pb_verify_options){.solve = options}, ctx),
               ctx))
        insist(!pb_summarize_verification(&verification).disagreeing, "the arithmetics agree", ctx);
    pb_verification_clear(&verification, ctx);
}

static void solve_least_input(const pb_problem *problem, pb_context *ctx)
{
    pb_generator *generator = pb_generator_for_given(problem, ctx);
    if (!settle(generator, ctx))
        return;
    pb_sample sample = pb_sample_empty(ctx);
    bool found;
    if (settle(pb_generator_replay(&sample, &found, generator, &(pb_tape){0}, ctx), ctx) && found) {
        bool valid = pb_validate(problem, pb_sample_input(&sample), ctx);
        insist(ctx->failure != PB_BAD_INPUT, "a generated input is valid", ctx);
        if (settle(valid, ctx))
            solve_and_verify(problem, pb_sample_input(&sample), ctx);
    }
    pb_sample_clear(&sample, ctx);
    pb_generator_free(generator, ctx);
}

static void export_all(const pb_problem *problem, pb_context *ctx)
{
    const pb_form_override none = {0};
    pb_text out = pb_text_empty(ctx);
    pb_export_input_section(&out, problem);
    pb_export_output_section(&out, problem, &none);
    if (settle(!pb_failed(ctx), ctx) &&
        settle(pb_export_checker(&out, problem, "kattis", &none, ctx), ctx))
        settle(pb_export_validator(&out, problem, "kattis", NULL, 0, ctx), ctx);
    pb_text_clear(&out);
}

void fuzz_model(pb_slice data, pb_context *ctx)
{
    pb_text text;
    pb_problem *problem = NULL;
    if (decode(&text, take_section(&data), ctx))
        problem = pb_problem_from_text("fuzz.prob", pb_text_string(&text), text.length, ctx);
    pb_text_clear(&text);
    if (!settle(problem, ctx))
        return;
    if (!data.length && pb_problem_reads_input(problem))
        solve_least_input(problem, ctx);
    else
        solve_and_verify(problem, (pb_input){"input", data.bytes, data.length}, ctx);
    export_all(problem, ctx);
    pb_problem_free(problem, ctx);
}
