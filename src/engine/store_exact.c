/* The store for fractions. A cycle is solved by its inverse if it is tiny, or small and met often,
 * and otherwise by lifting. */
#include "engine/cost.h"
#include "engine/exact.h"
#include "engine/lifting.h"
#include "engine/scale.h"
#include "engine/store.h"

static const char TASK[] = "the exact answer";

enum {
    FIRST_SCRATCH = 1,
    LARGEST_INVERSE = 128,
    STATES_PER_MEMBER = 8, /* an inverse costs about as much as a lifting for every 8 states */
};

typedef struct {
    size_t size;
    bool has_inverse;
    fmpz_mat_t inverse; /* over the denominator */
    fmpz_t denominator;
    double claimed_bytes;
    pb_lifting lifting;
} cycle_solver;

typedef struct {
    pb_store base;
    pb_layout *layout;
    pb_scale scale;
    cycle_solver **solver_of; /* by class */
    uint64_t reported_steps;
} exact_store;

static pb_scale *scale_of(pb_store *store)
{
    return &((exact_store *)store)->scale;
}

static bool extend(pb_store *store, size_t count, pb_context *ctx)
{
    return pb_scale_extend(scale_of(store), count, ctx);
}

static void set_zero(pb_store *store, pb_address address)
{
    pb_scale_set_zero(scale_of(store), address);
}

static void set_one(pb_store *store, pb_address address)
{
    pb_scale_set_one(scale_of(store), address);
}

static bool add(pb_store *store, pb_address sum, pb_address term, const fmpq *factor,
                pb_context *ctx)
{
    pb_scale *scale = scale_of(store);
    const fmpz one = 1;
    if (!factor || fmpz_is_one(fmpq_denref(factor)))
        return pb_scale_spread(scale, &sum, term, factor ? fmpq_numref(factor) : &one, 1, ctx);
    const pb_address product = FIRST_SCRATCH;
    pb_scale_set_zero(scale, product);
    return pb_scale_spread(scale, &product, term, fmpq_numref(factor), 1, ctx) &&
           pb_scale_divide(scale, product, fmpq_denref(factor), ctx) &&
           pb_scale_spread(scale, &sum, product, &one, 1, ctx);
}

static bool spread(pb_store *store, const pb_address *sums, pb_address share, size_t first_weight,
                   size_t count, pb_context *ctx)
{
    const fmpz *weights = ((exact_store *)store)->layout->chain->weights.items + first_weight;
    return pb_scale_spread(scale_of(store), sums, share, weights, count, ctx);
}

static bool divide(pb_store *store, pb_address address, uint32_t row, pb_context *ctx)
{
    const fmpz *total = &((exact_store *)store)->layout->chain->rows.items[row].total;
    return pb_scale_divide(scale_of(store), address, total, ctx);
}

static bool invert(cycle_solver *solver, const pb_system *system, pb_context *ctx)
{
    slong size = (slong)system->size;
    double bytes =
        (double)(size * size) * (double)(pb_dense_minor_limbs(system) + 4) * sizeof(ulong);
    if (!pb_claim_memory(bytes, TASK, ctx))
        return false;
    solver->claimed_bytes = bytes;
    solver->has_inverse = true;
    fmpz_mat_init(solver->inverse, size, size);
    fmpz_mat_t identity;
    fmpz_mat_init(identity, size, size);
    fmpz_mat_one(identity);
    bool ok = pb_dense_solve(solver->inverse, solver->denominator, system, false, identity, ctx);
    fmpz_mat_clear(identity);
    return ok;
}

static bool prepare_solver(cycle_solver *solver, pb_layout *layout, uint32_t class_id,
                           const pb_system *system, pb_context *ctx)
{
    size_t size = solver->size = system->size, members = layout->classes.items[class_id].members;
    if (size <= PB_TINY_SYSTEM || (size <= LARGEST_INVERSE && size <= members * STATES_PER_MEMBER))
        return invert(solver, system, ctx);
    const pb_plan *plan = pb_layout_plan(layout, class_id, system, ctx);
    return plan && pb_lifting_init(&solver->lifting, system, plan, ctx);
}

static bool apply_inverse(pb_scale *scale, const pb_address *addresses, const cycle_solver *solver,
                          pb_context *ctx)
{
    uint32_t size = (uint32_t)solver->size;
    for (uint32_t i = 0; i < size; i++)
        pb_scale_move(scale, FIRST_SCRATCH + i, addresses[i]);
    for (uint32_t i = 0; i < size; i++)
        if (!pb_scale_spread(scale, addresses, FIRST_SCRATCH + i,
                             fmpz_mat_entry(solver->inverse, i, 0), size, ctx))
            return false;
    for (uint32_t i = 0; i < size; i++)
        if (!pb_scale_divide(scale, addresses[i], solver->denominator, ctx))
            return false;
    return true;
}

static bool apply_lifting(pb_scale *scale, const pb_address *addresses, cycle_solver *solver,
                          const pb_system *system, pb_context *ctx)
{
    size_t size = solver->size;
    fmpz *inflows = PB_NEW(fmpz, size, ctx), *shares = PB_NEW(fmpz, size, ctx);
    bool ok = inflows && shares &&
              pb_expect_memory((double)size * (double)scale->width * sizeof(ulong), TASK, ctx);
    for (size_t i = 0; ok && i < size; i++)
        ok = pb_scale_get_numerator(inflows + i, scale, addresses[i], ctx);
    ok = ok &&
         pb_lifting_solve(shares, solver->denominator, &solver->lifting, system, inflows, ctx) &&
         pb_scale_grow(scale, solver->denominator, ctx);
    for (size_t i = 0; ok && i < size; i++)
        ok = pb_scale_set_numerator(scale, addresses[i], shares + i, ctx);
    pb_integers_free(inflows, size, ctx);
    pb_integers_free(shares, size, ctx);
    return ok;
}

static bool solve(pb_store *store, const pb_address *addresses, uint32_t class_id, pb_context *ctx)
{
    exact_store *self = (exact_store *)store;
    cycle_solver *solver = self->solver_of[class_id];
    pb_system system;
    if ((!solver || !solver->has_inverse) &&
        !pb_layout_system(&system, self->layout, class_id, ctx))
        return false;
    if (!solver) {
        solver = self->solver_of[class_id] = PB_NEW(cycle_solver, 1, ctx);
        if (!solver || !prepare_solver(solver, self->layout, class_id, &system, ctx))
            return false;
    }
    if (solver->has_inverse) {
        store->used_inverse = true;
        return apply_inverse(&self->scale, addresses, solver, ctx);
    }
    store->used_lifting = true;
    return apply_lifting(&self->scale, addresses, solver, &system, ctx);
}

static void forget(pb_store *store, uint32_t class_id, pb_context *ctx)
{
    exact_store *self = (exact_store *)store;
    cycle_solver *solver = self->solver_of[class_id];
    if (!solver)
        return;
    if (solver->has_inverse)
        fmpz_mat_clear(solver->inverse);
    fmpz_clear(solver->denominator);
    pb_release_memory(solver->claimed_bytes, ctx);
    pb_lifting_clear(&solver->lifting, ctx);
    pb_free(solver, ctx);
    self->solver_of[class_id] = NULL;
}

/* Numbers grow longer as the pass goes on, so the cost of an edge so far is a low estimate for the
 * rest. It is capped by the denominator's length, since one hard cycle says little about them. */
static bool account(pb_store *store, size_t edges_left, pb_context *ctx)
{
    exact_store *self = (exact_store *)store;
    self->reported_steps += store->steps;
    size_t edges_done = self->layout->chain->targets.count - edges_left + 1;
    size_t limbs = self->scale.denominator_bits / FLINT_BITS;
    uint64_t per_edge = PB_MIN(self->reported_steps / edges_done, pb_product_steps(limbs, 1));
    return pb_spend_gathered(&store->steps, ctx) &&
           pb_expect_work(ctx, (double)edges_left * (double)per_edge, TASK);
}

static void destroy(pb_store *store, pb_context *ctx)
{
    exact_store *self = (exact_store *)store;
    for (uint32_t class_id = 0; self->solver_of && class_id < self->layout->classes.count;
         class_id++)
        forget(store, class_id, ctx);
    pb_free(self->solver_of, ctx);
    pb_scale_clear(&self->scale, ctx);
    pb_free(self, ctx);
}

pb_store *pb_store_new_exact(pb_layout *layout, pb_context *ctx)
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
    exact_store *self = PB_NEW(exact_store, 1, ctx);
    if (!self)
        return NULL;
    pb_address scratch = (pb_address)PB_MIN(layout->structure.largest_cycle + 1, LARGEST_INVERSE);
    *self = (exact_store){.base = {.methods = &methods, .first_free = FIRST_SCRATCH + scratch},
                          .layout = layout,
                          .scale = pb_scale_empty(&self->base.steps),
                          .solver_of = PB_NEW(cycle_solver *, layout->classes.count, ctx)};
    if (self->solver_of)
        return &self->base;
    destroy(&self->base, ctx);
    return NULL;
}

bool pb_store_read_exact(fmpq_t value, pb_store *store, pb_address address, pb_context *ctx)
{
    return pb_scale_get_fraction(value, scale_of(store), address, ctx);
}
