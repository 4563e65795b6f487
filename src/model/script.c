#include "model/script.h"

#include <stdio.h>
#include <string.h>

/* A longer source line is shown only around the caret. */
enum { CONTEXT_BYTES = 100, QUOTE_WIDTH = 100 };

const char *pb_comma_hint(const pb_script *script, pb_span span)
{
    const char *text = script->text + span.start;
    bool splits =
        span.start >= 2 && pb_is_digit(text[0]) && text[-1] == ',' && pb_is_digit(text[-2]);
    return splits ? "; a number has no decimal comma and no thousands separators (0.5, 1_000)" : "";
}

size_t pb_encode_character(char bytes[4], uint32_t code)
{
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(length == 1 ? code : (0xF00 >> length & 0xFF) | code);
    return length;
}

uint32_t pb_character_code(const char *bytes, size_t length)
{
    uint32_t code = (unsigned char)bytes[0] & (length == 1 ? 0x7FU : 0x7FU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3F);
    return code;
}

size_t pb_script_line(const pb_script *script, pb_span span)
{
    size_t line = 1;
    for (size_t i = 0; i < span.start; i++)
        line += script->text[i] == '\n';
    return line;
}

bool pb_span_is(const pb_script *script, pb_span span, const char *word)
{
    size_t length = span.end - span.start;
    return strlen(word) == length && memcmp(script->text + span.start, word, length) == 0;
}

bool pb_spans_match(const pb_script *script, pb_span a, pb_span b)
{
    return a.end - a.start == b.end - b.start &&
           memcmp(script->text + a.start, script->text + b.start, a.end - a.start) == 0;
}

void pb_script_quote(pb_text *out, const pb_script *script, pb_span span)
{
    pb_text flat = pb_text_empty(out->ctx);
    for (size_t at = span.start; at < span.end; at++) {
        char byte = script->text[at];
        if (!byte || !strchr(" \t\r\n", byte))
            pb_text_append(&flat, &byte, 1);
        else if (flat.length && flat.bytes[flat.length - 1] != ' ')
            pb_text_add(&flat, " ");
    }
    pb_text_excerpt(out, pb_text_string(&flat), flat.length, QUOTE_WIDTH);
    pb_text_clear(&flat);
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static size_t count_characters(const char *text, size_t from, size_t to)
{
    size_t count = 0;
    for (; from < to; from++)
        count += !is_continuation(text[from]);
    return count;
}

/* One column to a character, so that the caret lines up. */
static void add_source(pb_text *out, const char *text, size_t from, size_t to)
{
    while (from < to) {
        size_t length = pb_utf8_length(text + from, to - from);
        if (length && (unsigned char)text[from] >= ' ' && text[from] != 0x7F)
            pb_text_append(out, text + from, length);
        else if (!is_continuation(text[from]))
            pb_text_add(out, text[from] == '\t' ? " " : "?");
        from += length ? length : 1;
    }
}

void pb_script_annotate(pb_text *out, const pb_script *script, pb_span span, const char *severity,
                        const char *message)
{
    const char *text = script->text;
    size_t start = span.start, end = span.start, line = pb_script_line(script, span);
    while (start > 0 && text[start - 1] != '\n')
        start--;
    while (end < script->length && text[end] != '\n' && text[end] != '\r')
        end++;
    pb_text_format(out, "%s:%zu:%zu: %s: %s\n%5zu | ", script->name, line,
                   count_characters(text, start, span.start) + 1, severity, message, line);
    if (span.start - start > CONTEXT_BYTES)
        start = span.start - CONTEXT_BYTES / 2;
    end = PB_MIN(end, (size_t)span.start + CONTEXT_BYTES);
    add_source(out, text, start, end);
    pb_text_add(out, "\n      | ");
    pb_text_repeat(out, ' ', count_characters(text, start, span.start));
    pb_text_add(out, "^");
    size_t width = count_characters(text, span.start, PB_MIN(end, span.end));
    pb_text_repeat(out, '~', width ? width - 1 : 0);
}

void pb_script_report(pb_context *ctx, pb_failure failure, const pb_script *script, pb_span span,
                      const char *format, ...)
{
    char message[PB_MESSAGE_SIZE / 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pb_text text = pb_text_empty(ctx);
    pb_script_annotate(&text, script, span, "error", message);
    pb_record_failure(ctx, failure, "%s", pb_text_string(&text));
    pb_text_clear(&text);
}
