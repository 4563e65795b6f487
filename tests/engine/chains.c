#include "engine/chains.h"

#include <flint/fmpq_mat.h>

enum { UPDATES = 4, FINAL_STATES = 6 };

void add_state(pb_chain *chain, pb_state_kind kind, size_t count, const pb_state *targets,
               const fmpz *weights, const uint32_t *updates, pb_context *ctx)
{
    uint32_t row;
    assert_ok(pb_chain_add_row(&row, chain, kind, weights, updates, count, ctx), ctx);
    assert_ok(pb_chain_add_state(chain, row, targets, ctx), ctx);
}

void add_ending(pb_chain *chain, pb_context *ctx)
{
    add_state(chain, PB_STATE_END, 0, NULL, NULL, NULL, ctx);
}

uint32_t add_update(pb_chain *chain, uint32_t cell, slong amount, pb_context *ctx)
{
    uint32_t update;
    pb_increment increment = {cell, {amount, 1}};
    assert_ok(pb_chain_add_update(&update, chain, &increment, 1, ctx), ctx);
    return update;
}

static void random_fraction(fmpq_t value, bool may_be_negative, uint64_t *seed)
{
    slong sign = may_be_negative && random_between(seed, 0, 1) ? -1 : 1;
    slong numerator = sign * random_between(seed, 1, 9);
    fmpq_init(value);
    fmpq_set_si(value, numerator, (ulong)random_between(seed, 1, 3));
}

static void add_random_updates(pb_chain *chain, bool losses, uint64_t *seed, pb_context *ctx)
{
    for (size_t r = 0; r < UPDATES; r++) {
        pb_increment increments[CELLS];
        size_t count = 0;
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            increments[count].cell = cell;
            random_fraction(&increments[count].amount, losses, seed);
            count += (size_t)random_between(seed, 0, 1);
        }
        uint32_t update;
        assert_ok(pb_chain_add_update(&update, chain, increments, count, ctx), ctx);
    }
}

static uint32_t add_random_row(pb_chain *chain, unsigned bits, uint64_t *seed, pb_context *ctx)
{
    size_t count = (size_t)random_between(seed, 1, MOST_EDGES);
    fmpz weights[MOST_EDGES] = {0};
    uint32_t updates[MOST_EDGES], row;
    for (size_t k = 0; k < count; k++) {
        for (int64_t bit = random_between(seed, 0, bits); bit > 0; bit--) {
            fmpz_mul_2exp(weights + k, weights + k, 1);
            fmpz_add_si(weights + k, weights + k, random_between(seed, 0, 1));
        }
        fmpz_add_ui(weights + k, weights + k, 1);
        updates[k] = (uint32_t)random_between(seed, 0, UPDATES);
    }
    assert_ok(pb_chain_add_row(&row, chain, PB_STATE_CHANCE, weights, updates, count, ctx), ctx);
    _fmpz_vec_zero(weights, MOST_EDGES);
    return row;
}

/* The first edge goes to the next state, which makes all of them reachable. `inner_seed` decides
 * the edges within the block. */
static void add_block_state(pb_chain *chain, uint32_t row, chain_style style, uint64_t *inner_seed,
                            uint64_t *seed, pb_context *ctx)
{
    int64_t state = (int64_t)pb_chain_size(chain), size = (int64_t)style.block_size;
    int64_t start = state - state % size, last = (int64_t)style.blocks * size + FINAL_STATES - 1;
    pb_state targets[MOST_EDGES] = {(pb_state)state + 1};
    for (size_t k = 1; k < MOST_EDGES; k++) {
        if (style.cycles && random_between(inner_seed, 0, 3))
            targets[k] = (pb_state)(start + random_between(inner_seed, 0, size - 1));
        else
            targets[k] =
                (pb_state)random_between(seed, style.cycles ? start + size : state + 1, last);
    }
    assert_ok(pb_chain_add_state(chain, row, targets, ctx), ctx);
}

/* A fork to the other five: two endings, and an ending, a discard or a trap at each of the rest. */
static void add_final_states(pb_chain *chain, chain_style style, pb_context *ctx)
{
    pb_state fork = (pb_state)pb_chain_size(chain);
    pb_state targets[] = {fork + 1, fork + 2, fork + 3, fork + 4, fork + 5};
    add_state(chain, PB_STATE_CHANCE, PB_COUNT(targets), targets, NULL, NULL, ctx);
    add_ending(chain, ctx);
    add_ending(chain, ctx);
    add_state(chain, style.discards ? PB_STATE_DISCARDED : PB_STATE_END, 0, NULL, NULL, NULL, ctx);
    for (size_t i = 0; i < 2; i++) {
        if (style.traps)
            add_state(chain, PB_STATE_CHANCE, 1, &targets[4 - i], NULL, NULL, ctx);
        else
            add_ending(chain, ctx);
    }
}

void random_chain(pb_chain *chain, chain_style style, uint64_t *seed, pb_context *ctx)
{
    assert_ok(pb_chain_init(chain, ctx), ctx);
    add_random_updates(chain, style.losses, seed, ctx);
    uint64_t first_inner_seed = (uint64_t)random_between(seed, 0, INT32_MAX);
    uint64_t inner_seed = first_inner_seed;
    for (size_t block = 0; block < style.blocks; block++) {
        bool repeats = style.equal_blocks && block > 0;
        if (repeats)
            inner_seed = first_inner_seed;
        for (size_t i = 0; i < style.block_size; i++) {
            uint32_t row = repeats ? chain->row_of.items[i]
                                   : add_random_row(chain, style.weight_bits, seed, ctx);
            add_block_state(chain, row, style, &inner_seed, seed, ctx);
        }
    }
    add_final_states(chain, style, ctx);
}

void random_query(held_query *held, const pb_chain *chain, pb_statistic statistic, uint64_t *seed)
{
    pb_query *query = &held->query;
    *query = (pb_query){.statistic = statistic,
                        .endings = held->endings,
                        .values = held->values,
                        .cells = held->cells,
                        .factors = held->factors};
    for (pb_state state = 0; state < pb_chain_size(chain); state++) {
        if (pb_chain_row(chain, state)->kind != PB_STATE_END || !random_between(seed, 0, 2))
            continue;
        fmpq *value = held->values + query->ending_count;
        random_fraction(value, true, seed);
        if (statistic == PB_PROBABILITY)
            fmpq_one(value);
        held->endings[query->ending_count++] = state;
    }
    /* Few different factors, so that queries share them. */
    for (uint32_t cell = 0; statistic != PB_PROBABILITY && cell < CELLS; cell++) {
        if (random_between(seed, 0, 1))
            continue;
        held->factors[query->factor_count] = cell == 0 ? (fmpq){-3, 2} : (fmpq){cell, 1};
        held->cells[query->factor_count++] = cell;
    }
}

/* Returns whether every state can reach one without edges. */
static bool mark_finishing(bool *finishes, const pb_chain *chain)
{
    size_t size = pb_chain_size(chain), count = 0;
    for (size_t round = 0; round < size; round++) {
        count = 0;
        for (pb_state state = 0; state < size; state++) {
            pb_edges edges = pb_chain_edges(chain, state);
            finishes[state] |= edges.count == 0;
            for (size_t k = 0; k < edges.count; k++)
                finishes[state] |= finishes[edges.targets[k]];
            count += finishes[state];
        }
    }
    return count == size;
}

static void edge_increment(fmpq_t increment, const pb_chain *chain, const pb_query *query,
                           size_t update)
{
    fmpq_zero(increment);
    for (size_t g = chain->first_increment.items[update];
         g < chain->first_increment.items[update + 1]; g++)
        for (size_t i = 0; i < query->factor_count; i++)
            if (query->cells[i] == chain->increments.items[g].cell)
                fmpq_addmul(increment, query->factors + i, &chain->increments.items[g].amount);
}

/* Sets moments[power] to the expectation, from each state, of score^power over the kept runs. */
static void solve_moment(fmpq_mat_struct *moments, slong power, const bool *finishes,
                         const pb_chain *chain, const pb_query *query)
{
    slong size = (slong)pb_chain_size(chain);
    fmpq_mat_t matrix, right;
    fmpq_t chance, increment, term;
    fmpq_mat_init(matrix, size, size);
    fmpq_mat_init(right, size, 1);
    fmpq_init(chance);
    fmpq_init(increment);
    fmpq_init(term);
    fmpq_mat_one(matrix);
    for (size_t i = 0; i < query->ending_count; i++)
        fmpq_pow_si(fmpq_mat_entry(right, query->endings[i], 0), query->values + i, power);
    for (pb_state state = 0; state < size; state++) {
        pb_edges edges = pb_chain_edges(chain, state);
        if (power == 0 && (edges.row->kind == PB_STATE_END || !finishes[state]))
            fmpq_one(fmpq_mat_entry(right, state, 0));
        for (size_t k = 0; finishes[state] && k < edges.count; k++) {
            fmpq *entry = fmpq_mat_entry(matrix, state, edges.targets[k]);
            fmpq_set_fmpz_frac(chance, edges.weights + k, &edges.row->total);
            fmpq_sub(entry, entry, chance);
            edge_increment(increment, chain, query, edges.updates[k]);
            for (slong lower = 0; lower < power; lower++) {
                fmpq_pow_si(term, increment, power - lower);
                fmpq_mul_si(term, term, lower == 1 ? 2 : 1);
                fmpq_mul(term, term, fmpq_mat_entry(moments + lower, edges.targets[k], 0));
                fmpq_addmul(fmpq_mat_entry(right, state, 0), chance, term);
            }
        }
    }
    assert_true(fmpq_mat_solve_fraction_free(moments + power, matrix, right));
    fmpq_mat_clear(matrix);
    fmpq_mat_clear(right);
    fmpq_clear(chance);
    fmpq_clear(increment);
    fmpq_clear(term);
}

bool oracle_value(fmpq_t value, const pb_chain *chain, const pb_query *query)
{
    bool finishes[MOST_STATES] = {false};
    assert_true(pb_chain_size(chain) <= MOST_STATES);
    if (!mark_finishing(finishes, chain) && query->statistic != PB_PROBABILITY)
        return false;
    slong count = query->statistic == PB_VARIANCE ? 3 : 2;
    fmpq_mat_struct moments[3];
    for (slong power = 0; power < count; power++) {
        fmpq_mat_init(moments + power, (slong)pb_chain_size(chain), 1);
        solve_moment(moments, power, finishes, chain, query);
    }
    const fmpq *kept = fmpq_mat_entry(moments, 0, 0);
    bool exists = !fmpq_is_zero(kept);
    if (exists)
        fmpq_div(value, fmpq_mat_entry(moments + 1, 0, 0), kept);
    if (exists && query->statistic == PB_VARIANCE) {
        fmpq *second = fmpq_mat_entry(moments + 2, 0, 0);
        fmpq_div(second, second, kept);
        fmpq_submul(second, value, value);
        fmpq_set(value, second);
    }
    for (slong power = 0; power < count; power++)
        fmpq_mat_clear(moments + power);
    return exists;
}
