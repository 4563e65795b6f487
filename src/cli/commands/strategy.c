#include "cli/command.h"
#include "cli/job.h"
#include "cli/reports/strategy_report.h"
#include "problem/planner.h"
#include "strategy/find.h"

enum { JSON_VERSION = 1 };

/* Output is held back until every case is solved, so that a failure prints none of it. */
typedef struct {
    pb_form_override override;
    pb_strategy_options options;
    uint64_t query; /* from 1, or 0 for all */
    size_t listed, most_queries;
    pb_text output;
    pb_json *json; /* inside the array of queries; NULL without --json */
} listing;

static void write_strategy(listing *l, const pb_strategy *strategy, const pb_case *solved,
                           size_t query)
{
    if (l->json) {
        pb_json_begin_object(l->json, NULL);
        pb_json_count(l->json, "case", solved->number, true);
        pb_json_count(l->json, "query", query + 1, true);
        pb_write_strategy_json(l->json, strategy);
        pb_json_end_object(l->json);
        return;
    }
    pb_text_add(&l->output, l->listed ? "\n" : "");
    if (pb_model_cases(strategy->run->program) != PB_ONE_CASE)
        pb_text_format(&l->output, "case %zu: ", solved->number);
    if (pb_engine_query_count(solved->route->engine) > 1)
        pb_text_format(&l->output, "query %zu: ", query + 1);
    pb_write_strategy(&l->output, strategy);
}

static bool list_case(void *data, const pb_case *solved, pb_context *ctx)
{
    listing *l = data;
    bool has_decisions = solved->route->run->exploration.chain.has_decisions, ok = true;
    size_t queries = has_decisions ? pb_engine_query_count(solved->route->engine) : 0;
    l->most_queries = PB_MAX(l->most_queries, queries);
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, &l->override);
    pb_strategy_options options = l->options;
    options.form = &form;
    for (size_t query = 0; ok && query < queries; query++) {
        if (l->query && l->query != query + 1)
            continue;
        pb_strategy strategy;
        ok = pb_find_strategy(&strategy, solved, query, options, ctx);
        if (ok)
            write_strategy(l, &strategy, solved, query);
        l->listed++;
        pb_strategy_clear(&strategy, ctx);
    }
    pb_form_clear(&form);
    return ok && !l->output.failed;
}

static bool check_listed(const listing *l, pb_context *ctx)
{
    if (!l->most_queries)
        return PB_FAIL(ctx, PB_NO_ANSWER,
                       "there is no strategy: on this input no query rests on a `choose` or an "
                       "`oppose` with two options");
    if (!l->listed)
        return PB_FAIL(ctx, PB_BAD_CALL, "--query takes a number of 1..%zu here", l->most_queries);
    return !l->options.filter || pb_filter_check_names(l->options.filter, ctx);
}

static bool list(listing *l, pb_job *job, bool as_json, pb_context *ctx)
{
    pb_json json = {0};
    if (as_json) {
        json = pb_json_document(&l->output, JSON_VERSION);
        pb_json_begin_array(&json, "queries");
        l->json = &json;
    }
    job->options.needs_chain = true;
    bool ok = pb_job_solve(job, list_case, l, ctx) && check_listed(l, ctx);
    if (as_json) {
        pb_json_end_array(&json);
        pb_json_end_object(&json);
    }
    l->json = NULL;
    return ok && pb_print(&l->output, ctx);
}

static pb_exit_status run_strategy(const pb_call *call, pb_context *ctx)
{
    const pb_options *options = &call->options;
    const char *condition = options->values[PB_OPTION_WHERE];
    pb_filter filter = {0};
    listing l = {.options = {.filter = condition ? &filter : NULL,
                             .merges = !pb_option_given(options, PB_OPTION_EACH)},
                 .output = pb_text_empty(ctx)};
    pb_job job = {0};
    if (pb_form_override_init(&l.override, options, ctx) &&
        pb_option_count(&l.query, options, PB_OPTION_QUERY, 1, UINT32_MAX, ctx) &&
        (!condition || pb_filter_init(&filter, "--where", condition, ctx)) &&
        pb_job_open(&job, call, ctx))
        list(&l, &job, pb_option_given(options, PB_OPTION_JSON), ctx);
    pb_job_close(&job, ctx);
    pb_filter_clear(&filter, ctx);
    pb_text_clear(&l.output);
    pb_form_override_clear(&l.override);
    return PB_EXIT_DONE;
}

const pb_command pb_strategy_command = {
    .name = "strategy",
    .operands = "PROBLEM [INPUT]",
    .summary = "list the best move at each decision, and what each option is worth",
    .description =
        "Lists every `choose` and `oppose` that some play can reach, in the model's variables.\n"
        "Neighbouring states with the same best moves share a row. Ties are exact, and the\n"
        "first of the tied moves is one that makes progress.\n",
    .examples = "probity strategy models/secretary.prob -i 100 --as decimal:4\n"
                "probity strategy models/pig.prob -i 100 --where 'banked == [0, 0]'\n",
    .least_operands = 1,
    .most_operands = 2,
    .options = PB_TAKES(INPUT) | PB_TAKES(WHERE) | PB_TAKES(QUERY) | PB_TAKES(EACH) | PB_TAKES(AS) |
               PB_TAKES(JSON) | PB_TAKES(UNCHECKED) | PB_TAKES_LIMITS,
    .run = run_strategy,
};
