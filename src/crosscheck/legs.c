#include "crosscheck/legs.h"

#include <math.h>

void pb_legs_init(pb_legs *legs)
{
    *legs = (pb_legs){0};
    fmpq_init(legs->exact);
    fmpz_init(legs->modulus);
    fmpz_init(legs->residue);
    pb_float_error_init(&legs->error);
}

void pb_legs_clear(pb_legs *legs)
{
    fmpq_clear(legs->exact);
    fmpz_clear(legs->modulus);
    fmpz_clear(legs->residue);
    pb_float_error_clear(&legs->error);
}

/* Multiplies instead of dividing, so it shares no inversion with the run that it judges. Only one
 * residue passes (Residues.residue_test_unique), and a right run gives it
 * (Residues.modular_run_agrees). */
static pb_leg judge_residue(const pb_legs *legs)
{
    if (!legs->has_residue)
        return (pb_leg){PB_LEG_UNAVAILABLE, "the modular run meets a zero divisor"};
    if (fmpz_sgn(legs->residue) < 0 || fmpz_cmp(legs->residue, legs->modulus) >= 0)
        return (pb_leg){PB_LEG_DISAGREES, "the residue is not in 0..modulus-1"};
    fmpz_t difference;
    fmpz_init(difference);
    fmpz_mul(difference, legs->residue, fmpq_denref(legs->exact));
    fmpz_sub(difference, difference, fmpq_numref(legs->exact));
    bool congruent = fmpz_divisible(difference, legs->modulus);
    fmpz_clear(difference);
    if (!congruent)
        return (pb_leg){PB_LEG_DISAGREES,
                        "residue * denominator is not congruent to the numerator"};
    return (pb_leg){PB_LEG_AGREES, NULL};
}

static pb_leg judge_float(pb_float_error *error, pb_float binary, const fmpq *exact)
{
    if (!isfinite(binary.value))
        return (pb_leg){PB_LEG_UNAVAILABLE, "the float is not finite"};
    /* Anything would agree within an infinite bound. */
    if (!isfinite(binary.bound))
        return (pb_leg){PB_LEG_UNAVAILABLE, "the float has no finite error bound"};
    pb_measure_error(error, binary.value, exact);
    fmpq_t bound;
    fmpq_init(bound);
    pb_fraction_of_double(bound, binary.bound);
    bool within = fmpq_cmp(error->absolute, bound) <= 0;
    fmpq_clear(bound);
    if (!within)
        return (pb_leg){PB_LEG_DISAGREES, "the error is past the bound"};
    return (pb_leg){PB_LEG_AGREES, NULL};
}

void pb_judge_legs(pb_legs *legs)
{
    legs->residue_leg = judge_residue(legs);
    legs->float_leg = judge_float(&legs->error, legs->binary, legs->exact);
}

bool pb_legs_disagree(const pb_legs *legs)
{
    return legs->residue_leg.status == PB_LEG_DISAGREES ||
           legs->float_leg.status == PB_LEG_DISAGREES;
}

bool pb_legs_verify(const pb_legs *legs)
{
    return !pb_legs_disagree(legs) &&
           (legs->residue_leg.status == PB_LEG_AGREES || legs->float_leg.status == PB_LEG_AGREES);
}

const char *pb_leg_status_name(pb_leg_status status)
{
    static const char *const names[] = {
        [PB_LEG_UNAVAILABLE] = "unavailable",
        [PB_LEG_AGREES] = "agrees",
        [PB_LEG_DISAGREES] = "disagrees",
    };
    return names[status];
}
