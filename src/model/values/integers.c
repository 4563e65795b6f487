/* The operations that only integers have. */
#include <math.h>

#include "model/limits.h"
#include "model/values/calculator.h"

bool pb_check_bits(pb_calculator *calc, double bits)
{
    return bits <= PB_MAX_NUMBER_BITS ||
           PB_COMPLAIN_SIZE(calc,
                            "this number would pass the limit of %d bits (about 20 million digits)",
                            PB_MAX_NUMBER_BITS);
}

static bool is_natural(pb_calculator *calc, const fmpq_t number, const char *role)
{
    return fmpq_sgn(number) >= 0 || PB_COMPLAIN(calc, "%s must not be negative, but is %s", role,
                                                pb_show_number(number).text);
}

/* Infinite for a long number, whose use as a count would pass every limit. */
static double as_count(const fmpz_t number)
{
    return COEFF_IS_MPZ(*number) ? INFINITY : (double)*number;
}

static bool shift(fmpz_t result, pb_calculator *calc, bool left, const fmpz_t x, const fmpz_t by)
{
    double bits = (double)fmpz_bits(x);
    if (!left || fmpz_is_zero(x))
        fmpz_fdiv_q_2exp(result, x, (ulong)PB_MIN(as_count(by), bits + 1));
    else if (pb_check_bits(calc, bits + as_count(by)))
        fmpz_mul_2exp(result, x, fmpz_get_ui(by));
    else
        return false;
    return true;
}

static bool binom(fmpz_t result, pb_calculator *calc, const fmpz_t n, const fmpz_t k)
{
    if (fmpz_sgn(k) < 0 || fmpz_cmp(k, n) > 0)
        return true;
    fmpz_sub(result, n, k);
    double chosen = PB_MIN(as_count(result), as_count(k));
    /* binom(n, k) is at least (n / k) ** k, and at least 2 ** k for the lesser k. */
    double bits_each = chosen ? fmax(1, (double)fmpz_bits(n) - 1 - log2(chosen)) : 0;
    if (!pb_check_bits(calc, chosen * bits_each))
        return false;
    mpz_t big;
    mpz_init(big);
    fmpz_get_mpz(big, n);
    mpz_bin_ui(big, big, (ulong)chosen);
    fmpz_set_mpz(result, big);
    mpz_clear(big);
    return true;
}

static bool factorial(fmpz_t result, pb_calculator *calc, const fmpz_t n)
{
    /* n! is at least (n / 3) ** n. */
    if (!pb_check_bits(calc, as_count(n) * log2(fmax(1, as_count(n) / 3))))
        return false;
    fmpz_fac_ui(result, fmpz_get_ui(n));
    return true;
}

bool pb_calculate_integers(fmpz_t result, pb_calculator *calc, pb_operation operation,
                           const fmpq_t x, const fmpq_t y)
{
    const fmpz *a = fmpq_numref(x), *b = fmpq_numref(y);
    if (!fmpz_is_one(fmpq_denref(x)) || !fmpz_is_one(fmpq_denref(y)))
        return PB_COMPLAIN(calc, "an integer is needed here, not %s",
                           pb_show_number(fmpz_is_one(fmpq_denref(x)) ? y : x).text);
    switch (operation) {
    case PB_OP_BIT_AND:
        fmpz_and(result, a, b);
        return true;
    case PB_OP_BIT_OR:
        fmpz_or(result, a, b);
        return true;
    case PB_OP_BIT_XOR:
        fmpz_xor(result, a, b);
        return true;
    case PB_OP_GCD:
        fmpz_gcd(result, a, b);
        return true;
    case PB_OP_SHIFT_LEFT:
    case PB_OP_SHIFT_RIGHT:
        return is_natural(calc, y, "the length of a shift") &&
               shift(result, calc, operation == PB_OP_SHIFT_LEFT, a, b);
    case PB_OP_BINOM:
        return binom(result, calc, a, b);
    case PB_OP_FACTORIAL:
        return is_natural(calc, x, "the argument of factorial") && factorial(result, calc, a);
    default:
        if (!is_natural(calc, x, "the argument of popcount"))
            return false;
        fmpz_set_ui(result, fmpz_popcnt(a));
        return true;
    }
}
