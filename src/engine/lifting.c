/* Dixon's method, with digits of either sign so that the expansion of an integer ends.
 *
 * While the expansion goes on, a few random sums of the unknowns are tried as fractions. Once they
 * give a denominator, the right side is multiplied by it and the expansion starts again. So the
 * work follows the size of the solution, not of the determinant, and a wrong guess costs only time.
 */
#include "engine/lifting.h"

#include <math.h>

#include "base/hash.h"
#include "engine/cost.h"

__extension__ typedef __int128 double_word;

static const ulong FIRST_PRIME = (UWORD(1) << 62) - 57;
static const char TASK[] = "the exact solution of a cycle";

enum {
    DIGIT_BITS = 62,
    NARROW_BITS = 60,   /* for the sum of all the entries */
    SPARE_BITS = 32,    /* a random residue passes for a fraction once in 2^32 times */
    SUMS_TO_AGREE = 6,  /* each overlooks a prime q of the denominator once in q times */
    HOPEFUL_SHARE = 8,  /* see is_worth_continuing */
    HORNER_DIGITS = 16, /* longer expansions are evaluated by halves */
};

typedef struct {
    pb_lifting *lifting;
    const pb_system *system;
    size_t size;
    ulong prime;
    fmpz *residual;          /* (right - expansion * matrix) / prime^length */
    double_word *products;   /* the latest digits times the matrix */
    PB_VECTOR(slong) digits; /* digit k of unknown i is at k * size + i */
    size_t length;
    uint64_t seed;
    uint64_t steps;          /* of the expansion so far */
    fmpz powers[FLINT_BITS]; /* prime^(2^k), or 0 until it is needed */
} expansion;

bool pb_lifting_init(pb_lifting *lifting, const pb_system *system, const pb_plan *plan,
                     pb_context *ctx)
{
    fmpz_t sum;
    fmpz_init(sum);
    _fmpz_vec_sum(sum, system->totals, (slong)system->size);
    *lifting = (pb_lifting){.is_narrow = fmpz_bits(sum) < NARROW_BITS};
    /* Few primes divide a pivot, unless the totals are long enough to have many factors. */
    size_t attempts = 16 + fmpz_bits(sum);
    fmpz_clear(sum);
    for (ulong prime = FIRST_PRIME; attempts-- > 0; prime = n_nextprime(prime, 1)) {
        lifting->field = pb_field_word_residues(prime);
        if (pb_factors_of_system(&lifting->factors, system, plan, &lifting->field, ctx))
            return true;
        pb_factors_clear(&lifting->factors, ctx);
        if (!pb_recover(ctx, PB_ZERO_DIVISOR))
            return false;
    }
    return PB_FAIL(ctx, PB_INTERNAL, "the equations of a cycle have no single solution");
}

void pb_lifting_clear(pb_lifting *lifting, pb_context *ctx)
{
    pb_factors_clear(&lifting->factors, ctx);
}

static void set_double_word(fmpz_t integer, double_word value)
{
    fmpz_set_signed_uiui(integer, (ulong)(value >> FLINT_BITS), (ulong)value);
}

/* Subtracts unknowns * matrix from `sums`, for one row's unknown. */
static void subtract_row(fmpz *sums, const pb_system *system, size_t row, const fmpz_t unknown)
{
    fmpz_submul(sums + row, unknown, system->totals + row);
    for (size_t k = system->first[row]; k < system->first[row + 1]; k++)
        fmpz_addmul(sums + system->columns[k], unknown, system->weights + k);
}

static void reduce_long_residual(expansion *e, const slong *digits)
{
    fmpz_t digit;
    fmpz_init(digit);
    for (size_t i = 0; i < e->size; i++) {
        fmpz_set_si(digit, digits[i]);
        subtract_row(e->residual, e->system, i, digit);
    }
    _fmpz_vec_scalar_divexact_ui(e->residual, e->residual, (slong)e->size, e->prime);
    fmpz_clear(digit);
}

static void reduce_narrow_residual(expansion *e, const slong *digits)
{
    const pb_system *system = e->system;
    for (size_t i = 0; i < e->size; i++)
        e->products[i] = (double_word)digits[i] * system->totals[i];
    for (size_t i = 0; i < e->size; i++)
        for (size_t k = system->first[i]; k < system->first[i + 1]; k++)
            e->products[system->columns[k]] -= (double_word)digits[i] * system->weights[k];
    fmpz_t product;
    fmpz_init(product);
    for (size_t i = 0; i < e->size; i++) {
        fmpz *entry = e->residual + i;
        if (COEFF_IS_MPZ(*entry)) {
            set_double_word(product, e->products[i]);
            fmpz_sub(entry, entry, product);
            fmpz_divexact_ui(entry, entry, e->prime);
        } else {
            fmpz_set_si(entry, (slong)((*entry - e->products[i]) / (slong)e->prime));
        }
    }
    fmpz_clear(product);
}

static bool add_digits(expansion *e, pb_context *ctx)
{
    pb_factors *factors = &e->lifting->factors;
    if (!PB_RESERVE(e->digits, e->size, ctx))
        return false;
    slong *digits = e->digits.items + e->digits.count;
    e->digits.count += e->size;
    e->length++;
    uint64_t limbs = 0;
    for (size_t i = 0; i < e->size; i++) {
        *(ulong *)pb_factors_entry(factors, i) = fmpz_fdiv_ui(e->residual + i, e->prime);
        limbs += fmpz_size(e->residual + i);
    }
    pb_factors_solve_transposed(factors);
    for (size_t i = 0; i < e->size; i++) {
        ulong digit = *(ulong *)pb_factors_entry(factors, i);
        digits[i] = digit > e->prime / 2 ? (slong)digit - (slong)e->prime : (slong)digit;
    }
    uint64_t entries = e->system->first[e->size] + e->size;
    if (e->lifting->is_narrow)
        reduce_narrow_residual(e, digits);
    else
        reduce_long_residual(e, digits);
    uint64_t steps = factors->solve_steps + limbs + entries * (e->lifting->is_narrow ? 1 : 8);
    e->steps += steps;
    return pb_spend(ctx, steps);
}

static const fmpz *prime_power(expansion *e, unsigned level)
{
    if (fmpz_is_zero(e->powers + level)) {
        fmpz_set_ui(e->powers + level, e->prime);
        fmpz_pow_ui(e->powers + level, e->powers + level, UWORD(1) << level);
    }
    return e->powers + level;
}

/* The sum of coefficients[k] * prime^k. */
static void evaluate(fmpz_t value, expansion *e, const double_word *coefficients, size_t count)
{
    fmpz_t part;
    fmpz_init(part);
    if (count <= HORNER_DIGITS) {
        fmpz_zero(value);
        while (count-- > 0) {
            fmpz_mul_ui(value, value, e->prime);
            set_double_word(part, coefficients[count]);
            fmpz_add(value, value, part);
        }
    } else {
        unsigned level = FLINT_BIT_COUNT(count - 1) - 1;
        size_t half = (size_t)1 << level;
        evaluate(value, e, coefficients, half);
        evaluate(part, e, coefficients + half, count - half);
        fmpz_addmul(value, part, prime_power(e, level));
    }
    fmpz_clear(part);
}

static void random_sum(fmpz_t sum, expansion *e, double_word *coefficients)
{
    uint64_t seed = e->seed += e->size;
    for (size_t k = 0; k < e->length; k++) {
        const slong *digits = e->digits.items + k * e->size;
        double_word coefficient = 0;
        for (size_t i = 0; i < e->size; i++)
            coefficient += (double_word)digits[i] * (uint16_t)pb_hash_word(seed + i);
        coefficients[k] = coefficient;
    }
    evaluate(sum, e, coefficients, e->length);
}

/* Sets `denominator` to a likely common denominator of the unknowns, or to 1 if the expansion is
 * too short to show one. Numerators are taken to be `right_bits` longer than denominators. */
static bool guess_denominator(fmpz_t denominator, expansion *e, size_t right_bits, pb_context *ctx)
{
    fmpz_one(denominator);
    size_t known_bits = e->length * DIGIT_BITS - 1;
    if (known_bits <= right_bits + SPARE_BITS + 2)
        return true;
    double_word *coefficients = PB_NEW(double_word, e->length, ctx);
    fmpz modulus = 0, sum = 0, most_above = 1, most_below = 1, above = 0, below = 0;
    size_t denominator_bits = (known_bits - right_bits - SPARE_BITS) / 2;
    fmpz_mul_2exp(&most_below, &most_below, denominator_bits);
    fmpz_mul_2exp(&most_above, &most_above, denominator_bits + right_bits);
    fmpz_set_ui(&modulus, e->prime);
    fmpz_pow_ui(&modulus, &modulus, e->length);
    bool ok = coefficients != NULL;
    for (unsigned agreed = 0; ok && agreed < SUMS_TO_AGREE;) {
        ok = pb_spend(ctx, e->digits.count + pb_gcd_steps(e->length));
        random_sum(&sum, e, coefficients);
        fmpz_mul(&sum, &sum, denominator);
        fmpz_mod(&sum, &sum, &modulus);
        if (!_fmpq_reconstruct_fmpz_2(&above, &below, &sum, &modulus, &most_above, &most_below) ||
            fmpz_bits(denominator) > known_bits) {
            fmpz_one(denominator);
            break;
        }
        fmpz_mul(denominator, denominator, &below);
        agreed = fmpz_is_one(&below) ? agreed + 1 : 0;
    }
    fmpz *temporaries[] = {&modulus, &sum, &most_above, &most_below, &above, &below};
    for (size_t i = 0; i < PB_COUNT(temporaries); i++)
        fmpz_clear(temporaries[i]);
    pb_free(coefficients, ctx);
    return ok;
}

/* The determinant is at most the product of the totals, and an expansion twice as long shows the
 * denominator. A solution is often far shorter, so where that length would pass the work limit, the
 * expansion is still given a share of the limit before it is refused. */
static bool is_worth_continuing(const expansion *e, size_t right_bits, pb_context *ctx)
{
    if (e->steps < ctx->limits.work / HOPEFUL_SHARE)
        return true;
    double determinant_bits = 0;
    for (size_t i = 0; i < e->size; i++)
        determinant_bits += fmpz_dlog(e->system->totals + i) / log(2);
    double digits_left =
        (2 * determinant_bits + (double)right_bits) / DIGIT_BITS - (double)e->length;
    return pb_expect_work(ctx, digits_left * (double)e->steps / (double)e->length, TASK);
}

/* Expands the solution for right * denominator until it ends, and `missing` is 1, or until it shows
 * a factor that the denominator lacks. */
static bool expand(fmpz_t missing, expansion *e, const fmpz *right, const fmpz_t denominator,
                   pb_context *ctx)
{
    slong size = (slong)e->size;
    double bytes = 0;
    for (slong i = 0; i < size; i++)
        if (!fmpz_is_zero(right + i))
            bytes += (double)(fmpz_size(right + i) + fmpz_size(denominator)) * sizeof(ulong);
    if (!pb_expect_memory(bytes, TASK, ctx))
        return false;
    _fmpz_vec_scalar_mul_fmpz(e->residual, right, size, denominator);
    size_t right_bits = (size_t)FLINT_ABS(_fmpz_vec_max_bits(e->residual, size));
    e->length = e->digits.count = e->steps = 0;
    fmpz_one(missing);
    for (size_t beyond = 2; !_fmpz_vec_is_zero(e->residual, size);) {
        if (e->length == right_bits / DIGIT_BITS + beyond) {
            if (!guess_denominator(missing, e, right_bits, ctx))
                return false;
            if (!fmpz_is_one(missing))
                break;
            if (!is_worth_continuing(e, right_bits, ctx))
                return false;
            beyond += beyond / 4 + 1;
        }
        if (!add_digits(e, ctx))
            return false;
    }
    return true;
}

static bool collect(fmpz *numerators, expansion *e, pb_context *ctx)
{
    double_word *digits = PB_NEW(double_word, e->length, ctx);
    /* The numerators, and as much again to substitute them. */
    bool ok =
        digits && pb_expect_memory(2.0 * (double)e->size * (double)(e->length + 4) * sizeof(ulong),
                                   TASK, ctx);
    uint64_t steps = 0;
    for (size_t i = 0; ok && i < e->size; i++) {
        for (size_t k = 0; k < e->length; k++)
            digits[k] = e->digits.items[k * e->size + i];
        evaluate(numerators + i, e, digits, e->length);
        steps += 8 * e->length + pb_product_steps(e->length, e->length);
        ok = pb_spend_gathered(&steps, ctx);
    }
    pb_free(digits, ctx);
    return ok;
}

static bool confirm(expansion *e, const fmpz *numerators, const fmpz_t denominator,
                    const fmpz *right, pb_context *ctx)
{
    const pb_system *system = e->system;
    if (!pb_spend(ctx, (system->first[e->size] + e->size) * (4 + e->length / 4)))
        return false;
    _fmpz_vec_scalar_mul_fmpz(e->residual, right, (slong)e->size, denominator);
    for (size_t i = 0; i < e->size; i++)
        subtract_row(e->residual, system, i, numerators + i);
    return _fmpz_vec_is_zero(e->residual, (slong)e->size) ||
           PB_FAIL(ctx, PB_INTERNAL, "the solution of a cycle does not satisfy its equations");
}

bool pb_lifting_solve(fmpz *numerators, fmpz_t denominator, pb_lifting *lifting,
                      const pb_system *system, const fmpz *right, pb_context *ctx)
{
    size_t size = system->size;
    expansion e = {.lifting = lifting,
                   .system = system,
                   .size = size,
                   .prime = lifting->field.word_modulus.n,
                   .residual = PB_NEW(fmpz, size, ctx),
                   .products = PB_NEW(double_word, size, ctx)};
    fmpz_t missing;
    fmpz_init(missing);
    fmpz_one(denominator);
    bool ok = e.residual && e.products;
    while (ok && !fmpz_is_one(missing)) {
        ok = expand(missing, &e, right, denominator, ctx);
        fmpz_mul(denominator, denominator, missing);
    }
    ok = ok && collect(numerators, &e, ctx) && confirm(&e, numerators, denominator, right, ctx);
    fmpz_clear(missing);
    _fmpz_vec_zero(e.powers, PB_COUNT(e.powers));
    pb_integers_free(e.residual, size, ctx);
    pb_free(e.products, ctx);
    pb_free(e.digits.items, ctx);
    return ok;
}
