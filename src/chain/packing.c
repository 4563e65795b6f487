#include "chain/packing.h"

/* A word with its low bit set, holding the length and the sign, and then the magnitude. */
bool pb_pack_long_integer(pb_bytes *bytes, const fmpz_t number, pb_context *ctx)
{
    mpz_srcptr big = COEFF_TO_PTR(*number);
    size_t words = (mpz_sizeinbase(big, 2) + 63) / 64;
    if (!pb_pack_word(bytes, words << 2 | (size_t)(mpz_sgn(big) < 0) << 1 | 1, ctx) ||
        !PB_RESERVE(*bytes, 8 * words, ctx))
        return false;
    mpz_export(bytes->items + bytes->count, NULL, -1, 8, 0, 0, big);
    bytes->count += 8 * words;
    return true;
}

void pb_unpack_integer(fmpz_t number, const uint8_t **at)
{
    uint64_t head = pb_unpack_word(at);
    if (!(head & 1)) {
        fmpz_set_si(number, pb_unfold_sign(head >> 1));
        return;
    }
    mpz_t big;
    mpz_init(big);
    mpz_import(big, head >> 2, -1, 8, 0, 0, *at);
    *at += 8 * (head >> 2);
    if (head & 2)
        mpz_neg(big, big);
    fmpz_set_mpz(number, big);
    mpz_clear(big);
}
