/* Hill climbing from a solution's worst inputs. */
#include "audit/examine.h"

enum {
    CLIMBERS = 4,
    MOST_MISSES = 200, /* neighbours in a row that are not new */
};

static bool examine(bool *is_usable, pb_record *record, const pb_audit_options *options,
                    pb_context *ctx)
{
    pb_context side;
    pb_context_init_within(&side, ctx, options->effort.states, options->effort.work);
    pb_candidate candidate = pb_candidate_of(&record->sample, 0);
    *is_usable = pb_examine(record, options, &side);
    bool ok = *is_usable || pb_candidate_is_refused(side.failure) ||
              pb_candidate_fail(&candidate, &side, ctx);
    pb_context_clear(&side);
    return ok;
}

/* Returns the neighbour's record if it is worse than the origin, else NULL. */
static pb_record *step(size_t *misses, const pb_record *origin, uint64_t number, pb_audit *audit,
                       const pb_generator *generator, pb_keys *seen,
                       const pb_audit_options *options, pb_context *ctx)
{
    pb_record *record = pb_record_new(ctx);
    bool found = false, is_new = false;
    bool ok =
        record &&
        pb_generator_neighbour(&record->sample, &found, generator, &origin->sample, number, ctx) &&
        (!found || pb_sample_remember(&is_new, seen, &record->sample, ctx));
    *misses = is_new ? 0 : *misses + 1;
    if (ok && is_new) {
        bool is_usable = false;
        record->provenance = PB_SEARCHED;
        ok = examine(&is_usable, record, options, ctx) && is_usable;
        audit->search_tries += ok;
        if (ok && !pb_is_unanswered(record) &&
            pb_trial_is_worse(record->trials + PB_BY_SOLUTION, origin->trials + PB_BY_SOLUTION))
            return pb_keep_record(audit, record, options, ctx) ? record : NULL;
    }
    pb_record_free(record);
    return NULL;
}

bool pb_search_for_worse(pb_audit *audit, const pb_generator *generator, pb_keys *seen,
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
