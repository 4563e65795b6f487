#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

void pb_text_clear(pb_text *text)
{
    pb_free(text->bytes, text->ctx);
    *text = pb_text_empty(text->ctx);
}

void pb_text_truncate(pb_text *text, size_t length)
{
    if (length < text->length) {
        text->length = length;
        text->bytes[length] = '\0';
    }
}

void pb_text_drop(pb_text *text, size_t count)
{
    if (count)
        memmove(text->bytes, text->bytes + count, text->length - count);
    pb_text_truncate(text, text->length - count);
}

char *pb_text_extend(pb_text *text, size_t count)
{
    size_t needed = count < SIZE_MAX / 2 ? text->length + count + 1 : SIZE_MAX;
    if (!text->failed && needed > text->capacity)
        text->bytes = pb_grow(text->bytes, &text->capacity, needed, 1, text->ctx);
    if (text->failed || needed > text->capacity) {
        text->failed = true;
        return NULL;
    }
    text->length += count;
    text->bytes[text->length] = '\0';
    return text->bytes + text->length - count;
}

void pb_text_append(pb_text *text, const char *bytes, size_t count)
{
    char *room = pb_text_extend(text, count);
    if (room && count)
        memcpy(room, bytes, count);
}

void pb_text_add(pb_text *text, const char *string)
{
    pb_text_append(text, string, strlen(string));
}

void pb_text_repeat(pb_text *text, char byte, size_t count)
{
    char *room = pb_text_extend(text, count);
    if (room)
        memset(room, byte, count);
}

void pb_text_vformat(pb_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *room = length > 0 ? pb_text_extend(text, (size_t)length) : NULL;
    if (room)
        vsnprintf(room, (size_t)length + 1, format, again);
    va_end(again);
}

void pb_text_format(pb_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pb_text_vformat(text, format, arguments);
    va_end(arguments);
}

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

size_t pb_utf8_length(const char *bytes, size_t available)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)bytes[0];
    if (first < 0x80)
        return 1;
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    if (first < 0xC0 || first >= 0xF8 || length > available)
        return 0;
    uint32_t code = first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(bytes[i]))
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_code[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

static void append_escaped(pb_text *text, const char *bytes, size_t count)
{
    for (size_t at = 0; at < count;) {
        unsigned char byte = (unsigned char)bytes[at];
        size_t length = byte < ' ' || byte == 0x7F ? 0 : pb_utf8_length(bytes + at, count - at);
        if (length)
            pb_text_append(text, bytes + at, length);
        else
            pb_text_format(text, "\\x%02x", byte);
        at += length ? length : 1;
    }
}

void pb_text_excerpt(pb_text *text, const char *bytes, size_t count, size_t width)
{
    if (count <= width) {
        append_escaped(text, bytes, count);
        return;
    }
    size_t head = width * 2 / 3, tail = count - width / 4;
    while (head > 0 && is_continuation(bytes[head]))
        head--;
    while (tail < count && is_continuation(bytes[tail]))
        tail++;
    append_escaped(text, bytes, head);
    pb_text_add(text, "...");
    append_escaped(text, bytes + tail, count - tail);
}

static size_t count_characters(const char *bytes, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += ((unsigned char)bytes[i] & 0xC0) != 0x80;
    return count;
}

void pb_text_table(pb_text *text, const char *cells)
{
    enum { COLUMNS = 16, GAP = 2 };
    size_t widths[COLUMNS] = {0};
    for (int writing = 0; writing <= 1; writing++) {
        size_t column = 0;
        for (const char *cell = cells; *cell;) {
            size_t length = strcspn(cell, "\t\n"), width = count_characters(cell, length);
            bool last = cell[length] != '\t';
            /* Nothing follows a row's last cell, so a long one need not widen its column. */
            if (!last)
                widths[column] = PB_MAX(widths[column], width);
            if (writing) {
                pb_text_append(text, cell, length);
                pb_text_repeat(text, last ? '\n' : ' ', last ? 1 : widths[column] + GAP - width);
            }
            column = last ? 0 : PB_MIN(column + 1, COLUMNS - 1);
            cell += length + (cell[length] != '\0');
        }
    }
}
