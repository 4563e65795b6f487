#include "base/typography.h"

#include <string.h>

#include "base/context.h"

static bool starts_with(const char *bytes, size_t available, const char *prefix)
{
    size_t length = strlen(prefix);
    return available >= length && memcmp(bytes, prefix, length) == 0;
}

size_t pb_blank_length(const char *bytes, size_t available)
{
    static const char *const wide[] = {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009",
                                       "\u200B", "\u202F", "\u2060", "\u3000", "\uFEFF"};
    if (available && (unsigned char)bytes[0] < 0x80)
        return bytes[0] == ' ' || (bytes[0] >= '\t' && bytes[0] <= '\r' && bytes[0] != '\n');
    for (size_t i = 0; i < PB_COUNT(wide); i++)
        if (starts_with(bytes, available, wide[i]))
            return strlen(wide[i]);
    return 0;
}

size_t pb_minus_length(const char *bytes, size_t available)
{
    if (available && (unsigned char)bytes[0] < 0x80)
        return bytes[0] == '-';
    bool is_typeset =
        starts_with(bytes, available, "\u2212") || starts_with(bytes, available, "\u2013");
    return is_typeset ? strlen("\u2212") : 0;
}

/* Counts no further than one past a group. */
static size_t count_digits(const char *bytes, size_t available)
{
    size_t count = 0;
    while (count < available && count <= PB_GROUP_DIGITS && pb_is_digit(bytes[count]))
        count++;
    return count;
}

pb_grouping pb_grouping_at(const char *bytes, size_t available)
{
    size_t blank = pb_blank_length(bytes, available);
    if (!blank || count_digits(bytes + blank, available - blank) != PB_GROUP_DIGITS)
        return PB_NO_GROUP;
    if (starts_with(bytes, blank, "\u202F") || starts_with(bytes, blank, "\u2009"))
        return PB_TYPESET_GROUP;
    bool is_likely = starts_with(bytes, blank, "\u00A0") || starts_with(bytes, available, " 0");
    return is_likely ? PB_LIKELY_GROUP : PB_NO_GROUP;
}

static size_t mark_length(const char *bytes, size_t available)
{
    static const char *const marks[] = {"'", "_", ".", "\u2019"};
    for (size_t i = 0; i < PB_COUNT(marks); i++)
        if (starts_with(bytes, available, marks[i]))
            return strlen(marks[i]);
    return 0;
}

bool pb_has_group_marks(const char *bytes, size_t length)
{
    size_t start = pb_minus_length(bytes, length), groups = 0;
    size_t lead = count_digits(bytes + start, length - start), at = start + lead;
    if (lead == 0 || lead > PB_GROUP_DIGITS)
        return false;
    for (size_t mark; groups < 2 && (mark = mark_length(bytes + at, length - at)); groups++) {
        if (count_digits(bytes + at + mark, length - at - mark) != PB_GROUP_DIGITS)
            break;
        at += mark + PB_GROUP_DIGITS;
    }
    /* A single point is a decimal point. */
    return groups > 1 || (groups == 1 && bytes[start + lead] != '.');
}
