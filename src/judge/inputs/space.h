/* The inputs that a model and --set allow, as far as that can be told without running the model. */
#ifndef PB_JUDGE_INPUTS_SPACE_H
#define PB_JUDGE_INPUTS_SPACE_H

#include "judge/inputs/deducer.h"
#include "judge/inputs/narrowing.h"

/* So that a corner of long arrays does not fill the memory. */
enum { PB_MOST_SAMPLE_VALUES = 10000000 };

/* The ranges of what a model does not bound: a number or the length of a word, and the cases.
 * docs/setting.md states them. */
enum { PB_LARGEST_FREE = 100, PB_MOST_FREE_CASES = 10 };

typedef PB_VECTOR(uint32_t) pb_channel_list;

typedef struct {
    const pb_program *program;
    pb_narrowing *narrowings;
    pb_input_outline outline;

    /* By channel. That of a lone integer, or of a channel without bounds, is all that it can hold.
     */
    pb_interval *domains;

    /* The lone integers that miss their top if the earlier ones take theirs, as m does under
     * `n * m <= 1e6`; and likewise their bottom. */
    pb_channel_list crowded_tops, crowded_bottoms;
    pb_channel_list foci; /* the channels that deserve a test in which only they are large */
    uint32_t main_size;   /* the first, or PB_NO_CHANNEL */
    uint64_t case_values; /* in one case, at most */
} pb_input_space;

/* Borrows the program and the texts of --set. The space must be cleared even if this fails. */
bool pb_input_space_init(pb_input_space *space, const pb_program *program, const char *const *sets,
                         size_t set_count, pb_context *ctx);
void pb_input_space_clear(pb_input_space *space, pb_context *ctx);

/* A statement with many cases limits the sum of their sizes. Where the model does not, this is what
 * each size is divided by, so that the input is not much longer than one case can be. */
uint64_t pb_input_space_sharers(const pb_input_space *space, const fmpz_t cases);

#endif
