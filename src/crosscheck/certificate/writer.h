/* Writes the certificate that docs/certificates.md defines. */
#ifndef PB_CERTIFICATE_WRITER_H
#define PB_CERTIFICATE_WRITER_H

#include "base/file_writer.h"
#include "crosscheck/verify.h"

/* Solves the problem's model again, for every state, and takes the residues and floats from its
 * verification, in which nothing may disagree. The caller commits or discards the file. */
bool pb_write_certificate(pb_file_writer *file, const pb_problem *problem, pb_input input,
                          bool unchecked, const pb_verification *verification, pb_context *ctx);

#endif
