/* Code that reads and changes the items of arrays. The array is in rdi. */
#include "model/native/translator.h"
#include "model/run/shortcuts.h"

static const pb_x86_operand ITEM = {true, PB_RDI, PB_RCX, offsetof(pb_object, items) - 1};

static void load_array(pb_translator *t, pb_x86_operand from, pb_forms known, bool changes)
{
    pb_x86_two(t->a, PB_X86_LOAD, PB_RDI, from);
    pb_emit_need(t, PB_RDI, known, PB_SEEN_ARRAY);
    if (changes) {
        pb_x86_one(t->a, PB_X86_CMP32_WITH, PB_FIELD(PB_RDI, references), 1);
        pb_x86_jump(t->a, PB_X86_NOT_EQUAL, t->exit);
    }
}

static void find_offset(pb_translator *t, pb_register index)
{
    pb_assembler *a = t->a;
    pb_emit_need_small(t, index, t->exit);
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, pb_slot(index));
    pb_x86_one(a, PB_X86_SAR_BY, pb_x86_in(PB_RCX), 1);
    pb_x86_two(a, PB_X86_SUB, PB_RCX, PB_FIELD(PB_RDI, low));
    pb_x86_two(a, PB_X86_LOAD32, PB_RDX, PB_FIELD(PB_RDI, count));
    pb_x86_two(a, PB_X86_CMP, PB_RCX, pb_x86_in(PB_RDX));
    pb_x86_jump(a, PB_X86_NOT_BELOW, t->exit);
}

/* Afterwards the element is at ITEM. */
static void find_element(pb_translator *t, const pb_instruction *in, pb_register array,
                         bool changes)
{
    load_array(t, pb_slot(array), pb_forms_in(t, array), changes);
    find_offset(t, in->y);
    for (size_t i = 0; i < pb_list_count(t->program, in->list); i++) {
        load_array(t, ITEM, PB_SEEN_ANY, changes);
        find_offset(t, pb_list_items(t->program, in->list)[i]);
    }
}

/* Puts the number x in rax, as a reference for the array to hold. Nothing can exit after this. */
static void admit_number(pb_translator *t, pb_register x)
{
    pb_assembler *a = t->a;
    pb_forms forms = pb_forms_in(t, x);
    pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_slot(x));
    pb_emit_need(t, PB_RAX, forms, PB_SEEN_NUMBER);
    if (forms == PB_SEEN_SMALL)
        return;
    pb_x86_label done = pb_x86_new_label(a);
    if (forms & PB_SEEN_SMALL) {
        pb_x86_one(a, PB_X86_TEST8, pb_x86_in(PB_RAX), 1);
        pb_x86_jump(a, PB_X86_EQUAL, done);
    }
    pb_x86_one(a, PB_X86_SET8_TO, PB_FIELD(PB_RDI, holds_objects), true);
    pb_emit_retain(t, forms & PB_SEEN_NUMBER & ~PB_SEEN_SMALL);
    pb_x86_bind(a, done);
}

static void append(pb_translator *t, const pb_instruction *in)
{
    pb_assembler *a = t->a;
    load_array(t, pb_slot(in->out), pb_forms_in(t, in->out), true);
    pb_x86_two(a, PB_X86_LOAD32, PB_RCX, PB_FIELD(PB_RDI, count));
    pb_x86_two(a, PB_X86_CMP32, PB_RCX, PB_FIELD(PB_RDI, capacity));
    pb_x86_jump(a, PB_X86_EQUAL, t->exit);
    admit_number(t, in->x);
    pb_x86_two(a, PB_X86_STORE, PB_RAX, ITEM);
    pb_x86_one(a, PB_X86_ADD32_TO, PB_FIELD(PB_RDI, count), 1);
}

static void measure(pb_translator *t, const pb_instruction *in)
{
    if (in->y)
        find_element(t, in, in->x, false);
    load_array(t, in->y ? ITEM : pb_slot(in->x), in->y ? PB_SEEN_ANY : pb_forms_in(t, in->x),
               false);
    pb_x86_two(t->a, PB_X86_LOAD32, PB_RAX, PB_FIELD(PB_RDI, count));
    pb_x86_two(t->a, PB_X86_ADD, PB_RAX, pb_x86_in(PB_RAX));
    pb_emit_result(t, in->out, PB_SEEN_SMALL, false);
}

static void make_list(pb_translator *t, const pb_instruction *in)
{
    pb_assembler *a = t->a;
    pb_x86_two(a, PB_X86_LOAD, PB_RDI, pb_x86_in(PB_MACHINE));
    pb_x86_set(a, PB_RSI, (uintptr_t)in);
    pb_emit_call(t, (uintptr_t)pb_list_by_shortcut);
    pb_x86_one(a, PB_X86_CMP_WITH, pb_x86_in(PB_RAX), (int32_t)PB_UNSET);
    pb_x86_jump(a, PB_X86_EQUAL, t->exit);
    pb_x86_one(a, PB_X86_ADD_TO, pb_x86_in(PB_STEPS),
               (int32_t)pb_cost_of_list(pb_list_count(t->program, in->list)));
    pb_emit_replace(t, pb_slot(in->out), t->forms[in->out]);
}

bool pb_translate_access(pb_translator *t, const pb_instruction *in)
{
    pb_assembler *a = t->a;
    switch (in->operation) {
    case PB_OP_INDEX:
        find_element(t, in, in->x, false);
        break;
    case PB_OP_ITEM:
        pb_x86_two(a, PB_X86_LOAD, PB_RDI, pb_slot(in->x));
        pb_x86_two(a, PB_X86_LOAD, PB_RCX, pb_slot(in->y));
        pb_x86_one(a, PB_X86_SAR_BY, pb_x86_in(PB_RCX), 1);
        pb_x86_one(a, PB_X86_ADD_TO, pb_x86_in(PB_RCX), -1);
        break;
    case PB_OP_LIST:
        if (!(t->forms[in->out] & PB_SEEN_ARRAY))
            return false;
        make_list(t, in);
        return true;
    case PB_OP_LENGTH:
        measure(t, in);
        return true;
    case PB_OP_STORE:
        find_element(t, in, in->out, true);
        admit_number(t, in->x);
        pb_emit_replace(t, ITEM, PB_SEEN_ANY);
        return true;
    case PB_OP_APPEND:
        append(t, in);
        return true;
    default:
        return false;
    }
    pb_x86_two(a, PB_X86_LOAD, PB_RAX, ITEM);
    pb_emit_result(t, in->out, PB_SEEN_ANY, true);
    return true;
}
