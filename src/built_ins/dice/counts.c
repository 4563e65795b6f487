/* u(t, k) is the number of ways for t throws to total at most k. */
#include "built_ins/dice/counts.h"

#include <math.h>

/* The counts past t = N are 0. */
static slong nonzero_counts(const pb_count_request *request)
{
    return PB_MIN(request->length, request->most + 1);
}

static double blend_steps(const pb_count_plan *plan, double elements, const pb_ring *ring)
{
    if (ring->is_word)
        return 10 + elements;
    if (ring->modulus)
        return (3 + 1.5 * elements) * pb_ring_product_steps(ring, 0);
    return 3 * elements * pb_ring_scaling_steps(ring, plan->bits);
}

/* Holds u(t, N - A..N) and lowers t from N, down to where no A^t sequence can pass N. */
static bool count_by_window(fmpz *counts, const pb_count_plan *plan, const pb_ring *ring,
                            pb_context *ctx)
{
    slong most = plan->request.most, faces = plan->request.faces, length = plan->request.length;
    fmpz *window = PB_NEW(fmpz, faces + 1, ctx);
    if (!window)
        return false;
    fmpz_one(window + faces);
    pb_meter meter = {.task = ring->task, .total = most};
    double steps = blend_steps(plan, (double)faces, ring) + blend_steps(plan, 1, ring);
    bool ok = true;
    for (slong t = most; ok && t * faces > most; t--) {
        if (t < length)
            fmpz_set(counts + t, window + faces);
        slong slack = t * faces - (most - faces) - 1;
        pb_blend lower = {{-slack, 1}, {slack + t, -1}, t, faces};
        pb_blend last = {{t, 0}, {most - t + 1 - t * faces, 0}, most - t + 1, 1};
        pb_ring_blend(window, window + 1, faces, &lower, ring);
        pb_ring_blend(window + faces, window, 1, &last, ring);
        ok = pb_meter_turn(&meter, most - t, steps, ctx);
    }
    pb_ring_set(window, faces, ring);
    fmpz_one(counts);
    for (slong t = 1; ok && t < length && t * faces <= most; t++)
        pb_ring_multiply(counts + t, counts + t - 1, window, ring);
    pb_free_elements(window, faces + 1, ctx);
    return ok;
}

/* Holds u(t, N - j A) for every j that still matters, and raises t from 0. */
static bool count_by_strides(fmpz *counts, const pb_count_plan *plan, const pb_ring *ring,
                             pb_context *ctx)
{
    slong most = plan->request.most, faces = plan->request.faces;
    slong length = nonzero_counts(&plan->request), strides = PB_MIN(most / faces + 1, length);
    fmpz *row = PB_NEW(fmpz, strides + 1, ctx);
    if (!row)
        return false;
    for (slong j = 0; j < strides; j++)
        fmpz_one(row + j);
    fmpz_one(counts);
    pb_meter meter = {.task = ring->task, .total = length};
    bool ok = true;
    for (slong t = 1; ok && t < length; t++) {
        slong room = most - t + 1, live = PB_MIN(room / faces + 1, length - t);
        pb_blend blend = {{room, -faces}, {t * faces - room, faces}, t, 1};
        pb_ring_blend(row, row + 1, live, &blend, ring);
        fmpz_set(counts + t, row);
        ok = pb_meter_turn(&meter, t, blend_steps(plan, (double)live, ring), ctx);
    }
    pb_free_elements(row, strides + 1, ctx);
    return ok;
}

/* The counts are the coefficients of the sum over j of c(j) z^j (1 + z)^(N - j (A + 1)). */
static slong inclusion_terms(const pb_count_request *request)
{
    return PB_MIN(request->most / (request->faces + 1) + 1, request->length);
}

/* c(j) = (-1)^j C(N - j A, j) */
static void inclusion_term(fmpz_t term, slong j, const pb_count_request *request,
                           const pb_ring *ring)
{
    pb_ring_binomial(term, request->most - j * request->faces, j, ring);
    if (j % 2) {
        fmpz_neg(term, term);
        pb_ring_reduce(term, ring);
    }
}

/* Expands the sum in powers of w = 1 + z, where term j has only j + 1 coefficients. */
static bool count_by_shift(fmpz *counts, const pb_count_plan *plan, const pb_ring *ring,
                           pb_context *ctx)
{
    const pb_count_request *request = &plan->request;
    slong most = request->most, terms = inclusion_terms(request);
    fmpz *sum = PB_NEW(fmpz, most + 1, ctx), *row = PB_NEW(fmpz, terms, ctx);
    fmpz_t term, product;
    fmpz_init(term);
    fmpz_init(product);
    pb_meter meter = {.task = ring->task, .total = terms};
    double steps = 1.5 * pb_ring_product_steps(ring, plan->bits);
    bool ok = sum && row;
    for (slong j = 0; ok && j < terms; j++) {
        fmpz *top = sum + most - j * request->faces;
        inclusion_term(term, j, request, ring);
        fmpz_one(row);
        for (slong i = j; i > 0; i--) { /* row becomes (1 - 1 / w)^j */
            pb_ring_subtract(row + i, row + i, row + i - 1, ring);
            pb_ring_multiply(product, term, row + i, ring);
            pb_ring_add(top - i, top - i, product, ring);
        }
        pb_ring_add(top, top, term, ring);
        ok = pb_meter_turn(&meter, j, steps * (double)j, ctx);
    }
    ok = ok && pb_shift_by_one(sum, nonzero_counts(request), most + 1, ring, ctx);
    if (ok)
        _fmpz_vec_swap(counts, sum, nonzero_counts(request));
    fmpz_clear(term);
    fmpz_clear(product);
    pb_free_elements(sum, most + 1, ctx);
    pb_free_elements(row, terms, ctx);
    return ok;
}

static pb_binomial_sum inclusion_sum(const fmpz *terms, const pb_count_request *request)
{
    slong count = inclusion_terms(request), gap = request->faces + 1;
    return (pb_binomial_sum){terms, count, gap, 1, request->most - (count - 1) * gap};
}

static bool count_by_halves(fmpz *counts, const pb_count_plan *plan, const pb_ring *ring,
                            pb_context *ctx)
{
    const pb_count_request *request = &plan->request;
    slong count = inclusion_terms(request), length = nonzero_counts(request);
    fmpz *terms = PB_NEW(fmpz, count, ctx);
    if (!terms)
        return false;
    for (slong j = 0; j < count; j++)
        inclusion_term(terms + count - 1 - j, j, request, ring);
    pb_binomial_sum sum = inclusion_sum(terms, request);
    bool ok = pb_expand_binomial_sum(counts, length, &sum, ring, ctx);
    pb_free_elements(terms, count, ctx);
    return ok;
}

/* u(t, N) is at most A^t, and at most C(N, t). */
static double average_bits(const pb_count_request *request)
{
    enum { SAMPLES = 16 };
    double most = (double)request->most + 1, total = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double t = (i + 0.5) / SAMPLES * (double)nonzero_counts(request);
        double entropy = t * log2(most / t) + (most - t) * log2(most / (most - t));
        total += fmin(t * log2((double)request->faces), entropy);
    }
    return total / SAMPLES;
}

/* The sum over t < length of min((N - t) / A, length - t). */
static double stride_elements(double most, double faces, double length)
{
    double crossing = faces > 1 ? fmax(0, (length * faces - most) / (faces - 1)) : length;
    crossing = fmin(crossing, length);
    return crossing * (most - crossing / 2) / faces + pow(length - crossing, 2) / 2;
}

static pb_cost working_cost(const pb_count_plan *plan, const pb_ring *ring)
{
    const pb_count_request *request = &plan->request;
    slong length = nonzero_counts(request);
    double most = (double)request->most, faces = (double)request->faces;
    double terms = (double)inclusion_terms(request), bytes = pb_ring_bytes(ring, 2 * plan->bits);
    double unbounded_bits = 2 * most; /* terms that cancel are longer than the counts */
    pb_cost cost = {0};
    switch (plan->method) {
    case PB_COUNT_BY_WINDOW:
        cost.steps = (most - floor(most / faces)) *
                     (blend_steps(plan, faces, ring) + blend_steps(plan, 1, ring));
        cost.bytes = faces * bytes;
        break;
    case PB_COUNT_BY_STRIDES:
        cost.steps = stride_elements(most, faces, (double)length) / (double)length + 1;
        cost.steps = (double)length * blend_steps(plan, cost.steps, ring);
        cost.bytes = terms * bytes;
        break;
    case PB_COUNT_BY_SHIFT:
        cost = pb_shift_cost(length, request->most + 1, unbounded_bits, ring);
        cost.steps += 0.75 * terms * terms * pb_ring_product_steps(ring, unbounded_bits);
        cost.bytes += (most + terms) * pb_ring_bytes(ring, unbounded_bits);
        break;
    default: {
        pb_binomial_sum sum = inclusion_sum(NULL, request);
        cost = pb_binomial_sum_cost(length, &sum, unbounded_bits, ring);
    }
    }
    return cost;
}

pb_count_plan pb_plan_counts_by(pb_count_method method, pb_count_request request,
                                const pb_ring *ring)
{
    /* No face past N + 1 is counted, so the die may as well end there. */
    request.faces = PB_MIN(request.faces, request.most + 1);
    pb_count_plan plan = {request, method, {0, 0}, request.most + 1, average_bits(&request)};
    if (method == PB_COUNT_BY_STRIDES)
        plan.largest = nonzero_counts(&request);
    plan.cost = working_cost(&plan, ring);
    plan.cost.bytes += (double)request.length * pb_ring_bytes(ring, plan.bits);
    if (ring->modulus) {
        plan.cost.steps += 2 * (double)plan.largest * pb_ring_scaling_steps(ring, 0);
        plan.cost.bytes += 2 * (double)plan.largest * pb_ring_bytes(ring, 0);
    }
    bool divides = method == PB_COUNT_BY_WINDOW || method == PB_COUNT_BY_STRIDES;
    if (divides && !pb_ring_divides_up_to(ring, plan.largest))
        plan.cost.steps = INFINITY;
    return plan;
}

pb_count_plan pb_plan_counts(pb_count_request request, const pb_ring *ring)
{
    pb_count_plan best = pb_plan_counts_by(0, request, ring);
    for (pb_count_method method = 1; method < PB_COUNT_METHODS; method++) {
        pb_count_plan plan = pb_plan_counts_by(method, request, ring);
        if (plan.cost.steps < best.cost.steps)
            best = plan;
    }
    return best;
}

bool pb_count_throws(fmpz *counts, const pb_count_plan *plan, const pb_ring *ring, pb_context *ctx)
{
    switch (plan->method) {
    case PB_COUNT_BY_WINDOW:
        return count_by_window(counts, plan, ring, ctx);
    case PB_COUNT_BY_STRIDES:
        return count_by_strides(counts, plan, ring, ctx);
    case PB_COUNT_BY_SHIFT:
        return count_by_shift(counts, plan, ring, ctx);
    default:
        return count_by_halves(counts, plan, ring, ctx);
    }
}
