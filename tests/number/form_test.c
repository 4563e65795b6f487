#include <math.h>
#include <string.h>

#include "number/float.h"
#include "number/residue.h"
#include "number/rounding.h"
#include "support/table_source.h"

static bool write_as(pb_text *out, const char *number, const char *as, bool ties_up,
                     pb_context *ctx)
{
    pb_form form;
    pb_form_init(&form);
    fmpq_t value;
    fmpq_init(value);
    set_number(value, number, ctx);
    bool ok = pb_form_parse(&form, as, ctx);
    form.ties_up = ties_up;
    ok = ok && pb_write_exact(out, value, &form, ctx);
    fmpq_clear(value);
    pb_form_clear(&form);
    return ok;
}

static void known_values_in_every_form(void **state)
{
    static const struct {
        const char *number, *as, *even, *up;
    } cases[] = {
        {"-22/14", "fraction", "-11/7", NULL},
        {"351/400", "mod", "82355160", NULL},
        {"-1/3", "mod:10", "3", NULL},
        {"1/2", "mod:340282366920938463463374607431768211457",
         "170141183460469231731687303715884105729", NULL},
        {"11/27", "decimal", "0.407407407407", NULL},
        {"1/8", "decimal:2", "0.12", "0.13"},
        {"-5/2", "decimal:0", "-2", "-3"},
        {"-1/2", "decimal:0", "0", "-1"},
        {"-1e-9", "decimal:3", "0.000", NULL},
        {"0.9995", "decimal:3", "1.000", NULL},
        {"0", "significant:5", "0", NULL},
        {"1", "significant:3", "1.00", NULL},
        {"0.9995", "significant:3", "1.00", NULL},
        {"0.99949", "significant:3", "0.999", NULL},
        {"12250", "significant:3", "12200", "12300"},
        {"-0.00012", "significant:4", "-0.0001200", NULL},
        {"0", "double", "0", NULL},
        {"-1e-400", "double", "0", NULL},
        {"1200", "double", "1200", NULL},
        {"1/3", "double", "0.3333333333333333", NULL},
        {"0.0001", "double", "0.0001", NULL},
        {"-0.000015", "double", "-1.5e-05", NULL},
        {"1e23", "double", "1e+23", NULL},
        {"0x1p-44", "double", "5.684341886080802e-14", NULL},
        {"0x1p-1074", "double", "5e-324", NULL},
        {"0x1.fffffffffffffp1023", "double", "1.7976931348623157e+308", NULL},
    };
    pb_context *ctx = *state;
    pb_text out = pb_text_empty(ctx);
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        assert_ok(write_as(&out, cases[i].number, cases[i].as, false, ctx), ctx);
        assert_text(&out, cases[i].even);
        assert_ok(write_as(&out, cases[i].number, cases[i].as, true, ctx), ctx);
        assert_text(&out, cases[i].up ? cases[i].up : cases[i].even);
    }
}

static void bad_and_missing_forms_are_refused(void **state)
{
    static const struct {
        const char *number, *as;
        pb_failure failure;
        const char *words;
    } cases[] = {
        {"1/6", "mod:10", PB_NO_ANSWER, "shares a factor with the modulus 10"},
        {"1e309", "double", PB_NO_ANSWER, "beyond the largest double"},
        {"1", "", PB_BAD_CALL, "the forms are"},
        {"1", "float", PB_BAD_CALL, "'float' is not a form"},
        {"1", "double:3", PB_BAD_CALL, "the forms are"},
        {"1", "mod:1", PB_BAD_CALL, "2 or more"},
        {"1", "mod:", PB_BAD_CALL, "2 or more"},
        {"1", "decimal:-1", PB_BAD_CALL, "0..10000000"},
        {"1", "decimal:99999999999999999999999", PB_LIMIT_SIZE, "0..10000000"},
        {"1", "significant", PB_BAD_CALL, "1..10000000"},
        {"1", "significant:0", PB_BAD_CALL, "1..10000000"},
    };
    pb_text out = pb_text_empty(*state);
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        assert_false(write_as(&out, cases[i].number, cases[i].as, false, *state));
        assert_failure(*state, cases[i].failure, cases[i].words);
        assert_text(&out, "");
    }
}

/* The C library prints a double's exact value correctly rounded, ties to even. */
static void roundings_equal_printf(void **state)
{
    pb_context *ctx = *state;
    uint64_t seed = 4;
    pb_text out = pb_text_empty(ctx);
    fmpq_t value;
    fmpq_init(value);
    for (int i = 0; i < 10000; i++) {
        double significand = (double)random_between(&seed, 1, INT64_C(1) << (i % 40));
        double number = ldexp(significand, (int)random_between(&seed, -45, 10));
        int digits = (int)random_between(&seed, 1, i % 2 ? 4 : 30);
        char expected[100];
        pb_decimal rounded;
        pb_decimal_init(&rounded);
        pb_fraction_of_double(value, number);
        pb_round_to_places(&rounded, value, digits, false);
        pb_write_decimal(&out, &rounded);
        snprintf(expected, sizeof expected, "%.*f", digits, number);
        assert_text(&out, expected);

        pb_round_to_significant(&rounded, value, digits, false);
        pb_write_integer(&out, rounded.digits);
        assert_int_equal(out.length, digits);
        pb_text_clear(&out);
        snprintf(expected, sizeof expected, "%.*e", digits - 1, number);
        const pb_form form = {.kind = PB_FORM_SIGNIFICANT, .digits = digits, .is_scientific = true};
        assert_ok(pb_write_exact(&out, value, &form, ctx), ctx);
        assert_text(&out, expected);
        fmpq_t printed;
        fmpq_init(printed);
        set_number(printed, expected, ctx);
        pb_fraction_of_decimal(value, &rounded);
        assert_true(fmpq_equal(value, printed));
        fmpq_clear(printed);
        pb_decimal_clear(&rounded);
    }
    fmpq_clear(value);
}

static void repeating_decimals_read_back(void **state)
{
    pb_context *ctx = *state;
    static const char *const shortest[] = {"0",      "-12",        "0.125",   "-0.(3)",
                                           "0.1(6)", "3.(142857)", "0.00(01)"};
    pb_text out = pb_text_empty(ctx);
    fmpq_t value, back;
    fmpq_init(value);
    fmpq_init(back);
    for (size_t i = 0; i < PB_COUNT(shortest); i++) {
        set_number(value, shortest[i], ctx);
        assert_true(pb_write_repeating(&out, value, 6));
        assert_text(&out, shortest[i]);
    }
    for (slong denominator = 1; denominator <= 500; denominator++) {
        fmpq_set_si(value, -101, denominator);
        assert_true(pb_write_repeating(&out, value, 500));
        set_number(back, out.bytes, ctx);
        assert_true(fmpq_equal(back, value));
        pb_text_clear(&out);
    }
    fmpq_set_si(value, 1, 14);
    assert_false(pb_write_repeating(&out, value, 6));
    assert_text(&out, "");
    fmpq_clear(value);
    fmpq_clear(back);
}

static void long_fractions_are_abridged(void **state)
{
    pb_text out = pb_text_empty(*state);
    fmpq_t value;
    fmpq_init(value);
    set_number(value, "-1234567890123/100000000000", *state);
    pb_write_abridged(&out, value, 12);
    assert_text(&out, "-123...123 (13 digits)/100000000000");
    fmpq_clear(value);
}

static bool is_listed(const fmpq *candidates, size_t count, slong numerator, slong denominator)
{
    for (size_t i = 0; i < count; i++)
        if (fmpz_equal_si(fmpq_numref(candidates + i), numerator) &&
            fmpz_equal_si(fmpq_denref(candidates + i), denominator))
            return true;
    return false;
}

static void check_candidates(slong residue, slong modulus, pb_context *ctx)
{
    enum { ROOM = 16 };
    fmpq *candidates = _fmpq_vec_init(ROOM);
    size_t count;
    const fmpz small_residue = residue, small_modulus = modulus;
    assert_ok(pb_reconstruct(candidates, &count, ROOM, &small_residue, &small_modulus, ctx), ctx);
    slong last_size = 0;
    for (size_t i = 0; i < count; i++) {
        slong top = fmpz_get_si(fmpq_numref(candidates + i));
        slong bottom = fmpz_get_si(fmpq_denref(candidates + i));
        assert_true((residue * bottom - top) % modulus == 0 && n_gcd(modulus, bottom) == 1);
        assert_true(FLINT_ABS(top) * bottom >= last_size);
        last_size = FLINT_ABS(top) * bottom;
    }
    for (slong bottom = 1; bottom < modulus; bottom++)
        for (slong top = -(modulus - 1) / 2 / bottom; 2 * top * bottom < modulus; top++)
            if ((residue * bottom - top) % modulus == 0 && n_gcd(FLINT_ABS(top), bottom) == 1)
                assert_true(is_listed(candidates, count, top, bottom));
    _fmpq_vec_clear(candidates, ROOM);
}

static void reconstruction_finds_every_small_fraction(void **state)
{
    for (slong modulus = 2; modulus <= 120; modulus++)
        for (slong residue = 0; residue < modulus; residue++)
            check_candidates(residue, modulus, *state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(known_values_in_every_form),
        context_test(bad_and_missing_forms_are_refused),
        context_test(roundings_equal_printf),
        context_test(repeating_decimals_read_back),
        context_test(long_fractions_are_abridged),
        context_test(reconstruction_finds_every_small_fraction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
