#include <string.h>

#include "number/parse.h"
#include "support/testing.h"

static void numbers_are_read_exactly(void **state)
{
    static const struct {
        const char *text, *value;
        bool is_decimal;
    } cases[] = {
        {"007", "7", true},
        {"-0", "0", true},
        {"+.5", "1/2", true},
        {"5.", "5", true},
        {"-1.25E+2", "-125", true},
        {"5e-0000000000000000000001", "1/2", true},
        {"0.1000000000000000000001", "1000000000000000000001/10000000000000000000000", true},
        {"-6/4", "-3/2", false},
        {"0/5", "0", false},
        {"0.(3)", "1/3", false},
        {".(9)", "1", false},
        {"-0.1(6)", "-1/6", false},
        {"1.(09)e2", "1200/11", false},
        {"-0.0(03)", "-1/330", false},
        {"1.20(0)", "6/5", false},
        {"1200/100", "12", false},
        {"\u22121e\u22121", "-1/10", true},
        {"0x0.00a0p0", "5/2048", false},
        {"0xFF", "255", false},
        {"-0x1.8p-3", "-3/16", false},
        {"0X.1eP8", "30", false},
        {"0x10000000000000000", "18446744073709551616", false},
    };
    pb_context *ctx = *state;
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        const char *text = cases[i].text;
        assert_ok(pb_parse_number(value, text, strlen(text), ctx), ctx);
        assert_fraction(value, cases[i].value);
        pb_numeral numeral;
        const pb_slice all = {text, strlen(text)};
        size_t end = pb_scan_numeral(&numeral, all, PB_SCAN_DECIMALS | PB_SCAN_BARE_POINT);
        assert_int_equal(end == all.length, cases[i].is_decimal);
    }
    assert_ok(pb_parse_number(value, "1234", 2, ctx), ctx);
    assert_fraction(value, "12");
    fmpq_clear(value);
}

static void a_scan_takes_the_longest_numeral_that_it_may(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        unsigned accepted;
        size_t length;
    } cases[] = {
        {"-12.5", 0, 3},
        {"1..6", PB_SCAN_DECIMALS, 1},
        {"1..6", PB_SCAN_OUTPUT, 2},
        {"1.5e+", PB_SCAN_DECIMALS, 3},
        {"1/2/3", PB_SCAN_DECIMALS, 1},
        {"1/2/3", PB_SCAN_OUTPUT, 3},
        {"1/2e3", PB_SCAN_ALL, 3},
        {"0.1(6)", PB_SCAN_OUTPUT, 3},
        {"0.1(6", PB_SCAN_ALL, 3},
        {"0x10", PB_SCAN_OUTPUT, 1},
        {"-.e5", PB_SCAN_ALL, 0},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        pb_numeral numeral;
        const pb_slice text = {cases[i].text, strlen(cases[i].text)};
        assert_int_equal(pb_scan_numeral(&numeral, text, cases[i].accepted), cases[i].length);
    }
}

static void malformed_numbers_are_refused(void **state)
{
    static const char *const texts[] = {
        "",     "-",  ".",     "+-1",   "1e",    "e5",  "1e1.5", "1 2/3",  " 1",
        "1/",   "/2", "1/-2",  "1.5/2", "1/2/3", "nan", "inf",   "0.()",   "0.(3",
        "1(3)", "0x", "0x.p1", "0x1p",  "0x1/2", "1p3", "1f",    "0.(3)3", "0x1.(8)",
    };
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < PB_COUNT(texts); i++) {
        assert_false(pb_parse_number(value, texts[i], strlen(texts[i]), *state));
        assert_failure(*state, PB_BAD_INPUT, "is not a number");
    }
    assert_false(pb_parse_number(value, "1\0", 2, *state));
    assert_failure(*state, PB_BAD_INPUT, "'1\\x00'");
    assert_false(pb_parse_integer(fmpq_numref(value), "1.0", 3, *state));
    assert_failure(*state, PB_BAD_INPUT, "is not an integer");
    fmpq_clear(value);
}

static void refusals_say_why(void **state)
{
    static const struct {
        const char *text;
        pb_failure failure;
        const char *words;
    } cases[] = {
        {"1/0", PB_BAD_INPUT, "denominator of 0"},
        {"0,5", PB_BAD_INPUT, "not a comma"},
        {"0.1212...", PB_BAD_INPUT, "put them in brackets"},
        {"1e1000001", PB_LIMIT_SIZE, "exponent past the limit of 1000000"},
        {"1e-999999999", PB_LIMIT_SIZE, "exponent"},
        {"0x1p18446744073709551617", PB_LIMIT_SIZE, "exponent"},
    };
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        assert_false(pb_parse_number(value, cases[i].text, strlen(cases[i].text), *state));
        assert_failure(*state, cases[i].failure, cases[i].words);
    }
    fmpq_clear(value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(numbers_are_read_exactly),
        context_test(a_scan_takes_the_longest_numeral_that_it_may),
        context_test(malformed_numbers_are_refused),
        context_test(refusals_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
