/* How large the inputs that were tested have been, beside how large the model allows. Every integer
 * that is read is a size, and so are the length of a word and the number of cases. */
#ifndef PB_JUDGE_INPUTS_SIZES_H
#define PB_JUDGE_INPUTS_SIZES_H

#include "judge/inputs/generate.h"

typedef struct {
    pb_sample_extent extent; /* its value over the inputs tested, its bound over all drawn */
    fmpz climbed;            /* where its own climb grew too costly, or 0 */
} pb_size;

/* All zeros is that of no input. */
typedef struct {
    PB_VECTOR(pb_size) channels;
    fmpz climbed_together; /* the largest value where the climb in all sizes stopped short, or 0 */
} pb_sizes;

bool pb_sizes_add(pb_sizes *sizes, const pb_sample *sample, bool was_tested, pb_context *ctx);
bool pb_sizes_copy(pb_sizes *empty, const pb_sizes *sizes, pb_context *ctx);
void pb_sizes_clear(pb_sizes *sizes, pb_context *ctx);

static inline bool pb_size_falls_short(const pb_size *size)
{
    return fmpz_cmpabs(&size->extent.value, &size->extent.bound) < 0;
}

/* Whether the channel's one value is the number of cases. */
bool pb_sizes_count_cases(const struct pb_program *program, size_t channel);
void pb_sizes_add_name(pb_text *out, const struct pb_program *program, size_t channel);

/* Appends a clause for a verdict, such as ", with n up to 3137 of 200000", or nothing if no size
 * falls short. */
void pb_sizes_describe(pb_text *out, const pb_sizes *sizes, const pb_generator *generator);

/* Appends "n up to 3137 of 200000" and the like for the lone integers that miss the top of their
 * range, with commas between. */
void pb_sizes_list_missed(pb_text *out, const pb_sizes *sizes, const pb_generator *generator);

#endif
