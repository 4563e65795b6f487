/* Stand-ins are drawn in rounds, one for each test. Of those that are alike, the first whose test
 * needs it gets it. So a shard draws for the other shards' tests too, but solves one of them only
 * where it has to know whether that test needs a stand-in. */
#include "judge/inputs/suite.h"

#include "base/parallel.h"
#include "judge/inputs/generator.h"

enum { MOST_ROUNDS = 64, MOST_LIMITS_MET = 12 };

static bool is_foreign(const pb_suite_options *options, size_t test)
{
    return test % options->shards != options->shard;
}

/* Initialises the pool, with a sharer for each worker. */
static pb_budget open_budget(pb_budget_pool *pool, const pb_suite_options *options, size_t tests,
                             const pb_context *ctx)
{
    size_t own = options->one_at_a_time ? 1 : (tests + options->shards - 1) / options->shards;
    pb_budget_pool_init(pool, (unsigned)PB_MAX(PB_MIN(ctx->limits.threads, own), 1));
    return (pb_budget){options->states, options->work, 1, pool};
}

/* The failure of the lowest test, so that the message does not depend on which thread is first.
 * Tests start in order, and those that have started are finished. */
typedef struct {
    pthread_mutex_t lock;
    size_t test;
    pb_context ctx;
} first_failure;

static void first_failure_init(first_failure *first, const pb_context *ctx)
{
    pthread_mutex_init(&first->lock, NULL);
    first->test = SIZE_MAX;
    pb_context_init(&first->ctx, ctx->limits);
}

/* Returns false. */
static bool keep_if_first(first_failure *first, const pb_candidate *candidate,
                          const pb_context *side)
{
    pthread_mutex_lock(&first->lock);
    if (candidate->test < first->test) {
        first->test = candidate->test;
        pb_recover(&first->ctx, first->ctx.failure);
        pb_candidate_fail(candidate, side, &first->ctx);
    }
    pthread_mutex_unlock(&first->lock);
    return false;
}

/* Clears it, and returns whether there was none. */
static bool report_first(first_failure *first, pb_context *ctx)
{
    bool ok = !pb_failed(&first->ctx) || PB_FAIL(ctx, first->ctx.failure, "%s", first->ctx.message);
    pb_context_clear(&first->ctx);
    pthread_mutex_destroy(&first->lock);
    return ok;
}

typedef struct {
    const pb_suite_options *options;
    pb_budget budget;
    const pb_input *inputs;
    first_failure failure;
} given_suite;

static bool try_given(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)worker;
    given_suite *s = data;
    size_t test = s->options->shard + task * s->options->shards;
    pb_candidate candidate = {.test = test, .input = s->inputs[test]};
    pb_context side;
    pb_candidate_run(&side, &candidate, s->budget, s->options->job, s->options->data, ctx);
    bool ok = !pb_failed(&side) || keep_if_first(&s->failure, &candidate, &side);
    pb_context_clear(&side);
    return ok;
}

bool pb_suite_of_given(const pb_input *inputs, size_t count, const pb_suite_options *options,
                       pb_context *ctx)
{
    pb_budget_pool pool;
    given_suite s = {options, open_budget(&pool, options, count, ctx), .inputs = inputs};
    first_failure_init(&s.failure, ctx);
    s.budget.threads = ctx->limits.threads / pool.sharers;
    size_t own = (count + options->shards - 1 - options->shard) / options->shards;
    bool ok = pb_run_tasks(own, try_given, &s, ctx);
    pb_budget_pool_clear(&pool);
    return report_first(&s.failure, ctx) && ok;
}

typedef struct {
    uint32_t number, try; /* where the cursor found its first input */
    uint8_t rounds;       /* whose candidates it has been through */
    uint8_t limits_met;
    bool has_dull;  /* input, for the time being */
    bool is_closed; /* it has its input, or has been given up */
} progress;

/* A test's candidate in a round. Round 0 stands for none. */
typedef struct {
    uint32_t test, round;
} claim;

typedef struct {
    bool is_possible; /* it is valid, and no test's first input */
    bool is_smaller;  /* than was designed */
    claim rival;      /* the last before it with the same input */
} stand_in;

typedef struct {
    const pb_suite_options *options;
    pb_budget budget;
    pb_generator generator; /* with that budget, since drawing runs the model too */
    pthread_mutex_t lock;   /* for the cursor and the tests */
    pb_sample_cursor cursor;
    PB_VECTOR(progress) tests;
    stand_in *rounds[MOST_ROUNDS];
    PB_VECTOR(claim) last_claims; /* by the cursor's numbers, after those of the first inputs */
    PB_VECTOR(size_t) due;        /* the tests that try their stand-ins in this round */
    atomic_size_t next_due;
    atomic_bool is_over;
    first_failure failure;
} suite;

static void pass_round(progress *so_far)
{
    so_far->rounds++;
    so_far->is_closed |= so_far->has_dull && so_far->rounds > PB_LIKE_TRIES;
}

/* The corners are what they are. */
static bool may_be_improved(const pb_sample *sample)
{
    return sample->design.kind >= PB_DESIGN_RANDOM && sample->design.kind != PB_DESIGN_MAXIMUM &&
           sample->design.kind != PB_DESIGN_MANY_CASES;
}

static bool try_candidate(suite *s, size_t test, bool is_stand_in, const pb_sample *sample,
                          pb_context *ctx)
{
    const pb_suite_options *options = s->options;
    pb_candidate candidate = pb_candidate_of(sample, test);
    candidate.is_stand_in = is_stand_in;
    candidate.is_foreign = is_foreign(options, test);
    pthread_mutex_lock(&s->lock);
    candidate.is_optional = s->tests.items[test].has_dull;
    pthread_mutex_unlock(&s->lock);
    pb_budget budget = s->budget;
    if (options->essential_factor && pb_design_is_essential(sample->design) &&
        !candidate.is_optional) {
        budget.states = PB_MIN(budget.states, UINT64_MAX / options->essential_factor) *
                        options->essential_factor;
        budget.work =
            PB_MIN(budget.work, UINT64_MAX / options->essential_factor) * options->essential_factor;
    }
    pb_context side;
    pb_candidate_run(&side, &candidate, budget, options->job, options->data, ctx);
    pthread_mutex_lock(&s->lock);
    progress *so_far = &s->tests.items[test];
    so_far->limits_met += pb_is_limit(side.failure);
    bool is_dull = candidate.is_dull && may_be_improved(sample);
    so_far->has_dull |= !pb_failed(&side) && is_dull;
    so_far->is_closed = (!pb_failed(&side) && !is_dull) || so_far->limits_met == MOST_LIMITS_MET;
    pass_round(so_far);
    pthread_mutex_unlock(&s->lock);
    bool ok = !pb_failed(&side);
    if (pb_candidate_is_refused(side.failure) &&
        !(options->is_portable && side.failure == PB_LIMIT_MEMORY))
        ok = candidate.is_foreign || candidate.is_optional ||
             options->on_refusal(options->data, &candidate, &side, ctx);
    s->is_over |= !ok || candidate.outcome != PB_CANDIDATE_PASSES;
    ok = ok || keep_if_first(&s->failure, &candidate, &side);
    pb_context_clear(&side);
    return ok;
}

static bool next_own(size_t *test, pb_sample *sample, bool *found, suite *s, pb_context *ctx)
{
    pthread_mutex_lock(&s->lock);
    bool ok;
    do {
        ok = pb_spend(ctx, 0) && pb_generator_next(sample, found, &s->cursor, &s->generator, ctx);
        *test = s->tests.count;
        progress first = {.number = (uint32_t)s->cursor.next - 1, .try = s->cursor.try};
        ok = ok && (!*found || PB_PUSH(s->tests, first, ctx));
    } while (ok && *found && is_foreign(s->options, *test));
    pthread_mutex_unlock(&s->lock);
    return ok;
}

static bool try_first_inputs(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)task, (void)worker;
    suite *s = data;
    pb_sample sample = pb_sample_empty(ctx);
    size_t test;
    bool found;
    while (!s->is_over && next_own(&test, &sample, &found, s, ctx) && found &&
           try_candidate(s, test, false, &sample, ctx))
        pb_report_progress(ctx, "inputs", test, s->generator.options.count);
    pb_sample_clear(&sample, ctx);
    return !pb_failed(ctx);
}

static bool note_stand_in(suite *s, claim mine, const pb_sample *sample, pb_context *ctx)
{
    uint32_t position = 0;
    if (!pb_sample_intern(&position, &s->cursor.seen, sample, ctx))
        return false;
    if (position < s->tests.count)
        return true;
    position -= (uint32_t)s->tests.count;
    if (position == s->last_claims.count && !PB_PUSH(s->last_claims, (claim){0}, ctx))
        return false;
    pb_design design = sample->design;
    bool is_smaller = design.slack || (design.setbacks && design.growth < PB_FULL_GROWTH);
    s->rounds[mine.round][mine.test] = (stand_in){true, is_smaller, s->last_claims.items[position]};
    s->last_claims.items[position] = mine;
    return true;
}

static bool draw_round(suite *s, uint32_t round, pb_context *ctx)
{
    pb_sample sample = pb_sample_empty(ctx);
    bool ok = (s->rounds[round] = PB_NEW(stand_in, s->tests.count, ctx)) != NULL;
    for (uint32_t test = 0; ok && test < s->tests.count; test++) {
        bool found = false;
        ok = s->tests.items[test].is_closed ||
             (pb_spend(ctx, 0) &&
              pb_generator_draw(&sample, &found, &s->generator, test, round, ctx) &&
              (!found || note_stand_in(s, (claim){test, round}, &sample, ctx)));
    }
    pb_sample_clear(&sample, ctx);
    return ok;
}

/* Inputs are drawn again and not kept, since they may be large. */
static bool try_next(suite *s, size_t test, pb_context *ctx)
{
    const progress *so_far = &s->tests.items[test];
    pb_sample sample = pb_sample_empty(ctx);
    bool found;
    bool ok = (so_far->rounds
                   ? pb_generator_draw(&sample, &found, &s->generator, test, so_far->rounds, ctx)
                   : pb_generator_redraw(&sample, &found, &s->generator, so_far->number,
                                         so_far->try, ctx)) &&
              try_candidate(s, test, so_far->rounds > 0, &sample, ctx);
    pb_sample_clear(&sample, ctx);
    return ok;
}

static bool is_vacant(bool *vacant, suite *s, claim mine, pb_context *ctx);

/* Whether the test gets as far as this round. Recursion is into earlier rounds only. */
static bool is_needed(bool *needed, suite *s, claim other, pb_context *ctx)
{
    progress *so_far = &s->tests.items[other.test];
    while (so_far->rounds < other.round && !so_far->is_closed) {
        bool vacant = true;
        if ((so_far->rounds && !is_vacant(&vacant, s, (claim){other.test, so_far->rounds}, ctx)) ||
            (vacant && !try_next(s, other.test, ctx)))
            return false;
        if (!vacant)
            pass_round(so_far);
    }
    *needed = so_far->rounds > other.round || !so_far->is_closed;
    return true;
}

static bool is_vacant(bool *vacant, suite *s, claim mine, pb_context *ctx)
{
    const stand_in *drawn = &s->rounds[mine.round][mine.test];
    const progress *so_far = &s->tests.items[mine.test];
    /* An input like one that was too costly would be so too. */
    bool is_alike = mine.round <= PB_LIKE_TRIES && !s->generator.options.small_first;
    bool taken = !drawn->is_possible || (is_alike && so_far->limits_met) ||
                 (so_far->has_dull && drawn->is_smaller);
    for (; !taken && drawn->rival.round; drawn = &s->rounds[drawn->rival.round][drawn->rival.test])
        if (!is_needed(&taken, s, drawn->rival, ctx))
            return false;
    *vacant = !taken;
    return true;
}

static bool try_due(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)task, (void)worker;
    suite *s = data;
    for (size_t i;
         !s->is_over && (i = s->next_due++) < s->due.count && try_next(s, s->due.items[i], ctx);)
        pb_report_progress(ctx, "replacements", i, s->due.count);
    return !pb_failed(ctx);
}

static bool play_round(suite *s, uint32_t round, pb_context *ctx)
{
    const pb_suite_options *options = s->options;
    s->due.count = 0;
    s->next_due = 0;
    for (size_t test = options->shard; test < s->tests.count; test += options->shards) {
        if (s->tests.items[test].is_closed)
            continue;
        bool vacant;
        if ((!s->rounds[round] && !draw_round(s, round, ctx)) ||
            !is_vacant(&vacant, s, (claim){(uint32_t)test, round}, ctx) ||
            (vacant && !PB_PUSH(s->due, test, ctx)))
            return false;
        if (!vacant)
            pass_round(&s->tests.items[test]);
    }
    s->is_over = !s->rounds[round];
    return pb_run_tasks(PB_MIN(s->due.count, s->budget.pool->sharers), try_due, s, ctx);
}

bool pb_suite_generate(size_t *count, const pb_generator *generator,
                       const pb_suite_options *options, pb_context *ctx)
{
    pb_budget_pool pool;
    suite s = {options, open_budget(&pool, options, generator->options.count, ctx),
               .generator = *generator};
    s.generator.budget = s.budget;
    pthread_mutex_init(&s.lock, NULL);
    first_failure_init(&s.failure, ctx);
    bool ok = pb_run_tasks(pool.sharers, try_first_inputs, &s, ctx);
    for (uint32_t round = 1; ok && !s.is_over && round < MOST_ROUNDS; round++)
        ok = play_round(&s, round, ctx);
    *count = s.tests.count;
    for (size_t round = 0; round < MOST_ROUNDS; round++)
        pb_free(s.rounds[round], ctx);
    pb_free(s.tests.items, ctx);
    pb_free(s.last_claims.items, ctx);
    pb_free(s.due.items, ctx);
    pb_keys_clear(&s.cursor.seen, ctx);
    pthread_mutex_destroy(&s.lock);
    pb_budget_pool_clear(&pool);
    return report_first(&s.failure, ctx) && ok;
}
