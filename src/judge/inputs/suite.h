/* Decides which input each test of a suite has, and has the tests answered on all threads.
 *
 * An input that cannot be used gives way to a stand-in. No two tests have the same input, and
 * neither the threads nor the shards change which one a test has. */
#ifndef PB_JUDGE_INPUTS_SUITE_H
#define PB_JUDGE_INPUTS_SUITE_H

#include "judge/inputs/generate.h"

typedef struct {
    size_t test; /* from 0 */
    pb_input input;
    bool is_wanted; /* false for another shard's, of which only success or failure matters */
} pb_candidate;

typedef struct {
    size_t shard, shards;  /* the tests whose number leaves this remainder are wanted */
    uint64_t states, work; /* for one input */

    /* `budget` is this call's alone. The candidate is its test's input if the call succeeds. */
    bool (*answer)(void *data, const pb_candidate *candidate, pb_context *budget);

    /* A wanted candidate is passed over, for the failure in `budget`. */
    bool (*on_refusal)(void *data, const pb_candidate *candidate, const pb_context *budget,
                       pb_context *ctx);
    void *data;
} pb_suite_options;

/* Whether the failure is a property of the input, and so the same on every machine. */
static inline bool pb_rules_out_input(pb_failure failure)
{
    return failure == PB_NO_ANSWER || (pb_is_limit(failure) && failure < PB_LIMIT_MEMORY);
}

/* Appends one line without its end: a generated input, and the failure in `budget`. */
void pb_describe_refusal(pb_text *out, pb_input input, const pb_context *budget);

/* Makes the failure in `budget` that of `ctx`, and shows the generated input or names the given
 * one. */
bool pb_fail_on_given(pb_input input, const pb_context *budget, pb_context *ctx);
bool pb_fail_on_input(pb_input input, const pb_context *budget, pb_context *ctx);

/* `count` becomes the number of tests in all shards. A test for which no stand-in can be used
 * either is never answered. */
bool pb_suite_generate(size_t *count, const pb_generator *generator,
                       const pb_suite_options *options, pb_context *ctx);

/* These have no stand-ins, so any failure is the whole suite's. */
bool pb_suite_of_given(const pb_input *inputs, size_t count, const pb_suite_options *options,
                       pb_context *ctx);

#endif
