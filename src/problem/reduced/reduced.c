#include "problem/reduced/reduced.h"

#include <math.h>
#include <string.h>

#include "problem/reduced/queries.h"
#include "problem/reduced/subchain.h"

enum {
    UNROLLING_WORK = 400000000,
    LEAST_GAIN = 3,  /* bits of estimated cost; */
    GAIN_SHARE = 16, /* and one part in so many, since large estimates are rough */
};

static bool decline(pb_reduced *r)
{
    r->has_declined = true;
    return pb_failed(r->unroller.net.ctx) ? false : pb_decline(r->unroller.net.ctx);
}

/* That of the model's own chain. An array must not count a second time beside its cells. */
static bool estimate_plain(double *cost, pb_reduced *r)
{
    pb_unroller *t = &r->unroller;
    pb_site_list roots = {0};
    pb_site_slice s = {.net = &t->net};
    pb_site_order schedule = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < t->results.count; i++)
        ok = pb_is_read_by_cells(&t->net, t->results.items[i]) ||
             PB_PUSH(roots, t->results.items[i], t->net.ctx);
    size_t values = roots.count;
    for (pb_site_id id = 1; ok && id < t->net.sites.count; id++)
        ok = !pb_site_at(&t->net, id)->draws || (r->draws++, PB_PUSH(roots, id, t->net.ctx));
    for (size_t i = 0; ok && i < t->increments.count; i++)
        ok = PB_PUSH(roots, t->increments.items[i].site, t->net.ctx);
    for (size_t i = 0; ok && i < t->net.effects.count; i++)
        ok = PB_PUSH(roots, t->net.effects.items[i], t->net.ctx);
    ok = ok && pb_slice_init(&s, &t->net, roots.items, roots.count, NULL, 0);
    s.value_count = values;
    ok = ok && pb_find_schedule(&schedule, &s, true);
    *cost = schedule.cost;
    pb_slice_clear(&s);
    PB_FREE_EACH(t->net.ctx, roots.items, schedule.order);
    return ok;
}

static bool start(pb_reduced *r, const pb_run *run, pb_context *ctx)
{
    pb_network *net = &r->unroller.net;
    double plain;
    pb_limits limits = pb_narrow_limits(ctx, UINT64_MAX, UNROLLING_WORK);
    bool ok = pb_unroller_init(&r->unroller, &run->prelude, r->options.is_whole, ctx);
    ctx->limits = limits;
    r->effects = ok ? PB_NEW(pb_site_id, net->effects.count, ctx) : NULL;
    if (!r->effects || !estimate_plain(&plain, r))
        return false;
    for (size_t i = 0; i < net->effects.count; i++)
        r->effects[i] = net->effects.items[i];
    net->find_law = pb_find_site_law;
    net->self = r;
    r->allowance = r->options.is_whole || r->options.is_forced
                       ? INFINITY
                       : plain - LEAST_GAIN - plain / GAIN_SHARE;
    if (r->options.most_cost > 0)
        r->allowance = fmin(r->allowance, r->options.most_cost);
    return true;
}

pb_reduced *pb_reduced_new(const pb_run *run, pb_reduced_options options, pb_context *ctx)
{
    pb_reduced *r = PB_NEW(pb_reduced, 1, ctx);
    if (!r)
        return NULL;
    r->options = options;
    r->run = run;
    r->cost = -INFINITY;
    if (!start(r, run, ctx))
        decline(r);
    return r;
}

static bool answer_statistic(pb_term *term, void *self, pb_machine *output,
                             const pb_query_code *code)
{
    return pb_reduce_statistic(term, self, output, code) || decline(self);
}

static bool answer_support(pb_keys *values, void *self, pb_machine *output,
                           const pb_query_code *code)
{
    return pb_reduce_support(values, self, output, code) || decline(self);
}

pb_asker pb_reduced_asker(pb_reduced *r)
{
    return (pb_asker){.statistic = answer_statistic, .support = answer_support, .self = r};
}

/* In the model's order if it observes, since that decides which runs reach a site. Unless the slice
 * is estimated to cost more than `most`. */
static bool meet(pb_reduced *r, pb_site_id *sites, size_t count, double most)
{
    pb_network *net = &r->unroller.net;
    pb_slice_plan plan = {PB_FOR_MEANS, .accumulators = UINT64_MAX};
    bool ok = (net->effects.count || pb_rewrite_roots(net, sites, count)) &&
              pb_plan_slice(&plan, r, sites, count, 0, net->effects.count);
    plan.slice.is_for_errors = true;
    ok = ok && (plan.schedule.cost > most || pb_open_subchain(r, &plan));
    pb_slice_plan_clear(&plan, net->ctx);
    return ok;
}

bool pb_reduced_finish(pb_reduced *r)
{
    enum { CHEAP_COST = 24 };
    pb_network *net = &r->unroller.net;
    pb_site_list open = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < net->obligations.count; i++)
        ok = pb_site_at(net, net->obligations.items[i])->is_checked ||
             PB_PUSH(open, net->obligations.items[i], net->ctx);
    ok = ok && (open.count < 2 || meet(r, open.items, open.count, fmax(CHEAP_COST, r->cost)));
    for (size_t i = net->obligations.count; ok && i-- > 0;) {
        pb_site_id site = net->obligations.items[i];
        ok = pb_site_at(net, site)->is_checked || meet(r, &site, 1, INFINITY);
    }
    pb_free(open.items, net->ctx);
    return (ok && (r->has_rewrite || !r->options.needs_rewrite)) || decline(r);
}

/* One kind of run of a source, on values of one size. */
typedef struct {
    size_t size;
    bool (*run)(void *values, pb_source source, size_t first, size_t count, const void *detail,
                pb_context *ctx);
    const void *detail;
} fetching;

static void swap_bytes(char *one, char *other, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char byte = one[i];
        one[i] = other[i];
        other[i] = byte;
    }
}

/* Each chain is run once, for all its quantities in the range. They are numbered in a row there. */
static bool fetch(void *values, const pb_reduced *r, size_t first, size_t count, fetching how,
                  pb_context *ctx)
{
    const pb_reduced_quantity *quantities = r->quantities.items + first;
    size_t *ends = PB_NEW(size_t, r->chains.count + 1, ctx), *places = PB_NEW(size_t, count, ctx);
    size_t *firsts = PB_NEW(size_t, r->chains.count, ctx);
    char *grouped = pb_allocate(count, how.size, ctx);
    bool ok = ends && places && firsts && grouped;
    for (size_t i = count; ok && i-- > 0;) {
        ends[quantities[i].chain->number + 1]++;
        firsts[quantities[i].chain->number] = quantities[i].number;
    }
    for (size_t k = 0; ok && k < r->chains.count; k++)
        ends[k + 1] += ends[k];
    for (size_t i = 0; ok && i < count; i++) {
        size_t chain = quantities[i].chain->number;
        places[i] = ends[chain] + quantities[i].number - firsts[chain];
        swap_bytes((char *)values + i * how.size, grouped + places[i] * how.size, how.size);
    }
    bool is_grouped = ok;
    for (size_t k = 0; ok && k < r->chains.count; k++)
        ok = ends[k] == ends[k + 1] ||
             how.run(grouped + ends[k] * how.size, r->chains.items[k]->source, firsts[k],
                     ends[k + 1] - ends[k], how.detail, ctx);
    for (size_t i = 0; is_grouped && i < count; i++)
        swap_bytes((char *)values + i * how.size, grouped + places[i] * how.size, how.size);
    PB_FREE_EACH(ctx, ends, places, firsts, grouped);
    return ok;
}

static bool run_exact(void *values, pb_source s, size_t first, size_t count, const void *detail,
                      pb_context *ctx)
{
    (void)detail;
    return s.methods->exact(values, s.self, first, count, ctx);
}

static bool run_residues(void *values, pb_source s, size_t first, size_t count, const void *modulus,
                         pb_context *ctx)
{
    return s.methods->residues(values, s.self, first, count, modulus, ctx);
}

static bool run_enclosures(void *values, pb_source s, size_t first, size_t count, const void *bits,
                           pb_context *ctx)
{
    return s.methods->enclosures(values, s.self, first, count, *(const slong *)bits, ctx);
}

static bool run_floats(void *values, pb_source s, size_t first, size_t count, const void *detail,
                       pb_context *ctx)
{
    (void)detail;
    return s.methods->floats(values, s.self, first, count, ctx);
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    return fetch(values, self, first, count, (fetching){sizeof *values, run_exact, NULL}, ctx);
}

static bool residues(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    return fetch(values, self, first, count, (fetching){sizeof *values, run_residues, modulus},
                 ctx);
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    return fetch(values, self, first, count, (fetching){sizeof *values, run_enclosures, &bits},
                 ctx);
}

static bool floats(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    return fetch(values, self, first, count, (fetching){sizeof *values, run_floats, NULL}, ctx);
}

static pb_shape shape(void *self, size_t quantity)
{
    pb_reduced_quantity q = ((const pb_reduced *)self)->quantities.items[quantity];
    pb_source s = q.chain->source;
    return s.methods->shape ? s.methods->shape(s.self, q.number) : PB_ANY_NUMBER;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_reduced *r = self;
    for (size_t i = 0; i < r->chains.count; i++) {
        pb_subchain_clear(r->chains.items[i], ctx);
        pb_free(r->chains.items[i], ctx);
    }
    pb_keys_clear(&r->keys, ctx);
    pb_unroller_clear(&r->unroller);
    PB_FREE_EACH(ctx, r->chains.items, r->laws.items, r->quantities.items, r->effects, r);
}

pb_source pb_reduced_source(pb_reduced *r)
{
    static const pb_source_methods methods = {exact, residues, enclosures, floats, shape, destroy};
    return (pb_source){&methods, r};
}
