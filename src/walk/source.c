/* What an enclosure's run has dropped is 1 less all that has ended. Those runs end too, so they add
 * at most their probability times the largest score. */
#include "walk/source.h"

#include "endless/endless.h"
#include "endless/walker.h"
#include "number/scalar_source.h"
#include "walk/jumps.h"

enum { LATTICE_WORK = 6000000, KEPT_RESULTS = 4, SCORE_STEPS = 30 };

/* A question's quantities are the sums of these powers of its score, over the runs that count. */
enum { COUNTED, MEAN, SQUARE, POWERS };

typedef struct {
    pb_segment scores[PB_MOST_STATIONS];
    pb_poly factors[PB_MOST_GAINS]; /* constants */
    bool has_factors, is_probability;
    pb_poly bound; /* a constant, at least 1: of a score, with the mean gains that are left */
} question;

struct pb_walk {
    pb_scalar_run_fn *run; /* first, for scalar_source.h */
    pb_lattice lattice;
    bool discards;

    pb_keys keys; /* of the questions */
    PB_VECTOR(question) questions;
    PB_VECTOR(pb_score) scores;
    pb_poly_list guards;
    fmpq values[PB_FIRST_ATOM]; /* by variable; all are small */

    pb_walk_result results[KEPT_RESULTS];
    size_t run_count;
    ulong spare_bits;           /* of the largest sum that a dropped run could add to */
    const pb_walk_result *last; /* that was used */
};

static pb_poly_table *polys_of(pb_walk *w)
{
    return pb_outline_polys(&w->lattice.outline);
}

static bool decline(const pb_walk *w)
{
    return !pb_failed(w->lattice.ctx) &&
           PB_FAIL(w->lattice.ctx, PB_LIMIT_SIZE, "a walk has no answer to this query");
}

static bool keep_score(question *q, pb_walk *w, pb_score score)
{
    const pb_outline *o = &w->lattice.outline;
    const pb_poly *guards = o->guards.items;
    uint32_t first = score.guards.first;
    score.guards.first = (uint32_t)w->guards.count;
    bool ok = !score.value.has_atoms && PB_PUSH(w->scores, score, w->lattice.ctx);
    for (size_t i = 0; ok && i < score.guards.count; i++)
        ok = !pb_path_has_atoms(&o->classes.symbolic.path, guards[first + i]) &&
             PB_PUSH(w->guards, guards[first + i], w->lattice.ctx);
    fmpq size = {0, 1};
    pb_poly_evaluate(&size, polys_of(w), score.value.majorant, w->values);
    q->bound = pb_poly_add(polys_of(w), q->bound, pb_poly_constant(polys_of(w), &size));
    fmpq_clear(&size);
    return ok;
}

static bool keep_scores(question *q, pb_walk *w)
{
    const pb_lattice *l = &w->lattice;
    for (size_t i = 0; i < l->axis_count; i++)
        w->values[l->variables[i]].num = (slong)l->extent;
    q->bound = pb_poly_integer(polys_of(w), 1);
    bool ok = true;
    for (size_t station = 0; station < l->station_count; station++) {
        q->scores[station].first = (uint32_t)w->scores.count;
        for (size_t i = 0; ok && i < l->outline.scores.count; i++)
            ok = l->outline.scores.items[i].location != l->stations[station].location ||
                 keep_score(q, w, l->outline.scores.items[i]);
        q->scores[station].count = (uint32_t)w->scores.count - q->scores[station].first;
    }
    return ok;
}

static bool keep_factors(question *q, pb_walk *w)
{
    const pb_lattice *l = &w->lattice;
    pb_poly_table *t = polys_of(w);
    for (size_t i = 0; i < l->outline.factors.count; i++) {
        const pb_gain *factor = &l->outline.factors.items[i];
        if (!pb_poly_is_constant(t, factor->amount))
            return false;
        for (size_t k = 0; k < l->gain_count; k++)
            if (l->cells[k] == factor->cell)
                q->factors[k] = pb_poly_add(t, q->factors[k], factor->amount);
    }
    fmpq turns = {0, 1};
    fmpz_set_d(&turns.num, l->most_turns);
    for (size_t i = 0; i < l->effects.count; i++) {
        pb_poly gain = 0;
        for (size_t k = 0; k < l->gain_count; k++)
            gain = pb_poly_add(t, gain,
                               pb_poly_multiply(t, q->factors[k], l->effects.items[i].gains[k]));
        q->has_factors |= gain != 0;
        q->bound = pb_poly_combine(t, q->bound, &turns, pb_poly_absolute(t, gain));
    }
    fmpq_clear(&turns);
    return true;
}

/* A run has the mean of each gain, but not how that goes with the ending. */
static bool add_question(pb_walk *w, const pb_open_question *asked)
{
    pb_outline *o = &w->lattice.outline;
    question made = {.is_probability = asked->statistic == PB_PROBABILITY};
    if (!PB_PUSH(w->questions, made, w->lattice.ctx))
        return false;
    question *q = &w->questions.items[w->questions.count - 1];
    bool ok =
        pb_outline_ask(o, asked, PB_PATH_SPLIT) && o->is_built && !o->has_faulty_score &&
        keep_scores(q, w) && keep_factors(q, w) &&
        !(q->has_factors && (asked->statistic == PB_VARIANCE || asked->code->given || w->discards));
    if (!ok || pb_failed(w->lattice.ctx)) {
        pb_give_up(w->lattice.ctx);
        return decline(w);
    }
    const fmpq *bound = pb_lattice_constant(&w->lattice, q->bound);
    ulong bits = fmpz_bits(&bound->num) - fmpz_bits(&bound->den);
    w->spare_bits = PB_MAX(w->spare_bits, asked->statistic == PB_VARIANCE ? 2 * bits : bits);
    return true;
}

static bool find_question(uint32_t *number, pb_walk *w, pb_machine *output,
                          const pb_query_code *code)
{
    const pb_run *run = w->lattice.outline.run;
    pb_query_description query = {run->program, code, output->registers, &output->calc};
    pb_bytes bytes = {0};
    bool ok = pb_question_pack(&bytes, run, &query);
    pb_key key = {bytes.items, bytes.count};
    ok = ok && pb_keys_intern(number, &w->keys, key, pb_key_hash(key), w->lattice.ctx);
    if (ok && *number == w->questions.count) {
        pb_open_question asked = pb_question_unpack(run->program, key);
        ok = add_question(w, &asked);
    }
    pb_free(bytes.items, w->lattice.ctx);
    return ok;
}

static bool ask(pb_term *term, void *self, pb_machine *output, const pb_query_code *code)
{
    pb_walk *w = self;
    pb_context *ctx = w->lattice.ctx;
    pb_formula *f = output->calc.formula;
    bool is_variance = pb_query_statistic(code) == PB_VARIANCE;
    pb_term sums[POWERS], zero;
    uint32_t number;
    int order = 0;
    bool ok = find_question(&number, w, output, code);
    for (size_t k = 0; ok && k < POWERS; k++)
        ok = pb_formula_quantity(&sums[k], f, (size_t)POWERS * number + k, ctx);
    if (ok && (code->given || w->discards))
        ok = pb_formula_constant(&zero, f, &(fmpq){0, 1}, ctx) &&
             pb_formula_compare(&order, f, sums[COUNTED], zero, ctx) && (order || decline(w)) &&
             pb_formula_combine(&sums[MEAN], f, PB_DIVIDE, sums[MEAN], sums[COUNTED], ctx) &&
             pb_formula_combine(&sums[SQUARE], f, PB_DIVIDE, sums[SQUARE], sums[COUNTED], ctx);
    if (ok && !is_variance)
        *term = sums[MEAN];
    return ok && (!is_variance ||
                  (pb_formula_combine(term, f, PB_MULTIPLY, sums[MEAN], sums[MEAN], ctx) &&
                   pb_formula_combine(term, f, PB_SUBTRACT, sums[SQUARE], *term, ctx)));
}

pb_asker pb_walk_asker(pb_walk *walk)
{
    return (pb_asker){.statistic = ask, .self = walk};
}

/* Sums for one question. */
typedef struct {
    pb_walk *walk;
    const question *question;
    pb_matrix sums;
    pb_arithmetic *arithmetic;
    pb_scalar_room factor, product;
    fmpq value;
} summing;

static bool add_multiple(summing *s, size_t power, const void *mass, const fmpq *factor)
{
    pb_arithmetic *a = s->arithmetic;
    pb_context *ctx = s->walk->lattice.ctx;
    void *sum = pb_matrix_item(s->sums, power, a);
    if (fmpq_is_zero(factor) || fmpq_is_one(factor))
        return fmpq_is_zero(factor) || a->methods->operate(sum, PB_ADD, sum, mass, a, ctx);
    return a->methods->set(&s->factor, factor, a, ctx) &&
           a->methods->operate(&s->product, PB_MULTIPLY, &s->factor, mass, a, ctx) &&
           a->methods->operate(sum, PB_ADD, sum, &s->product, a, ctx);
}

static bool holds(summing *s, pb_segment guards)
{
    pb_walk *w = s->walk;
    for (size_t i = 0; i < guards.count; i++) {
        pb_poly_evaluate(&s->value, polys_of(w), w->guards.items[guards.first + i], w->values);
        if (fmpq_sgn(&s->value) < 0)
            return false;
    }
    return true;
}

static bool add_ending(summing *s, const pb_walk_ending *ending, const void *mass)
{
    pb_walk *w = s->walk;
    pb_segment scores = s->question->scores[ending->station];
    for (size_t i = 0; i < w->lattice.axis_count; i++)
        w->values[w->lattice.variables[i]].num = ending->point.at[i];
    for (size_t i = 0; i < scores.count; i++) {
        const pb_score *score = &w->scores.items[scores.first + i];
        if (!holds(s, score->guards))
            continue;
        if (score->verdict == PB_LEFT_OUT)
            return true;
        pb_poly_evaluate(&s->value, polys_of(w), score->value.value, w->values);
        if (s->question->is_probability && score->verdict == PB_SCORED)
            fmpq_one(&s->value);
        bool ok =
            add_multiple(s, COUNTED, mass, &(fmpq){1, 1}) && add_multiple(s, MEAN, mass, &s->value);
        fmpq_mul(&s->value, &s->value, &s->value);
        return ok && add_multiple(s, SQUARE, mass, &s->value);
    }
    return PB_FAIL(w->lattice.ctx, PB_INTERNAL, "an ending of a walk has no score");
}

static bool add_up(summing *s, const pb_walk_result *r)
{
    const pb_lattice *l = &s->walk->lattice;
    pb_arithmetic *a = s->arithmetic;
    bool ok = pb_matrix_set_zero(s->sums, a, l->ctx);
    for (uint32_t station = 0; ok && station < l->station_count; station++)
        ok = l->stations[station].kind != PB_AT_END || !pb_is_sink(l, station) ||
             add_ending(s, &(pb_walk_ending){.station = station},
                        pb_matrix_item(r->totals, station, a));
    for (size_t i = 0; ok && i < r->endings.count; i++)
        ok = add_ending(s, &r->endings.items[i], pb_ending_mass(r, i));
    for (size_t k = 0; ok && k < l->gain_count; k++)
        ok = add_multiple(s, MEAN, pb_matrix_item(r->totals, l->station_count + k, a),
                          pb_lattice_constant(l, s->question->factors[k]));
    return ok;
}

static const pb_walk_result *find_result(pb_walk *w, pb_arithmetic *a)
{
    for (pb_walk_result *r = w->results; r < w->results + KEPT_RESULTS; r++)
        if (r->methods == a->methods && r->bits == a->bits &&
            fmpz_equal(&r->modulus, &a->modulus) && r->spare_bits >= w->spare_bits)
            return r;
    pb_walk_result *r = &w->results[w->run_count++ % KEPT_RESULTS];
    pb_walk_result_clear(r, w->lattice.ctx);
    if (pb_walk_run(r, &w->lattice, a, w->spare_bits))
        return r;
    pb_walk_result_clear(r, w->lattice.ctx);
    return NULL;
}

static bool run(pb_matrix results, void *self, size_t first, pb_arithmetic *a, pb_context *ctx)
{
    pb_walk *w = self;
    summing s = {w, .arithmetic = a, .value = {0, 1}};
    pb_scalars_init(&s.factor, 1, a->methods);
    pb_scalars_init(&s.product, 1, a->methods);
    w->last = find_result(w, a);
    bool ok = w->last && pb_matrix_init(&s.sums, 1, POWERS, a, ctx);
    double endings = ok ? (double)(w->last->endings.count + w->lattice.station_count) : 0;
    ok =
        ok && pb_expect_work(ctx, SCORE_STEPS * endings * (double)results.columns, "these queries");
    for (size_t i = 0; ok && i < results.columns; i++) {
        s.question = &w->questions.items[(first + i) / POWERS];
        if (!i || (first + i) % POWERS == 0)
            ok = pb_spend(ctx, (uint64_t)(POWERS * SCORE_STEPS * endings)) && add_up(&s, w->last);
        if (ok)
            pb_scalar_copy(pb_matrix_item(results, i, a),
                           pb_matrix_item(s.sums, (first + i) % POWERS, a), a->methods);
    }
    pb_matrix_clear(&s.sums, a, ctx);
    pb_scalars_clear(&s.factor, 1, a->methods);
    pb_scalars_clear(&s.product, 1, a->methods);
    fmpq_clear(&s.value);
    return ok;
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    pb_walk *w = self;
    if (!pb_scalar_source_enclosures(values, self, first, count, bits, ctx))
        return false;
    arb_t error;
    arb_init(error);
    for (size_t i = 0; i < count; i++) {
        pb_poly bound = w->questions.items[(first + i) / POWERS].bound;
        arb_set_fmpq(error, pb_lattice_constant(&w->lattice, bound), MAG_BITS);
        arb_pow_ui(error, error, (first + i) % POWERS, MAG_BITS);
        arb_mul(error, error, w->last->dropped, MAG_BITS);
        arb_add_error(values + i, error);
    }
    arb_clear(error);
    return true;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_walk *w = self;
    for (size_t i = 0; i < KEPT_RESULTS; i++)
        pb_walk_result_clear(&w->results[i], ctx);
    pb_keys_clear(&w->keys, ctx);
    pb_lattice_clear(&w->lattice);
    PB_FREE_EACH(ctx, w->questions.items, w->scores.items, w->guards.items, w);
}

pb_source pb_walk_source(pb_walk *walk)
{
    static const pb_source_methods methods = {.exact = pb_scalar_source_exact,
                                              .residues = pb_scalar_source_residues,
                                              .enclosures = enclosures,
                                              .floats = pb_scalar_source_floats,
                                              .destroy = destroy};
    return (pb_source){&methods, walk};
}

pb_walk *pb_walk_new(const pb_run *process, pb_context *ctx)
{
    bool applies =
        !pb_endless_obstacle(process->program) &&
        pb_is_at_draw(process->program, (pb_key){process->start.items, process->start.count});
    pb_walk *w = applies ? PB_NEW(pb_walk, 1, ctx) : NULL;
    if (!w)
        return NULL;
    w->run = run;
    for (size_t i = 0; i < PB_COUNT(w->values); i++)
        fmpq_init(&w->values[i]);
    pb_lattice *l = &w->lattice;
    pb_limits outer = pb_narrow_limits(ctx, UINT64_MAX, LATTICE_WORK);
    bool ok = pb_lattice_init(l, process, ctx) && pb_lattice_bound(l) && l->length > 0 &&
              pb_lattice_find_direction(l);
    ctx->limits = outer;
    for (size_t i = 0; ok && i < l->steps.count; i++)
        w->discards |=
            l->steps.items[i].is_possible &&
            l->stations[pb_effect_of(l, &l->steps.items[i])->target].kind == PB_AT_DISCARD;
    if (!ok)
        destroy(w, ctx);
    return ok ? w : NULL;
}

bool pb_walk_was_asked(const pb_walk *walk)
{
    return walk->questions.count > 0;
}

double pb_walk_states(const pb_walk *walk)
{
    return walk->lattice.states;
}

double pb_walk_length(const pb_walk *walk)
{
    return walk->lattice.length;
}

uint32_t pb_walk_place(const pb_walk *walk)
{
    const pb_lattice *l = &walk->lattice;
    uint32_t location = l->stations[1].location;
    for (size_t station = 1; station < l->station_count; station++)
        location =
            l->stations[station].kind == PB_AT_DRAW ? l->stations[station].location : location;
    return pb_place_of(pb_keys_get(&l->outline.keys, location));
}
