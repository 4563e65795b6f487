#include "cli/reports/chart.h"

#include <ctype.h>
#include <string.h>

#include "number/terms.h"

enum { BAR_WIDTH = 40, EIGHTHS = 8, ROUGH_DIGITS = 4 };
enum { LABEL_WIDTH = 60, VALUE_WIDTH = 24, MOST_COLUMNS = 12 };

typedef struct {
    size_t start, end;   /* in the printout's text, without the line's end */
    size_t first, count; /* its answers */
    bool is_numbered;    /* a digit stands before its first answer */
} line;

typedef struct {
    const pb_printout *printout;
    const pb_form *form;
    PB_VECTOR(line) lines;
    pb_text cells, scratch;
} chart;

static const char *text_of(const chart *c)
{
    return pb_text_string(&c->printout->text);
}

static size_t offset_of(const chart *c, size_t answer)
{
    return c->printout->answers.items[answer].offset;
}

static bool split_lines(chart *c, pb_context *ctx)
{
    const char *text = text_of(c);
    size_t length = c->printout->text.length, answers = c->printout->answers.count;
    for (line next = {0}; next.start < length || next.first < answers;) {
        const char *end = memchr(text + next.start, '\n', length - next.start);
        next.end = end ? (size_t)(end - text) : length;
        while (next.first + next.count < answers &&
               offset_of(c, next.first + next.count) <= next.end)
            next.count++;
        for (size_t at = next.start; next.count > 0 && at < offset_of(c, next.first); at++)
            next.is_numbered |= isdigit((unsigned char)text[at]) != 0;
        if (!PB_PUSH(c->lines, next, ctx))
            return false;
        next = (line){.start = PB_MIN(next.end + 1, length), .first = next.first + next.count};
    }
    return true;
}

/* Numbered lines of equal length make a table, and so do other lines with one answer each. */
static size_t table_length(const line *lines, size_t available)
{
    size_t length = 1;
    while (length < available && (lines->count == 1 || lines->is_numbered) &&
           lines[length].count == lines->count && lines[length].is_numbered == lines->is_numbered)
        length++;
    return length;
}

static bool write_line(pb_text *out, const chart *c, line shown, pb_context *ctx)
{
    size_t at = shown.start;
    for (size_t i = shown.first; i < shown.first + shown.count; i++) {
        pb_text_append(out, text_of(c) + at, offset_of(c, i) - at);
        at = offset_of(c, i);
        if (!pb_printout_write_answer(out, c->printout, i, c->form, ctx))
            return false;
    }
    pb_text_append(out, text_of(c) + at, shown.end - at);
    pb_text_add(out, "\n");
    return true;
}

/* Returns whether there is more than spaces between the two places. */
static bool add_label(pb_text *out, const chart *c, size_t start, size_t end)
{
    const char *text = text_of(c);
    while (start < end && isspace((unsigned char)text[start]))
        start++;
    while (start < end && isspace((unsigned char)text[end - 1]))
        end--;
    pb_text_excerpt(out, text + start, end - start, LABEL_WIDTH);
    return start < end;
}

static bool has_digits(const pb_form *form)
{
    return form->kind != PB_FORM_FRACTION && form->kind != PB_FORM_RESIDUE;
}

static bool add_value(chart *c, size_t answer, pb_context *ctx)
{
    pb_text_truncate(&c->scratch, 0);
    if (!pb_printout_write_answer(&c->scratch, c->printout, answer, c->form, ctx))
        return false;
    pb_text_excerpt(&c->cells, pb_text_string(&c->scratch), c->scratch.length,
                    has_digits(c->form) ? SIZE_MAX : VALUE_WIDTH);
    return true;
}

/* The cells of a table's line: its answers, and whatever stands around them. */
static bool add_line_cells(chart *c, line shown, pb_context *ctx)
{
    add_label(&c->cells, c, shown.start, offset_of(c, shown.first));
    for (size_t i = shown.first, end = i + shown.count; i < end; i++) {
        pb_text_add(&c->cells, i - shown.first < MOST_COLUMNS ? "\t" : " ");
        if (!add_value(c, i, ctx))
            return false;
        size_t next = i + 1 < end ? offset_of(c, i + 1) : shown.end;
        while (next > offset_of(c, i) && text_of(c)[next - 1] == ' ')
            next--;
        pb_text_excerpt(&c->cells, text_of(c) + offset_of(c, i), next - offset_of(c, i),
                        LABEL_WIDTH);
    }
    return true;
}

static void add_bar(chart *c, const fmpq_t value, const fmpq_t longest)
{
    static const char *const parts[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    if (!has_digits(c->form)) {
        pb_text_add(&c->cells, "\t");
        pb_write_roughly(&c->cells, value, ROUGH_DIGITS);
    }
    if (!fmpq_is_zero(value)) {
        fmpq_t share;
        fmpq_init(share);
        fmpq_div(share, value, longest);
        fmpq_abs(share, share);
        /* What is not 0 stays visible. */
        int eighths = PB_MAX(1, (int)(fmpq_get_d(share) * BAR_WIDTH * EIGHTHS + 0.5));
        fmpq_clear(share);
        bool is_negative = fmpq_sgn(value) < 0;
        pb_text_add(&c->cells, "\t");
        for (int i = 0; i < (is_negative ? eighths + EIGHTHS - 1 : eighths) / EIGHTHS; i++)
            pb_text_add(&c->cells, is_negative ? "░" : "█");
        pb_text_add(&c->cells, is_negative ? "" : parts[eighths % EIGHTHS]);
    }
    pb_text_add(&c->cells, "\n");
}

/* Rounds every `stride`th answer from `first`, and puts the largest magnitude after them. */
static bool round_values(fmpq *values, const chart *c, size_t first, size_t stride, size_t count,
                         pb_context *ctx)
{
    pb_form form;
    pb_decimal rounded;
    fmpq_t size;
    pb_form_init(&form);
    pb_decimal_init(&rounded);
    fmpq_init(size);
    form.kind = PB_FORM_SIGNIFICANT;
    form.digits = ROUGH_DIGITS;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        pb_term term = c->printout->answers.items[first + i * stride].term;
        ok = pb_term_round(&rounded, c->printout->formula, term, &form, ctx);
        pb_fraction_of_decimal(values + i, &rounded);
        fmpq_abs(size, values + i);
        if (fmpq_cmp(size, values + count) > 0)
            fmpq_set(values + count, size);
    }
    fmpq_clear(size);
    pb_decimal_clear(&rounded);
    pb_form_clear(&form);
    return ok;
}

/* One line is a list, with a bar for each answer. Several get a bar for their first answers. */
static bool draw(pb_text *out, chart *c, const line *lines, size_t length, pb_context *ctx)
{
    bool is_list = length == 1;
    size_t bars = is_list ? lines->count : length;
    bool has_labels = is_list;
    for (size_t i = 0; i < length; i++)
        has_labels |= offset_of(c, lines[i].first) > lines[i].start;
    if (is_list && add_label(out, c, lines->start, offset_of(c, lines->first)))
        pb_text_add(out, "\n");
    fmpq *values = _fmpq_vec_init((slong)bars + 1);
    bool ok = round_values(values, c, lines->first, is_list ? 1 : lines->count, bars, ctx);
    pb_text_truncate(&c->cells, 0);
    for (size_t i = 0; ok && i < bars; i++) {
        if (is_list || !has_labels)
            pb_text_format(&c->cells, "%zu%s", i + 1, is_list ? "\t" : "");
        ok = is_list ? add_value(c, lines->first + i, ctx) : add_line_cells(c, lines[i], ctx);
        add_bar(c, values + i, values + bars);
    }
    _fmpq_vec_clear(values, (slong)bars + 1);
    pb_text_table(out, pb_text_string(&c->cells));
    return ok && !c->cells.failed;
}

/* Whether only spaces stand between and after the line's answers, of which it has several. */
static bool is_a_list(const chart *c, line shown)
{
    if (shown.count < 2)
        return false;
    size_t start = offset_of(c, shown.first);
    return strspn(text_of(c) + start, " \t,") >= shown.end - start;
}

bool pb_printout_chart(pb_text *out, size_t *charts, const pb_printout *printout,
                       const pb_form *form, pb_context *ctx)
{
    chart c = {printout, form, .cells = pb_text_empty(ctx), .scratch = pb_text_empty(ctx)};
    bool ok = split_lines(&c, ctx);
    for (size_t at = 0, length; ok && at < c.lines.count; at += length) {
        const line *lines = c.lines.items + at;
        length = table_length(lines, c.lines.count - at);
        bool is_drawn = length > 1 || is_a_list(&c, *lines);
        *charts += is_drawn;
        ok = is_drawn ? draw(out, &c, lines, length, ctx) : write_line(out, &c, *lines, ctx);
    }
    pb_free(c.lines.items, ctx);
    pb_text_clear(&c.cells);
    pb_text_clear(&c.scratch);
    return ok && !out->failed;
}
