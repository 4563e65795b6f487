#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

int open_context(void **state)
{
    pb_context *ctx = malloc(sizeof *ctx);
    if (!ctx)
        return -1;
    pb_limits limits = pb_default_limits();
    limits.threads = 2;
    pb_context_init(ctx, limits);
    *state = ctx;
    return 0;
}

int close_context(void **state)
{
    pb_context *ctx = *state;
    bool leaked = ctx->memory != 0;
    if (leaked)
        print_error("%zu bytes of the budget were not given back\n", (size_t)ctx->memory);
    pb_context_clear(ctx);
    free(ctx);
    flint_cleanup();
    return leaked ? -1 : 0;
}

void fail_at(const char *file, int line, const char *message)
{
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void assert_failure(pb_context *ctx, pb_failure failure, const char *words)
{
    if (ctx->failure != failure || !strstr(ctx->message, words))
        fail_msg("expected failure %d with \"%s\", got %d: %s", failure, words, ctx->failure,
                 ctx->message);
    pb_recover(ctx, failure);
}

void assert_fraction(const fmpq_t value, const char *expected)
{
    char *text = fmpq_get_str(NULL, 10, value);
    assert_string_equal(text, expected);
    flint_free(text);
}

void enclose_float(arb_t ball, pb_float value)
{
    if (!isfinite(value.value) || !isfinite(value.bound)) {
        arb_zero_pm_inf(ball);
        return;
    }
    arf_t bound;
    arf_init(bound);
    arf_set_d(bound, value.bound);
    arb_set_d(ball, value.value);
    arb_add_error_arf(ball, bound);
    arf_clear(bound);
}

int64_t random_between(uint64_t *seed, int64_t low, int64_t high)
{
    *seed += 0x9E3779B97F4A7C15;
    return low + (int64_t)(pb_hash_word(*seed) % (uint64_t)(high - low + 1));
}
