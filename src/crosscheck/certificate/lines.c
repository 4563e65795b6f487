#include "crosscheck/certificate/lines.h"

#include <string.h>

#include "number/rounding.h"

enum { STEPS_PER_BYTE = 4 };

void pb_put_number(pb_lines *lines, const fmpq_t number)
{
    pb_text_add(&lines->text, " ");
    pb_write_fraction(&lines->text, number);
}

void pb_put_text(pb_lines *lines, const char *bytes, size_t count)
{
    pb_text *text = &lines->text;
    pb_text_add(text, " |");
    for (size_t i = 0; i < count; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n' || byte == '\\')
            pb_text_add(text, byte == '\n' ? "\\n" : "\\\\");
        else if (byte < ' ' || byte > '~' || (byte == ' ' && i + 1 == count))
            pb_text_format(text, "\\x%02X", byte);
        else
            pb_text_append(text, bytes + i, 1);
    }
}

bool pb_end_line(pb_lines *lines)
{
    pb_text *text = &lines->text;
    pb_text_add(text, "\n");
    bool ok = pb_spend(text->ctx, STEPS_PER_BYTE * text->length) &&
              pb_file_write(lines->file, text->bytes, text->length, text->ctx);
    pb_text_truncate(text, 0);
    return ok;
}

bool pb_put_text_lines(pb_lines *lines, const char *keyword, const char *bytes, size_t count)
{
    for (size_t length; count; bytes += length, count -= length) {
        const char *end = memchr(bytes, '\n', count);
        length = end ? (size_t)(end - bytes) + 1 : count;
        pb_text_add(&lines->text, keyword);
        pb_put_text(lines, bytes, length);
        if (!pb_end_line(lines))
            return false;
    }
    return true;
}
