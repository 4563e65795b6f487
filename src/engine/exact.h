/* Exact solutions of a system: as a dense matrix of FLINT's if it is tiny, and else by lifting. */
#ifndef PB_ENGINE_EXACT_H
#define PB_ENGINE_EXACT_H

#include "engine/system.h"

#include <flint/fmpz_mat.h>

/* Up to this size, elimination in integers is quicker than lifting. */
enum { PB_TINY_SYSTEM = 8 };

/* Solves (diag(totals) - W) x = right, or the transposed system, as x = numerators / denominator
 * with a positive denominator that need not be the least. */
bool pb_system_solve_exact(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                           bool transposed, const fmpz *right, pb_context *ctx);

/* The same for a matrix of right sides, always densely, and with the least denominator. */
bool pb_dense_solve(fmpz_mat_t numerators, fmpz_t denominator, const pb_system *system,
                    bool transposed, const fmpz_mat_t right, pb_context *ctx);

/* No minor of the matrix has more limbs. */
size_t pb_dense_minor_limbs(const pb_system *system);

#endif
