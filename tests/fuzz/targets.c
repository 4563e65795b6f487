#include "fuzz/targets.h"

#include <stdlib.h>
#include <string.h>

#include "base/stream.h"

const fuzz_target fuzz_targets[] = {
    {"model", fuzz_model},
    {"input", fuzz_input},
    {"output", fuzz_output},
    {"number", fuzz_number},
    {"certificate", fuzz_certificate},
    {0},
};

void insist(bool holds, const char *promise, const pb_context *ctx)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\nlast failure: %s\n", promise, ctx->message);
    abort();
}

bool settle(bool ok, pb_context *ctx)
{
    insist(ok != pb_failed(ctx), "a call fails just if it records why", ctx);
    insist(ok || ctx->message[0], "a failure has a message", ctx);
    insist(ctx->failure != PB_INTERNAL && ctx->failure != PB_ZERO_DIVISOR,
           "no failure is probity's own", ctx);
    pb_recover(ctx, ctx->failure);
    ctx->work = 0;
    return ok;
}

void run_fuzz_target(const fuzz_target *target, const char *bytes, size_t length)
{
    pb_context ctx;
    pb_context_init(&ctx,
                    (pb_limits){.states = 300, .work = 300000, .memory = 4 << 20, .threads = 1});
    target->run((pb_slice){bytes, length}, &ctx);
    insist(ctx.memory == 0, "all memory is given back", &ctx);
    pb_context_clear(&ctx);
}

pb_slice take_section(pb_slice *data)
{
    static const char mark[] = "\n%%\n";
    const char *found = memmem(data->bytes, data->length, mark, strlen(mark));
    pb_slice section = {data->bytes, found ? (size_t)(found - data->bytes) + 1 : data->length};
    size_t taken = section.length + (found ? strlen(mark) - 1 : 0);
    *data = (pb_slice){data->bytes + taken, data->length - taken};
    return section;
}

size_t take_choice(pb_slice *data, size_t count)
{
    if (!data->length)
        return 0;
    data->length--;
    return (unsigned char)(*data->bytes++ - 'a') % count;
}

bool decode(pb_text *text, pb_slice data, pb_context *ctx)
{
    *text = pb_text_empty(ctx);
    pb_text_append(text, data.bytes, data.length);
    return !text->failed && pb_decode_text(text, ctx);
}

static bool append_case(void *out, const pb_case *solved, pb_context *ctx)
{
    return pb_printout_write(out, solved->printout, &solved->printout->form, ctx);
}

bool print_answers(pb_text *out, const pb_problem *problem, pb_input input, bool unchecked,
                   pb_context *ctx)
{
    return pb_problem_solve(problem, input, (pb_solve_options){.unchecked = unchecked}, append_case,
                            out, ctx);
}
