#include "audit/recurrence.h"

#include <stdlib.h>
#include <string.h>

enum { COMPONENTS_PER_CHECK = 1 << 12, LEAST_SWEEPS = 1000, MOST_SWEEPS = 1000000 };

/* What all iterations of a recurrence may visit, if that gives them the least sweeps. */
static const double ITERATED_EDGES = 1e8;

/* Lane n holds, by state, the expected nth power of the payoff over the runs that are kept. */
enum { KEPT, MEAN, SQUARE, LANES };

typedef struct {
    const pb_layout *layout;
    const pb_chain *chain;
    pb_typed_unit *unit;
    pb_cycles cycles;
    pb_typed one;
    pb_typed *probabilities; /* beside the chain's weights */
    pb_typed *lanes[LANES];  /* without discards, the first stays NULL and stands for 1 */

    /* Of the query at hand. */
    pb_typed *amounts; /* by reward */
    bool has_rewards, chooses_larger;
} recurrence;

size_t pb_count_passes(const pb_chain *chain, const pb_query *const *queries, size_t count)
{
    size_t passes = chain->has_discards + count;
    for (size_t i = 0; i < count; i++)
        passes += queries[i]->statistic == PB_VARIANCE;
    return passes;
}

static void round_probabilities(recurrence *r)
{
    for (size_t i = 0; i < r->chain->rows.count; i++) {
        const pb_row *row = r->chain->rows.items + i;
        for (size_t k = row->first; k < row->first + row->edge_count; k++)
            r->probabilities[k] =
                pb_typed_constant(&(fmpq){r->chain->weights.items[k], row->total}, r->unit);
    }
}

static int compare_cells(const void *left, const void *right)
{
    uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

static void round_amounts(recurrence *r, const pb_query *query)
{
    const pb_chain *chain = r->chain;
    fmpq_t sum;
    fmpq_init(sum);
    for (size_t reward = 0; reward + 1 < chain->first_gain.count; reward++) {
        const size_t *first = chain->first_gain.items + reward;
        fmpq_zero(sum);
        for (const pb_gain *gain = chain->gains.items + first[0];
             gain < chain->gains.items + first[1]; gain++) {
            const uint32_t *cell = bsearch(&gain->cell, query->cells, query->factor_count,
                                           sizeof *cell, compare_cells);
            if (cell)
                fmpq_addmul(sum, &gain->amount, query->factors + (cell - query->cells));
        }
        r->amounts[reward] = pb_typed_constant(sum, r->unit);
    }
    fmpq_clear(sum);
}

/* Adds what a reward on the way to `target` is worth in the lane. */
static void add_reward(pb_typed *sum, recurrence *r, int lane, uint32_t reward, pb_state target)
{
    const pb_typed *amount = r->amounts + reward;
    pb_typed worth = *amount;
    if (r->lanes[KEPT])
        pb_typed_apply(&worth, PB_TERM_MULTIPLY, r->lanes[KEPT] + target, r->unit);
    if (lane == SQUARE) {
        pb_typed twice = r->lanes[MEAN][target];
        pb_typed_apply(&twice, PB_TERM_ADD, r->lanes[MEAN] + target, r->unit);
        pb_typed_apply(&worth, PB_TERM_ADD, &twice, r->unit);
        pb_typed_apply(&worth, PB_TERM_MULTIPLY, amount, r->unit);
    }
    pb_typed_apply(sum, PB_TERM_ADD, &worth, r->unit);
}

/* The states of the same component count as 0. */
static pb_typed value_of_step(recurrence *r, int lane, pb_state state, size_t component)
{
    pb_edges edges = pb_chain_edges(r->chain, state);
    pb_typed value = {0};
    for (size_t k = 0; k < edges.count; k++) {
        pb_state target = edges.targets[k];
        pb_typed next = {0};
        if (r->layout->components.component_of[target] != component)
            next = r->lanes[lane][target];
        if (r->has_rewards && edges.rewards[k] != PB_NO_REWARD)
            add_reward(&next, r, lane, edges.rewards[k], target);
        if (edges.row->kind == PB_STATE_CHANCE)
            pb_typed_add_product(&value, r->probabilities + edges.row->first + k, &next, r->unit);
        else if (k == 0)
            value = next;
        else
            pb_typed_prefer(&value, &next,
                            r->chooses_larger == (edges.row->kind == PB_STATE_CHOOSE), r->unit);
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
        memset(r->lanes[lane], 0, pb_chain_size(r->chain) * sizeof(pb_typed));
    else
        r->lanes[lane] = PB_NEW(pb_typed, pb_chain_size(r->chain), ctx);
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

static bool find_moment(pb_typed *moment, recurrence *r, int lane, const pb_query *query,
                        bool opposite, pb_context *ctx)
{
    if (!empty_lane(r, lane, ctx))
        return false;
    if (opposite)
        pay_all(r, lane);
    for (size_t i = 0; i < query->ending_count; i++) {
        pb_typed *ending = r->lanes[lane] + query->endings[i];
        *ending = opposite ? (pb_typed){0} : pb_typed_constant(query->values + i, r->unit);
        if (lane == SQUARE)
            pb_typed_apply(ending, PB_TERM_MULTIPLY, r->lanes[MEAN] + query->endings[i], r->unit);
    }
    if (!work_back(r, lane, ctx))
        return false;
    *moment = r->lanes[lane][0];
    if (r->lanes[KEPT])
        pb_typed_apply(moment, PB_TERM_DIVIDE, r->lanes[KEPT], r->unit);
    return true;
}

static bool answer(pb_typed *result, recurrence *r, const pb_query *query, bool complement,
                   pb_context *ctx)
{
    bool opposite = complement && query->statistic == PB_PROBABILITY;
    r->chooses_larger = (query->goal == PB_GOAL_MAX) != opposite;
    r->has_rewards = query->factor_count > 0;
    if (r->has_rewards)
        round_amounts(r, query);
    pb_typed mean;
    if (!find_moment(&mean, r, MEAN, query, opposite, ctx))
        return false;
    *result = opposite ? r->one : mean;
    if (query->statistic == PB_VARIANCE) {
        if (!find_moment(result, r, SQUARE, query, false, ctx))
            return false;
        pb_typed_apply(&mean, PB_TERM_MULTIPLY, &mean, r->unit);
    }
    if (opposite || query->statistic == PB_VARIANCE)
        pb_typed_apply(result, PB_TERM_SUBTRACT, &mean, r->unit);
    return true;
}

static bool find_kept(recurrence *r, pb_context *ctx)
{
    if (!empty_lane(r, KEPT, ctx))
        return false;
    pay_all(r, KEPT);
    return work_back(r, KEPT, ctx);
}

bool pb_run_recurrence(pb_typed *results, pb_recipe *recipe, const pb_layout *layout,
                       const pb_query *const *queries, size_t count, pb_context *ctx)
{
    const pb_chain *chain = layout->chain;
    double edges = (double)chain->targets.count * (double)pb_count_passes(chain, queries, count);
    double sweeps = PB_MIN(PB_MAX(ITERATED_EDGES / (edges + 1), LEAST_SWEEPS), MOST_SWEEPS);
    recurrence r = {.layout = layout,
                    .chain = chain,
                    .unit = &recipe->unit,
                    .one = pb_typed_constant(&(fmpq){1, 1}, &recipe->unit),
                    .probabilities = PB_NEW(pb_typed, chain->weights.count, ctx),
                    .amounts = PB_NEW(pb_typed, chain->first_gain.count, ctx)};
    r.cycles = (pb_cycles){.layout = layout,
                           .probabilities = r.probabilities,
                           .unit = r.unit,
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
