/* Meets by trial the `require`s that the outline does not cover. After a failure the last lines are
 * drawn again, since a requirement usually follows the line that it is about; when that stops
 * helping, all is begun again with other styles and another growth. A large input keeps its sizes
 * for as long as that is affordable. */
#include <string.h>

#include "judge/inputs/candidate.h"
#include "judge/inputs/generator.h"

enum {
    SEARCH_WORK = 300000000,
    LARGE_WORK = 1000000000, /* besides, for a large input */
    MOST_ATTEMPTS = 20000,
    ATTEMPT_OVERHEAD = 2000,
    MODEST_GROWTH = PB_FULL_GROWTH / 8,
    VALUE_STEPS = 100,       /* to make one up */
    LARGE_STARTS = 400,      /* at one growth */
    CASE_ATTEMPTS = 40,      /* after which the cases that are valid are repeated */
    SEARCH_PART = 4,         /* of an allowance is what one search may take */
    PATIENCE = 16,           /* attempts in a row that get no further */
    COSTLY_START = 10000000, /* work after which the next start is smaller */
};

typedef struct {
    pb_sample *sample;
    const pb_sampler_recipe *recipe;
    pb_context *owner; /* of the sample */
} sampling;

static bool run_sampler(void *data, pb_context *side)
{
    const sampling *s = data;
    pb_sample made = pb_sample_empty(side);
    bool ok = pb_sampler_run(&made, s->recipe, side);
    pb_sample_copy(s->sample, &made, s->owner);
    pb_sample_clear(&made, side);
    return ok;
}

bool pb_generator_try(pb_generator_attempt *attempt, pb_sample *sample,
                      const pb_generator *generator, const pb_sampler_recipe *recipe,
                      pb_context *ctx)
{
    pb_context side;
    pb_sample_reset(sample, 0, ctx);
    pb_budget budget = generator->budget;
    if (generator->options.allowance)
        budget.work = PB_MIN(budget.work, *generator->options.allowance);
    pb_budget_run(&side, budget, run_sampler, &(sampling){sample, recipe, ctx}, ctx);
    attempt->failure = side.failure;
    attempt->work = pb_generator_cost(generator, &side) + VALUE_STEPS * sample->tape.count;
    pb_generator_pay(generator, attempt->work + ATTEMPT_OVERHEAD);
    memcpy(attempt->message, side.message, strlen(side.message) + 1);
    /* An end mark is only a guess, which no constraint holds. */
    bool skips_errors = recipe->only_mark || generator->options.skips_errors;
    bool is_invalid =
        side.failure == PB_BAD_INPUT || (skips_errors && side.failure == PB_BAD_MODEL);
    if (pb_budget_is_passed(side.failure) && !recipe->only_mark) {
        attempt->failure = PB_NO_FAILURE;
        sample->limit = side.failure;
        pb_text_add(&sample->limit_message, side.message);
    } else if (side.failure && !is_invalid && !pb_budget_is_passed(side.failure)) {
        pb_candidate faulty = pb_candidate_of(sample, 0);
        pb_candidate_fail(&faulty, &side, ctx);
    }
    pb_context_clear(&side);
    return !pb_failed(ctx);
}

static void drop_lines(pb_tape *tape, size_t lines)
{
    size_t count = tape->count;
    while (count > 0 && lines > 0)
        lines -= tape->items[--count].starts_line;
    pb_tape_truncate(tape, count);
}

typedef struct {
    pb_stylist stylist;
    pb_sample kept; /* its tape is the start of the next attempt */
    pb_design design;
    unsigned ceiling;
    size_t starts, furthest, setbacks;
    uint64_t start_work;
    uint64_t large_work; /* that is left for the design's growth */
} search;

static void start_again(search *s)
{
    enum { FAITHFUL_STARTS = 4, WIDENING = 16 };
    if (s->start_work > COSTLY_START)
        s->design.growth = s->ceiling = s->design.growth * 3 / 4;
    pb_design design = s->design;
    if (++s->starts > FAITHFUL_STARTS) {
        size_t widest = PB_MIN(design.growth + WIDENING * s->starts, s->ceiling);
        design.growth = (unsigned)pb_random_below(&s->stylist.random, widest + 1);
        design.variant = SIZE_MAX;
    }
    design.setbacks = (unsigned)s->starts;
    pb_stylist_deal(&s->stylist, design);
    pb_tape_truncate(&s->kept.tape, 0);
    s->furthest = s->setbacks = s->start_work = 0;
}

static void step_back(search *s, pb_sample *failed)
{
    s->setbacks = failed->tape.count > s->furthest ? 0 : s->setbacks + 1;
    s->furthest = PB_MAX(s->furthest, failed->tape.count);
    if (s->setbacks > PATIENCE || s->start_work > COSTLY_START) {
        start_again(s);
        return;
    }
    pb_sample_swap(&s->kept, failed);
    drop_lines(&s->kept.tape, s->setbacks < PATIENCE / 2 ? 1 : 1 + s->setbacks - PATIENCE / 2);
}

static void start_large_again(search *s)
{
    bool is_spent = s->start_work > s->large_work;
    if (++s->design.setbacks > LARGE_STARTS || is_spent) {
        s->design.growth = s->design.growth * 3 / 4;
        s->design.setbacks = 0;
        s->design.keeps_cases = s->design.kind == PB_DESIGN_MANY_CASES;
        s->large_work = PB_MIN(s->large_work, SEARCH_WORK / 8);
        s->start_work = 0;
    }
    if (s->design.growth < PB_FULL_GROWTH / 3)
        s->design = (pb_design){PB_DESIGN_RANDOM, s->design.growth, .variant = SIZE_MAX};
    pb_stylist_deal(&s->stylist, s->design);
    pb_tape_truncate(&s->kept.tape, 0);
    s->setbacks = 0;
}

/* Until there are as many as the tape's first value says. */
static bool repeat_cases(pb_tape *tape, pb_context *ctx)
{
    uint32_t valid = tape->items[tape->count - 1].address.case_number;
    for (size_t i = 1; tape->count < PB_MOST_SAMPLE_VALUES; i++) {
        pb_tape_value value = tape->items[i];
        value.address.case_number += valid;
        if (fmpz_cmp_ui(&tape->items[0].value, value.address.case_number) < 0)
            break;
        if (!pb_tape_append(tape, &value, ctx))
            return false;
    }
    return true;
}

/* Each attempt reads all the cases again, so trial alone would not find thousands. */
static bool drop_case(search *s, pb_sample *failed, pb_context *ctx)
{
    pb_tape *tape = &s->kept.tape;
    pb_sample_swap(&s->kept, failed);
    size_t count = tape->count;
    while (count > 1 && tape->items[count - 1].address.case_number ==
                            tape->items[tape->count - 1].address.case_number)
        count--;
    pb_tape_truncate(tape, count);
    if (count <= 1 || s->setbacks > CASE_ATTEMPTS) {
        start_large_again(s);
        return true;
    }
    if (++s->setbacks < CASE_ATTEMPTS && s->start_work < s->large_work / 4)
        return true;
    s->setbacks = CASE_ATTEMPTS + 1;
    return repeat_cases(tape, ctx);
}

static bool recover(search *s, pb_sample *failed, pb_context *ctx)
{
    if (s->design.kind == PB_DESIGN_MANY_CASES)
        return drop_case(s, failed, ctx);
    if (pb_design_is_large(s->design)) {
        start_large_again(s);
        return true;
    }
    /* A corner has no other values to offer. */
    if (s->design.kind != PB_DESIGN_RANDOM) {
        s->design = (pb_design){PB_DESIGN_RANDOM, s->design.growth, .variant = SIZE_MAX};
        pb_stylist_deal(&s->stylist, s->design);
    }
    step_back(s, failed);
    return true;
}

typedef struct {
    pb_design design;
    const pb_style_aim *aim;
    pb_random random;
    size_t attempts;
} goal;

static bool look_for(pb_generator_attempt *last, pb_sample *sample, const pb_generator *generator,
                     goal g, pb_context *ctx)
{
    const uint64_t *allowance = generator->options.allowance;
    if (pb_generator_is_spent(generator)) {
        last->failure = PB_BAD_INPUT;
        last->work = 0;
        last->message[0] = '\0';
        return true;
    }
    search s = {.kept = pb_sample_empty(ctx),
                g.design,
                PB_FULL_GROWTH,
                .large_work = PB_MIN(generator->budget.work, LARGE_WORK)};
    pb_sampler_recipe recipe = pb_generator_recipe(generator);
    recipe.tape = &s.kept.tape;
    recipe.stylist = &s.stylist;
    bool ok = pb_stylist_init(&s.stylist, &generator->space, g.random, ctx);
    s.stylist.aim = g.aim;
    if (ok)
        pb_stylist_deal(&s.stylist, g.design);
    uint64_t work = 0, most = g.aim ? generator->budget.work : SEARCH_WORK;
    most += pb_design_is_large(g.design) ? s.large_work + SEARCH_WORK : 0;
    if (allowance)
        most = PB_MIN(most, *allowance / SEARCH_PART + 1);
    for (size_t i = 0; ok && i < g.attempts && work < most; i++) {
        ok = (i == 0 || recover(&s, sample, ctx)) &&
             pb_generator_try(last, sample, generator, &recipe, ctx);
        if (!ok)
            break;
        s.start_work += last->work;
        work += last->work + (g.aim || allowance ? ATTEMPT_OVERHEAD : 0);
        if (!last->failure)
            break;
    }
    sample->design = s.stylist.design;
    last->work = work;
    pb_stylist_clear(&s.stylist, ctx);
    pb_sample_clear(&s.kept, ctx);
    return ok;
}

bool pb_generator_search(pb_generator_attempt *last, pb_sample *sample,
                         const pb_generator *generator, pb_design design, pb_random random,
                         pb_context *ctx)
{
    return look_for(last, sample, generator, (goal){design, NULL, random, MOST_ATTEMPTS}, ctx);
}

bool pb_generator_aim(pb_generator_attempt *last, pb_sample *sample, const pb_generator *generator,
                      const pb_style_aim *aim, uint64_t number, uint64_t work, pb_context *ctx)
{
    pb_generator limited = *generator;
    limited.budget.work = work;
    pb_random random = pb_random_stream(generator->options.seed, number, UINT64_MAX - 1);
    pb_design design = {aim->exact && number % 2 ? PB_DESIGN_RANDOM : PB_DESIGN_MODEST,
                        MODEST_GROWTH, .variant = SIZE_MAX};
    return look_for(last, sample, &limited, (goal){design, aim, random, MOST_ATTEMPTS}, ctx);
}

bool pb_generator_find_bounds(pb_sample *sample, const pb_generator *generator, uint64_t work,
                              pb_context *ctx)
{
    pb_generator limited = *generator;
    limited.budget.work = work;
    pb_generator_attempt only;
    goal top = {.design = {PB_DESIGN_MAXIMUM, .growth = PB_FULL_GROWTH}, .attempts = 1};
    return look_for(&only, sample, &limited, top, ctx);
}
