#include "base/file.h"
#include "cli/command.h"
#include "cli/protocol.h"
#include "judge/outputs/exact.h"

static bool compare_files(pb_verdict *verdict, const char *exact, const char *output,
                          const pb_form *form, pb_context *ctx)
{
    if (pb_is_standard_input(exact) && pb_is_standard_input(output))
        return PB_FAIL(ctx, PB_BAD_CALL, "only one of the files can be standard input");
    pb_printout printout;
    pb_judge *judge = NULL;
    if (pb_printout_of_exact(&printout, pb_origin_file(exact), ctx))
        judge = pb_judge_new(pb_origin_file(output), (pb_judge_options){.any_notation = true}, ctx);
    bool ok =
        judge && pb_judge_case(judge, &printout, form, ctx) && pb_judge_finish(verdict, judge, ctx);
    pb_judge_free(judge, ctx);
    pb_printout_clear(&printout, ctx);
    return ok;
}

static pb_exit_status run_compare(const pb_call *call, pb_context *ctx)
{
    const char *output = pb_call_operand(call, 1);
    pb_form_override override;
    pb_verdict verdict;
    bool ok = pb_form_override_init(&override, &call->options, ctx) &&
              compare_files(&verdict, pb_call_operand(call, 0), output ? output : "-",
                            &override.form, ctx);
    pb_form_override_clear(&override);
    const pb_hearing hearing = {.options = call->options};
    return ok ? pb_announce_verdict(&hearing, &verdict, ctx) : PB_EXIT_WRONG_CALL;
}

const pb_command pb_compare_command = {
    .name = "compare",
    .operands = "EXACT [OUTPUT]",
    .summary = "judge an output against a file of exact numbers",
    .description =
        "Judges OUTPUT, or standard input, as check does, but needs no model. Every number in\n"
        "EXACT is an answer, which with no option must be equal; other text must match.\n"
        "Where both files have an integer, no tolerance applies.\n",
    .examples = "probity compare exact.txt output.txt --tolerance 1e-9\n"
                "./solution < 1.in | probity compare exact.txt --as mod:1000000007\n",
    .least_operands = 1,
    .most_operands = 2,
    .options =
        PB_TAKES(AS) | PB_TAKES_TOLERANCES | PB_TAKES(ULPS) | PB_TAKES(JSON) | PB_TAKES_LIMITS,
    .run = run_compare,
};
