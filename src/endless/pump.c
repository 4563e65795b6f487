/* A run that comes back to the end of a loop suggests a round. Taking that once more shows which
 * numbers move and how far, the lengths of lists among them. Each of those then becomes `start +
 * stride * y` with a natural y, and the round is taken on a decided path. If every new y is natural
 * again, the round can be repeated; if one is more than the old, no state comes twice. */
#include "endless/pump.h"

#include "endless/walker.h"
#include "number/random.h"

enum {
    RUNS = 12,
    LONGEST_RUN = 1 << 15,
    LONGEST_ROUND = 48,
    ROUNDS_PER_STATE = 3,
    EARLY_STATES = 16, /* all of which are tried; later only some after each power of two */
    LATER_STATES = 4,
    RETRIES = 6, /* for an outcome that leads on to a new state */
};

#define LAST_OUTCOME SIZE_MAX

/* How a run picks its outcomes. */
typedef enum { LAST, FIRST, BY_PLACE, AT_RANDOM, HABITS } habit;

/* What the moving numbers are in terms of variables. */
typedef enum { TOGETHER, BY_STRIDES, BY_UNITS, BY_FACTORS, GUESSES } guess;

typedef struct {
    pb_poly start, stride;
    unsigned variable;
    pb_register reg;
} cell;

typedef struct {
    pb_walker walker;
    pb_symbolic symbolic;
    pb_keys states;             /* of the run at hand, in order */
    PB_VECTOR(size_t) outcomes; /* that it took in each */
    pb_bytes next;

    const size_t *round;
    size_t length;
    PB_VECTOR(pb_value) before; /* what is live at the loop's end, before the round */
    PB_VECTOR(bool) lengthens;  /* likewise */
    pb_poly_list numbers[2];    /* before and after it, with what tells the shapes of arrays */
    PB_VECTOR(cell) cells;      /* likewise */
    pb_context *ctx;
} search;

static pb_key key_of(const pb_bytes *bytes)
{
    return (pb_key){bytes->items, bytes->count};
}

/* Marks, which no state's numbers have, are the polynomials of the last variable. */
static bool flatten(pb_poly_list *numbers, search *s, pb_value value)
{
    pb_poly_table *t = &s->symbolic.path.polys;
    const pb_object *array = pb_is_array(value) ? pb_object_of(value) : NULL;
    pb_poly x = pb_poly_variable(t, PB_VARIABLES - 1);
    if (array)
        x = pb_poly_combine(t, pb_poly_integer(t, array->low), &(fmpq){array->count + 2, 1}, x);
    bool ok = (array || value == PB_UNSET || pb_symbolic_number(&x, &s->symbolic, value)) &&
              PB_PUSH(*numbers, x, s->ctx);
    for (size_t i = 0; ok && array && i < array->count; i++)
        ok = flatten(numbers, s, array->items[i]);
    return ok;
}

static const pb_register *live_registers(size_t *count, const pb_machine *m)
{
    pb_list live = m->program->places.items[pb_next_instruction(m)->place].live;
    *count = pb_list_count(m->program, live);
    return pb_list_items(m->program, live);
}

static pb_value stand_in(const search *s, size_t position, pb_value value)
{
    bool is_measured = s->lengthens.items[position] && pb_is_array(value);
    return is_measured ? pb_small(pb_object_of(value)->count) : value;
}

static bool flatten_state(pb_poly_list *numbers, search *s, bool of_machine)
{
    const pb_machine *m = &s->symbolic.machine;
    size_t count;
    const pb_register *live = live_registers(&count, m);
    numbers->count = 0;
    for (size_t i = 0; i < count; i++)
        if (m->program->registers.items[live[i]].varies &&
            !flatten(numbers, s,
                     stand_in(s, i, of_machine ? m->registers[live[i]] : s->before.items[i])))
            return false;
    return true;
}

/* Goes through a value as `flatten` does. */
static bool put_variables(pb_value *place, search *s, pb_register reg, size_t *next)
{
    pb_poly_table *t = &s->symbolic.path.polys;
    pb_heap *heap = &s->symbolic.machine.calc.heap;
    cell *c = &s->cells.items[(*next)++];
    c->reg = reg;
    if (pb_is_array(*place)) {
        pb_object *array = pb_own_array(heap, place, 0);
        for (size_t i = 0; array && i < array->count; i++) {
            if (!put_variables(&array->items[i], s, reg, next))
                return false;
            pb_admit_item(array, array->items[i]);
        }
        return array != NULL;
    }
    if (!c->stride)
        return true;
    pb_poly distance = pb_poly_multiply(t, c->stride, pb_poly_variable(t, c->variable));
    pb_value value;
    if (!pb_symbolic_value(&value, &s->symbolic, pb_poly_add(t, c->start, distance)))
        return false;
    pb_assign(heap, place, value);
    return true;
}

static bool guess_cells(search *s, guess kind)
{
    pb_path *p = &s->symbolic.path;
    pb_poly_table *t = &p->polys;
    s->cells.count = 0;
    p->variable_end = PB_FIRST_VARIABLE;
    for (size_t i = 0; i < s->numbers[0].count; i++) {
        cell c = {.start = s->numbers[0].items[i]};
        c.stride = pb_poly_subtract(t, s->numbers[1].items[i], c.start);
        if (c.stride && !pb_poly_is_constant(t, c.start))
            return false;
        pb_variable_info info = {.is_natural = true, .cell = kind == TOGETHER ? 0 : (uint32_t)i};
        info.is_integer = kind != BY_UNITS || pb_path_is_integer(p, c.stride);
        info.is_positive = kind == BY_FACTORS && c.start && !pb_path_is_integer(p, c.stride);
        if (info.is_positive) {
            info.is_integer = false;
            c = (cell){.stride = c.start};
        }
        if (kind == BY_UNITS)
            c.stride = pb_poly_integer(t, fmpq_sgn(pb_poly_offset(t, c.stride)));
        if (c.stride && p->variable_end + 1 == PB_FIRST_ATOM)
            return false;
        c.variable = c.stride ? pb_path_variable(p, info) : 0;
        if (!PB_PUSH(s->cells, c, s->ctx))
            return false;
    }
    return true;
}

static bool is_positive(pb_path *p, pb_poly x)
{
    bool holds;
    return pb_path_test(&holds, p, x, PB_GREATER) && holds;
}

/* The first or last outcome of a draw whose arguments vary. Where one of those is out of its range,
 * the process has an error, and so no chain either. */
static bool take_extreme_outcome(pb_symbolic *s, bool is_last)
{
    pb_path *p = &s->path;
    pb_poly_table *t = &p->polys;
    pb_machine *m = &s->machine;
    const pb_instruction *in = &m->program->code.items[m->next++];
    pb_poly x, y = 0, base = 0, numerator, denominator;
    if (pb_opcodes[in->operation].gives == PB_GIVES_ITEM || in->operation == PB_OP_HYPERGEOMETRIC ||
        !pb_symbolic_number(&x, s, m->registers[in->x]) ||
        (in->y && !pb_symbolic_number(&y, s, m->registers[in->y])) ||
        (in->list && !pb_symbolic_number(&base, s, pb_operand(m, in, 0))))
        return false;
    if (in->operation == PB_OP_UNIFORM)
        return pb_symbolic_set(s, in->out,
                               in->detail == PB_UNIFORM_SUBTRACTED
                                   ? pb_poly_subtract(t, base, is_last ? x : y)
                                   : pb_poly_add(t, base, is_last ? y : x));
    if (in->operation == PB_OP_DICE)
        return pb_symbolic_set(s, in->out, is_last ? pb_poly_multiply(t, x, y) : x);
    bool is_chance = in->operation == PB_OP_CHANCE;
    pb_path_as_quotient(&numerator, &denominator, p, is_chance ? x : y);
    return is_positive(p, is_last ? numerator : pb_poly_subtract(t, denominator, numerator)) &&
           pb_symbolic_set(s, in->out,
                           !is_last    ? 0
                           : is_chance ? pb_poly_integer(t, 1)
                                       : x);
}

static bool take_symbolically(pb_symbolic *s, size_t outcome)
{
    if (!pb_is_draw(pb_next_instruction(&s->machine)->operation))
        return false;
    if (pb_symbolic_find_outcomes(s)) {
        outcome = outcome == LAST_OUTCOME ? s->outcomes.count - 1 : outcome;
        return outcome < s->outcomes.count && pb_symbolic_take_outcome(s, outcome);
    }
    return s->path.need && (outcome == 0 || outcome == LAST_OUTCOME) &&
           take_extreme_outcome(s, outcome == LAST_OUTCOME);
}

/* Whether y < next(y) in every round. With atoms the new values need not rise with the old. */
static bool rises(const pb_path *p, pb_poly next, unsigned variable, bool is_monotone)
{
    pb_poly_terms terms = pb_varying_terms(&p->polys, next);
    bool feeds_itself = false;
    for (const pb_poly_term *term = terms.items; terms.count--; term++) {
        size_t degree = pb_monomial_degree(&term->monomial);
        feeds_itself |= term->monomial.variables[0] == variable &&
                        term->monomial.variables[degree - 1] == variable &&
                        (is_monotone || (degree == 1 && fmpq_cmp_ui(&term->coefficient, 1) >= 0));
    }
    return feeds_itself && fmpq_sgn(pb_poly_offset(&p->polys, next)) > 0;
}

/* Whether y is multiplied by a constant, which is not 1. */
static bool scales(const pb_path *p, pb_poly next, unsigned variable)
{
    pb_poly_terms terms = pb_terms_of(&p->polys, next);
    return terms.count == 1 && terms.items->monomial.variables[0] == variable &&
           !terms.items->monomial.variables[1] && !fmpq_is_one(&terms.items->coefficient);
}

/* The register that has a new value in every round, or 0. */
static pb_register judge_round(search *s, const pb_poly_list *after, unsigned variable_end)
{
    pb_path *p = &s->symbolic.path;
    pb_poly_table *t = &p->polys;
    pb_poly next[PB_VARIABLES] = {0};
    pb_variable_set seen = {{0}};
    pb_register scaled = 0;
    bool is_monotone = p->variable_end == variable_end;
    for (size_t i = 0; i < after->count; i++) {
        const cell *c = &s->cells.items[i];
        pb_poly y = pb_poly_subtract(t, after->items[i], c->start);
        if (!c->stride && y)
            return 0;
        y = pb_poly_divide(t, y, c->stride);
        if (!pb_path_terms_have_sign(p, y, 1) || fmpq_sgn(pb_poly_offset(t, y)) < 0 ||
            (c->stride && p->variables[c->variable].is_integer && !pb_path_is_integer(p, y)) ||
            (pb_set_has(&seen, c->variable) && next[c->variable] != y))
            return 0;
        if (c->stride && p->variables[c->variable].is_positive) {
            if (!scales(p, y, c->variable))
                return 0;
            scaled = c->reg;
        }
        pb_set_add(&seen, c->variable);
        next[c->variable] = y;
        is_monotone &= !pb_path_has_atoms(p, y);
    }
    for (const cell *c = s->cells.items; c < s->cells.items + s->cells.count; c++)
        if (!scaled && c->stride && rises(p, next[c->variable], c->variable, is_monotone))
            return c->reg;
    return scaled;
}

/* From a draw to the end of a loop, with no draw between. */
static bool take_last_outcome(pb_symbolic *s, size_t outcome)
{
    s->halts_at_loops = true;
    bool ok = take_symbolically(s, outcome) && pb_symbolic_run(s);
    s->halts_at_loops = false;
    return ok && pb_next_instruction(&s->machine)->operation == PB_OP_LOOP;
}

static bool take_round(search *s)
{
    pb_machine *m = &s->symbolic.machine;
    uint32_t loop = m->next;
    bool ok = true;
    m->next = pb_next_instruction(m)->jump;
    for (size_t i = 0; ok && i < s->length; i++)
        ok = pb_symbolic_run(&s->symbolic) &&
             (i + 1 < s->length ? take_symbolically : take_last_outcome)(&s->symbolic, s->round[i]);
    ok = ok && m->next == loop;
    m->next = loop;
    return pb_machine_spend(m) && ok;
}

static pb_register try_guess(search *s, guess kind)
{
    pb_machine *m = &s->symbolic.machine;
    size_t count, next = 0;
    const pb_register *live = live_registers(&count, m);
    pb_symbolic_begin(&s->symbolic, PB_PHASE_PROCESS);
    bool ok = guess_cells(s, kind);
    unsigned variable_end = s->symbolic.path.variable_end;
    for (size_t i = 0; ok && i < count; i++) {
        if (!m->program->registers.items[live[i]].varies)
            continue;
        pb_set_register(m, live[i], pb_retain(stand_in(s, i, s->before.items[i])));
        ok = put_variables(&m->registers[live[i]], s, live[i], &next);
    }
    pb_poly_list after = {0};
    ok = ok && take_round(s) && flatten_state(&after, s, true) && after.count == s->cells.count;
    pb_register rising = ok ? judge_round(s, &after, variable_end) : 0;
    pb_free(after.items, s->ctx);
    return rising;
}

/* Takes the round with plain numbers, and keeps those before and after it. */
static bool measure_round(search *s)
{
    pb_machine *m = &s->symbolic.machine;
    size_t count;
    const pb_register *live = live_registers(&count, m);
    while (s->before.count)
        pb_release(&m->calc.heap, s->before.items[--s->before.count]);
    if (!PB_RESERVE(s->before, count, s->ctx) || !PB_RESERVE(s->lengthens, count, s->ctx))
        return false;
    for (size_t i = 0; i < count; i++)
        s->before.items[s->before.count++] = pb_retain(m->registers[live[i]]);
    if (!take_round(s))
        return false;
    for (size_t i = 0; i < count; i++) {
        pb_value old = s->before.items[i], now = m->registers[live[i]];
        s->lengthens.items[i] = pb_is_array(old) && pb_is_array(now) &&
                                pb_object_of(now)->count > pb_object_of(old)->count;
        s->symbolic.has_lengths |= s->lengthens.items[i];
    }
    return flatten_state(&s->numbers[0], s, false) && flatten_state(&s->numbers[1], s, true) &&
           s->numbers[0].count == s->numbers[1].count;
}

/* `state` is the one in which the round's last outcome was taken. */
static pb_register try_round(search *s, pb_key state)
{
    pb_machine *m = &s->symbolic.machine;
    uint32_t place;
    pb_symbolic_begin(&s->symbolic, PB_PHASE_PROCESS);
    s->symbolic.has_lengths = false;
    if (!pb_load_state(&place, m, &state.bytes))
        return 0;
    m->next = m->program->places.items[place].instruction;
    if (!take_last_outcome(&s->symbolic, s->round[s->length - 1]) || !measure_round(s))
        return 0;
    pb_register rising = 0;
    for (guess kind = 0; !rising && kind < GUESSES; kind++)
        rising = try_guess(s, kind);
    return rising;
}

/* Of those that end in the run's latest state. */
static pb_register try_rounds(search *s)
{
    size_t now = s->outcomes.count, tried = 0;
    pb_key state = pb_keys_get(&s->states, now);
    pb_register rising = 0;
    if (now >= EARLY_STATES && now - ((size_t)1 << (FLINT_BIT_COUNT(now) - 1)) >= LATER_STATES)
        return 0;
    for (s->length = 1; !rising && s->length <= PB_MIN(now, LONGEST_ROUND); s->length++) {
        s->round = s->outcomes.items + now - s->length;
        if (pb_place_of(pb_keys_get(&s->states, now - s->length)) == pb_place_of(state) &&
            tried++ < ROUNDS_PER_STATE)
            rising = try_round(s, pb_keys_get(&s->states, now - 1));
    }
    return rising;
}

static size_t pick_outcome(habit how, size_t retry, size_t count, pb_random *by_place,
                           pb_random *random)
{
    if (retry == 1 || retry == 2)
        return retry == 1 ? count - 1 : 0;
    if (!retry && how < BY_PLACE)
        return how == LAST ? count - 1 : 0;
    return pb_random_below(!retry && how == BY_PLACE ? by_place : random, count);
}

/* False if the run finds no way on to a new state. */
static bool go_on(search *s, size_t number, pb_random *random)
{
    size_t now = s->outcomes.count;
    pb_key state = pb_keys_get(&s->states, now);
    pb_random by_place = pb_random_stream(number, pb_place_of(state), 0);
    habit how = number < BY_PLACE ? (habit)number : BY_PLACE + number % 2;
    if (!pb_walker_find_outcomes(&s->walker, state))
        return false;
    size_t count = s->walker.outcomes.count;
    for (size_t retry = 0; retry < RETRIES; retry++) {
        size_t outcome = pick_outcome(how, retry, count, &by_place, random);
        uint32_t reached = 0;
        s->next.count = 0;
        if (!pb_walker_take(&s->next, &s->walker, state, outcome))
            return false;
        pb_key next = key_of(&s->next);
        if (pb_is_at_draw(s->walker.machine.program, next) &&
            !pb_keys_intern(&reached, &s->states, next, pb_key_hash(next), s->ctx))
            return false;
        if (reached > now)
            return PB_PUSH(s->outcomes, outcome + 1 == count ? LAST_OUTCOME : outcome, s->ctx);
    }
    return false;
}

static void make_run(pb_pump *pump, search *s, size_t number, uint64_t trying_work)
{
    pb_key start = key_of(&s->walker.run->start);
    pb_random random = pb_random_stream(number, 0, 1);
    pb_keys_clear(&s->states, s->ctx);
    s->outcomes.count = 0;
    pb_keys_intern(&(uint32_t){0}, &s->states, start, pb_key_hash(start), s->ctx);
    while (!pump->unbounded && !pb_failed(s->ctx) && s->outcomes.count < LONGEST_RUN &&
           go_on(s, number, &random)) {
        uint64_t before = s->ctx->work;
        pump->unbounded = trying_work ? try_rounds(s) : 0;
        trying_work -= PB_MIN(trying_work, s->ctx->work - before);
    }
    pump->longest_run = PB_MAX(pump->longest_run, s->outcomes.count);
}

bool pb_find_pump(pb_pump *pump, const pb_run *run, uint64_t work, pb_context *ctx)
{
    search s = {.ctx = ctx};
    bool ok = pb_walker_init(&s.walker, run, ctx);
    ok = pb_symbolic_init(&s.symbolic, run, ctx) && ok;
    *pump = (pb_pump){0};
    for (size_t number = 0; ok && !pump->unbounded && number < RUNS; number++) {
        pb_limits outer = pb_narrow_limits(ctx, UINT64_MAX, work / RUNS);
        make_run(pump, &s, number, work / RUNS / 2);
        /* The explorer reports an error with the draws that lead to it. */
        pb_recover(ctx, PB_BAD_MODEL);
        ok = pb_widen_limits(outer, ctx);
    }
    pb_keys_clear(&s.states, ctx);
    PB_FREE_EACH(ctx, s.outcomes.items, s.next.items, s.before.items, s.lengthens.items,
                 s.numbers[0].items, s.numbers[1].items, s.cells.items);
    pb_symbolic_clear(&s.symbolic);
    pb_walker_clear(&s.walker);
    return ok;
}
