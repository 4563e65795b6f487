#include "audit/cycles.h"

#include <math.h>

enum { ROWS_PER_CHECK = 16, VISITS_PER_CHECK = 1 << 20 };

static const pb_cycle_class *class_of(const pb_layout *layout, size_t component)
{
    return layout->classes.items + (layout->kind_of[component] - PB_FIRST_CLASS);
}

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

/* One block holds the three, beside the plan's triangles. */
typedef struct {
    const pb_plan *plan;
    pb_typed *lower, *upper, *pivots;
} factors;

static factors factors_in(pb_typed *block, const pb_plan *plan)
{
    pb_typed *upper = block + plan->lower.first[plan->size];
    return (factors){plan, block, upper, upper + plan->upper.first[plan->size]};
}

/* Spreads a state's probabilities over the vector by rank, with those that leave after them. */
static void load_row(pb_cycles *cycles, const pb_plan *plan, size_t component, size_t rank)
{
    const pb_layout *layout = cycles->layout;
    pb_state state = pb_layout_states(layout, component)[plan->state_at[rank]];
    pb_edges edges = pb_chain_edges(layout->chain, state);
    for (size_t k = 0; k < edges.count; k++) {
        pb_state target = edges.targets[k];
        size_t column = plan->size;
        if (layout->components.component_of[target] == component)
            column = plan->rank_of[layout->position[target] - layout->components.first[component]];
        pb_typed_apply(cycles->vector + column, PB_TERM_ADD,
                       cycles->probabilities + edges.row->first + k, cycles->unit);
    }
}

static pb_typed take(pb_typed *number)
{
    pb_typed taken = *number;
    *number = (pb_typed){0};
    return taken;
}

static void eliminate_row(pb_cycles *cycles, factors f, size_t rank, const pb_typed *one)
{
    const pb_triangle *lower = &f.plan->lower, *upper = &f.plan->upper;
    pb_typed *vector = cycles->vector, *pivot = f.pivots + rank;
    for (size_t k = lower->first[rank]; k < lower->first[rank + 1]; k++) {
        size_t through = lower->columns[k];
        f.lower[k] = take(vector + through);
        for (size_t j = upper->first[through]; j < upper->first[through + 1]; j++)
            pb_typed_add_product(vector + upper->columns[j], f.lower + k, f.upper + j,
                                 cycles->unit);
    }
    pb_typed returning = take(vector + rank);
    bool is_summed = cycles->method == PB_CYCLES_SUMMED;
    if (!is_summed) {
        *pivot = *one;
        pb_typed_apply(pivot, PB_TERM_SUBTRACT, &returning, cycles->unit);
        vector[f.plan->size] = (pb_typed){0};
    }
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++) {
        f.upper[k] = take(vector + upper->columns[k]);
        if (is_summed)
            pb_typed_apply(pivot, PB_TERM_ADD, f.upper + k, cycles->unit);
    }
    /* Only summed pivots need the last column, which is that of leaving. */
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1] - !is_summed; k++)
        pb_typed_apply(f.upper + k, PB_TERM_DIVIDE, pivot, cycles->unit);
}

static pb_typed *factor(pb_cycles *cycles, const pb_plan *plan, size_t component, pb_context *ctx)
{
    pb_typed *block = pb_arena_allocate(&cycles->arena, count_entries(plan) * sizeof *block, ctx);
    pb_typed one = pb_typed_constant(&(fmpq){1, 1}, cycles->unit);
    for (size_t rank = 0; block && rank < plan->size; rank++) {
        load_row(cycles, plan, component, rank);
        eliminate_row(cycles, factors_in(block, plan), rank, &one);
        if ((rank + 1) % ROWS_PER_CHECK == 0 && !pb_spend(ctx, 0))
            return NULL;
    }
    return block;
}

static void substitute(pb_typed *values, const pb_state *states, factors f, pb_typed_unit *unit)
{
    const pb_plan *plan = f.plan;
    for (size_t rank = 0; rank < plan->size; rank++) {
        pb_typed *value = values + states[plan->state_at[rank]];
        for (size_t k = plan->lower.first[rank]; k < plan->lower.first[rank + 1]; k++)
            pb_typed_add_product(value, f.lower + k,
                                 values + states[plan->state_at[plan->lower.columns[k]]], unit);
        pb_typed_apply(value, PB_TERM_DIVIDE, f.pivots + rank, unit);
    }
    for (size_t rank = plan->size; rank-- > 0;) {
        pb_typed *value = values + states[plan->state_at[rank]];
        for (size_t k = plan->upper.first[rank]; k < plan->upper.first[rank + 1] - 1; k++)
            pb_typed_add_product(value, f.upper + k,
                                 values + states[plan->state_at[plan->upper.columns[k]]], unit);
    }
}

/* Returns whether a value has moved by more than the threshold. */
static bool sweep(pb_typed *values, size_t *visits, const pb_cycles *cycles, size_t component)
{
    const pb_layout *layout = cycles->layout;
    const pb_state *states = pb_layout_states(layout, component);
    bool has_moved = false;
    for (size_t i = 0; i < pb_layout_size(layout, component); i++) {
        pb_edges edges = pb_chain_edges(layout->chain, states[i]);
        const pb_typed *probabilities = cycles->probabilities + edges.row->first;
        double sum = cycles->vector[i].bits.as_double, *value = &values[states[i]].bits.as_double;
        for (size_t k = 0; k < edges.count; k++)
            if (layout->components.component_of[edges.targets[k]] == component)
                sum += probabilities[k].bits.as_double * values[edges.targets[k]].bits.as_double;
        has_moved |= fabs(sum - *value) > cycles->threshold * PB_MAX(1, fabs(sum));
        *value = sum;
        *visits += edges.count;
    }
    return has_moved;
}

static bool iterate(pb_typed *values, pb_cycles *cycles, size_t component, pb_context *ctx)
{
    const pb_state *states = pb_layout_states(cycles->layout, component);
    for (size_t i = 0; i < pb_layout_size(cycles->layout, component); i++)
        cycles->vector[i] = take(values + states[i]);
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

bool pb_cycles_solve(pb_typed *values, pb_cycles *cycles, size_t component, pb_context *ctx)
{
    const pb_layout *layout = cycles->layout;
    if (!cycles->vector) {
        cycles->vector = PB_NEW(pb_typed, layout->structure.largest_cycle + 1, ctx);
        cycles->factors = PB_NEW(pb_typed *, layout->classes.count, ctx);
    }
    if (!cycles->vector || !cycles->factors)
        return false;
    if (cycles->method == PB_CYCLES_ITERATED)
        return iterate(values, cycles, component, ctx);
    const pb_plan *plan = layout->plans.items + class_of(layout, component)->plan;
    pb_typed **block = cycles->factors + (layout->kind_of[component] - PB_FIRST_CLASS);
    if (!*block)
        *block = factor(cycles, plan, component, ctx);
    if (*block)
        substitute(values, pb_layout_states(layout, component), factors_in(*block, plan),
                   cycles->unit);
    return *block;
}

void pb_cycles_clear(pb_cycles *cycles, pb_context *ctx)
{
    pb_free(cycles->vector, ctx);
    pb_free(cycles->factors, ctx);
    pb_arena_clear(&cycles->arena, ctx);
}
