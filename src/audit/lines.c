/* Runs binary64's worst answer again with a trace, to find the lines that its error comes from. */
#include "audit/examine.h"
#include "audit/methods.h"
#include "problem/planner.h"

enum {
    TRIED_INPUTS = 4, /* the trace of a worse one may not fit in memory */
    FIRST_BITS = 192,
    LAST_BITS = 1 << 14,
    HARMLESS_ULPS = 2,
};

typedef struct {
    pb_blame *blame;
    pb_answer_place place;
} request;

static bool trace_at(const request *r, const pb_case *solved, pb_trace trace, pb_context *ctx)
{
    pb_formula *formula = solved->printout->formula;
    pb_term term = solved->printout->answers.items[r->place.number - 1].term;
    pb_arithmetic a;
    const pb_traced *answer =
        pb_trace_open(&a, &trace, ctx) ? pb_formula_value(formula, term, &a, ctx) : NULL;
    bool ok = answer && !pb_failed(ctx) &&
              pb_blame_answer(r->blame, &trace, answer, solved->route->run->program, ctx);
    pb_formula_forget(formula, &a, ctx);
    pb_arithmetic_clear(&a, ctx);
    pb_trace_clear(&trace, ctx);
    return ok;
}

static bool trace_case(void *data, const pb_case *solved, pb_context *ctx)
{
    const request *r = data;
    if (solved->number != r->place.case_number)
        return true;
    pb_method_run runs[PB_FLOAT_METHODS];
    bool ok = pb_run_methods(runs, solved->route->engine, ctx);
    for (slong bits = FIRST_BITS; ok && !r->blame->count && bits <= LAST_BITS; bits *= 4)
        ok = trace_at(r, solved, (pb_trace){bits, .quantities = runs[PB_IN_BINARY64].quantities},
                      ctx);
    pb_method_runs_clear(runs, ctx);
    return ok;
}

static bool is_worth_tracing(const pb_trial *trial)
{
    return trial->place.is_computed &&
           (trial->counts.failed ||
            trial->worst.of[PB_ULPS] > pb_figure_of_fraction(&(fmpq){HARMLESS_ULPS, 1}));
}

/* Otherwise it is all the chain's, which has no lines. */
static bool blames_code(const pb_blame *blame)
{
    for (size_t i = 0; i < blame->count; i++)
        if (blame->culprits[i].cause != PB_CAUSE_QUERY && blame->culprits[i].share > 0.25)
            return true;
    return blame->count && blame->culprits[0].cause != PB_CAUSE_QUERY;
}

bool pb_find_lines(pb_audit *audit, const pb_audit_options *options, pb_context *ctx)
{
    const pb_record *worst[TRIED_INPUTS];
    size_t count = pb_find_worst_inputs(worst, TRIED_INPUTS, audit, PB_IN_BINARY64);
    for (size_t i = 0; i < count && is_worth_tracing(worst[i]->trials + PB_IN_BINARY64); i++) {
        request r = {&audit->blame, worst[i]->trials[PB_IN_BINARY64].place};
        pb_context side;
        pb_context_init_within(&side, ctx, UINT64_MAX, UINT64_MAX);
        bool ok = pb_problem_solve(options->problem, pb_sample_input(&worst[i]->sample),
                                   pb_audit_solving(options), trace_case, &r, &side);
        pb_failure failure = side.failure;
        if (!ok && (!pb_is_limit(failure) || failure >= PB_LIMIT_TIME))
            pb_record_failure(ctx, failure, "%s", side.message);
        pb_context_clear(&side);
        audit->is_untraced = !ok || !audit->blame.count;
        audit->blamed = !audit->is_untraced && blames_code(&audit->blame) ? worst[i] : NULL;
        if (ok || pb_failed(ctx))
            break;
    }
    return !pb_failed(ctx);
}
