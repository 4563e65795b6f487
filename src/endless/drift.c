#include "endless/drift.h"

enum {
    /* A barrier's jumps are held below 4, 16, 64 and so on. */
    JUMP_FACTOR = 4,
    LARGEST_JUMP = 1 << 24,
};

static const slong LOWEST_START = -(WORD(1) << 60);

typedef enum { RANKING, BARRIER, SLOWNESS, COUNTING } purpose;

typedef struct {
    pb_outline *outline;
    pb_poly_table *polys;
    pb_prover prover;
    purpose purpose;
    pb_variable_set variables; /* that a potential may have */
    uint32_t *first_column;    /* by location: its constant, and then its variables */
    uint32_t first_jump;       /* by outcome */
    pb_poly one;
    const bool *is_safe; /* or NULL */
} search;

void pb_potential_clear(pb_potential *potential, pb_context *ctx)
{
    PB_FREE_EACH(ctx, potential->functions, potential->is_safe);
    fmpz_clear(&potential->rate.num);
    fmpz_clear(&potential->rate.den);
    *potential = (pb_potential){0};
}

static void use_guards(search *s, pb_segment guards, size_t skipped)
{
    for (size_t i = skipped; i < guards.count; i++) {
        pb_variable_set used =
            pb_poly_variables(s->polys, s->outline->guards.items[guards.first + i]);
        pb_set_join(&s->variables, &used);
    }
}

/* Those in guards, and those that flow into them. */
static void find_variables(search *s)
{
    const pb_outline *o = s->outline;
    if (s->purpose == COUNTING)
        memset(&s->variables, UINT8_MAX, sizeof s->variables);
    for (size_t arc = 0; arc < o->arcs.count; arc++)
        use_guards(s, o->arcs.items[arc].guards, 0);
    for (size_t i = 0; s->purpose == BARRIER && i < o->scores.count; i++)
        use_guards(s, o->scores.items[i].guards,
                   o->locations.items[o->scores.items[i].location].facts.count);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < o->assignments.count; i++) {
            if (!pb_set_has(&s->variables, o->assignments.items[i].variable))
                continue;
            pb_variable_set used = pb_poly_variables(s->polys, o->assignments.items[i].value);
            grew |= !pb_set_covers(&s->variables, &used);
            pb_set_join(&s->variables, &used);
        }
    }
}

static bool has_variable(const search *s, uint32_t location, unsigned v)
{
    return pb_set_has(&s->variables, v) &&
           pb_set_has(&s->outline->locations.items[location].variables, v);
}

/* Adds the location's potential, at its own variables unless there are `values` for them. */
static void add_potential(search *s, int sign, uint32_t location, const pb_poly *values)
{
    uint32_t column = s->first_column[location];
    pb_prover_add(&s->prover, sign, column++, s->one);
    for (unsigned v = PB_FIRST_VARIABLE; v < PB_FIRST_ATOM; v++)
        if (has_variable(s, location, v))
            pb_prover_add(&s->prover, sign, column++,
                          values ? values[v] : pb_poly_variable(s->polys, v));
}

static bool is_left_out(const search *s, uint32_t location)
{
    return s->outline->locations.items[location].is_impossible ||
           (s->is_safe && s->is_safe[location]);
}

static void demand_natural(search *s, uint32_t location, pb_segment facts)
{
    pb_assume_only(&s->prover, s->outline, facts);
    add_potential(s, 1, location, NULL);
    pb_prover_demand(&s->prover);
}

/* sign * column + constant is at least 0. */
static void demand_bound(search *s, int sign, uint32_t column, slong constant)
{
    pb_lp_add(&s->prover.lp, column, &(fmpq){sign, 1});
    pb_lp_add(&s->prover.lp, PB_CONSTANT_COLUMN, &(fmpq){constant, 1});
    pb_lp_end_row(&s->prover.lp, PB_AT_LEAST_ZERO);
}

static size_t count_laws(const pb_outline *o, pb_segment outcomes)
{
    const pb_odds *odds = &o->outcomes.items[outcomes.first];
    return odds->either[0] == odds->either[1] ? 1 : 2;
}

static void demand_drift(search *s, const pb_location *location)
{
    const pb_outline *o = s->outline;
    pb_poly values[PB_VARIABLES];
    for (size_t k = 0; k < location->arcs.count && !pb_failed(s->polys->ctx); k++) {
        const pb_arc *arc = &o->arcs.items[location->arcs.first + k];
        if (arc->is_impossible || is_left_out(s, arc->target))
            continue;
        pb_assume_arc(&s->prover, o, arc);
        pb_arc_values(values, o, arc);
        add_potential(s, 1, arc->source, NULL);
        pb_prover_add(&s->prover, 1, s->first_jump + arc->outcome, s->one);
        add_potential(s, -1, arc->target, values);
        pb_prover_demand(&s->prover);
    }
    s->prover.facts.count = 0;
    pb_segment outcomes = location->outcomes;
    for (size_t law = 0; outcomes.count && law < count_laws(o, outcomes); law++) {
        for (uint32_t k = outcomes.first; k < outcomes.first + outcomes.count; k++)
            pb_prover_add(&s->prover, -1, s->first_jump + k, o->outcomes.items[k].either[law]);
        pb_prover_add(&s->prover, -1, PB_CONSTANT_COLUMN, s->purpose == SLOWNESS ? 0 : s->one);
        pb_prover_demand(&s->prover);
    }
}

/* Must be closed even if it fails. */
static bool open_search(search *s, pb_outline *o, purpose wanted, const bool *is_safe)
{
    pb_poly_table *t = pb_outline_polys(o);
    *s = (search){o,
                  t,
                  pb_prover_empty(t),
                  wanted,
                  .first_column = PB_NEW(uint32_t, o->locations.count, t->ctx),
                  .one = pb_poly_integer(t, 1),
                  .is_safe = is_safe};
    pb_lp *lp = &s->prover.lp;
    if (!s->first_column)
        return false;
    find_variables(s);
    for (uint32_t location = 0; location < o->locations.count; location++) {
        s->first_column[location] = pb_lp_column(lp, PB_ANY_SIGN);
        for (unsigned v = PB_FIRST_VARIABLE; v < PB_FIRST_ATOM; v++)
            if (has_variable(s, location, v))
                pb_lp_column(lp, PB_ANY_SIGN);
    }
    s->first_jump = (uint32_t)lp->restrictions.count + 1;
    for (size_t outcome = 0; outcome < o->outcomes.count; outcome++)
        pb_lp_column(lp, PB_ANY_SIGN);
    for (uint32_t at = 0; at < o->locations.count; at++) {
        const pb_location *location = &o->locations.items[at];
        if (wanted == COUNTING || is_left_out(s, at))
            continue;
        demand_drift(s, location);
        if (wanted == RANKING || (wanted == SLOWNESS && !location->outcomes.count))
            demand_natural(s, at, location->facts);
    }
    return !pb_failed(t->ctx);
}

static bool close_search(search *s)
{
    pb_free(s->first_column, s->polys->ctx);
    pb_prover_clear(&s->prover);
    return !pb_failed(s->polys->ctx);
}

/* For u = jump + 1/2, the rate times u must be at most 1/3, and the rate times the mean of u^2 at
 * most minus the mean of u. */
static void limit_rate(fmpq_t rate, const search *s, pb_segment outcomes, size_t law)
{
    fmpq u = {0, 1}, mean = {0, 1}, square = {0, 1}, part = {0, 1};
    for (uint32_t k = outcomes.first; k < outcomes.first + outcomes.count; k++) {
        fmpq_add(&u, &s->prover.lp.solution[s->first_jump + k], &(fmpq){1, 2});
        fmpq_mul(&part, &u, pb_poly_offset(s->polys, s->outline->outcomes.items[k].either[law]));
        fmpq_sub(&mean, &mean, &part);
        fmpq_addmul(&square, &part, &u);
        fmpq_mul_ui(&u, &u, 3);
        fmpq_mul(&part, rate, &u);
        if (fmpq_cmp_ui(&part, 1) > 0)
            fmpq_inv(rate, &u);
    }
    fmpq_div(&part, &mean, &square);
    if (fmpq_cmp(&part, rate) < 0)
        fmpq_set(rate, &part);
    fmpq_clear(&u);
    fmpq_clear(&mean);
    fmpq_clear(&square);
    fmpq_clear(&part);
}

static void read_potential(pb_potential *potential, search *s)
{
    const pb_outline *o = s->outline;
    *potential = (pb_potential){PB_NEW(pb_poly, o->locations.count, s->polys->ctx), .rate = {0, 1}};
    fmpq_t rate;
    fmpq_init(rate);
    fmpq_one(rate);
    for (uint32_t at = 0; potential->functions && at < o->locations.count; at++) {
        const pb_location *location = &o->locations.items[at];
        const fmpq *coefficient = &s->prover.lp.solution[s->first_column[at]];
        pb_poly function = pb_poly_constant(s->polys, coefficient);
        for (unsigned v = PB_FIRST_VARIABLE; v < PB_FIRST_ATOM; v++)
            if (has_variable(s, at, v))
                function = pb_poly_combine(s->polys, function, ++coefficient,
                                           pb_poly_variable(s->polys, v));
        potential->functions[at] = function;
        bool draws = location->outcomes.count && !is_left_out(s, at);
        for (size_t law = 0; draws && law < count_laws(o, location->outcomes); law++)
            limit_rate(rate, s, location->outcomes, law);
    }
    potential->rate = *rate;
}

bool pb_find_ranking(pb_potential *ranking, pb_outline *o)
{
    search s;
    if (open_search(&s, o, RANKING, NULL) &&
        pb_lp_solve(&s.prover.lp, PB_CONSTANT_COLUMN) == PB_LP_SOLVED)
        read_potential(ranking, &s);
    return close_search(&s);
}

/* With jumps of any size if `largest` is 0. */
static bool try_barrier(pb_potential *barrier, pb_outline *o, unsigned verdicts,
                        const bool *is_safe, slong largest)
{
    search s;
    if (!open_search(&s, o, BARRIER, is_safe))
        return close_search(&s);
    for (size_t i = 0; i < o->scores.count; i++)
        if (o->scores.items[i].verdict & verdicts)
            demand_natural(&s, o->scores.items[i].location, o->scores.items[i].guards);
    if (verdicts & PB_DISCARDED)
        demand_natural(&s, PB_AT_DISCARD, (pb_segment){0});
    for (uint32_t outcome = 0; largest && outcome < o->outcomes.count; outcome++) {
        demand_bound(&s, 1, s.first_jump + outcome, largest);
        demand_bound(&s, -1, s.first_jump + outcome, largest);
    }
    uint32_t start = s.first_column[PB_AT_ENTRY];
    demand_bound(&s, 1, start, -LOWEST_START);
    if (pb_lp_solve(&s.prover.lp, largest ? start : PB_CONSTANT_COLUMN) == PB_LP_SOLVED)
        read_potential(barrier, &s);
    return close_search(&s);
}

static double exponent_at_start(const pb_potential *barrier, pb_outline *o)
{
    return fmpq_get_d(&barrier->rate) *
           fmpq_get_d(pb_poly_offset(pb_outline_polys(o), barrier->functions[PB_AT_ENTRY]));
}

static bool *find_safe_locations(pb_outline *o, unsigned verdicts)
{
    pb_poly_table *t = pb_outline_polys(o);
    bool *is_safe = PB_NEW(bool, o->locations.count, t->ctx);
    if (!is_safe)
        return NULL;
    for (size_t at = 0; at < o->locations.count; at++)
        is_safe[at] = at != PB_AT_DISCARD || !(verdicts & PB_DISCARDED);
    pb_prover prover = pb_prover_empty(t);
    for (const pb_score *score = o->scores.items; score < o->scores.items + o->scores.count;
         score++) {
        pb_assume_only(&prover, o, score->guards);
        if (score->verdict & verdicts && !pb_prover_is_contradictory(&prover))
            is_safe[score->location] = false;
    }
    pb_prover_clear(&prover);
    for (bool spread = true; spread && pb_spend(t->ctx, o->arcs.count);) {
        spread = false;
        for (const pb_arc *arc = o->arcs.items + o->arcs.count; arc-- > o->arcs.items;) {
            bool spreads = !arc->is_impossible && is_safe[arc->source] && !is_safe[arc->target];
            is_safe[arc->source] &= !spreads;
            spread |= spreads;
        }
    }
    return is_safe;
}

/* Small jumps allow a high rate, and large ones a low start. */
bool pb_find_barrier(pb_potential *barrier, pb_outline *o, unsigned verdicts)
{
    enum { TRIES_AFTER_BEST = 2 };
    pb_context *ctx = pb_outline_polys(o)->ctx;
    bool *is_safe = find_safe_locations(o, verdicts), has_bounded = false;
    bool ok = !pb_failed(ctx) && try_barrier(barrier, o, verdicts, is_safe, 0);
    int misses = barrier->functions ? 0 : TRIES_AFTER_BEST;
    for (slong largest = JUMP_FACTOR; ok && largest <= LARGEST_JUMP && misses < TRIES_AFTER_BEST;
         largest *= JUMP_FACTOR) {
        pb_potential other = {0};
        ok = try_barrier(&other, o, verdicts, is_safe, largest);
        bool is_better = ok && other.functions &&
                         (!has_bounded || exponent_at_start(&other, o) <
                                              PB_MIN(exponent_at_start(barrier, o), 0) - 1);
        misses = is_better ? 0 : misses + has_bounded;
        has_bounded |= is_better;
        pb_potential_clear(is_better ? barrier : &other, ctx);
        if (is_better)
            *barrier = other;
    }
    barrier->is_safe = is_safe;
    return ok;
}

bool pb_prove_slow(bool *is_slow, pb_outline *o)
{
    search s;
    *is_slow = false;
    if (open_search(&s, o, SLOWNESS, NULL)) {
        demand_bound(&s, -1, s.first_column[PB_AT_ENTRY], -1);
        *is_slow = pb_lp_solve(&s.prover.lp, PB_CONSTANT_COLUMN) == PB_LP_SOLVED;
    }
    return close_search(&s);
}

/* The potential with the multiple of what the accumulators have got rises by 1 with every step, and
 * ends at no more than the multiple of the value. */
bool pb_prove_value_counts_steps(bool *counts_steps, pb_outline *o)
{
    search s;
    pb_poly values[PB_VARIABLES];
    *counts_steps = false;
    if (!open_search(&s, o, COUNTING, NULL) || !o->locations.items[PB_AT_DISCARD].is_impossible)
        return close_search(&s);
    uint32_t multiple = pb_lp_column(&s.prover.lp, PB_ANY_SIGN);
    for (const pb_arc *arc = o->arcs.items; arc < o->arcs.items + o->arcs.count; arc++) {
        if (arc->is_impossible || arc->source == PB_AT_ENTRY)
            continue;
        pb_assume_arc(&s.prover, o, arc);
        pb_arc_values(values, o, arc);
        add_potential(&s, 1, arc->target, values);
        add_potential(&s, -1, arc->source, NULL);
        pb_prover_add(&s.prover, 1, multiple, pb_outline_reward(o, arc).value);
        pb_prover_add(&s.prover, -1, multiple, pb_poly_variable(s.polys, PB_REWARD));
        pb_prover_add(&s.prover, -1, PB_CONSTANT_COLUMN, s.one);
        pb_prover_demand(&s.prover);
    }
    bool counts_all = true;
    for (const pb_score *score = o->scores.items; score < o->scores.items + o->scores.count;
         score++) {
        counts_all &= score->verdict == PB_SCORED;
        pb_assume_only(&s.prover, o, score->guards);
        pb_prover_add(&s.prover, 1, multiple, score->value.value);
        add_potential(&s, -1, score->location, NULL);
        pb_prover_demand(&s.prover);
    }
    *counts_steps = counts_all && pb_lp_solve(&s.prover.lp, PB_CONSTANT_COLUMN) == PB_LP_SOLVED;
    return close_search(&s);
}
