/* Hill climbing from a solution's worst inputs. */
#include "audit/examine.h"

enum {
    CLIMBERS = 4,
    MOST_MISSES = 200, /* neighbours in a row that are not new */
};

/* Returns the neighbour's record if it is worse than the origin, else NULL. */
static pb_record *step(size_t *misses, const pb_record *origin, uint64_t number, pb_audit *audit,
                       const pb_generator *generator, pb_sample_cursor *seen,
                       const pb_audit_options *options, pb_context *ctx)
{
    pb_record *record = pb_record_new(ctx);
    bool found = false, is_new = false;
    bool ok =
        record &&
        pb_generator_neighbour(&record->sample, &found, generator, &origin->sample, number, ctx) &&
        (!found || pb_sample_cursor_add(&is_new, seen, pb_sample_digest(&record->sample), ctx));
    *misses = is_new ? 0 : *misses + 1;
    if (ok && is_new) {
        pb_excuse excuse;
        record->provenance = PB_SEARCHED;
        ok = pb_examine(&excuse, record, options, 1, ctx) && !excuse.failure;
        audit->search_tries += ok;
        if (ok && !pb_is_unanswered(record) &&
            pb_trial_is_worse(record->trials + PB_BY_SOLUTION, origin->trials + PB_BY_SOLUTION) &&
            PB_PUSH(audit->records, record, ctx))
            return record;
    }
    pb_record_free(record);
    return NULL;
}

bool pb_search_for_worse(pb_audit *audit, const pb_generator *generator, pb_sample_cursor *seen,
                         const pb_audit_options *options, pb_context *ctx)
{
    const pb_record *climbers[CLIMBERS];
    size_t count = pb_find_worst_inputs(climbers, CLIMBERS, audit, PB_BY_SOLUTION), misses = 0;
    double start = pb_elapsed_seconds(ctx), spent = 0;
    for (uint64_t number = 0; count && misses < MOST_MISSES && spent < options->search_seconds;
         number++) {
        const pb_record **climber = climbers + number % count;
        const pb_record *worse =
            step(&misses, *climber, number, audit, generator, seen, options, ctx);
        if (!pb_spend(ctx, 0))
            return false;
        *climber = worse ? worse : *climber;
        spent = pb_elapsed_seconds(ctx) - start;
        pb_report_progress(ctx, "searching", (uint64_t)(spent / options->search_seconds * 100),
                           100);
    }
    return true;
}
