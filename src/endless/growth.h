/* Bounds a question's value by a polynomial in the length of the run. */
#ifndef PB_ENDLESS_GROWTH_H
#define PB_ENDLESS_GROWTH_H

#include "endless/outline.h"

/* From a state whose variables are at most n >= 1 in size, a run that ends after t more steps has a
 * value of at most 2^bits * (n + t)^degree in size. Of the accumulators it counts only what they
 * receive in those steps. */
typedef struct {
    bool exists;
    slong bits, degree;
    pb_register culprit; /* if there is no bound: what may grow faster, or 0 */
} pb_growth;

/* For an outline with invariants, whose question at hand was asked with bounded paths. */
bool pb_find_growth(pb_growth *growth, pb_outline *o);

#endif
