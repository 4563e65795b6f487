#include "audit/cycles.h"

#include <math.h>

enum { ROWS_PER_CHECK = 16, VISITS_PER_CHECK = 1 << 20 };

static size_t count_entries(const pb_plan *plan)
{
    return plan->lower.first[plan->size] + plan->upper.first[plan->size] + plan->size;
}

bool pb_plan_cycles(double *factoring, double *solving, pb_layout *layout, pb_context *ctx)
{
    for (uint32_t id = 0; id < layout->classes.count; id++) {
        pb_system system;
        const pb_plan *plan = pb_layout_system(&system, layout, id, ctx)
                                  ? pb_layout_plan(layout, id, &system, ctx)
                                  : NULL;
        if (!plan)
            return false;
        *factoring += (double)plan->products;
        *solving += (double)count_entries(plan) * layout->classes.items[id].members;
    }
    return true;
}

static void operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_field *field)
{
    pb_arithmetic *a = ((pb_cycles *)field)->arithmetic;
    a->methods->operate(x, operation, left, right, a, NULL);
}

static void add(void *sum, const void *term, pb_field *field)
{
    operate(sum, PB_ADD, sum, term, field);
}

static void divide(void *quotient, const void *divisor, pb_field *field)
{
    operate(quotient, PB_DIVIDE, quotient, divisor, field);
}

static void complement(void *returning, pb_field *field)
{
    pb_rounded one;
    pb_scalar_set_integer(&one, 1, ((pb_cycles *)field)->arithmetic, NULL);
    operate(returning, PB_SUBTRACT, &one, returning, field);
}

static void scatter(void *sums, const uint32_t *places, const void *factor, const void *terms,
                    size_t count, pb_field *field)
{
    for (size_t k = 0; k < count; k++)
        pb_rounded_add_product((pb_rounded *)sums + places[k], factor,
                               (const pb_rounded *)terms + k, ((pb_cycles *)field)->arithmetic);
}

/* Only summed pivots need the probability of leaving. */
static void load_row(pb_factors *factors, pb_cycles *cycles, size_t component, size_t rank)
{
    const pb_layout *layout = cycles->layout;
    pb_state state = pb_layout_states(layout, component)[factors->plan->state_at[rank]];
    pb_edges edges = pb_chain_edges(layout->chain, state);
    for (size_t k = 0; k < edges.count; k++) {
        const pb_rounded *probability = cycles->probabilities + edges.row->first + k;
        pb_state target = edges.targets[k];
        if (layout->components.component_of[target] == component)
            add(pb_factors_entry(factors, layout->position[target]), probability, &cycles->field);
        else if (cycles->method == PB_CYCLES_SUMMED)
            add(pb_factors_exit(factors), probability, &cycles->field);
    }
}

/* The field has no steps of its own, since the caller pays for all the work in advance. */
static bool factor(pb_factors *factors, pb_cycles *cycles, const pb_plan *plan, size_t component,
                   pb_context *ctx)
{
    static const pb_field_methods methods = {.add = add, .scatter = scatter, .divide = divide};
    cycles->field = (pb_field){&methods, .size = sizeof(pb_rounded)};
    bool ok = pb_factors_init(factors, plan, &cycles->field, ctx);
    factors->complement = cycles->method == PB_CYCLES_SUMMED ? NULL : complement;
    uint64_t steps = 0;
    for (size_t rank = 0; ok && rank < plan->size; rank++) {
        load_row(factors, cycles, component, rank);
        ok = pb_factors_eliminate(factors, rank, &steps, ctx) &&
             ((rank + 1) % ROWS_PER_CHECK != 0 || pb_spend(ctx, 0));
    }
    return ok;
}

static bool eliminate(pb_rounded *values, pb_cycles *cycles, size_t component, pb_context *ctx)
{
    const pb_layout *layout = cycles->layout;
    if (!cycles->factors)
        cycles->factors = PB_NEW(pb_factors, layout->classes.count, ctx);
    if (!cycles->factors)
        return false;
    size_t class = layout->kind_of[component] - PB_FIRST_CLASS;
    const pb_plan *plan = layout->plans.items + layout->classes.items[class].plan;
    pb_factors *factors = cycles->factors + class;
    if (!factors->plan && !factor(factors, cycles, plan, component, ctx))
        return false;
    const pb_state *states = pb_layout_states(layout, component);
    for (size_t i = 0; i < plan->size; i++)
        pb_number_move(pb_factors_entry(factors, i), values + states[i], &cycles->field);
    pb_factors_solve(factors);
    for (size_t i = 0; i < plan->size; i++)
        pb_number_move(values + states[i], pb_factors_entry(factors, i), &cycles->field);
    return true;
}

/* Returns whether a value has moved by more than the threshold. */
static bool sweep(pb_rounded *values, size_t *visits, const pb_cycles *cycles, size_t component)
{
    const pb_layout *layout = cycles->layout;
    const pb_state *states = pb_layout_states(layout, component);
    bool has_moved = false;
    for (size_t i = 0; i < pb_layout_size(layout, component); i++) {
        pb_edges edges = pb_chain_edges(layout->chain, states[i]);
        const pb_rounded *probabilities = cycles->probabilities + edges.row->first;
        double sum = cycles->constants[i].bits.as_double,
               *value = &values[states[i]].bits.as_double;
        for (size_t k = 0; k < edges.count; k++)
            if (layout->components.component_of[edges.targets[k]] == component)
                sum += probabilities[k].bits.as_double * values[edges.targets[k]].bits.as_double;
        has_moved |= fabs(sum - *value) > cycles->threshold * PB_MAX(1, fabs(sum));
        *value = sum;
        *visits += edges.count;
    }
    return has_moved;
}

static bool iterate(pb_rounded *values, pb_cycles *cycles, size_t component, pb_context *ctx)
{
    const pb_state *states = pb_layout_states(cycles->layout, component);
    if (!cycles->constants)
        cycles->constants = PB_NEW(pb_rounded, cycles->layout->structure.largest_cycle, ctx);
    if (!cycles->constants)
        return false;
    for (size_t i = 0; i < pb_layout_size(cycles->layout, component); i++) {
        cycles->constants[i] = values[states[i]];
        values[states[i]] = (pb_rounded){0};
    }
    size_t visits = 0;
    for (size_t sweeps = 0; sweeps < cycles->most_sweeps; sweeps++) {
        if (!sweep(values, &visits, cycles, component))
            return true;
        if (visits >= VISITS_PER_CHECK && !pb_spend(ctx, 0))
            return false;
        visits %= VISITS_PER_CHECK;
    }
    cycles->unfinished = true;
    return true;
}

bool pb_cycles_solve(pb_rounded *values, pb_cycles *cycles, size_t component, pb_context *ctx)
{
    return (cycles->method == PB_CYCLES_ITERATED ? iterate : eliminate)(values, cycles, component,
                                                                        ctx);
}

void pb_cycles_clear(pb_cycles *cycles, pb_context *ctx)
{
    for (size_t i = 0; cycles->factors && i < cycles->layout->classes.count; i++)
        if (cycles->factors[i].plan)
            pb_factors_clear(cycles->factors + i, ctx);
    pb_free(cycles->factors, ctx);
    pb_free(cycles->constants, ctx);
}
