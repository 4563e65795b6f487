/* An arithmetic for computations that never subtract: residues, and floats of several widths.
 *
 * A number is `size` bytes that may be moved with memcpy, and all zeros is 0. Floats are never
 * negative. Each sum, product, reciprocal and conversion rounds once. */
#ifndef PB_ENGINE_FIELD_H
#define PB_ENGINE_FIELD_H

#include <string.h>

#include "base/memory.h"
#include "number/libraries.h"

typedef struct pb_field pb_field;

typedef struct {
    void (*set)(void *numbers, const fmpz *integers, size_t count, pb_field *field);
    void (*add)(void *sum, const void *term, pb_field *field);
    void (*multiply)(void *product, const void *factor, pb_field *field);

    /* Adds factor * terms[k] to sums[places[k]], none of which is the factor. */
    void (*scatter)(void *sums, const uint32_t *places, const void *factor, const void *terms,
                    size_t count, pb_field *field);

    /* Fails with PB_ZERO_DIVISOR on a residue that is not a unit. */
    bool (*invert)(void *numbers, size_t count, pb_field *field, pb_context *ctx);

    /* For a field without `invert` and `multiply`: elimination then divides by its pivots. */
    void (*divide)(void *quotient, const void *divisor, pb_field *field);

    /* Without rounding. A residue is read as an integer. */
    void (*read)(arf_t value, const void *number);

    /* Frees what a number owns. May be NULL. */
    void (*clear)(void *number);
} pb_field_methods;

struct pb_field {
    const pb_field_methods *methods;
    size_t size;
    size_t owned_bytes; /* what a number may hold outside its `size` */
    uint64_t steps;     /* the work of a product and a sum */

    slong precision;  /* a rounding has a relative error of at most 2^-precision; 0 for residues */
    bool underflowed; /* some rounding did not keep to that */

    nmod_t word_modulus;
    const fmpz *modulus;
};

/* Residues modulo 2..2^63-1, as ulongs. */
pb_field pb_field_word_residues(ulong modulus);

/* Borrows the modulus, which may be any integer of 2 or more. */
pb_field pb_field_residues(const fmpz_t modulus);

pb_field pb_field_binary64(void);

/* These two have exponents without bound. The first is several times faster. */
enum { PB_WIDE_PRECISION = 124 };
pb_field pb_field_wide(void);
pb_field pb_field_multiprecision(slong precision);

/* An array of numbers; all zeros is an empty one. */
typedef struct {
    char *bytes;
    size_t count;
} pb_numbers;

/* Lengthens the array to `count` with zeros. */
bool pb_numbers_extend(pb_numbers *numbers, size_t count, const pb_field *field, pb_context *ctx);
void pb_numbers_clear(pb_numbers *numbers, const pb_field *field, pb_context *ctx);

static inline void *pb_number_at(const pb_numbers *numbers, size_t index, const pb_field *field)
{
    return numbers->bytes + index * field->size;
}

static inline void pb_number_zero(void *number, const pb_field *field)
{
    if (field->methods->clear)
        field->methods->clear(number);
    memset(number, 0, field->size);
}

/* `to` must be 0, and `from` becomes 0. */
static inline void pb_number_move(void *to, void *from, const pb_field *field)
{
    memcpy(to, from, field->size);
    memset(from, 0, field->size);
}

#endif
