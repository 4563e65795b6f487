/* Seeded chains of operations, in each arithmetic and in FLINT's fractions. */
#include "number/scalar.h"

#include "number/arithmetic/double_words.h"
#include "support/testing.h"

enum { CHAINS = 300, STEPS = 14, LONGEST_BITS = 20000 };

typedef struct {
    fmpq exact;
    pb_scalar_room scalar;
} number;

static void random_fraction(fmpq_t value, uint64_t *seed)
{
    int64_t size = INT64_C(1) << random_between(seed, 1, 61);
    fmpq_set_si(value, random_between(seed, -size, size),
                random_between(seed, 0, 1) ? 1 : (ulong)random_between(seed, 1, size));
    if (random_between(seed, 0, 4) == 0)
        (random_between(seed, 0, 1) ? fmpq_mul_2exp : fmpq_div_2exp)(
            value, value, (ulong)random_between(seed, 0, 1300));
}

/* Whether the scalar says anything. What it says must be true. */
static bool assert_holds(const number *x, const pb_arithmetic *a)
{
    bool is_defined = true;
    if (a->methods->enclose) {
        arb_t ball;
        arb_init(ball);
        a->methods->enclose(ball, &x->scalar, a);
        assert_true(arb_contains_fmpq(ball, &x->exact));
        is_defined = arb_rel_accuracy_bits(ball) > 60;
        arb_clear(ball);
    } else if (!fmpz_is_zero(&a->modulus)) {
        fmpz_t residue;
        fmpz_init(residue);
        is_defined = pb_scalar_residue(residue, &x->scalar, a);
        fmpz_mul(residue, residue, fmpq_denref(&x->exact));
        fmpz_sub(residue, residue, fmpq_numref(&x->exact));
        assert_true(!is_defined || fmpz_divisible(residue, &a->modulus));
        fmpz_clear(residue);
    } else {
        assert_true(fmpq_equal(pb_scalar_exact(&x->scalar, a->methods), &x->exact));
    }
    return is_defined;
}

static void random_step(number *x, const number *left, const number *right, uint64_t *seed,
                        pb_arithmetic *a, pb_context *ctx)
{
    static void (*const exactly[])(fmpq_t, const fmpq_t, const fmpq_t) = {fmpq_add, fmpq_sub,
                                                                          fmpq_mul, fmpq_div};
    int64_t kind = random_between(seed, 0, 8);
    fmpz n = random_between(seed, 0, 400), exponent = random_between(seed, -5, 5);
    ulong k = (ulong)random_between(seed, 0, n / 2);
    int order = pb_order_of_sign(fmpq_cmp(&left->exact, &right->exact));
    assert_true(pb_scalar_orders(&left->scalar, &right->scalar, a) & order);
    if (fmpq_height_bits(&left->exact) + fmpq_height_bits(&right->exact) > LONGEST_BITS)
        kind = 8;

    if (kind <= PB_DIVIDE && (kind != PB_DIVIDE || !fmpq_is_zero(&right->exact))) {
        exactly[kind](&x->exact, &left->exact, &right->exact);
        assert_ok(a->methods->operate(&x->scalar, kind, &left->scalar, &right->scalar, a, ctx),
                  ctx);
    } else if (kind == 4 && !fmpq_is_zero(&left->exact)) {
        fmpq_pow_si(&x->exact, &left->exact, exponent);
        assert_ok(pb_scalar_power(&x->scalar, &left->scalar, &exponent, a, ctx), ctx);
    } else if (kind == 5) {
        fmpz_bin_uiui(fmpq_numref(&x->exact), (ulong)n, k);
        assert_ok(pb_scalar_binom(&x->scalar, &n, k, a, ctx), ctx);
    } else if (kind == 6) {
        fmpz_fac_ui(fmpq_numref(&x->exact), k);
        assert_ok(pb_scalar_factorial(&x->scalar, k, a, ctx), ctx);
    } else if (kind == 7 && a->methods->enclose &&
               a->methods->extreme(&x->scalar, &left->scalar, &right->scalar, true, a)) {
        fmpq_set(&x->exact, order == PB_LESS ? &right->exact : &left->exact);
    } else {
        random_fraction(&x->exact, seed);
        assert_ok(a->methods->set(&x->scalar, &x->exact, a, ctx), ctx);
    }
}

static void assert_chains_hold(pb_arithmetic a, int least_percent_defined, pb_context *ctx)
{
    uint64_t seed = 1;
    int defined = 0;
    for (int chain = 0; chain < CHAINS; chain++) {
        number x[STEPS];
        for (int i = 0; i < STEPS; i++) {
            fmpq_init(&x[i].exact);
            pb_scalars_init(&x[i].scalar, 1, a.methods);
            if (i == 0) {
                random_fraction(&x[0].exact, &seed);
                assert_ok(a.methods->set(&x[0].scalar, &x[0].exact, &a, ctx), ctx);
            } else {
                random_step(&x[i], &x[i - 1], &x[random_between(&seed, 0, i - 1)], &seed, &a, ctx);
            }
            defined += assert_holds(&x[i], &a);
        }
        for (int i = 0; i < STEPS; i++) {
            fmpq_clear(&x[i].exact);
            pb_scalars_clear(&x[i].scalar, 1, a.methods);
        }
    }
    assert_true(100 * defined >= least_percent_defined * CHAINS * STEPS);
    pb_arithmetic_clear(&a, ctx);
}

static void fractions_are_exact(void **state)
{
    assert_chains_hold(pb_fraction_arithmetic(), 100, *state);
}

static void enclosures_contain_the_value_and_are_narrow(void **state)
{
    assert_chains_hold(pb_enclosure_arithmetic(40), 85, *state);
    assert_chains_hold(pb_enclosure_arithmetic(100), 85, *state);
}

static void residues_are_those_of_the_fraction(void **state)
{
    static const struct {
        const char *modulus;
        int least_percent_defined;
    } cases[] = {
        {"2", 30},          {"7", 50},
        {"1000", 30},       {"998244353", 99},
        {"4294967291", 99}, {"4294967295", 30},
        {"4294967311", 99}, {"170141183460469231731687303715884105727", 99},
    };
    for (size_t i = 0; i < PB_COUNT(cases); i++) {
        fmpz_t modulus;
        fmpz_init(modulus);
        fmpz_set_str(modulus, cases[i].modulus, 10);
        assert_chains_hold(pb_residue_arithmetic(modulus), cases[i].least_percent_defined, *state);
        fmpz_clear(modulus);
    }
}

static void zero_times_undefined_is_undefined(void **state)
{
    pb_context *ctx = *state;
    pb_arithmetic all[] = {pb_enclosure_arithmetic(40), pb_enclosure_arithmetic(100),
                           pb_residue_arithmetic(&(fmpz){7})};
    for (pb_arithmetic *a = all; a < all + PB_COUNT(all); a++) {
        pb_scalar_room zero, x;
        pb_scalars_init(&zero, 1, a->methods);
        pb_scalars_init(&x, 1, a->methods);
        assert_ok(pb_scalar_set_integer(&zero, 0, a, ctx) && pb_scalar_set_integer(&x, 1, a, ctx) &&
                      a->methods->operate(&x, PB_DIVIDE, &x, &zero, a, ctx) &&
                      a->methods->operate(&x, PB_MULTIPLY, &zero, &x, a, ctx),
                  ctx);
        assert_int_equal(pb_scalar_orders(&x, &zero, a), PB_ANY_ORDER);
        pb_scalars_clear(&zero, 1, a->methods);
        pb_scalars_clear(&x, 1, a->methods);
        pb_arithmetic_clear(a, ctx);
    }
}

static void assert_same(pb_double_word x, pb_double_word y)
{
    assert_true(x.high == y.high && x.low == y.low && x.radius == y.radius && x.scale == y.scale);
}

static void an_integer_operand_gives_what_its_double_word_does(void **state)
{
    (void)state;
    uint64_t seed = 1;
    pb_double_word x = pb_double_word_of_integer(1);
    for (int i = 0; i < 100000; i++) {
        int64_t size = INT64_C(1) << random_between(&seed, 1, 53);
        int64_t n = random_between(&seed, -size, size);
        pb_double_word y = pb_double_word_of_integer(n);
        assert_same(pb_double_word_multiple(x, (double)n), pb_double_word_product(x, y));
        assert_same(pb_double_word_multiple(x, (double)n), pb_double_word_product(y, x));
        if (n == 0)
            continue;
        assert_same(pb_double_word_share(x, (double)n), pb_double_word_quotient(x, y));
        x = pb_double_word_operate(random_between(&seed, 0, 1) ? PB_MULTIPLY : PB_DIVIDE, x, y);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(fractions_are_exact),
        context_test(enclosures_contain_the_value_and_are_narrow),
        context_test(residues_are_those_of_the_fraction),
        context_test(zero_times_undefined_is_undefined),
        cmocka_unit_test(an_integer_operand_gives_what_its_double_word_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
