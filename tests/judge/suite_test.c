#include "judge/inputs/suite.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "support/testing.h"

enum { COUNT = 30, LARGEST = 70, MEMORY = 100 << 20 };

static const char MODEL[] = "read n in 1..70\noutput { print n }\n";

typedef struct {
    long inputs[COUNT]; /* 0 for a test that has none */
    pb_failure refusal; /* of inputs that are no multiple of `divisor` */
    long divisor;
    uint64_t memory; /* that each input needs */
    atomic_size_t foreign;
    _Atomic uint64_t held; /* by the inputs that are being solved */
    atomic_bool held_too_much;
} tally;

/* Lets the other threads come in. */
static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void hold_memory(tally *l)
{
    if (atomic_fetch_add(&l->held, l->memory) + l->memory > MEMORY)
        l->held_too_much = true;
    pause_briefly();
    l->held -= l->memory;
}

static bool answer(void *data, pb_candidate *candidate, pb_context *budget)
{
    tally *l = data;
    long n = strtol(candidate->input.bytes, NULL, 10);
    l->foreign += candidate->is_foreign;
    if (!pb_expect_memory((double)l->memory, "the test", budget))
        return false;
    if (l->memory)
        hold_memory(l);
    if (n % l->divisor)
        return PB_FAIL(budget, l->refusal, "refused");
    if (!candidate->is_foreign)
        l->inputs[candidate->test] += n;
    return true;
}

static bool ignore(void *data, const pb_candidate *candidate, const pb_context *budget,
                   pb_context *ctx)
{
    (void)data, (void)candidate, (void)budget, (void)ctx;
    return true;
}

static bool fill(tally *l, uint64_t seed, size_t shards, pb_context *ctx)
{
    pb_problem *problem = pb_problem_from_text("model", MODEL, strlen(MODEL), ctx);
    pb_generator *generator =
        pb_generator_new(problem, &(pb_generator_options){.seed = seed, .count = COUNT}, ctx);
    assert_ok(generator, ctx);
    pb_suite_options options = {0,     shards, UINT64_MAX, UINT64_MAX, 0,
                                false, true,   answer,     ignore,     l};
    bool ok = true;
    for (size_t count; ok && options.shard < shards; options.shard++)
        ok = pb_suite_generate(&count, generator, &options, ctx);
    pb_generator_free(generator, ctx);
    pb_problem_free(problem, ctx);
    return ok;
}

/* With so few usable inputs, the shards compete for nearly every stand-in. */
static void shards_agree_with_the_whole(void **state)
{
    pb_context *ctx = *state;
    size_t foreign = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        pb_failure refusal = seed % 2 ? PB_NO_ANSWER : PB_LIMIT_WORK;
        tally whole = {.refusal = refusal, .divisor = 2 + seed % 3};
        tally parts = {.refusal = refusal, .divisor = whole.divisor};
        assert_ok(fill(&whole, seed, 1, ctx) && fill(&parts, seed, 2 + seed, ctx), ctx);
        assert_memory_equal(whole.inputs, parts.inputs, sizeof whole.inputs);
        assert_int_equal(whole.foreign, 0);
        foreign += parts.foreign;
        bool used[LARGEST + 1] = {false};
        for (size_t test = 0; test < COUNT; test++) {
            long n = whole.inputs[test];
            assert_true(n == 0 || (n <= LARGEST && n % whole.divisor == 0 && !used[n]));
            used[n] = true;
        }
    }
    assert_true(foreign > 0);
}

static void shards_solve_only_their_own_if_nothing_is_replaced(void **state)
{
    pb_context *ctx = *state;
    tally l = {.divisor = 1};
    assert_ok(fill(&l, 1, 4, ctx), ctx);
    assert_int_equal(l.foreign, 0);
    for (size_t test = 0; test < COUNT; test++)
        assert_int_not_equal(l.inputs[test], 0);
}

static void an_input_may_have_all_the_memory_but_no_more(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.memory = MEMORY;
    assert_ok(fill(&(tally){.divisor = 1, .memory = 90 << 20}, 1, 1, ctx), ctx);
    assert_false(fill(&(tally){.divisor = 1, .memory = 110 << 20}, 1, 1, ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "on the input");
}

static void inputs_side_by_side_share_the_memory(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.memory = MEMORY;
    ctx->limits.threads = 4;
    for (uint64_t megabytes = 20; megabytes <= 60; megabytes += 20) {
        tally l = {.divisor = 1, .memory = megabytes << 20};
        assert_ok(fill(&l, 1, 1, ctx), ctx);
        assert_false(l.held_too_much);
    }
}

/* The first test fails only after a later one has, unless no second thread takes one. */
static bool fail_out_of_order(void *data, pb_candidate *candidate, pb_context *budget)
{
    atomic_bool *later_has_failed = data;
    for (int pauses = 0; candidate->test == 0 && !*later_has_failed && pauses < 1000; pauses++)
        pause_briefly();
    if (candidate->test == 0)
        pause_briefly();
    *later_has_failed = true;
    return PB_FAIL(budget, PB_BAD_MODEL, "test %zu fails", candidate->test);
}

static void the_lowest_failing_test_is_reported(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.threads = 4;
    pb_problem *problem = pb_problem_from_text("model", MODEL, strlen(MODEL), ctx);
    pb_generator *generator =
        pb_generator_new(problem, &(pb_generator_options){.count = COUNT}, ctx);
    assert_ok(generator, ctx);
    atomic_bool later_has_failed = false;
    pb_suite_options options = {.shards = 1,
                                .states = UINT64_MAX,
                                .work = UINT64_MAX,
                                .job = fail_out_of_order,
                                .on_refusal = ignore,
                                .data = &later_has_failed};
    size_t count;
    assert_false(pb_suite_generate(&count, generator, &options, ctx));
    assert_failure(ctx, PB_BAD_MODEL, "test 0 fails");

    later_has_failed = false;
    const pb_input given[] = {{"a", "1", 1}, {"b", "2", 1}, {"c", "3", 1}};
    assert_false(pb_suite_of_given(given, PB_COUNT(given), &options, ctx));
    assert_failure(ctx, PB_BAD_MODEL, "test 0 fails");
    pb_generator_free(generator, ctx);
    pb_problem_free(problem, ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(shards_agree_with_the_whole),
        context_test(shards_solve_only_their_own_if_nothing_is_replaced),
        context_test(an_input_may_have_all_the_memory_but_no_more),
        context_test(inputs_side_by_side_share_the_memory),
        context_test(the_lowest_failing_test_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
