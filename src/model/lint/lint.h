/* Refuses code that is valid, but would be read as something that its author did not mean.
 *
 * This is a pass of its own, which changes nothing and which `recheck` does not run: a certificate
 * proves what its text means, however likely that was to be meant. */
#ifndef PB_MODEL_LINT_H
#define PB_MODEL_LINT_H

#include "model/compile/program.h"

/* A failure lists every misreading, in the order of the text. */
bool pb_lint(const pb_program *program, pb_context *ctx);

#endif
