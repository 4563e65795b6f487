/* Small systems as FLINT's dense matrices. */
#ifndef PB_ENGINE_DENSE_H
#define PB_ENGINE_DENSE_H

#include "engine/system.h"

#include <flint/fmpz_mat.h>

/* Up to this size, elimination in integers is quicker than lifting. */
enum { PB_TINY_SYSTEM = 8 };

/* Solves (diag(totals) - W) X = right, or the transposed system, as X = numerators / denominator
 * with the least positive denominator. */
bool pb_dense_solve(fmpz_mat_t numerators, fmpz_t denominator, const pb_system *system,
                    bool transposed, const fmpz_mat_t right, pb_context *ctx);

/* No minor of the matrix has more limbs. */
size_t pb_dense_minor_limbs(const pb_system *system);

#endif
