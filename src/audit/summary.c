/* The figures of an audit over all its inputs. */
#include <stdlib.h>

#include "audit/audit.h"
#include "judge/outputs/answer.h"

bool pb_is_unanswered(const pb_record *record)
{
    const pb_trial *trial = record->trials + PB_BY_SOLUTION;
    return record->complaint.length && (!trial->counts.failed || record->is_malformed ||
                                        trial->answers.count < record->answers);
}

int64_t pb_correct_digits(pb_figure relative)
{
    if (!pb_figure_is_regular(relative))
        return relative ? 0 : INT64_MAX;
    return PB_MAX(-pb_figure_ceiling(relative), 0);
}

bool pb_audit_has_verdicts(const pb_audit *audit)
{
    pb_form_kind kind = audit->form->kind;
    return audit->has_solution || pb_has_tolerance(audit->form) ||
           (kind != PB_FORM_FRACTION && kind != PB_FORM_RESIDUE);
}

size_t pb_find_worst_inputs(const pb_record **worst, size_t most, const pb_audit *audit, pb_way way)
{
    size_t count = 0;
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        if (!record->trials[way].answers.count)
            continue;
        size_t rank = count;
        count += count < most;
        for (; rank > 0 && pb_trial_is_worse(record->trials + way, worst[rank - 1]->trials + way);
             rank--)
            if (rank < most)
                worst[rank] = worst[rank - 1];
        if (rank < most)
            worst[rank] = record;
    }
    return count;
}

static int compare_figures(const void *left, const void *right)
{
    pb_figure one = *(const pb_figure *)left, other = *(const pb_figure *)right;
    return (one > other) - (one < other);
}

/* Of an even number, the median is the larger of the middle two. */
static void rank_errors(pb_summary *summary, pb_figure *room, const pb_audit *audit, pb_way way,
                        pb_measure measure)
{
    size_t count = 0;
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        for (size_t k = 0; k < record->trials[way].answers.count; k++) {
            pb_figure figure = record->trials[way].answers.items[k].of[measure];
            summary->worst.of[measure] = PB_MAX(summary->worst.of[measure], figure);
            if (record->provenance != PB_SEARCHED)
                room[count++] = figure;
        }
    }
    qsort(room, count, sizeof *room, compare_figures);
    summary->median.of[measure] = count ? room[count / 2] : PB_ZERO_FIGURE;
}

static void add_trial(pb_summary *summary, const pb_trial *trial)
{
    summary->applies |= trial->applies && trial->answers.count;
    summary->answers += trial->answers.count;
    summary->counts.failed += trial->counts.failed;
    summary->counts.unproved += trial->counts.unproved;
    summary->counts.vanished += trial->counts.vanished;
    summary->counts.ruined += trial->counts.ruined;
    summary->counts.not_finite += trial->counts.not_finite;
    summary->counts.underflowed += trial->counts.underflowed;
    summary->counts.unfinished += trial->counts.unfinished;
}

static void count_record(pb_audit *audit, const pb_record *record)
{
    if (!audit->form && record->answers)
        audit->form = &record->form;
    audit->by_provenance[record->provenance]++;
    audit->answers += record->answers;
    audit->near_ties += record->near_ties.count;
    audit->rejected += record->complaint.length > 0;
    audit->unanswered += pb_is_unanswered(record);
    pb_learn_format(&audit->format, record);
}

bool pb_summarize_audit(pb_audit *audit, pb_context *ctx)
{
    pb_record *const *records = audit->records.items;
    for (size_t i = 0; i < audit->records.count; i++)
        count_record(audit, records[i]);
    if (!audit->form)
        return PB_FAIL(ctx, PB_NO_ANSWER,
                       "the model prints no probability or expectation, so there is no error to "
                       "measure");
    for (size_t i = 0; i < audit->records.count; i++)
        if (!pb_split_errors(records[i], &audit->format) || !pb_spend(ctx, 0))
            return false;
    pb_figure *room = PB_NEW(pb_figure, audit->answers, ctx);
    for (pb_way way = 0; room && way < PB_WAYS; way++) {
        pb_summary *summary = audit->summaries + way;
        for (size_t i = 0; i < audit->records.count; i++)
            add_trial(summary, records[i]->trials + way);
        for (pb_measure measure = 0; measure < PB_MEASURES; measure++)
            rank_errors(summary, room, audit, way, measure);
        pb_find_worst_inputs(&summary->worst_input, 1, audit, way);
    }
    pb_free(room, ctx);
    return !pb_failed(ctx);
}
