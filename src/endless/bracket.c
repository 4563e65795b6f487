#include "endless/bracket.h"

#include "number/float.h"

enum { STATE_STEPS = 10, ENDING_STEPS = 40, LOWEST_SHARE = 3 };

/* A number for each of some endings of the prefix. */
typedef struct {
    PB_VECTOR(pb_state) states;
    PB_VECTOR(fmpq) values;
} column;

/* One question on one prefix. Once something has failed, sums are 0. */
typedef struct {
    pb_bracket *bracket;
    const pb_open_question *question;
    slong bits;
    uint8_t *verdicts; /* by state; 0 if it is open or explored */
    column scored, open;
    PB_VECTOR(uint32_t) cells;
    PB_VECTOR(fmpq) factors; /* shallow copies */
    mag_ptr doubt;
    pb_context *ctx;
} summation;

bool pb_bracket_init(pb_bracket *b, const pb_run *run, uint64_t work, pb_context *ctx)
{
    *b = (pb_bracket){.ctx = ctx};
    for (size_t i = 0; i < run->program->code.count; i++)
        b->has_discards |= run->program->code.items[i].operation == PB_OP_DISCARD;
    pb_remainder_init(&b->remainder, run, work, ctx);
    return pb_prefix_init(&b->prefix, run, ctx);
}

void pb_bracket_clear(pb_bracket *b)
{
    pb_engine_free(b->engine, b->ctx);
    pb_remainder_clear(&b->remainder);
    pb_prefix_clear(&b->prefix);
}

bool pb_bracket_grow(pb_bracket *b, double bits, size_t most)
{
    pb_engine_free(b->engine, b->ctx);
    b->engine = NULL;
    return pb_prefix_grow(&b->prefix, bits, most);
}

void pb_bracket_list_events(unsigned events[2], const pb_bracket *b,
                            const pb_open_question *question)
{
    events[0] = question->statistic == PB_PROBABILITY ? PB_SCORED : 0;
    events[1] = question->code->given ? PB_SCORED | PB_MISSED : b->has_discards ? PB_DISCARDED : 0;
}

static fmpq *add_entry(column *c, pb_state state, pb_context *ctx)
{
    if (!PB_RESERVE(c->states, 1, ctx) || !PB_PUSH(c->values, ((fmpq){1, 1}), ctx))
        return NULL;
    c->states.items[c->states.count++] = state;
    return &c->values.items[c->values.count - 1];
}

/* Exponents far below the precision are raised, so that the numbers stay short. */
static void add_power(column *c, const summation *s, pb_state state, slong exponent)
{
    fmpq *entry = exponent == PB_NO_CHANCE ? NULL : add_entry(c, state, s->ctx);
    if (entry && exponent >= 0)
        fmpq_mul_2exp(entry, entry, (ulong)exponent);
    else if (entry)
        fmpq_div_2exp(entry, entry, (ulong)PB_MIN(-exponent, LOWEST_SHARE * s->bits));
}

static void clear_column(column *c, pb_context *ctx)
{
    for (size_t i = 0; i < c->values.count; i++)
        fmpq_clear(&c->values.items[i]);
    PB_FREE_EACH(ctx, c->states.items, c->values.items);
    *c = (column){0};
}

static void ask(arb_t result, const summation *s, pb_engine *engine, const pb_query *query)
{
    arb_zero(result);
    if (pb_failed(s->ctx) || (!query->ending_count && !query->factor_count) ||
        !pb_engine_ask(engine, query, s->ctx))
        return;
    pb_source source = pb_engine_source(engine);
    size_t quantity = pb_engine_query_count(engine) - 1;
    pb_float binary;
    if (!s->bracket->uses_floats) {
        source.methods->enclosures(result, engine, quantity, 1, s->bits, s->ctx);
    } else if (source.methods->floats(&binary, engine, quantity, 1, s->ctx)) {
        arb_set_d(result, binary.value);
        mag_set_d(arb_radref(result), binary.bound);
    }
}

/* Of the endings' probabilities times their numbers to this power, which is 0, 1 or 2. */
static void sum(arb_t result, const summation *s, const column *c, slong power)
{
    column powers = {0};
    for (size_t i = 0; i < c->values.count; i++) {
        fmpq *entry = power && fmpq_is_zero(&c->values.items[i])
                          ? NULL
                          : add_entry(&powers, c->states.items[i], s->ctx);
        if (entry)
            fmpq_pow_si(entry, &c->values.items[i], power);
    }
    pb_query query = {power ? PB_EXPECTATION : PB_PROBABILITY, .ending_count = powers.states.count,
                      .endings = powers.states.items, .values = powers.values.items};
    pb_spend(s->ctx, ENDING_STEPS * c->values.count);
    ask(result, s, s->bracket->engine, &query);
    clear_column(&powers, s->ctx);
}

/* The same for the powers 1 and 2, where the accumulators count too, and the numbers only if
 * `has_values`. The engine gives these as conditional on a chain that discards all other endings.
 */
static void sum_with_increments(arb_ptr sums, const summation *s, const column *c, bool has_values)
{
    const pb_prefix *prefix = &s->bracket->prefix;
    pb_chain chain = prefix->chain;
    column values = {0};
    chain.row_of.items = PB_NEW(uint32_t, chain.row_of.count, s->ctx);
    for (size_t state = 0, next = 0; chain.row_of.items && state < chain.row_of.count; state++) {
        bool is_kept = next < c->states.count && c->states.items[next] == state;
        bool is_dropped = !is_kept && prefix->states.items[state].progress != PB_IS_EXPLORED;
        chain.row_of.items[state] =
            is_dropped ? prefix->discard_row : prefix->chain.row_of.items[state];
        chain.has_discards |= is_dropped;
        fmpq *entry = is_kept && has_values && !fmpq_is_zero(&c->values.items[next])
                          ? add_entry(&values, (pb_state)state, s->ctx)
                          : NULL;
        if (entry)
            fmpq_set(entry, &c->values.items[next]);
        next += is_kept;
    }
    pb_engine *engine =
        c->states.count && !pb_failed(s->ctx) ? pb_engine_new(&chain, s->ctx) : NULL;
    pb_query query = {PB_EXPECTATION,      .goal = PB_GOAL_NONE, values.states.count,
                      values.states.items, values.values.items,  s->cells.count,
                      s->cells.items,      s->factors.items};
    arb_t chance;
    arb_init(chance);
    sum(chance, s, c, 0);
    for (size_t power = 0; engine && power < 2; power++, query.statistic = PB_VARIANCE)
        ask(sums + power, s, engine, &query);
    arb_addmul(sums + 1, sums, sums, s->bits);
    _arb_vec_scalar_mul(sums, sums, 2, chance, s->bits);
    arb_clear(chance);
    pb_engine_free(engine, s->ctx);
    clear_column(&values, s->ctx);
    pb_free(chain.row_of.items, s->ctx);
}

/* Widens `value` by up to `error` upwards, and with `both_ways` downwards too. */
static void widen(arb_t value, const summation *s, const arb_t error, bool both_ways)
{
    mag_t size;
    mag_init(size);
    arb_get_mag(size, error);
    mag_add(s->doubt, s->doubt, size);
    if (!both_ways) {
        arf_t half;
        arf_init(half);
        mag_mul_2exp_si(size, size, -1);
        arf_set_mag(half, size);
        arb_add_arf(value, value, half, s->bits);
        arf_clear(half);
    }
    arb_add_error_mag(value, size);
    mag_clear(size);
}

/* An open state counts as a sure success if failure is the smaller chance. */
static void find_chance(arb_t chance, const summation *s, unsigned verdicts)
{
    pb_bracket *b = s->bracket;
    pb_remainder *r = &b->remainder;
    bool has_barriers =
        r->barriers[verdicts].is_safe && !pb_engine_structure(b->engine)->may_never_end;
    column sure = {0}, more = {0}, less = {0};
    for (pb_state state = 0; state < b->prefix.states.count && !pb_failed(s->ctx); state++) {
        slong success = 0, failure = 0;
        bool is_open = b->prefix.states.items[state].progress == PB_IS_OPEN;
        if (is_open && has_barriers &&
            pb_remainder_locate(r, pb_keys_get(&b->prefix.keys, state))) {
            success = pb_remainder_bound_chance(r, verdicts);
            failure = pb_remainder_bound_failure(r, verdicts);
        }
        if (s->verdicts[state] & verdicts || failure < success)
            add_entry(&sure, state, s->ctx);
        if (is_open)
            add_power(failure < success ? &less : &more, s, state, PB_MIN(success, failure));
    }
    arb_t error;
    arb_init(error);
    sum(chance, s, &sure, 0);
    sum(error, s, &more, has_barriers);
    widen(chance, s, error, false);
    sum(error, s, &less, 1);
    widen(chance, s, error, true);
    arb_clear(error);
    clear_column(&sure, s->ctx);
    clear_column(&more, s->ctx);
    clear_column(&less, s->ctx);
}

static bool find_factors(summation *s)
{
    pb_prefix *prefix = &s->bracket->prefix;
    const pb_machine *m = &prefix->walker.machine;
    bool ok = pb_prefix_find_factors(prefix, s->question, *s->scored.states.items);
    for (size_t i = 0; ok && i < m->increments.count; i++)
        ok = PB_PUSH(s->cells, m->increments.items[i].cell, s->ctx) &&
             PB_PUSH(s->factors, m->increments.items[i].amount, s->ctx);
    return ok;
}

/* Of the value and its square, over the runs that are scored. Through an open state the value is
 * what the accumulators have got before, and the rest. The root of the mean square of that sum is
 * at most the sum of the roots, and by Cauchy and Schwarz it bounds the mean too. */
static void find_moments(arb_ptr moments, summation *s)
{
    pb_bracket *b = s->bracket;
    for (size_t i = 0; i < s->open.states.count; i++) {
        slong exponent;
        if (!pb_remainder_locate(&b->remainder,
                                 pb_keys_get(&b->prefix.keys, s->open.states.items[i])) ||
            !pb_remainder_bound_size(&exponent, &b->remainder, 2))
            return;
        fmpq_mul_2exp(&s->open.values.items[i], &s->open.values.items[i], (ulong)exponent);
    }
    arb_ptr scratch = _arb_vec_init(3), before = scratch + 1, error = scratch + 2;
    bool has_variance = s->question->statistic == PB_VARIANCE;
    if (find_factors(s) && s->cells.count) {
        sum_with_increments(moments, s, &s->scored, true);
        sum_with_increments(scratch, s, &s->open, false);
    } else {
        for (slong power = 1; power <= 1 + has_variance; power++)
            sum(moments + power - 1, s, &s->scored, power);
    }
    sum(error, s, &s->open, 2);
    arb_add(error, error, before, s->bits);
    arb_mul_2exp_si(error, error, 1);
    if (has_variance)
        widen(moments + 1, s, error, false);
    sum(scratch, s, &s->open, 0);
    arb_mul(error, error, scratch, s->bits);
    arb_sqrtpos(error, error, s->bits);
    widen(moments, s, error, true);
    _arb_vec_clear(scratch, 3);
}

static bool sort_endings(summation *s)
{
    pb_prefix *prefix = &s->bracket->prefix;
    fmpq value = {1, 1};
    bool ok = (s->verdicts = PB_NEW(uint8_t, prefix->states.count, s->ctx));
    for (pb_state state = 0; ok && state < prefix->states.count; state++) {
        pb_progress progress = prefix->states.items[state].progress;
        pb_run_verdict verdict = progress == PB_IS_DISCARDED ? PB_DISCARDED : 0;
        ok = progress == PB_HAS_ENDED
                 ? pb_prefix_score(&verdict, &value, prefix, s->question, state)
                 : progress != PB_IS_OPEN || add_entry(&s->open, state, s->ctx);
        fmpq *entry = ok && verdict == PB_SCORED ? add_entry(&s->scored, state, s->ctx) : NULL;
        if (entry)
            fmpq_set(entry, &value);
        s->verdicts[state] = (uint8_t)verdict;
    }
    fmpq_clear(&value);
    return ok && pb_spend(s->ctx, STATE_STEPS * prefix->states.count);
}

static bool discards_all(const summation *s)
{
    bool is_so = !s->open.states.count && !pb_engine_structure(s->bracket->engine)->may_never_end;
    for (size_t state = 0; is_so && state < s->bracket->prefix.states.count; state++)
        is_so = !(s->verdicts[state] & ~PB_DISCARDED);
    return is_so;
}

static void find_value(arb_t value, summation *s)
{
    const pb_run *run = s->bracket->remainder.run;
    unsigned events[2];
    pb_bracket_list_events(events, s->bracket, s->question);
    arb_ptr moments = _arb_vec_init(3), counted = moments + 2;
    if (events[1])
        find_chance(counted, s, events[1]);
    if (!s->question->code->given) {
        arb_sub_ui(counted, counted, 1, s->bits);
        arb_neg(counted, counted);
    }
    if (events[0]) {
        find_chance(moments, s, events[0]);
    } else if (s->scored.states.count) {
        find_moments(moments, s);
    } else {
        arb_indeterminate(moments);
        mag_inf(s->doubt);
    }
    if (arb_is_zero(counted) || discards_all(s))
        pb_question_refuse_empty(run, s->question, s->ctx);
    arb_div(value, moments, counted, s->bits);
    if (s->question->statistic == PB_VARIANCE) {
        arb_div(moments + 1, moments + 1, counted, s->bits);
        arb_submul(moments + 1, value, value, s->bits);
        arb_swap(value, moments + 1);
    }
    _arb_vec_clear(moments, 3);
}

bool pb_bracket_enclose(arb_t value, mag_t doubt, pb_bracket *b, const pb_open_question *question,
                        slong bits)
{
    summation s = {b, question, bits, .doubt = doubt, .ctx = b->ctx};
    mag_zero(doubt);
    if (!b->engine)
        b->engine = pb_engine_new(&b->prefix.chain, b->ctx);
    if (b->engine && pb_question_bind(&b->prefix.walker.machine, question) && sort_endings(&s))
        find_value(value, &s);
    clear_column(&s.scored, b->ctx);
    clear_column(&s.open, b->ctx);
    PB_FREE_EACH(b->ctx, s.verdicts, s.cells.items, s.factors.items);
    return !pb_failed(b->ctx);
}

bool pb_bracket_find_chance(arb_t chance, pb_bracket *b, pb_state ending, slong bits)
{
    summation s = {b, .bits = bits, .ctx = b->ctx};
    if (!b->engine)
        b->engine = pb_engine_new(&b->prefix.chain, b->ctx);
    if (ending != PB_NO_STATE)
        add_entry(&s.open, ending, b->ctx);
    for (pb_state state = 0; ending == PB_NO_STATE && state < b->prefix.states.count; state++)
        if (b->prefix.states.items[state].progress == PB_IS_OPEN)
            add_entry(&s.open, state, b->ctx);
    sum(chance, &s, &s.open, 0);
    clear_column(&s.open, b->ctx);
    return !pb_failed(b->ctx);
}
