#include "endless/narrow.h"

enum {
    /* Of the limits. With the default ones, a hopeless model is refused within seconds. */
    WORK_SHARE = 25,
    STATES_SHARE = 20,
    SEARCH_SHARE = 160,
    FEWEST_STATES = 1000,

    /* Beyond so many edges each bit is dear, and most callers ask for more than they need. The
     * first enclosure then has some bits fewer than were asked for, and each later one that many
     * more. */
    CHEAP_EDGES = 100000,
    SAVED_BITS = 7,

    GUARD_BITS = 24,
    SPARE_BITS = 2,          /* aimed for, so that the next enclosure is likely the last */
    BARRIERS_AFTER = 1000,   /* edges, if the doubt then still shrinks by less than */
    LEAST_PROGRESS_BITS = 2, /* in a round */
    NO_DOUBT = -(1 << 14),
};

bool pb_narrower_init(pb_narrower *n, const pb_run *run, pb_limits limits, pb_context *ctx)
{
    *n = (pb_narrower){
        .work = limits.work / WORK_SHARE,
        .most_states = PB_MAX(limits.states / STATES_SHARE, PB_MIN(limits.states, FEWEST_STATES))};
    n->most_states = PB_MIN(n->most_states, INT32_MAX / 2);
    return pb_bracket_init(&n->bracket, run, limits.work / SEARCH_SHARE, ctx);
}

void pb_narrower_clear(pb_narrower *n)
{
    pb_bracket_clear(&n->bracket);
}

bool pb_narrower_prepare(pb_knowledge *known, pb_narrower *n, const pb_open_question *question)
{
    pb_remainder *r = &n->bracket.remainder;
    n->question = question;
    pb_prefix_set_doubt(&n->bracket.prefix, NULL, NULL);
    bool ok = pb_remainder_ask(&known->obstacle, r, question);
    known->culprit =
        (size_t)r->growth.culprit < r->run->program->registers.count ? r->growth.culprit : 0;
    return ok;
}

static bool find_doubt(float *doubt, void *data, pb_key state)
{
    pb_narrower *n = data;
    pb_remainder *r = &n->bracket.remainder;
    unsigned events[2];
    slong most = NO_DOUBT;
    pb_bracket_list_events(events, &n->bracket, n->question);
    if (!pb_remainder_locate(r, state))
        return false;
    for (size_t i = 0; i < PB_COUNT(events) && events[i]; i++) {
        slong success = pb_remainder_bound_chance(r, events[i]);
        most = PB_MAX(most, PB_MIN(success, pb_remainder_bound_failure(r, events[i])));
    }
    *doubt = (float)most;
    return true;
}

static bool raise_barriers(pb_knowledge *known, pb_narrower *n)
{
    unsigned events[2];
    pb_bracket_list_events(events, &n->bracket, n->question);
    known->has_barriers = n->has_barriers = true;
    pb_prefix_set_doubt(&n->bracket.prefix, find_doubt, n);
    return pb_remainder_find_barriers(&n->bracket.remainder, n->question, events, PB_COUNT(events));
}

/* The bits that the radius has yet to lose. Rounding errors are the caller's to mend, by asking for
 * more bits. */
static double find_shortfall(const arb_t ball, const mag_t doubt, slong bits)
{
    if (mag_cmp_2exp_si(doubt, -2 * (bits + GUARD_BITS)) <= 0)
        return 0;
    if (!arb_is_finite(ball))
        return (double)bits;
    slong size = PB_MAX(0, arf_abs_bound_lt_2exp_si(arb_midref(ball)) - 1);
    return mag_get_d_log2_approx(arb_radref(ball)) + (double)(bits - size);
}

/* `has_grown` is false once a limit is met. Each round's enclosure costs about as much as the
 * exploring, or more, so a round is begun only with twice the last one's work in hand. */
static bool grow(bool *has_grown, pb_narrower *n, double bits, uint64_t last_work)
{
    pb_bracket *b = &n->bracket;
    size_t before = b->prefix.explored;
    n->limit = b->prefix.states.count >= n->most_states ? "--max-states" : "--max-work";
    *has_grown = b->prefix.states.count < n->most_states && n->work / 2 > last_work;
    if (!*has_grown)
        return true;
    pb_limits outer = pb_narrow_limits(b->ctx, UINT64_MAX, n->work / 2);
    bool ok =
        pb_bracket_grow(b, bits + SPARE_BITS, n->most_states) || b->ctx->failure == PB_LIMIT_WORK;
    *has_grown = b->prefix.explored > before;
    if (ok)
        return pb_widen_limits(outer, b->ctx);
    b->ctx->limits = outer;
    return false;
}

/* An enclosure that would take far more than is left is given up, and the last one stands. */
static bool enclose(bool *is_done, pb_knowledge *known, mag_t doubt, pb_narrower *n, slong bits)
{
    pb_bracket *b = &n->bracket;
    pb_limits outer = pb_narrow_limits(b->ctx, UINT64_MAX, known->aim ? 2 * n->work : UINT64_MAX);
    arb_t ball;
    arb_init(ball);
    *is_done = pb_bracket_enclose(ball, doubt, b, n->question, bits + GUARD_BITS);
    if (*is_done) {
        arb_swap(known->ball, ball);
        known->aim = bits;
    } else {
        pb_engine_free(b->engine, b->ctx);
        b->engine = NULL;
    }
    arb_clear(ball);
    return pb_widen_limits(outer, b->ctx);
}

/* `earlier` is the doubt of the round before, and becomes this one's. */
static bool is_stalled(mag_t earlier, const mag_t doubt, const pb_narrower *n)
{
    mag_mul_2exp_si(earlier, earlier, -LEAST_PROGRESS_BITS);
    bool is_slow = mag_cmp(doubt, earlier) > 0;
    mag_set(earlier, doubt);
    return is_slow && n->bracket.prefix.chain.targets.count >= BARRIERS_AFTER;
}

bool pb_narrow(pb_knowledge *known, pb_narrower *n, const pb_open_question *question, slong bits)
{
    pb_context *ctx = n->bracket.ctx;
    bool ok = pb_narrower_prepare(known, n, question) &&
              (!known->has_barriers || raise_barriers(known, n));
    mag_t doubt, earlier;
    mag_init(doubt);
    mag_init(earlier);
    mag_set_ui(earlier, !n->has_barriers);
    uint64_t started = ctx->work;
    slong modest =
        PB_MIN(bits, known->aim ? known->aim + SAVED_BITS : PB_MAX(bits - SAVED_BITS, 1));
    for (bool goes_on = ok && !known->obstacle; goes_on;) {
        slong aim = n->bracket.prefix.chain.targets.count < CHEAP_EDGES ? bits : modest;
        ok = enclose(&goes_on, known, doubt, n, aim);
        known->bits = bits;
        double shortfall = ok && goes_on ? find_shortfall(known->ball, doubt, aim) : 1;
        uint64_t work = ctx->work - started;
        if (shortfall <= 0)
            break;
        n->work -= PB_MIN(n->work, work);
        started = ctx->work;
        bool has_stalled = is_stalled(earlier, doubt, n);
        bool may_raise = question->statistic == PB_PROBABILITY && !known->has_barriers;
        if (ok && goes_on && !(may_raise && has_stalled))
            ok = grow(&goes_on, n, shortfall, work);
        if (ok && may_raise && (has_stalled || !goes_on))
            goes_on = ok = raise_barriers(known, n);
        goes_on &= ok;
        if (!goes_on && !known->stuck_at)
            known->stuck_at = bits;
    }
    mag_clear(doubt);
    mag_clear(earlier);
    return ok;
}
