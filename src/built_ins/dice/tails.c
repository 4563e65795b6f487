/* Few throws take inclusion-exclusion in integers. Many take Cauchy's integral over a circle
 * through the saddle point, by the trapezoid rule, where all but a few dozen points are negligible
 * (proofs/duel-race.md, "Enclosures"). */
#include "built_ins/dice/tails.h"

#include <math.h>

#if __FLINT_VERSION >= 3
#include <flint/acb.h>
#else
#include <acb.h>
#endif

#include "built_ins/dice/ring.h"

static const double PI = 3.14159265358979323846;

enum {
    LONGEST_RUN = 64, /* each step of a run widens a complex ball by up to half a bit */
    GUARD_BITS = LONGEST_RUN / 2 + 36,
    SLACK_BITS = 20, /* by which Chernoff's bound may exceed the tail */
};

/* One circle serves a run of consecutive t. */
typedef struct {
    const pb_tail *tail;
    slong first, count;
    double tilt;           /* the radius is exp(-tilt) */
    double alias_tilts[2]; /* a smaller and a larger one, which bound the rule's error */
    slong period;          /* the rule's number of points, which is odd */
    slong points;          /* those evaluated on either side of the real axis */
    slong precision;
} circle;

static double ball_product_steps(slong bits)
{
    return 15 + pb_integer_product_steps((double)bits);
}

static double inclusion_steps(const pb_tail *tail, slong t, slong bits)
{
    double cutoff = (double)PB_MAX(pb_tail_cutoff(tail, t), 0), fewer = fmin((double)t, cutoff) + 1;
    double size = fewer * (log2((cutoff + (double)t + 1) / fewer) + 1.5);
    double terms = floor(cutoff / (double)tail->faces) + 1;
    return terms * (60 + 4 * pb_integer_product_steps(size)) + 8 * ball_product_steps(bits);
}

static void enclose_by_inclusion(arb_t value, const pb_tail *tail, slong t, slong bits)
{
    fmpz_t sum, choices, term;
    fmpz_init(sum);
    fmpz_init_set_ui(choices, 1);
    fmpz_init(term);
    for (slong j = 0, left = pb_tail_cutoff(tail, t); left >= 0; j++, left -= tail->faces) {
        fmpz_bin_uiui(term, left + t, t);
        fmpz_addmul(sum, choices, term);
        fmpz_mul_si(choices, choices, j - t);
        fmpz_divexact_ui(choices, choices, j + 1);
    }
    arb_ui_pow_ui(value, tail->faces, t, bits + SLACK_BITS);
    arb_t count;
    arb_init(count);
    arb_set_round_fmpz(count, sum, bits + SLACK_BITS);
    arb_div(value, count, value, bits + SLACK_BITS);
    arb_clear(count);
    fmpz_clear(sum);
    fmpz_clear(choices);
    fmpz_clear(term);
}

/* The period at which the aliases that `other` bounds fall `depth` below the run's own bound. */
static double period_for(const circle *run, double other, double depth)
{
    double excess = 0;
    for (int end = 0; end < 2; end++) {
        slong t = run->first + end * (run->count - 1);
        excess = fmax(excess, pb_estimate_log_bound(run->tail, t, other) -
                                  pb_estimate_log_bound(run->tail, t, run->tilt));
    }
    return (excess + depth) / fabs(other - run->tilt);
}

static void choose_period(circle *run, double depth)
{
    double period = 1;
    for (int side = 0; side < 2; side++) {
        double best = INFINITY;
        /* The smaller tilt cannot go below 0. */
        for (int halvings = side ? -6 : 0; halvings < 32; halvings++) {
            double other = run->tilt * (1 + (side ? 1 : -1) * exp2(-halvings / 2.0));
            double needed = period_for(run, other, depth);
            if (needed < best) {
                best = needed;
                run->alias_tilts[side] = other;
            }
        }
        period = fmax(period, best);
    }
    run->period = (slong)fmin(period + 1, 0x1p60) | 1;
}

/* Estimates the logarithm of Lemma "decay"'s bound at a point. */
static double estimate_decay(const circle *run, slong point)
{
    double faces = (double)run->tail->faces, half_angle = PI * (double)point / (double)run->period;
    double above = sin(fmin(faces * half_angle, PI / 2)) / sinh(faces * run->tilt / 2);
    double below = sin(half_angle) / sinh(run->tilt / 2);
    return (double)run->first / 2 * (log1p(above * above) - log1p(below * below));
}

static void choose_points(circle *run, double depth)
{
    slong low = 0, high = run->period / 2;
    while (low < high) {
        slong middle = low + (high - low) / 2;
        if (estimate_decay(run, middle + 1) - log(-expm1(-run->tilt)) < -depth)
            high = middle;
        else
            low = middle + 1;
    }
    run->points = low;
}

/* The circle keeps clear of the pole at 1, which trades a few more bits for fewer points. */
static double circle_tilt(const pb_tail *tail, slong t, slong bits)
{
    double variance = (double)t * (pow((double)tail->faces, 2) - 1) / 12;
    return fmax(pb_best_tilt(tail, t), sqrt((double)(bits + SLACK_BITS) / 4 / variance));
}

static circle plan_circle(const pb_tail *tail, slong first, slong available, slong bits)
{
    /* Over a run, the cutoff drifts by at most two standard deviations of the tilted total. */
    double tilt = circle_tilt(tail, first, bits);
    double drift = fabs((double)tail->slope - pb_tilted_mean(tail->faces, tilt));
    double spread = sqrt((double)first * fabs(pb_tilted_variance(tail->faces, tilt)));
    circle run = {.tail = tail, .first = first};
    run.count = PB_MIN(available, (slong)fmin(1 + 2 * spread / drift, LONGEST_RUN));
    slong middle = first + run.count / 2;
    run.tilt = circle_tilt(tail, middle, bits);
    double lost = pb_estimate_log_bound(tail, middle, run.tilt) -
                  pb_estimate_log_bound(tail, middle, pb_best_tilt(tail, middle));
    double depth = (double)(bits + SLACK_BITS) * log(2) + fmax(lost, 0);
    run.precision = (slong)(depth / log(2)) + GUARD_BITS;
    choose_period(&run, depth);
    choose_points(&run, depth);
    return run;
}

static double point_steps(const circle *run)
{
    enum { SETUP_PRODUCTS = 350, PRODUCTS_PER_THROW = 5 };
    return (SETUP_PRODUCTS + PRODUCTS_PER_THROW * (double)run->count) *
           ball_product_steps(run->precision);
}

/* Chooses between the two methods at `first`. A run of no t stands for inclusion-exclusion. */
static double plan_run(circle *run, const pb_tail *tail, slong first, slong available, slong bits)
{
    enum { PLANNING_STEPS = 5000 };
    double steps = inclusion_steps(tail, first, bits);
    *run = (circle){0};
    if (steps < PLANNING_STEPS || first == 0 || pb_tail_cutoff(tail, first) < 0)
        return steps;
    circle candidate = plan_circle(tail, first, available, bits);
    double circle_steps =
        (double)(candidate.points + 1) * point_steps(&candidate) / (double)candidate.count;
    if (circle_steps < steps)
        *run = candidate;
    return fmin(steps, circle_steps);
}

double pb_tail_steps(const pb_tail *tail, slong t, slong bits)
{
    circle run;
    return plan_run(&run, tail, t, LONGEST_RUN, bits);
}

/* At x = exp(-s), the integrand g(x)^t / (x^cutoff (1 - x)) for the run's first t, and its ratio
 * from one t to the next. */
static void evaluate_point(acb_t term, acb_t ratio, const circle *run, slong point)
{
    const pb_tail *tail = run->tail;
    slong precision = run->precision;
    acb_t s, pole, power;
    acb_init(s);
    acb_init(pole);
    acb_init(power);
    arb_set_d(acb_realref(s), run->tilt);
    arb_const_pi(acb_imagref(s), precision);
    arb_mul_si(acb_imagref(s), acb_imagref(s), 2 * point, precision);
    arb_div_si(acb_imagref(s), acb_imagref(s), run->period, precision);

    acb_neg(pole, s);
    acb_expm1(pole, pole, precision);
    acb_mul_si(ratio, s, -tail->faces, precision);
    acb_expm1(ratio, ratio, precision);
    acb_div(ratio, ratio, pole, precision);
    acb_div_si(ratio, ratio, tail->faces, precision);

    acb_pow_ui(term, ratio, run->first, precision);
    acb_mul_si(power, s, pb_tail_cutoff(tail, run->first), precision);
    acb_exp(power, power, precision);
    acb_mul(term, term, power, precision);
    acb_div(term, term, pole, precision);
    acb_neg(term, term);

    acb_mul_si(power, s, tail->slope, precision);
    acb_exp(power, power, precision);
    acb_mul(ratio, ratio, power, precision);
    acb_clear(s);
    acb_clear(pole);
    acb_clear(power);
}

/* log(1 + (sin(pi turns) / sinh(scale tilt / 2))^2), for turns = min(scale point / period, 1/2). */
static void enclose_ripple(arb_t result, const circle *run, slong scale)
{
    arb_t divisor;
    arb_init(divisor);
    arb_one(result);
    if (run->points + 1 <= run->period / 2 / scale) {
        arb_set_si(result, scale * (run->points + 1));
        arb_div_si(result, result, run->period, PB_BOUND_BITS);
        arb_sin_pi(result, result, PB_BOUND_BITS);
    }
    arb_set_d(divisor, run->tilt / 2);
    arb_mul_si(divisor, divisor, scale, PB_BOUND_BITS);
    arb_sinh(divisor, divisor, PB_BOUND_BITS);
    arb_div(result, result, divisor, PB_BOUND_BITS);
    arb_sqr(result, result, PB_BOUND_BITS);
    arb_log1p(result, result, PB_BOUND_BITS);
    arb_clear(divisor);
}

/* Widens each value by Chernoff's bound at `tilt`, times the sum of exp(start + k growth). */
static void widen_run(arb_ptr values, const circle *run, double tilt, const arb_t start,
                      const arb_t growth)
{
    arb_t here, next;
    mag_t error, ratio;
    arb_init(here);
    arb_init(next);
    mag_init(error);
    mag_init(ratio);
    pb_enclose_log_bound(here, run->tail, run->first, tilt);
    pb_enclose_log_bound(next, run->tail, run->first + 1, tilt);
    arb_sub(next, next, here, PB_BOUND_BITS);
    arb_exp(next, next, PB_BOUND_BITS);
    arb_get_mag(ratio, next);
    arb_add(here, here, start, PB_BOUND_BITS);
    pb_bound_geometric_sum(error, here, growth);
    for (slong i = 0; i < run->count; i++) {
        arb_add_error_mag(values + i, error);
        mag_mul(error, error, ratio);
    }
    arb_clear(here);
    arb_clear(next);
    mag_clear(error);
    mag_clear(ratio);
}

/* Lemma "aliases" for both sides, and Lemma "decay" for the points left out. */
static void add_rule_errors(arb_ptr values, const circle *run)
{
    arb_t start, growth;
    arb_init(start);
    arb_init(growth);
    for (int side = 0; side < 2; side++) {
        arb_set_d(start, fmin(run->tilt, run->alias_tilts[side]));
        arb_set_d(growth, fmax(run->tilt, run->alias_tilts[side]));
        arb_sub(growth, start, growth, PB_BOUND_BITS);
        arb_mul_si(growth, growth, run->period, PB_BOUND_BITS);
        widen_run(values, run, run->alias_tilts[side], growth, growth);
    }
    if (run->points < run->period / 2) {
        enclose_ripple(start, run, run->tail->faces);
        enclose_ripple(growth, run, 1);
        arb_sub(start, start, growth, PB_BOUND_BITS);
        arb_mul_si(start, start, run->first, PB_BOUND_BITS);
        arb_mul_2exp_si(start, start, -1);
        arb_set_d(growth, -run->tilt);
        widen_run(values, run, run->tilt, start, growth);
    }
    arb_clear(start);
    arb_clear(growth);
}

static bool enclose_by_circle(arb_ptr values, const circle *run, pb_context *ctx)
{
    slong precision = run->precision;
    acb_t term, ratio;
    acb_init(term);
    acb_init(ratio);
    _arb_vec_zero(values, run->count);
    bool ok = true;
    for (slong point = 0; ok && point <= run->points; point++) {
        evaluate_point(term, ratio, run, point);
        acb_mul_2exp_si(term, term, point > 0); /* its conjugate counts too */
        acb_div_si(term, term, run->period, precision);
        for (slong i = 0; i < run->count; i++) {
            arb_add(values + i, values + i, acb_realref(term), precision);
            acb_mul(term, term, ratio, precision);
        }
        ok = pb_spend(ctx, (uint64_t)point_steps(run));
    }
    add_rule_errors(values, run);
    acb_clear(term);
    acb_clear(ratio);
    return ok;
}

bool pb_enclose_tails(arb_ptr values, const pb_tail *tail, slong first, slong count, slong bits,
                      pb_context *ctx)
{
    bool ok = true;
    for (slong done = 0; ok && done < count;) {
        circle run;
        double steps = plan_run(&run, tail, first + done, count - done, bits);
        if (run.count) {
            ok = enclose_by_circle(values + done, &run, ctx);
        } else {
            enclose_by_inclusion(values + done, tail, first + done, bits);
            ok = pb_spend(ctx, (uint64_t)steps);
        }
        done += PB_MAX(run.count, 1);
        pb_report_progress(ctx, PB_ENCLOSURE_TASK, done, count);
    }
    return ok;
}
