#include "crosscheck/case.h"

#include <string.h>

#include "number/rounding.h"

enum { SHOWN_DIGITS = 40, SHOWN_TEXT = 60 };

static bool run_legs(pb_legs *legs, pb_formula *formula, pb_term term, pb_context *ctx)
{
    if (!pb_formula_exact(legs->exact, formula, term, ctx))
        return false;
    legs->has_residue = pb_formula_residue(legs->residue, formula, term, legs->modulus, ctx);
    return (legs->has_residue || pb_recover(ctx, PB_ZERO_DIVISOR)) &&
           pb_formula_float(&legs->binary, formula, term, ctx);
}

/* The three errors are each as long as the exact value and a binary64 together. */
static bool claim_legs(pb_checked_case *checked, const pb_legs *legs, pb_context *ctx)
{
    const double binary64_as_fraction = 256;
    double bytes = 4 * pb_fraction_heap_bytes(legs->exact) + 3 * binary64_as_fraction +
                   2 * pb_integer_heap_bytes(legs->modulus);
    if (!pb_claim_memory(bytes, "the cross-check", ctx))
        return false;
    checked->claimed += bytes;
    return pb_spend(ctx, (uint64_t)bytes / sizeof(ulong));
}

bool pb_check_case(pb_checked_case *checked, const pb_printout *printout, const fmpz_t modulus,
                   pb_context *ctx)
{
    *checked = (pb_checked_case){.text = pb_text_empty(ctx)};
    pb_text_append(&checked->text, pb_text_string(&printout->text), printout->text.length);
    if (checked->text.failed || !PB_RESERVE(checked->answers, printout->answers.count, ctx))
        return false;
    for (size_t i = 0; i < printout->answers.count; i++) {
        pb_checked_answer *answer = &checked->answers.items[checked->answers.count++];
        answer->offset = printout->answers.items[i].offset;
        pb_legs_init(&answer->legs);
        fmpz_set(answer->legs.modulus, modulus);
        if (!run_legs(&answer->legs, printout->formula, printout->answers.items[i].term, ctx) ||
            !claim_legs(checked, &answer->legs, ctx))
            return false;
        pb_judge_legs(&answer->legs);
    }
    return true;
}

void pb_checked_case_clear(pb_checked_case *checked, pb_context *ctx)
{
    for (size_t i = 0; i < checked->answers.count; i++)
        pb_legs_clear(&checked->answers.items[i].legs);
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
        const fmpq *expected = checked->answers.items[i].legs.exact;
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
