/* Reading numbers exactly. A failure is PB_BAD_INPUT or PB_LIMIT_SIZE, with a message that quotes
 * the text and names no place, so that the caller can. No white space is allowed. */
#ifndef PB_NUMBER_PARSE_H
#define PB_NUMBER_PARSE_H

#include "number/numeral.h"

/* The exponent is limited so that a few bytes cannot ask for gigabytes. The length allows for
 * whatever a form can print. */
enum { PB_MAX_NUMBER_LENGTH = 100000000, PB_MAX_EXPONENT = 1000000 };

/* [+-]digits */
bool pb_parse_integer(fmpz_t value, const char *bytes, size_t length, pb_context *ctx);

/* A decimal, a fraction of integers (-22/7), a repeating decimal (0.1(6)) or a hex float
 * (0x1.8p-3). */
bool pb_parse_number(fmpq_t value, const char *bytes, size_t length, pb_context *ctx);

/* The value in lowest terms of what the caller has scanned, within the limits. */
bool pb_parse_scanned(fmpq_t value, const pb_numeral *numeral, pb_context *ctx);

#endif
