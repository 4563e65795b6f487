#include <string.h>
#include <sys/stat.h>

#include "base/file_writer.h"
#include "cli/command.h"
#include "cli/job.h"
#include "cli/reports/audit_report.h"
#include "cli/sampling.h"

enum { DEFAULT_INPUTS = 100, DEFAULT_SEARCH_SECONDS = 2, DEFAULT_BUDGET = 100000000 };

/* A residue has no tolerance, so to give one is to ask about decimals. */
static void choose_form(pb_form *form, const pb_form *own, const void *data)
{
    const pb_form_override *override = data;
    pb_form_override_apply(form, own, override);
    if (form->kind == PB_FORM_RESIDUE && override->sets_tolerance) {
        form->kind = PB_FORM_DECIMAL;
        form->digits = PB_DEFAULT_DIGITS;
    }
}

static bool open_solution(pb_audit_options *options, const pb_call *call, pb_context *ctx)
{
    if (!call->program)
        return pb_sampling_refuse_options(call, PB_TAKES_RUNNING | PB_TAKES(SEARCH), ctx);
    pb_solution_options running;
    if (pb_option_duration(&options->search_seconds, &call->options, PB_OPTION_SEARCH, ctx) &&
        pb_sampling_read_solution(&running, call, ctx))
        options->solution = pb_solution_open(&running, ctx);
    return options->solution;
}

/* A page that cannot be written should be refused before the work, not after it. */
static bool check_page(const pb_options *options, pb_context *ctx)
{
    const char *path = options->values[PB_OPTION_HTML];
    if (!path)
        return true;
    if (!*path || strcmp(path, "-") == 0)
        return pb_refuse_option(options, PB_OPTION_HTML, "the name of a file", ctx);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return true; /* closing it would end its reader */
    pb_file_writer writer;
    if (!pb_file_create(&writer, path, ctx))
        return false;
    pb_file_discard(&writer);
    return true;
}

static bool write_page(const pb_audit *audit, const pb_call *call, pb_context *ctx)
{
    const char *path = call->options.values[PB_OPTION_HTML];
    if (!path)
        return true;
    pb_text page = pb_text_empty(ctx);
    pb_write_audit_html(&page, audit, pb_call_operand(call, 0), call->program);
    bool ok = !page.failed && pb_write_file(path, page.bytes, page.length, ctx);
    pb_text_clear(&page);
    return ok;
}

static bool report(const pb_audit *audit, const pb_call *call, pb_context *ctx)
{
    pb_text text = pb_text_empty(ctx);
    if (pb_option_given(&call->options, PB_OPTION_JSON))
        pb_write_audit_json(&text, audit);
    else
        pb_write_audit(&text, audit);
    bool ok = pb_print(&text, ctx);
    pb_text_clear(&text);
    return ok;
}

static pb_exit_status run_audit(const pb_call *call, pb_context *ctx)
{
    pb_form_override override;
    pb_audit_options options = {
        .choose_form = choose_form,
        .form_data = &override,
        .effort = pb_sampling_effort(call, UINT64_MAX, DEFAULT_BUDGET, ctx),
        .on_rejection = pb_relax_timeout,
        .search_seconds = DEFAULT_SEARCH_SECONDS,
    };
    pb_job job = {0};
    pb_sampling_given given = {0};
    pb_audit audit = {0};
    bool ok = pb_form_override_init(&override, &call->options, ctx) &&
              open_solution(&options, call, ctx) && pb_job_open_problem(&job, call, ctx) &&
              pb_sampling_read_options(&options.generating, call, DEFAULT_INPUTS, ctx) &&
              pb_sampling_read_given(&given, call, ctx) && check_page(&call->options, ctx) &&
              pb_job_admit_solver_for(&job, &override, given.items, given.count,
                                      &options.generating, ctx);
    options.problem = job.problem;
    options.solving = job.options;
    options.given = given.items;
    options.given_count = given.count;
    options.generating.small_first = options.solution;
    ok = ok && pb_run_audit(&audit, &options, ctx) && write_page(&audit, call, ctx) &&
         report(&audit, call, ctx) && !audit.rejected;
    pb_audit_clear(&audit, ctx);
    pb_sampling_given_clear(&given, ctx);
    pb_job_close(&job, ctx);
    if (options.solution)
        pb_solution_close(options.solution, ctx);
    pb_form_override_clear(&override);
    return ok ? PB_EXIT_DONE : PB_EXIT_VERDICT_NO;
}

const pb_command pb_audit_command = {
    .name = "audit",
    .operands = "PROBLEM [INPUT...] [-- COMMAND...]",
    .summary = "measure floating-point error: of each float type, or of a solution",
    .description =
        "Works the problem as an ordinary program would, in binary32, binary64, x87 extended\n"
        "and binary128 and by the usual shortcuts, and measures each answer from its true value.\n"
        "The worst error of a solver or an output block is traced to its lines.\n"
        "With a COMMAND it measures that instead, searches for worse inputs, and exits with 1\n"
        "if an output is rejected. Without inputs it generates 100, and replaces those that take\n"
        "over 1e8 steps, or --max-work, with smaller ones. Then each size climbs for a few\n"
        "seconds, and the verdict says how far.\n",
    .examples = "probity audit duel --html duel.html\n"
                "probity audit dice.prob tests/*.in --as decimal:6\n"
                "probity audit duel --set hp1=1..100 --set hp2=1..100 -- ./solution\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .runs_program = true,
    .options = PB_TAKES(INPUT) | PB_TAKES_SAMPLING | PB_TAKES_RUNNING | PB_TAKES(SEARCH) |
               PB_TAKES(AS) | PB_TAKES_TOLERANCES | PB_TAKES(ULPS) | PB_TAKES(JSON) |
               PB_TAKES(HTML) | PB_TAKES(FORCE) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_audit,
};
