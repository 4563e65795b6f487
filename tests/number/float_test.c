#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "number/float.h"
#include "number/rounding.h"
#include "support/table_source.h"

static double nearest_by_mpfr(const fmpq_t value)
{
    mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
    mpfr_t rounded;
    mpfr_init2(rounded, DBL_MANT_DIG);
    int direction = fmpq_get_mpfr(rounded, value, MPFR_RNDN);
    mpfr_set_emin(-1073);
    mpfr_set_emax(1024);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, direction, MPFR_RNDN), MPFR_RNDN);
    double nearest = mpfr_get_d(rounded, MPFR_RNDN);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    mpfr_clear(rounded);
    return nearest;
}

static void random_fraction(fmpq_t value, uint64_t *seed, slong low_exponent, slong high_exponent)
{
    int64_t top = INT64_C(1) << random_between(seed, 0, 56);
    /* Small denominators make ties common. */
    int64_t bottom = random_between(seed, 0, 1) ? 2 : INT64_C(1) << random_between(seed, 0, 56);
    int64_t numerator = random_between(seed, -top, top);
    fmpq_set_si(value, numerator, random_between(seed, 1, bottom));
    slong exponent = random_between(seed, low_exponent, high_exponent);
    fmpq_mul_2exp(value, value, PB_MAX(exponent, 0));
    fmpq_div_2exp(value, value, PB_MAX(-exponent, 0));
}

static void nearest_double_equals_mpfr(void **state)
{
    (void)state;
    static const slong ranges[][2] = {{-10, 10}, {-1140, -1010}, {960, 1080}, {-1200, 1200}};
    uint64_t seed = 1;
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < 40000; i++) {
        random_fraction(value, &seed, ranges[i % 4][0], ranges[i % 4][1]);
        assert_true(pb_nearest_double(value) == nearest_by_mpfr(value));
    }
    fmpq_clear(value);
}

static void nearest_double_at_the_edges(void **state)
{
    static const struct {
        const char *text;
        double nearest;
    } cases[] = {
        {"0x1p-1075", 0},
        {"0x1.00000000000000001p-1075", DBL_TRUE_MIN},
        {"0x3p-1075", 2 * DBL_TRUE_MIN},
        {"0x1.fffffffffffffp-1023", DBL_MIN},
        {"0x1.fffffffffffff7fffp1023", DBL_MAX},
        {"0x1.fffffffffffff8p1023", INFINITY},
        {"-1e1000000", -INFINITY},
        {"1e-1000000", 0},
        {"9007199254740993", 9007199254740992.0},
        {"1/10", 0.1},
    };
    fmpq_t value;
    fmpq_init(value);
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        set_number(value, cases[i].text, *state);
        assert_true(pb_nearest_double(value) == cases[i].nearest);
    }
    fmpq_clear(value);
}

static int significant_digits(const char *text)
{
    int count = 0, kept = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        kept = *text == '.' || *text == '0' ? kept : count;
    }
    return kept;
}

static void doubles_read_back_in_fewest_digits(void **state)
{
    uint64_t seed = 2;
    for (int i = 0; i < 4000; i++) {
        double significand = i % 3 ? (double)random_between(&seed, 1, INT64_C(1) << (i % 54)) : 1;
        double value = ldexp(significand, (int)random_between(&seed, -1074, 970));
        pb_text text = pb_text_empty(*state);
        pb_write_double(&text, value);
        assert_true(strtod(text.bytes, NULL) == value);
        int digits = significant_digits(text.bytes);
        char shorter[40];
        snprintf(shorter, sizeof shorter, "%.*e", PB_MAX(digits - 2, 0), value);
        assert_true(digits == 1 || strtod(shorter, NULL) != value);
        pb_text_clear(&text);
    }
}

static void assert_within_bound(pb_float result, const fmpq_t exact)
{
    assert_true(result.bound >= 0);
    if (!isfinite(result.bound))
        return;
    fmpq_t error, bound;
    fmpq_init(error);
    fmpq_init(bound);
    pb_fraction_of_double(error, result.value);
    fmpq_sub(error, error, exact);
    fmpq_abs(error, error);
    pb_fraction_of_double(bound, result.bound);
    assert_true(fmpq_cmp(error, bound) <= 0);
    arb_t ball;
    arb_init(ball);
    enclose_float(ball, result);
    assert_true(arb_contains_fmpq(ball, exact));
    arb_clear(ball);
    fmpq_clear(error);
    fmpq_clear(bound);
}

static void running_bounds_hold(void **state)
{
    (void)state;
    static pb_float (*const binary[])(pb_float, pb_float) = {pb_float_add, pb_float_subtract,
                                                             pb_float_multiply, pb_float_divide};
    static void (*const exact[])(fmpq_t, const fmpq_t, const fmpq_t) = {fmpq_add, fmpq_sub,
                                                                        fmpq_mul, fmpq_div};
    enum { LEAVES = 3, TERMS = 10, ROUNDS = 1500 };
    uint64_t seed = 3;
    fmpq *truth = _fmpq_vec_init(TERMS);
    pb_float values[TERMS];
    int bounded = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int k = 0; k < TERMS; k++) {
            if (k < LEAVES) {
                random_fraction(truth + k, &seed, round % 2 ? -600 : 0, round % 4 == 3 ? 600 : 0);
                values[k] = pb_float_of_fraction(truth + k);
            } else {
                int64_t left = random_between(&seed, 0, k - 1);
                int64_t right = random_between(&seed, 0, k - 1);
                int64_t operation = random_between(&seed, 0, fmpq_is_zero(truth + right) ? 2 : 3);
                exact[operation](truth + k, truth + left, truth + right);
                values[k] = binary[operation](values[left], values[right]);
            }
            assert_within_bound(values[k], truth + k);
        }
        bounded += isfinite(values[TERMS - 1].bound);
    }
    assert_true(bounded > ROUNDS * 3 / 4);
    _fmpq_vec_clear(truth, TERMS);
}

/* The chance of never leaving a band, which decays through the subnormals to 0. */
static void a_priori_bound_holds_through_underflow(void **state)
{
    (void)state;
    fmpq_t exact, ratio;
    fmpq_init(exact);
    fmpq_init(ratio);
    fmpq_one(exact);
    fmpq_set_si(ratio, 10, 21);
    double value = 1;
    for (int step = 1; step <= 1100; step++) {
        value = value * (1.0 / 3) + value / 7;
        fmpq_mul(exact, exact, ratio);
        pb_float result = pb_float_a_priori(value, 3 * step, 2 * step);
        assert_true(result.a_priori && result.bound <= 4e-16 * step * value + 2e-320);
        assert_within_bound(result, exact);
    }
    assert_true(value == 0);
    assert_true(pb_float_a_priori(0.5, 0, 0).bound == 0);
    assert_true(isinf(pb_float_a_priori(0.5, 1e16, 0).bound));
    fmpq_clear(exact);
    fmpq_clear(ratio);
}

static void errors_are_exact(void **state)
{
    fmpq_t exact;
    fmpq_init(exact);
    pb_float_error error;
    pb_float_error_init(&error);
    set_number(exact, "1/10", *state);
    pb_measure_error(&error, 0.1, exact);
    assert_fraction(error.absolute, "1/180143985094819840");
    assert_fraction(error.relative, "1/18014398509481984");
    assert_fraction(error.ulps, "2/5");
    set_number(exact, "1", *state);
    pb_measure_error(&error, nextafter(1, 0), exact);
    assert_fraction(error.ulps, "1/2");
    fmpq_zero(exact);
    pb_measure_error(&error, -3 * DBL_TRUE_MIN, exact);
    assert_fraction(error.ulps, "3");
    assert_false(error.has_relative);
    pb_float_error_clear(&error);
    fmpq_clear(exact);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(nearest_double_equals_mpfr),
        context_test(nearest_double_at_the_edges),
        context_test(doubles_read_back_in_fewest_digits),
        context_test(running_bounds_hold),
        context_test(a_priori_bound_holds_through_underflow),
        context_test(errors_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
