/* A source computes numbered quantities in each arithmetic, each by a run of its own. The
 * built-ins and the general engine are sources. */
#ifndef PB_NUMBER_SOURCE_H
#define PB_NUMBER_SOURCE_H

#include "base/context.h"
#include "number/libraries.h"

/* The result of a binary64 run. `bound` is at least |value - true value|, and is never derived from
 * the exact value. */
typedef struct {
    double value, bound;
    bool a_priori; /* the bound follows from counting roundings, not from a running enclosure */
} pb_float;

/* What is known of a quantity without any arithmetic. */
typedef enum {
    PB_ANY_NUMBER,
    PB_EXACTLY_ZERO,
    PB_EXACTLY_ONE,
    PB_BETWEEN_ZERO_AND_ONE, /* and neither of them */
} pb_shape;

/* Each run sets values[0..count-1], which the caller initialised, to quantities
 * first..first+count-1. Asking for many at once lets them share a pass. */
typedef struct {
    /* In lowest terms. */
    bool (*exact)(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx);

    /* In 0..modulus-1, for any modulus of 2 or more. Fails with PB_ZERO_DIVISOR where the run would
     * have to divide by a non-unit; it never falls back on the exact values. */
    bool (*residues)(fmpz *values, void *self, size_t first, size_t count, const fmpz_t modulus,
                     pb_context *ctx);

    /* Balls that contain the true values. `bits` is the relative accuracy to aim for; a ball may be
     * wider, but the radii tend to 0 as `bits` grows. */
    bool (*enclosures)(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                       pb_context *ctx);

    bool (*floats)(pb_float *values, void *self, size_t first, size_t count, pb_context *ctx);

    /* May be NULL. */
    pb_shape (*shape)(void *self, size_t quantity);

    void (*destroy)(void *self, pb_context *ctx);
} pb_source_methods;

typedef struct {
    const pb_source_methods *methods;
    void *self;
} pb_source;

#endif
