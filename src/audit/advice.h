/* What an audit means, in plain words. */
#ifndef PB_AUDIT_ADVICE_H
#define PB_AUDIT_ADVICE_H

#include "audit/audit.h"

/* The tightest tolerance to ask of a double solution, for PB_ABSOLUTE, PB_RELATIVE or PB_EITHER:
 * a power of ten with room for another order of operations. Infinite if none below 1 will do. */
pb_figure pb_safe_tolerance(const pb_audit *audit, pb_measure measure);

/* "200 generated inputs, 200 answers; " and the rule. */
void pb_describe_audit(pb_text *out, const pb_audit *audit);

/* Appends a piece of the model, abridged to fit a table. */
void pb_quote_code(pb_text *out, const pb_audit *audit, pb_span span);

/* For an audit that has a blamed input: the answer, its two values and its input. */
void pb_describe_blame(pb_text *out, const pb_audit *audit);

/* Appends paragraphs of one line each. */
void pb_advise(pb_text *out, const pb_audit *audit);

#endif
