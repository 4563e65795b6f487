/* Convolutions and matrices of fractions. FLINT clears the denominators and works on integers, so
 * the lengths of those give the cost. */
#include <math.h>

#include "number/arithmetic/arithmetics.h"
#include "number/cost.h"

#include <flint/fmpq_mat.h>
#include <flint/fmpz_poly.h>

static const char TASK[] = "the exact answer";

/* Below this size, clearing the denominators costs more than it saves. */
enum { FEWEST_CLEARED = 3 };

/* Makes `common` a multiple of the denominators, and raises `bits` to the length of the numerators
 * over it. */
static bool clear_denominators(fmpz_t common, double *bits, const fmpq *items, size_t count,
                               size_t stride, double most, pb_context *ctx)
{
    double excess = 0;
    for (size_t i = 0; i < count && (double)fmpz_bits(common) <= most; i++) {
        const fmpq *item = items + i * stride;
        const fmpq so_far = {*common, 1}, next = {item->den, 1};
        if (!pb_afford_operation(&so_far, &next, false, TASK, ctx))
            return false;
        if (!fmpz_is_one(&item->den))
            fmpz_lcm(common, common, &item->den);
        excess = fmax(excess, (double)fmpz_bits(&item->num) - (double)fmpz_bits(&item->den) + 1);
    }
    *bits = fmax(*bits, (double)fmpz_bits(common) + excess);
    return true;
}

/* The same for each row, or for each column. */
static bool measure(double *bits, pb_matrix x, bool by_rows, double most, pb_context *ctx)
{
    const fmpq *items = x.items;
    fmpz_t common;
    fmpz_init(common);
    bool ok = true;
    *bits = 0;
    for (size_t i = 0; ok && i < (by_rows ? x.rows : x.columns); i++) {
        fmpz_one(common);
        ok = by_rows
                 ? clear_denominators(common, bits, items + i * x.columns, x.columns, 1, most, ctx)
                 : clear_denominators(common, bits, items + i, x.rows, x.columns, most, ctx);
    }
    fmpz_clear(common);
    return ok;
}

bool pb_measure_product(double *bits, pb_matrix left, pb_matrix right, bool convolves, double most,
                        pb_context *ctx)
{
    double other = 0;
    bool ok = measure(bits, left, true, most, ctx) && measure(&other, right, convolves, most, ctx);
    *bits += other + log2((double)left.columns);
    return ok;
}

/* By Cramer's rule and Hadamard's bound. */
bool pb_measure_solution(double *bits, pb_matrix left, pb_matrix right, double most,
                         pb_context *ctx)
{
    double other = 0, n = (double)left.rows;
    bool ok = measure(bits, left, true, most, ctx) && measure(&other, right, false, most, ctx);
    *bits = n * (*bits + log2(n) / 2) + other;
    return ok;
}

/* So many products and results of this length. Reducing a result costs several products. */
static bool afford(double products, double results, double bits, pb_context *ctx)
{
    enum { RESULT_COST = 32, RESULT_BYTES = 128 };
    double limbs = bits / FLINT_BITS + 1, depth = log2(limbs + 1);
    double steps = (products + results * depth) * limbs * depth + results * RESULT_COST;
    return pb_expect_cost(steps, results * (bits + RESULT_BYTES), TASK, ctx) &&
           pb_afford_bits(bits, TASK, ctx) && pb_spend(ctx, (uint64_t)steps);
}

static fmpz *numerators_over(const fmpz_t common, pb_matrix x)
{
    const fmpq *items = x.items;
    fmpz *numerators = _fmpz_vec_init((slong)x.columns);
    for (size_t i = 0; i < x.columns; i++) {
        fmpz_divexact(numerators + i, common, &items[i].den);
        fmpz_mul(numerators + i, numerators + i, &items[i].num);
    }
    return numerators;
}

static bool convolve(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    if (left.columns < right.columns)
        return convolve(x, right, left, a, ctx);
    if (right.columns < FEWEST_CLEARED)
        return pb_convolve_classically(x, left, right, a, ctx);
    fmpz common[] = {1, 1};
    double bits[] = {0, 0}, count = (double)x.columns;
    bool ok =
        clear_denominators(&common[0], &bits[0], left.items, left.columns, 1, INFINITY, ctx) &&
        clear_denominators(&common[1], &bits[1], right.items, right.columns, 1, INFINITY, ctx) &&
        afford(4 * count * log2(count), 2 * count, bits[0] + bits[1] + log2(count), ctx);
    if (ok) {
        fmpz *one = numerators_over(&common[0], left), *other = numerators_over(&common[1], right);
        fmpz *product = _fmpz_vec_init((slong)x.columns);
        _fmpz_poly_mul(product, one, (slong)left.columns, other, (slong)right.columns);
        fmpz_mul(&common[0], &common[0], &common[1]);
        for (size_t i = 0; i < x.columns; i++)
            fmpq_set_fmpz_frac((fmpq *)x.items + i, product + i, &common[0]);
        _fmpz_vec_clear(one, (slong)left.columns);
        _fmpz_vec_clear(other, (slong)right.columns);
        _fmpz_vec_clear(product, (slong)x.columns);
    }
    fmpz_clear(&common[0]);
    fmpz_clear(&common[1]);
    return ok;
}

static void to_flint(fmpq_mat_t made, pb_matrix x)
{
    fmpq_mat_init(made, (slong)x.rows, (slong)x.columns);
    for (size_t i = 0; i < pb_matrix_count(x); i++)
        fmpq_set(fmpq_mat_entry(made, i / x.columns, i % x.columns), (fmpq *)x.items + i);
}

static bool solve_or_multiply(bool solves, pb_matrix x, pb_matrix left, pb_matrix right)
{
    fmpq_mat_t result, one, other;
    fmpq_mat_init(result, (slong)x.rows, (slong)x.columns);
    to_flint(one, left);
    to_flint(other, right);
    bool found = !solves || fmpq_mat_solve(result, one, other);
    if (!solves)
        fmpq_mat_mul(result, one, other);
    for (size_t i = 0; i < pb_matrix_count(x); i++)
        fmpq_swap((fmpq *)x.items + i, fmpq_mat_entry(result, i / x.columns, i % x.columns));
    fmpq_mat_clear(result);
    fmpq_mat_clear(one);
    fmpq_mat_clear(other);
    return found;
}

static double cells(pb_matrix x)
{
    return (double)pb_matrix_count(x);
}

static bool multiply(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    if (left.columns < FEWEST_CLEARED)
        return pb_multiply_classically(x, left, right, a, ctx);
    double bits;
    return pb_measure_product(&bits, left, right, false, INFINITY, ctx) &&
           afford(cells(x) * (double)left.columns, cells(x) + (cells(left) + cells(right)) / 4,
                  bits, ctx) &&
           solve_or_multiply(false, x, left, right);
}

static bool solve(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)a;
    double bits, n = (double)left.rows;
    if (!pb_measure_solution(&bits, left, right, INFINITY, ctx) ||
        !afford(cells(left) * n, 2 * cells(left), bits / n, ctx) ||
        !afford(cells(x) * n, 2 * cells(x), 2 * bits, ctx))
        return false;
    *singular = !solve_or_multiply(true, x, left, right);
    return true;
}

const pb_algebra_methods pb_fraction_algebra = {
    .convolve = convolve,
    .multiply = multiply,
    .solve = solve,
};
