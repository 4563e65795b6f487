#include "audit/figure.h"

#include <math.h>
#include <stdlib.h>

#include "support/testing.h"

static pb_figure figure_of(const char *number)
{
    arb_t ball;
    arb_init(ball);
    assert_int_equal(arb_set_str(ball, number, 200), 0);
    pb_figure figure = pb_figure_near(ball);
    arb_clear(ball);
    return figure;
}

static void figures_are_shown_and_ordered(void **state)
{
    (void)state;
    static const char *const rising[][2] = {
        {"0", "0"},
        {"1.2349e-500000", "1.23e-500000"},
        {"1e-9", "1e-9"},
        {"0.00999", "9.99e-3"},
        {"0.009996", "0.01"},
        {"0.0105", "0.0105"},
        {"-0.5", "0.5"},
        {"0.9996", "1"},
        {"10", "10"},
        {"10.5", "10.5"},
        {"120", "120"},
        {"999.6", "1e3"},
        {"2.5e4000", "2.5e4000"},
        {"inf", "inf"},
    };
    for (size_t i = 0; i < PB_COUNT(rising); i++) {
        assert_string_equal(pb_show_figure(figure_of(rising[i][0])).text, rising[i][1]);
        assert_true(i == 0 || figure_of(rising[i - 1][0]) < figure_of(rising[i][0]));
    }
    assert_int_equal(pb_figure_ceiling(figure_of("1e-9")), -9);
    assert_int_equal(pb_figure_ceiling(figure_of("1.01e-9")), -8);
}

static void what_is_derived_ignores_the_rounding(void **state)
{
    (void)state;
    assert_int_equal(pb_figure_ceiling(figure_of("1.004e-5")), -4);
    assert_int_equal(pb_figure_ceiling(figure_of("0.9996e-5")), -5);
    assert_true(figure_of("0.9996e-5") < figure_of("1e-5"));
    assert_true(figure_of("1e-5") < figure_of("1.004e-5"));
    static const char *const lower_bounds[][2] = {{"5.01995e-6", "5.01e-6"},
                                                  {"5.02e-6", "5.02e-6"},
                                                  {"5.024e-6", "5.02e-6"},
                                                  {"0.9996", "0.999"}};
    for (size_t i = 0; i < PB_COUNT(lower_bounds); i++)
        assert_string_equal(
            pb_show_figure(pb_figure_rounded_down(figure_of(lower_bounds[i][0]))).text,
            lower_bounds[i][1]);
}

static void bounds_of_any_size_stay_bounds(void **state)
{
    (void)state;
    mag_struct bound = {0};
    mag_set_ui_2exp_si(&bound, 1, WORD(1) << 60);
    assert_true(pb_figure_above(&bound) == PB_INFINITE_FIGURE);
    mag_set_ui_2exp_si(&bound, 1, -(WORD(1) << 60));
    assert_true(pb_figure_above(&bound) > PB_ZERO_FIGURE);
    assert_true(pb_figure_above(&bound) < figure_of("1e-1000000000000"));
}

static void figures_round_as_printf_does_and_bounds_round_up(void **state)
{
    (void)state;
    uint64_t seed = 1;
    arb_t ball;
    arb_init(ball);
    for (int i = 0; i < 20000; i++) {
        double value = ldexp((double)(2 * random_between(&seed, 1 << 27, 1 << 28) + 1),
                             (int)random_between(&seed, -900, 900));
        char expected[32];
        snprintf(expected, sizeof expected, "%.2e", value);
        arb_set_d(ball, value);
        assert_true(strtod(pb_show_figure(pb_figure_near(ball)).text, NULL) ==
                    strtod(expected, NULL));
        mag_struct bound = {0};
        mag_set_d(&bound, value);
        double above = strtod(pb_show_figure(pb_figure_above(&bound)).text, NULL);
        assert_true(above >= value && above <= value * 1.0101);
    }
    arb_clear(ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_are_shown_and_ordered),
        cmocka_unit_test(what_is_derived_ignores_the_rounding),
        cmocka_unit_test(bounds_of_any_size_stay_bounds),
        cmocka_unit_test(figures_round_as_printf_does_and_bounds_round_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
