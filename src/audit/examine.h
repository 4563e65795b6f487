/* The audit of one input, within limits of its own. */
#ifndef PB_AUDIT_EXAMINE_H
#define PB_AUDIT_EXAMINE_H

#include "audit/audit.h"

/* Why an input that was not given has been passed over. */
typedef struct {
    pb_failure failure;
    char message[PB_MESSAGE_SIZE];
} pb_excuse;

/* Fills in the record from its input. A given input must succeed. Another may have no answer or be
 * beyond the budget: then `excuse` says so, and the record is of no use. `share` is how many are
 * being examined at once. */
bool pb_examine(pb_excuse *excuse, pb_record *record, const pb_audit_options *options,
                unsigned share, pb_context *ctx);

/* search.c. Climbs from the solution's worst inputs, and keeps each step that is worse. */
bool pb_search_for_worse(pb_audit *audit, const pb_generator *generator, pb_sample_cursor *seen,
                         const pb_audit_options *options, pb_context *ctx);

#endif
