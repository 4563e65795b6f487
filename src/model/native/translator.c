/* The frame of the machine code, and its jumps. The steps so far are always PB_STEPS plus the
 * number of the current instruction, so only a jump has to count. */
#include "model/native/translator.h"

static const pb_x86_register KEPT[] = {PB_REGISTERS,  PB_MACHINE, PB_WORD_MASK, PB_MODULUS,
                                       PB_RECIPROCAL, PB_STEPS,   PB_RCX /* aligns the stack */};

static pb_x86_condition condition_of(int orders)
{
    static const pb_x86_condition conditions[PB_ANY_ORDER] = {
        [PB_LESS] = PB_X86_LESS,
        [PB_EQUAL] = PB_X86_EQUAL,
        [PB_GREATER] = PB_X86_GREATER,
        [PB_LESS | PB_EQUAL] = PB_X86_NOT_GREATER,
        [PB_LESS | PB_GREATER] = PB_X86_NOT_EQUAL,
        [PB_EQUAL | PB_GREATER] = PB_X86_NOT_LESS,
    };
    return conditions[orders];
}

void pb_emit_go_to(pb_translator *t, pb_x86_condition condition, uint32_t target)
{
    int64_t passed = (int64_t)t->at + 1 - target;
    pb_x86_two(t->a, PB_X86_LEA, PB_STEPS, pb_x86_at(PB_STEPS, passed));
    pb_x86_jump(t->a, condition, target);
    if (condition != PB_X86_ALWAYS)
        pb_x86_two(t->a, PB_X86_LEA, PB_STEPS, pb_x86_at(PB_STEPS, -passed));
}

void pb_emit_exit_if_due(pb_translator *t, pb_x86_operand deadline)
{
    pb_x86_two(t->a, PB_X86_LEA, PB_RAX, pb_x86_at(PB_STEPS, (int64_t)t->at + 1));
    pb_x86_two(t->a, PB_X86_CMP, PB_RAX, deadline);
    pb_x86_jump(t->a, PB_X86_NOT_BELOW, t->exit);
}

static void compare(pb_translator *t, pb_register x, pb_register y)
{
    pb_emit_need_small(t, x, t->exit);
    pb_emit_need_small(t, y, t->exit);
    pb_x86_two(t->a, PB_X86_LOAD, PB_RAX, pb_slot(x));
    pb_x86_two(t->a, PB_X86_CMP, PB_RAX, pb_slot(y));
}

static void count(pb_translator *t, const pb_instruction *in)
{
    pb_assembler *a = t->a;
    pb_emit_exit_if_due(t, PB_IN_MACHINE(next_check));
    if (in->operation == PB_OP_COUNT_UP) {
        compare(t, in->out, in->y);
        pb_x86_jump(a, PB_X86_NOT_LESS, t->at + 1);
    } else {
        pb_emit_need_small(t, in->out, t->exit);
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_slot(in->out));
    }
    bool rises = in->operation == PB_OP_COUNT_UP;
    pb_x86_one(a, PB_X86_ADD_TO, pb_x86_in(PB_RAX), (int32_t)pb_small(rises ? 1 : -1));
    pb_x86_two(a, PB_X86_STORE, PB_RAX, pb_slot(in->out));
    pb_emit_go_to(t, rises ? PB_X86_ALWAYS : PB_X86_GREATER, in->jump);
}

/* Only the process's own loops are watched for a cycle. */
static void loop(pb_translator *t, const pb_instruction *in)
{
    pb_emit_exit_if_due(t, PB_IN_MACHINE(next_check));
    if (in->place) {
        pb_emit_exit_if_due(t, PB_IN_MACHINE(watch.next));
        pb_x86_one(t->a, PB_X86_CMP_WITH, PB_IN_MACHINE(watch.loop), 0);
        pb_x86_jump(t->a, PB_X86_NOT_EQUAL, t->exit);
    }
    pb_emit_go_to(t, PB_X86_ALWAYS, in->jump);
}

static void need_number(pb_translator *t, pb_register x, pb_forms wanted)
{
    if (pb_forms_in(t, x) & ~wanted || !pb_forms_in(t, x))
        pb_x86_two(t->a, PB_X86_LOAD, PB_RAX, pb_slot(x));
    pb_emit_need(t, PB_RAX, pb_forms_in(t, x), wanted);
}

static bool translate(pb_translator *t, const pb_instruction *in)
{
    pb_assembler *a = t->a;
    switch (in->operation) {
    case PB_OP_NOTHING:
        return true;
    case PB_OP_MARK_ANSWER:
    case PB_OP_MOVE:
        if (in->operation == PB_OP_MARK_ANSWER)
            need_number(t, in->x, PB_SEEN_NUMBER);
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_slot(in->x));
        pb_emit_result(t, in->out, pb_forms_in(t, in->x), true);
        return true;
    case PB_OP_CHECK:
        if (pb_numbers_pass(t->program, in))
            need_number(t, in->x, in->detail == PB_CHECK_TURNS ? PB_SEEN_SMALL : PB_SEEN_NUMBER);
        return pb_numbers_pass(t->program, in);
    case PB_OP_COMPARE:
        compare(t, in->x, in->y);
        pb_x86_one(a, PB_X86_SET_IF + condition_of(in->detail), pb_x86_in(PB_RAX), 0);
        pb_x86_two(a, PB_X86_LOAD8, PB_RAX, pb_x86_in(PB_RAX));
        pb_x86_two(a, PB_X86_ADD, PB_RAX, pb_x86_in(PB_RAX));
        pb_emit_result(t, in->out, PB_SEEN_SMALL, false);
        return true;
    case PB_OP_CALL:
    case PB_OP_RETURN:
        return pb_translate_call(t, in);
    case PB_OP_JUMP:
        if (in->jump != t->at + 1)
            pb_emit_go_to(t, PB_X86_ALWAYS, in->jump);
        return true;
    case PB_OP_JUMP_IF:
    case PB_OP_JUMP_UNLESS:
        pb_emit_need_small(t, in->x, t->exit);
        pb_x86_one(a, PB_X86_CMP_WITH, pb_slot(in->x), 0);
        pb_emit_go_to(t, in->operation == PB_OP_JUMP_IF ? PB_X86_NOT_EQUAL : PB_X86_EQUAL,
                      in->jump);
        return true;
    case PB_OP_JUMP_COMPARE:
        compare(t, in->x, in->y);
        pb_emit_go_to(t, condition_of(in->detail), in->jump);
        return true;
    case PB_OP_COUNT_UP:
    case PB_OP_COUNT_DOWN:
        count(t, in);
        return true;
    case PB_OP_LOOP:
        loop(t, in);
        return true;
    default:
        return pb_opcodes[in->operation].family == PB_FAMILY_ARITHMETIC
                   ? pb_translate_arithmetic(t, in)
                   : pb_translate_access(t, in);
    }
}

static void enter(pb_assembler *a)
{
    while (a->code[0].count < PB_ENTRY_OFFSET && !pb_failed(a->ctx))
        pb_x86_return(a);
    for (size_t i = 0; i < PB_COUNT(KEPT); i++)
        pb_x86_one(a, PB_X86_PUSH, pb_x86_in(KEPT[i]), 0);
    pb_x86_two(a, PB_X86_LOAD, PB_MACHINE, pb_x86_in(PB_RDI));
    pb_x86_two(a, PB_X86_LOAD, PB_REGISTERS, PB_IN_MACHINE(registers));
    pb_x86_two(a, PB_X86_LOAD, PB_STEPS, pb_x86_in(PB_RDX));
    pb_x86_two(a, PB_X86_LOAD, PB_MODULUS, pb_x86_in(PB_RCX));
    pb_x86_two(a, PB_X86_LOAD, PB_RECIPROCAL, pb_x86_in(PB_R8));
    pb_x86_set(a, PB_WORD_MASK, (uint64_t)pb_word_value(PB_UNDEFINED_WORD) | 7);
    pb_x86_one(a, PB_X86_JUMP_THROUGH, pb_x86_in(PB_RSI), 0);
}

/* With the number of the next instruction in rax. */
static void leave(pb_assembler *a)
{
    pb_x86_two(a, PB_X86_STORE32, PB_RAX, PB_IN_MACHINE(next));
    pb_x86_two(a, PB_X86_ADD, PB_RAX, pb_x86_in(PB_STEPS));
    pb_x86_two(a, PB_X86_STORE, PB_RAX, PB_IN_MACHINE(calc.steps));
    for (size_t i = PB_COUNT(KEPT); i-- > 0;)
        pb_x86_pop(a, KEPT[i]);
    pb_x86_return(a);
}

bool pb_translate(pb_assembler *a, uint32_t *entries, const pb_program *program,
                  const pb_forms *forms, pb_scalar_sort sort)
{
    pb_translator t = {a, program, forms, .sort = sort};
    for (uint32_t at = 0; at < program->code.count; at++) {
        pb_x86_new_label(a);
        if (program->code.items[at].operation == PB_OP_CALL)
            (void)PB_PUSH(t.calls, at, a->ctx);
    }
    pb_x86_label way_out = pb_x86_new_label(a);
    enter(a);
    for (t.at = 0; t.at < program->code.count && !pb_failed(a->ctx); t.at++) {
        t.exit = pb_x86_new_label(a);
        pb_x86_bind(a, t.at);
        entries[t.at] = (uint32_t)a->code[0].count;
        if (!translate(&t, &program->code.items[t.at])) {
            entries[t.at] = 0;
            pb_x86_jump(a, PB_X86_ALWAYS, t.exit);
        }
        pb_x86_label resume = pb_x86_begin_aside(a, t.exit);
        pb_x86_one(a, PB_X86_SET32_TO, pb_x86_in(PB_RAX), (int32_t)t.at);
        pb_x86_jump(a, PB_X86_ALWAYS, way_out);
        pb_x86_end_aside(a, resume);
    }
    pb_x86_bind(a, way_out);
    leave(a);
    pb_free(t.calls.items, a->ctx);
    return !pb_failed(a->ctx);
}
