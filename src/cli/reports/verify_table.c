#include <string.h>

#include "cli/reports/verify_report.h"
#include "number/rounding.h"

enum { SHOWN_DIGITS = 20, ERROR_DIGITS = 2, SHOWN_ANSWERS = 20 };

typedef struct {
    const pb_verification *verification;
    pb_text cells; /* each ends in a tab, or at the end of its row in a newline */
    pb_text notes;
    size_t rows, failing_rows;
} table;

static void write_float_cells(pb_text *cells, const pb_legs *legs)
{
    if (legs->float_leg.status == PB_LEG_UNAVAILABLE) {
        pb_text_add(cells, "-\t-\t-\t-\t");
        return;
    }
    pb_write_double(cells, legs->binary.value);
    fmpq_t bound;
    fmpq_init(bound);
    pb_fraction_of_double(bound, legs->binary.bound);
    const fmpq *figures[] = {legs->error.ulps, legs->error.absolute, bound};
    for (size_t i = 0; i < PB_COUNT(figures); i++) {
        pb_text_add(cells, "\t");
        pb_write_roughly(cells, figures[i], ERROR_DIGITS);
    }
    pb_text_add(cells, "\t");
    fmpq_clear(bound);
}

static const char *row_verdict(const pb_legs *legs)
{
    if (pb_legs_verify(legs))
        return "agree";
    return pb_legs_disagree(legs) ? "DISAGREE" : "UNCONFIRMED";
}

static void note_leg(pb_text *notes, const char *label, const char *name, pb_leg leg)
{
    if (leg.status != PB_LEG_AGREES)
        pb_text_format(notes, "answer %s: the %s %s: %s\n", label, name,
                       leg.status == PB_LEG_DISAGREES ? "disagrees" : "is unavailable", leg.reason);
}

static bool agrees_without_digits(const pb_legs *legs)
{
    if (legs->float_leg.status != PB_LEG_AGREES || fmpq_is_zero(legs->exact))
        return false;
    fmpq_t size;
    fmpq_init(size);
    fmpq_abs(size, legs->exact);
    bool is_swamped = fmpq_cmp(legs->error.absolute, size) > 0;
    fmpq_clear(size);
    return is_swamped;
}

/* Past the first answers, only those that are not verified get a row. */
static void add_row(table *shown, size_t case_index, size_t index, const pb_legs *legs)
{
    bool failing = !pb_legs_verify(legs);
    if (shown->rows >= SHOWN_ANSWERS && (!failing || shown->failing_rows >= SHOWN_ANSWERS))
        return;
    shown->rows++;
    shown->failing_rows += failing;
    char label[48];
    if (shown->verification->cases.count > 1)
        snprintf(label, sizeof label, "%zu.%zu", case_index + 1, index + 1);
    else
        snprintf(label, sizeof label, "%zu", index + 1);

    pb_text *cells = &shown->cells;
    pb_text_format(cells, "%s\t", label);
    pb_write_abridged(cells, legs->exact, SHOWN_DIGITS);
    pb_text_add(cells, "\t");
    if (legs->has_residue)
        pb_write_abridged_integer(cells, legs->residue, SHOWN_DIGITS);
    else
        pb_text_add(cells, "-");
    pb_text_add(cells, " mod ");
    pb_write_abridged_integer(cells, legs->modulus, SHOWN_DIGITS);
    pb_text_add(cells, "\t");
    write_float_cells(cells, legs);
    pb_text_format(cells, "%s\n", row_verdict(legs));
    note_leg(&shown->notes, label, "residue", legs->residue_leg);
    note_leg(&shown->notes, label, "float", legs->float_leg);
    if (agrees_without_digits(legs))
        pb_text_format(&shown->notes,
                       "answer %s: the float is within its bound, but has no correct digit\n",
                       label);
}

static void write_answers(pb_text *out, const pb_verification *verification, size_t answers)
{
    table shown = {verification, pb_text_empty(out->ctx), pb_text_empty(out->ctx), 0, 0};
    pb_text_add(&shown.cells, "answer\texact\tresidue\tfloat\tulps\terror\tbound\tverdict\n");
    for (size_t i = 0; i < verification->cases.count; i++) {
        const pb_checked_case *checked = &verification->cases.items[i];
        for (size_t k = 0; k < checked->answers.count; k++)
            add_row(&shown, i, k, &checked->answers.items[k].legs);
    }
    out->failed |= shown.cells.failed || shown.notes.failed;
    if (!out->failed)
        pb_text_table(out, pb_text_string(&shown.cells));
    if (shown.rows < answers)
        pb_text_format(out, "and %zu more (--json lists them all)\n", answers - shown.rows);
    pb_text_format(out, "\n%s", pb_text_string(&shown.notes));
    pb_text_clear(&shown.cells);
    pb_text_clear(&shown.notes);
}

static void write_routes(pb_text *out, const pb_verification *verification)
{
    if (verification->routes == PB_ROUTES_AGREE)
        pb_text_add(out, "routes agree: the general engine gives the dedicated solver's answers\n");
    else if (verification->routes == PB_ROUTES_SKIPPED)
        pb_text_add(out, "routes skipped: too large for a second run on the general engine\n");
    else if (verification->routes == PB_ROUTES_DISAGREE)
        pb_text_format(out, "routes disagree (the dedicated solver's comes first): %s\n",
                       pb_text_string(&verification->difference));
}

static void write_verdict(pb_text *out, pb_verify_summary verdict)
{
    const char *plural = verdict.answers == 1 ? "" : "s";
    if (verdict.verified && verdict.answers == 0)
        pb_text_add(out, "verified: the output has no answers, so nothing disagrees\n");
    else if (verdict.verified)
        pb_text_format(out, "verified: separate runs agree on %zu answer%s\n", verdict.answers,
                       plural);
    else if (verdict.disagreeing > 0)
        pb_text_format(out, "NOT VERIFIED: the runs disagree on %zu of %zu answer%s\n",
                       verdict.disagreeing, verdict.answers, plural);
    else if (verdict.unconfirmed > 0)
        pb_text_format(out,
                       "NOT VERIFIED: no second run confirms %zu of %zu answer%s "
                       "(--as mod:M tries another modulus)\n",
                       verdict.unconfirmed, verdict.answers, plural);
    else
        pb_text_add(out, "NOT VERIFIED: the routes disagree\n");
}

void pb_write_verification(pb_text *out, const pb_verification *verification)
{
    pb_verify_summary verdict = pb_summarize_verification(verification);
    if (verdict.answers > 0)
        write_answers(out, verification, verdict.answers);
    write_routes(out, verification);
    write_verdict(out, verdict);
}
