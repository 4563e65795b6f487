/* Enclosures of any precision, on Arb. A number stays exact while it is no longer than that
 * precision, so a tie between short numbers is settled even beside fractions that are out of reach.
 */
#include "number/arithmetic/double_words.h"
#include "number/cost.h"
#include "number/functions.h"

/* So that the roundings of a long computation stay below the accuracy that is asked for. */
enum { GUARD_BITS = 40 };

typedef struct {
    arb_struct ball; /* unless it is exact */
    fmpq value;
    bool is_exact;
} enclosure;

_Static_assert(sizeof(enclosure) <= sizeof(pb_scalar_room), "there is room for an enclosure");

slong pb_ball_precision(const pb_arithmetic *a)
{
    return a->bits + GUARD_BITS;
}

static bool is_short(double bits, const pb_arithmetic *a)
{
    return bits <= 2 * (double)pb_ball_precision(a);
}

static bool afford(double operations, const pb_arithmetic *a, pb_context *ctx)
{
    return pb_afford_bits(operations * (double)pb_ball_precision(a), "the enclosure", ctx);
}

static void init(void *x)
{
    fmpq_init(&((enclosure *)x)->value);
}

static void clear(void *x)
{
    arb_clear(&((enclosure *)x)->ball);
    fmpq_clear(&((enclosure *)x)->value);
}

static void copy(void *x, const void *other)
{
    enclosure *to = x;
    const enclosure *from = other;
    to->is_exact = from->is_exact;
    if (from->is_exact)
        fmpq_set(&to->value, &from->value);
    else
        arb_set(&to->ball, &from->ball);
}

static double heap_bytes(const void *x)
{
    const enclosure *e = x;
    return (double)arb_allocated_bytes(&e->ball) + pb_fraction_heap_bytes(&e->value);
}

static const fmpq *exact(const void *x)
{
    const enclosure *e = x;
    return e->is_exact ? &e->value : NULL;
}

static void enclose(arb_t ball, const void *x, const pb_arithmetic *a)
{
    const enclosure *e = x;
    if (e->is_exact)
        arb_set_fmpq(ball, &e->value, pb_ball_precision(a));
    else
        arb_set(ball, &e->ball);
}

/* The scalar's own ball, or else `spare`. */
static arb_srcptr ball_of(const enclosure *e, arb_t spare, const pb_arithmetic *a)
{
    arb_init(spare);
    if (!e->is_exact)
        return &e->ball;
    enclose(spare, e, a);
    return spare;
}

static bool set(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx)
{
    enclosure *e = x;
    e->is_exact = is_short(pb_fraction_bits(value), a);
    if (e->is_exact)
        fmpq_set(&e->value, value);
    else if (afford(1, a, ctx))
        arb_set_fmpq(&e->ball, value, pb_ball_precision(a));
    return !pb_failed(ctx);
}

void pb_set_ball(void *x, const arb_t ball)
{
    enclosure *e = x;
    arb_set(&e->ball, ball);
    e->is_exact = arb_is_zero(ball);
    fmpq_zero(&e->value);
}

static bool operate(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx)
{
    static void (*const operations[])(arb_t, const arb_t, const arb_t, slong) = {
        [PB_ADD] = arb_add,
        [PB_SUBTRACT] = arb_sub,
        [PB_MULTIPLY] = arb_mul,
        [PB_DIVIDE] = arb_div,
    };
    enclosure *e = x;
    const fmpq *one = exact(left), *other = exact(right);
    if (one && other && !(operation == PB_DIVIDE && fmpq_is_zero(other))) {
        if (!pb_afford_operation(one, other, operation <= PB_SUBTRACT, "the enclosure", ctx))
            return false;
        pb_fraction_operate(&e->value, operation, one, other);
        return set(e, &e->value, a, ctx);
    }
    if (!afford(1, a, ctx))
        return false;
    arb_t spares[2];
    arb_srcptr first = ball_of(left, spares[0], a), second = ball_of(right, spares[1], a);
    if (arb_is_finite(first) && arb_is_finite(second))
        operations[operation](&e->ball, first, second, pb_ball_precision(a));
    else
        arb_indeterminate(&e->ball);
    arb_clear(spares[0]);
    arb_clear(spares[1]);
    /* A product with 0 is 0, however long the other factor. */
    e->is_exact = arb_is_zero(&e->ball);
    fmpq_zero(&e->value);
    return true;
}

static bool binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx)
{
    return (is_short(pb_binom_bits(n, k), a) ? pb_exact_binom : pb_tabled_binom)(x, n, k, a, ctx);
}

static bool apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx)
{
    enclosure *e = x;
    enclose(&e->ball, argument, a);
    e->is_exact = false;
    return pb_apply_rigorously(&e->ball, function, pb_ball_precision(a), ctx);
}

static int orders(const void *left, const void *right, const pb_arithmetic *a)
{
    if (exact(left) && exact(right))
        return pb_order_of_sign(fmpq_cmp(exact(left), exact(right)));
    arb_t spares[2];
    arb_srcptr one = ball_of(left, spares[0], a), other = ball_of(right, spares[1], a);
    int possible = (arb_ge(one, other) ? 0 : PB_LESS) | (arb_ne(one, other) ? 0 : PB_EQUAL) |
                   (arb_le(one, other) ? 0 : PB_GREATER);
    if (!arb_is_finite(one) || !arb_is_finite(other))
        possible = PB_ANY_ORDER;
    arb_clear(spares[0]);
    arb_clear(spares[1]);
    return possible;
}

static bool extreme(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a)
{
    enclosure *e = x;
    arb_t spares[2];
    arb_srcptr one = ball_of(left, spares[0], a), other = ball_of(right, spares[1], a);
    if (arb_is_finite(one) && arb_is_finite(other))
        (larger ? arb_max : arb_min)(&e->ball, one, other, pb_ball_precision(a));
    else
        arb_indeterminate(&e->ball);
    e->is_exact = false;
    arb_clear(spares[0]);
    arb_clear(spares[1]);
    return true;
}

arb_ptr pb_fetch_balls(pb_source source, size_t first, size_t count, const pb_arithmetic *a,
                       pb_context *ctx)
{
    arb_ptr balls = afford(1, a, ctx) ? PB_NEW(arb_struct, count, ctx) : NULL;
    if (!balls || source.methods->enclosures(balls, source.self, first, count, a->bits, ctx))
        return balls;
    for (size_t i = 0; i < count; i++)
        arb_clear(balls + i);
    pb_free(balls, ctx);
    return NULL;
}

static bool fetch(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx)
{
    arb_ptr balls = pb_fetch_balls(source, first, count, a, ctx);
    for (size_t i = 0; balls && i < count; i++)
        ((enclosure *)values)[i].ball = balls[i];
    pb_free(balls, ctx);
    return balls;
}

pb_arithmetic pb_enclosure_arithmetic(slong bits)
{
    static const pb_scalar_methods methods = {
        .size = sizeof(enclosure),
        .uses_shapes = true,
        .init = init,
        .clear = clear,
        .copy = copy,
        .heap_bytes = heap_bytes,
        .set = set,
        .operate = operate,
        .binom = binom,
        .factorial = pb_tabled_factorial,
        .apply = apply,
        .orders = orders,
        .extreme = extreme,
        .exact = exact,
        .enclose = enclose,
        .fetch = fetch,
        .algebra = &pb_ball_algebra,
    };
    return (pb_arithmetic){bits <= PB_DOUBLE_WORD_BITS ? &pb_double_word_methods : &methods,
                           .bits = PB_MAX(bits, 2)};
}
