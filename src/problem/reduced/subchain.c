#include "problem/reduced/subchain.h"

#include <math.h>

#include "model/transform/independence.h"

enum {
    CHAIN_COST = 12,    /* the logarithm of the steps that the least chain takes */
    MOST_LAW_COST = 36, /* as estimated, which is often far too high */
    LAW_WORK = 400000000,
};

bool pb_rewrite_roots(pb_network *net, pb_site_id *roots, size_t count)
{
    return net->has_decisions ||
           (pb_tally_pools(net, roots, count) && pb_coarsen_urns(net, roots, count));
}

bool pb_plan_slice(pb_slice_plan *plan, pb_reduced *r, const pb_site_id *roots, size_t count,
                   size_t value_count, bool keeps_order)
{
    pb_network *net = &r->unroller.net;
    size_t effects = plan->purpose == PB_FOR_CHANCES ? 0 : net->effects.count;
    pb_site_id *all = PB_NEW(pb_site_id, count + effects, net->ctx);
    plan->slice.net = net;
    for (size_t i = 0; all && i < count + effects; i++)
        all[i] = i < count ? roots[i] : net->effects.items[i - count];
    count += effects;
    bool ok = all && pb_draw_tallies(net, all, count) &&
              (net->has_decisions || r->options.is_whole || keeps_order ||
               (pb_join_draws(net, all, count) && pb_skip_unseen_picks(net, all, count) &&
                pb_coarsen_urns(net, all, count) && pb_replace_parts(net, all, count))) &&
              pb_slice_init(&plan->slice, net, all, count, NULL, 0);
    plan->slice.value_count = value_count;
    ok = ok && pb_find_schedule(&plan->schedule, &plan->slice, keeps_order);
    plan->schedule.cost = pb_add_costs(plan->schedule.cost, CHAIN_COST);
    pb_free(all, net->ctx);
    return ok;
}

void pb_slice_plan_clear(pb_slice_plan *plan, pb_context *ctx)
{
    if (plan->slice.net)
        pb_slice_clear(&plan->slice);
    pb_free(plan->schedule.order, ctx);
    plan->schedule.order = NULL;
}

void pb_variant_run_free(pb_variant_run *kept, pb_context *ctx)
{
    if (!kept)
        return;
    pb_exploration_clear(&kept->run.exploration, ctx);
    PB_FREE_EACH(ctx, kept->run.start.items, kept->run.prelude.grouped);
    pb_machine_clear(&kept->run.prelude);
    pb_variant_clear(&kept->variant);
    pb_free(kept, ctx);
}

void pb_subchain_clear(pb_subchain *chain, pb_context *ctx)
{
    if (chain->source.methods)
        chain->source.methods->destroy(chain->source.self, ctx);
    if (chain->chances)
        _fmpq_vec_clear(chain->chances, (slong)chain->endings.count);
    pb_laws_clear(&chain->laws, ctx);
    pb_exploration_clear(&chain->exploration, ctx);
    pb_variant_run_free(chain->kept, ctx);
    PB_FREE_EACH(ctx, chain->endings.items, chain->values.items);
    *chain = (pb_subchain){.number = chain->number};
}

bool pb_subchain_ask(pb_subchain *chain, const pb_query *query, pb_context *ctx)
{
    return chain->swept    ? pb_swept_asker(chain->swept).ask(chain->swept, query, ctx)
           : chain->direct ? pb_direct_ask(chain->direct, query, ctx)
                           : pb_engine_ask(chain->engine, query, ctx);
}

/* The code that the plan gives, with its sites numbered in their order. */
static bool describe(pb_bytes *key, const pb_slice_plan *plan)
{
    const pb_site_slice *s = &plan->slice;
    pb_context *ctx = s->net->ctx;
    uint32_t *numbers = PB_NEW(uint32_t, s->members.count, ctx);
    bool ok = numbers && pb_pack_word(key, plan->purpose, ctx) &&
              pb_pack_word(key, plan->accumulators, ctx) &&
              pb_pack_word(key, s->members.count, ctx);
    for (uint32_t k = 0; ok && k < s->members.count; k++) {
        uint32_t member = plan->schedule.order[k];
        const pb_site *site = pb_member_site(s, member);
        numbers[member] = k;
        ok = pb_pack_word(key,
                          (uint64_t)site->count << 16 | (unsigned)site->kind << 8 | site->operation,
                          ctx) &&
             pb_pack_word(key, (uint32_t)site->detail, ctx);
        for (size_t i = 0; ok && i < site->count; i++) {
            uint32_t operand = pb_member_operand(s, member, i);
            ok = pb_pack_word(
                key,
                operand == PB_NO_MEMBER
                    ? 2 * (uint64_t)pb_operand_of(s->net, s->members.items[member].site, i)
                    : 2 * (uint64_t)(k - numbers[operand]) + 1,
                ctx);
        }
    }
    ok = ok && pb_pack_word(key, 2 * s->value_count + s->is_for_errors, ctx);
    for (size_t i = 0; ok && i < s->roots.count; i++)
        ok =
            s->roots.items[i] == PB_NO_MEMBER || pb_pack_word(key, numbers[s->roots.items[i]], ctx);
    pb_free(numbers, ctx);
    return ok;
}

/* Without decisions, a loop that may not end is not left to a slice at all. */
static bool hides_runs(const pb_network *net, const pb_site *site)
{
    const pb_region *region =
        site->kind == PB_SITE_REGION ? &net->regions.items[site->detail] : NULL;
    return region ? region->observes || (region->may_not_end && net->has_decisions)
                  : site->operation == PB_OP_DISCARD;
}

/* A site is not checked if something that hides runs from it has moved ahead of it. */
static void check_off(const pb_slice_plan *plan, pb_reduced *r)
{
    const pb_site_slice *s = &plan->slice;
    pb_network *net = s->net;
    pb_site_id latest = 0;
    for (uint32_t k = 0; k < s->members.count; k++) {
        const pb_site *site = pb_member_site(s, plan->schedule.order[k]);
        if (site->original >= latest)
            pb_site_at(net, site->original)->is_checked = true;
        if (hides_runs(net, site))
            latest = PB_MAX(latest, site->original);
    }
    if (plan->schedule.folded != PB_NO_MEMBER)
        pb_note_finding(&r->unroller.net.findings, PB_REDUCTION_FOLD,
                        pb_member_site(s, plan->schedule.folded)->origin, NULL);
}

static bool find_chances(pb_subchain *chain, pb_context *ctx)
{
    static const fmpq one = {1, 1};
    size_t count = chain->endings.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_engine_ask(
            chain->engine,
            &(pb_query){PB_PROBABILITY, PB_GOAL_NONE, 1, &chain->endings.items[i], .values = &one},
            ctx);
    fmpq *chances = _fmpq_vec_init((slong)count);
    ok = ok && chain->source.methods->exact(chances, chain->source.self, 0, count, ctx);
    if (ok)
        chain->chances = chances;
    else
        _fmpq_vec_clear(chances, (slong)count);
    return ok;
}

/* Only the fractions are kept. */
static bool explore_for_chances(pb_subchain *chain, pb_reduced *r, const pb_slice_plan *plan)
{
    pb_context *ctx = r->unroller.net.ctx;
    pb_limits limits = pb_narrow_limits(ctx, UINT64_MAX, LAW_WORK);
    bool ok = pb_explore_slice(chain, r, plan) && find_chances(chain, ctx);
    ctx->limits = limits;
    if (chain->source.methods)
        chain->source.methods->destroy(chain->source.self, ctx);
    chain->source = (pb_source){0};
    chain->engine = NULL;
    pb_exploration_clear(&chain->exploration, ctx);
    chain->exploration = (pb_exploration){0};
    return ok || pb_give_up(ctx);
}

static bool add_chain(pb_reduced *r, const pb_slice_plan *plan)
{
    pb_context *ctx = r->unroller.net.ctx;
    pb_subchain *chain = PB_RESERVE(r->chains, 1, ctx) ? PB_NEW(pb_subchain, 1, ctx) : NULL;
    if (!chain)
        return false;
    chain->number = (uint32_t)r->chains.count;
    r->chains.items[r->chains.count++] = chain;
    double cost = pb_add_costs(r->cost, plan->schedule.cost);
    bool is_for_law = plan->purpose == PB_FOR_CHANCES;
    if (cost > r->allowance || (is_for_law && plan->schedule.cost > MOST_LAW_COST))
        return is_for_law || pb_decline(ctx);
    r->cost = cost;
    return is_for_law ? explore_for_chances(chain, r, plan) : pb_explore_slice(chain, r, plan);
}

pb_subchain *pb_open_subchain(pb_reduced *r, const pb_slice_plan *plan)
{
    pb_context *ctx = r->unroller.net.ctx;
    pb_bytes bytes = {0};
    uint32_t number;
    bool ok = describe(&bytes, plan);
    pb_key key = {bytes.items, bytes.count};
    ok = ok && pb_keys_intern(&number, &r->keys, key, pb_key_hash(key), ctx);
    pb_free(bytes.items, ctx);
    if (!ok || (number == r->chains.count && !add_chain(r, plan)))
        return NULL;
    pb_subchain *chain = r->chains.items[number];
    if (chain->source.methods || chain->chances)
        check_off(plan, r);
    return chain;
}
