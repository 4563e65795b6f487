/* The end of a case: how its answers follow from its queries, and their other forms. */
#include <float.h>
#include <math.h>

#include "crosscheck/certificate/lines.h"
#include "number/terms.h"

/* A case has no output if an answer does not exist in the model's form. */
static bool write_output(pb_text *out, const pb_printout *printout, pb_context *ctx)
{
    if (pb_printout_write(out, printout, &printout->form, ctx))
        return true;
    pb_text_truncate(out, 0);
    return pb_recover(ctx, PB_NO_ANSWER);
}

/* Sets `numbers`, by term, to 1 more than its number in the file, or 0 if no answer needs it. */
static void number_terms(uint32_t *numbers, const pb_formula *formula, const pb_term *answers,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[answers[i]] = 1;
    for (size_t term = formula->nodes.count; term-- > 0;) {
        pb_term_node node = formula->nodes.items[term];
        if (numbers[term] && node.kind == PB_TERM_OPERATION)
            numbers[node.left] = numbers[node.right] = 1;
    }
    for (uint32_t term = 0, needed = 0; term < formula->nodes.count; term++)
        numbers[term] = numbers[term] ? ++needed : 0;
}

static bool put_term(pb_lines *lines, const pb_formula *formula, const uint32_t *numbers,
                     size_t term)
{
    static const char *const operations[] = {[PB_ADD] = "add",
                                             [PB_SUBTRACT] = "subtract",
                                             [PB_MULTIPLY] = "multiply",
                                             [PB_DIVIDE] = "divide"};
    pb_term_node node = formula->nodes.items[term];
    pb_text_format(&lines->text, "term %u ", numbers[term] - 1);
    if (node.kind == PB_TERM_CONSTANT) {
        pb_text_add(&lines->text, "constant");
        pb_put_number(lines, &formula->constants.items[node.left]);
    } else if (node.kind == PB_TERM_QUANTITY) {
        pb_text_format(&lines->text, "query %u", node.left);
    } else {
        pb_text_format(&lines->text, "%s %u %u", operations[node.operation], numbers[node.left] - 1,
                       numbers[node.right] - 1);
    }
    return pb_end_line(lines);
}

static void put_double(pb_text *text, double value)
{
    const int least = DBL_MIN_EXP - DBL_MANT_DIG;
    int exponent;
    frexp(value, &exponent);
    exponent = value == 0 ? least : PB_MAX(exponent - DBL_MANT_DIG, least);
    pb_text_format(text, " %lld %d", (long long)ldexp(value, -exponent), exponent);
}

static void put_decimal(pb_text *text, const fmpq_t exact, const pb_form *form)
{
    pb_decimal rounded;
    pb_decimal_init(&rounded);
    pb_round_to_places(&rounded, exact,
                       form->kind == PB_FORM_DECIMAL ? form->digits : PB_DEFAULT_DIGITS,
                       form->ties_up);
    pb_text_add(text, form->ties_up ? "\ndecimal up " : "\ndecimal even ");
    pb_write_decimal(text, &rounded);
    pb_decimal_clear(&rounded);
}

static bool put_answer(pb_lines *lines, uint32_t term, const pb_crosscheck *check,
                       const pb_form *form)
{
    pb_text *text = &lines->text;
    pb_text_format(text, "answer %u", term);
    pb_put_number(lines, check->exact);
    if (check->by_residue.status == PB_COMPARISON_AGREES) {
        pb_text_add(text, "\nresidue ");
        pb_write_integer(text, check->modulus);
        pb_text_add(text, " ");
        pb_write_integer(text, check->residue);
    }
    put_decimal(text, check->exact, form);
    double nearest = pb_nearest_double(check->exact);
    if (isfinite(nearest)) {
        pb_text_add(text, "\nnearest");
        put_double(text, nearest);
    }
    if (check->by_float.status == PB_COMPARISON_AGREES) {
        pb_text_add(text, "\nfloat");
        put_double(text, check->binary.value);
        put_double(text, check->binary.bound);
    }
    return pb_end_line(lines);
}

/* Sets `answers` to terms of `written`, which has every operation that leads to them. */
static bool write_out(pb_term *answers, pb_formula *written, const pb_printout *printout,
                      pb_context *ctx)
{
    pb_arithmetic recording = pb_recording_arithmetic(written);
    bool ok = true;
    for (size_t i = 0; ok && i < printout->answers.count; i++) {
        const void *value =
            pb_formula_value(printout->formula, printout->answers.items[i].term, &recording, ctx);
        ok = value && pb_recorded_term(&answers[i], value, &recording, ctx);
    }
    pb_formula_forget(printout->formula, &recording, ctx);
    return ok;
}

static bool put_formula(pb_lines *lines, const pb_formula *written, const pb_term *answers,
                        const pb_printout *printout, const pb_checked_case *checked)
{
    uint32_t *numbers = PB_NEW(uint32_t, written->nodes.count, lines->text.ctx);
    if (!numbers)
        return false;
    number_terms(numbers, written, answers, printout->answers.count);
    bool ok = true;
    for (size_t term = 0; ok && term < written->nodes.count; term++)
        ok = !numbers[term] || put_term(lines, written, numbers, term);
    for (size_t i = 0; ok && i < printout->answers.count; i++)
        ok = put_answer(lines, numbers[answers[i]] - 1, &checked->answers.items[i].check,
                        &printout->form);
    pb_free(numbers, lines->text.ctx);
    return ok;
}

bool pb_put_answers(pb_lines *lines, const pb_printout *printout, const pb_checked_case *checked)
{
    pb_context *ctx = lines->text.ctx;
    pb_formula *written = pb_formula_new(printout->formula->source, ctx);
    pb_term *answers = PB_NEW(pb_term, printout->answers.count, ctx);
    bool ok = written && answers && write_out(answers, written, printout, ctx) &&
              put_formula(lines, written, answers, printout, checked);
    pb_formula_free(written, ctx);
    pb_free(answers, ctx);
    pb_text output = pb_text_empty(ctx);
    ok = ok && write_output(&output, printout, ctx) &&
         pb_put_text_lines(lines, "output", output.bytes, output.length);
    pb_text_clear(&output);
    return ok;
}
