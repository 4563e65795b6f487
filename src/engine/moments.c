#include "engine/moments.h"

#include "engine/cost.h"

bool pb_needs_lanes(const pb_query *query, const pb_chain *chain)
{
    return query->factor_count > 0 && (query->statistic == PB_VARIANCE || chain->has_discards);
}

static bool add_to(pb_address part, const pb_pass *pass, pb_address term, const fmpq *factor,
                   pb_context *ctx)
{
    return pass->store->methods->add(pass->store, part, term, factor, ctx) &&
           pb_spend_gathered(&pass->store->steps, ctx);
}

static bool add_lane_to(pb_address part, const pb_pass *pass, pb_address slot, pb_lane lane,
                        const fmpq *factor, pb_context *ctx)
{
    return !pass->has_lane[lane] || add_to(part, pass, slot + pass->offset[lane], factor, ctx);
}

/* With the score v + G - L, its square has v^2 + 2vG - 2vL beyond what the lanes carry. */
static bool add_ending(const pb_moments *moments, const pb_pass *pass, const pb_query *query,
                       size_t index, fmpq_t factor, pb_context *ctx)
{
    pb_address slot = pass->slot_of[query->endings[index]], parts = moments->parts;
    if (query->statistic == PB_PROBABILITY)
        return add_to(parts + PB_FIRST_PLUS, pass, slot, NULL, ctx);
    const fmpq *value = query->values + index;
    bool is_negative = fmpq_sgn(value) < 0;
    fmpq_abs(factor, value);
    if (!add_to(parts + PB_FIRST_PLUS + is_negative, pass, slot, factor, ctx))
        return false;
    if (!moments->is_variance)
        return true;
    fmpq_mul_2exp(factor, factor, 1);
    if (query->factor_count > 0 && (!add_lane_to(parts + PB_SECOND_PLUS + is_negative, pass, slot,
                                                 PB_LANE_PLUS, factor, ctx) ||
                                    !add_lane_to(parts + PB_SECOND_PLUS + !is_negative, pass, slot,
                                                 PB_LANE_MINUS, factor, ctx)))
        return false;
    fmpq_mul(factor, value, value);
    return add_to(parts + PB_SECOND_PLUS, pass, slot, factor, ctx);
}

static bool add_lanes(const pb_moments *moments, const pb_pass *pass, pb_context *ctx)
{
    static const pb_lane lane_of[PB_PARTS] = {[PB_FIRST_PLUS] = PB_LANE_PLUS,
                                              [PB_FIRST_MINUS] = PB_LANE_MINUS,
                                              [PB_SECOND_PLUS] = PB_LANE_SQUARES,
                                              [PB_SECOND_MINUS] = PB_LANE_CROSS};
    for (pb_address part = 0; part < PB_PARTS; part++)
        if (!add_lane_to(moments->parts + part, pass, pass->kept, lane_of[part], NULL, ctx))
            return false;
    return true;
}

static bool add_cells(const pb_moments *moments, const pb_pass *pass, const pb_query *query,
                      fmpq_t factor, pb_context *ctx)
{
    for (size_t i = 0; i < query->factor_count && query->cells[i] < pass->cell_count; i++) {
        pb_address increment = pass->cells + 2 * query->cells[i],
                   first = moments->parts + PB_FIRST_PLUS;
        bool is_negative = fmpq_sgn(query->factors + i) < 0;
        fmpq_abs(factor, query->factors + i);
        if (!add_to(first + is_negative, pass, increment, factor, ctx) ||
            !add_to(first + !is_negative, pass, increment + 1, factor, ctx))
            return false;
    }
    return true;
}

bool pb_moments_measure(pb_moments *moments, pb_pass *pass, const pb_query *query, pb_context *ctx)
{
    const pb_chain *chain = pass->layout->chain;
    if (moments->parts == PB_NO_ADDRESS &&
        !pb_pass_take_addresses(&moments->parts, pass, PB_PARTS, ctx))
        return false;
    moments->kept = chain->has_discards ? pass->kept : PB_NO_ADDRESS;
    moments->is_variance = query->statistic == PB_VARIANCE;
    for (pb_address part = 0; part < PB_PARTS; part++)
        pass->store->methods->set_zero(pass->store, moments->parts + part);
    fmpq_t factor;
    fmpq_init(factor);
    bool ok = true;
    for (size_t i = 0; ok && i < query->ending_count; i++)
        ok = add_ending(moments, pass, query, i, factor, ctx);
    ok = ok && (pb_needs_lanes(query, chain) ? add_lanes(moments, pass, ctx)
                                             : add_cells(moments, pass, query, factor, ctx));
    fmpq_clear(factor);
    return ok;
}
