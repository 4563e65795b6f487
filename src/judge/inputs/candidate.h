/* An input that is offered to a job, which may find it too costly or without an answer. */
#ifndef PB_JUDGE_INPUTS_CANDIDATE_H
#define PB_JUDGE_INPUTS_CANDIDATE_H

#include "judge/inputs/budget.h"
#include "judge/inputs/sample.h"

typedef enum {
    PB_CANDIDATE_PASSES,
    PB_CANDIDATE_FAILS, /* it shows the fault that is looked for */
    PB_CANDIDATE_STOP,  /* it was not tried, and no other is to be */
} pb_candidate_outcome;

typedef struct {
    size_t test; /* from 0 */
    pb_input input;
    const pb_sample *sample;      /* NULL for a given input */
    bool is_stand_in;             /* for one that could not be used */
    bool is_foreign;              /* another shard's, of which only success or failure matters */
    bool is_optional;             /* its test has a dull input, which only a better one replaces */
    pb_candidate_outcome outcome; /* this and the next are for the job to change */
    bool is_dull;                 /* a suite then tries a few others */
} pb_candidate;

static inline pb_candidate pb_candidate_of(const pb_sample *sample, size_t test)
{
    return (pb_candidate){.test = test, .input = pb_sample_input(sample), .sample = sample};
}

/* `side` is this call's alone. */
typedef bool pb_candidate_job(void *data, pb_candidate *candidate, pb_context *side);

/* As pb_budget_run. A sample that is cut short fails with its limit, and the job never sees it. */
void pb_candidate_run(pb_context *side, pb_candidate *candidate, pb_budget budget,
                      pb_candidate_job *job, void *data, const pb_context *ctx);

/* Whether another input may be tried after this failure. */
static inline bool pb_candidate_is_refused(pb_failure failure)
{
    return failure == PB_NO_ANSWER || pb_budget_is_passed(failure);
}

/* Appends one line without its end: the input, and the failure in `side`. */
void pb_candidate_describe(pb_text *out, const pb_candidate *candidate, const pb_context *side);

/* Makes the failure in `side` that of `ctx`, and shows the generated input or names the given one.
 * Returns false. */
bool pb_candidate_fail(const pb_candidate *candidate, const pb_context *side, pb_context *ctx);

#endif
