/* Code for calls of routines, with the frames of run/control.c. The stack's top word is spare. */
#include "model/limits.h"
#include "model/native/translator.h"

#define SPARE pb_x86_at(PB_RSP, 0)

static bool fits(const pb_translator *t, pb_register from, pb_register to)
{
    return pb_forms_in(t, from) && !(pb_forms_in(t, from) & ~t->forms[to]);
}

/* Of the frame whose address is in rdi. */
static pb_x86_operand in_frame(size_t position)
{
    return pb_x86_at(PB_RDI, (int64_t)(sizeof(pb_value) * position));
}

/* From the count of saved values in rcx. */
static void find_frame(pb_assembler *a)
{
    pb_x86_two(a, PB_X86_LOAD, PB_RDI, PB_IN_MACHINE(saved.items));
    pb_x86_two(a, PB_X86_LEA, PB_RDI, (pb_x86_operand){true, PB_RDI, PB_RCX, 0});
}

/* Leaves in rdi the address just past the last call's place. */
static void find_calls_end(pb_assembler *a)
{
    pb_x86_two(a, PB_X86_LOAD, PB_RDI, PB_IN_MACHINE(calls.count));
    pb_x86_one(a, PB_X86_SHL_BY, pb_x86_in(PB_RDI), 2);
    pb_x86_two(a, PB_X86_ADD, PB_RDI, PB_IN_MACHINE(calls.items));
}

/* Letting go of an object may call C, which loses rdi. */
static void unload(pb_translator *t, pb_register reg, size_t position)
{
    pb_x86_two(t->a, PB_X86_LOAD, PB_RAX, in_frame(position));
    pb_emit_replace(t, pb_slot(reg), t->forms[reg]);
    if (t->forms[reg] & PB_SEEN_OBJECT) {
        pb_x86_two(t->a, PB_X86_LOAD, PB_RCX, PB_IN_MACHINE(saved.count));
        find_frame(t->a);
    }
}

static void open_frame(pb_translator *t, size_t room)
{
    pb_assembler *a = t->a;
    pb_x86_two(a, PB_X86_LOAD, PB_RAX, PB_IN_MACHINE(calls.count));
    pb_x86_two(a, PB_X86_CMP, PB_RAX, PB_IN_MACHINE(calls.capacity));
    pb_x86_jump(a, PB_X86_EQUAL, t->exit);
    pb_x86_one(a, PB_X86_CMP_WITH, pb_x86_in(PB_RAX), PB_MAX_CALL_DEPTH);
    pb_x86_jump(a, PB_X86_EQUAL, t->exit);
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, PB_IN_MACHINE(saved.count));
    pb_x86_two(a, PB_X86_LEA, PB_RAX, pb_x86_at(PB_RCX, (int64_t)room));
    pb_x86_two(a, PB_X86_CMP, PB_RAX, PB_IN_MACHINE(saved.capacity));
    pb_x86_jump(a, PB_X86_GREATER, t->exit);
    find_calls_end(a);
    pb_x86_one(a, PB_X86_SET32_TO, pb_x86_at(PB_RDI, 0), (int32_t)t->at);
    pb_x86_one(a, PB_X86_ADD_TO, PB_IN_MACHINE(calls.count), 1);
    find_frame(a);
}

static bool call(pb_translator *t, const pb_instruction *in)
{
    pb_assembler *a = t->a;
    const pb_routine *routine = &t->program->routines.items[in->detail];
    const pb_register *arguments = pb_list_items(t->program, in->list);
    const pb_register *waiting = pb_list_items(t->program, routine->saved);
    size_t parameters = pb_parameter_count(routine),
           size = pb_list_count(t->program, routine->saved);
    for (size_t i = 0; i < parameters; i++)
        if (!fits(t, arguments[i], routine->first + (pb_register)i))
            return false;
    pb_emit_exit_if_due(t, PB_IN_MACHINE(next_check));
    open_frame(t, size + parameters);
    for (size_t i = 0; i < parameters; i++) {
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_slot(arguments[i]));
        pb_emit_retain(t, pb_forms_in(t, arguments[i]));
        pb_x86_two(a, PB_X86_STORE, PB_RAX, in_frame(size + i));
    }
    for (size_t i = 0; i < size; i++) {
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_slot(waiting[i]));
        pb_x86_two(a, PB_X86_STORE, PB_RAX, in_frame(i));
        if (t->forms[waiting[i]] & PB_SEEN_OBJECT)
            pb_x86_one(a, PB_X86_SET_TO, pb_slot(waiting[i]), (int32_t)PB_UNSET);
    }
    for (size_t i = 0; i < parameters; i++)
        unload(t, routine->first + (pb_register)i, size + i);
    pb_x86_one(a, PB_X86_ADD_TO, PB_IN_MACHINE(saved.count), (int32_t)size);
    pb_x86_one(a, PB_X86_ADD_TO, pb_x86_in(PB_STEPS), (int32_t)(size + parameters));
    pb_emit_go_to(t, PB_X86_ALWAYS, routine->entry);
    return true;
}

static void close_frame(pb_translator *t, const pb_routine *routine)
{
    pb_assembler *a = t->a;
    size_t size = pb_list_count(t->program, routine->saved);
    pb_x86_one(a, PB_X86_ADD_TO, PB_IN_MACHINE(calls.count), -1);
    pb_x86_one(a, PB_X86_ADD_TO, PB_IN_MACHINE(saved.count), -(int32_t)size);
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, PB_IN_MACHINE(saved.count));
    find_frame(a);
    for (size_t i = 0; i < size; i++)
        unload(t, pb_list_items(t->program, routine->saved)[i], i);
    for (size_t i = 0; i < pb_list_count(t->program, routine->dropped); i++) {
        pb_register reg = pb_list_items(t->program, routine->dropped)[i];
        if (t->forms[reg] & PB_SEEN_OBJECT) {
            pb_x86_one(a, PB_X86_SET_TO, pb_x86_in(PB_RAX), (int32_t)PB_UNSET);
            pb_emit_replace(t, pb_slot(reg), t->forms[reg]);
        }
    }
}

/* A return has code of its own for each call that has had its result, up to a few of them. */
static void return_from(pb_translator *t, const pb_instruction *in)
{
    enum { MOST_CALLERS = 8 };
    pb_assembler *a = t->a;
    const pb_program *program = t->program;
    const pb_routine *routine = program->routines.items + program->routines.count - 1;
    while (routine->entry > t->at)
        routine--;
    find_calls_end(a);
    for (size_t i = 0, callers = 0; i < t->calls.count && callers < MOST_CALLERS; i++) {
        uint32_t at = t->calls.items[i];
        const pb_instruction *caller = &program->code.items[at];
        if (&program->routines.items[caller->detail] != routine || !fits(t, in->x, caller->out))
            continue;
        callers++;
        pb_x86_label other = pb_x86_new_label(a);
        pb_x86_one(a, PB_X86_CMP32_WITH_LONG, pb_x86_at(PB_RDI, -4), (int32_t)at);
        pb_x86_jump(a, PB_X86_NOT_EQUAL, other);
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_slot(in->x));
        pb_emit_retain(t, pb_forms_in(t, in->x));
        pb_x86_two(a, PB_X86_STORE, PB_RAX, SPARE);
        close_frame(t, routine);
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, SPARE);
        pb_emit_replace(t, pb_slot(caller->out), t->forms[caller->out]);
        pb_emit_go_to(t, PB_X86_ALWAYS, at + 1);
        pb_x86_bind(a, other);
    }
    pb_x86_jump(a, PB_X86_ALWAYS, t->exit);
}

bool pb_translate_call(pb_translator *t, const pb_instruction *in)
{
    if (in->operation == PB_OP_RETURN)
        return_from(t, in);
    return in->operation == PB_OP_RETURN || call(t, in);
}
