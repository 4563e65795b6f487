/* An arithmetic that writes down what is done to quantities, as terms of a formula. What does not
 * rest on one is worked out exactly. */
#include "number/arithmetic/arithmetics.h"
#include "number/cost.h"
#include "number/formula.h"
#include "number/functions.h"

typedef struct {
    fmpq value;
    pb_term term;
    bool is_term;
} record;

static void init(void *x)
{
    fmpq_init(&((record *)x)->value);
}

static void clear(void *x)
{
    fmpq_clear(&((record *)x)->value);
}

static void copy(void *x, const void *other)
{
    record *to = x;
    const record *from = other;
    fmpq_set(&to->value, &from->value);
    *to = (record){to->value, from->term, from->is_term};
}

static double heap_bytes(const void *x)
{
    return pb_fraction_heap_bytes(&((const record *)x)->value);
}

static const fmpq *exact(const void *x)
{
    const record *r = x;
    return r->is_term ? NULL : &r->value;
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    (void)a, (void)ctx;
    copy(x, &(record){.value = *value});
    return true;
}

bool pb_recorded_term(pb_term *term, const void *x, const pb_arithmetic *a, pb_context *ctx)
{
    *term = ((const record *)x)->term;
    return !exact(x) || pb_formula_constant(term, a->state, exact(x), ctx);
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    record *r = x;
    bool is_term = !exact(left) || !exact(right);
    pb_arithmetic fractions = pb_fraction_arithmetic();
    pb_term one, other;
    bool ok = is_term ? pb_recorded_term(&one, left, a, ctx) &&
                            pb_recorded_term(&other, right, a, ctx) &&
                            pb_formula_combine(&r->term, a->state, operation, one, other, ctx)
                      : fractions.methods->operate(&r->value, operation, exact(left), exact(right),
                                                   &fractions, ctx);
    r->is_term = is_term;
    return ok;
}

static bool apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)x, (void)argument, (void)a;
    return PB_FAIL(ctx, PB_NO_ANSWER, "a certificate holds only fractions, so it cannot have %s",
                   pb_function_names[function]);
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    (void)source;
    for (record *r = values; count--; r++) {
        r->is_term = true;
        if (!pb_formula_quantity(&r->term, a->state, first++, ctx))
            return false;
    }
    return true;
}

pb_arithmetic pb_recording_arithmetic(pb_formula *formula)
{
    static const pb_scalar_methods methods = {
        .size = sizeof(record),
        .init = init,
        .clear = clear,
        .copy = copy,
        .heap_bytes = heap_bytes,
        .set = set,
        .operate = operate,
        .apply = apply,
        .exact = exact,
        .fetch = fetch,
    };
    return (pb_arithmetic){&methods, .state = formula};
}
