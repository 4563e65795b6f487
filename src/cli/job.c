#include "cli/job.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/stream.h"
#include "cli/command.h"
#include "cli/process.h"
#include "crosscheck/solver/comparison.h"

static bool read_solve_options(pb_solve_options *solving, const pb_options *options,
                               pb_context *ctx)
{
    const char *engine = options->values[PB_OPTION_ENGINE];
    solving->unchecked = pb_option_given(options, PB_OPTION_UNCHECKED);
    bool is_reduced = engine && strcmp(engine, "reduced") == 0;
    bool is_plain = pb_option_given(options, PB_OPTION_NO_REDUCTIONS);
    solving->reduces = is_plain     ? PB_REDUCE_NEVER
                       : is_reduced ? PB_REDUCE_ALWAYS
                                    : PB_REDUCE_IF_CHEAPER;
    solving->route = !engine                                        ? PB_ROUTE_AUTO
                     : is_reduced || strcmp(engine, "general") == 0 ? PB_ROUTE_GENERAL
                     : strcmp(engine, "solver") == 0                ? PB_ROUTE_SOLVER
                                                                    : PB_ROUTE_AUTO;
    if (is_reduced && is_plain)
        return PB_FAIL(ctx, PB_BAD_CALL, "--engine reduced and --no-reductions exclude each other");
    return !engine || solving->route != PB_ROUTE_AUTO || strcmp(engine, "auto") == 0 ||
           pb_refuse_option(options, PB_OPTION_ENGINE, "general, reduced, solver or auto", ctx);
}

bool pb_job_read_input(pb_job *job, const pb_call *call, const char *path, pb_context *ctx)
{
    const char *inline_text = call->options.values[PB_OPTION_INPUT];
    if (path && inline_text)
        return PB_FAIL(ctx, PB_BAD_CALL, "there are two inputs, -i and %s; give one",
                       pb_quote(path).text);
    if (inline_text || (!path && !pb_problem_reads_input(job->problem))) {
        pb_text_add(&job->input, inline_text ? inline_text : "");
        return !job->input.failed;
    }
    if (!path && isatty(STDIN_FILENO))
        pb_print_note("type the input, and end it with Ctrl-D");
    path = path ? path : "-";
    job->input_name = pb_file_name(path);
    return pb_read_file(&job->input, path, ctx);
}

static bool is_named_like_model(const char *path)
{
    const char *extension = strrchr(path, '.');
    return (extension && strcmp(extension, ".prob") == 0) ||
           strncmp(path, "/dev/", strlen("/dev/")) == 0;
}

bool pb_job_open_problem(pb_job *job, const pb_call *call, pb_context *ctx)
{
    *job = (pb_job){.input_name = "input", .input = pb_text_empty(ctx)};
    if (!read_solve_options(&job->options, &call->options, ctx))
        return false;
    const char *name = pb_call_operand(call, 0);
    job->problem = pb_problem_open(name, ctx);
    if (ctx->failure == PB_BAD_MODEL && !is_named_like_model(name))
        pb_extend_failure(ctx, "\nnote: %s was read as the model\nusage: probity %s %s",
                          pb_quote(name).text, call->command->name, call->command->operands);
    return job->problem;
}

bool pb_job_open(pb_job *job, const pb_call *call, pb_context *ctx)
{
    return pb_job_open_problem(job, call, ctx) &&
           pb_job_read_input(job, call, pb_call_operand(call, 1), ctx) &&
           pb_decode_text(&job->input, ctx);
}

bool pb_job_admit_solver_for(pb_job *job, const pb_form_override *form, const pb_input *given,
                             size_t count, const pb_generator_options *generating, pb_context *ctx)
{
    job->options.form = form;
    return pb_admit_solver(&job->options, NULL, job->problem,
                           (pb_solver_plan){given, count, .narrowed = generating}, ctx);
}

bool pb_job_admit_solver(pb_job *job, const pb_form_override *form, pb_context *ctx)
{
    pb_input input = pb_job_input(job);
    return pb_job_admit_solver_for(job, form, &input, 1, NULL, ctx);
}

void pb_job_close(pb_job *job, pb_context *ctx)
{
    if (job->problem)
        pb_problem_free(job->problem, ctx);
    pb_text_clear(&job->input);
}

pb_input pb_job_input(const pb_job *job)
{
    return (pb_input){job->input_name, pb_text_string(&job->input), job->input.length};
}

void pb_print_case_note(const pb_case *solved)
{
    if (solved->note && solved->number > 1)
        pb_print_note("note: case %zu: %s", solved->number, solved->note);
    else if (solved->note)
        pb_print_note("note: %s", solved->note);
}

typedef struct {
    pb_case_visitor *visit;
    void *data;
} visitor;

static bool note_and_visit(void *data, const pb_case *solved, pb_context *ctx)
{
    const visitor *inner = data;
    pb_print_case_note(solved);
    return inner->visit(inner->data, solved, ctx);
}

bool pb_job_solve(const pb_job *job, pb_case_visitor *visit, void *data, pb_context *ctx)
{
    visitor inner = {visit, data};
    return pb_problem_solve(job->problem, pb_job_input(job), job->options, note_and_visit, &inner,
                            ctx);
}
