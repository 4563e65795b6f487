/* Looks for small inputs with an answer that lies exactly between two roundings, on which solutions
 * that round by another rule, or from a double, go wrong. */
#ifndef PB_JUDGE_TIES_H
#define PB_JUDGE_TIES_H

#include "judge/inputs/generate.h"

/* Whether the even neighbour is the nearer to zero, and whether a double holds the answer. */
enum { PB_TIE_KINDS = 4 };

typedef struct {
    pb_sample samples[PB_TIE_KINDS]; /* each has a kind that those before it lack */
    size_t count;
} pb_ties;

/* Finds none unless the digits of the answers must match. `solving` has the form. All zeros is an
 * empty `ties`, which must be cleared even if this fails. */
bool pb_find_ties(pb_ties *ties, const pb_problem *problem, pb_solve_options solving,
                  const pb_generator_options *generating, pb_context *ctx);
void pb_ties_clear(pb_ties *ties, pb_context *ctx);

#endif
