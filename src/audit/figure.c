#include "audit/figure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { BITS = 128, LEAST_DIGITS = 100, DECADE = 1000 };

/* Where the size lies beside its rounded digits. It decides what is derived from the figure. */
typedef enum { BELOW, AT, ABOVE, SIDES } side;

static const int64_t BIAS = INT64_C(1) << 48;

/* `digits` are 100..999. */
static pb_figure make_figure(int64_t exponent, int64_t digits, side where)
{
    return ((exponent + BIAS) * DECADE + digits) * SIDES + where;
}

static int64_t exponent_of(pb_figure figure)
{
    return figure / SIDES / DECADE - BIAS;
}

static int digits_of(pb_figure figure)
{
    return (int)(figure / SIDES % DECADE);
}

pb_figure pb_power_figure(int64_t exponent)
{
    return make_figure(exponent, LEAST_DIGITS, AT);
}

void pb_shift_point(arb_t ball, slong exponent, slong bits)
{
    arb_t power;
    arb_init(power);
    arb_ui_pow_ui(power, 10, (ulong)FLINT_ABS(exponent), bits);
    (exponent < 0 ? arb_div : arb_mul)(ball, ball, power, bits);
    arb_clear(power);
}

slong pb_leading_place(const arb_t ball)
{
    double bits = (double)arf_abs_bound_lt_2exp_si(arb_midref(ball));
    slong place = (slong)floor((bits - 1) * log10(2));
    arb_t scaled;
    arb_init(scaled);
    arb_get_mid_arb(scaled, ball);
    pb_shift_point(scaled, -place, BITS);
    place += arf_cmpabs_ui(arb_midref(scaled), 10) >= 0;
    place -= arf_cmpabs_ui(arb_midref(scaled), 1) < 0;
    arb_clear(scaled);
    return place;
}

static pb_figure round_midpoint(const arb_t ball, arf_rnd_t direction)
{
    if (!arb_is_finite(ball))
        return PB_INFINITE_FIGURE;
    if (arf_is_zero(arb_midref(ball)))
        return PB_ZERO_FIGURE;
    slong place = pb_leading_place(ball);
    arb_t scaled;
    arb_init(scaled);
    arb_abs(scaled, ball);
    pb_shift_point(scaled, 2 - place, BITS);
    if (direction == ARF_RND_CEIL)
        arb_get_ubound_arf(arb_midref(scaled), scaled, BITS);
    slong digits = PB_MAX(arf_get_si(arb_midref(scaled), direction), LEAST_DIGITS);
    side where = AT;
    if (!arb_contains_si(scaled, digits))
        where = arf_cmp_si(arb_midref(scaled), digits) < 0 ? BELOW : ABOVE;
    arb_clear(scaled);
    if (digits < DECADE)
        return make_figure(place, digits, where);
    return make_figure(place + 1, LEAST_DIGITS + (digits > DECADE), where);
}

pb_figure pb_figure_near(const arb_t ball)
{
    return round_midpoint(ball, ARF_RND_NEAR);
}

pb_figure pb_figure_above(const mag_t bound)
{
    if (mag_cmp_2exp_si(bound, PB_FIGURE_REACH) > 0)
        return PB_INFINITE_FIGURE;
    arb_t ball;
    arb_init(ball);
    arf_set_mag(arb_midref(ball), bound);
    if (!mag_is_zero(bound) && mag_cmp_2exp_si(bound, -PB_FIGURE_REACH) < 0)
        arf_set_si_2exp_si(arb_midref(ball), 1, -PB_FIGURE_REACH);
    pb_figure figure = round_midpoint(ball, ARF_RND_CEIL);
    arb_clear(ball);
    return figure;
}

pb_figure pb_figure_of_fraction(const fmpq_t value)
{
    arb_t ball;
    arb_init(ball);
    arb_set_fmpq(ball, value, BITS);
    pb_figure figure = pb_figure_near(ball);
    arb_clear(ball);
    return figure;
}

int64_t pb_figure_ceiling(pb_figure figure)
{
    return exponent_of(figure) + (figure > pb_power_figure(exponent_of(figure)));
}

pb_figure pb_figure_rounded_down(pb_figure figure)
{
    if (figure % SIDES != BELOW)
        return figure;
    if (digits_of(figure) == LEAST_DIGITS)
        return make_figure(exponent_of(figure) - 1, DECADE - 1, ABOVE);
    return make_figure(exponent_of(figure), digits_of(figure) - 1, ABOVE);
}

double pb_figure_log10(pb_figure figure)
{
    return (double)exponent_of(figure) + log10((double)digits_of(figure) / LEAST_DIGITS);
}

pb_figure_text pb_show_figure(pb_figure figure)
{
    if (!pb_figure_is_regular(figure))
        return figure ? (pb_figure_text){"inf"} : (pb_figure_text){"0"};
    pb_figure_text shown;
    int digits = digits_of(figure);
    int64_t exponent = exponent_of(figure);
    bool is_plain = exponent >= -2 && exponent <= 2;
    int places = is_plain ? 2 - (int)exponent : 2, unit = 1;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    for (int i = 0; i < places; i++)
        unit *= 10;
    int length = snprintf(shown.text, sizeof shown.text, places ? "%d.%0*d" : "%d", digits / unit,
                          places, digits % unit);
    if (!is_plain)
        snprintf(shown.text + length, sizeof shown.text - (size_t)length, "e%" PRId64, exponent);
    return shown;
}
