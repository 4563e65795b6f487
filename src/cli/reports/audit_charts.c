/* An audit's charts, as inline SVG. Their colours come from the page's style sheet. */
#include <math.h>

#include "cli/reports/audit_report.h"

enum {
    WIDTH = 280,
    HEIGHT = 290,
    LEFT = 48,
    RIGHT = WIDTH - 14,
    TOP = 28,
    BOTTOM = HEIGHT - 62,
    MARGIN_ROW = 18, /* above and below the scale, for the errors that are off it */
    MOST_LEVELS = 8,
    MOST_COLUMNS = 4,
    LEAST_DECADE = -40,
    MOST_DECADE = 5,
    MOST_POINTS = 1000, /* for one method */
    SHOWN_INPUT = 60,
};

/* In powers of ten. */
typedef struct {
    double low, high, step;
    int from, to; /* the coordinates of its ends */
} axis;

static void widen(axis *scale, double logarithm)
{
    scale->low = fmin(scale->low, logarithm);
    scale->high = fmax(scale->high, logarithm);
}

static void settle_ticks(axis *scale, double most)
{
    double decades = ceil(scale->high) - floor(scale->low);
    scale->step =
        decades <= 3 * most ? fmax(ceil(decades / most), 1) : 5 * ceil(decades / (5 * most));
    scale->low = scale->step * floor(scale->low / scale->step);
    scale->high = fmax(scale->step * ceil(scale->high / scale->step), scale->low + scale->step);
}

static int place_on(const axis *scale, double logarithm)
{
    double share = (logarithm - scale->low) / (scale->high - scale->low);
    return (int)lround(scale->from + share * (scale->to - scale->from));
}

static int height_of(const axis *scale, pb_figure error)
{
    double logarithm = pb_figure_is_regular(error) ? pb_figure_log10(error)
                       : error                     ? INFINITY
                                                   : -INFINITY;
    if (logarithm < scale->low || logarithm > scale->high)
        return logarithm < scale->low ? BOTTOM + MARGIN_ROW : TOP - MARGIN_ROW;
    return place_on(scale, logarithm);
}

/* A size of 0 has no logarithm, and stands at the left end. */
static int position_of(const axis *scale, double size)
{
    return size > 0 ? place_on(scale, fmin(log10(size), scale->high)) : scale->from;
}

static pb_figure worst_of(const pb_trial *trial, pb_measure measure)
{
    pb_figure worst = PB_ZERO_FIGURE;
    for (size_t i = 0; i < trial->answers.count; i++)
        worst = PB_MAX(worst, trial->answers.items[i].of[measure]);
    return worst;
}

static void include_error(axis *scale, pb_figure error)
{
    if (pb_figure_is_regular(error))
        widen(scale, fmin(fmax(pb_figure_log10(error), LEAST_DECADE), MOST_DECADE));
}

static void fit_axes(axis *x, axis *y, const pb_audit *audit, const pb_scatter *chart)
{
    *x = (axis){INFINITY, -INFINITY, .from = LEFT + 8, .to = RIGHT - 8};
    *y = (axis){INFINITY, -INFINITY, .from = BOTTOM, .to = TOP};
    include_error(y, chart->limit);
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        double size = pb_telling_size(audit, record);
        if (size > 0 && isfinite(size))
            widen(x, log10(size));
        for (pb_audit_method method = chart->first; method < chart->end; method++)
            if (audit->summaries[method].applies)
                include_error(y, worst_of(record->trials + method, chart->measure));
    }
    if (y->low > y->high)
        widen(y, -1);
    if (x->low > x->high)
        widen(x, 0);
    settle_ticks(x, MOST_COLUMNS);
    settle_ticks(y, MOST_LEVELS);
}

static void write_label(pb_text *out, int x, int y, const char *anchor, const char *label)
{
    pb_text_format(out, "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n", x, y, anchor, label);
}

static void draw_level(pb_text *out, int height, const char *label)
{
    pb_text_format(out, "<path class='grid' d='M%d %dH%d'/>", LEFT, height, RIGHT);
    write_label(out, LEFT - 6, height + 4, "end", label);
}

static void name_size(pb_text *out, const pb_audit *audit)
{
    if (audit->telling_item == SIZE_MAX) {
        pb_text_add(out, pb_audit_has_chains(audit) ? "transitions in the chain"
                                                    : "values, counted and summed");
        return;
    }
    pb_span name = pb_model_item(audit->program, audit->telling_item).name;
    pb_write_html_text(out, pb_model_script(audit->program)->text + name.start,
                       name.end - name.start);
}

static void draw_axes(pb_text *out, const axis *x, const axis *y, const pb_audit *audit)
{
    for (int decade = (int)y->low; decade <= (int)y->high; decade += (int)y->step)
        draw_level(out, place_on(y, decade), pb_show_figure(pb_power_figure(decade)).text);
    draw_level(out, TOP - MARGIN_ROW, "more");
    draw_level(out, BOTTOM + MARGIN_ROW, y->low <= LEAST_DECADE ? "less" : "0");
    for (int decade = (int)x->low; decade <= (int)x->high; decade += (int)x->step) {
        pb_text_format(out, "<path class='grid' d='M%d %dV%d'/>", place_on(x, decade), TOP, BOTTOM);
        write_label(out, place_on(x, decade), HEIGHT - 25, "middle",
                    pb_show_figure(pb_power_figure(decade)).text);
    }
    pb_text_format(out, "<text class='size' x='%d' y='%d' text-anchor='middle'>",
                   (LEFT + RIGHT) / 2, HEIGHT - 7);
    name_size(out, audit);
    pb_text_add(out, "</text>\n");
}

static void draw_points(pb_text *out, const axis *x, const axis *y, const pb_audit *audit,
                        const pb_scatter *chart, pb_audit_method method)
{
    size_t stride = (audit->records.count - 1) / MOST_POINTS + 1;
    const pb_summary *summary = audit->summaries + method;
    bool has_worst = false;
    pb_text input = pb_text_empty(out->ctx);
    pb_text_format(out, "<g class='points method%d' data-method='%s'>\n",
                   (int)(method - chart->first), pb_audit_methods[method].key);
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        pb_figure error = worst_of(record->trials + method, chart->measure);
        bool is_worst = !has_worst && error == summary->worst.of[chart->measure];
        if (!record->trials[method].answers.count || (i % stride && !is_worst))
            continue;
        has_worst |= is_worst;
        pb_text_format(out, "<circle cx='%d' cy='%d' r='2.5'><title>%s on ",
                       position_of(x, pb_telling_size(audit, record)), height_of(y, error),
                       pb_show_figure(error).text);
        pb_text_truncate(&input, 0);
        pb_show_input(&input, record, SHOWN_INPUT);
        pb_write_html_text(out, pb_text_string(&input), input.length);
        pb_text_add(out, "</title></circle>\n");
    }
    pb_text_add(out, "</g>\n");
    out->failed |= input.failed;
    pb_text_clear(&input);
}

static void draw_panel(pb_text *out, const axis *x, const axis *y, const pb_audit *audit,
                       const pb_scatter *chart, pb_audit_method method)
{
    pb_text_format(out, "<figure class='scatter'><figcaption>%s</figcaption>\n",
                   pb_audit_methods[method].name);
    pb_text_format(out, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s against ", WIDTH,
                   HEIGHT, chart->caption);
    name_size(out, audit);
    pb_text_add(out, "'>\n");
    draw_axes(out, x, y, audit);
    draw_points(out, x, y, audit, chart, method);
    if (chart->limit != PB_INFINITE_FIGURE) {
        int height = height_of(y, chart->limit);
        pb_text_format(
            out, "<g class='limit'><path d='M%d %dH%d'/><text x='%d' y='%d'>%s %s</text></g>\n",
            LEFT, height, RIGHT, LEFT + 4, height < TOP ? height + 15 : height - 6,
            pb_compares_digits(audit->form) ? "half a last digit" : "tolerance",
            pb_show_figure(chart->limit).text);
    }
    pb_text_add(out, "</svg></figure>\n");
}

void pb_draw_scatter(pb_text *out, const pb_audit *audit, const pb_scatter *chart)
{
    axis x, y;
    fit_axes(&x, &y, audit, chart);
    pb_text_format(out, "<h3>%s</h3>\n<div class='charts'>\n", chart->caption);
    for (pb_audit_method method = chart->first; method < chart->end; method++)
        if (audit->summaries[method].applies)
            draw_panel(out, &x, &y, audit, chart, method);
    pb_text_add(out, "</div>\n");
}

/* Each takes the errors above the one before it, up to its own. */
static const struct {
    fmpq top;
    const char *label;
} BINS[] = {
    {{0, 1}, "0"},      {{1, 2}, "½"},         {{1, 1}, "1"},    {{2, 1}, "2"},
    {{4, 1}, "4"},      {{10, 1}, "10"},       {{30, 1}, "30"},  {{100, 1}, "100"},
    {{1000, 1}, "1e3"}, {{1000000, 1}, "1e6"}, {{0, 1}, "more"},
};

static void count_ulps(size_t *counts, const pb_audit *audit, pb_audit_method method)
{
    pb_figure tops[PB_COUNT(BINS)];
    for (size_t bin = 0; bin < PB_COUNT(BINS); bin++)
        tops[bin] = pb_figure_of_fraction(&BINS[bin].top);
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_trial *trial = audit->records.items[i]->trials + method;
        for (size_t k = 0; k < trial->answers.count; k++) {
            size_t bin = 0;
            while (bin + 1 < PB_COUNT(BINS) && trial->answers.items[k].of[PB_ULPS] > tops[bin])
                bin++;
            counts[bin]++;
        }
    }
}

void pb_draw_histogram(pb_text *out, const pb_audit *audit, pb_audit_method method)
{
    enum { PITCH = 30, GAP = 4, TALLEST = 90, BASE = TALLEST + 18 };
    size_t counts[PB_COUNT(BINS)] = {0}, most = 1;
    count_ulps(counts, audit, method);
    for (size_t bin = 0; bin < PB_COUNT(BINS); bin++)
        most = PB_MAX(most, counts[bin]);
    int width = PITCH * (int)PB_COUNT(BINS) + GAP;
    pb_text_format(out,
                   "<figure class='histogram' data-method='%s'><figcaption>%s</figcaption>\n"
                   "<svg viewBox='0 0 %d %d' role='img' aria-label='Answers by ulps'>\n",
                   pb_audit_methods[method].key, pb_audit_methods[method].name, width, BASE + 20);
    for (size_t bin = 0; bin < PB_COUNT(BINS); bin++) {
        int left = (int)bin * PITCH, height = (int)((TALLEST * counts[bin] + most - 1) / most);
        if (counts[bin])
            pb_text_format(out,
                           "<rect class='method%d' x='%d' y='%d' width='%d' height='%d'/>"
                           "<text class='count' x='%d' y='%d' text-anchor='middle'>%zu</text>\n",
                           method % PB_AUDIT_METHODS_IN_GROUP, left + GAP / 2, BASE - height,
                           PITCH - GAP, height, left + PITCH / 2, BASE - height - 4, counts[bin]);
        write_label(out, left + PITCH / 2, BASE + 15, "middle", BINS[bin].label);
    }
    pb_text_format(out, "<path class='grid' d='M0 %dH%d'/></svg></figure>\n", BASE, width);
}
