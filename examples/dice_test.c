/* A cmocka test of floating-point code, with expected values from a naive model.
 *
 *     cc dice_test.c $(pkg-config --cflags --libs probity cmocka) -o dice_test && ./dice_test
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>
#include <probity.h>

/* The code under test: the mean of the highest of some dice. */
static double mean_highest(int dice, int sides)
{
    double mean = sides;
    for (int face = 1; face < sides; face++) {
        double all_at_most = 1;
        for (int i = 0; i < dice; i++)
            all_at_most *= (double)face / sides;
        mean -= all_at_most;
    }
    return mean;
}

static const char MODEL[] = "read rolls in 1..100, sides in 1..100\n"
                            "var highest = 0\n"
                            "repeat rolls { highest = max(highest, uniform(1, sides)) }\n"
                            "output { print expect(highest) }\n";

static void test_mean_highest(void **state)
{
    probity *handle = *state;
    for (int dice = 1; dice <= 30; dice += 7) {
        for (int sides = 2; sides <= 20; sides += 6) {
            char input[32];
            snprintf(input, sizeof input, "%d %d", dice, sides);
            double expected = 0;
            if (probity_set_input(handle, input) || probity_double(handle, 0, &expected))
                fail_msg("%s", probity_message(handle));
            double error = (mean_highest(dice, sides) - expected) / expected;
            if (!(error > -1e-14 && error < 1e-14))
                fail_msg("the relative error for %s is %g", input, error);
        }
    }
}

static int load_model(void **state)
{
    *state = probity_new();
    return (int)probity_load_text(*state, "highest", MODEL);
}

static int free_model(void **state)
{
    probity_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_mean_highest)};
    return cmocka_run_group_tests(tests, load_model, free_model);
}
