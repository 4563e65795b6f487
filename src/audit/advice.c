#include "audit/advice.h"

#include <inttypes.h>

#include "judge/outputs/answer.h"

enum { FINEST_TOLERANCE = -15, SHOWN_INPUT = 60, SHOWN_TIES = 3 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

pb_figure pb_safe_tolerance(const pb_audit *audit, pb_measure measure)
{
    pb_figure worst = audit->summaries[PB_IN_BINARY64].worst.of[measure];
    if (worst == PB_INFINITE_FIGURE)
        return worst;
    int64_t exponent = worst ? pb_figure_ceiling(worst) + 1 : FINEST_TOLERANCE;
    return exponent < 0 ? pb_power_figure(PB_MAX(exponent, FINEST_TOLERANCE)) : PB_INFINITE_FIGURE;
}

static void add_tolerance(pb_text *out, const fmpq_t tolerance, const char *kind)
{
    pb_text_format(out, "%s %s", pb_show_figure(pb_figure_of_fraction(tolerance)).text, kind);
}

/* "tolerance 1e-9, absolute or relative" */
static void describe_rule(pb_text *out, const pb_form *form)
{
    if (pb_has_tolerance(form)) {
        bool both = form->has_absolute && form->has_relative;
        pb_text_add(out, "tolerance ");
        if (form->has_absolute)
            add_tolerance(out, form->absolute, both ? "absolute or " : "absolute");
        if (both && fmpq_equal(form->absolute, form->relative))
            pb_text_add(out, "relative");
        else if (form->has_relative)
            add_tolerance(out, form->relative, "relative");
    } else if (pb_compares_digits(form)) {
        pb_text_format(out, "%ld %s%s must match", (long)form->digits,
                       form->kind == PB_FORM_DECIMAL ? "place" : "significant digit",
                       plural((size_t)form->digits));
    } else {
        pb_text_add(out, form->kind == PB_FORM_DOUBLE ? "the nearest double must match"
                                                      : "no tolerance");
    }
}

void pb_describe_audit(pb_text *out, const pb_audit *audit)
{
    size_t found = audit->by_provenance[PB_SEARCHED], inputs = audit->records.count - found;
    pb_text_format(out, "%zu %sinput%s", inputs, audit->by_provenance[PB_GIVEN] ? "" : "generated ",
                   plural(inputs));
    if (found)
        pb_text_format(out, " and %zu from the search", found);
    pb_text_format(out, ", %zu answer%s; ", audit->answers, plural(audit->answers));
    describe_rule(out, audit->form);
}

static void add_input(pb_text *out, const char *before, const pb_record *record)
{
    if (!record->sample.text.length)
        return;
    pb_text_add(out, before);
    pb_show_input(out, record, SHOWN_INPUT);
}

static void add_example(pb_text *out, const pb_audit *audit, pb_way way)
{
    const pb_record *record = audit->summaries[way].worst_input;
    const pb_trial *trial = record->trials + way;
    if (trial->worst.of[PB_ABSOLUTE] == PB_INFINITE_FIGURE)
        pb_text_format(out, " It gives no finite number instead of %s", trial->expected);
    else
        pb_text_format(out, " It gives %s instead of %s", trial->found, trial->expected);
    add_input(out, " on ", record);
    pb_text_add(out, ".");
}

static void add_failures(pb_text *out, const pb_summary *summary)
{
    pb_text_add(out, "fails");
    if (summary->answers > 1)
        pb_text_format(out, " on %zu of %zu answers", summary->counts.failed, summary->answers);
}

/* Without a draw, the types' errors would pass for those of the model's own arithmetic. */
static void advise_on_exact_process(pb_text *out, const pb_audit *audit)
{
    for (size_t i = 0; i < audit->records.count; i++)
        if (audit->records.items[i]->transitions)
            return;
    pb_text_add(out,
                "The model makes no draw here, and its variables are exact: only arithmetic "
                "on answers is rounded. To audit a recurrence, run it in the output block from "
                "answer() of its first values.\n");
}

static void advise_on_types(pb_text *out, const pb_audit *audit)
{
    const pb_summary *summaries = audit->summaries;
    if (!pb_audit_has_verdicts(audit)) {
        pb_text_format(out,
                       "The answers are %s, which no float type gives. To judge the types for a "
                       "version with decimals, give a --tolerance.\n",
                       audit->form->kind == PB_FORM_RESIDUE ? "residues" : "fractions");
        return;
    }
    bool has_tolerance = pb_has_tolerance(audit->form);
    size_t passing = 0, listed = 0;
    for (pb_way way = 0; way <= PB_IN_BINARY128; way++)
        passing += !summaries[way].counts.failed;
    for (pb_way way = 0; way <= PB_IN_BINARY128; way++) {
        if (summaries[way].counts.failed)
            continue;
        listed++;
        pb_text_format(out, "%s%s",
                       listed == 1         ? ""
                       : listed == passing ? " and "
                                           : ", ",
                       pb_way_table[way].name);
    }
    pb_text_format(out, "%s %s%s %s.", passing ? "" : "No type", has_tolerance ? "meet" : "get",
                   passing > 1 ? "" : "s", has_tolerance ? "the tolerance" : "every digit right");
    if (has_tolerance && !summaries[PB_IN_BINARY64].counts.unproved)
        pb_text_add(out, " So does the proved bound of binary64.");
    for (pb_way way = 0; way <= PB_IN_BINARY128; way++) {
        if (!summaries[way].counts.failed || (way != PB_IN_BINARY64 && !passing))
            continue;
        pb_text_format(out, " %s ", pb_way_table[way].name);
        add_failures(out, summaries + way);
        pb_text_add(out, ".");
        if (way == PB_IN_BINARY64)
            add_example(out, audit, way);
    }
    pb_text_add(out, "\n");
}

static void advise_on_tolerance(pb_text *out, const pb_audit *audit)
{
    const pb_summary *doubles = audit->summaries + PB_IN_BINARY64;
    pb_figure either = pb_safe_tolerance(audit, PB_EITHER);
    pb_figure relative = pb_safe_tolerance(audit, PB_RELATIVE);
    if (either == PB_INFINITE_FIGURE) {
        pb_text_add(out, "No tolerance is safe for a plain double solution.\n");
        return;
    }
    pb_text_format(
        out,
        "The tightest tolerance to ask of a double solution is %s, absolute or relative; "
        "its worst error here is %s.",
        pb_show_figure(either).text, pb_show_figure(doubles->worst.of[PB_EITHER]).text);
    if (relative != PB_INFINITE_FIGURE && relative != either)
        pb_text_format(out, " For a relative tolerance alone it is %s.",
                       pb_show_figure(relative).text);
    else if (relative != either && doubles->counts.vanished)
        pb_text_format(out, " Allow an absolute error: %zu answer%s out as 0.",
                       doubles->counts.vanished,
                       doubles->counts.vanished == 1 ? " comes" : "s come");
    else if (relative != either)
        pb_text_format(out, " Allow an absolute error: the relative one reaches %s.",
                       pb_show_figure(doubles->worst.of[PB_RELATIVE]).text);
    pb_text_add(out, "\n");
}

/* Whether the first error is over ten times the second, and more than roundings add up to. */
static bool is_much_worse(pb_figure one, pb_figure other)
{
    if (other == PB_INFINITE_FIGURE || one <= pb_power_figure(FINEST_TOLERANCE + 2))
        return false;
    return one == PB_INFINITE_FIGURE || !other || pb_figure_log10(one) > pb_figure_log10(other) + 1;
}

/* Says nothing of a shortcut that costs nothing beside the `plain` way. */
static void advise_on_shortcut(pb_text *out, const pb_audit *audit, pb_way way, pb_way plain_way,
                               const char *subject)
{
    const pb_summary *summary = audit->summaries + way, *plain = audit->summaries + plain_way;
    const pb_figure *worst = summary->worst.of, *usual = plain->worst.of;
    if (!summary->applies)
        return;
    if (summary->counts.failed > plain->counts.failed) {
        pb_text_format(out, "%s ", subject);
        add_failures(out, summary);
        pb_text_add(out, ".");
        add_example(out, audit, way);
    } else if (is_much_worse(worst[PB_EITHER], usual[PB_EITHER])) {
        pb_text_format(out, "%s raises the worst error from %s to %s.", subject,
                       pb_show_figure(usual[PB_EITHER]).text,
                       pb_show_figure(worst[PB_EITHER]).text);
        add_example(out, audit, way);
    } else if (summary->counts.ruined > plain->counts.ruined) {
        pb_text_format(out, "%s leaves no correct digit in %zu small answer%s.", subject,
                       summary->counts.ruined, plural(summary->counts.ruined));
    } else if (is_much_worse(worst[PB_RELATIVE], usual[PB_RELATIVE]) && !plain->counts.ruined) {
        pb_text_format(out, "%s raises the worst relative error from %s to %s.", subject,
                       pb_show_figure(usual[PB_RELATIVE]).text,
                       pb_show_figure(worst[PB_RELATIVE]).text);
    } else {
        return;
    }
    if (summary->counts.unfinished)
        pb_text_format(out, " On %zu input%s it was cut off while a value still moved.",
                       summary->counts.unfinished, plural(summary->counts.unfinished));
    pb_text_add(out, "\n");
}

static void advise_on_shortcuts(pb_text *out, const pb_audit *audit)
{
    advise_on_shortcut(out, audit, PB_BY_COMPLEMENT, PB_IN_BINARY64,
                       "Taking 1 minus the complement");
    advise_on_shortcut(out, audit, PB_BY_SHORT_ITERATION, PB_BY_SUMMED_PIVOTS,
                       "Iterating until no value moves by 1e-6");
    if (audit->summaries[PB_BY_LONG_ITERATION].counts.failed || !pb_audit_has_verdicts(audit))
        advise_on_shortcut(out, audit, PB_BY_LONG_ITERATION, PB_BY_SUMMED_PIVOTS,
                           "Iterating on to 1e-12");
    const pb_summary *summed = audit->summaries + PB_BY_SUMMED_PIVOTS;
    pb_figure plain = audit->summaries[PB_IN_BINARY64].worst.of[PB_EITHER];
    if (summed->applies && is_much_worse(plain, summed->worst.of[PB_EITHER]))
        pb_text_format(out,
                       "Cycles lose digits where 1 minus the chance of returning cancels. Sum the "
                       "chances of leaving instead: binary64's worst error falls from %s to %s.\n",
                       pb_show_figure(plain).text,
                       pb_show_figure(summed->worst.of[PB_EITHER]).text);
}

static void advise_on_ties(pb_text *out, const pb_audit *audit)
{
    if (!audit->near_ties)
        return;
    pb_text_format(out,
                   "%zu answer%s so near a rounding boundary that correct solutions may differ in "
                   "the last digit:",
                   audit->near_ties, audit->near_ties == 1 ? " lies" : "s lie");
    size_t shown = 0;
    for (size_t i = 0; i < audit->records.count && shown < SHOWN_TIES; i++) {
        const pb_record *record = audit->records.items[i];
        if (!record->near_ties.count)
            continue;
        pb_text_format(out, "%s %s", shown++ ? "," : "", record->near_ties.items[0].expected);
        add_input(out, " on ", record);
    }
    if (shown < audit->near_ties)
        pb_text_format(out, " and %zu more (--json lists them)", audit->near_ties - shown);
    pb_text_add(out, ". Allow a tolerance, or keep such inputs out of the tests.\n");
}

static void advise_on_printing(pb_text *out, const pb_audit *audit)
{
    const pb_print_format *format = &audit->format;
    const pb_form *form = audit->form;
    slong places = PB_MAX(format->places, 0);
    if ((format->is_fixed && format->places >= 0) || !format->digits)
        pb_text_format(out, "It prints %ld place%s", (long)places, plural((size_t)places));
    else
        pb_text_format(out, "It prints up to %ld significant digit%s", (long)format->digits,
                       plural((size_t)format->digits));
    pb_figure limit = pb_judged_limit(form);
    if (!audit->summaries[PB_BY_PRINTING].counts.failed) {
        pb_figure cost = audit->summaries[PB_BY_PRINTING].worst.of[PB_JUDGED];
        if (cost)
            pb_text_format(out, ", which costs up to %s", pb_show_figure(cost).text);
        pb_text_add(out, ".");
        return;
    }
    pb_text_add(out, ", too few even for the true values.");
    if (pb_has_tolerance(form) && limit) {
        bool is_relative = pb_judged_measure(form) == PB_RELATIVE;
        int64_t digits = PB_MAX(1 - pb_figure_ceiling(limit), 1) + is_relative;
        pb_text_format(out, " Print at least %" PRId64 " %s.", digits,
                       is_relative ? "significant digits" : "places");
    }
}

static void advise_on_errors(pb_text *out, const pb_audit *audit)
{
    const pb_summary *whole = audit->summaries + PB_BY_SOLUTION;
    const pb_summary *computing = audit->summaries + PB_BY_COMPUTING;
    if (whole->counts.failed) {
        pb_text_add(out, "The solution ");
        add_failures(out, whole);
        pb_text_add(out, ".");
        add_example(out, audit, PB_BY_SOLUTION);
        if (!computing->counts.failed && !audit->summaries[PB_BY_PRINTING].counts.failed)
            pb_text_format(out, " The checker says: %s.",
                           pb_text_string(&whole->worst_input->complaint));
    } else {
        pb_figure worst = whole->worst.of[PB_JUDGED];
        pb_text_format(out, "The solution %s on every answer that it gives; its worst error is %s.",
                       pb_has_tolerance(audit->form) ? "meets the tolerance" : "is right",
                       worst ? pb_show_figure(worst).text : "0 or too small to measure");
    }
    pb_text_add(out, "\n");
    if (!audit->format.decimals)
        return;
    advise_on_printing(out, audit);
    pb_figure least = computing->worst.of[PB_JUDGED];
    if (!least)
        pb_text_add(out, " No error of computing shows in those digits.");
    else if (least != PB_INFINITE_FIGURE)
        pb_text_format(out, " Its error of computing reaches at least %s%s.",
                       pb_show_figure(pb_figure_rounded_down(least)).text,
                       computing->counts.failed ? ", which no more digits would cure" : "");
    pb_text_add(out, "\n");
    if (whole->counts.failed && audit->form->kind == PB_FORM_FRACTION &&
        !pb_has_tolerance(audit->form))
        pb_text_add(out, "The problem asks for exact fractions. To allow decimals, give a "
                         "--tolerance.\n");
}

static void advise_on_solution(pb_text *out, const pb_audit *audit)
{
    if (audit->summaries[PB_BY_SOLUTION].applies)
        advise_on_errors(out, audit);
    for (size_t i = 0; i < audit->records.count; i++) {
        const pb_record *record = audit->records.items[i];
        if (!pb_is_unanswered(record))
            continue;
        pb_text_format(out, "The solution gives no proper output on %zu input%s", audit->unanswered,
                       plural(audit->unanswered));
        add_input(out, audit->unanswered > 1 ? ", first on " : ", ", record);
        pb_text_format(out, ": %s.\n", pb_text_string(&record->complaint));
        break;
    }
    if (audit->search_tries)
        pb_text_format(out, "A search from the worst inputs tried %zu more and found %s.\n",
                       audit->search_tries,
                       audit->summaries[PB_BY_SOLUTION].worst_input->provenance == PB_SEARCHED
                           ? "a worse one"
                           : "none worse");
}

static void advise_on_reach(pb_text *out, const pb_audit *audit)
{
    size_t replaced = audit->by_provenance[PB_STAND_IN];
    if (audit->stopped_early)
        pb_text_add(out, "The audit stopped early, since the solution kept passing its time limit. "
                         "Narrow the inputs with --set, or raise --time-limit.\n");
    if (!replaced && !audit->left_out)
        return;
    size_t count = replaced + audit->left_out;
    pb_text_format(out, "%zu generated input%s passed a limit or had no answer, and ", count,
                   plural(count));
    if (!replaced)
        pb_text_add(out, count == 1 ? "was left out." : "were left out.");
    else if (audit->left_out)
        pb_text_format(out, "gave way to %zu smaller one%s.", replaced, plural(replaced));
    else
        pb_text_add(out, count == 1 ? "gave way to a smaller one." : "gave way to smaller ones.");
    pb_text_add(out,
                " Larger inputs may have larger errors; --max-work raises the work for each.\n");
}

void pb_advise(pb_text *out, const pb_audit *audit)
{
    if (audit->has_solution) {
        advise_on_solution(out, audit);
    } else {
        advise_on_exact_process(out, audit);
        advise_on_types(out, audit);
        advise_on_tolerance(out, audit);
        advise_on_shortcuts(out, audit);
    }
    advise_on_ties(out, audit);
    advise_on_reach(out, audit);
}
