/* Every step edits a copy of the tape, and the generator makes the nearest valid input of that. */
#include "judge/inputs/shrink.h"

#include "judge/inputs/contraction.h"
#include "judge/inputs/generator.h"

enum {
    MOST_REPLAYED_VALUES = 50000000,
    MOST_PAIRED_VALUES = 40,
    SMALL_VALUES = 4, /* a fault may come and go as a value falls, so these are all tried */
    NEIGHBOURS = 200,
};

typedef struct {
    const pb_generator *generator;
    pb_shrink_test *test;
    void *data;
    pb_context *ctx;
    pb_sample *best, draft, candidate;
    pb_keys seen;
    size_t tests, replayed, improvements;
    bool stopped; /* also by a failure */
} shrinker;

/* These return whether the best has changed. */

static bool offer_candidate(shrinker *s)
{
    bool is_new = false;
    if (pb_sample_compare(&s->candidate, s->best) >= 0 ||
        !pb_sample_remember(&is_new, &s->seen, &s->candidate, s->ctx) || !is_new)
        return false;
    pb_candidate offered = pb_candidate_of(&s->candidate, s->tests);
    s->stopped = s->tests++ == PB_MOST_SHRINK_TESTS || !s->test(&offered, s->data, s->ctx) ||
                 offered.outcome == PB_CANDIDATE_STOP;
    if (offered.outcome != PB_CANDIDATE_FAILS)
        return false;
    pb_sample_swap(s->best, &s->candidate);
    s->improvements++;
    return true;
}

static bool offer_draft(shrinker *s)
{
    bool found = false;
    return pb_generator_replay(&s->candidate, &found, s->generator, &s->draft.tape, s->ctx) &&
           found && offer_candidate(s);
}

static bool may_go_on(shrinker *s)
{
    s->replayed += s->best->tape.count;
    s->stopped = s->stopped || s->replayed > MOST_REPLAYED_VALUES || !pb_spend(s->ctx, 0);
    return !s->stopped;
}

static bool begin_draft(shrinker *s)
{
    return may_go_on(s) && pb_sample_copy(&s->draft, s->best, s->ctx);
}

static fmpz *value_at(const pb_sample *sample, size_t index)
{
    return &sample->tape.items[index].value;
}

static void move_to_zero(fmpz_t value, const fmpz_t step)
{
    if (fmpz_cmpabs(value, step) <= 0)
        fmpz_zero(value);
    else
        (fmpz_sgn(value) > 0 ? fmpz_sub : fmpz_add)(value, value, step);
}

static bool try_step(shrinker *s, size_t one, size_t other, const fmpz_t step)
{
    if (other >= s->best->tape.count || fmpz_is_zero(value_at(s->best, one)) || !begin_draft(s))
        return false;
    move_to_zero(value_at(&s->draft, one), step);
    if (other != one)
        move_to_zero(value_at(&s->draft, other), step);
    return offer_draft(s);
}

/* By steps that halve, which finds a threshold as bisection does. `one` is not after `other`. */
static void lower_together(shrinker *s, size_t one, size_t other)
{
    const fmpz *first = value_at(s->best, one), *second = value_at(s->best, other);
    flint_bitcnt_t bits = PB_MIN(fmpz_bits(first), fmpz_bits(second));
    fmpz_t step;
    fmpz_init(step);
    while (bits-- > 0 && !s->stopped) {
        fmpz_one(step);
        fmpz_mul_2exp(step, step, bits);
        try_step(s, one, other, step);
    }
    fmpz_clear(step);
}

static bool try_small_values(shrinker *s, size_t index)
{
    for (slong small = 0; small < SMALL_VALUES; small++) {
        if (fmpz_cmpabs(value_at(s->best, index), &small) <= 0 || !begin_draft(s))
            return false;
        fmpz *value = value_at(&s->draft, index);
        fmpz_set_si(value, fmpz_sgn(value) * small);
        if (offer_draft(s))
            return true;
    }
    return false;
}

static void lower_each(shrinker *s, size_t most)
{
    for (size_t i = 0; i < PB_MIN(s->best->tape.count, most) && !s->stopped; i++)
        if (!try_small_values(s, i))
            lower_together(s, i, i);
}

/* Sizes come first, and every later step is cheaper once they are small. But a graph is no longer
 * valid if the number of its vertices just falls. */
static void lower_head(shrinker *s)
{
    enum { HEAD = 4 };
    const pb_input_outline *outline = &s->generator->space.outline;
    for (size_t i = 0; i < outline->channel_count; i++)
        if (outline->channels[i].edge.is_first)
            return;
    lower_each(s, HEAD);
}

static void lower_all(shrinker *s)
{
    lower_each(s, SIZE_MAX);
}

/* For faults that need two values to stay equal, or a fixed distance apart. */
static void lower_pairs(shrinker *s)
{
    const pb_tape *tape = &s->best->tape;
    for (size_t other = 1; tape->count <= MOST_PAIRED_VALUES && other < tape->count; other++)
        for (size_t one = 0; one < other && other < tape->count; one++)
            lower_together(s, one, other);
}

static bool try_stretch(shrinker *s, size_t first, size_t length, bool halves)
{
    if (!begin_draft(s))
        return false;
    for (size_t i = first; i < PB_MIN(first + length, s->draft.tape.count); i++) {
        fmpz *value = value_at(&s->draft, i);
        if (halves)
            fmpz_tdiv_q_2exp(value, value, 1);
        else
            fmpz_zero(value);
    }
    return offer_draft(s);
}

/* Stretches are counted from the end, so that the first of them spare the sizes at the start. */
static void lower_stretches(shrinker *s)
{
    enum { MOST_STRETCHES = 32 };
    size_t count = s->best->tape.count;
    for (size_t length = count; length > 1 && length * MOST_STRETCHES >= count; length /= 2) {
        for (size_t end = count; end > 0; end -= PB_MIN(end, length)) {
            size_t first = end - PB_MIN(end, length);
            if (!try_stretch(s, first, end - first, false))
                while (try_stretch(s, first, end - first, true))
                    continue;
        }
    }
}

static bool try_removal(shrinker *s, pb_removal removal)
{
    const pb_input_outline *outline = &s->generator->space.outline;
    pb_tape *tape = &s->draft.tape;
    for (removal.what = 0; removal.what < PB_REMOVAL_KINDS; removal.what++) {
        bool applies = false;
        if (begin_draft(s) &&
            (removal.what < PB_REMOVE_CASES
                 ? pb_tape_contract(&applies, tape, removal, outline, s->ctx)
                 : pb_tape_remove(&applies, tape, removal, outline->channel_count, s->ctx)) &&
            applies && offer_draft(s))
            return true;
    }
    return false;
}

/* 0 if the value is too large or too small to count anything that could be removed. */
static size_t as_count(const pb_tape *tape, size_t index)
{
    const fmpz *value = index < tape->count ? &tape->items[index].value : NULL;
    return value && fmpz_cmp_ui(value, 2) >= 0 && fmpz_cmp_ui(value, tape->count) <= 0
               ? fmpz_get_ui(value)
               : 0;
}

/* Lowering a count drops the last items. This drops the others. */
static void remove_items(shrinker *s)
{
    const pb_tape *tape = &s->best->tape;
    for (size_t i = 0; i < tape->count && !s->stopped; i++) {
        const pb_tape_address at = tape->items[i].address;
        const pb_outline_channel *channel = &s->generator->space.outline.channels[at.channel];
        if (at.row > 0 || channel->edge.partner != PB_NO_CHANNEL)
            continue;
        pb_removal removal = {.counter = i};
        for (removal.length = as_count(tape, i) / 2; removal.length > 0; removal.length /= 2)
            for (removal.first = 0;
                 removal.first + removal.length <= as_count(tape, i) && !s->stopped;)
                removal.first += try_removal(s, removal) ? 0 : removal.length;
    }
}

/* These also trade one value against another. */
static void try_neighbours(shrinker *s)
{
    size_t before = s->improvements;
    for (uint64_t i = 0; i < NEIGHBOURS && s->improvements == before && may_go_on(s); i++) {
        bool found = false;
        if (pb_generator_neighbour(&s->candidate, &found, s->generator, s->best, i, s->ctx) &&
            found)
            offer_candidate(s);
    }
}

bool pb_shrink(pb_sample *sample, bool *is_minimal, const pb_generator *generator,
               pb_shrink_test *test, void *data, pb_context *ctx)
{
    static void (*const passes[])(shrinker *) = {lower_head, remove_items, lower_stretches,
                                                 lower_all,  lower_pairs,  try_neighbours};
    shrinker s = {.generator = generator,
                  .test = test,
                  .data = data,
                  .ctx = ctx,
                  .best = sample,
                  .draft = pb_sample_empty(ctx),
                  .candidate = pb_sample_empty(ctx)};
    for (size_t pass = 0, idle = 0; idle < PB_COUNT(passes) && may_go_on(&s); pass++) {
        size_t before = s.improvements;
        passes[pass % PB_COUNT(passes)](&s);
        idle = s.improvements == before ? idle + 1 : 0;
    }
    *is_minimal = !s.stopped;
    pb_sample_clear(&s.draft, ctx);
    pb_sample_clear(&s.candidate, ctx);
    pb_keys_clear(&s.seen, ctx);
    return !pb_failed(ctx);
}
