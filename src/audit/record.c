#include "audit/record.h"

#include <string.h>

#include "number/terms.h"
#include "problem/planner.h"

const pb_audit_method_row pb_audit_methods[PB_AUDIT_METHODS] = {
    [PB_IN_BINARY32] = {"binary32", "binary32", "float", PB_BINARY32, true},
    [PB_IN_BINARY64] = {"binary64", "binary64", "double", PB_BINARY64, true},
    [PB_IN_X87_EXTENDED] = {"x87", "x87", "long double on x86", PB_X87_EXTENDED, true},
    [PB_IN_BINARY128] = {"binary128", "binary128", "__float128", PB_BINARY128, true},
    [PB_BY_COMPLEMENT] = {"complement", "1 - complement",
                          "binary64, with each probability taken as 1 minus that of the opposite",
                          PB_BINARY64, true},
    [PB_BY_SHORT_ITERATION] = {"iterate_1e-6", "iterate to 1e-6",
                               "binary64, with each cycle iterated until no value moves by 1e-6",
                               PB_BINARY64, false},
    [PB_BY_LONG_ITERATION] = {"iterate_1e-12", "iterate to 1e-12",
                              "binary64, with each cycle iterated until no value moves by 1e-12",
                              PB_BINARY64, false},
    [PB_BY_SUMMED_PIVOTS] = {"summed_pivots", "summed pivots",
                             "binary64, with the chance of leaving a state summed, not taken as 1 "
                             "minus that of returning",
                             PB_BINARY64, true},
    [PB_BY_SOLUTION] = {"solution", "solution", "the numbers that it prints", PB_BINARY64, false},
    [PB_BY_PRINTING] = {"printing", "from printing",
                        "the true values, in as many digits as the solution prints", PB_BINARY64,
                        false},
    [PB_BY_COMPUTING] = {"computing", "from computing",
                         "at least: what is left when half a unit of the last digit is forgiven",
                         PB_BINARY64, false},
};

pb_record *pb_record_new(pb_context *owner)
{
    pb_record *record = PB_NEW(pb_record, 1, owner);
    if (record) {
        record->owner = owner;
        record->sample = pb_sample_empty(owner);
        record->complaint = pb_text_empty(owner);
        pb_form_init(&record->form);
    }
    return record;
}

void pb_record_free(pb_record *record)
{
    if (!record)
        return;
    pb_context *owner = record->owner;
    for (pb_audit_method method = 0; method < PB_AUDIT_METHODS; method++)
        pb_free(record->trials[method].answers.items, owner);
    for (size_t i = 0; i < record->readings.count; i++) {
        arb_clear(&record->readings.items[i].value);
        arb_clear(&record->readings.items[i].truth);
    }
    pb_text_clear(&record->complaint);
    pb_free(record->near_ties.items, owner);
    pb_free(record->cases.items, owner);
    pb_free(record->magnitudes, owner);
    pb_free(record->readings.items, owner);
    pb_form_clear(&record->form);
    pb_sample_clear(&record->sample, owner);
    pb_free(record, owner);
}

pb_answer_place pb_place_of_answer(const pb_case *solved, size_t answer)
{
    const pb_printout *printout = solved->printout;
    const pb_answer *printed = printout->answers.items + answer;
    return (pb_answer_place){solved->number, answer + 1,
                             pb_model_printed_span(solved->route->run->program, printed->origin),
                             printout->formula->nodes.items[printed->term].kind == PB_TERM_RESULT};
}

static void show_words(pb_text *out, const pb_record *record, pb_case_bounds part, size_t width)
{
    static const char blanks[] = " \t\r\n";
    pb_text line = pb_text_empty(out->ctx);
    const char *text = pb_text_string(&record->sample.text), *word = text + part.start;
    for (size_t length; (word += strspn(word, blanks)) < text + part.end && *word; word += length) {
        length = PB_MIN(strcspn(word, blanks), (size_t)(text + part.end - word));
        pb_text_repeat(&line, ' ', line.length > 0);
        pb_text_append(&line, word, length);
    }
    pb_text_add(out, "\"");
    pb_text_excerpt(out, pb_text_string(&line), line.length, width);
    pb_text_add(out, "\"");
    out->failed |= line.failed;
    pb_text_clear(&line);
}

void pb_show_input(pb_text *out, const pb_record *record, size_t width)
{
    if (record->name && strcmp(record->name, "input") != 0)
        pb_text_excerpt(out, record->name, strlen(record->name), 2 * width);
    else
        show_words(out, record, (pb_case_bounds){0, record->sample.text.length}, width);
}

void pb_show_case(pb_text *out, const pb_record *record, pb_answer_place place, size_t width)
{
    enum { BESIDE_CASE = 24 };
    if (record->cases.count > 1 && place.case_number - 1 < record->cases.count) {
        show_words(out, record, record->cases.items[place.case_number - 1], width);
        pb_text_format(out, ", case %zu of ", place.case_number);
        width = PB_MIN(width, BESIDE_CASE);
    }
    pb_show_input(out, record, width);
}

/* The midpoint, rounded, without the zeros at its end. */
static void show_number(char shown[PB_NUMBER_SIZE], const arb_t ball, slong digits)
{
    if (!arb_is_finite(ball)) {
        snprintf(shown, PB_NUMBER_SIZE, "not finite");
        return;
    }
    arb_t midpoint;
    arb_init(midpoint);
    arb_get_mid_arb(midpoint, ball);
    char *text = arb_get_str(midpoint, digits, ARB_STR_NO_RADIUS);
    size_t exponent = strcspn(text, "e"), end = exponent;
    while (memchr(text, '.', end) && strchr("0.", text[end - 1]))
        end--;
    snprintf(shown, PB_NUMBER_SIZE, "%.*s%s", (int)end, text, text + exponent);
    flint_free(text);
    arb_clear(midpoint);
}

static bool is_worse(bool has_failed, const pb_errors *errors, const pb_trial *other)
{
    if (has_failed != (other->counts.failed > 0))
        return has_failed;
    return errors->of[PB_JUDGED] > other->worst.of[PB_JUDGED];
}

bool pb_trial_is_worse(const pb_trial *one, const pb_trial *other)
{
    return is_worse(one->counts.failed > 0, &one->worst, other);
}

bool pb_record_result(pb_record *record, pb_audit_method method, pb_result *result,
                      const pb_form *form)
{
    static const slong digits_to_tell_apart[PB_FLOAT_TYPES] = {9, 17, 21, 36};
    pb_trial *trial = record->trials + method;
    if (pb_is_lost_to_underflow(result->value, result->truth, form)) {
        trial->counts.excused += result->has_failed;
        result->has_failed = false;
        result->errors.of[PB_JUDGED] = PB_ZERO_FIGURE;
    }
    if (!trial->answers.count || is_worse(result->has_failed, &result->errors, trial)) {
        slong digits = digits_to_tell_apart[pb_audit_methods[method].type];
        trial->worst = result->errors;
        trial->place = result->place;
        show_number(trial->expected, result->truth, digits);
        show_number(trial->found, result->value, digits);
    }
    trial->counts.failed += result->has_failed;
    trial->counts.vanished += arb_is_zero(result->value) && !arb_is_zero(result->truth);
    trial->counts.ruined += result->errors.of[PB_RELATIVE] > pb_power_figure(-1);
    trial->counts.not_finite += !arb_is_finite(result->value);
    return PB_PUSH(trial->answers, result->errors, record->owner);
}

bool pb_record_near_tie(pb_record *record, pb_answer_place place, const arb_t truth,
                        const mag_t reach, const pb_form *form)
{
    enum { SHOWN_DIGITS = 24, RESOLVED_DIGITS = 40 };
    if (!pb_compares_digits(form) || arb_is_zero(truth))
        return true;
    slong whole_digits = pb_leading_place(truth) + 1;
    slong places = form->digits - (form->kind == PB_FORM_SIGNIFICANT ? whole_digits : 0);
    if (whole_digits + places > RESOLVED_DIGITS)
        return true;
    arb_t margin, radius;
    arb_init(margin);
    arb_init(radius);
    arf_set_mag(arb_midref(radius), reach);
    pb_shift_point(radius, places, PB_WORKING_BITS);
    bool is_near = arb_is_finite(radius) && arf_cmp_2exp_si(arb_midref(radius), -1) < 0;
    if (is_near) {
        pb_find_margin(margin, truth, places);
        is_near = arf_cmpabs_mag(arb_midref(margin), reach) <= 0;
    }
    pb_near_tie tie = {.place = place};
    if (is_near) {
        tie.margin = pb_figure_near(margin);
        show_number(tie.expected, truth, SHOWN_DIGITS);
    }
    arb_clear(margin);
    arb_clear(radius);
    return !is_near || PB_PUSH(record->near_ties, tie, record->owner);
}
