/* Convolutions and matrices of residues, for both sizes of modulus: a word is its own fmpz. */
#include <math.h>
#include <string.h>

#include "number/arithmetic/word_residues.h"

#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>

static const char TASK[] = "the residue";

static bool is_undefined(const fmpz *x, const pb_arithmetic *a)
{
    return *x == (a->methods->is_word ? (fmpz)PB_UNDEFINED_WORD : -1);
}

/* How many items come before the first that is undefined. */
static size_t count_defined(pb_matrix x, const pb_arithmetic *a)
{
    size_t count = 0;
    while (count < pb_matrix_count(x) && !is_undefined((fmpz *)x.items + count, a))
        count++;
    return count;
}

static bool are_defined(pb_matrix left, pb_matrix right, const pb_arithmetic *a)
{
    return count_defined(left, a) == pb_matrix_count(left) &&
           count_defined(right, a) == pb_matrix_count(right);
}

static bool is_short(const pb_arithmetic *a)
{
    return !COEFF_IS_MPZ(a->modulus);
}

static bool afford(double products, double items, const pb_arithmetic *a, pb_context *ctx)
{
    double bits = 2 * (double)fmpz_bits(&a->modulus) + FLINT_BITS, limbs = bits / FLINT_BITS;
    double steps = (products * (is_short(a) ? 0.25 : log2(limbs)) + items) * limbs;
    return pb_expect_cost(steps, items * bits, TASK, ctx) && pb_spend(ctx, (uint64_t)steps);
}

static bool multiply_polynomials(fmpz *x, const fmpz *left, size_t longer, const fmpz *right,
                                 size_t shorter, pb_arithmetic *a, pb_context *ctx)
{
    if (longer < shorter)
        return multiply_polynomials(x, right, shorter, left, longer, a, ctx);
    size_t count = longer + shorter - 1;
    if (is_short(a) && pb_can_transform(longer, shorter, (ulong)a->modulus))
        return pb_convolve_by_transform((ulong *)x, (const ulong *)left, longer,
                                        (const ulong *)right, shorter, (ulong)a->modulus, ctx);
    if (!afford(8 * (double)count * log2((double)shorter + 1), (double)count, a, ctx))
        return false;
    if (is_short(a)) {
        nmod_t modulus;
        nmod_init(&modulus, (ulong)a->modulus);
        _nmod_poly_mul((ulong *)x, (const ulong *)left, (slong)longer, (const ulong *)right,
                       (slong)shorter, modulus);
    } else {
        _fmpz_poly_mul(x, left, (slong)longer, right, (slong)shorter);
        _fmpz_vec_scalar_mod_fmpz(x, x, (slong)count, &a->modulus);
    }
    return true;
}

/* The results that come before any undefined operand are kept, as for a power series. */
static bool convolve(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    size_t one = count_defined(left, a), other = count_defined(right, a);
    if (one && other && !multiply_polynomials(x.items, left.items, one, right.items, other, a, ctx))
        return false;
    if (one == left.columns && other == right.columns)
        return true;
    bool is_left = one < left.columns && (other == right.columns || one < other);
    for (size_t i = is_left ? one : other; i < x.columns; i++)
        fmpz_set((fmpz *)x.items + i,
                 is_left ? (fmpz *)left.items + one : (fmpz *)right.items + other);
    return true;
}

static void to_words(nmod_mat_t made, pb_matrix x, const pb_arithmetic *a)
{
    nmod_mat_init(made, (slong)x.rows, (slong)x.columns, (ulong)a->modulus);
    for (size_t i = 0; i < x.rows; i++)
        memcpy(&nmod_mat_entry(made, i, 0), (fmpz *)x.items + i * x.columns,
               x.columns * sizeof(fmpz));
}

static bool solve_or_multiply(bool solves, pb_matrix x, pb_matrix left, pb_matrix right,
                              const pb_arithmetic *a)
{
    nmod_mat_t result, one, other;
    nmod_mat_init(result, (slong)x.rows, (slong)x.columns, (ulong)a->modulus);
    to_words(one, left, a);
    to_words(other, right, a);
    bool found = !solves || nmod_mat_solve(result, one, other);
    if (!solves)
        nmod_mat_mul(result, one, other);
    for (size_t i = 0; i < x.rows; i++)
        memcpy((fmpz *)x.items + i * x.columns, &nmod_mat_entry(result, i, 0),
               x.columns * sizeof(fmpz));
    nmod_mat_clear(result);
    nmod_mat_clear(one);
    nmod_mat_clear(other);
    return found;
}

static void to_integers(fmpz_mat_t made, pb_matrix x)
{
    fmpz_mat_init(made, (slong)x.rows, (slong)x.columns);
    for (size_t i = 0; i < x.rows; i++)
        _fmpz_vec_set(fmpz_mat_entry(made, i, 0), (fmpz *)x.items + i * x.columns,
                      (slong)x.columns);
}

static bool afford_matrices(pb_matrix x, pb_matrix left, double cubes, const pb_arithmetic *a,
                            pb_context *ctx)
{
    return afford((double)pb_matrix_count(left) * ((double)x.columns + cubes * (double)left.rows),
                  (double)(pb_matrix_count(left) + (x.rows + left.columns) * x.columns), a, ctx);
}

static bool multiply(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    if (!are_defined(left, right, a))
        return pb_multiply_classically(x, left, right, a, ctx);
    if (!afford_matrices(x, left, 0, a, ctx))
        return false;
    if (is_short(a))
        return solve_or_multiply(false, x, left, right, a);
    fmpz_mat_t result, one, other;
    fmpz_mat_init(result, (slong)x.rows, (slong)x.columns);
    to_integers(one, left);
    to_integers(other, right);
    fmpz_mat_mul(result, one, other);
    for (size_t i = 0; i < x.rows; i++)
        _fmpz_vec_scalar_mod_fmpz((fmpz *)x.items + i * x.columns, fmpz_mat_entry(result, i, 0),
                                  (slong)x.columns, &a->modulus);
    fmpz_mat_clear(result);
    fmpz_mat_clear(one);
    fmpz_mat_clear(other);
    return true;
}

/* FLINT needs a field. A matrix that is singular there need not be singular. */
static bool solve(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                  pb_context *ctx)
{
    enum { FEWEST_ROWS = 6 };
    if (left.rows < FEWEST_ROWS || !is_short(a) || !are_defined(left, right, a) ||
        !n_is_prime((ulong)a->modulus))
        return pb_eliminate(singular, x, left, right, a, ctx);
    return afford_matrices(x, left, 0.5, a, ctx) &&
           (solve_or_multiply(true, x, left, right, a) || pb_set_undefined(x, a, ctx));
}

static double merit(const void *x, const pb_arithmetic *a)
{
    fmpz_t shared;
    fmpz_init(shared);
    fmpz_gcd(shared, x, &a->modulus);
    bool is_unit = !is_undefined(x, a) && fmpz_is_one(shared);
    fmpz_clear(shared);
    return is_unit ? 0 : -INFINITY;
}

const pb_algebra_methods pb_residue_algebra = {
    .convolve = convolve,
    .multiply = multiply,
    .solve = solve,
    .merit = merit,
};
