/* Inputs drawn from a model's `read`s. The same problem, options and number give the same bytes
 * everywhere. Every sample meets the model's constraints and has the strict layout. */
#ifndef PB_JUDGE_INPUTS_GENERATE_H
#define PB_JUDGE_INPUTS_GENERATE_H

#include "judge/inputs/sample.h"

typedef struct {
    uint64_t seed;
    size_t count;                  /* the sizes grow over this many inputs */
    const char *const *narrowings; /* NAME=A..B or NAME=V; borrowed */
    size_t narrowing_count;
    bool small_first; /* the maximum comes last, not second */
} pb_generator_options;

typedef enum {
    PB_SAMPLE_MINIMUM,
    PB_SAMPLE_MAXIMUM,
    PB_SAMPLE_EQUAL,
    PB_SAMPLE_RANDOM,
} pb_sample_kind;

/* At growth g, a range of n values is used up to about n^(g / PB_FULL_GROWTH). */
enum { PB_FULL_GROWTH = 1024 };

typedef struct pb_generator pb_generator;

/* Borrows the problem. Fails with PB_BAD_CALL, and advice, if it finds no valid input at all. A
 * generator does not change once it is made, so threads may share it. */
pb_generator *pb_generator_new(const pb_problem *problem, const pb_generator_options *options,
                               pb_context *ctx);

/* One that only varies given inputs, so it need not be able to find any. */
pb_generator *pb_generator_for_given(const pb_problem *problem, pb_context *ctx);
void pb_generator_free(pb_generator *generator, pb_context *ctx);

/* The functions below overwrite a `sample` that the caller has initialised. Where they have a
 * `found`, not finding one is no failure. */

/* The input `number`, in its try 0. Later tries are stand-ins for one that cannot be used, and get
 * smaller at first. Two numbers may give the same input. */
bool pb_generator_draw(pb_sample *sample, bool *found, const pb_generator *generator, size_t number,
                       size_t try, pb_context *ctx);

/* Goes through the inputs 0..count-1, with another in place of each that would repeat. All zeros
 * is the start. */
typedef struct {
    size_t next;     /* the number of the input after the one just found */
    unsigned misses; /* numbers in a row that gave nothing new */
    unsigned try;    /* in which the last input was found */
    struct pb_digest_set *seen;
} pb_sample_cursor;

/* Finds nothing after the last, which comes early if the problem has too few inputs. */
bool pb_generator_next(pb_sample *sample, bool *found, pb_sample_cursor *cursor,
                       const pb_generator *generator, pb_context *ctx);

/* Notes a sample as seen, so that the cursor passes over it. */
bool pb_sample_cursor_add(bool *is_new, pb_sample_cursor *cursor, pb_digest digest,
                          pb_context *ctx);
void pb_sample_cursor_clear(pb_sample_cursor *cursor, pb_context *ctx);

/* The valid input nearest to the tape: values are moved into their ranges, those that are missing
 * are as near 0 as can be, and those left over are dropped. Finds none if a `require` fails. */
bool pb_generator_replay(pb_sample *sample, bool *found, const pb_generator *generator,
                         const pb_tape *tape, pb_context *ctx);

/* Takes a valid input apart. The sample has the input's own text. */
bool pb_generator_adopt(pb_sample *sample, const pb_generator *generator, pb_input input,
                        pb_context *ctx);

/* A valid input that differs a little from `origin`, in either direction. Each `number` picks one
 * at random. */
bool pb_generator_neighbour(pb_sample *sample, bool *found, const pb_generator *generator,
                            const pb_sample *origin, uint64_t number, pb_context *ctx);

#endif
