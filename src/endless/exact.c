#include "endless/exact.h"

bool pb_exact_search_init(pb_exact_search *s, const pb_run *run, pb_register passenger,
                          pb_context *ctx)
{
    *s = (pb_exact_search){run, passenger, .ctx = ctx};
    for (size_t i = 0; i < PB_CLASSINGS; i++)
        s->classings[i].wasted = PB_NEW(uint64_t, run->program->queries.count + 1, ctx);
    return !pb_failed(ctx);
}

static void drop_equations(pb_exact_search *s)
{
    if (s->equations.polys)
        pb_equations_clear(&s->equations);
    s->equations.polys = NULL;
}

static void close_classing(pb_classing *c)
{
    if (c->is_open)
        pb_outline_clear(&c->outline);
    c->is_open = false;
}

void pb_exact_search_clear(pb_exact_search *s)
{
    drop_equations(s);
    for (size_t i = 0; i < PB_CLASSINGS; i++) {
        close_classing(&s->classings[i]);
        pb_free(s->classings[i].wasted, s->ctx);
    }
}

static uint64_t wasted_work(const pb_exact_search *s, uint64_t work)
{
    return s->ctx->failure == PB_LIMIT_SIZE ? UINT64_MAX : work;
}

/* Within an attempt with this much work. */
static bool open_classing(pb_exact_search *s, pb_classing *c, uint64_t work)
{
    pb_outline *o = &c->outline;
    if (c->is_open)
        return true;
    c->is_open = true;
    bool ok = pb_outline_init(o, s->run, PB_PATH_DECIDED, s->ctx);
    o->classes.may_slide = c != s->classings;
    ok = ok && (!s->passenger || pb_classes_carry(&o->classes, s->passenger)) &&
         pb_outline_build(o) && pb_outline_has_trap(&s->may_never_end, o);
    s->could_slide |= o->classes.could_slide;
    if (!ok) {
        c->failed_work = wasted_work(s, work);
        close_classing(c);
    }
    return ok;
}

bool pb_exact_search_look_ahead(pb_exact_search *s, uint64_t work)
{
    pb_limits outer = pb_narrow_limits(s->ctx, UINT64_MAX, work);
    open_classing(s, s->classings, work);
    return pb_widen_limits(outer, s->ctx);
}

/* Rules that one question has driven too far would spoil the outline for the next. */
static bool try_classing(bool *is_found, pb_exact_search *s, pb_classing *c,
                         const pb_open_question *question, uint64_t work)
{
    uint64_t *wasted = &c->wasted[question->code - s->run->program->queries.items];
    if (work <= c->failed_work || work <= *wasted)
        return true;
    pb_limits outer = pb_narrow_limits(s->ctx, UINT64_MAX, work);
    if (!open_classing(s, c, work))
        return pb_widen_limits(outer, s->ctx);
    s->equations.polys = pb_outline_polys(&c->outline);
    bool is_set_up = pb_moments_set_up(is_found, &s->equations, &c->outline, question);
    s->could_slide |= c->outline.classes.could_slide;
    s->has_diverged |= is_set_up && !*is_found;
    s->locations = c->outline.locations.count - PB_AT_DRAW;
    *is_found &= is_set_up;
    if (!*is_found)
        drop_equations(s);
    if (!is_set_up) {
        *wasted = wasted_work(s, work);
        close_classing(c);
    }
    return pb_widen_limits(outer, s->ctx);
}

bool pb_exact_search_try(bool *is_found, pb_exact_search *s, const pb_open_question *question,
                         uint64_t work)
{
    drop_equations(s);
    *is_found = s->has_diverged = false;
    return try_classing(is_found, s, &s->classings[0], question, work) &&
           (*is_found || !s->could_slide ||
            try_classing(is_found, s, &s->classings[1], question, work));
}
