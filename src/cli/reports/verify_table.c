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

static void write_float_cells(pb_text *cells, const pb_crosscheck *check)
{
    if (check->by_float.status == PB_COMPARISON_UNAVAILABLE) {
        pb_text_add(cells, "-\t-\t-\t-\t");
        return;
    }
    pb_write_double(cells, check->binary.value);
    fmpq_t bound;
    fmpq_init(bound);
    pb_fraction_of_double(bound, check->binary.bound);
    const fmpq *figures[] = {check->error.ulps, check->error.absolute, bound};
    for (size_t i = 0; i < PB_COUNT(figures); i++) {
        pb_text_add(cells, "\t");
        if (check->lacks_exact && figures[i] != bound)
            pb_text_add(cells, "-");
        else
            pb_write_roughly(cells, figures[i], ERROR_DIGITS);
    }
    pb_text_add(cells, "\t");
    fmpq_clear(bound);
}

static const char *row_verdict(const pb_crosscheck *check)
{
    if (pb_crosscheck_verify(check))
        return "agree";
    return pb_crosscheck_disagree(check) ? "DISAGREE" : "UNCONFIRMED";
}

static void note_comparison(pb_text *notes, const char *label, const char *name,
                            pb_comparison comparison)
{
    if (comparison.status != PB_COMPARISON_AGREES)
        pb_text_format(notes, "answer %s: the %s %s: %s\n", label, name,
                       comparison.status == PB_COMPARISON_DISAGREES ? "disagrees"
                                                                    : "is unavailable",
                       comparison.reason);
}

static void note_enclosure(pb_text *notes, const char *label, const arb_t enclosure)
{
    char *digits = arb_get_str(enclosure, SHOWN_DIGITS, 0);
    pb_text_format(notes, "answer %s: the float is held to the enclosure %s\n", label, digits);
    flint_free(digits);
}

static bool agrees_without_digits(const pb_crosscheck *check)
{
    if (check->by_float.status != PB_COMPARISON_AGREES || fmpq_is_zero(check->exact))
        return false;
    fmpq_t size;
    fmpq_init(size);
    fmpq_abs(size, check->exact);
    bool is_swamped = fmpq_cmp(check->error.absolute, size) > 0;
    fmpq_clear(size);
    return is_swamped;
}

/* Past the first answers, only those that are not verified get a row. */
static void add_row(table *shown, size_t case_index, size_t index, const pb_crosscheck *check)
{
    bool failing = !pb_crosscheck_verify(check);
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
    if (check->lacks_exact)
        pb_text_add(cells, "-");
    else
        pb_write_abridged(cells, check->exact, SHOWN_DIGITS);
    pb_text_add(cells, "\t");
    if (check->has_residue)
        pb_write_abridged_integer(cells, check->residue, SHOWN_DIGITS);
    else
        pb_text_add(cells, "-");
    pb_text_add(cells, " mod ");
    pb_write_abridged_integer(cells, check->modulus, SHOWN_DIGITS);
    pb_text_add(cells, "\t");
    write_float_cells(cells, check);
    pb_text_format(cells, "%s\n", row_verdict(check));
    note_comparison(&shown->notes, label, "residue", check->by_residue);
    note_comparison(&shown->notes, label, "float", check->by_float);
    if (check->is_only_enclosed)
        note_enclosure(&shown->notes, label, check->enclosure);
    if (agrees_without_digits(check))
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
            add_row(&shown, i, k, &checked->answers.items[k].check);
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
    const char *first = verification->is_reduced ? "reduction" : "built-in";
    if (verification->routes == PB_ROUTES_AGREE)
        pb_text_format(out, "routes agree: the general engine gives the %s's answers\n", first);
    else if (verification->routes == PB_ROUTES_SKIPPED)
        pb_text_add(out, "routes skipped: too large for a second run on the general engine\n");
    else if (verification->routes == PB_ROUTES_DISAGREE)
        pb_text_format(out, "routes disagree (the %s's comes first): %s\n", first,
                       pb_text_string(&verification->difference));
}

static void write_solver(pb_text *out, const pb_solver_comparison *solver,
                         pb_verify_summary verdict)
{
    if (verdict.without_exact)
        pb_text_format(out,
                       "the fraction of %zu answer%s is out of reach (--max-work gives it longer), "
                       "so the residue\n"
                       "is held to a run with a longer modulus, and the float to an enclosure\n",
                       verdict.without_exact, pb_plural(verdict.without_exact));
    if (solver->status == PB_SOLVER_NOT_COMPARED) {
        pb_text_add(out,
                    "not tested: --engine solver does not compare the solver with the process\n");
        return;
    }
    if (solver->given.solved)
        pb_text_add(out, "proved: the process gives the solver's answers to this input\n");
    const pb_solver_tally *generated = &solver->generated;
    if (generated->solved)
        pb_text_format(out, "tested: the solver equals the process on %zu generated input%s%s\n",
                       generated->solved, pb_plural(generated->solved),
                       pb_text_string(&solver->size_clause));
    if (generated->simulated)
        pb_text_format(
            out,
            "tested: the solver fits %zu random runs of the process on %zu generated input%s\n",
            generated->runs, generated->simulated, pb_plural(generated->simulated));
    if (solver->given.simulated)
        pb_text_format(out,
                       "tested: the solver fits %zu random runs of the process on this input\n",
                       solver->given.runs);
    else if (!solver->given.solved)
        pb_text_format(out, "not tested on this input: %s\n",
                       pb_text_string(&solver->given.obstacle));
}

static void write_verdict(pb_text *out, pb_verify_summary verdict, bool is_only_solvers)
{
    const char *plural = pb_plural(verdict.answers);
    if (verdict.verified && verdict.answers == 0)
        pb_text_add(out, "verified: the output has no answers, so nothing disagrees\n");
    else if (verdict.verified)
        pb_text_format(
            out, "verified: separate runs agree on %zu answer%s%s\n", verdict.answers, plural,
            is_only_solvers ? " of the solver, which is not proved to equal the process" : "");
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
    const pb_solver_comparison *solver = &verification->solver;
    if (solver->message.length) {
        pb_text_format(out, "%s\n\nNOT VERIFIED: the solver %s\n", solver->message.bytes,
                       solver->status == PB_SOLVER_DIFFERS ? "is wrong" : "is in doubt");
        return;
    }
    if (verdict.answers > 0)
        write_answers(out, verification, verdict.answers);
    if (verification->uses_solver)
        write_solver(out, solver, verdict);
    else
        write_routes(out, verification);
    if (verification->is_endless && verdict.without_exact)
        pb_text_add(out, "the float and the enclosure share their bound on the states that neither "
                         "explored\n");
    write_verdict(out, verdict, verification->uses_solver && !solver->given.solved);
}
