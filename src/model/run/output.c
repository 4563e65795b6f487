/* Runs the output block. */
#include "model/run/queries.h"
#include "model/run/replay.h"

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
    int64_t digits, fewest = pb_form_fewest_digits(form);
    if (!pb_small_integer(&digits, calc, value, "the number of digits"))
        return false;
    form->digits = digits + form->is_scientific;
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
    form->is_scientific = tree->is_scientific;
    form->ties_up = tree->ties_up;
    if (!run_block(inquiry, m->program->form_entry))
        return false;
    const pb_instruction *in = pb_next_instruction(m);
    return (!in->x || set_parameter(form, &m->calc, m->registers[in->x])) &&
           (!in->y || set_tolerance(form, &m->calc, tree, m->registers[in->y]));
}

bool pb_run_form(pb_form *form, const pb_run *run, pb_context *ctx)
{
    for (size_t at = run->program->form_entry; at < run->program->output_entry; at++)
        if (run->program->code.items[at].operation == PB_OP_QUERY)
            return false;
    pb_machine m;
    pb_inquiry inquiry = {.run = run, .machine = &m, .loaded = PB_NO_STATE};
    bool ok = pb_machine_init(&m, run->program, &run->prelude, PB_PHASE_OUTPUT, ctx) &&
              find_form(form, &inquiry);
    pb_inquiry_clear(&inquiry);
    pb_machine_clear(&m);
    return ok;
}

static bool asks_statistics(const pb_program *program)
{
    for (size_t i = 0; i < program->queries.count; i++)
        if (program->queries.items[i].kind == PB_ASK_STATISTIC)
            return true;
    return false;
}

static pb_arithmetic *foresee(pb_foresight *foresight, const pb_form *own, pb_context *ctx)
{
    pb_form form;
    pb_form_init(&form);
    pb_form_override_apply(&form, own, foresight->override);
    pb_arithmetic wanted = pb_form_arithmetic(&form), *kept = &foresight->arithmetic;
    pb_form_clear(&form);
    if (wanted.methods == kept->methods && wanted.bits == kept->bits &&
        fmpz_equal(&wanted.modulus, &kept->modulus)) {
        pb_arithmetic_clear(&wanted, ctx);
    } else {
        pb_arithmetic_clear(kept, ctx);
        *kept = wanted;
    }
    return kept;
}

/* A source computes its quantities best together, so a block that asks for any first runs in no
 * arithmetic, and again once they are all known. */
bool pb_run_output(pb_printout *printout, const pb_run *run, pb_asker asker,
                   pb_foresight *foresight, pb_context *ctx)
{
    pb_machine m;
    pb_inquiry inquiry = {.run = run, .machine = &m, .asker = asker, .loaded = PB_NO_STATE};
    pb_arithmetic none = pb_null_arithmetic(), *arithmetic = &none;
    bool ok = pb_machine_init(&m, run->program, &run->prelude, PB_PHASE_OUTPUT, ctx);
    pb_replay *replay = ok ? pb_replay_new(printout, run, ctx) : NULL;
    m.printout = printout;
    ok = replay && find_form(&printout->form, &inquiry);
    if (ok && foresight && !asks_statistics(run->program))
        arithmetic = foresee(foresight, &printout->form, ctx);
    ok = ok && pb_replay_begin(&m, replay, arithmetic) &&
         run_block(&inquiry, run->program->output_entry);
    if (!ok)
        pb_report_fault(&m, run, inquiry.loaded);
    pb_inquiry_clear(&inquiry);
    pb_machine_clear(&m);
    if (replay)
        pb_replay_end(replay, ctx);
    return ok;
}
