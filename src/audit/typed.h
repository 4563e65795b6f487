/* Numbers of a float type that carry a proved bound on their error: Theorem "running" of
 * proofs/float-bounds.md, with the type's own u and η. */
#ifndef PB_AUDIT_TYPED_H
#define PB_AUDIT_TYPED_H

#include "audit/types.h"

/* All zeros is an exact 0. A bound is infinite or within the type's range, so it owns no memory. */
typedef struct {
    pb_bits bits;
    mag_struct bound;
} pb_typed;

typedef struct {
    pb_float_type type;
    bool keeps_bounds;
    bool underflowed; /* a constant, product or quotient fell below the normal numbers */
} pb_typed_unit;

/* The fraction need not be reduced. */
pb_typed pb_typed_constant(const fmpq *value, pb_typed_unit *unit);

/* Replaces `left` with the result. */
void pb_typed_apply(pb_typed *left, pb_term_operator operation, const pb_typed *right,
                    pb_typed_unit *unit);

/* Two roundings, not one. */
void pb_typed_add_product(pb_typed *sum, const pb_typed *left, const pb_typed *right,
                          pb_typed_unit *unit);

/* Replaces `best` with the larger or the smaller of the two. */
void pb_typed_prefer(pb_typed *best, const pb_typed *other, bool larger, const pb_typed_unit *unit);

#endif
