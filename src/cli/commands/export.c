#include "export/export.h"

#include <string.h>

#include "cli/command.h"
#include "cli/protocol.h"

static bool refuse_options(const pb_call *call, pb_option_set options, pb_context *ctx)
{
    for (pb_option option = 0; option < PB_OPTION_KINDS; option++)
        if (pb_option_in(option, options) && pb_option_given(&call->options, option))
            return PB_FAIL(ctx, PB_BAD_CALL, "%s does not apply to a %s",
                           pb_option_table[option].name, pb_call_operand(call, 1));
    return true;
}

static bool read_call(bool *is_checker, const char **protocol, const pb_call *call, pb_context *ctx)
{
    const char *role = pb_call_operand(call, 1);
    *is_checker = strcmp(role, "checker") == 0;
    *protocol = pb_protocol_name(call->options.values[PB_OPTION_PROTOCOL]);
    if (!*is_checker && strcmp(role, "validator") != 0)
        return PB_FAIL(ctx, PB_BAD_CALL, "export writes a validator or a checker, not %s",
                       pb_quote(role).text);
    if (!pb_option_given(&call->options, PB_OPTION_PROTOCOL))
        return PB_FAIL(ctx, PB_BAD_CALL, "export needs --protocol testlib, kattis or cms");
    return (*protocol ||
            pb_refuse_option(&call->options, PB_OPTION_PROTOCOL, "testlib, kattis or cms", ctx)) &&
           refuse_options(call, *is_checker ? PB_TAKES(SET) : PB_TAKES(AS) | PB_TAKES_TOLERANCES,
                          ctx);
}

static pb_exit_status run_export(const pb_call *call, pb_context *ctx)
{
    pb_form_override override;
    pb_problem *problem = NULL;
    pb_text source = pb_text_empty(ctx);
    const char *protocol;
    bool is_checker;
    if (pb_form_override_init(&override, &call->options, ctx) &&
        read_call(&is_checker, &protocol, call, ctx) &&
        (problem = pb_problem_open(pb_call_operand(call, 0), ctx)) &&
        (is_checker ? pb_export_checker(&source, problem, protocol, &override, ctx)
                    : pb_export_validator(&source, problem, protocol, call->sets.items,
                                          call->sets.count, ctx)))
        pb_print(&source, ctx);
    pb_text_clear(&source);
    pb_problem_free(problem, ctx);
    pb_form_override_clear(&override);
    return PB_EXIT_DONE;
}

const pb_command pb_export_command = {
    .name = "export",
    .operands = "PROBLEM validator|checker --protocol JUDGE",
    .summary = "print a validator or a checker in C++ that needs no probity",
    .description =
        "Prints one C++17 file. For testlib it includes testlib.h; for kattis and cms it needs\n"
        "only the standard library. The validator judges as `validate` does, and takes --set.\n"
        "The checker judges as `check` does, but measures from the judge's answer file.\n",
    .examples = "probity export race validator --protocol testlib > validator.cpp\n"
                "probity export race validator --protocol cms --set W=1..100 > subtask1.cpp\n"
                "probity export duel checker --protocol kattis --tolerance 1e-6 > checker.cpp\n",
    .least_operands = 2,
    .most_operands = 2,
    .options = PB_TAKES(PROTOCOL) | PB_TAKES(SET) | PB_TAKES(AS) | PB_TAKES_TOLERANCES,
    .run = run_export,
};
