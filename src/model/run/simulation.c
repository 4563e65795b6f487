#include "model/run/simulation.h"

#include "model/run/outcomes.h"

enum {
    DRAW_STEPS = 16,
    RUN_STEPS = 200,
    SPEND_INTERVAL = 1 << 16,
    GRACE_RUNS = 20,  /* are paid for in advance, since the first may be long ones */
    LOADED_RUNS = 32, /* each of which may be as long as so many ordinary ones: */
    LOADED_LENGTH = 8,
};

typedef enum { FAIR, FIRST, LAST, RAREST, EVEN, LOADINGS } loading;

typedef struct {
    pb_run *run;
    pb_machine machine;
    pb_outcomes outcomes;
    pb_random *random;
    loading loaded;
    bool is_always_loaded; /* or else half of the time */
    pb_bytes key;
    PB_VECTOR(pb_state) targets;
    PB_VECTOR(uint32_t) updates;
    PB_VECTOR(bool) is_endless; /* by state, after the start */
} simulator;

const char *pb_simulation_obstacle(const pb_program *program)
{
    for (size_t i = 0; i < program->code.count; i++)
        if (pb_is_decision(program->code.items[i].operation))
            return "a simulation cannot find the best decisions";
    for (size_t i = 0; i < program->queries.count; i++)
        if (program->queries.items[i].kind == PB_ASK_SUPPORT)
            return "a simulation cannot find all of a `support`";
    return NULL;
}

/* One of low..high, which are equally likely unless the dice are loaded. */
static void draw_between(fmpz_t value, simulator *s, loading how, const fmpz *low, const fmpz *high)
{
    if (how == FIRST || how == LAST)
        fmpz_set(value, how == FIRST ? low : high);
    else
        pb_random_between(value, s->random, low, high);
}

static size_t draw_listed(simulator *s, loading how)
{
    const pb_outcome *listed = s->outcomes.listed.items;
    size_t count = s->outcomes.count, taken = 0;
    fmpz drawn = 0;
    s->machine.calc.steps += count;
    if (how == RAREST) {
        for (size_t i = 1; i < count; i++)
            taken = fmpz_cmp(&listed[i].weight, &listed[taken].weight) < 0 ? i : taken;
    } else if (how != FAIR) {
        draw_between(&drawn, s, how, &(fmpz){0}, &(fmpz){(slong)count - 1});
        taken = (size_t)drawn;
    } else {
        pb_random_between(&drawn, s->random, &(fmpz){1}, &s->outcomes.total);
        for (; fmpz_cmp(&drawn, &listed[taken].weight) > 0; taken++)
            fmpz_sub(&drawn, &drawn, &listed[taken].weight);
    }
    fmpz_clear(&drawn);
    return taken;
}

/* Its outcomes are not listed, so there may be any number of them. */
static bool draw_uniform(simulator *s, loading how)
{
    pb_machine *m = &s->machine;
    const pb_instruction *in = pb_next_instruction(m);
    fmpq low = {0, 1}, high = {0, 1}, drawn = {0, 1}, base = {0, 1};
    pb_get_number(&low, m->registers[in->x]);
    pb_get_number(&high, m->registers[in->y]);
    bool ok = fmpq_cmp(&low, &high) <= 0 || pb_find_outcomes(&s->outcomes, m);
    if (ok)
        draw_between(&drawn.num, s, how, &low.num, &high.num);
    if (in->detail == PB_UNIFORM_SUBTRACTED)
        fmpq_neg(&drawn, &drawn);
    ok = ok && (!in->list || pb_exact_number(&base, &m->calc, pb_operand(m, in, 0)));
    fmpq_add(&drawn, &drawn, &base);
    pb_value value;
    ok = ok && pb_number_value(&value, &m->calc.heap, &drawn);
    if (ok)
        pb_set_register(m, in->out, value);
    fmpq_clear(&low);
    fmpq_clear(&high);
    fmpq_clear(&drawn);
    fmpq_clear(&base);
    return ok;
}

static bool draw(simulator *s)
{
    pb_machine *m = &s->machine;
    const pb_instruction *in = pb_next_instruction(m);
    loading how =
        s->loaded && (s->is_always_loaded || pb_random_below(s->random, 2)) ? s->loaded : FAIR;
    m->calc.steps += DRAW_STEPS;
    if (in->operation == PB_OP_UNIFORM && pb_is_integer(m->registers[in->x]) &&
        pb_is_integer(m->registers[in->y]))
        return draw_uniform(s, how);
    if (!pb_find_outcomes(&s->outcomes, m))
        return false;
    pb_set_register(m, in->out, pb_retain(s->outcomes.listed.items[draw_listed(s, how)].value));
    return true;
}

static bool record(simulator *s, uint32_t place, pb_context *ctx)
{
    pb_machine *m = &s->machine;
    pb_exploration *exploration = &s->run->exploration;
    s->key.count = 0;
    if (!pb_pack_state(&s->key, m, place))
        return false;
    pb_key key = {s->key.items, s->key.count};
    pb_state state;
    uint32_t update = PB_NO_UPDATE;
    pb_sort_increments(m->increments.items, m->increments.count);
    m->calc.steps += RUN_STEPS + key.length + DRAW_STEPS * m->increments.count;
    return pb_keys_intern(&state, &exploration->keys, key, pb_key_hash(key), ctx) &&
           (state <= s->is_endless.count ||
            PB_PUSH(s->is_endless, place == PB_PLACE_ENDLESS, ctx)) &&
           (!m->increments.count ||
            pb_chain_add_update(&update, &exploration->chain, m->increments.items,
                                m->increments.count, ctx)) &&
           PB_PUSH(s->targets, state, ctx) && PB_PUSH(s->updates, update, ctx);
}

/* A run that is not over when the machine has made `deadline` steps is left out. */
static bool make_run(simulator *s, uint64_t deadline, pb_context *ctx)
{
    pb_machine *m = &s->machine;
    const uint8_t *at = s->run->start.items;
    uint32_t place;
    pb_drop_increments(m, 0);
    m->calls.count = m->saved.count = 0;
    if (!pb_load_state(&place, m, &at))
        return false;
    m->next = m->program->places.items[place].instruction;
    for (; m->calc.steps < deadline; m->next++) {
        pb_halt halt = pb_machine_run(m);
        pb_operation operation = pb_next_instruction(m)->operation;
        if (halt == PB_HALT_FAILED ||
            (m->calc.steps - m->spent >= SPEND_INTERVAL && !pb_machine_spend(m)))
            return false;
        m->calc.steps++;
        if (halt == PB_HALT_REACHED && operation == PB_OP_DISCARD)
            return true;
        if (halt == PB_HALT_ENDLESS || (operation != PB_OP_PLACE && !pb_is_draw(operation)))
            return record(s, pb_halting_place(m, halt), ctx);
        if (operation != PB_OP_PLACE && !draw(s))
            return false;
    }
    return true;
}

/* The runs that count are the first so many, whatever ends them. */
static bool make_fair_runs(simulator *s, uint64_t work, size_t fewest, pb_context *ctx)
{
    const uint64_t *steps = &s->machine.calc.steps;
    for (uint64_t deadline;
         *steps < (deadline = PB_MIN(work, work / fewest * (s->targets.count + GRACE_RUNS)));)
        if (!make_run(s, deadline, ctx))
            return false;
    return s->targets.count >= fewest ||
           PB_FAIL(ctx, PB_LIMIT_WORK, "the runs of the process are too long to simulate");
}

static bool make_loaded_runs(simulator *s, pb_context *ctx)
{
    uint64_t length = s->machine.calc.steps / s->targets.count * LOADED_LENGTH;
    for (size_t i = 0; i < LOADED_RUNS; i++) {
        s->loaded = FIRST + i % (LOADINGS - FIRST);
        s->is_always_loaded = i < LOADED_RUNS / 2;
        if (!make_run(s, s->machine.calc.steps + length, ctx))
            return false;
    }
    return true;
}

static bool add_states(simulator *s, pb_context *ctx)
{
    pb_chain *chain = &s->run->exploration.chain;
    uint32_t start, ending, endless;
    bool ok = pb_chain_add_row(&start, chain, PB_STATE_CHANCE, NULL, s->updates.items,
                               s->updates.count, ctx) &&
              pb_chain_add_row(&ending, chain, PB_STATE_END, NULL, NULL, 0, ctx) &&
              pb_chain_add_row(&endless, chain, PB_STATE_CHANCE, NULL, NULL, 1, ctx) &&
              pb_chain_add_state(chain, start, s->targets.items, ctx);
    for (pb_state state = 1; ok && state <= s->is_endless.count; state++)
        ok = pb_chain_add_state(chain, s->is_endless.items[state - 1] ? endless : ending, &state,
                                ctx);
    return ok;
}

bool pb_run_simulate(size_t *runs, pb_run *run, pb_random *random, uint64_t work, size_t fewest,
                     pb_context *ctx)
{
    const uint8_t *at = run->start.items;
    if (pb_unpack_word(&at) < PB_FIRST_PLACE)
        return PB_FAIL(ctx, PB_NO_ANSWER, "the process has no run that ends");
    simulator s = {run, .random = random};
    pb_machine *m = &s.machine;
    /* The start gets a key that is no state's, since it may be an ending itself. */
    const uint8_t no_place = UINT8_MAX;
    pb_key start = {&no_place, 1};
    pb_state first;
    bool ok = pb_machine_init_for_states(m, run->program, &run->prelude, ctx) &&
              pb_chain_init(&run->exploration.chain, ctx) &&
              pb_keys_intern(&first, &run->exploration.keys, start, pb_key_hash(start), ctx);
    ok = ok && make_fair_runs(&s, work, fewest, ctx);
    *runs = s.targets.count;
    ok = ok && make_loaded_runs(&s, ctx) && add_states(&s, ctx) && pb_machine_spend(m);
    if (!ok)
        pb_report_fault(m, run, PB_NO_STATE);
    pb_outcomes_clear(&s.outcomes, m);
    pb_machine_clear(m);
    PB_FREE_EACH(ctx, s.key.items, s.targets.items, s.updates.items, s.is_endless.items);
    return ok;
}
