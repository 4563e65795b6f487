#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "cli/command.h"
#include "cli/job.h"
#include "problem/explanation.h"

enum { JSON_VERSION = 1, CODE_WIDTH = 50 };

static const char *const ROLES[] = {"state", "total", "fixed", "unused"};

static void write_reason(pb_text *out, const pb_script *script, const pb_part *part)
{
    if (part->role == PB_ROLE_ACCUMULATOR) {
        pb_text_add(out, "only added to and averaged, so it needs no states");
    } else if (part->role == PB_ROLE_FIXED) {
        pb_text_add(out, "the same in every run");
    } else if (part->role == PB_ROLE_UNUSED) {
        pb_text_add(out, "never needed across a draw");
    } else {
        const char *line = script->text + part->span.start;
        while (line > script->text && line[-1] != '\n')
            line--;
        line += strspn(line, " \t");
        pb_text_format(out, "line %zu needs it: ", pb_script_line(script, part->span));
        pb_text code = pb_text_empty(out->ctx);
        uint32_t start = (uint32_t)(line - script->text);
        pb_script_quote(&code, script, (pb_span){start, start + (uint32_t)strcspn(line, "\r\n")});
        pb_text_excerpt(out, pb_text_string(&code), code.length, CODE_WIDTH);
        pb_text_clear(&code);
    }
}

static bool is_sampled(const pb_explanation *e)
{
    return e->surveyed && e->surveyed < e->cases.items[e->largest].states;
}

/* A value that is the same in every state, such as a loop's bound, is only worth a row by name. */
static bool is_worth_showing(const pb_explanation *e, const pb_part *part)
{
    pb_variable_kind kind = pb_model_variable(e->program, part->reg).kind;
    return (kind != PB_VARIABLE_NONE && kind != PB_VARIABLE_REPEAT_COUNTER) || !e->surveyed ||
           part->values > 1;
}

static void write_parts(pb_text *out, const pb_explanation *e)
{
    pb_text cells = pb_text_empty(out->ctx);
    pb_text_add(&cells, "variable\trole\tvalues\twhy\n");
    for (pb_part_role role = PB_ROLE_STATE; role <= PB_ROLE_UNUSED; role++) {
        for (size_t i = 0; i < e->parts.count; i++) {
            const pb_part *part = &e->parts.items[i];
            if (part->role != role || !is_worth_showing(e, part))
                continue;
            pb_describe_register(&cells, e->program, part->reg);
            pb_text_format(&cells, "\t%s\t", ROLES[role]);
            if (role == PB_ROLE_STATE && e->surveyed)
                pb_text_format(&cells, "%zu%s", part->values, is_sampled(e) ? "+" : "");
            pb_text_add(&cells, "\t");
            write_reason(&cells, pb_model_script(e->program), part);
            pb_text_add(&cells, "\n");
        }
    }
    pb_text_table(out, pb_text_string(&cells));
    pb_text_clear(&cells);
}

static void write_chain(pb_text *cells, const pb_case_figures *figures)
{
    if (strcmp(figures->route, "endless") == 0 && !figures->has_chain) {
        pb_text_add(cells, "states\tnot all listed\n");
        return;
    }
    if (!figures->has_chain) {
        pb_text_add(
            cells,
            "states\ttoo many to count quickly; --engine general --no-reductions builds them\n");
        return;
    }
    const pb_structure *structure = &figures->structure;
    pb_text_format(cells, "states\t%zu\ntransitions\t%zu\nendings\t%zu\n", figures->states,
                   figures->transitions, figures->endings);
    if (figures->decisions)
        pb_text_format(cells, "decisions\t%zu\n", figures->decisions);
    if (structure->cycles)
        pb_text_format(cells, "cycles\t%zu, the largest of %zu state%s%s\n", structure->cycles,
                       structure->largest_cycle, pb_plural(structure->largest_cycle),
                       structure->may_never_end ? "; the process may never end" : "");
    else
        pb_text_add(cells, "cycles\tnone\n");
}

static void write_findings(pb_text *cells, const pb_explanation *e)
{
    for (size_t i = 0; i < e->findings.count; i++) {
        const pb_finding *found = &e->findings.items[i];
        pb_text_format(cells, "%s\t%s, line %zu: ", found->obstacle ? "blocked" : "reduction",
                       pb_reduction_name(found->reduction),
                       pb_finding_line(e->program, found->origin));
        if (found->obstacle)
            pb_text_format(cells, "line %zu %s\n", pb_finding_line(e->program, found->obstacle),
                           pb_obstacle_summary(found->reduction));
        else
            pb_text_format(cells, "%s\n", pb_reduction_summary(found->reduction));
    }
}

static void write_figures(pb_text *out, const pb_explanation *e)
{
    pb_text cells = pb_text_empty(out->ctx);
    if (e->cases.count != 1)
        pb_text_format(&cells, "cases\t%zu\n", e->cases.count);
    if (e->cases.count > 1)
        pb_text_format(&cells, "largest\tcase %zu\n", e->largest + 1);
    if (e->cases.count > 0) {
        const pb_case_figures *largest = &e->cases.items[e->largest];
        write_chain(&cells, largest);
        pb_text_format(&cells, "route\t%s: %s\n", largest->route, largest->route_summary);
    }
    write_findings(&cells, e);
    const char *line = e->methods.length ? e->methods.bytes : "the graph alone gives the answers\n";
    for (const char *label = "method"; *line; line += strcspn(line, "\n") + 1, label = "")
        pb_text_format(&cells, "%s\t%.*s\n", label, (int)strcspn(line, "\n"), line);
    pb_case_figures sum = {0};
    for (size_t i = 0; i < e->cases.count; i++) {
        sum.exploring_seconds += e->cases.items[i].exploring_seconds;
        sum.solving_seconds += e->cases.items[i].solving_seconds;
        sum.work += e->cases.items[i].work;
    }
    pb_text_format(&cells, "work\t%" PRIu64 " steps\n", sum.work);
    pb_text_format(&cells, "time\t%.3f s: %.3f s exploring, %.3f s solving\n",
                   sum.exploring_seconds + sum.solving_seconds, sum.exploring_seconds,
                   sum.solving_seconds);
    pb_text_add(out, "\n");
    pb_text_table(out, pb_text_string(&cells));
    pb_text_clear(&cells);
}

static void list_part(pb_json *json, const pb_explanation *e, const pb_part *part)
{
    const pb_script *script = pb_model_script(e->program);
    pb_text text = pb_text_empty(json->out->ctx);
    pb_json_begin_object(json, NULL);
    pb_describe_register(&text, e->program, part->reg);
    pb_json_string(json, "name", pb_text_string(&text));
    pb_json_string(json, "role", ROLES[part->role]);
    pb_json_count(json, "line", pb_script_line(script, part->span), true);
    pb_json_count(json, "values", part->values, part->role == PB_ROLE_STATE && e->surveyed);
    pb_text_truncate(&text, 0);
    write_reason(&text, script, part);
    pb_json_string(json, "why", pb_text_string(&text));
    pb_json_end_object(json);
    pb_text_clear(&text);
}

static void list_case(pb_json *json, size_t number, const pb_case_figures *figures)
{
    pb_json_begin_object(json, NULL);
    pb_json_count(json, "case", number, true);
    pb_json_string(json, "route", figures->route);
    pb_json_count(json, "states", figures->states, figures->has_chain);
    pb_json_count(json, "transitions", figures->transitions, figures->has_chain);
    pb_json_count(json, "endings", figures->endings, figures->has_chain);
    pb_json_count(json, "decisions", figures->decisions, figures->has_chain);
    pb_json_count(json, "cycles", figures->structure.cycles, figures->has_chain);
    pb_json_count(json, "largest_cycle", figures->structure.largest_cycle, figures->has_chain);
    pb_json_count(json, "work", figures->work, true);
    pb_json_double(json, "exploring_seconds", figures->exploring_seconds);
    pb_json_double(json, "solving_seconds", figures->solving_seconds);
    pb_json_end_object(json);
}

static void list_finding(pb_json *json, const pb_explanation *e, const pb_finding *found)
{
    pb_json_begin_object(json, NULL);
    pb_json_string(json, "name", pb_reduction_name(found->reduction));
    pb_json_count(json, "line", pb_finding_line(e->program, found->origin), true);
    pb_json_count(json, "blocked_by",
                  found->obstacle ? pb_finding_line(e->program, found->obstacle) : 0,
                  found->obstacle);
    pb_json_end_object(json);
}

static void write_json(pb_text *out, const pb_explanation *e)
{
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_begin_array(&json, "variables");
    for (size_t i = 0; i < e->parts.count; i++)
        if (is_worth_showing(e, &e->parts.items[i]))
            list_part(&json, e, &e->parts.items[i]);
    pb_json_end_array(&json);
    pb_json_bool(&json, "values_sampled", is_sampled(e));
    pb_json_begin_array(&json, "cases");
    for (size_t i = 0; i < e->cases.count; i++)
        list_case(&json, i + 1, &e->cases.items[i]);
    pb_json_end_array(&json);
    pb_json_begin_array(&json, "reductions");
    for (size_t i = 0; i < e->findings.count; i++)
        list_finding(&json, e, &e->findings.items[i]);
    pb_json_end_array(&json);
    pb_json_begin_array(&json, "methods");
    for (const char *line = pb_text_string(&e->methods); *line; line += strcspn(line, "\n") + 1)
        pb_json_bytes(&json, NULL, line, strcspn(line, "\n"));
    pb_json_end_array(&json);
    pb_json_end_object(&json);
}

static bool settle_answers(void *override, const pb_case *solved, pb_context *ctx)
{
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, &solved->printout->form, override);
    pb_text unseen = pb_text_empty(ctx);
    bool ok = pb_printout_write(&unseen, solved->printout, &form, ctx);
    pb_text_clear(&unseen);
    pb_form_clear(&form);
    return ok;
}

/* The variables are of most use when the states were too many. */
static void print_parts_after_limit(const pb_explanation *e)
{
    pb_context spare;
    pb_context_init(&spare, pb_default_limits());
    pb_text report = pb_text_empty(&spare);
    write_parts(&report, e);
    pb_print(&report, &spare);
    pb_text_clear(&report);
    pb_context_clear(&spare);
}

static void explain(const pb_job *job, pb_form_override *override, bool json, pb_context *ctx)
{
    pb_explanation explanation;
    pb_text report = pb_text_empty(ctx);
    if (pb_explain(&explanation, job->problem, pb_job_input(job), job->options,
                   (pb_settler){settle_answers, override}, ctx)) {
        if (json) {
            write_json(&report, &explanation);
        } else {
            write_parts(&report, &explanation);
            write_figures(&report, &explanation);
        }
        pb_print(&report, ctx);
    } else if (!json && pb_is_limit(ctx->failure) && ctx->failure != PB_CANCELLED) {
        print_parts_after_limit(&explanation);
    }
    pb_text_clear(&report);
    pb_explanation_clear(&explanation, ctx);
}

static pb_exit_status run_explain(const pb_call *call, pb_context *ctx)
{
    pb_form_override override;
    pb_job job = {0};
    if (pb_form_override_init(&override, &call->options, ctx) && pb_job_open(&job, call, ctx) &&
        pb_job_admit_solver(&job, &override, ctx))
        explain(&job, &override, pb_option_given(&call->options, PB_OPTION_JSON), ctx);
    pb_job_close(&job, ctx);
    pb_form_override_clear(&override);
    return PB_EXIT_DONE;
}

const pb_command pb_explain_command = {
    .name = "explain",
    .operands = "PROBLEM [INPUT]",
    .summary = "show what is in the state and why, and what solving costs",
    .description =
        "Solves the input, and shows in place of the answers which variables make up the state,\n"
        "the line that keeps each there, and the states, cycles, route, methods and time.\n",
    .examples = "probity explain duel -i \"6 30 6 30\" --engine general\n"
                "probity explain game.prob game.in --as mod --json\n",
    .least_operands = 1,
    .most_operands = 2,
    .options = PB_TAKES(INPUT) | PB_TAKES(AS) | PB_TAKES_TOLERANCES | PB_TAKES(JSON) |
               PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_explain,
};
