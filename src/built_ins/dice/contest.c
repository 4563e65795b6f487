#include "built_ins/dice/contest.h"

#include <inttypes.h>
#include <string.h>

/* A run of the closed form over one ring. */
typedef struct {
    pb_ring ring;
    pb_count_plan plans[2];
    bool same_counts;
    pb_cost cost;
    fmpz *counts[2];
} ring_run;

static void plan_run(ring_run *run, const pb_contest *contest, const fmpz *modulus)
{
    *run = (ring_run){0};
    pb_ring_init(&run->ring, modulus);
    pb_count_request requests[2];
    contest->closed_form->request(requests, contest);
    run->same_counts = memcmp(requests, requests + 1, sizeof *requests) == 0;
    for (int i = 0; i < 2; i++)
        run->plans[i] = pb_plan_counts(requests[i], &run->ring);
    run->cost = contest->closed_form->cost(run->plans, contest, &run->ring);
    for (int i = 0; i < (run->same_counts ? 1 : 2); i++) {
        run->cost.steps += run->plans[i].cost.steps;
        run->cost.bytes += run->plans[i].cost.bytes;
    }
}

bool pb_for_both_players(pb_task_fn *run, void *data, double steps_each, pb_context *ctx)
{
    enum { WORTH_A_THREAD = 300000 };
    if (steps_each > WORTH_A_THREAD)
        return pb_run_tasks(2, run, data, ctx);
    return run(data, 0, 0, ctx) && run(data, 1, 0, ctx);
}

static bool count_for_player(void *data, size_t player, unsigned worker, pb_context *ctx)
{
    (void)worker;
    ring_run *run = data;
    return pb_count_throws(run->counts[player], run->plans + player, &run->ring, ctx);
}

static bool count_for_both(ring_run *run, pb_context *ctx)
{
    run->counts[0] = PB_NEW(fmpz, run->plans[0].request.length, ctx);
    run->counts[1] =
        run->same_counts ? run->counts[0] : PB_NEW(fmpz, run->plans[1].request.length, ctx);
    if (!run->counts[0] || !run->counts[1])
        return false;
    if (run->same_counts)
        return count_for_player(run, 0, 0, ctx);
    double steps = PB_MIN(run->plans[0].cost.steps, run->plans[1].cost.steps);
    return pb_for_both_players(count_for_player, run, steps, ctx);
}

static bool expect_run(const ring_run *run, pb_context *ctx)
{
    return pb_expect_cost(run->cost.steps, run->cost.bytes, run->ring.task, ctx);
}

static bool find_numerator(fmpz_t numerator, ring_run *run, const pb_contest *contest,
                           pb_context *ctx)
{
    slong largest = PB_MAX(run->plans[0].largest, run->plans[1].largest);
    bool ok = pb_ring_prepare(&run->ring, largest, ctx) && count_for_both(run, ctx) &&
              contest->closed_form->numerator(numerator, run->counts, contest, &run->ring, ctx);
    for (int i = 0; i < (run->same_counts ? 1 : 2); i++)
        pb_free_elements(run->counts[i], run->plans[i].request.length, ctx);
    pb_ring_clear(&run->ring, ctx);
    return ok;
}

static bool is_certain(const pb_contest *contest)
{
    return contest->shape != PB_BETWEEN_ZERO_AND_ONE;
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    (void)first, (void)count;
    const pb_contest *contest = self;
    if (is_certain(contest)) {
        fmpq_set_si(values, contest->shape == PB_EXACTLY_ONE, 1);
        return true;
    }
    ring_run run;
    plan_run(&run, contest, NULL);
    if (!expect_run(&run, ctx) || !find_numerator(fmpq_numref(values), &run, contest, ctx))
        return false;
    contest->closed_form->denominator(fmpq_denref(values), contest, &run.ring);
    fmpq_canonicalise(values);
    return true;
}

static bool residues(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx)
{
    (void)first, (void)count;
    const pb_contest *contest = self;
    if (is_certain(contest)) {
        fmpz_set_ui(values, contest->shape == PB_EXACTLY_ONE);
        return true;
    }
    ring_run run;
    plan_run(&run, contest, modulus);
    fmpz_t inverse, numerator;
    fmpz_init(inverse);
    fmpz_init(numerator);
    contest->closed_form->denominator(inverse, contest, &run.ring);
    bool ok = fmpz_invmod(inverse, inverse, modulus) ||
              PB_FAIL(ctx, PB_ZERO_DIVISOR,
                      "the modulus shares a factor with the number of outcomes of a round");
    ok = ok && expect_run(&run, ctx) && find_numerator(numerator, &run, contest, ctx);
    if (ok) {
        fmpz_mul(numerator, numerator, inverse);
        fmpz_mod(values, numerator, modulus);
    }
    fmpz_clear(inverse);
    fmpz_clear(numerator);
    return ok;
}

static bool enclose_fraction(arb_t value, void *self, slong bits, pb_context *ctx)
{
    fmpq_t fraction;
    fmpq_init(fraction);
    bool ok = exact(fraction, self, 0, 1, ctx);
    if (ok)
        arb_set_fmpq(value, fraction, bits + 2);
    fmpq_clear(fraction);
    return ok;
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    (void)first, (void)count;
    const pb_contest *contest = self;
    if (is_certain(contest))
        return enclose_fraction(values, self, bits, ctx);
    ring_run run;
    plan_run(&run, contest, NULL);
    pb_enclosure_plan plan = pb_plan_enclosure(contest, bits);
    if (run.cost.steps < plan.cost.steps && run.cost.bytes < (double)ctx->limits.memory / 2)
        return enclose_fraction(values, self, bits, ctx);
    return pb_enclose_contest(values, contest, &plan, ctx);
}

static bool floats(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    (void)first, (void)count;
    const pb_contest *contest = self;
    if (!is_certain(contest))
        return pb_contest_float(values, contest, ctx);
    *values = (pb_float){.value = contest->shape == PB_EXACTLY_ONE, .a_priori = true};
    return true;
}

static pb_shape shape(void *self, size_t quantity)
{
    (void)quantity;
    return ((const pb_contest *)self)->shape;
}

static void destroy(void *self, pb_context *ctx)
{
    pb_free(self, ctx);
}

bool pb_contest_source(pb_source *source, const pb_contest *contest, pb_context *ctx)
{
    static const pb_source_methods methods = {exact, residues, enclosures, floats, shape, destroy};
    pb_contest *copy = PB_NEW(pb_contest, 1, ctx);
    if (!copy)
        return false;
    *copy = *contest;
    *source = (pb_source){&methods, copy};
    return true;
}

bool pb_check_parameter(const char *name, int64_t value, int64_t least, int64_t most,
                        pb_context *ctx)
{
    if (least <= value && value <= most)
        return true;
    return PB_FAIL(ctx, PB_BAD_INPUT,
                   "%s is %" PRId64 ", but the built-in needs it in %" PRId64 "..%" PRId64, name,
                   value, least, most);
}
