#include "cli/command.h"
#include "cli/help.h"
#include "cli/protocol.h"

static void print_about(const pb_call *call, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    if (pb_option_given(&call->options, PB_OPTION_HELP))
        pb_write_help(&text, call->command);
    else
        pb_write_version(&text);
    pb_print(&text, ctx);
    pb_text_clear(&text);
}

static pb_exit_status run(const pb_call *call, pb_context *ctx)
{
    const pb_options *options = &call->options;
    if (pb_option_given(options, PB_OPTION_HELP) || pb_option_given(options, PB_OPTION_VERSION)) {
        print_about(call, ctx);
        return PB_EXIT_DONE;
    }
    pb_limits limits = ctx->limits;
    if (!pb_option_limits(&limits, options, ctx))
        return PB_EXIT_WRONG_CALL;
    ctx->limits = limits;
    pb_supervise(ctx);
    return call->command->run(call, ctx);
}

int main(int count, char **arguments)
{
    pb_context ctx;
    pb_context_init(&ctx, pb_default_limits());
    pb_anticipate_protocol(arguments + (count > 0));
    pb_call call;
    bool parsed = pb_call_parse(&call, arguments + (count > 0), &ctx);
    pb_exit_status status = pb_conclude(parsed ? run(&call, &ctx) : PB_EXIT_WRONG_CALL, &ctx);
    pb_call_clear(&call, &ctx);
    pb_context_clear(&ctx);
    return (int)status;
}
