/* Residues: in a machine word where the modulus allows, and in an fmpz otherwise. A run that meets
 * no zero divisor gives the exact fraction's residue (Residues.modular_run_agrees). */
#include "engine/cost.h"
#include "engine/field.h"
#include "number/residue.h"

enum { INVERSES_PER_BATCH = 256 };

static void word_set(void *numbers, const fmpz *integers, size_t count, pb_field *field)
{
    ulong *words = numbers;
    for (size_t i = 0; i < count; i++)
        words[i] = fmpz_fdiv_ui(integers + i, field->word_modulus.n);
}

static void word_add(void *sum, const void *term, pb_field *field)
{
    *(ulong *)sum = nmod_add(*(ulong *)sum, *(const ulong *)term, field->word_modulus);
}

static void word_multiply(void *product, const void *factor, pb_field *field)
{
    *(ulong *)product = nmod_mul(*(ulong *)product, *(const ulong *)factor, field->word_modulus);
}

/* Shoup's multiplication: one division serves the whole row. */
static void word_scatter(void *sums, const uint32_t *places, const void *factor, const void *terms,
                         size_t count, pb_field *field)
{
    ulong *words = sums, multiplier = *(const ulong *)factor, modulus = field->word_modulus.n;
    const ulong *row = terms;
    if (multiplier == 0)
        return;
    ulong quotient = n_mulmod_precomp_shoup(multiplier, modulus);
    for (size_t k = 0; k < count; k++) {
        ulong sum = words[places[k]] + n_mulmod_shoup(multiplier, row[k], quotient, modulus);
        words[places[k]] = PB_MIN(sum, sum - modulus);
    }
}

/* Montgomery's trick: the inverse of the product gives every inverse. */
static bool invert_batch(ulong *words, size_t count, nmod_t modulus)
{
    ulong products_before[INVERSES_PER_BATCH], product = 1, inverse;
    for (size_t i = 0; i < count; i++) {
        products_before[i] = product;
        product = nmod_mul(product, words[i], modulus);
    }
    if (product == 0 || n_gcdinv(&inverse, product, modulus.n) != 1)
        return false;
    for (size_t i = count; i-- > 0;) {
        ulong word = words[i];
        words[i] = nmod_mul(inverse, products_before[i], modulus);
        inverse = nmod_mul(inverse, word, modulus);
    }
    return true;
}

static bool word_invert(void *numbers, size_t count, pb_field *field, pb_context *ctx)
{
    for (size_t done = 0; done < count; done += INVERSES_PER_BATCH) {
        size_t batch = PB_MIN(count - done, INVERSES_PER_BATCH);
        if (!invert_batch((ulong *)numbers + done, batch, field->word_modulus))
            return pb_refuse_zero_divisor(ctx);
    }
    return true;
}

static void word_read(arf_t value, const void *number)
{
    arf_set_ui(value, *(const ulong *)number);
}

pb_field pb_field_word_residues(ulong modulus)
{
    static const pb_field_methods methods = {.set = word_set,
                                             .add = word_add,
                                             .multiply = word_multiply,
                                             .scatter = word_scatter,
                                             .invert = word_invert,
                                             .read = word_read};
    pb_field field = {.methods = &methods, .size = sizeof(ulong), .steps = 1};
    nmod_init(&field.word_modulus, modulus);
    return field;
}

static void long_set(void *numbers, const fmpz *integers, size_t count, pb_field *field)
{
    for (size_t i = 0; i < count; i++)
        fmpz_mod((fmpz *)numbers + i, integers + i, field->modulus);
}

static void long_add(void *sum, const void *term, pb_field *field)
{
    fmpz_add(sum, sum, term);
    if (fmpz_cmp(sum, field->modulus) >= 0)
        fmpz_sub(sum, sum, field->modulus);
}

static void long_multiply(void *product, const void *factor, pb_field *field)
{
    fmpz_mul(product, product, factor);
    fmpz_mod(product, product, field->modulus);
}

static void long_scatter(void *sums, const uint32_t *places, const void *factor, const void *terms,
                         size_t count, pb_field *field)
{
    for (size_t k = 0; k < count; k++) {
        fmpz *sum = (fmpz *)sums + places[k];
        fmpz_addmul(sum, factor, (const fmpz *)terms + k);
        fmpz_mod(sum, sum, field->modulus);
    }
}

static bool long_invert(void *numbers, size_t count, pb_field *field, pb_context *ctx)
{
    for (size_t i = 0; i < count; i++) {
        fmpz *number = (fmpz *)numbers + i;
        if (!pb_spend(ctx, field->steps + pb_gcd_steps(fmpz_size(number))))
            return false;
        if (fmpz_is_zero(number) || !fmpz_invmod(number, number, field->modulus))
            return pb_refuse_zero_divisor(ctx);
    }
    return true;
}

static void long_read(arf_t value, const void *number)
{
    arf_set_fmpz(value, number);
}

static void long_clear(void *number)
{
    fmpz_clear(number);
}

pb_field pb_field_residues(const fmpz_t modulus)
{
    static const pb_field_methods methods = {.set = long_set,
                                             .add = long_add,
                                             .multiply = long_multiply,
                                             .scatter = long_scatter,
                                             .invert = long_invert,
                                             .read = long_read,
                                             .clear = long_clear};
    if (fmpz_bits(modulus) < FLINT_BITS)
        return pb_field_word_residues(fmpz_get_ui(modulus));
    size_t limbs = fmpz_size(modulus);
    /* A number keeps the room that its unreduced product took. */
    return (pb_field){.methods = &methods,
                      .size = sizeof(fmpz),
                      .owned_bytes = sizeof(mpz_t) + (2 * limbs + 3) * sizeof(ulong),
                      .steps = 16 + 3 * pb_product_steps(limbs, limbs),
                      .modulus = modulus};
}
