/* Sparse elimination, in any field. It follows Grassmann, Taksar and Heyman and never subtracts: a
 * pivot is the sum of what leaves its state, and not the total less what returns. */
#ifndef PB_ENGINE_FACTORS_H
#define PB_ENGINE_FACTORS_H

#include "engine/field.h"
#include "engine/plan.h"

typedef struct {
    const pb_plan *plan;
    pb_field *field;

    /* NULL, or the textbook's rule: turns the weight that returns to a state into its pivot. */
    void (*complement)(void *returning, pb_field *field);

    /* The vector comes first. It goes by rank, and is all 0 between uses. */
    pb_numbers numbers;
    char *lower;  /* weights */
    char *upper;  /* probabilities: weights over their pivot */
    char *pivots; /* their reciprocals, if the field inverts */

    /* Only from pb_factors_of_system. */
    uint64_t roundings;   /* that a solution has beyond those of its right side */
    uint64_t solve_steps; /* the work of a solve */
} pb_factors;

/* Borrows the plan and the field, of which it needs `add`, `scatter` and a way to divide. The
 * factors must be cleared even if this fails. */
bool pb_factors_init(pb_factors *factors, const pb_plan *plan, pb_field *field, pb_context *ctx);
void pb_factors_clear(pb_factors *factors, pb_context *ctx);

/* A state's entry in the vector. It holds a weight of the next row to be eliminated, or in a solve
 * the right side and then the solution. */
static inline void *pb_factors_entry(const pb_factors *factors, size_t state)
{
    return pb_number_at(&factors->numbers, factors->plan->rank_of[state], factors->field);
}

/* The entry for the row's weight that leaves the system. */
static inline void *pb_factors_exit(const pb_factors *factors)
{
    return pb_number_at(&factors->numbers, factors->plan->size, factors->field);
}

/* For each rank in turn, after the weights of plan->state_at[rank] have been added to the vector.
 * The work is gathered in `steps`. */
bool pb_factors_eliminate(pb_factors *factors, size_t rank, uint64_t *steps, pb_context *ctx);

/* Starts the factors and eliminates every row. Residues accept any square matrix in the system's
 * form, whatever its rows sum to. */
bool pb_factors_of_system(pb_factors *factors, const pb_system *system, const pb_plan *plan,
                          pb_field *field, pb_context *ctx);

/* Solves (diag(totals) - W) x = right, which gives the value of starting from each state. */
void pb_factors_solve(pb_factors *factors);

/* Solves x (diag(totals) - W) = right, which gives the flow through each state. */
void pb_factors_solve_transposed(pb_factors *factors);

#endif
