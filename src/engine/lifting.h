/* Exact solutions of a sparse system, by p-adic lifting from its factors modulo a prime. */
#ifndef PB_ENGINE_LIFTING_H
#define PB_ENGINE_LIFTING_H

#include "engine/factors.h"

typedef struct {
    pb_field field;
    pb_factors factors;
    bool is_narrow; /* the matrix times a vector of digits fits in two words */
} pb_lifting;

/* Borrows the plan, and must not be moved. It must be cleared even if this fails. The rows' sums
 * are free, so the system may be the transpose of a proper one. */
bool pb_lifting_init(pb_lifting *lifting, const pb_system *system, const pb_plan *plan,
                     pb_context *ctx);
void pb_lifting_clear(pb_lifting *lifting, pb_context *ctx);

/* For the same system, solves x (diag(totals) - W) = right as x = numerators / denominator, and
 * confirms it by substitution. The denominator is positive, and almost always the least. */
bool pb_lifting_solve(fmpz *numerators, fmpz_t denominator, pb_lifting *lifting,
                      const pb_system *system, const fmpz *right, pb_context *ctx);

#endif
