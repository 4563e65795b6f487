#include "number/algebra.h"

#include <math.h>
#include <string.h>

static const char TASK[] = "this operation on arrays";

/* Steps for a product and a sum, beyond what long numbers count for themselves. */
enum { INLINE_COST = 3, SHORT_COST = 6, LONG_COST = 48 };

bool pb_matrix_init(pb_matrix *x, size_t rows, size_t columns, const pb_arithmetic *a,
                    pb_context *ctx)
{
    *x = (pb_matrix){pb_reallocate(NULL, rows * columns + 1, a->methods->size, ctx), rows, columns};
    if (x->items)
        pb_scalars_init(x->items, pb_matrix_count(*x), a->methods);
    return x->items;
}

void pb_matrix_clear(pb_matrix *x, const pb_arithmetic *a, pb_context *ctx)
{
    if (x->items)
        pb_scalars_clear(x->items, pb_matrix_count(*x), a->methods);
    pb_free(x->items, ctx);
    *x = (pb_matrix){0};
}

static const pb_algebra_methods *methods_of(const pb_arithmetic *a)
{
    static const pb_algebra_methods none = {0};
    return a->methods->algebra ? a->methods->algebra : &none;
}

static void *cell(pb_matrix x, size_t row, size_t column, const pb_arithmetic *a)
{
    return pb_matrix_item(x, row * x.columns + column, a);
}

static void copy_items(void *x, const void *other, size_t count, const pb_arithmetic *a)
{
    for (size_t at = 0; at < count * a->methods->size; at += a->methods->size)
        pb_scalar_copy((char *)x + at, (const char *)other + at, a->methods);
}

bool pb_matrix_set_zero(pb_matrix x, pb_arithmetic *a, pb_context *ctx)
{
    bool ok = pb_scalar_set_integer(x.items, 0, a, ctx);
    for (size_t i = 1; i < pb_matrix_count(x); i++)
        pb_scalar_copy(pb_matrix_item(x, i, a), x.items, a->methods);
    return ok;
}

static bool set_identity(pb_matrix x, pb_arithmetic *a, pb_context *ctx)
{
    bool ok = pb_matrix_set_zero(x, a, ctx);
    for (size_t i = 0; ok && i < x.rows; i++)
        ok = pb_scalar_set_integer(cell(x, i, i, a), 1, a, ctx);
    return ok;
}

double pb_scalars_heap_bytes(const void *items, size_t count, const pb_arithmetic *a)
{
    double bytes = 0;
    for (size_t i = 0; a->methods->heap_bytes && i < count; i++)
        bytes += a->methods->heap_bytes((const char *)items + i * a->methods->size);
    return bytes;
}

/* One classical algorithm's work on rows. Long numbers grow as it goes, so it claims their memory.
 */
typedef struct {
    pb_arithmetic *a;
    pb_scalar_room factor, product;
    uint64_t cost, steps;
    double claimed;
    pb_context *ctx;
} workspace;

static bool begin(workspace *w, double products, pb_arithmetic *a, pb_context *ctx)
{
    *w = (workspace){a,
                     .cost = methods_of(a)->add_multiples ? INLINE_COST
                             : a->methods->heap_bytes     ? LONG_COST
                                                          : SHORT_COST,
                     .ctx = ctx};
    pb_scalars_init(&w->factor, 1, a->methods);
    pb_scalars_init(&w->product, 1, a->methods);
    return pb_expect_work(ctx, products * (double)w->cost, TASK);
}

static bool end(workspace *w, bool ok)
{
    pb_scalars_clear(&w->factor, 1, w->a->methods);
    pb_scalars_clear(&w->product, 1, w->a->methods);
    pb_release_memory(w->claimed, w->ctx);
    return ok && pb_spend(w->ctx, w->steps);
}

static bool operate(workspace *w, void *x, pb_operator operation, const void *left,
                    const void *right)
{
    return w->a->methods->operate(x, operation, left, right, w->a, w->ctx);
}

static bool add_multiples(workspace *w, void *sums, const void *factor, const void *others,
                          size_t count)
{
    enum { SPEND_INTERVAL = 1 << 18 };
    if ((w->steps += w->cost * count + 1) > SPEND_INTERVAL) {
        if (!pb_spend(w->ctx, w->steps))
            return false;
        w->steps = 0;
    }
    if (methods_of(w->a)->add_multiples) {
        methods_of(w->a)->add_multiples(sums, factor, others, count);
        return true;
    }
    double before = pb_scalars_heap_bytes(sums, count, w->a);
    for (size_t size = w->a->methods->size, at = 0; at < count * size; at += size)
        if (!operate(w, &w->product, PB_MULTIPLY, factor, (const char *)others + at) ||
            !operate(w, (char *)sums + at, PB_ADD, (char *)sums + at, &w->product))
            return false;
    double growth = pb_scalars_heap_bytes(sums, count, w->a) - before;
    if (growth > 0 && !pb_claim_memory(growth, TASK, w->ctx))
        return false;
    w->claimed += PB_MAX(growth, 0);
    return true;
}

bool pb_convolve_classically(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                             pb_context *ctx)
{
    if (left.columns > right.columns)
        return pb_convolve_classically(x, right, left, a, ctx);
    workspace w;
    bool ok = begin(&w, (double)left.columns * (double)right.columns, a, ctx) &&
              pb_matrix_set_zero(x, a, ctx);
    for (size_t i = 0; ok && i < left.columns; i++)
        ok = add_multiples(&w, cell(x, 0, i, a), cell(left, 0, i, a), right.items, right.columns);
    return end(&w, ok);
}

bool pb_multiply_classically(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                             pb_context *ctx)
{
    workspace w;
    bool ok = begin(&w, (double)pb_matrix_count(left) * (double)x.columns, a, ctx) &&
              pb_matrix_set_zero(x, a, ctx);
    for (size_t i = 0; i < x.rows; i++)
        for (size_t k = 0; ok && k < left.columns; k++)
            ok = add_multiples(&w, cell(x, i, 0, a), cell(left, i, k, a), cell(right, k, 0, a),
                               x.columns);
    return end(&w, ok);
}

static void swap_rows(pb_matrix x, size_t one, size_t other, const pb_arithmetic *a)
{
    pb_scalar_room held;
    for (size_t j = 0, size = a->methods->size; one != other && j < x.columns; j++) {
        memcpy(&held, cell(x, one, j, a), size);
        memcpy(cell(x, one, j, a), cell(x, other, j, a), size);
        memcpy(cell(x, other, j, a), &held, size);
    }
}

/* Brings the best pivot to the diagonal, if there is any. */
static bool find_pivot(pb_matrix system, size_t column, const pb_arithmetic *a)
{
    if (!methods_of(a)->merit)
        return true;
    double best = -INFINITY;
    size_t chosen = column;
    for (size_t row = column; row < system.rows; row++) {
        double merit = methods_of(a)->merit(cell(system, row, column, a), a);
        chosen = merit > best ? row : chosen;
        best = fmax(best, merit);
    }
    swap_rows(system, column, chosen, a);
    return best > -INFINITY;
}

static bool is_zero_from(pb_matrix system, size_t column, const pb_arithmetic *a)
{
    for (size_t row = column; row < system.rows; row++) {
        const fmpq *exact = pb_scalar_exact(cell(system, row, column, a), a->methods);
        if (!exact || !fmpq_is_zero(exact))
            return false;
    }
    return true;
}

/* Clears the row's item in the pivot's column, for the columns from `first` on. */
static bool reduce_row(workspace *w, pb_matrix system, size_t row, size_t pivot, size_t first)
{
    pb_arithmetic *a = w->a;
    return pb_scalar_set_integer(&w->factor, 0, a, w->ctx) &&
           operate(w, &w->factor, PB_SUBTRACT, &w->factor, cell(system, row, pivot, a)) &&
           add_multiples(w, cell(system, row, first, a), &w->factor, cell(system, pivot, first, a),
                         system.columns - first);
}

/* The right sides stand beside the square, and become the solutions. `pivots` counts those found.
 */
static bool reduce(size_t *pivots, pb_matrix system, pb_arithmetic *a, pb_context *ctx)
{
    size_t n = system.rows, k = 0;
    workspace w;
    bool ok = begin(&w, (double)(n * n) * ((double)system.columns - (double)n * 2 / 3), a, ctx);
    for (; ok && k < n && find_pivot(system, k, a); k++) {
        for (size_t j = k + 1; ok && j < system.columns; j++)
            ok = operate(&w, cell(system, k, j, a), PB_DIVIDE, cell(system, k, j, a),
                         cell(system, k, k, a));
        for (size_t row = k + 1; ok && row < n; row++)
            ok = reduce_row(&w, system, row, k, k + 1);
    }
    *pivots = k;
    for (k = k == n ? n : 0; k-- > 0;)
        for (size_t row = 0; ok && row < k; row++)
            ok = reduce_row(&w, system, row, k, n);
    return end(&w, ok);
}

/* Where no pivot can be judged, the system is multiplied by its square's transpose. That makes a
 * regular square positive definite, so that no item on the diagonal becomes 0. */
static bool make_definite(pb_matrix *system, pb_arithmetic *a, pb_context *ctx)
{
    size_t n = system->rows;
    pb_matrix transpose, old = *system;
    *system = (pb_matrix){0};
    bool ok =
        pb_matrix_init(&transpose, n, n, a, ctx) && pb_matrix_init(system, n, old.columns, a, ctx);
    for (size_t i = 0; ok && i < n * n; i++)
        pb_scalar_copy(pb_matrix_item(transpose, i, a), cell(old, i % n, i / n, a), a->methods);
    ok = ok && pb_matrix_multiply(*system, transpose, old, a, ctx);
    pb_matrix_clear(&transpose, a, ctx);
    pb_matrix_clear(&old, a, ctx);
    return ok;
}

bool pb_set_undefined(pb_matrix x, pb_arithmetic *a, pb_context *ctx)
{
    bool ok = pb_matrix_set_zero(x, a, ctx) &&
              a->methods->operate(x.items, PB_DIVIDE, x.items, x.items, a, ctx);
    for (size_t i = 1; i < pb_matrix_count(x); i++)
        pb_scalar_copy(pb_matrix_item(x, i, a), x.items, a->methods);
    return ok;
}

bool pb_eliminate(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                  pb_context *ctx)
{
    size_t n = left.rows, pivots = 0;
    pb_matrix system;
    bool ok = pb_matrix_init(&system, n, n + right.columns, a, ctx);
    for (size_t i = 0; ok && i < n; i++) {
        copy_items(cell(system, i, 0, a), cell(left, i, 0, a), n, a);
        copy_items(cell(system, i, n, a), cell(right, i, 0, a), right.columns, a);
    }
    ok = ok && (methods_of(a)->merit || make_definite(&system, a, ctx)) &&
         reduce(&pivots, system, a, ctx);
    *singular = ok && pivots < n && is_zero_from(system, pivots, a);
    for (size_t i = 0; ok && pivots == n && i < n; i++)
        copy_items(cell(x, i, 0, a), cell(system, i, n, a), x.columns, a);
    pb_matrix_clear(&system, a, ctx);
    return ok && (pivots == n || *singular || pb_set_undefined(x, a, ctx));
}

bool pb_convolve(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a, pb_context *ctx)
{
    pb_product_fn *own = methods_of(a)->convolve;
    return (own ? own : pb_convolve_classically)(x, left, right, a, ctx);
}

bool pb_convolve_laws(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                      pb_context *ctx)
{
    pb_product_fn *own = methods_of(a)->convolve_laws;
    return (own ? own : pb_convolve)(x, left, right, a, ctx);
}

bool pb_matrix_multiply(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                        pb_context *ctx)
{
    pb_product_fn *own = methods_of(a)->multiply;
    return (own ? own : pb_multiply_classically)(x, left, right, a, ctx);
}

bool pb_matrix_solve(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    pb_solve_fn *own = methods_of(a)->solve;
    *singular = false;
    return (own ? own : pb_eliminate)(singular, x, left, right, a, ctx);
}

/* Multiplies x by the factor, which may be x. */
static bool multiply_in_place(pb_matrix x, pb_matrix factor, pb_matrix spare, pb_arithmetic *a,
                              pb_context *ctx)
{
    bool ok = pb_matrix_multiply(spare, x, factor, a, ctx);
    copy_items(x.items, spare.items, pb_matrix_count(x), a);
    return ok;
}

/* Fractions that still double in length at each squaring, long after a nilpotent part has vanished,
 * will go on so. Then a power that is out of reach is refused without working up to the limit. */
static bool foresee_growth(double *bytes, pb_matrix x, slong done, slong left, pb_arithmetic *a,
                           pb_context *ctx)
{
    enum { LONG_BYTES = 256, MOST_SQUARINGS = 64 };
    double before = *bytes, count = (double)pb_matrix_count(x);
    if (!a->methods->exact || a->methods->enclose)
        return true;
    *bytes = pb_scalars_heap_bytes(x.items, pb_matrix_count(x), a);
    if (before < LONG_BYTES * count || *bytes < 1.75 * before || done < log2((double)x.rows) + 3)
        return true;
    double last = ldexp(*bytes - before, (int)PB_MIN(left, MOST_SQUARINGS));
    return pb_expect_cost(last, last, "the exact power of this matrix", ctx);
}

bool pb_matrix_power(bool *singular, pb_matrix x, pb_matrix base, const fmpz *exponent,
                     pb_arithmetic *a, pb_context *ctx)
{
    size_t n = base.rows;
    pb_matrix spare, inverse = {0};
    fmpz_t size;
    fmpz_init(size);
    fmpz_abs(size, exponent);
    *singular = false;
    bool ok = pb_matrix_init(&spare, n, n, a, ctx) && set_identity(x, a, ctx);
    if (ok && fmpz_sgn(exponent) < 0) {
        ok = pb_matrix_init(&inverse, n, n, a, ctx) &&
             pb_matrix_solve(singular, inverse, base, x, a, ctx);
        base = inverse;
    }
    slong top = *singular ? -1 : (slong)fmpz_bits(size) - 1;
    if (ok && top >= 0)
        copy_items(x.items, base.items, n * n, a);
    double bytes = 0;
    for (slong bit = top - 1; ok && bit >= 0; bit--)
        ok = multiply_in_place(x, x, spare, a, ctx) &&
             (!fmpz_tstbit(size, bit) || multiply_in_place(x, base, spare, a, ctx)) &&
             foresee_growth(&bytes, x, top - bit, bit, a, ctx);
    pb_matrix_clear(&spare, a, ctx);
    pb_matrix_clear(&inverse, a, ctx);
    fmpz_clear(size);
    return ok;
}
