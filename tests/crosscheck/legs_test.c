#include <math.h>

#include "crosscheck/legs.h"
#include "support/table_source.h"

static void three_given_values_are_judged(void **state)
{
    const pb_leg_status yes = PB_LEG_AGREES, no = PB_LEG_DISAGREES, none = PB_LEG_UNAVAILABLE;
    const slong prime = PB_DEFAULT_MODULUS, zero_divisor = WORD_MIN;
    const struct {
        const char *exact;
        slong modulus, residue;
        double value, bound;
        pb_leg_status residue_leg, float_leg;
        bool verified;
    } cases[] = {
        {"351/400", prime, 82355160, 0.8775, 1e-16, yes, yes, true},
        /* Each value in turn is wrong. */
        {"353/400", prime, 82355160, 0.8775, 1e-16, no, no, false},
        {"351/400", prime, 586363698, 0.8775, 1e-16, no, yes, false},
        {"351/400", prime, 82355160, 0.8775 + 3e-16, 1e-16, yes, no, false},
        /* A wrong fraction that only one leg can see. */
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
        pb_legs legs;
        pb_legs_init(&legs);
        set_number(legs.exact, cases[i].exact, *state);
        fmpz_set_si(legs.modulus, cases[i].modulus);
        fmpz_set_si(legs.residue, cases[i].residue);
        legs.has_residue = cases[i].residue != zero_divisor;
        legs.binary = (pb_float){.value = cases[i].value, .bound = cases[i].bound};
        pb_judge_legs(&legs);
        assert_int_equal(legs.residue_leg.status, cases[i].residue_leg);
        assert_int_equal(legs.float_leg.status, cases[i].float_leg);
        assert_int_equal(pb_legs_verify(&legs), cases[i].verified);
        assert_true((legs.residue_leg.reason == NULL) == (cases[i].residue_leg == yes));
        assert_true((legs.float_leg.reason == NULL) == (cases[i].float_leg == yes));
        pb_legs_clear(&legs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(three_given_values_are_judged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
