/* Rows of binary64 numbers. */
#include <float.h>

#include "sweep/arithmetic.h"

typedef double number;

static inline number sum(number x, number y, const pb_row_arithmetic *a)
{
    (void)a;
    return x + y;
}

static inline number product(number x, number y, const pb_row_arithmetic *a)
{
    (void)a;
    return x * y;
}

static inline number of_integer(int32_t x, const pb_row_arithmetic *a)
{
    (void)a;
    return x;
}

static inline number either(int32_t choice, number yes, number no)
{
    return choice ? yes : no;
}

static inline number reciprocal(number x)
{
    return 1 / x;
}

static inline int32_t is_below(number x, number y)
{
    return x < y;
}

static inline double leading(number x)
{
    return x;
}

static bool set(void *out, const fmpz_t integer, const pb_row_arithmetic *a)
{
    (void)a;
    arf_t exact;
    arf_init(exact);
    arf_set_fmpz(exact, integer);
    *(number *)out = arf_get_d(exact, ARF_RND_NEAR);
    arf_clear(exact);
    return fmpz_bits(integer) <= PB_WEIGHT_BITS;
}

static void read_number(arf_t value, const void *x, const pb_row_arithmetic *a)
{
    (void)a;
    arf_set_d(value, *(const number *)x);
}

#define PB_ROW_FLOAT
#include "sweep/row_loops.h"

pb_row_arithmetic pb_row_binary64(void)
{
    static const pb_row_methods methods = PB_ROW_METHODS;
    return (pb_row_arithmetic){
        .methods = &methods, .size = sizeof(number), .precision = DBL_MANT_DIG};
}
