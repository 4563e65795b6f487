/* `prob(x == k)` for every k needs the chain of x just once. So what a query computes from a few
 * numbers of the process is left out of the chain, and done at each ending. */
#include <math.h>
#include <stdlib.h>

#include "problem/reduced/subchain.h"

enum {
    WIDEST_SEARCH = 16,
    CHEAP_COST = 16,  /* a chain that is not worth improving on */
    SHARING_BITS = 2, /* what a chain that may be shared may cost beyond one that may not */
    ENDING_STEPS = 16,
    DEEPEST_LAW = 8,
    SITE_BITS = 21,
};

typedef struct {
    pb_site_id sites[WIDEST_SEARCH];
    size_t count;
} frontier;

static bool is_asked(const pb_unroller *t, pb_site_id id)
{
    const pb_site *site = pb_site_at(&t->net, id);
    return site->original >= t->first_asked && !site->draws &&
           (site->kind == PB_SITE_INSTRUCTION || site->kind == PB_SITE_SELECTION);
}

static bool add_operands(frontier *f, const pb_network *net, pb_site_id site)
{
    for (size_t i = 0; i < pb_site_at(net, site)->count; i++) {
        pb_site_id operand = pb_operand_of(net, site, i);
        size_t known = 0;
        while (known < f->count && f->sites[known] != operand)
            known++;
        if (known < f->count || !pb_site_at(net, operand)->is_random)
            continue;
        if (f->count == WIDEST_SEARCH || pb_site_at(net, operand)->kind == PB_SITE_TALLY)
            return false;
        f->sites[f->count++] = operand;
    }
    return true;
}

/* The process's numbers that the site reads, if they are few; otherwise the first number that holds
 * all that it needs of them. */
static void find_cut(pb_valuation *v, const pb_unroller *t)
{
    const pb_network *net = &t->net;
    frontier f = {{v->site}, pb_site_at(net, v->site)->is_random};
    v->cut[0] = v->site;
    v->count = f.count;
    for (;;) {
        size_t latest = f.count;
        bool are_numbers = true;
        for (size_t i = 0; i < f.count; i++) {
            are_numbers &= pb_site_at(net, f.sites[i])->is_number;
            if (is_asked(t, f.sites[i]) && (latest == f.count || f.sites[i] > f.sites[latest]))
                latest = i;
        }
        if (are_numbers && f.count <= (latest == f.count ? PB_MOST_ARGUMENTS : 1))
            for (v->count = 0; v->count < f.count; v->count++)
                v->cut[v->count] = f.sites[v->count];
        if (latest == f.count)
            break;
        pb_site_id site = f.sites[latest];
        f.sites[latest] = f.sites[--f.count];
        if (!add_operands(&f, net, site))
            break;
    }
    qsort(v->cut, v->count, sizeof *v->cut, pb_compare_uint32);
}

bool pb_rewrite_alone(pb_site_id *site, pb_reduced *r)
{
    pb_network *net = &r->unroller.net;
    pb_valuation v = {.site = *site};
    find_cut(&v, &r->unroller);
    pb_site_id cut = v.cut[0];
    if (v.count != 1 || pb_site_is(net, cut, PB_OP_PICK))
        return pb_rewrite_roots(net, site, 1);
    pb_site_id image = *pb_remembered(net, PB_OF_REWRITE, cut, 0);
    if (!image) {
        image = cut;
        pb_rewrite_roots(net, &image, 1);
        *pb_remembered(net, PB_OF_REWRITE, cut, 0) = image;
    }
    if (image == cut || pb_failed(net->ctx))
        return !pb_failed(net->ctx);
    pb_site_slice s;
    pb_site_id *images = pb_slice_init(&s, net, site, 1, &cut, 1)
                             ? PB_NEW(pb_site_id, s.members.count, net->ctx)
                             : NULL;
    for (uint32_t member = 0; images && member < s.members.count; member++)
        images[member] = s.members.items[member].site == cut ? image : 0;
    bool ok = images && pb_take_images(site, &s, images);
    pb_free(images, net->ctx);
    pb_slice_clear(&s);
    return ok;
}

/* The number of the chain that has the cut, plus 1. */
static pb_site_id *known_chain(const pb_valuation *v, pb_reduced *r)
{
    uint64_t name = 0;
    for (size_t i = 0; i < v->count; i++)
        name = name << SITE_BITS | v->cut[i];
    return pb_remembered(&r->unroller.net, PB_OF_CUT, name, v->plan.purpose);
}

static bool plan_cut(pb_valuation *v, pb_reduced *r, const pb_site_list *others)
{
    pb_context *ctx = r->unroller.net.ctx;
    pb_site_id *roots = PB_NEW(pb_site_id, v->count + others->count, ctx);
    for (size_t i = 0; roots && i < v->count + others->count; i++)
        roots[i] = i < v->count ? v->cut[i] : others->items[i - v->count];
    bool ok = roots && pb_plan_slice(&v->plan, r, roots, v->count + others->count, v->count, false);
    pb_free(roots, ctx);
    return ok;
}

bool pb_plan_valuation(pb_valuation *v, pb_reduced *r, const pb_site_list *others)
{
    pb_context *ctx = r->unroller.net.ctx;
    find_cut(v, &r->unroller);
    v->is_alone = !others->count && !v->plan.accumulators;
    pb_site_id known = v->is_alone ? *known_chain(v, r) : 0;
    v->chain = known ? r->chains.items[known - 1] : NULL;
    if (known || !plan_cut(v, r, others))
        return known;
    if (r->options.is_whole || v->plan.schedule.cost <= CHEAP_COST || !v->count ||
        v->cut[0] == v->site)
        return true;
    pb_valuation own = {v->site,
                        {v->site},
                        1,
                        v->is_alone,
                        .plan = {v->plan.purpose, .accumulators = v->plan.accumulators}};
    bool ok = plan_cut(&own, r, others);
    bool is_better = ok && own.plan.schedule.cost + SHARING_BITS < v->plan.schedule.cost;
    pb_slice_plan_clear(is_better ? &v->plan : &own.plan, ctx);
    *v = is_better ? own : *v;
    return ok;
}

double pb_valuation_cost(const pb_valuation *v)
{
    return v->chain ? log2(ENDING_STEPS * ((double)v->chain->endings.count + 1))
                    : v->plan.schedule.cost;
}

static bool open_chain(pb_valuation *v, pb_reduced *r)
{
    if (v->chain) {
        r->cost = pb_add_costs(r->cost, pb_valuation_cost(v));
        return r->cost <= r->allowance || pb_decline(r->unroller.net.ctx);
    }
    v->chain = pb_open_subchain(r, &v->plan);
    if (v->chain && v->is_alone) {
        pb_valuation for_means = *v;
        for_means.plan.purpose = v->plan.purpose <= PB_FOR_ANY ? PB_FOR_MEANS : v->plan.purpose;
        *known_chain(v, r) = v->chain->number + 1;
        *known_chain(&for_means, r) = v->chain->number + 1;
    }
    return v->chain;
}

bool pb_visit_endings(pb_valuation *v, pb_reduced *r, pb_ending_visitor *visit, void *data)
{
    pb_network *net = &r->unroller.net;
    if (!open_chain(v, r))
        return false;
    const pb_subchain *chain = v->chain;
    bool is_direct = v->count && v->cut[0] == v->site;
    bool ok = pb_spend(net->ctx, ENDING_STEPS * chain->endings.count);
    for (size_t i = 0; ok && is_direct && i < chain->endings.count; i++)
        ok = visit(data, i, chain->values.items[i], net->calc);
    if (is_direct || !ok)
        return ok;
    pb_site_function f;
    ok = pb_site_function_init(&f, net, v->site, v->cut, v->count);
    for (size_t i = 0; ok && i < chain->endings.count; i++) {
        pb_value value;
        ok = pb_site_function_call(&value, &f,
                                   v->count ? &chain->values.items[i * v->count] : NULL) &&
             visit(data, i, value, &f.machine.calc);
    }
    if (ok && (chain->source.methods || chain->chances))
        pb_site_function_check_off(&f);
    pb_site_function_clear(&f);
    return ok;
}

/* The values that a site takes, and the chance of each. */
typedef struct {
    pb_valuation valuation;
    pb_keys values;
    pb_bytes packed;
    PB_VECTOR(fmpq) chances;
    pb_context *ctx;
} tallying;

static bool number_value(uint32_t *number, tallying *t, pb_value value, pb_calculator *calc)
{
    t->packed.count = 0;
    if (value == PB_UNSET || !pb_pack_value(&t->packed, calc, value))
        return false;
    pb_key key = {t->packed.items, t->packed.count};
    return pb_keys_intern(number, &t->values, key, pb_key_hash(key), t->ctx);
}

static bool add_chance(void *data, size_t ending, pb_value value, pb_calculator *calc)
{
    tallying *t = data;
    uint32_t number;
    if (!t->valuation.chain->chances || !number_value(&number, t, value, calc) ||
        (number == t->chances.count && !PB_PUSH(t->chances, ((fmpq){0, 1}), t->ctx)))
        return false;
    fmpq_add(&t->chances.items[number], &t->chances.items[number],
             &t->valuation.chain->chances[ending]);
    return true;
}

static bool fill_law(pb_object *const *lists, tallying *t, pb_calculator *calc)
{
    size_t count = t->chances.count;
    fmpz common = 1;
    fmpq tail = {1, 1}, weight = {0, 1};
    pb_value items[2];
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const uint8_t *at = pb_keys_get(&t->values, i).bytes;
        ok = pb_unpack_value(&items[0], calc, &at);
        if (ok)
            pb_append_item(lists[0], items[0]);
        fmpz_lcm(&common, &common, fmpq_denref(&t->chances.items[i]));
    }
    ok = ok && pb_sort(calc, lists[0]);
    for (uint32_t i = 0, number; ok && i < count; i++) {
        ok = number_value(&number, t, lists[0]->items[i], calc);
        fmpq_mul_fmpz(&weight, &t->chances.items[ok ? number : 0], &common);
        ok = ok && pb_number_value(&items[0], &calc->heap, &weight) &&
             pb_number_value(&items[1], &calc->heap, &tail);
        if (ok) {
            pb_append_item(lists[1], items[0]);
            pb_append_item(lists[2], items[1]);
            fmpq_sub(&tail, &tail, &t->chances.items[number]);
        }
    }
    fmpz_clear(&common);
    fmpq_clear(&tail);
    fmpq_clear(&weight);
    return ok;
}

static void tally(pb_site_law *law, tallying *t, pb_reduced *r)
{
    pb_network *net = &r->unroller.net;
    pb_object *lists[3];
    if (!pb_visit_endings(&t->valuation, r, add_chance, t) || !t->chances.count)
        return;
    for (size_t i = 0; i < PB_COUNT(lists); i++)
        lists[i] = pb_new_object(&net->calc->heap, PB_OBJECT_ARRAY, t->chances.count);
    if (!pb_failed(net->ctx) && fill_law(lists, t, net->calc))
        *law = (pb_site_law){pb_table_site(net, lists[0]), pb_table_site(net, lists[1]),
                             pb_table_site(net, lists[2])};
}

static void find_law(pb_site_law *law, pb_reduced *r, pb_site_id site)
{
    pb_network *net = &r->unroller.net;
    tallying t = {{site, .plan.purpose = PB_FOR_CHANCES}, .ctx = net->ctx};
    pb_valuation *v = &t.valuation;
    find_cut(v, &r->unroller);
    if ((*known_chain(v, r) || pb_rewrite_roots(net, &v->site, 1)) &&
        pb_plan_valuation(v, r, &(pb_site_list){0}) && (v->chain || open_chain(v, r))) {
        bool is_direct = v->count && v->cut[0] == v->site;
        if (is_direct && v->chain->law.values)
            *law = v->chain->law;
        else if (v->chain->chances)
            tally(law, &t, r);
        v->chain->law = is_direct ? *law : v->chain->law;
    }
    for (size_t i = 0; i < t.chances.count; i++)
        fmpq_clear(&t.chances.items[i]);
    pb_keys_clear(&t.values, net->ctx);
    PB_FREE_EACH(net->ctx, t.packed.items, t.chances.items);
    pb_slice_plan_clear(&v->plan, net->ctx);
}

bool pb_find_site_law(pb_site_law *law, void *reduced, pb_site_id site)
{
    pb_reduced *r = reduced;
    pb_network *net = &r->unroller.net;
    pb_site_id known = *pb_remembered(net, PB_OF_LAW, site, 0);
    *law = known ? r->laws.items[known - 1] : (pb_site_law){0};
    if (known || r->law_depth == DEEPEST_LAW)
        return true;
    r->law_depth++;
    find_law(law, r, site);
    r->law_depth--;
    if (PB_PUSH(r->laws, *law, net->ctx))
        *pb_remembered(net, PB_OF_LAW, site, 0) = (pb_site_id)r->laws.count;
    return !pb_failed(net->ctx);
}
