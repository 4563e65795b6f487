#include "number/scalar_source.h"

#include "number/residue.h"

/* Takes one result out of its arithmetic. */
typedef bool result_fn(void *values, size_t i, const void *x, const pb_arithmetic *a,
                       pb_context *ctx);

static bool fetch(void *values, result_fn *take, void *self, size_t first, size_t count,
                  pb_arithmetic a, pb_context *ctx)
{
    pb_matrix results = {0};
    bool ok = pb_matrix_init(&results, 1, count, &a, ctx) &&
              (*(pb_scalar_run_fn **)self)(results, self, first, &a, ctx);
    for (size_t i = 0; ok && i < count; i++)
        ok = take(values, i, pb_matrix_item(results, i, &a), &a, ctx);
    pb_matrix_clear(&results, &a, ctx);
    pb_arithmetic_clear(&a, ctx);
    return ok;
}

static bool take_fraction(void *values, size_t i, const void *x, const pb_arithmetic *a,
                          pb_context *ctx)
{
    (void)ctx;
    fmpq_set((fmpq *)values + i, pb_scalar_exact(x, a->methods));
    return true;
}

static bool take_residue(void *values, size_t i, const void *x, const pb_arithmetic *a,
                         pb_context *ctx)
{
    return pb_scalar_residue((fmpz *)values + i, x, a) || pb_refuse_zero_divisor(ctx);
}

static bool take_ball(void *values, size_t i, const void *x, const pb_arithmetic *a,
                      pb_context *ctx)
{
    (void)ctx;
    a->methods->enclose((arb_ptr)values + i, x, a);
    return true;
}

static bool take_float(void *values, size_t i, const void *x, const pb_arithmetic *a,
                       pb_context *ctx)
{
    (void)a, (void)ctx;
    ((pb_float *)values)[i] = *(const pb_float *)x;
    return true;
}

bool pb_scalar_source_exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx)
{
    return fetch(values, take_fraction, self, first, count, pb_fraction_arithmetic(), ctx);
}

bool pb_scalar_source_residues(fmpz *values, void *self, size_t first, size_t count,
                               const fmpz_t modulus, pb_context *ctx)
{
    return fetch(values, take_residue, self, first, count, pb_residue_arithmetic(modulus), ctx);
}

bool pb_scalar_source_enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                                 pb_context *ctx)
{
    return fetch(values, take_ball, self, first, count, pb_enclosure_arithmetic(bits), ctx);
}

bool pb_scalar_source_floats(pb_float *values, void *self, size_t first, size_t count,
                             pb_context *ctx)
{
    return fetch(values, take_float, self, first, count, pb_binary64_arithmetic(), ctx);
}
