/* The arithmetic of a float type, as a program would do it: one rounding for each operation, and
 * for a power too. Each number carries a proved bound on its error, by Theorem "running" of
 * proofs/float-bounds.md with the type's own u and η. */
#ifndef PB_NUMBER_ARITHMETIC_FLOAT_TYPES_H
#define PB_NUMBER_ARITHMETIC_FLOAT_TYPES_H

#include "number/arithmetic/float_bits.h"

/* The scalar. All zeros is an exact 0. A bound is infinite or within the type's range, so it owns
 * no memory. */
typedef struct {
    pb_float_bits bits;
    mag_struct bound;
} pb_rounded;

/* The arithmetic's state. */
typedef struct {
    pb_float_type type;
    bool keeps_bounds;
    uint64_t steps;   /* that `operate` spends; 0 where the caller has counted the operations */
    bool underflowed; /* a constant, product, quotient or power fell below the normal numbers */

    /* A source has no run in these types, so whoever evaluates a formula supplies its values. */
    const pb_rounded *quantities;
} pb_float_unit;

/* Borrows the unit. `set` takes unreduced fractions too. It cannot fail and needs no context,
 * and nor does an `operate` that spends nothing. The midpoint that `enclose` gives is the number
 * itself. */
pb_arithmetic pb_float_type_arithmetic(pb_float_unit *unit);

/* Two roundings, not one; but none if `right` is an exact 0, which a sparse program never meets. */
void pb_rounded_add_product(pb_rounded *sum, const pb_rounded *left, const pb_rounded *right,
                            pb_arithmetic *a);

#endif
