#include "number/residue.h"

#include "number/rounding.h"

enum { SHOWN_DIGITS = 40 };

/* Residues.reduce_passes. */
bool pb_reduce(fmpz_t residue, const fmpq_t value, const fmpz_t modulus)
{
    fmpz_t inverse;
    fmpz_init(inverse);
    fmpz_mod(inverse, fmpq_denref(value), modulus);
    bool exists = !fmpz_is_zero(inverse) && fmpz_invmod(inverse, inverse, modulus);
    if (exists) {
        fmpz_mod(residue, fmpq_numref(value), modulus);
        fmpz_mul(residue, residue, inverse);
        fmpz_mod(residue, residue, modulus);
    }
    fmpz_clear(inverse);
    return exists;
}

bool pb_residue_of(fmpz_t residue, const fmpq_t value, const fmpz_t modulus, pb_context *ctx)
{
    if (pb_reduce(residue, value, modulus))
        return true;
    fmpz_t factor;
    fmpz_init(factor);
    fmpz_gcd(factor, fmpq_denref(value), modulus);
    pb_text message = pb_text_empty(ctx);
    pb_write_abridged(&message, value, SHOWN_DIGITS);
    pb_text_add(&message,
                " has no residue: its reduced denominator shares a factor with the modulus ");
    pb_write_abridged_integer(&message, modulus, SHOWN_DIGITS);
    pb_text_add(&message, " (both are multiples of ");
    pb_write_abridged_integer(&message, factor, SHOWN_DIGITS);
    pb_record_failure(ctx, PB_NO_ANSWER, "%s); use another modulus, --as fraction or --as decimal",
                      pb_text_string(&message));
    pb_text_clear(&message);
    fmpz_clear(factor);
    return false;
}

bool pb_refuse_zero_divisor(pb_context *ctx)
{
    return PB_FAIL(
        ctx, PB_ZERO_DIVISOR,
        "the modular run would divide by a number that shares a factor with the modulus");
}

static bool is_simpler(const fmpq_t left, const fmpq_t right)
{
    fmpz_t left_size, right_size;
    fmpz_init(left_size);
    fmpz_init(right_size);
    fmpz_mul(left_size, fmpq_numref(left), fmpq_denref(left));
    fmpz_mul(right_size, fmpq_numref(right), fmpq_denref(right));
    bool simpler = fmpz_cmpabs(left_size, right_size) < 0;
    fmpz_clear(left_size);
    fmpz_clear(right_size);
    return simpler;
}

/* Keeps the `room` simplest candidates in order. `candidate` is left with any value. */
static void offer(fmpq *candidates, size_t *count, size_t room, fmpq_t candidate)
{
    size_t place = *count;
    while (place > 0 && is_simpler(candidate, candidates + place - 1))
        place--;
    if (place == room)
        return;
    *count = PB_MIN(*count + 1, room);
    for (; place < *count; place++)
        fmpq_swap(candidates + place, candidate);
}

bool pb_reconstruct(fmpq *candidates, size_t *count, size_t room, const fmpz_t residue,
                    const fmpz_t modulus, pb_context *ctx)
{
    /* Euclid takes about 0.6 steps a bit, and each is followed by a few long products. */
    double bits = (double)fmpz_bits(modulus), limbs = bits / FLINT_BITS + 1;
    if (!pb_expect_work(ctx, bits * limbs * 8, "the search for fractions"))
        return false;

    /* Each remainder is congruent to its cofactor times the residue. */
    fmpz_t remainder, cofactor, last_remainder, last_cofactor, quotient;
    fmpq_t candidate;
    fmpz_init(remainder);
    fmpz_mod(remainder, residue, modulus);
    fmpz_init_set_ui(cofactor, 1);
    fmpz_init_set(last_remainder, modulus);
    fmpz_init(last_cofactor);
    fmpz_init(quotient);
    fmpq_init(candidate);
    *count = 0;
    if (fmpz_is_zero(remainder))
        offer(candidates, count, room, candidate);
    bool ok = true;
    while (ok && !fmpz_is_zero(remainder)) {
        /* A factor that the two share divides the modulus, and rules the fraction out. */
        fmpz_mul_si(fmpq_numref(candidate), remainder, fmpz_sgn(cofactor));
        fmpz_abs(fmpq_denref(candidate), cofactor);
        bool wanted = *count < room || (room > 0 && is_simpler(candidate, candidates + room - 1));
        if (wanted && fmpq_is_canonical(candidate))
            offer(candidates, count, room, candidate);
        fmpz_fdiv_qr(quotient, last_remainder, last_remainder, remainder);
        fmpz_submul(last_cofactor, quotient, cofactor);
        fmpz_swap(remainder, last_remainder);
        fmpz_swap(cofactor, last_cofactor);
        ok = pb_spend(ctx, (uint64_t)limbs * 8);
    }
    fmpz_clear(remainder);
    fmpz_clear(cofactor);
    fmpz_clear(last_remainder);
    fmpz_clear(last_cofactor);
    fmpz_clear(quotient);
    fmpq_clear(candidate);
    return ok;
}
