#include "crosscheck/comparison.h"

#include <math.h>

void pb_crosscheck_init(pb_crosscheck *check)
{
    *check = (pb_crosscheck){0};
    fmpq_init(check->exact);
    fmpz_init(check->modulus);
    fmpz_init(check->residue);
    arb_init(check->enclosure);
    fmpz_init(check->long_residue);
    pb_float_error_init(&check->error);
}

void pb_crosscheck_clear(pb_crosscheck *check)
{
    fmpq_clear(check->exact);
    fmpz_clear(check->modulus);
    fmpz_clear(check->residue);
    arb_clear(check->enclosure);
    fmpz_clear(check->long_residue);
    pb_float_error_clear(&check->error);
}

static pb_comparison judge_by_long_residue(const pb_crosscheck *check)
{
    if (!check->has_long_residue)
        return (pb_comparison){PB_COMPARISON_UNAVAILABLE,
                               "a run with a longer modulus is out of reach"};
    fmpz reduced = 0;
    fmpz_mod(&reduced, check->long_residue, check->modulus);
    bool is_equal = fmpz_equal(&reduced, check->residue);
    fmpz_clear(&reduced);
    return is_equal ? (pb_comparison){PB_COMPARISON_AGREES, NULL}
                    : (pb_comparison){PB_COMPARISON_DISAGREES,
                                      "a run with a multiple of the modulus gives another"};
}

/* Multiplies instead of dividing, so it shares no inversion with the run that it judges. Only one
 * residue passes (Residues.residue_test_unique), and a right run gives it
 * (Residues.modular_run_agrees). */
static pb_comparison judge_residue(const pb_crosscheck *check)
{
    if (check->is_only_enclosed)
        return (pb_comparison){PB_COMPARISON_UNAVAILABLE,
                               "this answer has no fraction, only enclosures"};
    if (!check->has_residue)
        return (pb_comparison){PB_COMPARISON_UNAVAILABLE, "the modular run meets a zero divisor"};
    if (fmpz_sgn(check->residue) < 0 || fmpz_cmp(check->residue, check->modulus) >= 0)
        return (pb_comparison){PB_COMPARISON_DISAGREES, "the residue is not in 0..modulus-1"};
    if (check->lacks_exact)
        return judge_by_long_residue(check);
    fmpz_t difference;
    fmpz_init(difference);
    fmpz_mul(difference, check->residue, fmpq_denref(check->exact));
    fmpz_sub(difference, difference, fmpq_numref(check->exact));
    bool congruent = fmpz_divisible(difference, check->modulus);
    fmpz_clear(difference);
    if (!congruent)
        return (pb_comparison){PB_COMPARISON_DISAGREES,
                               "residue * denominator is not congruent to the numerator"};
    return (pb_comparison){PB_COMPARISON_AGREES, NULL};
}

static pb_comparison judge_by_enclosure(pb_float binary, const arb_t enclosure)
{
    arb_t claimed;
    arb_init(claimed);
    arb_set_d(claimed, binary.value);
    mag_set_d(arb_radref(claimed), binary.bound);
    bool overlaps = arb_overlaps(claimed, enclosure);
    /* Any float would agree with an enclosure that is wide enough. */
    bool is_narrow =
        arb_is_finite(enclosure) && (mag_cmp(arb_radref(enclosure), arb_radref(claimed)) <= 0 ||
                                     arb_rel_accuracy_bits(enclosure) > 53);
    arb_clear(claimed);
    if (arb_is_finite(enclosure) && !overlaps)
        return (pb_comparison){PB_COMPARISON_DISAGREES, "the enclosure is past the bound"};
    return is_narrow
               ? (pb_comparison){PB_COMPARISON_AGREES, NULL}
               : (pb_comparison){PB_COMPARISON_UNAVAILABLE, "a narrow enclosure is out of reach"};
}

static pb_comparison judge_float(pb_crosscheck *check)
{
    pb_float binary = check->binary;
    pb_float_error *error = &check->error;
    if (!isfinite(binary.value))
        return (pb_comparison){PB_COMPARISON_UNAVAILABLE, "the float is not finite"};
    /* Anything would agree within an infinite bound. */
    if (!isfinite(binary.bound))
        return (pb_comparison){PB_COMPARISON_UNAVAILABLE, "the float has no finite error bound"};
    if (check->lacks_exact)
        return judge_by_enclosure(binary, check->enclosure);
    pb_measure_error(error, binary.value, check->exact);
    fmpq_t bound;
    fmpq_init(bound);
    pb_fraction_of_double(bound, binary.bound);
    bool within = fmpq_cmp(error->absolute, bound) <= 0;
    fmpq_clear(bound);
    if (!within)
        return (pb_comparison){PB_COMPARISON_DISAGREES, "the error is past the bound"};
    return (pb_comparison){PB_COMPARISON_AGREES, NULL};
}

void pb_crosscheck_judge(pb_crosscheck *check)
{
    check->by_residue = judge_residue(check);
    check->by_float = judge_float(check);
}

bool pb_crosscheck_disagree(const pb_crosscheck *check)
{
    return check->by_residue.status == PB_COMPARISON_DISAGREES ||
           check->by_float.status == PB_COMPARISON_DISAGREES;
}

bool pb_crosscheck_verify(const pb_crosscheck *check)
{
    return !pb_crosscheck_disagree(check) && (check->by_residue.status == PB_COMPARISON_AGREES ||
                                              check->by_float.status == PB_COMPARISON_AGREES);
}

const char *pb_comparison_status_name(pb_comparison_status status)
{
    static const char *const names[] = {
        [PB_COMPARISON_UNAVAILABLE] = "unavailable",
        [PB_COMPARISON_AGREES] = "agrees",
        [PB_COMPARISON_DISAGREES] = "disagrees",
    };
    return names[status];
}
