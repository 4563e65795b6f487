#include "audit/advice.h"

#include <float.h>
#include <inttypes.h>

#include "judge/outputs/answer.h"

enum { FINEST_TOLERANCE = -15, SHOWN_INPUT = 60, SHOWN_TIES = 3, SHOWN_CODE = 36 };
static const double CURED_SHARE = 0.1;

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
    if (form->has_ulps) {
        pb_text_add(out, "tolerance ");
        add_tolerance(out, form->ulps, fmpq_is_one(form->ulps) ? "ulp" : "ulps");
    } else if (pb_has_tolerance(form)) {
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
                       pb_plural((size_t)form->digits));
    } else {
        pb_text_add(out, form->kind == PB_FORM_DOUBLE ? "the nearest double must match"
                                                      : "no tolerance");
    }
}

void pb_describe_audit(pb_text *out, const pb_audit *audit)
{
    size_t found = audit->by_provenance[PB_SEARCHED], inputs = audit->records.count - found;
    pb_text_format(out, "%zu %sinput%s", inputs, audit->by_provenance[PB_GIVEN] ? "" : "generated ",
                   pb_plural(inputs));
    if (found)
        pb_text_format(out, " and %zu from the search", found);
    pb_text_format(out, ", %zu answer%s; ", audit->answers, pb_plural(audit->answers));
    describe_rule(out, audit->form);
}

static void add_input(pb_text *out, const char *before, const pb_record *record,
                      pb_answer_place place)
{
    if (!record->sample.text.length)
        return;
    pb_text_add(out, before);
    pb_show_case(out, record, place, SHOWN_INPUT);
}

static void add_example(pb_text *out, const pb_audit *audit, pb_audit_method method)
{
    const pb_record *record = audit->summaries[method].worst_input;
    const pb_trial *trial = record->trials + method;
    if (trial->worst.of[PB_ABSOLUTE] == PB_INFINITE_FIGURE)
        pb_text_format(out, " It gives no finite number instead of %s", trial->expected);
    else
        pb_text_format(out, " It gives %s instead of %s", trial->found, trial->expected);
    add_input(out, " on ", record, trial->place);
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
    if (audit->has_solver) {
        pb_text_add(
            out,
            "These are the errors of the solver's code; --engine general measures the process.\n");
        return;
    }
    for (size_t i = 0; i < audit->records.count; i++)
        if (audit->records.items[i]->transitions)
            return;
    pb_text_add(out,
                "The model makes no draw here, so these are the errors of its own arithmetic.\n");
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
    for (pb_audit_method method = 0; method <= PB_IN_BINARY128; method++)
        passing += !summaries[method].counts.failed;
    for (pb_audit_method method = 0; method <= PB_IN_BINARY128; method++) {
        if (summaries[method].counts.failed)
            continue;
        listed++;
        pb_text_format(out, "%s%s",
                       listed == 1         ? ""
                       : listed == passing ? " and "
                                           : ", ",
                       pb_audit_methods[method].name);
    }
    pb_text_format(out, "%s %s%s %s%s.", passing ? "" : "No type", has_tolerance ? "meet" : "get",
                   passing > 1 ? "" : "s", has_tolerance ? "the tolerance" : "every digit right",
                   passing ? pb_text_string(&audit->sizes) : "");
    if (has_tolerance && !summaries[PB_IN_BINARY64].counts.unproved)
        pb_text_add(out, " So does the proved bound of binary64.");
    for (pb_audit_method method = 0; method <= PB_IN_BINARY128; method++) {
        if (!summaries[method].counts.failed || (method != PB_IN_BINARY64 && !passing))
            continue;
        pb_text_format(out, " %s ", pb_audit_methods[method].name);
        add_failures(out, summaries + method);
        pb_text_add(out, ".");
        if (method == PB_IN_BINARY64)
            add_example(out, audit, method);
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

/* Says nothing of a shortcut that costs nothing beside the `plain` method. */
static void advise_on_shortcut(pb_text *out, const pb_audit *audit, pb_audit_method method,
                               pb_audit_method plain_method, const char *subject)
{
    const pb_summary *summary = audit->summaries + method, *plain = audit->summaries + plain_method;
    const pb_figure *worst = summary->worst.of, *usual = plain->worst.of;
    if (!summary->applies)
        return;
    if (summary->counts.failed > plain->counts.failed) {
        pb_text_format(out, "%s ", subject);
        add_failures(out, summary);
        pb_text_add(out, ".");
        add_example(out, audit, method);
    } else if (is_much_worse(worst[PB_EITHER], usual[PB_EITHER])) {
        pb_text_format(out, "%s raises the worst error from %s to %s.", subject,
                       pb_show_figure(usual[PB_EITHER]).text,
                       pb_show_figure(worst[PB_EITHER]).text);
        add_example(out, audit, method);
    } else if (summary->counts.ruined > plain->counts.ruined) {
        pb_text_format(out, "%s leaves no correct digit in %zu small answer%s.", subject,
                       summary->counts.ruined, pb_plural(summary->counts.ruined));
    } else if (is_much_worse(worst[PB_RELATIVE], usual[PB_RELATIVE]) && !plain->counts.ruined) {
        pb_text_format(out, "%s raises the worst relative error from %s to %s.", subject,
                       pb_show_figure(usual[PB_RELATIVE]).text,
                       pb_show_figure(worst[PB_RELATIVE]).text);
    } else {
        return;
    }
    if (summary->counts.unfinished)
        pb_text_format(out, " On %zu input%s it was cut off while a value still moved.",
                       summary->counts.unfinished, pb_plural(summary->counts.unfinished));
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

void pb_quote_code(pb_text *out, const pb_audit *audit, pb_span span)
{
    pb_text code = pb_text_empty(out->ctx);
    pb_script_quote(&code, pb_model_script(audit->program), span);
    pb_text_excerpt(out, pb_text_string(&code), code.length, SHOWN_CODE);
    out->failed |= code.failed;
    pb_text_clear(&code);
}

void pb_describe_blame(pb_text *out, const pb_audit *audit)
{
    const pb_trial *trial = audit->blamed->trials + PB_IN_BINARY64;
    pb_text_add(out, "For `");
    pb_quote_code(out, audit, trial->place.code);
    pb_text_format(out, "`, binary64 gives %s instead of %s",
                   trial->worst.of[PB_ABSOLUTE] == PB_INFINITE_FIGURE ? "no finite number"
                                                                      : trial->found,
                   trial->expected);
    add_input(out, " on ", audit->blamed, trial->place);
}

static void advise_on_lines(pb_text *out, const pb_audit *audit)
{
    const pb_script *script = pb_model_script(audit->program);
    const pb_culprit *culprits = audit->blame.culprits;
    for (size_t i = 0; audit->blamed && i < audit->blame.count; i++) {
        bool is_new = culprits[i].cure && culprits[i].share >= CURED_SHARE;
        for (size_t k = 0; k < i; k++)
            is_new &= culprits[k].cure != culprits[i].cure || culprits[k].share < CURED_SHARE;
        if (is_new)
            pb_text_format(out, "Line %zu: %s\n", pb_script_line(script, culprits[i].span),
                           culprits[i].cure);
    }
    if (audit->is_untraced)
        pb_text_add(out, "The worst error is not traced to its lines, since that passes a limit of "
                         "memory, work or precision. Audit a smaller input.\n");
}

static void advise_on_strays(pb_text *out, const pb_audit *audit)
{
    const pb_script *script = pb_model_script(audit->program);
    const pb_record *first = NULL;
    size_t count = 0;
    for (size_t i = audit->records.count; i-- > 0;) {
        first = audit->records.items[i]->strays ? audit->records.items[i] : first;
        count += audit->records.items[i]->strays > 0;
    }
    if (!first)
        return;
    pb_text_format(out, "Line %zu: binary64 gets `", pb_script_line(script, first->first_stray));
    pb_quote_code(out, audit, first->first_stray);
    pb_text_add(out, "` wrong");
    add_input(out, " on ", first, (pb_answer_place){0});
    if (count > 1)
        pb_text_format(out, ", and a comparison or a floor on %zu more input%s", count - 1,
                       pb_plural(count - 1));
    pb_text_add(
        out, ". The audit goes by the true values there, so a real program may be off by more.\n");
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
        add_input(out, " on ", record, record->near_ties.items[0].place);
    }
    if (shown < audit->near_ties)
        pb_text_format(out, " and %zu more (--json lists them)", audit->near_ties - shown);
    pb_text_add(out, ". Allow a tolerance, or keep such inputs out of the tests.\n");
}

static void advise_on_printing(pb_text *out, const pb_audit *audit)
{
    const pb_print_format *format = &audit->format;
    const pb_summary *printing = audit->summaries + PB_BY_PRINTING;
    pb_figure limit = pb_has_tolerance(audit->form) ? pb_judged_limit(audit->form) : PB_ZERO_FIGURE;
    bool is_relative = pb_judged_measure(audit->form) == PB_RELATIVE;
    int64_t needed = limit ? PB_MAX(1 - pb_figure_ceiling(limit), 1) + is_relative : 0;
    /* Where its digits would do, it is the places that fall short. */
    bool lacks_places = printing->counts.failed && is_relative &&
                        format->digits >= (limit ? needed : audit->form->digits);
    slong places = PB_MAX(format->places, 0);
    if ((format->is_fixed && format->places >= 0) || !format->digits || lacks_places)
        pb_text_format(out, "It prints %s%ld place%s",
                       lacks_places && !format->is_fixed ? "up to " : "", (long)places,
                       pb_plural((size_t)places));
    else
        pb_text_format(out, "It prints up to %ld significant digit%s", (long)format->digits,
                       pb_plural((size_t)format->digits));
    pb_figure cost = printing->worst.of[PB_JUDGED];
    if (printing->counts.failed)
        pb_text_add(out, ", too few even for the true values");
    else if (cost)
        pb_text_format(out, ", which costs up to %s", pb_show_figure(cost).text);
    pb_text_add(out, ".");
    if (printing->counts.failed && needed)
        pb_text_format(out, " Print at least %" PRId64 " %s.", needed,
                       is_relative ? "significant digits" : "places");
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
        if (!audit->form->has_ulps && !computing->counts.failed &&
            !audit->summaries[PB_BY_PRINTING].counts.failed)
            pb_text_format(out, " The checker says: %s.",
                           pb_text_string(&whole->worst_input->complaint));
    } else {
        pb_figure worst = whole->worst.of[PB_JUDGED];
        pb_text_format(out,
                       "The solution %s on every answer that it gives%s; its worst error is %s%s.",
                       pb_has_tolerance(audit->form) ? "meets the tolerance" : "is right",
                       pb_text_string(&audit->sizes),
                       worst ? pb_show_figure(worst).text : "0 or too small to measure",
                       worst && audit->form->has_ulps ? " ulps" : "");
    }
    pb_text_add(out, "\n");
    if (audit->form->has_ulps && whole->counts.failed && audit->format.digits < DBL_DECIMAL_DIG)
        pb_text_format(out, "It prints up to %ld significant digits, and a double needs 17.\n",
                       (long)audit->format.digits);
    if (!audit->format.decimals || audit->form->has_ulps)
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
                       pb_plural(audit->unanswered));
        add_input(out, audit->unanswered > 1 ? ", first on " : ", ", record, (pb_answer_place){0});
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

static void advise_on_underflow(pb_text *out, const pb_audit *audit)
{
    size_t count =
        audit->summaries[audit->has_solution ? PB_BY_SOLUTION : PB_IN_BINARY64].counts.excused;
    if (count)
        pb_text_format(out,
                       "%zu answer%s too small for any double to be close enough, and did not "
                       "count as failing. `check` is exact and would reject %s: allow an absolute "
                       "error.\n",
                       count, count == 1 ? " is" : "s are", count == 1 ? "it" : "them");
}

static void advise_on_reach(pb_text *out, const pb_audit *audit)
{
    size_t replaced = audit->by_provenance[PB_STAND_IN];
    if (audit->stopped_early)
        pb_text_add(out, "The audit stopped early, since the solution kept passing its time limit. "
                         "Narrow the inputs with --set, or raise --time-limit.\n");
    if (audit->ran_out_of_time)
        pb_text_add(out, "The audit stopped early, at its --timeout.\n");
    if (!replaced && !audit->left_out)
        return;
    size_t count = replaced + audit->left_out;
    pb_text_format(out, "%zu generated input%s passed a limit or had no answer, and ", count,
                   pb_plural(count));
    if (!replaced)
        pb_text_add(out, count == 1 ? "was left out." : "were left out.");
    else if (audit->left_out)
        pb_text_format(out, "gave way to %zu smaller one%s.", replaced, pb_plural(replaced));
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
        advise_on_lines(out, audit);
        advise_on_strays(out, audit);
    }
    advise_on_underflow(out, audit);
    advise_on_ties(out, audit);
    advise_on_reach(out, audit);
}
