/* From a slice to its program, through the rewrites, to a chain and what solves it. */
#include <math.h>

#include "model/run/expander.h"
#include "model/run/laws.h"
#include "model/transform/rewrites.h"
#include "problem/reduced/subchain.h"

enum {
    /* The states of a loop's turns may never run out. These bound the waste if so. */
    FEWEST_LOOP_STATES = 20000,
    MOST_LOOP_STATES = 2000000,
    LOOP_STATES_PER_TURN = 64,
    LOOP_STATE_WORK = 2000,
    PASSENGER_LOOP_WORK = 20000000,
    MOST_PASSENGER_TURNS = 1000000,
    /* For fractions, only a matrix this small beats listing the turns. */
    WIDEST_EXACT_LOOP = 64,
    MOST_SMALL_CHAINS = 16,
    OPEN_LOOP_WORK = 200000000,
    REWRITTEN_LOOP_WORK = 2000000000,
    WORK_BEFORE_SWEEP = 8000000, /* and by how much it may fall behind the explorer */
    MOST_SWEEPS_IN_VAIN = 2,
    MOST_SWEPT_PLACES = 4096,
};

typedef struct {
    pb_subchain *chain;
    pb_reduced *reduced;
    const pb_slice_plan *plan;
    pb_variant_run *own;
    pb_variant *variant; /* that one's */
    pb_machine machine;
    pb_context *ctx;
} exploring;

static bool has_region(const pb_site_slice *s)
{
    for (uint32_t member = 0; member < s->members.count; member++)
        if (pb_member_site(s, member)->kind == PB_SITE_REGION)
            return true;
    return false;
}

static bool build(exploring *e, bool defers)
{
    pb_variant *v = e->variant;
    pb_network *net = &e->reduced->unroller.net;
    const pb_site_slice *s = &e->plan->slice;
    if (!pb_variant_init(v, net->program, &net->calc->heap) ||
        !pb_emit_process(v, s, e->plan->schedule.order, e->plan->accumulators))
        return false;
    v->program.defers_weights =
        defers && (!e->reduced->options.wants_fractions || e->plan->purpose == PB_FOR_SUPPORT);
    bool defers_turns = defers && e->plan->purpose == PB_FOR_MEANS;
    /* The rewrites search all the code for each loop. */
    enum { LONGEST_REWRITTEN = 4096 };
    return (!has_region(s) || pb_variant_here(v) > LONGEST_REWRITTEN ||
            (pb_prune(v) && pb_summarise_loops(v, net->prelude) && pb_cap_counts(v) &&
             pb_count_cells(v) && pb_merge_countdowns(v) &&
             (!defers_turns || pb_defer_turns(v)))) &&
           pb_variant_finish(v, true) && pb_variant_start(&e->machine, v, net->prelude);
}

static bool is_reshaped(const pb_variant *v)
{
    return pb_was_used(&v->findings, PB_REDUCTION_SYMMETRY) ||
           pb_was_used(&v->findings, PB_REDUCTION_COUNTDOWN) ||
           pb_was_used(&v->findings, PB_REDUCTION_TOTAL) ||
           pb_was_used(&v->findings, PB_REDUCTION_WEIGHTS) ||
           pb_was_used(&v->findings, PB_REDUCTION_POWER);
}

static bool is_rewritten(const pb_variant *v)
{
    return is_reshaped(v) || v->caps_long_count;
}

static bool has_draw_with_law(const pb_variant *v)
{
    for (size_t at = 0; at < v->program.end; at++)
        if (pb_has_trait(v->program.code.items[at].operation, PB_HAS_LAW))
            return true;
    return false;
}

static bool may_have_laws(const pb_variant *v)
{
    return v->most_turns > 0 || (v->program.defers_weights && has_draw_with_law(v));
}

/* After a sweep it has just the start and the endings. */
static const pb_exploration *exploration_of(const exploring *e)
{
    return e->chain->swept ? &e->own->run.exploration : &e->chain->exploration;
}

/* Leaves the machine at the state's instruction. */
static bool load(exploring *e, pb_state state)
{
    const uint8_t *at = pb_keys_get(&exploration_of(e)->keys, state).bytes;
    uint32_t place;
    if (!pb_load_state(&place, &e->machine, &at))
        return false;
    e->machine.next = e->variant->program.places.items[place].instruction;
    return true;
}

static bool is_before_law(const exploring *e, pb_state state)
{
    const pb_program *program = &e->variant->program;
    const uint8_t *at = pb_keys_get(&e->chain->exploration.keys, state).bytes;
    uint64_t place = pb_unpack_word(&at);
    return place >= PB_FIRST_PLACE && !program->places.items[place].after_draw &&
           pb_has_trait(program->code.items[program->places.items[place].instruction].operation,
                        PB_HAS_LAW);
}

/* Draws with the same operands share a law. */
static bool number_law(uint32_t *number, exploring *e, pb_keys *names, pb_bytes *name)
{
    pb_machine *m = &e->machine;
    pb_laws *laws = &e->chain->laws;
    const pb_instruction *in = pb_next_instruction(m);
    const pb_register operands[] = {in->x, in->y,
                                    in->list ? pb_list_items(m->program, in->list)[0] : 0};
    name->count = 0;
    bool ok = pb_pack_word(name, m->next, e->ctx);
    for (size_t i = 0; ok && i < PB_COUNT(operands); i++)
        ok = operands[i] <= 0 || pb_pack_value(name, &m->calc, m->registers[operands[i]]);
    pb_key key = {name->items, name->count};
    if (!ok || !pb_keys_intern(number, names, key, pb_key_hash(key), e->ctx))
        return false;
    pb_note_finding(&e->variant->findings,
                    in->operation == PB_OP_TURN ? PB_REDUCTION_POWER : PB_REDUCTION_WEIGHTS,
                    pb_next_origin(m), NULL);
    return (*number)++ < laws->laws.count || (PB_PUSH(laws->laws, (pb_law){0}, e->ctx) &&
                                              pb_find_law(&laws->laws.items[*number - 1], m));
}

static bool find_laws(exploring *e)
{
    size_t size = pb_keys_count(&e->chain->exploration.keys), count;
    pb_keys names = {0};
    pb_bytes name = {0};
    int64_t first;
    uint32_t *law_of = e->chain->laws.law_of = PB_NEW(uint32_t, size, e->ctx);
    bool ok = law_of != NULL;
    for (pb_state state = 0; ok && state < size; state++)
        ok = !is_before_law(e, state) ||
             (load(e, state) && (!pb_is_deferred(&first, &count, &e->machine) ||
                                 number_law(&law_of[state], e, &names, &name)));
    pb_keys_clear(&names, e->ctx);
    pb_free(name.items, e->ctx);
    return ok;
}

static bool list_endings(exploring *e)
{
    pb_subchain *chain = e->chain;
    const pb_program *program = &e->variant->program;
    pb_calculator *calc = e->reduced->unroller.net.calc;
    const pb_register *values = pb_list_items(program, program->code.items[program->end].list);
    chain->value_count = e->plan->slice.value_count;
    /* The values have to outlive this machine. */
    pb_heap own = e->machine.calc.heap;
    e->machine.calc.heap = calc->heap;
    e->machine.phase = PB_PHASE_OUTPUT;
    for (size_t reg = 1; reg < program->registers.count; reg++)
        e->machine.registers[reg] = PB_UNSET;
    e->machine.has_loaded = false;
    bool ok = true;
    for (pb_state state = 0; ok && state < pb_chain_size(&exploration_of(e)->chain); state++) {
        if (pb_chain_row(&exploration_of(e)->chain, state)->kind != PB_STATE_END)
            continue;
        ok = PB_PUSH(chain->endings, state, e->ctx) && load(e, state);
        for (size_t i = 0; ok && i < chain->value_count; i++) {
            pb_freeze(e->machine.registers[values[i]]);
            ok = PB_PUSH(chain->values, e->machine.registers[values[i]], e->ctx);
        }
    }
    calc->heap = e->machine.calc.heap;
    e->machine.calc.heap = own;
    return ok;
}

/* Then the loop gets little work now, and its full share if the passenger's moments fail. */
static bool yields_to_moments(const exploring *e)
{
    double turns = e->variant->most_turns;
    return e->reduced->options.has_passenger && turns > 0 && turns <= MOST_PASSENGER_TURNS;
}

/* What may be endless is soon left to the model's own chain, which has a route for that. */
static pb_limits narrow_limits(const exploring *e)
{
    const pb_variant *v = e->variant;
    double states = v->most_turns * fmin(v->most_turns / 16, LOOP_STATES_PER_TURN);
    states = fmax(fmin(states, MOST_LOOP_STATES), FEWEST_LOOP_STATES);
    if (v->most_turns > 0)
        return pb_narrow_limits(e->ctx, (uint64_t)states,
                                yields_to_moments(e) ? PASSENGER_LOOP_WORK
                                                     : (uint64_t)states * LOOP_STATE_WORK);
    if (e->reduced->options.chain_work)
        return pb_narrow_limits(e->ctx, UINT64_MAX, e->reduced->options.chain_work);
    /* What a cap alone leaves so large is better swept. */
    bool is_only_capped = e->reduced->options.is_whole && v->caps_long_count && !is_reshaped(v);
    if (!pb_has_open_loop(&v->program))
        return pb_narrow_limits(e->ctx, is_only_capped ? MOST_LOOP_STATES : UINT64_MAX, UINT64_MAX);
    return pb_narrow_limits(e->ctx, MOST_LOOP_STATES,
                            is_rewritten(v) ? REWRITTEN_LOOP_WORK : OPEN_LOOP_WORK);
}

/* A sweep has no laws, and needs a shape for each place. */
static bool may_sweep(const exploring *e)
{
    return e->reduced->options.form && e->plan->purpose != PB_FOR_CHANCES &&
           !may_have_laws(e->variant) && e->variant->program.places.count <= MOST_SWEPT_PLACES &&
           e->reduced->sweeps_in_vain < MOST_SWEEPS_IN_VAIN;
}

/* True if the explorer is to go on. */
static bool sweep_in_vain(uint64_t *next, void *data, pb_context *ctx)
{
    exploring *e = data;
    uint64_t work = ctx->work;
    e->chain->swept = pb_swept_open(&e->own->run, e->reduced->options.form,
                                    e->reduced->options.must_sweep ? INT64_MAX : WORK_BEFORE_SWEEP,
                                    (pb_lookout){0}, ctx);
    pb_recover(ctx, PB_LIMIT_MEMORY);
    if (e->chain->swept)
        e->chain->source = pb_swept_source(e->chain->swept);
    if (e->chain->swept || pb_failed(ctx))
        return false;
    *next = UINT64_MAX;
    ctx->work = work;
    e->reduced->sweeps_in_vain += !e->reduced->options.must_sweep;
    return true;
}

static bool go_through_states(exploring *e)
{
    pb_subchain *c = e->chain;
    pb_run *run = &e->own->run;
    pb_process process =
        pb_model_process(&run->prelude, (pb_key){run->start.items, run->start.count});
    if (may_sweep(e))
        process.lookout = (pb_lookout){sweep_in_vain, e, WORK_BEFORE_SWEEP};
    bool sweeps_first = process.lookout.look && e->reduced->options.must_sweep;
    if ((!sweeps_first || sweep_in_vain(&process.lookout.steps, e, e->ctx)) &&
        pb_explore(&c->exploration, &process, e->ctx))
        return c->exploration.faulty == PB_NO_STATE || pb_decline(e->ctx);
    if (!c->swept)
        return false;
    pb_exploration_clear(&c->exploration, e->ctx);
    c->exploration = (pb_exploration){0};
    return pb_swept_keep_endings(c->swept, e->ctx);
}

static bool walk(exploring *e)
{
    pb_run *run = &e->own->run;
    pb_machine *m = &run->prelude;
    pb_variant *v = e->variant;
    uint64_t work = e->reduced->options.chain_work, before = e->ctx->work;
    if (work && e->reduced->chain_work > MOST_SMALL_CHAINS * work)
        return pb_decline(e->ctx);
    pb_limits limits = narrow_limits(e);
    bool ok = pb_variant_start(m, v, e->reduced->unroller.net.prelude) &&
              (m->grouped = PB_NEW(atomic_bool, v->program.code.count, e->ctx)) &&
              pb_pack_state(&run->start, m, pb_next_instruction(m)->place) && go_through_states(e);
    e->ctx->limits = limits;
    e->reduced->chain_work += v->most_turns > 0 ? 0 : e->ctx->work - before;
    pb_note_groups(&v->findings, m);
    return ok;
}

/* False with no failure if the chain has laws that cannot be used. */
static bool make_solver(exploring *e)
{
    pb_subchain *c = e->chain;
    pb_reduced *r = e->reduced;
    if (c->swept)
        return true;
    if (c->laws.laws.count) {
        c->direct = pb_direct_new(&c->exploration.chain, &c->laws, e->ctx);
        c->source = c->direct ? pb_direct_source(c->direct) : c->source;
        return c->direct &&
               (!r->options.wants_fractions || pb_direct_width(c->direct) <= WIDEST_EXACT_LOOP);
    }
    c->engine = pb_engine_new(&c->exploration.chain, e->ctx);
    if (!c->engine)
        return false;
    c->source = pb_engine_source(c->engine);
    /* Unless every slice has the loops that may not end, none may leave out a run that does not. */
    bool may_never_end = pb_engine_structure(c->engine)->may_never_end;
    r->may_never_end |= may_never_end && e->plan->purpose != PB_FOR_CHANCES;
    return !may_never_end || r->options.is_whole || r->unroller.net.has_decisions ||
           pb_decline(e->ctx);
}

/* False with no failure if it is worth a try without laws. */
static bool explore(exploring *e, bool defers)
{
    pb_reduced *r = e->reduced;
    pb_variant *v = e->variant;
    if (!build(e, defers))
        return false;
    bool has_laws = may_have_laws(v);
    bool may_defer = has_laws || (e->plan->purpose == PB_FOR_SUPPORT && has_draw_with_law(v));
    if (r->options.is_whole && !is_rewritten(v) && !may_defer &&
        !r->chains.items[0]->source.methods &&
        (r->options.needs_rewrite || !pb_was_used(&v->findings, PB_REDUCTION_SLICE)))
        return pb_decline(e->ctx);
    r->has_rewrite |= is_rewritten(v);
    pb_add_findings(&r->tried, &v->findings, true);
    if (!walk(e)) {
        r->has_rewrite |= yields_to_moments(e);
        if (!has_laws || !pb_give_up(e->ctx) || v->most_turns > 0)
            return false;
        r->has_rewrite |= !pb_has_open_loop(&v->program) && find_laws(e) && is_rewritten(v);
        return pb_decline(e->ctx);
    }
    if ((has_laws && !find_laws(e)) || !make_solver(e) || !list_endings(e))
        return false;
    r->has_rewrite |= is_rewritten(v);
    return e->chain->endings.count || r->may_never_end || pb_decline(e->ctx);
}

static bool try_exploring(pb_subchain *chain, pb_reduced *r, const pb_slice_plan *plan, bool defers)
{
    pb_network *net = &r->unroller.net;
    pb_variant_run *own = PB_NEW(pb_variant_run, 1, net->ctx);
    if (!own)
        return false;
    own->run =
        (pb_run){&own->variant.program, .prelude.calc.heap.ctx = net->ctx, .original = r->run};
    exploring e = {chain,          r, plan, own, &own->variant, .machine.calc.heap.ctx = net->ctx,
                   .ctx = net->ctx};
    bool ok = explore(&e, defers);
    pb_add_findings(&net->findings, &own->variant.findings, ok);
    pb_machine_clear(&e.machine);
    if (chain->swept)
        chain->kept = own;
    else
        pb_variant_run_free(own, net->ctx);
    if (!ok)
        pb_subchain_clear(chain, net->ctx);
    return ok;
}

bool pb_explore_slice(pb_subchain *chain, pb_reduced *r, const pb_slice_plan *plan)
{
    pb_network *net = &r->unroller.net;
    /* A quantile often lies on a tie, which exact weights settle much sooner than laws do. */
    bool ok = plan->purpose == PB_FOR_SUPPORT && try_exploring(chain, r, plan, false);
    if (plan->purpose == PB_FOR_SUPPORT)
        pb_recover(net->ctx, PB_LIMIT_MEMORY);
    for (int defers = plan->purpose <= PB_FOR_SUPPORT && !net->has_decisions;
         !ok && defers >= 0 && !pb_failed(net->ctx); defers--)
        ok = try_exploring(chain, r, plan, defers);
    pb_keys_clear(&chain->exploration.keys, net->ctx);
    chain->exploration.keys = (pb_keys){0};
    return ok;
}
