#include "judge/property.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

enum { SWEEP_WORK = 100000, CLIMB_WORK = 100000000 };

/* A property of an input's first two numbers, whose cost is pretended. */
typedef struct {
    double (*cost)(double first, double second);
    bool (*fails)(double first, double second); /* or NULL */
    uint64_t sweep_work;                        /* 0 for no limit */

    double largest[2], spent;
    char sizes[256], counterexample[64];
} subject;

static bool test(void *data, pb_candidate *candidate, pb_context *side)
{
    subject *s = data;
    char *end;
    double first = strtod(candidate->input.bytes, &end), second = strtod(end, NULL);
    double cost = s->cost(first, second);
    s->spent += PB_MIN(cost, (double)side->limits.work);
    if (!pb_spend(side, (uint64_t)PB_MIN(cost, 1e18)))
        return false;
    s->largest[0] = PB_MAX(s->largest[0], first);
    s->largest[1] = PB_MAX(s->largest[1], second);
    if (s->fails && s->fails(first, second))
        candidate->outcome = PB_CANDIDATE_FAILS;
    return true;
}

static bool search(subject *s, const char *reads, pb_context *ctx)
{
    char model[256];
    snprintf(model, sizeof model, "%s\noutput { print 0 }\n", reads);
    pb_problem *problem = pb_problem_from_text("model", model, strlen(model), ctx);
    assert_ok(problem, ctx);
    pb_generator_options options = {.seed = 1, .count = 40, .small_first = true};
    pb_generator *generator = pb_generator_new(problem, &options, ctx);
    pb_property property = {test, s,
                            .effort = {UINT64_MAX, SWEEP_WORK,
                                       s->sweep_work ? s->sweep_work : UINT64_MAX,
                                       .climb_work = CLIMB_WORK}};
    pb_property_findings findings = pb_property_findings_empty(ctx);
    bool ok =
        generator && pb_property_search(&findings, &property, generator, ctx) &&
        (!findings.has_counterexample || pb_property_shrink(&findings, &property, generator, ctx));
    pb_text sizes = pb_text_empty(ctx);
    pb_sizes_describe(&sizes, &findings.sizes, generator);
    snprintf(s->sizes, sizeof s->sizes, "%s", pb_text_string(&sizes));
    snprintf(s->counterexample, sizeof s->counterexample, "%s",
             pb_text_string(&findings.counterexample.text));
    pb_text_clear(&sizes);
    pb_property_findings_clear(&findings, ctx);
    pb_generator_free(generator, ctx);
    pb_problem_free(problem, ctx);
    return ok;
}

static double nothing(double first, double second)
{
    (void)first, (void)second;
    return 0;
}

static double square(double first, double second)
{
    (void)second;
    return first * first;
}

static double power(double first, double second)
{
    (void)second;
    return first < 60 ? (double)(UINT64_C(1) << (int)first) : 1e18;
}

static double product(double first, double second)
{
    return first * second;
}

static double square_of_gap(double first, double second)
{
    return (first - second) * (first - second);
}

static bool first_is_past_1023(double first, double second)
{
    (void)second;
    return first >= 1024;
}

static bool second_is_past_a_million(double first, double second)
{
    return first > 1 && second > 1e6;
}

static bool gap_is_past_1000(double first, double second)
{
    return first - second > 1000;
}

/* The largest input costs at least a sixteenth of the work, and the work is not overdrawn. */
static void the_climb_goes_as_far_as_the_work_allows(void **state)
{
    pb_context *ctx = *state;
    double (*const costs[])(double, double) = {square, power};
    for (size_t i = 0; i < PB_COUNT(costs); i++) {
        subject s = {costs[i], .sweep_work = SWEEP_WORK};
        assert_ok(search(&s, "read n in 1..200000", ctx), ctx);
        assert_true(costs[i](s.largest[0], 0) >= CLIMB_WORK / 16.0);
        assert_true(s.spent <= CLIMB_WORK + 2 * SWEEP_WORK);
        char expected[64];
        snprintf(expected, sizeof expected, ", with n up to %.0f of 200000", s.largest[0]);
        assert_string_equal(s.sizes, expected);
    }
}

static void faults_beyond_the_sweep_are_found_and_shrunk(void **state)
{
    pb_context *ctx = *state;
    static const struct {
        const char *reads;
        subject subject;
        const char *smallest;
    } cases[] = {
        {"read n in 1..200000", {square, .fails = first_is_past_1023}, "1024\n"},
        {"read n in 1..200000; require n % 7 == 0",
         {square, .fails = first_is_past_1023},
         "1029\n"},
        {"read n in 1..200000; require n < 3 or n > 99",
         {square, .fails = first_is_past_1023},
         "1024\n"},
        {"read n, m in 1..1e9", {product, .fails = second_is_past_a_million}, "2 1000001\n"},
        /* The maximum is cheap here. */
        {"read w in 1..1e9, x in 0..w - 1", {square_of_gap, .fails = gap_is_past_1000}, "1001 0\n"},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        subject s = cases[i].subject;
        assert_ok(search(&s, cases[i].reads, ctx), ctx);
        assert_string_equal(s.counterexample, cases[i].smallest);
    }
}

static void only_sizes_that_fall_short_are_named(void **state)
{
    pb_context *ctx = *state;
    static const struct {
        const char *reads;
        double (*cost)(double, double);
        const char *words; /* or NULL for none at all */
    } cases[] = {
        {"read n in 1..1e30, k in -n..n, p in 0.00..1.00, t of \"ab\"", nothing, NULL},
        {"read n in 1..1000", square, NULL},
        {"read n in 1..100; require n % 7 == 0", nothing, NULL},
        {"read n in 1..100; require popcount(n) == 1", nothing, ", with n up to 64 of 100"},
        {"read n, m in 1..100000", product, ", with all sizes at once up to "},
        {"read n in -1e9..5", square, ", with n down to -"},
        {"read w in 1..1e9, x in 0..w - 1", square_of_gap, " of 1000000000 (further only on easy"},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        subject s = {.cost = cases[i].cost};
        assert_ok(search(&s, cases[i].reads, ctx), ctx);
        if (!cases[i].words || !strstr(s.sizes, cases[i].words))
            assert_string_equal(s.sizes, cases[i].words ? cases[i].words : "");
    }
}

static void only_a_requirement_discards_an_input(void **state)
{
    pb_context *ctx = *state;
    static const char *const faulty[] = {
        "read n in 1..100; var w[1..50] = 1; var x = w[n]; require x",
        "read n in 1..100; assert n < 100; require n",
        "read a, b in 0..9; require a % b == 0",
    };
    for (size_t i = 0; i < PB_COUNT(faulty); i++) {
        assert_false(search(&(subject){.cost = nothing}, faulty[i], ctx));
        assert_failure(ctx, PB_BAD_MODEL, "on the input '");
    }
    subject s = {.cost = nothing};
    assert_ok(
        search(&s, "read n in 1..1e9; assert n <= 5000 or 2 ** (2 ** 40) > 0; require n", ctx),
        ctx);
    assert_true(s.largest[0] > 4000 && s.largest[0] <= 5000);
    assert_non_null(strstr(s.sizes, " of 1000000000"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(the_climb_goes_as_far_as_the_work_allows),
        context_test(faults_beyond_the_sweep_are_found_and_shrunk),
        context_test(only_sizes_that_fall_short_are_named),
        context_test(only_a_requirement_discards_an_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
