/* The audit as one page, which has no script and may load nothing. */
#include <string.h>

#include "cli/reports/audit_report.h"

enum { WORST_INPUTS = 5, MOST_TIES = 50, SHOWN_INPUT = 240 };

const char pb_audit_page_head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n";

static const char STYLE[] =
    "<style>\n"
    ":root { color-scheme: light dark; --paper: #fff; --ink: #1b1f24; --soft: #59626d;\n"
    "  --rule: #dde1e6; --bad: #b3202c;\n"
    "  --method0: #c76a00; --method1: #1766c2; --method2: #12876a; --method3: #a344b5 }\n"
    "@media (prefers-color-scheme: dark) { :root { --paper: #14171b; --ink: #e4e8ec;\n"
    "  --soft: #9ba5b0; --rule: #323840; --bad: #ff8089;\n"
    "  --method0: #f2a53c; --method1: #62a8f7; --method2: #45c9a2; --method3: #d68ae6 } }\n"
    "body { max-width: 70rem; margin: 0 auto; padding: 1.5rem 1rem; background: var(--paper);\n"
    "  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }\n"
    "h1 { margin: 0; font-size: 1.6rem } h2 { margin: 1.8rem 0 .5rem; font-size: 1.15rem }\n"
    "p, dd { margin: .2rem 0; color: var(--soft) } dd { margin: 0 }\n"
    "dl { display: grid; grid-template-columns: max-content auto; gap: .1rem 1rem }\n"
    ".advice { margin: 1rem 0; padding-left: 1.2rem } .advice li { margin: .3rem 0 }\n"
    "h3 { margin: .8rem 0 0; font-size: 1rem; font-weight: 400; color: var(--soft) }\n"
    ".charts { display: grid; gap: .4rem 1.2rem;\n"
    "  grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)) }\n"
    ".source { margin: .8rem 0; padding: .6rem 0; overflow-x: auto; border: solid var(--rule);\n"
    "  border-width: 1px 0; font: 14px/1.6 ui-monospace, monospace; tab-size: 4 }\n"
    ".source .number { color: var(--soft); user-select: none } .source .note { color: var(--bad) "
    "}\n"
    "mark { color: inherit; background: color-mix(in srgb, var(--bad) 18%, transparent) }\n"
    "figure { margin: .4rem 0 0 } figcaption { font-weight: 600 }\n"
    "figure > svg { display: block; width: 100% }\n"
    "text { fill: var(--soft); font-size: 12px } .count { fill: var(--ink) }\n"
    ".grid { stroke: var(--rule) } .points { fill-opacity: .75 }\n"
    ".limit path { stroke: var(--bad); stroke-width: 1.5; stroke-dasharray: 6 4 }\n"
    ".limit text { fill: var(--bad); stroke: var(--paper); stroke-width: 4; paint-order: stroke }\n"
    ".method0 { fill: var(--method0) } .method1 { fill: var(--method1) }\n"
    ".method2 { fill: var(--method2) } .method3 { fill: var(--method3) }\n"
    ".table { overflow-x: auto; margin: .5rem 0 1.2rem }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2rem 1.4rem .2rem 0; border-bottom: 1px solid var(--rule);\n"
    "  text-align: left; vertical-align: top; white-space: nowrap }\n"
    ".wide td { white-space: normal; min-width: 7rem }\n"
    "#inputs td:is(:first-child, :nth-child(4)) { white-space: nowrap }\n"
    "</style>\n";

void pb_write_html_text(pb_text *out, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strchr("&<>\"'", bytes[i]))
            pb_text_format(out, "&#%d;", bytes[i]);
        else
            pb_text_append(out, bytes + i, 1);
    }
}

/* The functions below use up the plain text that they are given. */
static void finish_with(pb_text *out, pb_text *plain)
{
    out->failed |= plain->failed;
    pb_text_truncate(plain, 0);
}

static void write_lines(pb_text *out, const char *tag, pb_text *plain)
{
    for (const char *line = pb_text_string(plain); *line;) {
        size_t length = strcspn(line, "\n");
        pb_text_format(out, "<%s>", tag);
        pb_write_html_text(out, line, length);
        pb_text_format(out, "</%s>\n", tag);
        line += length + (line[length] != '\0');
    }
    finish_with(out, plain);
}

static void write_table(pb_text *out, const char *id, bool has_inputs, pb_text *cells)
{
    pb_text_format(out, "<div class='table%s'><table id='%s'>\n<tr>", has_inputs ? " wide" : "",
                   id);
    const char *tag = "th";
    for (const char *cell = pb_text_string(cells); *cell && !cells->failed;) {
        size_t length = strcspn(cell, "\t\n");
        pb_text_format(out, "<%s>", tag);
        pb_write_html_text(out, cell, length);
        pb_text_format(out, "</%s>", tag);
        cell += length + 1;
        if (cell[-1] == '\n') {
            pb_text_add(out, *cell ? "</tr>\n<tr>" : "</tr>\n");
            tag = "td";
        }
    }
    pb_text_add(out, "</table></div>\n");
    finish_with(out, cells);
}

static void write_scatters(pb_text *out, const pb_audit *audit, const char *heading,
                           pb_audit_method first)
{
    static const char *const captions[] = {
        [PB_ABSOLUTE] = "Absolute error",
        [PB_RELATIVE] = "Relative error",
        [PB_ULPS] = "Error in ulps of binary64",
        [PB_EITHER] = "Absolute or relative error, whichever is smaller",
    };
    pb_audit_method end = PB_MIN(first + PB_AUDIT_METHODS_IN_GROUP, PB_AUDIT_METHODS);
    bool applies = false;
    for (pb_audit_method method = first; method < end; method++)
        applies |= audit->summaries[method].applies;
    if (!applies)
        return;
    pb_measure judged = pb_judged_measure(audit->form);
    pb_measure other = judged == PB_RELATIVE ? PB_ABSOLUTE : PB_RELATIVE;
    pb_text_format(out, "<h2>%s</h2>\n", heading);
    pb_draw_scatter(
        out, audit,
        &(pb_scatter){captions[judged], first, end, PB_JUDGED, pb_judged_limit(audit->form)});
    pb_draw_scatter(out, audit,
                    &(pb_scatter){captions[other], first, end, other, PB_INFINITE_FIGURE});
}

static void write_histograms(pb_text *out, const pb_audit *audit)
{
    pb_text_add(out, "<h2>Errors in ulps</h2>\n<p>Each bar counts the answers whose error is up to "
                     "so many units in the last place.</p>\n<div class='charts'>\n");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++)
        if (audit->summaries[method].applies)
            pb_draw_histogram(out, audit, method);
    pb_text_add(out, "</div>\n");
}

static void list_place(pb_text *cells, const pb_audit *audit, pb_answer_place place,
                       const pb_record *record)
{
    pb_show_case(cells, record, place, SHOWN_INPUT);
    pb_text_add(cells, "\t");
    pb_script_quote(cells, pb_model_script(audit->program), place.code);
    if (record->answers > PB_MAX(record->cases.count, 1))
        pb_text_format(cells, " (answer %zu)", place.number);
    pb_text_add(cells, "\t");
}

static void list_worst_inputs(pb_text *cells, const pb_audit *audit)
{
    pb_text_add(cells, "method\tinput\tanswer\terror\tgives\ttrue value\n");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++) {
        const pb_record *worst[WORST_INPUTS];
        size_t wanted = method == PB_IN_BINARY64 || method == PB_BY_SOLUTION ? WORST_INPUTS : 1;
        size_t count = pb_find_worst_inputs(worst, wanted, audit, method);
        for (size_t i = 0; audit->summaries[method].applies && i < count; i++) {
            const pb_trial *trial = worst[i]->trials + method;
            if (!trial->worst.of[PB_JUDGED] && !trial->counts.failed)
                break;
            pb_text_format(cells, "%s\t", pb_audit_methods[method].name);
            list_place(cells, audit, trial->place, worst[i]);
            pb_text_format(cells, "%s\t%s\t%s\n", pb_show_figure(trial->worst.of[PB_JUDGED]).text,
                           trial->found, trial->expected);
        }
    }
}

static void list_near_ties(pb_text *cells, const pb_audit *audit)
{
    pb_text_add(cells, "input\tanswer\ttrue value\tfrom the boundary\n");
    size_t listed = 0;
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        for (size_t k = 0; k < record->near_ties.count && listed < MOST_TIES; k++, listed++) {
            const pb_near_tie *tie = record->near_ties.items + k;
            list_place(cells, audit, tie->place, record);
            pb_text_format(cells, "%s\t%s\n", tie->expected, pb_show_figure(tie->margin).text);
        }
    }
}

static void list_complaints(pb_text *cells, const pb_audit *audit)
{
    pb_text_add(cells, "input\twhat is wrong\n");
    for (size_t i = 0, listed = 0; i < audit->records.count && listed < WORST_INPUTS; i++) {
        const pb_record *record = audit->records.items[i];
        if (!record->complaint.length)
            continue;
        listed++;
        pb_show_input(cells, record, SHOWN_INPUT / 4);
        pb_text_format(cells, "\t%s\n", record->complaint.bytes);
    }
}

static void write_figures(pb_text *out, const pb_audit *audit, pb_text *plain)
{
    write_scatters(out, audit, "The float types", PB_IN_BINARY32);
    write_scatters(out, audit, "Other ways to work in binary64", PB_BY_COMPLEMENT);
    write_scatters(out, audit, "The solution", PB_BY_SOLUTION);
    write_histograms(out, audit);
    pb_text_add(out, "<h2>Figures</h2>\n");
    pb_list_worst_errors(plain, audit);
    write_table(out, "worst", false, plain);
    pb_list_median_errors(plain, audit, false);
    write_table(out, "median", false, plain);
    pb_text_add(out, "<dl>\n");
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++)
        if (audit->summaries[method].applies)
            pb_text_format(out, "<dt>%s</dt><dd>%s</dd>\n", pb_audit_methods[method].name,
                           pb_audit_methods[method].description);
    pb_text_add(out, "</dl>\n<h2>The worst inputs</h2>\n");
    list_worst_inputs(plain, audit);
    write_table(out, "inputs", true, plain);
}

void pb_write_audit_html(pb_text *out, const pb_audit *audit, const char *problem,
                         char *const *command)
{
    pb_text plain = pb_text_empty(out->ctx);
    pb_text_add(out, pb_audit_page_head);
    for (int in_body = 0; in_body <= 1; in_body++) {
        pb_text_add(&plain, "Audit of ");
        pb_text_excerpt(&plain, problem, strlen(problem), SHOWN_INPUT);
        write_lines(out, in_body ? "h1" : "title", &plain);
        if (!in_body)
            pb_text_format(out, "%s</head>\n<body>\n", STYLE);
    }
    for (size_t i = 0; command && command[i]; i++) {
        pb_text_add(&plain, i ? " " : "Solution: ");
        pb_text_excerpt(&plain, command[i], strlen(command[i]), SHOWN_INPUT);
    }
    write_lines(out, "p", &plain);
    pb_describe_audit(&plain, audit);
    write_lines(out, "p", &plain);
    pb_text_add(out, "<ul class='advice'>\n");
    pb_advise(&plain, audit);
    write_lines(out, "li", &plain);
    pb_text_add(out, "</ul>\n");
    if (audit->blamed) {
        pb_text_add(out, "<h2>Where the error comes from</h2>\n");
        pb_describe_blame(&plain, audit);
        pb_text_add(&plain, ".");
        write_lines(out, "p", &plain);
        pb_write_annotated_source(out, audit);
        pb_list_culprits(&plain, audit);
        write_table(out, "lines", false, &plain);
    }
    if (pb_audit_has_figures(audit))
        write_figures(out, audit, &plain);
    if (audit->rejected) {
        pb_text_add(out, "<h2>The first outputs that are rejected</h2>\n");
        list_complaints(&plain, audit);
        write_table(out, "rejected", true, &plain);
    }
    if (audit->near_ties) {
        pb_text_add(out, "<h2>Answers near a rounding boundary</h2>\n");
        list_near_ties(&plain, audit);
        write_table(out, "ties", true, &plain);
    }
    pb_text_add(out, "</body>\n</html>\n");
    pb_text_clear(&plain);
}
