#include "engine/runs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/statistic.h"

/* Rounding counts seldom pass 2^32, or 2^24 outside large cycles. */
enum { GUARD_BITS = 40, WIDE_GUARD_BITS = 24 };

/* Sets values[index] from the run's moments. */
typedef bool finish_fn(void *values, size_t index, pb_runs *runs, const pb_query *query,
                       pb_context *ctx);

static void drop_pass(pb_engine_run *run, pb_context *ctx)
{
    pb_pass_clear(&run->pass, ctx);
    run->moments = (pb_moments){0};
}

void pb_runs_clear(pb_runs *runs, pb_context *ctx)
{
    for (size_t kind = 0; kind < PB_RUNS; kind++)
        drop_pass(runs->runs + kind, ctx);
    fmpz_clear(runs->modulus);
}

/* Any pass serves where there is nothing to follow. */
static bool make_pass(pb_runs *runs, pb_run_kind kind, const pb_query *follow, pb_context *ctx)
{
    pb_engine_run *run = runs->runs + kind;
    if (run->pass.store && (!follow || follow == run->followed))
        return true;
    drop_pass(run, ctx);
    run->field.underflowed = false;
    pb_store *store = kind == PB_RUN_EXACT ? pb_store_new_exact(runs->layout, ctx)
                                           : pb_store_new_field(runs->layout, &run->field, ctx);
    if (!store || !pb_pass_run(&run->pass, runs->layout, store, follow, ctx))
        return false;
    run->followed = follow;
    run->underflowed = run->field.underflowed;
    runs->used[PB_METHOD_INVERSE] |= store->used_inverse;
    runs->used[PB_METHOD_LIFTING] |= store->used_lifting;
    runs->used[PB_METHOD_ELIMINATION] |= kind != PB_RUN_EXACT && runs->layout->classes.count > 0;
    return true;
}

typedef struct {
    size_t group, index;
} request;

/* By group, and those without one last. */
static int compare_requests(const void *left, const void *right)
{
    const request *one = left, *other = right;
    if (one->group != other->group)
        return one->group < other->group ? 1 : -1;
    return (one->index > other->index) - (one->index < other->index);
}

static bool measure(pb_runs *runs, pb_run_kind kind, const pb_question *question, pb_context *ctx)
{
    pb_engine_run *run = runs->runs + kind;
    bool has_group = question->group != PB_UNGROUPED;
    if (!make_pass(runs, kind,
                   has_group ? runs->questions->examples.items[question->group - 1] : NULL, ctx))
        return false;
    runs->used[has_group ? PB_METHOD_LANES : PB_METHOD_VISITS] |= question->query.factor_count > 0;
    run->field.underflowed = run->underflowed;
    return pb_moments_measure(&run->moments, &run->pass, &question->query, ctx);
}

static bool answer(void *values, pb_runs *runs, pb_run_kind kind, size_t first, size_t count,
                   finish_fn *finish, pb_context *ctx)
{
    pb_question *const *questions = runs->questions->list.items + first;
    request *requests = PB_NEW(request, count, ctx);
    if (!requests)
        return false;
    for (size_t i = 0; i < count; i++)
        requests[i] = (request){questions[i]->group, i};
    qsort(requests, count, sizeof *requests, compare_requests);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const pb_question *question = questions[requests[i].index];
        ok = measure(runs, kind, question, ctx) &&
             finish(values, requests[i].index, runs, &question->query, ctx);
    }
    pb_free(requests, ctx);
    if (!ok)
        drop_pass(runs->runs + kind, ctx);
    return ok;
}

static bool finish_exact(void *values, size_t index, pb_runs *runs, const pb_query *query,
                         pb_context *ctx)
{
    (void)query;
    const pb_engine_run *run = runs->runs + PB_RUN_EXACT;
    return pb_statistic_exact((fmpq *)values + index, &run->moments, run->pass.store, ctx);
}

bool pb_runs_exact(fmpq *values, pb_runs *runs, size_t first, size_t count, pb_context *ctx)
{
    runs->used[PB_METHOD_SCALE] = true;
    return answer(values, runs, PB_RUN_EXACT, first, count, finish_exact, ctx);
}

static bool finish_residue(void *values, size_t index, pb_runs *runs, const pb_query *query,
                           pb_context *ctx)
{
    (void)query;
    const pb_engine_run *run = runs->runs + PB_RUN_RESIDUES;
    return pb_statistic_residue((fmpz *)values + index, &run->moments, run->pass.store,
                                runs->modulus, ctx);
}

bool pb_runs_residues(fmpz *values, pb_runs *runs, size_t first, size_t count, const fmpz_t modulus,
                      pb_context *ctx)
{
    pb_engine_run *run = runs->runs + PB_RUN_RESIDUES;
    if (!fmpz_equal(runs->modulus, modulus)) {
        drop_pass(run, ctx);
        fmpz_set(runs->modulus, modulus);
        run->field = pb_field_residues(runs->modulus);
    }
    runs->used[run->field.modulus ? PB_METHOD_LONG_RESIDUES : PB_METHOD_WORD_RESIDUES] = true;
    return answer(values, runs, PB_RUN_RESIDUES, first, count, finish_residue, ctx);
}

static bool finish_enclosure(void *values, size_t index, pb_runs *runs, const pb_query *query,
                             pb_context *ctx)
{
    (void)query;
    const pb_engine_run *run = runs->runs + PB_RUN_ENCLOSURES;
    pb_statistic_enclose((arb_ptr)values + index, &run->moments, run->pass.store,
                         run->field.precision);
    return pb_spend(ctx, 16 * run->field.steps);
}

bool pb_runs_enclosures(arb_ptr values, pb_runs *runs, size_t first, size_t count, slong bits,
                        pb_context *ctx)
{
    pb_engine_run *run = runs->runs + PB_RUN_ENCLOSURES;
    bool is_wide = bits + WIDE_GUARD_BITS <= PB_WIDE_PRECISION;
    pb_field field = is_wide ? pb_field_wide() : pb_field_multiprecision(bits + GUARD_BITS);
    if (!run->pass.store || field.precision > run->field.precision) {
        drop_pass(run, ctx);
        run->field = field;
        runs->used[is_wide ? PB_METHOD_WIDE : PB_METHOD_MULTIPRECISION] = true;
    }
    return answer(values, runs, PB_RUN_ENCLOSURES, first, count, finish_enclosure, ctx);
}

/* For the mass of a chain without cycles: "Underflow" in proofs/engine.md. */
static double weighted_underflows(const pb_chain *chain)
{
    size_t bits = 0;
    for (size_t row = 0; row < chain->rows.count; row++)
        bits = PB_MAX(bits, fmpz_bits(&chain->rows.items[row].total));
    double products = 2 * (double)pb_chain_size(chain) + (double)chain->targets.count;
    return ldexp(products, (int)PB_MIN(bits, DBL_MAX_EXP));
}

static bool finish_float(void *values, size_t index, pb_runs *runs, const pb_query *query,
                         pb_context *ctx)
{
    (void)ctx;
    pb_engine_run *run = runs->runs + PB_RUN_FLOATS;
    const pb_layout *layout = runs->layout;
    bool is_countable = query->statistic == PB_PROBABILITY && layout->classes.count == 0;
    if (run->field.underflowed && is_countable && runs->underflows == 0)
        runs->underflows = weighted_underflows(layout->chain);
    pb_float *value = (pb_float *)values + index;
    *value = pb_statistic_float(&run->moments, run->pass.store,
                                run->field.underflowed && is_countable ? runs->underflows : 0);
    if (run->field.underflowed && !is_countable)
        value->bound = INFINITY;
    return true;
}

/* Where underflow spoils the count, the bound is the distance to the far side of an enclosure. */
static bool bound_by_enclosure(pb_float *value, pb_runs *runs, size_t quantity, pb_context *ctx)
{
    arb_t ball, point;
    arb_init(ball);
    arb_init(point);
    bool ok = pb_runs_enclosures(ball, runs, quantity, 1, DBL_MANT_DIG, ctx);
    arb_set_d(point, value->value);
    arb_sub(ball, ball, point, PB_WIDE_PRECISION);
    arb_get_abs_ubound_arf(arb_midref(point), ball, DBL_MANT_DIG);
    value->bound = arf_get_d(arb_midref(point), ARF_RND_UP);
    value->a_priori = false;
    arb_clear(ball);
    arb_clear(point);
    return ok;
}

bool pb_runs_floats(pb_float *values, pb_runs *runs, size_t first, size_t count, pb_context *ctx)
{
    runs->runs[PB_RUN_FLOATS].field = pb_field_binary64();
    runs->used[PB_METHOD_BINARY64] = true;
    bool ok = answer(values, runs, PB_RUN_FLOATS, first, count, finish_float, ctx);
    for (size_t i = 0; ok && i < count; i++)
        if (isfinite(values[i].value) && !isfinite(values[i].bound))
            ok = bound_by_enclosure(values + i, runs, first + i, ctx);
    return ok;
}
