#include "engine/system.h"

#include <flint/fmpz_mat.h>

#include "base/memory.h"

bool pb_system_solve_exact(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                           bool transposed, const fmpz *right, pb_context *ctx)
{
    slong size = (slong)system->size;
    double cells = (double)size * (double)size;
    if (!pb_expect_memory(8 * cells * sizeof(fmpz), "the exact answer", ctx) ||
        !pb_spend(ctx, (uint64_t)(cells * (double)size)))
        return false;
    fmpz_mat_t matrix, known, unknown;
    fmpz_mat_init(matrix, size, size);
    fmpz_mat_init(known, size, 1);
    fmpz_mat_init(unknown, size, 1);
    for (slong i = 0; i < size; i++) {
        fmpz_set(fmpz_mat_entry(known, i, 0), right + i);
        fmpz_add(fmpz_mat_entry(matrix, i, i), fmpz_mat_entry(matrix, i, i), system->totals + i);
        for (size_t k = system->first[i]; k < system->first[i + 1]; k++) {
            slong j = system->columns[k];
            fmpz *entry = transposed ? fmpz_mat_entry(matrix, j, i) : fmpz_mat_entry(matrix, i, j);
            fmpz_sub(entry, entry, system->weights + k);
        }
    }
    bool ok = fmpz_mat_solve(unknown, denominator, matrix, known);
    for (slong i = 0; i < size; i++)
        fmpz_mul_si(numerators + i, fmpz_mat_entry(unknown, i, 0), fmpz_sgn(denominator));
    fmpz_abs(denominator, denominator);
    fmpz_mat_clear(matrix);
    fmpz_mat_clear(known);
    fmpz_mat_clear(unknown);
    return ok || PB_FAIL(ctx, PB_INTERNAL, "the equations of a cycle have no single solution");
}
