/* Facts about a term's true value, each by the cheapest route that is certain. */
#include <string.h>

#include "number/terms.h"

enum {
    /* Few enough for a source's machine floats; about one answer in 2^12 then needs more. */
    FIRST_GUARD_BITS = 12,
    LATER_GUARD_BITS = 32,
    /* Comparisons and floors show no digits, and are seldom close unless they are exact ties. */
    COMPARISON_BITS = 20,
    /* Each at least doubles the bits. What still straddles a boundary is most likely on it. */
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

/* Leaves in `bits` the precision for the next try. */
static bool try_enclosure(bool *settled, slong *bits, pb_formula *formula, pb_term term,
                          const question *asked, pb_context *ctx)
{
    arb_t ball;
    arb_init(ball);
    bool ok = pb_formula_enclose(ball, formula, term, *bits, ctx) &&
              asked->ask_ball(settled, asked, ball, ctx);
    if (ok && !*settled)
        *bits = raised_bits(*bits, ball, asked);
    arb_clear(ball);
    return ok;
}

static bool try_exact(pb_formula *formula, pb_term term, const question *asked, pb_context *ctx)
{
    const fmpq *value = pb_term_exact(formula, term, ctx);
    return value && asked->ask_exact(asked, value, ctx);
}

/* With exact arithmetic refused, only more precision can help. */
static bool try_last_resort(slong bits, pb_formula *formula, pb_term term, const question *asked,
                            pb_context *ctx)
{
    pb_failure refusal = ctx->failure;
    char reason[PB_MESSAGE_SIZE];
    memcpy(reason, ctx->message, sizeof reason);
    pb_recover(ctx, refusal);
    bool settled = false, ok;
    do {
        ok = try_enclosure(&settled, &bits, formula, term, asked, ctx);
        bits *= 2;
    } while (ok && !settled && bits <= LAST_RESORT_BITS);
    if (ok ? settled : !recover_from_limit(ctx))
        return ok;
    return PB_FAIL(ctx, refusal,
                   "%s cannot be settled: the value is on or very near a boundary, and %s",
                   asked->subject, reason);
}

/* Whether the exact value needs no run of the source. */
static bool exact_is_at_hand(bool *at_hand, pb_formula *formula, pb_term term, pb_context *ctx)
{
    *at_hand = pb_term_level(&formula->exact, term) > 0;
    return *at_hand || pb_term_is_fixed(at_hand, formula, term, ctx);
}

static bool settle(pb_formula *formula, pb_term term, const question *asked, pb_context *ctx)
{
    bool at_hand, settled = false;
    if (!exact_is_at_hand(&at_hand, formula, term, ctx))
        return false;
    int tries = at_hand || formula->enclosures_refused ? 0 : TRIES_BEFORE_EXACT;
    slong bits = asked->bits + FIRST_GUARD_BITS;
    for (; tries > 0 && !settled; tries--) {
        if (try_enclosure(&settled, &bits, formula, term, asked, ctx))
            continue;
        if (!recover_from_limit(ctx))
            return false;
        formula->enclosures_refused = true;
        return try_exact(formula, term, asked, ctx);
    }
    if (settled || try_exact(formula, term, asked, ctx))
        return true;
    return has_another_route(ctx) && try_last_resort(bits, formula, term, asked, ctx);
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

/* Sets `order` to 1 or -1 if `inner` is strictly between 0 and 1 and `outer` is a fixed number that
 * is not, else to 0. */
static bool order_by_shape(int *order, pb_formula *formula, pb_term inner, pb_term outer,
                           pb_context *ctx)
{
    *order = 0;
    bool fixed = false;
    if (pb_term_shape(formula, inner) == PB_BETWEEN_ZERO_AND_ONE &&
        !pb_term_is_fixed(&fixed, formula, outer, ctx))
        return false;
    if (!fixed)
        return true;
    const fmpq *value = pb_term_exact(formula, outer, ctx);
    if (!value)
        return recover_from_limit(ctx);
    *order = fmpq_sgn(value) <= 0 ? 1 : fmpq_cmp_ui(value, 1) >= 0 ? -1 : 0;
    return true;
}

bool pb_formula_compare(int *order, pb_formula *formula, pb_term left, pb_term right,
                        pb_context *ctx)
{
    int forward, backward;
    if (!order_by_shape(&forward, formula, left, right, ctx) ||
        !order_by_shape(&backward, formula, right, left, ctx))
        return false;
    *order = forward - backward;
    if (*order != 0 || left == right)
        return true;
    question asked = {.subject = "a comparison",
                      .bits = COMPARISON_BITS,
                      .answer = order,
                      .ask_ball = sign_of_ball,
                      .ask_exact = sign_of_exact};
    pb_term difference;
    return pb_formula_combine(&difference, formula, PB_TERM_SUBTRACT, left, right, ctx) &&
           settle(formula, difference, &asked, ctx);
}

static bool floor_of_ball(bool *settled, const question *asked, const arb_t ball, pb_context *ctx)
{
    *settled = false;
    if (!arb_is_finite(ball) || mag_cmp_2exp_si(arb_radref(ball), 0) > 0)
        return true;
    slong whole_bits = PB_MAX(arf_abs_bound_lt_2exp_si(arb_midref(ball)), 0);
    if (!pb_afford_bits((double)whole_bits, "the floor", ctx))
        return false;
    arb_t floor;
    arb_init(floor);
    arb_floor(floor, ball, whole_bits + arb_bits(ball) + LATER_GUARD_BITS);
    *settled = arb_is_exact(floor) && arb_get_unique_fmpz(asked->answer, floor);
    arb_clear(floor);
    return true;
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
    const fmpq *value = pb_term_exact(formula, term, ctx);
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
    bool at_hand;
    if (!exact_is_at_hand(&at_hand, formula, term, ctx))
        return false;
    if (at_hand && write_from_exact(out, formula, term, form, NULL, ctx))
        return true;
    if (at_hand && (out->failed || !recover_from_limit(ctx)))
        return false;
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
