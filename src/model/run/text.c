/* Text and `print`. Answers stay unevaluated in both, since their form is chosen later. */
#include "model/limits.h"
#include "model/run/machine.h"

/* A printout is where both gather their pieces. */
typedef struct {
    pb_machine *m;
    pb_printout *out;
    bool separate; /* the next number or text needs a space before it */
} printer;

static bool add_piece(printer *p, pb_value value)
{
    pb_context *ctx = p->m->calc.heap.ctx;
    if (pb_is_answer(value))
        return pb_printout_add_answer(p->out, (pb_term)pb_object_of(value)->low, ctx);
    if (pb_is_kind(value, PB_OBJECT_TEXT)) {
        const pb_object *text = pb_object_of(value);
        for (size_t i = 0; i < text->count; i++) {
            if (pb_is_small(text->items[i]))
                pb_text_repeat(&p->out->text, (char)pb_small_of(text->items[i]), 1);
            else if (!add_piece(p, text->items[i]))
                return false;
        }
        return !p->out->text.failed;
    }
    pb_form plain;
    fmpq_t number;
    pb_form_init(&plain);
    fmpq_init(number);
    bool ok = pb_exact_number(number, &p->m->calc, value) &&
              pb_write_exact(&p->out->text, number, &plain, ctx);
    fmpq_clear(number);
    pb_form_clear(&plain);
    return ok;
}

static bool add_value(printer *p, pb_value value)
{
    enum { PIECE_COST = 32 };
    p->m->calc.steps += PIECE_COST;
    if (!pb_is_array(value)) {
        pb_text_repeat(&p->out->text, ' ', p->separate);
        p->separate = true;
        return add_piece(p, value);
    }
    const pb_object *array = pb_object_of(value);
    for (size_t i = 0; i < array->count; i++)
        if (!add_value(p, array->items[i]))
            return false;
    return pb_machine_spend(p->m);
}

static bool make_text(pb_machine *m, const pb_instruction *in, const pb_printout *pieces)
{
    size_t length = pieces->text.length, answers = pieces->answers.count;
    if (length + answers > PB_MAX_CELLS)
        return PB_COMPLAIN_SIZE(&m->calc, "this text passes the limit of %d bytes", PB_MAX_CELLS);
    pb_object *text = pb_new_object(&m->calc.heap, PB_OBJECT_TEXT, length + answers);
    if (!text)
        return false;
    for (size_t at = 0, answer = 0; at < length || answer < answers;) {
        pb_value item;
        if (answer == answers || pieces->answers.items[answer].offset > at)
            item = pb_small((unsigned char)pieces->text.bytes[at++]);
        else if (!pb_answer_value(&item, &m->calc, pieces->answers.items[answer++].term))
            return false;
        pb_append_item(text, item);
    }
    m->calc.steps += 2 * length;
    pb_set_register(m, in->out, pb_object_value(text));
    return true;
}

bool pb_execute_text(pb_machine *m, const pb_instruction *in)
{
    pb_context *ctx = m->calc.heap.ctx;
    bool prints = in->operation == PB_OP_PRINT, ok = true;
    pb_printout pieces = {.formula = m->printout->formula, .text = pb_text_empty(ctx)};
    printer p = {m, prints ? m->printout : &pieces, false};
    for (size_t i = 0; ok && i < pb_operand_count(m, in); i++) {
        p.separate &= prints;
        ok = add_value(&p, pb_operand(m, in, i));
    }
    pb_text_repeat(&p.out->text, '\n', prints);
    ok = ok && !p.out->text.failed && (prints || make_text(m, in, &pieces));
    pb_text_clear(&pieces.text);
    pb_free(pieces.answers.items, ctx);
    return ok;
}
