/* Inputs made from other inputs. */
#include "judge/inputs/generator.h"
#include "model/run/text_reader.h"

bool pb_generator_replay(pb_sample *sample, bool *found, const pb_generator *generator,
                         const pb_tape *tape, pb_context *ctx)
{
    pb_sampler_recipe recipe = pb_generator_recipe(generator);
    recipe.tape = tape;
    pb_generator_attempt attempt;
    bool ok = pb_generator_try(&attempt, sample, generator, &recipe, ctx);
    *found = ok && !attempt.failure && !sample->limit;
    return ok;
}

bool pb_generator_adopt(pb_sample *sample, const pb_generator *generator, pb_input input,
                        pb_context *ctx)
{
    pb_text_reader reader;
    pb_sampler_recipe recipe = pb_generator_recipe(generator);
    recipe.source = &reader.reader;
    bool ok = pb_text_reader_init(&reader, generator->program, input.name, input.bytes,
                                  input.length, ctx) &&
              pb_sampler_run(sample, &recipe, ctx);
    pb_text_reader_clear(&reader, ctx);
    pb_text_truncate(&sample->text, 0);
    pb_text_append(&sample->text, input.bytes, input.length);
    return ok && !sample->text.failed;
}

/* By 1, or by up to a half, a quarter, an eighth... of the value. */
static void nudge(fmpz_t value, pb_random *random)
{
    const fmpz one = 1;
    fmpz_t step;
    fmpz_init(step);
    fmpz_abs(step, value);
    fmpz_fdiv_q_2exp(step, step, pb_random_below(random, fmpz_bits(step) + 1));
    fmpz_add_ui(step, step, 1);
    pb_random_between(step, random, &one, step);
    (pb_random_below(random, 2) ? fmpz_add : fmpz_sub)(value, value, step);
    fmpz_clear(step);
}

/* Sizes come first on a tape and matter most, so its start is chosen more often. */
static fmpz *some_value(pb_tape *tape, pb_random *random)
{
    enum { HEAD = 4 };
    size_t among = pb_random_below(random, 3) ? tape->count : PB_MIN(tape->count, HEAD);
    return &tape->items[pb_random_below(random, among)].value;
}

bool pb_generator_neighbour(pb_sample *sample, bool *found, const pb_generator *generator,
                            const pb_sample *origin, uint64_t number, pb_context *ctx)
{
    enum { TRIES = 32 };
    pb_random random = pb_random_stream(generator->options.seed, number, UINT64_MAX);
    pb_sample changed = pb_sample_empty(ctx);
    bool ok = true;
    *found = false;
    for (int try = 0; ok && !*found && origin->tape.count && try < TRIES; try++) {
        if (!(ok = pb_sample_copy(&changed, origin, ctx)))
            break;
        for (uint64_t changes = 1 + pb_random_below(&random, 2); changes > 0; changes--)
            nudge(some_value(&changed.tape, &random), &random);
        ok = pb_generator_replay(sample, found, generator, &changed.tape, ctx);
        *found = *found && pb_sample_compare(sample, origin) != 0;
    }
    pb_sample_clear(&changed, ctx);
    return ok;
}
