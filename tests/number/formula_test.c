#include "number/float.h"
#include "number/residue.h"
#include "support/table_source.h"

#define TABLE(...) ((table_source){.values = (const char *const[]){__VA_ARGS__}})

static pb_formula *formula_on(table_source *table, pb_context *ctx)
{
    pb_formula *formula = pb_formula_new(source_of_table(table), ctx);
    assert_ok(formula, ctx);
    return formula;
}

/* With `expected` NULL the write must fail. */
static void assert_written(pb_formula *formula, pb_term term, const char *as, const char *expected,
                           pb_context *ctx)
{
    pb_form form;
    pb_form_init(&form);
    pb_text out = pb_text_empty(ctx);
    assert_ok(pb_form_parse(&form, as, ctx), ctx);
    assert_ok(pb_formula_write(&out, formula, term, &form, ctx) == (expected != NULL), ctx);
    assert_text(&out, expected ? expected : "");
    pb_form_clear(&form);
}

/* Writes the table's first quantity, from a formula of its own. */
static void assert_first(table_source *table, const char *as, const char *expected, pb_context *ctx)
{
    pb_formula *formula = formula_on(table, ctx);
    assert_written(formula, quantity_term(formula, 0, ctx), as, expected, ctx);
    pb_formula_free(formula, ctx);
}

static int order_of(pb_formula *formula, pb_term left, pb_term right, pb_context *ctx)
{
    int order;
    assert_ok(pb_formula_compare(&order, formula, left, right, ctx), ctx);
    return order;
}

static void assert_runs(const table_source *table, size_t exact, size_t residue, size_t enclosure,
                        size_t binary)
{
    assert_int_equal(table->runs[EXACT_RUN], exact);
    assert_int_equal(table->runs[RESIDUE_RUN], residue);
    assert_int_equal(table->runs[ENCLOSURE_RUN], enclosure);
    assert_int_equal(table->runs[FLOAT_RUN], binary);
}

static void quantities_share_one_run(void **state)
{
    pb_context *ctx = *state;
    table_source table = TABLE("1/3", "1/7", "1/9", "1/11", "1/13");
    pb_formula *formula = formula_on(&table, ctx);
    pb_term third = quantity_term(formula, 2, ctx), first = quantity_term(formula, 0, ctx);
    assert_runs(&table, 0, 0, 0, 0);
    assert_written(formula, third, "decimal:6", "0.111111", ctx);
    assert_written(formula, first, "decimal:6", "0.333333", ctx);
    assert_runs(&table, 0, 0, 1, 0);
    assert_int_equal(table.last_bits, 32);

    pb_term sum = combined_term(formula, first, '+', quantity_term(formula, 4, ctx), ctx);
    assert_written(formula, sum, "decimal:3", "0.410", ctx);
    assert_int_equal(table.last_first, 3);
    assert_int_equal(table.last_count, 2);
    assert_written(formula, sum, "mod:5", "4", ctx);
    assert_written(formula, first, "mod:5", "2", ctx);
    assert_written(formula, first, "mod:17", "6", ctx);
    assert_runs(&table, 0, 2, 2, 0);
    pb_formula_free(formula, ctx);
}

static void only_a_tie_needs_the_fraction(void **state)
{
    table_source near = TABLE("0.1250000000000000000001"), tie = TABLE("1/8");
    assert_first(&near, "decimal:2", "0.13", *state);
    assert_int_equal(near.runs[EXACT_RUN], 0);
    assert_first(&tie, "decimal:2", "0.12", *state);
    assert_int_equal(tie.runs[EXACT_RUN], 1);
}

static void the_width_guides_the_precision(void **state)
{
    table_source lossy = TABLE("2/3"), large = TABLE("1.(3)e30");
    lossy.lost_bits = 5000;
    assert_first(&lossy, "decimal:4", "0.6667", *state);
    assert_runs(&lossy, 0, 0, 2, 0);
    assert_first(&large, "decimal:1", "1333333333333333333333333333333.3", *state);
    assert_runs(&large, 0, 0, 2, 0);
}

static void a_ball_around_zero_has_no_sign(void **state)
{
    table_source table = TABLE("0");
    table.blur = -(WORD(1) << 50);
    assert_first(&table, "decimal:3", "0.000", *state);
    assert_first(&table, "double", "0", *state);
    assert_int_equal(table.runs[EXACT_RUN], 0);
    assert_first(&table, "significant:3", "0", *state);
    assert_int_equal(table.runs[EXACT_RUN], 1);
}

static void a_refused_arithmetic_gives_way_to_another(void **state)
{
    table_source table = TABLE("1/3");
    table.refusal[ENCLOSURE_RUN] = PB_LIMIT_WORK;
    assert_first(&table, "decimal:2", "0.33", *state);
    table.refusal[ENCLOSURE_RUN] = PB_LIMIT_TIME;
    assert_first(&table, "decimal:2", NULL, *state);
    assert_failure(*state, PB_LIMIT_TIME, "the table refuses");

    table_source near =
        TABLE("0x0.2000000000000000000000000000000000000000000000000000000000000000000000000001");
    near.refusal[EXACT_RUN] = PB_LIMIT_MEMORY;
    assert_first(&near, "decimal:2", "0.13", *state);
    assert_int_equal(near.runs[EXACT_RUN], 1);
    assert_first(&near, "fraction", NULL, *state);
    assert_failure(*state, PB_LIMIT_MEMORY, "the table refuses; --as mod and --as decimal");

    table_source tie = TABLE("1/8");
    tie.refusal[EXACT_RUN] = PB_LIMIT_MEMORY;
    assert_first(&tie, "decimal:2", NULL, *state);
    assert_failure(*state, PB_LIMIT_MEMORY, "the rounding cannot be settled");
}

static void shapes_settle_without_a_run(void **state)
{
    pb_context *ctx = *state;
    table_source table = TABLE("0", "1", "1e-5000");
    table.shapes = (pb_shape[]){PB_EXACTLY_ZERO, PB_EXACTLY_ONE, PB_BETWEEN_ZERO_AND_ONE};
    pb_formula *formula = formula_on(&table, ctx);
    pb_term zero = quantity_term(formula, 0, ctx), one = quantity_term(formula, 1, ctx);
    pb_term between = quantity_term(formula, 2, ctx);
    pb_term eighth = combined_term(formula, one, '/', constant_term(formula, "8", ctx), ctx);
    assert_int_equal(order_of(formula, between, zero, ctx), 1);
    assert_int_equal(order_of(formula, between, one, ctx), -1);
    assert_int_equal(order_of(formula, constant_term(formula, "-3", ctx), between, ctx), -1);
    assert_int_equal(order_of(formula, between, quantity_term(formula, 2, ctx), ctx), 0);
    assert_int_equal(order_of(formula, one, constant_term(formula, "1", ctx), ctx), 0);
    assert_written(formula, eighth, "decimal:2", "0.12", ctx);
    fmpz_t integer;
    fmpz_init_set_ui(integer, 9);
    assert_ok(pb_formula_floor(integer, formula, between, ctx), ctx);
    assert_true(fmpz_is_zero(integer));
    assert_runs(&table, 0, 0, 0, 0);

    /* The runs of a cross-check take nothing on trust. */
    const fmpz modulus = 7;
    pb_float binary;
    assert_ok(pb_formula_residue(integer, formula, one, &modulus, ctx), ctx);
    assert_ok(pb_formula_float(&binary, formula, one, ctx), ctx);
    assert_runs(&table, 0, 1, 0, 1);
    fmpz_clear(integer);
    pb_formula_free(formula, ctx);
}

static void a_zero_divisor_falls_back_on_the_fraction(void **state)
{
    pb_context *ctx = *state;
    table_source table = TABLE("10/3", "5/7");
    pb_formula *formula = formula_on(&table, ctx);
    pb_term top = quantity_term(formula, 0, ctx), bottom = quantity_term(formula, 1, ctx);
    pb_term ratio = combined_term(formula, top, '/', bottom, ctx);
    const fmpz modulus = 25;
    fmpz residue = 0;
    assert_false(pb_formula_residue(&residue, formula, ratio, &modulus, ctx));
    assert_failure(ctx, PB_ZERO_DIVISOR, "shares a factor");
    assert_written(formula, ratio, "mod:25", "13", ctx);
    assert_written(formula, ratio, "mod:6", NULL, ctx);
    assert_failure(ctx, PB_NO_ANSWER, "14/3 has no residue");
    pb_formula_free(formula, ctx);

    table = TABLE("1/3", "1/7");
    table.refusal[RESIDUE_RUN] = PB_ZERO_DIVISOR;
    formula = formula_on(&table, ctx);
    assert_written(formula, quantity_term(formula, 1, ctx), "mod:10", "3", ctx);
    assert_written(formula, quantity_term(formula, 0, ctx), "mod:10", "7", ctx);
    assert_runs(&table, 1, 1, 0, 0);
    pb_formula_free(formula, ctx);
}

static void deep_formulas_need_no_stack(void **state)
{
    pb_context *ctx = *state;
    table_source table = TABLE("1/3");
    pb_formula *formula = formula_on(&table, ctx);
    pb_term third = quantity_term(formula, 0, ctx), sum = third;
    for (int i = 1; i < 1000000; i++)
        sum = combined_term(formula, sum, '+', third, ctx);
    assert_written(formula, sum, "fraction", "1000000/3", ctx);
    pb_formula_free(formula, ctx);
}

static void huge_fractions_are_refused_and_worked_around(void **state)
{
    pb_context *ctx = *state;
    ctx->limits.memory = 1 << 20;
    table_source table = TABLE("2/3");
    pb_formula *formula = formula_on(&table, ctx);
    pb_term quantity = quantity_term(formula, 0, ctx);
    pb_term powers[] = {quantity, constant_term(formula, "2/3", ctx)};
    for (size_t k = 0; k < PB_COUNT(powers); k++) {
        pb_term power = powers[k];
        for (int i = 0; i < 80; i++)
            power = combined_term(formula, power, '*', power, ctx);
        assert_written(formula, power, "fraction", NULL, ctx);
        assert_failure(ctx, PB_LIMIT_MEMORY, "--as decimal");
        assert_written(formula, power, "decimal:3", "0.000", ctx);
        assert_written(formula, power, "mod:7", "4", ctx);
        assert_written(formula, power, "significant:3", NULL, ctx);
        assert_failure(ctx, PB_LIMIT_MEMORY, "memory");
        pb_term inverse = combined_term(formula, quantity, '/', power, ctx);
        assert_int_equal(order_of(formula, inverse, power, ctx), 1);
        assert_written(formula, inverse, "double", NULL, ctx);
        assert_failure(ctx, PB_NO_ANSWER, "largest double");
    }
    pb_formula_free(formula, ctx);
}

static void check_term(pb_formula *formula, pb_term term, const fmpq_t truth, const char *as,
                       pb_context *ctx)
{
    fmpz_t floor, expected_floor;
    fmpz_init(floor);
    fmpz_init(expected_floor);
    assert_ok(pb_formula_floor(floor, formula, term, ctx), ctx);
    fmpz_fdiv_q(expected_floor, fmpq_numref(truth), fmpq_denref(truth));
    assert_true(fmpz_equal(floor, expected_floor));
    fmpz_clear(floor);
    fmpz_clear(expected_floor);

    pb_form form;
    pb_form_init(&form);
    pb_text expected = pb_text_empty(ctx);
    assert_ok(pb_form_parse(&form, as, ctx), ctx);
    pb_write_exact(&expected, truth, &form, ctx);
    pb_recover(ctx, PB_NO_ANSWER);
    assert_written(formula, term, as, expected.bytes, ctx);
    pb_recover(ctx, PB_NO_ANSWER);
    pb_text_clear(&expected);
    pb_form_clear(&form);

    pb_float binary;
    arb_t ball;
    arb_init(ball);
    assert_ok(pb_formula_float(&binary, formula, term, ctx), ctx);
    enclose_float(ball, binary);
    assert_true(arb_contains_fmpq(ball, truth));
    arb_clear(ball);
}

static void random_formulas_equal_plain_fractions(void **state)
{
    static const char *const numbers[] = {"0", "1", "1/2", "-1/8", "2/3", "5/7", "-3", "1e-20"};
    static const char *const forms[] = {"fraction",  "mod",        "mod:12",        "decimal:0",
                                        "decimal:2", "decimal:40", "significant:1", "double"};
    static void (*const operations[])(fmpq_t, const fmpq_t, const fmpq_t) = {fmpq_add, fmpq_sub,
                                                                             fmpq_mul, fmpq_div};
    enum { TERMS = 12 };
    pb_context *ctx = *state;
    uint64_t seed = 5;
    fmpq *truth = _fmpq_vec_init(TERMS);
    for (size_t round = 0; round < 1000; round++) {
        table_source table = {.values = numbers, .lost_bits = random_between(&seed, 0, 30)};
        pb_formula *formula = formula_on(&table, ctx);
        pb_term terms[TERMS];
        for (int k = 0; k < TERMS; k++) {
            int64_t left = random_between(&seed, 0, PB_MAX(k - 1, 0));
            int64_t right = random_between(&seed, 0, PB_MAX(k - 1, 0));
            int64_t choice = random_between(&seed, 0, PB_COUNT(numbers) - 1);
            if (k % 3 == 0) {
                set_number(truth + k, numbers[choice], ctx);
                terms[k] = k == 3 ? constant_term(formula, numbers[choice], ctx)
                                  : quantity_term(formula, choice, ctx);
            } else {
                choice %= fmpq_is_zero(truth + right) ? 3 : 4;
                operations[choice](truth + k, truth + left, truth + right);
                terms[k] = combined_term(formula, terms[left], "+-*/"[choice], terms[right], ctx);
            }
            check_term(formula, terms[k], truth + k, forms[round % PB_COUNT(forms)], ctx);
            int order = fmpq_cmp(truth + k, truth + left);
            assert_int_equal(order_of(formula, terms[k], terms[left], ctx),
                             (order > 0) - (order < 0));
        }
        pb_formula_free(formula, ctx);
    }
    _fmpq_vec_clear(truth, TERMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(quantities_share_one_run),
        context_test(only_a_tie_needs_the_fraction),
        context_test(the_width_guides_the_precision),
        context_test(a_ball_around_zero_has_no_sign),
        context_test(a_refused_arithmetic_gives_way_to_another),
        context_test(shapes_settle_without_a_run),
        context_test(a_zero_divisor_falls_back_on_the_fraction),
        context_test(deep_formulas_need_no_stack),
        context_test(huge_fractions_are_refused_and_worked_around),
        context_test(random_formulas_equal_plain_fractions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
