/* Residues of any modulus, as fmpz, and what they share with those in a word. */
#include "number/arithmetic/word_residues.h"
#include "number/cost.h"
#include "number/residue.h"

enum { UNDEFINED = -1 };

static bool is_undefined(const fmpz *x)
{
    return *x == UNDEFINED;
}

static void clear(void *x)
{
    fmpz_clear(x);
}

static void copy(void *x, const void *other)
{
    fmpz_set(x, other);
}

static double heap_bytes(const void *x)
{
    return pb_integer_heap_bytes(x);
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)ctx;
    if (!pb_reduce(x, value, &a->modulus))
        fmpz_set_si(x, UNDEFINED);
    return true;
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    if (!pb_afford_bits(2 * (double)fmpz_bits(&a->modulus), "the residue", ctx))
        return false;
    fmpz_t inverse;
    fmpz_init(inverse);
    if (is_undefined(left) || is_undefined(right) ||
        (operation == PB_DIVIDE &&
         (fmpz_is_zero(right) || !fmpz_invmod(inverse, right, &a->modulus)))) {
        fmpz_set_si(x, UNDEFINED);
    } else {
        if (operation == PB_ADD)
            fmpz_add(x, left, right);
        else if (operation == PB_SUBTRACT)
            fmpz_sub(x, left, right);
        else
            fmpz_mul(x, left, operation == PB_MULTIPLY ? right : inverse);
        fmpz_mod(x, x, &a->modulus);
    }
    fmpz_clear(inverse);
    return true;
}

/* Numbers whose residues differ are unequal. Equal residues prove nothing. */
static int orders(const void *left, const void *right, const pb_arithmetic *a)
{
    (void)a;
    bool differ = !is_undefined(left) && !is_undefined(right) && !fmpz_equal(left, right);
    return differ ? PB_LESS | PB_GREATER : PB_ANY_ORDER;
}

static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    (void)larger, (void)a;
    if (!fmpz_equal(left, right))
        return false;
    fmpz_set(x, left);
    return true;
}

bool pb_scalar_residue(fmpz_t residue, const void *x, const pb_arithmetic *a)
{
    if (!a->methods->is_word) {
        fmpz_set(residue, x);
        return !is_undefined(x);
    }
    fmpz_set_ui(residue, *(const uint64_t *)x);
    return *(const uint64_t *)x != PB_UNDEFINED_WORD;
}

/* Lucas's theorem, for a prime modulus: the product over the digits in that base. */
static bool binom_by_digits(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    ulong prime = fmpz_get_ui(&a->modulus);
    pb_scalar_room factor = {0};
    fmpz_t rest;
    fmpz_init_set(rest, n);
    bool ok = pb_scalar_set_integer(x, 1, a, ctx);
    for (; ok && k > 0; k /= prime, fmpz_fdiv_q_ui(rest, rest, prime)) {
        ulong above = fmpz_fdiv_ui(rest, prime), below = k % prime;
        ok = (below > above ? pb_scalar_set_integer(&factor, 0, a, ctx)
                            : pb_tabled_binom(&factor, &(fmpz){(fmpz)above},
                                              PB_MIN(below, above - below), a, ctx)) &&
             a->methods->operate(x, PB_MULTIPLY, x, &factor, a, ctx);
    }
    fmpz_clear(rest);
    pb_scalars_clear(&factor, 1, a->methods);
    return ok;
}

bool pb_residue_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    if (!COEFF_IS_MPZ(a->modulus) && fmpz_cmp(n, &a->modulus) >= 0 && k > FLINT_BITS &&
        n_is_prime((ulong)a->modulus))
        return binom_by_digits(x, n, k, a, ctx);
    if (!pb_tabled_binom(x, n, k, a, ctx))
        return false;
    fmpz_t residue;
    fmpz_init(residue);
    bool exists = pb_scalar_residue(residue, x, a);
    fmpz_clear(residue);
    /* Some factorial shares a factor with the modulus, but the coefficient is an integer. */
    return exists || pb_exact_binom(x, n, k, a, ctx);
}

bool pb_residue_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx)
{
    return fmpz_cmp_ui(&a->modulus, n) <= 0 ? pb_scalar_set_integer(x, 0, a, ctx)
                                            : pb_tabled_factorial(x, n, a, ctx);
}

/* A run that meets a zero divisor leaves its values undefined, and so is not repeated. */
bool pb_fetch_residues(fmpz *values, pb_source source, size_t first, size_t count,
                       const pb_arithmetic *a, pb_context *ctx)
{
    if (source.methods->residues(values, source.self, first, count, &a->modulus, ctx))
        return true;
    for (size_t i = 0; i < count; i++)
        fmpz_set_si(values + i, UNDEFINED);
    return pb_recover(ctx, PB_ZERO_DIVISOR);
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    return pb_fetch_residues(values, source, first, count, a, ctx);
}

pb_arithmetic pb_residue_arithmetic(const fmpz_t modulus)
{
    static const pb_scalar_methods methods = {
        .size = sizeof(fmpz),
        .clear = clear,
        .copy = copy,
        .heap_bytes = heap_bytes,
        .set = set,
        .operate = operate,
        .binom = pb_residue_binom,
        .factorial = pb_residue_factorial,
        .orders = orders,
        .extreme = extreme,
        .fetch = fetch,
        .algebra = &pb_residue_algebra,
    };
    if (fmpz_cmp_ui(modulus, UINT32_MAX) <= 0)
        return (pb_arithmetic){&pb_word_residue_methods, .modulus = *modulus,
                               .reciprocal = UINT64_MAX / (uint64_t)*modulus};
    pb_arithmetic a = {.methods = &methods};
    fmpz_set(&a.modulus, modulus);
    return a;
}
