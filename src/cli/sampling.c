#include "cli/sampling.h"

#include <string.h>

#include "base/file.h"
#include "base/stream.h"

enum {
    DEFAULT_SEED = 1,
    MOST_INPUTS = 100000000,
    DEFAULT_CLIMB_WORK = 1000000000, /* a few seconds */
    CLIMB_BUDGETS = 4,               /* times --max-work */
};

bool pb_sampling_read_options(pb_generator_options *options, const pb_call *call,
                              size_t default_count, pb_context *ctx)
{
    uint64_t count = default_count, seed = DEFAULT_SEED;
    bool ok = pb_option_count(&count, &call->options, PB_OPTION_COUNT, 1, MOST_INPUTS, ctx) &&
              pb_option_count(&seed, &call->options, PB_OPTION_SEED, 0, UINT64_MAX, ctx);
    *options = (pb_generator_options){.seed = seed,
                                      .count = count,
                                      .narrowings = call->sets.items,
                                      .narrowing_count = call->sets.count};
    return ok;
}

pb_property_effort pb_sampling_effort(const pb_call *call, uint64_t states, uint64_t work,
                                      const pb_context *ctx)
{
    pb_property_effort effort = {states, work, UINT64_MAX, .climb_work = DEFAULT_CLIMB_WORK};
    if (pb_option_given(&call->options, PB_OPTION_MAX_STATES))
        effort.states = ctx->limits.states;
    if (pb_option_given(&call->options, PB_OPTION_MAX_WORK)) {
        effort.work = ctx->limits.work;
        effort.climb_work = PB_MIN(effort.work, UINT64_MAX / CLIMB_BUDGETS) * CLIMB_BUDGETS;
    }
    return effort;
}

bool pb_sampling_read_solution(pb_solution_options *options, const pb_call *call, pb_context *ctx)
{
    uint64_t bytes = PB_DEFAULT_OUTPUT_LIMIT;
    *options = (pb_solution_options){.command = call->program, .seconds = PB_DEFAULT_TIME_LIMIT};
    if (!call->program || !call->program[0])
        return PB_FAIL(ctx, PB_BAD_CALL,
                       "the command to run is missing; it goes after --, as in -- ./solution");
    bool ok = pb_option_seconds(&options->seconds, &call->options, PB_OPTION_TIME_LIMIT, ctx) &&
              pb_option_size(&bytes, &call->options, PB_OPTION_OUTPUT_LIMIT, ctx);
    options->output_bytes = bytes;
    return ok;
}

bool pb_sampling_refuse_options(const pb_call *call, pb_option_set options, pb_context *ctx)
{
    for (pb_option option = 0; option < PB_OPTION_KINDS; option++)
        if (pb_option_in(option, options) && pb_option_given(&call->options, option))
            return PB_FAIL(ctx, PB_BAD_CALL, "%s is for a solution, but no command follows --",
                           pb_option_table[option].name);
    return true;
}

/* The list takes over the text's bytes. */
static bool add_input(pb_sampling_given *inputs, const char *path, const char *inline_text,
                      pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    if (inline_text)
        pb_text_add(&text, inline_text);
    if (text.length && text.bytes[text.length - 1] != '\n')
        pb_text_add(&text, "\n");
    const char *name = inline_text ? "input" : pb_file_name(path);
    bool ok = (inline_text || pb_read_file(&text, path, ctx)) && pb_decode_text(&text, ctx) &&
              pb_text_extend(&text, 0);
    pb_input input = {name, text.bytes, text.length};
    if (ok && PB_PUSH(*inputs, input, ctx))
        return true;
    pb_text_clear(&text);
    return false;
}

bool pb_sampling_read_inputs(pb_sampling_given *inputs, const pb_call *call, pb_context *ctx)
{
    *inputs = (pb_sampling_given){0};
    const char *inline_text = call->options.values[PB_OPTION_INPUT];
    bool ok = !inline_text || add_input(inputs, NULL, inline_text, ctx);
    for (size_t i = 1; ok && i < call->operands.count; i++)
        ok = add_input(inputs, call->operands.items[i], NULL, ctx);
    return ok;
}

bool pb_sampling_read_given(pb_sampling_given *inputs, const pb_call *call, pb_context *ctx)
{
    *inputs = (pb_sampling_given){0};
    const char *inline_text = call->options.values[PB_OPTION_INPUT];
    for (pb_option option = 0; option < PB_OPTION_KINDS; option++)
        if ((inline_text || call->operands.count > 1) && pb_option_in(option, PB_TAKES_SAMPLING) &&
            pb_option_given(&call->options, option))
            return PB_FAIL(ctx, PB_BAD_CALL, "%s is for generated inputs, but inputs are given",
                           pb_option_table[option].name);
    return pb_sampling_read_inputs(inputs, call, ctx);
}

void pb_sampling_given_clear(pb_sampling_given *inputs, pb_context *ctx)
{
    for (size_t i = 0; i < inputs->count; i++)
        pb_free((char *)inputs->items[i].bytes, ctx);
    pb_free(inputs->items, ctx);
}
