/* Text and `print`. An answer has no digits yet in either, since its form is chosen later. */
#include "model/limits.h"
#include "model/run/machine.h"
#include "number/terms.h"

/* An answer in a text is a list of that number, the width of its field and its origin. */
typedef struct {
    size_t offset;
    pb_value list;
} held_answer;

typedef struct {
    pb_machine *m;
    pb_text *bytes; /* NULL in a `print` that is being replayed */
    bool prints;
    bool separate; /* the next number or text needs a space before it */
    PB_VECTOR(held_answer) held;
    int width; /* of a field for each number, word or text; 0 for none */
    pb_alignment alignment;
    uint32_t origin; /* of the operand that is being added */
} printer;

static void add_byte(printer *p, char byte)
{
    char *place = p->bytes ? pb_text_extend(p->bytes, 1) : NULL;
    if (place)
        *place = byte;
}

static bool hold_answer(printer *p, pb_value value, int width)
{
    pb_object *list = pb_new_array(p->m, 3);
    if (list) {
        pb_append_item(list, pb_retain(value));
        pb_append_item(list, pb_small(width));
        pb_append_item(list, pb_small(p->origin));
    }
    return list && PB_PUSH(p->held, ((held_answer){p->bytes->length, pb_object_value(list)}),
                           p->m->calc.heap.ctx);
}

/* What the first run printed as a scalar is a result, which each replay hands over in turn. */
static bool hand_over(pb_machine *m, pb_value value)
{
    pb_calculator *calc = &m->calc;
    if (calc->formula->nodes.items[m->next_answer++->term].kind != PB_TERM_RESULT)
        return true;
    const pb_scalar_methods *methods = calc->arithmetic->methods;
    pb_scalar_room spare;
    pb_scalars_init(&spare, 1, methods);
    const void *scalar = pb_scalar_of(&spare, calc, value);
    if (scalar)
        pb_scalar_copy(m->results, scalar, methods);
    m->results += methods->size;
    pb_scalars_clear(&spare, 1, methods);
    return scalar;
}

static bool add_answer(printer *p, pb_value value, int width)
{
    pb_machine *m = p->m;
    pb_calculator *calc = &m->calc;
    if (!p->prints)
        return hold_answer(p, value, width);
    if (!m->printout)
        return !m->results || hand_over(m, value);
    pb_scalar_room word;
    pb_term term;
    bool ok = !pb_is_scalar(value)
                  ? pb_term_of(&term, calc, value)
                  : pb_formula_result(
                        &term, calc->formula,
                        calc->arithmetic->methods->fetch ? pb_scalar_of(&word, calc, value) : NULL,
                        calc->arithmetic, calc->heap.ctx);
    if (!ok || !pb_printout_add_answer(m->printout, term, width, calc->heap.ctx))
        return false;
    m->printout->answers.items[m->printout->answers.count - 1].origin = p->origin;
    return true;
}

static bool add_held_answer(printer *p, const pb_object *list)
{
    p->origin = (uint32_t)pb_small_of(list->items[2]);
    return add_answer(p, list->items[0], (int)pb_small_of(list->items[1]));
}

static bool add_text(printer *p, const pb_object *text)
{
    p->m->calc.steps += text->count;
    for (size_t i = 0; i < text->count; i++) {
        if (pb_is_small(text->items[i]))
            add_byte(p, (char)pb_small_of(text->items[i]));
        else if (p->width)
            return PB_COMPLAIN(&p->m->calc, "a text with an answer in it cannot have a width; give "
                                            "the width to the answer itself");
        else if (!add_held_answer(p, pb_object_of(text->items[i])))
            return false;
    }
    return true;
}

/* A character of Unicode that is no control and no surrogate. */
static bool is_printable(int64_t code)
{
    return (code >= ' ' && code < 0x7F) || (code >= 0xA0 && code < 0xD800) ||
           (code >= 0xE000 && code <= 0x10FFFF);
}

/* A word whose items were changed may hold anything. */
static bool has_only_letters(const pb_object *word)
{
    for (size_t i = 0; i < word->count; i++)
        if (!pb_is_small(word->items[i]) || !is_printable(pb_small_of(word->items[i])))
            return false;
    return true;
}

static void add_word(printer *p, const pb_object *word)
{
    char bytes[4];
    p->m->calc.steps += word->count;
    for (size_t i = 0; i < word->count; i++)
        pb_text_append(p->bytes, bytes,
                       pb_encode_character(bytes, (uint32_t)pb_small_of(word->items[i])));
}

/* As a printout has it. */
static int signed_width(const printer *p, bool is_number)
{
    bool is_right = p->alignment == PB_ALIGN_BY_KIND ? is_number : p->alignment == PB_ALIGN_RIGHT;
    return is_right ? p->width : -p->width;
}

/* An unbounded `read` or a power may give a fraction where the text promised none. */
static bool add_number(printer *p, pb_value value, pb_kind kind)
{
    pb_calculator *calc = &p->m->calc;
    if (!pb_is_plain_number(value) && !pb_is_inexact(value))
        return pb_refuse_value(calc, value, "a number");
    if (kind == PB_KIND_INTEGER && pb_is_scalar(value) &&
        !pb_settle_scalar(&value, calc, value, false))
        return false;
    if (kind != PB_KIND_INTEGER || !pb_is_integer(value))
        return add_answer(p, value, signed_width(p, true));
    if (p->bytes && pb_is_small(value))
        pb_write_word(p->bytes, pb_small_of(value));
    if (!p->bytes || pb_is_small(value))
        return true;
    pb_form plain;
    fmpq_t number;
    pb_form_init(&plain);
    fmpq_init(number);
    pb_get_number(number, value);
    bool ok = pb_write_exact(p->bytes, number, &plain, calc->heap.ctx);
    fmpq_clear(number);
    pb_form_clear(&plain);
    return ok;
}

/* Of a number, a text or a word. */
static bool add_piece(printer *p, pb_value value, pb_kind kind)
{
    if (p->separate)
        add_byte(p, ' ');
    p->separate = true;
    size_t start = p->width ? p->bytes->length : 0, answers = p->held.count;
    bool is_text = pb_is_kind(value, PB_OBJECT_TEXT), is_word = pb_is_array(value);
    if (is_word)
        add_word(p, pb_object_of(value));
    else if (!(is_text ? add_text(p, pb_object_of(value)) : add_number(p, value, kind)))
        return false;
    p->m->calc.steps += (uint64_t)p->width;
    if (p->width && p->held.count == answers)
        pb_fill_field(p->bytes, start, signed_width(p, !is_text && !is_word));
    return true;
}

/* Bit d of `words` says that d indices lead to a word. */
static bool add_value(printer *p, pb_value value, pb_kind kind, uint32_t words)
{
    enum { PIECE_COST = 32 };
    p->m->calc.steps += PIECE_COST;
    if (!pb_is_array(value) ||
        (words & 1 && kind == PB_KIND_INTEGER && has_only_letters(pb_object_of(value))))
        return add_piece(p, value, kind);
    const pb_object *array = pb_object_of(value);
    for (size_t i = 0; i < array->count; i++)
        if (!add_value(p, array->items[i], pb_item_kind(&p->m->program->kinds, kind, i),
                       words >> 1))
            return false;
    return pb_machine_spend(p->m);
}

/* Outside a text, a word is the list of its codes. */
static uint32_t words_in(const pb_machine *m, const pb_instruction *in, size_t position)
{
    pb_register reg = pb_list_items(m->program, in->list)[position];
    if (reg < 0 || in->operation == PB_OP_PRINT)
        return 0;
    const pb_register_info *info = &m->program->registers.items[reg];
    return info->words & ~info->other_arrays;
}

static bool set_field(printer *p, const pb_instruction *in)
{
    pb_machine *m = p->m;
    int64_t width;
    if (!pb_small_integer(&width, &m->calc, m->registers[in->x], "a field's width"))
        return false;
    if (width < 0 || width > PB_MAX_FIELD_WIDTH)
        return PB_COMPLAIN(&m->calc, "a field's width must be in 0..%d, not %s", PB_MAX_FIELD_WIDTH,
                           pb_show(pb_small(width)).text);
    p->width = (int)width;
    p->alignment = (pb_alignment)pb_small_of(m->registers[in->y]);
    return true;
}

static bool make_text(const printer *p, const pb_text *bytes, const pb_instruction *in)
{
    pb_machine *m = p->m;
    size_t length = bytes->length, answers = p->held.count;
    if (length + answers > PB_MAX_CELLS)
        return PB_COMPLAIN_SIZE(&m->calc, "this text passes the limit of %d bytes", PB_MAX_CELLS);
    pb_object *text = pb_new_object(&m->calc.heap, PB_OBJECT_TEXT, length + answers);
    if (!text)
        return false;
    for (size_t at = 0, answer = 0; at < length || answer < answers;)
        pb_append_item(text, answer == answers || p->held.items[answer].offset > at
                                 ? pb_small((unsigned char)bytes->bytes[at++])
                                 : p->held.items[answer++].list);
    m->calc.steps += 2 * length;
    pb_set_register(m, in->out, pb_object_value(text));
    return true;
}

bool pb_execute_text(pb_machine *m, const pb_instruction *in)
{
    pb_context *ctx = m->calc.heap.ctx;
    pb_text bytes = pb_text_empty(ctx);
    printer p = {m, &bytes, .prints = in->operation == PB_OP_PRINT};
    if (p.prints)
        p.bytes = m->printout ? &m->printout->text : NULL;
    const pb_kind *kinds = m->program->printed_kinds.items + in->detail;
    bool ok = p.prints || !in->x || set_field(&p, in);
    for (size_t i = 0; ok && i < pb_operand_count(m, in); i++) {
        p.separate &= p.prints;
        p.origin = (uint32_t)in->detail + (uint32_t)i;
        ok = add_value(&p, pb_operand(m, in, i), kinds[i], words_in(m, in, i));
    }
    if (p.prints)
        add_byte(&p, '\n');
    ok = ok && !(p.bytes && p.bytes->failed) && (p.prints || make_text(&p, &bytes, in));
    if (!p.prints) {
        pb_text_clear(&bytes);
        pb_free(p.held.items, ctx);
    }
    return ok;
}
