/* What comes along with text that is pasted from a page or printed in somebody's locale. */
#ifndef PB_BASE_TYPOGRAPHY_H
#define PB_BASE_TYPOGRAPHY_H

#include <stdbool.h>
#include <stddef.h>

/* The three functions that look at a place in a text need no more bytes than this. */
enum { PB_TYPOGRAPHY_LOOKAHEAD = 8 };

static inline bool pb_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* The length of the blank at `bytes`, or 0. A newline is none. */
size_t pb_blank_length(const char *bytes, size_t available);

/* Likewise for a minus sign, which may be the typographer's or an en dash. */
size_t pb_minus_length(const char *bytes, size_t available);

typedef enum {
    PB_NO_GROUP,
    PB_LIKELY_GROUP,  /* the blank is a no-break space, or the digits start with 0 */
    PB_TYPESET_GROUP, /* the blank is a narrow one, which has no other use between digits */
} pb_grouping;

enum { PB_GROUP_DIGITS = 3 };

/* Whether a blank and three digits at `bytes`, after a digit, go on with that number: 1 000. */
pb_grouping pb_grouping_at(const char *bytes, size_t available);

/* Whether a number has other marks between its thousands than commas: 1'000, 1_000, 1.000.000. */
bool pb_has_group_marks(const char *bytes, size_t length);

#endif
