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

size_t pb_find_worst_inputs(const pb_record **worst, size_t most, const pb_audit *audit,
                            pb_audit_method method)
{
    size_t count = 0;
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        if (!record->trials[method].answers.count)
            continue;
        size_t rank = count;
        count += count < most;
        for (; rank > 0 &&
               pb_trial_is_worse(record->trials + method, worst[rank - 1]->trials + method);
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
static void rank_errors(pb_summary *summary, pb_figure *room, const pb_audit *audit,
                        pb_audit_method method, pb_measure measure)
{
    size_t count = 0;
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        for (size_t k = 0; k < record->trials[method].answers.count; k++) {
            pb_figure figure = record->trials[method].answers.items[k].of[measure];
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
    summary->counts.excused += trial->counts.excused;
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

static double size_by(const pb_audit *audit, const pb_record *record, size_t item)
{
    return item != SIZE_MAX             ? record->magnitudes[item]
           : pb_audit_has_chains(audit) ? (double)record->transitions
                                        : pb_sample_size(&record->sample);
}

double pb_telling_size(const pb_audit *audit, const pb_record *record)
{
    return size_by(audit, record, audit->telling_item);
}

/* The share of the variance in the errors' logarithms that a line in the sizes' explains. */
static double explained_share(const pb_audit *audit, size_t item)
{
    double n = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        const pb_trial *trial =
            record->trials + (audit->has_solution ? PB_BY_SOLUTION : PB_IN_BINARY64);
        double size = size_by(audit, record, item);
        if (!trial->worst.of[PB_JUDGED] || !(size > 0) || !isfinite(size))
            continue;
        double across = log10(size),
               up = trial->worst.of[PB_JUDGED] == PB_INFINITE_FIGURE
                        ? 0
                        : fmin(fmax(pb_figure_log10(trial->worst.of[PB_JUDGED]), -20), 0);
        n++, x += across, y += up;
        xx += across * across, xy += across * up, yy += up * up;
    }
    double spreads = (n * xx - x * x) * (n * yy - y * y);
    return spreads > 1e-6 ? (n * xy - x * y) * (n * xy - x * y) / spreads : 0;
}

/* A sum of unrelated values tells little, so it is the last resort. */
static void find_telling_item(pb_audit *audit)
{
    double best = pb_audit_has_chains(audit) ? explained_share(audit, SIZE_MAX) : 0;
    audit->telling_item = SIZE_MAX;
    for (size_t item = 0; item < pb_model_item_count(audit->program); item++) {
        double share =
            pb_model_item(audit->program, item).counts_cases ? 0 : explained_share(audit, item);
        if (share > best) {
            best = share;
            audit->telling_item = item;
        }
    }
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
    for (size_t i = 0; i < audit->records.count && !audit->form->has_ulps; i++)
        if (!pb_split_errors(records[i], &audit->format) || !pb_spend(ctx, 0))
            return false;
    pb_figure *room = PB_NEW(pb_figure, audit->answers, ctx);
    for (pb_audit_method method = 0; room && method < PB_AUDIT_METHODS; method++) {
        pb_summary *summary = audit->summaries + method;
        for (size_t i = 0; i < audit->records.count; i++)
            add_trial(summary, records[i]->trials + method);
        for (pb_measure measure = 0; measure < PB_MEASURES; measure++)
            rank_errors(summary, room, audit, method, measure);
        pb_find_worst_inputs(&summary->worst_input, 1, audit, method);
    }
    pb_free(room, ctx);
    find_telling_item(audit);
    return !pb_failed(ctx);
}
