#include "chain/chain.h"

#include <stdlib.h>
#include <string.h>

bool pb_chain_init(pb_chain *chain, pb_context *ctx)
{
    *chain = (pb_chain){0};
    uint32_t no_reward;
    return PB_RESERVE(chain->targets, 1, ctx) && PB_PUSH(chain->first_gain, 0, ctx) &&
           pb_chain_add_reward(&no_reward, chain, NULL, 0, ctx);
}

void pb_chain_clear(pb_chain *chain, pb_context *ctx)
{
    for (size_t i = 0; i < chain->rows.count; i++)
        fmpz_clear(&chain->rows.items[i].total);
    for (size_t i = 0; i < chain->weights.count; i++)
        fmpz_clear(&chain->weights.items[i]);
    for (size_t i = 0; i < chain->gains.count; i++)
        fmpq_clear(&chain->gains.items[i].amount);
    pb_free(chain->row_of.items, ctx);
    pb_free(chain->first_edge.items, ctx);
    pb_free(chain->targets.items, ctx);
    pb_free(chain->rows.items, ctx);
    pb_free(chain->weights.items, ctx);
    pb_free(chain->rewards.items, ctx);
    pb_free(chain->first_gain.items, ctx);
    pb_free(chain->gains.items, ctx);
    *chain = (pb_chain){0};
}

bool pb_chain_add_reward(uint32_t *reward, pb_chain *chain, const pb_gain *gains, size_t count,
                         pb_context *ctx)
{
    if (!PB_RESERVE(chain->gains, count, ctx))
        return false;
    for (size_t i = 0; i < count; i++) {
        pb_gain *copy = &chain->gains.items[chain->gains.count++];
        copy->cell = gains[i].cell;
        fmpq_init(&copy->amount);
        fmpq_set(&copy->amount, &gains[i].amount);
    }
    *reward = (uint32_t)chain->first_gain.count - 1;
    return PB_PUSH(chain->first_gain, chain->gains.count, ctx);
}

bool pb_chain_add_row(uint32_t *row, pb_chain *chain, pb_state_kind kind, const fmpz *weights,
                      const uint32_t *rewards, size_t count, pb_context *ctx)
{
    if (!PB_RESERVE(chain->rows, 1, ctx) || !PB_RESERVE(chain->weights, count, ctx) ||
        !PB_RESERVE(chain->rewards, count, ctx))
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
        uint32_t reward = rewards ? rewards[i] : PB_NO_REWARD;
        chain->rewards.items[chain->rewards.count++] = reward;
        added->has_rewards |= reward != PB_NO_REWARD;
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
    uint32_t first = ((const pb_gain *)a)->cell, second = ((const pb_gain *)b)->cell;
    return (first > second) - (first < second);
}

void pb_sort_gains(pb_gain *gains, size_t count)
{
    if (count > 1)
        qsort(gains, count, sizeof *gains, compare_cells);
}
