/* Every form of an answer, as a manifest lists them. */
#ifndef PB_CLI_REPORTS_FORMS_H
#define PB_CLI_REPORTS_FORMS_H

#include "base/json.h"
#include "problem/problem.h"

enum { PB_FORM_WORK = 100000000, PB_LISTED_DIGITS = 30, PB_LISTED_FORMS = 4 };

/* What each form has cost for one input so far. All zeros is the start. */
typedef struct {
    uint64_t work[PB_LISTED_FORMS];
} pb_forms_costs;

/* Adds an object for each answer of the case to an open array. A form other than `own` is null if
 * it does not exist, or past PB_FORM_WORK. None of this counts as the context's work. */
bool pb_forms_list(pb_json *json, pb_forms_costs *costs, const pb_case *solved, const pb_form *own,
                   pb_context *ctx);

#endif
