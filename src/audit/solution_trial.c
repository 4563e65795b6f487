/* Reads a solution's numbers as the checker pairs them with the answers, and splits their errors.
 */
#include <float.h>
#include <string.h>

#include "audit/trials.h"
#include "judge/outputs/answer.h"

enum {
    /* A decimal's digits past these are dropped, and a longer fraction counts as infinite. */
    LONGEST_NUMERAL = 100000,
    /* No bound is known for a solution, so a near tie is one within 2^this ulps of binary64. */
    TIE_ULP_BITS = 4,
    SHOWN_ERRORS = 120,
};

/* The power of ten is applied to the ball, so that a large exponent costs nothing. */
static bool read_decimal(pb_reading *reading, pb_numeral numeral, fmpq_t room, pb_context *ctx)
{
    if (FLINT_ABS(numeral.places) > PB_MEASURED_EXPONENT) {
        if (numeral.places > 0 || !numeral.sign)
            arb_zero(&reading->value);
        return true;
    }
    reading->is_decimal = true;
    reading->places = numeral.places;
    reading->digits = numeral.sign ? numeral.magnitude + numeral.places : 0;
    slong kept = PB_MIN((slong)(numeral.head.length + numeral.tail.length), LONGEST_NUMERAL);
    slong exponent = FLINT_ABS(numeral.magnitude) > LONGEST_NUMERAL ? numeral.magnitude : 0;
    numeral.magnitude -= exponent;
    if (!pb_numeral_truncate(room, &numeral, kept - numeral.magnitude, ctx))
        return false;
    arb_set_fmpq(&reading->value, room, PB_WORKING_BITS);
    pb_shift_point(&reading->value, exponent, PB_WORKING_BITS);
    return true;
}

static bool read_fraction(pb_reading *reading, pb_numeral numeral, fmpq_t room, pb_context *ctx)
{
    if (numeral.magnitude > LONGEST_NUMERAL || !numeral.denominator.length ||
        numeral.denominator.length > LONGEST_NUMERAL)
        return true;
    if (!pb_numeral_value(room, &numeral, ctx))
        return false;
    arb_set_fmpq(&reading->value, room, PB_WORKING_BITS);
    return true;
}

static bool read_number(pb_reading *reading, pb_slice text, pb_context *ctx)
{
    pb_numeral numeral;
    arb_pos_inf(&reading->value);
    if (!pb_is_numeral(&numeral, text))
        return true;
    fmpq_t room;
    fmpq_init(room);
    bool ok = numeral.notation == PB_NOTATION_FRACTION ? read_fraction(reading, numeral, room, ctx)
                                                       : read_decimal(reading, numeral, room, ctx);
    fmpq_clear(room);
    return ok;
}

static bool record_reading(pb_record *record, pb_reading *reading, const pb_form *form)
{
    arb_t distance;
    arb_init(distance);
    if (form->has_ulps && arb_is_finite(&reading->value)) {
        /* The number stands for a double, whose printing costs nothing. */
        arb_set_d(&reading->value, arf_get_d(arb_midref(&reading->value), ARF_RND_NEAR));
    }
    pb_find_distance(distance, &reading->value, &reading->truth);
    pb_result result = {reading->place, &reading->value, &reading->truth,
                        pb_measure_distance(distance, &reading->truth, PB_BINARY64, form),
                        reading->has_failed};
    mag_t reach;
    mag_init(reach);
    arb_get_mag(reach, &reading->truth);
    mag_mul_2exp_si(reach, reach, TIE_ULP_BITS + 1 - DBL_MANT_DIG);
    bool ok = pb_record_result(record, PB_BY_SOLUTION, &result, form) &&
              pb_record_near_tie(record, reading->place, &reading->truth, reach, form);
    reading->has_failed = result.has_failed;
    mag_clear(reach);
    arb_clear(distance);
    return ok;
}

static bool take_pair(void *data, pb_pair *pair, pb_context *ctx)
{
    const pb_solution_trial *trial = data;
    pb_record *record = trial->record;
    pb_reading blank = {.place = pb_place_of_answer(trial->solved, pair->answer),
                        .has_failed = pair->kind != PB_VERDICT_ACCEPTED};
    record->is_malformed |= pair->kind == PB_VERDICT_MALFORMED;
    if (!PB_PUSH(record->readings, blank, record->owner))
        return false;
    pb_reading *reading = record->readings.items + record->readings.count - 1;
    pb_term term = pair->printout->answers.items[pair->answer].term;
    bool ok = pb_find_truth(&reading->truth, pair->printout->formula, term, ctx) &&
              read_number(reading, (pb_slice){pair->bytes, pair->length}, ctx) &&
              record_reading(record, reading, trial->form);
    if (!reading->has_failed && pair->kind == PB_VERDICT_WRONG)
        pair->kind = PB_VERDICT_ACCEPTED;
    return ok;
}

static void describe_failed_run(pb_solution_trial *trial)
{
    pb_text *complaint = &trial->record->complaint;
    pb_solution_describe(complaint, trial->solution, &trial->run);
    const char *errors = pb_text_string(&trial->run.errors);
    size_t end = trial->run.errors.length;
    while (end > 0 && strchr(" \t\r\n", errors[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && errors[start - 1] != '\n')
        start--;
    if (start < end)
        pb_text_add(complaint, "; standard error ends: ");
    pb_text_excerpt(complaint, errors + start, end - start, SHOWN_ERRORS);
}

static bool run_solution(pb_solution_trial *trial, pb_context *ctx)
{
    pb_record *record = trial->record;
    trial->has_run = true;
    trial->run = pb_solution_run_empty(ctx);
    if (!pb_solution_execute(&trial->run, trial->solution, pb_sample_input(&record->sample), ctx))
        return false;
    record->ending = trial->run.ending;
    record->trials[PB_BY_SOLUTION].applies = true;
    if (record->ending != PB_SOLUTION_FINISHED) {
        describe_failed_run(trial);
        return !record->complaint.failed;
    }
    pb_origin output =
        pb_origin_memory(pb_text_string(&trial->run.output), trial->run.output.length);
    trial->judge =
        pb_judge_new(output, (pb_judge_options){.on_pair = take_pair, .data = trial}, ctx);
    return trial->judge;
}

bool pb_try_solution(pb_solution_trial *trial, const pb_case *solved, const pb_form *form,
                     pb_context *ctx)
{
    if (form->kind == PB_FORM_RESIDUE)
        return PB_FAIL(ctx, PB_BAD_CALL,
                       "the answers are residues, which are right or wrong but have no error to "
                       "measure; for a solution that prints decimals, give a --tolerance");
    const pb_printout *printout = solved->printout;
    arb_t truth;
    arb_init(truth);
    bool ok = true;
    for (size_t i = 0; ok && i < printout->answers.count; i++)
        ok = pb_find_truth(truth, printout->formula, printout->answers.items[i].term, ctx);
    arb_clear(truth);
    trial->solved = solved;
    trial->form = form;
    return ok && (trial->has_run || run_solution(trial, ctx)) &&
           (!trial->judge || pb_judge_case(trial->judge, printout, form, ctx));
}

bool pb_finish_solution_trial(pb_solution_trial *trial, pb_context *ctx)
{
    if (!trial->has_run && !run_solution(trial, ctx))
        return false;
    pb_verdict verdict = {0};
    if (trial->judge && !pb_judge_finish(&verdict, trial->judge, ctx))
        return false;
    if (verdict.kind != PB_VERDICT_ACCEPTED)
        pb_verdict_describe(&trial->record->complaint, &verdict);
    return !trial->record->complaint.failed;
}

void pb_solution_trial_clear(pb_solution_trial *trial, pb_context *ctx)
{
    pb_judge_free(trial->judge, ctx);
    if (trial->has_run)
        pb_solution_run_clear(&trial->run);
}

void pb_learn_format(pb_print_format *format, const pb_record *record)
{
    for (size_t i = 0; i < record->readings.count; i++) {
        const pb_reading *reading = record->readings.items + i;
        if (!reading->is_decimal)
            continue;
        bool is_first = format->decimals++ == 0;
        format->is_fixed = is_first || (format->is_fixed && reading->places == format->places);
        format->places = is_first ? reading->places : PB_MAX(format->places, reading->places);
        format->digits = PB_MAX(format->digits, reading->digits);
    }
}

/* One that shows all of a double's digits, in varying places, would show them at any size. */
static slong most_places(const pb_print_format *format)
{
    return !format->is_fixed && format->digits >= DBL_DIG ? WORD_MAX : format->places;
}

/* `0.5` may be short for 0.500000. It was rounded to as many places, or else to as many digits, as
 * the solution ever shows, so the coarser of the two holds for either format. */
static slong places_kept(const pb_print_format *format, const arb_t number)
{
    if (format->is_fixed || arb_is_zero(number))
        return format->places;
    return PB_MIN(most_places(format), format->digits - pb_leading_place(number) - 1);
}

static void print_truth(arb_t value, const pb_reading *reading, const pb_print_format *format)
{
    arb_set(value, &reading->truth);
    if (!reading->is_decimal)
        return;
    slong places = places_kept(format, &reading->truth);
    arf_t half;
    arf_init(half);
    arf_set_d(half, 0.5);
    pb_shift_point(value, places, PB_WORKING_BITS);
    arf_add(arb_midref(value), arb_midref(value), half, PB_WORKING_BITS, ARF_RND_NEAR);
    arf_floor(arb_midref(value), arb_midref(value));
    mag_zero(arb_radref(value));
    arf_clear(half);
    pb_shift_point(value, -places, PB_WORKING_BITS);
}

static void forgive_printing(arb_t value, const pb_reading *reading, const pb_print_format *format)
{
    arb_set(value, &reading->value);
    if (!reading->is_decimal || (arb_is_zero(value) && most_places(format) == WORD_MAX))
        return;
    arb_t half_unit, gap;
    arb_init(half_unit);
    arb_init(gap);
    arb_set_ui(half_unit, 5);
    slong own_places =
        arb_is_zero(value) ? format->places : reading->places + format->digits - reading->digits;
    pb_shift_point(half_unit, -PB_MIN(format->places, own_places) - 1, PB_WORKING_BITS);
    arb_sub(gap, &reading->truth, value, PB_WORKING_BITS);
    if (arf_cmpabs(arb_midref(gap), arb_midref(half_unit)) <= 0)
        arb_set(value, &reading->truth);
    else
        (arf_sgn(arb_midref(gap)) > 0 ? arb_add : arb_sub)(value, value, half_unit,
                                                           PB_WORKING_BITS);
    arb_clear(half_unit);
    arb_clear(gap);
}

/* Whether a number with these errors cannot be the true value's rounding in the form. */
static bool rounds_elsewhere(const pb_errors *errors, const pb_form *form)
{
    if (form->kind == PB_FORM_DOUBLE)
        return errors->of[PB_ULPS] > pb_figure_of_fraction(&(fmpq){1, 2});
    return errors->of[PB_JUDGED] > pb_judged_limit(form);
}

static bool record_part(pb_record *record, pb_audit_method method, const pb_reading *reading,
                        const arb_t value)
{
    const pb_form *form = &record->form;
    arb_t distance;
    arb_init(distance);
    pb_find_distance(distance, value, &reading->truth);
    pb_result result = {reading->place, value, &reading->truth,
                        .errors =
                            pb_measure_distance(distance, &reading->truth, PB_BINARY64, form)};
    if (pb_has_tolerance(form))
        result.has_failed =
            pb_hold_to_tolerance(distance, &reading->truth, form) == PB_SURELY_BEYOND;
    else if (method == PB_BY_COMPUTING)
        result.has_failed = reading->has_failed && result.errors.of[PB_ABSOLUTE] != PB_ZERO_FIGURE;
    else
        result.has_failed = reading->has_failed && rounds_elsewhere(&result.errors, form);
    arb_clear(distance);
    record->trials[method].applies = true;
    return pb_record_result(record, method, &result, form);
}

bool pb_split_errors(pb_record *record, const pb_print_format *format)
{
    arb_t value;
    arb_init(value);
    bool ok = true;
    for (size_t i = 0; ok && i < record->readings.count; i++) {
        const pb_reading *reading = record->readings.items + i;
        print_truth(value, reading, format);
        ok = record_part(record, PB_BY_PRINTING, reading, value);
        forgive_printing(value, reading, format);
        ok = ok && record_part(record, PB_BY_COMPUTING, reading, value);
    }
    arb_clear(value);
    return ok;
}
