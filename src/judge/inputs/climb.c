/* Each size has a ladder of inputs in which it rises while the others stay small, and one more
 * ladder raises all. The ladder that has spent least takes the next step. Cost may be constant,
 * polynomial or exponential in a size, so the stride adapts to what the last step cost, and a step
 * may cost only a few times as much: one that is too long then wastes little. */
#include "judge/inputs/climb.h"

#include "judge/inputs/generator.h"

enum {
    FIRST_PART = 256, /* of the whole work is what a ladder's first step may cost */
    BOUNDS_PART = 16, /* of it may go to finding the bounds, where inputs have an allowance */
    COST_RATIO = 8,   /* of a step's allowance to the cost of the step before */
    SHORTEST_STRIDE = -3,
    STEP_OVERHEAD = 10000,
};

typedef struct {
    pb_style_aim aim; /* its height is that of the last step */
    fmpz top;
    fmpz reached; /* the largest raised value that was tested */
    int stride;   /* a step adds 2^stride times the height */
    uint64_t cost, allowance, spent;
    bool is_costly, is_over;
} ladder;

typedef struct {
    pb_sizes *sizes;
    const pb_generator *generator;
    const pb_climb_options *options;
    PB_VECTOR(ladder) ladders;
    uint64_t left, steps;
    bool is_stopped; /* by the job */
    pb_sample sample;
} climber;

static void find_next_height(fmpz_t height, const ladder *l)
{
    if (l->stride >= 0)
        fmpz_mul_2exp(height, &l->aim.height, (ulong)l->stride);
    else
        fmpz_fdiv_q_2exp(height, &l->aim.height, (ulong)-l->stride);
    fmpz_add_ui(height, height, fmpz_is_zero(height));
    fmpz_add(height, height, &l->aim.height);
    if (fmpz_cmp(height, &l->top) > 0)
        fmpz_set(height, &l->top);
}

static void shorten_stride(ladder *l)
{
    l->stride = l->stride > 1 ? l->stride / 2 : l->stride - 1;
}

/* `most` is what a further step can be allowed. */
static void advance(ladder *l, const fmpz_t height, uint64_t cost, uint64_t most)
{
    fmpz_set(&l->aim.height, height);
    l->is_over = fmpz_equal(height, &l->top);
    l->is_costly &= !l->is_over;
    double ratio = l->cost ? (double)cost / (double)l->cost : 1;
    if (l->stride > SHORTEST_STRIDE &&
        (ratio > COST_RATIO - 2 || ratio * (double)cost > (double)most))
        shorten_stride(l);
    else if (ratio < 2)
        l->stride = l->stride < 1 ? l->stride + 1 : l->stride + (l->stride + 1) / 2;
    l->cost = PB_MAX(l->cost, cost);
    l->allowance = PB_MAX(l->allowance, COST_RATIO * cost);
}

/* `may_spend_more` says that only the step's own allowance stood in the way. */
static void retreat(ladder *l, const fmpz_t height, bool may_spend_more)
{
    l->allowance *= may_spend_more ? 2 : 1;
    fmpz next = 0;
    bool is_lower = false;
    while (!is_lower && l->stride > SHORTEST_STRIDE) {
        shorten_stride(l);
        find_next_height(&next, l);
        is_lower = fmpz_cmp(&next, height) < 0;
    }
    fmpz_clear(&next);
    l->is_over = !is_lower && !may_spend_more;
}

static void note_reached(ladder *l, const pb_sample *sample)
{
    for (size_t i = 0; i < sample->extents.count; i++)
        if (l->aim.channel == i || l->aim.channel == PB_STYLE_ALL_CHANNELS)
            pb_sample_widen(&l->reached, &sample->extents.items[i].value);
}

static void charge(climber *c, ladder *l, uint64_t work)
{
    l->spent += work;
    c->left -= PB_MIN(c->left, work);
}

static bool try_sample(climber *c, ladder *l, const fmpz_t height, pb_budget budget,
                       pb_context *ctx)
{
    pb_candidate candidate = pb_candidate_of(&c->sample, c->generator->options.count + c->steps);
    pb_context side;
    pb_candidate_run(&side, &candidate, budget, c->options->job, c->options->data, ctx);
    uint64_t cost = pb_generator_cost(c->generator, &side) + STEP_OVERHEAD;
    charge(c, l, cost);
    uint64_t most = PB_MIN(c->left, ctx->limits.work);
    if (!pb_failed(&side) && candidate.outcome != PB_CANDIDATE_STOP)
        note_reached(l, &c->sample);
    if (!pb_failed(&side) || side.failure == PB_NO_ANSWER) {
        advance(l, height, cost, most);
    } else if (pb_budget_is_passed(side.failure)) {
        l->is_costly = true;
        retreat(l, height, side.failure == PB_LIMIT_WORK && budget.work < most);
    } else {
        pb_candidate_fail(&candidate, &side, ctx);
    }
    c->is_stopped = candidate.outcome != PB_CANDIDATE_PASSES;
    pb_context_clear(&side);
    return !pb_failed(ctx);
}

/* Where a `require` leaves no input at a height, whether to look above it and not below. */
static bool is_below_valid_inputs(const climber *c, const ladder *l, const fmpz_t height)
{
    return fmpz_is_zero(&l->reached) ||
           (l->aim.channel != PB_STYLE_ALL_CHANNELS &&
            fmpz_cmpabs(height, &c->sizes->channels.items[l->aim.channel].extent.value) < 0);
}

static bool take_step(climber *c, ladder *l, pb_context *ctx)
{
    pb_budget budget = pb_budget_of_call(ctx);
    budget.work = PB_MIN(budget.work, PB_MIN(l->allowance, c->left));
    pb_style_aim aim = {l->aim.channel, l->aim.raises_earlier, .height = 0};
    find_next_height(&aim.height, l);
    pb_generator_attempt last;
    bool ok = pb_generator_aim(&last, &c->sample, c->generator, &aim, c->steps++, budget.work, ctx);
    charge(c, l, last.work);
    if (ok && last.failure && is_below_valid_inputs(c, l, &aim.height))
        advance(l, &aim.height, l->cost, c->left);
    else if (ok && last.failure)
        retreat(l, &aim.height, false);
    else if (ok)
        ok = try_sample(c, l, &aim.height, budget, ctx);
    fmpz_clear(&aim.height);
    return ok;
}

static ladder *next_ladder(const climber *c)
{
    ladder *next = NULL;
    for (size_t i = 0; i < c->ladders.count; i++) {
        ladder *l = &c->ladders.items[i];
        if (!l->is_over && l->cost < c->left && (!next || l->spent < next->spent))
            next = l;
    }
    return next;
}

static bool add_ladder(climber *c, pb_style_aim aim, const fmpz_t bound, pb_context *ctx)
{
    ladder l = {aim, .allowance = c->options->work / FIRST_PART + 1};
    if (!PB_PUSH(c->ladders, l, ctx))
        return false;
    fmpz_abs(&c->ladders.items[c->ladders.count - 1].top, bound);
    return true;
}

static bool add_ladders(climber *c, pb_context *ctx)
{
    size_t independent = 0;
    fmpz largest = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < c->sizes->channels.count; i++) {
        const pb_size *size = &c->sizes->channels.items[i];
        if (fmpz_is_zero(&size->extent.bound) ||
            (c->generator->options.few_cases && pb_sizes_count_cases(c->generator->program, i)))
            continue;
        independent += !size->extent.follows_input;
        pb_sample_widen(&largest, &size->extent.bound);
        if (c->options->in_all_sizes || pb_size_falls_short(size))
            ok = add_ladder(c, (pb_style_aim){i, size->extent.follows_input, .height = 0},
                            &size->extent.bound, ctx);
    }
    if (ok && independent > 1 && c->ladders.count)
        ok = add_ladder(c, (pb_style_aim){PB_STYLE_ALL_CHANNELS, true, .height = 0}, &largest, ctx);
    fmpz_clear(&largest);
    return ok;
}

bool pb_climb(pb_sizes *sizes, const pb_generator *generator, const pb_climb_options *options,
              pb_context *ctx)
{
    climber c = {sizes, generator, options, .left = options->work, .sample = pb_sample_empty(ctx)};
    uint64_t for_bounds = options->work / (generator->options.allowance ? BOUNDS_PART : 1);
    bool ok = pb_generator_find_bounds(&c.sample, generator, for_bounds, ctx) &&
              pb_sizes_add(sizes, &c.sample, false, ctx) && add_ladders(&c, ctx);
    for (ladder *l; ok && !c.is_stopped && (l = next_ladder(&c));) {
        pb_report_progress(ctx, "larger inputs", options->work - c.left, options->work);
        ok = take_step(&c, l, ctx);
    }
    for (size_t i = 0; i < c.ladders.count; i++) {
        ladder *l = &c.ladders.items[i];
        if (!c.is_stopped && (l->is_costly || !l->is_over))
            fmpz_set(l->aim.channel == PB_STYLE_ALL_CHANNELS
                         ? &sizes->climbed_together
                         : &sizes->channels.items[l->aim.channel].climbed,
                     &l->reached);
        fmpz_clear(&l->aim.height);
        fmpz_clear(&l->top);
        fmpz_clear(&l->reached);
    }
    pb_free(c.ladders.items, ctx);
    pb_sample_clear(&c.sample, ctx);
    return ok;
}
