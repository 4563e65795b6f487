#include "model/run/expander.h"

#include "model/run/groups.h"
#include "model/run/laws.h"

enum {
    /* The most edges that running through places may give a state, in case that was a mistake. */
    MOST_LEAVES = 1024,
    /* A uniform of this many values, added to a number that is then forgotten, is split into
     * aligned blocks. A block is a state that halves itself, shared by all ranges that cover it, so
     * the sums over blocks are worked out once and a range costs a logarithmic number of edges. */
    WIDE_RANGE = 48,
    SMALLEST_BLOCK = 8,
    MOST_KEPT_TRIALS = 512,
    OUTCOME_STEPS = 12,
    SPEND_INTERVAL = 1 << 20,
};

/* How a run has come from the origin. */
typedef struct {
    const fmpz *numerator, *denominator;
    unsigned branchings, skips;
    size_t leaves; /* the product of the branchings' numbers of outcomes */
    bool may_draw; /* it has run through the place of the draw ahead */
} path;

/* A draw whose outcomes are being followed. */
typedef struct {
    path onward;
    const fmpz *numerator; /* of the path that led here */
    fmpz product, denominator;
    uint32_t instruction;
    const pb_register *live;
    size_t live_count, first_saved, increments;
    bool left; /* the machine has run on since the draw */
} branching;

static const fmpz ONE = 1;

static bool follow_from(pb_expander *e, path p, pb_halt halt);

static inline bool keep_count(pb_machine *m)
{
    return m->calc.steps - m->spent < SPEND_INTERVAL || pb_machine_spend(m);
}

PB_ALWAYS_INLINE bool add_packed_edge(pb_expander *e, size_t start, const path *p)
{
    pb_machine *m = &e->machine;
    pb_draft *draft = e->draft;
    if (e->tracer && pb_key_equal(e->tracer->target,
                                  (pb_key){draft->keys.items + start, draft->keys.count - start})) {
        e->tracer->found = true;
        return false;
    }
    pb_transition transition = {p->numerator, p->denominator, m->increments.items,
                                m->increments.count};
    m->calc.steps += OUTCOME_STEPS;
    e->latest_branchings = p->branchings;
    return pb_draft_add_edge(draft, start, &transition, m->calc.heap.ctx) && keep_count(m);
}

PB_ALWAYS_INLINE bool add_edge(pb_expander *e, uint32_t place, const path *p)
{
    size_t start = e->draft->keys.count;
    return pb_pack_state(&e->draft->keys, &e->machine, place) && add_packed_edge(e, start, p);
}

/* Most runs stop at the first place that they come to, and need no path of their own. */
PB_ALWAYS_INLINE bool follow(pb_expander *e, const path *p)
{
    pb_machine *m = &e->machine;
    pb_halt halt = PB_HALT_REACHED;
    if (pb_next_instruction(m)->operation == PB_OP_PLACE)
        m->calc.steps++;
    else
        halt = pb_machine_run(m);
    const pb_instruction *in = pb_next_instruction(m);
    if (halt == PB_HALT_REACHED && in->operation == PB_OP_PLACE &&
        !pb_may_skip(&e->origin->windows[in->place], e->origin->state))
        return add_edge(e, in->place, p);
    return follow_from(e, *p, halt);
}

static inline void multiply(fmpz_t product, const fmpz_t a, const fmpz_t b)
{
    fmpz small;
    if (COEFF_IS_MPZ(*product) || COEFF_IS_MPZ(*a) || COEFF_IS_MPZ(*b) ||
        __builtin_mul_overflow(*a, *b, &small) || small > COEFF_MAX)
        fmpz_mul(product, a, b);
    else
        *product = small;
}

/* Must be closed even if it fails. */
static bool open_branching(branching *f, pb_expander *e, const path *p, size_t count,
                           const fmpz_t total)
{
    pb_machine *m = &e->machine;
    pb_list live = m->program->places.items[pb_next_instruction(m)->place + 1].live;
    /* Field by field, since a compound literal is first cleared as a block, which is slow. */
    f->onward =
        (path){&f->product, &f->denominator, p->branchings + 1, p->skips, p->leaves * count, false};
    f->numerator = p->numerator;
    f->product = f->denominator = 0;
    f->instruction = m->next;
    f->live = pb_list_items(m->program, live);
    f->live_count = pb_list_count(m->program, live);
    f->first_saved = e->saved.count;
    f->increments = m->increments.count;
    f->left = false;
    if (!p->branchings)
        e->arms.steady_count = f->live_count;
    multiply(&f->denominator, p->denominator, total);
    if (!PB_RESERVE(e->saved, f->live_count, m->calc.heap.ctx))
        return false;
    for (size_t i = 0; i < f->live_count; i++)
        e->saved.items[e->saved.count++] = pb_retain(m->registers[f->live[i]]);
    return true;
}

static void close_branching(branching *f, pb_expander *e)
{
    while (e->saved.count > f->first_saved)
        pb_release(&e->machine.calc.heap, e->saved.items[--e->saved.count]);
    fmpz_clear(&f->product);
    fmpz_clear(&f->denominator);
}

PB_ALWAYS_INLINE void return_to(branching *f, pb_expander *e, const fmpz_t weight)
{
    pb_machine *m = &e->machine;
    multiply(&f->product, f->numerator, weight);
    if (m->increments.count)
        pb_drop_increments(m, f->increments);
    if (!f->left)
        return;
    const pb_value *saved = e->saved.items + f->first_saved;
    for (size_t i = 0; i < f->live_count; i++)
        if (m->registers[f->live[i]] != saved[i])
            pb_set_register(m, f->live[i], pb_retain(saved[i]));
    m->next = f->instruction;
    f->left = false;
}

__attribute__((cold)) static bool trace(pb_expander *e, pb_value outcome)
{
    pb_machine *m = &e->machine;
    const pb_instruction *in = pb_next_instruction(m);
    bool subtracted = in->detail == PB_UNIFORM_SUBTRACTED;
    pb_value base = e->tracer->base;
    if (in->operation == PB_OP_UNIFORM && in->list &&
        !pb_calculate(&outcome, &m->calc, PB_OP_SUBTRACT, subtracted ? base : outcome,
                      subtracted ? outcome : base, PB_DEMAND_EXACT))
        return false;
    return PB_PUSH(e->tracer->draws, ((pb_traced_draw){m->next, pb_show(outcome)}),
                   m->calc.heap.ctx);
}

static inline void give_outcome(pb_machine *m, pb_value value)
{
    pb_set_register(m, pb_next_instruction(m)->out, pb_retain(value));
    m->next++;
}

PB_ALWAYS_INLINE bool run_on(branching *f, pb_expander *e, pb_value value)
{
    f->left = true;
    if (e->tracer && !trace(e, value))
        return false;
    give_outcome(&e->machine, value);
    if (!follow(e, &f->onward))
        return false;
    if (e->tracer)
        e->tracer->draws.count--;
    return true;
}

PB_ALWAYS_INLINE bool take_outcome(branching *f, pb_expander *e, pb_value value,
                                   const fmpz_t weight)
{
    return_to(f, e, weight);
    return run_on(f, e, value);
}

/* An arm that was entered alike before, and led to an edge with no further draw, does so again. */
static inline bool take_arm(branching *f, pb_expander *e, const pb_outcome *outcome, pb_list arm)
{
    return_to(f, e, &outcome->weight);
    pb_arm_entry entry;
    e->arms.steady = e->saved.items;
    pb_arm_slot *slot = arm ? pb_find_arm_slot(&entry, &e->arms, &e->machine, arm) : NULL;
    if (slot && pb_holds_entry(slot, &entry)) {
        e->machine.calc.steps += OUTCOME_STEPS;
        e->latest_branchings = f->onward.branchings;
        pb_draft_repeat_edge(e->draft, slot->edge,
                             &(pb_transition){&f->product, &f->denominator, NULL, 0});
        return true;
    }
    if (!run_on(f, e, outcome->value))
        return false;
    if (slot && e->latest_branchings == f->onward.branchings)
        *slot = (pb_arm_slot){entry, e->draft->latest_edge};
    return true;
}

static bool take_block(branching *f, pb_expander *e, int64_t first, fmpz size)
{
    pb_machine *m = &e->machine;
    pb_bytes *key = &e->draft->keys;
    size_t start = key->count;
    return_to(f, e, &size);
    return pb_pack_state(key, m, pb_next_instruction(m)->place + 1) &&
           pb_pack_word(key, (uint64_t)size, m->calc.heap.ctx) &&
           pb_pack_word(key, pb_fold_sign(first), m->calc.heap.ctx) &&
           add_packed_edge(e, start, &f->onward);
}

/* Covers a range with aligned blocks of at most `largest` values, and single values at its ends. */
static bool take_range(branching *f, pb_expander *e, int64_t first, size_t count, size_t largest)
{
    for (size_t size; count; first += (int64_t)size, count -= size) {
        size = largest;
        while (size >= SMALLEST_BLOCK && (size > count || (uint64_t)first & (size - 1)))
            size /= 2;
        size = size < SMALLEST_BLOCK ? 1 : size;
        if (!(size > 1 ? take_block(f, e, first, (fmpz)size)
                       : take_outcome(f, e, pb_small(first), &ONE)))
            return false;
    }
    return true;
}

static bool branch(pb_expander *e, const path *p, const pb_outcomes *outcomes)
{
    const pb_machine *m = &e->machine;
    const pb_instruction *in = pb_next_instruction(m);
    const pb_place *after = &m->program->places.items[in->place + 1];
    if (pb_is_decision(in->operation))
        e->kind = in->operation == PB_OP_CHOOSE ? PB_STATE_CHOOSE : PB_STATE_OPPOSE;
    branching f;
    bool ok = open_branching(&f, e, p, outcomes->count, &outcomes->total);
    if (outcomes->is_range) {
        bool wide = outcomes->count >= WIDE_RANGE && after->forgets_base;
        size_t largest = wide ? (size_t)1 << (FLINT_BIT_COUNT(outcomes->count) - 1) : 1;
        ok = ok && take_range(&f, e, outcomes->first, outcomes->count, largest);
    }
    bool remembers = in->operation == PB_OP_CHANCE && p->branchings && !f.increments && !e->tracer;
    for (size_t i = 0; ok && i < outcomes->listed.count; i++) {
        const pb_outcome *outcome = &outcomes->listed.items[i];
        ok = remembers ? take_arm(&f, e, outcome, after->arms[outcome->value != 0])
                       : take_outcome(&f, e, outcome->value, &outcome->weight);
    }
    close_branching(&f, e);
    return ok;
}

/* Such a draw is a state of its own, and each outcome an edge of its own. */
static bool defer(pb_expander *e, const path *p, int64_t first, size_t count)
{
    uint32_t place = pb_next_instruction(&e->machine)->place;
    if (p->branchings || e->passed[0] != place)
        return add_edge(e, place, p);
    branching f;
    bool ok = open_branching(&f, e, p, count, &(fmpz){(slong)count});
    f.onward.skips = PB_MOST_SKIPS;
    e->draft->keeps_edges_apart = true;
    ok = ok && take_range(&f, e, first, count, 1);
    e->draft->keeps_edges_apart = false;
    close_branching(&f, e);
    return ok;
}

/* States in a row often differ in a number of trials, and its weights are dear. So the first draw
 * of a transition keeps them by that number. */
static pb_outcomes *room_for_outcomes(pb_expander *e, const path *p, const pb_instruction *in)
{
    pb_value trials = e->machine.registers[in->x];
    bool keeps = !p->branchings && pb_has_trait(in->operation, PB_HAS_LAW) && pb_is_small(trials) &&
                 trials >= 0 && trials <= pb_small(MOST_KEPT_TRIALS);
    return keeps ? &e->kept[pb_small_of(trials) % PB_KEPT_LAWS] : &e->outcomes[p->branchings];
}

static bool list_outcomes(pb_outcomes *outcomes, pb_machine *m)
{
    bool is_grouped = false;
    return (!m->grouped || pb_next_instruction(m)->operation != PB_OP_UNIFORM ||
            pb_group_outcomes(&is_grouped, outcomes, m)) &&
           (is_grouped || pb_find_outcomes(outcomes, m));
}

/* No place is passed twice, so a transition cannot go round a loop. */
PB_ALWAYS_INLINE bool skip(pb_expander *e, path *p, uint32_t place)
{
    if (!pb_may_skip(&e->origin->windows[place], e->origin->state) || p->skips == PB_MOST_SKIPS ||
        e->kind != PB_STATE_CHANCE)
        return false;
    for (size_t i = 0; i <= p->skips; i++)
        if (e->passed[i] == place)
            return false;
    e->passed[++p->skips] = place;
    return p->may_draw = true;
}

static bool follow_from(pb_expander *e, path p, pb_halt halt)
{
    pb_machine *m = &e->machine;
    for (;; halt = pb_machine_run(m)) {
        if (halt != PB_HALT_REACHED)
            return halt == PB_HALT_ENDLESS && add_edge(e, PB_PLACE_ENDLESS, &p);
        const pb_instruction *in = pb_next_instruction(m);
        if (in->operation == PB_OP_PLACE && skip(e, &p, in->place)) {
            m->next++;
            continue;
        }
        /* A decision must be a state of its own, so that it sees what has happened. */
        if (!pb_is_draw(in->operation) ||
            (p.branchings &&
             (pb_is_decision(in->operation) || !(p.may_draw || skip(e, &p, in->place)))))
            return add_edge(e, in->operation == PB_OP_DISCARD ? PB_PLACE_DISCARDED : in->place, &p);

        int64_t first;
        size_t count;
        if (pb_has_trait(in->operation, PB_HAS_LAW) && pb_is_deferred(&first, &count, m))
            return defer(e, &p, first, count);
        pb_outcomes *outcomes = room_for_outcomes(e, &p, in);
        if (!list_outcomes(outcomes, m))
            return false;
        if (e->tracer && in->operation == PB_OP_UNIFORM && in->list)
            e->tracer->base = pb_retain(pb_operand(m, in, 0));
        if (outcomes->count > 1)
            return p.branchings && p.leaves * outcomes->count > MOST_LEAVES
                       ? add_edge(e, in->place, &p)
                       : branch(e, &p, outcomes);
        give_outcome(m, pb_outcome_value(outcomes, 0));
        m->calc.steps += OUTCOME_STEPS;
        if (!keep_count(m))
            return false;
    }
}

static bool halve_block(pb_expander *e, const path *p, const uint8_t *at)
{
    fmpz size = (fmpz)pb_unpack_word(&at);
    int64_t first = pb_unfold_sign(pb_unpack_word(&at));
    branching f;
    bool ok = open_branching(&f, e, p, (size_t)size, &size) &&
              take_range(&f, e, first, (size_t)size, (size_t)size / 2);
    close_branching(&f, e);
    return ok;
}

static bool add_edges(pb_expander *e)
{
    pb_machine *m = &e->machine;
    const path start = {.numerator = &ONE, .denominator = &ONE, .leaves = 1};
    const uint8_t *at = e->origin->key.bytes, *values = at;
    uint32_t number = e->passed[0] = (uint32_t)pb_unpack_word(&values);
    e->kind = number == PB_PLACE_DISCARDED                              ? PB_STATE_DISCARDED
              : number == m->program->code.items[m->program->end].place ? PB_STATE_END
                                                                        : PB_STATE_CHANCE;
    if (e->kind != PB_STATE_CHANCE)
        return true;
    pb_drop_increments(m, 0);
    if (number == PB_PLACE_ENDLESS)
        return add_edge(e, number, &start);
    if (!pb_load_state(&number, m, &at))
        return false;
    const pb_place *place = &m->program->places.items[number];
    m->next = place->instruction;
    if (place->after_draw)
        return halve_block(e, &start, at);
    m->next += pb_next_instruction(m)->operation == PB_OP_PLACE;
    return follow(e, &start);
}

static bool expand(pb_draft *draft, uint64_t *steps, void *expander, const pb_expansion *origin,
                   pb_context *ctx)
{
    pb_expander *e = expander;
    pb_machine *m = &e->machine;
    e->draft = draft;
    e->origin = origin;
    e->arms.transition++;
    /* A thread may go on to another batch after a fault. */
    m->calc.fault = PB_NO_FAILURE;
    m->calls.count = m->saved.count = 0;
    bool ok = add_edges(e) && pb_draft_finish_row(draft, e->kind, ctx);
    *steps += m->calc.steps - m->spent;
    m->spent = m->calc.steps;
    return ok;
}

static void close_expander(void *expander, pb_context *ctx)
{
    pb_expander *e = expander;
    for (size_t i = 0; i < PB_COUNT(e->outcomes); i++)
        pb_outcomes_clear(&e->outcomes[i], &e->machine);
    for (size_t i = 0; i < PB_KEPT_LAWS; i++)
        pb_outcomes_clear(&e->kept[i], &e->machine);
    pb_free(e->saved.items, ctx);
    pb_machine_clear(&e->machine);
    pb_free(e, ctx);
}

static void *open_expander(const void *self, pb_context *ctx)
{
    const pb_machine *prelude = self;
    pb_expander *e = PB_NEW(pb_expander, 1, ctx);
    if (!e)
        return NULL;
    if (!pb_machine_init_for_states(&e->machine, prelude->program, prelude, ctx)) {
        close_expander(e, ctx);
        return NULL;
    }
    return e;
}

pb_process pb_model_process(const pb_machine *prelude, pb_key start)
{
    return (pb_process){
        prelude, prelude->program->places.count, start, open_expander, close_expander, expand, {0}};
}
