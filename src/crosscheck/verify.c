#include "crosscheck/verify.h"

typedef struct {
    pb_verification *verification;
    pb_verify_options options;
    size_t compared; /* cases */
} verifier;

static bool check_case(void *data, const pb_case *solved, pb_context *ctx)
{
    const verifier *run = data;
    pb_verification *verification = run->verification;
    if (run->options.on_case)
        run->options.on_case(solved);
    if (!PB_RESERVE(verification->cases, 1, ctx))
        return false;
    const fmpz *modulus = run->options.modulus;
    return pb_check_case(&verification->cases.items[verification->cases.count++], solved->printout,
                         modulus ? modulus : solved->printout->form.modulus, ctx);
}

static bool compare_case(void *data, const pb_case *solved, pb_context *ctx)
{
    verifier *run = data;
    pb_verification *verification = run->verification;
    size_t index = run->compared++;
    if (verification->difference.length > 0 || index >= verification->cases.count)
        return true;
    return pb_compare_routes(&verification->difference, &verification->cases.items[index],
                             solved->printout, ctx);
}

static bool take_second_route(verifier *run, const pb_problem *problem, pb_input input,
                              pb_context *ctx)
{
    pb_verification *verification = run->verification;
    pb_text *difference = &verification->difference;
    pb_solve_options options = run->options.solve;
    options.general_engine = true;
    pb_context budget;
    pb_context_init_within(&budget, ctx, PB_SECOND_ROUTE_STATES, PB_SECOND_ROUTE_WORK);
    bool solved = pb_problem_solve(problem, input, options, compare_case, run, &budget);
    bool skipped = !solved && pb_is_limit(budget.failure);
    if (difference->length == 0 && !solved && !skipped)
        pb_text_format(difference, "the general engine fails: %s", budget.message);
    if (difference->length == 0 && solved && run->compared != verification->cases.count)
        pb_text_format(difference, "the number of cases is %zu by one route and %zu by the other",
                       verification->cases.count, run->compared);
    pb_context_clear(&budget);

    verification->routes = difference->length > 0 ? PB_ROUTES_DISAGREE
                           : skipped              ? PB_ROUTES_SKIPPED
                                                  : PB_ROUTES_AGREE;
    /* The caller's deadline is a failure, where the second route's own budget is not. */
    return pb_spend(ctx, 0);
}

bool pb_verify(pb_verification *verification, const pb_problem *problem, pb_input input,
               pb_verify_options options, pb_context *ctx)
{
    *verification = (pb_verification){.difference = pb_text_empty(ctx)};
    verifier run = {.verification = verification, .options = options};
    if (!pb_problem_solve(problem, input, options.solve, check_case, &run, ctx))
        return false;
    if (options.solve.general_engine || !pb_problem_has_solver(problem))
        return true;
    return take_second_route(&run, problem, input, ctx);
}

void pb_verification_clear(pb_verification *verification, pb_context *ctx)
{
    for (size_t i = 0; i < verification->cases.count; i++)
        pb_checked_case_clear(&verification->cases.items[i], ctx);
    pb_free(verification->cases.items, ctx);
    pb_text_clear(&verification->difference);
}

pb_verify_summary pb_summarize_verification(const pb_verification *verification)
{
    pb_verify_summary verdict = {0};
    for (size_t i = 0; i < verification->cases.count; i++) {
        const pb_checked_case *checked = &verification->cases.items[i];
        for (size_t k = 0; k < checked->answers.count; k++) {
            const pb_legs *legs = &checked->answers.items[k].legs;
            verdict.answers++;
            verdict.disagreeing += pb_legs_disagree(legs);
            verdict.unconfirmed += !pb_legs_disagree(legs) && !pb_legs_verify(legs);
        }
    }
    verdict.verified = verdict.disagreeing == 0 && verdict.unconfirmed == 0 &&
                       verification->routes != PB_ROUTES_DISAGREE;
    return verdict;
}
