/* What the files behind generate.h share. */
#ifndef PB_JUDGE_INPUTS_GENERATOR_H
#define PB_JUDGE_INPUTS_GENERATOR_H

#include "judge/inputs/budget.h"
#include "judge/inputs/generate.h"
#include "judge/inputs/sampler.h"

struct pb_generator {
    const pb_program *program;
    pb_generator_options options;
    pb_input_space space;
    pb_sampler_mark mark;
    const pb_sample *chosen;
    size_t chosen_count;
    pb_budget budget; /* for one attempt. A copy of the generator may have another. */
};

static inline pb_sampler_recipe pb_generator_recipe(const pb_generator *generator)
{
    return (pb_sampler_recipe){.space = &generator->space,
                               .mark = &generator->mark,
                               .few_cases = generator->options.few_cases};
}

/* A job notices its limit late, which counts against an allowance. What is further past the limit
 * was only an estimate. */
static inline uint64_t pb_generator_cost(const pb_generator *generator, const pb_context *side)
{
    const uint64_t overrun = 1 << 22;
    return PB_MIN(side->work, side->limits.work + (generator->options.allowance ? overrun : 0));
}

static inline void pb_generator_pay(const pb_generator *generator, uint64_t work)
{
    uint64_t *allowance = generator->options.allowance;
    if (allowance)
        *allowance -= PB_MIN(*allowance, work);
}

static inline bool pb_generator_is_spent(const pb_generator *generator)
{
    return generator->options.allowance && !*generator->options.allowance;
}

/* Why an attempt gave no input. */
typedef struct {
    pb_failure failure; /* PB_NO_FAILURE if it gave one, even one that is cut short */
    uint64_t work;
    char message[PB_MESSAGE_SIZE];
} pb_generator_attempt;

/* Runs the sampler once. */
bool pb_generator_try(pb_generator_attempt *attempt, pb_sample *sample,
                      const pb_generator *generator, const pb_sampler_recipe *recipe,
                      pb_context *ctx);

/* What pb_generator_next draws for an input in one of its tries. */
bool pb_generator_redraw(pb_sample *sample, bool *found, const pb_generator *generator,
                         size_t number, size_t try, pb_context *ctx);

/* search.c. Looks for a valid input by this design, or a smaller one. `last` is its last attempt.
 */
bool pb_generator_search(pb_generator_attempt *last, pb_sample *sample,
                         const pb_generator *generator, pb_design design, pb_random random,
                         pb_context *ctx);

/* Likewise for one in which the aim's sizes are raised and the others small. It gives up after
 * `work`, and `last` has the work of all attempts. Each `number` gives another. */
bool pb_generator_aim(pb_generator_attempt *last, pb_sample *sample, const pb_generator *generator,
                      const pb_style_aim *aim, uint64_t number, uint64_t work, pb_context *ctx);

/* Takes every value at its maximum, for the sample's extents. It need not be valid. */
bool pb_generator_find_bounds(pb_sample *sample, const pb_generator *generator, uint64_t work,
                              pb_context *ctx);

#endif
