/* What judges pass. announce.c has what they get back. */
#include "cli/protocol.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "cli/command.h"

static const char *const NAMES[] = {
    [PB_PROTOCOL_TESTLIB] = "testlib", [PB_PROTOCOL_KATTIS] = "kattis", [PB_PROTOCOL_CMS] = "cms"};

static pb_protocol protocol_named(const char *name)
{
    for (pb_protocol protocol = PB_PROTOCOL_TESTLIB; name && protocol < PB_COUNT(NAMES); protocol++)
        if (strcasecmp(name, NAMES[protocol]) == 0)
            return protocol;
    return PB_PROTOCOL_NONE;
}

const char *pb_protocol_name(const char *given)
{
    return NAMES[protocol_named(given)];
}

void pb_anticipate_protocol(char *const *arguments)
{
    const char *option = pb_option_table[PB_OPTION_PROTOCOL].name, *name = NULL;
    bool is_judged = false;
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++) {
        if (!is_judged && strcmp(*arguments, pb_export_command.name) == 0)
            return;
        is_judged |= strcmp(*arguments, pb_check_command.name) == 0 ||
                     strcmp(*arguments, pb_validate_command.name) == 0;
        size_t length = strcspn(*arguments, "=");
        if (length == strlen(option) && strncmp(*arguments, option, length) == 0)
            name = (*arguments)[length] ? *arguments + length + 1 : arguments[1];
    }
    if (protocol_named(name) == PB_PROTOCOL_TESTLIB)
        pb_report_failures_as("FAIL ", PB_EXIT_TESTLIB_FAIL);
}

static bool begin(pb_hearing *hearing, const pb_call *call, pb_protocol last, const char *choices,
                  pb_context *ctx)
{
    const pb_options *options = &call->options;
    *hearing = (pb_hearing){.protocol = protocol_named(options->values[PB_OPTION_PROTOCOL]),
                            .options = *options};
    if (!pb_option_given(options, PB_OPTION_PROTOCOL))
        return true;
    if (!hearing->protocol || hearing->protocol > last)
        return pb_refuse_option(options, PB_OPTION_PROTOCOL, choices, ctx);
    return !pb_option_given(options, PB_OPTION_JSON) ||
           PB_FAIL(ctx, PB_BAD_CALL, "--json and --protocol each set the output; give one");
}

/* Of a judge's own arguments; NULL for one that is missing. */
static bool refuse_argument(const pb_hearing *hearing, const pb_call *call, const char *argument,
                            const char *usage, pb_context *ctx)
{
    if (argument)
        pb_record_failure(ctx, PB_BAD_CALL, "unexpected argument %s", pb_quote(argument).text);
    else
        pb_record_failure(ctx, PB_BAD_CALL, "an argument is missing");
    pb_extend_failure(ctx, "\nusage: probity %s PROBLEM --protocol %s %s", call->command->name,
                      NAMES[hearing->protocol], usage);
    return false;
}

/* Options with a value that Polygon and BAPCtools pass, and that change no verdict. */
static bool is_bookkeeping(const char *argument)
{
    static const char *const options[] = {"--testset",
                                          "--group",
                                          "--testCase",
                                          "--testCaseFileName",
                                          "--testMarkupFileName",
                                          "--testOverviewLogFileName",
                                          "--constraints_file"};
    for (size_t i = 0; i < PB_COUNT(options); i++)
        if (strcmp(argument, options[i]) == 0)
            return true;
    return false;
}

/* The argument at `*next`, past any bookkeeping; NULL after the last. */
static const char *take(const pb_call *call, size_t *next)
{
    while (pb_call_operand(call, *next + 1) && is_bookkeeping(pb_call_operand(call, *next)))
        *next += 2;
    return pb_call_operand(call, (*next)++);
}

static bool is_flag(const char *argument)
{
    return argument[0] == '-' && argument[1];
}

/* The flags of Kattis' default validator. */
static bool read_kattis_flag(pb_hearing *hearing, const char *flag, const pb_call *call,
                             size_t *next)
{
    static const struct {
        const char *flag;
        pb_option option;
    } tolerances[] = {{"float_tolerance", PB_OPTION_TOLERANCE},
                      {"float_absolute_tolerance", PB_OPTION_ABSOLUTE},
                      {"float_relative_tolerance", PB_OPTION_RELATIVE}};
    for (size_t i = 0; i < PB_COUNT(tolerances); i++)
        if (strcmp(flag, tolerances[i].flag) == 0)
            return (hearing->options.values[tolerances[i].option] = take(call, next)) != NULL;
    bool spacing = strcmp(flag, "space_change_sensitive") == 0;
    bool letters = strcmp(flag, "case_sensitive") == 0;
    hearing->exact_spacing |= spacing;
    hearing->any_case &= !letters;
    return spacing || letters;
}

static bool read_flag(pb_hearing *hearing, const char *flag, const pb_call *call, size_t *next)
{
    if (hearing->protocol != PB_PROTOCOL_TESTLIB)
        return hearing->protocol == PB_PROTOCOL_KATTIS &&
               read_kattis_flag(hearing, flag, call, next);
    if (hearing->feedback)
        return hearing->as_xml = strcasecmp(flag, "-appes") == 0;
    hearing->feedback = is_flag(flag) ? NULL : flag;
    return hearing->feedback;
}

static bool read_checker_arguments(pb_hearing *hearing, const pb_call *call, pb_context *ctx)
{
    const struct {
        const char **files[3], *usage;
    } rows[] = {
        [PB_PROTOCOL_TESTLIB] = {{&hearing->input, &hearing->output, &hearing->answer},
                                 "INPUT OUTPUT [ANSWER [REPORT [-appes]]]"},
        [PB_PROTOCOL_KATTIS] = {{&hearing->input, &hearing->answer, &hearing->feedback},
                                "INPUT ANSWER FEEDBACK_DIR [case_sensitive] "
                                "[space_change_sensitive] "
                                "[float_[absolute_|relative_]tolerance E] < OUTPUT"},
        [PB_PROTOCOL_CMS] = {{&hearing->input, &hearing->answer, &hearing->output},
                             "INPUT ANSWER OUTPUT"},
    };
    const char *usage = rows[hearing->protocol].usage;
    hearing->any_case = hearing->protocol == PB_PROTOCOL_KATTIS;
    size_t next = 1;
    for (size_t i = 0; i < PB_COUNT(rows->files); i++) {
        const char *file = take(call, &next);
        /* oj passes no answer for a test that has none. */
        if (!file && hearing->protocol == PB_PROTOCOL_TESTLIB && hearing->output)
            return true;
        if (!file || is_flag(file))
            return refuse_argument(hearing, call, file, usage, ctx);
        *rows[hearing->protocol].files[i] = file;
    }
    for (const char *flag; (flag = take(call, &next));)
        if (!read_flag(hearing, flag, call, &next))
            return refuse_argument(hearing, call, next > call->operands.count ? NULL : flag, usage,
                                   ctx);
    return true;
}

bool pb_hearing_for_check(pb_hearing *hearing, const pb_call *call, pb_context *ctx)
{
    if (!begin(hearing, call, PB_PROTOCOL_CMS, "testlib, kattis or cms", ctx) ||
        (hearing->protocol && !read_checker_arguments(hearing, call, ctx)))
        return false;
    if (!hearing->protocol) {
        /* With -i, a lone file is the output. */
        size_t next = 1;
        if (!pb_option_given(&call->options, PB_OPTION_INPUT) || pb_call_operand(call, 2))
            hearing->input = pb_call_operand(call, next++);
        hearing->output = pb_call_operand(call, next);
    }
    hearing->output = hearing->output ? hearing->output : "-";
    return pb_is_standard_input(hearing->input) + pb_is_standard_input(hearing->output) +
                   pb_is_standard_input(hearing->answer) <=
               1 ||
           PB_FAIL(ctx, PB_BAD_CALL, "only one of the files can be standard input");
}

bool pb_hearing_for_validate(pb_hearing *hearing, const pb_call *call, pb_context *ctx)
{
    if (!begin(hearing, call, PB_PROTOCOL_KATTIS, "testlib or kattis here", ctx))
        return false;
    size_t next = 1;
    for (const char *argument; (argument = take(call, &next));) {
        /* Some judges give the output validator's flags to every validator. */
        if (hearing->protocol == PB_PROTOCOL_KATTIS &&
            read_kattis_flag(hearing, argument, call, &next))
            continue;
        if (next > call->operands.count)
            return refuse_argument(hearing, call, NULL, "< INPUT", ctx);
        if (hearing->protocol && (hearing->input || is_flag(argument)))
            return refuse_argument(hearing, call, argument, "< INPUT", ctx);
        hearing->input = argument;
    }
    return true;
}
