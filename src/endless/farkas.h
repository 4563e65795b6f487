/* Turns "wherever the facts hold, this polynomial is at least 0" into rows of a linear program,
 * whose columns may be unknown coefficients of the polynomial. The rows say that it is a sum of
 * multiples of the facts and of 1, none negative. By Farkas's lemma nothing is lost if all are
 * linear. Other monomials count as variables of their own. */
#ifndef PB_ENDLESS_FARKAS_H
#define PB_ENDLESS_FARKAS_H

#include "endless/poly.h"
#include "endless/simplex.h"

typedef struct {
    pb_poly_term term; /* a shallow copy */
    uint32_t column;
    bool is_negated;
} pb_claimed_term;

typedef struct {
    pb_lp lp;
    pb_poly_table *polys;
    pb_poly_list facts; /* each is at least 0; the caller may add and drop them */
    PB_VECTOR(pb_claimed_term) claim;
} pb_prover;

static inline pb_prover pb_prover_empty(pb_poly_table *polys)
{
    return (pb_prover){.lp.ctx = polys->ctx, .polys = polys};
}

void pb_prover_clear(pb_prover *p);
void pb_prover_assume(pb_prover *p, const pb_poly *facts, size_t count);

/* Adds sign * column * x to the polynomial at hand, and then demands that it be at least 0. */
void pb_prover_add(pb_prover *p, int sign, uint32_t column, pb_poly x);
void pb_prover_demand(pb_prover *p);

/* These two use a program of their own, so the prover's must be empty. Both give false on failure.
 */
bool pb_prover_is_contradictory(pb_prover *p);

/* The greatest constant that the facts show x to reach, if they are not contradictory. */
bool pb_prover_lower_bound(pb_poly *bound, pb_prover *p, pb_poly x);

#endif
