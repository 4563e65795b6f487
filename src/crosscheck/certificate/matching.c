#include "crosscheck/certificate/matching.h"

#include <stdlib.h>

enum { NAME_WIDTH = 100, PAIR_STEPS = 64, PROGRESS_INTERVAL = 4096 };

typedef struct {
    pb_matching *result;
    pb_certificate *certificate;
    const pb_claimed_case *claimed;
    pb_run *run;
    pb_namer *namer;
    pb_stepper stepper;
    pb_context *ctx;

    pb_keys pairs; /* a claimed state's number, then the model's key */
    pb_bytes packed;
    uint32_t state; /* the claimed one at hand */

    /* What is not yet matched of the edge and of the outcome at hand, in one unit. */
    fmpz_t edge_left, outcome_left, edge_total;
} matcher;

static pb_key name_at(const matcher *m, pb_stretch name)
{
    return (pb_key){(const uint8_t *)pb_text_string(&m->claimed->names) + name.first,
                    name.end - name.first};
}

static bool object(matcher *m, const char *fault)
{
    pb_text own = pb_text_empty(m->ctx);
    pb_text_excerpt(&own, pb_text_string(&m->namer->name), m->namer->name.length, NAME_WIDTH);
    pb_certificate_object(m->certificate, "state %u: %s, where the model is at '%s'", m->state,
                          fault, pb_text_string(&own));
    pb_text_clear(&own);
    return false;
}

static bool add_pair(matcher *m, uint32_t claimed, pb_key key)
{
    m->packed.count = 0;
    if (!pb_pack_word(&m->packed, claimed, m->ctx) || !PB_RESERVE(m->packed, key.length, m->ctx))
        return false;
    memcpy(m->packed.items + m->packed.count, key.bytes, key.length);
    m->packed.count += key.length;
    m->stepper.machine.calc.steps += PAIR_STEPS;
    pb_key pair = pb_key_of(&m->packed);
    uint32_t number;
    return pb_keys_intern(&number, &m->pairs, pair, pb_key_hash(pair), m->ctx) &&
           (number < PB_MIN(m->ctx->limits.states, INT32_MAX) || pb_refuse_states(m->ctx));
}

/* Takes the edge's increments from those of the step that has just been taken, which must leave
 * none. */
static bool match_step(matcher *m, const pb_claimed_edge *edge)
{
    pb_machine *machine = &m->stepper.machine;
    for (size_t i = edge->increments.first; i < edge->increments.end; i++) {
        const pb_entry *entry = &m->claimed->entries.items[i];
        if (!PB_PUSH(machine->increments, ((pb_increment){m->result->cells[entry->index], {0, 1}}),
                     m->ctx))
            return false;
        fmpq *amount = &machine->increments.items[machine->increments.count - 1].amount;
        fmpq_set_mpq(amount, entry->number);
        fmpq_neg(amount, amount);
        machine->calc.steps += PAIR_STEPS;
    }
    pb_stepper_sum_increments(&m->stepper);
    if (machine->increments.count)
        return object(m, "an edge adds other increments to the accumulators");
    return add_pair(m, edge->target, pb_key_of(&m->stepper.target));
}

/* An edge to a part covers whole outcomes of a range, and not all of them. */
static bool match_part(size_t *outcome, matcher *m, const pb_claimed_edge *edge)
{
    pb_stepper *s = &m->stepper;
    if (!s->outcomes.is_range || !fmpz_is_zero(m->outcome_left) ||
        !fmpz_divisible(m->edge_left, m->edge_total))
        return object(m, "an edge leads to what is no part of this draw");
    fmpz_divexact(m->edge_left, m->edge_left, m->edge_total);
    size_t count = fmpz_get_ui(m->edge_left), first = *outcome;
    *outcome += count;
    if (count == s->count)
        return object(m, "an edge leads to a part that is the whole draw");
    return pb_stepper_narrow(s, first, count) && match_step(m, edge);
}

/* The edges and the outcomes each divide up the same interval, in order. Every edge is matched with
 * each outcome that it overlaps. `*outcome` is the first one that has not been started. */
static bool match_edge(size_t *outcome, matcher *m, const pb_claimed_edge *edge)
{
    pb_stepper *s = &m->stepper;
    fmpz_set_mpz(m->edge_left, edge->weight);
    fmpz_mul(m->edge_left, m->edge_left, s->total);
    if (pb_names_part(name_at(m, m->claimed->states.items[edge->target].name)))
        return match_part(outcome, m, edge);
    while (!fmpz_is_zero(m->edge_left)) {
        if (fmpz_is_zero(m->outcome_left))
            fmpz_mul(m->outcome_left, pb_stepper_weight(s, (*outcome)++), m->edge_total);
        s->machine.calc.steps += fmpz_size(m->edge_total);
        if (!pb_stepper_take(s, *outcome - 1) || !match_step(m, edge))
            return false;
        bool edge_ends = fmpz_cmp(m->edge_left, m->outcome_left) <= 0;
        fmpz *less = edge_ends ? m->edge_left : m->outcome_left;
        fmpz *more = edge_ends ? m->outcome_left : m->edge_left;
        fmpz_sub(more, more, less);
        fmpz_zero(less);
    }
    return true;
}

static bool add_ending(matcher *m)
{
    pb_exploration *endings = &m->run->exploration;
    pb_key key = pb_key_of(&m->stepper.origin);
    pb_ending_pair pair = {.claimed = m->state};
    return pb_keys_intern(&pair.own, &endings->keys, key, pb_key_hash(key), m->ctx) &&
           (pair.own < pb_chain_size(&endings->chain) ||
            pb_chain_add_state(&endings->chain, 0, NULL, m->ctx)) &&
           PB_PUSH(m->result->endings, pair, m->ctx);
}

static bool match_pair(matcher *m, pb_key pair)
{
    static const pb_state_kind kinds[] = {[PB_CLAIM_CHANCE] = PB_STATE_CHANCE,
                                          [PB_CLAIM_CHOOSE] = PB_STATE_CHOOSE,
                                          [PB_CLAIM_OPPOSE] = PB_STATE_OPPOSE,
                                          [PB_CLAIM_END] = PB_STATE_END,
                                          [PB_CLAIM_DISCARD] = PB_STATE_DISCARDED};
    const uint8_t *at = pair.bytes;
    m->state = (uint32_t)pb_unpack_word(&at);
    m->result->pair_counts[m->state]++;
    const pb_claimed_state *state = &m->claimed->states.items[m->state];
    bool fits;
    if (!pb_stepper_enter(&m->stepper, (pb_key){at, pair.length - (size_t)(at - pair.bytes)}) ||
        !pb_name_state(m->namer, &m->stepper) ||
        !pb_name_fits(&fits, m->namer, m->run->program, name_at(m, state->name)))
        return false;
    if (!fits || kinds[state->kind] != m->stepper.kind)
        return object(m, fits ? "it is of another kind" : "it has another position or value");
    fmpz_set_mpz(m->edge_total, state->total);
    for (size_t e = state->edges.first, outcome = 0; e < state->edges.end; e++)
        if (!match_edge(&outcome, m, &m->claimed->edges.items[e]))
            return false;
    return state->kind != PB_CLAIM_END || add_ending(m);
}

static bool match_cells(matcher *m)
{
    for (size_t i = 0; i < m->claimed->cells.count; i++)
        if (!pb_find_named_cell(&m->result->cells[i], m->run->program,
                                name_at(m, m->claimed->cells.items[i])))
            return pb_certificate_object(m->certificate, "cell %zu is no accumulator of the model",
                                         i);
    return true;
}

static bool match_states(matcher *m)
{
    if (!add_pair(m, 0, pb_key_of(&m->run->start)))
        return false;
    for (size_t done = 0; done < pb_keys_count(&m->pairs); done++) {
        if (!match_pair(m, pb_keys_get(&m->pairs, done)))
            return false;
        if (done % PROGRESS_INTERVAL == 0)
            pb_report_progress(m->ctx, "following the model", done, m->claimed->states.count);
    }
    for (size_t state = 0; state < m->claimed->states.count; state++)
        if (!m->result->pair_counts[state])
            return pb_certificate_object(m->certificate, "state %zu: no run reaches it", state);
    return true;
}

static int compare_pairs(const void *left, const void *right)
{
    const pb_ending_pair *a = left, *b = right;
    return (a->own > b->own) - (a->own < b->own);
}

bool pb_match_chain(pb_matching *matching, pb_certificate *c, pb_run *run, pb_namer *namer)
{
    pb_context *ctx = c->scanner.ctx;
    *matching = (pb_matching){.cells = PB_NEW(uint32_t, c->current.cells.count, ctx),
                              .pair_counts = PB_NEW(uint32_t, c->current.states.count, ctx)};
    matcher m = {matching, c, &c->current, run, namer, .ctx = ctx};
    pb_chain *endings = &run->exploration.chain;
    uint32_t row;
    bool ok = pb_stepper_init(&m.stepper, run, ctx) && matching->cells && matching->pair_counts &&
              pb_chain_init(endings, ctx) &&
              pb_chain_add_row(&row, endings, PB_STATE_END, NULL, NULL, 0, ctx) &&
              match_cells(&m) && match_states(&m);
    if (matching->endings.count > 1)
        qsort(matching->endings.items, matching->endings.count, sizeof(pb_ending_pair),
              compare_pairs);
    pb_stepper_clear(&m.stepper);
    pb_keys_clear(&m.pairs, ctx);
    pb_free(m.packed.items, ctx);
    fmpz_clear(m.edge_left);
    fmpz_clear(m.outcome_left);
    fmpz_clear(m.edge_total);
    return ok;
}

void pb_matching_clear(pb_matching *matching, pb_context *ctx)
{
    PB_FREE_EACH(ctx, matching->cells, matching->endings.items, matching->pair_counts);
}
