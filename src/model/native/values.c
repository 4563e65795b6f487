/* Code that tests, counts and stores values, as values/value.h lays them out. */
#include "model/native/translator.h"

pb_forms pb_forms_in(const pb_translator *t, pb_register reg)
{
    return reg > 0 ? t->forms[reg]
                   : pb_forms_of(reg ? t->program->constants.items[-reg - 1] : PB_UNSET);
}

void pb_emit_need_small(pb_translator *t, pb_register reg, pb_x86_label otherwise)
{
    if (pb_forms_in(t, reg) == PB_SEEN_SMALL)
        return;
    pb_x86_one(t->a, PB_X86_TEST8, pb_slot(reg), 1);
    pb_x86_jump(t->a, PB_X86_NOT_EQUAL, otherwise);
}

/* Sets the zero flag if it is one. */
static void test_object(pb_translator *t, pb_x86_register value)
{
    pb_x86_two(t->a, PB_X86_LEA, PB_RDX, pb_x86_at(value, -1));
    pb_x86_one(t->a, PB_X86_TEST8, pb_x86_in(PB_RDX), 7);
}

static void jump_unless_form(pb_translator *t, pb_x86_register value, pb_forms form,
                             pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    if (form == PB_SEEN_IMMEDIATE) {
        /* Of the odd tags, only an object's has neither of the next two bits. */
        pb_x86_one(a, PB_X86_TEST8, pb_x86_in(value), 1);
        pb_x86_jump(a, PB_X86_EQUAL, otherwise);
        pb_x86_one(a, PB_X86_TEST8, pb_x86_in(value), 6);
    } else if (form == PB_SEEN_SMALL) {
        pb_x86_one(a, PB_X86_TEST8, pb_x86_in(value), 1);
    } else if (form == PB_SEEN_WORD) {
        pb_x86_two(a, PB_X86_LEA, PB_RDX, pb_x86_at(value, -pb_word_value(0)));
        pb_x86_two(a, PB_X86_AND, PB_RDX, pb_x86_in(PB_WORD_MASK));
    } else {
        test_object(t, value);
    }
    pb_x86_jump(a, form == PB_SEEN_IMMEDIATE ? PB_X86_EQUAL : PB_X86_NOT_EQUAL, otherwise);
    if (form == PB_SEEN_ARRAY || form == PB_SEEN_SCALAR) {
        pb_x86_one(a, PB_X86_CMP8_WITH, PB_FIELD(value, kind),
                   form == PB_SEEN_ARRAY ? PB_OBJECT_ARRAY : PB_OBJECT_SCALAR);
        pb_x86_jump(a, PB_X86_NOT_EQUAL, otherwise);
    }
}

/* The likeliest form is tested in line, and the others aside. */
static void need_one_of(pb_translator *t, pb_x86_register value, pb_forms forms)
{
    static const pb_forms order[] = {PB_SEEN_IMMEDIATE, PB_SEEN_OBJECT, PB_SEEN_WORD,
                                     PB_SEEN_SCALAR,    PB_SEEN_ARRAY,  PB_SEEN_SMALL};
    const pb_forms *form = order;
    while ((forms & *form) != *form)
        form++;
    pb_x86_label otherwise = forms == *form ? t->exit : pb_x86_new_label(t->a);
    jump_unless_form(t, value, *form, otherwise);
    if (forms != *form) {
        pb_x86_label resume = pb_x86_begin_aside(t->a, otherwise);
        need_one_of(t, value, forms & ~*form);
        pb_x86_end_aside(t->a, resume);
    }
}

void pb_emit_need(pb_translator *t, pb_x86_register value, pb_forms known, pb_forms wanted)
{
    if (!(known & wanted))
        pb_x86_jump(t->a, PB_X86_ALWAYS, t->exit);
    else if (known & ~wanted)
        need_one_of(t, value, known & wanted);
}

/* A frozen object's count stays 0. */
void pb_emit_retain(pb_translator *t, pb_forms known)
{
    if (!(known & PB_SEEN_OBJECT))
        return;
    pb_x86_label done = pb_x86_new_label(t->a);
    if (known & ~PB_SEEN_OBJECT) {
        test_object(t, PB_RAX);
        pb_x86_jump(t->a, PB_X86_NOT_EQUAL, done);
    }
    pb_x86_one(t->a, PB_X86_CMP32_WITH, PB_FIELD(PB_RAX, references), 1);
    pb_x86_one(t->a, PB_X86_SBB32_FROM, PB_FIELD(PB_RAX, references), -1);
    pb_x86_bind(t->a, done);
}

/* Of the object whose value is in rsi. A pooled scalar holds nothing, and only goes back to its
 * list. */
static void destroy(pb_translator *t, pb_x86_label done)
{
    pb_assembler *a = t->a;
    pb_x86_operand list = PB_IN_MACHINE(calc.heap.free_objects[PB_SCALAR_CLASS]);
    pb_x86_two(a, PB_X86_LEA, PB_RSI, pb_x86_at(PB_RSI, -1));
    if (t->sort == PB_IN_DOUBLE_WORDS) {
        pb_x86_label other = pb_x86_new_label(a);
        pb_x86_one(a, PB_X86_CMP8_WITH, pb_x86_at(PB_RSI, offsetof(pb_object, size_class)),
                   PB_SCALAR_CLASS);
        pb_x86_jump(a, PB_X86_NOT_EQUAL, other);
        pb_x86_two(a, PB_X86_LOAD, PB_RDX, list);
        pb_x86_two(a, PB_X86_STORE, PB_RDX, pb_x86_at(PB_RSI, offsetof(pb_object, next_free)));
        pb_x86_two(a, PB_X86_STORE, PB_RSI, list);
        pb_x86_jump(a, PB_X86_ALWAYS, done);
        pb_x86_bind(a, other);
    }
    pb_x86_two(a, PB_X86_LEA, PB_RDI, PB_IN_MACHINE(calc.heap));
    pb_emit_call(t, (uintptr_t)pb_destroy_object);
}

/* Of the object whose value is in rsi. */
static void release(pb_translator *t)
{
    pb_assembler *a = t->a;
    pb_x86_label last = pb_x86_new_label(a), done = pb_x86_new_label(a);
    pb_x86_one(a, PB_X86_CMP32_WITH, PB_FIELD(PB_RSI, references), 1);
    pb_x86_jump(a, PB_X86_EQUAL, last);
    pb_x86_jump(a, PB_X86_BELOW, done);
    pb_x86_one(a, PB_X86_ADD32_TO, PB_FIELD(PB_RSI, references), -1);
    pb_x86_label resume = pb_x86_begin_aside(a, last);
    destroy(t, done);
    pb_x86_end_aside(a, resume);
    pb_x86_bind(a, done);
}

void pb_emit_replace(pb_translator *t, pb_x86_operand place, pb_forms old)
{
    pb_assembler *a = t->a;
    if (old & PB_SEEN_OBJECT)
        pb_x86_two(a, PB_X86_LOAD, PB_RSI, place);
    pb_x86_two(a, PB_X86_STORE, PB_RAX, place);
    if (!(old & PB_SEEN_OBJECT))
        return;
    pb_x86_label other = pb_x86_new_label(a);
    test_object(t, PB_RSI);
    if (old & PB_SEEN_SMALL && t->sort != PB_IN_DOUBLE_WORDS) {
        pb_x86_jump(a, PB_X86_EQUAL, other);
        pb_x86_label resume = pb_x86_begin_aside(a, other);
        release(t);
        pb_x86_end_aside(a, resume);
    } else {
        pb_x86_jump(a, PB_X86_NOT_EQUAL, other);
        release(t);
        pb_x86_bind(a, other);
    }
}

void pb_emit_result(pb_translator *t, pb_register out, pb_forms known, bool retains)
{
    pb_emit_need(t, PB_RAX, known, t->forms[out]);
    if (retains)
        pb_emit_retain(t, known & t->forms[out]);
    pb_emit_replace(t, pb_slot(out), t->forms[out]);
}

void pb_emit_call(pb_translator *t, uintptr_t function)
{
    pb_x86_set(t->a, PB_RAX, function);
    pb_x86_one(t->a, PB_X86_CALL_THROUGH, pb_x86_in(PB_RAX), 0);
}
