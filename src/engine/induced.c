#include "engine/induced.h"

typedef struct {
    const pb_chain *original;
    const uint32_t *strategy;
    pb_state *new_state; /* by original state; PB_NO_STATE if the strategy never reaches it */
    /* 1 more than the new row: by original row, and after those by the weight of a decision. */
    uint32_t *new_row;
} renaming;

static bool is_decision(const pb_row *row)
{
    return row->kind == PB_STATE_CHOOSE || row->kind == PB_STATE_OPPOSE;
}

static pb_edges edges_taken(const renaming *names, pb_state state)
{
    pb_edges edges = pb_chain_edges(names->original, state);
    if (is_decision(edges.row)) {
        edges.count = 1;
        edges.targets += names->strategy[state];
    }
    return edges;
}

/* The states keep their order, so that a query's endings do. */
static bool rename_reachable(renaming *names, pb_context *ctx)
{
    size_t size = pb_chain_size(names->original), waiting = 1;
    pb_state *stack = PB_NEW(pb_state, size, ctx), *new_state = names->new_state;
    if (!stack)
        return false;
    for (size_t state = 1; state < size; state++)
        new_state[state] = PB_NO_STATE;
    while (waiting > 0) {
        pb_edges edges = edges_taken(names, stack[--waiting]);
        for (size_t k = 0; k < edges.count; k++) {
            if (new_state[edges.targets[k]] == PB_NO_STATE) {
                new_state[edges.targets[k]] = 0;
                stack[waiting++] = edges.targets[k];
            }
        }
    }
    pb_free(stack, ctx);
    pb_state count = 0;
    for (size_t state = 0; state < size; state++)
        if (new_state[state] != PB_NO_STATE)
            new_state[state] = count++;
    return pb_spend(ctx, size + names->original->targets.count);
}

static bool copy_state(pb_chain *chain, renaming *names, pb_state state, pb_context *ctx)
{
    const pb_chain *original = names->original;
    pb_edges edges = edges_taken(names, state);
    pb_row row = *edges.row;
    uint32_t *new_row = names->new_row + original->row_of.items[state];
    if (is_decision(&row)) {
        size_t taken = row.first + names->strategy[state];
        row = (pb_row){.kind = PB_STATE_CHANCE,
                       .edge_count = 1,
                       .first = taken,
                       .total = 1,
                       .has_increments = original->updates.items[taken] != PB_NO_UPDATE};
        new_row = names->new_row + original->rows.count + taken;
    }
    if (!*new_row) {
        if (!PB_PUSH(chain->rows, row, ctx))
            return false;
        *new_row = (uint32_t)chain->rows.count;
    }
    chain->has_discards |= row.kind == PB_STATE_DISCARDED;
    if (!PB_PUSH(chain->row_of, *new_row - 1, ctx) ||
        !PB_PUSH(chain->first_edge, chain->targets.count, ctx) ||
        !PB_RESERVE(chain->targets, edges.count, ctx))
        return false;
    for (size_t k = 0; k < edges.count; k++)
        chain->targets.items[chain->targets.count++] = names->new_state[edges.targets[k]];
    return true;
}

static void copy_query(pb_induced *induced, const renaming *names, const pb_query *query)
{
    size_t count = 0;
    for (size_t i = 0; i < query->ending_count; i++) {
        pb_state ending = names->new_state[query->endings[i]];
        if (ending == PB_NO_STATE)
            continue;
        induced->endings[count] = ending;
        induced->values[count++] = query->values[i];
    }
    induced->query = *query;
    induced->query.ending_count = count;
    induced->query.endings = induced->endings;
    induced->query.values = induced->values;
}

bool pb_induced_init(pb_induced *induced, const pb_chain *chain, const pb_query *query,
                     const uint32_t *strategy, pb_context *ctx)
{
    *induced = (pb_induced){.chain = {.weights = chain->weights,
                                      .updates = chain->updates,
                                      .first_increment = chain->first_increment,
                                      .increments = chain->increments},
                            .endings = PB_NEW(pb_state, query->ending_count, ctx),
                            .values = PB_NEW(fmpq, query->ending_count, ctx)};
    renaming names = {.original = chain,
                      .strategy = strategy,
                      .new_state = PB_NEW(pb_state, pb_chain_size(chain), ctx),
                      .new_row = PB_NEW(uint32_t, chain->rows.count + chain->weights.count, ctx)};
    bool ok = induced->endings && induced->values && names.new_state && names.new_row &&
              rename_reachable(&names, ctx);
    for (pb_state state = 0; ok && state < pb_chain_size(chain); state++)
        ok = names.new_state[state] == PB_NO_STATE ||
             copy_state(&induced->chain, &names, state, ctx);
    if (ok)
        copy_query(induced, &names, query);
    pb_free(names.new_state, ctx);
    pb_free(names.new_row, ctx);
    return ok;
}

void pb_induced_clear(pb_induced *induced, pb_context *ctx)
{
    PB_FREE_EACH(ctx, induced->chain.row_of.items, induced->chain.first_edge.items,
                 induced->chain.targets.items, induced->chain.rows.items, induced->endings,
                 induced->values);
    *induced = (pb_induced){0};
}
