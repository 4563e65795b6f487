/* Values that are read `as double`. On a tape they are decimals with places enough for any double,
 * so they are narrowed, varied and shrunk as other decimals are. */
#ifndef PB_JUDGE_INPUTS_DOUBLES_H
#define PB_JUDGE_INPUTS_DOUBLES_H

#include "base/text.h"
#include "number/random.h"

enum { PB_PLACES_OF_DOUBLE = 340 };

/* In those units: a value of any magnitude, or one beside an end. Returns false for some draws,
 * which are left to the plain styles. */
bool pb_propose_double(fmpz_t value, pb_random *random, const fmpz_t low, const fmpz_t high);

/* Rounds the number to a finite double, and appends its shortest digits. */
bool pb_write_as_double(pb_text *out, fmpq_t number);

#endif
