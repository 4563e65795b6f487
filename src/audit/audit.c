/* Goes through the given or the generated inputs. */
#include "audit/examine.h"

#include <stdlib.h>

enum { MOST_SLOW_RUNS = 3, SHOWN_INPUT = 200 };

typedef struct {
    pb_audit *audit;
    const pb_audit_options *options;
    pb_generator *generator;
    pb_property_findings findings;
    pb_context *ctx;
    pthread_mutex_t lock; /* for the audit's records */
    size_t slow_runs;
} auditor;

/* An input that cannot be taken apart is left for the reader to refuse, or is unchecked. */
static bool adopt(pb_record *record, const pb_generator *generator, pb_input input, pb_context *ctx)
{
    pb_context side;
    pb_context_init_within(&side, ctx, UINT64_MAX, UINT64_MAX);
    pb_sample sample = pb_sample_empty(&side);
    if (pb_generator_adopt(&sample, generator, input, &side))
        pb_sample_copy(&record->sample, &sample, ctx);
    else
        pb_text_append(&record->sample.text, input.bytes, input.length);
    pb_sample_clear(&sample, &side);
    pb_context_clear(&side);
    return !pb_failed(ctx);
}

static bool examine_given(pb_record *record, const pb_audit_options *options, pb_context *ctx)
{
    pb_context side;
    pb_context_init_within(&side, ctx, UINT64_MAX, UINT64_MAX);
    side.on_progress = ctx->on_progress;
    side.progress_data = ctx->progress_data;
    if (!pb_examine(record, options, &side)) {
        pb_text shown = pb_text_empty(ctx);
        if (record->sample.text.length && side.failure != PB_BAD_INPUT &&
            side.failure != PB_BAD_CALL) {
            pb_text_add(&shown, "\n  while auditing ");
            pb_show_input(&shown, record, SHOWN_INPUT);
        }
        pb_record_failure(ctx, side.failure, "%.3000s%s", side.message, pb_text_string(&shown));
        pb_text_clear(&shown);
    }
    pb_context_clear(&side);
    return !pb_failed(ctx);
}

static bool audit_given(auditor *a, const pb_input *inputs, size_t count, pb_context *ctx)
{
    a->generator = pb_generator_for_given(a->options->problem, ctx);
    bool ok = a->generator, is_new;
    for (size_t i = 0; ok && i < count; i++) {
        pb_record *record = pb_record_new(ctx);
        if (!record)
            return false;
        record->name = inputs[i].name;
        ok = adopt(record, a->generator, inputs[i], ctx) &&
             pb_sample_remember(&is_new, &a->findings.seen, &record->sample, ctx) &&
             examine_given(record, a->options, ctx);
        if (!ok)
            pb_record_free(record);
        ok = ok && pb_keep_record(a->audit, record, a->options, ctx);
        pb_report_progress(ctx, "auditing", i + 1, count);
    }
    return ok;
}

/* Every input passes, since an audit goes on after a rejected output. */
static bool examine_generated(void *data, pb_candidate *candidate, pb_context *side)
{
    auditor *a = data;
    if (a->options->solution && a->slow_runs == MOST_SLOW_RUNS) {
        candidate->outcome = PB_CANDIDATE_STOP;
        return true;
    }
    pb_record *record = pb_record_new(a->ctx);
    bool ok = record && pb_sample_copy(&record->sample, candidate->sample, a->ctx);
    if (ok) {
        record->provenance = candidate->is_stand_in ? PB_STAND_IN : PB_GENERATED;
        record->test = candidate->test;
        ok = pb_examine(record, a->options, side);
    }
    if (ok) {
        pthread_mutex_lock(&a->lock);
        a->slow_runs += record->ending == PB_SOLUTION_TOO_SLOW;
        ok = pb_keep_record(a->audit, record, a->options, a->ctx);
        pthread_mutex_unlock(&a->lock);
    } else {
        pb_record_free(record);
    }
    return ok || PB_FAIL(side, PB_CANCELLED, "cancelled");
}

static int by_test(const void *left, const void *right)
{
    size_t one = (*(pb_record *const *)left)->test, other = (*(pb_record *const *)right)->test;
    return (one > other) - (one < other);
}

static bool audit_generated(auditor *a, pb_context *ctx)
{
    const pb_audit_options *options = a->options;
    pb_audit *audit = a->audit;
    pb_property property = {examine_generated, a, !options->solution, options->effort};
    a->generator = pb_generator_new(options->problem, &options->generating, ctx);
    pthread_mutex_init(&a->lock, NULL);
    bool ok = a->generator && pb_property_search(&a->findings, &property, a->generator, ctx);
    pthread_mutex_destroy(&a->lock);
    /* The threads must not decide the order. */
    if (audit->records.count)
        qsort(audit->records.items, audit->records.count, sizeof(pb_record *), by_test);
    audit->left_out = a->findings.left_out;
    audit->stopped_early = a->findings.is_stopped;
    pb_sizes_describe(&audit->sizes, &a->findings.sizes, a->generator);
    return ok;
}

/* A rejection stands, however much was left to do. */
static bool survives_timeout(pb_audit *audit, pb_context *ctx)
{
    bool has_rejection = false;
    for (size_t i = 0; i < audit->records.count; i++)
        has_rejection |= audit->records.items[i]->complaint.length > 0;
    audit->ran_out_of_time = has_rejection && pb_recover(ctx, PB_LIMIT_TIME);
    if (has_rejection)
        ctx->limits.seconds = 0;
    return !pb_failed(ctx);
}

static bool run(pb_audit *audit, const pb_audit_options *options, pb_context *ctx)
{
    static const pb_input nothing = {"input", "", 0};
    auditor a = {audit, options, .findings = pb_property_findings_empty(ctx), .ctx = ctx};
    bool ok;
    if (options->given_count)
        ok = audit_given(&a, options->given, options->given_count, ctx);
    else if (!pb_problem_reads_input(options->problem))
        ok = audit_given(&a, &nothing, 1, ctx);
    else
        ok = audit_generated(&a, ctx);
    if (ok && options->solution)
        pb_search_for_worse(audit, a.generator, &a.findings.seen, options, ctx);
    pb_property_findings_clear(&a.findings, ctx);
    pb_generator_free(a.generator, ctx);
    return survives_timeout(audit, ctx) && pb_summarize_audit(audit, ctx) &&
           pb_find_lines(audit, options, ctx);
}

bool pb_run_audit(pb_audit *audit, const pb_audit_options *options, pb_context *ctx)
{
    *audit = (pb_audit){.program = pb_problem_program(options->problem),
                        .has_solution = options->solution,
                        .has_solver = options->solving.route == PB_ROUTE_SOLVER,
                        .sizes = pb_text_empty(ctx)};
    if (options->solution)
        return run(audit, options, ctx);
    pb_audit_options own = *options;
    pb_problem *as_written = pb_problem_as_written(options->problem, ctx);
    own.problem = as_written;
    bool ok = as_written && run(audit, &own, ctx);
    pb_problem_free(as_written, ctx);
    return ok;
}

void pb_audit_clear(pb_audit *audit, pb_context *ctx)
{
    for (size_t i = 0; i < audit->records.count; i++)
        pb_record_free(audit->records.items[i]);
    pb_free(audit->records.items, ctx);
    pb_text_clear(&audit->sizes);
}
