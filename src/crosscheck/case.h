/* The cross-check of one case's output. */
#ifndef PB_CROSSCHECK_CASE_H
#define PB_CROSSCHECK_CASE_H

#include "crosscheck/comparison.h"
#include "number/printout.h"

typedef struct {
    size_t offset; /* where in the text it stands */
    pb_crosscheck check;
} pb_checked_answer;

/* Outlives the printout that it was made from. */
typedef struct {
    pb_text text;
    PB_VECTOR(pb_checked_answer) answers;
    double claimed;
} pb_checked_case;

/* What is left for the runs that may be done without, over all cases. 0 once one is refused. */
typedef struct {
    uint64_t exact, enclosure, long_residue;
} pb_check_budget;

/* Runs every answer in the three arithmetics and judges it. A run that reaches a limit is a
 * failure, unless there is a `budget` for it. If the states never run out, an answer may have only
 * a float and an enclosure. The case must be cleared even if this fails. */
bool pb_check_case(pb_checked_case *checked, const pb_printout *printout, const fmpz_t modulus,
                   pb_check_budget *budget, bool is_endless, pb_context *ctx);
void pb_checked_case_clear(pb_checked_case *checked, pb_context *ctx);

/* Holds another route's printout of the same case to the text and the exact answers. Appends the
 * first difference to `difference`, and nothing if there is none. */
bool pb_compare_routes(pb_text *difference, const pb_checked_case *checked,
                       const pb_printout *other, pb_context *ctx);

#endif
