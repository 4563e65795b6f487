#include "number/form.h"

#include <float.h>
#include <string.h>

#include "number/parse.h"
#include "number/residue.h"
#include "number/rounding.h"

enum { SHOWN_WIDTH = 40 };

static const char *const NAMES[] = {
    [PB_FORM_FRACTION] = "fraction", [PB_FORM_RESIDUE] = "mod",
    [PB_FORM_DECIMAL] = "decimal",   [PB_FORM_SIGNIFICANT] = "significant",
    [PB_FORM_DOUBLE] = "double",
};

static const char SCIENTIFIC[] = "scientific";

void pb_form_init(pb_form *form)
{
    *form = (pb_form){.kind = PB_FORM_FRACTION, .digits = PB_DEFAULT_DIGITS};
    fmpz_init_set_ui(form->modulus, PB_DEFAULT_MODULUS);
    fmpq_init(form->absolute);
    fmpq_init(form->relative);
    fmpq_init(form->ulps);
}

void pb_form_clear(pb_form *form)
{
    fmpz_clear(form->modulus);
    fmpq_clear(form->absolute);
    fmpq_clear(form->relative);
    fmpq_clear(form->ulps);
}

void pb_form_set(pb_form *form, const pb_form *other)
{
    form->kind = other->kind;
    fmpz_set(form->modulus, other->modulus);
    form->digits = other->digits;
    form->is_scientific = other->is_scientific;
    form->ties_up = other->ties_up;
    form->has_absolute = other->has_absolute;
    form->has_relative = other->has_relative;
    form->has_ulps = other->has_ulps;
    fmpq_set(form->ulps, other->ulps);
    fmpq_set(form->absolute, other->absolute);
    fmpq_set(form->relative, other->relative);
}

void pb_form_override_apply(pb_form *form, const pb_form *own, const pb_form_override *override)
{
    pb_form_set(form, override->sets_format ? &override->form : own);
    form->ties_up = own->ties_up;
    if (override->sets_tolerance) {
        form->has_absolute = override->form.has_absolute;
        form->has_relative = override->form.has_relative;
        fmpq_set(form->absolute, override->form.absolute);
        fmpq_set(form->relative, override->form.relative);
        form->has_ulps = override->form.has_ulps;
        fmpq_set(form->ulps, override->form.ulps);
    }
    /* The problem's own digits could hide a miss from whoever reads the verdict. */
    if (form->has_ulps && !override->sets_format && form->kind != PB_FORM_RESIDUE) {
        form->kind = PB_FORM_SIGNIFICANT;
        form->is_scientific = true;
        form->digits = DBL_DECIMAL_DIG;
    }
}

static void tighten(pb_form *form, fmpq_t tolerance)
{
    enum { SPARE_DIGITS_POWER = 1000000 };
    if (fmpq_is_zero(tolerance))
        return;
    fmpq_div_fmpz(tolerance, tolerance, &(fmpz){SPARE_DIGITS_POWER});
    fmpz_t inverse;
    fmpz_init(inverse);
    fmpz_cdiv_q(inverse, fmpq_denref(tolerance), fmpq_numref(tolerance));
    form->digits = PB_MAX(form->digits, PB_MIN(fmpz_clog_ui(inverse, 10), PB_MAX_DIGITS));
    fmpz_clear(inverse);
}

void pb_form_for_answer_file(pb_form *of_file, const pb_form *form)
{
    pb_form_set(of_file, form);
    if (form->kind == PB_FORM_DOUBLE && (form->has_absolute || form->has_relative)) {
        of_file->kind = PB_FORM_SIGNIFICANT; /* a double has no further digits to give */
        of_file->digits = DBL_DECIMAL_DIG;
    }
    if (form->has_absolute)
        tighten(of_file, of_file->absolute);
    if (form->has_relative)
        tighten(of_file, of_file->relative);
}

static bool refuse(const char *text, pb_failure failure, const char *rule, pb_context *ctx)
{
    pb_text shown = pb_text_empty(ctx);
    pb_text_excerpt(&shown, text, strlen(text), SHOWN_WIDTH);
    pb_record_failure(ctx, failure, "'%s' is not a form: %s", pb_text_string(&shown), rule);
    pb_text_clear(&shown);
    return false;
}

/* What is no integer reads as -1, which no form allows. */
static bool read_parameter(fmpz_t value, const char *text, pb_context *ctx)
{
    if (pb_parse_integer(value, text, strlen(text), ctx))
        return true;
    fmpz_set_si(value, -1);
    return pb_recover(ctx, PB_BAD_INPUT);
}

static bool parse_modulus(pb_form *form, const char *text, const char *parameter, pb_context *ctx)
{
    if (!read_parameter(form->modulus, parameter, ctx))
        return false;
    return fmpz_cmp_si(form->modulus, 2) >= 0 ||
           refuse(text, PB_BAD_CALL,
                  "the modulus must be an integer of 2 or more, as in mod:1000000007", ctx);
}

static bool parse_digits(pb_form *form, const char *text, const char *parameter, pb_context *ctx)
{
    int least = pb_form_fewest_digits(form);
    fmpz_t digits;
    fmpz_init(digits);
    bool ok = read_parameter(digits, parameter, ctx);
    if (ok && (fmpz_cmp_si(digits, least) < 0 || fmpz_cmp_si(digits, PB_MAX_DIGITS) > 0)) {
        char rule[100];
        snprintf(rule, sizeof rule, "the number of digits must be in %d..%d, as in %s:6", least,
                 PB_MAX_DIGITS, form->is_scientific ? SCIENTIFIC : NAMES[form->kind]);
        ok = refuse(text, fmpz_cmp_si(digits, least) < 0 ? PB_BAD_CALL : PB_LIMIT_SIZE, rule, ctx);
    }
    if (ok)
        form->digits = fmpz_get_si(digits) + form->is_scientific;
    fmpz_clear(digits);
    return ok;
}

static bool is_named(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && memcmp(name, text, length) == 0;
}

static bool parse_fresh(pb_form *form, const char *text, pb_context *ctx)
{
    size_t length = strcspn(text, ":");
    const char *parameter = text[length] ? text + length + 1 : NULL;
    form->is_scientific = is_named(SCIENTIFIC, text, length);
    for (size_t kind = 0; kind < PB_COUNT(NAMES); kind++) {
        if (form->is_scientific ? kind != PB_FORM_SIGNIFICANT
                                : !is_named(NAMES[kind], text, length))
            continue;
        form->kind = (pb_form_kind)kind;
        if (!parameter && kind != PB_FORM_SIGNIFICANT)
            return true;
        if (kind == PB_FORM_RESIDUE)
            return parse_modulus(form, text, parameter, ctx);
        if (kind == PB_FORM_DECIMAL || kind == PB_FORM_SIGNIFICANT)
            return parse_digits(form, text, parameter ? parameter : "", ctx);
    }
    return refuse(
        text, PB_BAD_CALL,
        "the forms are fraction, mod[:M], decimal[:N], significant:N, scientific:N and double",
        ctx);
}

bool pb_form_parse(pb_form *form, const char *text, pb_context *ctx)
{
    pb_form parsed;
    pb_form_init(&parsed);
    bool ok = parse_fresh(&parsed, text, ctx);
    if (ok)
        pb_form_set(form, &parsed);
    pb_form_clear(&parsed);
    return ok;
}

bool pb_write_exact(pb_text *out, const fmpq_t value, const pb_form *form, pb_context *ctx)
{
    pb_decimal number;
    pb_decimal_init(&number);
    bool ok;
    if (form->kind == PB_FORM_FRACTION) {
        ok = pb_afford_bits(pb_fraction_bits(value), "printing the fraction", ctx);
        if (ok)
            pb_write_fraction(out, value);
    } else if (form->kind == PB_FORM_RESIDUE) {
        ok = pb_residue_of(number.digits, value, form->modulus, ctx);
        if (ok)
            pb_write_integer(out, number.digits);
    } else {
        ok = pb_round(&number, value, form, ctx);
        if (ok)
            pb_write_rounded(out, &number, form);
    }
    pb_decimal_clear(&number);
    return ok && !out->failed;
}
