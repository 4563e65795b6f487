#include "support/testing.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"

static void the_first_failure_stands(void **state)
{
    pb_context *ctx = *state;
    assert_false(PB_FAIL(ctx, PB_BAD_INPUT, "first %d", 1));
    assert_false(PB_FAIL(ctx, PB_BAD_MODEL, "second"));
    assert_false(pb_recover(ctx, PB_BAD_MODEL));
    assert_failure(ctx, PB_BAD_INPUT, "first 1");
}

static void limits_name_their_flags(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.memory = 1 << 20;
    assert_null(pb_allocate(SIZE_MAX / 2, 16, ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "--max-memory");
    assert_false(pb_claim_memory(3 << 20, "the table", ctx));
    assert_failure(ctx, PB_LIMIT_MEMORY, "the table needs about 3 MB");
    ctx->limits.seconds = 1e-12;
    assert_false(pb_spend(ctx, 0));
    assert_failure(ctx, PB_LIMIT_TIME, "--timeout");
    ctx->limits = (pb_limits){.work = 100};
    assert_true(pb_spend(ctx, 100));
    assert_false(pb_spend(ctx, 1));
    assert_failure(ctx, PB_LIMIT_WORK, "--max-work");
}

static void a_full_vector_keeps_its_items(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.memory = 4096;
    PB_VECTOR(size_t) squares = {0};
    while (PB_PUSH(squares, squares.count * squares.count, ctx))
        continue;
    assert_failure(ctx, PB_LIMIT_MEMORY, "4 KB");
    assert_in_range(squares.count, 256, 512);
    for (size_t i = 0; i < squares.count; i++)
        assert_int_equal(squares.items[i], i * i);
    pb_free(squares.items, ctx);
}

static bool mark(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    ((int *)data)[task]++;
    return worker < ctx->limits.threads;
}

static void every_task_runs_once(void **state)
{
    int runs[1000] = {0};
    assert_true(pb_run_tasks(PB_COUNT(runs), mark, runs, *state));
    for (size_t i = 0; i < PB_COUNT(runs); i++)
        assert_int_equal(runs[i], 1);
}

static void excerpts_are_short_and_printable(void **state)
{
    pb_text text = pb_text_empty(*state);
    pb_text_excerpt(&text, "a\x1b\xff\xc3\xa9", 5, 40);
    pb_text_excerpt(&text, " 123456789012345678", 19, 12);
    assert_string_equal(text.bytes, "a\\x1b\\xff\xc3\xa9 1234567...678");
    pb_text_clear(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(the_first_failure_stands),         context_test(limits_name_their_flags),
        context_test(a_full_vector_keeps_its_items),    context_test(every_task_runs_once),
        context_test(excerpts_are_short_and_printable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
