#include "judge/inputs/generate.h"

#include "judge/inputs/generator.h"

enum {
    ATTEMPT_WORK = 1000000000,
    REPEAT_TRIES = 64, /* for one number, before it is left out */
    MOST_MISSES = 8,   /* numbers left out in a row, before the inputs count as used up */
};

/* Zeros, as most statements have it; then the condition's own constants, as they stand and mixed
 * with their neighbours. */
static pb_sampler_mark guess_mark(const pb_sampler_mark *constants, unsigned number)
{
    if (number == 0 || (number == 1 && constants->count))
        return number ? *constants : (pb_sampler_mark){.count = 1};
    pb_random random = {number};
    pb_sampler_mark mark = {.count = number < 32 ? 1 : PB_MARK_VALUES};
    for (size_t i = 0; i < mark.count; i++) {
        size_t which = pb_random_below(&random, constants->count + 1);
        mark.values[i] = which < constants->count ? constants->values[which] : 0;
        if (number % 2 && number > 16)
            mark.values[i] += (int64_t)pb_random_below(&random, 3) - 1;
    }
    return mark;
}

/* If there is none, the attempts will say so. */
static bool find_mark(pb_generator *generator, pb_context *ctx)
{
    enum { GUESSES = 2000 };
    pb_sampler_mark constants = {0};
    constants.count = pb_model_mark_constants(constants.values, PB_MARK_VALUES, generator->program);
    pb_sampler_recipe recipe = pb_generator_recipe(generator);
    recipe.only_mark = true;
    pb_sample sample = pb_sample_empty(ctx);
    pb_generator_attempt attempt = {.failure = PB_BAD_INPUT};
    bool ok = true;
    for (unsigned i = 0; ok && attempt.failure && i < GUESSES; i++) {
        generator->mark = guess_mark(&constants, i);
        ok = pb_generator_try(&attempt, &sample, generator, &recipe, ctx);
    }
    pb_sample_clear(&sample, ctx);
    return ok;
}

static pb_generator *make(const pb_problem *problem, const pb_generator_options *options,
                          pb_context *ctx)
{
    pb_generator *generator = PB_NEW(pb_generator, 1, ctx);
    if (!generator)
        return NULL;
    *generator = (pb_generator){.program = pb_problem_reader(problem),
                                .options = *options,
                                .budget = {.work = ATTEMPT_WORK, .threads = 1}};
    if (pb_input_space_init(&generator->space, generator->program, options->narrowings,
                            options->narrowing_count, ctx) &&
        (pb_model_cases(generator->program) != PB_CASES_TO_MARK || find_mark(generator, ctx)))
        return generator;
    pb_generator_free(generator, ctx);
    return NULL;
}

static bool give_advice(const pb_generator *generator, const pb_generator_attempt *last,
                        pb_context *ctx)
{
    pb_text names = pb_text_empty(ctx);
    pb_narrowing_list_names(&names, generator->program);
    if (names.length)
        pb_record_failure(ctx, PB_BAD_CALL,
                          "sampling finds no valid input; the last try ends like this:\n%.3000s\n"
                          "Narrow the ranges to where valid inputs are, with --set NAME=A..B or "
                          "--set NAME=V for any of: %s.\nOr give inputs of your own after PROBLEM.",
                          last->message, names.bytes);
    else
        pb_record_failure(ctx, last->failure, "%s", last->message);
    pb_text_clear(&names);
    return false;
}

static bool find_any(const pb_generator *generator, pb_context *ctx)
{
    pb_sample sample = pb_sample_empty(ctx);
    pb_generator_attempt last;
    pb_random random = pb_random_stream(generator->options.seed, 0, 0);
    bool ok = pb_generator_search(&last, &sample, generator, (pb_design){.kind = PB_DESIGN_MINIMUM},
                                  random, ctx) &&
              (!last.failure ||
               pb_generator_search(&last, &sample, generator,
                                   (pb_design){PB_DESIGN_MAXIMUM, .growth = PB_FULL_GROWTH}, random,
                                   ctx)) &&
              (!last.failure || give_advice(generator, &last, ctx));
    pb_sample_clear(&sample, ctx);
    return ok;
}

pb_generator *pb_generator_new(const pb_problem *problem, const pb_generator_options *options,
                               pb_context *ctx)
{
    pb_generator *generator = make(problem, options, ctx);
    if (!generator || find_any(generator, ctx))
        return generator;
    pb_generator_free(generator, ctx);
    return NULL;
}

pb_generator *pb_generator_for_given(const pb_problem *problem, pb_context *ctx)
{
    return make(problem, &(pb_generator_options){0}, ctx);
}

void pb_generator_free(pb_generator *generator, pb_context *ctx)
{
    if (generator)
        pb_input_space_clear(&generator->space, ctx);
    pb_free(generator, ctx);
}

void pb_generator_choose(pb_generator *generator, const pb_sample *samples, size_t count)
{
    generator->chosen = samples;
    generator->chosen_count = count;
}

const pb_input_space *pb_generator_space(const pb_generator *generator)
{
    return &generator->space;
}

static pb_schedule schedule_of(const pb_generator *generator)
{
    const pb_generator_options *options = &generator->options;
    return (pb_schedule){options->count, options->small_first, options->few_cases};
}

static bool draw(pb_sample *sample, bool *found, const pb_generator *generator, pb_design design,
                 pb_random random, pb_context *ctx)
{
    pb_generator_attempt last;
    bool ok = pb_generator_search(&last, sample, generator, design, random, ctx);
    *found = ok && !last.failure;
    return ok;
}

bool pb_generator_draw(pb_sample *sample, bool *found, const pb_generator *generator, size_t number,
                       size_t try, pb_context *ctx)
{
    const pb_generator_options *options = &generator->options;
    size_t first, end;
    pb_schedule_find_growing(&first, &end, schedule_of(generator), &generator->space);
    if (try == 0 && number >= first && number < PB_MIN(end, first + generator->chosen_count)) {
        *found = pb_sample_copy(sample, &generator->chosen[number - first], ctx);
        sample->design = (pb_design){0};
        return *found;
    }
    pb_random random = pb_random_stream(options->seed, number, 2 * try);
    pb_design design = pb_design_first(schedule_of(generator), &generator->space, number);
    if (try)
        design =
            pb_design_stand_in(design, try + (options->small_first ? PB_LIKE_TRIES : 0), &random);
    design.keeps_cases &= !options->small_first;
    return draw(sample, found, generator, design, random, ctx);
}

bool pb_generator_redraw(pb_sample *sample, bool *found, const pb_generator *generator,
                         size_t number, size_t try, pb_context *ctx)
{
    if (try == 0)
        return pb_generator_draw(sample, found, generator, number, 0, ctx);
    pb_random random = pb_random_stream(generator->options.seed, number, 2 * try + 1);
    pb_design design = pb_design_first(schedule_of(generator), &generator->space, number);
    design = pb_design_another(design, try, &random);
    return draw(sample, found, generator, design, random, ctx);
}

bool pb_generator_next(pb_sample *sample, bool *found, pb_sample_cursor *cursor,
                       const pb_generator *generator, pb_context *ctx)
{
    *found = false;
    while (!*found && cursor->next < generator->options.count && cursor->misses < MOST_MISSES) {
        size_t number = cursor->next++;
        bool is_valid = true;
        for (unsigned try = 0; !*found && is_valid && try < REPEAT_TRIES; try++) {
            cursor->try = try;
            if (!pb_generator_redraw(sample, &is_valid, generator, number, try, ctx) ||
                (is_valid && !pb_sample_remember(found, &cursor->seen, sample, ctx)))
                return false;
        }
        cursor->misses = *found ? 0 : cursor->misses + 1;
    }
    return true;
}
