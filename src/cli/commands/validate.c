#include "judge/inputs/validate.h"

#include <string.h>

#include "cli/command.h"
#include "cli/job.h"
#include "cli/protocol.h"

static pb_exit_status validate_job(pb_job *job, const pb_call *call, const pb_hearing *hearing,
                                   pb_context *ctx)
{
    /* An argument seldom ends with a newline. */
    const char *given = hearing->options.values[PB_OPTION_INPUT];
    if (given && *given && given[strlen(given) - 1] != '\n')
        pb_text_add(&job->input, "\n");
    if (pb_validate_narrowed(job->problem, pb_job_input(job), call->sets.items, call->sets.count,
                             ctx))
        return pb_announce_validity(hearing, NULL, ctx);
    char fault[PB_MESSAGE_SIZE];
    memcpy(fault, ctx->message, sizeof fault);
    return pb_recover(ctx, PB_BAD_INPUT) ? pb_announce_validity(hearing, fault, ctx)
                                         : PB_EXIT_WRONG_CALL;
}

static pb_exit_status run_validate(const pb_call *call, pb_context *ctx)
{
    pb_hearing hearing;
    pb_job job = {0};
    bool ok = pb_hearing_for_validate(&hearing, call, ctx) && pb_job_open_problem(&job, call, ctx);
    /* A judge's input is there even for a model that reads nothing. */
    if (hearing.protocol && !hearing.input && !pb_option_given(&call->options, PB_OPTION_INPUT))
        hearing.input = "-";
    ok = ok && pb_job_read_input(&job, call, hearing.input, ctx);
    pb_exit_status status = ok ? validate_job(&job, call, &hearing, ctx) : PB_EXIT_WRONG_CALL;
    pb_job_close(&job, ctx);
    return status;
}

const pb_command pb_validate_command = {
    .name = "validate",
    .operands = "PROBLEM [INPUT]",
    .summary = "hold an input to the constraints and the strict layout",
    .description =
        "A valid input meets the model's ranges and requirements, and has one line for each\n"
        "`read`, single spaces, a newline after every line, and numbers in their plain spelling.\n"
        "With --set it must also meet the narrower ranges of a subtask.\n",
    .examples = "probity validate race 1.in\n"
                "probity validate race 1.in --set W=1..100\n"
                "probity validate dice.prob --protocol kattis < 1.in\n",
    .least_operands = 1,
    .most_operands = 2,
    .options =
        PB_TAKES(INPUT) | PB_TAKES(SET) | PB_TAKES(PROTOCOL) | PB_TAKES(JSON) | PB_TAKES_LIMITS,
    .run = run_validate,
};
