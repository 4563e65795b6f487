#include "endless/equations.h"

#include "engine/plan.h"
#include "number/cost.h"

enum { OPERATION_STEPS = 20, SPEND_INTERVAL = 1 << 14 };

/* Elimination in one arithmetic. Once something has failed, operations do nothing. */
typedef struct {
    const pb_equations *equations;
    pb_arithmetic *arithmetic;
    bool is_absolute; /* only to see whether the series converges with absolute coefficients */
    char *unknowns;
    pb_scalar_room zero, one, product;
    uint64_t steps;
    pb_context *ctx;
} solver;

/* One strongly connected component. */
typedef struct {
    const pb_state *members;
    size_t size;
    pb_plan plan;
    char *row;   /* by rank, and then the right side */
    char *upper; /* as the plan lays it out */
} cycle;

void pb_equations_clear(pb_equations *e)
{
    pb_context *ctx = e->polys->ctx;
    pb_components_clear(&e->components, ctx);
    PB_FREE_EACH(ctx, e->ends.items, e->columns.items, e->coefficients.items, e->signs, e->series,
                 e->position);
    *e = (pb_equations){.polys = e->polys};
}

bool pb_equations_add(pb_equations *e, uint32_t column, pb_poly coefficient)
{
    return PB_PUSH(e->columns, column, e->polys->ctx) &&
           PB_PUSH(e->coefficients, coefficient, e->polys->ctx);
}

bool pb_equations_end_row(pb_equations *e)
{
    return PB_PUSH(e->ends, e->columns.count, e->polys->ctx);
}

static size_t row_start(const pb_equations *e, size_t unknown)
{
    return unknown ? e->ends.items[unknown - 1] : 0;
}

static const fmpq *coefficient_at(const pb_equations *e, size_t entry)
{
    return pb_poly_offset(e->polys, e->coefficients.items[entry]);
}

static bool is_inside(const pb_equations *e, size_t unknown, size_t entry)
{
    const uint32_t *component_of = e->components.component_of;
    return component_of[e->columns.items[entry]] == component_of[unknown];
}

static void *at(const solver *s, char *scalars, size_t index)
{
    return scalars + index * s->arithmetic->methods->size;
}

static char *new_scalars(const solver *s, size_t count)
{
    char *scalars = pb_allocate(count, s->arithmetic->methods->size, s->ctx);
    if (scalars)
        pb_scalars_init(scalars, count, s->arithmetic->methods);
    for (size_t i = 0; scalars && i < count; i++)
        pb_scalar_copy(at(s, scalars, i), &s->zero, s->arithmetic->methods);
    return scalars;
}

static void free_scalars(const solver *s, char *scalars, size_t count)
{
    if (scalars)
        pb_scalars_clear(scalars, count, s->arithmetic->methods);
    pb_free(scalars, s->ctx);
}

static void operate(solver *s, void *x, pb_operator operation, const void *left, const void *right)
{
    if (!pb_failed(s->ctx))
        s->arithmetic->methods->operate(x, operation, left, right, s->arithmetic, s->ctx);
    s->steps += OPERATION_STEPS;
    if (s->steps >= SPEND_INTERVAL) {
        pb_spend(s->ctx, s->steps);
        s->steps = 0;
    }
}

static void add_product(solver *s, void *sum, const void *left, const void *right)
{
    operate(s, &s->product, PB_MULTIPLY, left, right);
    operate(s, sum, PB_ADD, sum, &s->product);
}

static void add_entry(solver *s, void *sum, size_t entry, const void *factor)
{
    const fmpq *coefficient = coefficient_at(s->equations, entry);
    bool turns = s->is_absolute && fmpq_sgn(coefficient) < 0;
    if (!pb_failed(s->ctx))
        s->arithmetic->methods->set(&s->product, coefficient, s->arithmetic, s->ctx);
    operate(s, &s->product, PB_MULTIPLY, &s->product, factor);
    operate(s, sum, turns ? PB_SUBTRACT : PB_ADD, sum, &s->product);
}

static void open_solver(solver *s, const pb_equations *e, pb_arithmetic *a)
{
    *s = (solver){e, a, .ctx = e->polys->ctx};
    pb_scalars_init(&s->zero, 1, a->methods);
    pb_scalars_init(&s->one, 1, a->methods);
    pb_scalars_init(&s->product, 1, a->methods);
    pb_scalar_set_integer(&s->zero, 0, a, s->ctx);
    pb_scalar_set_integer(&s->one, 1, a, s->ctx);
}

static bool close_solver(solver *s)
{
    pb_scalars_clear(&s->zero, 1, s->arithmetic->methods);
    pb_scalars_clear(&s->one, 1, s->arithmetic->methods);
    pb_scalars_clear(&s->product, 1, s->arithmetic->methods);
    return pb_spend(s->ctx, s->steps);
}

static bool open_cycle(cycle *c, const solver *s, size_t component)
{
    const pb_equations *e = s->equations;
    *c = (cycle){0};
    c->size = pb_component_members(&c->members, &e->components, component);
    size_t entries = 0;
    for (size_t i = 0; i < c->size; i++)
        entries += e->ends.items[c->members[i]] - row_start(e, c->members[i]);
    pb_system pattern;
    const fmpz one = 1;
    bool ok = pb_system_init(&pattern, c->size, entries, s->ctx);
    for (size_t i = 0; ok && i < c->size; i++) {
        pb_system_add_row(&pattern, &one);
        for (size_t k = row_start(e, c->members[i]); k < e->ends.items[c->members[i]]; k++)
            if (is_inside(e, c->members[i], k))
                pb_system_add_entry(&pattern, e->position[e->columns.items[k]], &one);
    }
    ok = ok && pb_plan_init(&c->plan, &pattern, s->ctx);
    pb_system_clear(&pattern, s->ctx);
    c->row = ok ? new_scalars(s, c->size + 1) : NULL;
    c->upper = c->row ? new_scalars(s, c->plan.upper.first[c->size]) : NULL;
    return c->upper != NULL;
}

static void close_cycle(cycle *c, const solver *s)
{
    free_scalars(s, c->row, c->size + 1);
    free_scalars(s, c->upper, c->upper ? c->plan.upper.first[c->size] : 0);
    pb_plan_clear(&c->plan, s->ctx);
}

/* False if the pivot shows that the series with absolute coefficients diverges. */
static bool eliminate(solver *s, cycle *c, size_t rank)
{
    const pb_equations *e = s->equations;
    const pb_scalar_methods *methods = s->arithmetic->methods;
    const pb_triangle *lower = &c->plan.lower, *upper = &c->plan.upper;
    size_t unknown = c->members[c->plan.state_at[rank]];
    for (size_t k = row_start(e, unknown); k < e->ends.items[unknown]; k++) {
        uint32_t column = e->columns.items[k];
        if (is_inside(e, unknown, k))
            add_entry(s, at(s, c->row, c->plan.rank_of[e->position[column]]), k, &s->one);
        else if (!s->is_absolute)
            add_entry(s, at(s, c->row, c->size), k, at(s, s->unknowns, column));
    }
    for (size_t k = lower->first[rank]; k < lower->first[rank + 1]; k++) {
        size_t earlier = lower->columns[k];
        for (size_t u = upper->first[earlier]; u < upper->first[earlier + 1]; u++)
            add_product(s, at(s, c->row, upper->columns[u]), at(s, c->row, earlier),
                        at(s, c->upper, u));
        pb_scalar_copy(at(s, c->row, earlier), &s->zero, methods);
    }
    void *pivot = at(s, c->row, rank);
    operate(s, pivot, PB_SUBTRACT, &s->one, pivot);
    if (s->is_absolute && fmpq_sgn(pb_scalar_exact(pivot, methods)) <= 0)
        return false;
    for (size_t u = upper->first[rank]; u < upper->first[rank + 1]; u++) {
        operate(s, at(s, c->upper, u), PB_DIVIDE, at(s, c->row, upper->columns[u]), pivot);
        pb_scalar_copy(at(s, c->row, upper->columns[u]), &s->zero, methods);
    }
    pb_scalar_copy(pivot, &s->zero, methods);
    return !pb_failed(s->ctx);
}

static void substitute_back(solver *s, const cycle *c, size_t rank)
{
    const pb_triangle *upper = &c->plan.upper;
    void *x = at(s, s->unknowns, c->members[c->plan.state_at[rank]]);
    for (size_t u = upper->first[rank]; u < upper->first[rank + 1]; u++) {
        size_t later = upper->columns[u];
        add_product(s, x, at(s, c->upper, u),
                    later == c->size ? &s->one
                                     : at(s, s->unknowns, c->members[c->plan.state_at[later]]));
    }
}

static bool solve_cycle(solver *s, size_t component)
{
    cycle c;
    bool ok = open_cycle(&c, s, component);
    for (size_t rank = 0; ok && rank < c.size; rank++)
        ok = eliminate(s, &c, rank);
    for (size_t rank = c.size; ok && !s->is_absolute && rank-- > 0;)
        substitute_back(s, &c, rank);
    close_cycle(&c, s);
    return ok;
}

/* Whether no unknown passes more than itself on to the others, and some passes less. */
static bool is_leaky(const pb_equations *e, const pb_state *members, size_t size)
{
    fmpq *sums = _fmpq_vec_init((slong)size);
    for (size_t i = 0; i < size; i++) {
        for (size_t k = row_start(e, members[i]); k < e->ends.items[members[i]]; k++) {
            if (!is_inside(e, members[i], k))
                continue;
            fmpq *sum = &sums[e->position[e->columns.items[k]]];
            (fmpq_sgn(coefficient_at(e, k)) < 0 ? fmpq_sub : fmpq_add)(sum, sum,
                                                                       coefficient_at(e, k));
        }
    }
    int orders = 0;
    for (size_t i = 0; i < size; i++)
        orders |= pb_order_of_sign(fmpq_cmp_ui(&sums[i], 1));
    _fmpq_vec_clear(sums, (slong)size);
    return orders & PB_LESS && !(orders & PB_GREATER);
}

static bool converges(const pb_equations *e, size_t component)
{
    const pb_state *members;
    size_t size = pb_component_members(&members, &e->components, component);
    if (is_leaky(e, members, size))
        return true;
    pb_arithmetic fractions = pb_fraction_arithmetic();
    solver s;
    open_solver(&s, e, &fractions);
    s.is_absolute = true;
    bool has_positive_pivots = solve_cycle(&s, component);
    close_solver(&s);
    pb_arithmetic_clear(&fractions, s.ctx);
    return has_positive_pivots;
}

/* Of a pb_series or of signs, whose two bits are `up` and `down`. */
static unsigned mirrored(unsigned bits, unsigned up, unsigned down)
{
    return (bits & up ? down : 0) | (bits & down ? up : 0);
}

/* A series that is unknown has the bits of one that rises and of one that falls. */
static void judge_component(pb_equations *e, size_t component)
{
    const pb_state *members;
    size_t size = pb_component_members(&members, &e->components, component);
    unsigned signs = *members == 0 ? PB_GREATER : 0, series = PB_SERIES_CONVERGES, inner_signs = 0;
    for (size_t i = 0; i < size; i++) {
        e->position[members[i]] = (uint32_t)i;
        for (size_t k = row_start(e, members[i]); k < e->ends.items[members[i]]; k++) {
            uint32_t column = e->columns.items[k];
            bool turns = fmpq_sgn(coefficient_at(e, k)) < 0;
            inner_signs |= is_inside(e, members[i], k) ? (turns ? PB_LESS : PB_GREATER) : 0;
            signs |= turns ? mirrored(e->signs[column], PB_GREATER, PB_LESS) : e->signs[column];
            series |= turns ? mirrored(e->series[column], PB_SERIES_RISES, PB_SERIES_FALLS)
                            : e->series[column];
        }
    }
    if (signs && inner_signs & PB_LESS) {
        signs = PB_LESS | PB_GREATER;
        series = series ? PB_SERIES_UNKNOWN : series;
    }
    if (signs && inner_signs && !converges(e, component))
        series =
            (signs & PB_GREATER ? PB_SERIES_RISES : 0) | (signs & PB_LESS ? PB_SERIES_FALLS : 0);
    for (size_t i = 0; i < size; i++) {
        e->signs[members[i]] = (uint8_t)signs;
        e->series[members[i]] = (uint8_t)series;
    }
}

static const pb_state *dependencies(size_t *count, const void *graph, pb_state unknown)
{
    const pb_equations *e = graph;
    *count = e->ends.items[unknown] - row_start(e, unknown);
    return e->columns.items + row_start(e, unknown);
}

bool pb_equations_judge(pb_equations *e)
{
    pb_context *ctx = e->polys->ctx;
    size_t size = e->ends.count;
    e->signs = PB_NEW(uint8_t, size, ctx);
    e->series = PB_NEW(uint8_t, size, ctx);
    e->position = PB_NEW(uint32_t, size, ctx);
    if (!e->signs || !e->series || !e->position || !PB_RESERVE(e->columns, 1, ctx) ||
        !pb_graph_components(&e->components, e, size, dependencies, ctx))
        return false;
    for (size_t component = 0; component < e->components.count && !pb_failed(ctx); component++)
        judge_component(e, component);
    return pb_spend(ctx, OPERATION_STEPS * e->columns.count);
}

static void solve_component(solver *s, size_t component)
{
    const pb_equations *e = s->equations;
    const pb_state *members;
    bool is_cycle = pb_component_members(&members, &e->components, component) > 1;
    size_t first = row_start(e, *members), end = e->ends.items[*members];
    for (size_t k = first; k < end; k++)
        is_cycle |= is_inside(e, *members, k);
    /* With nothing coming in the series is 0, though the equations may have other solutions. */
    if (!e->signs[*members])
        return;
    if (is_cycle)
        solve_cycle(s, component);
    for (size_t k = first; !is_cycle && k < end; k++)
        add_entry(s, at(s, s->unknowns, *members), k, at(s, s->unknowns, e->columns.items[k]));
}

/* The memory of long fractions is claimed after they are made, a component at a time. */
static double claim_component(const solver *s, size_t component)
{
    const pb_scalar_methods *methods = s->arithmetic->methods;
    const pb_state *members;
    size_t size = pb_component_members(&members, &s->equations->components, component);
    double bytes = 0;
    for (size_t i = 0; methods->heap_bytes && i < size; i++)
        bytes += methods->heap_bytes(at(s, s->unknowns, members[i]));
    return bytes > 0 && pb_claim_memory(bytes, "the exact answer", s->ctx) ? bytes : 0;
}

bool pb_equations_solve(void *values, size_t count, const pb_equations *e, pb_arithmetic *a)
{
    solver s;
    double claimed = 0;
    open_solver(&s, e, a);
    s.unknowns = new_scalars(&s, e->ends.count);
    if (s.unknowns)
        pb_scalar_copy(s.unknowns, &s.one, a->methods);
    for (size_t component = 0; component < e->components.count && !pb_failed(s.ctx); component++) {
        solve_component(&s, component);
        claimed += claim_component(&s, component);
    }
    for (size_t i = 0; s.unknowns && i < count; i++)
        pb_scalar_copy(at(&s, values, i), at(&s, s.unknowns, i), a->methods);
    free_scalars(&s, s.unknowns, e->ends.count);
    pb_release_memory(claimed, s.ctx);
    return close_solver(&s);
}
