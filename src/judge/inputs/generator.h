/* What the files behind generate.h share. */
#ifndef PB_JUDGE_INPUTS_GENERATOR_H
#define PB_JUDGE_INPUTS_GENERATOR_H

#include "judge/inputs/inventor.h"

struct pb_generator {
    const pb_program *program;
    pb_generator_options options;
    pb_narrowing *narrowings;
    pb_end_mark mark;
};

static inline pb_invention pb_plain_invention(const pb_generator *generator)
{
    return (pb_invention){.program = generator->program,
                          .narrowings = generator->narrowings,
                          .mark = &generator->mark};
}

/* Why an invention gave no input. */
typedef struct {
    pb_failure failure; /* PB_NO_FAILURE if it gave one */
    uint64_t work;
    char message[PB_MESSAGE_SIZE];
} pb_attempt;

/* Invents within a budget of its own. Fails only where that is no fault of the values. */
bool pb_attempt_invention(pb_attempt *attempt, pb_sample *sample, const pb_invention *invention,
                          pb_context *ctx);

/* What pb_generator_next draws for an input in one of its tries. */
bool pb_draw_for_cursor(pb_sample *sample, bool *found, const pb_generator *generator,
                        size_t number, size_t try, pb_context *ctx);

/* How many different inputs the cursor had seen before it first saw this one, which may be now. */
bool pb_sample_cursor_number(uint32_t *number, pb_sample_cursor *cursor, pb_digest digest,
                             pb_context *ctx);

/* search.c. Looks for a valid input of about this kind and growth. `last` is its last attempt. */
bool pb_search_sample(pb_attempt *last, pb_sample *sample, const pb_generator *generator,
                      pb_sample_kind kind, unsigned growth, pb_random random, pb_context *ctx);

#endif
