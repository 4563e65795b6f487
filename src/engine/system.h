/* The linear equations of a set of states from which every run leaves with probability 1. */
#ifndef PB_ENGINE_SYSTEM_H
#define PB_ENGINE_SYSTEM_H

#include "base/context.h"
#include "number/libraries.h"

/* The matrix diag(totals) - W, where row i of W has weights[k] in column columns[k] for k in
 * first[i] .. first[i + 1] - 1. Weights are positive, and a row's sum to at most its total. A
 * column may repeat within a row, and may be the row's own. The arrays are borrowed. */
typedef struct {
    size_t size;
    const size_t *first;
    const uint32_t *columns;
    const fmpz *weights;
    const fmpz *totals;
} pb_system;

/* Solves (diag(totals) - W) x = right, or the transposed system, as x = numerators / denominator
 * with a positive denominator that need not be the least. */
bool pb_system_solve_exact(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                           bool transposed, const fmpz *right, pb_context *ctx);

/* Frees an array from PB_NEW, which may be NULL, with its integers. */
void pb_integers_free(fmpz *integers, size_t count, pb_context *ctx);

#endif
