/* From fractions to residues, and back to the small fractions that have a residue. */
#ifndef PB_NUMBER_RESIDUE_H
#define PB_NUMBER_RESIDUE_H

#include "base/context.h"
#include "number/libraries.h"

/* False if the denominator shares a factor with the modulus. */
bool pb_reduce(fmpz_t residue, const fmpq_t value, const fmpz_t modulus);

/* The same, failing with PB_NO_ANSWER and a message that says what works instead. */
bool pb_residue_of(fmpz_t residue, const fmpq_t value, const fmpz_t modulus, pb_context *ctx);

/* Fails with PB_ZERO_DIVISOR. */
bool pb_refuse_zero_divisor(pb_context *ctx);

/* Sets up to `room` candidates and their `count`: fractions with this residue, by rising
 * |numerator| * denominator. They are the convergents of Euclid's algorithm, which include every
 * such fraction with |numerator| * denominator < modulus / 2. */
bool pb_reconstruct(fmpq *candidates, size_t *count, size_t room, const fmpz_t residue,
                    const fmpz_t modulus, pb_context *ctx);

#endif
