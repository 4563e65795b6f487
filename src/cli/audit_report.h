/* An audit for a terminal, for programs and for a browser. */
#ifndef PB_CLI_AUDIT_REPORT_H
#define PB_CLI_AUDIT_REPORT_H

#include "audit/advice.h"

void pb_write_audit(pb_text *out, const pb_audit *audit);
void pb_write_audit_json(pb_text *out, const pb_audit *audit);

/* audit_table.c. A heading and a row for each way, as pb_text_table takes them. */
void pb_list_worst_errors(pb_text *cells, const pb_audit *audit);
void pb_list_median_errors(pb_text *cells, const pb_audit *audit);

#endif
