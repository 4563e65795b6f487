#include <math.h>

#include "crosscheck/comparison.h"
#include "support/table_source.h"

static void three_given_values_are_judged(void **state)
{
    const pb_comparison_status yes = PB_COMPARISON_AGREES, no = PB_COMPARISON_DISAGREES,
                               none = PB_COMPARISON_UNAVAILABLE;
    const slong prime = PB_DEFAULT_MODULUS, zero_divisor = WORD_MIN;
    const struct {
        const char *exact;
        slong modulus, residue;
        double value, bound;
        pb_comparison_status by_residue, by_float;
        bool verified;
    } cases[] = {
        {"351/400", prime, 82355160, 0.8775, 1e-16, yes, yes, true},
        /* Each value in turn is wrong. */
        {"353/400", prime, 82355160, 0.8775, 1e-16, no, no, false},
        {"351/400", prime, 586363698, 0.8775, 1e-16, no, yes, false},
        {"351/400", prime, 82355160, 0.8775 + 3e-16, 1e-16, yes, no, false},
        /* A wrong fraction that only one comparison can see. */
        {"0.87750000000000000001", prime, 82355160, 0.8775, 1e-16, no, yes, false},
        {"998244704/400", prime, 82355160, 0.8775, 1e-16, yes, no, false},
        /* Congruent, but out of range. */
        {"351/400", prime, 82355160 + prime, 0.8775, 1e-16, no, yes, false},
        {"351/400", prime, 82355160 - prime, 0.8775, 1e-16, no, yes, false},
        /* No residue is right for a denominator that shares a factor with the modulus. */
        {"1/2", 4, 2, 0.5, 0, no, yes, false},
        /* The bound is inclusive, and compared exactly. */
        {"-1/2", 7, 3, -0.75, 0.25, yes, yes, true},
        {"-0.49999999999999999999999", 7, zero_divisor, -0.75, 0.25, none, no, false},
        {"1e-400", 10, zero_divisor, 0, 0, none, no, false},
        {"1e-400", 10, zero_divisor, 0, 5e-324, none, yes, true},
        {"1/2", 7, 4, 0.5, -1, yes, no, false},
        {"1/2", 7, 4, NAN, 0, yes, none, true},
        {"1/2", 7, 4, 0.5, NAN, yes, none, true},
        {"1/2", 2, zero_divisor, 0.5, INFINITY, none, none, false},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        pb_crosscheck check;
        pb_crosscheck_init(&check);
        set_number(check.exact, cases[i].exact, *state);
        fmpz_set_si(check.modulus, cases[i].modulus);
        fmpz_set_si(check.residue, cases[i].residue);
        check.has_residue = cases[i].residue != zero_divisor;
        check.binary = (pb_float){.value = cases[i].value, .bound = cases[i].bound};
        pb_crosscheck_judge(&check);
        assert_int_equal(check.by_residue.status, cases[i].by_residue);
        assert_int_equal(check.by_float.status, cases[i].by_float);
        assert_int_equal(pb_crosscheck_verify(&check), cases[i].verified);
        assert_true((check.by_residue.reason == NULL) == (cases[i].by_residue == yes));
        assert_true((check.by_float.reason == NULL) == (cases[i].by_float == yes));
        pb_crosscheck_clear(&check);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(three_given_values_are_judged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
