/* The audit in a terminal. */
#include <inttypes.h>
#include <string.h>

#include "cli/reports/audit_report.h"

enum { LINE_WIDTH = 96, SHOWN_INPUT = 36 };

static void list_errors(pb_text *cells, pb_audit_method method, const pb_errors *errors)
{
    pb_text_add(cells, pb_audit_methods[method].name);
    for (pb_measure measure = PB_ABSOLUTE; measure <= PB_ULPS; measure++)
        pb_text_format(cells, "\t%s", pb_show_figure(errors->of[measure]).text);
    int64_t digits = pb_correct_digits(errors->of[PB_RELATIVE]);
    if (digits == INT64_MAX)
        pb_text_add(cells, "\tall");
    else
        pb_text_format(cells, "\t%" PRId64, digits);
}

void pb_list_worst_errors(pb_text *cells, const pb_audit *audit)
{
    bool has_verdicts = pb_audit_has_verdicts(audit);
    pb_text_format(cells, "worst\tabsolute\trelative\tulps\tdigits%s%s\n",
                   audit->has_solution ? "" : "\tbound\tunderflows", has_verdicts ? "\tfails" : "");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++) {
        const pb_summary *summary = audit->summaries + method;
        if (!summary->applies)
            continue;
        list_errors(cells, method, &summary->worst);
        pb_figure bound = summary->worst.of[PB_BOUND];
        if (!audit->has_solution)
            pb_text_format(cells, "\t%s\t%zu",
                           bound == PB_INFINITE_FIGURE ? "none" : pb_show_figure(bound).text,
                           summary->counts.underflowed);
        if (has_verdicts)
            pb_text_format(cells, "\t%zu", summary->counts.failed);
        pb_text_add(cells, "\n");
    }
}

void pb_list_median_errors(pb_text *cells, const pb_audit *audit, bool has_inputs)
{
    pb_text_format(cells, "median\tabsolute\trelative\tulps\tdigits%s\n",
                   has_inputs ? "\tworst input" : "");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++) {
        const pb_summary *summary = audit->summaries + method;
        if (!summary->applies)
            continue;
        list_errors(cells, method, &summary->median);
        if (has_inputs && (summary->worst.of[PB_JUDGED] || summary->counts.failed)) {
            pb_text_add(cells, "\t");
            pb_show_case(cells, summary->worst_input, summary->worst_input->trials[method].place,
                         SHOWN_INPUT);
        }
        pb_text_add(cells, "\n");
    }
}

void pb_list_culprits(pb_text *cells, const pb_audit *audit)
{
    const pb_script *script = pb_model_script(audit->program);
    pb_text_add(cells, "line\tcode\tcause\tshare\tdigits lost\tat its worst\n");
    for (size_t i = 0; i < audit->blame.count; i++) {
        const pb_culprit *culprit = audit->blame.culprits + i;
        pb_text_format(cells, "%zu\t", pb_script_line(script, culprit->span));
        pb_quote_code(cells, audit, culprit->span);
        pb_text_format(cells, "\t%s\t%.0f%%\t", pb_cause_names[culprit->cause],
                       100 * culprit->share);
        if (culprit->digits_lost == PB_ALL_DIGITS)
            pb_text_add(cells, "all");
        else if (culprit->digits_lost)
            pb_text_format(cells, "%d", culprit->digits_lost);
        pb_text_format(cells, "\t%s\n", culprit->moment);
    }
}

/* The last space that fits, but none inside a quoted input, which may be copied. */
static size_t find_break(const char *line, size_t length)
{
    size_t found = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < length && (at <= LINE_WIDTH - 2 || !found); at++) {
        is_quoted ^= line[at] == '"';
        found = line[at] == ' ' && !is_quoted ? at : found;
    }
    return found && length > LINE_WIDTH - 2 ? found : length;
}

static void write_paragraphs(pb_text *out, const char *paragraphs, const char *bullet)
{
    for (bool is_first = true; *paragraphs;) {
        size_t length = find_break(paragraphs, strcspn(paragraphs, "\n"));
        pb_text_add(out, is_first ? bullet : "  ");
        pb_text_append(out, paragraphs, length);
        pb_text_add(out, "\n");
        is_first = paragraphs[length] == '\n';
        paragraphs += length + 1;
    }
}

static void write_culprits(pb_text *out, const pb_audit *audit)
{
    pb_text cells = pb_text_empty(out->ctx);
    pb_describe_blame(&cells, audit);
    pb_text_add(&cells, ":\n");
    if (!cells.failed)
        write_paragraphs(out, pb_text_string(&cells), "");
    pb_text_add(out, "\n");
    pb_text_truncate(&cells, 0);
    pb_list_culprits(&cells, audit);
    pb_text_add(&cells, "\n");
    out->failed |= cells.failed;
    pb_text_table(out, pb_text_string(&cells));
    pb_text_clear(&cells);
}

void pb_write_audit(pb_text *out, const pb_audit *audit)
{
    pb_text cells = pb_text_empty(out->ctx), advice = pb_text_empty(out->ctx);
    if (pb_audit_has_figures(audit)) {
        pb_list_worst_errors(&cells, audit);
        pb_text_add(&cells, "\n");
    }
    if (cells.length && audit->answers > 1) {
        pb_list_median_errors(&cells, audit, audit->records.count > 1);
        pb_text_add(&cells, "\n");
    }
    pb_advise(&advice, audit);
    out->failed |= cells.failed || advice.failed;
    if (!out->failed) {
        pb_describe_audit(out, audit);
        pb_text_add(out, "\n\n");
        pb_text_table(out, pb_text_string(&cells));
        if (audit->blamed)
            write_culprits(out, audit);
        write_paragraphs(out, pb_text_string(&advice), "- ");
    }
    pb_text_clear(&cells);
    pb_text_clear(&advice);
}
