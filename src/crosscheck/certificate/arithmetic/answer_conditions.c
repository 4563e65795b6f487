/* The tests of an answer's other forms. */
#include "crosscheck/certificate/arithmetic/conditions.h"

/* Residues.residue_test_unique. */
bool pb_residue_fits(mpq_srcptr exact, mpz_srcptr modulus, mpz_srcptr residue)
{
    if (mpz_cmp_ui(modulus, 2) < 0 || mpz_sgn(residue) < 0 || mpz_cmp(residue, modulus) >= 0)
        return false;
    mpz_t product;
    mpz_init(product);
    mpz_mul(product, residue, mpq_denref(exact));
    bool fits = mpz_congruent_p(product, mpq_numref(exact), modulus);
    mpz_clear(product);
    return fits;
}

static bool rounds_to(mpq_srcptr value, mpz_srcptr rounded, bool ties_up)
{
    mpz_t scaled, twice_error;
    mpz_inits(scaled, twice_error, NULL);
    mpz_mul(scaled, rounded, mpq_denref(value));
    mpz_sub(twice_error, scaled, mpq_numref(value));
    mpz_mul_2exp(twice_error, twice_error, 1);
    int order = mpz_cmpabs(twice_error, mpq_denref(value));
    bool wins_tie = ties_up ? mpz_cmpabs(scaled, mpq_numref(value)) > 0 : mpz_even_p(rounded);
    mpz_clears(scaled, twice_error, NULL);
    return order < 0 || (order == 0 && wins_tie);
}

/* Forms.decimal_test_correct. */
bool pb_decimal_fits(mpq_srcptr exact, mpz_srcptr digits, size_t places, bool ties_up)
{
    mpq_t scaled;
    mpq_init(scaled);
    mpz_ui_pow_ui(mpq_numref(scaled), 10, places);
    mpq_mul(scaled, scaled, exact);
    bool fits = rounds_to(scaled, digits, ties_up);
    mpq_clear(scaled);
    return fits;
}

static void shift(mpq_ptr value, long exponent)
{
    if (exponent >= 0)
        mpq_mul_2exp(value, value, (mp_bitcnt_t)exponent);
    else
        mpq_div_2exp(value, value, (mp_bitcnt_t)-exponent);
}

/* Forms.nearest_test_sound. */
bool pb_double_is_nearest(mpq_srcptr exact, mpz_srcptr mantissa, long exponent)
{
    bool is_lowest = exponent == PB_LEAST_EXPONENT;
    mpq_t scaled;
    mpq_init(scaled);
    mpq_set(scaled, exact);
    shift(scaled, -exponent);
    bool fits = (is_lowest || mpz_sizeinbase(mantissa, 2) == PB_DOUBLE_BITS) &&
                rounds_to(scaled, mantissa, false);
    /* Below a power of two the doubles lie twice as close. Only at 2^52 can this fail. */
    mpq_abs(scaled, scaled);
    shift(scaled, 2);
    mpz_add(mpq_numref(scaled), mpq_numref(scaled), mpq_denref(scaled));
    shift(scaled, -(PB_DOUBLE_BITS + 1));
    fits = fits && (is_lowest || mpq_cmp_ui(scaled, 1, 1) >= 0);
    mpq_clear(scaled);
    return fits;
}

bool pb_float_is_within(mpq_srcptr exact, mpz_srcptr mantissa, long exponent,
                        mpz_srcptr bound_mantissa, long bound_exponent)
{
    mpq_t error;
    mpq_init(error);
    mpq_set_z(error, mantissa);
    shift(error, exponent);
    mpq_sub(error, error, exact);
    mpq_abs(error, error);
    shift(error, -bound_exponent);
    bool fits = mpq_cmp_z(error, bound_mantissa) <= 0;
    mpq_clear(error);
    return fits;
}
