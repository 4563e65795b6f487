/* A table starts with the constant terms of its equations, and is then solved a component at a
 * time. Sums are reduced only when they are complete. */
#include "crosscheck/certificate/tables.h"

#include "engine/exact.h"
#include "number/cost.h"

static const char TASK[] = "the certificate's numbers";

bool pb_state_table_init(pb_state_table *table, size_t count, pb_context *ctx)
{
    *table = (pb_state_table){.numbers = PB_NEW(fmpq, count, ctx)};
    while (table->numbers && table->count < count)
        fmpq_init(&table->numbers[table->count++]);
    return table->numbers != NULL;
}

void pb_state_table_clear(pb_state_table *table, pb_context *ctx)
{
    for (size_t i = 0; i < table->count; i++)
        fmpq_clear(&table->numbers[i]);
    pb_free(table->numbers, ctx);
    pb_release_memory(table->claimed, ctx);
    *table = (pb_state_table){0};
}

bool pb_state_table_set(pb_state_table *table, size_t index, const fmpz_t numerator,
                        const fmpz_t denominator, pb_context *ctx)
{
    fmpq *number = &table->numbers[index];
    double bits = (double)(fmpz_bits(numerator) + fmpz_bits(denominator));
    if (bits > FLINT_BITS && !pb_afford_bits(bits, TASK, ctx))
        return false;
    fmpq_set_fmpz_frac(number, numerator, denominator);
    double bytes = pb_fraction_heap_bytes(number);
    if (!pb_claim_memory(bytes, TASK, ctx))
        return false;
    table->claimed += bytes;
    return true;
}

typedef struct {
    pb_state_table *table;
    const pb_state_graph *graph;
    bool is_forward; /* a state's number comes from those of the states before it */
    uint32_t *position;
    fmpz_t divisor, common, factor;
    uint64_t steps;
    pb_context *ctx;
} tabulator;

static bool is_live(const pb_state_graph *graph, pb_state state)
{
    return graph->ranks[state] != 0 && graph->ranks[state] != PB_UNRANKED;
}

static bool are_together(const pb_state_graph *graph, pb_state a, pb_state b)
{
    return graph->components.component_of[a] == graph->components.component_of[b];
}

/* Adds number * weight / total. */
static void add_share(fmpq *sum, tabulator *s, const fmpq *number, const fmpz_t weight,
                      const fmpz_t total)
{
    if (fmpq_is_zero(number))
        return;
    fmpz_mul(s->divisor, fmpq_denref(number), total);
    fmpz_gcd(s->common, s->divisor, fmpq_denref(sum));
    fmpz_divexact(s->factor, fmpq_denref(sum), s->common);
    fmpz_mul(s->factor, s->factor, weight);
    fmpz_divexact(s->divisor, s->divisor, s->common);
    fmpz_mul(fmpq_denref(sum), fmpq_denref(sum), s->divisor);
    fmpz_mul(fmpq_numref(sum), fmpq_numref(sum), s->divisor);
    fmpz_addmul(fmpq_numref(sum), fmpq_numref(number), s->factor);
    s->steps += 32 + 4 * fmpz_size(fmpq_denref(sum));
}

/* Adds what other components bring to the state's constant term, and leaves that unreduced. */
static void gather(tabulator *s, pb_state state)
{
    const pb_state_graph *graph = s->graph;
    fmpq *numbers = s->table->numbers;
    if (!s->is_forward) {
        pb_edges edges = pb_chain_edges(graph->chain, state);
        for (size_t k = 0; is_live(graph, state) && k < edges.count; k++)
            if (!are_together(graph, state, edges.targets[k]))
                add_share(&numbers[state], s, &numbers[edges.targets[k]], &edges.weights[k],
                          &edges.row->total);
        return;
    }
    for (size_t k = graph->first_arrival[state]; k < graph->first_arrival[state + 1]; k++) {
        pb_arrival from = graph->arrivals[k];
        pb_edges edges = pb_chain_edges(graph->chain, from.source);
        if (is_live(graph, from.source) && !are_together(graph, state, from.source))
            add_share(&numbers[state], s, &numbers[from.source], &edges.weights[from.edge],
                      &edges.row->total);
    }
}

/* A loop on one state is a division, in either direction. */
static bool solve_alone(tabulator *s, pb_state state)
{
    fmpq *sum = &s->table->numbers[state];
    pb_edges edges = pb_chain_edges(s->graph->chain, state);
    fmpz_set(s->divisor, &edges.row->total);
    for (size_t k = 0; is_live(s->graph, state) && k < edges.count; k++)
        if (edges.targets[k] == state)
            fmpz_sub(s->divisor, s->divisor, &edges.weights[k]);
    if (!fmpz_equal(s->divisor, &edges.row->total)) {
        fmpz_mul(fmpq_numref(sum), fmpq_numref(sum), &edges.row->total);
        fmpz_mul(fmpq_denref(sum), fmpq_denref(sum), s->divisor);
    }
    return pb_state_table_set(s->table, state, fmpq_numref(sum), fmpq_denref(sum), s->ctx);
}

/* The system's unknowns are the numbers, or forward, the numbers over their states' totals. */
static bool solve_system(tabulator *s, const pb_system *system, const pb_state *states, fmpz *right,
                         fmpz *solution)
{
    const fmpq *numbers = s->table->numbers;
    fmpz_one(s->common);
    for (size_t i = 0; i < system->size; i++)
        fmpz_lcm(s->common, s->common, fmpq_denref(&numbers[states[i]]));
    if (!pb_expect_memory((double)system->size * pb_integer_heap_bytes(s->common), TASK, s->ctx))
        return false;
    for (size_t i = 0; i < system->size; i++) {
        fmpz_divexact(&right[i], s->common, fmpq_denref(&numbers[states[i]]));
        fmpz_mul(&right[i], &right[i], fmpq_numref(&numbers[states[i]]));
        if (!s->is_forward)
            fmpz_mul(&right[i], &right[i], &system->totals[i]);
    }
    fmpz_one(s->divisor);
    bool ok = _fmpz_vec_is_zero(right, (slong)system->size) ||
              pb_system_solve_exact(solution, s->divisor, system, s->is_forward, right, s->ctx);
    fmpz_mul(s->divisor, s->divisor, s->common);
    for (size_t i = 0; ok && i < system->size; i++) {
        if (s->is_forward)
            fmpz_mul(&solution[i], &solution[i], &system->totals[i]);
        ok = pb_state_table_set(s->table, states[i], &solution[i], s->divisor, s->ctx);
    }
    return ok;
}

static bool solve_cycle(tabulator *s, size_t component)
{
    const pb_components *components = &s->graph->components;
    const pb_state *states;
    size_t size = pb_component_members(&states, components, component);
    for (size_t i = 0; i < size; i++)
        s->position[states[i]] = (uint32_t)i;
    pb_system system;
    fmpz *numbers = PB_NEW(fmpz, 2 * size, s->ctx);
    bool ok = pb_system_of_component(&system, s->graph->chain, components, component, s->position,
                                     s->ctx) &&
              numbers && solve_system(s, &system, states, numbers, numbers + size);
    pb_system_clear(&system, s->ctx);
    pb_integers_free(numbers, 2 * size, s->ctx);
    return ok;
}

static bool solve_component(tabulator *s, size_t component)
{
    const pb_state *states;
    size_t size = pb_component_members(&states, &s->graph->components, component);
    bool is_cycle = size > 1 && is_live(s->graph, states[0]), ok = true;
    for (size_t i = 0; ok && i < size; i++) {
        s->steps = 1;
        gather(s, states[i]);
        ok = pb_spend(s->ctx, s->steps) && (is_cycle || solve_alone(s, states[i]));
    }
    return ok && (!is_cycle || solve_cycle(s, component));
}

static bool solve(pb_state_table *table, const pb_state_graph *graph, bool is_forward,
                  pb_context *ctx)
{
    enum { PROGRESS_INTERVAL = 256 };
    tabulator s = {table, graph, is_forward, PB_NEW(uint32_t, table->count, ctx), .ctx = ctx};
    size_t count = graph->components.count;
    bool ok = s.position != NULL;
    for (size_t done = 0; ok && done < count; done++) {
        ok = solve_component(&s, is_forward ? count - 1 - done : done);
        if (done % PROGRESS_INTERVAL == 0)
            pb_report_progress(ctx, "solving for every state", done, count);
    }
    pb_free(s.position, ctx);
    fmpz_clear(s.divisor);
    fmpz_clear(s.common);
    fmpz_clear(s.factor);
    return ok;
}

bool pb_tabulate_lost(pb_state_table *lost, const pb_state_graph *graph, pb_context *ctx)
{
    if (!pb_state_table_init(lost, pb_chain_size(graph->chain), ctx))
        return false;
    for (pb_state state = 0; state < lost->count; state++)
        if (pb_chain_row(graph->chain, state)->kind == PB_STATE_DISCARDED)
            fmpq_one(&lost->numbers[state]);
    return solve(lost, graph, false, ctx);
}

bool pb_tabulate_visits(pb_state_table *visits, const pb_state_graph *graph, pb_context *ctx)
{
    if (!pb_state_table_init(visits, pb_chain_size(graph->chain), ctx))
        return false;
    fmpq_one(&visits->numbers[0]);
    return solve(visits, graph, true, ctx);
}

/* The mean over the edges of r (1 - d), or for squares of r (r (1 - d) + 2 v). */
static void find_increment_term(fmpq_t mean, pb_edges edges, const pb_chain *chain,
                                const pb_query *query, const pb_state_table *lost,
                                const pb_state_table *values)
{
    fmpq_t increment, term;
    fmpq_init(increment);
    fmpq_init(term);
    for (size_t k = 0; k < edges.count; k++) {
        pb_query_increment(increment, query, chain, edges.updates[k]);
        fmpq_set(term, increment);
        if (lost->count)
            fmpq_submul(term, increment, &lost->numbers[edges.targets[k]]);
        if (values && !fmpq_is_zero(increment)) {
            fmpq_add(term, term, &values->numbers[edges.targets[k]]);
            fmpq_add(term, term, &values->numbers[edges.targets[k]]);
            fmpq_mul(term, term, increment);
        }
        fmpq_mul_fmpz(term, term, &edges.weights[k]);
        fmpq_add(mean, mean, term);
    }
    fmpq_div_fmpz(mean, mean, &edges.row->total);
    fmpq_clear(increment);
    fmpq_clear(term);
}

bool pb_tabulate_moment(pb_state_table *table, const pb_state_graph *graph, const pb_query *query,
                        const pb_state_table *lost, const pb_state_table *values, pb_context *ctx)
{
    bool ok = pb_state_table_init(table, pb_chain_size(graph->chain), ctx);
    for (size_t i = 0; ok && i < query->ending_count; i++)
        fmpq_pow_si(&table->numbers[query->endings[i]], &query->values[i], values ? 2 : 1);
    for (pb_state state = 0; ok && query->factor_count && state < table->count; state++) {
        pb_edges edges = pb_chain_edges(graph->chain, state);
        if (!edges.row->has_increments)
            continue;
        fmpq *mean = &table->numbers[state];
        find_increment_term(mean, edges, graph->chain, query, lost, values);
        ok = pb_spend(ctx, edges.count * (32 + 8 * fmpz_size(fmpq_denref(mean))));
    }
    return ok && solve(table, graph, false, ctx);
}
