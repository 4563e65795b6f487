/* A number as an output writes it. It is taken apart but not evaluated, so that 1e-999999999 or
 * millions of digits cost no more than the digits that decide a question. */
#ifndef PB_JUDGE_OUTPUTS_NUMERAL_H
#define PB_JUDGE_OUTPUTS_NUMERAL_H

#include "number/formula.h"

typedef struct {
    const char *bytes;
    size_t length;
} pb_slice;

typedef enum {
    PB_NOTATION_INTEGER,  /* [+-]digits */
    PB_NOTATION_DECIMAL,  /* with a point, an exponent or both */
    PB_NOTATION_FRACTION, /* [+-]digits/digits */
} pb_notation;

typedef struct {
    pb_notation notation;
    int sign; /* 0 for every way to write zero */

    /* Without its sign the value, or a fraction's numerator, is 0.DIGITS * 10^magnitude. The digits
     * are those of `head` and then `tail`, and neither the first nor the last is 0. */
    pb_slice head, tail;
    slong magnitude;
    slong places; /* that it shows, with trailing zeros: 2 for 0.50 and for 5.0e-1 */

    pb_slice denominator; /* without leading zeros, and so empty for 0 */
} pb_numeral;

/* Returns the length of the longest numeral that the text starts with, or 0. */
size_t pb_scan_numeral(pb_numeral *numeral, pb_slice text, bool fractions);

/* Whether all of the text is a numeral. */
bool pb_is_numeral(pb_numeral *numeral, pb_slice text);

/* The digits that it takes to write the value in full, without an exponent. */
slong pb_numeral_size(const pb_numeral *numeral);

/* The value, at the cost of its size. A fraction stays as it is written; its denominator is not 0.
 */
bool pb_numeral_value(fmpq_t value, const pb_numeral *numeral, pb_context *ctx);

/* Sets `order` to that of numeral * scale + shift and the term. `scale` is not 0. */
bool pb_numeral_compare(int *order, const pb_numeral *numeral, const fmpq_t scale,
                        const fmpq_t shift, pb_formula *formula, pb_term term, pb_context *ctx);

/* Cuts a decimal off after so many places, towards zero. */
bool pb_numeral_truncate(fmpq_t value, const pb_numeral *numeral, slong places, pb_context *ctx);

#endif
