/* Rows of sums of two binary64 numbers, the second at most half a unit of the first. With u = 2^-53
 * each operation errs by less than 64 u^2: a sum of |x| + |y|, the others of their result. */
#include <math.h>

#include "sweep/arithmetic.h"

enum { PRECISION = 100 };

typedef struct {
    double high, low;
} number;

/* Knuth's: exactly x + y. */
static inline number two_sum(double x, double y)
{
    double high = x + y, part = high - x;
    return (number){high, (x - (high - part)) + (y - part)};
}

/* Dekker's, where y is no larger than x. */
static inline number quick_two_sum(double x, double y)
{
    double high = x + y;
    return (number){high, y - (high - x)};
}

static inline number sum(number x, number y, const pb_row_arithmetic *a)
{
    (void)a;
    number highs = two_sum(x.high, y.high);
    return two_sum(highs.high, highs.low + (x.low + y.low));
}

static inline number product(number x, number y, const pb_row_arithmetic *a)
{
    (void)a;
    double high = x.high * y.high;
    return quick_two_sum(high, fma(x.high, y.high, -high) + (x.high * y.low + x.low * y.high));
}

static inline number of_integer(int32_t x, const pb_row_arithmetic *a)
{
    (void)a;
    return (number){x, 0};
}

static inline number either(int32_t choice, number yes, number no)
{
    return (number){choice ? yes.high : no.high, choice ? yes.low : no.low};
}

/* One step of Newton's method. */
static inline number reciprocal(number x)
{
    double guess = 1 / x.high;
    return quick_two_sum(guess, guess * (fma(-guess, x.high, 1) - guess * x.low));
}

static inline int32_t is_below(number x, number y)
{
    return (x.high < y.high) | ((x.high == y.high) & (x.low < y.low));
}

static inline double leading(number x)
{
    return x.high;
}

static bool set(void *out, const fmpz_t integer, const pb_row_arithmetic *a)
{
    (void)a;
    if (fmpz_bits(integer) > PB_WEIGHT_BITS)
        return false;
    arf_t rest, part;
    arf_init(rest);
    arf_init(part);
    arf_set_fmpz(rest, integer);
    double high = arf_get_d(rest, ARF_RND_NEAR);
    arf_set_d(part, high);
    arf_sub(rest, rest, part, ARF_PREC_EXACT, ARF_RND_DOWN);
    *(number *)out = quick_two_sum(high, arf_get_d(rest, ARF_RND_NEAR));
    arf_clear(rest);
    arf_clear(part);
    return true;
}

static void read_number(arf_t value, const void *x, const pb_row_arithmetic *a)
{
    (void)a;
    arf_t low;
    arf_init(low);
    arf_set_d(value, ((const number *)x)->high);
    arf_set_d(low, ((const number *)x)->low);
    arf_add(value, value, low, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_clear(low);
}

#define PB_ROW_FLOAT
#include "sweep/row_loops.h"

pb_row_arithmetic pb_row_double_words(void)
{
    static const pb_row_methods methods = PB_ROW_METHODS;
    return (pb_row_arithmetic){.methods = &methods, .size = sizeof(number), .precision = PRECISION};
}
