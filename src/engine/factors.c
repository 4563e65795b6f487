#include "engine/factors.h"

#include "engine/cost.h"

/* The work of a state's own row and of inverting its pivot, in products. */
enum { PRODUCTS_PER_PIVOT = 32 };

static void *at(const pb_factors *factors, char *numbers, size_t index)
{
    return numbers + index * factors->field->size;
}

static void *vector_at(const pb_factors *factors, size_t rank)
{
    return at(factors, factors->numbers.bytes, rank);
}

static size_t row_length(const pb_triangle *triangle, size_t rank)
{
    return triangle->first[rank + 1] - triangle->first[rank];
}

bool pb_factors_init(pb_factors *factors, const pb_plan *plan, pb_field *field, pb_context *ctx)
{
    size_t size = plan->size, lower = plan->lower.first[size], upper = plan->upper.first[size];
    *factors = (pb_factors){.plan = plan, .field = field};
    /* After the vector's ranks come the exit and a number for scratch. */
    if (!pb_numbers_extend(&factors->numbers, size + 2 + lower + upper + size, field, ctx))
        return false;
    factors->lower = vector_at(factors, size + 2);
    factors->upper = at(factors, factors->lower, lower);
    factors->pivots = at(factors, factors->upper, upper);
    return true;
}

void pb_factors_clear(pb_factors *factors, pb_context *ctx)
{
    pb_numbers_clear(&factors->numbers, factors->field, ctx);
    *factors = (pb_factors){0};
}

/* Adds `factor` times the first `count` entries of a triangle's row to the vector. */
static void add_row(pb_factors *factors, const void *factor, const pb_triangle *triangle,
                    char *entries, size_t rank, size_t count)
{
    size_t first = triangle->first[rank];
    factors->field->methods->scatter(factors->numbers.bytes, triangle->columns + first, factor,
                                     at(factors, entries, first), count, factors->field);
}

static void divide_by_pivot(const pb_factors *factors, void *number, size_t rank)
{
    const pb_field_methods *methods = factors->field->methods;
    (methods->invert ? methods->multiply
                     : methods->divide)(number, at(factors, factors->pivots, rank), factors->field);
}

static bool store_row(pb_factors *factors, size_t rank, pb_context *ctx)
{
    const pb_triangle *upper = &factors->plan->upper;
    pb_field *field = factors->field;
    void *pivot = at(factors, factors->pivots, rank);
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++) {
        void *entry = at(factors, factors->upper, k);
        pb_number_move(entry, vector_at(factors, upper->columns[k]), field);
        if (!factors->complement)
            field->methods->add(pivot, entry, field);
    }
    if (factors->complement) {
        pb_number_move(pivot, vector_at(factors, rank), field);
        factors->complement(pivot, field);
    }
    pb_number_zero(vector_at(factors, rank), field);
    if (field->methods->invert && !field->methods->invert(pivot, 1, field, ctx))
        return false;
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++)
        divide_by_pivot(factors, at(factors, factors->upper, k), rank);
    return true;
}

/* Sends the row's weight on each eliminated state to where that state leads. */
bool pb_factors_eliminate(pb_factors *factors, size_t rank, uint64_t *steps, pb_context *ctx)
{
    const pb_plan *plan = factors->plan;
    pb_field *field = factors->field;
    for (size_t k = plan->lower.first[rank]; k < plan->lower.first[rank + 1]; k++) {
        size_t through = plan->lower.columns[k], count = row_length(&plan->upper, through);
        void *weight = at(factors, factors->lower, k);
        pb_number_move(weight, vector_at(factors, through), field);
        add_row(factors, weight, &plan->upper, factors->upper, through, count);
        *steps += (count + 2) * field->steps;
        if (!pb_spend_gathered(steps, ctx))
            return false;
    }
    return store_row(factors, rank, ctx);
}

/* The weight that leaves the system is found in integers, where subtraction is harmless. */
static void load_row(pb_factors *factors, const pb_system *system, size_t state)
{
    pb_field *field = factors->field;
    void *weight = vector_at(factors, system->size + 1);
    fmpz_t leaving;
    fmpz_init_set(leaving, system->totals + state);
    for (size_t k = system->first[state]; k < system->first[state + 1]; k++) {
        fmpz_sub(leaving, leaving, system->weights + k);
        field->methods->set(weight, system->weights + k, 1, field);
        field->methods->add(pb_factors_entry(factors, system->columns[k]), weight, field);
    }
    field->methods->set(pb_factors_exit(factors), leaving, 1, field);
    fmpz_clear(leaving);
}

bool pb_factors_of_system(pb_factors *factors, const pb_system *system, const pb_plan *plan,
                          pb_field *field, pb_context *ctx)
{
    size_t size = plan->size, entries = plan->lower.first[size] + plan->upper.first[size];
    *factors = (pb_factors){0};
    if (!pb_expect_work(ctx, (double)plan->products * (double)field->steps, "solving a cycle") ||
        !pb_factors_init(factors, plan, field, ctx))
        return false;
    factors->roundings = plan->roundings + 2 * (system->first[size] + size);
    factors->solve_steps = (entries + 8 * size) * field->steps;
    uint64_t steps = 0;
    for (size_t rank = 0; rank < size; rank++) {
        load_row(factors, system, plan->state_at[rank]);
        steps += (PRODUCTS_PER_PIVOT + row_length(&plan->upper, rank)) * field->steps;
        if (!pb_factors_eliminate(factors, rank, &steps, ctx))
            return false;
    }
    return pb_spend(ctx, steps);
}

/* Adds to one entry of the vector the others times the first `count` of a triangle's row. */
static void gather_row(pb_factors *factors, const pb_triangle *triangle, char *entries,
                       uint32_t rank, size_t count)
{
    for (size_t k = triangle->first[rank]; k < triangle->first[rank] + count; k++)
        factors->field->methods->scatter(factors->numbers.bytes, &rank, at(factors, entries, k),
                                         vector_at(factors, triangle->columns[k]), 1,
                                         factors->field);
}

void pb_factors_solve(pb_factors *factors)
{
    const pb_plan *plan = factors->plan;
    for (uint32_t rank = 0; rank < plan->size; rank++) {
        gather_row(factors, &plan->lower, factors->lower, rank, row_length(&plan->lower, rank));
        divide_by_pivot(factors, vector_at(factors, rank), rank);
    }
    for (uint32_t rank = (uint32_t)plan->size; rank-- > 0;)
        gather_row(factors, &plan->upper, factors->upper, rank, row_length(&plan->upper, rank) - 1);
}

void pb_factors_solve_transposed(pb_factors *factors)
{
    const pb_plan *plan = factors->plan;
    for (size_t rank = 0; rank < plan->size; rank++)
        add_row(factors, vector_at(factors, rank), &plan->upper, factors->upper, rank,
                row_length(&plan->upper, rank) - 1);
    for (size_t rank = plan->size; rank-- > 0;) {
        void *value = vector_at(factors, rank);
        divide_by_pivot(factors, value, rank);
        add_row(factors, value, &plan->lower, factors->lower, rank, row_length(&plan->lower, rank));
    }
}
