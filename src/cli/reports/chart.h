/* A printout's lists and tables as bar charts for a terminal. */
#ifndef PB_CLI_REPORTS_CHART_H
#define PB_CLI_REPORTS_CHART_H

#include "number/printout.h"

/* Appends the printout in `form` with bars beside its tables, and its lists turned into tables.
 * Adds their number to `charts`. */
bool pb_printout_chart(pb_text *out, size_t *charts, const pb_printout *printout,
                       const pb_form *form, pb_context *ctx);

#endif
