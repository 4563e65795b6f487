#include "base/json.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/reports/chart.h"

enum { JSON_VERSION = 1 };

/* Output is held back until every case is solved, so that a failure prints none of it. */
typedef struct {
    pb_form_override override;
    pb_text output;
    pb_json *json; /* inside the array of answers; NULL without --json */
    bool plots;
    size_t charts;
} solution;

static bool list_answers(pb_json *json, const pb_case *solved, const pb_form *form, pb_context *ctx)
{
    pb_text value = pb_text_empty(ctx);
    bool ok = true;
    for (size_t i = 0; ok && i < solved->printout->answers.count; i++) {
        pb_text_truncate(&value, 0);
        ok = pb_printout_write_answer(&value, solved->printout, i, form, ctx);
        pb_json_begin_object(json, NULL);
        pb_json_integer(json, "case", (int64_t)solved->number);
        pb_json_string(json, "value", pb_text_string(&value));
        pb_json_end_object(json);
    }
    pb_text_clear(&value);
    return ok;
}

static bool write_case(void *data, const pb_case *solved, pb_context *ctx)
{
    solution *so_far = data;
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, &so_far->override);
    bool ok = so_far->plots ? pb_printout_chart(&so_far->output, &so_far->charts, solved->printout,
                                                &form, ctx)
                            : pb_printout_write(&so_far->output, solved->printout, &form, ctx);
    ok = ok && (!so_far->json || list_answers(so_far->json, solved, &form, ctx));
    pb_form_clear(&form);
    return ok;
}

static bool print_json(solution *result, const pb_job *job, pb_context *ctx)
{
    pb_text document = pb_text_empty(ctx);
    pb_json json = pb_json_document(&document, JSON_VERSION);
    pb_json_begin_array(&json, "answers");
    result->json = &json;
    bool ok = pb_job_solve(job, write_case, result, ctx);
    result->json = NULL;
    pb_json_end_array(&json);
    pb_json_text(&json, "output", &result->output);
    pb_json_end_object(&json);
    ok = ok && pb_print(&document, ctx);
    pb_text_clear(&document);
    return ok;
}

static bool print_plain(solution *result, const pb_job *job, pb_context *ctx)
{
    if (!pb_job_solve(job, write_case, result, ctx))
        return false;
    if (result->plots && result->charts == 0)
        pb_print_note("note: the output has no list or table of answers for --plot to draw");
    return pb_print(&result->output, ctx);
}

static pb_exit_status run_solve(const pb_call *call, pb_context *ctx)
{
    solution result = {.output = pb_text_empty(ctx),
                       .plots = pb_option_given(&call->options, PB_OPTION_PLOT)};
    bool as_json = pb_option_given(&call->options, PB_OPTION_JSON);
    pb_job job = {0};
    if (pb_form_override_init(&result.override, &call->options, ctx) &&
        (!result.plots || !as_json ||
         PB_FAIL(ctx, PB_BAD_CALL, "give --plot or --json, not both")) &&
        pb_job_open(&job, call, ctx) && pb_job_admit_solver(&job, &result.override, ctx)) {
        if (as_json)
            print_json(&result, &job, ctx);
        else
            print_plain(&result, &job, ctx);
    }
    pb_job_close(&job, ctx);
    pb_text_clear(&result.output);
    pb_form_override_clear(&result.override);
    return PB_EXIT_DONE;
}

const pb_command pb_solve_command = {
    .name = "solve",
    .operands = "PROBLEM [INPUT]",
    .summary = "print the answers as the problem's judge wants them",
    .description =
        "Prints the answers in the problem's own format, or in the one that --as names.\n"
        "Decimals are correctly rounded, and get more places where a tolerance needs "
        "them.\n",
    .examples = "probity solve duel -i \"1 2 1 2\" --as fraction\n"
                "probity solve race -i \"100 1 1 10 10\" --as mod:1000000007\n"
                "probity solve frenzy board.in --as decimal:30 --json\n",
    .least_operands = 1,
    .most_operands = 2,
    .options = PB_TAKES(INPUT) | PB_TAKES(AS) | PB_TAKES_TOLERANCES | PB_TAKES(JSON) |
               PB_TAKES(PLOT) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_solve,
};
