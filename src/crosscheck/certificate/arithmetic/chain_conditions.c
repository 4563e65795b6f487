/* The conditions on a chain and on queries without decisions. Soundness.checker_sound says that
 * they suffice. */
#include "crosscheck/certificate/arithmetic/conditions.h"

enum { EDGE_STEPS = 64, STEPS_PER_LIMB = 2 };

static bool is_live(const pb_claimed_state *state)
{
    return state->kind < PB_CLAIM_END && state->rank != PB_NEVER;
}

void pb_claimed_increment(pb_certificate *c, const pb_claimed_query *query,
                          const pb_claimed_edge *edge)
{
    mpq_set_ui(c->increment, 0, 1);
    for (size_t i = edge->increments.first; i < edge->increments.end; i++) {
        const pb_entry *entry = &c->current.entries.items[i];
        mpq_srcptr factor = pb_claimed_entry(&c->current, query->factors, entry->index);
        if (pb_scanner_spend(&c->scanner, EDGE_STEPS + pb_limbs_of(c->increment)) && factor) {
            mpq_mul(c->product, factor, entry->number);
            mpq_add(c->increment, c->increment, c->product);
        }
    }
}

/* Leaves the sum unreduced. Denominators nearly divide one another, so their gcd is cheap, where
 * that with the numerator is not. */
static void add_product(mpq_ptr sum, pb_certificate *c, mpz_srcptr weight, mpq_srcptr number)
{
    mpz_ptr common = mpq_denref(c->product), factor = mpq_numref(c->product);
    size_t limbs = pb_limbs_of(sum) + pb_limbs_of(number) + mpz_size(weight);
    if (!pb_scanner_spend(&c->scanner, EDGE_STEPS + STEPS_PER_LIMB * limbs))
        return;
    mpz_gcd(common, mpq_denref(sum), mpq_denref(number));
    mpz_divexact(factor, mpq_denref(sum), common);
    mpz_mul(factor, factor, weight);
    mpz_divexact(common, mpq_denref(number), common);
    mpz_mul(mpq_denref(sum), mpq_denref(sum), common);
    mpz_mul(mpq_numref(sum), mpq_numref(sum), common);
    mpz_addmul(mpq_numref(sum), mpq_numref(number), factor);
}

void pb_add_weighted(pb_certificate *c, const pb_claimed_edge *edge, mpq_srcptr number)
{
    add_product(c->sum, c, edge->weight, number);
}

void pb_take_mean(pb_certificate *c, const pb_claimed_state *state)
{
    mpz_mul(mpq_denref(c->sum), mpq_denref(c->sum), state->total);
    pb_scanner_spend_gcd(&c->scanner, mpz_size(mpq_denref(c->sum)));
    mpq_canonicalize(c->sum);
}

bool pb_object_to_table(pb_certificate *c, size_t state, const char *fault, int condition)
{
    return pb_certificate_object(c, "query %zu, state %zu: %s (condition %d)",
                                 c->current.queries.count - 1, state, fault, condition);
}

/* With these ranks, the equations below have one solution (Ranking.solution_is_limit). */
static bool check_rank(pb_certificate *c, size_t index)
{
    const pb_claimed_case *k = &c->current;
    const pb_claimed_state *state = &k->states.items[index];
    uint32_t lowest = PB_NEVER;
    for (size_t e = state->edges.first; e < state->edges.end; e++)
        lowest = PB_MIN(lowest, k->states.items[k->edges.items[e].target].rank);
    if (state->kind >= PB_CLAIM_END)
        return state->rank == 0 ||
               pb_certificate_object(c, "state %zu: its rank is not 0 (condition 1)", index);
    if (state->rank != PB_NEVER)
        return lowest < state->rank ||
               pb_certificate_object(c, "state %zu: no edge lowers its rank (condition 2)", index);
    return lowest == PB_NEVER ||
           pb_certificate_object(c, "state %zu: a run from it can end (condition 3)", index);
}

/* Values.lost_is_true. */
static bool check_lost(pb_certificate *c, size_t index)
{
    const pb_claimed_case *k = &c->current;
    const pb_claimed_state *state = &k->states.items[index];
    mpq_set_ui(c->sum, state->kind == PB_CLAIM_DISCARD, 1);
    if (k->lost.count && is_live(state)) {
        for (size_t e = state->edges.first; e < state->edges.end; e++)
            pb_add_weighted(c, &k->edges.items[e], &k->lost.items[k->edges.items[e].target]);
        pb_take_mean(c, state);
    }
    return (k->lost.count ? mpq_equal(c->sum, &k->lost.items[index]) : mpq_sgn(c->sum) == 0) ||
           pb_certificate_object(c, "state %zu: `lost` breaks its equation (condition 5)", index);
}

/* Values.visits_are_true. */
static bool check_visits(pb_certificate *c)
{
    const pb_claimed_case *k = &c->current;
    mpq_t *arriving = PB_NEW(mpq_t, k->states.count, c->scanner.ctx);
    if (!arriving)
        return false;
    for (size_t i = 0; i < k->states.count; i++)
        mpq_init(arriving[i]);
    mpq_set_ui(arriving[0], 1, 1);
    for (size_t i = 0; i < k->states.count; i++) {
        const pb_claimed_state *state = &k->states.items[i];
        if (!is_live(state))
            continue;
        mpq_set(c->sum, &k->visits.items[i]);
        pb_take_mean(c, state);
        for (size_t e = state->edges.first; e < state->edges.end; e++)
            add_product(arriving[k->edges.items[e].target], c, k->edges.items[e].weight, c->sum);
    }
    for (size_t i = 0; i < k->states.count; i++) {
        mpq_canonicalize(arriving[i]);
        if (!mpq_equal(arriving[i], &k->visits.items[i]))
            pb_certificate_object(c, "state %zu: `visits` breaks its equation (condition 9)", i);
        mpq_clear(arriving[i]);
    }
    pb_free(arriving, c->scanner.ctx);
    return pb_certificate_stands(c);
}

bool pb_check_claimed_chain(pb_certificate *c)
{
    const pb_claimed_case *k = &c->current;
    for (size_t i = 0; i < k->states.count; i++)
        if (!check_rank(c, i) || !check_lost(c, i))
            return false;
    if (k->lost.count && mpq_cmp_ui(&k->lost.items[0], 1, 1) == 0)
        return pb_certificate_object(c, "every run is discarded (condition 8)");
    return !k->visits.count || check_visits(c);
}

/* c->worth = r (1 - d(t)) + v(t), or for squares r (r (1 - d(t)) + 2 v(t)) + w(t). */
static void find_worth(pb_certificate *c, const pb_claimed_query *query,
                       const pb_claimed_edge *edge, bool squares)
{
    const pb_claimed_case *k = &c->current;
    mpq_srcptr value = &k->values.items[edge->target];
    pb_claimed_increment(c, query, edge);
    mpq_add(c->worth, c->increment, value);
    if (k->lost.count) {
        mpq_mul(c->product, c->increment, &k->lost.items[edge->target]);
        mpq_sub(c->worth, c->worth, c->product);
    }
    if (squares) {
        mpq_add(c->worth, c->worth, value);
        mpq_mul(c->worth, c->worth, c->increment);
        mpq_add(c->worth, c->worth, &k->squares.items[edge->target]);
    }
}

/* Values.value_is_true and Values.square_is_true. */
static bool check_equations(pb_certificate *c, const pb_claimed_query *query, bool squares)
{
    const pb_claimed_case *k = &c->current;
    const pb_claimed_numbers *table = squares ? &k->squares : &k->values;
    for (uint32_t i = 0; i < table->count; i++) {
        const pb_claimed_state *state = &k->states.items[i];
        mpq_srcptr score = pb_claimed_entry(k, query->endings, i);
        mpq_set_ui(c->sum, 0, 1);
        if (score && squares) {
            mpq_mul(c->sum, score, score);
        } else if (score) {
            mpq_set(c->sum, score);
        } else if (is_live(state)) {
            for (size_t e = state->edges.first; e < state->edges.end; e++) {
                find_worth(c, query, &k->edges.items[e], squares);
                pb_add_weighted(c, &k->edges.items[e], c->worth);
            }
            pb_take_mean(c, state);
        }
        if (!mpq_equal(c->sum, &table->items[i]))
            return squares ? pb_object_to_table(c, i, "`square` breaks its equation", 7)
                           : pb_object_to_table(c, i, "`value` breaks its equation", 6);
    }
    return true;
}

static bool check_endings(pb_certificate *c, const pb_claimed_query *query)
{
    const pb_claimed_case *k = &c->current;
    bool is_probability = query->statistic == PB_CLAIM_PROB;
    for (size_t i = query->endings.first; i < query->endings.end; i++) {
        const pb_entry *ending = &k->entries.items[i];
        if (k->states.items[ending->index].kind != PB_CLAIM_END)
            return pb_object_to_table(c, ending->index, "it is no ending", 4);
        if (is_probability && mpq_cmp_ui(ending->number, 1, 1) != 0)
            return pb_object_to_table(c, ending->index, "a probability's score is not 1", 4);
    }
    return !is_probability || query->factors.first == query->factors.end ||
           pb_certificate_object(c, "query %zu: a probability has a factor (condition 4)",
                                 k->queries.count - 1);
}

/* Into c->sum. */
static void find_statistic(pb_certificate *c, const pb_claimed_query *query)
{
    const pb_claimed_case *k = &c->current;
    mpq_set_ui(c->sum, 0, 1);
    if (k->values.count)
        mpq_set(c->sum, &k->values.items[0]);
    for (size_t i = query->endings.first; !k->values.count && i < query->endings.end; i++)
        mpq_add(c->sum, c->sum, &k->visits.items[k->entries.items[i].index]);
    mpq_ptr kept = c->worth;
    mpq_set_ui(kept, 1, 1);
    if (k->lost.count)
        mpq_sub(kept, kept, &k->lost.items[0]);
    mpq_div(c->sum, c->sum, kept);
    if (query->statistic == PB_CLAIM_VARIANCE) {
        mpq_mul(c->product, c->sum, c->sum);
        mpq_div(c->sum, &k->squares.items[0], kept);
        mpq_sub(c->sum, c->sum, c->product);
    }
}

bool pb_check_claimed_query(pb_certificate *c, const pb_claimed_query *query)
{
    const pb_claimed_case *k = &c->current;
    size_t number = k->queries.count - 1;
    if (!check_endings(c, query))
        return false;
    if (k->has_decisions)
        return pb_check_claimed_game(c, query);
    if (query->statistic != PB_CLAIM_PROB && k->may_never_end)
        return pb_certificate_object(c, "query %zu: a run may never end (condition 10)", number);
    if (!check_equations(c, query, false) || !check_equations(c, query, true))
        return false;
    find_statistic(c, query);
    return mpq_equal(c->sum, query->number) ||
           pb_certificate_object(c, "query %zu: its number does not follow (condition 11)", number);
}
