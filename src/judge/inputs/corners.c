#include "judge/inputs/corners.h"

#include <stdlib.h>

#include "judge/inputs/generator.h"

enum {
    DISTINCT_STEPS = 8, /* how far to look past the values that are taken */
    MOST_CONSTANTS = 256,
    ROUNDS = 8,
    BEYOND_BITS = 256,
};

typedef struct {
    const pb_generator *generator;
    const pb_corner_options *options;
    pb_sample sample;
    size_t tests;
    bool is_stopped;
} explorer;

static bool may_go_on(const explorer *e)
{
    return !e->is_stopped && !pb_generator_is_spent(e->generator);
}

static bool offer(bool *is_costly, explorer *e, pb_context *ctx)
{
    const pb_corner_options *options = e->options;
    pb_candidate candidate = pb_candidate_of(&e->sample, e->tests++);
    pb_context side;
    pb_candidate_run(&side, &candidate, options->budget, options->job, options->data, ctx);
    e->is_stopped = candidate.outcome != PB_CANDIDATE_PASSES;
    *is_costly = pb_budget_is_passed(side.failure);
    bool ok = !pb_failed(&side) || (pb_candidate_is_refused(side.failure)
                                        ? options->on_refusal(options->data, &candidate, &side, ctx)
                                        : pb_candidate_fail(&candidate, &side, ctx));
    pb_context_clear(&side);
    return ok;
}

/* The tiniest inputs form a tree. A child moves one value a step further from 0, and no value
 * before the one that its parent moved, so each input has one parent. What a `require` rules out
 * stays in the tree, with the values that were read until then. */
typedef struct {
    pb_sample sample;
    size_t moved;
} node;

typedef PB_VECTOR(node) queue;

/* Reads the start of a tape into the explorer's sample. Visits it unless its last value is not to
 * be had. */
static bool visit(bool *is_reached, explorer *e, queue *nodes, const pb_tape *start,
                  pb_context *ctx)
{
    pb_sampler_recipe recipe = pb_generator_recipe(e->generator);
    recipe.tape = start;
    pb_generator_attempt attempt;
    if (!pb_generator_try(&attempt, &e->sample, e->generator, &recipe, ctx))
        return false;
    const pb_tape *tape = &e->sample.tape;
    size_t last = start->count ? start->count - 1 : 0;
    *is_reached = !start->count || (last < tape->count && fmpz_equal(&tape->items[last].value,
                                                                     &start->items[last].value));
    bool is_costly = false;
    if (*is_reached && !attempt.failure && !offer(&is_costly, e, ctx))
        return false;
    if (!*is_reached || is_costly)
        return true;
    if (!PB_PUSH(*nodes, ((node){pb_sample_empty(ctx), last}), ctx))
        return false;
    pb_sample_swap(&nodes->items[nodes->count - 1].sample, &e->sample);
    return true;
}

/* `start` ends in the value to move, and is left as it was. */
static bool visit_children(explorer *e, queue *nodes, pb_tape *start, pb_context *ctx)
{
    pb_tape_value *last = &start->items[start->count - 1];
    size_t channel = last->address.channel;
    if (pb_sizes_count_cases(e->generator->program, channel))
        return true;
    bool is_distinct = e->generator->program->items.items[channel / 2].ordering == PB_DISTINCT;
    fmpz origin = 0;
    fmpz_set(&origin, &last->value);
    bool ok = true;
    for (slong sign = 1; sign >= -1; sign -= 2) {
        bool is_reached = sign * fmpz_sgn(&origin) < 0;
        for (slong step = 1;
             ok && !is_reached && may_go_on(e) && step <= (is_distinct ? DISTINCT_STEPS : 1);
             step++) {
            fmpz_add_si(&last->value, &origin, sign * step);
            ok = visit(&is_reached, e, nodes, start, ctx);
        }
    }
    fmpz_swap(&last->value, &origin);
    fmpz_clear(&origin);
    return ok;
}

bool pb_try_tiniest(const pb_generator *generator, const pb_corner_options *options,
                    pb_context *ctx)
{
    pb_generator limited = *generator;
    limited.budget = options->budget;
    explorer e = {&limited, options, .sample = pb_sample_empty(ctx)};
    queue nodes = {0};
    bool is_reached, ok = visit(&is_reached, &e, &nodes, &(pb_tape){0}, ctx);
    for (size_t i = 0; i < nodes.count; i++) {
        node parent = nodes.items[i];
        pb_tape start = parent.sample.tape;
        for (start.count = parent.moved + 1;
             ok && may_go_on(&e) && start.count <= parent.sample.tape.count; start.count++)
            ok = visit_children(&e, &nodes, &start, ctx);
        pb_sample_clear(&parent.sample, ctx);
    }
    pb_free(nodes.items, ctx);
    pb_sample_clear(&e.sample, ctx);
    return ok;
}

/* The first two lie beyond every range, and so stand for its ends. */
typedef PB_VECTOR(fmpq) special_list;
enum { ENDS = 2 };

/* Those that are positive come first, and each side from 0 outwards. */
static int by_likelihood(const void *one, const void *other)
{
    bool is_negative = fmpq_sgn(one) < 0;
    if (is_negative != (fmpq_sgn(other) < 0))
        return is_negative ? 1 : -1;
    return is_negative ? fmpq_cmp(other, one) : fmpq_cmp(one, other);
}

static bool list_special_values(special_list *list, const pb_program *program, pb_context *ctx)
{
    size_t constants = PB_MIN(pb_model_constant_count(program), MOST_CONSTANTS);
    if (!PB_RESERVE(*list, 3 * constants + ENDS, ctx))
        return false;
    fmpq value = {0, 1};
    for (slong sign = 1; sign >= -1; sign -= 2) {
        fmpq *end = &list->items[list->count++];
        *end = (fmpq){sign, 1};
        fmpq_mul_2exp(end, end, BEYOND_BITS);
    }
    for (size_t i = 0; i < constants; i++) {
        if (!pb_model_constant(&value, program, i) || fmpq_height_bits(&value) >= BEYOND_BITS)
            continue;
        slong reach = fmpz_is_one(fmpq_denref(&value));
        for (slong step = -reach; step <= reach; step++) {
            list->items[list->count] = (fmpq){0, 1};
            fmpq_add_si(&list->items[list->count++], &value, step);
        }
    }
    fmpq_clear(&value);
    qsort(list->items + ENDS, list->count - ENDS, sizeof *list->items, by_likelihood);
    return true;
}

/* `too_costly` is a value of the channel that has been, or NULL. Larger ones are left out, except
 * for the end of a range that follows the input. */
static bool try_special(explorer *e, const fmpq *value, bool is_end, size_t channel,
                        const pb_sample_extent *extent, const fmpq **too_costly, uint64_t number,
                        pb_context *ctx)
{
    bool is_small = fmpq_sgn(value) <= 0 || (is_end && extent->follows_input);
    bool is_integral = !fmpz_is_zero(&extent->bound);
    if ((!is_small && *too_costly && fmpq_cmp(value, *too_costly) >= 0) ||
        (!is_end && is_integral &&
         (!fmpz_is_one(fmpq_denref(value)) ||
          (!extent->follows_input && fmpz_cmpabs(fmpq_numref(value), &extent->bound) > 0))))
        return true;
    pb_style_aim aim = {channel, extent->follows_input && !is_end, .exact = value};
    pb_generator_attempt last;
    bool is_costly = false;
    bool ok = pb_generator_aim(&last, &e->sample, e->generator, &aim, number,
                               e->options->budget.work / 4, ctx) &&
              (last.failure || offer(&is_costly, e, ctx));
    if (is_costly && !is_small)
        *too_costly = value;
    return ok;
}

bool pb_try_special_values(const pb_generator *generator, const pb_sizes *sizes,
                           const pb_corner_options *options, pb_context *ctx)
{
    explorer e = {generator, options, .sample = pb_sample_empty(ctx)};
    special_list list = {0};
    size_t channels = sizes->channels.count;
    const fmpq **too_costly = PB_NEW(const fmpq *, channels, ctx);
    bool ok = too_costly && list_special_values(&list, generator->program, ctx);
    for (uint64_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < list.count; i++) {
            if (i > 0 && fmpq_equal(&list.items[i], &list.items[i - 1]))
                continue;
            for (size_t channel = 0; ok && may_go_on(&e) && channel < channels; channel++) {
                /* The sizes do not record decimals, so only a length is known to be absent. */
                pb_sample_extent extent = sizes->channels.items[channel].extent;
                if (!pb_sizes_count_cases(generator->program, channel) &&
                    (channel % 2 == 0 || !fmpz_is_zero(&extent.bound)))
                    ok = try_special(&e, &list.items[i], i < ENDS, channel, &extent,
                                     &too_costly[channel],
                                     round + ROUNDS * (i + list.count * channel), ctx);
            }
        }
    }
    for (size_t i = 0; i < list.count; i++)
        fmpq_clear(&list.items[i]);
    PB_FREE_EACH(ctx, list.items, too_costly);
    pb_sample_clear(&e.sample, ctx);
    return ok;
}
