/* An input together with the values that it is made of, so that it can be measured and varied. */
#ifndef PB_JUDGE_INPUTS_SAMPLE_H
#define PB_JUDGE_INPUTS_SAMPLE_H

#include "base/memory.h"
#include "number/libraries.h"
#include "problem/problem.h"

/* Where a value belongs. Values keep their places when an array before them changes its length. */
typedef struct {
    uint32_t channel;     /* twice the number of the `read` item, plus 1 for a word's length */
    uint32_t case_number; /* 0 for the number of cases */
    uint32_t row;         /* how many arrays, rows or words the item has begun in this case */
} pb_address;

typedef struct {
    pb_address address;
    bool starts_line;
    fmpz value; /* a decimal in units of its last place; a letter's position in its alphabet */
} pb_sample_value;

typedef PB_VECTOR(pb_sample_value) pb_tape;

typedef struct {
    pb_text text;
    pb_tape tape;
} pb_sample;

bool pb_tape_append(pb_tape *tape, const pb_sample_value *value, pb_context *ctx);
void pb_tape_truncate(pb_tape *tape, size_t count);

static inline pb_sample pb_sample_empty(pb_context *ctx)
{
    return (pb_sample){.text = pb_text_empty(ctx)};
}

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

/* Stands for the text in a set of inputs. Two texts share one with a chance of 2^-128. */
typedef struct {
    uint64_t words[2];
} pb_digest;
pb_digest pb_sample_digest(const pb_sample *sample);

#endif
