/* Residues of 31 bits in Montgomery's form, x * 2^32, whose products need no division. */
#include "sweep/arithmetic.h"

typedef uint32_t number;

/* Of a number below twice the modulus. */
static inline number reduced(uint32_t x, const pb_row_arithmetic *a)
{
    uint32_t less = x - (uint32_t)a->modulus.n;
    return PB_MIN(x, less);
}

static inline number sum(number x, number y, const pb_row_arithmetic *a)
{
    return reduced(x + y, a);
}

/* One of the two may be any number of 31 bits. */
static inline number product(number x, number y, const pb_row_arithmetic *a)
{
    uint64_t whole = (uint64_t)x * y;
    uint32_t multiple = x * y * a->negated_inverse;
    return reduced((uint32_t)((whole + (uint64_t)multiple * (uint32_t)a->modulus.n) >> 32), a);
}

static inline number of_integer(int32_t x, const pb_row_arithmetic *a)
{
    return product((uint32_t)x, a->square, a);
}

static inline number either(int32_t choice, number yes, number no)
{
    return no ^ ((yes ^ no) & (uint32_t)-choice);
}

static bool invert_one(number *x, const pb_row_arithmetic *a)
{
    ulong inverse;
    if (!*x || n_gcdinv(&inverse, product(*x, 1, a), a->modulus.n) != 1)
        return false;
    *x = of_integer((int32_t)inverse, a);
    return true;
}

static bool set(void *out, const fmpz_t integer, const pb_row_arithmetic *a)
{
    *(number *)out = of_integer((int32_t)fmpz_fdiv_ui(integer, a->modulus.n), a);
    return true;
}

static void read_number(arf_t value, const void *x, const pb_row_arithmetic *a)
{
    arf_set_ui(value, product(*(const number *)x, 1, a));
}

#define PB_ROW_RESIDUE
#include "sweep/row_loops.h"

pb_row_arithmetic pb_row_short_residues(ulong modulus)
{
    static const pb_row_methods methods = PB_ROW_METHODS;
    const ulong radix = UWORD(1) << 32;
    pb_row_arithmetic a = {.methods = &methods, .size = sizeof(number)};
    nmod_init(&a.modulus, modulus);
    a.negated_inverse = (uint32_t)(radix - n_invmod(modulus, radix));
    a.square = (uint32_t)nmod_mul(radix % modulus, radix % modulus, a.modulus);
    return a;
}
