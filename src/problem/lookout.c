#include "problem/lookout.h"

#include "endless/passenger.h"
#include "endless/pump.h"
#include "endless/walker.h"

/* Where one run can go through so many states, most states may be unlikely or alike. */
enum { LONG_RUN = 1 << 12 };

/* In steps: when to look, and what the look may cost. */
static const struct {
    uint64_t after, pumping, trying;
} LOOKS[] = {
    {4000000, 2400000, 0},
    {64000000, 16000000, 24000000},
    {500000000, 0, 120000000},
};

/* In steps: when to try a sweep, and by how much it may fall behind the explorer. */
static const struct {
    uint64_t after, head_start;
} SWEEPS[] = {{500000, 250000}, {64000000, 8000000}};

/* A sweep gets further in a step than the explorer, so its looks are this much further apart. */
enum { SWEEP_PACE = 8 };

typedef struct {
    pb_run *run;
    pb_solve_options options;
    size_t looks;
    pb_pump pump;
    pb_endless *endless;
    size_t sweeps;
    pb_swept *swept;
} watch;

static const char *find_obstacle(const watch *w)
{
    if (w->options.needs_chain)
        return "this needs the whole chain";
    return w->options.route == PB_ROUTE_GENERAL ? "the general engine needs them all"
                                                : pb_endless_obstacle(w->run->program);
}

bool pb_rehearse(const pb_run *run, pb_source source, pb_asker asker,
                 const pb_form_override *override, pb_context *ctx)
{
    pb_printout printout;
    pb_text unseen = pb_text_empty(ctx);
    pb_form form;
    pb_form_init(&form);
    bool ok =
        pb_printout_init(&printout, source, ctx) && pb_run_output(&printout, run, asker, NULL, ctx);
    if (ok && override)
        pb_form_override_apply(&form, &printout.form, override);
    ok = ok && pb_printout_write(&unseen, &printout, override ? &form : &printout.form, ctx);
    pb_form_clear(&form);
    pb_text_clear(&unseen);
    pb_printout_clear(&printout, ctx);
    return ok;
}

/* Keeps the source only if it has the answers. That a query has no value is a failure. */
static bool try_options(watch *w, pb_endless_options options, uint64_t work, pb_context *ctx)
{
    pb_limits outer = pb_narrow_limits(ctx, UINT64_MAX, work);
    w->endless = pb_endless_new(w->run, options, ctx);
    if (w->endless && !(pb_rehearse(w->run, pb_endless_source(w->endless),
                                    pb_endless_asker(w->endless), w->options.form, ctx) &&
                        pb_endless_has_answered(w->endless))) {
        pb_endless_source(w->endless).methods->destroy(w->endless, ctx);
        w->endless = NULL;
    }
    return pb_widen_limits(outer, ctx);
}

static bool try_source(watch *w, uint64_t work, pb_context *ctx)
{
    pb_endless_options options = {0, w->pump.longest_run < LONG_RUN, .limits = ctx->limits};
    bool is_promising = work && !find_obstacle(w);
    if (is_promising && options.is_only_exact &&
        !pb_has_passenger(&is_promising, w->run->program, ctx))
        return false;
    return !is_promising || try_options(w, options, work, ctx);
}

static bool open_endless(watch *w, pb_context *ctx)
{
    w->endless =
        pb_endless_new(w->run, (pb_endless_options){w->pump.unbounded, .limits = ctx->limits}, ctx);
    return w->endless != NULL;
}

static bool goes_on(watch *w, size_t number, pb_context *ctx)
{
    bool is_of_use =
        pb_has_open_loop(w->run->program) || (LOOKS[number].trying && !find_obstacle(w));
    if (is_of_use && LOOKS[number].pumping &&
        !pb_find_pump(&w->pump, w->run, LOOKS[number].pumping, ctx))
        return false;
    /* A caller that names no form may want any, and a finite chain gives them all. */
    if (!w->pump.unbounded)
        return !w->options.form || (try_source(w, LOOKS[number].trying, ctx) && !w->endless);
    if (!find_obstacle(w))
        open_endless(w, ctx);
    else
        pb_record_failure(ctx, PB_LIMIT_STATES, "the states never run out, and %s",
                          find_obstacle(w));
    return false;
}

static uint64_t next_look(const watch *w)
{
    return w->looks < PB_COUNT(LOOKS) ? LOOKS[w->looks].after : UINT64_MAX;
}

/* A look in vain is not counted, so a chain takes the same work whenever its looks fall. */
static bool look(watch *w, pb_context *ctx)
{
    uint64_t work = ctx->work;
    if (!goes_on(w, w->looks++, ctx))
        return false;
    ctx->work = work;
    return true;
}

static uint64_t next_look_in_sweep(const watch *w)
{
    return PB_MIN(next_look(w), UINT64_MAX / SWEEP_PACE) * SWEEP_PACE;
}

static bool look_in_sweep(uint64_t *next, void *data, pb_context *ctx)
{
    bool ok = look(data, ctx);
    *next = next_look_in_sweep(data);
    return ok;
}

static uint64_t next_sweep(const watch *w)
{
    bool may_sweep = w->options.form && !w->options.needs_chain &&
                     w->options.sweeps != PB_SWEEP_NEVER && w->sweeps < PB_COUNT(SWEEPS);
    return may_sweep ? SWEEPS[w->sweeps].after : UINT64_MAX;
}

/* True if the explorer is to go on. It could not get through more states than a sweep, nor through
 * much work in fewer steps. */
static bool sweep_in_vain(watch *w, pb_context *ctx)
{
    uint64_t work = ctx->work, head_start = SWEEPS[w->sweeps++].head_start;
    pb_lookout lookout = {look_in_sweep, w, next_look_in_sweep(w)};
    w->swept =
        pb_swept_open(w->run, w->options.form,
                      w->options.sweeps == PB_SWEEP_ALWAYS ? INT64_MAX : head_start, lookout, ctx);
    pb_recover(ctx, PB_LIMIT_MEMORY);
    if (ctx->work - work < 16 * head_start)
        pb_recover(ctx, PB_LIMIT_WORK);
    if (w->swept || w->endless || pb_failed(ctx))
        return false;
    ctx->work = work;
    return true;
}

static bool look_in_chain(uint64_t *next, void *data, pb_context *ctx)
{
    watch *w = data;
    /* An endless process may fill the memory before a sweep stops for its first look. */
    bool sweeps = w->looks > 0 && next_sweep(w) < next_look(w);
    bool ok = sweeps ? sweep_in_vain(w, ctx) : look(w, ctx);
    *next = PB_MIN(next_sweep(w), next_look(w));
    return ok;
}

/* A sweep holds fewer states. If it does not get through, the failure stands. */
static void sweep_after_failure(watch *w, pb_context *ctx)
{
    pb_failure failure = ctx->failure;
    char message[PB_MESSAGE_SIZE];
    memcpy(message, ctx->message, sizeof message);
    pb_recover(ctx, failure);
    sweep_in_vain(w, ctx);
    if (w->swept || w->endless)
        return;
    pb_recover(ctx, PB_LIMIT_STATES);
    pb_recover(ctx, PB_LIMIT_WORK);
    pb_record_failure(ctx, failure, "%s", message);
}

/* After the states or the memory have run out. If nothing helps, that failure stands. */
static void look_again(watch *w, pb_context *ctx)
{
    pb_failure failure = ctx->failure;
    char message[PB_MESSAGE_SIZE];
    memcpy(message, ctx->message, sizeof message);
    pb_recover(ctx, failure);
    pb_exploration_clear(&w->run->exploration, ctx);
    uint64_t pumping = LOOKS[w->looks > 0].pumping;
    if ((w->looks > 1 || pb_find_pump(&w->pump, w->run, pumping, ctx)) &&
        (w->pump.unbounded ? open_endless(w, ctx)
                           : try_source(w, PB_MAX(ctx->work / 2, LOOKS[1].trying), ctx)) &&
        !w->endless)
        pb_record_failure(ctx, failure, "%s", message);
}

static bool has_run_out(const pb_context *ctx)
{
    return ctx->failure == PB_LIMIT_STATES || ctx->failure == PB_LIMIT_MEMORY;
}

static bool explore(watch *w, pb_context *ctx)
{
    w->run->lookout = (pb_lookout){look_in_chain, w, PB_MIN(next_sweep(w), next_look(w))};
    bool is_explored = pb_run_explore(w->run, ctx);
    w->run->lookout = (pb_lookout){0};
    if (has_run_out(ctx) && !w->sweeps && !w->pump.unbounded && next_sweep(w) != UINT64_MAX)
        sweep_after_failure(w, ctx);
    if (has_run_out(ctx) && !w->pump.unbounded && !find_obstacle(w))
        look_again(w, ctx);
    return is_explored;
}

bool pb_explore_with_lookout(pb_endless **endless, pb_swept **swept, pb_run *run,
                             pb_solve_options options, pb_context *ctx)
{
    watch w = {run, options, .looks = 0};
    bool draws = pb_is_at_draw(run->program, (pb_key){run->start.items, run->start.count});
    bool sweeps_first = draws && options.sweeps == PB_SWEEP_ALWAYS && next_sweep(&w) != UINT64_MAX;
    bool is_explored = (!sweeps_first || sweep_in_vain(&w, ctx)) &&
                       (draws ? explore(&w, ctx) : pb_run_explore(run, ctx));
    if (w.endless)
        pb_exploration_clear(&run->exploration, ctx);
    *endless = w.endless;
    *swept = w.swept;
    return is_explored || w.endless || w.swept;
}

bool pb_look_ahead(pb_endless **endless, pb_run *run, pb_solve_options options, pb_context *ctx)
{
    watch w = {run, options, .looks = 1};
    bool looks = pb_is_at_draw(run->program, (pb_key){run->start.items, run->start.count}) &&
                 pb_has_open_loop(run->program) && !find_obstacle(&w);
    while (looks && w.looks < PB_COUNT(LOOKS))
        looks = look(&w, ctx);
    *endless = w.endless;
    return !pb_failed(ctx);
}

/* With an open loop, what steers may be endless too, though no pump shows it. */
bool pb_try_moments(pb_endless **endless, pb_run *run, pb_register passenger,
                    pb_solve_options options, pb_context *ctx)
{
    enum { SHARE = 8, OPEN_LOOP_SHARE = 25 };
    watch w = {run, options, .looks = 0};
    bool is_open = pb_has_open_loop(run->program);
    bool ok = !is_open || pb_find_pump(&w.pump, run, LOOKS[1].pumping, ctx);
    if (ok && !w.pump.unbounded && !find_obstacle(&w))
        ok = try_options(&w, (pb_endless_options){0, true, ctx->limits, passenger},
                         ctx->limits.work / (is_open ? OPEN_LOOP_SHARE : SHARE), ctx);
    *endless = w.endless;
    return ok;
}
