/* A verdict in words. */
#include <stdio.h>

#include "judge/outputs/answer.h"
#include "number/rounding.h"

/* An escaped byte takes four. */
enum { SHOWN_WIDTH = PB_SHOWN_SIZE / 4 - 4, MODULUS_WIDTH = 40, TOLERANCE_DIGITS = 15 };

const char *pb_verdict_name(pb_verdict_kind kind)
{
    static const char *const names[] = {
        [PB_VERDICT_ACCEPTED] = "accepted",      [PB_VERDICT_WRONG] = "wrong_answer",
        [PB_VERDICT_MALFORMED] = "wrong_format", [PB_VERDICT_MISSING] = "missing_output",
        [PB_VERDICT_LEFT_OVER] = "extra_output",
    };
    return names[kind];
}

const char *pb_slip_name(pb_slip slip)
{
    static const char *const names[] = {
        [PB_SLIP_COMPLEMENT] = "complement",
        [PB_SLIP_NEGATIVE] = "negative",
        [PB_SLIP_PERCENTAGE] = "percentage",
        [PB_SLIP_MODULUS] = "modulus",
        [PB_SLIP_UNREDUCED] = "unreduced",
        [PB_SLIP_TRUNCATED] = "truncated",
        [PB_SLIP_FEW_DIGITS] = "too_few_digits",
        [PB_SLIP_MANY_DIGITS] = "too_many_digits",
        [PB_SLIP_COMMA] = "comma",
        [PB_SLIP_SEPARATOR] = "separator",
    };
    return names[slip];
}

static void keep(char shown[PB_SHOWN_SIZE], pb_text *text)
{
    snprintf(shown, PB_SHOWN_SIZE, "%s", pb_text_string(text));
    pb_text_clear(text);
}

void pb_show_in_verdict(char shown[PB_SHOWN_SIZE], pb_slice text, pb_context *ctx)
{
    pb_text excerpt = pb_text_empty(ctx);
    pb_text_excerpt(&excerpt, text.bytes, text.length, SHOWN_WIDTH);
    keep(shown, &excerpt);
}

static void write_size(pb_text *out, const fmpq *size)
{
    pb_decimal rounded;
    pb_decimal_init(&rounded);
    pb_round_to_significant(&rounded, size, TOLERANCE_DIGITS, false);
    const fmpz ten = 10;
    if (!fmpz_is_zero(rounded.digits))
        rounded.places -= fmpz_remove(rounded.digits, rounded.digits, &ten);
    pb_write_compact(out, &rounded);
    pb_decimal_clear(&rounded);
}

static void write_tolerance(pb_text *out, const pb_form *form)
{
    const fmpq *sizes[] = {form->absolute, form->relative};
    bool has_both = form->has_absolute && form->has_relative;
    pb_text_add(out, "the tolerance is ");
    if (form->has_ulps) {
        write_size(out, form->ulps);
        pb_text_add(out, fmpq_is_one(form->ulps) ? " ulp" : " ulps");
        return;
    }
    write_size(out, sizes[!form->has_absolute]);
    if (has_both && fmpq_equal(sizes[0], sizes[1]))
        return;
    if (has_both) {
        pb_text_add(out, " absolute or ");
        write_size(out, sizes[1]);
    }
    pb_text_add(out, form->has_relative ? " relative" : " absolute");
}

void pb_state_rule(pb_verdict *verdict, const pb_form *form, pb_rule broken, pb_context *ctx)
{
    static const char *const sentences[] = {
        [PB_RULE_LOWEST_TERMS] = "the fraction is not reduced to lowest terms",
        [PB_RULE_NUMBER] = "that is not a number",
        [PB_RULE_INTEGER] = "that is not an integer",
        [PB_RULE_DECIMAL] = "a decimal is wanted, not a fraction",
        [PB_RULE_FRACTION] = "a fraction is wanted, not a decimal",
        [PB_RULE_DENOMINATOR] = "the denominator is 0",
    };
    pb_text reason = pb_text_empty(ctx);
    if (broken == PB_RULE_RESIDUE_RANGE) {
        pb_text_add(&reason, "the residue is out of range: it must be at least 0 and below ");
        pb_write_abridged_integer(&reason, form->modulus, MODULUS_WIDTH);
    } else if (broken == PB_RULE_FRACTION_LENGTH) {
        pb_text_format(&reason, "a fraction of more than %d digits must be the exact answer",
                       PB_MAX_FRACTION_DIGITS);
    } else if (broken != PB_RULE_VALUE) {
        pb_text_add(&reason, sentences[broken]);
    } else if (pb_has_tolerance(form)) {
        write_tolerance(&reason, form);
    } else if (form->kind == PB_FORM_DOUBLE) {
        pb_text_add(&reason, "it must read back as the same double");
    } else if (form->kind != PB_FORM_RESIDUE) {
        pb_text_add(&reason, form->kind == PB_FORM_FRACTION ? "the values must be equal"
                                                            : "the rounded digits must match");
    }
    keep(verdict->reason, &reason);
}

void pb_verdict_describe(pb_text *out, const pb_verdict *verdict)
{
    if (verdict->kind == PB_VERDICT_ACCEPTED) {
        pb_text_format(out, "%zu answer%s", verdict->answers, verdict->answers == 1 ? "" : "s");
        return;
    }
    if (!verdict->token) {
        pb_text_add(out, verdict->reason);
        return;
    }
    pb_text_format(out, "case %zu, token %zu", verdict->case_number, verdict->token);
    if (verdict->line > 1 && *verdict->found)
        pb_text_format(out, " (line %zu)", verdict->line);
    pb_text_format(out, ": expected %s, found %s",
                   *verdict->expected ? verdict->expected : "the end of the output",
                   *verdict->found ? verdict->found : "the end of the output");
    if (*verdict->absolute_error)
        pb_text_format(out, "; the error is %s", verdict->absolute_error);
    if (*verdict->relative_error)
        pb_text_format(out, " (relative %s)", verdict->relative_error);
    if (*verdict->reason)
        pb_text_format(out, "; %s", verdict->reason);
    if (*verdict->hint)
        pb_text_format(out, "; %s", verdict->hint);
}
