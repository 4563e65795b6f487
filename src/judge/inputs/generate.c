#include "judge/inputs/generate.h"

#include "chain/keys.h"
#include "judge/inputs/generator.h"
#include "problem/route.h"

enum {
    CORNERS = 3,
    EQUAL_GROWTH = PB_FULL_GROWTH / 4,
    SHRINKING_TRIES = 8,
    GROWTH_PER_TRY = 24,
    REPEAT_TRIES = 64, /* for one number, before it is left out */
    MOST_MISSES = 8,   /* numbers left out in a row, before the inputs count as used up */
};

struct pb_digest_set {
    pb_keys keys;
};

static void collect_constants(pb_end_mark *mark, const pb_node *node, bool negated)
{
    if (!node)
        return;
    if (node->kind == PB_NODE_CONSTANT && pb_is_small(node->constant) &&
        mark->count < PB_MARK_VALUES)
        mark->values[mark->count++] = (negated ? -1 : 1) * pb_small_of(node->constant);
    for (size_t i = 0; i < node->count; i++)
        collect_constants(mark, node->child[i], node->kind == PB_NODE_OPERATOR && node->count == 1);
}

/* Zeros, as most statements have it; then the condition's own constants, as they stand and mixed
 * with their neighbours. */
static pb_end_mark guess_mark(const pb_end_mark *constants, unsigned number)
{
    if (number == 0 || (number == 1 && constants->count))
        return number ? *constants : (pb_end_mark){.count = 1};
    pb_random random = {number};
    pb_end_mark mark = {.count = number < 32 ? 1 : PB_MARK_VALUES};
    for (size_t i = 0; i < mark.count; i++) {
        size_t which = pb_random_below(&random, constants->count + 1);
        mark.values[i] = which < constants->count ? constants->values[which] : 0;
        if (number % 2 && number > 16)
            mark.values[i] += (int64_t)pb_random_below(&random, 3) - 1;
    }
    return mark;
}

/* If there is none, the inventions will say so. */
static bool find_mark(pb_generator *generator, pb_context *ctx)
{
    enum { GUESSES = 2000 };
    pb_end_mark constants = {0};
    collect_constants(&constants, generator->program->tree.cases, false);
    pb_invention invention = pb_plain_invention(generator);
    invention.only_mark = true;
    pb_sample sample = pb_sample_empty(ctx);
    pb_attempt attempt = {.failure = PB_BAD_INPUT};
    bool ok = true;
    for (unsigned i = 0; ok && attempt.failure && i < GUESSES; i++) {
        generator->mark = guess_mark(&constants, i);
        ok = pb_attempt_invention(&attempt, &sample, &invention, ctx);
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
    const pb_program *program = pb_problem_program(problem);
    *generator = (pb_generator){.program = program,
                                .options = *options,
                                .narrowings = pb_narrowings_new(program, options->narrowings,
                                                                options->narrowing_count, ctx)};
    if (generator->narrowings &&
        (program->tree.cases_kind != PB_CASES_TO_MARK || find_mark(generator, ctx)))
        return generator;
    pb_generator_free(generator, ctx);
    return NULL;
}

static bool give_advice(const pb_generator *generator, const pb_attempt *last, pb_context *ctx)
{
    pb_text names = pb_text_empty(ctx);
    pb_list_read_names(&names, generator->program);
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
    pb_attempt last;
    pb_random random = pb_random_stream(generator->options.seed, 0, 0);
    bool ok = pb_search_sample(&last, &sample, generator, PB_SAMPLE_MINIMUM, 0, random, ctx) &&
              (!last.failure || pb_search_sample(&last, &sample, generator, PB_SAMPLE_MAXIMUM,
                                                 PB_FULL_GROWTH, random, ctx)) &&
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
        pb_narrowings_free(generator->narrowings, generator->program, ctx);
    pb_free(generator, ctx);
}

/* What the input `number` (from 0) is meant to be in its first try. */
static pb_sample_kind planned_kind(const pb_generator *generator, size_t number)
{
    if (number == 0)
        return PB_SAMPLE_MINIMUM;
    if (!generator->options.small_first)
        return number < CORNERS ? (pb_sample_kind)number : PB_SAMPLE_RANDOM;
    size_t count = generator->options.count;
    return number + 1 == count   ? PB_SAMPLE_MAXIMUM
           : number == count / 2 ? PB_SAMPLE_EQUAL
                                 : PB_SAMPLE_RANDOM;
}

static unsigned growth_of(const pb_generator *generator, size_t number)
{
    static const unsigned of_corner[CORNERS] = {0, PB_FULL_GROWTH, EQUAL_GROWTH};
    pb_sample_kind kind = planned_kind(generator, number);
    if (kind != PB_SAMPLE_RANDOM)
        return of_corner[kind];
    size_t count = PB_MAX(generator->options.count, number + 1);
    if (!generator->options.small_first)
        return (unsigned)(PB_FULL_GROWTH * (number + 1 - CORNERS) / (count - CORNERS));
    /* Most faults show on small inputs, and those are quick to solve. */
    return (unsigned)(PB_FULL_GROWTH * number / count * number / count);
}

static bool draw(pb_sample *sample, bool *found, const pb_generator *generator, pb_sample_kind kind,
                 unsigned growth, pb_random random, pb_context *ctx)
{
    pb_attempt last;
    bool ok = pb_search_sample(&last, sample, generator, kind, growth, random, ctx);
    *found = ok && !last.failure;
    return ok;
}

bool pb_generator_draw(pb_sample *sample, bool *found, const pb_generator *generator, size_t number,
                       size_t try, pb_context *ctx)
{
    pb_random random = pb_random_stream(generator->options.seed, number, 2 * try);
    pb_sample_kind kind = try ? PB_SAMPLE_RANDOM : planned_kind(generator, number);
    unsigned growth = growth_of(generator, number);
    for (size_t i = 0; i < try && i < SHRINKING_TRIES; i++)
        growth = growth * 3 / 4;
    /* The small inputs may be used up, and the large ones past a limit. */
    if (try > SHRINKING_TRIES)
        growth =
            (unsigned)pb_random_below(&random, PB_MIN(try * GROWTH_PER_TRY, PB_FULL_GROWTH) + 1);
    return draw(sample, found, generator, kind, growth, random, ctx);
}

/* Small inputs run out first, so each try in place of a repeat is larger. */
bool pb_draw_for_cursor(pb_sample *sample, bool *found, const pb_generator *generator,
                        size_t number, size_t try, pb_context *ctx)
{
    if (try == 0)
        return pb_generator_draw(sample, found, generator, number, 0, ctx);
    pb_random random = pb_random_stream(generator->options.seed, number, 2 * try + 1);
    size_t growth = PB_MIN(growth_of(generator, number) + 4 * try * try, PB_FULL_GROWTH);
    return draw(sample, found, generator, PB_SAMPLE_RANDOM, (unsigned)growth, random, ctx);
}

bool pb_sample_cursor_number(uint32_t *number, pb_sample_cursor *cursor, pb_digest digest,
                             pb_context *ctx)
{
    if (!cursor->seen && !(cursor->seen = PB_NEW(struct pb_digest_set, 1, ctx)))
        return false;
    pb_key key = {(const uint8_t *)&digest, sizeof digest};
    return pb_keys_intern(number, &cursor->seen->keys, key, pb_key_hash(key), ctx);
}

bool pb_sample_cursor_add(bool *is_new, pb_sample_cursor *cursor, pb_digest digest, pb_context *ctx)
{
    size_t known = cursor->seen ? pb_keys_count(&cursor->seen->keys) : 0;
    uint32_t number = 0;
    bool ok = pb_sample_cursor_number(&number, cursor, digest, ctx);
    *is_new = ok && number == known;
    return ok;
}

void pb_sample_cursor_clear(pb_sample_cursor *cursor, pb_context *ctx)
{
    if (cursor->seen)
        pb_keys_clear(&cursor->seen->keys, ctx);
    pb_free(cursor->seen, ctx);
    *cursor = (pb_sample_cursor){0};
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
            if (!pb_draw_for_cursor(sample, &is_valid, generator, number, try, ctx) ||
                (is_valid && !pb_sample_cursor_add(found, cursor, pb_sample_digest(sample), ctx)))
                return false;
        }
        cursor->misses = *found ? 0 : cursor->misses + 1;
    }
    return true;
}
