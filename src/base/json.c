#include "base/json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INDENT = 2 };

static void write_escape(pb_text *out, unsigned char byte)
{
    if (byte == '"' || byte == '\\')
        pb_text_format(out, "\\%c", byte);
    else if (byte == '\n')
        pb_text_add(out, "\\n");
    else if (byte == '\t')
        pb_text_add(out, "\\t");
    else
        pb_text_format(out, "\\u%04x", byte < ' ' ? byte : 0xFFFD);
}

static void write_string(pb_text *out, const char *bytes, size_t count)
{
    pb_text_add(out, "\"");
    size_t copied = 0;
    for (size_t at = 0; at < count;) {
        unsigned char byte = (unsigned char)bytes[at];
        bool special = byte < ' ' || byte == '"' || byte == '\\';
        size_t length = special ? 0 : pb_utf8_length(bytes + at, count - at);
        at += length;
        if (length == 0) {
            pb_text_append(out, bytes + copied, at - copied);
            write_escape(out, byte);
            copied = ++at;
        }
    }
    if (copied < count)
        pb_text_append(out, bytes + copied, count - copied);
    pb_text_add(out, "\"");
}

static void start_line(pb_json *json)
{
    pb_text_add(json->out, "\n");
    pb_text_repeat(json->out, ' ', INDENT * json->depth);
}

static void start_value(pb_json *json, const char *key)
{
    if (json->has_items)
        pb_text_add(json->out, ",");
    if (json->depth > 0)
        start_line(json);
    if (key) {
        write_string(json->out, key, strlen(key));
        pb_text_add(json->out, ": ");
    }
    json->has_items = true;
}

static void write_literal(pb_json *json, const char *key, const char *literal)
{
    start_value(json, key);
    pb_text_add(json->out, literal);
}

static void begin(pb_json *json, const char *key, const char *bracket)
{
    write_literal(json, key, bracket);
    json->depth++;
    json->has_items = false;
}

static void end(pb_json *json, const char *bracket)
{
    json->depth--;
    if (json->has_items)
        start_line(json);
    pb_text_add(json->out, bracket);
    if (json->depth == 0)
        start_line(json);
    json->has_items = true;
}

pb_json pb_json_document(pb_text *out, int version)
{
    pb_json json = {.out = out};
    begin(&json, NULL, "{");
    pb_json_integer(&json, "version", version);
    return json;
}

void pb_json_begin_object(pb_json *json, const char *key)
{
    begin(json, key, "{");
}

void pb_json_end_object(pb_json *json)
{
    end(json, "}");
}

void pb_json_begin_array(pb_json *json, const char *key)
{
    begin(json, key, "[");
}

void pb_json_end_array(pb_json *json)
{
    end(json, "]");
}

void pb_json_bytes(pb_json *json, const char *key, const char *bytes, size_t count)
{
    start_value(json, key);
    write_string(json->out, bytes, count);
}

void pb_json_string(pb_json *json, const char *key, const char *string)
{
    if (string)
        pb_json_bytes(json, key, string, strlen(string));
    else
        pb_json_null(json, key);
}

void pb_json_text(pb_json *json, const char *key, const pb_text *text)
{
    if (text)
        pb_json_bytes(json, key, pb_text_string(text), text->length);
    else
        pb_json_null(json, key);
}

void pb_json_double(pb_json *json, const char *key, double value)
{
    if (!isfinite(value)) {
        pb_json_null(json, key);
        return;
    }
    char digits[48];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    /* The host program's locale may have put another mark for the point. */
    size_t before_point = strspn(digits, "0123456789+-e");
    const char *after_point = strpbrk(digits + before_point, "0123456789");
    start_value(json, key);
    pb_text_append(json->out, digits, before_point);
    if (after_point)
        pb_text_format(json->out, ".%s", after_point);
}

void pb_json_number(pb_json *json, const char *key, const char *digits)
{
    write_literal(json, key, digits);
}

void pb_json_integer(pb_json *json, const char *key, int64_t value)
{
    start_value(json, key);
    pb_text_format(json->out, "%" PRId64, value);
}

void pb_json_count(pb_json *json, const char *key, size_t count, bool is_known)
{
    if (is_known)
        pb_json_integer(json, key, (int64_t)count);
    else
        pb_json_null(json, key);
}

void pb_json_bool(pb_json *json, const char *key, bool value)
{
    write_literal(json, key, value ? "true" : "false");
}

void pb_json_null(pb_json *json, const char *key)
{
    write_literal(json, key, "null");
}
