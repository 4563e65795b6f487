/* Stand-ins are drawn in rounds, one for each test. Of those that are alike, the first whose test
 * needs it gets it. So a shard draws for the other shards' tests too, but solves one of them only
 * where it has to know whether that test needs a stand-in. */
#include "judge/inputs/suite.h"

#include <string.h>

#include "base/parallel.h"
#include "judge/inputs/generator.h"

enum { MOST_ROUNDS = 64, MOST_LIMITS_MET = 12, INPUT_WIDTH = 100 };

/* Workers divide the memory. One whose share is too small waits until it can have all. */
typedef struct {
    const pb_suite_options *options;
    unsigned workers, threads_each;
    pthread_mutex_t door; /* keeps the others from overtaking one that waits */
    pthread_rwlock_t room;
} workshop;

static void open_workshop(workshop *w, const pb_suite_options *options, size_t tests,
                          const pb_context *ctx)
{
    size_t wanted = (tests + options->shards - 1) / options->shards;
    *w = (workshop){.options = options,
                    .workers = (unsigned)PB_MAX(PB_MIN(ctx->limits.threads, wanted), 1),
                    .threads_each = 1};
    pthread_mutex_init(&w->door, NULL);
    pthread_rwlock_init(&w->room, NULL);
}

static void close_workshop(workshop *w)
{
    pthread_mutex_destroy(&w->door);
    pthread_rwlock_destroy(&w->room);
}

/* Initialises `budget`, and leaves the outcome in it. */
static void answer(pb_context *budget, workshop *w, const pb_candidate *candidate,
                   const pb_context *ctx)
{
    for (unsigned sharers = w->workers;; sharers = 1) {
        pthread_mutex_lock(&w->door);
        (sharers == 1 ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&w->room);
        pthread_mutex_unlock(&w->door);
        pb_context_init_within(budget, ctx, w->options->states, w->options->work);
        budget->limits.memory /= sharers;
        budget->limits.threads = w->threads_each;
        if (pb_spend(budget, 0))
            w->options->answer(w->options->data, candidate, budget);
        pthread_rwlock_unlock(&w->room);
        if (budget->failure != PB_LIMIT_MEMORY || sharers == 1)
            return;
        pb_context_clear(budget);
    }
}

static bool is_wanted(const pb_suite_options *options, size_t test)
{
    return test % options->shards == options->shard;
}

/* On one line, abridged and in quotes. */
static void quote_input(pb_text *out, pb_input input)
{
    pb_text line = pb_text_empty(out->ctx);
    pb_text_append(&line, input.bytes, PB_MAX(input.length, 1) - 1);
    for (size_t i = 0; i < line.length; i++)
        if (line.bytes[i] == '\n')
            line.bytes[i] = ' ';
    pb_text_add(out, "'");
    pb_text_excerpt(out, pb_text_string(&line), line.length, INPUT_WIDTH);
    pb_text_add(out, "'");
    pb_text_clear(&line);
}

void pb_describe_refusal(pb_text *out, pb_input input, const pb_context *budget)
{
    quote_input(out, input);
    pb_text_format(out, ": %.*s", (int)strcspn(budget->message, "\n"), budget->message);
}

bool pb_fail_on_given(pb_input input, const pb_context *budget, pb_context *ctx)
{
    bool is_named = budget->failure == PB_BAD_INPUT || budget->failure == PB_BAD_CALL;
    return PB_FAIL(ctx, budget->failure, "%.3000s%s%.500s", budget->message,
                   is_named ? "" : "\n  in ", is_named ? "" : input.name);
}

bool pb_fail_on_input(pb_input input, const pb_context *budget, pb_context *ctx)
{
    pb_text shown = pb_text_empty(ctx);
    if (budget->failure != PB_BAD_CALL && input.length > 1) {
        pb_text_add(&shown, "\n  on the input ");
        quote_input(&shown, input);
    }
    pb_record_failure(ctx, budget->failure, "%.3000s%s", budget->message, pb_text_string(&shown));
    pb_text_clear(&shown);
    return false;
}

typedef struct {
    workshop workshop;
    const pb_input *inputs;
} given_suite;

static bool answer_given(void *data, size_t test, unsigned worker, pb_context *ctx)
{
    (void)worker;
    given_suite *suite = data;
    if (!is_wanted(suite->workshop.options, test))
        return true;
    pb_candidate candidate = {test, suite->inputs[test], true};
    pb_context budget;
    answer(&budget, &suite->workshop, &candidate, ctx);
    bool ok = !pb_failed(&budget) || pb_fail_on_given(candidate.input, &budget, ctx);
    pb_context_clear(&budget);
    return ok;
}

bool pb_suite_of_given(const pb_input *inputs, size_t count, const pb_suite_options *options,
                       pb_context *ctx)
{
    given_suite suite = {.inputs = inputs};
    open_workshop(&suite.workshop, options, count, ctx);
    suite.workshop.threads_each = ctx->limits.threads / suite.workshop.workers;
    bool ok = pb_run_tasks(count, answer_given, &suite, ctx);
    close_workshop(&suite.workshop);
    return ok;
}

typedef struct {
    uint32_t number, try; /* where the cursor found its first input */
    uint8_t rounds;       /* whose candidates it has been through */
    uint8_t limits_met;
    bool is_closed; /* it has its input, or has been given up */
} progress;

/* A test's candidate in a round. Round 0 stands for none. */
typedef struct {
    uint32_t test, round;
} claim;

typedef struct {
    bool is_possible; /* it is valid, and no test's first input */
    claim rival;      /* the last before it with the same input */
} stand_in;

typedef struct {
    workshop workshop;
    const pb_generator *generator;
    pthread_mutex_t lock; /* for the cursor and the count */
    pb_sample_cursor cursor;
    size_t count;
    progress *tests;
    stand_in *rounds[MOST_ROUNDS];
    PB_VECTOR(claim)
    last_claims;           /* for each input after the first ones, as the cursor numbers them */
    PB_VECTOR(size_t) due; /* the tests that try their stand-ins in this round */
} suite;

static bool try_candidate(suite *s, size_t test, const pb_sample *sample, pb_context *ctx)
{
    const pb_suite_options *options = s->workshop.options;
    pb_candidate candidate = {test, pb_sample_input(sample), is_wanted(options, test)};
    pb_context budget;
    answer(&budget, &s->workshop, &candidate, ctx);
    progress *so_far = &s->tests[test];
    so_far->rounds++;
    so_far->limits_met += pb_is_limit(budget.failure);
    so_far->is_closed = !pb_failed(&budget) || so_far->limits_met == MOST_LIMITS_MET;
    bool ok = true;
    if (pb_rules_out_input(budget.failure))
        ok = !candidate.is_wanted || options->on_refusal(options->data, &candidate, &budget, ctx);
    else if (pb_failed(&budget))
        ok = pb_fail_on_input(candidate.input, &budget, ctx);
    pb_context_clear(&budget);
    return ok;
}

static bool next_wanted(size_t *test, pb_sample *sample, bool *found, suite *s, pb_context *ctx)
{
    pthread_mutex_lock(&s->lock);
    bool ok;
    do {
        ok = pb_spend(ctx, 0) && pb_generator_next(sample, found, &s->cursor, s->generator, ctx);
        *test = s->count;
        if (ok && *found)
            s->tests[s->count++] =
                (progress){.number = (uint32_t)s->cursor.next - 1, .try = s->cursor.try};
    } while (ok && *found && !is_wanted(s->workshop.options, *test));
    pthread_mutex_unlock(&s->lock);
    return ok;
}

static bool try_first_inputs(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)task;
    (void)worker;
    suite *s = data;
    pb_sample sample = pb_sample_empty(ctx);
    size_t test;
    bool found;
    while (next_wanted(&test, &sample, &found, s, ctx) && found &&
           try_candidate(s, test, &sample, ctx))
        pb_report_progress(ctx, "tests", test, s->generator->options.count);
    pb_sample_clear(&sample, ctx);
    return !pb_failed(ctx);
}

static bool note_stand_in(suite *s, claim mine, const pb_sample *sample, pb_context *ctx)
{
    pb_digest digest = pb_sample_digest(sample);
    uint32_t position = 0;
    if (!pb_sample_cursor_number(&position, &s->cursor, digest, ctx))
        return false;
    if (position < s->count)
        return true;
    position -= (uint32_t)s->count;
    if (position == s->last_claims.count && !PB_PUSH(s->last_claims, (claim){0}, ctx))
        return false;
    s->rounds[mine.round][mine.test] = (stand_in){true, s->last_claims.items[position]};
    s->last_claims.items[position] = mine;
    return true;
}

static bool draw_round(suite *s, uint32_t round, pb_context *ctx)
{
    pb_sample sample = pb_sample_empty(ctx);
    bool ok = (s->rounds[round] = PB_NEW(stand_in, s->count, ctx)) != NULL;
    for (uint32_t test = 0; ok && test < s->count; test++) {
        bool found = false;
        ok = s->tests[test].is_closed ||
             (pb_spend(ctx, 0) &&
              pb_generator_draw(&sample, &found, s->generator, test, round, ctx) &&
              (!found || note_stand_in(s, (claim){test, round}, &sample, ctx)));
    }
    pb_sample_clear(&sample, ctx);
    return ok;
}

/* Inputs are drawn again and not kept, since they may be large. */
static bool try_next(suite *s, size_t test, pb_context *ctx)
{
    const progress *so_far = &s->tests[test];
    pb_sample sample = pb_sample_empty(ctx);
    bool found;
    bool ok = (so_far->rounds
                   ? pb_generator_draw(&sample, &found, s->generator, test, so_far->rounds, ctx)
                   : pb_draw_for_cursor(&sample, &found, s->generator, so_far->number, so_far->try,
                                        ctx)) &&
              try_candidate(s, test, &sample, ctx);
    pb_sample_clear(&sample, ctx);
    return ok;
}

static bool is_vacant(bool *vacant, suite *s, claim mine, pb_context *ctx);

/* Whether the test gets as far as this round. Recursion is into earlier rounds only. */
static bool is_needed(bool *needed, suite *s, claim other, pb_context *ctx)
{
    progress *so_far = &s->tests[other.test];
    while (so_far->rounds < other.round && !so_far->is_closed) {
        bool vacant = true;
        if ((so_far->rounds && !is_vacant(&vacant, s, (claim){other.test, so_far->rounds}, ctx)) ||
            (vacant && !try_next(s, other.test, ctx)))
            return false;
        so_far->rounds += !vacant;
    }
    *needed = so_far->rounds > other.round || !so_far->is_closed;
    return true;
}

static bool is_vacant(bool *vacant, suite *s, claim mine, pb_context *ctx)
{
    const stand_in *drawn = &s->rounds[mine.round][mine.test];
    bool taken = !drawn->is_possible;
    for (; !taken && drawn->rival.round; drawn = &s->rounds[drawn->rival.round][drawn->rival.test])
        if (!is_needed(&taken, s, drawn->rival, ctx))
            return false;
    *vacant = !taken;
    return true;
}

static bool try_due(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)worker;
    suite *s = data;
    pb_report_progress(ctx, "replacements", task, s->due.count);
    return try_next(s, s->due.items[task], ctx);
}

static bool play_round(bool *is_over, suite *s, uint32_t round, pb_context *ctx)
{
    const pb_suite_options *options = s->workshop.options;
    s->due.count = 0;
    for (size_t test = options->shard; test < s->count; test += options->shards) {
        if (s->tests[test].is_closed)
            continue;
        bool vacant;
        if ((!s->rounds[round] && !draw_round(s, round, ctx)) ||
            !is_vacant(&vacant, s, (claim){(uint32_t)test, round}, ctx) ||
            (vacant && !PB_PUSH(s->due, test, ctx)))
            return false;
        s->tests[test].rounds += !vacant;
    }
    *is_over = !s->rounds[round];
    return pb_run_tasks(s->due.count, try_due, s, ctx);
}

bool pb_suite_generate(size_t *count, const pb_generator *generator,
                       const pb_suite_options *options, pb_context *ctx)
{
    size_t most = generator->options.count;
    suite s = {.generator = generator, .tests = PB_NEW(progress, most, ctx)};
    open_workshop(&s.workshop, options, most, ctx);
    pthread_mutex_init(&s.lock, NULL);
    bool ok = s.tests && pb_run_tasks(s.workshop.workers, try_first_inputs, &s, ctx);
    bool is_over = false;
    for (uint32_t round = 1; ok && !is_over && round < MOST_ROUNDS; round++)
        ok = play_round(&is_over, &s, round, ctx);
    *count = s.count;
    for (size_t round = 0; round < MOST_ROUNDS; round++)
        pb_free(s.rounds[round], ctx);
    pb_free(s.tests, ctx);
    pb_free(s.last_claims.items, ctx);
    pb_free(s.due.items, ctx);
    pb_sample_cursor_clear(&s.cursor, ctx);
    pthread_mutex_destroy(&s.lock);
    close_workshop(&s.workshop);
    return ok;
}
