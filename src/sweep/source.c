#include "sweep/source.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/engine.h"
#include "number/residue.h"
#include "number/rounding.h"
#include "sweep/sweep.h"

enum {
    PRECISION = 192,
    /* The bits that a form shows, up to which a sweep starts in binary64, and in double words. */
    BINARY64_FORM = 37,
    DOUBLE_WORD_FORM = 80,
    /* The bits that may be asked of those. A ball that is too wide is followed by twice the bits.
     */
    BINARY64_BITS = 52,
    DOUBLE_WORD_BITS = 128,
};

typedef struct {
    pb_run run; /* a copy, with an exploration of its own */
    pb_engine *engine;
    pb_state *states; /* by the sweep's number for an ending */
} stored_chain;

struct pb_swept {
    pb_run *run;
    pb_sweep *sweep;
    bool is_game;
    pb_questions questions;
    pb_row_arithmetic arithmetic; /* of the sweep's results; without methods if it has none */
    slong first_precision;
    bool used_residues, used_binary64, used_double_words;
    bool has_declined;
    stored_chain stored;
};

static const pb_query *query_at(const pb_swept *s, size_t quantity)
{
    return &s->questions.list.items[quantity]->query;
}

static void drop_stored(stored_chain *stored, pb_context *ctx)
{
    pb_engine_free(stored->engine, ctx);
    pb_exploration_clear(&stored->run.exploration, ctx);
    pb_free(stored->states, ctx);
    *stored = (stored_chain){0};
}

static bool match_endings(pb_swept *s, pb_context *ctx)
{
    const pb_exploration *whole = &s->stored.run.exploration;
    pb_keys *endings = &s->sweep->endings;
    size_t count = pb_keys_count(endings), found = 1;
    for (pb_state state = 0; state < pb_chain_size(&whole->chain); state++) {
        pb_key key = pb_keys_get(&whole->keys, state);
        uint32_t number;
        if (pb_chain_row(&whole->chain, state)->kind != PB_STATE_END)
            continue;
        if (!pb_keys_intern(&number, endings, key, pb_key_hash(key), ctx))
            return false;
        if (number < count)
            s->stored.states[number] = state;
        found++;
    }
    return (found == count && pb_keys_count(endings) == count) ||
           PB_FAIL(ctx, PB_INTERNAL, "the sweep and the stored chain have different endings");
}

static bool store_chain(pb_swept *s, pb_context *ctx)
{
    stored_chain *stored = &s->stored;
    stored->run = *s->run;
    stored->run.exploration = (pb_exploration){0};
    stored->run.prelude.keeps_labels = true; /* one label would stand for many of the endings */
    stored->states = PB_NEW(pb_state, pb_keys_count(&s->sweep->endings), ctx);
    if (stored->states && pb_run_explore(&stored->run, ctx) && match_endings(s, ctx))
        stored->engine = pb_engine_new(&stored->run.exploration.chain, ctx);
    if (!stored->engine)
        drop_stored(stored, ctx);
    return stored->engine != NULL;
}

typedef struct {
    pb_state state; /* first, to be sorted by */
    fmpq value;
} scored_ending;

static bool ask_stored(stored_chain *stored, pb_query query, pb_context *ctx)
{
    size_t count = query.ending_count;
    scored_ending *scored = PB_NEW(scored_ending, count, ctx);
    pb_state *endings = PB_NEW(pb_state, count, ctx);
    fmpq *values = PB_NEW(fmpq, count, ctx); /* borrowed */
    bool ok = scored && endings && values;
    for (size_t i = 0; ok && i < count; i++)
        scored[i] = (scored_ending){stored->states[query.endings[i]], query.values[i]};
    if (ok)
        qsort(scored, count, sizeof *scored, pb_compare_uint32);
    for (size_t i = 0; ok && i < count; i++) {
        endings[i] = scored[i].state;
        values[i] = scored[i].value;
    }
    query.endings = endings;
    query.values = values;
    ok = ok && pb_engine_ask(stored->engine, &query, ctx);
    PB_FREE_EACH(ctx, scored, endings, values);
    return ok;
}

/* The engine's source, which has been asked all the queries so far. */
static bool find_stored(pb_source *source, pb_swept *s, pb_context *ctx)
{
    if (pb_failed(ctx) || (!s->stored.engine && !store_chain(s, ctx)))
        return false;
    *source = pb_engine_source(s->stored.engine);
    for (size_t i = pb_engine_query_count(s->stored.engine); i < s->questions.list.count; i++)
        if (!ask_stored(&s->stored, *query_at(s, i), ctx))
            return false;
    return true;
}

static void note_use(pb_swept *s, const pb_row_arithmetic *a)
{
    s->used_residues |= !a->precision;
    s->used_binary64 |= a->precision == pb_row_binary64().precision;
    s->used_double_words |= a->precision > pb_row_binary64().precision;
}

/* False if the results are not to be had in this arithmetic, or in a more precise one. */
static bool sweep_in(pb_swept *s, pb_row_arithmetic a)
{
    const pb_row_arithmetic *has = &s->arithmetic;
    if (has->methods &&
        (a.precision ? has->precision >= a.precision : has->modulus.n == a.modulus.n))
        return true;
    if (s->has_declined || s->stored.engine)
        return false;
    s->has_declined = !pb_sweep_forwards(s->sweep, &a);
    s->arithmetic = s->has_declined ? (pb_row_arithmetic){0} : a;
    if (!s->has_declined)
        note_use(s, &a);
    return !s->has_declined;
}

/* A sweep has the mean of what an accumulator receives, but not how that goes with the ending. */
static bool can_sweep(const pb_swept *s, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        if (query_at(s, i)->factor_count &&
            (query_at(s, i)->statistic == PB_VARIANCE || s->sweep->has_discards))
            return false;
    return true;
}

static bool fits_a_word(const fmpz_t modulus)
{
    return fmpz_bits(modulus) < FLINT_BITS;
}

static pb_row_arithmetic residues_for(const fmpz_t modulus)
{
    return fmpz_is_odd(modulus) && fmpz_bits(modulus) < 32
               ? pb_row_short_residues(fmpz_get_ui(modulus))
               : pb_row_word_residues(fmpz_get_ui(modulus));
}

static ulong residue_of(const arb_t ball, nmod_t modulus)
{
    fmpz_t integer;
    fmpz_init(integer);
    arf_get_fmpz(integer, arb_midref(ball), ARF_RND_NEAR);
    ulong residue = fmpz_fdiv_ui(integer, modulus.n);
    fmpz_clear(integer);
    return residue;
}

static bool divide(ulong *quotient, ulong divisor, nmod_t modulus)
{
    if (divisor == 1)
        return true;
    if (!divisor || n_gcdinv(&divisor, divisor, modulus.n) != 1)
        return false;
    *quotient = nmod_mul(*quotient, divisor, modulus);
    return true;
}

/* Adds the balls at the indices, each times a power of its factor. */
static bool add_residues(ulong *sum, const pb_balls *balls, const uint32_t *indices,
                         const fmpq *factors, size_t count, int power, nmod_t modulus)
{
    for (size_t i = 0; i < count && indices[i] < balls->count; i++) {
        ulong factor = fmpz_fdiv_ui(fmpq_numref(factors + i), modulus.n);
        if (!divide(&factor, fmpz_fdiv_ui(fmpq_denref(factors + i), modulus.n), modulus))
            return false;
        factor = power == 2 ? nmod_mul(factor, factor, modulus) : factor;
        ulong term = nmod_mul(residue_of(&balls->items[indices[i]], modulus), factor, modulus);
        *sum = nmod_add(*sum, term, modulus);
    }
    return true;
}

static bool find_residue(fmpz_t value, const pb_sweep *sweep, const pb_query *q, ulong kept,
                         nmod_t modulus)
{
    ulong mean = 0, square = 0;
    bool is_variance = q->statistic == PB_VARIANCE;
    bool ok =
        add_residues(&mean, &sweep->masses, q->endings, q->values, q->ending_count, 1, modulus) &&
        add_residues(&mean, &sweep->gains, q->cells, q->factors, q->factor_count, 1, modulus) &&
        (!is_variance || add_residues(&square, &sweep->masses, q->endings, q->values,
                                      q->ending_count, 2, modulus)) &&
        divide(&mean, kept, modulus) && divide(&square, kept, modulus);
    fmpz_set_ui(value,
                is_variance ? nmod_sub(square, nmod_mul(mean, mean, modulus), modulus) : mean);
    return ok;
}

/* The probability that a run is not discarded. */
static void find_kept(arb_t kept, const pb_sweep *sweep)
{
    arb_set_ui(kept, !sweep->has_discards);
    for (size_t i = 1; sweep->has_discards && i < sweep->masses.count; i++)
        arb_add(kept, kept, &sweep->masses.items[i], PRECISION);
}

static bool spend_on(const pb_query *query, pb_context *ctx)
{
    enum { TERM_STEPS = 16 };
    return pb_spend(ctx, TERM_STEPS * (query->ending_count + query->factor_count + 1));
}

static bool residues(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    pb_swept *s = self;
    pb_source stored;
    if (s->is_game || !fits_a_word(modulus) || !can_sweep(s, first, count) ||
        !sweep_in(s, residues_for(modulus)))
        return find_stored(&stored, s, ctx) &&
               stored.methods->residues(values, stored.self, first, count, modulus, ctx);
    arb_t ball;
    arb_init(ball);
    find_kept(ball, s->sweep);
    ulong kept = residue_of(ball, s->arithmetic.modulus);
    arb_clear(ball);
    for (size_t i = 0; i < count; i++) {
        if (!find_residue(values + i, s->sweep, query_at(s, first + i), kept,
                          s->arithmetic.modulus))
            return pb_refuse_zero_divisor(ctx);
        if (!spend_on(query_at(s, first + i), ctx))
            return false;
    }
    return true;
}

static void add_balls(arb_t sum, const pb_balls *balls, const uint32_t *indices,
                      const fmpq *factors, size_t count, int power)
{
    arb_t factor;
    arb_init(factor);
    for (size_t i = 0; i < count && indices[i] < balls->count; i++) {
        if (fmpq_is_one(factors + i)) {
            arb_add(sum, sum, &balls->items[indices[i]], PRECISION);
            continue;
        }
        arb_set_fmpq(factor, factors + i, PRECISION);
        arb_pow_ui(factor, factor, (ulong)power, PRECISION);
        arb_addmul(sum, factor, &balls->items[indices[i]], PRECISION);
    }
    arb_clear(factor);
}

static void enclose(arb_t value, const pb_sweep *sweep, const pb_query *q, const arb_t kept)
{
    arb_zero(value);
    add_balls(value, &sweep->masses, q->endings, q->values, q->ending_count, 1);
    add_balls(value, &sweep->gains, q->cells, q->factors, q->factor_count, 1);
    arb_div(value, value, kept, PRECISION);
    if (q->statistic != PB_VARIANCE)
        return;
    arb_t square;
    arb_init(square);
    add_balls(square, &sweep->masses, q->endings, q->values, q->ending_count, 2);
    arb_div(square, square, kept, PRECISION);
    arb_submul(square, value, value, PRECISION);
    arb_swap(value, square);
    arb_clear(square);
}

static bool enclose_games(arb_ptr values, pb_swept *s, size_t first, size_t count,
                          pb_row_arithmetic floats)
{
    bool ok = !s->has_declined && !s->stored.engine;
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_sweep_backwards(values + i, s->sweep, query_at(s, first + i), &floats);
    if (ok)
        note_use(s, &floats);
    s->has_declined = !ok;
    return ok;
}

static bool enclose_means(arb_ptr values, pb_swept *s, size_t first, size_t count,
                          pb_row_arithmetic floats, pb_context *ctx)
{
    arb_t kept;
    arb_init(kept);
    bool ok = can_sweep(s, first, count) && sweep_in(s, floats);
    if (ok)
        find_kept(kept, s->sweep);
    for (size_t i = 0; ok && i < count; i++) {
        enclose(values + i, s->sweep, query_at(s, first + i), kept);
        ok = spend_on(query_at(s, first + i), ctx);
    }
    arb_clear(kept);
    return ok;
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    pb_swept *s = self;
    pb_row_arithmetic floats = pb_row_binary64();
    if (bits > BINARY64_BITS || s->first_precision > floats.precision)
        floats = pb_row_double_words();
    if (bits <= DOUBLE_WORD_BITS &&
        (s->is_game ? enclose_games(values, s, first, count, floats)
                    : enclose_means(values, s, first, count, floats, ctx)))
        return true;
    pb_source stored;
    return find_stored(&stored, s, ctx) &&
           stored.methods->enclosures(values, stored.self, first, count, bits, ctx);
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    pb_source stored;
    return find_stored(&stored, self, ctx) &&
           stored.methods->exact(values, stored.self, first, count, ctx);
}

static bool floats(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    pb_source stored;
    return find_stored(&stored, self, ctx) &&
           stored.methods->floats(values, stored.self, first, count, ctx);
}

/* Every run ends or is discarded, and every ending has some probability. */
static pb_shape shape(void *self, size_t quantity)
{
    const pb_swept *s = self;
    const pb_query *query = query_at(s, quantity);
    if (!query->ending_count && !query->factor_count &&
        (!s->is_game || query->statistic == PB_PROBABILITY))
        return PB_EXACTLY_ZERO;
    if (s->is_game || query->statistic != PB_PROBABILITY)
        return PB_ANY_NUMBER;
    return query->ending_count + 1 == pb_keys_count(&s->sweep->endings) ? PB_EXACTLY_ONE
                                                                        : PB_BETWEEN_ZERO_AND_ONE;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_swept *s = self;
    drop_stored(&s->stored, ctx);
    pb_questions_clear(&s->questions, ctx);
    pb_sweep_free(s->sweep);
    pb_free(s, ctx);
}

pb_source pb_swept_source(pb_swept *swept)
{
    static const pb_source_methods methods = {.exact = exact,
                                              .residues = residues,
                                              .enclosures = enclosures,
                                              .floats = floats,
                                              .shape = shape,
                                              .destroy = destroy};
    return (pb_source){&methods, swept};
}

static bool ask(void *self, const pb_query *query, pb_context *ctx)
{
    pb_swept *s = self;
    return pb_questions_add(&s->questions, query, &s->run->exploration.chain, NULL, ctx);
}

pb_asker pb_swept_asker(pb_swept *swept)
{
    return (pb_asker){.ask = ask, .self = swept, .adds_up = true};
}

static bool makes_decisions(const pb_program *program)
{
    for (size_t at = 0; at <= program->end; at++)
        if (pb_is_decision(program->code.items[at].operation))
            return true;
    return false;
}

bool pb_swept_keep_endings(pb_swept *swept, pb_context *ctx)
{
    pb_exploration *result = &swept->run->exploration;
    const pb_keys *endings = &swept->sweep->endings;
    uint32_t start, end, number;
    pb_exploration_clear(result, ctx);
    *result = (pb_exploration){.faulty = PB_NO_STATE};
    bool ok = pb_chain_init(&result->chain, ctx) &&
              pb_chain_add_row(&start, &result->chain, PB_STATE_CHANCE, NULL, NULL, 0, ctx) &&
              pb_chain_add_row(&end, &result->chain, PB_STATE_END, NULL, NULL, 0, ctx);
    for (size_t i = 0; ok && i < pb_keys_count(endings); i++) {
        pb_key key = pb_keys_get(endings, i);
        ok = pb_keys_add(&number, &result->keys, key, pb_key_hash(key), ctx) &&
             pb_chain_add_state(&result->chain, i ? end : start, NULL, ctx);
    }
    pb_keys_close(&result->keys, ctx);
    return ok;
}

static bool suits_form(pb_row_arithmetic *a, const pb_form *form, bool is_game)
{
    if (form->kind == PB_FORM_RESIDUE && !is_game && fits_a_word(form->modulus))
        *a = residues_for(form->modulus);
    else if (form->kind == PB_FORM_RESIDUE || form->kind == PB_FORM_FRACTION ||
             pb_form_bits(form) > DOUBLE_WORD_FORM)
        return false;
    else
        *a = pb_form_bits(form) <= BINARY64_FORM ? pb_row_binary64() : pb_row_double_words();
    return true;
}

static bool find_arithmetic(pb_row_arithmetic *a, const pb_run *run,
                            const pb_form_override *override, pb_context *ctx)
{
    pb_form own, form;
    pb_form_init(&own);
    pb_form_init(&form);
    bool ok = pb_run_form(&own, run->original ? run->original : run, ctx);
    if (ok)
        pb_form_override_apply(&form, &own, override);
    ok = ok && suits_form(a, &form, makes_decisions(run->program));
    pb_form_clear(&own);
    pb_form_clear(&form);
    return ok;
}

static bool sweep_first(pb_swept *s, pb_row_arithmetic first, uint64_t head_start,
                        pb_lookout lookout)
{
    s->sweep->head_start = head_start;
    s->sweep->lookout = lookout;
    bool ok = s->is_game ? pb_sweep_forwards(s->sweep, NULL) : sweep_in(s, first);
    s->sweep->head_start = INT64_MAX;
    s->sweep->lookout = (pb_lookout){0};
    return ok && pb_keys_count(&s->sweep->endings) > 1;
}

/* A sweep takes each label for itself, so those in a state would multiply. */
static bool rests_on_labels(const pb_run *run)
{
    const pb_program *program = run->program;
    for (size_t at = 0; run->prelude.grouped && at < program->end; at++) {
        pb_list labels = program->places.items[program->code.items[at].place].labels;
        for (size_t i = 0; run->prelude.grouped[at] && i < pb_list_count(program, labels); i++) {
            pb_register held = pb_list_items(program, labels)[i];
            if (held > 0 && program->registers.items[held].varies)
                return true;
        }
    }
    return false;
}

pb_swept *pb_swept_open(pb_run *run, const pb_form_override *override, uint64_t head_start,
                        pb_lookout lookout, pb_context *ctx)
{
    pb_row_arithmetic first;
    bool suits = !rests_on_labels(run) && find_arithmetic(&first, run, override, ctx);
    pb_swept *s = suits ? PB_NEW(pb_swept, 1, ctx) : NULL;
    if (!s)
        return NULL;
    *s = (pb_swept){run, pb_sweep_new(run, ctx), makes_decisions(run->program),
                    .first_precision = first.precision};
    if (s->sweep && sweep_first(s, first, head_start, lookout))
        return s;
    destroy(s, ctx);
    return NULL;
}

void pb_swept_describe(pb_text *out, const pb_swept *swept)
{
    const char *pass = swept->is_game ? "a backward sweep" : "a sweep";
    pb_text_format(out, "layers: %" PRIu64 " states, in batches and with no edges stored\n",
                   swept->sweep->states);
    if (swept->used_residues)
        pb_text_format(out, "residues: %s in machine words\n", pass);
    if (swept->used_binary64)
        pb_text_format(out, "enclosures: %s in binary64, with counted roundings\n", pass);
    if (swept->used_double_words)
        pb_text_format(out, "enclosures: %s in double words, with counted roundings\n", pass);
    if (swept->stored.engine)
        pb_engine_describe(out, swept->stored.engine);
}

bool pb_swept_has_stored(const pb_swept *swept)
{
    return swept->stored.engine != NULL;
}
