/* Reads a certificate in one pass, a case at a time, and checks its arithmetic on the way. This
 * side rests on GMP and base/ alone. docs/certificates.md has the grammar and numbers the
 * conditions. */
#ifndef PB_CERTIFICATE_READER_H
#define PB_CERTIFICATE_READER_H

#include "crosscheck/certificate/arithmetic/claims.h"

/* Reads up to the first case. The certificate must be cleared even if this fails. */
bool pb_certificate_open(pb_certificate *c, FILE *stream, const char *name, bool keeps_texts,
                         pb_context *ctx);
void pb_certificate_clear(pb_certificate *c);

/* False at the certificate's `end`, and on failure. */
bool pb_certificate_next_case(pb_certificate *c);

/* Reads the cases that are left, and the `end`. */
bool pb_certificate_finish(pb_certificate *c);

#endif
