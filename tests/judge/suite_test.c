#include "judge/inputs/suite.h"

#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

enum { COUNT = 30, LARGEST = 70 };

static const char MODEL[] = "read n in 1..70\noutput { print n }\n";

typedef struct {
    long inputs[COUNT]; /* 0 for a test that has none */
    pb_failure refusal; /* of inputs that are no multiple of `divisor` */
    long divisor;
    uint64_t memory; /* that each input needs */
    atomic_size_t foreign;
} ledger;

static bool answer(void *data, const pb_candidate *candidate, pb_context *budget)
{
    ledger *l = data;
    long n = strtol(candidate->input.bytes, NULL, 10);
    l->foreign += !candidate->is_wanted;
    if (!pb_expect_memory((double)l->memory, "the test", budget))
        return false;
    if (n % l->divisor)
        return PB_FAIL(budget, l->refusal, "refused");
    if (candidate->is_wanted)
        l->inputs[candidate->test] += n;
    return true;
}

static bool ignore(void *data, const pb_candidate *candidate, const pb_context *budget,
                   pb_context *ctx)
{
    (void)data, (void)candidate, (void)budget, (void)ctx;
    return true;
}

static bool fill(ledger *l, uint64_t seed, size_t shards, pb_context *ctx)
{
    pb_problem *problem = pb_problem_from_text("model", MODEL, strlen(MODEL), ctx);
    pb_generator *generator =
        pb_generator_new(problem, &(pb_generator_options){.seed = seed, .count = COUNT}, ctx);
    assert_ok(generator, ctx);
    pb_suite_options options = {0, shards, UINT64_MAX, UINT64_MAX, answer, ignore, l};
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
        ledger whole = {.refusal = refusal, .divisor = 2 + seed % 3};
        ledger parts = {.refusal = refusal, .divisor = whole.divisor};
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
    ledger l = {.divisor = 1};
    assert_ok(fill(&l, 1, 4, ctx), ctx);
    assert_int_equal(l.foreign, 0);
    for (size_t test = 0; test < COUNT; test++)
        assert_int_not_equal(l.inputs[test], 0);
}

static void an_input_may_have_all_the_memory_but_no_more(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.memory = 100 << 20;
    assert_ok(fill(&(ledger){.divisor = 1, .memory = 90 << 20}, 1, 1, ctx), ctx);
    assert_false(fill(&(ledger){.divisor = 1, .memory = 110 << 20}, 1, 1, ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "on the input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(shards_agree_with_the_whole),
        context_test(shards_solve_only_their_own_if_nothing_is_replaced),
        context_test(an_input_may_have_all_the_memory_but_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
