#include "engine/direct.h"

#include <stdlib.h>

#include "engine/flow.h"
#include "engine/questions.h"
#include "number/scalar_source.h"

enum { LARGEST_CYCLE = 32 };

struct pb_direct {
    pb_scalar_run_fn *run; /* first, for scalar_source.h */
    const pb_chain *chain;
    const pb_laws *laws;
    pb_components components;
    pb_number_list order; /* those with edges but for the turns, each before its successors */
    PB_VECTOR(pb_turn_loop) loops;
    pb_questions questions;
};

static void destroy(void *self, pb_context *ctx)
{
    pb_direct *d = self;
    for (size_t i = 0; i < d->loops.count; i++)
        PB_FREE_EACH(ctx, d->loops.items[i].ends.items, d->loops.items[i].body.items);
    pb_components_clear(&d->components, ctx);
    pb_questions_clear(&d->questions, ctx);
    PB_FREE_EACH(ctx, d->order.items, d->loops.items, d);
}

static const pb_state *successors(size_t *count, const void *graph, pb_state state)
{
    const pb_direct *d = graph;
    pb_edges edges = pb_chain_edges(d->chain, state);
    *count = edges.count - pb_is_turn(d->laws, state);
    return edges.targets + pb_is_turn(d->laws, state);
}

static bool can_be_left(const pb_direct *d, uint32_t component)
{
    const pb_state *states;
    for (size_t k = pb_component_members(&states, &d->components, component); k-- > 0;) {
        pb_edges edges = pb_chain_edges(d->chain, states[k]);
        for (size_t i = 0; i < edges.count; i++)
            if (d->components.component_of[edges.targets[i]] != component)
                return true;
    }
    return false;
}

/* False with no failure at a large cycle or a trap. */
static bool find_order(pb_direct *d, pb_context *ctx)
{
    bool ok = pb_graph_components(&d->components, d, pb_chain_size(d->chain), successors, ctx);
    for (uint32_t component = (uint32_t)d->components.count; ok && component-- > 0;) {
        const pb_state *states;
        ok = pb_component_members(&states, &d->components, component) <= LARGEST_CYCLE;
        if (pb_chain_row(d->chain, states[0])->edge_count && !pb_is_turn(d->laws, states[0]))
            ok = ok && can_be_left(d, component) && PB_PUSH(d->order, component, ctx);
    }
    return ok;
}

static bool find_body(pb_turn_loop *loop, const pb_direct *d, pb_context *ctx)
{
    const uint32_t *component_of = d->components.component_of;
    bool *is_reached = PB_NEW(bool, d->components.count, ctx), ok = is_reached != NULL;
    for (pb_state state = 0; ok && state < pb_chain_size(d->chain); state++) {
        if (pb_law_of(d->laws, state) == loop->law) {
            ok = PB_PUSH(loop->ends, state, ctx);
            is_reached[component_of[pb_chain_edges(d->chain, state).targets[0]]] = true;
        }
    }
    loop->edges = loop->ends.count;
    for (size_t k = 0; ok && k < d->order.count; k++) {
        const pb_state *states;
        if (!is_reached[d->order.items[k]])
            continue;
        for (size_t left = pb_component_members(&states, &d->components, d->order.items[k]);
             left-- > 0;) {
            pb_edges edges = pb_chain_edges(d->chain, states[left]);
            for (size_t i = 0; i < edges.count; i++)
                is_reached[component_of[edges.targets[i]]] = true;
            loop->edges += edges.count;
        }
        ok = PB_PUSH(loop->body, d->order.items[k], ctx);
    }
    pb_free(is_reached, ctx);
    return ok;
}

static int compare_loops(const void *left, const void *right)
{
    return pb_compare_uint32(&((const pb_turn_loop *)left)->law->loop,
                             &((const pb_turn_loop *)right)->law->loop);
}

/* Some states of a loop may have no probability, so `observe` could leave none. */
static bool find_loops(pb_direct *d, pb_context *ctx)
{
    for (size_t i = 0; i < d->laws->laws.count; i++)
        if (d->laws->laws.items[i].kind == PB_LAW_TURN &&
            !PB_PUSH(d->loops, (pb_turn_loop){.law = &d->laws->laws.items[i]}, ctx))
            return false;
    if (d->loops.count)
        qsort(d->loops.items, d->loops.count, sizeof *d->loops.items, compare_loops);
    for (size_t i = 0; i < d->loops.count; i++)
        if (d->chain->has_discards ||
            (i && !compare_loops(&d->loops.items[i - 1], &d->loops.items[i])) ||
            !find_body(&d->loops.items[i], d, ctx))
            return false;
    return true;
}

static pb_scalar_run_fn run;

pb_direct *pb_direct_new(const pb_chain *chain, const pb_laws *laws, pb_context *ctx)
{
    pb_direct *d = chain->has_decisions ? NULL : PB_NEW(pb_direct, 1, ctx);
    if (!d)
        return NULL;
    *d = (pb_direct){run, .chain = chain, .laws = laws};
    bool ok = find_order(d, ctx) && find_loops(d, ctx);
    if (!ok)
        destroy(d, ctx);
    return ok ? d : NULL;
}

bool pb_direct_ask(pb_direct *direct, const pb_query *query, pb_context *ctx)
{
    return pb_questions_add(&direct->questions, query, direct->chain, NULL, ctx);
}

size_t pb_direct_width(const pb_direct *direct)
{
    size_t width = 0;
    for (size_t i = 0; i < direct->loops.count; i++)
        width = PB_MAX(width, direct->loops.items[i].ends.count);
    return width;
}

static bool add_product(void *sum, pb_flow *f, size_t place, const fmpq_t factor)
{
    pb_arithmetic *a = f->arithmetic;
    const void *mass = pb_matrix_item(f->masses, place, a);
    if (!f->has_mass[place] || fmpq_is_zero(factor))
        return true;
    if (fmpq_is_one(factor))
        return a->methods->operate(sum, PB_ADD, sum, mass, a, f->ctx);
    return a->methods->set(&f->part, factor, a, f->ctx) &&
           a->methods->operate(&f->part, PB_MULTIPLY, &f->part, mass, a, f->ctx) &&
           a->methods->operate(sum, PB_ADD, sum, &f->part, a, f->ctx);
}

/* Adds the layer's masses, times a power of each ending's value and each update's gain. */
static bool add_scores(void *x, pb_flow *f, const pb_query *query, size_t layer, slong power)
{
    fmpq factor = {0, 1};
    bool ok = pb_spend(f->ctx, 8 * query->ending_count);
    for (size_t i = 0; ok && i < query->ending_count; i++) {
        fmpq_pow_si(&factor, &query->values[i], power);
        ok = add_product(x, f, layer + query->endings[i], &factor);
    }
    for (size_t i = 1; ok && query->factor_count && i < pb_chain_update_count(f->chain); i++) {
        pb_query_increment(&factor, query, f->chain, i);
        fmpq_pow_si(&factor, &factor, power);
        ok = add_product(x, f, layer + pb_chain_size(f->chain) + i, &factor);
    }
    fmpq_clear(&factor);
    return ok;
}

/* Of the score's first or second power. A gain g adds 2 s g + g^2 to the square of a sum s, and so
 * does an ending's value. `kept` is the mass that is not discarded. */
static bool find_moment(void *x, pb_flow *f, const pb_query *query, slong power, const void *kept)
{
    pb_arithmetic *a = f->arithmetic;
    return pb_scalar_set_integer(x, 0, a, f->ctx) &&
           (power == 1 || query != f->gainer ||
            (add_scores(x, f, query, f->places, 1) &&
             a->methods->operate(x, PB_ADD, x, x, a, f->ctx))) &&
           add_scores(x, f, query, 0, power) &&
           (!f->chain->has_discards || a->methods->operate(x, PB_DIVIDE, x, kept, a, f->ctx));
}

static bool answer(void *x, pb_flow *f, const pb_query *query, const void *kept)
{
    pb_arithmetic *a = f->arithmetic;
    void *mean = &f->visits;
    if (query->statistic != PB_VARIANCE)
        return find_moment(x, f, query, 1, kept);
    return find_moment(mean, f, query, 1, kept) && find_moment(x, f, query, 2, kept) &&
           a->methods->operate(mean, PB_MULTIPLY, mean, mean, a, f->ctx) &&
           a->methods->operate(x, PB_SUBTRACT, x, mean, a, f->ctx);
}

/* Takes all the probability to the endings. */
static bool carry(void *kept, pb_flow *f, const pb_direct *d)
{
    pb_arithmetic *a = f->arithmetic;
    bool ok = pb_scalar_set_integer(kept, 1, a, f->ctx) && pb_flow_add(f, 0, kept) &&
              pb_flow_through(f, &d->order) && pb_scalar_set_integer(kept, 0, a, f->ctx);
    for (size_t i = 0; ok && i < d->loops.count; i++)
        ok = pb_take_turns(f, &d->loops.items[i]) && pb_flow_through(f, &d->order);
    for (pb_state state = 0; ok && d->chain->has_discards && state < pb_chain_size(d->chain);
         state++)
        ok = pb_chain_row(d->chain, state)->kind != PB_STATE_END ||
             add_product(kept, f, state, &(fmpq){1, 1});
    return ok;
}

static bool needs_gains(const pb_query *query)
{
    return query->statistic == PB_VARIANCE && query->factor_count;
}

/* One flow answers the queries up to the second that needs gains. */
static bool run(pb_matrix results, void *self, size_t first, pb_arithmetic *a, pb_context *ctx)
{
    const pb_direct *d = self;
    pb_question *const *questions = d->questions.list.items + first;
    pb_scalar_room kept;
    pb_scalars_init(&kept, 1, a->methods);
    bool ok = true;
    for (size_t next = 0, end = 0; ok && next < results.columns;) {
        const pb_query *gainer = NULL;
        for (; end < results.columns && !(gainer && needs_gains(&questions[end]->query)); end++)
            gainer = needs_gains(&questions[end]->query) ? &questions[end]->query : gainer;
        pb_flow f;
        ok = pb_flow_init(&f, d->chain, d->laws, &d->components, gainer, a, ctx) &&
             carry(&kept, &f, d);
        for (; ok && next < end; next++)
            ok = answer(pb_matrix_item(results, next, a), &f, &questions[next]->query, &kept);
        pb_flow_clear(&f);
    }
    pb_scalars_clear(&kept, 1, a->methods);
    return ok;
}

pb_source pb_direct_source(pb_direct *direct)
{
    static const pb_source_methods methods = {.exact = pb_scalar_source_exact,
                                              .residues = pb_scalar_source_residues,
                                              .enclosures = pb_scalar_source_enclosures,
                                              .floats = pb_scalar_source_floats,
                                              .destroy = destroy};
    return (pb_source){&methods, direct};
}
