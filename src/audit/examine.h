/* The audit of one input, within limits of its own. */
#ifndef PB_AUDIT_EXAMINE_H
#define PB_AUDIT_EXAMINE_H

#include "audit/audit.h"

pb_solve_options pb_audit_solving(const pb_audit_options *options);

/* Fills in the record from its input. After a failure the record is of no use. */
bool pb_examine(pb_record *record, const pb_audit_options *options, pb_context *side);

/* Adds the record to the audit, or frees it. */
bool pb_keep_record(pb_audit *audit, pb_record *record, const pb_audit_options *options,
                    pb_context *ctx);

/* cases.c. For a record that has its trials. */
bool pb_survey_cases(pb_record *record, const pb_audit_options *options, pb_context *ctx);

/* lines.c. Sets the audit's blame, where binary64's worst error comes from the model's code. */
bool pb_find_lines(pb_audit *audit, const pb_audit_options *options, pb_context *ctx);

/* search.c. Climbs from the solution's worst inputs, and keeps each step that is worse. */
bool pb_search_for_worse(pb_audit *audit, const pb_generator *generator, pb_keys *seen,
                         const pb_audit_options *options, pb_context *ctx);

#endif
