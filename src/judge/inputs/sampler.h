/* A reader that makes up what a model reads, and writes it down in the strict layout. */
#ifndef PB_JUDGE_INPUTS_SAMPLER_H
#define PB_JUDGE_INPUTS_SAMPLER_H

#include "judge/inputs/sample.h"
#include "judge/inputs/style.h"
#include "model/run/reader.h"

/* The values of the `read` that ends the cases, which no constraint holds. */
enum { PB_MARK_VALUES = 8 };
typedef struct {
    int64_t values[PB_MARK_VALUES]; /* in turn, and again from the first */
    size_t count;
} pb_sampler_mark;

/* A value comes from the first of `source`, `tape` and `stylist` that has one, or is near 0. */
typedef struct {
    const pb_input_space *space;
    const pb_sampler_mark *mark;
    bool only_mark; /* there is no case before it */
    bool few_cases;
    pb_reader *source;
    const pb_tape *tape;
    pb_stylist *stylist;
} pb_sampler_recipe;

/* Runs the model's reads once. Where that does not give a valid input it fails with PB_BAD_INPUT.
 * After any failure the sample has the values so far. */
bool pb_sampler_run(pb_sample *sample, const pb_sampler_recipe *recipe, pb_context *ctx);

#endif
