/* A tolerance in units of binary64's last place. */
#include <float.h>
#include <math.h>

#include "judge/outputs/answer.h"
#include "number/float.h"

#include <stdlib.h>

static bool compare(int *order, pb_formula *formula, pb_term term, const fmpq_t number,
                    pb_context *ctx)
{
    pb_term constant;
    return pb_formula_constant(&constant, formula, number, ctx) &&
           pb_formula_compare(order, formula, term, constant, ctx);
}

static void scale(fmpq_t result, const fmpq_t number, int exponent)
{
    (exponent < 0 ? fmpq_div_2exp : fmpq_mul_2exp)(result, number, (ulong)abs(exponent));
}

/* Whether the term's size is at least 2^exponent. */
static bool reaches(bool *does, pb_formula *formula, pb_term term, int sign, int exponent,
                    pb_context *ctx)
{
    fmpq_t power;
    fmpq_init(power);
    scale(power, &(fmpq){sign, 1}, exponent);
    int order = 0;
    bool ok = compare(&order, formula, term, power, ctx);
    *does = order * sign >= 0;
    fmpq_clear(power);
    return ok;
}

/* That of frexp, within the normal doubles. The first two probes are on either side of the guess.
 */
static bool find_exponent(int *exponent, pb_formula *formula, pb_term term, double guess,
                          pb_context *ctx)
{
    int sign = 0, low = DBL_MIN_EXP, high = DBL_MAX_EXP, near;
    (void)frexp(guess, &near);
    bool ok = compare(&sign, formula, term, &(fmpq){0, 1}, ctx), does = false;
    for (int probes = 0; ok && sign && low < high; probes++) {
        int probe = probes < 2 && low <= near - probes && near - probes < high
                        ? near - probes
                        : low + (high - low) / 2;
        ok = reaches(&does, formula, term, sign, probe, ctx);
        if (does)
            low = probe + 1;
        else
            high = probe;
    }
    *exponent = low;
    return ok;
}

bool pb_is_within_ulps(bool *within, double value, const fmpq_t ulps, pb_formula *formula,
                       pb_term term, pb_context *ctx)
{
    int exponent, above = -1, below = 1;
    *within = false;
    if (!isfinite(value) || !find_exponent(&exponent, formula, term, value, ctx))
        return !pb_failed(ctx);
    fmpq_t middle, reach, end;
    fmpq_init(middle);
    fmpq_init(reach);
    fmpq_init(end);
    pb_fraction_of_double(middle, value);
    scale(reach, ulps, exponent - DBL_MANT_DIG);
    fmpq_sub(end, middle, reach);
    bool ok = compare(&above, formula, term, end, ctx);
    fmpq_add(end, middle, reach);
    ok = ok && compare(&below, formula, term, end, ctx);
    *within = above >= 0 && below <= 0;
    fmpq_clear(middle);
    fmpq_clear(reach);
    fmpq_clear(end);
    return ok;
}
