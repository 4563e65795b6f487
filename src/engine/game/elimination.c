/* Approximate values under fixed choices. A pivot is the sum of what leaves its node, not 1 less
 * what returns, so that it is accurate however rarely runs leave and is 0 if they never do. */
#include <math.h>

#include "engine/game/estimate.h"

/* A form is constant + the sum of coefficient[h] * value of hub h. The leak is the probability of
 * leaving the board before reaching a hub. */
enum { LEAK, CONSTANT, COEFFICIENTS };

static pb_real *form_of(const pb_estimate *estimate, uint32_t node)
{
    return estimate->forms.items + (size_t)node * (COEFFICIENTS + estimate->board->hub_count);
}

/* The probability that the first hub after a node is the given one. */
static pb_real chance_of_hub(const pb_estimate *estimate, const pb_node *node, uint32_t hub)
{
    const pb_board *board = estimate->board;
    pb_edge_range played = pb_node_played(node);
    pb_real sum = 0;
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_edge *edge = &board->edges[e];
        if (edge->kind != PB_EDGE_INNER)
            continue;
        pb_real chance = pb_estimate_chance(estimate, node, e);
        if (board->nodes[edge->target].hub == hub)
            sum += chance;
        else if (board->nodes[edge->target].hub == PB_NO_HUB)
            sum += chance * form_of(estimate, edge->target)[COEFFICIENTS + hub];
    }
    return sum;
}

static void build_form(pb_estimate *estimate, uint32_t index)
{
    const pb_board *board = estimate->board;
    const pb_node *node = &board->nodes[index];
    pb_real *form = form_of(estimate, index), constant = estimate->bias, leak = 0;
    pb_edge_range played = pb_node_played(node);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_edge *edge = &board->edges[e];
        pb_real chance = pb_estimate_chance(estimate, node, e);
        constant += chance * estimate->gains[e];
        if (edge->kind != PB_EDGE_INNER) {
            leak += chance;
        } else if (board->nodes[edge->target].hub == PB_NO_HUB) {
            leak += chance * form_of(estimate, edge->target)[LEAK];
            constant += chance * form_of(estimate, edge->target)[CONSTANT];
        }
    }
    form[LEAK] = leak;
    form[CONSTANT] = constant;
    for (uint32_t hub = 0; hub < board->hub_count; hub++)
        form[COEFFICIENTS + hub] = chance_of_hub(estimate, node, hub);
}

/* Rewrites each hub's form in terms of the hubs before it. */
static void eliminate_hubs(pb_estimate *estimate)
{
    const pb_board *board = estimate->board;
    for (uint32_t last = board->hub_count; last-- > 0;) {
        pb_real *pivot = form_of(estimate, board->hubs[last]), leaving = pivot[LEAK];
        for (uint32_t hub = 0; hub < last; hub++)
            leaving += pivot[COEFFICIENTS + hub];
        for (uint32_t k = 0; k < COEFFICIENTS + last; k++)
            pivot[k] /= leaving;
        for (uint32_t hub = 0; hub < last; hub++) {
            pb_real *form = form_of(estimate, board->hubs[hub]);
            for (uint32_t k = 0; k < COEFFICIENTS + last; k++)
                form[k] += form[COEFFICIENTS + last] * pivot[k];
        }
    }
}

static void apply_form(pb_estimate *estimate, uint32_t node, uint32_t hub_count)
{
    const pb_real *form = form_of(estimate, node);
    pb_real value = form[CONSTANT];
    for (uint32_t hub = 0; hub < hub_count; hub++)
        value += form[COEFFICIENTS + hub] * estimate->values[estimate->board->hubs[hub]];
    estimate->values[node] = value;
}

static bool evaluate_through_hubs(pb_estimate *estimate, pb_context *ctx)
{
    const pb_board *board = estimate->board;
    if (!PB_RESERVE(estimate->forms, (size_t)board->size * (COEFFICIENTS + board->hub_count), ctx))
        return false;
    for (uint32_t i = 0; i < board->size; i++)
        build_form(estimate, board->order[i]);
    eliminate_hubs(estimate);
    for (uint32_t hub = 0; hub < board->hub_count; hub++)
        apply_form(estimate, board->hubs[hub], hub);
    for (uint32_t i = 0; i < board->size; i++)
        if (board->nodes[i].hub == PB_NO_HUB)
            apply_form(estimate, i, board->hub_count);
    return pb_game_spend(board->game, (uint64_t)board->edge_count * (2 + board->hub_count), ctx);
}

void pb_real_factors_clear(pb_real_factors *factors, pb_context *ctx)
{
    pb_plan_clear(&factors->plan, ctx);
    pb_free(factors->lower, ctx);
    pb_free(factors->upper, ctx);
    pb_free(factors->pivots, ctx);
    pb_free(factors->by_rank, ctx);
    *factors = (pb_real_factors){0};
}

static bool plan_elimination(pb_plan *plan, const pb_board *board, pb_context *ctx)
{
    size_t *first = PB_NEW(size_t, board->size + 1, ctx);
    uint32_t *columns = PB_NEW(uint32_t, board->inner_count, ctx);
    bool ok = first && columns;
    if (ok) {
        pb_board_list_played(first, columns, NULL, board);
        pb_system pattern = {.size = board->size, .first = first, .columns = columns};
        ok = pb_plan_init(plan, &pattern, ctx);
    }
    pb_free(first, ctx);
    pb_free(columns, ctx);
    return ok;
}

/* `by_rank` is all 0 before and after. Returns the number of products. */
static uint64_t factor_row(pb_estimate *estimate, uint32_t rank)
{
    const pb_board *board = estimate->board;
    pb_real_factors *factors = &estimate->factors;
    const pb_triangle *lower = &factors->plan.lower, *upper = &factors->plan.upper;
    pb_real *row = factors->by_rank;
    const pb_node *node = &board->nodes[factors->plan.state_at[rank]];
    pb_edge_range played = pb_node_played(node);
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_edge *edge = &board->edges[e];
        row[edge->kind == PB_EDGE_INNER ? factors->plan.rank_of[edge->target] : board->size] +=
            pb_estimate_chance(estimate, node, e);
    }
    uint64_t products = 0;
    for (size_t k = lower->first[rank]; k < lower->first[rank + 1]; k++) {
        uint32_t via = lower->columns[k];
        pb_real chance = factors->lower[k] = row[via];
        row[via] = 0;
        for (size_t j = upper->first[via]; j < upper->first[via + 1]; j++)
            row[upper->columns[j]] += chance * factors->upper[j];
        products += upper->first[via + 1] - upper->first[via];
    }
    row[rank] = 0;
    pb_real leaving = 0;
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++)
        leaving += row[upper->columns[k]];
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++) {
        factors->upper[k] = row[upper->columns[k]] / leaving;
        row[upper->columns[k]] = 0;
    }
    factors->pivots[rank] = leaving;
    return products;
}

static bool factor(pb_estimate *estimate, pb_context *ctx)
{
    const pb_board *board = estimate->board;
    pb_real_factors *factors = &estimate->factors;
    pb_real_factors_clear(factors, ctx);
    if (!plan_elimination(&factors->plan, board, ctx))
        return false;
    factors->lower = PB_NEW(pb_real, factors->plan.lower.first[board->size], ctx);
    factors->upper = PB_NEW(pb_real, factors->plan.upper.first[board->size], ctx);
    factors->pivots = PB_NEW(pb_real, board->size, ctx);
    factors->by_rank = PB_NEW(pb_real, board->size + 1, ctx);
    bool ok = factors->lower && factors->upper && factors->pivots && factors->by_rank;
    for (uint32_t rank = 0; ok && rank < board->size; rank++)
        ok = pb_game_spend(board->game, factor_row(estimate, rank), ctx);
    factors->is_current = ok;
    return ok;
}

/* What a node's value falls short of its equation by. As a sum of differences it stays accurate
 * when it is far smaller than the values. */
static pb_real shortfall(const pb_estimate *estimate, uint32_t index)
{
    const pb_node *node = &estimate->board->nodes[index];
    pb_edge_range played = pb_node_played(node);
    pb_real sum = estimate->bias;
    for (uint32_t e = played.first; e < played.end; e++) {
        const pb_edge *edge = &estimate->board->edges[e];
        pb_real next = edge->kind == PB_EDGE_INNER ? estimate->values[edge->target] : 0;
        sum += pb_estimate_chance(estimate, node, e) *
               (next - estimate->values[index] + estimate->gains[e]);
    }
    return sum;
}

/* Sets `by_rank` to what the values lack, and returns the largest size in it. */
static pb_real find_correction(pb_estimate *estimate)
{
    const pb_real_factors *factors = &estimate->factors;
    const pb_triangle *lower = &factors->plan.lower, *upper = &factors->plan.upper;
    pb_real *correction = factors->by_rank, largest = 0;
    for (size_t rank = 0; rank < factors->plan.size; rank++) {
        pb_real sum = shortfall(estimate, factors->plan.state_at[rank]);
        for (size_t k = lower->first[rank]; k < lower->first[rank + 1]; k++)
            sum += factors->lower[k] * correction[lower->columns[k]];
        correction[rank] = sum / factors->pivots[rank];
    }
    for (size_t rank = factors->plan.size; rank-- > 0;) {
        pb_real sum = correction[rank];
        for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++)
            sum += factors->upper[k] * correction[upper->columns[k]];
        correction[rank] = sum;
        largest = PB_MAX(largest, fabsl(sum));
    }
    return largest;
}

static void apply_correction(pb_estimate *estimate)
{
    const pb_real_factors *factors = &estimate->factors;
    for (size_t rank = 0; rank < factors->plan.size; rank++)
        estimate->values[factors->plan.state_at[rank]] += factors->by_rank[rank];
}

bool pb_estimate_evaluate(pb_estimate *estimate, pb_context *ctx)
{
    if (estimate->board->hub_count <= PB_MOST_ESTIMATED_HUBS)
        return evaluate_through_hubs(estimate, ctx);
    if (!estimate->factors.is_current && !factor(estimate, ctx))
        return false;
    for (uint32_t i = 0; i < estimate->board->size; i++)
        estimate->values[i] = 0;
    pb_real largest = find_correction(estimate);
    apply_correction(estimate);
    /* The elimination's own errors would look like gains between tied choices. A second solve
     * removes them, unless runs last so long that it is noise itself. */
    if (find_correction(estimate) < largest * 0x1p-40L)
        apply_correction(estimate);
    const pb_plan *plan = &estimate->factors.plan;
    return pb_spend(ctx, 2 * (plan->lower.first[plan->size] + plan->upper.first[plan->size]));
}
