/* A growing string. Appending returns nothing: a failure is recorded in the context and in the
 * text, later appends do nothing, and one test of `failed` at the end covers them all. */
#ifndef PB_BASE_TEXT_H
#define PB_BASE_TEXT_H

#include <stdarg.h>

#include "base/context.h"

typedef struct {
    char *bytes; /* NUL-terminated; NULL while empty */
    size_t length, capacity;
    bool failed;
    pb_context *ctx;
} pb_text;

static inline pb_text pb_text_empty(pb_context *ctx)
{
    return (pb_text){.ctx = ctx};
}

static inline const char *pb_text_string(const pb_text *text)
{
    return text->bytes ? text->bytes : "";
}

/* Frees the bytes, leaving an empty text. */
void pb_text_clear(pb_text *text);
void pb_text_truncate(pb_text *text, size_t length);

/* Removes the first `count` bytes, which it has. */
void pb_text_drop(pb_text *text, size_t count);

/* Adds `count` bytes for the caller to fill, with a NUL after them; NULL on failure. */
char *pb_text_extend(pb_text *text, size_t count);

void pb_text_append(pb_text *text, const char *bytes, size_t count);
void pb_text_add(pb_text *text, const char *string);
void pb_text_repeat(pb_text *text, char byte, size_t count);
void pb_text_format(pb_text *text, const char *format, ...) PB_PRINTF(2, 3);
void pb_text_vformat(pb_text *text, const char *format, va_list arguments) PB_PRINTF(2, 0);

/* Somebody's text, safe to show in a message: control and malformed bytes are escaped, and the
 * middle of more than `width` characters is left out. */
void pb_text_excerpt(pb_text *text, const char *bytes, size_t count, size_t width);

/* Aligns up to 16 columns. Each cell ends in a tab, or at the end of its row in a newline. */
void pb_text_table(pb_text *text, const char *cells);

static inline const char *pb_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* The bytes in the UTF-8 character at `bytes`, or 0 if it is malformed. */
size_t pb_utf8_length(const char *bytes, size_t available);

#endif
