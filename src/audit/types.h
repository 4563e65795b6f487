/* The floating-point types that an audit compares: the hardware's where it has them, else MPFR's.
 * Each operation rounds once, to nearest with ties to even, with subnormals and infinities. */
#ifndef PB_AUDIT_TYPES_H
#define PB_AUDIT_TYPES_H

#include "number/formula.h"

typedef enum { PB_BINARY32, PB_BINARY64, PB_X87_EXTENDED, PB_BINARY128, PB_FLOAT_TYPES } pb_type_id;

/* A number of any of the types. All zeros is 0. */
typedef union {
    float as_float;
    double as_double;
    long double as_long_double;
    struct {
        mp_limb_t limbs[2];
        int32_t exponent, kind;
    } emulated;
} pb_bits;

typedef struct pb_float_type pb_float_type;

typedef struct {
    /* The result may be an operand. */
    void (*operate)(pb_bits *result, pb_term_operator operation, const pb_bits *left,
                    const pb_bits *right, const pb_float_type *type);

    /* As frexp, with the significand rounded to a double. */
    double (*split)(int *exponent, const pb_bits *number, const pb_float_type *type);

    /* Neither rounds: the MPFR number has the type's precision and lies in its range. */
    void (*load)(pb_bits *number, const mpfr_t value);
    void (*store)(mpfr_t value, const pb_bits *number, const pb_float_type *type);
} pb_float_methods;

/* Exponents are those of frexp and <float.h>: normal numbers have least..most. */
struct pb_float_type {
    int precision, least_exponent, most_exponent;
    const pb_float_methods *methods;
};

pb_float_type pb_float_type_of(pb_type_id id);
pb_float_type pb_emulated_type(pb_type_id id);

/* Returns whether the fraction, which need not be reduced, is a number of the type. */
bool pb_bits_round(pb_bits *number, const fmpq *value, const pb_float_type *type);

void pb_bits_value(arf_t value, const pb_bits *number, const pb_float_type *type);

bool pb_bits_less(const pb_bits *left, const pb_bits *right, const pb_float_type *type);

#endif
