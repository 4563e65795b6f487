/* The real problems give no wrong answers to catch, so this test links a problem of its own. */
#include "crosscheck/verify.h"
#include "problem/planner.h"
#include "support/table_source.h"

typedef struct {
    table_source table;
    const char *layout;
    size_t cases;
    uint64_t work;
} route;

struct pb_problem {
    route *built_in, *engine;
};

bool pb_problem_has_second_route(const pb_problem *problem, pb_solve_options options)
{
    return problem->built_in && !options.needs_chain;
}

bool pb_problem_solve(const pb_problem *problem, pb_input input, pb_solve_options options,
                      pb_case_visitor *visit, void *data, pb_context *ctx)
{
    (void)input;
    route *taken =
        pb_problem_has_second_route(problem, options) ? problem->built_in : problem->engine;
    bool ok = pb_spend(ctx, taken->work);
    for (size_t number = 1; ok && number <= taken->cases; number++) {
        pb_printout printout;
        lay_out(&printout, &taken->table, taken->layout, ctx);
        ok = visit(data,
                   &(pb_case){.number = number, .printout = &printout, .route = &(pb_route){0}},
                   ctx);
        pb_printout_clear(&printout, ctx);
    }
    return ok;
}

bool pb_compare_solver(pb_solver_comparison *comparison, const pb_problem *problem,
                       pb_solve_options options, pb_solver_plan plan, pb_context *ctx)
{
    (void)problem, (void)options, (void)plan, (void)ctx;
    comparison->status = PB_SOLVER_NOT_COMPARED;
    return true;
}

void pb_solver_comparison_clear(pb_solver_comparison *comparison, pb_context *ctx)
{
    (void)comparison, (void)ctx;
}

static route sound_route(void)
{
    static const char *const values[] = {"351/400", "-11/27"};
    return (route){.table = {.values = values}, .layout = "@ and @\n", .cases = 2};
}

static pb_verify_summary verify(route *built_in, route *engine, pb_routes_status routes,
                                const char *difference, pb_context *ctx)
{
    pb_verification verification;
    pb_problem problem = {built_in, engine};
    assert_ok(pb_verify(&verification, &problem, (pb_input){0}, (pb_verify_options){0}, ctx), ctx);
    assert_int_equal(verification.routes, routes);
    assert_string_equal(pb_text_string(&verification.difference), difference);
    pb_verify_summary verdict = pb_summarize_verification(&verification);
    pb_verification_clear(&verification, ctx);
    return verdict;
}

static void each_arithmetic_runs_on_its_own(void **state)
{
    route built_in = sound_route(), engine = sound_route();
    pb_verify_summary verdict = verify(&built_in, &engine, PB_ROUTES_AGREE, "", *state);
    assert_true(verdict.verified);
    assert_int_equal(verdict.answers, 4);
    assert_int_equal(built_in.table.runs[EXACT_RUN], 2);
    assert_int_equal(built_in.table.runs[RESIDUE_RUN], 2);
    assert_int_equal(built_in.table.runs[FLOAT_RUN], 2);
    assert_int_equal(engine.table.runs[EXACT_RUN], 2);
}

static void a_corrupt_run_is_caught(void **state)
{
    const run_kind kinds[] = {EXACT_RUN, RESIDUE_RUN, FLOAT_RUN};
    for (size_t i = 0; i < PB_COUNT(kinds); i++) {
        route engine = sound_route();
        engine.table.corrupt[kinds[i]] = true;
        pb_verify_summary verdict = verify(NULL, &engine, PB_ONE_ROUTE, "", *state);
        assert_false(verdict.verified);
        assert_int_equal(verdict.disagreeing, 4);
    }
}

static void a_limit_is_a_failure(void **state)
{
    const run_kind kinds[] = {EXACT_RUN, RESIDUE_RUN, FLOAT_RUN};
    for (size_t i = 0; i < PB_COUNT(kinds); i++) {
        route engine = sound_route();
        engine.table.refusal[kinds[i]] = PB_LIMIT_WORK;
        pb_verification verification;
        pb_problem problem = {NULL, &engine};
        assert_false(
            pb_verify(&verification, &problem, (pb_input){0}, (pb_verify_options){0}, *state));
        assert_failure(*state, PB_LIMIT_WORK, "the table refuses");
        pb_verification_clear(&verification, *state);
    }
}

static void one_comparison_suffices_and_none_does_not(void **state)
{
    route engine = sound_route();
    engine.table.refusal[RESIDUE_RUN] = PB_ZERO_DIVISOR;
    assert_true(verify(NULL, &engine, PB_ONE_ROUTE, "", *state).verified);
    engine.table.values = (const char *const[]){"1/3", "1e400"};
    pb_verify_summary verdict = verify(NULL, &engine, PB_ONE_ROUTE, "", *state);
    assert_false(verdict.verified);
    assert_int_equal(verdict.unconfirmed, 2);
    assert_int_equal(verdict.disagreeing, 0);
}

static void assert_routes_differ(route engine, const char *difference, pb_context *ctx)
{
    route built_in = sound_route();
    assert_false(verify(&built_in, &engine, PB_ROUTES_DISAGREE, difference, ctx).verified);
}

static void routes_that_differ_are_caught(void **state)
{
    route engine = sound_route();
    engine.table.values = (const char *const[]){"351/400", "4/9"};
    assert_routes_differ(engine, "answer 2 is -11/27 by one route and 4/9 by the other", *state);

    engine = sound_route();
    engine.layout = "@ and \n";
    assert_routes_differ(engine, "the number of answers is 2 by one route and 1 by the other",
                         *state);
    engine.layout = "@ and \n@";
    assert_routes_differ(engine, "the routes put answer 2 in different places", *state);
    engine.layout = "@ or @";
    assert_routes_differ(
        engine, "the text around the answers is ' and \\x0a' by one route and ' or ' by the other",
        *state);

    engine = sound_route();
    engine.cases = 3;
    assert_routes_differ(engine, "the number of cases is 2 by one route and 3 by the other",
                         *state);
    engine.table.refusal[EXACT_RUN] = PB_NO_ANSWER;
    assert_routes_differ(engine, "the general engine fails: the table refuses", *state);
}

static void a_costly_second_route_is_skipped(void **state)
{
    route built_in = sound_route(), engine = sound_route();
    built_in.work = engine.work = PB_SECOND_ROUTE_WORK + 1;
    assert_true(verify(&built_in, &engine, PB_ROUTES_SKIPPED, "", *state).verified);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(each_arithmetic_runs_on_its_own),
        context_test(a_corrupt_run_is_caught),
        context_test(a_limit_is_a_failure),
        context_test(one_comparison_suffices_and_none_does_not),
        context_test(routes_that_differ_are_caught),
        context_test(a_costly_second_route_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
