#include "number/json.h"

#include <math.h>

#include "number/rounding.h"

void pb_json_long_integer(pb_json *json, const char *key, const fmpz *value)
{
    /* A shallow copy, which is only read. */
    pb_json_fraction(json, key, value ? &(fmpq){*value, 1} : NULL);
}

void pb_json_fraction(pb_json *json, const char *key, const fmpq *value)
{
    pb_text text = pb_text_empty(json->out->ctx);
    if (value)
        pb_write_fraction(&text, value);
    pb_json_string(json, key, text.bytes);
    json->out->failed |= text.failed;
    pb_text_clear(&text);
}

void pb_json_measured_double(pb_json *json, const char *key, double value,
                             const pb_float_error *error)
{
    value = value == 0 ? 0 : value; /* zero has no sign */
    pb_json_double(json, key, error ? value : NAN);
    pb_json_string(json, "hex", error ? pb_hex_of_double(value).text : NULL);
    pb_json_fraction(json, "exact_error", error ? error->absolute : NULL);
    pb_json_double(json, "absolute_error", error ? pb_nearest_double(error->absolute) : NAN);
    pb_json_double(json, "relative_error",
                   error && error->has_relative ? pb_nearest_double(error->relative) : NAN);
    pb_json_double(json, "ulps", error ? pb_nearest_double(error->ulps) : NAN);
}
