#include "engine/system.h"

#include "engine/dense.h"
#include "engine/lifting.h"

void pb_integers_free(fmpz *integers, size_t count, pb_context *ctx)
{
    if (integers)
        _fmpz_vec_zero(integers, (slong)count);
    pb_free(integers, ctx);
}

static bool solve_densely(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                          bool transposed, const fmpz *right, pb_context *ctx)
{
    slong size = (slong)system->size;
    fmpz_mat_t known, unknown;
    fmpz_mat_init(known, size, 1);
    fmpz_mat_init(unknown, size, 1);
    for (slong i = 0; i < size; i++)
        fmpz_set(fmpz_mat_entry(known, i, 0), right + i);
    bool ok = pb_dense_solve(unknown, denominator, system, transposed, known, ctx);
    for (slong i = 0; i < size; i++)
        fmpz_swap(numerators + i, fmpz_mat_entry(unknown, i, 0));
    fmpz_mat_clear(known);
    fmpz_mat_clear(unknown);
    return ok;
}

static bool lift_transposed(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                            const fmpz *right, pb_context *ctx)
{
    pb_plan plan;
    pb_lifting lifting = {0};
    bool ok = pb_plan_init(&plan, system, ctx) && pb_lifting_init(&lifting, system, &plan, ctx) &&
              pb_lifting_solve(numerators, denominator, &lifting, system, right, ctx);
    pb_lifting_clear(&lifting, ctx);
    pb_plan_clear(&plan, ctx);
    return ok;
}

/* Fills `first`, which is all 0, and the other two. The weights stay the system's. */
static void transpose(size_t *first, uint32_t *columns, fmpz *weights, const pb_system *system)
{
    for (size_t k = system->first[0]; k < system->first[system->size]; k++)
        first[system->columns[k]]++;
    for (size_t i = 0; i < system->size; i++)
        first[i + 1] += first[i];
    for (size_t i = system->size; i-- > 0;) {
        for (size_t k = system->first[i]; k < system->first[i + 1]; k++) {
            size_t index = --first[system->columns[k]];
            columns[index] = (uint32_t)i;
            weights[index] = system->weights[k];
        }
    }
}

static bool lift(fmpz *numerators, fmpz_t denominator, const pb_system *system, const fmpz *right,
                 pb_context *ctx)
{
    size_t *first = PB_NEW(size_t, system->size + 1, ctx);
    uint32_t *columns = PB_NEW(uint32_t, system->first[system->size], ctx);
    fmpz *weights = PB_NEW(fmpz, system->first[system->size], ctx);
    bool ok = first && columns && weights;
    if (ok) {
        transpose(first, columns, weights, system);
        pb_system transposed = {system->size, first, columns, weights, system->totals};
        ok = lift_transposed(numerators, denominator, &transposed, right, ctx);
    }
    pb_free(first, ctx);
    pb_free(columns, ctx);
    pb_free(weights, ctx);
    return ok;
}

bool pb_system_solve_exact(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                           bool transposed, const fmpz *right, pb_context *ctx)
{
    if (system->size <= PB_TINY_SYSTEM)
        return solve_densely(numerators, denominator, system, transposed, right, ctx);
    return (transposed ? lift_transposed : lift)(numerators, denominator, system, right, ctx);
}
