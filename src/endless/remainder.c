#include "endless/remainder.h"

enum { LOWEST_EXPONENT = -(1 << 28), EVALUATION_STEPS = 100 };

/* Few locations make a small linear program. A cap gives each side of 0 a potential of its own. */
static const struct {
    size_t locations;
    int64_t cap;
} FINENESS[] = {{48, 0}, {128, 1}, {512, 0}, {512, 8}};

void pb_remainder_init(pb_remainder *r, const pb_run *run, uint64_t work, pb_context *ctx)
{
    *r = (pb_remainder){run, work, .values = _fmpq_vec_init(PB_FIRST_ATOM), .ctx = ctx};
}

static void drop_barriers(pb_remainder *r)
{
    for (size_t i = 0; i < PB_COUNT(r->barriers); i++)
        pb_potential_clear(&r->barriers[i], r->ctx);
}

static void drop_outline(pb_remainder *r)
{
    drop_barriers(r);
    pb_potential_clear(&r->ranking, r->ctx);
    if (r->has_outline)
        pb_outline_clear(&r->outline);
    r->has_outline = false;
}

void pb_remainder_clear(pb_remainder *r)
{
    drop_outline(r);
    _fmpq_vec_clear(r->values, PB_FIRST_ATOM);
}

/* Builds the outline with its invariants, unless that is done, and looks for a ranking. */
static bool complete(pb_remainder *r)
{
    pb_outline *o = &r->outline;
    if (o->is_built)
        return true;
    drop_barriers(r);
    pb_potential_clear(&r->ranking, r->ctx);
    if (!pb_outline_build(o) || !pb_find_invariants(o))
        return o->is_built = false;
    pb_limits outer = pb_narrow_limits(r->ctx, UINT64_MAX, r->work);
    if (!pb_find_ranking(&r->ranking, o))
        pb_potential_clear(&r->ranking, r->ctx);
    return pb_widen_limits(outer, r->ctx);
}

static bool try_fineness(pb_remainder *r, size_t number)
{
    pb_outline *o = &r->outline;
    pb_limits outer = pb_narrow_limits(r->ctx, UINT64_MAX, r->work);
    drop_outline(r);
    r->has_outline = true;
    bool ok = pb_outline_init(o, r->run, PB_PATH_SPLIT, r->ctx);
    o->most_locations = FINENESS[number].locations;
    o->classes.steering_cap = FINENESS[number].cap;
    if (!ok || !complete(r))
        drop_outline(r);
    else if (!r->ranking.functions && !r->is_slow)
        pb_prove_slow(&r->is_slow, o);
    return pb_widen_limits(outer, r->ctx);
}

/* Keeps the first outline that tells whether the steps have a finite mean, or else the coarsest. */
static bool search(pb_remainder *r)
{
    size_t coarsest = SIZE_MAX;
    if (r->has_searched)
        return true;
    r->has_searched = true;
    for (size_t number = 0; number < PB_COUNT(FINENESS); number++) {
        if (!try_fineness(r, number))
            return false;
        if (r->ranking.functions || r->is_slow)
            return true;
        coarsest = r->has_outline ? PB_MIN(coarsest, number) : coarsest;
    }
    return coarsest == SIZE_MAX || try_fineness(r, coarsest);
}

bool pb_remainder_excludes_errors(bool *are_excluded, pb_remainder *r, bool of_any_kind)
{
    const pb_outline *o = &r->outline;
    if (!search(r))
        return false;
    *are_excluded = r->has_outline;
    for (size_t i = 0; r->has_outline && i < o->arcs.count; i++) {
        const pb_arc *arc = &o->arcs.items[i];
        *are_excluded &= arc->is_impossible ||
                         !(of_any_kind ? arc->target == PB_AT_FAULT : arc->fails_assertion);
    }
    return true;
}

/* Within an attempt. If the question leaves no outline, the next one searches anew. */
static bool ask_outline(pb_remainder *r, const pb_open_question *question, pb_path_mode mode)
{
    pb_outline *o = &r->outline;
    bool ok = r->has_outline && pb_outline_ask(o, question, mode);
    while (ok && !o->is_built)
        ok = complete(r) && pb_outline_ask(o, question, mode);
    if (!ok && r->has_outline) {
        drop_outline(r);
        r->has_searched = false;
    }
    return ok;
}

/* For a process with no ranking. */
static bool refute(pb_remainder *r, const pb_open_question *question)
{
    pb_outline *o = &r->outline;
    pb_potential *ending = &r->barriers[PB_ANY_VERDICT];
    bool counts_steps = false;
    if (!r->is_slow)
        return true;
    if (!pb_find_barrier(ending, o, PB_ANY_VERDICT))
        return false;
    bool may_escape = ending->is_safe[PB_AT_ENTRY] ||
                      (ending->functions &&
                       fmpq_sgn(pb_poly_offset(pb_outline_polys(o), *ending->functions)) < 0);
    if (may_escape && o->locations.items[PB_AT_FAULT].is_impossible)
        return pb_question_refuse_unending(r->run, question, r->ctx);
    return pb_prove_value_counts_steps(&counts_steps, o) &&
           (!counts_steps ||
            pb_question_refuse(r->run, question, PB_NO_ANSWER,
                               "this has no finite mean: it grows with the length of the run, "
                               "and the mean of that is infinite",
                               r->ctx));
}

bool pb_remainder_ask(const char **obstacle, pb_remainder *r, const pb_open_question *question)
{
    drop_barriers(r);
    r->growth = (pb_growth){0};
    *obstacle = NULL;
    if (question->statistic == PB_PROBABILITY)
        return true;
    if (!search(r))
        return false;
    pb_limits outer = pb_narrow_limits(r->ctx, UINT64_MAX, r->work);
    bool has_outline = r->has_outline, is_asked = ask_outline(r, question, PB_PATH_BOUNDED);
    if (is_asked &&
        !(r->ranking.functions ? pb_find_growth(&r->growth, &r->outline) : refute(r, question)))
        r->growth = (pb_growth){0};
    drop_barriers(r);
    *obstacle = r->growth.exists ? NULL
                : r->is_slow     ? "the length of the run has an infinite mean"
                : !has_outline   ? "the process does more with its unbounded values than add, "
                                   "scale and compare them"
                : is_asked && !r->ranking.functions
                    ? "no linear function of the variables drifts towards the end"
                    : "the value may grow faster than any power of the run's length";
    return pb_widen_limits(outer, r->ctx);
}

static bool find_barrier(pb_remainder *r, unsigned verdicts)
{
    pb_potential *barrier = &r->barriers[verdicts];
    if (barrier->is_safe || pb_find_barrier(barrier, &r->outline, verdicts))
        return true;
    pb_potential_clear(barrier, r->ctx);
    return false;
}

bool pb_remainder_find_barriers(pb_remainder *r, const pb_open_question *question,
                                const unsigned *sets, size_t count)
{
    if (!search(r))
        return false;
    pb_limits outer = pb_narrow_limits(r->ctx, UINT64_MAX, r->work);
    bool ok = ask_outline(r, question, PB_PATH_SPLIT);
    for (size_t i = 0; ok && i < count; i++)
        ok = !sets[i] || (find_barrier(r, sets[i]) &&
                          (!r->ranking.functions || find_barrier(r, PB_ANY_VERDICT - sets[i])));
    return pb_widen_limits(outer, r->ctx);
}

static void evaluate(fmpq_t value, pb_remainder *r, pb_poly x)
{
    pb_poly_table *t = pb_outline_polys(&r->outline);
    pb_poly_evaluate(value, t, x, r->values);
    r->outline.classes.symbolic.machine.calc.steps += EVALUATION_STEPS;
}

/* Every state that a run reaches has a location whose facts it meets. That is checked all the same.
 */
bool pb_remainder_locate(pb_remainder *r, pb_key state)
{
    const pb_outline *o = &r->outline;
    r->location = PB_NO_STATE;
    if (!r->has_outline || pb_unpack_word(&(const uint8_t *){state.bytes}) < PB_FIRST_PLACE)
        return true;
    if (!pb_outline_locate(&r->location, r->values, &r->outline, state))
        return false;
    const pb_location *location =
        r->location == PB_NO_STATE ? NULL : &o->locations.items[r->location];
    bool is_covered = location && !location->is_impossible;
    fmpq value = {0, 1};
    for (size_t i = 0; is_covered && i < location->facts.count; i++) {
        evaluate(&value, r, o->guards.items[location->facts.first + i]);
        is_covered = fmpq_sgn(&value) >= 0;
    }
    fmpq_clear(&value);
    return is_covered || PB_FAIL(r->ctx, PB_INTERNAL, "a state lies outside the process's outline");
}

slong pb_remainder_bound_chance(pb_remainder *r, unsigned verdicts)
{
    static const fmpq below_log2_e = {36, 25};
    const pb_potential *barrier = &r->barriers[verdicts];
    if (r->location == PB_NO_STATE || !barrier->is_safe)
        return 0;
    if (barrier->is_safe[r->location] || !barrier->functions)
        return barrier->is_safe[r->location] ? PB_NO_CHANCE : 0;
    fmpq power = {0, 1};
    fmpz whole = 0;
    evaluate(&power, r, barrier->functions[r->location]);
    fmpq_mul(&power, &power, &barrier->rate);
    fmpq_mul(&power, &power, &below_log2_e);
    fmpz_cdiv_q(&whole, &power.num, &power.den);
    slong exponent = fmpz_sgn(&whole) > 0                       ? 0
                     : fmpz_cmp_si(&whole, LOWEST_EXPONENT) < 0 ? LOWEST_EXPONENT
                                                                : whole;
    fmpq_clear(&power);
    fmpz_clear(&whole);
    return exponent;
}

slong pb_remainder_bound_failure(pb_remainder *r, unsigned verdicts)
{
    return r->ranking.functions ? pb_remainder_bound_chance(r, PB_ANY_VERDICT - verdicts) : 0;
}

/* For t steps, exp(rate * (t / 2 - potential)) has a mean of at most 1. So the p-th root of the
 * mean of t^p is at most 2 * (potential + p / rate), where p is the power times the degree. */
bool pb_remainder_bound_size(slong *exponent, pb_remainder *r, slong power)
{
    if (r->location == PB_NO_STATE)
        return PB_FAIL(r->ctx, PB_INTERNAL, "a process with a ranking has a run that never ends");
    const pb_variable_set *variables = &r->outline.locations.items[r->location].variables;
    fmpq size = {0, 1}, part = {power * r->growth.degree, 1};
    evaluate(&size, r, r->ranking.functions[r->location]);
    fmpq_div(&part, &part, &r->ranking.rate);
    fmpq_add(&size, &size, &part);
    fmpq_mul_2exp(&size, &size, 1);
    for (unsigned v = PB_FIRST_VARIABLE; v < PB_FIRST_ATOM; v++)
        if (pb_set_has(variables, v))
            (fmpq_sgn(&r->values[v]) < 0 ? fmpq_sub : fmpq_add)(&size, &size, &r->values[v]);
    fmpz whole = 0;
    fmpz_cdiv_q(&whole, &size.num, &size.den);
    *exponent = r->growth.bits + r->growth.degree * (slong)fmpz_bits(&whole);
    fmpq_clear(&size);
    fmpq_clear(&part);
    fmpz_clear(&whole);
    return true;
}
