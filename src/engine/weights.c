/* Nothing here subtracts. A binomial or hypergeometric weight is the one before times a ratio of
 * integers, so far tails are as accurate, for their size, as the middle. */
#include "engine/weights.h"

enum { OUTCOME_STEPS = 24 };

static bool scale(void *x, pb_operator operation, slong number, pb_arithmetic *a, pb_context *ctx)
{
    pb_scalar_room factor;
    pb_scalars_init(&factor, 1, a->methods);
    bool ok = pb_scalar_set_integer(&factor, number, a, ctx) &&
              a->methods->operate(x, operation, x, &factor, a, ctx);
    pb_scalars_clear(&factor, 1, a->methods);
    return ok;
}

static bool set_ratio(void *x, const fmpz_t above, const fmpz_t below, pb_arithmetic *a,
                      pb_context *ctx)
{
    fmpq_t ratio;
    fmpq_init(ratio);
    fmpq_set_fmpz_frac(ratio, above, below);
    bool ok = a->methods->set(x, ratio, a, ctx);
    fmpq_clear(ratio);
    return ok;
}

/* The weights of a row have about the same length, so any one shows what all will need. */
static bool expect_row(pb_matrix row, const void *x, const pb_arithmetic *a, pb_context *ctx)
{
    return !a->methods->heap_bytes ||
           pb_expect_memory((double)row.columns * a->methods->heap_bytes(x),
                            "weighing the outcomes of a draw", ctx);
}

static bool find_binomial(pb_matrix row, const pb_summand *trial, const fmpz_t total,
                          pb_arithmetic *a, pb_context *ctx)
{
    slong n = (slong)trial->copies;
    pb_scalar_room odds;
    pb_scalars_init(&odds, 1, a->methods);
    bool ok = set_ratio(&odds, &trial->weights[0], total, a, ctx) &&
              pb_scalar_power(row.items, &odds, &(fmpz){n}, a, ctx) &&
              set_ratio(&odds, &trial->weights[1], &trial->weights[0], a, ctx);
    for (slong k = 1; ok && k <= n; k++) {
        void *x = pb_matrix_item(row, (size_t)k, a);
        ok = a->methods->operate(x, PB_MULTIPLY, pb_matrix_item(row, (size_t)k - 1, a), &odds, a,
                                 ctx) &&
             scale(x, PB_MULTIPLY, n - k + 1, a, ctx) && scale(x, PB_DIVIDE, k, a, ctx) &&
             expect_row(row, x, a, ctx);
    }
    pb_scalars_clear(&odds, 1, a->methods);
    return ok;
}

static bool scale_by_binom(void *x, pb_operator operation, int64_t n, int64_t k, pb_arithmetic *a,
                           pb_context *ctx)
{
    pb_scalar_room factor;
    pb_scalars_init(&factor, 1, a->methods);
    bool ok = pb_scalar_binom(&factor, &(fmpz){n}, (ulong)PB_MIN(k, n - k), a, ctx) &&
              a->methods->operate(x, operation, x, &factor, a, ctx);
    pb_scalars_clear(&factor, 1, a->methods);
    return ok;
}

static bool make_row(pb_matrix *row, size_t count, pb_arithmetic *a, pb_context *ctx)
{
    return pb_spend(ctx, OUTCOME_STEPS * count) && pb_matrix_init(row, 1, count, a, ctx);
}

static bool find_hypergeometric(pb_matrix *row, const pb_law *law, pb_arithmetic *a,
                                pb_context *ctx)
{
    int64_t good = law->good, bad = law->population - good, draws = law->draws;
    int64_t least = PB_MAX(0, draws - bad), most = PB_MIN(good, draws);
    bool ok = make_row(row, (size_t)(most - least + 1), a, ctx) &&
              pb_scalar_set_integer(row->items, 1, a, ctx) &&
              scale_by_binom(row->items, PB_MULTIPLY, good, least, a, ctx) &&
              scale_by_binom(row->items, PB_MULTIPLY, bad, draws - least, a, ctx) &&
              scale_by_binom(row->items, PB_DIVIDE, law->population, draws, a, ctx);
    for (int64_t k = least + 1; ok && k <= most; k++) {
        void *x = pb_matrix_item(*row, (size_t)(k - least), a);
        pb_scalar_copy(x, pb_matrix_item(*row, (size_t)(k - least) - 1, a), a->methods);
        ok = scale(x, PB_MULTIPLY, good - k + 1, a, ctx) && scale(x, PB_DIVIDE, k, a, ctx) &&
             scale(x, PB_MULTIPLY, draws - k + 1, a, ctx) &&
             scale(x, PB_DIVIDE, bad - draws + k, a, ctx) && expect_row(*row, x, a, ctx);
    }
    return ok;
}

/* The factor may be the row itself. */
static bool multiply(pb_matrix *row, pb_matrix factor, pb_arithmetic *a, pb_context *ctx)
{
    pb_matrix product = {0};
    bool ok = make_row(&product, row->columns + factor.columns - 1, a, ctx) &&
              pb_convolve_laws(product, *row, factor, a, ctx);
    pb_matrix_clear(row, a, ctx);
    *row = product;
    return ok;
}

static bool find_copies(pb_matrix *row, const pb_summand *summand, const fmpz_t total,
                        pb_arithmetic *a, pb_context *ctx)
{
    if (summand->count == 2 && summand->copies > 1)
        return make_row(row, summand->copies + 1, a, ctx) &&
               find_binomial(*row, summand, total, a, ctx);
    pb_matrix one = {0};
    bool ok = make_row(&one, summand->count, a, ctx) && make_row(row, 1, a, ctx) &&
              pb_scalar_set_integer(row->items, 1, a, ctx);
    for (size_t k = 0; ok && k < summand->count; k++)
        ok = set_ratio(pb_matrix_item(one, k, a), &summand->weights[k], total, a, ctx);
    for (ulong bit = FLINT_BIT_COUNT(summand->copies); ok && bit-- > 0;)
        ok = multiply(row, *row, a, ctx) &&
             (!(summand->copies >> bit & 1) || multiply(row, one, a, ctx));
    pb_matrix_clear(&one, a, ctx);
    return ok;
}

static bool find_sum(pb_matrix *row, const pb_summand *summands, size_t count, pb_arithmetic *a,
                     pb_context *ctx)
{
    if (count > 1) {
        pb_matrix rest = {0};
        bool ok = find_sum(row, summands, count / 2, a, ctx) &&
                  find_sum(&rest, summands + count / 2, count - count / 2, a, ctx) &&
                  multiply(row, rest, a, ctx);
        pb_matrix_clear(&rest, a, ctx);
        return ok;
    }
    fmpz total = 0;
    for (size_t k = 0; k < summands->count; k++)
        fmpz_add(&total, &total, &summands->weights[k]);
    bool ok = find_copies(row, summands, &total, a, ctx);
    fmpz_clear(&total);
    return ok;
}

bool pb_find_weights(pb_matrix *row, const pb_law *law, pb_arithmetic *a, pb_context *ctx)
{
    *row = (pb_matrix){0};
    return law->kind == PB_LAW_HYPERGEOMETRIC
               ? find_hypergeometric(row, law, a, ctx)
               : find_sum(row, law->summands.items, law->summands.count, a, ctx);
}
