/* The cross-check of a problem's answers to an input. */
#ifndef PB_CROSSCHECK_VERIFY_H
#define PB_CROSSCHECK_VERIFY_H

#include "crosscheck/case.h"
#include "crosscheck/solver/comparison.h"

typedef enum {
    PB_ONE_ROUTE, /* the general engine gave the answers */
    PB_ROUTES_AGREE,
    PB_ROUTES_DISAGREE,
    PB_ROUTES_SKIPPED, /* the input is past the second route's budget */
} pb_routes_status;

typedef struct {
    PB_VECTOR(pb_checked_case) cases;
    pb_routes_status routes;
    pb_text difference; /* between routes that disagree */
    bool is_endless;    /* some case has no whole chain */
    bool is_reduced;    /* some case */
    bool uses_solver;
    pb_solver_comparison solver; /* if it is wrong, there are no cases */
} pb_verification;

typedef struct {
    pb_solve_options solve;
    const fmpz *modulus;                    /* NULL for the problem's own */
    void (*on_case)(const pb_case *solved); /* may be NULL; called before the case is checked */
    bool is_unhurried;                      /* a solver's fractions have the call's limits */
    bool needs_process; /* so has its process on the input, and must not pass them */
} pb_verify_options;

/* Checks every case, and holds a built-in to the general engine where the input is small, and a
 * solver to its process.
 * A disagreement is a result, not a failure. The verification must be cleared even on failure. */
bool pb_verify(pb_verification *verification, const pb_problem *problem, pb_input input,
               pb_verify_options options, pb_context *ctx);
void pb_verification_clear(pb_verification *verification, pb_context *ctx);

typedef struct {
    size_t answers;
    size_t disagreeing; /* answers with a comparison that disagrees */
    size_t unconfirmed; /* answers with both comparisons unavailable */
    size_t without_exact;
    bool verified;
} pb_verify_summary;

pb_verify_summary pb_summarize_verification(const pb_verification *verification);

#endif
