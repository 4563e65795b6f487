/* The cross-check of one case's output. */
#ifndef PB_CROSSCHECK_CASE_H
#define PB_CROSSCHECK_CASE_H

#include "crosscheck/legs.h"
#include "number/printout.h"

typedef struct {
    size_t offset; /* where in the text it stands */
    pb_legs legs;
} pb_checked_answer;

/* Outlives the printout that it was made from. */
typedef struct {
    pb_text text;
    PB_VECTOR(pb_checked_answer) answers;
    double claimed;
} pb_checked_case;

/* Runs every answer in the three arithmetics and judges it. A run that reaches a limit is a
 * failure, not an unavailable leg. The case must be cleared even if this fails. */
bool pb_check_case(pb_checked_case *checked, const pb_printout *printout, const fmpz_t modulus,
                   pb_context *ctx);
void pb_checked_case_clear(pb_checked_case *checked, pb_context *ctx);

/* Holds another route's printout of the same case to the text and the exact answers. Appends the
 * first difference to `difference`, and nothing if there is none. */
bool pb_compare_routes(pb_text *difference, const pb_checked_case *checked,
                       const pb_printout *other, pb_context *ctx);

#endif
