#include "judge/inputs/validate.h"

#include "base/stream.h"
#include "judge/inputs/narrowing.h"
#include "model/run/run.h"
#include "model/run/text_reader.h"

static const char *rules_out(const void *narrowings, size_t item, const fmpq_t value)
{
    const pb_narrowing *narrowing = (const pb_narrowing *)narrowings + item;
    bool is_outside = narrowing->text && (fmpq_cmp(value, &narrowing->low) < 0 ||
                                          fmpq_cmp(value, &narrowing->high) > 0);
    return is_outside ? narrowing->text : NULL;
}

static bool count_case(void *count, pb_run *run, pb_context *ctx)
{
    (void)ctx;
    *(size_t *)count = run->number;
    return true;
}

static bool validate(const pb_program *program, const pb_narrowing *narrowings, pb_input input,
                     pb_context *ctx)
{
    pb_encoding encoding = pb_marked_encoding(input.bytes, input.length);
    if (encoding.mark_length)
        return PB_FAIL(ctx, PB_BAD_INPUT,
                       "%s, line 1: the file starts with the byte-order mark of %s; save it as "
                       "UTF-8 without one",
                       input.name, encoding.name);
    pb_text_reader reader;
    size_t cases = 0;
    bool ok = pb_text_reader_init(&reader, program, input.name, input.bytes, input.length, ctx);
    reader.strict = true;
    reader.rules_out = rules_out;
    reader.narrowings = narrowings;
    ok = ok && pb_read_input_alone(program, &reader.reader, count_case, &cases, ctx);
    pb_text_reader_clear(&reader, ctx);
    const char *set = rules_out(narrowings, pb_model_item_count(program), &(fmpq){(slong)cases, 1});
    return ok && (!set || PB_FAIL(ctx, PB_BAD_INPUT, "%s has %zu case%s, which is outside --set %s",
                                  input.name, cases, cases == 1 ? "" : "s", set));
}

bool pb_validate_narrowed(const pb_problem *problem, pb_input input, const char *const *sets,
                          size_t set_count, pb_context *ctx)
{
    const pb_program *program = pb_problem_reader(problem);
    pb_narrowing *narrowings = pb_narrowings_new(program, sets, set_count, ctx);
    bool ok = narrowings && validate(program, narrowings, input, ctx);
    pb_narrowings_free(narrowings, program, ctx);
    return ok;
}

bool pb_validate(const pb_problem *problem, pb_input input, pb_context *ctx)
{
    return pb_validate_narrowed(problem, input, NULL, 0, ctx);
}
