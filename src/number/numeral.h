/* A number as text writes it: the one scanner, for models, inputs, outputs and arguments. It is
 * taken apart but not evaluated, so that 1e-999999999 or millions of digits cost no more than the
 * digits that decide a question. */
#ifndef PB_NUMBER_NUMERAL_H
#define PB_NUMBER_NUMERAL_H

#include "base/context.h"
#include "number/libraries.h"

typedef struct {
    const char *bytes;
    size_t length;
} pb_slice;

/* Each may have a sign, and a minus may be the typographer's. */
typedef enum {
    PB_NOTATION_INTEGER,
    PB_NOTATION_DECIMAL,   /* with a point, an exponent or both */
    PB_NOTATION_FRACTION,  /* 22/7 */
    PB_NOTATION_REPEATING, /* 0.1(6), which may have an exponent */
    PB_NOTATION_HEX,       /* 0x1.8p-3 */
} pb_notation;

/* What a scan takes besides integers. */
enum {
    PB_SCAN_DECIMALS = 1,
    PB_SCAN_FRACTIONS = 2,
    PB_SCAN_BARE_POINT = 4, /* as in 5. and 5.e3 */
    PB_SCAN_PERIODS = 8,
    PB_SCAN_HEX = 16,
    PB_SCAN_OUTPUT = PB_SCAN_DECIMALS | PB_SCAN_BARE_POINT | PB_SCAN_FRACTIONS,
    PB_SCAN_ALL = PB_SCAN_OUTPUT | PB_SCAN_PERIODS | PB_SCAN_HEX,
};

typedef struct {
    pb_slice text;
    pb_notation notation;
    int sign; /* 0 for every way to write zero */

    /* Without its sign and period the value, or a fraction's numerator, is 0.DIGITS * 10^magnitude,
     * and in hex 0.DIGITS * 16^magnitude * 2^exponent. The digits are those of `head` and then
     * `tail`, and neither the first nor the last is 0. */
    pb_slice head, tail;
    slong magnitude;
    slong exponent; /* as written, unless no value in memory could tell the difference */
    slong places;   /* that it shows, with trailing zeros: 2 for 0.50 and for 5.0e-1 */

    pb_slice denominator; /* without leading zeros, and so empty for 0 */
    pb_slice period;
} pb_numeral;

/* Returns the length of the longest numeral that the text starts with, or 0. */
size_t pb_scan_numeral(pb_numeral *numeral, pb_slice text, unsigned accepted);

/* Whether all of the text is an integer, a decimal or a fraction. */
bool pb_is_numeral(pb_numeral *numeral, pb_slice text);

static inline slong pb_numeral_digits(const pb_numeral *numeral)
{
    return (slong)(numeral->head.length + numeral->tail.length);
}

/* Up to its last digit that is not 0; negative for 1200. */
static inline slong pb_numeral_needed_places(const pb_numeral *numeral)
{
    return pb_numeral_digits(numeral) - numeral->magnitude;
}

/* The digits that it takes to write the value in full, without an exponent. */
slong pb_numeral_size(const pb_numeral *numeral);

/* The value, at the cost of its size. A fraction stays as written; its denominator is not 0. */
bool pb_numeral_value(fmpq_t value, const pb_numeral *numeral, pb_context *ctx);

/* Cuts a decimal off after so many places, towards zero. */
bool pb_numeral_truncate(fmpq_t value, const pb_numeral *numeral, slong places, pb_context *ctx);

#endif
