#include "endless/outline.h"

enum {
    ARC_STEPS = 150,
    MOST_SPLIT_LOCATIONS = 4096,
    SPARE_LOCATIONS = 16, /* are looked at after a revision is due, since they may ask for more */
    BAND_SCALE = 64,
};

/* A `chance` that varies is known to lie between two neighbours of these, in 64ths. */
static const int BANDS[] = {0, 1, 4, 8, 16, 24, 28, 32, 36, 40, 48, 56, 60, 63, BAND_SCALE};

static pb_context *context_of(pb_outline *o)
{
    return pb_outline_polys(o)->ctx;
}

bool pb_outline_init(pb_outline *o, const pb_run *run, pb_path_mode mode, pb_context *ctx)
{
    *o = (pb_outline){.run = run};
    return pb_classes_init(&o->classes, run, mode, ctx);
}

void pb_outline_keep_exact(pb_outline *o, size_t most_locations)
{
    pb_symbolic *s = &o->classes.symbolic;
    o->most_locations = most_locations;
    s->halts_at_places = s->path.floors_block = true;
    s->halts_at_loops = s->may_halt_at_loops;
    for (size_t reg = 0; reg < o->classes.rule_count; reg++)
        o->classes.wanted[reg].cap = PB_UNCAPPED;
}

void pb_outline_clear(pb_outline *o)
{
    pb_context *ctx = context_of(o);
    pb_keys_clear(&o->keys, ctx);
    PB_FREE_EACH(ctx, o->locations.items, o->outcomes.items, o->arcs.items, o->guards.items,
                 o->assignments.items, o->gains.items, o->targets.items, o->scores.items,
                 o->factors.items);
    pb_classes_clear(&o->classes);
}

static pb_poly band_end(pb_poly_table *t, uint32_t number)
{
    return pb_poly_divide(t, pb_poly_integer(t, BANDS[number]), pb_poly_integer(t, BAND_SCALE));
}

static bool find_band(uint32_t *band, pb_classes *c)
{
    pb_symbolic *s = &c->symbolic;
    pb_poly_table *t = &s->path.polys;
    const pb_instruction *in = pb_next_instruction(&s->machine);
    *band = in->operation == PB_OP_END && !s->halts_at_places ? s->last_split : 0;
    if (s->path.mode == PB_PATH_DECIDED || in->operation != PB_OP_CHANCE || in->x < 0 ||
        !s->machine.program->registers.items[in->x].varies || c->rules[in->x].cap == PB_UNCAPPED)
        return true;
    pb_poly chance, numerator, denominator;
    if (!pb_symbolic_number(&chance, s, s->machine.registers[in->x]))
        return false;
    pb_path_as_quotient(&numerator, &denominator, &s->path, chance);
    for (bool is_below = false; !is_below && ++*band < PB_COUNT(BANDS) - 1;) {
        pb_poly limit = pb_poly_multiply(t, band_end(t, *band), denominator);
        if (!pb_path_test(&is_below, &s->path, pb_poly_subtract(t, numerator, limit), PB_LESS))
            return false;
    }
    return true;
}

static bool intern_location(uint32_t *number, pb_outline *o, pb_key key, pb_location_kind kind)
{
    const pb_classes *c = &o->classes;
    if (!pb_keys_intern(number, &o->keys, key, pb_key_hash(key), context_of(o)))
        return false;
    pb_location location = {.kind = kind};
    for (size_t i = 0; kind >= PB_AT_DRAW && i < c->assignments.count; i++)
        pb_set_add(&location.variables, c->assignments.items[i].variable);
    return *number < o->locations.count || PB_PUSH(o->locations, location, context_of(o));
}

/* Of a machine that has halted. */
static bool find_target(uint32_t *target, pb_outline *o, bool in_trials)
{
    pb_classes *c = &o->classes;
    const pb_instruction *in = pb_next_instruction(&c->symbolic.machine);
    pb_position position = {in->place, in_trials, 0};
    *target = PB_AT_DISCARD;
    return in->operation == PB_OP_DISCARD ||
           (find_band(&position.band, c) && pb_classify(c, position) &&
            intern_location(target, o, (pb_key){c->key.items, c->key.count},
                            in->operation == PB_OP_END ? PB_AT_END : PB_AT_DRAW));
}

static bool keep_guards(pb_segment *stretch, pb_outline *o)
{
    const pb_poly_list *guards = &o->classes.symbolic.path.guards;
    *stretch = (pb_segment){(uint32_t)o->guards.count, (uint32_t)guards->count};
    for (size_t i = 0; i < guards->count; i++)
        if (!PB_PUSH(o->guards, guards->items[i], context_of(o)))
            return false;
    return true;
}

static pb_assignment describe_number(pb_path *p, pb_poly x)
{
    bool has_atoms = pb_path_has_atoms(p, x);
    return (pb_assignment){PB_REWARD, has_atoms, x,
                           has_atoms || p->mode != PB_PATH_DECIDED ? pb_path_majorant(p, x) : 0};
}

static bool add_arc(pb_outline *o, pb_arc arc)
{
    pb_classes *c = &o->classes;
    pb_symbolic *s = &c->symbolic;
    pb_context *ctx = context_of(o);
    size_t assignments = arc.target > PB_AT_FAULT ? c->assignments.count : 0;
    arc.assignments = (pb_segment){(uint32_t)o->assignments.count, (uint32_t)assignments};
    arc.gains = (pb_segment){(uint32_t)o->gains.count, (uint32_t)s->gains.count};
    bool ok = keep_guards(&arc.guards, o);
    for (size_t i = 0; ok && i < assignments; i++)
        ok = PB_PUSH(o->assignments, c->assignments.items[i], ctx);
    for (size_t i = 0; ok && i < s->gains.count; i++) {
        pb_arc_gain gain = {s->gains.items[i].cell,
                            describe_number(&s->path, s->gains.items[i].amount)};
        ok = PB_PUSH(o->gains, gain, ctx);
    }
    s->machine.calc.steps += ARC_STEPS;
    return ok && PB_PUSH(o->arcs, arc, ctx) && pb_machine_spend(&s->machine);
}

/* For a path that has stopped short. A message is not to show the variables as values. */
static bool deal_with_stop(bool *is_fault, pb_outline *o)
{
    pb_symbolic *s = &o->classes.symbolic;
    pb_machine *m = &s->machine;
    *is_fault = m->calc.fault == PB_BAD_MODEL && s->path.mode != PB_PATH_DECIDED;
    if (s->path.need)
        pb_classes_unblock(&o->classes);
    if (!m->calc.fault || *is_fault)
        return !pb_failed(context_of(o));
    for (size_t reg = 1; reg < m->program->registers.count; reg++)
        if (!pb_symbolic_require_plain(s, m->registers[reg]))
            pb_set_register(m, (pb_register)reg, PB_UNSET);
    return pb_report_fault(m, o->run, PB_NO_STATE);
}

static bool begins_trials(const pb_symbolic *s, pb_position position)
{
    const pb_instruction *in = pb_next_instruction(&s->machine);
    return s->path.mode == PB_PATH_SPLIT && !position.in_trials &&
           (in->operation == PB_OP_BINOMIAL || in->operation == PB_OP_DICE) &&
           pb_is_term(s->machine.registers[in->x]);
}

/* Goes on after a trial, or before the first. */
static bool count_trials(bool *in_trials, pb_classes *c, pb_poly left, pb_poly total)
{
    pb_symbolic *s = &c->symbolic;
    if (!pb_path_is_integer(&s->path, left))
        return pb_path_block(&s->path, PB_NEEDS_VALUES, left);
    if (!pb_path_test(in_trials, &s->path, left, PB_GREATER))
        return false;
    if (!*in_trials)
        return pb_symbolic_set(s, s->machine.program->code.items[s->machine.next++].out, total);
    const pb_poly numbers[] = {[PB_TRIALS_LEFT] = left, [PB_TRIALS_TOTAL] = total};
    for (size_t i = 0; i < PB_TRIAL_REGISTERS; i++) {
        pb_value value;
        if (!pb_symbolic_value(&value, s, numbers[i]))
            return false;
        pb_assign(&s->machine.calc.heap, &c->trials[i], value);
    }
    return true;
}

static bool take_trial(bool *in_trials, pb_classes *c, size_t outcome)
{
    pb_symbolic *s = &c->symbolic;
    pb_poly_table *t = &s->path.polys;
    pb_poly left, total, shown;
    return pb_symbolic_number(&left, s, c->trials[PB_TRIALS_LEFT]) &&
           pb_symbolic_number(&total, s, c->trials[PB_TRIALS_TOTAL]) &&
           pb_symbolic_number(&shown, s, pb_outcome_value(&s->outcomes, outcome)) &&
           count_trials(in_trials, c, pb_poly_subtract(t, left, pb_poly_integer(t, 1)),
                        pb_poly_add(t, total, shown));
}

static bool take_outcome(bool *in_trials, pb_classes *c, pb_position position, size_t outcome)
{
    pb_symbolic *s = &c->symbolic;
    pb_machine *m = &s->machine;
    const pb_instruction *in = pb_next_instruction(m);
    if (position.in_trials)
        return take_trial(in_trials, c, outcome);
    if (begins_trials(s, position))
        return count_trials(in_trials, c, pb_term_in(m->registers[in->x]), 0);
    if (position.band) {
        pb_set_register(m, in->out, pb_small((int64_t)outcome));
        m->next++;
    } else if (in->operation == PB_OP_LOOP) {
        m->next = in->jump;
    } else if (in->operation == PB_OP_PLACE) {
        m->next++;
    } else {
        return pb_symbolic_take_outcome(s, outcome);
    }
    return true;
}

static bool load(pb_position *position, pb_outline *o, uint32_t location, pb_phase phase)
{
    pb_symbolic_begin(&o->classes.symbolic, phase);
    return pb_classes_load(position, &o->classes, pb_keys_get(&o->keys, location));
}

static bool load_state(pb_outline *o, pb_key state)
{
    pb_machine *m = &o->classes.symbolic.machine;
    uint32_t place;
    pb_symbolic_begin(&o->classes.symbolic, PB_PHASE_PROCESS);
    if (!pb_load_state(&place, m, &state.bytes))
        return false;
    m->next = m->program->places.items[place].instruction;
    return true;
}

static bool follow_outcome(pb_outline *o, uint32_t source, uint32_t outcome)
{
    pb_symbolic *s = &o->classes.symbolic;
    do {
        pb_arc arc = {source, o->locations.items[source].outcomes.first + outcome, .target = 0};
        pb_position position;
        bool in_trials = false, is_fault;
        bool arrives = source == PB_AT_ENTRY
                           ? load_state(o, (pb_key){o->run->start.items, o->run->start.count})
                           : load(&position, o, source, PB_PHASE_PROCESS) &&
                                 take_outcome(&in_trials, &o->classes, position, outcome) &&
                                 pb_symbolic_run(s);
        if (!arrives || !find_target(&arc.target, o, in_trials)) {
            if (!deal_with_stop(&is_fault, o))
                return false;
            if (!is_fault)
                continue;
            const pb_instruction *in = pb_next_instruction(&s->machine);
            arc.target = PB_AT_FAULT;
            arc.fails_assertion = in->operation == PB_OP_CHECK && in->detail == PB_CHECK_ASSERTION;
        }
        if (!add_arc(o, arc))
            return false;
    } while (pb_path_next(&s->path));
    return true;
}

static bool find_trial_outcomes(pb_symbolic *s)
{
    pb_value *count = &s->machine.registers[pb_next_instruction(&s->machine)->x], kept = *count;
    *count = pb_small(1);
    bool ok = pb_symbolic_find_outcomes(s);
    *count = kept;
    return ok;
}

static bool add_odds(pb_outline *o, pb_poly first, pb_poly second)
{
    return PB_PUSH(o->outcomes, ((pb_odds){{first, second}}), context_of(o));
}

static bool list_odds(pb_outline *o, uint32_t location)
{
    pb_symbolic *s = &o->classes.symbolic;
    pb_poly_table *t = pb_outline_polys(o);
    pb_poly one = pb_poly_integer(t, 1);
    pb_position position;
    if (location == PB_AT_ENTRY)
        return add_odds(o, one, one);
    if (!load(&position, o, location, PB_PHASE_PROCESS))
        return false;
    if (!pb_is_draw(pb_next_instruction(&s->machine)->operation) || begins_trials(s, position))
        return add_odds(o, one, one);
    if (position.band) {
        pb_poly low = band_end(t, position.band - 1), high = band_end(t, position.band);
        return add_odds(o, pb_poly_subtract(t, one, low), pb_poly_subtract(t, one, high)) &&
               add_odds(o, low, high);
    }
    bool ok = position.in_trials ? find_trial_outcomes(s) : pb_symbolic_find_outcomes(s);
    fmpq chance = {0, 1};
    for (size_t i = 0; ok && i < s->outcomes.count; i++) {
        fmpq_set_fmpz_frac(&chance, pb_outcome_weight(&s->outcomes, i), &s->outcomes.total);
        pb_poly odds = pb_poly_constant(t, &chance);
        ok = add_odds(o, odds, odds) && !pb_failed(t->ctx);
    }
    fmpq_clear(&chance);
    return ok;
}

static bool expand(pb_outline *o, uint32_t location)
{
    uint32_t first = (uint32_t)o->outcomes.count, first_arc = (uint32_t)o->arcs.count;
    pb_poly one = pb_poly_integer(pb_outline_polys(o), 1);
    bool is_fault = false, is_listed = list_odds(o, location);
    bool ok = is_listed || deal_with_stop(&is_fault, o);
    if (is_fault)
        ok = ok && add_odds(o, one, one) &&
             add_arc(o, (pb_arc){location, first, .target = PB_AT_FAULT});
    uint32_t count = (uint32_t)o->outcomes.count - first;
    o->locations.items[location].outcomes = (pb_segment){first, count};
    for (uint32_t outcome = 0; ok && is_listed && outcome < count; outcome++)
        ok = follow_outcome(o, location, outcome);
    o->locations.items[location].arcs =
        (pb_segment){first_arc, (uint32_t)o->arcs.count - first_arc};
    return ok;
}

static bool start_again(pb_outline *o)
{
    pb_keys_clear(&o->keys, context_of(o));
    o->locations.count = o->outcomes.count = o->arcs.count = o->guards.count = 0;
    o->assignments.count = o->gains.count = o->classes.symbolic.path.choices.count = 0;
    bool ok = pb_classes_revise(&o->classes);
    /* No class has a key of one byte. */
    for (uint8_t kind = 0; ok && kind < PB_AT_DRAW; kind++)
        ok = intern_location(&(uint32_t){0}, o, (pb_key){&kind, 1}, kind);
    return ok;
}

static bool build_once(pb_outline *o)
{
    pb_classes *c = &o->classes;
    size_t most = o->most_locations, last = SIZE_MAX;
    bool ok = start_again(o);
    for (uint32_t at = 0; ok && at < PB_MIN(o->locations.count, last); at++) {
        pb_location_kind kind = o->locations.items[at].kind;
        ok = (kind != PB_AT_ENTRY && kind != PB_AT_DRAW) || expand(o, at);
        if (c->needs_revision)
            last = PB_MIN(last, at + at / 2 + SPARE_LOCATIONS);
        if (!ok || !most || o->locations.count <= most)
            continue;
        if (c->needs_revision || pb_classes_coarsen(c))
            break;
        most *= 2;
        ok = most <= MOST_SPLIT_LOCATIONS ||
             PB_FAIL(context_of(o), PB_LIMIT_SIZE, "the states fall into too many classes");
    }
    return ok;
}

bool pb_outline_build(pb_outline *o)
{
    while (!o->is_built) {
        if (!build_once(o))
            return false;
        o->is_built = !o->classes.needs_revision;
        o->lasting_guards = o->guards.count;
    }
    return true;
}

static bool find_factors(pb_outline *o, uint32_t entry)
{
    pb_symbolic *s = &o->classes.symbolic;
    s->machine.next = entry;
    bool ok = pb_symbolic_run(s);
    for (size_t i = 0; ok && i < s->gains.count; i++)
        ok = PB_PUSH(o->factors, s->gains.items[i], context_of(o));
    return ok;
}

static bool evaluate(pb_score *score, pb_outline *o, const pb_open_question *question)
{
    pb_symbolic *s = &o->classes.symbolic;
    const pb_query_code *code = question->code;
    pb_segment facts = o->locations.items[score->location].facts;
    pb_position position;
    pb_poly number;
    bool ok = load(&position, o, score->location, PB_PHASE_OUTPUT);
    for (size_t i = 0; ok && i < facts.count; i++)
        ok = PB_PUSH(s->path.guards, o->guards.items[facts.first + i], context_of(o));
    if (!ok || !pb_question_evaluate(&score->verdict, &number, s, question))
        return false;
    score->value = describe_number(&s->path, number);
    return score->verdict != PB_SCORED || !code->factors || o->factors.count ||
           find_factors(o, code->factors);
}

static bool score_ending(pb_outline *o, uint32_t location, const pb_open_question *question)
{
    pb_symbolic *s = &o->classes.symbolic;
    do {
        pb_score score = {.location = location};
        bool is_fault = false;
        if (evaluate(&score, o, question)
                ? !keep_guards(&score.guards, o) || !PB_PUSH(o->scores, score, context_of(o))
                : !deal_with_stop(&is_fault, o))
            return false;
        o->has_faulty_score |= is_fault;
    } while (pb_path_next(&s->path));
    return pb_machine_spend(&s->machine);
}

bool pb_outline_ask(pb_outline *o, const pb_open_question *question, pb_path_mode mode)
{
    pb_symbolic *s = &o->classes.symbolic;
    pb_path_mode own = s->path.mode;
    s->path.mode = mode;
    o->scores.count = o->factors.count = s->path.choices.count = 0;
    o->guards.count = o->lasting_guards;
    o->has_faulty_score = false;
    bool ok = pb_question_bind(&s->machine, question);
    for (uint32_t at = 0; ok && at < o->locations.count; at++)
        if (o->locations.items[at].kind == PB_AT_END && !o->locations.items[at].is_impossible)
            ok = score_ending(o, at, question);
    s->path.mode = own;
    o->is_built = !o->classes.needs_revision;
    return ok;
}

pb_assignment pb_outline_reward(pb_outline *o, const pb_arc *arc)
{
    pb_poly_table *t = pb_outline_polys(o);
    pb_poly old = arc->source == PB_AT_ENTRY ? 0 : pb_poly_variable(t, PB_REWARD);
    bool has_sizes = o->classes.symbolic.path.mode != PB_PATH_DECIDED;
    pb_assignment reward = {PB_REWARD, false, old, has_sizes ? old : 0};
    for (size_t i = 0; i < arc->gains.count; i++) {
        const pb_arc_gain *gain = &o->gains.items[arc->gains.first + i];
        for (size_t k = 0; k < o->factors.count; k++) {
            pb_poly factor = o->factors.items[k].amount;
            if (o->factors.items[k].cell != gain->cell)
                continue;
            pb_poly size = pb_poly_multiply(t, pb_poly_absolute(t, factor), gain->amount.majorant);
            reward.has_atoms |= gain->amount.has_atoms;
            reward.majorant = pb_poly_add(t, reward.majorant, size);
            reward.value =
                pb_poly_add(t, reward.value, pb_poly_multiply(t, factor, gain->amount.value));
        }
        t->steps += o->factors.count;
    }
    return reward;
}

void pb_arc_values(pb_poly *values, const pb_outline *o, const pb_arc *arc)
{
    for (size_t i = 0; i < arc->assignments.count; i++) {
        const pb_assignment *assignment = &o->assignments.items[arc->assignments.first + i];
        values[assignment->variable] = assignment->value;
    }
}

bool pb_outline_locate(uint32_t *location, fmpq *values, pb_outline *o, pb_key state)
{
    pb_classes *c = &o->classes;
    pb_poly_table *t = pb_outline_polys(o);
    pb_position position = {0};
    *location = PB_NO_STATE;
    if (!load_state(o, state))
        return false;
    position.place = pb_next_instruction(&c->symbolic.machine)->place;
    if (!find_band(&position.band, c) || !pb_classify(c, position))
        return !pb_failed(t->ctx);
    *location = pb_keys_find(&o->keys, (pb_key){c->key.items, c->key.count});
    for (size_t i = 0; i < c->assignments.count; i++)
        fmpq_set(&values[c->assignments.items[i].variable],
                 pb_poly_offset(t, c->assignments.items[i].value));
    return pb_machine_spend(&c->symbolic.machine);
}

static const pb_state *successors(size_t *count, const void *graph, pb_state location)
{
    const pb_outline *o = graph;
    *count = o->locations.items[location].arcs.count;
    return o->targets.items + o->locations.items[location].arcs.first;
}

bool pb_outline_components(pb_components *components, pb_outline *o)
{
    *components = (pb_components){0};
    o->targets.count = 0;
    if (!PB_RESERVE(o->targets, o->arcs.count, context_of(o)))
        return false;
    for (const pb_arc *arc = o->arcs.items; o->targets.count < o->arcs.count; arc++)
        o->targets.items[o->targets.count++] = arc->is_impossible ? arc->source : arc->target;
    return pb_graph_components(components, o, o->locations.count, successors, context_of(o));
}
