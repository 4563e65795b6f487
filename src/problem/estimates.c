/* The intervals come from betting. Let the independent X_i be at most b, with a mean of m or more.
 * For 0 <= s < 1, the product of 1 + s (m - X_i) / (b - m) over the first n runs is a
 * supermartingale that is never negative. By Ville's inequality it ever reaches 1/d with a chance
 * of at most d, so n may depend on the runs. The product rises with m. Its logarithm is bounded
 * from below through log(1 + s y) >= s y + (s + log(1 - s)) y^2, for y >= -1, which needs only the
 * mean and variance. */
#include "problem/estimates.h"

#include <math.h>

#include "number/float.h"

enum { FEWEST_RUNS = 500, STAKES = 16, SCORE_STEPS = 10, INTERVAL_STEPS = 5000 };

static const double FALSE_ALARMS = 1e-9;
static const double ROUNDING = 1e-7; /* of sums of doubles, relative to their largest term */

typedef struct {
    const pb_chain *chain;
    pb_simulation *simulation;
    size_t runs;
    double *scores; /* by edge of the start */
    PB_VECTOR(arb_struct) intervals;
} estimates;

typedef struct {
    double count, mean, variance;
    double evidence; /* the logarithm that the product has to reach */
} sample;

/* How far above the sample's mean the true one may be, if no value is more than `room` above. */
static double margin(sample s, double room)
{
    double stakes[STAKES], penalties[STAKES];
    for (int k = 0; k < STAKES; k++) {
        stakes[k] = ldexp(0.9, -k);
        penalties[k] = stakes[k] + log1p(-stakes[k]);
    }
    double gap = room * s.evidence / s.count;
    while (gap > 0 && gap < room) {
        double mean = gap / (room - gap);
        double square = mean * mean + s.variance / (room - gap) / (room - gap);
        for (int k = 0; k < STAKES; k++)
            if (s.count * (stakes[k] * mean + penalties[k] * square) >= s.evidence)
                return gap;
        gap *= 1.05;
    }
    return room;
}

/* The k-th interval of a call gets 1 / (k (k + 1)) of the chance to be wrong, for its two ends and
 * all stakes. */
static double next_evidence(pb_simulation *simulation)
{
    double k = (double)++simulation->intervals;
    return log(2 * STAKES * k * (k + 1) / FALSE_ALARMS);
}

/* Encloses the mean of the scores. */
static void estimate(arb_t interval, const estimates *e, bool is_probability)
{
    sample s = {(double)e->runs, .evidence = next_evidence(e->simulation)};
    for (size_t i = 0; i < e->runs; i++)
        s.mean += e->scores[i];
    s.mean /= s.count;
    for (size_t i = 0; i < e->runs; i++)
        s.variance += (e->scores[i] - s.mean) * (e->scores[i] - s.mean) / s.count;
    double least = 0, most = 1;
    if (!is_probability) {
        least = most = e->scores[0];
        for (size_t i = 0; i < pb_chain_row(e->chain, 0)->edge_count; i++) {
            least = fmin(least, e->scores[i]);
            most = fmax(most, e->scores[i]);
        }
        double slack = most > least ? most - least : fmax(fabs(most), 1);
        least -= slack;
        most += slack;
    }
    double rounding = ROUNDING * fmax(fabs(least), fabs(most));
    double low = s.mean - margin(s, s.mean - least) - rounding;
    double high = s.mean + margin(s, most - s.mean) + rounding;
    if (!isfinite(low + high + s.variance)) {
        arb_indeterminate(interval);
        return;
    }
    arb_set_d(interval, (low + high) / 2);
    mag_set_d(arb_radref(interval), (high - low) / 2);
}

/* Var X = E (X - c)^2 - (E X - c)^2. */
static void estimate_variance(arb_t interval, const estimates *e)
{
    enum { BITS = 64 };
    arb_t shift;
    arb_init(shift);
    estimate(interval, e, false);
    double centre = arf_get_d(arb_midref(interval), ARF_RND_NEAR);
    arb_set_d(shift, centre);
    arb_sub(shift, interval, shift, BITS);
    for (size_t i = 0; i < pb_chain_row(e->chain, 0)->edge_count; i++)
        e->scores[i] = (e->scores[i] - centre) * (e->scores[i] - centre);
    estimate(interval, e, false);
    arb_submul(interval, shift, shift, BITS);
    arb_clear(shift);
}

static double as_double(const fmpq *value)
{
    return fmpz_is_one(fmpq_denref(value)) && fmpz_bits(fmpq_numref(value)) < 53
               ? (double)fmpz_get_si(fmpq_numref(value))
               : pb_nearest_double(value);
}

static bool find_scores(estimates *e, const pb_query *query, pb_context *ctx)
{
    pb_edges edges = pb_chain_edges(e->chain, 0);
    fmpq_t score;
    fmpq_init(score);
    bool all_end = true;
    for (size_t i = 0; i < edges.count; i++) {
        all_end &= pb_chain_row(e->chain, edges.targets[i])->kind == PB_STATE_END;
        const fmpq *value = pb_query_ending(query, edges.targets[i]);
        pb_query_increment(score, query, e->chain, edges.updates[i]);
        if (value)
            fmpq_add(score, score, value);
        e->scores[i] = as_double(score);
    }
    fmpq_clear(score);
    size_t increments = query->factor_count ? e->chain->increments.count : 0;
    return pb_spend(ctx, INTERVAL_STEPS + SCORE_STEPS * (edges.count + increments)) &&
           (all_end || query->statistic == PB_PROBABILITY ||
            PB_FAIL(ctx, PB_NO_ANSWER, "the process may never end"));
}

static bool ask(void *self, const pb_query *query, pb_context *ctx)
{
    estimates *e = self;
    if (!find_scores(e, query, ctx) || !PB_RESERVE(e->intervals, 1, ctx))
        return false;
    arb_ptr interval = &e->intervals.items[e->intervals.count++];
    arb_init(interval);
    e->simulation->has_means |= query->statistic != PB_PROBABILITY;
    if (query->statistic == PB_VARIANCE)
        estimate_variance(interval, e);
    else
        estimate(interval, e, query->statistic == PB_PROBABILITY);
    return true;
}

static bool refuse(pb_context *ctx)
{
    return PB_FAIL(ctx, PB_LIMIT_SIZE,
                   "the output needs a query more precisely than a simulation gives it");
}

static bool enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx)
{
    enum { USEFUL_BITS = 1 << 10 };
    const estimates *e = self;
    for (size_t i = 0; i < count; i++)
        arb_set(values + i, &e->intervals.items[first + i]);
    return bits < USEFUL_BITS || refuse(ctx);
}

static bool exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    (void)values, (void)self, (void)first, (void)count;
    return refuse(ctx);
}

static void destroy(void *self, pb_context *ctx)
{
    estimates *e = self;
    for (size_t i = 0; i < e->intervals.count; i++)
        arb_clear(&e->intervals.items[i]);
    PB_FREE_EACH(ctx, e->intervals.items, e->scores, e);
}

bool pb_estimates_open(pb_source *source, pb_asker *asker, pb_run *run, pb_simulation *simulation,
                       pb_context *ctx)
{
    static const pb_source_methods methods = {
        .exact = exact, .enclosures = enclosures, .destroy = destroy};
    size_t runs;
    if (!pb_run_simulate(&runs, run, &simulation->random, simulation->work, FEWEST_RUNS, ctx))
        return false;
    simulation->runs += runs;
    const pb_chain *chain = &run->exploration.chain;
    estimates *e = PB_NEW(estimates, 1, ctx);
    if (!e)
        return false;
    *e = (estimates){chain, simulation, runs,
                     .scores = PB_NEW(double, pb_chain_row(chain, 0)->edge_count, ctx)};
    *source = (pb_source){&methods, e};
    *asker = (pb_asker){.ask = ask, .self = e};
    if (e->scores)
        return true;
    destroy(e, ctx);
    return false;
}
