/* A letter that picks a format, and an output to judge by it. After a line `%%` come the exact
 * numbers to compare the output with instead. */
#include "fuzz/targets.h"
#include "judge/outputs/exact.h"

static const char *const formats[] = {
    "",
    "mod 998244353",
    "mod 10 ** 30 + 57",
    "decimal 2",
    "decimal 0 ties up",
    "significant 3",
    "decimal 6 tolerance 1e-4",
    "decimal 6 tolerance 1e-4 absolute",
    "significant 4 tolerance 1/3 relative",
    "scientific 2",
    "scientific 1 tolerance 1e-3 relative",
};

static const char model[] = "var x = uniform(1, 3)\n"
                            "output %s {\n"
                            "    print prob(x == 1), -expect(x) / 16, 7, prob(x > 3)\n"
                            "    print \"Case #1: {100 * variance(x)}%% {answer(2.5)}x\"\n"
                            "}\n";

static bool judge_with(pb_verdict *verdict, const pb_printout *printout, pb_slice output,
                       pb_judge_options options, pb_context *ctx)
{
    pb_judge *judge = pb_judge_new(pb_origin_memory(output.bytes, output.length), options, ctx);
    bool ok = judge && pb_judge_case(judge, printout, &printout->form, ctx) &&
              pb_judge_finish(verdict, judge, ctx);
    pb_judge_free(judge, ctx);
    insist(ok || pb_is_limit(ctx->failure), "nothing in an output is a failure", ctx);
    if (!settle(ok, ctx))
        return false;
    pb_text words = pb_text_empty(ctx);
    pb_verdict_describe(&words, verdict);
    for (size_t i = 0; i < words.length; i++)
        insist((unsigned char)words.bytes[i] >= ' ', "a verdict is one printable line", ctx);
    pb_text_clear(&words);
    return true;
}

static void judge_every_way(const pb_printout *printout, pb_slice output, pb_context *ctx)
{
    pb_verdict full = {0}, brief = {0}, spaced = {0}, lenient = {0}, caseless = {0};
    if (!judge_with(&full, printout, output, (pb_judge_options){0}, ctx) ||
        !judge_with(&brief, printout, output, (pb_judge_options){.verdict_only = true}, ctx) ||
        !judge_with(&spaced, printout, output, (pb_judge_options){.exact_spacing = true}, ctx) ||
        !judge_with(&lenient, printout, output, (pb_judge_options){.any_notation = true}, ctx))
        return;
    if (judge_with(&caseless, printout, output, (pb_judge_options){.any_case = true}, ctx))
        insist(full.kind != PB_VERDICT_ACCEPTED || caseless.kind == PB_VERDICT_ACCEPTED,
               "any case accepts no less", ctx);
    insist(full.kind == brief.kind, "a diagnosis does not change the verdict", ctx);
    insist(spaced.kind != PB_VERDICT_ACCEPTED || full.kind == PB_VERDICT_ACCEPTED,
           "exact spacing accepts no more", ctx);
    insist(full.kind != PB_VERDICT_ACCEPTED || lenient.kind == PB_VERDICT_ACCEPTED,
           "any notation accepts no less", ctx);
}

static bool judge_case(void *output, const pb_case *solved, pb_context *ctx)
{
    judge_every_way(solved->printout, *(const pb_slice *)output, ctx);
    return true;
}

void fuzz_output(pb_slice data, pb_context *ctx)
{
    const char *format = formats[take_choice(&data, PB_COUNT(formats))];
    pb_slice output = take_section(&data);
    if (data.length) {
        pb_printout exact;
        if (settle(pb_printout_of_exact(&exact, pb_origin_memory(data.bytes, data.length), ctx),
                   ctx))
            judge_every_way(&exact, output, ctx);
        pb_printout_clear(&exact, ctx);
        return;
    }
    pb_text text = pb_text_empty(ctx);
    pb_text_format(&text, model, format);
    pb_problem *problem = pb_problem_from_text("fuzz.prob", text.bytes, text.length, ctx);
    insist(problem && pb_problem_solve(problem, (pb_input){"input", "", 0}, (pb_solve_options){0},
                                       judge_case, &output, ctx),
           "the model is solved", ctx);
    pb_problem_free(problem, ctx);
    pb_text_clear(&text);
}
