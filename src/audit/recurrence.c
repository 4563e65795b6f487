#include "audit/recurrence.h"

#include <stdlib.h>
#include <string.h>

enum { COMPONENTS_PER_CHECK = 1 << 12, LEAST_SWEEPS = 1000, MOST_SWEEPS = 1000000 };

/* What all iterations of a recurrence may visit, if that gives them the least sweeps. */
static const double ITERATED_EDGES = 1e8;

/* Lane n holds, by state, the expected nth power of the score over the runs that are kept. */
enum { KEPT, MEAN, SQUARE, LANES };

typedef struct {
    const pb_layout *layout;
    const pb_chain *chain;
    pb_arithmetic arithmetic;
    pb_cycles cycles;
    pb_rounded one;
    pb_rounded *probabilities; /* beside the chain's weights */
    pb_rounded *lanes[LANES];  /* without discards, the first stays NULL and stands for 1 */

    /* Of the query at hand. */
    pb_rounded *amounts; /* by update */
    bool has_increments, chooses_larger;
} recurrence;

size_t pb_count_passes(const pb_chain *chain, const pb_query *const *queries, size_t count)
{
    size_t passes = chain->has_discards + count;
    for (size_t i = 0; i < count; i++)
        passes += queries[i]->statistic == PB_VARIANCE;
    return passes;
}

static pb_rounded constant(const fmpq *value, recurrence *r)
{
    pb_rounded number;
    r->arithmetic.methods->set(&number, value, &r->arithmetic, NULL);
    return number;
}

static void apply(pb_rounded *left, pb_operator operation, const pb_rounded *right, recurrence *r)
{
    r->arithmetic.methods->operate(left, operation, left, right, &r->arithmetic, NULL);
}

static void round_probabilities(recurrence *r)
{
    for (size_t i = 0; i < r->chain->rows.count; i++) {
        const pb_row *row = r->chain->rows.items + i;
        for (size_t k = row->first; k < row->first + row->edge_count; k++)
            r->probabilities[k] = constant(&(fmpq){r->chain->weights.items[k], row->total}, r);
    }
}

static void round_amounts(recurrence *r, const pb_query *query)
{
    const pb_chain *chain = r->chain;
    fmpq_t sum;
    fmpq_init(sum);
    for (size_t update = 0; update + 1 < chain->first_increment.count; update++) {
        const size_t *first = chain->first_increment.items + update;
        fmpq_zero(sum);
        for (const pb_increment *increment = chain->increments.items + first[0];
             increment < chain->increments.items + first[1]; increment++) {
            const uint32_t *cell = bsearch(&increment->cell, query->cells, query->factor_count,
                                           sizeof *cell, pb_compare_uint32);
            if (cell)
                fmpq_addmul(sum, &increment->amount, query->factors + (cell - query->cells));
        }
        r->amounts[update] = constant(sum, r);
    }
    fmpq_clear(sum);
}

/* Adds what an update on the way to `target` is worth in the lane. */
static void add_update(pb_rounded *sum, recurrence *r, int lane, uint32_t update, pb_state target)
{
    const pb_rounded *amount = r->amounts + update;
    pb_rounded worth = *amount;
    if (r->lanes[KEPT])
        apply(&worth, PB_MULTIPLY, r->lanes[KEPT] + target, r);
    if (lane == SQUARE) {
        pb_rounded twice = r->lanes[MEAN][target];
        apply(&twice, PB_ADD, r->lanes[MEAN] + target, r);
        apply(&worth, PB_ADD, &twice, r);
        apply(&worth, PB_MULTIPLY, amount, r);
    }
    apply(sum, PB_ADD, &worth, r);
}

/* The states of the same component count as 0. */
static pb_rounded value_of_step(recurrence *r, int lane, pb_state state, size_t component)
{
    pb_edges edges = pb_chain_edges(r->chain, state);
    bool larger = r->chooses_larger == (edges.row->kind == PB_STATE_CHOOSE);
    pb_rounded value = {0};
    for (size_t k = 0; k < edges.count; k++) {
        pb_state target = edges.targets[k];
        pb_rounded next = {0};
        if (r->layout->components.component_of[target] != component)
            next = r->lanes[lane][target];
        if (r->has_increments && edges.updates[k] != PB_NO_UPDATE)
            add_update(&next, r, lane, edges.updates[k], target);
        if (edges.row->kind == PB_STATE_CHANCE)
            pb_rounded_add_product(&value, r->probabilities + edges.row->first + k, &next,
                                   &r->arithmetic);
        else if (k == 0)
            value = next;
        else
            r->arithmetic.methods->extreme(&value, &value, &next, larger, &r->arithmetic);
    }
    return value;
}

/* The lane comes with the values of the endings, the discards and the traps. */
static bool work_back(recurrence *r, int lane, pb_context *ctx)
{
    const pb_layout *layout = r->layout;
    for (size_t component = 0; component < layout->components.count; component++) {
        uint32_t kind = layout->kind_of[component];
        const pb_state *states = pb_layout_states(layout, component);
        if (kind == PB_KIND_TRAP || pb_chain_row(r->chain, states[0])->edge_count == 0)
            continue;
        for (size_t i = 0; i < pb_layout_size(layout, component); i++)
            r->lanes[lane][states[i]] = value_of_step(r, lane, states[i], component);
        if (kind != PB_KIND_SINGLE && !pb_cycles_solve(r->lanes[lane], &r->cycles, component, ctx))
            return false;
        if (component % COMPONENTS_PER_CHECK == 0 && !pb_spend(ctx, 0))
            return false;
    }
    return true;
}

static bool empty_lane(recurrence *r, int lane, pb_context *ctx)
{
    if (r->lanes[lane])
        memset(r->lanes[lane], 0, pb_chain_size(r->chain) * sizeof(pb_rounded));
    else
        r->lanes[lane] = PB_NEW(pb_rounded, pb_chain_size(r->chain), ctx);
    return r->lanes[lane];
}

/* Pays 1 for every run that is not discarded, whether it ends or not. */
static void pay_all(recurrence *r, int lane)
{
    const pb_layout *layout = r->layout;
    for (pb_state state = 0; state < pb_chain_size(r->chain); state++)
        if (pb_chain_row(r->chain, state)->kind == PB_STATE_END ||
            layout->kind_of[layout->components.component_of[state]] == PB_KIND_TRAP)
            r->lanes[lane][state] = r->one;
}

static bool find_moment(pb_rounded *moment, recurrence *r, int lane, const pb_query *query,
                        bool opposite, pb_context *ctx)
{
    if (!empty_lane(r, lane, ctx))
        return false;
    if (opposite)
        pay_all(r, lane);
    for (size_t i = 0; i < query->ending_count; i++) {
        pb_rounded *ending = r->lanes[lane] + query->endings[i];
        *ending = opposite ? (pb_rounded){0} : constant(query->values + i, r);
        if (lane == SQUARE)
            apply(ending, PB_MULTIPLY, r->lanes[MEAN] + query->endings[i], r);
    }
    if (!work_back(r, lane, ctx))
        return false;
    *moment = r->lanes[lane][0];
    if (r->lanes[KEPT])
        apply(moment, PB_DIVIDE, r->lanes[KEPT], r);
    return true;
}

static bool answer(pb_rounded *result, recurrence *r, const pb_query *query, bool complement,
                   pb_context *ctx)
{
    bool opposite = complement && query->statistic == PB_PROBABILITY;
    r->chooses_larger = (query->goal == PB_GOAL_MAX) != opposite;
    r->has_increments = query->factor_count > 0;
    if (r->has_increments)
        round_amounts(r, query);
    pb_rounded mean;
    if (!find_moment(&mean, r, MEAN, query, opposite, ctx))
        return false;
    *result = opposite ? r->one : mean;
    if (query->statistic == PB_VARIANCE) {
        if (!find_moment(result, r, SQUARE, query, false, ctx))
            return false;
        apply(&mean, PB_MULTIPLY, &mean, r);
    }
    if (opposite || query->statistic == PB_VARIANCE)
        apply(result, PB_SUBTRACT, &mean, r);
    return true;
}

static bool find_kept(recurrence *r, pb_context *ctx)
{
    if (!empty_lane(r, KEPT, ctx))
        return false;
    pay_all(r, KEPT);
    return work_back(r, KEPT, ctx);
}

bool pb_run_recurrence(pb_rounded *results, pb_recipe *recipe, const pb_layout *layout,
                       const pb_query *const *queries, size_t count, pb_context *ctx)
{
    const pb_chain *chain = layout->chain;
    double edges = (double)chain->targets.count * (double)pb_count_passes(chain, queries, count);
    double sweeps = PB_MIN(PB_MAX(ITERATED_EDGES / (edges + 1), LEAST_SWEEPS), MOST_SWEEPS);
    recurrence r = {.layout = layout,
                    .chain = chain,
                    .arithmetic = pb_float_type_arithmetic(&recipe->unit),
                    .probabilities = PB_NEW(pb_rounded, chain->weights.count, ctx),
                    .amounts = PB_NEW(pb_rounded, chain->first_increment.count, ctx)};
    r.one = constant(&(fmpq){1, 1}, &r);
    r.cycles = (pb_cycles){.layout = layout,
                           .probabilities = r.probabilities,
                           .arithmetic = &r.arithmetic,
                           .method = recipe->cycles,
                           .threshold = recipe->threshold,
                           .most_sweeps = (size_t)sweeps};
    bool ok = r.probabilities && r.amounts;
    if (ok)
        round_probabilities(&r);
    ok = ok && (!chain->has_discards || find_kept(&r, ctx));
    for (size_t i = 0; ok && i < count; i++)
        ok = answer(results + i, &r, queries[i], recipe->complement, ctx);
    recipe->unfinished |= r.cycles.unfinished;
    pb_cycles_clear(&r.cycles, ctx);
    for (int lane = 0; lane < LANES; lane++)
        pb_free(r.lanes[lane], ctx);
    pb_free(r.probabilities, ctx);
    pb_free(r.amounts, ctx);
    return ok;
}
