/* Writes one indented JSON document onto a text, whose `failed` covers every call.
 *
 * Each value takes its `key` inside an object, and NULL inside an array. */
#ifndef PB_BASE_JSON_H
#define PB_BASE_JSON_H

#include "base/text.h"

typedef struct {
    pb_text *out;
    unsigned depth;
    bool has_items; /* the innermost open object or array is not empty */
} pb_json;

/* Begins the outermost object, with the `version` that every document has first. */
pb_json pb_json_document(pb_text *out, int version);

/* Ending the outermost one also ends the line. */
void pb_json_begin_object(pb_json *json, const char *key);
void pb_json_end_object(pb_json *json);
void pb_json_begin_array(pb_json *json, const char *key);
void pb_json_end_array(pb_json *json);

/* A byte that is not part of a UTF-8 character becomes U+FFFD. A NULL `string` or `text` is null.
 */
void pb_json_string(pb_json *json, const char *key, const char *string);
void pb_json_text(pb_json *json, const char *key, const pb_text *text);
void pb_json_bytes(pb_json *json, const char *key, const char *bytes, size_t count);

/* In digits that read back as the same double; null if it is not finite. */
void pb_json_double(pb_json *json, const char *key, double value);

/* `digits` is a JSON number already. */
void pb_json_number(pb_json *json, const char *key, const char *digits);

void pb_json_integer(pb_json *json, const char *key, int64_t value);
void pb_json_count(pb_json *json, const char *key, size_t count, bool is_known); /* or null */
void pb_json_bool(pb_json *json, const char *key, bool value);
void pb_json_null(pb_json *json, const char *key);

#endif
