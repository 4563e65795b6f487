/* The cross-check of a problem's answers to an input. */
#ifndef PB_CROSSCHECK_VERIFY_H
#define PB_CROSSCHECK_VERIFY_H

#include "crosscheck/case.h"
#include "problem/problem.h"

/* The general engine's budget as a second route: a fraction of a second, and counted in states and
 * steps so that whether it runs does not depend on the machine. */
enum { PB_SECOND_ROUTE_STATES = 200000, PB_SECOND_ROUTE_WORK = 100000000 };

typedef enum {
    PB_ONE_ROUTE, /* no dedicated solver was used */
    PB_ROUTES_AGREE,
    PB_ROUTES_DISAGREE,
    PB_ROUTES_SKIPPED, /* the input is past the second route's budget */
} pb_routes_status;

typedef struct {
    PB_VECTOR(pb_checked_case) cases;
    pb_routes_status routes;
    pb_text difference; /* between routes that disagree */
} pb_verification;

typedef struct {
    pb_solve_options solve;
    const fmpz *modulus;                    /* NULL for the problem's own */
    void (*on_case)(const pb_case *solved); /* may be NULL; called before the case is checked */
} pb_verify_options;

/* Checks every case, and holds a dedicated solver to the general engine where the input is small.
 * A disagreement is a result, not a failure. The verification must be cleared even on failure. */
bool pb_verify(pb_verification *verification, const pb_problem *problem, pb_input input,
               pb_verify_options options, pb_context *ctx);
void pb_verification_clear(pb_verification *verification, pb_context *ctx);

typedef struct {
    size_t answers;
    size_t disagreeing; /* answers with a leg that disagrees */
    size_t unconfirmed; /* answers with both legs unavailable */
    bool verified;
} pb_verify_summary;

pb_verify_summary pb_summarize_verification(const pb_verification *verification);

#endif
