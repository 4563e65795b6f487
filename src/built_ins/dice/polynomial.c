#include "built_ins/dice/polynomial.h"

#include <math.h>

#include <flint/fmpz_poly.h>
#include <flint/nmod_poly.h>

typedef struct {
    fmpz *coefficients;
    slong length;
} polynomial;

static bool allocate(polynomial *result, slong length, pb_context *ctx)
{
    *result = (polynomial){PB_NEW(fmpz, length, ctx), length};
    return result->coefficients != NULL;
}

static void release(polynomial *value, pb_context *ctx)
{
    pb_free_elements(value->coefficients, value->length, ctx);
}

static double largest_bits(const fmpz *coefficients, slong count)
{
    return fabs((double)_fmpz_vec_max_bits(coefficients, count));
}

/* FLINT multiplies two polynomials of this length by packing them into integers. */
static pb_cost product_cost(slong length, double bits, const pb_ring *ring)
{
    enum { PACKED_COPIES = 12 }; /* the operands, their product, and the transforms of each */
    double packed = (double)length * (2 * pb_ring_bits(ring, bits) + log2((double)length + 1));
    return (pb_cost){pb_integer_product_steps(packed) +
                         (double)length * pb_ring_product_steps(ring, 0),
                     PACKED_COPIES * packed / 8};
}

/* A new polynomial: the product's first `limit` coefficients at most. */
static bool multiply(polynomial *product, polynomial left, polynomial right, slong limit,
                     const pb_ring *ring, pb_context *ctx)
{
    if (left.length < right.length)
        return multiply(product, right, left, limit, ring, ctx);
    slong length = PB_MIN(limit, left.length + right.length - 1);
    if (!allocate(product, length, ctx))
        return false;
    double bits = largest_bits(left.coefficients, left.length);
    if (!pb_spend(ctx, (uint64_t)product_cost((left.length + right.length) / 2, bits, ring).steps))
        return false;
    if (ring->is_word) {
        _nmod_poly_mullow((ulong *)product->coefficients, (ulong *)left.coefficients, left.length,
                          (ulong *)right.coefficients, right.length, length, ring->word);
        return true;
    }
    _fmpz_poly_mullow(product->coefficients, left.coefficients, left.length, right.coefficients,
                      right.length, length);
    for (slong i = 0; i < length; i++)
        pb_ring_reduce(product->coefficients + i, ring);
    return true;
}

typedef struct {
    const pb_binomial_sum *sum;
    const pb_ring *ring;
    slong length;
    polynomial powers[FLINT_BITS]; /* (1 + z)^(gap 2^level) */
} expansion;

/* Adds z^offset times the sum of `count` terms from `first`, taken as a sum of their own. */
static bool add_terms(polynomial total, slong offset, slong first, slong count,
                      const expansion *job, pb_context *ctx)
{
    if (offset >= total.length)
        return true;
    fmpz *target = total.coefficients + offset;
    if (count == 1) {
        pb_ring_add(target, target, job->sum->terms + first, job->ring);
        return true;
    }
    int level = (int)FLINT_BIT_COUNT(count - 1) - 1;
    slong lower = WORD(1) << level, upper = count - lower, room = total.length - offset;
    polynomial power = job->powers[level], part = {0}, product = {0};
    power.length = PB_MIN(power.length, room);
    bool ok = allocate(&part, PB_MIN(room, (upper - 1) * job->sum->gap + 1), ctx) &&
              add_terms(part, 0, first + lower, upper, job, ctx) &&
              multiply(&product, part, power, room, job->ring, ctx);
    for (slong i = 0; ok && i < product.length; i++)
        pb_ring_add(target + i, target + i, product.coefficients + i, job->ring);
    release(&part, ctx);
    release(&product, ctx);
    return ok && add_terms(total, offset + job->sum->fall * upper, first, lower, job, ctx);
}

/* A new polynomial: (1 + z)^exponent. */
static bool binomial_row(polynomial *row, slong exponent, const expansion *job, pb_context *ctx)
{
    if (!allocate(row, PB_MIN(job->length, exponent + 1), ctx))
        return false;
    for (slong i = 0; i < row->length; i++)
        pb_ring_binomial(row->coefficients + i, exponent, i, job->ring);
    return true;
}

static bool prepare_powers(expansion *job, pb_context *ctx)
{
    polynomial *powers = job->powers;
    if (job->sum->count == 1)
        return true;
    if (!binomial_row(powers, job->sum->gap, job, ctx))
        return false;
    for (slong terms = 2; terms < job->sum->count; terms *= 2, powers++)
        if (!multiply(powers + 1, *powers, *powers, job->length, job->ring, ctx))
            return false;
    return true;
}

bool pb_expand_binomial_sum(fmpz *result, slong length, const pb_binomial_sum *sum,
                            const pb_ring *ring, pb_context *ctx)
{
    expansion job = {.sum = sum, .ring = ring, .length = length};
    polynomial total = {result, length}, base = {0}, product = {0};
    _fmpz_vec_zero(result, length);
    bool ok = prepare_powers(&job, ctx) && add_terms(total, 0, 0, sum->count, &job, ctx) &&
              binomial_row(&base, sum->base, &job, ctx) &&
              multiply(&product, total, base, length, ring, ctx);
    if (ok)
        _fmpz_vec_swap(result, product.coefficients, length);
    release(&base, ctx);
    release(&product, ctx);
    for (size_t level = 0; level < PB_COUNT(job.powers); level++)
        release(job.powers + level, ctx);
    return ok;
}

pb_cost pb_binomial_sum_cost(slong length, const pb_binomial_sum *sum, double bits,
                             const pb_ring *ring)
{
    enum { STEPS_PER_TERM = 150, LIVE_VECTORS = 5 };
    double steps = STEPS_PER_TERM * (double)sum->count + product_cost(length, bits, ring).steps;
    for (slong terms = 1; terms < sum->count; terms *= 2) {
        slong size = PB_MIN(length, terms * sum->gap + 1);
        double products = (double)sum->count / (2 * (double)terms) + 1;
        steps += products * product_cost(size, bits, ring).steps;
    }
    return (pb_cost){steps, LIVE_VECTORS * (double)length * pb_ring_bytes(ring, bits) +
                                product_cost(length, bits, ring).bytes};
}

/* Synthetic division: each pass settles one more coefficient. Several passes follow each other
 * down the vector, one place apart, so that long numbers are reused while they are in the cache. */
static bool shift_by_passes(fmpz *coefficients, slong length, slong count, const pb_ring *ring,
                            pb_context *ctx)
{
    enum { PASSES_AT_ONCE = 16 };
    pb_meter meter = {.task = ring->task, .total = length};
    double steps = pb_ring_scaling_steps(ring, largest_bits(coefficients, count)) / 2;
    for (slong pass = 0; pass < length; pass += PASSES_AT_ONCE) {
        slong passes = PB_MIN(PASSES_AT_ONCE, length - pass);
        for (slong lead = count - 2; lead >= pass; lead--)
            for (slong i = lead; i < PB_MIN(lead + passes, count - 1); i++)
                pb_ring_add(coefficients + i, coefficients + i, coefficients + i + 1, ring);
        if (!pb_meter_turn(&meter, pass, steps * (double)(passes * (count - pass)), ctx))
            return false;
    }
    return true;
}

/* k! q(k) is the sum over i of i! p(i) / (i - k)!. */
static bool shift_by_convolution(fmpz *coefficients, slong length, slong count, const pb_ring *ring,
                                 pb_context *ctx)
{
    for (slong i = 0; i < count; i++)
        pb_ring_multiply(coefficients + i, coefficients + i, ring->factorials + i, ring);
    _fmpz_poly_reverse(coefficients, coefficients, count, count);
    polynomial product = {0};
    bool ok = multiply(&product, (polynomial){coefficients, count},
                       (polynomial){ring->inverse_factorials, count}, count, ring, ctx);
    for (slong k = 0; ok && k < length; k++)
        pb_ring_multiply(coefficients + k, product.coefficients + count - 1 - k,
                         ring->inverse_factorials + k, ring);
    release(&product, ctx);
    return ok;
}

static bool shift_by_halves(fmpz *coefficients, slong length, slong count, const pb_ring *ring,
                            pb_context *ctx)
{
    pb_binomial_sum sum = {.terms = coefficients, .count = count, .gap = 1};
    polynomial shifted = {0};
    bool ok = allocate(&shifted, length, ctx) &&
              pb_expand_binomial_sum(shifted.coefficients, length, &sum, ring, ctx);
    if (ok)
        _fmpz_vec_swap(coefficients, shifted.coefficients, length);
    release(&shifted, ctx);
    return ok;
}

typedef bool shift_fn(fmpz *coefficients, slong length, slong count, const pb_ring *ring,
                      pb_context *ctx);

static shift_fn *choose_shift(pb_cost *cost, slong length, slong count, double bits,
                              const pb_ring *ring)
{
    double size = (double)count, additions = (double)length * (size - (double)length / 2);
    pb_cost passes = {additions * pb_ring_scaling_steps(ring, bits) / 2, 0};
    bool convolves = ring->modulus && pb_ring_divides_up_to(ring, count);
    if (convolves)
        *cost = (pb_cost){product_cost(count, bits, ring).steps,
                          size * pb_ring_bytes(ring, bits) + product_cost(count, bits, ring).bytes};
    else
        *cost =
            pb_binomial_sum_cost(length, &(pb_binomial_sum){.count = count, .gap = 1}, bits, ring);
    if (cost->steps < passes.steps)
        return convolves ? shift_by_convolution : shift_by_halves;
    *cost = passes;
    return shift_by_passes;
}

pb_cost pb_shift_cost(slong length, slong count, double bits, const pb_ring *ring)
{
    pb_cost cost;
    choose_shift(&cost, length, count, bits, ring);
    return cost;
}

bool pb_shift_by_one(fmpz *coefficients, slong length, slong count, const pb_ring *ring,
                     pb_context *ctx)
{
    pb_cost cost;
    shift_fn *shift = choose_shift(&cost, length, count, largest_bits(coefficients, count), ring);
    return shift(coefficients, length, count, ring, ctx);
}
