#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "number/json.h"
#include "number/parse.h"
#include "number/residue.h"
#include "number/rounding.h"

enum {
    JSON_VERSION = 1,
    SHOWN_DIGITS = 60,
    ERROR_DIGITS = 3,
    JSON_REPEATING_PLACES = 1000,
    CANDIDATES = 5,
};

static const char CAUTION[] =
    "one residue proves nothing: infinitely many fractions share it, and these are only the "
    "simplest";

/* A number and those of its forms that may not exist. */
typedef struct {
    const fmpq *value;
    const pb_form *form;
    fmpz_t residue;
    bool has_residue;
    pb_decimal decimal;
    double nearest;
    pb_float_error error; /* if `nearest` is finite */
} conversion;

static void convert(conversion *number, const fmpq_t value, const pb_form *form)
{
    *number = (conversion){.value = value, .form = form, .nearest = pb_nearest_double(value)};
    fmpz_init(number->residue);
    number->has_residue = pb_reduce(number->residue, value, form->modulus);
    pb_decimal_init(&number->decimal);
    pb_round_to_places(&number->decimal, value,
                       form->kind == PB_FORM_DECIMAL ? form->digits : PB_DEFAULT_DIGITS, false);
    pb_float_error_init(&number->error);
    if (number->nearest == 0)
        number->nearest = 0; /* zero has no sign */
    if (isfinite(number->nearest))
        pb_measure_error(&number->error, number->nearest, value);
}

static void conversion_clear(conversion *number)
{
    fmpz_clear(number->residue);
    pb_decimal_clear(&number->decimal);
    pb_float_error_clear(&number->error);
}

static void list_double(pb_text *out, const conversion *number)
{
    pb_text_add(out, "double     ");
    if (!isfinite(number->nearest)) {
        pb_text_add(out, "none: beyond the largest double\n");
        return;
    }
    pb_write_double(out, number->nearest);
    pb_text_format(out, "\nhex        %s\nerror      ", pb_hex_of_double(number->nearest).text);
    if (fmpq_is_zero(number->error.absolute)) {
        pb_text_add(out, "0: the double is exact\n");
        return;
    }
    pb_write_roughly(out, number->error.absolute, ERROR_DIGITS);
    pb_text_add(out, " absolute, ");
    pb_write_roughly(out, number->error.relative, ERROR_DIGITS);
    pb_text_add(out, " relative, ");
    pb_write_roughly(out, number->error.ulps, ERROR_DIGITS);
    pb_text_add(out, " ulps\n");
}

static void list_forms(pb_text *out, const conversion *number)
{
    pb_text_add(out, "fraction   ");
    pb_write_abridged(out, number->value, SHOWN_DIGITS);
    pb_text_add(out, "\nresidue    ");
    if (number->has_residue)
        pb_write_integer(out, number->residue);
    pb_text_add(out, number->has_residue ? " mod " : "none: the denominator shares a factor with ");
    pb_write_integer(out, number->form->modulus);

    pb_text digits = pb_text_empty(out->ctx);
    pb_write_decimal(&digits, &number->decimal);
    pb_text_add(out, "\ndecimal    ");
    pb_text_excerpt(out, pb_text_string(&digits), digits.length, SHOWN_DIGITS + PB_DEFAULT_DIGITS);
    out->failed |= digits.failed;
    pb_text_truncate(&digits, 0);
    pb_text_add(out, "\nexpansion  ");
    if (pb_write_repeating(&digits, number->value, SHOWN_DIGITS))
        pb_text_excerpt(out, pb_text_string(&digits), digits.length, 2 * SHOWN_DIGITS);
    else
        pb_text_format(out, "neither ends nor repeats within %d places", SHOWN_DIGITS);
    pb_text_add(out, "\n");
    out->failed |= digits.failed;
    pb_text_clear(&digits);
    list_double(out, number);
}

/* `asked` is the value in the form of --as, or NULL. */
static void list_forms_json(pb_text *out, const conversion *number, const char *asked)
{
    pb_json json = pb_json_document(out, JSON_VERSION);
    if (asked)
        pb_json_string(&json, "value", asked);
    pb_json_fraction(&json, "exact", number->value);
    pb_json_long_integer(&json, "modulus", number->form->modulus);
    pb_json_long_integer(&json, "residue", number->has_residue ? number->residue : NULL);

    pb_text digits = pb_text_empty(out->ctx);
    pb_write_decimal(&digits, &number->decimal);
    pb_json_string(&json, "decimal", digits.bytes);
    pb_text_truncate(&digits, 0);
    bool short_enough = pb_write_repeating(&digits, number->value, JSON_REPEATING_PLACES);
    pb_json_string(&json, "expansion", short_enough ? digits.bytes : NULL);
    out->failed |= digits.failed;
    pb_text_clear(&digits);

    pb_json_measured_double(&json, "float", number->nearest,
                            isfinite(number->nearest) ? &number->error : NULL);
    pb_json_end_object(&json);
}

static bool write_forms(pb_text *out, const fmpq_t value, const pb_form *form,
                        const pb_options *options, pb_context *ctx)
{
    bool one_form = pb_option_given(options, PB_OPTION_AS);
    bool as_json = pb_option_given(options, PB_OPTION_JSON);
    if (one_form && !as_json) {
        bool ok = pb_write_exact(out, value, form, ctx);
        pb_text_add(out, "\n");
        return ok;
    }
    pb_text asked = pb_text_empty(ctx);
    bool ok = (!one_form || pb_write_exact(&asked, value, form, ctx)) &&
              pb_afford_bits(4 * pb_fraction_bits(value), "the conversion", ctx);
    if (ok) {
        conversion number;
        convert(&number, value, form);
        if (as_json)
            list_forms_json(out, &number, asked.bytes);
        else
            list_forms(out, &number);
        conversion_clear(&number);
    }
    pb_text_clear(&asked);
    return ok;
}

static bool convert_number(pb_text *out, const char *text, const pb_options *options,
                           pb_context *ctx)
{
    const char *as = options->values[PB_OPTION_AS];
    pb_form form;
    pb_form_init(&form);
    fmpq_t value;
    fmpq_init(value);
    bool ok = (!as || pb_form_parse(&form, as, ctx)) &&
              pb_parse_number(value, text, strlen(text), ctx) &&
              write_forms(out, value, &form, options, ctx);
    fmpq_clear(value);
    pb_form_clear(&form);
    return ok;
}

static void list_candidates_json(pb_text *out, const fmpq *candidates, size_t count,
                                 const fmpz_t residue, const fmpz_t modulus)
{
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_long_integer(&json, "modulus", modulus);
    pb_json_long_integer(&json, "residue", residue);
    pb_json_begin_array(&json, "candidates");
    for (size_t i = 0; i < count; i++)
        pb_json_fraction(&json, NULL, candidates + i);
    pb_json_end_array(&json);
    pb_json_string(&json, "note", CAUTION);
    pb_json_end_object(&json);
}

static bool write_candidates(pb_text *out, fmpz_t residue, const fmpz_t modulus, bool as_json,
                             pb_context *ctx)
{
    fmpz_mod(residue, residue, modulus);
    fmpq *candidates = _fmpq_vec_init(CANDIDATES);
    size_t count;
    bool ok = pb_reconstruct(candidates, &count, CANDIDATES, residue, modulus, ctx);
    if (ok && as_json) {
        list_candidates_json(out, candidates, count, residue, modulus);
    } else if (ok) {
        pb_print_note("note: %s", CAUTION);
        for (size_t i = 0; i < count; i++) {
            pb_write_fraction(out, candidates + i);
            pb_text_add(out, "\n");
        }
    }
    _fmpq_vec_clear(candidates, CANDIDATES);
    return ok;
}

static bool convert_residue(pb_text *out, const char *text, const pb_options *options,
                            pb_context *ctx)
{
    if (pb_option_given(options, PB_OPTION_AS))
        return PB_FAIL(ctx, PB_BAD_CALL,
                       "--as needs one number, and a residue stands for many; list them with "
                       "--from alone, then convert the one you mean");
    fmpz_t residue, modulus;
    fmpz_init(residue);
    fmpz_init(modulus);
    bool ok =
        pb_option_modulus(modulus, options, PB_OPTION_FROM, ctx) &&
        pb_parse_integer(residue, text, strlen(text), ctx) &&
        write_candidates(out, residue, modulus, pb_option_given(options, PB_OPTION_JSON), ctx);
    fmpz_clear(residue);
    fmpz_clear(modulus);
    return ok;
}

static pb_exit_status run_convert(const pb_call *call, pb_context *ctx)
{
    const char *text = pb_call_operand(call, 0);
    pb_text out = pb_text_empty(ctx);
    bool ok = pb_option_given(&call->options, PB_OPTION_FROM)
                  ? convert_residue(&out, text, &call->options, ctx)
                  : convert_number(&out, text, &call->options, ctx);
    if (ok)
        pb_print(&out, ctx);
    pb_text_clear(&out);
    return PB_EXIT_DONE;
}

const pb_command pb_convert_command = {
    .name = "convert",
    .operands = "VALUE",
    .summary = "show one number in every form, or the small fractions with a residue",
    .description =
        "VALUE is an integer, a fraction (-22/7), a decimal (1.5e-3), a repeating decimal\n"
        "(0.1(6)) or a hex float (0x1.8p-3), and is read exactly. --as picks one form.\n"
        "With --from, VALUE is a residue, and the simplest fractions that have it are\n"
        "listed. They are candidates only: one residue proves nothing.\n",
    .examples = "probity convert 351/400\n"
                "probity convert \"0.1(6)\" --as mod:1000000007\n"
                "probity convert 82355160 --from mod\n",
    .least_operands = 1,
    .most_operands = 1,
    .options = PB_TAKES(FROM) | PB_TAKES(AS) | PB_TAKES(JSON) | PB_TAKES_BUDGETS,
    .run = run_convert,
};
