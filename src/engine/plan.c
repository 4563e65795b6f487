#include "engine/plan.h"

#include "engine/ordering.h"

/* The neighbours that a state has when it is eliminated. In the dense part, all later states. */
static pb_neighbours neighbours_at(const pb_plan *plan, const pb_pivot_order *ordering,
                                   const pb_neighbours *lists, size_t rank)
{
    if (rank < ordering->sparse_count)
        return lists[plan->state_at[rank]];
    return (pb_neighbours){.nodes = plan->state_at + rank + 1,
                           .count = (uint32_t)(plan->size - rank - 1)};
}

static bool count_operations(pb_plan *plan, const pb_pivot_order *ordering, pb_context *ctx)
{
    double products = 0, roundings = 0;
    for (size_t rank = 0; rank < plan->size; rank++) {
        double in = neighbours_at(plan, ordering, ordering->predecessors, rank).count;
        double out = neighbours_at(plan, ordering, ordering->successors, rank).count + 1.0;
        products += (in + 1) * out;
        roundings += (2 * in + 1) * (out + 3) + in + out + 2;
    }
    /* Below 2^53 these sums are exact. */
    if (roundings >= 0x1p53)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "a cycle of %zu states is too densely linked to solve",
                       plan->size);
    plan->products = (uint64_t)products;
    plan->roundings = (uint64_t)roundings;
    return pb_expect_work(ctx, products, "solving a cycle");
}

static bool fill_upper(pb_plan *plan, const pb_pivot_order *ordering, pb_context *ctx)
{
    size_t *first = plan->upper.first = PB_NEW(size_t, plan->size + 1, ctx);
    if (!first)
        return false;
    for (size_t rank = 0; rank < plan->size; rank++)
        first[rank + 1] =
            first[rank] + neighbours_at(plan, ordering, ordering->successors, rank).count + 1;
    uint32_t *column = plan->upper.columns = PB_NEW(uint32_t, first[plan->size], ctx);
    if (!column)
        return false;
    for (size_t rank = 0; rank < plan->size; rank++) {
        pb_neighbours after = neighbours_at(plan, ordering, ordering->successors, rank);
        for (uint32_t k = 0; k < after.count; k++)
            *column++ = plan->rank_of[after.nodes[k]];
        *column++ = (uint32_t)plan->size;
    }
    return true;
}

/* The ordering has this triangle by columns. Each row is filled from its end. */
static bool fill_lower(pb_plan *plan, const pb_pivot_order *ordering, pb_context *ctx)
{
    size_t *first = plan->lower.first = PB_NEW(size_t, plan->size + 1, ctx);
    if (!first)
        return false;
    for (size_t rank = 0; rank < plan->size; rank++) {
        pb_neighbours before = neighbours_at(plan, ordering, ordering->predecessors, rank);
        for (uint32_t k = 0; k < before.count; k++)
            first[plan->rank_of[before.nodes[k]]]++;
    }
    for (size_t rank = 0; rank < plan->size; rank++)
        first[rank + 1] += first[rank];
    uint32_t *columns = plan->lower.columns = PB_NEW(uint32_t, first[plan->size], ctx);
    if (!columns)
        return false;
    for (size_t rank = plan->size; rank-- > 0;) {
        pb_neighbours before = neighbours_at(plan, ordering, ordering->predecessors, rank);
        for (uint32_t k = 0; k < before.count; k++)
            columns[--first[plan->rank_of[before.nodes[k]]]] = (uint32_t)rank;
    }
    return true;
}

bool pb_plan_init(pb_plan *plan, const pb_system *system, pb_context *ctx)
{
    *plan = (pb_plan){.size = system->size,
                      .state_at = PB_NEW(uint32_t, system->size, ctx),
                      .rank_of = PB_NEW(uint32_t, system->size, ctx)};
    pb_pivot_order ordering;
    bool ok = pb_pivot_order_init(&ordering, system, ctx) && plan->state_at && plan->rank_of;
    for (uint32_t rank = 0; ok && rank < plan->size; rank++) {
        plan->state_at[rank] = ordering.order[rank];
        plan->rank_of[ordering.order[rank]] = rank;
    }
    ok = ok && count_operations(plan, &ordering, ctx) && fill_upper(plan, &ordering, ctx) &&
         fill_lower(plan, &ordering, ctx);
    pb_pivot_order_clear(&ordering, ctx);
    return ok;
}

void pb_plan_clear(pb_plan *plan, pb_context *ctx)
{
    PB_FREE_EACH(ctx, plan->state_at, plan->rank_of, plan->lower.first, plan->lower.columns,
                 plan->upper.first, plan->upper.columns);
    *plan = (pb_plan){0};
}
