#include "engine/exact.h"

#include "engine/cost.h"
#include "engine/lifting.h"

size_t pb_dense_minor_limbs(const pb_system *system)
{
    size_t bits = 0;
    for (size_t i = 0; i < system->size; i++)
        bits += fmpz_bits(system->totals + i);
    return bits / FLINT_BITS + 1;
}

static bool afford(const pb_system *system, const fmpz_mat_t right, pb_context *ctx)
{
    size_t size = system->size, columns = (size_t)fmpz_mat_ncols(right);
    size_t minor = pb_dense_minor_limbs(system);
    size_t limbs = minor + (size_t)FLINT_ABS(fmpz_mat_max_bits(right)) / FLINT_BITS;
    double stored = (double)size * (double)(size * (minor + 4) + columns * (limbs + 4));
    uint64_t steps = size * size * (size + columns) * (4 + pb_product_steps(limbs, minor));
    return pb_expect_memory(2 * stored * sizeof(ulong), "the exact solution of a cycle", ctx) &&
           pb_spend(ctx, steps + pb_gcd_steps(minor));
}

static void write_matrix(fmpz_mat_t matrix, const pb_system *system, bool transposed)
{
    for (slong i = 0; i < (slong)system->size; i++) {
        fmpz_set(fmpz_mat_entry(matrix, i, i), system->totals + i);
        for (size_t k = system->first[i]; k < system->first[i + 1]; k++) {
            slong j = system->columns[k];
            fmpz *entry = transposed ? fmpz_mat_entry(matrix, j, i) : fmpz_mat_entry(matrix, i, j);
            fmpz_sub(entry, entry, system->weights + k);
        }
    }
}

static void cancel_common_factor(fmpz_mat_t numerators, fmpz_t denominator)
{
    fmpz_t common;
    fmpz_init(common);
    fmpz_abs(common, denominator);
    for (slong i = 0; i < fmpz_mat_nrows(numerators); i++)
        for (slong j = 0; j < fmpz_mat_ncols(numerators); j++)
            fmpz_gcd(common, common, fmpz_mat_entry(numerators, i, j));
    fmpz_mul_si(common, common, fmpz_sgn(denominator));
    fmpz_mat_scalar_divexact_fmpz(numerators, numerators, common);
    fmpz_divexact(denominator, denominator, common);
    fmpz_clear(common);
}

bool pb_dense_solve(fmpz_mat_t numerators, fmpz_t denominator, const pb_system *system,
                    bool transposed, const fmpz_mat_t right, pb_context *ctx)
{
    if (!afford(system, right, ctx))
        return false;
    fmpz_mat_t matrix;
    fmpz_mat_init(matrix, (slong)system->size, (slong)system->size);
    write_matrix(matrix, system, transposed);
    bool solved = fmpz_mat_solve(numerators, denominator, matrix, right);
    fmpz_mat_clear(matrix);
    if (!solved)
        return PB_FAIL(ctx, PB_INTERNAL, "the equations of a cycle have no single solution");
    cancel_common_factor(numerators, denominator);
    return true;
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

/* Lifting solves the transposed system, so this hands it the transpose. */
static bool lift(fmpz *numerators, fmpz_t denominator, const pb_system *system, const fmpz *right,
                 pb_context *ctx)
{
    size_t size = system->size;
    pb_system turned;
    if (!pb_system_init(&turned, size, system->first[size], ctx))
        return false;
    turned.size = size;
    for (size_t k = 0; k < system->first[size]; k++)
        turned.first[system->columns[k]]++;
    for (size_t i = 0; i < size; i++)
        turned.first[i + 1] += turned.first[i];
    for (size_t i = size; i-- > 0;) {
        turned.totals[i] = system->totals[i];
        for (size_t k = system->first[i]; k < system->first[i + 1]; k++) {
            size_t index = --turned.first[system->columns[k]];
            turned.columns[index] = (uint32_t)i;
            turned.weights[index] = system->weights[k];
        }
    }
    bool ok = lift_transposed(numerators, denominator, &turned, right, ctx);
    pb_system_clear(&turned, ctx);
    return ok;
}

bool pb_system_solve_exact(fmpz *numerators, fmpz_t denominator, const pb_system *system,
                           bool transposed, const fmpz *right, pb_context *ctx)
{
    if (system->size <= PB_TINY_SYSTEM)
        return solve_densely(numerators, denominator, system, transposed, right, ctx);
    return (transposed ? lift_transposed : lift)(numerators, denominator, system, right, ctx);
}
