/* Goes through the given or the generated inputs. */
#include "audit/examine.h"

#include "base/parallel.h"

enum {
    BATCH = 32,      /* inputs that are examined side by side */
    MOST_TRIES = 12, /* for one number: the input itself, then stand-ins */
    MOST_SLOW_RUNS = 3,
};

typedef struct {
    pb_record *record;
    size_t number, try;
    pb_excuse excuse;
} slot;

typedef struct {
    pb_audit *audit;
    const pb_audit_options *options;
    pb_generator *generator;
    pb_sample_cursor cursor;
    slot *slots;
    unsigned share;
    size_t slow_runs;
    pb_excuse last_excuse;
} auditor;

/* Takes over the record. */
static bool keep(auditor *a, pb_record *record, pb_context *ctx)
{
    a->slow_runs += record->ending == PB_RUN_TOO_SLOW;
    if (PB_PUSH(a->audit->records, record, ctx))
        return true;
    pb_record_free(record);
    return false;
}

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

static bool audit_given(auditor *a, const pb_input *inputs, size_t count, pb_context *ctx)
{
    a->generator = pb_generator_for_given(a->options->problem, ctx);
    bool ok = a->generator, is_new;
    for (size_t i = 0; ok && i < count; i++) {
        pb_record *record = pb_record_new(ctx);
        if (!record || !keep(a, record, ctx))
            return false;
        record->name = inputs[i].name;
        ok = adopt(record, a->generator, inputs[i], ctx) &&
             pb_sample_cursor_add(&is_new, &a->cursor, pb_sample_digest(&record->sample), ctx) &&
             pb_examine(&a->last_excuse, record, a->options, 1, ctx);
        pb_report_progress(ctx, "auditing", i + 1, count);
    }
    return ok;
}

/* Such an input is tried again alone, or the threads would decide which inputs are replaced. */
static bool outgrew_share(const slot *s, unsigned share)
{
    return share > 1 && s->excuse.failure == PB_LIMIT_MEMORY;
}

/* While the slot has an excuse, draws smaller inputs. */
static bool find_stand_in(slot *s, const auditor *a, unsigned share, pb_context *ctx)
{
    bool ok = true, found;
    while (ok && s->excuse.failure && !outgrew_share(s, share) && ++s->try < MOST_TRIES) {
        s->record->provenance = PB_STAND_IN;
        ok = pb_generator_draw(&s->record->sample, &found, a->generator, s->number, s->try, ctx) &&
             (!found || pb_examine(&s->excuse, s->record, a->options, share, ctx));
    }
    return ok;
}

static bool examine_slot(slot *s, const auditor *a, unsigned share, pb_context *ctx)
{
    return pb_examine(&s->excuse, s->record, a->options, share, ctx) &&
           find_stand_in(s, a, share, ctx);
}

static bool fill_slot(void *data, size_t task, unsigned worker, pb_context *ctx)
{
    (void)worker;
    const auditor *a = data;
    slot *s = a->slots + task;
    pb_report_progress(ctx, "auditing", s->number, a->options->generating.count);
    return examine_slot(s, a, a->share, ctx);
}

/* Repeats are noticed here, in order, so that the threads do not decide which inputs count. */
static bool empty_slot(slot *s, auditor *a, pb_context *ctx)
{
    if (outgrew_share(s, a->share) && !examine_slot(s, a, 1, ctx))
        return false;
    bool is_new = s->record->provenance != PB_STAND_IN;
    while (!is_new && !s->excuse.failure) {
        if (!pb_sample_cursor_add(&is_new, &a->cursor, pb_sample_digest(&s->record->sample), ctx))
            return false;
        s->excuse.failure = is_new ? PB_NO_FAILURE : PB_NO_ANSWER;
        if (!find_stand_in(s, a, 1, ctx))
            return false;
    }
    if (s->excuse.failure) {
        a->audit->left_out++;
        a->last_excuse = s->excuse;
        return true;
    }
    pb_record *record = s->record;
    s->record = NULL;
    return keep(a, record, ctx);
}

static bool audit_batch(bool *more, auditor *a, size_t size, pb_context *ctx)
{
    size_t count = 0;
    bool ok = true;
    while (ok && *more && count < size) {
        slot *s = a->slots + count;
        *s = (slot){.record = pb_record_new(ctx)};
        ok =
            s->record && pb_generator_next(&s->record->sample, more, &a->cursor, a->generator, ctx);
        if (ok && *more) {
            s->record->provenance = PB_GENERATED;
            s->number = a->cursor.next - 1;
            count++;
        }
    }
    ok = ok && pb_run_tasks(count, fill_slot, a, ctx);
    for (size_t i = 0; i < size; i++) {
        ok = ok && (i >= count || empty_slot(a->slots + i, a, ctx));
        pb_record_free(a->slots[i].record);
        a->slots[i].record = NULL;
    }
    return ok;
}

static bool audit_generated(auditor *a, pb_context *ctx)
{
    const pb_audit_options *options = a->options;
    size_t size = options->solution ? 1 : PB_MAX(BATCH, 4 * ctx->limits.threads);
    a->share = options->solution ? 1 : ctx->limits.threads;
    a->generator = pb_generator_new(options->problem, &options->generating, ctx);
    a->slots = PB_NEW(slot, size, ctx);
    bool ok = a->generator && a->slots, more = true;
    while (ok && more && a->slow_runs < MOST_SLOW_RUNS)
        ok = audit_batch(&more, a, size, ctx);
    a->audit->stopped_early = more && a->cursor.next < options->generating.count;
    pb_free(a->slots, ctx);
    if (ok && !a->audit->records.count)
        return PB_FAIL(ctx, a->last_excuse.failure ? a->last_excuse.failure : PB_NO_ANSWER,
                       "none of the generated inputs can be audited; --set narrows them. The last "
                       "ends like this:\n%.3000s",
                       a->last_excuse.message);
    return ok;
}

bool pb_run_audit(pb_audit *audit, const pb_audit_options *options, pb_context *ctx)
{
    static const pb_input nothing = {"input", "", 0};
    *audit = (pb_audit){.has_solution = options->solution};
    auditor a = {.audit = audit, .options = options};
    bool ok;
    if (options->given_count)
        ok = audit_given(&a, options->given, options->given_count, ctx);
    else if (!pb_problem_reads_input(options->problem))
        ok = audit_given(&a, &nothing, 1, ctx);
    else
        ok = audit_generated(&a, ctx);
    if (ok && options->solution)
        ok = pb_search_for_worse(audit, a.generator, &a.cursor, options, ctx);
    pb_sample_cursor_clear(&a.cursor, ctx);
    pb_generator_free(a.generator, ctx);
    return ok && pb_summarize_audit(audit, ctx);
}

void pb_audit_clear(pb_audit *audit, pb_context *ctx)
{
    for (size_t i = 0; i < audit->records.count; i++)
        pb_record_free(audit->records.items[i]);
    pb_free(audit->records.items, ctx);
}
