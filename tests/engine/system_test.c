/* Exact solutions of sparse systems, checked by substitution, and the cost of their plans. */
#include "base/memory.h"
#include "engine/exact.h"
#include "engine/plan.h"
#include "support/testing.h"

enum { MOST_ROWS = 20000, MOST_ENTRIES = 8 * MOST_ROWS };

typedef struct {
    pb_system system;
    size_t first[MOST_ROWS + 1];
    uint32_t columns[MOST_ENTRIES];
    fmpz weights[MOST_ENTRIES], totals[MOST_ROWS];
    fmpz right[MOST_ROWS], numerators[MOST_ROWS];
    fmpz_t denominator;
} equations;

static equations *new_equations(pb_context *ctx)
{
    equations *e = PB_NEW(equations, 1, ctx);
    assert_ok(e, ctx);
    e->system = (pb_system){0, e->first, e->columns, e->weights, e->totals};
    return e;
}

static void empty_equations(equations *e)
{
    slong size = (slong)e->system.size;
    _fmpz_vec_zero(e->weights, (slong)e->first[size]);
    _fmpz_vec_zero(e->totals, size);
    _fmpz_vec_zero(e->right, size);
    _fmpz_vec_zero(e->numerators, size);
    fmpz_zero(e->denominator);
    e->system.size = 0;
}

static void free_equations(equations *e, pb_context *ctx)
{
    empty_equations(e);
    pb_free(e, ctx);
}

static void start_row(equations *e, slong leaving)
{
    size_t row = e->system.size++;
    e->first[row + 1] = e->first[row];
    fmpz_set_si(e->totals + row, leaving);
}

/* The weight is factor * 2^shift + 1. */
static void add_entry(equations *e, size_t column, slong factor, ulong shift)
{
    size_t row = e->system.size - 1, index = e->first[row + 1]++;
    e->columns[index] = (uint32_t)column;
    fmpz_set_si(e->weights + index, factor);
    fmpz_mul_2exp(e->weights + index, e->weights + index, shift);
    fmpz_add_ui(e->weights + index, e->weights + index, 1);
    fmpz_add(e->totals + row, e->totals + row, e->weights + index);
}

static void solve_and_substitute(equations *e, bool transposed, pb_context *ctx)
{
    slong size = (slong)e->system.size;
    assert_ok(
        pb_system_solve_exact(e->numerators, e->denominator, &e->system, transposed, e->right, ctx),
        ctx);
    assert_true(fmpz_sgn(e->denominator) > 0);
    fmpz *sums = _fmpz_vec_init(size);
    _fmpz_vec_scalar_mul_fmpz(sums, e->right, size, e->denominator);
    for (slong i = 0; i < size; i++) {
        fmpz_submul(sums + i, e->totals + i, e->numerators + i);
        for (size_t k = e->first[i]; k < e->first[i + 1]; k++) {
            slong j = e->columns[k];
            fmpz_addmul(sums + (transposed ? j : i), e->weights + k,
                        e->numerators + (transposed ? i : j));
        }
    }
    assert_true(_fmpz_vec_is_zero(sums, size));
    _fmpz_vec_clear(sums, size);
}

static void random_systems(void **state)
{
    static const ulong shifts[] = {0, 0, 50, 57, 130};
    uint64_t seed = 1;
    equations *e = new_equations(*state);
    for (size_t trial = 0; trial < 300; trial++) {
        int64_t size = random_between(&seed, 1, trial % 10 ? 20 : 90);
        ulong shift = shifts[random_between(&seed, 0, PB_COUNT(shifts) - 1)];
        ulong right_shift = trial % 3 ? 0 : (ulong)random_between(&seed, 0, 2000);
        for (int64_t i = 0; i < size; i++) {
            start_row(e, i == 0 || random_between(&seed, 0, 3) == 0);
            if (i > 0)
                add_entry(e, (size_t)random_between(&seed, 0, i - 1), 1, shift);
            for (int64_t count = random_between(&seed, 0, 3); count > 0; count--) {
                size_t column = (size_t)random_between(&seed, 0, size - 1);
                add_entry(e, column, random_between(&seed, 0, 5), shift);
            }
            fmpz_set_si(e->right + i, trial % 17 ? random_between(&seed, -3, 3) : 0);
            fmpz_mul_2exp(e->right + i, e->right + i, right_shift);
        }
        solve_and_substitute(e, trial % 2, *state);
        empty_equations(e);
    }
    free_equations(e, *state);
}

/* A fair walk between two walls lasts i * (n - i) steps. Its determinant is not needed. */
static void work_follows_the_solution(void **state)
{
    pb_context *ctx = *state;
    equations *e = new_equations(ctx);
    const size_t size = 5000;
    for (size_t i = 0; i < size; i++) {
        start_row(e, i == 0 || i == size - 1 ? 1025 : 0);
        if (i > 0)
            add_entry(e, i - 1, 1, 10);
        if (i < size - 1)
            add_entry(e, i + 1, 1, 10);
        fmpz_set(e->right + i, e->totals + i);
    }
    solve_and_substitute(e, false, ctx);
    assert_true(fmpz_is_one(e->denominator));
    for (size_t i = 0; i < size; i++)
        assert_true(fmpz_equal_ui(e->numerators + i, (i + 1) * (size - i)));
    assert_in_range(ctx->work, size, 300 * size);
    free_equations(e, ctx);
}

static void a_pivot_that_the_prime_divides(void **state)
{
    equations *e = new_equations(*state);
    for (size_t i = 0; i < 12; i++) {
        start_row(e, ((slong)1 << 62) - 58);
        add_entry(e, (i + 1) % 12, 0, 0);
        fmpz_set_ui(e->right + i, i);
    }
    solve_and_substitute(e, true, *state);
    free_equations(e, *state);
}

static void assert_linear_plan(equations *e, pb_context *ctx)
{
    pb_plan plan;
    uint64_t before = ctx->work;
    assert_ok(pb_plan_init(&plan, &e->system, ctx), ctx);
    assert_in_range(plan.products, e->system.size, 40 * e->system.size);
    assert_in_range(ctx->work - before, e->system.size, 400 * e->system.size);
    pb_plan_clear(&plan, ctx);
}

/* Each state steps ahead or falls back on a hub, which leads to every state. */
static void hubs_cost_linear_work(void **state)
{
    equations *e = new_equations(*state);
    const size_t hubs = 3;
    for (size_t i = 0; i < MOST_ROWS; i++) {
        start_row(e, 1);
        for (size_t j = 0; i < hubs && j < MOST_ROWS; j++)
            add_entry(e, j, 0, 0);
        for (size_t step = 1; step <= 2 && i + step < MOST_ROWS; step++)
            add_entry(e, i + step, 0, 0);
        add_entry(e, i % hubs, 0, 0);
        fmpz_add_ui(e->totals + i, e->totals + i, i % 2);
        fmpz_set_ui(e->right + i, 1 + i % 2);
    }
    assert_linear_plan(e, *state);
    solve_and_substitute(e, false, *state);
    assert_true(fmpz_is_one(e->denominator) && fmpz_is_one(e->numerators));
    free_equations(e, *state);
}

static void a_random_tree_increments_no_entries(void **state)
{
    equations *e = new_equations(*state);
    uint64_t seed = 2;
    size_t next_child = 1;
    uint32_t *parent_of = PB_NEW(uint32_t, MOST_ROWS, *state);
    assert_non_null(parent_of);
    for (size_t i = 0; i < MOST_ROWS; i++) {
        start_row(e, 1);
        add_entry(e, parent_of[i], 0, 0);
        for (int64_t k = random_between(&seed, 1, 4); k > 0 && next_child < MOST_ROWS; k--) {
            parent_of[next_child] = (uint32_t)i;
            add_entry(e, next_child++, 0, 0);
        }
    }
    assert_linear_plan(e, *state);
    pb_free(parent_of, *state);
    free_equations(e, *state);
}

static void a_dense_core_is_refused_early(void **state)
{
    pb_context *ctx = *state;
    equations *e = new_equations(ctx);
    uint64_t seed = 3;
    const int64_t size = 1500;
    for (int64_t i = 0; i < size; i++) {
        start_row(e, 1);
        for (size_t k = 0; k < 30; k++)
            add_entry(e, (size_t)random_between(&seed, 0, size - 1), 0, 0);
    }
    ctx->limits.work = 200000000;
    assert_false(
        pb_system_solve_exact(e->numerators, e->denominator, &e->system, true, e->right, ctx));
    assert_failure(ctx, PB_LIMIT_WORK, "solving a cycle needs about");
    assert_true(ctx->work < ctx->limits.work / 2);
    free_equations(e, ctx);
}

static void a_long_solution_is_refused_early(void **state)
{
    pb_context *ctx = *state;
    equations *e = new_equations(ctx);
    const size_t size = 3000;
    for (size_t i = 0; i < size; i++) {
        start_row(e, (slong)i + 1);
        add_entry(e, (i + 1) % size, 1, 20);
    }
    fmpz_one(e->right);
    ctx->limits.work = 20000000;
    assert_false(
        pb_system_solve_exact(e->numerators, e->denominator, &e->system, true, e->right, ctx));
    assert_failure(ctx, PB_LIMIT_WORK, "the exact solution of a cycle needs about");
    assert_true(ctx->work < ctx->limits.work / 2);
    free_equations(e, ctx);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(random_systems),
        context_test(work_follows_the_solution),
        context_test(a_pivot_that_the_prime_divides),
        context_test(hubs_cost_linear_work),
        context_test(a_random_tree_increments_no_entries),
        context_test(a_dense_core_is_refused_early),
        context_test(a_long_solution_is_refused_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
