/* Runs the output block. */
#include "model/run/queries.h"

static bool set_parameter(pb_form *form, pb_calculator *calc, pb_value value)
{
    if (form->kind == PB_FORM_RESIDUE) {
        fmpq_t modulus;
        fmpq_init(modulus);
        bool ok = pb_exact_number(modulus, calc, value);
        fmpz_set(form->modulus, fmpq_numref(modulus));
        fmpq_clear(modulus);
        return ok && ((pb_is_integer(value) && fmpz_cmp_si(form->modulus, 2) >= 0) ||
                      PB_COMPLAIN(calc, "the modulus must be an integer of 2 or more, not %s",
                                  pb_show(value).text));
    }
    int64_t digits, fewest = form->kind == PB_FORM_SIGNIFICANT;
    if (!pb_small_integer(&digits, calc, value, "the number of digits"))
        return false;
    form->digits = digits;
    if (digits > PB_MAX_DIGITS)
        return PB_COMPLAIN_SIZE(calc, "%s digits pass the limit of %d", pb_show(value).text,
                                PB_MAX_DIGITS);
    return digits >= fewest || PB_COMPLAIN(calc, "the number of digits must be at least %d, not %s",
                                           (int)fewest, pb_show(value).text);
}

static bool set_tolerance(pb_form *form, pb_calculator *calc, const pb_tree *tree, pb_value value)
{
    form->has_absolute = tree->absolute_tolerance;
    form->has_relative = tree->relative_tolerance;
    if (!pb_exact_number(form->absolute, calc, value))
        return false;
    fmpq_set(form->relative, form->absolute);
    return fmpq_sgn(form->absolute) > 0 ||
           PB_COMPLAIN(calc, "the tolerance must be above 0, not %s", pb_show(value).text);
}

/* Runs to the next YIELD, answering queries on the way. */
static bool run_block(pb_inquiry *inquiry, uint32_t entry)
{
    pb_machine *m = inquiry->machine;
    m->next = entry;
    while (pb_machine_run(m) == PB_HALT_REACHED) {
        if (pb_next_instruction(m)->operation == PB_OP_YIELD)
            return pb_machine_spend(m);
        if (!pb_answer_query(inquiry))
            break;
    }
    return false;
}

static bool find_form(pb_form *form, pb_inquiry *inquiry)
{
    pb_machine *m = inquiry->machine;
    const pb_tree *tree = &m->program->tree;
    form->kind = tree->form;
    form->ties_up = tree->ties_up;
    if (!run_block(inquiry, m->program->form_entry))
        return false;
    const pb_instruction *in = pb_next_instruction(m);
    return (!in->x || set_parameter(form, &m->calc, m->registers[in->x])) &&
           (!in->y || set_tolerance(form, &m->calc, tree, m->registers[in->y]));
}

bool pb_run_output(pb_printout *printout, const pb_run *run, pb_asker asker, pb_context *ctx)
{
    pb_machine m;
    pb_inquiry inquiry = {.run = run, .machine = &m, .asker = asker, .loaded = PB_NO_STATE};
    bool ok = pb_machine_init(&m, run->program, &run->prelude, PB_PHASE_OUTPUT, ctx);
    m.printout = printout;
    m.calc.formula = printout->formula;
    ok = ok && find_form(&printout->form, &inquiry) &&
         run_block(&inquiry, run->program->output_entry);
    if (!ok)
        pb_report_fault(&m, run, inquiry.loaded);
    pb_inquiry_clear(&inquiry);
    pb_machine_clear(&m);
    return ok;
}
