/* One interface to signed scalars, whatever their arithmetic: fractions, residues, enclosures or
 * floats. `arithmetic/` has a file for each.
 *
 * A scalar can be moved with memcpy. Dividing by what may be zero fails only for fractions.
 * Elsewhere it gives an undefined scalar, which spreads like a NaN. */
#ifndef PB_NUMBER_SCALAR_H
#define PB_NUMBER_SCALAR_H

#include "base/memory.h"
#include "number/source.h"

typedef enum { PB_ADD, PB_SUBTRACT, PB_MULTIPLY, PB_DIVIDE } pb_operator;
typedef enum { PB_SQRT, PB_EXP, PB_EXPM1, PB_LOG, PB_LOG1P, PB_REAL_FUNCTIONS } pb_real_function;

/* A set of orders is their sum. */
enum { PB_LESS = 1, PB_EQUAL = 2, PB_GREATER = 4, PB_ANY_ORDER = 7 };

/* Room for a scalar of any arithmetic. */
typedef struct {
    _Alignas(max_align_t) uint64_t words[10];
} pb_scalar_room;

typedef struct pb_arithmetic pb_arithmetic;

/* A result `x` is initialised, and may be an operand. Only `set` and `operate` are required. */
typedef struct {
    size_t size;
    bool is_word;     /* a scalar is a uint64_t below 2^60 */
    bool uses_shapes; /* a quantity's shape may stand in for a run; not in a cross-check's others */
    bool is_rounded;  /* a scalar is a program's float, which is the midpoint of its enclosure */

    /* For scalars that own memory. */
    void (*init)(void *x);
    void (*clear)(void *x);
    void (*copy)(void *x, const void *other);
    double (*heap_bytes)(const void *x);

    bool (*set)(void *x, const fmpq *value, pb_arithmetic *a, pb_context *ctx);
    bool (*operate)(void *x, pb_operator operation, const void *left, const void *right,
                    pb_arithmetic *a, pb_context *ctx);

    /* Without these, powers are made by squaring, and the other two exactly. 0 <= 2 k <= n. */
    bool (*power)(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                  pb_context *ctx);
    bool (*binom)(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx);
    bool (*factorial)(void *x, ulong n, pb_arithmetic *a, pb_context *ctx);

    /* For a value that may be irrational; see functions.h. Without it, the result is undefined. */
    bool (*apply)(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                  pb_context *ctx);

    /* The orders that the true values may have. */
    int (*orders)(const void *left, const void *right, const pb_arithmetic *a);

    /* The larger or the smaller of two whose order is open. False if that needs their order. */
    bool (*extreme)(void *x, const void *left, const void *right, bool larger,
                    const pb_arithmetic *a);

    /* The true value, if the scalar holds it; otherwise NULL. */
    const fmpq *(*exact)(const void *x);
    void (*enclose)(arb_t ball, const void *x, const pb_arithmetic *a);

    /* Sets `count` scalars to a source's quantities, by the source's run for this arithmetic. */
    bool (*fetch)(void *values, pb_source source, size_t first, size_t count, pb_arithmetic *a,
                  pb_context *ctx);

    const struct pb_algebra_methods *algebra; /* see algebra.h */
} pb_scalar_methods;

/* One thread's, since it keeps tables. */
struct pb_arithmetic {
    const pb_scalar_methods *methods;
    slong bits;           /* of enclosures: the accuracy to aim for */
    fmpz modulus;         /* of residues */
    uint64_t reciprocal;  /* of a modulus that fits in half a word */
    void *state;          /* of an arithmetic from elsewhere, which owns it */
    bool has_irrationals; /* some scalar may have been one */

    /* While a machine runs in it: the instruction that is being carried out. */
    const uint32_t *site;

    /* Of floats: the comparisons and floors that they would decide wrongly, and the first's site.
     */
    size_t strays;
    uint32_t first_stray;

    /* n! and 1 / n! for n below `count`, and the products that were spent for want of more. */
    struct {
        char *values, *reciprocals;
        size_t count, spent;
    } factorials;

    /* Of residues in a word: 1 / n for n below `count`, or 0 until that is needed. */
    struct {
        uint32_t *values;
        size_t count;
    } inverses;
    struct pb_residue_tables *tables; /* made once they are worth their cost */
    size_t untabled_uses;
};

pb_arithmetic pb_fraction_arithmetic(void);
pb_arithmetic pb_residue_arithmetic(const fmpz_t modulus);
pb_arithmetic pb_enclosure_arithmetic(slong bits);
pb_arithmetic pb_binary64_arithmetic(void); /* of pb_float */

/* Every scalar is undefined, and there is no `fetch`: for a run that is only to find its path. */
pb_arithmetic pb_null_arithmetic(void);
void pb_arithmetic_clear(pb_arithmetic *a, pb_context *ctx);

void pb_scalars_init(void *values, size_t count, const pb_scalar_methods *methods);
void pb_scalars_clear(void *values, size_t count, const pb_scalar_methods *methods);
void pb_scalar_copy(void *x, const void *other, const pb_scalar_methods *methods);

bool pb_scalar_set_integer(void *x, slong value, pb_arithmetic *a, pb_context *ctx);
bool pb_scalar_power(void *x, const void *base, const fmpz *exponent, pb_arithmetic *a,
                     pb_context *ctx);
bool pb_scalar_binom(void *x, const fmpz *n, ulong k, pb_arithmetic *a, pb_context *ctx);
bool pb_scalar_factorial(void *x, ulong n, pb_arithmetic *a, pb_context *ctx);

static inline int pb_scalar_orders(const void *left, const void *right, const pb_arithmetic *a)
{
    return a->methods->orders ? a->methods->orders(left, right, a) : PB_ANY_ORDER;
}

static inline const fmpq *pb_scalar_exact(const void *x, const pb_scalar_methods *methods)
{
    return methods->exact ? methods->exact(x) : NULL;
}

/* Whether the scalar shows its true value's floor. */
bool pb_scalar_floor(bool *known, fmpz_t floor, const void *x, const pb_arithmetic *a,
                     pb_context *ctx);
bool pb_ball_floor(bool *known, fmpz_t floor, const arb_t ball, pb_context *ctx);

/* False for a residue that is undefined. */
bool pb_scalar_residue(fmpz_t residue, const void *x, const pb_arithmetic *a);

static inline int pb_order_of_sign(int sign)
{
    return sign < 0 ? PB_LESS : sign > 0 ? PB_GREATER : PB_EQUAL;
}

#endif
