/* Turns drafted rows and updates into the chain's, once for each that differs. */
#include "chain/draft.h"

enum { SHORT_ROW = 32 };

static bool add_update(pb_chain *chain, pb_key packed, pb_context *ctx)
{
    PB_VECTOR(pb_increment) increments = {0};
    bool ok = true;
    for (const uint8_t *at = packed.bytes; ok && at < packed.bytes + packed.length;) {
        ok = PB_PUSH(increments, (pb_increment){.cell = (uint32_t)pb_unpack_word(&at)}, ctx);
        if (ok)
            pb_unpack_fraction(&increments.items[increments.count - 1].amount, &at);
    }
    uint32_t update;
    ok = ok && pb_chain_add_update(&update, chain, increments.items, increments.count, ctx);
    for (size_t i = 0; i < increments.count; i++)
        fmpq_clear(&increments.items[i].amount);
    pb_free(increments.items, ctx);
    return ok;
}

static bool unpack_update(uint32_t *update, const uint8_t **at, pb_catalogue *catalogue,
                          pb_chain *chain, pb_context *ctx)
{
    size_t length = pb_unpack_word(at), known = pb_keys_count(&catalogue->updates);
    pb_key packed = {*at, length};
    *at += length;
    if (!length)
        return true;
    uint32_t number;
    if (!pb_keys_intern(&number, &catalogue->updates, packed, pb_key_hash(packed), ctx))
        return false;
    *update = number + 1;
    return number < known || add_update(chain, packed, ctx);
}

static bool add_row(pb_catalogue *catalogue, pb_chain *chain, const uint8_t *at, pb_context *ctx)
{
    pb_state_kind kind = (pb_state_kind)pb_unpack_word(&at);
    size_t count = pb_unpack_word(&at);
    fmpz few_weights[SHORT_ROW] = {0};
    uint32_t few_updates[SHORT_ROW], row;
    fmpz *weights = count <= SHORT_ROW ? few_weights : PB_NEW(fmpz, count, ctx);
    uint32_t *updates = count <= SHORT_ROW ? few_updates : PB_NEW(uint32_t, count, ctx);
    bool ok = weights && updates;
    for (size_t i = 0; ok && i < count; i++) {
        weights[i] = (fmpz)pb_unpack_word(&at);
        updates[i] = PB_NO_UPDATE;
        if (weights[i])
            continue;
        pb_unpack_integer(&weights[i], &at);
        ok = unpack_update(&updates[i], &at, catalogue, chain, ctx);
    }
    ok = ok && pb_chain_add_row(&row, chain, kind, weights, updates, count, ctx);
    for (size_t i = 0; weights && i < count; i++)
        fmpz_clear(&weights[i]);
    if (count > SHORT_ROW) {
        pb_free(weights, ctx);
        pb_free(updates, ctx);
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
    pb_keys_clear(&catalogue->updates, ctx);
}
