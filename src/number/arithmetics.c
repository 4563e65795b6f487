/* The arithmetics that a formula is evaluated in. */
#include "number/float.h"
#include "number/residue.h"
#include "number/terms.h"

enum {
    /* Operations on fewer bits are counted with the walk's own steps. */
    SHORT_BITS = 256,
    /* So that the formula's own roundings stay below those of its quantities. */
    GUARD_BITS = 40,
    MAX_ENCLOSURE_BITS = 1 << 30,
};

static bool afford(double bits, const char *task, pb_context *ctx)
{
    return bits <= SHORT_BITS || pb_afford_bits(bits, task, ctx);
}

/* Whether a term is fixed: no run of the source bears on it. */

static bool fixed_fetch(void *values, size_t first, size_t count, pb_evaluation run,
                        pb_context *ctx)
{
    (void)first, (void)run, (void)ctx;
    for (size_t i = 0; i < count; i++)
        ((bool *)values)[i] = false;
    return true;
}

static void fixed_constant(void *value, const fmpq_t constant, pb_evaluation run)
{
    (void)constant, (void)run;
    *(bool *)value = true;
}

static bool fixed_combine(void *value, pb_term_operator operation, const void *left,
                          const void *right, pb_evaluation run, pb_context *ctx)
{
    (void)operation, (void)run, (void)ctx;
    *(bool *)value = *(const bool *)left && *(const bool *)right;
    return true;
}

bool pb_term_is_fixed(bool *fixed, pb_formula *formula, pb_term term, pb_context *ctx)
{
    static const pb_arithmetic arithmetic = {
        .size = sizeof(bool),
        .uses_shapes = true,
        .fetch = fixed_fetch,
        .constant = fixed_constant,
        .combine = fixed_combine,
    };
    const bool *found =
        pb_evaluate(&formula->fixed, &arithmetic, term, (pb_evaluation){formula, 1}, ctx);
    *fixed = found && *found;
    return found;
}

/* Fractions. */

static void exact_init(void *value)
{
    fmpq_init(value);
}

static void exact_clear(void *value)
{
    fmpq_clear(value);
}

static double exact_bytes(const void *value)
{
    return pb_fraction_heap_bytes(value);
}

static bool exact_fetch(void *values, size_t first, size_t count, pb_evaluation run,
                        pb_context *ctx)
{
    pb_source source = run.formula->source;
    return source.methods->exact(values, source.self, first, count, ctx);
}

static void exact_constant(void *value, const fmpq_t constant, pb_evaluation run)
{
    (void)run;
    fmpq_set(value, constant);
}

static bool exact_combine(void *value, pb_term_operator operation, const void *left,
                          const void *right, pb_evaluation run, pb_context *ctx)
{
    (void)run;
    if (!afford(pb_fraction_bits(left) + pb_fraction_bits(right), "the exact answer", ctx))
        return false;
    if (operation == PB_TERM_ADD)
        fmpq_add(value, left, right);
    else if (operation == PB_TERM_SUBTRACT)
        fmpq_sub(value, left, right);
    else if (operation == PB_TERM_MULTIPLY)
        fmpq_mul(value, left, right);
    else if (fmpq_is_zero(right))
        return PB_FAIL(ctx, PB_NO_ANSWER, "an answer divides by zero");
    else
        fmpq_div(value, left, right);
    return true;
}

const fmpq *pb_term_exact(pb_formula *formula, pb_term term, pb_context *ctx)
{
    static const pb_arithmetic arithmetic = {
        .size = sizeof(fmpq),
        .uses_shapes = true,
        .init = exact_init,
        .clear = exact_clear,
        .heap_bytes = exact_bytes,
        .fetch = exact_fetch,
        .constant = exact_constant,
        .combine = exact_combine,
    };
    return pb_evaluate(&formula->exact, &arithmetic, term, (pb_evaluation){formula, 1}, ctx);
}

bool pb_formula_exact(fmpq_t value, pb_formula *formula, pb_term term, pb_context *ctx)
{
    const fmpq *found = pb_term_exact(formula, term, ctx);
    if (found)
        fmpq_set(value, found);
    return found;
}

/* Residues. A zero divisor leaves NO_RESIDUE, which spreads like a NaN: the run that met it is not
 * repeated for every answer, and the terms that do not depend on it keep their values. */

enum { NO_RESIDUE = -1 };

static void residue_init(void *value)
{
    fmpz_init(value);
}

static void residue_clear(void *value)
{
    fmpz_clear(value);
}

static double residue_bytes(const void *value)
{
    return pb_integer_heap_bytes(value);
}

static bool residue_fetch(void *values, size_t first, size_t count, pb_evaluation run,
                          pb_context *ctx)
{
    pb_source source = run.formula->source;
    if (source.methods->residues(values, source.self, first, count, run.formula->modulus, ctx))
        return true;
    for (size_t i = 0; i < count; i++)
        fmpz_set_si((fmpz *)values + i, NO_RESIDUE);
    return pb_recover(ctx, PB_ZERO_DIVISOR);
}

static void residue_constant(void *value, const fmpq_t constant, pb_evaluation run)
{
    if (!pb_reduce(value, constant, run.formula->modulus))
        fmpz_set_si(value, NO_RESIDUE);
}

static bool residue_combine(void *value, pb_term_operator operation, const void *left,
                            const void *right, pb_evaluation run, pb_context *ctx)
{
    const fmpz *modulus = run.formula->modulus;
    if (!afford(2 * (double)fmpz_bits(modulus), "the residue", ctx))
        return false;
    if (fmpz_equal_si(left, NO_RESIDUE) || fmpz_equal_si(right, NO_RESIDUE) ||
        (operation == PB_TERM_DIVIDE &&
         (fmpz_is_zero(right) || !fmpz_invmod(value, right, modulus)))) {
        fmpz_set_si(value, NO_RESIDUE);
        return true;
    }
    if (operation == PB_TERM_ADD)
        fmpz_add(value, left, right);
    else if (operation == PB_TERM_SUBTRACT)
        fmpz_sub(value, left, right);
    else
        fmpz_mul(value, left, operation == PB_TERM_MULTIPLY ? right : value);
    fmpz_mod(value, value, modulus);
    return true;
}

bool pb_formula_residue(fmpz_t value, pb_formula *formula, pb_term term, const fmpz_t modulus,
                        pb_context *ctx)
{
    static const pb_arithmetic arithmetic = {
        .size = sizeof(fmpz),
        .init = residue_init,
        .clear = residue_clear,
        .heap_bytes = residue_bytes,
        .fetch = residue_fetch,
        .constant = residue_constant,
        .combine = residue_combine,
    };
    if (!fmpz_equal(formula->modulus, modulus)) {
        pb_term_values_clear(&formula->residues, ctx);
        fmpz_set(formula->modulus, modulus);
    }
    const fmpz *found =
        pb_evaluate(&formula->residues, &arithmetic, term, (pb_evaluation){formula, 1}, ctx);
    if (!found)
        return false;
    if (fmpz_equal_si(found, NO_RESIDUE))
        return pb_refuse_zero_divisor(ctx);
    fmpz_set(value, found);
    return true;
}

/* Enclosures. */

static void ball_init(void *value)
{
    arb_init(value);
}

static void ball_clear(void *value)
{
    arb_clear(value);
}

static double ball_bytes(const void *value)
{
    return (double)arb_allocated_bytes(value);
}

static bool ball_fetch(void *values, size_t first, size_t count, pb_evaluation run, pb_context *ctx)
{
    pb_source source = run.formula->source;
    return source.methods->enclosures(values, source.self, first, count, run.level, ctx);
}

static void ball_constant(void *value, const fmpq_t constant, pb_evaluation run)
{
    arb_set_fmpq(value, constant, run.level + GUARD_BITS);
}

static bool ball_combine(void *value, pb_term_operator operation, const void *left,
                         const void *right, pb_evaluation run, pb_context *ctx)
{
    slong bits = run.level + GUARD_BITS;
    if (!afford((double)bits, "the enclosure", ctx))
        return false;
    if (operation == PB_TERM_ADD)
        arb_add(value, left, right, bits);
    else if (operation == PB_TERM_SUBTRACT)
        arb_sub(value, left, right, bits);
    else if (operation == PB_TERM_MULTIPLY)
        arb_mul(value, left, right, bits);
    else
        arb_div(value, left, right, bits);
    return true;
}

bool pb_formula_enclose(arb_t value, pb_formula *formula, pb_term term, slong bits, pb_context *ctx)
{
    static const pb_arithmetic arithmetic = {
        .size = sizeof(arb_struct),
        .uses_shapes = true,
        .init = ball_init,
        .clear = ball_clear,
        .heap_bytes = ball_bytes,
        .fetch = ball_fetch,
        .constant = ball_constant,
        .combine = ball_combine,
    };
    if (bits > MAX_ENCLOSURE_BITS)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "the answer needs more than 2^30 bits of precision");
    pb_evaluation run = {formula, PB_MAX(bits, 2)};
    const arb_struct *found = NULL;
    if (afford((double)bits, "the enclosure", ctx))
        found = pb_evaluate(&formula->enclosures, &arithmetic, term, run, ctx);
    if (found)
        arb_set(value, found);
    return found;
}

/* Binary64. */

static bool float_fetch(void *values, size_t first, size_t count, pb_evaluation run,
                        pb_context *ctx)
{
    pb_source source = run.formula->source;
    return source.methods->floats(values, source.self, first, count, ctx);
}

static void float_constant(void *value, const fmpq_t constant, pb_evaluation run)
{
    (void)run;
    *(pb_float *)value = pb_float_of_fraction(constant);
}

static bool float_combine(void *value, pb_term_operator operation, const void *left,
                          const void *right, pb_evaluation run, pb_context *ctx)
{
    static pb_float (*const operations[])(pb_float, pb_float) = {
        [PB_TERM_ADD] = pb_float_add,
        [PB_TERM_SUBTRACT] = pb_float_subtract,
        [PB_TERM_MULTIPLY] = pb_float_multiply,
        [PB_TERM_DIVIDE] = pb_float_divide,
    };
    (void)run, (void)ctx;
    *(pb_float *)value = operations[operation](*(const pb_float *)left, *(const pb_float *)right);
    return true;
}

bool pb_formula_float(pb_float *value, pb_formula *formula, pb_term term, pb_context *ctx)
{
    static const pb_arithmetic arithmetic = {
        .size = sizeof(pb_float),
        .fetch = float_fetch,
        .constant = float_constant,
        .combine = float_combine,
    };
    const pb_float *found =
        pb_evaluate(&formula->floats, &arithmetic, term, (pb_evaluation){formula, 1}, ctx);
    if (found)
        *value = *found;
    return found;
}
