/* Checks a certificate in one pass over a stream, which may be a pipe or fmemopen's. */
#ifndef PB_CERTIFICATE_RECHECK_H
#define PB_CERTIFICATE_RECHECK_H

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

typedef enum { PB_RECHECK_ARITHMETIC, PB_RECHECK_MODEL } pb_recheck_scope;

typedef struct {
    size_t case_number, place; /* both from 1 */
    size_t offset;             /* of its fraction in `digits`, where a NUL ends it */
} pb_certified_answer;

typedef struct {
    pb_text objection; /* the first false claim; if there is one, the rest means nothing */
    size_t cases, states, edges;
    bool unchecked;
    PB_VECTOR(pb_certified_answer) answers;
    pb_text digits;
    pb_text model, input, output; /* empty if only the arithmetic is checked */
    /* The first with an answer that does not exist in the model's form, or 0. If there is one, the
     * model prints nothing, and `output` is of no use. */
    size_t case_without_output;
} pb_recheck_result;

/* A false claim is a result, and a malformed file is the failure PB_BAD_CALL. `name` is for
 * messages. The result must be cleared even if this fails. */
bool pb_recheck(pb_recheck_result *result, FILE *stream, const char *name, pb_recheck_scope scope,
                pb_context *ctx);
void pb_recheck_result_clear(pb_recheck_result *result, pb_context *ctx);

#endif
