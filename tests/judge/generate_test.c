#include "judge/inputs/generate.h"

#include <stdio.h>
#include <string.h>

#include "judge/inputs/validate.h"
#include "support/testing.h"

enum { COUNT = 40 };

/* Each kind of read, and requirements that uniform values would seldom meet. */
static const char *const READS[] = {
    "read a, b",
    "read n in 1..1e30, k in -n..n",
    "read p in 0.00..1.00, e in 1e-9..1",
    "read n in 0..50\nread a[1..n] in -1e9..1e9",
    "read h, w in 1..6\nread m[1..h][1..w] in 0..9",
    "read n in 1..20\nread b[i in 1..n] in 0..i",
    "read n in 1..30\nread c[1..n] in 1..n distinct",
    "read n in 1..30\nread c[1..n] in 1..40 increasing",
    "read h, w in 1..5\nread g[1..h][1..w] of \".#\"",
    "read t of \"a-z0-9\", u of \"xy\"",
    "read \"n =\", n in 1..25, \",\", k in 0..n",
    "cases in 1..5\nread n in 1..100",
    "cases until eof\nread n in 1..100",
    "cases until n == 0\nread n in 1..100, k in 1..n",
    "cases until n == -1\nread n in 0..100",
    "read a, b, c in 0..100\nrequire a + b + c == 100",
    "read n in 2..12\nread a[1..n] in 1..1000\nrequire all(a[i] <= a[i + 1] for i in 1..n - 1)",
    ("read n in 1..8\nread m[1..n][1..n] in 0..99\n"
     "require all(m[i][j] == m[j][i] for i in 1..n for j in 1..n)"),
};

static pb_problem *problem_of(const char *reads, pb_context *ctx)
{
    char model[512];
    snprintf(model, sizeof model, "%s\noutput { print 0 }\n", reads);
    pb_problem *problem = pb_problem_from_text("model", model, strlen(model), ctx);
    assert_ok(problem, ctx);
    return problem;
}

/* Taken apart and put together again, an input is the same. */
static void assert_round_trip(const pb_sample *sample, const pb_generator *generator,
                              pb_context *ctx)
{
    pb_sample adopted = pb_sample_empty(ctx), replayed = pb_sample_empty(ctx);
    bool found;
    assert_ok(pb_generator_adopt(&adopted, generator, pb_sample_input(sample), ctx), ctx);
    assert_ok(pb_generator_replay(&replayed, &found, generator, &adopted.tape, ctx), ctx);
    assert_true(found);
    assert_string_equal(replayed.text.bytes, sample->text.bytes);
    pb_sample_clear(&adopted, ctx);
    pb_sample_clear(&replayed, ctx);
}

/* Appends the inputs, with a '|' after each, and returns how many there are. */
static size_t generate(pb_text *all, const char *reads, pb_generator_options options,
                       pb_context *ctx)
{
    pb_problem *problem = problem_of(reads, ctx);
    pb_generator *generator = pb_generator_new(problem, &options, ctx);
    assert_ok(generator, ctx);
    pb_sample sample = pb_sample_empty(ctx), other = pb_sample_empty(ctx);
    pb_sample_cursor cursor = {0};
    pb_text marked = pb_text_empty(ctx);
    size_t count = 0;
    pb_text_add(all, "|");
    for (bool found; pb_generator_next(&sample, &found, &cursor, generator, ctx) && found;
         count++) {
        assert_ok(pb_validate(problem, pb_sample_input(&sample), ctx), ctx);
        assert_round_trip(&sample, generator, ctx);
        assert_ok(pb_generator_neighbour(&other, &found, generator, &sample, count, ctx), ctx);
        assert_ok(!found || pb_validate(problem, pb_sample_input(&other), ctx), ctx);
        pb_text_truncate(&marked, 0);
        pb_text_format(&marked, "|%s|", sample.text.bytes);
        assert_null(strstr(all->bytes, marked.bytes));
        pb_text_add(all, marked.bytes + 1);
    }
    assert_ok(!pb_failed(ctx), ctx);
    pb_text_clear(&marked);
    pb_keys_clear(&cursor.seen, ctx);
    pb_sample_clear(&sample, ctx);
    pb_sample_clear(&other, ctx);
    pb_generator_free(generator, ctx);
    pb_problem_free(problem, ctx);
    return count;
}

/* The hash is of what this version draws. Users' tests depend on it staying so, everywhere. */
static void inputs_are_valid_distinct_and_fixed(void **state)
{
    pb_context *ctx = *state;
    uint64_t hash = 0;
    for (size_t i = 0; i < 2 * PB_COUNT(READS); i++) {
        pb_text all = pb_text_empty(ctx);
        pb_generator_options options = {.seed = i, .count = COUNT, .small_first = i % 2};
        assert_int_equal(generate(&all, READS[i / 2], options, ctx), COUNT);
        for (size_t at = 0; at < all.length; at++)
            hash = hash * 1000003 + (unsigned char)all.bytes[at];
        pb_text_clear(&all);
    }
    assert_int_equal(hash, 0x15cbc17c4ed5e741);
}

static void assert_inputs(const char *reads, pb_generator_options options, const char *expected,
                          pb_context *ctx)
{
    pb_text all = pb_text_empty(ctx);
    generate(&all, reads, options, ctx);
    assert_string_equal(all.bytes, expected);
    pb_text_clear(&all);
}

static void corners_respect_narrowings(void **state)
{
    const char *reads = "read n in 1..3, k in -5..n\nread a[1..n] in 2..1e18";
    assert_inputs(reads, (pb_generator_options){.count = 2},
                  "|1 -5\n2\n|3 3\n1000000000000000000 1000000000000000000 1000000000000000000\n|",
                  *state);
    const char *const sets[] = {"n=2..100", "a=0..7", "k=1"};
    assert_inputs(reads,
                  (pb_generator_options){.count = 2, .narrowings = sets, .narrowing_count = 3},
                  "|2 1\n2 2\n|3 1\n7 7 7\n|", *state);
    assert_inputs("read n in 5..900", (pb_generator_options){.count = 2, .small_first = true},
                  "|5\n|900\n|", *state);
}

static void few_inputs_are_all_found(void **state)
{
    pb_text all = pb_text_empty(*state);
    pb_generator_options options = {.count = 1000};
    assert_int_equal(generate(&all, "read a in 1..4, b in 1..a", options, *state), 10);
    pb_text_clear(&all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(inputs_are_valid_distinct_and_fixed),
        context_test(corners_respect_narrowings),
        context_test(few_inputs_are_all_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
