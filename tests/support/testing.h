/* What every test includes: cmocka, a context and a seeded generator. */
#ifndef PB_TESTS_TESTING_H
#define PB_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/context.h"
#include "number/source.h"

/* A test whose state is a fresh context with two threads. It fails if budgeted memory is left. */
#define context_test(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)
int open_context(void **state);
int close_context(void **state);

/* Fails the test with the context's message unless `call` succeeds. */
#define assert_ok(call, ctx)                             \
    do {                                                 \
        if (!(call))                                     \
            fail_at(__FILE__, __LINE__, (ctx)->message); \
    } while (0)
_Noreturn void fail_at(const char *file, int line, const char *message);

/* Asserts the recorded failure and a part of its message, then forgets it. */
void assert_failure(pb_context *ctx, pb_failure failure, const char *words);

void assert_fraction(const fmpq_t value, const char *expected);

/* The ball of all that the bound allows. */
void enclose_float(arb_t ball, pb_float value);

/* An integer of low..high; `seed` advances. */
int64_t random_between(uint64_t *seed, int64_t low, int64_t high);

#endif
