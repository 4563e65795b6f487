/* The calls that may answer no: the cross-check, and the judging of an output. */
#include <string.h>

#include "api/handle.h"
#include "crosscheck/verify.h"
#include "judge/outputs/check.h"
#include "number/parse.h"

static void reject(probity *handle, pb_text *reason)
{
    if (!pb_failed(&handle->ctx))
        pb_api_set_message(handle, pb_text_string(reason));
    handle->rejected = true;
    pb_text_clear(reason);
}

static void conclude_verification(probity *handle, const pb_verification *verification)
{
    pb_verify_summary summary = pb_summarize_verification(verification);
    if (summary.verified)
        return;
    pb_text reason = pb_text_empty(&handle->ctx);
    if (verification->solver.message.length)
        pb_text_add(&reason, pb_text_string(&verification->solver.message));
    else if (verification->routes == PB_ROUTES_DISAGREE)
        pb_text_add(&reason, pb_text_string(&verification->difference));
    else
        pb_text_format(&reason,
                       "of %zu answers, %zu disagree and %zu have neither a residue nor a float",
                       summary.answers, summary.disagreeing, summary.unconfirmed);
    reject(handle, &reason);
}

probity_status probity_verify(probity *handle)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    if (pb_api_ready(handle)) {
        pb_verification verification;
        if (pb_verify(&verification, handle->problem, pb_api_input(handle),
                      (pb_verify_options){.solve = handle->options}, &handle->ctx))
            conclude_verification(handle, &verification);
        pb_verification_clear(&verification, &handle->ctx);
    }
    return pb_api_leave(handle);
}

typedef struct {
    pb_judge *judge;
    pb_form_override override;
} judging;

static bool read_override(pb_form_override *override, const char *form, const char *tolerance,
                          pb_context *ctx)
{
    override->sets_format = form != NULL;
    override->sets_tolerance = tolerance != NULL;
    pb_form *own = &override->form;
    if (form && !pb_form_parse(own, form, ctx))
        return false;
    if (!tolerance)
        return true;
    if (!pb_parse_number(own->absolute, tolerance, strlen(tolerance), ctx) ||
        fmpq_sgn(own->absolute) < 0) {
        pb_recover(ctx, PB_BAD_INPUT);
        return PB_FAIL(ctx, PB_BAD_CALL, "a tolerance is a number of 0 or more, not '%.60s'",
                       tolerance);
    }
    if (fmpq_cmp_ui(own->absolute, 1) >= 0)
        return PB_FAIL(ctx, PB_BAD_CALL,
                       "the tolerance must be below 1, not '%.60s': " PB_LOOSE_TOLERANCE,
                       tolerance);
    fmpq_set(own->relative, own->absolute);
    own->has_absolute = own->has_relative = true;
    return true;
}

static bool judge_case(void *data, const pb_case *solved, pb_context *ctx)
{
    const judging *j = data;
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, &j->override);
    bool ok = pb_judge_case(j->judge, solved->printout, &form, ctx);
    pb_form_clear(&form);
    return ok;
}

static void judge_output(probity *handle, judging *j, const char *output)
{
    pb_context *ctx = &handle->ctx;
    j->judge = pb_judge_new(pb_origin_memory(output, strlen(output)), (pb_judge_options){0}, ctx);
    if (!j->judge)
        return;
    pb_verdict verdict;
    if (pb_api_solve(handle, &j->override, judge_case, j) &&
        pb_judge_finish(&verdict, j->judge, ctx) && verdict.kind != PB_VERDICT_ACCEPTED) {
        pb_text reason = pb_text_empty(ctx);
        pb_verdict_describe(&reason, &verdict);
        reject(handle, &reason);
    }
    pb_judge_free(j->judge, ctx);
}

probity_status probity_check(probity *handle, const char *output, const char *form,
                             const char *tolerance)
{
    if (!pb_api_enter(handle))
        return PROBITY_BAD_CALL;
    judging j = {0};
    pb_form_init(&j.override.form);
    if (pb_api_given(output, "output", &handle->ctx) &&
        read_override(&j.override, form, tolerance, &handle->ctx) && pb_api_ready(handle))
        judge_output(handle, &j, output);
    pb_form_clear(&j.override.form);
    return pb_api_leave(handle);
}
