#include "chain/draft.h"

/* Up to this many edges, a scan finds an equal one sooner than an index would. */
enum { FEW_EDGES = 16 };

#define RARELY_CALLED __attribute__((noinline))

static bool pack_increment(pb_bytes *bytes, uint32_t cell, const fmpq_t amount, pb_context *ctx)
{
    return fmpq_is_zero(amount) ||
           (pb_pack_word(bytes, cell, ctx) && pb_pack_fraction(bytes, amount, ctx));
}

/* One sum per cell, in the order of the cells, so that equal updates pack alike. */
RARELY_CALLED static bool pack_update(pb_draft *draft, const pb_transition *transition,
                                      pb_context *ctx)
{
    size_t count = transition->increment_count;
    if (count == 1)
        return pack_increment(&draft->keys, transition->increments->cell,
                              &transition->increments->amount, ctx);
    if (!PB_RESERVE(draft->increments, count, ctx))
        return false;
    pb_increment *increments =
        memcpy(draft->increments.items, transition->increments, count * sizeof *increments);
    pb_sort_increments(increments, count);
    fmpq_t sum;
    fmpq_init(sum);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        fmpq_add(sum, sum, &increments[i].amount);
        if (i + 1 == count || increments[i + 1].cell != increments[i].cell) {
            ok = pack_increment(&draft->keys, increments[i].cell, sum, ctx);
            fmpq_zero(sum);
        }
    }
    fmpq_clear(sum);
    return ok;
}

static pb_key identity(const pb_draft *draft, const pb_draft_edge *edge)
{
    return (pb_key){draft->keys.items + edge->offset, edge->key_length + edge->update_length};
}

static bool same_edge(const pb_draft *draft, const pb_draft_edge *a, const pb_draft_edge *b)
{
    return a->hash == b->hash && pb_key_equal(identity(draft, a), identity(draft, b));
}

/* The slot that holds an edge equal to `edge`, counted from 1 in its row, or where it belongs. */
static uint32_t *index_slot(const pb_draft *draft, const pb_draft_edge *edge)
{
    const pb_draft_edge *row = draft->edges.items + draft->first_edge;
    size_t mask = draft->index.count - 1;
    size_t at = (edge->update_length ? pb_key_hash(identity(draft, edge)) : edge->hash) & mask;
    while (draft->index.items[at] && !same_edge(draft, edge, &row[draft->index.items[at] - 1]))
        at = (at + 1) & mask;
    return &draft->index.items[at];
}

static bool rebuild_index(pb_draft *draft, size_t edge_count, pb_context *ctx)
{
    size_t size = 8 * edge_count;
    draft->index.count = 0;
    if (!PB_RESERVE(draft->index, size, ctx))
        return false;
    memset(draft->index.items, 0, size * sizeof *draft->index.items);
    draft->index.count = size;
    for (uint32_t i = 0; i < edge_count; i++)
        *index_slot(draft, &draft->edges.items[draft->first_edge + i]) = i + 1;
    return true;
}

static pb_key update(const pb_draft *draft, const pb_draft_edge *edge)
{
    return (pb_key){draft->keys.items + edge->offset + edge->key_length, edge->update_length};
}

/* Edges with the same update lead to different states. */
static bool share_an_update(const pb_draft *draft, const pb_draft_edge *row, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!pb_key_equal(update(draft, &row[i]), update(draft, row)))
            return false;
    return true;
}

/* The row's edge that equals the candidate just past its end; the candidate itself if none does. */
RARELY_CALLED static pb_draft_edge *find_equal(pb_draft *draft, pb_context *ctx)
{
    pb_draft_edge *row = draft->edges.items + draft->first_edge;
    size_t count = draft->edges.count - draft->first_edge;
    if (count < FEW_EDGES) {
        size_t i = 0;
        while (i < count && !same_edge(draft, &row[i], &row[count]))
            i++;
        return &row[i];
    }
    /* The count is a power of two whenever this holds, and so is the index's size. */
    if (2 * count >= draft->index.count && !rebuild_index(draft, count, ctx))
        return NULL;
    uint32_t *slot = index_slot(draft, &row[count]);
    if (*slot)
        return &row[*slot - 1];
    /* One wide draw could fill the memory before any of its states is counted. */
    if (count == PB_MAX(ctx->limits.states, FEW_EDGES) && share_an_update(draft, row, count + 1)) {
        pb_refuse_states(ctx);
        return NULL;
    }
    *slot = (uint32_t)count + 1;
    return &row[count];
}

static void widen_denominator(pb_draft *draft, const fmpz_t denominator)
{
    fmpz_t factor;
    fmpz_init(factor);
    fmpz_gcd(factor, &draft->denominator, denominator);
    fmpz_divexact(factor, denominator, factor);
    fmpz_mul(&draft->denominator, &draft->denominator, factor);
    for (size_t i = draft->first_edge; i < draft->edges.count; i++)
        fmpz_mul(&draft->edges.items[i].weight, &draft->edges.items[i].weight, factor);
    fmpz_clear(factor);
}

RARELY_CALLED static void add_scaled_weight(pb_draft *draft, fmpz_t weight,
                                            const pb_transition *transition)
{
    if (!fmpz_divisible(&draft->denominator, transition->denominator))
        widen_denominator(draft, transition->denominator);
    fmpz_t scale;
    fmpz_init(scale);
    fmpz_divexact(scale, &draft->denominator, transition->denominator);
    fmpz_addmul(weight, scale, transition->numerator);
    fmpz_clear(scale);
}

static void add_weight(pb_draft *draft, fmpz_t weight, const pb_transition *transition)
{
    fmpz common = draft->denominator, own = *transition->denominator;
    /* No weight exceeds the denominator, so all are machine words if that is. */
    if (!COEFF_IS_MPZ(common) && !COEFF_IS_MPZ(own) && (common == own || common % own == 0))
        *weight += common == own ? *transition->numerator : *transition->numerator * (common / own);
    else
        add_scaled_weight(draft, weight, transition);
}

__attribute__((noinline)) static bool add_any_edge(pb_draft *draft, size_t key_start,
                                                   const pb_transition *transition, pb_context *ctx)
{
    size_t key_end = draft->keys.count, earlier = draft->edges.count - draft->first_edge;
    if ((transition->increment_count && !pack_update(draft, transition, ctx)) ||
        !PB_RESERVE(draft->edges, 1, ctx))
        return false;
    if (!earlier)
        fmpz_set(&draft->denominator, transition->denominator);
    pb_key key = {draft->keys.items + key_start, key_end - key_start};
    pb_draft_edge *candidate = &draft->edges.items[draft->edges.count], *edge = candidate;
    *candidate = (pb_draft_edge){.offset = key_start,
                                 .key_length = (uint32_t)key.length,
                                 .update_length = (uint32_t)(draft->keys.count - key_end),
                                 .hash = pb_key_hash(key)};
    uint64_t bit = UINT64_C(1) << candidate->hash % 64;
    if ((earlier >= FEW_EDGES || draft->hash_bits & bit) && !draft->keeps_edges_apart)
        edge = find_equal(draft, ctx);
    if (!edge)
        return false;
    draft->hash_bits |= bit;
    if (edge == candidate) {
        draft->edges.count++;
    } else {
        edge->repeats++;
        draft->keys.count = key_start;
    }
    draft->latest_edge = (size_t)(edge - draft->edges.items);
    add_weight(draft, &edge->weight, transition);
    return true;
}

/* Most edges are new, add nothing, and have the short denominator of the others in their row. */
bool pb_draft_add_edge(pb_draft *draft, size_t key_start, const pb_transition *transition,
                       pb_context *ctx)
{
    size_t count = draft->edges.count;
    if (transition->increment_count || count == draft->edges.capacity ||
        count - draft->first_edge >= FEW_EDGES || COEFF_IS_MPZ(draft->denominator) ||
        draft->denominator != *transition->denominator)
        return add_any_edge(draft, key_start, transition, ctx);
    pb_key key = {draft->keys.items + key_start, draft->keys.count - key_start};
    uint32_t hash = pb_key_hash(key);
    uint64_t bit = UINT64_C(1) << hash % 64;
    if (draft->hash_bits & bit)
        return add_any_edge(draft, key_start, transition, ctx);
    draft->hash_bits |= bit;
    draft->edges.items[count] = (pb_draft_edge){.offset = key_start,
                                                .key_length = (uint32_t)key.length,
                                                .hash = hash,
                                                .weight = *transition->numerator};
    draft->latest_edge = draft->edges.count++;
    return true;
}

void pb_draft_repeat_edge(pb_draft *draft, size_t edge, const pb_transition *transition)
{
    draft->edges.items[edge].repeats++;
    add_weight(draft, &draft->edges.items[edge].weight, transition);
}

static void reduce_weights(pb_draft_edge *edges, size_t count, pb_state_kind kind)
{
    if (kind != PB_STATE_CHANCE) {
        for (size_t i = 0; i < count; i++)
            fmpz_one(&edges[i].weight);
        return;
    }
    if (edges[0].weight == 1)
        return;
    fmpz_t divisor;
    fmpz_init_set(divisor, &edges[0].weight);
    for (size_t i = 1; i < count && !fmpz_is_one(divisor); i++)
        fmpz_gcd(divisor, divisor, &edges[i].weight);
    for (size_t i = 0; i < count && !fmpz_is_one(divisor); i++)
        fmpz_divexact(&edges[i].weight, &edges[i].weight, divisor);
    fmpz_clear(divisor);
}

static bool pack_edge(pb_draft *draft, pb_draft_edge *edge, pb_context *ctx)
{
    pb_bytes *packed = &draft->packed_rows;
    bool plain = !edge->update_length && !COEFF_IS_MPZ(edge->weight);
    if (plain)
        return pb_pack_word(packed, (uint64_t)edge->weight, ctx);
    if (!pb_pack_word(packed, 0, ctx) || !pb_pack_integer(packed, &edge->weight, ctx) ||
        !pb_pack_word(packed, edge->update_length, ctx) ||
        !PB_RESERVE(*packed, edge->update_length, ctx))
        return false;
    memcpy(packed->items + packed->count, draft->keys.items + edge->offset + edge->key_length,
           edge->update_length);
    packed->count += edge->update_length;
    fmpz_zero(&edge->weight);
    return true;
}

bool pb_draft_finish_row(pb_draft *draft, pb_state_kind kind, pb_context *ctx)
{
    pb_bytes *packed = &draft->packed_rows;
    pb_draft_row row = {.offset = packed->count,
                        .edge_count = draft->edges.count - draft->first_edge};
    if (!pb_pack_word(packed, kind, ctx) || !pb_pack_word(packed, row.edge_count, ctx))
        return false;
    if (row.edge_count)
        reduce_weights(draft->edges.items + draft->first_edge, row.edge_count, kind);
    for (size_t i = 0; i < row.edge_count; i++)
        if (!pack_edge(draft, &draft->edges.items[draft->first_edge + i], ctx))
            return false;
    draft->first_edge = draft->edges.count;
    draft->index.count = draft->hash_bits = 0;
    row.length = packed->count - row.offset;
    row.hash = pb_key_hash((pb_key){packed->items + row.offset, row.length});
    return PB_PUSH(draft->rows, row, ctx);
}

void pb_draft_reset(pb_draft *draft)
{
    for (size_t i = draft->first_edge; i < draft->edges.count; i++)
        fmpz_clear(&draft->edges.items[i].weight);
    draft->keys.count = draft->packed_rows.count = draft->edges.count = draft->rows.count = 0;
    draft->first_edge = draft->index.count = draft->hash_bits = 0;
}

void pb_draft_clear(pb_draft *draft, pb_context *ctx)
{
    pb_draft_reset(draft);
    fmpz_clear(&draft->denominator);
    PB_FREE_EACH(ctx, draft->keys.items, draft->packed_rows.items, draft->edges.items,
                 draft->rows.items, draft->index.items, draft->increments.items);
    *draft = (pb_draft){0};
}
