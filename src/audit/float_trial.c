/* Carries each way's quantities through the output's arithmetic, and measures the answers. */
#include "audit/trials.h"
#include "audit/ways.h"
#include "engine/layout.h"
#include "judge/outputs/answer.h"
#include "number/terms.h"

enum { TERM_STEPS = 20, MEASURING_STEPS = 2000 };

typedef struct {
    pb_record *record;
    const pb_case *solved;
    const pb_form *form;
    size_t term_count; /* before measuring adds any */
    bool *is_needed;   /* by term; the others only served comparisons */
    pb_typed *terms;
    arb_ptr truths;  /* by answer */
    mag_ptr reaches; /* by answer: the least bound that a binary64 way has */
} float_trial;

static void mark_needed(float_trial *t)
{
    const pb_printout *printout = t->solved->printout;
    for (size_t i = 0; i < printout->answers.count; i++)
        t->is_needed[printout->answers.items[i].term] = true;
    for (size_t term = t->term_count; term-- > 0;) {
        pb_term_node node = printout->formula->nodes.items[term];
        if (t->is_needed[term] && node.kind == PB_NODE_OPERATION)
            t->is_needed[node.left] = t->is_needed[node.right] = true;
    }
}

static void evaluate_terms(float_trial *t, pb_way_run *run)
{
    const pb_formula *formula = t->solved->printout->formula;
    for (size_t term = 0; term < t->term_count; term++) {
        pb_term_node node = formula->nodes.items[term];
        if (!t->is_needed[term])
            continue;
        if (node.kind == PB_NODE_CONSTANT) {
            t->terms[term] = pb_typed_constant(formula->constants.items + node.left, &run->unit);
        } else if (node.kind == PB_NODE_QUANTITY) {
            t->terms[term] = run->quantities[node.left];
        } else {
            t->terms[term] = t->terms[node.left];
            pb_typed_apply(t->terms + term, node.operation, t->terms + node.right, &run->unit);
        }
    }
}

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

static bool measure_answer(float_trial *t, pb_way way, const pb_way_run *run, size_t answer,
                           pb_context *ctx)
{
    pb_wanted wanted = {t->solved->printout, answer, .form = t->form};
    const pb_typed *typed = t->terms + pb_wanted_term(&wanted);
    arb_t value, distance;
    arb_init(value);
    arb_init(distance);
    pb_bits_value(arb_midref(value), &typed->bits, &run->unit.type);
    pb_result result = {{t->solved->number, answer + 1}, value, .truth = t->truths + answer};
    pb_find_distance(distance, value, result.truth);
    result.errors = pb_measure_distance(distance, result.truth, pb_way_table[way].type, t->form);
    bool ok = judge(&result, distance, &wanted, ctx);
    if (pb_way_table[way].has_bound) {
        result.errors.of[PB_BOUND] = pb_figure_above(&typed->bound);
        arb_zero(distance);
        arf_set_mag(arb_midref(distance), &typed->bound);
        t->record->trials[way].counts.unproved +=
            pb_hold_to_tolerance(distance, result.truth, t->form) != PB_SURELY_WITHIN;
    }
    if (way == PB_IN_BINARY64)
        mag_set(t->reaches + answer, &typed->bound);
    else if (way == PB_BY_SUMMED_PIVOTS)
        mag_min(t->reaches + answer, t->reaches + answer, &typed->bound);
    ok = ok && pb_record_result(t->record, way, &result) && pb_spend(ctx, MEASURING_STEPS);
    arb_clear(value);
    arb_clear(distance);
    return ok;
}

static bool measure_way(float_trial *t, pb_way way, pb_way_run *run, pb_context *ctx)
{
    pb_trial *trial = t->record->trials + way;
    evaluate_terms(t, run);
    trial->applies |= run->applies;
    trial->counts.underflowed |= run->unit.underflowed;
    trial->counts.unfinished |= run->unfinished;
    bool ok = pb_spend(ctx, TERM_STEPS * t->term_count);
    for (size_t i = 0; ok && i < t->solved->printout->answers.count; i++)
        ok = measure_answer(t, way, run, i, ctx);
    return ok;
}

static bool measure_case(float_trial *t, pb_engine *engine, pb_context *ctx)
{
    const pb_printout *printout = t->solved->printout;
    size_t count = printout->answers.count;
    pb_way_run runs[PB_FLOAT_WAYS];
    mark_needed(t);
    bool ok = pb_run_ways(runs, engine, ctx);
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_find_truth(t->truths + i, printout->formula, printout->answers.items[i].term, ctx);
    for (pb_way way = 0; ok && way < (pb_way)PB_FLOAT_WAYS; way++)
        ok = measure_way(t, way, runs + way, ctx);
    for (size_t i = 0; ok && i < count; i++)
        ok = pb_record_near_tie(t->record, (pb_answer_place){t->solved->number, i + 1},
                                t->truths + i, t->reaches + i, t->form);
    pb_way_runs_clear(runs, ctx);
    return ok;
}

bool pb_try_floats(pb_record *record, const pb_case *solved, pb_engine *engine, const pb_form *form,
                   pb_context *ctx)
{
    size_t terms = solved->printout->formula->nodes.count, count = solved->printout->answers.count;
    record->transitions += pb_engine_layout(engine)->chain->targets.count;
    float_trial t = {record,
                     solved,
                     form,
                     terms,
                     PB_NEW(bool, terms, ctx),
                     PB_NEW(pb_typed, terms, ctx),
                     PB_NEW(arb_struct, count, ctx),
                     PB_NEW(mag_struct, count, ctx)};
    bool ok = t.is_needed && t.terms && t.truths && t.reaches && measure_case(&t, engine, ctx);
    for (size_t i = 0; t.truths && i < count; i++)
        arb_clear(t.truths + i);
    pb_free(t.is_needed, ctx);
    pb_free(t.terms, ctx);
    pb_free(t.truths, ctx);
    pb_free(t.reaches, ctx);
    return ok;
}
