/* How numbers of the float types are stored: by the hardware where it has the type, else by MPFR.
 * Each operation rounds once, to nearest with ties to even, with subnormals and infinities. */
#ifndef PB_NUMBER_ARITHMETIC_FLOAT_BITS_H
#define PB_NUMBER_ARITHMETIC_FLOAT_BITS_H

#include "number/scalar.h"

typedef enum {
    PB_BINARY32,
    PB_BINARY64,
    PB_X87_EXTENDED,
    PB_BINARY128,
    PB_FLOAT_TYPES
} pb_float_type_id;

/* A number of any of the types. All zeros is 0. */
typedef union {
    float as_float;
    double as_double;
    long double as_long_double;
    struct {
        mp_limb_t limbs[2];
        int32_t exponent, kind;
    } emulated;
} pb_float_bits;

typedef struct pb_float_type pb_float_type;

typedef struct {
    /* The result may be an operand. */
    void (*operate)(pb_float_bits *result, pb_operator operation, const pb_float_bits *left,
                    const pb_float_bits *right, const pb_float_type *type);

    /* As frexp, with the significand rounded to a double. */
    double (*split)(int *exponent, const pb_float_bits *number, const pb_float_type *type);

    /* Neither rounds: the MPFR number has the type's precision and lies in its range. */
    void (*load)(pb_float_bits *number, const mpfr_t value);
    void (*store)(mpfr_t value, const pb_float_bits *number, const pb_float_type *type);
} pb_float_storage;

/* Exponents are those of frexp and <float.h>: normal numbers have least..most. */
struct pb_float_type {
    int precision, least_exponent, most_exponent;
    const pb_float_storage *storage;
};

pb_float_type pb_float_type_of(pb_float_type_id id);
pb_float_type pb_emulated_type(pb_float_type_id id);

/* Returns whether the fraction, which need not be reduced, is a number of the type. */
bool pb_float_bits_round(pb_float_bits *number, const fmpq *value, const pb_float_type *type);

/* As a correctly rounded `pow`. Returns whether the result is exact. */
bool pb_float_bits_power(pb_float_bits *number, const fmpz *exponent, const pb_float_type *type);

/* Likewise, correctly rounded. */
bool pb_float_bits_apply(pb_float_bits *number, pb_real_function function,
                         const pb_float_type *type);

void pb_float_bits_value(arf_t value, const pb_float_bits *number, const pb_float_type *type);

bool pb_float_bits_less(const pb_float_bits *left, const pb_float_bits *right,
                        const pb_float_type *type);

#endif
