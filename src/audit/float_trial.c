/* Carries each method's quantities through the output's arithmetic, and measures the answers. */
#include "audit/methods.h"
#include "audit/trials.h"
#include "engine/layout.h"
#include "judge/outputs/answer.h"
#include "number/terms.h"
#include "problem/planner.h"

enum { TERM_STEPS = 20, MEASURING_STEPS = 2000 };

typedef struct {
    pb_record *record;
    const pb_case *solved;
    const pb_form *form;
    size_t term_count; /* before measuring adds any */
    arb_ptr truths;    /* by answer */
    mag_ptr reaches;   /* by answer: the least bound that a binary64 method has */
} float_trial;

/* Asks the checker: about all of the value where there is a tolerance, else about its digits. */
static bool is_accepted(bool *accepted, const pb_wanted *wanted, const arb_t value, pb_context *ctx)
{
    fmpq_t fraction;
    fmpq_init(fraction);
    arf_get_fmpq(fraction, arb_midref(value));
    pb_text text = pb_text_empty(ctx);
    if (pb_has_tolerance(wanted->form))
        pb_write_fraction(&text, fraction);
    else if (!pb_write_exact(&text, fraction, wanted->form, ctx))
        pb_recover(ctx, PB_NO_ANSWER);
    pb_numeral numeral;
    *accepted = false;
    bool ok = !pb_failed(ctx) &&
              (!pb_is_numeral(&numeral, pb_slice_of(&text)) ||
               pb_value_passes(accepted, wanted, pb_wanted_term(wanted), &numeral, ctx));
    pb_text_clear(&text);
    fmpq_clear(fraction);
    return ok;
}

static bool judge(pb_result *result, const arb_t distance, const pb_wanted *wanted, pb_context *ctx)
{
    const pb_form *form = wanted->form;
    pb_tolerance_test standing = arb_is_finite(distance) ? PB_TOO_CLOSE_TO_TELL : PB_SURELY_BEYOND;
    if (pb_has_tolerance(form))
        standing = pb_hold_to_tolerance(distance, result->truth, form);
    else if (form->kind == PB_FORM_FRACTION || form->kind == PB_FORM_RESIDUE)
        return true;
    bool accepted = standing == PB_SURELY_WITHIN;
    bool ok =
        standing != PB_TOO_CLOSE_TO_TELL || is_accepted(&accepted, wanted, result->value, ctx);
    result->has_failed = !accepted;
    return ok;
}

static bool measure_answer(float_trial *t, pb_audit_method method, pb_arithmetic *a, size_t answer,
                           pb_context *ctx)
{
    pb_wanted wanted = {t->solved->printout, answer, .form = t->form};
    const void *found = pb_formula_value(wanted.printout->formula, pb_wanted_term(&wanted), a, ctx);
    if (!found)
        return false;
    mag_struct bound = ((const pb_rounded *)found)->bound;
    arb_t value, distance;
    arb_init(value);
    arb_init(distance);
    a->methods->enclose(value, found, a);
    mag_zero(arb_radref(value));
    pb_result result = {pb_place_of_answer(t->solved, answer), value, .truth = t->truths + answer};
    pb_find_distance(distance, value, result.truth);
    result.errors =
        pb_measure_distance(distance, result.truth, pb_audit_methods[method].type, t->form);
    bool ok = judge(&result, distance, &wanted, ctx);
    if (pb_audit_methods[method].has_bound) {
        result.errors.of[PB_BOUND] = pb_figure_above(&bound);
        arb_zero(distance);
        arf_set_mag(arb_midref(distance), &bound);
        t->record->trials[method].counts.unproved +=
            pb_hold_to_tolerance(distance, result.truth, t->form) != PB_SURELY_WITHIN;
    }
    if (method == PB_IN_BINARY64)
        mag_set(t->reaches + answer, &bound);
    else if (method == PB_BY_SUMMED_PIVOTS)
        mag_min(t->reaches + answer, t->reaches + answer, &bound);
    ok = ok && pb_record_result(t->record, method, &result, t->form) &&
         pb_spend(ctx, MEASURING_STEPS);
    arb_clear(value);
    arb_clear(distance);
    return ok;
}

static bool measure_method(float_trial *t, pb_audit_method method, pb_method_run *run,
                           pb_context *ctx)
{
    pb_trial *trial = t->record->trials + method;
    run->unit.quantities = run->quantities;
    pb_arithmetic a = pb_float_type_arithmetic(&run->unit);
    bool ok = pb_spend(ctx, TERM_STEPS * t->term_count);
    for (size_t i = 0; ok && i < t->solved->printout->answers.count; i++)
        ok = measure_answer(t, method, &a, i, ctx);
    pb_formula_forget(t->solved->printout->formula, &a, ctx);
    if (method == PB_IN_BINARY64 && a.strays && !t->record->strays)
        t->record->first_stray = pb_model_span(t->solved->route->run->program, a.first_stray);
    t->record->strays += method == PB_IN_BINARY64 ? a.strays : 0;
    pb_arithmetic_clear(&a, ctx);
    trial->applies |= run->applies;
    trial->counts.underflowed |= run->unit.underflowed;
    trial->counts.unfinished |= run->unfinished;
    return ok;
}

static bool measure_case(float_trial *t, pb_engine *engine, pb_context *ctx)
{
    const pb_printout *printout = t->solved->printout;
    size_t count = printout->answers.count;
    pb_method_run runs[PB_FLOAT_METHODS];
    bool ok = pb_run_methods(runs, engine, ctx);
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_find_truth(t->truths + i, printout->formula, printout->answers.items[i].term, ctx);
    for (pb_audit_method method = 0; ok && method < (engine ? PB_BY_SOLUTION : PB_BY_COMPLEMENT);
         method++)
        ok = measure_method(t, method, runs + method, ctx);
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_record_near_tie(t->record, pb_place_of_answer(t->solved, i), t->truths + i,
                                t->reaches + i, t->form);
    pb_method_runs_clear(runs, ctx);
    return ok;
}

bool pb_try_floats(pb_record *record, const pb_case *solved, pb_engine *engine, const pb_form *form,
                   pb_context *ctx)
{
    size_t terms = solved->printout->formula->nodes.count, count = solved->printout->answers.count;
    if (engine)
        record->transitions += pb_engine_layout(engine)->chain->targets.count;
    float_trial t = {record,
                     solved,
                     form,
                     terms,
                     PB_NEW(arb_struct, count, ctx),
                     PB_NEW(mag_struct, count, ctx)};
    bool ok = t.truths && t.reaches && measure_case(&t, engine, ctx);
    for (size_t i = 0; t.truths && i < count; i++)
        arb_clear(t.truths + i);
    pb_free(t.truths, ctx);
    pb_free(t.reaches, ctx);
    return ok;
}
