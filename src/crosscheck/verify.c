#include "crosscheck/verify.h"

#include "problem/planner.h"

/* For a solver: its fractions, and each of the runs that stand in for them. */
static const uint64_t EXACT_WORK = 500000000, STAND_IN_WORK = 4000000000;

typedef struct {
    pb_verification *verification;
    pb_verify_options options;
    size_t compared; /* cases */
    pb_check_budget budget;
} verifier;

static bool check_case(void *data, const pb_case *solved, pb_context *ctx)
{
    verifier *run = data;
    pb_verification *verification = run->verification;
    verification->is_reduced |= pb_is_reduced(solved->route);
    if (run->options.on_case)
        run->options.on_case(solved);
    if (!PB_RESERVE(verification->cases, 1, ctx))
        return false;
    const fmpz *modulus = run->options.modulus;
    verification->is_endless |= solved->route->endless != NULL;
    return pb_check_case(&verification->cases.items[verification->cases.count++], solved->printout,
                         modulus ? modulus : solved->printout->form.modulus,
                         verification->uses_solver ? &run->budget : NULL,
                         solved->route->endless != NULL, ctx);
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
    options.needs_chain = true;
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

/* The input is one of those compared, so that is the second route. */
static bool verify_solver(verifier *run, const pb_problem *problem, pb_input input, pb_context *ctx)
{
    pb_verification *verification = run->verification;
    const pb_solver_comparison *solver = &verification->solver;
    pb_solve_options options = run->options.solve;
    options.route = PB_ROUTE_SOLVER;
    verification->uses_solver = true;
    if (solver->status != PB_SOLVER_NOT_COMPARED)
        verification->routes = solver->given.solved ? PB_ROUTES_AGREE : PB_ROUTES_SKIPPED;
    if (solver->status == PB_SOLVER_DIFFERS || solver->status == PB_SOLVER_DOUBTED) {
        verification->routes = PB_ROUTES_DISAGREE;
        pb_text_add(&verification->difference, pb_text_string(&solver->difference));
        return !pb_failed(ctx);
    }
    if (solver->status == PB_SOLVER_UNTESTED)
        return PB_FAIL(ctx, PB_LIMIT_SIZE, "%s", pb_text_string(&solver->message));
    run->budget = (pb_check_budget){run->options.is_unhurried ? UINT64_MAX : EXACT_WORK,
                                    STAND_IN_WORK, STAND_IN_WORK};
    return pb_problem_solve(problem, input, options, check_case, run, ctx);
}

bool pb_verify(pb_verification *verification, const pb_problem *problem, pb_input input,
               pb_verify_options options, pb_context *ctx)
{
    *verification = (pb_verification){.difference = pb_text_empty(ctx)};
    verifier run = {.verification = verification, .options = options};
    pb_solver_plan plan = {&input, 1, .is_thorough = true, .is_given_whole = options.needs_process};
    if (!pb_compare_solver(&verification->solver, problem, options.solve, plan, ctx))
        return false;
    if (verification->solver.status != PB_SOLVER_NOT_COMPARED ||
        options.solve.route == PB_ROUTE_SOLVER)
        return verify_solver(&run, problem, input, ctx);
    if (!pb_problem_solve(problem, input, options.solve, check_case, &run, ctx))
        return false;
    return !(verification->is_reduced || pb_problem_has_second_route(problem, options.solve)) ||
           take_second_route(&run, problem, input, ctx);
}

void pb_verification_clear(pb_verification *verification, pb_context *ctx)
{
    for (size_t i = 0; i < verification->cases.count; i++)
        pb_checked_case_clear(&verification->cases.items[i], ctx);
    pb_free(verification->cases.items, ctx);
    pb_text_clear(&verification->difference);
    pb_solver_comparison_clear(&verification->solver, ctx);
}

pb_verify_summary pb_summarize_verification(const pb_verification *verification)
{
    pb_verify_summary verdict = {0};
    for (size_t i = 0; i < verification->cases.count; i++) {
        const pb_checked_case *checked = &verification->cases.items[i];
        for (size_t k = 0; k < checked->answers.count; k++) {
            const pb_crosscheck *check = &checked->answers.items[k].check;
            verdict.answers++;
            verdict.without_exact += check->lacks_exact;
            verdict.disagreeing += pb_crosscheck_disagree(check);
            verdict.unconfirmed += !pb_crosscheck_disagree(check) && !pb_crosscheck_verify(check);
        }
    }
    verdict.verified = verdict.disagreeing == 0 && verdict.unconfirmed == 0 &&
                       verification->routes != PB_ROUTES_DISAGREE;
    return verdict;
}
