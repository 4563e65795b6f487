#include "engine/statistic.h"

#include <math.h>

#include "number/float.h"
#include "number/residue.h"

/* Each `moment` function takes the first of a pair of parts, and gives their difference over the
 * probability that is kept. */

static bool exact_moment(fmpq_t moment, pb_address part, pb_address kept, pb_store *store,
                         pb_context *ctx)
{
    fmpq_t operand;
    fmpq_init(operand);
    bool ok = pb_store_read_exact(moment, store, part, ctx) &&
              pb_store_read_exact(operand, store, part + 1, ctx);
    if (ok && !fmpq_is_zero(operand))
        fmpq_sub(moment, moment, operand);
    if (ok && kept != PB_NO_ADDRESS) {
        ok = pb_store_read_exact(operand, store, kept, ctx);
        if (ok)
            fmpq_div(moment, moment, operand);
    }
    fmpq_clear(operand);
    return ok;
}

bool pb_statistic_exact(fmpq_t value, const pb_moments *moments, pb_store *store, pb_context *ctx)
{
    if (!exact_moment(value, moments->parts + PB_FIRST_PLUS, moments->kept, store, ctx))
        return false;
    if (!moments->is_variance)
        return true;
    fmpq_t second;
    fmpq_init(second);
    bool ok = exact_moment(second, moments->parts + PB_SECOND_PLUS, moments->kept, store, ctx);
    if (ok) {
        fmpq_submul(second, value, value);
        fmpq_swap(value, second);
    }
    fmpq_clear(second);
    return ok;
}

static void read_residue(fmpz_t residue, const pb_store *store, pb_address address)
{
    arf_t value;
    arf_init(value);
    pb_store_read_field(value, store, address);
    arf_get_fmpz(residue, value, ARF_RND_DOWN);
    arf_clear(value);
}

static void residue_moment(fmpz_t moment, pb_address part, const fmpz_t inverse_of_kept,
                           const pb_store *store)
{
    fmpz_t minus;
    fmpz_init(minus);
    read_residue(moment, store, part);
    read_residue(minus, store, part + 1);
    fmpz_sub(moment, moment, minus);
    fmpz_mul(moment, moment, inverse_of_kept);
    fmpz_clear(minus);
}

bool pb_statistic_residue(fmpz_t value, const pb_moments *moments, const pb_store *store,
                          const fmpz_t modulus, pb_context *ctx)
{
    fmpz_t inverse, second;
    fmpz_init_set_ui(inverse, 1);
    fmpz_init(second);
    if (moments->kept != PB_NO_ADDRESS)
        read_residue(inverse, store, moments->kept);
    bool is_unit = !fmpz_is_zero(inverse) && fmpz_invmod(inverse, inverse, modulus);
    residue_moment(value, moments->parts + PB_FIRST_PLUS, inverse, store);
    if (moments->is_variance) {
        residue_moment(second, moments->parts + PB_SECOND_PLUS, inverse, store);
        fmpz_submul(second, value, value);
        fmpz_swap(value, second);
    }
    fmpz_mod(value, value, modulus);
    fmpz_clear(inverse);
    fmpz_clear(second);
    return is_unit || pb_refuse_zero_divisor(ctx);
}

/* After n roundings of at most u each, the truth is within a factor (1 - u)^-n of the number, and
 * so within 2nu of it, relatively, while nu is at most 1/2. The count is exact below 2^53. */
static void read_ball(arb_t ball, const pb_store *store, pb_address address, slong precision)
{
    double roundings = pb_store_read_field(arb_midref(ball), store, address);
    mag_t relative;
    mag_init(relative);
    mag_set_d(relative, roundings);
    mag_mul_2exp_si(relative, relative, 1 - precision);
    arf_get_mag(arb_radref(ball), arb_midref(ball));
    mag_mul(arb_radref(ball), arb_radref(ball), relative);
    if (roundings >= 0x1p53 || mag_cmp_2exp_si(relative, 0) > 0)
        arb_zero_pm_inf(ball);
    mag_clear(relative);
}

static void ball_moment(arb_t moment, pb_address part, pb_address kept, const pb_store *store,
                        slong precision)
{
    arb_t operand;
    arb_init(operand);
    read_ball(moment, store, part, precision);
    read_ball(operand, store, part + 1, precision);
    arb_sub(moment, moment, operand, precision);
    if (kept != PB_NO_ADDRESS) {
        read_ball(operand, store, kept, precision);
        arb_div(moment, moment, operand, precision);
    }
    arb_clear(operand);
}

void pb_statistic_enclose(arb_t value, const pb_moments *moments, const pb_store *store,
                          slong precision)
{
    ball_moment(value, moments->parts + PB_FIRST_PLUS, moments->kept, store, precision);
    if (!moments->is_variance)
        return;
    arb_t second;
    arb_init(second);
    ball_moment(second, moments->parts + PB_SECOND_PLUS, moments->kept, store, precision);
    arb_submul(second, value, value, precision);
    arb_swap(value, second);
    arb_clear(second);
}

static double read_double(double *roundings, const pb_store *store, pb_address address)
{
    arf_t value;
    arf_init(value);
    *roundings = pb_store_read_field(value, store, address);
    double result = arf_get_d(value, ARF_RND_NEAR);
    arf_clear(value);
    return result;
}

/* APriori.a_priori_of_drift, with the store's counts. */
static pb_float float_part(pb_address part, pb_address kept, const pb_store *store,
                           double underflows)
{
    double roundings, value = read_double(&roundings, store, part);
    if (kept == PB_NO_ADDRESS || (value == 0 && underflows == 0))
        return pb_float_a_priori(value, roundings, underflows);
    double divisor_roundings, divisor = read_double(&divisor_roundings, store, kept);
    if (underflows == 0 && isfinite(divisor))
        return pb_float_a_priori(value / divisor, roundings + divisor_roundings + 1, 1);
    return pb_float_divide(pb_float_a_priori(value, roundings, underflows),
                           pb_float_a_priori(divisor, divisor_roundings, underflows));
}

static pb_float float_moment(pb_address part, pb_address kept, const pb_store *store,
                             double underflows)
{
    pb_float plus = float_part(part, kept, store, underflows);
    double roundings, minus = read_double(&roundings, store, part + 1);
    if (minus == 0)
        return plus;
    return pb_float_subtract(plus, float_part(part + 1, kept, store, underflows));
}

pb_float pb_statistic_float(const pb_moments *moments, const pb_store *store, double underflows)
{
    pb_float first = float_moment(moments->parts + PB_FIRST_PLUS, moments->kept, store, underflows);
    if (!moments->is_variance)
        return first;
    pb_float second =
        float_moment(moments->parts + PB_SECOND_PLUS, moments->kept, store, underflows);
    return pb_float_subtract(second, pb_float_multiply(first, first));
}
