/* A node is a variable at a location, and depends on the nodes in the majorants of its new values.
 * Within a strongly connected component those must be linear, with coefficients that sum to at most
 * 1. A step then adds to the component's largest value no more than the other terms, which have a
 * bound already. */
#include "endless/growth.h"

#include "endless/invariants.h"

enum { HIGHEST_DEGREE = 64, NODE_STEPS = 50 };

typedef struct {
    uint32_t source; /* a location */
    pb_poly majorant;
} inflow;

typedef struct {
    PB_VECTOR(inflow) inflows;
    PB_VECTOR(pb_state) dependencies;
    bool is_bounded; /* by the location's facts */
    pb_growth growth;
} node;

typedef struct {
    pb_outline *outline;
    pb_poly_table *polys;
    size_t width; /* nodes for each location */
    node *nodes;
    pb_components components;
} graph;

static size_t node_number(const graph *g, uint32_t location, unsigned variable)
{
    return location * g->width + variable;
}

/* The least e >= 0 with |x| <= 2^e, or one more. */
static slong bits_above(const fmpq *x)
{
    if (fmpz_cmpabs(&x->num, &x->den) <= 0)
        return 0;
    return (slong)fmpz_bits(&x->num) - (slong)fmpz_bits(&x->den) + 1;
}

static pb_growth larger(pb_growth a, pb_growth b)
{
    if (!a.exists || !b.exists)
        return a.exists ? b : a;
    return (pb_growth){true, PB_MAX(a.bits, b.bits), PB_MAX(a.degree, b.degree), 0};
}

/* Of the terms that have no node of this component. */
static pb_growth growth_of(const graph *g, inflow x, size_t component)
{
    pb_poly_terms terms = pb_terms_of(g->polys, x.majorant);
    pb_growth most = {.exists = true};
    for (size_t i = 0; i < terms.count; i++) {
        const pb_monomial *monomial = &terms.items[i].monomial;
        pb_growth product = {true, bits_above(&terms.items[i].coefficient), 0, 0};
        bool is_inside = false;
        for (size_t k = pb_monomial_degree(monomial); k-- > 0;) {
            size_t number = node_number(g, x.source, monomial->variables[k]);
            pb_growth factor = g->nodes[number].growth;
            is_inside |= g->components.component_of[number] == component;
            product.bits += factor.bits;
            product.degree += factor.degree;
            product = factor.exists ? product : factor;
        }
        most = is_inside ? most : larger(most, product);
    }
    most.bits += terms.count > 1 ? (slong)FLINT_BIT_COUNT(terms.count - 1) : 0;
    return most;
}

/* PB_EQUAL if the new value has nothing of the component, PB_LESS if it has at most the component's
 * largest value, and otherwise PB_GREATER. */
static int feedback(const graph *g, inflow x, size_t component)
{
    pb_poly_terms terms = pb_varying_terms(g->polys, x.majorant);
    fmpq sum = {0, 1};
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        size_t degree = pb_monomial_degree(&term->monomial);
        for (size_t k = 0; k < degree; k++)
            if (g->components.component_of[node_number(g, x.source, term->monomial.variables[k])] ==
                component)
                fmpq_add(&sum, &sum, degree == 1 ? &term->coefficient : &(fmpq){2, 1});
    }
    int order = fmpq_is_zero(&sum) ? PB_EQUAL : fmpq_cmp_ui(&sum, 1) <= 0 ? PB_LESS : PB_GREATER;
    fmpq_clear(&sum);
    return order;
}

static void bound_component(graph *g, size_t component)
{
    const pb_state *members;
    size_t size = pb_component_members(&members, &g->components, component);
    if (g->nodes[*members].is_bounded)
        return;
    /* The run may start here, with a value of up to n. */
    pb_growth fresh = {true, 0, 1, 0}, added = {true, 0, -1, 0};
    for (size_t i = 0; i < size; i++) {
        const node *member = &g->nodes[members[i]];
        const pb_variable_info *variable =
            &g->outline->classes.symbolic.path.variables[members[i] % g->width];
        for (size_t k = 0; k < member->inflows.count; k++) {
            int order = feedback(g, member->inflows.items[k], component);
            pb_growth *sort = order == PB_EQUAL ? &fresh : &added;
            *sort = larger(*sort, order == PB_GREATER
                                      ? (pb_growth){.culprit = variable->reg}
                                      : growth_of(g, member->inflows.items[k], component));
        }
    }
    added.degree++;
    pb_growth all = larger(fresh, added);
    all.bits += added.degree > 0;
    all.exists &= all.degree <= HIGHEST_DEGREE;
    for (size_t i = 0; i < size; i++)
        g->nodes[members[i]].growth = all;
}

static bool find_bounded_nodes(graph *g, uint32_t at, pb_prover *prover)
{
    const pb_location *location = &g->outline->locations.items[at];
    pb_assume_only(prover, g->outline, location->facts);
    for (unsigned v = PB_FIRST_VARIABLE; v < g->width; v++) {
        node *n = &g->nodes[node_number(g, at, v)];
        pb_poly x = pb_poly_variable(g->polys, v), low = 0, high = 0;
        n->is_bounded = pb_set_has(&location->variables, v) &&
                        pb_prover_lower_bound(&low, prover, x) &&
                        pb_prover_lower_bound(&high, prover, pb_poly_subtract(g->polys, 0, x));
        n->growth = (pb_growth){n->is_bounded,
                                PB_MAX(bits_above(pb_poly_offset(g->polys, low)),
                                       bits_above(pb_poly_offset(g->polys, high))),
                                0, 0};
    }
    return pb_spend(g->polys->ctx, NODE_STEPS * g->width);
}

static bool add_inflow(graph *g, const pb_arc *arc, pb_assignment assignment)
{
    node *n = &g->nodes[node_number(g, arc->target, assignment.variable)];
    pb_variable_set used = pb_poly_variables(g->polys, assignment.majorant);
    if (n->is_bounded)
        return true;
    for (unsigned v = 1; v < g->width; v++)
        if (pb_set_has(&used, v) &&
            !PB_PUSH(n->dependencies, (pb_state)node_number(g, arc->source, v), g->polys->ctx))
            return false;
    return PB_PUSH(n->inflows, ((inflow){arc->source, assignment.majorant}), g->polys->ctx);
}

static const pb_state *dependencies(size_t *count, const void *nodes, pb_state number)
{
    const node *n = (const node *)nodes + number;
    *count = n->dependencies.count;
    return n->dependencies.items;
}

static bool build(graph *g)
{
    pb_outline *o = g->outline;
    pb_prover prover = pb_prover_empty(g->polys);
    bool ok = true;
    for (uint32_t at = 0; ok && at < o->locations.count; at++)
        ok = find_bounded_nodes(g, at, &prover);
    pb_prover_clear(&prover);
    for (const pb_arc *arc = o->arcs.items; ok && arc < o->arcs.items + o->arcs.count; arc++) {
        if (arc->is_impossible || arc->source == PB_AT_ENTRY)
            continue;
        ok = add_inflow(g, arc, pb_outline_reward(o, arc));
        for (size_t i = 0; ok && i < arc->assignments.count; i++)
            ok = add_inflow(g, arc, o->assignments.items[arc->assignments.first + i]);
    }
    return ok && pb_graph_components(&g->components, g->nodes, o->locations.count * g->width,
                                     dependencies, g->polys->ctx);
}

bool pb_find_growth(pb_growth *growth, pb_outline *o)
{
    pb_poly_table *t = pb_outline_polys(o);
    graph g = {o, t, o->classes.symbolic.path.variable_end, .nodes = NULL};
    size_t count = o->locations.count * g.width;
    g.nodes = PB_NEW(node, count, t->ctx);
    bool ok = g.nodes && build(&g);
    for (size_t component = 0; ok && component < g.components.count; component++)
        bound_component(&g, component);
    pb_poly reward = o->factors.count ? pb_poly_variable(t, PB_REWARD) : 0;
    *growth = (pb_growth){.exists = true};
    for (size_t i = 0; ok && i < o->scores.count; i++) {
        const pb_score *score = &o->scores.items[i];
        inflow value = {score->location, pb_poly_add(t, score->value.majorant, reward)};
        *growth = larger(*growth, growth_of(&g, value, SIZE_MAX));
    }
    for (size_t i = 0; g.nodes && i < count; i++)
        PB_FREE_EACH(t->ctx, g.nodes[i].inflows.items, g.nodes[i].dependencies.items);
    pb_free(g.nodes, t->ctx);
    pb_components_clear(&g.components, t->ctx);
    return !pb_failed(t->ctx);
}
