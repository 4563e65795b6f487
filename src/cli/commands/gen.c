#include <string.h>

#include "cli/command.h"
#include "cli/job.h"
#include "cli/reports/forms.h"
#include "cli/reports/manifest.h"
#include "judge/inputs/suite.h"
#include "judge/inputs/tidy.h"
#include "judge/inputs/validate.h"

enum {
    DEFAULT_COUNT = 20,
    MOST_TESTS = 1000000,
    MOST_NOTES = 20,
    /* For a generated input, so that the largest ones are replaced within seconds. */
    DEFAULT_STATES = 2000000,
    DEFAULT_WORK = 1000000000,
};

typedef struct {
    pb_job job;
    pb_form_override override;
    pb_package package;
    pb_given_inputs given;
    pb_generator_options generating;
    pb_test_record *records;
    size_t found; /* the tests of all shards */
    pb_context *ctx;

    pthread_mutex_t lock;
    pb_form form;
    size_t form_test; /* the first so far that has an answer, whose form that is */
} generation;

/* One input while it is solved. */
typedef struct {
    generation *g;
    pb_form form;
    pb_text output;
    pb_json *json; /* NULL if the test is another shard's */
    pb_form_costs costs;
} fixture;

static bool write_case(void *data, const pb_case *solved, pb_context *ctx)
{
    fixture *f = data;
    pb_form_override_apply(&f->form, &solved->printout->form, &f->g->override);
    return pb_printout_write(&f->output, solved->printout, &f->form, ctx) &&
           (!f->json || pb_list_forms(f->json, &f->costs, solved, &f->form, ctx));
}

static bool keep(generation *g, size_t test, const pb_text *entry, const pb_form *form,
                 pb_context *budget)
{
    pthread_mutex_lock(&g->lock);
    if (test < g->form_test) {
        g->form_test = test;
        pb_form_set(&g->form, form);
    }
    pthread_mutex_unlock(&g->lock);
    pb_text *kept = &g->records[test].entry;
    *kept = pb_text_empty(g->ctx);
    pb_text_append(kept, entry->bytes, entry->length);
    return !kept->failed || PB_FAIL(budget, PB_CANCELLED, "cancelled");
}

static bool answer(void *data, const pb_candidate *candidate, pb_context *budget)
{
    generation *g = data;
    pb_text entry = pb_text_empty(budget);
    pb_json json = pb_manifest_begin_entry(&entry, &g->package, candidate->test);
    fixture f = {
        .g = g, .output = pb_text_empty(budget), .json = candidate->is_wanted ? &json : NULL};
    pb_form_init(&f.form);
    bool ok =
        pb_problem_solve(g->job.problem, candidate->input, g->job.options, write_case, &f, budget);
    if (ok && candidate->is_wanted) {
        pb_manifest_end_entry(&json, candidate->input, &f.output);
        ok = !entry.failed &&
             pb_package_write_test(&g->package, candidate->test, candidate->input, &f.output,
                                   budget) &&
             keep(g, candidate->test, &entry, &f.form, budget);
    }
    pb_form_clear(&f.form);
    pb_text_clear(&f.output);
    pb_text_clear(&entry);
    return ok;
}

static bool record_refusal(void *data, const pb_candidate *candidate, const pb_context *budget,
                           pb_context *ctx)
{
    generation *g = data;
    return pb_manifest_add_refusal(&g->records[candidate->test], &g->package, candidate->test,
                                   candidate->input, budget, ctx);
}

/* Gives the inputs the strict layout, and refuses a wrong one before any is solved. */
static bool tidy_given(generation *g, pb_context *ctx)
{
    pb_generator *generator = pb_generator_for_given(g->job.problem, ctx);
    pb_package *package = &g->package;
    bool ok = generator != NULL;
    for (size_t test = package->shard; ok && test < package->count; test += package->shards) {
        pb_input *input = &g->given.items[test];
        pb_text tidy = pb_text_empty(ctx);
        if (!pb_package_holds_input(package, test, ctx))
            ok = pb_tidy_input(&tidy, g->job.problem, generator, *input, ctx) ||
                 (g->job.options.unchecked && pb_recover(ctx, PB_BAD_INPUT));
        if (tidy.bytes) {
            pb_free((char *)input->bytes, ctx);
            *input = (pb_input){input->name, tidy.bytes, tidy.length};
        }
        if (ok && !pb_validate(g->job.problem, *input, ctx) && ctx->failure == PB_BAD_INPUT) {
            pb_print_note("note: a test does not pass validate: %s", ctx->message);
            pb_recover(ctx, PB_BAD_INPUT);
        }
        ok = !pb_failed(ctx);
    }
    pb_generator_free(generator, ctx);
    return ok;
}

static bool answer_all(generation *g, const pb_generator *generator, const pb_options *options,
                       pb_context *ctx)
{
    pb_suite_options suite = {.shard = g->package.shard,
                              .shards = g->package.shards,
                              .states = UINT64_MAX,
                              .work = UINT64_MAX,
                              .answer = answer,
                              .on_refusal = record_refusal,
                              .data = g};
    g->found = g->given.count;
    if (!generator)
        return tidy_given(g, ctx) && pb_suite_of_given(g->given.items, g->found, &suite, ctx);
    if (!pb_option_given(options, PB_OPTION_MAX_STATES))
        suite.states = DEFAULT_STATES;
    if (!pb_option_given(options, PB_OPTION_MAX_WORK))
        suite.work = DEFAULT_WORK;
    return pb_suite_generate(&g->found, generator, &suite, ctx);
}

static void note_refusals(const generation *g, size_t test, pb_context *ctx)
{
    const pb_test_record *record = &g->records[test];
    pb_text note = pb_text_empty(ctx);
    pb_package_name(&note, &g->package, test, PB_TEST_NAME);
    pb_text_add(&note, record->entry.length ? " replaces " : " is left out after ");
    if (record->refusal_count > 1)
        pb_text_format(&note, "%zu inputs, first ", record->refusal_count);
    pb_print_note("note: test %s%s", pb_text_string(&note), record->first_refusal.bytes);
    pb_text_clear(&note);
}

/* Counts the tests that were written, and tells of the others. */
static bool take_stock(size_t *written, const generation *g, pb_context *ctx)
{
    const pb_package *package = &g->package;
    size_t troubled = 0;
    *written = 0;
    for (size_t test = package->shard; test < g->found; test += package->shards)
        *written += g->records[test].entry.length > 0;
    /* One shard cannot tell whether the others have any. */
    if (*written == 0 && package->shards == 1 && g->found > 0)
        return PB_FAIL(ctx, g->records[0].first_failure,
                       "no generated input can be used; the first is %s",
                       pb_text_string(&g->records[0].first_refusal));
    for (size_t test = package->shard; test < g->found; test += package->shards)
        if (g->records[test].refusal_count && ++troubled <= MOST_NOTES)
            note_refusals(g, test, ctx);
    if (troubled > MOST_NOTES)
        pb_print_note("note: the manifest lists what %zu more tests replace",
                      troubled - MOST_NOTES);
    if (g->found < package->count)
        pb_print_note("note: only %zu different input%s found", g->found,
                      g->found == 1 ? " was" : "s were");
    return true;
}

static bool finish(const generation *g, const pb_call *call, pb_text *report, pb_context *ctx)
{
    size_t written;
    if (!take_stock(&written, g, ctx))
        return false;
    pb_manifest_write(report, &g->package, pb_call_operand(call, 0),
                      g->given.count ? NULL : &g->generating, g->records);
    if (report->failed || !pb_package_finish(&g->package, written ? &g->form : NULL, report, ctx))
        return false;
    if (!pb_option_given(&call->options, PB_OPTION_JSON)) {
        pb_text_truncate(report, 0);
        pb_text_format(report, "%zu test%s in %s\n", written, written == 1 ? "" : "s",
                       g->package.folder);
    }
    return true;
}

static bool has_nameless_input(const pb_call *call)
{
    bool found = pb_option_given(&call->options, PB_OPTION_INPUT);
    for (size_t i = 1; i < call->operands.count; i++)
        found |= strcmp(call->operands.items[i], "-") == 0;
    return found;
}

static void write_package(generation *g, const pb_generator *generator, const pb_call *call,
                          pb_context *ctx)
{
    size_t count = generator ? g->generating.count : g->given.count;
    g->package.keeps_names =
        !generator && !g->package.layout->needs_numbers && !has_nameless_input(call);
    if (!pb_package_prepare(&g->package, count, &g->given, ctx) ||
        !(g->records = PB_NEW(pb_test_record, count, ctx)))
        return;
    pb_text report = pb_text_empty(ctx);
    if (answer_all(g, generator, &call->options, ctx) && finish(g, call, &report, ctx))
        pb_print(&report, ctx);
    else
        pb_package_abandon(&g->package);
    pb_text_clear(&report);
    for (size_t test = 0; test < count; test++)
        pb_test_record_clear(&g->records[test]);
    pb_free(g->records, ctx);
}

static pb_exit_status run_gen(const pb_call *call, pb_context *ctx)
{
    generation g = {.ctx = ctx, .form_test = SIZE_MAX};
    pthread_mutex_init(&g.lock, NULL);
    pb_form_init(&g.form);
    pb_generator *generator = NULL;
    uint64_t count;
    if (pb_form_override_init(&g.override, &call->options, ctx) &&
        pb_package_read_options(&g.package, &call->options, ctx) &&
        pb_option_count(&count, &call->options, PB_OPTION_COUNT, 1, MOST_TESTS, ctx) &&
        pb_read_generator_options(&g.generating, call, DEFAULT_COUNT, ctx) &&
        pb_job_open_problem(&g.job, call, ctx) && pb_read_given_inputs(&g.given, call, ctx) &&
        (g.given.count || (generator = pb_generator_new(g.job.problem, &g.generating, ctx))))
        write_package(&g, generator, call, ctx);
    pb_generator_free(generator, ctx);
    pb_given_inputs_clear(&g.given, ctx);
    pb_job_close(&g.job, ctx);
    pb_form_override_clear(&g.override);
    pb_form_clear(&g.form);
    pthread_mutex_destroy(&g.lock);
    return PB_EXIT_DONE;
}

const pb_command pb_gen_command = {
    .name = "gen",
    .operands = "PROBLEM [INPUT...] --out DIR",
    .summary = "write generated (or the given) inputs with their answers",
    .description =
        "Draws 20 inputs, or --count, from the model's reads: the corners, then growing sizes.\n"
        "One that needs over 1e9 steps or 2e6 states (--max-work, --max-states) is replaced.\n"
        "manifest.json has every answer as a fraction, a residue, 30 digits and a double.\n",
    .examples = "probity gen duel --out tests\n"
                "probity gen race --set W=1..100 --count 50 --layout kattis --out race\n"
                "probity gen dice.prob samples/*.in --out samples\n"
                "parallel probity gen frenzy --count 1000 --out tests --shard {}/4 ::: 1 2 3 4\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = PB_TAKES(INPUT) | PB_TAKES(OUT) | PB_TAKES(LAYOUT) | PB_TAKES(FORCE) |
               PB_TAKES(SHARD) | PB_TAKES_SAMPLING | PB_TAKES(AS) | PB_TAKES_TOLERANCES |
               PB_TAKES(JSON) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_gen,
};
