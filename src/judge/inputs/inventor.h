/* A reader that makes up what a model reads, and writes it down in the strict layout. */
#ifndef PB_JUDGE_INPUTS_INVENTOR_H
#define PB_JUDGE_INPUTS_INVENTOR_H

#include "judge/inputs/narrowing.h"
#include "judge/inputs/style.h"
#include "model/run/reader.h"

/* So that a corner of many cases with long arrays does not fill the memory. */
enum { PB_MOST_SAMPLE_VALUES = 4000000 };

/* The values of the `read` that ends the cases, which no constraint holds. */
enum { PB_MARK_VALUES = 8 };
typedef struct {
    int64_t values[PB_MARK_VALUES]; /* in turn, and again from the first */
    size_t count;
} pb_end_mark;

/* A value comes from the first of `source`, `tape` and `stylist` that has one, or is near 0. */
typedef struct {
    const pb_program *program;
    const pb_narrowing *narrowings;
    const pb_end_mark *mark;
    bool only_mark; /* there is no case before it */
    pb_reader *source;
    const pb_tape *tape;
    pb_stylist *stylist;
} pb_invention;

static inline size_t pb_channel_count(const pb_program *program)
{
    return 2 * (program->items.count + 1);
}

/* Runs the model's reads once. Where that does not give a valid input it fails with PB_BAD_INPUT
 * or PB_BAD_MODEL, and leaves the values so far in the sample. */
bool pb_invent(pb_sample *sample, const pb_invention *invention, pb_context *ctx);

#endif
