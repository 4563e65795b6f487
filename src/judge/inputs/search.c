/* Meets a model's `require`s by trial. After a failure the last lines are drawn again, since a
 * requirement usually follows the line that it is about; when that stops helping, all is begun
 * again with other styles and another growth. */
#include <string.h>

#include "judge/inputs/generator.h"

enum {
    ATTEMPT_WORK = 1000000000,
    SEARCH_WORK = 300000000,
    MOST_ATTEMPTS = 20000,
    PATIENCE = 16,           /* attempts in a row that get no further */
    COSTLY_START = 10000000, /* work after which the next start is smaller */
};

bool pb_attempt_invention(pb_attempt *attempt, pb_sample *sample, const pb_invention *invention,
                          pb_context *ctx)
{
    /* Limits on solving must not change which inputs a seed gives. */
    pb_context side;
    pb_context_init_within(&side, ctx, 0, 0);
    side.limits.work = ATTEMPT_WORK;
    pb_sample made = pb_sample_empty(&side);
    pb_invent(&made, invention, &side);
    attempt->failure = side.failure;
    attempt->work = side.work + made.tape.count;
    memcpy(attempt->message, side.message, strlen(side.message) + 1);
    bool ok = side.failure == PB_INTERNAL || side.failure >= PB_LIMIT_MEMORY
                  ? PB_FAIL(ctx, side.failure, "%s", side.message)
                  : pb_sample_copy(sample, &made, ctx);
    pb_sample_clear(&made, &side);
    pb_context_clear(&side);
    return ok;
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
    unsigned growth, ceiling;
    size_t starts, furthest, setbacks;
    uint64_t start_work;
} search;

static void start_again(search *s, bool was_too_large)
{
    enum { FAITHFUL_STARTS = 4, WIDENING = 16 };
    if (was_too_large || s->start_work > COSTLY_START)
        s->growth = s->ceiling = s->growth * 3 / 4;
    unsigned growth = s->growth;
    if (++s->starts > FAITHFUL_STARTS) {
        size_t widest = PB_MIN(s->growth + WIDENING * s->starts, s->ceiling);
        growth = (unsigned)pb_random_below(&s->stylist.random, widest + 1);
    }
    pb_stylist_deal(&s->stylist, PB_SAMPLE_RANDOM, growth, s->starts % 2 == 0);
    pb_tape_truncate(&s->kept.tape, 0);
    s->furthest = s->setbacks = s->start_work = 0;
}

static void step_back(search *s, pb_sample *failed, const pb_attempt *attempt)
{
    s->start_work += attempt->work;
    s->setbacks = failed->tape.count > s->furthest ? 0 : s->setbacks + 1;
    s->furthest = PB_MAX(s->furthest, failed->tape.count);
    bool too_large = pb_is_limit(attempt->failure);
    if (too_large || s->setbacks > PATIENCE || s->start_work > COSTLY_START) {
        start_again(s, too_large);
        return;
    }
    pb_sample_swap(&s->kept, failed);
    drop_lines(&s->kept.tape, s->setbacks < PATIENCE / 2 ? 1 : 1 + s->setbacks - PATIENCE / 2);
}

bool pb_search_sample(pb_attempt *last, pb_sample *sample, const pb_generator *generator,
                      pb_sample_kind kind, unsigned growth, pb_random random, pb_context *ctx)
{
    search s = {.kept = pb_sample_empty(ctx), .growth = growth, .ceiling = PB_FULL_GROWTH};
    pb_invention invention = pb_plain_invention(generator);
    invention.tape = &s.kept.tape;
    invention.stylist = &s.stylist;
    bool ok = pb_stylist_init(&s.stylist, pb_channel_count(generator->program), random, ctx);
    if (ok)
        pb_stylist_deal(&s.stylist, kind, growth, false);
    uint64_t work = 0;
    for (int i = 0; ok && i < MOST_ATTEMPTS && work < SEARCH_WORK; i++) {
        ok = pb_attempt_invention(last, sample, &invention, ctx);
        if (!ok || !last->failure)
            break;
        work += pb_is_limit(last->failure) ? SEARCH_WORK / 8 : last->work;
        /* A corner has no other values to offer. */
        if (i == 0 && kind != PB_SAMPLE_RANDOM)
            pb_stylist_deal(&s.stylist, PB_SAMPLE_RANDOM, growth, false);
        step_back(&s, sample, last);
    }
    pb_stylist_clear(&s.stylist, ctx);
    pb_sample_clear(&s.kept, ctx);
    return ok;
}
