/* Decides which input each test of a suite has, and offers the inputs to a job.
 *
 * An input that cannot be used gives way to a stand-in. No two tests have the same input, and
 * neither the threads nor the shards change which one a test has. Of several failures, the lowest
 * test's is reported. */
#ifndef PB_JUDGE_INPUTS_SUITE_H
#define PB_JUDGE_INPUTS_SUITE_H

#include "judge/inputs/candidate.h"
#include "judge/inputs/generate.h"

typedef struct {
    size_t shard, shards;      /* the tests whose number leaves another remainder are foreign */
    uint64_t states, work;     /* for one input */
    uint64_t essential_factor; /* an essential input has so many times as much, unless this is 0 */
    bool one_at_a_time;        /* in order, and on the calling thread */
    bool is_portable; /* memory differs between machines, so lack of it replaces no input */

    /* The candidate is its test's input if this succeeds. Unless it passes, the suite ends. */
    pb_candidate_job *job;

    /* A candidate that is not foreign is passed over, for the failure in `side`. False with no
     * failure in `ctx` makes that the suite's. */
    bool (*on_refusal)(void *data, const pb_candidate *candidate, const pb_context *side,
                       pb_context *ctx);
    void *data;
} pb_suite_options;

/* `count` becomes the number of tests in all shards. A test for which no stand-in can be used
 * either is left without an input. */
bool pb_suite_generate(size_t *count, const pb_generator *generator,
                       const pb_suite_options *options, pb_context *ctx);

/* These have no stand-ins, so any failure is the whole suite's. */
bool pb_suite_of_given(const pb_input *inputs, size_t count, const pb_suite_options *options,
                       pb_context *ctx);

#endif
