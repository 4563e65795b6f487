#include <string.h>

#include "cli/command.h"
#include "cli/job.h"
#include "cli/package/files.h"
#include "cli/package/manifest.h"
#include "cli/stressing.h"
#include "judge/inputs/retreat.h"
#include "judge/inputs/tidy.h"
#include "judge/inputs/validate.h"
#include "judge/ties.h"

enum {
    DEFAULT_COUNT = 20,
    MOST_TESTS = 1000000,
    MOST_NOTES = 20,
    /* For a generated input, so that the largest ones are answered or refused within seconds. */
    DEFAULT_STATES = 2000000,
    DEFAULT_WORK = 1000000000,
    ESSENTIAL_FACTOR = 5, /* for an input that nothing can replace */
    /* A reference solution need only be right, and it shares the machine. */
    DEFAULT_TIME_LIMIT = 10,
};

typedef struct {
    pb_job job;
    pb_form_override override;
    pb_package package;
    pb_package_files files;
    pb_sampling_given given;
    pb_generator_options generating;
    pb_ties ties;
    pb_generator *generator; /* NULL if all inputs are given */
    pb_fixture_source source;
    pb_manifest_record *records;
    size_t found; /* the tests of all shards */
    pb_context *ctx;

    pthread_mutex_t lock;
    pb_sizes sizes;
    bool misses_maximum, is_rejected;
    pb_text rejection; /* of the reference */
} generation;

/* A suite numbers the generated tests from 0. */
static size_t test_of(const generation *g, const pb_candidate *candidate)
{
    return candidate->test + (candidate->sample ? g->given.count : 0);
}

static bool reject(generation *g, pb_candidate *candidate, const pb_fixture *f)
{
    candidate->outcome = PB_CANDIDATE_FAILS;
    if (g->rejection.length)
        return true;
    pb_text_add(&g->rejection, "the command fails test ");
    pb_package_name(&g->rejection, &g->package, test_of(g, candidate), PB_TEST_NAME);
    pb_text_format(&g->rejection, ": %s\n--- input\n", f->fault.bytes);
    pb_text_append(&g->rejection, candidate->input.bytes, candidate->input.length);
    return !g->rejection.failed;
}

static bool record(generation *g, const pb_candidate *candidate, const pb_fixture *f)
{
    size_t test = test_of(g, candidate);
    const pb_sample *sample = candidate->sample;
    return pb_manifest_set_entry(&g->records[test], &g->package, test, candidate->input, f,
                                 g->ctx) &&
           (!sample || pb_sizes_add(&g->sizes, sample, true, g->ctx));
}

static bool answer(void *data, pb_candidate *candidate, pb_context *side)
{
    generation *g = data;
    pb_fixture f;
    bool ok = pb_fixture_init(&f, &g->source, candidate, side);
    candidate->is_dull = ok && pb_fixture_is_dull(&f);
    bool is_kept = !candidate->is_foreign && !(candidate->is_optional && candidate->is_dull);
    if (ok && is_kept && !f.fault.length)
        ok = pb_package_files_write(&g->files, test_of(g, candidate), candidate->input, &f.output,
                                    side);
    pthread_mutex_lock(&g->lock);
    if (ok && !(f.fault.length ? reject(g, candidate, &f) : !is_kept || record(g, candidate, &f)))
        ok = PB_FAIL(side, PB_CANCELLED, "cancelled");
    pthread_mutex_unlock(&g->lock);
    pb_fixture_clear(&f);
    return ok;
}

static bool answer_on_trial(void *data, pb_candidate *candidate, pb_context *side)
{
    const generation *g = data;
    pb_fixture f;
    bool ok = pb_fixture_init(&f, &(pb_fixture_source){&g->job, .ctx = g->ctx}, candidate, side);
    pb_fixture_clear(&f);
    return ok;
}

/* The ranges of a built-in say what it accepts, and promise no test. */
static bool record_refusal(void *data, const pb_candidate *candidate, const pb_context *side,
                           pb_context *ctx)
{
    generation *g = data;
    size_t test = test_of(g, candidate);
    bool is_fatal = pb_is_limit(side->failure) && !pb_problem_is_built_in(g->job.problem) &&
                    pb_design_is_essential(candidate->sample->design);
    pthread_mutex_lock(&g->lock);
    g->misses_maximum |= is_fatal;
    bool ok = pb_sizes_add(&g->sizes, candidate->sample, false, ctx);
    pthread_mutex_unlock(&g->lock);
    return ok && !is_fatal &&
           pb_manifest_add_refusal(&g->records[test], &g->package, test, candidate, side, ctx);
}

/* Turns the limit that a largest input has met into advice. */
static bool explain_shortfall(generation *g, pb_suite_options suite, pb_context *ctx)
{
    pb_failure failure = ctx->failure;
    char cause[PB_MESSAGE_SIZE];
    memcpy(cause, ctx->message, sizeof cause);
    pb_recover(ctx, failure);
    pb_text sets = pb_text_empty(ctx);
    suite.job = answer_on_trial;
    if (!pb_find_retreat(&sets, g->job.problem, &g->generating, &suite, ctx))
        pb_recover(ctx, ctx->failure);
    pb_record_failure(ctx, failure, "the tests cannot reach the model's maximum: %.4000s\n", cause);
    if (sets.length)
        pb_extend_failure(ctx, "Smaller tests can be had with%s", sets.bytes);
    else
        pb_extend_failure(ctx, "No --set is found that makes them small enough.");
    pb_extend_failure(ctx, "\nFor the full size, %s, or name a reference solution after --.",
                      pb_problem_solver(g->job.problem) ? "make the `solver` block quicker"
                                                        : "add a `solver` block to the model");
    pb_text_clear(&sets);
    return false;
}

/* Gives the inputs the strict layout, and refuses a wrong one before any is solved. */
static bool tidy_given(generation *g, pb_context *ctx)
{
    pb_generator *generator = pb_generator_for_given(g->job.problem, ctx);
    pb_package *package = &g->package;
    bool ok = generator != NULL;
    for (size_t test = package->shard; ok && test < g->given.count; test += package->shards) {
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

static bool answer_all(generation *g, const pb_call *call, pb_context *ctx)
{
    pb_suite_options suite = {.shard = g->package.shard,
                              .shards = g->package.shards,
                              .states = UINT64_MAX,
                              .work = UINT64_MAX,
                              .is_portable = true,
                              .job = answer,
                              .on_refusal = record_refusal,
                              .data = g};
    g->found = g->given.count;
    if (g->found &&
        !(tidy_given(g, ctx) && pb_suite_of_given(g->given.items, g->found, &suite, ctx)))
        return false;
    if (!g->generator || g->rejection.length)
        return true;
    pb_property_effort effort = pb_sampling_effort(call, DEFAULT_STATES, DEFAULT_WORK, ctx);
    suite.states = effort.states;
    suite.work = effort.work;
    if (!pb_problem_is_built_in(g->job.problem) && !g->source.reference)
        suite.essential_factor = ESSENTIAL_FACTOR;
    suite.shard = (suite.shard + suite.shards - g->found % suite.shards) % suite.shards;
    size_t generated;
    bool ok = pb_suite_generate(&generated, g->generator, &suite, ctx);
    g->found += generated;
    bool is_too_large = g->misses_maximum || (ctx->failure == PB_LIMIT_MEMORY &&
                                              !pb_problem_is_built_in(g->job.problem));
    return ok ||
           (is_too_large && pb_budget_is_passed(ctx->failure) && explain_shortfall(g, suite, ctx));
}

static void note_refusals(const generation *g, size_t test, pb_context *ctx)
{
    const pb_manifest_record *record = &g->records[test];
    pb_text note = pb_text_empty(ctx);
    pb_package_name(&note, &g->package, test, PB_TEST_NAME);
    pb_text_add(&note, record->entry.length ? " replaces " : " is left out after ");
    if (record->refusal_count > 1)
        pb_text_format(&note, "%zu inputs, first ", record->refusal_count);
    pb_print_note("note: test %s%s", pb_text_string(&note), record->first_refusal.bytes);
    pb_text_clear(&note);
}

static void note_sizes(const generation *g, pb_context *ctx)
{
    pb_text missed = pb_text_empty(ctx);
    pb_sizes_list_missed(&missed, &g->sizes, g->generator);
    if (missed.length)
        pb_print_note("note: the tests stay below the maximum, with %s", missed.bytes);
    pb_text_clear(&missed);
}

/* Counts the tests that were written, and tells of the others. */
static bool take_stock(size_t *written, const generation *g, pb_context *ctx)
{
    const pb_package *package = &g->package;
    size_t troubled = 0, inexact = 0, first = g->given.count;
    *written = 0;
    for (size_t test = package->shard; test < g->found; test += package->shards) {
        *written += g->records[test].entry.length > 0;
        inexact += g->records[test].entry.length && !g->records[test].is_exact;
    }
    /* One shard cannot tell whether the others have any. */
    if (*written == first && package->shards == 1 && g->found > first)
        return PB_FAIL(ctx, g->records[first].first_failure,
                       "no generated input can be used; the first is %s",
                       pb_text_string(&g->records[first].first_refusal));
    for (size_t test = package->shard; test < g->found; test += package->shards)
        if (g->records[test].refusal_count && ++troubled <= MOST_NOTES)
            note_refusals(g, test, ctx);
    if (troubled > MOST_NOTES)
        pb_print_note("note: the manifest lists what %zu more tests replace",
                      troubled - MOST_NOTES);
    if (g->found < package->count)
        pb_print_note("note: only %zu different input%s found", g->found - first,
                      g->found - first == 1 ? " was" : "s were");
    if (g->generator && package->shards == 1 && g->generating.count > 1)
        note_sizes(g, ctx);
    if (inexact)
        pb_print_note(
            "note: %zu of the answer files %s from the command, and not known to be exact", inexact,
            inexact == 1 ? "is" : "are");
    return true;
}

static bool finish(generation *g, const pb_call *call, pb_text *report, pb_context *ctx)
{
    size_t written;
    if (!take_stock(&written, g, ctx))
        return false;
    pb_manifest_write(report, &g->package, pb_call_operand(call, 0),
                      g->generator ? &g->generating : NULL, g->records);
    if (report->failed || !pb_package_files_finish(&g->files, g->found, report, ctx))
        return false;
    if (!pb_option_given(&call->options, PB_OPTION_JSON)) {
        pb_text_truncate(report, 0);
        pb_text_format(report, "%zu test%s in %s\n", written, pb_plural(written),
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

/* False also if it fails the test, which is then reported. */
static bool stress_reference(generation *g, const pb_call *call, pb_context *ctx)
{
    if (!g->source.reference)
        return true;
    pb_stress_options options = {g->job.problem,
                                 g->job.options,
                                 &g->override,
                                 g->source.reference,
                                 .generating = {g->generating.seed, PB_DEFAULT_STRESS_COUNT,
                                                call->sets.items,
                                                .narrowing_count = call->sets.count},
                                 .effort = pb_stressing_effort(call, ctx)};
    pb_stress stress;
    bool ok = pb_stressing_run(&stress, &options, ctx);
    g->is_rejected = stress.findings.has_counterexample;
    if (ok && g->is_rejected) {
        pb_stressing_report(&stress, call, ctx);
    } else if (ok) {
        pb_text sizes = pb_text_empty(ctx);
        pb_sizes_describe(&sizes, &stress.findings.sizes, stress.generator);
        pb_print_note("note: the command passes %zu input%s%s", stress.findings.passed,
                      pb_plural(stress.findings.passed), pb_text_string(&sizes));
        pb_text_clear(&sizes);
    }
    pb_stress_clear(&stress, ctx);
    return ok && !g->is_rejected;
}

static bool is_rejected(generation *g, pb_context *ctx)
{
    g->is_rejected = g->rejection.length > 0;
    if (g->is_rejected)
        pb_print(&g->rejection, ctx);
    return g->is_rejected;
}

static void write_package(generation *g, const pb_call *call, pb_context *ctx)
{
    size_t count = g->given.count + (g->generator ? g->generating.count : 0);
    g->package.problem = g->job.problem;
    g->package.override = &g->override;
    if (!pb_package_place_tests(&g->package, count, &g->given, !has_nameless_input(call), ctx) ||
        !(g->records = PB_NEW(pb_manifest_record, count, ctx)))
        return;
    pb_text report = pb_text_empty(ctx);
    if (pb_package_files_open(&g->files, &g->package, ctx)) {
        if (stress_reference(g, call, ctx) && answer_all(g, call, ctx) && !is_rejected(g, ctx) &&
            finish(g, call, &report, ctx))
            pb_print(&report, ctx);
        else
            pb_package_files_abandon(&g->files);
    }
    pb_package_files_clear(&g->files, ctx);
    pb_text_clear(&report);
    for (size_t test = 0; test < count; test++)
        pb_manifest_record_clear(&g->records[test]);
    pb_free(g->records, ctx);
}

static bool open_reference(generation *g, const pb_call *call, pb_context *ctx)
{
    pb_solution_options running;
    if (!call->program)
        return pb_sampling_refuse_options(call, PB_TAKES_RUNNING, ctx);
    if (!pb_sampling_read_solution(&running, call, ctx))
        return false;
    if (!pb_option_given(&call->options, PB_OPTION_TIME_LIMIT))
        running.seconds = DEFAULT_TIME_LIMIT;
    return (g->source.reference = pb_solution_open(&running, ctx)) != NULL;
}

/* Given inputs are joined by generated ones only if an option asks for those. */
static bool prepare_inputs(generation *g, const pb_call *call, pb_context *ctx)
{
    bool generates = !g->given.count || call->sets.count ||
                     pb_option_given(&call->options, PB_OPTION_COUNT) ||
                     pb_option_given(&call->options, PB_OPTION_SEED);
    if ((generates && !(g->generator = pb_generator_new(g->job.problem, &g->generating, ctx))) ||
        !pb_job_admit_solver_for(&g->job, &g->override, g->given.items, g->given.count,
                                 &g->generating, ctx) ||
        (generates && !pb_find_ties(&g->ties, g->job.problem, g->job.options, &g->generating, ctx)))
        return false;
    if (generates)
        pb_generator_choose(g->generator, g->ties.samples, g->ties.count);
    return true;
}

static pb_exit_status run_gen(const pb_call *call, pb_context *ctx)
{
    generation g = {.ctx = ctx, .rejection = pb_text_empty(ctx)};
    pthread_mutex_t running = PTHREAD_MUTEX_INITIALIZER;
    g.source = (pb_fixture_source){&g.job, .lock = &running, .lists_answers = true, .ctx = ctx};
    pthread_mutex_init(&g.lock, NULL);
    uint64_t count;
    if (pb_form_override_init(&g.override, &call->options, ctx) &&
        pb_package_read_options(&g.package, &call->options, ctx) &&
        pb_option_count(&count, &call->options, PB_OPTION_COUNT, 1, MOST_TESTS, ctx) &&
        pb_sampling_read_options(&g.generating, call, DEFAULT_COUNT, ctx) &&
        open_reference(&g, call, ctx) && pb_job_open_problem(&g.job, call, ctx) &&
        pb_sampling_read_inputs(&g.given, call, ctx) && prepare_inputs(&g, call, ctx))
        write_package(&g, call, ctx);
    pb_generator_free(g.generator, ctx);
    pb_ties_clear(&g.ties, ctx);
    pb_sizes_clear(&g.sizes, ctx);
    pb_text_clear(&g.rejection);
    pb_solution_close(g.source.reference, ctx);
    pb_package_clear(&g.package, ctx);
    pb_sampling_given_clear(&g.given, ctx);
    pb_job_close(&g.job, ctx);
    pb_form_override_clear(&g.override);
    pthread_mutex_destroy(&g.lock);
    return g.is_rejected ? PB_EXIT_VERDICT_NO : PB_EXIT_DONE;
}

const pb_command pb_gen_command = {
    .name = "gen",
    .operands = "PROBLEM [INPUT...] --out DIR [-- COMMAND...]",
    .summary = "write generated (or the given) inputs with their answers",
    .description =
        "Builds 20 inputs, or --count, from the model's reads: the corners, growing sizes, then\n"
        "the maximum in many shapes. Given inputs come first; without --count, --seed or --set,\n"
        "they come alone. If the maximum needs over 5e9 steps or 1e7 states, the call fails with\n"
        "3 and names a --set that works. A COMMAND is stressed, and then gives the answers that\n"
        "are out of reach; the manifest marks those as not exact.\n"
        "The manifest has the answers as fractions, residues, 30 digits and doubles.\n"
        "The layouts kattis (format 2025-09), kattis-legacy and polygon add a validator and a\n"
        "checker in C++, and the first two problem.yaml and a statement with the constraints.\n",
    .examples = "probity gen duel --out tests\n"
                "probity gen race --set W=1..100 --count 50 --layout kattis --out race\n"
                "probity gen dice.prob samples/*.in --out samples\n"
                "probity gen tree.prob samples/*.in --count 30 --out tests -- ./solution\n"
                "parallel probity gen frenzy --count 1000 --out tests --shard {}/4 ::: 1 2 3 4\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .runs_program = true,
    .options = PB_TAKES(INPUT) | PB_TAKES(OUT) | PB_TAKES(LAYOUT) | PB_TAKES(FORCE) |
               PB_TAKES(SHARD) | PB_TAKES_SAMPLING | PB_TAKES_RUNNING | PB_TAKES(AS) |
               PB_TAKES_TOLERANCES | PB_TAKES(JSON) | PB_TAKES_SOLVING | PB_TAKES_LIMITS,
    .run = run_gen,
};
