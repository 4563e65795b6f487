/* A certificate. */
#include <string.h>

#include "crosscheck/certificate/recheck.h"
#include "fuzz/targets.h"

static bool is_verified(pb_recheck_result *result, pb_slice data, pb_recheck_scope scope,
                        pb_context *ctx)
{
    FILE *stream = fmemopen((char *)data.bytes, data.length, "r");
    insist(stream, "the bytes open as a stream", ctx);
    bool ok = pb_recheck(result, stream, "fuzz.cert", scope, ctx);
    fclose(stream);
    return settle(ok, ctx) && !result->objection.length;
}

static void compare_with_engine(const pb_recheck_result *result, pb_context *ctx)
{
    pb_text output = pb_text_empty(ctx);
    pb_input input = {"input", pb_text_string(&result->input), result->input.length};
    pb_problem *problem =
        pb_problem_from_text("fuzz.prob", result->model.bytes, result->model.length, ctx);
    bool ok = problem && print_answers(&output, problem, input, result->unchecked, ctx);
    insist(ok ? strcmp(pb_text_string(&output), pb_text_string(&result->output)) == 0
              : pb_is_limit(ctx->failure),
           "a verified certificate has the model's output", ctx);
    settle(ok, ctx);
    pb_problem_free(problem, ctx);
    pb_text_clear(&output);
}

void fuzz_certificate(pb_slice data, pb_context *ctx)
{
    if (!data.length)
        return;
    pb_recheck_result arithmetic, whole = {0};
    if (is_verified(&arithmetic, data, PB_RECHECK_ARITHMETIC, ctx) &&
        is_verified(&whole, data, PB_RECHECK_MODEL, ctx))
        compare_with_engine(&whole, ctx);
    pb_recheck_result_clear(&arithmetic, ctx);
    pb_recheck_result_clear(&whole, ctx);
}
