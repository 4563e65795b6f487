#include "endless/sweep.h"

#include <float.h>
#include <stdlib.h>

enum {
    WORK_SHARE = 25,
    SEARCH_SHARE = 160,
    MOST_DIE_STATES = 1 << 18,
    HIGHEST_FACE = 1 << 20,
    GUARD_BITS = 24,
    PRODUCT_STEPS = 20,
    /* By Hölder's inequality, runs of chance d add to the mean of a square at most d^(3/4) times
     * the square of the value's norm for this power. */
    NORM = 8,
};

typedef struct {
    slong value;
    arb_struct chance;
} face;

/* The chances of the sums from `first` on. Only those from `low` to `high` may be other than 0. */
typedef struct {
    arb_ptr chances;
    slong first, length, low, high;
} sum_law;

typedef struct {
    pb_pool_sweep *sweep;
    pb_pool_reading reading;
    slong bits;
    PB_VECTOR(face) faces;             /* rising */
    arb_t doubt;                       /* at least the chance that some die shows none of them */
    size_t depth;                      /* of the lowest roll with a weight */
    sum_law laws[PB_LARGEST_POOL + 1]; /* by the dice placed; at `depth`, of all */
    double claimed;
    pb_context *ctx;
} sweeper;

bool pb_pool_sweep_init(pb_pool_sweep *s, const pb_run *run, pb_limits limits, pb_context *ctx)
{
    *s = (pb_pool_sweep){.limits = limits, .ctx = ctx};
    return pb_pool_shape_init(&s->shape, run, ctx) &&
           (!s->shape.size ||
            pb_bracket_init(&s->die, &s->shape.die, limits.work / SEARCH_SHARE, ctx));
}

void pb_pool_sweep_clear(pb_pool_sweep *s)
{
    if (s->die.ctx)
        pb_bracket_clear(&s->die);
    pb_pool_shape_clear(&s->shape, s->ctx);
}

static bool give_up(const sweeper *w)
{
    return PB_FAIL(w->ctx, PB_LIMIT_SIZE, "the pool cannot be swept");
}

/* Of the question's value, as an exponent of 2. The sum is at most its weights' total times the
 * sizes of all rolls together. */
static bool bound_norm(slong *exponent, sweeper *w, const pb_open_question *of_die)
{
    pb_remainder *r = &w->sweep->die.remainder;
    const pb_poly_table *t = &w->reading.symbolic.path.polys;
    const char *obstacle;
    if (!pb_remainder_ask(&obstacle, r, of_die) || (obstacle && !give_up(w)) ||
        !pb_remainder_locate(r, pb_keys_get(&w->sweep->die.prefix.keys, 0)) ||
        !pb_remainder_bound_size(exponent, r, NORM))
        return false;
    ulong total = 1, largest = 0;
    for (size_t i = 0; i < w->sweep->shape.size; i++)
        total += (ulong)FLINT_ABS(w->reading.weights[i]) * w->sweep->shape.size;
    for (size_t i = 0; i < w->reading.cases.count; i++) {
        pb_poly_terms terms = pb_terms_of(t, w->reading.cases.items[i].value);
        for (size_t k = 0; k < terms.count; k++)
            largest = PB_MAX(largest, fmpz_bits(&terms.items[k].coefficient.num));
    }
    *exponent += (slong)(FLINT_BIT_COUNT(total) + largest);
    return true;
}

static bool explore_die(sweeper *w, slong bits)
{
    pb_bracket *die = &w->sweep->die;
    for (size_t before = SIZE_MAX;;
         before = die->prefix.explored, pb_bracket_grow(die, (double)bits, MOST_DIE_STATES)) {
        if (!pb_bracket_find_chance(w->doubt, die, PB_NO_STATE, w->bits))
            return false;
        arb_mul_ui(w->doubt, w->doubt, w->sweep->shape.size, w->bits);
        bool has_trap = pb_engine_structure(die->engine)->may_never_end;
        mag_t size;
        mag_init(size);
        arb_get_mag(size, w->doubt);
        bool is_small = mag_cmp_2exp_si(size, -bits) <= 0;
        mag_clear(size);
        if (has_trap || is_small || die->prefix.explored == before)
            return (is_small && !has_trap) || give_up(w);
    }
}

static int compare_faces(const void *left, const void *right)
{
    slong a = ((const face *)left)->value, b = ((const face *)right)->value;
    return (a > b) - (a < b);
}

static bool list_faces(sweeper *w, const pb_open_question *of_die)
{
    pb_bracket *die = &w->sweep->die;
    fmpq value = {0, 1};
    pb_run_verdict verdict;
    bool ok = true;
    for (pb_state state = 0; ok && state < die->prefix.states.count; state++) {
        if (die->prefix.states.items[state].progress != PB_HAS_ENDED)
            continue;
        ok =
            pb_prefix_score(&verdict, &value, &die->prefix, of_die, state) &&
            ((fmpz_is_one(&value.den) && fmpz_cmpabs(&value.num, &(fmpz){HIGHEST_FACE}) <= 0) ||
             give_up(w)) &&
            PB_PUSH(w->faces, ((face){.value = value.num}), w->ctx) &&
            pb_bracket_find_chance(&w->faces.items[w->faces.count - 1].chance, die, state, w->bits);
    }
    fmpq_clear(&value);
    /* A die whose result is no number is for the explorer to judge. */
    if (pb_recover(w->ctx, PB_BAD_MODEL) || !ok || !w->faces.count)
        return give_up(w);
    qsort(w->faces.items, w->faces.count, sizeof(face), compare_faces);
    return true;
}

static bool make_laws(sweeper *w)
{
    slong least = w->faces.items->value, most = w->faces.items[w->faces.count - 1].value;
    slong first = 0, last = 0;
    for (size_t placed = 0; placed <= w->depth; placed++) {
        double bytes = (double)(last - first + 1) * (sizeof(arb_struct) + (double)w->bits / 8);
        if (!pb_expect_work(w->ctx, bytes, "a sweep") || !pb_claim_memory(bytes, "a sweep", w->ctx))
            return false;
        w->claimed += bytes;
        w->laws[placed] =
            (sum_law){_arb_vec_init(last - first + 1), first, last - first + 1, WORD_MAX, WORD_MIN};
        slong weight = placed < w->depth ? w->reading.weights[placed] : 0;
        first += PB_MIN(weight * least, weight * most);
        last += PB_MAX(weight * least, weight * most);
    }
    arb_one(w->laws->chances);
    w->laws->low = w->laws->high = 0;
    return true;
}

static bool add_shifted(sweeper *w, sum_law *to, const sum_law *from, slong shift,
                        const arb_t factor)
{
    for (slong sum = from->low; sum <= from->high; sum++)
        arb_addmul(to->chances + (sum + shift - to->first), from->chances + (sum - from->first),
                   factor, w->bits);
    to->low = PB_MIN(to->low, from->low + shift);
    to->high = PB_MAX(to->high, from->high + shift);
    return pb_spend(w->ctx, PRODUCT_STEPS * (uint64_t)(from->high - from->low + 1) *
                                (uint64_t)(w->bits / FLINT_BITS + 1));
}

/* Some of the dice that are left show the face. Once all weights are used, the others only have to
 * be lower, which each is with the chance `below`. */
static bool place_dice(sweeper *w, size_t placed, const face *shown, const arb_t below)
{
    ulong left = w->sweep->shape.size - placed;
    arb_ptr factor = _arb_vec_init(3), part = factor + 1, rest = factor + 2;
    slong shift = 0;
    bool ok = true;
    arb_one(factor);
    for (ulong count = 1; ok && count <= left; count++) {
        arb_mul(factor, factor, &shown->chance, w->bits);
        arb_mul_ui(factor, factor, left - count + 1, w->bits);
        arb_div_ui(factor, factor, count, w->bits);
        shift += w->reading.weights[placed + count - 1] * shown->value;
        if (placed + count < w->depth) {
            ok = add_shifted(w, &w->laws[placed + count], &w->laws[placed], shift, factor);
            continue;
        }
        arb_pow_ui(part, below, left - count, w->bits);
        arb_addmul(rest, part, factor, w->bits);
    }
    ok = ok && add_shifted(w, &w->laws[w->depth], &w->laws[placed], shift, rest);
    _arb_vec_clear(factor, 3);
    return ok;
}

static bool sweep_faces(sweeper *w)
{
    slong count = (slong)w->faces.count;
    arb_ptr below = _arb_vec_init(count);
    bool ok = true;
    for (slong i = 1; i < count; i++)
        arb_add(below + i, below + i - 1, &w->faces.items[i - 1].chance, w->bits);
    for (slong i = count; ok && i-- > 0;)
        for (size_t placed = w->depth; ok && placed-- > 0;)
            ok = w->laws[placed].low > w->laws[placed].high ||
                 place_dice(w, placed, &w->faces.items[i], below + i);
    _arb_vec_clear(below, count);
    return ok;
}

/* The guards are of integers, so just one case has a sum that some rolls make. */
static const pb_pool_case *find_case(fmpq_t value, const sweeper *w, slong sum)
{
    const pb_pool_reading *r = &w->reading;
    const fmpq variables[] = {{0, 1}, [PB_REWARD] = {sum, 1}};
    for (const pb_pool_case *c = r->cases.items; c < r->cases.items + r->cases.count; c++) {
        bool holds = true;
        for (size_t i = 0; holds && i < c->guard_count; i++) {
            pb_poly_evaluate(value, &r->symbolic.path.polys, r->guards.items[c->first_guard + i],
                             variables);
            holds = fmpq_sgn(value) >= 0;
        }
        if (holds) {
            pb_poly_evaluate(value, &r->symbolic.path.polys, c->value, variables);
            return c;
        }
    }
    return NULL;
}

/* Of the value to the powers 0, 1 and 2, over the runs that count. */
static bool sum_moments(arb_ptr moments, sweeper *w, bool is_probability)
{
    const sum_law *law = &w->laws[w->depth];
    arb_ptr part = _arb_vec_init(2), number = part + 1;
    fmpq value = {0, 1};
    bool ok = true;
    for (slong sum = law->low; ok && sum <= law->high; sum++) {
        arb_set(part, law->chances + (sum - law->first));
        const pb_pool_case *c = arb_is_zero(part) ? NULL : find_case(&value, w, sum);
        ok = (c || arb_is_zero(part) || give_up(w)) &&
             pb_spend(w->ctx, PRODUCT_STEPS * w->reading.guards.count);
        if (c && is_probability)
            fmpq_set_si(&value, c->verdict == PB_SCORED, 1);
        arb_set_fmpq(number, &value, w->bits);
        for (slong power = 0; c && c->verdict != PB_LEFT_OUT && power < 3; power++) {
            arb_add(moments + power, moments + power, part, w->bits);
            arb_mul(part, part, number, w->bits);
        }
    }
    fmpq_clear(&value);
    _arb_vec_clear(part, 2);
    return ok;
}

static bool enclose(arb_t ball, sweeper *w, const pb_open_question *question, slong bits)
{
    const pb_open_question of_die = {&w->sweep->shape.die_query, PB_EXPECTATION, {0}};
    bool is_probability = question->statistic == PB_PROBABILITY;
    slong norm = 0, powers = question->statistic == PB_VARIANCE ? 2 : 1;
    arb_ptr moments = _arb_vec_init(3);
    bool ok = (is_probability || bound_norm(&norm, w, &of_die)) &&
              explore_die(w, is_probability ? bits : (bits + powers * norm) * 4 / 3 + 1) &&
              list_faces(w, &of_die) && make_laws(w) && sweep_faces(w) &&
              sum_moments(moments, w, is_probability);
    arb_add_error(moments, w->doubt);
    if (!question->code->given)
        arb_one(moments);
    mag_t error;
    mag_init(error);
    arb_get_mag(error, w->doubt);
    if (!is_probability) {
        mag_pow_ui(error, error, 3);
        mag_root(error, error, 4);
    }
    for (slong power = 1; power <= 2; power++) {
        mag_mul_2exp_si(error, error, norm);
        arb_add_error_mag(moments + power, error);
        arb_div(moments + power, moments + power, moments, w->bits);
    }
    arb_submul(moments + 2, moments + 1, moments + 1, w->bits);
    if (ok)
        arb_swap(ball, moments + powers);
    mag_clear(error);
    _arb_vec_clear(moments, 3);
    return ok;
}

bool pb_pool_sweep_enclose(bool *is_enclosed, arb_t ball, pb_pool_sweep *s,
                           const pb_open_question *question, slong bits, bool in_floats)
{
    *is_enclosed = false;
    if (!s->shape.size)
        return true;
    sweeper w = {s, .bits = in_floats ? DBL_MANT_DIG : bits + GUARD_BITS, .depth = 1,
                 .ctx = s->ctx};
    pb_limits outer = pb_narrow_limits(s->ctx, UINT64_MAX, s->limits.work / WORK_SHARE);
    arb_init(w.doubt);
    s->die.uses_floats = in_floats;
    if (pb_pool_reading_init(&w.reading, &s->shape, question, s->ctx) && w.reading.is_found) {
        for (size_t i = 0; i < s->shape.size; i++)
            w.depth = w.reading.weights[i] ? i + 1 : w.depth;
        *is_enclosed = enclose(ball, &w, question, bits);
    }
    for (size_t i = 0; i <= w.depth && w.laws[i].chances; i++)
        _arb_vec_clear(w.laws[i].chances, w.laws[i].length);
    for (size_t i = 0; i < w.faces.count; i++)
        arb_clear(&w.faces.items[i].chance);
    pb_free(w.faces.items, s->ctx);
    pb_release_memory(w.claimed, s->ctx);
    arb_clear(w.doubt);
    pb_pool_reading_clear(&w.reading);
    /* A limit may have left the die's prefix half made. */
    s->shape.size = pb_failed(s->ctx) ? 0 : s->shape.size;
    return pb_widen_limits(outer, s->ctx);
}
