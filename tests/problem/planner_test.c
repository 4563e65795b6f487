/* The built-in frenzy is given models that have its process and another output block. */
#include <string.h>

#include "model/run/text_reader.h"
#include "problem/planner.h"
#include "support/testing.h"

typedef struct {
    pb_route_kind kind;
    const char *route_name;
    pb_text output;
} attempt;

static const pb_built_in *frenzy(void)
{
    const pb_built_in *built_in = pb_built_ins;
    while (strcmp(built_in->name, "frenzy") != 0)
        built_in++;
    return built_in;
}

static bool print_case(void *data, pb_run *run, pb_context *ctx)
{
    attempt *a = data;
    pb_route route = {run->program, NULL, frenzy(), {.route = a->kind}, .run = run};
    pb_printout printout;
    bool is_open = pb_planner_open(&printout, &route, NULL, ctx);
    bool ok = is_open && pb_printout_write(&a->output, &printout, &printout.form, ctx);
    a->route_name = route.name;
    if (is_open)
        pb_planner_close(&printout, &route, ctx);
    return ok;
}

static bool solve(attempt *a, const char *statements, pb_context *ctx)
{
    static const char input[] = "3  1 3  2 2  3 4";
    pb_text model = pb_text_empty(ctx);
    const char *original = frenzy()->model;
    pb_text_append(&model, original, (size_t)(strstr(original, "\noutput") - original));
    pb_text_format(&model, "\noutput { %s }", statements);
    pb_program program;
    pb_text_reader reader;
    assert_ok(pb_program_build(&program, "model", model.bytes, model.length, ctx), ctx);
    assert_ok(pb_text_reader_init(&reader, &program, "input", input, strlen(input), ctx), ctx);
    bool ok = pb_read_cases(&program, &reader.reader, print_case, a, ctx);
    pb_text_reader_clear(&reader, ctx);
    pb_program_clear(&program, ctx);
    pb_text_clear(&model);
    return ok;
}

static void a_built_in_answers_queries_in_any_order(void **state)
{
    const char *statements = "for i in [3, 1, 1, 2] { print prob(alive[i]) }";
    attempt own = {PB_ROUTE_AUTO, .output = pb_text_empty(*state)};
    attempt general = {PB_ROUTE_GENERAL, .output = pb_text_empty(*state)};
    pb_context *ctx = *state;
    assert_ok(solve(&own, statements, ctx) && solve(&general, statements, ctx), ctx);
    assert_string_equal(own.route_name, "built-in");
    assert_string_equal(general.route_name, "general");
    assert_string_equal(pb_text_string(&own.output), pb_text_string(&general.output));
    pb_text_clear(&own.output);
    pb_text_clear(&general.output);
}

static void a_built_in_refuses_other_queries(void **state)
{
    static const char *const others[] = {
        "for i in 1..n { print prob(not alive[i]) }",
        "for i in 1..n { print variance(alive[i]) }",
        "for i in 1..n { print prob(alive[i] given alive[1]) }",
        "for i in 0..n { print prob(alive[i]) }",
        "for i in 1..n + 1 { print prob(alive[i]) }",
    };
    for (size_t i = 0; i < PB_COUNT(others); i++) {
        attempt own = {PB_ROUTE_AUTO, .output = pb_text_empty(*state)};
        assert_false(solve(&own, others[i], *state));
        assert_failure(*state, PB_INTERNAL, "frenzy has no answer");
        pb_text_clear(&own.output);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_built_in_answers_queries_in_any_order),
        context_test(a_built_in_refuses_other_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
