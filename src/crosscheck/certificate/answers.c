/* The end of a case: how its answers follow from its queries, and their other forms. */
#include <float.h>
#include <math.h>

#include "crosscheck/certificate/lines.h"
#include "number/terms.h"

bool pb_certified_output(pb_text *out, bool *exists, const pb_printout *printout, pb_context *ctx)
{
    size_t length = out->length;
    *exists = pb_printout_write(out, printout, &printout->form, ctx);
    if (*exists)
        return true;
    pb_text_truncate(out, length);
    return pb_recover(ctx, PB_NO_ANSWER);
}

/* Sets `numbers`, by term, to 1 more than its number in the file, or 0 if no answer needs it. */
static void number_terms(uint32_t *numbers, const pb_printout *printout)
{
    const pb_formula *formula = printout->formula;
    for (size_t i = 0; i < printout->answers.count; i++)
        numbers[printout->answers.items[i].term] = 1;
    for (size_t term = formula->nodes.count; term-- > 0;) {
        pb_term_node node = formula->nodes.items[term];
        if (numbers[term] && node.kind == PB_NODE_OPERATION)
            numbers[node.left] = numbers[node.right] = 1;
    }
    for (uint32_t term = 0, count = 0; term < formula->nodes.count; term++)
        numbers[term] = numbers[term] ? ++count : 0;
}

static bool put_term(pb_lines *lines, const pb_formula *formula, const uint32_t *numbers,
                     size_t term)
{
    static const char *const operations[] = {[PB_TERM_ADD] = "add",
                                             [PB_TERM_SUBTRACT] = "subtract",
                                             [PB_TERM_MULTIPLY] = "multiply",
                                             [PB_TERM_DIVIDE] = "divide"};
    pb_term_node node = formula->nodes.items[term];
    pb_text_format(&lines->text, "term %u ", numbers[term] - 1);
    if (node.kind == PB_NODE_CONSTANT) {
        pb_text_add(&lines->text, "constant");
        pb_put_number(lines, &formula->constants.items[node.left]);
    } else if (node.kind == PB_NODE_QUANTITY) {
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

static bool put_answer(pb_lines *lines, uint32_t term, const pb_legs *legs, const pb_form *form)
{
    pb_text *text = &lines->text;
    pb_text_format(text, "answer %u", term);
    pb_put_number(lines, legs->exact);
    if (legs->residue_leg.status == PB_LEG_AGREES) {
        pb_text_add(text, "\nresidue ");
        pb_write_integer(text, legs->modulus);
        pb_text_add(text, " ");
        pb_write_integer(text, legs->residue);
    }
    put_decimal(text, legs->exact, form);
    double nearest = pb_nearest_double(legs->exact);
    if (isfinite(nearest)) {
        pb_text_add(text, "\nnearest");
        put_double(text, nearest);
    }
    if (legs->float_leg.status == PB_LEG_AGREES) {
        pb_text_add(text, "\nfloat");
        put_double(text, legs->binary.value);
        put_double(text, legs->binary.bound);
    }
    return pb_end_line(lines);
}

bool pb_put_answers(pb_lines *lines, const pb_printout *printout, const pb_checked_case *checked)
{
    pb_context *ctx = lines->text.ctx;
    size_t count = printout->formula->nodes.count;
    uint32_t *numbers = PB_NEW(uint32_t, count, ctx);
    if (!numbers)
        return false;
    number_terms(numbers, printout);
    bool ok = true;
    for (size_t term = 0; ok && term < count; term++)
        ok = !numbers[term] || put_term(lines, printout->formula, numbers, term);
    for (size_t i = 0; ok && i < printout->answers.count; i++)
        ok = put_answer(lines, numbers[printout->answers.items[i].term] - 1,
                        &checked->answers.items[i].legs, &printout->form);
    pb_free(numbers, ctx);
    pb_text output = pb_text_empty(ctx);
    bool exists;
    ok = ok && pb_certified_output(&output, &exists, printout, ctx) &&
         pb_put_text_lines(lines, "output", output.bytes, output.length);
    pb_text_clear(&output);
    return ok;
}
