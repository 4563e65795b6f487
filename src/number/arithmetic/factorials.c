/* Factorials and binomial coefficients at the cost of a contestant's tables. */
#include "number/arithmetic/arithmetics.h"

enum { LONGEST_TABLE = 1 << 24, PRODUCT_STEPS = 4, PRODUCTS_PER_CHECK = 1 << 16 };

static void *entry(char *table, size_t n, const pb_arithmetic *a)
{
    return table + n * a->methods->size;
}

/* What an entry may own, beside its place in the table. */
static double entry_bytes(const pb_arithmetic *a)
{
    return a->methods->heap_bytes ? (double)(a->bits + (slong)fmpz_bits(&a->modulus)) / 2 : 0;
}

void pb_factorials_clear(pb_arithmetic *a, pb_context *ctx)
{
    char *tables[] = {a->factorials.values, a->factorials.reciprocals};
    for (size_t i = 0; i < PB_COUNT(tables) && tables[i]; i++) {
        pb_scalars_clear(tables[i], a->factorials.count, a->methods);
        pb_free(tables[i], ctx);
    }
    if (a->factorials.count)
        pb_release_memory((double)a->factorials.count * (double)(size_t)entry_bytes(a), ctx);
    a->factorials.values = a->factorials.reciprocals = NULL;
    a->factorials.count = 0;
}

static bool scale(void *x, const void *from, const fmpz *factor, size_t turn, pb_arithmetic *a,
                  pb_context *ctx)
{
    pb_scalar_room room;
    pb_scalars_init(&room, 1, a->methods);
    bool ok = a->methods->set(&room, &(fmpq){*factor, 1}, a, ctx) &&
              a->methods->operate(x, PB_MULTIPLY, from, &room, a, ctx) &&
              (turn % PRODUCTS_PER_CHECK != 0 || pb_spend(ctx, 0));
    pb_scalars_clear(&room, 1, a->methods);
    return ok;
}

static bool afford_products(size_t count, pb_context *ctx)
{
    return pb_expect_work(ctx, PRODUCT_STEPS * (double)count, "a factorial") &&
           pb_spend(ctx, PRODUCT_STEPS * count);
}

static bool resize(char **table, size_t count, pb_arithmetic *a, pb_context *ctx)
{
    char *longer = pb_reallocate(*table, count, a->methods->size, ctx);
    if (!longer)
        return false;
    *table = longer;
    pb_scalars_init(entry(longer, a->factorials.count, a), count - a->factorials.count, a->methods);
    return true;
}

/* One division gives all the new reciprocals. */
static bool extend(size_t count, pb_arithmetic *a, pb_context *ctx)
{
    size_t old = a->factorials.count;
    if (!afford_products(2 * (count - old), ctx) || !resize(&a->factorials.values, count, a, ctx) ||
        !resize(&a->factorials.reciprocals, count, a, ctx) ||
        !pb_claim_memory((double)(count - old) * (double)(size_t)entry_bytes(a),
                         "a table of factorials", ctx))
        return false;
    a->factorials.count = count;
    char *values = a->factorials.values, *reciprocals = a->factorials.reciprocals;
    bool ok = pb_scalar_set_integer(values, 1, a, ctx);
    for (fmpz n = (fmpz)PB_MAX(old, 1); ok && n < (fmpz)count; n++)
        ok = scale(entry(values, n, a), entry(values, n - 1, a), &n, n, a, ctx);
    ok = ok && a->methods->operate(entry(reciprocals, count - 1, a), PB_DIVIDE, values,
                                   entry(values, count - 1, a), a, ctx);
    for (fmpz n = (fmpz)count - 1; ok && n > (fmpz)old; n--)
        ok = scale(entry(reciprocals, n - 1, a), entry(reciprocals, n, a), &n, n, a, ctx);
    if (!ok)
        pb_factorials_clear(a, ctx);
    return ok;
}

/* No factorial from the modulus on has a reciprocal. */
static size_t table_limit(const pb_arithmetic *a)
{
    bool is_short = !fmpz_is_zero(&a->modulus) && fmpz_cmp_ui(&a->modulus, LONGEST_TABLE) < 0;
    return is_short ? (size_t)a->modulus : LONGEST_TABLE;
}

static bool cover(size_t n, pb_arithmetic *a, pb_context *ctx)
{
    size_t count = a->factorials.count;
    return n < count ||
           extend(PB_MIN(PB_MAX(n + 1, count + count / 4 + 64), table_limit(a)), a, ctx);
}

bool pb_tabled_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    size_t last = n < table_limit(a) ? n : PB_MAX(a->factorials.count, 1) - 1;
    if (!cover(last, a, ctx) || (n > last && !afford_products(n - last, ctx)))
        return false;
    pb_scalar_copy(x, entry(a->factorials.values, last, a), a->methods);
    for (fmpz factor = (fmpz)last + 1; factor <= (fmpz)n; factor++)
        if (!scale(x, x, &factor, factor, a, ctx))
            return false;
    return true;
}

/* n (n - 1) ... (n - k + 1) / k! */
static bool multiply_out(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    fmpz_t factor;
    fmpz_init_set(factor, n);
    bool ok = afford_products(k, ctx);
    if (ok && k < table_limit(a)) {
        ok = cover(k, a, ctx);
        if (ok)
            pb_scalar_copy(x, entry(a->factorials.reciprocals, k, a), a->methods);
    } else {
        ok = ok && pb_tabled_factorial(x, k, a, ctx) && pb_scalar_power(x, x, &(fmpz){-1}, a, ctx);
    }
    for (ulong i = 1; ok && i <= k; i++, fmpz_sub_ui(factor, factor, 1))
        ok = scale(x, x, factor, i, a, ctx);
    fmpz_clear(factor);
    a->factorials.spent += k + 1;
    return ok;
}

bool pb_tabled_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    /* A product by itself costs several times what one in a table does. */
    enum { OVERHEAD = 8 };
    size_t paid_for = a->factorials.count + OVERHEAD * (a->factorials.spent + k);
    if (fmpz_cmp_ui(n, PB_MIN(paid_for, table_limit(a))) >= 0)
        return multiply_out(x, n, k, a, ctx);
    size_t top = (size_t)*n;
    return cover(top, a, ctx) &&
           a->methods->operate(x, PB_MULTIPLY, entry(a->factorials.values, top, a),
                               entry(a->factorials.reciprocals, k, a), a, ctx) &&
           a->methods->operate(x, PB_MULTIPLY, x, entry(a->factorials.reciprocals, top - k, a), a,
                               ctx);
}
