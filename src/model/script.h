/* A model's text, and messages that point into it. */
#ifndef PB_MODEL_SCRIPT_H
#define PB_MODEL_SCRIPT_H

#include "base/text.h"
#include "base/typography.h"

typedef struct {
    const char *name;
    const char *text; /* NUL-terminated */
    size_t length;
} pb_script;

typedef struct {
    uint32_t start, end;
} pb_span;

/* For "%.*s". A name or a short piece of code; the rest of a long one is left out. */
#define PB_SPELLING(script, span) \
    (int)PB_MIN((span).end - (span).start, 80), (script)->text + (span).start

size_t pb_script_line(const pb_script *script, pb_span span);
bool pb_span_is(const pb_script *script, pb_span span, const char *word);
bool pb_spans_match(const pb_script *script, pb_span a, pb_span b);

/* Appends the code in the span, on one line. */
void pb_script_quote(pb_text *out, const pb_script *script, pb_span span);

/* Appends "name:line:column: severity: message" and the source line with a caret under the span. */
void pb_script_annotate(pb_text *out, const pb_script *script, pb_span span, const char *severity,
                        const char *message);

/* Records such an error. */
void pb_script_report(pb_context *ctx, pb_failure failure, const pb_script *script, pb_span span,
                      const char *format, ...) PB_PRINTF(5, 6);
#define PB_REJECT(ctx, ...) (pb_script_report(ctx, PB_BAD_MODEL, __VA_ARGS__), pb_false())
#define PB_REJECT_SIZE(ctx, ...) (pb_script_report(ctx, PB_LIMIT_SIZE, __VA_ARGS__), pb_false())

/* The code of the well-formed UTF-8 character of `length` bytes. */
uint32_t pb_character_code(const char *bytes, size_t length);

/* The other way. Returns the length. */
size_t pb_encode_character(char bytes[4], uint32_t code);

/* The end of a message about code that follows "DIGIT," and starts with a digit; otherwise "". */
const char *pb_comma_hint(const pb_script *script, pb_span span);

static inline bool pb_is_letter(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

#endif
