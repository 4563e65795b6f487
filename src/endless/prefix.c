#include "endless/prefix.h"

#include <float.h>
#include <math.h>

enum {
    EDGE_STEPS = 40,
    PUSH_STEPS = 5,
    PUSHES_PER_EDGE = 2, /* in one sweep, since probability may go round a cycle for long */
    SPARE_PUSHES = 4096,
    FIRST_STATES = 64,
    GROWTH = 3,
    LEAST_GROWTH_SHARE = 8,
    FIRST_DROP_BITS = 2,
    LARGEST_DROP_BITS = 64,
};

static pb_context *context_of(const pb_prefix *p)
{
    return p->walker.machine.calc.heap.ctx;
}

static bool find_state(pb_state *state, pb_prefix *p, pb_key key)
{
    pb_context *ctx = context_of(p);
    uint32_t place = pb_place_of(key);
    pb_progress progress = place == PB_PLACE_DISCARDED ? PB_IS_DISCARDED
                           : place == PB_PLACE_ENDLESS || pb_is_at_draw(p->walker.run->program, key)
                               ? PB_IS_OPEN
                               : PB_HAS_ENDED;
    *state = pb_keys_find(&p->keys, key);
    if (*state != PB_NO_STATE)
        return true;
    return pb_keys_intern(state, &p->keys, key, pb_key_hash(key), ctx) &&
           PB_PUSH(p->states, ((pb_prefix_state){0, 1, (uint8_t)progress, false}), ctx) &&
           pb_chain_add_state(&p->chain, p->end_row, NULL, ctx);
}

bool pb_prefix_init(pb_prefix *p, const pb_run *run, pb_context *ctx)
{
    pb_state start;
    *p = (pb_prefix){.threshold = 1};
    bool ok = pb_walker_init(&p->walker, run, ctx) && pb_chain_init(&p->chain, ctx) &&
              pb_draft_finish_row(&p->draft, PB_STATE_END, ctx) &&
              pb_draft_finish_row(&p->draft, PB_STATE_DISCARDED, ctx) &&
              pb_catalogue_row(&p->end_row, &p->catalogue, &p->chain, &p->draft,
                               &p->draft.rows.items[0], ctx) &&
              pb_catalogue_row(&p->discard_row, &p->catalogue, &p->chain, &p->draft,
                               &p->draft.rows.items[1], ctx) &&
              find_state(&start, p, (pb_key){run->start.items, run->start.count});
    p->chain.has_discards = false;
    if (ok)
        p->states.items[start].waiting = 1;
    return ok;
}

void pb_prefix_clear(pb_prefix *p)
{
    pb_context *ctx = context_of(p);
    pb_chain_clear(&p->chain, ctx);
    pb_keys_clear(&p->keys, ctx);
    pb_draft_clear(&p->draft, ctx);
    pb_catalogue_clear(&p->catalogue, ctx);
    PB_FREE_EACH(ctx, p->states.items, p->chances.items);
    pb_walker_clear(&p->walker);
}

void pb_prefix_set_doubt(pb_prefix *p, pb_doubt_fn *find_doubt, void *data)
{
    if (!find_doubt && !p->find_doubt)
        return;
    p->find_doubt = find_doubt;
    p->data = data;
    p->threshold = 1;
    for (size_t i = 0; i < p->states.count; i++)
        p->states.items[i].doubt = 1;
}

static bool draft_row(pb_prefix *p, pb_key key)
{
    pb_walker *s = &p->walker;
    pb_draft *draft = &p->draft;
    pb_context *ctx = context_of(p);
    const fmpz one = 1;
    pb_draft_reset(draft);
    if (pb_place_of(key) == PB_PLACE_ENDLESS)
        return pb_pack_word(&draft->keys, PB_PLACE_ENDLESS, ctx) &&
               pb_draft_add_edge(draft, 0, &(pb_transition){&one, &one, NULL, 0}, ctx);
    bool ok = pb_walker_find_outcomes(s, key);
    for (size_t i = 0; ok && i < s->outcomes.count; i++) {
        size_t start = draft->keys.count;
        s->machine.calc.steps += EDGE_STEPS;
        ok = pb_walker_take(&draft->keys, s, key, i) &&
             pb_draft_add_edge(draft, start,
                               &(pb_transition){pb_outcome_weight(&s->outcomes, i),
                                                &s->outcomes.total, s->machine.increments.items,
                                                s->machine.increments.count},
                               ctx);
    }
    return ok;
}

static long double quotient(const fmpz_t numerator, const fmpz_t denominator)
{
    slong above, below;
    long double ratio = fmpz_get_d_2exp(&above, numerator) / fmpz_get_d_2exp(&below, denominator);
    return fmaxl(ldexpl(ratio, (int)(above - below)), sqrtl(LDBL_MIN));
}

/* Gives the state its row last, and makes room first, so that a limit leaves nothing half done. */
static bool explore(pb_prefix *p, pb_state state)
{
    pb_chain *chain = &p->chain;
    const pb_draft *draft = &p->draft;
    pb_context *ctx = context_of(p);
    uint32_t number;
    if (!draft_row(p, pb_keys_get(&p->keys, state)) ||
        !pb_draft_finish_row(&p->draft, PB_STATE_CHANCE, ctx) ||
        !pb_catalogue_row(&number, &p->catalogue, chain, draft, draft->rows.items, ctx) ||
        !PB_RESERVE(p->chances, chain->weights.count - p->chances.count, ctx) ||
        !PB_RESERVE(chain->targets, draft->edges.count, ctx))
        return false;
    const pb_row *row = &chain->rows.items[number];
    for (; p->chances.count < chain->weights.count; p->chances.count++)
        p->chances.items[p->chances.count] =
            quotient(&chain->weights.items[p->chances.count], &row->total);
    for (size_t i = 0; i < draft->edges.count; i++) {
        pb_state target;
        if (!find_state(&target, p, pb_draft_key(draft, &draft->edges.items[i])))
            return false;
        chain->targets.items[chain->targets.count + i] = target;
    }
    chain->first_edge.items[state] = chain->targets.count;
    chain->targets.count += draft->edges.count;
    chain->row_of.items[state] = number;
    p->states.items[state].progress = PB_IS_EXPLORED;
    p->explored++;
    return true;
}

/* The probability at the state that is in doubt. */
static long double weigh(pb_prefix *p, pb_state state)
{
    pb_prefix_state *s = &p->states.items[state];
    if (s->progress != PB_IS_OPEN || !p->find_doubt)
        return s->progress <= PB_IS_EXPLORED ? s->waiting : 0;
    if (s->doubt > 0 && !p->find_doubt(&s->doubt, p->data, pb_keys_get(&p->keys, state)))
        s->doubt = 0;
    return s->waiting * exp2l(s->doubt);
}

typedef PB_VECTOR(pb_state) queue;

static bool enqueue(queue *q, pb_prefix *p, pb_state state)
{
    pb_prefix_state *s = &p->states.items[state];
    if (s->is_queued || s->waiting <= p->threshold || weigh(p, state) <= p->threshold)
        return true;
    return s->is_queued = PB_PUSH(*q, state, context_of(p));
}

static bool push(queue *q, pb_prefix *p, pb_state state)
{
    pb_edges edges = pb_chain_edges(&p->chain, state);
    const long double *chances = p->chances.items + edges.row->first;
    long double waiting = p->states.items[state].waiting;
    p->states.items[state].waiting = 0;
    p->walker.machine.calc.steps += PUSH_STEPS * edges.count;
    for (size_t k = 0; k < edges.count; k++) {
        p->states.items[edges.targets[k]].waiting += waiting * chances[k];
        if (!enqueue(q, p, edges.targets[k]))
            return false;
    }
    return true;
}

/* First come, first served: where runs meet after equally many draws, each state is pushed once. */
static bool sweep(pb_prefix *p, size_t most)
{
    queue q = {0};
    size_t pushes = PUSHES_PER_EDGE * p->chain.targets.count + SPARE_PUSHES;
    bool ok = true;
    for (pb_state state = 0; ok && state < p->states.count; state++)
        ok = enqueue(&q, p, state);
    p->walker.machine.calc.steps += PUSH_STEPS * p->states.count;
    for (size_t next = 0; next < q.count; next++) {
        pb_state state = q.items[next];
        bool is_open = p->states.items[state].progress == PB_IS_OPEN;
        p->states.items[state].is_queued = false;
        if (!ok || p->states.count >= most || (!is_open && !pushes))
            continue;
        pushes -= is_open ? 0 : PB_MIN(pushes, pb_chain_row(&p->chain, state)->edge_count);
        ok = (!is_open || explore(p, state)) && push(&q, p, state);
    }
    pb_free(q.items, context_of(p));
    return ok && pb_machine_spend(&p->walker.machine);
}

/* Leaves the greatest of the open states' in `largest`. */
static long double total_doubt(long double *largest, pb_prefix *p)
{
    long double total = *largest = 0;
    for (pb_state state = 0; state < p->states.count; state++) {
        long double weight = weigh(p, state);
        total += weight;
        *largest =
            p->states.items[state].progress == PB_IS_OPEN ? fmaxl(*largest, weight) : *largest;
    }
    return total;
}

bool pb_prefix_grow(pb_prefix *p, double bits, size_t most)
{
    long double largest, doubt = total_doubt(&largest, p), goal = doubt * exp2l(-bits);
    size_t least = p->states.count + p->states.count / LEAST_GROWTH_SHARE;
    most = PB_MIN(most, GROWTH * p->states.count + FIRST_STATES);
    for (int drop = FIRST_DROP_BITS; largest > LDBL_MIN && p->states.count < most &&
                                     (p->states.count <= least || doubt > goal);) {
        size_t before = p->states.count;
        p->threshold = ldexpl(largest, -drop);
        if (!sweep(p, most))
            return false;
        bool is_slow = p->states.count - before < before / LEAST_GROWTH_SHARE;
        drop = is_slow ? PB_MIN(2 * drop, LARGEST_DROP_BITS) : PB_MAX(drop / 2, FIRST_DROP_BITS);
        doubt = total_doubt(&largest, p);
    }
    return !pb_failed(context_of(p));
}

static bool run_piece(pb_value *value, pb_machine *m, uint32_t entry)
{
    m->next = entry;
    m->phase = PB_PHASE_OUTPUT;
    if (pb_machine_run(m) != PB_HALT_REACHED)
        return false;
    *value = m->registers[pb_next_instruction(m)->x];
    return true;
}

static bool score(pb_run_verdict *verdict, fmpq_t number, pb_machine *m,
                  const pb_open_question *question)
{
    pb_value value;
    bool holds = true;
    if (question->code->given &&
        !(run_piece(&value, m, question->code->given) && pb_truth(&holds, &m->calc, value)))
        return false;
    *verdict = holds ? PB_SCORED : PB_LEFT_OUT;
    if (!holds || !run_piece(&value, m, question->code->value))
        return !holds;
    if (question->statistic != PB_PROBABILITY)
        return pb_exact_number(number, &m->calc, value);
    bool ok = pb_truth(&holds, &m->calc, value);
    *verdict = holds ? PB_SCORED : PB_MISSED;
    return ok;
}

static bool report(const pb_prefix *p)
{
    const pb_walker *s = &p->walker;
    return s->machine.calc.fault && pb_report_fault(&s->machine, s->run, PB_NO_STATE);
}

bool pb_prefix_score(pb_run_verdict *verdict, fmpq_t value, pb_prefix *p,
                     const pb_open_question *question, pb_state ending)
{
    return pb_walker_load(&p->walker, pb_keys_get(&p->keys, ending)) &&
           (score(verdict, value, &p->walker.machine, question) || report(p));
}

bool pb_prefix_find_factors(pb_prefix *p, const pb_open_question *question, pb_state ending)
{
    pb_machine *m = &p->walker.machine;
    pb_value nothing;
    if (!pb_walker_load(&p->walker, pb_keys_get(&p->keys, ending)) ||
        (question->code->factors && !run_piece(&nothing, m, question->code->factors)))
        return report(p);
    pb_increment *items = m->increments.items;
    size_t kept = 0;
    pb_sort_increments(items, m->increments.count);
    for (size_t i = 0; i < m->increments.count;) {
        pb_increment sum = items[i++];
        for (; i < m->increments.count && items[i].cell == sum.cell; i++) {
            fmpq_add(&sum.amount, &sum.amount, &items[i].amount);
            fmpq_clear(&items[i].amount);
        }
        if (!fmpq_is_zero(&sum.amount))
            items[kept++] = sum;
    }
    m->increments.count = kept;
    return true;
}
