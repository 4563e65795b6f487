#include "judge/inputs/shrink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "judge/inputs/validate.h"
#include "support/testing.h"

enum { MOST_NUMBERS = 4096 };

typedef struct {
    const char *text;
    long numbers[MOST_NUMBERS];
    size_t count;
} parsed;

typedef bool fault(const parsed *input);

typedef struct {
    const pb_problem *problem;
    fault *shows;
    size_t runs, most_runs;
} subject;

static bool run(pb_candidate *candidate, void *data, pb_context *ctx)
{
    pb_input input = candidate->input;
    subject *s = data;
    assert_ok(pb_validate(s->problem, input, ctx), ctx);
    parsed p = {.text = input.bytes};
    char *end;
    for (const char *at = input.bytes; p.numbers[p.count] = strtol(at, &end, 10), end != at;
         at = end)
        p.count++;
    candidate->outcome = ++s->runs > s->most_runs ? PB_CANDIDATE_STOP
                         : s->shows(&p)           ? PB_CANDIDATE_FAILS
                                                  : PB_CANDIDATE_PASSES;
    return true;
}

/* `smallest` is NULL where the runs are too few to get there. */
static void assert_shrinks(const char *reads, const char *start, fault *shows, size_t most_runs,
                           const char *smallest, pb_context *ctx)
{
    char model[256];
    snprintf(model, sizeof model, "%s\noutput { print 0 }\n", reads);
    pb_problem *problem = pb_problem_from_text("model", model, strlen(model), ctx);
    assert_ok(problem, ctx);
    pb_generator *generator = pb_generator_for_given(problem, ctx);
    pb_sample sample = pb_sample_empty(ctx);
    assert_ok(
        pb_generator_adopt(&sample, generator, (pb_input){"start", start, strlen(start)}, ctx),
        ctx);
    subject s = {problem, shows, 0, most_runs};
    bool is_minimal;
    assert_ok(pb_shrink(&sample, &is_minimal, generator, run, &s, ctx), ctx);
    assert_int_equal(is_minimal, smallest != NULL);
    if (smallest)
        assert_string_equal(sample.text.bytes, smallest);
    else
        assert_int_equal(s.runs, most_runs + 1);
    pb_sample_clear(&sample, ctx);
    pb_generator_free(generator, ctx);
    pb_problem_free(problem, ctx);
}

static bool second_is_far_below_zero(const parsed *p)
{
    return p->numbers[1] <= -123456789012;
}

static bool ends_are_equal_and_large(const parsed *p)
{
    return p->numbers[0] == p->numbers[2] && p->numbers[0] > 1000;
}

static bool has_777(const parsed *p)
{
    bool found = false;
    for (size_t i = 0; i < p->count; i++)
        found |= p->numbers[i] == 777;
    return found;
}

static bool has_777_above_555(const parsed *p)
{
    size_t n = (size_t)p->numbers[0];
    bool found = false;
    for (size_t i = 1; i <= n; i++)
        found |= p->numbers[i] == 777 && p->numbers[i + n] == 555;
    return found;
}

static bool has_zq(const parsed *p)
{
    return strstr(p->text, "zq") != NULL;
}

static void values_fall_to_their_thresholds(void **state)
{
    const char *reads = "read a, b, c in -1e18..1e18";
    assert_shrinks(reads, "99999 -987654321987654321 -5", second_is_far_below_zero, 500,
                   "0 -123456789012 0\n", *state);
    assert_shrinks(reads, "87654321 17 87654321", ends_are_equal_and_large, 1000, "1001 0 1001\n",
                   *state);
    assert_shrinks(reads, "0 -987654321987654321 0", second_is_far_below_zero, 10, NULL, *state);
    assert_shrinks("read a, b, c in 0..1e9\nrequire a < b", "70000 90000 70000",
                   ends_are_equal_and_large, 1000, "1001 1002 1001\n", *state);
}

static void items_go_from_the_middle(void **state)
{
    static const struct {
        const char *reads, *start;
        fault *shows;
        const char *smallest;
    } cases[] = {
        {"read n in 1..9\nread a[1..n] in 1..999", "6 5 8 13 777 2 40", has_777, "1\n777\n"},
        {"read n in 1..9\nread a[1..n] in 1..999\nread b[1..n] in 1..999",
         "5 1 2 3 777 5 6 7 8 555 9", has_777_above_555, "1\n777\n555\n"},
        {"read n in 1..9\nvar u[1..n] = 0, v[1..n] = 0\nfor i in 2..n { read u[i], v[i] in 1..999 "
         "}",
         "5 1 2 3 4 5 777 7 8", has_777, "2\n1 777\n"},
        {"read h, w in 1..9\nread m[1..h][1..w] in 0..999", "3 4 1 2 3 4 5 6 777 8 9 1 2 3",
         has_777, "1 1\n777\n"},
        {"read n in 1..9\nread m[1..n][1..n] in 0..999", "3 1 2 3 4 5 6 7 8 777", has_777,
         "1\n777\n"},
        {"cases in 1..9\nread n in 1..9\nread a[1..n] in 0..999", "3 2 1 2 1 5 3 4 777 6", has_777,
         "1\n1\n777\n"},
        {"cases until n == 0\nread n in 1..999", "4 9 777 12 0", has_777, "777\n0\n"},
        {"cases until eof\nread n in 1..999", "4 9 777 12", has_777, "777\n"},
        {"read t of \"a-z\"", "thequizqueue", has_zq, "zq\n"},
        {"read h, w in 1..9\nread g[1..h][1..w] of \"a-z\"", "3 4 abcd efgh izqj", has_zq,
         "1 2\nzq\n"},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++)
        assert_shrinks(cases[i].reads, cases[i].start, cases[i].shows, 500, cases[i].smallest,
                       *state);
}

static void a_long_array_takes_few_runs(void **state)
{
    pb_text start = pb_text_empty(*state);
    pb_text_add(&start, "3000");
    for (int i = 0; i < 3000; i++)
        pb_text_format(&start, " %d", i == 2222 ? 777 : 1000 + i);
    assert_shrinks("read n in 1..3000\nread a[1..n] in 1..1e9 distinct", start.bytes, has_777, 300,
                   "1\n777\n", *state);
    pb_text_clear(&start);
}

static bool has_degree_3(const parsed *p)
{
    int degrees[MOST_NUMBERS] = {0};
    bool found = false;
    for (size_t i = 1; i < p->count; i++)
        found |= ++degrees[p->numbers[i]] == 3;
    return found;
}

static void trees_lose_whole_vertices(void **state)
{
    assert_shrinks("read n in 2..99\nread u[i], v[i] in 1..n for i in 1..n - 1\n"
                   "require tree(n, u, v)",
                   "9 1 2 2 3 3 4 4 5 5 9 9 6 9 7 7 8", has_degree_3, 500, "4\n1 2\n3 1\n4 1\n",
                   *state);
    assert_shrinks("read n in 2..99\nread p[i in 2..n] in 1..i - 1", "9 1 2 3 4 5 5 7 5",
                   has_degree_3, 500, "4\n1 1 1\n", *state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(values_fall_to_their_thresholds),
        context_test(items_go_from_the_middle),
        context_test(trees_lose_whole_vertices),
        context_test(a_long_array_takes_few_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
