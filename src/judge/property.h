/* Tests a property on valid inputs that rise from the smallest as far as an amount of work allows,
 * and shrinks a counterexample.
 *
 * First comes a sweep: the generator's inputs, each within a small budget, with stand-ins for those
 * that pass it. Then comes a climb in each size. Both count steps and not seconds, so every machine
 * tests the same inputs unless its memory runs out.
 *
 * A generator with an allowance is for a test that is cheap enough for thousands of inputs. The
 * sweep then comes after all the tiniest inputs, and before those with special values. */
#ifndef PB_JUDGE_PROPERTY_H
#define PB_JUDGE_PROPERTY_H

#include "judge/inputs/candidate.h"
#include "judge/inputs/sizes.h"

typedef struct {
    uint64_t states, work; /* for one input of the sweep */
    uint64_t sweep_work;   /* for all of them; UINT64_MAX with `side_by_side` */
    uint64_t climb_work;   /* for the whole climb, whose inputs have only the call's limits */
    uint64_t tiny_work, special_work; /* for all of those, with an allowance */
} pb_property_effort;

typedef struct {
    /* Sets the candidate's outcome, or refuses it by failing with a limit or PB_NO_ANSWER. Any
     * other failure is the call's. The climb's tests are numbered after the sweep's. */
    pb_candidate_job *test;
    void *data;
    bool side_by_side; /* the sweep may call `test` from several threads */
    pb_property_effort effort;
} pb_property;

typedef struct {
    size_t passed;
    size_t replaced, left_out; /* of the sweep; the second are those that got no stand-in */
    pb_text first_refusal;     /* an input, and why it was not used */
    pb_keys seen;              /* for pb_sample_remember */
    pb_sizes sizes;
    bool is_stopped; /* by the test */

    bool has_counterexample, is_shrunk, is_minimal;
    pb_sample counterexample;
    uint64_t counterexample_work;
} pb_property_findings;

static inline pb_property_findings pb_property_findings_empty(pb_context *ctx)
{
    return (pb_property_findings){.first_refusal = pb_text_empty(ctx),
                                  .counterexample = pb_sample_empty(ctx)};
}

void pb_property_findings_clear(pb_property_findings *findings, pb_context *ctx);

/* Ends at the first counterexample. If every input is refused, it fails as the first one did. */
bool pb_property_search(pb_property_findings *findings, const pb_property *property,
                        const pb_generator *generator, pb_context *ctx);

/* Even if this fails, the counterexample is the last input for which the test has failed. */
bool pb_property_shrink(pb_property_findings *findings, const pb_property *property,
                        const pb_generator *generator, pb_context *ctx);

#endif
