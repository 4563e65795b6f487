/* An audit for a terminal, for programs and for a browser. */
#ifndef PB_CLI_REPORTS_AUDIT_REPORT_H
#define PB_CLI_REPORTS_AUDIT_REPORT_H

#include "audit/advice.h"

void pb_write_audit(pb_text *out, const pb_audit *audit);
void pb_write_audit_json(pb_text *out, const pb_audit *audit);

/* `command` is the solution's, or NULL. */
void pb_write_audit_html(pb_text *out, const pb_audit *audit, const char *problem,
                         char *const *command);
void pb_write_html_text(pb_text *out, const char *bytes, size_t count);

/* audit_table.c. A heading and a row for each way, as pb_text_table takes them. */
void pb_list_worst_errors(pb_text *cells, const pb_audit *audit);
void pb_list_median_errors(pb_text *cells, const pb_audit *audit, bool has_inputs);

/* audit_charts.c. The ways come in groups: the types, the variants, and the solution's. */
enum { PB_WAYS_IN_GROUP = 4 };

/* The worst error of each input against its size, for the ways of one group. */
typedef struct {
    const char *caption; /* HTML */
    pb_way first, end;
    pb_measure measure;
    pb_figure limit; /* drawn in, unless it is infinite */
} pb_scatter;

void pb_draw_scatter(pb_text *out, const pb_audit *audit, const pb_scatter *chart);
void pb_draw_histogram(pb_text *out, const pb_audit *audit, pb_way way);

#endif
