/* Sparse elimination without subtraction, after Grassmann, Taksar and Heyman: a pivot is the sum of
 * what leaves its state, and not the total less what returns. */
#ifndef PB_ENGINE_FACTORS_H
#define PB_ENGINE_FACTORS_H

#include "engine/field.h"
#include "engine/plan.h"

typedef struct {
    const pb_plan *plan;
    pb_field *field;
    pb_numbers lower;       /* weights */
    pb_numbers upper;       /* probabilities: weights over their pivot */
    pb_numbers reciprocals; /* of the pivots */
    pb_numbers vector;      /* by rank; all 0 between uses */

    uint64_t roundings;   /* that a solution has beyond those of its right side */
    uint64_t solve_steps; /* the work of a solve */
} pb_factors;

/* Borrows the plan and the field. The factors must be cleared even if this fails. Residues accept
 * any square matrix in the system's form, whatever its rows sum to. */
bool pb_factors_init(pb_factors *factors, const pb_system *system, const pb_plan *plan,
                     pb_field *field, pb_context *ctx);
void pb_factors_clear(pb_factors *factors, pb_context *ctx);

/* Where a solve finds the right side's entry for a state, and leaves the solution's. */
static inline void *pb_factors_entry(const pb_factors *factors, size_t state)
{
    return pb_number_at(&factors->vector, factors->plan->rank_of[state], factors->field);
}

/* Solves the transposed system: x (diag(totals) - W) = right. */
void pb_factors_solve(pb_factors *factors);

#endif
