/* Turns drafted rows and rewards into the chain's, once for each that differs. */
#include "chain/draft.h"

enum { SHORT_ROW = 32 };

static bool add_reward(pb_chain *chain, pb_key packed, pb_context *ctx)
{
    PB_VECTOR(pb_gain) gains = {0};
    bool ok = true;
    for (const uint8_t *at = packed.bytes; ok && at < packed.bytes + packed.length;) {
        ok = PB_PUSH(gains, (pb_gain){.cell = (uint32_t)pb_unpack_word(&at)}, ctx);
        if (ok)
            pb_unpack_fraction(&gains.items[gains.count - 1].amount, &at);
    }
    uint32_t reward;
    ok = ok && pb_chain_add_reward(&reward, chain, gains.items, gains.count, ctx);
    for (size_t i = 0; i < gains.count; i++)
        fmpq_clear(&gains.items[i].amount);
    pb_free(gains.items, ctx);
    return ok;
}

static bool unpack_reward(uint32_t *reward, const uint8_t **at, pb_catalogue *catalogue,
                          pb_chain *chain, pb_context *ctx)
{
    size_t length = pb_unpack_word(at), known = pb_keys_count(&catalogue->rewards);
    pb_key packed = {*at, length};
    *at += length;
    if (!length)
        return true;
    uint32_t number;
    if (!pb_keys_intern(&number, &catalogue->rewards, packed, pb_key_hash(packed), ctx))
        return false;
    *reward = number + 1;
    return number < known || add_reward(chain, packed, ctx);
}

static bool add_row(pb_catalogue *catalogue, pb_chain *chain, const uint8_t *at, pb_context *ctx)
{
    pb_state_kind kind = (pb_state_kind)pb_unpack_word(&at);
    size_t count = pb_unpack_word(&at);
    fmpz few_weights[SHORT_ROW] = {0};
    uint32_t few_rewards[SHORT_ROW], row;
    fmpz *weights = count <= SHORT_ROW ? few_weights : PB_NEW(fmpz, count, ctx);
    uint32_t *rewards = count <= SHORT_ROW ? few_rewards : PB_NEW(uint32_t, count, ctx);
    bool ok = weights && rewards;
    for (size_t i = 0; ok && i < count; i++) {
        weights[i] = (fmpz)pb_unpack_word(&at);
        rewards[i] = PB_NO_REWARD;
        if (weights[i])
            continue;
        pb_unpack_integer(&weights[i], &at);
        ok = unpack_reward(&rewards[i], &at, catalogue, chain, ctx);
    }
    ok = ok && pb_chain_add_row(&row, chain, kind, weights, rewards, count, ctx);
    for (size_t i = 0; weights && i < count; i++)
        fmpz_clear(&weights[i]);
    if (count > SHORT_ROW) {
        pb_free(weights, ctx);
        pb_free(rewards, ctx);
    }
    return ok;
}

bool pb_catalogue_row(uint32_t *number, pb_catalogue *catalogue, pb_chain *chain,
                      const pb_draft *draft, const pb_draft_row *row, pb_context *ctx)
{
    pb_key packed = {draft->packed_rows.items + row->offset, row->length};
    return pb_keys_intern(number, &catalogue->rows, packed, row->hash, ctx) &&
           (*number < chain->rows.count || add_row(catalogue, chain, packed.bytes, ctx));
}

void pb_catalogue_clear(pb_catalogue *catalogue, pb_context *ctx)
{
    pb_keys_clear(&catalogue->rows, ctx);
    pb_keys_clear(&catalogue->rewards, ctx);
}
