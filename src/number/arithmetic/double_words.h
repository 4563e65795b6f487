/* Enclosures of about 100 bits at the cost of a few machine operations: (high + low ± radius) times
 * 2^(200 scale). proofs/double-words.md derives the radii. The operations stand here so that an
 * inner loop can have them in line. */
#ifndef PB_NUMBER_DOUBLE_WORDS_H
#define PB_NUMBER_DOUBLE_WORDS_H

#include <math.h>

#include "number/arithmetic/arithmetics.h"

/* An enclosure that is asked for no more bits than this is a double word. */
enum { PB_DOUBLE_WORD_BITS = 72 };

/* |low| is at most half an ulp of high. |high| + radius is 0, lies in 2^-200..2^200, or is not
 * finite in an undefined one. */
typedef struct {
    double high, low, radius;
    int64_t scale;
} pb_double_word;

/* More than makes up for the roundings in computing a radius. */
#define PB_RADIUS_SLACK (1 + 0x1p-48)

void pb_double_word_rescale(pb_double_word *x);

PB_ALWAYS_INLINE double pb_double_word_size(pb_double_word x)
{
    return fabs(x.high) + x.radius;
}

/* By a power of two. Parts may underflow, which `lost` covers. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_shifted(pb_double_word x, double factor, double lost)
{
    return (pb_double_word){x.high * factor, x.low * factor, x.radius * factor + lost, x.scale};
}

/* To a larger scale, or to any if the number is 0. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_at_scale(pb_double_word x, int64_t scale)
{
    int64_t gap = scale - x.scale;
    if (pb_double_word_size(x) != 0)
        x = pb_double_word_shifted(x,
                                   gap == 1   ? 0x1p-200
                                   : gap == 2 ? 0x1p-400
                                   : gap == 3 ? 0x1p-600
                                              : 0,
                                   0x1p-599);
    x.scale = scale;
    return x;
}

/* Of two with different scales. */
PB_ALWAYS_INLINE void pb_double_word_align(pb_double_word *x, pb_double_word *y)
{
    if (pb_double_word_size(*x) == 0 || (x->scale < y->scale && pb_double_word_size(*y) != 0))
        *x = pb_double_word_at_scale(*x, y->scale);
    else
        *y = pb_double_word_at_scale(*y, x->scale);
}

PB_ALWAYS_INLINE pb_double_word pb_double_word_of_integer(int64_t value)
{
    int64_t low = value & 0x7ff;
    if ((uint64_t)value + (UINT64_C(1) << 53) <= UINT64_C(1) << 54)
        return (pb_double_word){(double)value, 0, 0, 0};
    double high = (double)(value - low) + (double)low;
    return (pb_double_word){high, (double)low - (high - (double)(value - low)), 0, 0};
}

/* Hides where a product came from, so that no compiler or flag can fuse it into a later sum. */
PB_ALWAYS_INLINE double pb_rounded_product(double x, double y)
{
    double product = x * y;
#if defined __x86_64__
    __asm__("" : "+x"(product));
#elif defined __aarch64__
    __asm__("" : "+w"(product));
#else
    __asm__("" : "+m"(product));
#endif
    return product;
}

/* The error of `sum`, the rounded x + y. */
PB_ALWAYS_INLINE double pb_error_of_sum(double x, double y, double sum)
{
    double part = sum - x;
    return (x - (sum - part)) + (y - part);
}

/* For a `low` that is no larger than `high`. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_of_parts(double high, double low, double radius,
                                                        int64_t scale)
{
    double sum = high + low;
    return (pb_double_word){sum, low - (sum - high), radius * PB_RADIUS_SLACK, scale};
}

/* The next five may leave their result out of range. This one is of operands with one scale. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_sum(pb_double_word x, pb_double_word y)
{
    double high = x.high + y.high, lows = x.low + y.low;
    double low = pb_error_of_sum(x.high, y.high, high) + lows;
    double radius = x.radius + y.radius + 0x1p-52 * (fabs(lows) + fabs(low));
    return (pb_double_word){high + low, pb_error_of_sum(high, low, high + low),
                            radius * PB_RADIUS_SLACK, x.scale};
}

/* `high` is the rounded product of the highs. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_product_from(double high, pb_double_word x,
                                                            pb_double_word y)
{
    double low = fma(x.high, y.high, -high) + fma(x.high, y.low, x.low * y.high);
    double spread = fma(x.radius, fabs(y.high) + y.radius, y.radius * fabs(x.high));
    return pb_double_word_of_parts(high, low, fma(0x1p-101, fabs(high), spread), x.scale + y.scale);
}

PB_ALWAYS_INLINE pb_double_word pb_double_word_product(pb_double_word x, pb_double_word y)
{
    return pb_double_word_product_from(pb_rounded_product(x.high, y.high), x, y);
}

PB_ALWAYS_INLINE pb_double_word pb_double_word_quotient(pb_double_word x, pb_double_word y)
{
    double least = fabs(y.high) - y.radius;
    if (!(least > y.radius))
        return (pb_double_word){0, 0, INFINITY, 0};
    double inverse = 1 / y.high, high = pb_rounded_product(x.high, inverse);
    double low = pb_rounded_product(fma(-high, y.high, x.high) + fma(-high, y.low, x.low), inverse);
    double spread =
        fma(fabs(high), y.radius, x.radius) * (y.radius == 0 ? fabs(inverse) : 1 / least);
    return pb_double_word_of_parts(high, low, fma(0x1p-100, fabs(high), spread), x.scale - y.scale);
}

/* The product and the quotient with an integer that is one double, less the terms that are 0. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_multiple(pb_double_word x, double factor)
{
    double high = pb_rounded_product(x.high, factor);
    double low = fma(x.high, factor, -high) + pb_rounded_product(x.low, factor);
    return pb_double_word_of_parts(high, low, fma(0x1p-101, fabs(high), x.radius * fabs(factor)),
                                   x.scale);
}

/* The divisor is not 0. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_share(pb_double_word x, double divisor)
{
    double inverse = 1 / divisor, high = pb_rounded_product(x.high, inverse);
    double low = pb_rounded_product(fma(-high, divisor, x.high) + x.low, inverse);
    return pb_double_word_of_parts(high, low, fma(0x1p-100, fabs(high), x.radius * fabs(inverse)),
                                   x.scale);
}

PB_ALWAYS_INLINE bool pb_double_word_has_normal_size(pb_double_word x)
{
    double size = pb_double_word_size(x);
    return __builtin_expect(size < 0x1p199 && (size > 0x1p-199 || size == 0), true);
}

PB_ALWAYS_INLINE bool pb_double_word_is_in_range(pb_double_word x)
{
    return pb_double_word_has_normal_size(x) &&
           __builtin_expect((uint64_t)x.scale + (UINT64_C(1) << 50) < UINT64_C(1) << 51, true);
}

PB_ALWAYS_INLINE pb_double_word pb_double_word_in_range(pb_double_word x)
{
    if (pb_double_word_is_in_range(x))
        return x;
    pb_double_word copy = x;
    pb_double_word_rescale(&copy);
    return copy;
}

/* The result may be out of range. */
PB_ALWAYS_INLINE pb_double_word pb_double_word_apply(pb_operator operation, pb_double_word x,
                                                     pb_double_word y)
{
    if (__builtin_expect(operation <= PB_SUBTRACT && x.scale != y.scale, false))
        pb_double_word_align(&x, &y);
    if (operation == PB_SUBTRACT) {
        y.high = -y.high;
        y.low = -y.low;
    }
    return operation == PB_MULTIPLY ? pb_double_word_product(x, y)
           : operation == PB_DIVIDE ? pb_double_word_quotient(x, y)
                                    : pb_double_word_sum(x, y);
}

PB_ALWAYS_INLINE pb_double_word pb_double_word_operate(pb_operator operation, pb_double_word x,
                                                       pb_double_word y)
{
    return pb_double_word_in_range(pb_double_word_apply(operation, x, y));
}

/* The order if the highs alone show it; otherwise PB_ANY_ORDER. */
PB_ALWAYS_INLINE int pb_double_word_plain_order(const pb_double_word *x, const pb_double_word *y)
{
    double doubt = 2 * (x->radius + y->radius) + 0x1p-50 * (fabs(x->high) + fabs(y->high));
    if (x->scale != y->scale || !(fabs(x->high - y->high) > doubt))
        return PB_ANY_ORDER;
    return x->high < y->high ? PB_LESS : PB_GREATER;
}

/* Rounds to a number of places, unless the digits are many or the enclosure is near a tie. */
bool pb_double_word_round(int64_t *digits, pb_double_word x, slong places);

PB_ALWAYS_INLINE int pb_double_word_orders(pb_double_word x, pb_double_word y)
{
    if (pb_double_word_plain_order(&x, &y) != PB_ANY_ORDER)
        return pb_double_word_plain_order(&x, &y);
    pb_double_word difference = pb_double_word_operate(PB_SUBTRACT, x, y);
    if (fabs(difference.high) > difference.radius * PB_RADIUS_SLACK)
        return difference.high < 0 ? PB_LESS : PB_GREATER;
    return fabs(difference.high) + difference.radius == 0 ? PB_EQUAL : PB_ANY_ORDER;
}

#endif
