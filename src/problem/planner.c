#include "problem/planner.h"

#include <math.h>

#include "endless/passenger.h"
#include "problem/estimates.h"
#include "problem/lookout.h"
#include "problem/reduced/reduced.h"
#include "walk/source.h"

enum {
    SMALL_CHAIN_WORK = 1500000, /* a few milliseconds: such a chain is not worth reducing */
    MEDIUM_CHAIN_WORK = 16000000,
    MEDIUM_CHAIN_STATES = 250000,
    SMALL_COST = 27, /* the logarithm of what slices may cost, if a rewrite waits behind them */
    WALK_SHARE = 4,  /* of the work limit */
};

static bool match_built_in(size_t *quantity, void *self, const pb_query_description *query,
                           pb_context *ctx)
{
    const pb_route *route = self;
    const pb_built_in *built_in = route->built_in;
    pb_value index = built_in->index ? pb_query_parameter(query, built_in->index) : pb_small(1);
    *quantity = pb_is_small(index) ? (size_t)(pb_small_of(index) - 1) : SIZE_MAX;
    return (pb_query_is(query, PB_PROBABILITY, built_in->event) && *quantity < route->quantities) ||
           PB_FAIL(ctx, PB_INTERNAL, "the built-in %s has no answer to a query of its model",
                   built_in->name);
}

static bool open_built_in(pb_route *route, pb_context *ctx)
{
    pb_built_in_case opened = {0};
    if (!route->built_in->open(&opened, route->run, ctx)) {
        /* An unchecked input may be beyond its range. */
        route->has_declined = ctx->failure == PB_BAD_INPUT;
        return false;
    }
    route->source = opened.source;
    route->asker = (pb_asker){.match = match_built_in, .self = route};
    route->method = route->built_in->method;
    route->quantities = opened.quantities;
    route->may_never_end = opened.may_never_end;
    return true;
}

static bool ask_engine(void *engine, const pb_query *query, pb_context *ctx)
{
    return pb_engine_ask(engine, query, ctx);
}

static bool reject_discards(const pb_run *run, pb_context *ctx)
{
    const pb_program *program = run->program;
    uint32_t first = 0;
    while (program->code.items[first].operation != PB_OP_DISCARD)
        first++;
    pb_script_report(ctx, PB_NO_ANSWER, pb_model_script(program), pb_model_span(program, first),
                     "`observe` discards every run, so no query has a value");
    if (pb_model_cases(program) != PB_ONE_CASE)
        pb_extend_failure(ctx, "\n  in case %zu", run->number);
    return false;
}

static bool open_engine(pb_route *route, pb_context *ctx)
{
    pb_run *run = route->run;
    pb_note_groups(&route->findings, &run->prelude);
    route->has_decisions = run->exploration.chain.has_decisions;
    pb_engine *engine = pb_engine_new(&run->exploration.chain, ctx);
    if (!engine)
        return false;
    if (pb_engine_structure(engine)->always_discarded) {
        pb_engine_free(engine, ctx);
        return reject_discards(run, ctx);
    }
    route->source = pb_engine_source(engine);
    route->asker =
        (pb_asker){.ask = ask_engine, .self = engine, .adds_up = !route->options.needs_chain};
    route->engine = engine;
    route->may_never_end = pb_engine_structure(engine)->may_never_end;
    return true;
}

static bool open_endless(pb_route *route)
{
    route->name = "endless";
    route->summary = "classes of states, or the likeliest ones and a bound on the rest";
    route->source = pb_endless_source(route->endless);
    route->asker = pb_endless_asker(route->endless);
    return pb_endless_look_ahead(&route->may_never_end, route->endless);
}

static bool open_swept(pb_route *route, pb_context *ctx)
{
    pb_note_groups(&route->findings, &route->run->prelude);
    route->source = pb_swept_source(route->swept);
    route->asker = pb_swept_asker(route->swept);
    return pb_swept_keep_endings(route->swept, ctx);
}

static bool open_general(pb_route *route, pb_context *ctx)
{
    uint64_t before = ctx->work;
    bool ok = route->options.explore ? route->options.explore(route->run, ctx)
                                     : pb_explore_with_lookout(&route->endless, &route->swept,
                                                               route->run, route->options, ctx);
    route->precedent.was_swept = route->swept;
    if (route->swept)
        return open_swept(route, ctx);
    if (!route->endless)
        route->precedent.chain_work = PB_MAX(route->precedent.chain_work, ctx->work - before);
    return ok && (route->endless ? open_endless(route) : open_engine(route, ctx));
}

/* After a look that may have found a source. */
static bool open_if_found(pb_route *route)
{
    route->has_declined = !route->endless;
    return route->endless && open_endless(route);
}

static bool open_if_endless(pb_route *route, pb_context *ctx)
{
    return pb_look_ahead(&route->endless, route->run, route->options, ctx) && open_if_found(route);
}

static bool open_moments(pb_route *route, pb_context *ctx)
{
    return pb_try_moments(&route->endless, route->run, route->passenger, route->options, ctx) &&
           open_if_found(route);
}

static void forget_states(pb_run *run, pb_context *ctx)
{
    pb_exploration_clear(&run->exploration, ctx);
    run->exploration = (pb_exploration){0};
}

/* A class of states costs as much as hundreds of states that are swept. */
static bool open_medium_chain(pb_route *route, pb_context *ctx)
{
    pb_precedent precedent = route->precedent;
    pb_limits limits = pb_narrow_limits(ctx, MEDIUM_CHAIN_STATES, MEDIUM_CHAIN_WORK);
    bool ok = open_general(route, ctx);
    ctx->limits = limits;
    route->precedent = precedent;
    route->has_declined = pb_is_limit(ctx->failure);
    if (!ok) {
        forget_states(route->run, ctx);
        route->swept = NULL;
        route->endless = NULL;
    }
    return ok;
}

/* Cases tend to be alike, so one that is no larger than those before needs no reduction either. */
static bool open_small_chain(pb_route *route, pb_context *ctx)
{
    pb_limits limits = pb_narrow_limits(ctx, UINT64_MAX,
                                        PB_MAX(SMALL_CHAIN_WORK, 2 * route->precedent.chain_work));
    bool ok = pb_run_try_exploring(route->run, ctx);
    ctx->limits = limits;
    route->has_declined = pb_is_limit(ctx->failure);
    if (route->has_declined && pb_give_up(ctx) && !pb_endless_obstacle(route->run->program))
        pb_find_spreading_passenger(&route->passenger, route->run, ctx);
    if (!ok)
        forget_states(route->run, ctx);
    return ok && open_engine(route, ctx);
}

static pb_form_kind wanted_form(const pb_route *route)
{
    const pb_form_override *form = route->options.form;
    return form && form->sets_format ? form->form.kind : pb_model_form(route->program);
}

static bool open_reduced(pb_route *route, pb_reduced_options options, pb_context *ctx)
{
    options.wants_fractions = wanted_form(route) == PB_FORM_FRACTION;
    options.is_forced = route->options.reduces == PB_REDUCE_ALWAYS;
    options.form = route->options.sweeps == PB_SWEEP_NEVER ? NULL : route->options.form;
    options.must_sweep = route->options.sweeps == PB_SWEEP_ALWAYS;
    route->reduced = pb_reduced_new(route->run, options, ctx);
    if (!route->reduced)
        return false;
    route->source = pb_reduced_source(route->reduced);
    route->asker = pb_reduced_asker(route->reduced);
    route->method = "a chain for each slice, solved in the arithmetic of the asked form";
    return !route->reduced->has_declined;
}

static bool open_small_rewrite(pb_route *route, pb_context *ctx)
{
    return open_reduced(
        route,
        (pb_reduced_options){.is_whole = true,
                             .chain_work = SMALL_CHAIN_WORK,
                             .has_passenger = route->passenger != 0,
                             .needs_rewrite = route->options.reduces == PB_REDUCE_ALWAYS},
        ctx);
}

static bool open_slices(pb_route *route, pb_context *ctx)
{
    return open_reduced(
        route, (pb_reduced_options){.most_cost = route->has_rewrite ? SMALL_COST : 0}, ctx);
}

static bool open_all_slices(pb_route *route, pb_context *ctx)
{
    return open_reduced(route, (pb_reduced_options){0}, ctx);
}

static bool open_rewrite(pb_route *route, pb_context *ctx)
{
    return open_reduced(route, (pb_reduced_options){.is_whole = true}, ctx);
}

static bool finish_reduced(pb_route *route, bool ok)
{
    pb_reduced *r = route->reduced;
    ok = ok && pb_reduced_finish(r);
    route->has_declined = r->has_declined;
    route->has_rewrite |= r->has_rewrite;
    pb_add_findings(&route->tried, &r->tried, true);
    route->may_never_end = ok && r->may_never_end;
    route->has_decisions = r->unroller.net.has_decisions;
    pb_add_findings(&route->findings, &r->unroller.net.findings, ok);
    return ok;
}

/* About what the model's own chain would take: a step for a state if it is swept, and more if it is
 * narrow. A residue drops nothing, so it needs work for each turn. */
static double walk_budget(const pb_route *route, const pb_walk *walk, const pb_context *ctx)
{
    enum { NARROW_STATE_STEPS = 40, NARROW_WIDTH = 16, RESIDUE_TURN_STEPS = 100 };
    double states = pb_walk_states(walk), length = pb_walk_length(walk);
    double most = (double)ctx->limits.work / WALK_SHARE;
    if (route->options.reduces == PB_REDUCE_ALWAYS)
        return most;
    double budget = fmin(states + NARROW_STATE_STEPS * fmin(states, NARROW_WIDTH * length), most);
    bool is_hopeless = wanted_form(route) == PB_FORM_RESIDUE && RESIDUE_TURN_STEPS * length > most;
    return is_hopeless ? 0 : budget;
}

/* An error in the output block is met again in the real run. */
static bool open_walk(pb_route *route, pb_context *ctx)
{
    pb_walk *walk = pb_walk_new(route->run, ctx);
    route->has_declined = route->has_tried_walk = true;
    route->precedent.was_walked = false;
    if (!walk)
        return false;
    route->source = pb_walk_source(walk);
    route->asker = pb_walk_asker(walk);
    route->method = "convolutions of rows of a walk, in the arithmetic of the asked form";
    uint64_t budget = (uint64_t)walk_budget(route, walk, ctx);
    if (!budget)
        return false;
    pb_limits outer = pb_narrow_limits(ctx, UINT64_MAX, budget);
    pb_rehearse(route->run, route->source, route->asker, route->options.form, ctx);
    ctx->limits = outer;
    route->has_declined = pb_is_limit(ctx->failure) || !pb_give_up(ctx) || !pb_walk_was_asked(walk);
    if (route->has_declined)
        return false;
    pb_note_finding(&route->findings, PB_REDUCTION_WALK,
                    pb_place_origin(route->program, pb_walk_place(walk)), NULL);
    route->precedent.was_walked = true;
    return true;
}

static void destroy_nothing(void *self, pb_context *ctx)
{
    (void)self, (void)ctx;
}

/* A solver asks no queries. */
static bool open_solver(pb_route *route, pb_context *ctx)
{
    (void)ctx;
    static const pb_source_methods no_quantities = {.destroy = destroy_nothing};
    route->source = (pb_source){&no_quantities, NULL};
    route->method = "the solver's code, run in the arithmetic of the asked form";
    return true;
}

static bool open_simulation(pb_route *route, pb_context *ctx)
{
    return pb_estimates_open(&route->source, &route->asker, route->run, route->options.simulation,
                             ctx);
}

/* Never by default, so a caller that has not compared it with the process cannot come to use it. */
static bool asks_for_solver(const pb_route *route)
{
    return route->solver && route->options.route == PB_ROUTE_SOLVER;
}

static bool asks_for_simulation(const pb_route *route)
{
    return route->options.route == PB_ROUTE_SIMULATION;
}

static bool is_built_in(const pb_route *route)
{
    return route->built_in != NULL;
}

static bool may_group(const pb_route *route)
{
    return !route->options.needs_chain && route->options.reduces != PB_REDUCE_NEVER;
}

static bool may_reduce(const pb_route *route)
{
    return may_group(route) &&
           (route->options.sweeps != PB_SWEEP_ALWAYS || route->options.reduces == PB_REDUCE_ALWAYS);
}

static bool is_forced(const pb_route *route)
{
    return may_reduce(route) && route->options.reduces == PB_REDUCE_ALWAYS;
}

/* A caller that names no form may want the fraction, which a stored chain gives sooner. */
static bool may_walk(const pb_route *route)
{
    return may_reduce(route) && !is_forced(route) && route->options.form &&
           wanted_form(route) != PB_FORM_FRACTION && !route->has_tried_walk;
}

static bool follows_walk(const pb_route *route)
{
    return route->precedent.was_walked && !is_forced(route);
}

static bool may_be_small(const pb_route *route)
{
    return may_reduce(route) && !is_forced(route) && !route->precedent.was_swept;
}

/* In residues, the whole law of a total is quicker than its moments. */
static bool has_passenger(const pb_route *route)
{
    return route->passenger && (!pb_was_used(&route->tried, PB_REDUCTION_TOTAL) ||
                                wanted_form(route) != PB_FORM_RESIDUE);
}

/* An endless source that was opened on the way would keep the small limit. */
static bool may_be_medium(const pb_route *route)
{
    return has_passenger(route) && !pb_has_open_loop(route->program);
}

static bool has_rewrite(const pb_route *route)
{
    return route->has_rewrite;
}

/* A rewrite of an endless process is likely to be endless too, unless it caps an array's counts. */
static bool has_rewrite_of_endless(const pb_route *route)
{
    return route->has_rewrite && !(pb_was_used(&route->tried, PB_REDUCTION_CAP) &&
                                   pb_was_used(&route->tried, PB_REDUCTION_SYMMETRY));
}

typedef struct {
    pb_route_kind kind;
    bool has_chain;
    const char *name, *summary;
    bool (*applies)(const pb_route *route); /* NULL if it does to every model */
    bool (*open)(pb_route *route, pb_context *ctx);
} row;

static const char GENERAL[] = "the engine, on the chain of the model's states",
                  REDUCED[] = "smaller chains that give the same answers";

/* The first row that fits and does not decline is taken. */
static const row ROUTES[] = {
    {PB_ROUTE_BUILT_IN, .has_chain = false, "built-in",
     "code written for this problem, with no chain", is_built_in, open_built_in},
    {PB_ROUTE_SOLVER, .has_chain = false, "solver", "the model's `solver` block, with no chain",
     asks_for_solver, open_solver},
    {PB_ROUTE_SIMULATION, .has_chain = false, "simulation", "random runs of the process",
     asks_for_simulation, open_simulation},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, follows_walk, open_walk},
    {PB_ROUTE_GENERAL, .has_chain = true, "general", GENERAL, may_be_small, open_small_chain},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, may_reduce, open_small_rewrite},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, is_forced, open_walk},
    {PB_ROUTE_GENERAL, .has_chain = true, "general", GENERAL, may_be_medium, open_medium_chain},
    {PB_ROUTE_GENERAL, .has_chain = false, "endless", "", has_passenger, open_moments},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, may_reduce, open_slices},
    {PB_ROUTE_GENERAL, .has_chain = false, "endless", "", has_rewrite_of_endless, open_if_endless},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, has_rewrite, open_rewrite},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, has_rewrite, open_all_slices},
    {PB_ROUTE_GENERAL, .has_chain = false, "reduced", REDUCED, may_walk, open_walk},
    {PB_ROUTE_GENERAL, .has_chain = true, "general", GENERAL, NULL, open_general},
};

/* The first from `next` on, or NULL. */
static const row *find_row(const pb_route *route, const row *next)
{
    pb_solve_options options = route->options;
    for (; next < ROUTES + PB_COUNT(ROUTES); next++) {
        bool is_wanted = options.needs_chain
                             ? next->has_chain
                             : options.route == PB_ROUTE_AUTO || options.route == next->kind;
        if (is_wanted && (!next->applies || next->applies(route)))
            return next;
    }
    return NULL;
}

const pb_program *pb_planner_program(const pb_route *route, pb_context *ctx)
{
    const row *first = find_row(route, ROUTES);
    if (!first)
        pb_record_failure(ctx, PB_BAD_CALL, "the model has no `solver` block");
    return !first ? NULL : first->kind == PB_ROUTE_SOLVER ? route->solver : route->program;
}

static void close_source(pb_route *route, pb_context *ctx)
{
    if (route->source.methods)
        route->source.methods->destroy(route->source.self, ctx);
    route->source = (pb_source){0};
    route->reduced = NULL;
}

static bool try_row(pb_printout *printout, pb_route *route, const row *tried,
                    pb_foresight *foresight, pb_context *ctx)
{
    route->name = tried->name;
    route->summary = tried->summary;
    route->has_declined = false;
    bool is_open = tried->open(route, ctx);
    bool ok = is_open && pb_printout_init(printout, route->source, ctx) &&
              pb_run_output(printout, route->run, route->asker, foresight, ctx);
    ok = route->reduced ? finish_reduced(route, ok) : ok;
    if (!ok && is_open)
        pb_printout_clear(printout, ctx);
    if (!ok)
        close_source(route, ctx);
    return ok;
}

/* The work of a route that declines is not counted, so that it changes nothing for the next. */
bool pb_planner_open(pb_printout *printout, pb_route *route, pb_foresight *foresight,
                     pb_context *ctx)
{
    uint64_t work = ctx->work;
    if (may_group(route))
        route->run->prelude.grouped = PB_NEW(atomic_bool, route->run->program->end + 1, ctx);
    for (const row *next = find_row(route, ROUTES); next && !pb_failed(ctx);) {
        if (try_row(printout, route, next, foresight, ctx))
            return true;
        next = find_row(route, next + 1);
        if (next && route->has_declined && pb_give_up(ctx))
            ctx->work = work;
    }
    pb_free(route->run->prelude.grouped, ctx);
    return false;
}

void pb_planner_close(pb_printout *printout, pb_route *route, pb_context *ctx)
{
    pb_printout_clear(printout, ctx);
    close_source(route, ctx);
    pb_free(route->run->prelude.grouped, ctx);
}

bool pb_is_reduced(const pb_route *route)
{
    return route->reduced || pb_was_used(&route->findings, PB_REDUCTION_GROUPS) ||
           pb_was_used(&route->findings, PB_REDUCTION_WALK);
}

bool pb_planner_has_second_route(const pb_route *route)
{
    const row *first = find_row(route, ROUTES);
    return first && !first->has_chain;
}
