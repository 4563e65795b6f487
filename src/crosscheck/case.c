#include "crosscheck/case.h"

#include <string.h>

#include "number/rounding.h"

enum {
    SHOWN_DIGITS = 40,
    SHOWN_TEXT = 60,
    ENCLOSURE_BITS = 96,
    ENDLESS_BITS = 60,
    FACTOR_BITS = 89
};

typedef bool arithmetic_run(pb_crosscheck *check, pb_formula *formula, pb_term term,
                            pb_context *ctx);

static bool run_exact(pb_crosscheck *check, pb_formula *formula, pb_term term, pb_context *ctx)
{
    check->lacks_exact = !pb_formula_exact(check->exact, formula, term, ctx);
    if (!check->lacks_exact)
        return true;
    check->is_only_enclosed = pb_formula_recover_irrational(formula, term, ctx);
    return check->is_only_enclosed &&
           pb_formula_enclose(check->enclosure, formula, term, ENCLOSURE_BITS, ctx);
}

static bool run_enclosure(pb_crosscheck *check, pb_formula *formula, pb_term term, pb_context *ctx)
{
    return pb_formula_enclose(check->enclosure, formula, term, ENCLOSURE_BITS, ctx);
}

/* The factor 2^89 - 1 is prime. */
static bool run_long_residue(pb_crosscheck *check, pb_formula *formula, pb_term term,
                             pb_context *ctx)
{
    fmpz multiple = 0;
    fmpz_mul_2exp(&multiple, check->modulus, FACTOR_BITS);
    fmpz_sub(&multiple, &multiple, check->modulus);
    check->has_long_residue =
        pb_formula_residue(check->long_residue, formula, term, &multiple, ctx);
    fmpz_clear(&multiple);
    return check->has_long_residue || pb_recover(ctx, PB_ZERO_DIVISOR);
}

/* One arithmetic at a time, since a formula keeps the residues of one modulus. */
static bool run_within(uint64_t *work, arithmetic_run *run, pb_checked_case *checked,
                       const pb_printout *printout, pb_context *ctx)
{
    uint64_t before = ctx->work;
    pb_limits outer = pb_narrow_limits(ctx, UINT64_MAX, *work);
    bool is_done = *work > 0;
    for (size_t i = 0; is_done && i < checked->answers.count; i++) {
        pb_crosscheck *check = &checked->answers.items[i].check;
        is_done = !check->lacks_exact ||
                  run(check, printout->formula, printout->answers.items[i].term, ctx);
    }
    bool ok = pb_widen_limits(outer, ctx);
    *work = is_done ? *work - PB_MIN(*work, ctx->work - before) : 0;
    ctx->work = before;
    return ok;
}

static bool run_three(pb_crosscheck *check, pb_formula *formula, pb_term term, bool needs_exact,
                      pb_context *ctx)
{
    if (needs_exact && !run_exact(check, formula, term, ctx))
        return false;
    check->has_residue = pb_formula_residue(check->residue, formula, term, check->modulus, ctx);
    return (check->has_residue || pb_recover(ctx, PB_ZERO_DIVISOR)) &&
           pb_formula_float(&check->binary, formula, term, ctx);
}

/* The float comes first, so that it is from fewer states than the enclosure. */
static bool run_endless(pb_crosscheck *check, pb_formula *formula, pb_term term, pb_context *ctx)
{
    if (!run_three(check, formula, term, false, ctx))
        return false;
    if (run_exact(check, formula, term, ctx))
        return true;
    check->is_only_enclosed = pb_recover(ctx, PB_LIMIT_STATES);
    return check->is_only_enclosed &&
           pb_formula_enclose(check->enclosure, formula, term, ENDLESS_BITS, ctx);
}

/* The three errors are each as long as the exact value and a binary64 together. */
static bool claim_runs(pb_checked_case *checked, const pb_crosscheck *check, pb_context *ctx)
{
    const double binary64_as_fraction = 256;
    double bytes = 4 * pb_fraction_heap_bytes(check->exact) + 3 * binary64_as_fraction +
                   2 * pb_integer_heap_bytes(check->modulus);
    if (!pb_claim_memory(bytes, "the cross-check", ctx))
        return false;
    checked->claimed += bytes;
    return pb_spend(ctx, (uint64_t)bytes / sizeof(ulong));
}

bool pb_check_case(pb_checked_case *checked, const pb_printout *printout, const fmpz_t modulus,
                   pb_check_budget *budget, bool is_endless, pb_context *ctx)
{
    *checked = (pb_checked_case){.text = pb_text_empty(ctx)};
    pb_text_append(&checked->text, pb_text_string(&printout->text), printout->text.length);
    if (checked->text.failed || !PB_RESERVE(checked->answers, printout->answers.count, ctx))
        return false;
    for (size_t i = 0; i < printout->answers.count; i++) {
        pb_checked_answer *answer = &checked->answers.items[checked->answers.count++];
        answer->offset = printout->answers.items[i].offset;
        pb_crosscheck_init(&answer->check);
        fmpz_set(answer->check.modulus, modulus);
        answer->check.lacks_exact = true;
        arb_indeterminate(answer->check.enclosure);
        pb_term term = printout->answers.items[i].term;
        if (is_endless ? !run_endless(&answer->check, printout->formula, term, ctx)
                       : !run_three(&answer->check, printout->formula, term, !budget, ctx))
            return false;
    }
    if (budget && !(run_within(&budget->exact, run_exact, checked, printout, ctx) &&
                    run_within(&budget->enclosure, run_enclosure, checked, printout, ctx) &&
                    run_within(&budget->long_residue, run_long_residue, checked, printout, ctx)))
        return false;
    for (size_t i = 0; i < checked->answers.count; i++) {
        if (!claim_runs(checked, &checked->answers.items[i].check, ctx))
            return false;
        pb_crosscheck_judge(&checked->answers.items[i].check);
    }
    return true;
}

void pb_checked_case_clear(pb_checked_case *checked, pb_context *ctx)
{
    for (size_t i = 0; i < checked->answers.count; i++)
        pb_crosscheck_clear(&checked->answers.items[i].check);
    pb_free(checked->answers.items, ctx);
    pb_text_clear(&checked->text);
    pb_release_memory(checked->claimed, ctx);
}

static void compare_layouts(pb_text *difference, const pb_checked_case *checked,
                            const pb_printout *other)
{
    if (checked->answers.count != other->answers.count) {
        pb_text_format(difference, "the number of answers is %zu by one route and %zu by the other",
                       checked->answers.count, other->answers.count);
        return;
    }
    const char *text = pb_text_string(&checked->text), *other_text = pb_text_string(&other->text);
    if (checked->text.length != other->text.length ||
        memcmp(text, other_text, checked->text.length) != 0) {
        pb_text_add(difference, "the text around the answers is '");
        pb_text_excerpt(difference, text, checked->text.length, SHOWN_TEXT);
        pb_text_add(difference, "' by one route and '");
        pb_text_excerpt(difference, other_text, other->text.length, SHOWN_TEXT);
        pb_text_add(difference, "' by the other");
        return;
    }
    for (size_t i = 0; i < other->answers.count; i++) {
        if (checked->answers.items[i].offset != other->answers.items[i].offset) {
            pb_text_format(difference, "the routes put answer %zu in different places", i + 1);
            return;
        }
    }
}

bool pb_compare_routes(pb_text *difference, const pb_checked_case *checked,
                       const pb_printout *other, pb_context *ctx)
{
    size_t start = difference->length;
    compare_layouts(difference, checked, other);
    fmpq_t value;
    fmpq_init(value);
    bool ok = !difference->failed;
    for (size_t i = 0; ok && difference->length == start && i < other->answers.count; i++) {
        const fmpq *expected = checked->answers.items[i].check.exact;
        ok = pb_formula_exact(value, other->formula, other->answers.items[i].term, ctx);
        if (!ok || fmpq_equal(value, expected))
            continue;
        pb_text_format(difference, "answer %zu is ", i + 1);
        pb_write_abridged(difference, expected, SHOWN_DIGITS);
        pb_text_add(difference, " by one route and ");
        pb_write_abridged(difference, value, SHOWN_DIGITS);
        pb_text_add(difference, " by the other");
    }
    fmpq_clear(value);
    return ok && !difference->failed;
}
