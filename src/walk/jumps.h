/* Follows a walk to its end, in one arithmetic. */
#ifndef PB_WALK_JUMPS_H
#define PB_WALK_JUMPS_H

#include "number/algebra.h"
#include "walk/lattice.h"

typedef struct {
    uint32_t station;
    pb_point point;
} pb_walk_ending;

typedef struct {
    const pb_scalar_methods *methods; /* these three are the arithmetic's */
    slong bits;
    fmpz modulus;
    ulong spare_bits;

    arb_t dropped;    /* the probability of the runs that were left out */
    pb_matrix totals; /* by station the probability of a sink, and then the mean of each gain */
    PB_VECTOR(pb_walk_ending) endings; /* the others; one may be listed more than once */
    struct {
        char *items;
        size_t capacity;
    } masses; /* by ending */
} pb_walk_result;

/* With enclosures it drops masses that are so many spare bits below their accuracy. Clear the
 * result even if this fails; all zeros can be cleared too. */
bool pb_walk_run(pb_walk_result *result, const pb_lattice *l, pb_arithmetic *a, ulong spare_bits);
void pb_walk_result_clear(pb_walk_result *result, pb_context *ctx);

static inline void *pb_ending_mass(const pb_walk_result *r, size_t ending)
{
    return r->masses.items + ending * r->methods->size;
}

#endif
