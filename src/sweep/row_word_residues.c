/* Residues in machine words. */
#include "sweep/arithmetic.h"

typedef ulong number;

static inline number sum(number x, number y, const pb_row_arithmetic *a)
{
    return nmod_add(x, y, a->modulus);
}

static inline number product(number x, number y, const pb_row_arithmetic *a)
{
    return nmod_mul(x, y, a->modulus);
}

static inline number of_integer(int32_t x, const pb_row_arithmetic *a)
{
    return (ulong)x < a->modulus.n ? (ulong)x : (ulong)x % a->modulus.n;
}

static inline number either(int32_t choice, number yes, number no)
{
    return choice ? yes : no;
}

static bool invert_one(number *x, const pb_row_arithmetic *a)
{
    return *x && n_gcdinv(x, *x, a->modulus.n) == 1;
}

static bool set(void *out, const fmpz_t integer, const pb_row_arithmetic *a)
{
    *(number *)out = fmpz_fdiv_ui(integer, a->modulus.n);
    return true;
}

static void read_number(arf_t value, const void *x, const pb_row_arithmetic *a)
{
    (void)a;
    arf_set_ui(value, *(const number *)x);
}

#define PB_ROW_RESIDUE
#include "sweep/row_loops.h"

pb_row_arithmetic pb_row_word_residues(ulong modulus)
{
    static const pb_row_methods methods = PB_ROW_METHODS;
    pb_row_arithmetic a = {.methods = &methods, .size = sizeof(number)};
    nmod_init(&a.modulus, modulus);
    return a;
}
