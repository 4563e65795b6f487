/* Every figure of an audit. docs/audit.md lists the keys. */
#include <string.h>

#include "cli/reports/audit_report.h"
#include "number/json.h"

enum { JSON_VERSION = 1 };

static void write_figure(pb_json *json, const char *key, pb_figure figure)
{
    if (figure == PB_INFINITE_FIGURE)
        pb_json_null(json, key);
    else
        pb_json_number(json, key, pb_show_figure(figure).text);
}

static void write_errors(pb_json *json, const pb_errors *errors)
{
    int64_t digits = pb_correct_digits(errors->of[PB_RELATIVE]);
    write_figure(json, "absolute_error", errors->of[PB_ABSOLUTE]);
    write_figure(json, "relative_error", errors->of[PB_RELATIVE]);
    write_figure(json, "ulps", errors->of[PB_ULPS]);
    pb_json_count(json, "correct_digits", (size_t)digits, digits != INT64_MAX);
    write_figure(json, "bound", errors->of[PB_BOUND]);
}

static void write_code(pb_json *json, const char *key, const pb_audit *audit, pb_span span)
{
    pb_json_bytes(json, key, pb_model_script(audit->program)->text + span.start,
                  span.end - span.start);
}

static void write_place(pb_json *json, const pb_audit *audit, const pb_record *record,
                        pb_answer_place place)
{
    pb_json_integer(json, "case", (int64_t)place.case_number);
    if (record->cases.count > 1) {
        pb_case_bounds part = record->cases.items[place.case_number - 1];
        const char *text = record->sample.text.bytes;
        part.start = PB_MIN(part.start + strspn(text + part.start, " \t\r\n"), part.end);
        pb_json_bytes(json, "case_input", text + part.start, part.end - part.start);
    }
    pb_json_integer(json, "answer", (int64_t)place.number);
    write_code(json, "expression", audit, place.code);
}

static void write_input(pb_json *json, const char *key, const pb_record *record)
{
    pb_json_text(json, key, &record->sample.text);
}

static void write_summary(pb_json *json, const pb_audit *audit, pb_audit_method method)
{
    const pb_summary *summary = audit->summaries + method;
    pb_json_begin_object(json, pb_audit_methods[method].key);
    pb_json_begin_object(json, "worst");
    write_errors(json, &summary->worst);
    pb_json_end_object(json);
    pb_json_begin_object(json, "median");
    write_errors(json, &summary->median);
    pb_json_end_object(json);
    pb_json_count(json, "answers", summary->answers, true);
    pb_json_count(json, "failed", summary->counts.failed, pb_audit_has_verdicts(audit));
    pb_json_count(json, "vanished", summary->counts.vanished, true);
    pb_json_count(json, "no_correct_digit", summary->counts.ruined, true);
    pb_json_count(json, "not_finite", summary->counts.not_finite, true);
    pb_json_count(json, "underflows", summary->counts.underflowed, !audit->has_solution);
    pb_json_count(json, "unfinished", summary->counts.unfinished, !audit->has_solution);
    write_input(json, "worst_input", summary->worst_input);
    pb_json_end_object(json);
}

static void write_trial(pb_json *json, const pb_audit *audit, const pb_record *record,
                        pb_audit_method method)
{
    const pb_trial *trial = record->trials + method;
    pb_json_begin_object(json, pb_audit_methods[method].key);
    write_place(json, audit, record, trial->place);
    pb_json_string(json, "expected", trial->expected);
    bool is_finite = trial->worst.of[PB_ABSOLUTE] != PB_INFINITE_FIGURE;
    pb_json_string(json, "found", is_finite ? trial->found : NULL);
    write_errors(json, &trial->worst);
    pb_json_count(json, "failed", trial->counts.failed, pb_audit_has_verdicts(audit));
    pb_json_count(json, "underflows", trial->counts.underflowed, !audit->has_solution);
    pb_json_end_object(json);
}

static void write_record(pb_json *json, const pb_audit *audit, const pb_record *record)
{
    static const char *const origins[] = {"given", "generated", "stand-in", "search"};
    pb_json_begin_object(json, NULL);
    write_input(json, "input", record);
    pb_json_string(json, "origin", origins[record->provenance]);
    pb_json_string(json, "name", record->name);
    pb_json_double(json, "size", pb_sample_size(&record->sample));
    pb_json_count(json, "transitions", record->transitions, pb_audit_has_chains(audit));
    pb_json_count(json, "wrong_branches", record->strays, !audit->has_solution);
    pb_json_string(json, "complaint", record->complaint.length ? record->complaint.bytes : NULL);
    pb_json_begin_object(json, "methods");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++)
        if (audit->summaries[method].applies && record->trials[method].answers.count)
            write_trial(json, audit, record, method);
    pb_json_end_object(json);
    pb_json_end_object(json);
}

static void write_near_ties(pb_json *json, const pb_audit *audit)
{
    pb_json_begin_array(json, "near_ties");
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        for (size_t k = 0; k < record->near_ties.count; k++) {
            const pb_near_tie *tie = record->near_ties.items + k;
            pb_json_begin_object(json, NULL);
            pb_json_integer(json, "index", (int64_t)i);
            write_place(json, audit, record, tie->place);
            pb_json_string(json, "expected", tie->expected);
            write_figure(json, "distance", tie->margin);
            pb_json_end_object(json);
        }
    }
    pb_json_end_array(json);
}

static void write_culprit(pb_json *json, const pb_audit *audit, const pb_culprit *culprit)
{
    pb_json_begin_object(json, NULL);
    pb_json_count(json, "line", pb_script_line(pb_model_script(audit->program), culprit->span),
                  true);
    write_code(json, "code", audit, culprit->span);
    pb_json_string(json, "cause", pb_cause_names[culprit->cause]);
    pb_json_bool(json, "magnifies", pb_is_magnifier(culprit->cause));
    write_figure(json, "effect", culprit->effect);
    pb_json_double(json, "share", round(1000 * culprit->share) / 1000);
    pb_json_count(json, "times", culprit->times, true);
    pb_json_integer(json, "digits_lost", culprit->digits_lost);
    pb_json_string(json, "worst_moment", culprit->moment);
    pb_json_string(json, "cure", culprit->cure);
    pb_json_end_object(json);
}

static void write_blame(pb_json *json, const pb_audit *audit)
{
    if (!audit->blamed) {
        pb_json_null(json, "trace");
        return;
    }
    size_t index = 0;
    while (audit->records.items[index] != audit->blamed)
        index++;
    pb_json_begin_object(json, "trace");
    pb_json_count(json, "index", index, true);
    write_place(json, audit, audit->blamed, audit->blamed->trials[PB_IN_BINARY64].place);
    pb_json_begin_array(json, "lines");
    for (size_t i = 0; i < audit->blame.count; i++)
        write_culprit(json, audit, audit->blame.culprits + i);
    pb_json_end_array(json);
    pb_json_end_object(json);
}

static void write_advice(pb_json *json, const pb_audit *audit)
{
    pb_text advice = pb_text_empty(json->out->ctx);
    pb_advise(&advice, audit);
    json->out->failed |= advice.failed;
    pb_json_begin_array(json, "advice");
    for (const char *line = pb_text_string(&advice); *line && !advice.failed;) {
        size_t length = strcspn(line, "\n");
        pb_json_bytes(json, NULL, line, length);
        line += length + 1;
    }
    pb_json_end_array(json);
    pb_text_clear(&advice);
}

static void write_solution(pb_json *json, const pb_audit *audit)
{
    const pb_print_format *format = &audit->format;
    pb_json_bool(json, "accepted", !audit->rejected);
    pb_json_count(json, "printed_places", (size_t)format->places, format->is_fixed);
    pb_json_count(json, "printed_digits", (size_t)format->digits,
                  format->decimals && !format->is_fixed);
    pb_json_count(json, "search_tries", audit->search_tries, true);
    pb_json_bool(json, "stopped_early", audit->stopped_early || audit->ran_out_of_time);
}

void pb_write_audit_json(pb_text *out, const pb_audit *audit)
{
    const pb_form *form = audit->form;
    pb_json json = pb_json_document(out, JSON_VERSION);
    pb_json_begin_object(&json, "tolerance");
    pb_json_fraction(&json, "absolute", form->has_absolute ? form->absolute : NULL);
    pb_json_fraction(&json, "relative", form->has_relative ? form->relative : NULL);
    if (form->has_ulps)
        pb_json_fraction(&json, "ulps", form->ulps);
    pb_json_end_object(&json);
    if (audit->has_solution) {
        write_solution(&json, audit);
    } else {
        pb_json_begin_object(&json, "safe_tolerance");
        write_figure(&json, "absolute", pb_safe_tolerance(audit, PB_ABSOLUTE));
        write_figure(&json, "relative", pb_safe_tolerance(audit, PB_RELATIVE));
        write_figure(&json, "either", pb_safe_tolerance(audit, PB_EITHER));
        pb_json_end_object(&json);
    }
    pb_json_count(&json, "left_out", audit->left_out, true);
    write_advice(&json, audit);
    pb_json_begin_object(&json, "methods");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++)
        if (audit->summaries[method].applies)
            write_summary(&json, audit, method);
    pb_json_end_object(&json);
    write_blame(&json, audit);
    write_near_ties(&json, audit);
    pb_json_begin_array(&json, "inputs");
    for (size_t i = 0; i < audit->records.count; i++)
        write_record(&json, audit, audit->records.items[i]);
    pb_json_end_array(&json);
    pb_json_end_object(&json);
}
