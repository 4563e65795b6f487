/* The lines and words of a certificate. A malformed one is PB_BAD_CALL. After a failure no line
 * starts and every word reads as 0, so the grammar need not test each step. */
#ifndef PB_CERTIFICATE_SCANNER_H
#define PB_CERTIFICATE_SCANNER_H

#include <stdio.h>

#include <gmp.h>

#include "base/text.h"

#define PB_NO_INDEX UINT32_MAX

typedef struct {
    FILE *stream;
    const char *name;
    pb_context *ctx;
    pb_text line;
    size_t line_number, at, bytes_read;
    bool is_fresh;        /* none of the line's words has been taken */
    double held, claimed; /* bytes in the numbers that have been read and are still kept */
    uint64_t unspent;     /* steps */
} pb_scanner;

void pb_scanner_clear(pb_scanner *s);

/* These three return false once anything has failed. */
bool pb_scanner_spend(pb_scanner *s, uint64_t steps);
bool pb_scanner_spend_gcd(pb_scanner *s, size_t limbs);
bool pb_scanner_hold(pb_scanner *s, double bytes);

/* Fails with "NAME:LINE: expected WANTED, not 'WORD'". */
void pb_scan_refuse(pb_scanner *s, const char *wanted);

/* For a rule of the grammar that no single word breaks. */
void pb_scan_demand(pb_scanner *s, bool holds, const char *rule);

/* Takes the next line's first word if it is `keyword`. The line before must be used up. */
bool pb_scan_line(pb_scanner *s, const char *keyword);
bool pb_scan_required_line(pb_scanner *s, const char *keyword);
void pb_scan_end_of_file(pb_scanner *s);

bool pb_scan_has_word(pb_scanner *s);

/* Takes the next word if it is this one. */
bool pb_scan_word(pb_scanner *s, const char *word);

/* The next word's place in a list like "even|up". */
unsigned pb_scan_choice(pb_scanner *s, const char *choices);

/* A number of least..end-1. */
uint32_t pb_scan_index(pb_scanner *s, size_t least, size_t end);
void pb_scan_count(pb_scanner *s, size_t expected);
void pb_scan_integer(mpz_t value, pb_scanner *s);
void pb_scan_number(mpq_t value, pb_scanner *s);

/* Returns the places. */
size_t pb_scan_decimal(mpz_t digits, pb_scanner *s);

/* Appends the rest of the line without its bar and escapes, unless `text` is NULL. */
void pb_scan_text(pb_text *text, pb_scanner *s);

#endif
