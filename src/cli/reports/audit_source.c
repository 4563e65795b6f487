/* The model's text in an audit's page, with the culprits marked and explained below their lines. */
#include <string.h>

#include "cli/reports/audit_report.h"

enum { NEARBY_LINES = 6 };

/* Marks nest, as the expressions do. One that spans lines is closed at the end of each. */
static void write_code(pb_text *out, const pb_script *script, const pb_blame *blame, pb_span line)
{
    size_t open = 0;
    for (uint32_t at = line.start; at <= line.end; at++) {
        size_t depth = 0;
        for (size_t i = 0; at < line.end && i < blame->count; i++)
            depth += blame->culprits[i].span.start <= at && at < blame->culprits[i].span.end;
        for (; open < depth; open++)
            pb_text_add(out, "<mark>");
        for (; open > depth; open--)
            pb_text_add(out, "</mark>");
        if (at < line.end && script->text[at] != '\r')
            pb_write_html_text(out, script->text + at, 1);
    }
}

static void write_note(pb_text *out, const pb_script *script, const pb_culprit *culprit,
                       pb_span line)
{
    pb_text_add(out, "<span class='note'>      ");
    for (uint32_t at = line.start; at < culprit->span.start; at++)
        pb_text_repeat(out, script->text[at] == '\t' ? '\t' : ' ',
                       ((unsigned char)script->text[at] & 0xC0) != 0x80);
    pb_text_format(out, "└ %s %s %.0f%% of the error", pb_cause_names[culprit->cause],
                   pb_is_magnifier(culprit->cause) ? "magnifies" : "makes", 100 * culprit->share);
    pb_text_add(out, "</span>\n");
}

static bool is_near(const size_t *lines, size_t count, size_t number)
{
    for (size_t i = 0; i < count; i++)
        if (number <= lines[i] + NEARBY_LINES && lines[i] <= number + NEARBY_LINES)
            return true;
    return false;
}

void pb_write_annotated_source(pb_text *out, const pb_audit *audit)
{
    const pb_script *script = pb_model_script(audit->program);
    const pb_blame *blame = &audit->blame;
    size_t lines[PB_MOST_CULPRITS], number = 1, last_shown = 0;
    for (size_t i = 0; i < blame->count; i++)
        lines[i] = pb_script_line(script, blame->culprits[i].span);
    pb_text_add(out, "<pre class='source'>");
    for (pb_span line = {0}; line.start < script->length; line.start = line.end + 1, number++) {
        line.end = line.start + (uint32_t)strcspn(script->text + line.start, "\n");
        if (!is_near(lines, blame->count, number))
            continue;
        pb_text_format(out, "<span class='number'>%s%4zu  </span>",
                       last_shown && last_shown + 1 < number ? "   ⋮\n" : "", number);
        last_shown = number;
        write_code(out, script, blame, line);
        pb_text_add(out, "\n");
        for (size_t i = 0; i < blame->count; i++)
            if (lines[i] == number)
                write_note(out, script, blame->culprits + i, line);
    }
    pb_text_add(out, "</pre>\n");
}
