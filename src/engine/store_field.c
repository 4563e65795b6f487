/* The store for residues and floats. The rounding counts are derived in proofs/engine.md. */
#include "engine/cost.h"
#include "engine/factors.h"
#include "engine/store.h"

enum { FACTOR = 1, DIVISOR, FIRST_FREE };

/* A conversion and a product; with a conversion and a reciprocal; with all of them. */
enum { TIMES_INTEGER = 2, OVER_INTEGER = 3, TIMES_FRACTION = 5 };

/* Preparing a factor, in products. */
enum { PRODUCTS_PER_FACTOR = 8 };

typedef struct {
    pb_store base;
    pb_layout *layout;
    pb_field *field;
    pb_numbers numbers;
    double *roundings;       /* by address; NULL for residues */
    pb_numbers weights;      /* the chain's */
    pb_numbers reciprocals;  /* of its rows' totals */
    pb_factors **factors_of; /* by class */
} field_store;

static void *number_at(const field_store *self, pb_address address)
{
    return pb_number_at(&self->numbers, address, self->field);
}

static bool extend(pb_store *store, size_t count, pb_context *ctx)
{
    field_store *self = (field_store *)store;
    size_t before = self->numbers.count;
    if (count <= before)
        return true;
    if (self->field->precision) {
        double *roundings = pb_reallocate(self->roundings, count, sizeof *roundings, ctx);
        if (!roundings)
            return false;
        memset(roundings + before, 0, (count - before) * sizeof *roundings);
        self->roundings = roundings;
    }
    return pb_numbers_extend(&self->numbers, count, self->field, ctx);
}

static void set_zero(pb_store *store, pb_address address)
{
    field_store *self = (field_store *)store;
    pb_number_zero(number_at(self, address), self->field);
    if (self->roundings)
        self->roundings[address] = 0;
}

static void set_one(pb_store *store, pb_address address)
{
    field_store *self = (field_store *)store;
    const fmpz one = 1;
    self->field->methods->set(number_at(self, address), &one, 1, self->field);
}

static void count_sums(field_store *self, const pb_address *sums, size_t count, pb_address term,
                       double extra)
{
    double *roundings = self->roundings;
    if (!roundings)
        return;
    double of_term = roundings[term] + extra;
    for (size_t k = 0; k < count; k++)
        roundings[sums[k]] = PB_MAX(roundings[sums[k]], of_term) + 1;
}

static bool add(pb_store *store, pb_address sum, pb_address term, const fmpq *factor,
                pb_context *ctx)
{
    field_store *self = (field_store *)store;
    pb_field *field = self->field;
    const pb_field_methods *methods = field->methods;
    if (!factor) {
        store->steps += field->steps;
        methods->add(number_at(self, sum), number_at(self, term), field);
        count_sums(self, &sum, 1, term, 0);
        return true;
    }
    store->steps += PRODUCTS_PER_FACTOR * field->steps;
    bool is_integer = fmpz_is_one(fmpq_denref(factor));
    methods->set(number_at(self, FACTOR), fmpq_numref(factor), 1, field);
    if (!is_integer) {
        methods->set(number_at(self, DIVISOR), fmpq_denref(factor), 1, field);
        if (!methods->invert(number_at(self, DIVISOR), 1, field, ctx))
            return false;
        methods->multiply(number_at(self, FACTOR), number_at(self, DIVISOR), field);
    }
    methods->scatter(self->numbers.bytes, &sum, number_at(self, term), number_at(self, FACTOR), 1,
                     field);
    count_sums(self, &sum, 1, term, is_integer ? TIMES_INTEGER : TIMES_FRACTION);
    return true;
}

static bool spread(pb_store *store, const pb_address *sums, pb_address share, size_t first_weight,
                   size_t count, pb_context *ctx)
{
    (void)ctx;
    field_store *self = (field_store *)store;
    pb_field *field = self->field;
    store->steps += (count + 2) * field->steps;
    field->methods->scatter(self->numbers.bytes, sums, number_at(self, share),
                            pb_number_at(&self->weights, first_weight, field), count, field);
    count_sums(self, sums, count, share, TIMES_INTEGER);
    return true;
}

static bool divide(pb_store *store, pb_address address, uint32_t row, pb_context *ctx)
{
    (void)ctx;
    field_store *self = (field_store *)store;
    pb_field *field = self->field;
    field->methods->multiply(number_at(self, address), pb_number_at(&self->reciprocals, row, field),
                             field);
    if (self->roundings)
        self->roundings[address] += OVER_INTEGER;
    return true;
}

static pb_factors *factorise(field_store *self, uint32_t class_id, pb_context *ctx)
{
    if (self->factors_of[class_id])
        return self->factors_of[class_id];
    pb_system system;
    if (!pb_layout_system(&system, self->layout, class_id, ctx))
        return NULL;
    const pb_plan *plan = pb_layout_plan(self->layout, class_id, &system, ctx);
    pb_factors *factors = self->factors_of[class_id] = plan ? PB_NEW(pb_factors, 1, ctx) : NULL;
    return factors && pb_factors_of_system(factors, &system, plan, self->field, ctx) ? factors
                                                                                     : NULL;
}

static bool solve(pb_store *store, const pb_address *addresses, uint32_t class_id, pb_context *ctx)
{
    field_store *self = (field_store *)store;
    pb_factors *factors = factorise(self, class_id, ctx);
    if (!factors)
        return false;
    size_t size = factors->plan->size;
    for (size_t i = 0; i < size; i++)
        pb_number_move(pb_factors_entry(factors, i), number_at(self, addresses[i]), self->field);
    pb_factors_solve_transposed(factors);
    for (size_t i = 0; i < size; i++)
        pb_number_move(number_at(self, addresses[i]), pb_factors_entry(factors, i), self->field);
    store->steps += factors->solve_steps;
    if (self->roundings) {
        double of_inflows = 0;
        for (size_t i = 0; i < size; i++)
            of_inflows = PB_MAX(of_inflows, self->roundings[addresses[i]]);
        for (size_t i = 0; i < size; i++)
            self->roundings[addresses[i]] = of_inflows + (double)factors->roundings;
    }
    return true;
}

static void forget(pb_store *store, uint32_t class_id, pb_context *ctx)
{
    field_store *self = (field_store *)store;
    if (self->factors_of[class_id])
        pb_factors_clear(self->factors_of[class_id], ctx);
    pb_free(self->factors_of[class_id], ctx);
    self->factors_of[class_id] = NULL;
}

static bool account(pb_store *store, size_t edges_left, pb_context *ctx)
{
    double ahead = (double)edges_left * (double)((field_store *)store)->field->steps;
    return pb_spend_gathered(&store->steps, ctx) && pb_expect_work(ctx, ahead, "the answer");
}

static void destroy(pb_store *store, pb_context *ctx)
{
    field_store *self = (field_store *)store;
    for (uint32_t class_id = 0; self->factors_of && class_id < self->layout->classes.count;
         class_id++)
        forget(store, class_id, ctx);
    pb_free(self->factors_of, ctx);
    pb_free(self->roundings, ctx);
    pb_numbers_clear(&self->numbers, self->field, ctx);
    pb_numbers_clear(&self->weights, self->field, ctx);
    pb_numbers_clear(&self->reciprocals, self->field, ctx);
    pb_free(self, ctx);
}

static bool convert_rows(field_store *self, pb_context *ctx)
{
    const pb_chain *chain = self->layout->chain;
    pb_field *field = self->field;
    if (!pb_numbers_extend(&self->weights, chain->weights.count, field, ctx) ||
        !pb_numbers_extend(&self->reciprocals, chain->rows.count, field, ctx) ||
        !pb_spend(ctx, chain->weights.count + chain->rows.count * PRODUCTS_PER_FACTOR))
        return false;
    field->methods->set(self->weights.bytes, chain->weights.items, chain->weights.count, field);
    const fmpz one = 1;
    for (size_t i = 0; i < chain->rows.count; i++) {
        const pb_row *row = chain->rows.items + i;
        field->methods->set(pb_number_at(&self->reciprocals, i, field),
                            row->edge_count ? &row->total : &one, 1, field);
    }
    return field->methods->invert(self->reciprocals.bytes, chain->rows.count, field, ctx);
}

pb_store *pb_store_new_field(pb_layout *layout, pb_field *field, pb_context *ctx)
{
    static const pb_store_methods methods = {.extend = extend,
                                             .set_zero = set_zero,
                                             .set_one = set_one,
                                             .add = add,
                                             .spread = spread,
                                             .divide = divide,
                                             .solve = solve,
                                             .forget = forget,
                                             .account = account,
                                             .destroy = destroy};
    field_store *self = PB_NEW(field_store, 1, ctx);
    if (!self)
        return NULL;
    *self = (field_store){.base = {.methods = &methods, .first_free = FIRST_FREE},
                          .layout = layout,
                          .field = field,
                          .factors_of = PB_NEW(pb_factors *, layout->classes.count, ctx)};
    if (self->factors_of && convert_rows(self, ctx))
        return &self->base;
    destroy(&self->base, ctx);
    return NULL;
}

double pb_store_read_field(arf_t value, const pb_store *store, pb_address address)
{
    const field_store *self = (const field_store *)store;
    self->field->methods->read(value, number_at(self, address));
    return self->roundings ? self->roundings[address] : 0;
}
