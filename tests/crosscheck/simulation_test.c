/* The intervals of a simulation, against the engine's fractions for the same small process. */
#include <string.h>

#include "crosscheck/solver/transcript.h"
#include "problem/estimates.h"
#include "support/testing.h"

enum { WORK = 3000000, SEEDS = 4 };

static pb_problem *open_model(const char *model, pb_context *ctx)
{
    pb_problem *problem = pb_problem_from_text("model", model, strlen(model), ctx);
    assert_ok(problem, ctx);
    return problem;
}

static bool simulate(pb_transcript *transcript, const pb_problem *problem, uint64_t seed,
                     pb_context *ctx)
{
    pb_simulation simulation = {{seed}, .work = WORK};
    pb_solve_options options = {.route = PB_ROUTE_SIMULATION, .simulation = &simulation};
    return pb_transcribe(transcript, problem, (pb_input){"input", "", 0}, options, PB_AS_ENCLOSURES,
                         ctx);
}

static void assert_encloses(const char *model, double widest, pb_context *ctx)
{
    pb_problem *problem = open_model(model, ctx);
    pb_transcript exact, simulated;
    assert_ok(pb_transcribe(&exact, problem, (pb_input){"input", "", 0}, (pb_solve_options){0},
                            PB_AS_FRACTIONS, ctx),
              ctx);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        assert_ok(simulate(&simulated, problem, seed, ctx), ctx);
        assert_int_equal(simulated.answers.count, exact.answers.count);
        for (size_t i = 0; i < exact.answers.count; i++) {
            const arb_struct *ball = &simulated.answers.items[i].ball;
            double radius = mag_get_d(arb_radref(ball));
            if (!arb_contains_fmpq(ball, &exact.answers.items[i].exact) || !(radius < widest))
                fail_msg("answer %zu is %g +- %g in\n%s", i + 1,
                         arf_get_d(arb_midref(ball), ARF_RND_NEAR), radius, model);
        }
        pb_transcript_clear(&simulated, ctx);
    }
    pb_transcript_clear(&exact, ctx);
    pb_problem_free(problem, ctx);
}

static void every_kind_of_draw_has_its_law(void **state)
{
    static const char *const models[] = {
        "var x = uniform(-2, 3)\noutput { print [prob(x == k) for k in -3..4] }",
        "var x = 9\nx -= uniform(1, 4)\nx += uniform(0, 1)\noutput { print [prob(x == k) for k in "
        "4..10] }",
        "var x = pick([1, 2, 3], [1/7, 0, 5])\noutput { print [prob(x == k) for k in 1..3] }",
        "var x = dice(2, 3), y = binomial(4, 1/3)\noutput { print prob(x == 4), prob(y == 1), "
        "prob(x < y) }",
        "var a = shuffled([1, 2, 3]), b = chance(0.9)\noutput { print prob(a[1] < a[3] and b) }",
        "var x = uniform(1, 6)\nobserve x > 2\noutput { print prob(x == 3), 1 - prob(x > 4) ** 2 }",
        "var x = uniform(1, 4)\noutput { print prob(x == 1 given x < 4) / 2 }",
        "var x = uniform(1, 4)\nwhile x == 1 { x = x * x }\noutput { print prob(true), prob(x == "
        "2) }",
        "fn roll() { return uniform(1, 3) }\nvar x = roll() * roll()\noutput { print prob(x > 3) }",
    };
    for (size_t i = 0; i < PB_COUNT(models); i++)
        assert_encloses(models[i], 0.1, *state);
}

static void means_and_variances_count_the_accumulators(void **state)
{
    assert_encloses("var t = 5, x = 0\nwhile x != 1 { x = uniform(1, 2); t += 1 }\n"
                    "output { print expect(t), expect(2 * t - x) / 2 }",
                    0.3, *state);
    assert_encloses("var c[1..2] = 0\nrepeat 3 { c[uniform(1, 2)] += 1 }\n"
                    "output { print expect(c[1]), variance(c[1] - c[2]) / 4 }",
                    0.3, *state);
}

/* No fair run sees these, so only the loaded ones keep the mean inside. */
static void rare_large_values_widen_the_interval(void **state)
{
    assert_encloses("var x = chance(1e-12) ? 1e15 : uniform(0, 1)\noutput { print expect(x) }",
                    1e14, *state);
    assert_encloses(
        "var x = 1\nrepeat 40 { x *= 2 * uniform(0, 1) }\noutput { print expect(x * 1000) }", 1e15,
        *state);
}

static void what_runs_cannot_show_is_refused(void **state)
{
    static const char *const models[] = {
        "var x = 0\nwhile x >= 0 { x += uniform(0, 1) }\noutput { print prob(true) }",
        "var x = chance(1/2)\noutput { print prob(x) < 1/2 ? \"less\" : \"more\" }",
    };
    pb_context *ctx = *state;
    for (size_t i = 0; i < PB_COUNT(models); i++) {
        pb_problem *problem = open_model(models[i], ctx);
        pb_transcript simulated;
        assert_false(simulate(&simulated, problem, 0, ctx));
        assert_true(pb_is_limit(ctx->failure));
        pb_recover(ctx, ctx->failure);
        pb_transcript_clear(&simulated, ctx);
        pb_problem_free(problem, ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(every_kind_of_draw_has_its_law),
        context_test(means_and_variances_count_the_accumulators),
        context_test(rare_large_values_widen_the_interval),
        context_test(what_runs_cannot_show_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
