/* Signed numbers with a double's digits and an exponent that does not run out: the effect of an
 * underflow may be 2^-100000 times 2^100000. They carry no bound. */
#ifndef PB_AUDIT_WIDE_H
#define PB_AUDIT_WIDE_H

#include <math.h>

#include "audit/figure.h"

/* All zeros is 0. */
typedef struct {
    double significand;
    int64_t exponent;
} pb_wide_float;

static inline pb_wide_float pb_wide_scaled(double value, int64_t exponent)
{
    const int64_t reach = PB_FIGURE_REACH / 2;
    int shift = 0;
    double significand = isfinite(value) ? frexp(value, &shift) : value;
    exponent += shift;
    return (pb_wide_float){significand, value == 0 ? 0 : PB_MAX(PB_MIN(exponent, reach), -reach)};
}

static inline pb_wide_float pb_wide_of(double value)
{
    return pb_wide_scaled(value, 0);
}

/* The midpoint. */
static inline pb_wide_float pb_wide_of_ball(const arb_t ball)
{
    if (!arb_is_finite(ball) || COEFF_IS_MPZ(ARF_EXP(arb_midref(ball))))
        return pb_wide_of(NAN);
    if (arf_is_zero(arb_midref(ball)))
        return pb_wide_of(0);
    arf_struct fraction = *arb_midref(ball);
    ARF_EXP(&fraction) = 0;
    return pb_wide_scaled(arf_get_d(&fraction, ARF_RND_NEAR), ARF_EXP(arb_midref(ball)));
}

static inline double pb_wide_double(pb_wide_float x)
{
    return ldexp(x.significand, (int)PB_MAX(PB_MIN(x.exponent, 4096), -4096));
}

static inline pb_wide_float pb_wide_product(pb_wide_float x, pb_wide_float y)
{
    return pb_wide_scaled(x.significand * y.significand, x.exponent + y.exponent);
}

static inline pb_wide_float pb_wide_quotient(pb_wide_float x, pb_wide_float y)
{
    return pb_wide_scaled(x.significand / y.significand, x.exponent - y.exponent);
}

static inline pb_wide_float pb_wide_sum(pb_wide_float x, pb_wide_float y)
{
    if (x.significand == 0 || y.significand == 0)
        return x.significand == 0 ? y : x;
    int64_t top = PB_MAX(x.exponent, y.exponent);
    x.exponent -= top;
    y.exponent -= top;
    return pb_wide_scaled(pb_wide_double(x) + pb_wide_double(y), top);
}

static inline pb_wide_float pb_wide_negated(pb_wide_float x)
{
    return (pb_wide_float){-x.significand, x.exponent};
}

static inline pb_wide_float pb_wide_size(pb_wide_float x)
{
    return (pb_wide_float){fabs(x.significand), x.exponent};
}

/* |x / y|, which may be infinite. */
static inline double pb_wide_ratio(pb_wide_float x, pb_wide_float y)
{
    return x.significand == 0 ? 0 : fabs(pb_wide_double(pb_wide_quotient(x, y)));
}

static inline pb_figure pb_wide_figure(pb_wide_float x)
{
    arb_t ball;
    arb_init(ball);
    arb_set_d(ball, x.significand);
    arb_mul_2exp_si(ball, ball, x.exponent);
    pb_figure figure = pb_figure_near(ball);
    arb_clear(ball);
    return figure;
}

#endif
