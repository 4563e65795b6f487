/* An audit for a terminal, for programs and for a browser. */
#ifndef PB_CLI_REPORTS_AUDIT_REPORT_H
#define PB_CLI_REPORTS_AUDIT_REPORT_H

#include "audit/advice.h"

void pb_write_audit(pb_text *out, const pb_audit *audit);
void pb_write_audit_json(pb_text *out, const pb_audit *audit);

/* How every page starts, which is how an earlier one is told from somebody's own file. */
extern const char pb_audit_page_head[];

/* `command` is the solution's, or NULL. */
void pb_write_audit_html(pb_text *out, const pb_audit *audit, const char *problem,
                         char *const *command);
void pb_write_html_text(pb_text *out, const char *bytes, size_t count);

/* audit_table.c. A heading and a row for each method, as pb_text_table takes them. */
void pb_list_worst_errors(pb_text *cells, const pb_audit *audit);
void pb_list_median_errors(pb_text *cells, const pb_audit *audit, bool has_inputs);
void pb_list_culprits(pb_text *cells, const pb_audit *audit);

/* audit_source.c. The model's lines around the culprits, with those marked. */
void pb_write_annotated_source(pb_text *out, const pb_audit *audit);

/* audit_charts.c. The methods come in groups: the types, the variants, and the solution's. */
enum { PB_AUDIT_METHODS_IN_GROUP = 4 };

/* The worst error of each input against its telling size: a panel for each method of one group,
 * all on the same axes. */
typedef struct {
    const char *caption; /* HTML */
    pb_audit_method first, end;
    pb_measure measure;
    pb_figure limit; /* drawn in, unless it is infinite */
} pb_scatter;

void pb_draw_scatter(pb_text *out, const pb_audit *audit, const pb_scatter *chart);
void pb_draw_histogram(pb_text *out, const pb_audit *audit, pb_audit_method method);

#endif
