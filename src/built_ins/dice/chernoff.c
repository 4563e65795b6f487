#include "built_ins/dice/chernoff.h"

#include <math.h>

double pb_tilted_mean(slong faces, double tilt)
{
    return 1 / expm1(tilt) - (double)faces / expm1((double)faces * tilt);
}

double pb_tilted_variance(slong faces, double tilt)
{
    return pow(0.5 / sinh(tilt / 2), 2) -
           pow(0.5 * (double)faces / sinh((double)faces * tilt / 2), 2);
}

double pb_best_tilt(const pb_tail *tail, slong t)
{
    enum { BISECTIONS = 36 };
    /* The half keeps the tilt finite at a cutoff of 0. */
    double total = (double)pb_tail_cutoff(tail, t) + 0.5;
    if (2 * total >= (double)t * (double)(tail->faces - 1))
        return 0;
    double low = 1e-6 / (double)tail->faces, high = 64;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = sqrt(low * high);
        if ((double)t * pb_tilted_mean(tail->faces, middle) > total)
            low = middle;
        else
            high = middle;
    }
    return low;
}

double pb_estimate_log_bound(const pb_tail *tail, slong t, double tilt)
{
    if (tilt == 0)
        return 0;
    double faces = (double)tail->faces;
    return (double)t * log(expm1(-faces * tilt) / (faces * expm1(-tilt))) +
           tilt * (double)pb_tail_cutoff(tail, t);
}

void pb_enclose_log_bound(arb_t result, const pb_tail *tail, slong t, double tilt)
{
    arb_zero(result);
    if (tilt == 0)
        return;
    arb_t exponent, divisor;
    arb_init(exponent);
    arb_init(divisor);
    arb_set_d(exponent, -tilt);
    arb_mul_si(result, exponent, tail->faces, PB_BOUND_BITS);
    arb_expm1(result, result, PB_BOUND_BITS);
    arb_expm1(divisor, exponent, PB_BOUND_BITS);
    arb_mul_si(divisor, divisor, tail->faces, PB_BOUND_BITS);
    arb_div(result, result, divisor, PB_BOUND_BITS);
    arb_log(result, result, PB_BOUND_BITS);
    arb_mul_si(result, result, t, PB_BOUND_BITS);
    arb_submul_si(result, exponent, pb_tail_cutoff(tail, t), PB_BOUND_BITS);
    arb_clear(exponent);
    arb_clear(divisor);
}

void pb_bound_geometric_sum(mag_t bound, const arb_t start, const arb_t growth)
{
    if (!arb_is_negative(growth)) {
        mag_inf(bound);
        return;
    }
    arb_t sum, divisor;
    arb_init(sum);
    arb_init(divisor);
    arb_exp(sum, start, PB_BOUND_BITS);
    arb_expm1(divisor, growth, PB_BOUND_BITS);
    arb_div(sum, sum, divisor, PB_BOUND_BITS);
    arb_get_mag(bound, sum);
    arb_clear(sum);
    arb_clear(divisor);
}
