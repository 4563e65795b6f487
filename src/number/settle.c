/* Facts about a term's true value, each by the cheapest route that is certain. */
#include <string.h>

#include "number/arithmetic/double_words.h"
#include "number/arithmetic/word_residues.h"
#include "number/terms.h"

enum {
    /* Few enough for a source's machine floats; about one answer in 2^12 then needs more. */
    FIRST_GUARD_BITS = 12,
    LATER_GUARD_BITS = 32,
    /* Comparisons and floors show no digits, and are seldom close unless they are exact ties. */
    COMPARISON_BITS = 20,
    /* Of narrow balls, each with twice the bits. What still straddles a boundary is likely on it.
     */
    TRIES_BEFORE_EXACT = 3,
    /* How far precision is raised once exact arithmetic has been refused. */
    LAST_RESORT_BITS = 1 << 15,
};

/* A question about a value, which a narrow enough ball or the exact value answers. */
typedef struct question {
    const char *subject; /* for messages */
    slong bits;          /* the accuracy that the answer shows */
    bool absolute;       /* `bits` counts from the point, not from the leading bit */
    const pb_form *form;
    void *answer;
    bool (*ask_ball)(bool *settled, const struct question *self, const arb_t ball, pb_context *ctx);
    bool (*ask_exact)(const struct question *self, const fmpq_t value, pb_context *ctx);
} question;

/* Another arithmetic may stay within these limits, but none turns back the clock. */
static bool has_another_route(const pb_context *ctx)
{
    return pb_is_limit(ctx->failure) && ctx->failure != PB_LIMIT_TIME &&
           ctx->failure != PB_CANCELLED;
}

static bool recover_from_limit(pb_context *ctx)
{
    return has_another_route(ctx) && pb_recover(ctx, ctx->failure);
}

static slong raised_bits(slong bits, const arb_t ball, const question *asked)
{
    double missing = 0;
    if (arb_is_finite(ball) && asked->absolute)
        missing = (double)asked->bits + mag_get_d_log2_approx(arb_radref(ball));
    else if (arb_is_finite(ball) && !arb_contains_zero(ball))
        missing = (double)asked->bits - (double)arb_rel_accuracy_bits(ball);
    missing = PB_MIN(PB_MAX(missing, 0), INT32_MAX);
    return PB_MAX(2 * bits, bits + (slong)missing + LATER_GUARD_BITS);
}

static bool is_narrow(const arb_t ball, const question *asked)
{
    return arb_is_finite(ball) && (mag_cmp_2exp_si(arb_radref(ball), -asked->bits) < 0 ||
                                   (!asked->absolute && arb_rel_accuracy_bits(ball) > asked->bits));
}

typedef struct {
    slong bits; /* for the next try */
    int near_misses;
    bool settled;
    bool is_too_large; /* to be written at all, as its enclosure shows */
} attempts;

static bool try_enclosure(attempts *so_far, pb_formula *formula, pb_term term,
                          const question *asked, pb_context *ctx)
{
    arb_t ball;
    arb_init(ball);
    bool is_enclosed = pb_formula_enclose(ball, formula, term, so_far->bits, ctx);
    bool ok = is_enclosed && asked->ask_ball(&so_far->settled, asked, ball, ctx);
    so_far->is_too_large =
        is_enclosed && ctx->failure == PB_LIMIT_SIZE && arb_rel_accuracy_bits(ball) > 0;
    if (ok && !so_far->settled) {
        so_far->near_misses += is_narrow(ball, asked) || so_far->bits > LAST_RESORT_BITS;
        so_far->bits = raised_bits(so_far->bits, ball, asked);
    }
    arb_clear(ball);
    return ok;
}

static const fmpq *exact_value(pb_formula *formula, pb_term term, pb_context *ctx)
{
    const fmpq *known = pb_term_known(formula, term);
    return known ? known : pb_term_exact(formula, term, ctx);
}

static bool try_exact(pb_formula *formula, pb_term term, const question *asked, pb_context *ctx)
{
    const fmpq *value = exact_value(formula, term, ctx);
    return value && asked->ask_exact(asked, value, ctx);
}

/* With exact arithmetic refused, only more precision can help. */
static bool try_last_resort(attempts so_far, pb_formula *formula, pb_term term,
                            const question *asked, pb_context *ctx)
{
    pb_failure refusal = ctx->failure;
    char reason[PB_MESSAGE_SIZE];
    memcpy(reason, ctx->message, sizeof reason);
    pb_recover(ctx, refusal);
    bool ok;
    do {
        ok = try_enclosure(&so_far, formula, term, asked, ctx);
        so_far.bits *= 2;
    } while (ok && !so_far.settled && so_far.bits <= LAST_RESORT_BITS);
    if (ok ? so_far.settled : !recover_from_limit(ctx))
        return ok;
    return PB_FAIL(ctx, refusal,
                   "%s cannot be settled: the value is on or very near a boundary, and %s",
                   asked->subject, reason);
}

/* The refusal of the enclosures stands if the term has no fraction. */
static bool try_without_enclosures(pb_formula *formula, pb_term term, const question *asked,
                                   pb_context *ctx)
{
    pb_failure refusal = ctx->failure;
    char reason[PB_MESSAGE_SIZE];
    memcpy(reason, ctx->message, sizeof reason);
    pb_recover(ctx, refusal);
    formula->enclosures_refused = true;
    if (try_exact(formula, term, asked, ctx))
        return true;
    if (pb_formula_recover_irrational(formula, term, ctx)) {
        formula->enclosures_refused = false;
        pb_record_failure(ctx, refusal, "%s", reason);
    }
    return false;
}

static bool settle(pb_formula *formula, pb_term term, const question *asked, pb_context *ctx)
{
    attempts so_far = {.bits = asked->bits + FIRST_GUARD_BITS};
    while (!so_far.settled && so_far.near_misses < TRIES_BEFORE_EXACT &&
           !formula->enclosures_refused && !pb_term_known(formula, term)) {
        if (try_enclosure(&so_far, formula, term, asked, ctx))
            continue;
        return !so_far.is_too_large && has_another_route(ctx) &&
               try_without_enclosures(formula, term, asked, ctx);
    }
    if (so_far.settled || try_exact(formula, term, asked, ctx))
        return true;
    if (pb_formula_recover_irrational(formula, term, ctx))
        pb_record_failure(ctx, PB_LIMIT_SIZE,
                          "it rests on an irrational number, so no fraction can tell");
    return has_another_route(ctx) && try_last_resort(so_far, formula, term, asked, ctx);
}

static bool sign_of_ball(bool *settled, const question *asked, const arb_t ball, pb_context *ctx)
{
    (void)ctx;
    *settled = arb_is_finite(ball) && (arb_is_zero(ball) || !arb_contains_zero(ball));
    *(int *)asked->answer = *settled ? arf_sgn(arb_midref(ball)) : 0;
    return true;
}

static bool sign_of_exact(const question *asked, const fmpq_t value, pb_context *ctx)
{
    (void)ctx;
    *(int *)asked->answer = fmpq_sgn(value);
    return true;
}

/* 1 or -1 if `inner` is strictly between 0 and 1 and `outer` is a known number that is not, else 0.
 */
static int order_by_shape(const pb_formula *formula, pb_term inner, const fmpq *outer)
{
    if (!outer || pb_term_shape(formula, inner) != PB_BETWEEN_ZERO_AND_ONE)
        return 0;
    return fmpq_sgn(outer) <= 0 ? 1 : fmpq_cmp_ui(outer, 1) >= 0 ? -1 : 0;
}

bool pb_formula_compare(int *order, pb_formula *formula, pb_term left, pb_term right,
                        pb_context *ctx)
{
    const fmpq *one = pb_term_known(formula, left), *other = pb_term_known(formula, right);
    if (one && other) {
        int sign = fmpq_cmp(one, other);
        *order = (sign > 0) - (sign < 0);
        return pb_afford_operation(one, other, true, "a comparison", ctx);
    }
    *order = order_by_shape(formula, left, other) - order_by_shape(formula, right, one);
    if (*order != 0 || left == right)
        return true;
    question asked = {.subject = "a comparison",
                      .bits = COMPARISON_BITS,
                      .answer = order,
                      .ask_ball = sign_of_ball,
                      .ask_exact = sign_of_exact};
    pb_term difference;
    return pb_formula_combine(&difference, formula, PB_SUBTRACT, left, right, ctx) &&
           settle(formula, difference, &asked, ctx);
}

static bool floor_of_ball(bool *settled, const question *asked, const arb_t ball, pb_context *ctx)
{
    return pb_ball_floor(settled, asked->answer, ball, ctx);
}

static bool floor_of_exact(const question *asked, const fmpq_t value, pb_context *ctx)
{
    (void)ctx;
    fmpz_fdiv_q(asked->answer, fmpq_numref(value), fmpq_denref(value));
    return true;
}

bool pb_formula_floor(fmpz_t floor, pb_formula *formula, pb_term term, pb_context *ctx)
{
    fmpz_zero(floor);
    question asked = {.subject = "a floor",
                      .bits = COMPARISON_BITS,
                      .absolute = true,
                      .answer = floor,
                      .ask_ball = floor_of_ball,
                      .ask_exact = floor_of_exact};
    return pb_term_shape(formula, term) == PB_BETWEEN_ZERO_AND_ONE ||
           settle(formula, term, &asked, ctx);
}

static bool round_ball(bool *settled, const question *asked, const arb_t ball, pb_context *ctx)
{
    return pb_round_ball(asked->answer, settled, ball, asked->form, ctx);
}

static bool round_exact(const question *asked, const fmpq_t value, pb_context *ctx)
{
    return pb_round(asked->answer, value, asked->form, ctx);
}

bool pb_term_round(pb_decimal *rounded, pb_formula *formula, pb_term term, const pb_form *form,
                   pb_context *ctx)
{
    const pb_double_word *kept = pb_term_kept(formula, term, &pb_double_word_methods, &(fmpz){0});
    int64_t digits;
    if (kept && form->kind == PB_FORM_DECIMAL &&
        pb_double_word_round(&digits, *kept, form->digits)) {
        fmpz_set_si(rounded->digits, digits);
        rounded->places = form->digits;
        return true;
    }
    question asked = {.subject = "the rounding",
                      .bits = pb_form_bits(form),
                      .absolute = form->kind == PB_FORM_DECIMAL,
                      .form = form,
                      .answer = rounded,
                      .ask_ball = round_ball,
                      .ask_exact = round_exact};
    return settle(formula, term, &asked, ctx);
}

static bool write_from_exact(pb_text *out, pb_formula *formula, pb_term term, const pb_form *form,
                             const char *advice, pb_context *ctx)
{
    const fmpq *value = exact_value(formula, term, ctx);
    if (value && pb_write_exact(out, value, form, ctx))
        return true;
    bool too_large = ctx->failure == PB_LIMIT_MEMORY || ctx->failure == PB_LIMIT_WORK ||
                     ctx->failure == PB_LIMIT_SIZE;
    if (too_large && advice)
        pb_extend_failure(ctx, "; %s", advice);
    return false;
}

static bool write_residue(pb_text *out, pb_formula *formula, pb_term term, const pb_form *form,
                          pb_context *ctx)
{
    const uint64_t *word = pb_term_kept(formula, term, &pb_word_residue_methods, form->modulus);
    if (word && *word != PB_UNDEFINED_WORD) {
        pb_write_word(out, (int64_t)*word);
        return !out->failed;
    }
    if (pb_term_known(formula, term))
        return write_from_exact(out, formula, term, form, NULL, ctx);
    fmpz_t residue;
    fmpz_init(residue);
    bool ok = pb_formula_residue(residue, formula, term, form->modulus, ctx);
    if (ok)
        pb_write_integer(out, residue);
    fmpz_clear(residue);
    if (ok || !pb_recover(ctx, PB_ZERO_DIVISOR))
        return ok && !out->failed;
    return write_from_exact(out, formula, term, form,
                            "the fraction is needed because the modular run meets a zero divisor, "
                            "which a large prime modulus or --as decimal would avoid",
                            ctx);
}

pb_arithmetic pb_form_arithmetic(const pb_form *form)
{
    return form->kind == PB_FORM_FRACTION ? pb_fraction_arithmetic()
           : form->kind == PB_FORM_RESIDUE
               ? pb_residue_arithmetic(form->modulus)
               : pb_enclosure_arithmetic(pb_form_bits(form) + FIRST_GUARD_BITS);
}

bool pb_formula_write(pb_text *out, pb_formula *formula, pb_term term, const pb_form *form,
                      pb_context *ctx)
{
    if (form->kind == PB_FORM_FRACTION)
        return write_from_exact(out, formula, term, form,
                                "--as mod and --as decimal do without the fraction", ctx);
    if (form->kind == PB_FORM_RESIDUE)
        return write_residue(out, formula, term, form, ctx);
    pb_decimal rounded;
    pb_decimal_init(&rounded);
    bool ok = pb_term_round(&rounded, formula, term, form, ctx);
    if (ok)
        pb_write_rounded(out, &rounded, form);
    pb_decimal_clear(&rounded);
    return ok && !out->failed;
}
