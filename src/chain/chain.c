#include "chain/chain.h"

#include <stdlib.h>
#include <string.h>

bool pb_chain_init(pb_chain *chain, pb_context *ctx)
{
    *chain = (pb_chain){0};
    uint32_t no_update;
    return PB_RESERVE(chain->targets, 1, ctx) && PB_PUSH(chain->first_increment, 0, ctx) &&
           pb_chain_add_update(&no_update, chain, NULL, 0, ctx);
}

void pb_chain_clear(pb_chain *chain, pb_context *ctx)
{
    for (size_t i = 0; i < chain->rows.count; i++)
        fmpz_clear(&chain->rows.items[i].total);
    for (size_t i = 0; i < chain->weights.count; i++)
        fmpz_clear(&chain->weights.items[i]);
    for (size_t i = 0; i < chain->increments.count; i++)
        fmpq_clear(&chain->increments.items[i].amount);
    PB_FREE_EACH(ctx, chain->row_of.items, chain->first_edge.items, chain->targets.items,
                 chain->rows.items, chain->weights.items, chain->updates.items,
                 chain->first_increment.items, chain->increments.items);
    *chain = (pb_chain){0};
}

bool pb_chain_add_update(uint32_t *update, pb_chain *chain, const pb_increment *increments,
                         size_t count, pb_context *ctx)
{
    if (!PB_RESERVE(chain->increments, count, ctx))
        return false;
    for (size_t i = 0; i < count; i++) {
        pb_increment *copy = &chain->increments.items[chain->increments.count++];
        copy->cell = increments[i].cell;
        fmpq_init(&copy->amount);
        fmpq_set(&copy->amount, &increments[i].amount);
    }
    *update = (uint32_t)chain->first_increment.count - 1;
    return PB_PUSH(chain->first_increment, chain->increments.count, ctx);
}

bool pb_chain_add_row(uint32_t *row, pb_chain *chain, pb_state_kind kind, const fmpz *weights,
                      const uint32_t *updates, size_t count, pb_context *ctx)
{
    if (!PB_RESERVE(chain->rows, 1, ctx) || !PB_RESERVE(chain->weights, count, ctx) ||
        !PB_RESERVE(chain->updates, count, ctx))
        return false;
    *row = (uint32_t)chain->rows.count;
    pb_row *added = &chain->rows.items[chain->rows.count++];
    *added = (pb_row){.kind = kind, .edge_count = (uint32_t)count, .first = chain->weights.count};
    for (size_t i = 0; i < count; i++) {
        fmpz *weight = &chain->weights.items[chain->weights.count++];
        if (weights)
            fmpz_init_set(weight, &weights[i]);
        else
            fmpz_init_set_ui(weight, 1);
        fmpz_add(&added->total, &added->total, weight);
        uint32_t update = updates ? updates[i] : PB_NO_UPDATE;
        chain->updates.items[chain->updates.count++] = update;
        added->has_increments |= update != PB_NO_UPDATE;
    }
    chain->has_decisions |= kind == PB_STATE_CHOOSE || kind == PB_STATE_OPPOSE;
    chain->has_discards |= kind == PB_STATE_DISCARDED;
    return true;
}

bool pb_chain_add_state(pb_chain *chain, uint32_t row, const pb_state *targets, pb_context *ctx)
{
    size_t count = chain->rows.items[row].edge_count;
    if (!PB_RESERVE(chain->targets, count, ctx) ||
        !PB_PUSH(chain->first_edge, chain->targets.count, ctx))
        return false;
    if (count)
        memcpy(chain->targets.items + chain->targets.count, targets, count * sizeof *targets);
    chain->targets.count += count;
    return PB_PUSH(chain->row_of, row, ctx);
}

static int compare_cells(const void *a, const void *b)
{
    uint32_t first = ((const pb_increment *)a)->cell, second = ((const pb_increment *)b)->cell;
    return (first > second) - (first < second);
}

void pb_sort_increments(pb_increment *increments, size_t count)
{
    if (count > 1)
        qsort(increments, count, sizeof *increments, compare_cells);
}
