/* Convolutions and matrices of enclosures, of both kinds. Short fractions stay exact, small sizes
 * take the classical algorithms, and the rest goes to Arb. */
#include <math.h>

#include "base/vectorised.h"
#include "number/arithmetic/double_words.h"

#if __FLINT_VERSION >= 3
#include <flint/arb_mat.h>
#include <flint/arb_poly.h>
#else
#include <arb_mat.h>
#include <arb_poly.h>
#endif

static const char TASK[] = "the enclosure";

typedef enum { CONVOLVE, MULTIPLY, SOLVE } job;

static bool is_double_word(const pb_arithmetic *a)
{
    return a->methods == &pb_double_word_methods;
}

static slong precision(const pb_arithmetic *a)
{
    enum { OF_DOUBLE_WORDS = 110 };
    return is_double_word(a) ? OF_DOUBLE_WORDS : pb_ball_precision(a);
}

static bool are_exact(pb_matrix x, const pb_arithmetic *a)
{
    for (size_t i = 0; i < pb_matrix_count(x); i++)
        if (!pb_scalar_exact(pb_matrix_item(x, i, a), a->methods))
            return false;
    return true;
}

/* They stay the enclosures' own, so the matrix is only freed. */
static bool borrow_fractions(pb_matrix *made, pb_matrix x, const pb_arithmetic *a, pb_context *ctx)
{
    fmpq *items = PB_NEW(fmpq, pb_matrix_count(x), ctx);
    *made = (pb_matrix){items, x.rows, x.columns};
    for (size_t i = 0; items && i < pb_matrix_count(x); i++)
        items[i] = *pb_scalar_exact(pb_matrix_item(x, i, a), a->methods);
    return items;
}

/* Does the job in fractions if the operands are exact and the results have at most so many bits. */
static bool try_exactly(bool *done, bool *singular, job task, pb_matrix x, pb_matrix left,
                        pb_matrix right, double most_bits, pb_arithmetic *a, pb_context *ctx)
{
    *done = false;
    if (!are_exact(left, a) || !are_exact(right, a))
        return true;
    pb_arithmetic fractions = pb_fraction_arithmetic();
    pb_matrix one, other = {0}, result = {0};
    double bits = 0;
    bool ok =
        borrow_fractions(&one, left, a, ctx) && borrow_fractions(&other, right, a, ctx) &&
        (task == SOLVE ? pb_measure_solution(&bits, one, other, most_bits, ctx)
                       : pb_measure_product(&bits, one, other, task == CONVOLVE, most_bits, ctx));
    *done = ok && bits <= most_bits;
    if (*done)
        ok = pb_matrix_init(&result, x.rows, x.columns, &fractions, ctx) &&
             (task == SOLVE      ? pb_matrix_solve(singular, result, one, other, &fractions, ctx)
              : task == CONVOLVE ? pb_convolve(result, one, other, &fractions, ctx)
                                 : pb_matrix_multiply(result, one, other, &fractions, ctx));
    for (size_t i = 0; ok && *done && i < pb_matrix_count(x); i++)
        ok = a->methods->set(pb_matrix_item(x, i, a), (fmpq *)result.items + i, a, ctx);
    pb_matrix_clear(&result, &fractions, ctx);
    PB_FREE_EACH(ctx, one.items, other.items);
    return ok;
}

/* Returns whether all the items are defined. */
static bool to_arb(arb_mat_t made, pb_matrix x, const pb_arithmetic *a)
{
    arb_mat_init(made, (slong)x.rows, (slong)x.columns);
    for (size_t i = 0; i < pb_matrix_count(x); i++)
        a->methods->enclose(arb_mat_entry(made, i / x.columns, i % x.columns),
                            pb_matrix_item(x, i, a), a);
    return arb_mat_is_finite(made);
}

/* Arb multiplies polynomials in blocks whose coefficients are of like size, once it has taken out
 * the mean slope of their exponents. This many blocks, about. */
static double count_blocks(arb_srcptr items, size_t count, double slope, slong bits)
{
    double blocks = 1, least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (arf_is_special(arb_midref(items + i)))
            continue;
        double size = fmpz_get_d(ARF_EXPREF(arb_midref(items + i))) - slope * (double)i;
        least = fmin(least, size);
        most = fmax(most, size);
        if (most - least > 2 * (double)bits + 512) {
            blocks++;
            least = most = size;
        }
    }
    return blocks;
}

static double rise(arb_srcptr items, size_t count)
{
    return fmpz_get_d(ARF_EXPREF(arb_midref(items + count - 1))) -
           fmpz_get_d(ARF_EXPREF(arb_midref(items)));
}

static double products_in_convolution(arb_srcptr one, size_t longer, arb_srcptr other,
                                      size_t shorter, slong bits)
{
    enum { PER_COEFFICIENT = 8 };
    double count = (double)(longer + shorter);
    double slope = round((rise(one, longer) + rise(other, shorter)) / count);
    double passes = count_blocks(one, longer, slope, bits) * (double)shorter +
                    count_blocks(other, shorter, slope, bits) * (double)longer;
    return fmin(passes * PER_COEFFICIENT * log2(count), 4 * (double)longer * (double)shorter);
}

static bool afford(double products, double balls, slong bits, pb_context *ctx)
{
    enum { BALL_BYTES = 256 };
    double limbs = (double)bits / FLINT_BITS + 1, steps = products * limbs * log2(limbs + 1);
    return pb_expect_cost(steps, balls * (BALL_BYTES + 2 * (double)bits), TASK, ctx) &&
           pb_spend(ctx, (uint64_t)steps);
}

/* `found` is false for an undefined operand, and for a system that may be singular. A
 * convolution's `left` is the longer. */
static bool use_arb(bool *found, job task, pb_matrix x, pb_matrix left, pb_matrix right,
                    pb_arithmetic *a, pb_context *ctx)
{
    enum { CONVERSION_COST = 16, PRODUCTS_IN_SOLVING = 4 };
    slong bits = precision(a);
    double balls = (double)(pb_matrix_count(x) + pb_matrix_count(left) + pb_matrix_count(right));
    double columns = (double)x.columns + (task == SOLVE ? PRODUCTS_IN_SOLVING * (double)x.rows : 0);
    double products = task == CONVOLVE ? 0 : (double)pb_matrix_count(left) * columns;
    if (!afford(products + CONVERSION_COST * balls, balls, bits, ctx))
        return false;
    arb_mat_t result, one, other;
    arb_mat_init(result, (slong)x.rows, (slong)x.columns);
    bool defined = to_arb(one, left, a);
    defined &= to_arb(other, right, a);
    arb_srcptr longer = arb_mat_entry(one, 0, 0), shorter = arb_mat_entry(other, 0, 0);
    bool ok = !defined || task != CONVOLVE ||
              afford(products_in_convolution(longer, left.columns, shorter, right.columns, bits),
                     balls, bits, ctx);
    *found = ok && defined && (task != SOLVE || arb_mat_solve(result, one, other, bits));
    if (*found && task == CONVOLVE)
        _arb_poly_mul(arb_mat_entry(result, 0, 0), longer, (slong)left.columns, shorter,
                      (slong)right.columns, bits);
    if (*found && task == MULTIPLY)
        arb_mat_mul(result, one, other, bits);
    for (size_t i = 0; *found && i < pb_matrix_count(x); i++)
        (is_double_word(a) ? pb_set_double_word : pb_set_ball)(
            pb_matrix_item(x, i, a), arb_mat_entry(result, i / x.columns, i % x.columns));
    arb_mat_clear(result);
    arb_mat_clear(one);
    arb_mat_clear(other);
    return ok;
}

static bool find_product(job task, pb_matrix x, pb_matrix left, pb_matrix right, bool is_small,
                         pb_arithmetic *a, pb_context *ctx)
{
    bool done, singular;
    if (is_small)
        return (task == CONVOLVE ? pb_convolve_classically
                                 : pb_multiply_classically)(x, left, right, a, ctx);
    return try_exactly(&done, &singular, task, x, left, right, 2 * (double)precision(a), a, ctx) &&
           (done || use_arb(&done, task, x, left, right, a, ctx)) &&
           (done || pb_set_undefined(x, a, ctx));
}

static bool is_unscaled(pb_matrix x)
{
    const pb_double_word *items = x.items;
    for (size_t i = 0; i < x.columns; i++)
        if (items[i].scale || !isfinite(items[i].radius))
            return false;
    return true;
}

/* The product is fused with 0, so that it is rounded and cannot be fused with anything else. */
PB_VECTORISED static void add_products(double *restrict highs, double *restrict lows,
                                       double *restrict radii, pb_double_word by,
                                       const double *restrict others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pb_double_word other = {others[i], others[count + i], others[2 * count + i], 0};
        pb_double_word sum =
            pb_double_word_sum((pb_double_word){highs[i], lows[i], radii[i], 0},
                               pb_double_word_product_from(fma(by.high, other.high, 0), by, other));
        highs[i] = sum.high;
        lows[i] = sum.low;
        radii[i] = sum.radius;
    }
}

/* Each part of the double words gets an array, for vector instructions. No sum of so few products
 * can overflow, so only the results are brought into range. */
static bool convolve_unscaled(pb_matrix x, pb_matrix left, pb_matrix right, pb_context *ctx)
{
    size_t count = x.columns, length = left.columns;
    double *sums = pb_spend(ctx, length * right.columns / 2 + 2 * count)
                       ? PB_NEW(double, 3 * (count + length), ctx)
                       : NULL;
    if (!sums)
        return false;
    double *others = sums + 3 * count;
    for (size_t i = 0; i < length; i++) {
        const pb_double_word *item = (const pb_double_word *)left.items + i;
        others[i] = item->high;
        others[length + i] = item->low;
        others[2 * length + i] = item->radius;
    }
    for (size_t i = 0; i < right.columns; i++)
        add_products(sums + i, sums + count + i, sums + 2 * count + i,
                     ((const pb_double_word *)right.items)[i], others, length);
    for (size_t i = 0; i < count; i++)
        ((pb_double_word *)x.items)[i] = pb_double_word_in_range(
            (pb_double_word){sums[i], sums[count + i], sums[2 * count + i], 0});
    pb_free(sums, ctx);
    return true;
}

static bool convolve(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    if (left.columns < right.columns)
        return convolve(x, right, left, a, ctx);
    enum { LONGEST_UNSCALED = 2048 };
    if (is_double_word(a) && right.columns <= LONGEST_UNSCALED && is_unscaled(left) &&
        is_unscaled(right))
        return convolve_unscaled(x, left, right, ctx);
    return find_product(CONVOLVE, x, left, right, right.columns <= (is_double_word(a) ? 256 : 4), a,
                        ctx);
}

static const double NEGLIGIBLE = 0x1p-180;

/* An upper bound, or INFINITY if the midpoint is not negligible. */
static double bound_negligible(pb_double_word x)
{
    double factor = x.scale == 0 ? 1 : x.scale == -1 ? 0x1p-200 : 0x1p-400;
    bool is_negligible = x.scale <= 0 && fabs(x.high) * factor < NEGLIGIBLE;
    return is_negligible ? 2 * (fabs(x.high) + fabs(x.low) + x.radius) * factor : INFINITY;
}

/* Takes the negligible items off both ends. Returns a bound on each of them. */
static double trim(pb_matrix *law)
{
    pb_double_word *first = law->items, *last = first + law->columns - 1;
    double most = 0;
    for (; first < last && isfinite(bound_negligible(*first)); first++)
        most = fmax(most, bound_negligible(*first));
    for (; first < last && isfinite(bound_negligible(*last)); last--)
        most = fmax(most, bound_negligible(*last));
    *law = (pb_matrix){first, 1, (size_t)(last - first) + 1};
    return most;
}

/* Far tails span so many magnitudes that they would take nearly all the time. Since the other law
 * adds up to 1, a tail adds no more than its largest item to any result. An answer that rests on
 * the tails is left to the balls of the next precision, which keep them. */
static bool convolve_laws(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                          pb_context *ctx)
{
    enum { SHORTEST_TRIMMED = 2048 };
    if (x.columns < SHORTEST_TRIMMED)
        return convolve(x, left, right, a, ctx);
    pb_double_word *items = x.items, *lefts = left.items, *rights = right.items;
    double tails = trim(&left) + trim(&right);
    pb_matrix middle = {items + ((pb_double_word *)left.items - lefts) +
                            ((pb_double_word *)right.items - rights),
                        1, left.columns + right.columns - 1};
    pb_double_word slack =
        pb_double_word_in_range((pb_double_word){.radius = tails * PB_RADIUS_SLACK});
    bool ok = pb_matrix_set_zero(x, a, ctx) && convolve(middle, left, right, a, ctx);
    for (size_t i = 0; ok && tails > 0 && i < x.columns; i++)
        items[i] = pb_double_word_operate(PB_ADD, items[i], slack);
    return ok;
}

static bool multiply(pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                     pb_context *ctx)
{
    size_t least = PB_MIN(PB_MIN(x.rows, x.columns), left.columns);
    return find_product(MULTIPLY, x, left, right,
                        is_double_word(a) ? least <= 200 : left.columns <= 4, a, ctx);
}

/* Whether the solution has most of the bits that double words can give, next to its largest item.
 */
static bool is_tight(pb_matrix x)
{
    enum { WANTED_BITS = 60, SCALE_BITS = 200 };
    double size = -INFINITY, radius = -INFINITY;
    for (size_t i = 0; i < pb_matrix_count(x); i++) {
        const pb_double_word *item = (pb_double_word *)x.items + i;
        size = fmax(size, log2(fabs(item->high)) + SCALE_BITS * (double)item->scale);
        radius = fmax(radius, log2(item->radius) + SCALE_BITS * (double)item->scale);
    }
    return radius <= size - WANTED_BITS;
}

/* Elimination keeps enclosures narrow for the systems of Markov chains, but widens them fast for
 * others. Arb multiplies by an approximate inverse first, which costs several times as much. */
static bool solve(bool *singular, pb_matrix x, pb_matrix left, pb_matrix right, pb_arithmetic *a,
                  pb_context *ctx)
{
    enum { MOST_ELIMINATED = 4 };
    bool done;
    if (!try_exactly(&done, singular, SOLVE, x, left, right, 2 * (double)precision(a), a, ctx))
        return false;
    if (done)
        return true;
    if (left.rows <= MOST_ELIMINATED)
        return pb_eliminate(singular, x, left, right, a, ctx);
    if (is_double_word(a))
        return pb_eliminate(singular, x, left, right, a, ctx) &&
               (is_tight(x) || use_arb(&done, SOLVE, x, left, right, a, ctx));
    /* No precision would show that it is singular. */
    return use_arb(&done, SOLVE, x, left, right, a, ctx) &&
           (done || try_exactly(&done, singular, SOLVE, x, left, right, INFINITY, a, ctx)) &&
           (done || pb_set_undefined(x, a, ctx));
}

double pb_ball_merit(const arb_t ball)
{
    mag_t least;
    mag_init(least);
    arb_get_mag_lower(least, ball);
    double size = !arb_is_finite(ball) || mag_is_special(least)
                      ? -INFINITY
                      : fmpz_get_d(MAG_EXPREF(least)) + log2((double)MAG_MAN(least));
    mag_clear(least);
    return size;
}

static double merit(const void *x, const pb_arithmetic *a)
{
    arb_t ball;
    arb_init(ball);
    a->methods->enclose(ball, x, a);
    double size = pb_ball_merit(ball);
    arb_clear(ball);
    return size;
}

static void add_multiples(void *sums, const void *factor, const void *others, size_t count)
{
    pb_double_word by = *(const pb_double_word *)factor, *sum = sums;
    const pb_double_word *other = others;
    bool vanishes = by.high == 0 && by.radius == 0;
    for (size_t i = 0; i < count; i++)
        if (!(vanishes && isfinite(other[i].radius)))
            sum[i] = pb_double_word_operate(PB_ADD, sum[i],
                                            pb_double_word_operate(PB_MULTIPLY, by, other[i]));
}

const pb_algebra_methods pb_ball_algebra = {convolve, multiply, solve, merit, NULL, NULL};
const pb_algebra_methods pb_double_word_algebra = {convolve, multiply,      solve,
                                                   merit,    add_multiples, convolve_laws};
