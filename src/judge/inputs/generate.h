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

    /* For a search that has little time, and is not about the way in which the input is read. */
    bool few_cases;
    bool skips_errors; /* an error in the model only rules out the values */
    /* Unless it is NULL, every attempt is paid for from it, and none is made once it is 0. Threads
     * cannot share such a generator. */
    uint64_t *allowance;
} pb_generator_options;

typedef struct pb_generator pb_generator;

/* Borrows the problem. Fails with PB_BAD_CALL, and advice, if it finds no valid input at all. A
 * generator does not change once it is made, so threads may share it. */
pb_generator *pb_generator_new(const pb_problem *problem, const pb_generator_options *options,
                               pb_context *ctx);

/* One that only varies given inputs, so it need not be able to find any. */
pb_generator *pb_generator_for_given(const pb_problem *problem, pb_context *ctx);
void pb_generator_free(pb_generator *generator, pb_context *ctx);

/* Before it draws, puts these in the places of the first inputs that grow. They are borrowed. */
void pb_generator_choose(pb_generator *generator, const pb_sample *samples, size_t count);

const pb_input_space *pb_generator_space(const pb_generator *generator);

/* The functions below overwrite a `sample` that the caller has initialised. Where they have a
 * `found`, not finding one is no failure. Only a constraint or a `require` rules out values: an
 * error in the model is a failure, and a limit is left in the sample that is drawn. */

/* The input `number`, in its try 0. Later tries are stand-ins for one that cannot be used, and
 * after PB_LIKE_TRIES they get smaller. Two numbers may give the same input. */
bool pb_generator_draw(pb_sample *sample, bool *found, const pb_generator *generator, size_t number,
                       size_t try, pb_context *ctx);

/* Goes through the inputs 0..count-1, with another in place of each that would repeat. All zeros
 * is the start, and `seen` is to be cleared. */
typedef struct {
    size_t next;     /* the number of the input after the one just found */
    unsigned misses; /* numbers in a row that gave nothing new */
    unsigned try;    /* in which the last input was found */
    pb_keys seen;
} pb_sample_cursor;

/* Finds nothing after the last, which comes early if the problem has too few inputs. */
bool pb_generator_next(pb_sample *sample, bool *found, pb_sample_cursor *cursor,
                       const pb_generator *generator, pb_context *ctx);

/* The valid input nearest to the tape: values are moved into their ranges, those that are missing
 * are as near 0 as can be, and those left over are dropped. Finds none if a `require` fails or
 * a limit is met. */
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
