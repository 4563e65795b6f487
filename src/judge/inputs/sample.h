/* An input together with the values that it is made of, so that it can be measured and varied. */
#ifndef PB_JUDGE_INPUTS_SAMPLE_H
#define PB_JUDGE_INPUTS_SAMPLE_H

#include "chain/keys.h"
#include "judge/inputs/design.h"
#include "problem/problem.h"

/* Where a value belongs. Values keep their places when an array before them changes its length. */
typedef struct {
    uint32_t channel;     /* twice the number of the `read` item, plus 1 for a word's length */
    uint32_t case_number; /* 0 for the number of cases */
    uint32_t row;         /* how many arrays, rows or words the item has begun in this case */
} pb_tape_address;

typedef struct {
    pb_tape_address address;
    bool starts_line;
    fmpz value; /* a decimal in units of its last place; a letter's position in its alphabet */
} pb_tape_value;

typedef PB_VECTOR(pb_tape_value) pb_tape;

/* Of the integers in one channel, the value and the bound that are furthest from 0. */
typedef struct {
    fmpz value, bound;
    bool follows_input; /* the bound is computed from variables */
} pb_sample_extent;

void pb_sample_extent_clear(pb_sample_extent *extent);

static inline void pb_sample_widen(fmpz_t furthest, const fmpz_t value)
{
    if (fmpz_cmpabs(value, furthest) > 0)
        fmpz_set(furthest, value);
}

typedef struct {
    pb_text text;
    pb_tape tape;
    PB_VECTOR(pb_sample_extent) extents; /* by channel */
    pb_design design; /* by which it was drawn in the end; all zeros if it was not */

    /* A limit that the model's code met while it read, so that the sample may be cut short. */
    pb_failure limit;
    pb_text limit_message;
} pb_sample;

bool pb_tape_append(pb_tape *tape, const pb_tape_value *value, pb_context *ctx);
void pb_tape_truncate(pb_tape *tape, size_t count);

static inline pb_sample pb_sample_empty(pb_context *ctx)
{
    return (pb_sample){.text = pb_text_empty(ctx), .limit_message = pb_text_empty(ctx)};
}

/* Empties the sample, and gives it so many channels. */
bool pb_sample_reset(pb_sample *sample, size_t channels, pb_context *ctx);
void pb_sample_clear(pb_sample *sample, pb_context *ctx);
bool pb_sample_copy(pb_sample *sample, const pb_sample *other, pb_context *ctx);
void pb_sample_swap(pb_sample *one, pb_sample *other);

static inline pb_input pb_sample_input(const pb_sample *sample)
{
    return (pb_input){"the input", pb_text_string(&sample->text), sample->text.length};
}

/* How many values there are, plus the sum of their magnitudes. */
double pb_sample_size(const pb_sample *sample);

/* Negative if `one` is simpler: it has fewer values, or else a smaller sum of magnitudes, or else
 * the smaller magnitude where they first differ. */
int pb_sample_compare(const pb_sample *one, const pb_sample *other);

/* A set of inputs holds hashes of their texts, and confuses two with a chance of 2^-128. `number`
 * is how many others it had before this one, which it has from now on. */
bool pb_sample_intern(uint32_t *number, pb_keys *set, const pb_sample *sample, pb_context *ctx);
bool pb_sample_remember(bool *is_new, pb_keys *set, const pb_sample *sample, pb_context *ctx);

#endif
