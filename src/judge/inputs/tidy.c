#include "judge/inputs/tidy.h"

#include <string.h>

#include "judge/inputs/validate.h"

static const char SPACE[] = " \t\r\n";

static bool differ_only_in_spacing(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, SPACE);
        other += strspn(other, SPACE);
        if (!*one || *one != *other)
            return *one == *other;
    }
}

bool pb_tidy_input(pb_text *tidy, const pb_problem *problem, const pb_generator *generator,
                   pb_input input, pb_context *ctx)
{
    if (pb_validate(problem, input, ctx))
        return true;
    pb_sample given = pb_sample_empty(ctx), written = pb_sample_empty(ctx);
    bool found = false;
    bool ok = pb_recover(ctx, PB_BAD_INPUT) && pb_generator_adopt(&given, generator, input, ctx) &&
              pb_generator_replay(&written, &found, generator, &given.tape, ctx);
    const char *text = pb_text_string(&written.text);
    if (ok && found && differ_only_in_spacing(pb_text_string(&given.text), text))
        pb_text_append(tidy, text, written.text.length);
    pb_sample_clear(&given, ctx);
    pb_sample_clear(&written, ctx);
    return ok && !tidy->failed;
}
