#include "judge/inputs/validate.h"

#include "base/file.h"
#include "model/run/text_reader.h"
#include "problem/route.h"

bool pb_validate(const pb_problem *problem, pb_input input, pb_context *ctx)
{
    pb_encoding encoding = pb_marked_encoding(input.bytes, input.length);
    if (encoding.mark_length)
        return PB_FAIL(ctx, PB_BAD_INPUT,
                       "%s, line 1: the file starts with the byte-order mark of %s; save it as "
                       "UTF-8 without one",
                       input.name, encoding.name);
    const pb_program *program = pb_problem_program(problem);
    pb_text_reader reader;
    bool ok = pb_text_reader_init(&reader, program, input.name, input.bytes, input.length, ctx);
    reader.strict = true;
    ok = ok && pb_read_cases(program, &reader.reader, NULL, NULL, ctx);
    pb_text_reader_clear(&reader, ctx);
    return ok;
}
