#include "model/run/layout.h"

#include <string.h>

#include "model/script.h"

const char *pb_name_space(const char *bytes, size_t available)
{
    static const struct {
        const char *bytes, *name;
    } spaces[] = {
        {" ", "an extra space"},         {"\t", "a tab"},
        {"\n", "the end of the line"},   {"\r\n", "a carriage return (a Windows line end, CRLF)"},
        {"\r", "a carriage return"},     {"\u00A0", "a non-breaking space (U+00A0)"},
        {"\uFEFF", "a byte-order mark"},
    };
    if (!available)
        return "the end of the input";
    for (size_t i = 0; i < PB_COUNT(spaces); i++) {
        size_t length = strlen(spaces[i].bytes);
        if (length <= available && memcmp(bytes, spaces[i].bytes, length) == 0)
            return spaces[i].name;
    }
    return pb_blank_length(bytes, available) ? "a blank that is not a plain space" : NULL;
}

const char *pb_spelling_fault(const char *bytes, size_t length)
{
    if (bytes[0] == '+')
        return "a plus sign";
    size_t start = pb_minus_length(bytes, length);
    if (start > 1)
        return "a Unicode minus sign in place of '-'";
    if (bytes[start] == '.' || bytes[length - 1] == '.')
        return "no digit on one side of its point";
    bool is_zero = true, below = false;
    for (size_t at = start; at < length; at++) {
        if (pb_is_letter(bytes[at]))
            return "an exponent";
        bool leads = at == start || bytes[at - 1] == '/';
        if (leads && bytes[at] == '0' && at + 1 < length && pb_is_digit(bytes[at + 1]))
            return "a leading zero";
        below |= bytes[at] == '/';
        is_zero &= below || bytes[at] == '0' || bytes[at] == '.';
    }
    return start && is_zero ? "a minus sign on zero" : NULL;
}
