#include "engine/factors.h"

#include "engine/cost.h"

/* The work of a state's own row and of inverting its pivot, in products. */
enum { PRODUCTS_PER_PIVOT = 32 };

static void *vector_at(const pb_factors *factors, size_t rank)
{
    return pb_number_at(&factors->vector, rank, factors->field);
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
    field->methods->set(vector_at(factors, system->size), leaving, 1, field);
    fmpz_clear(leaving);
}

/* Adds `factor` times the first `count` entries of a triangle's row to the vector. */
static void add_row(pb_factors *factors, const void *factor, const pb_triangle *triangle,
                    const pb_numbers *entries, size_t rank, size_t count)
{
    pb_field *field = factors->field;
    size_t first = triangle->first[rank];
    field->methods->scatter(factors->vector.bytes, triangle->columns + first, factor,
                            pb_number_at(entries, first, field), count, field);
}

static size_t row_length(const pb_triangle *triangle, size_t rank)
{
    return triangle->first[rank + 1] - triangle->first[rank];
}

/* Sends the loaded row's weight on each eliminated state to where that state leads. */
static bool bypass_eliminated(pb_factors *factors, size_t rank, uint64_t *steps, pb_context *ctx)
{
    const pb_plan *plan = factors->plan;
    pb_field *field = factors->field;
    for (size_t k = plan->lower.first[rank]; k < plan->lower.first[rank + 1]; k++) {
        size_t through = plan->lower.columns[k], count = row_length(&plan->upper, through);
        void *weight = pb_number_at(&factors->lower, k, field);
        pb_number_move(weight, vector_at(factors, through), field);
        add_row(factors, weight, &plan->upper, &factors->upper, through, count);
        *steps += (count + 2) * field->steps;
        if (!pb_spend_gathered(steps, ctx))
            return false;
    }
    pb_number_zero(vector_at(factors, rank), field);
    return true;
}

static bool store_row(pb_factors *factors, size_t rank, pb_context *ctx)
{
    const pb_triangle *upper = &factors->plan->upper;
    pb_field *field = factors->field;
    void *pivot = pb_number_at(&factors->reciprocals, rank, field);
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++) {
        void *entry = pb_number_at(&factors->upper, k, field);
        pb_number_move(entry, vector_at(factors, upper->columns[k]), field);
        field->methods->add(pivot, entry, field);
    }
    if (!field->methods->invert(pivot, 1, field, ctx))
        return false;
    for (size_t k = upper->first[rank]; k < upper->first[rank + 1]; k++)
        field->methods->multiply(pb_number_at(&factors->upper, k, field), pivot, field);
    return true;
}

bool pb_factors_init(pb_factors *factors, const pb_system *system, const pb_plan *plan,
                     pb_field *field, pb_context *ctx)
{
    size_t size = plan->size, lower = plan->lower.first[size], upper = plan->upper.first[size];
    *factors = (pb_factors){.plan = plan,
                            .field = field,
                            .roundings = plan->roundings + 2 * (system->first[size] + size),
                            .solve_steps = (lower + upper + 8 * size) * field->steps};
    if (!pb_expect_work(ctx, (double)plan->products * (double)field->steps, "solving a cycle") ||
        !pb_numbers_extend(&factors->lower, lower, field, ctx) ||
        !pb_numbers_extend(&factors->upper, upper, field, ctx) ||
        !pb_numbers_extend(&factors->reciprocals, size, field, ctx) ||
        !pb_numbers_extend(&factors->vector, size + 2, field, ctx))
        return false;
    uint64_t steps = 0;
    for (size_t rank = 0; rank < size; rank++) {
        load_row(factors, system, plan->state_at[rank]);
        steps += (PRODUCTS_PER_PIVOT + row_length(&plan->upper, rank)) * field->steps;
        if (!bypass_eliminated(factors, rank, &steps, ctx) || !store_row(factors, rank, ctx))
            return false;
    }
    return pb_spend(ctx, steps);
}

void pb_factors_clear(pb_factors *factors, pb_context *ctx)
{
    pb_numbers_clear(&factors->lower, factors->field, ctx);
    pb_numbers_clear(&factors->upper, factors->field, ctx);
    pb_numbers_clear(&factors->reciprocals, factors->field, ctx);
    pb_numbers_clear(&factors->vector, factors->field, ctx);
    *factors = (pb_factors){0};
}

void pb_factors_solve(pb_factors *factors)
{
    const pb_plan *plan = factors->plan;
    pb_field *field = factors->field;
    for (size_t rank = 0; rank < plan->size; rank++) {
        size_t staying = row_length(&plan->upper, rank) - 1;
        add_row(factors, vector_at(factors, rank), &plan->upper, &factors->upper, rank, staying);
    }
    for (size_t rank = plan->size; rank-- > 0;) {
        void *value = vector_at(factors, rank);
        field->methods->multiply(value, pb_number_at(&factors->reciprocals, rank, field), field);
        add_row(factors, value, &plan->lower, &factors->lower, rank,
                row_length(&plan->lower, rank));
    }
}
