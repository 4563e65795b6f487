/* Numbers in JSON. Exact ones are strings, so that no reader rounds them; NULL is null. */
#ifndef PB_NUMBER_JSON_H
#define PB_NUMBER_JSON_H

#include "base/json.h"
#include "number/float.h"

void pb_json_long_integer(pb_json *json, const char *key, const fmpz *value);
void pb_json_fraction(pb_json *json, const char *key, const fmpq *value);

/* Writes `value` under `key`, then "hex", "exact_error", "absolute_error", "relative_error" and
 * "ulps". Without an `error` they are all null. */
void pb_json_measured_double(pb_json *json, const char *key, double value,
                             const pb_float_error *error);

#endif
