/* The size of an error, to three significant digits. Its exponent is not a double's: an answer that
 * underflows may be off by 1e-5000. */
#ifndef PB_AUDIT_FIGURE_H
#define PB_AUDIT_FIGURE_H

#include "base/context.h"
#include "number/libraries.h"

/* Ordered as the sizes are. */
typedef int64_t pb_figure;
#define PB_ZERO_FIGURE INT64_C(0)
#define PB_INFINITE_FIGURE INT64_MAX

/* A ball that is given to a function here is 0, is not finite, or has a size from 2^-this to
 * 2^this. A bound may have any size. */
#define PB_FIGURE_REACH (WORD(1) << 44)

/* The midpoint's size, rounded to nearest. */
pb_figure pb_figure_near(const arb_t ball);
pb_figure pb_figure_of_fraction(const fmpq_t value);
pb_figure pb_figure_above(const mag_t bound);

/* 10^exponent */
pb_figure pb_power_figure(int64_t exponent);

static inline bool pb_figure_is_regular(pb_figure figure)
{
    return figure != PB_ZERO_FIGURE && figure != PB_INFINITE_FIGURE;
}

/* For a regular figure: the least e for which the unrounded size is at most 10^e, the figure to
 * show as a lower bound, and its logarithm. */
int64_t pb_figure_ceiling(pb_figure figure);
pb_figure pb_figure_rounded_down(pb_figure figure);
double pb_figure_log10(pb_figure figure);

/* "0", "0.52", "116", "1.1e-16" or "inf". All but the last are JSON numbers too. */
typedef struct {
    char text[32];
} pb_figure_text;
pb_figure_text pb_show_figure(pb_figure figure);

/* The floor of the logarithm of the ball's midpoint, which is finite and not 0. */
slong pb_leading_place(const arb_t ball);

/* Multiplies by 10^exponent. */
void pb_shift_point(arb_t ball, slong exponent, slong bits);

#endif
