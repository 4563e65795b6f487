/* Code for arithmetic: on small integers as in values/small.h, on residues as in
 * number/arithmetic/word_residues.h, and otherwise by a call of a shortcut. */
#include "model/native/translator.h"
#include "model/run/shortcuts.h"

static pb_x86_operand rax(void)
{
    return pb_x86_in(PB_RAX);
}

static pb_x86_operand rcx(void)
{
    return pb_x86_in(PB_RCX);
}

static pb_x86_operand rdx(void)
{
    return pb_x86_in(PB_RDX);
}

/* A negative divisor is left to the interpreter. */
static void divide(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    bool wants_quotient = in->operation == PB_OP_FLOOR_DIVIDE;
    pb_value constant = in->y < 0 ? t->program->constants.items[-in->y - 1] : 0;
    if (constant > 0 && constant <= INT32_MAX && !(constant & (constant - 1))) {
        if (wants_quotient)
            pb_x86_one(a, PB_X86_SAR_BY, rax(), __builtin_ctzll((uint64_t)constant) - 1);
        pb_x86_one(a, PB_X86_AND_WITH, rax(), wants_quotient ? ~1 : (int32_t)constant - 1);
        return;
    }
    pb_x86_one(a, PB_X86_CMP_WITH, pb_slot(in->y), 0);
    pb_x86_jump(a, PB_X86_NOT_GREATER, otherwise);
    pb_x86_two(a, PB_X86_LOAD, PB_RDX, rax());
    pb_x86_one(a, PB_X86_SAR_BY, rdx(), 63);
    pb_x86_one(a, PB_X86_IDIV, pb_slot(in->y), 0);
    /* That rounds towards 0. rcx becomes -1 where the floor lies below. */
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, rdx());
    pb_x86_one(a, PB_X86_SAR_BY, rcx(), 63);
    if (wants_quotient) {
        pb_x86_two(a, PB_X86_ADD, PB_RAX, rcx());
        pb_x86_two(a, PB_X86_ADD, PB_RAX, rax());
    } else {
        pb_x86_two(a, PB_X86_AND, PB_RCX, pb_slot(in->y));
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, rdx());
        pb_x86_two(a, PB_X86_ADD, PB_RAX, rcx());
    }
}

static void shift(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, pb_slot(in->y));
    pb_x86_one(a, PB_X86_CMP_WITH, rcx(), (int32_t)pb_small(62));
    pb_x86_jump(a, PB_X86_NOT_BELOW, otherwise);
    pb_x86_one(a, PB_X86_SAR_BY, rcx(), 1);
    if (in->operation == PB_OP_SHIFT_RIGHT) {
        pb_x86_one(a, PB_X86_SAR_BY_CL, rax(), 0);
        pb_x86_one(a, PB_X86_AND_WITH, rax(), ~1);
        return;
    }
    pb_x86_one(a, PB_X86_SHL_BY_CL, rax(), 0);
    pb_x86_two(a, PB_X86_LOAD, PB_RDX, rax());
    pb_x86_one(a, PB_X86_SAR_BY_CL, rdx(), 0);
    pb_x86_two(a, PB_X86_CMP, PB_RDX, pb_slot(in->x));
    pb_x86_jump(a, PB_X86_NOT_EQUAL, otherwise);
}

static bool has_small_code(pb_operation operation)
{
    return operation != PB_OP_DIVIDE && operation != PB_OP_POWER && operation != PB_OP_GCD &&
           operation != PB_OP_BINOM && operation != PB_OP_FACTORIAL && operation <= PB_OP_ABS;
}

/* From x in rax to the result there. */
static void calculate_small(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    static const unsigned opcodes[] = {
        [PB_OP_ADD] = PB_X86_ADD,     [PB_OP_SUBTRACT] = PB_X86_SUB, [PB_OP_MULTIPLY] = PB_X86_IMUL,
        [PB_OP_BIT_AND] = PB_X86_AND, [PB_OP_BIT_OR] = PB_X86_OR,    [PB_OP_BIT_XOR] = PB_X86_XOR};
    pb_assembler *a = t->a;
    switch (in->operation) {
    case PB_OP_FLOOR_DIVIDE:
    case PB_OP_REMAINDER:
        divide(t, in, otherwise);
        break;
    case PB_OP_SHIFT_LEFT:
    case PB_OP_SHIFT_RIGHT:
        shift(t, in, otherwise);
        break;
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        pb_x86_two(a, PB_X86_CMP, PB_RAX, pb_slot(in->y));
        pb_x86_two(a, PB_X86_CMOV + (in->operation == PB_OP_MINIMUM ? PB_X86_GREATER : PB_X86_LESS),
                   PB_RAX, pb_slot(in->y));
        break;
    case PB_OP_POPCOUNT:
        pb_x86_one(a, PB_X86_CMP_WITH, rax(), 0);
        pb_x86_jump(a, PB_X86_LESS, otherwise);
        pb_x86_two(a, PB_X86_POPCNT, PB_RAX, rax());
        pb_x86_two(a, PB_X86_ADD, PB_RAX, rax());
        break;
    case PB_OP_NEGATE:
    case PB_OP_ABS:
        pb_x86_one(a, PB_X86_NEG, rax(), 0);
        pb_x86_jump(a, PB_X86_OVERFLOW, otherwise);
        if (in->operation == PB_OP_ABS)
            pb_x86_two(a, PB_X86_CMOV + PB_X86_LESS, PB_RAX, pb_slot(in->x));
        break;
    default:
        if (in->operation == PB_OP_MULTIPLY)
            pb_x86_one(a, PB_X86_SAR_BY, rax(), 1);
        pb_x86_two(a, opcodes[in->operation], PB_RAX, pb_slot(in->y));
        if (in->operation <= PB_OP_MULTIPLY)
            pb_x86_jump(a, PB_X86_OVERFLOW, otherwise);
    }
}

/* Of a small integer that is less than the modulus from 0. */
static void reduce_small(pb_translator *t, pb_x86_register into, pb_register reg,
                         pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    pb_x86_label negative = pb_x86_new_label(a);
    pb_x86_two(a, PB_X86_LOAD, into, pb_slot(reg));
    pb_x86_one(a, PB_X86_SAR_BY, pb_x86_in(into), 1);
    pb_x86_two(a, PB_X86_CMP, into, pb_x86_in(PB_MODULUS));
    pb_x86_jump(a, PB_X86_NOT_BELOW, negative);
    pb_x86_label resume = pb_x86_begin_aside(a, negative);
    pb_x86_two(a, PB_X86_ADD, into, pb_x86_in(PB_MODULUS));
    pb_x86_jump(a, PB_X86_NOT_BELOW, otherwise);
    pb_x86_end_aside(a, resume);
}

static void load_residue(pb_translator *t, pb_x86_register into, pb_register reg,
                         pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    pb_forms forms = pb_forms_in(t, reg);
    if (forms == PB_SEEN_SMALL) {
        reduce_small(t, into, reg, otherwise);
        return;
    }
    pb_x86_label small = pb_x86_new_label(a);
    pb_x86_two(a, PB_X86_LOAD, into, pb_slot(reg));
    if (forms & PB_SEEN_SMALL) {
        pb_x86_one(a, PB_X86_TEST8, pb_x86_in(into), 1);
        pb_x86_jump(a, PB_X86_EQUAL, small);
    }
    pb_x86_one(a, PB_X86_SAR_BY, pb_x86_in(into), 3);
    if (forms & PB_SEEN_SMALL) {
        pb_x86_label resume = pb_x86_begin_aside(a, small);
        reduce_small(t, into, reg, otherwise);
        pb_x86_end_aside(a, resume);
    }
}

/* Into rcx, of a small integer that the arithmetic's table has. */
static void load_inverse(pb_translator *t, pb_register reg, pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    pb_emit_need_small(t, reg, otherwise);
    pb_x86_two(a, PB_X86_LOAD, PB_RDX, PB_IN_MACHINE(calc.arithmetic));
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, pb_slot(reg));
    pb_x86_one(a, PB_X86_SAR_BY, rcx(), 1);
    pb_x86_two(a, PB_X86_CMP, PB_RCX, pb_x86_at(PB_RDX, offsetof(pb_arithmetic, inverses.count)));
    pb_x86_jump(a, PB_X86_NOT_BELOW, otherwise);
    pb_x86_one(a, PB_X86_SHL_BY, rcx(), 2);
    pb_x86_two(a, PB_X86_ADD, PB_RCX, pb_x86_at(PB_RDX, offsetof(pb_arithmetic, inverses.values)));
    pb_x86_two(a, PB_X86_LOAD32, PB_RCX, pb_x86_at(PB_RCX, 0));
    pb_x86_one(a, PB_X86_CMP_WITH, rcx(), 0);
    pb_x86_jump(a, PB_X86_EQUAL, otherwise);
}

static void calculate_residues(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    pb_assembler *a = t->a;
    load_residue(t, PB_RAX, in->x, otherwise);
    if (in->operation == PB_OP_DIVIDE)
        load_inverse(t, in->y, otherwise);
    else
        load_residue(t, PB_RCX, in->y, otherwise);
    if (in->operation >= PB_OP_MULTIPLY) {
        pb_x86_two(a, PB_X86_IMUL, PB_RCX, rax());
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, pb_x86_in(PB_RECIPROCAL));
        pb_x86_one(a, PB_X86_MUL, rcx(), 0);
        pb_x86_two(a, PB_X86_IMUL, PB_RDX, pb_x86_in(PB_MODULUS));
        pb_x86_two(a, PB_X86_LOAD, PB_RAX, rcx());
        pb_x86_two(a, PB_X86_SUB, PB_RAX, rdx());
    } else if (in->operation == PB_OP_SUBTRACT) {
        pb_x86_two(a, PB_X86_ADD, PB_RAX, pb_x86_in(PB_MODULUS));
        pb_x86_two(a, PB_X86_SUB, PB_RAX, rcx());
    } else {
        pb_x86_two(a, PB_X86_ADD, PB_RAX, rcx());
    }
    pb_x86_two(a, PB_X86_LOAD, PB_RCX, rax());
    pb_x86_two(a, PB_X86_SUB, PB_RCX, pb_x86_in(PB_MODULUS));
    pb_x86_two(a, PB_X86_CMOV + PB_X86_NOT_BELOW, PB_RAX, rcx());
    pb_x86_one(a, PB_X86_SHL_BY, rax(), 3);
    pb_x86_one(a, PB_X86_ADD_TO, rax(), (int32_t)pb_word_value(0));
    pb_emit_result(t, in->out, PB_SEEN_WORD, false);
}

static void call_shortcut(pb_translator *t, const pb_instruction *in, pb_x86_operand first,
                          uintptr_t shortcut)
{
    pb_x86_two(t->a, PB_X86_LEA, PB_RDI, first);
    pb_x86_two(t->a, PB_X86_LOAD, PB_RSI, pb_slot(in->x));
    pb_x86_two(t->a, PB_X86_LOAD, PB_RDX, pb_slot(in->y));
    pb_x86_one(t->a, PB_X86_SET32_TO, rcx(), in->demand);
    pb_x86_two(t->a, PB_X86_LEA, PB_R8, pb_slot(in->out));
    pb_emit_call(t, shortcut);
}

static void call_for_word(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    call_shortcut(t, in, PB_IN_MACHINE(calc), (uintptr_t)pb_word_shortcut_for(in->operation));
    pb_x86_one(t->a, PB_X86_CMP_WITH, rax(), (int32_t)PB_UNSET);
    pb_x86_jump(t->a, PB_X86_EQUAL, otherwise);
    pb_emit_result(t, in->out, PB_SEEN_WORD, false);
}

static void call_for_double_word(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    call_shortcut(t, in, pb_x86_at(PB_MACHINE, 0),
                  (uintptr_t)pb_double_word_shortcut_for(in->operation));
    pb_x86_one(t->a, PB_X86_TEST8, rax(), 1);
    pb_x86_jump(t->a, PB_X86_EQUAL, otherwise);
}

static void try_small(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise)
{
    pb_emit_need_small(t, in->x, otherwise);
    if (!pb_is_unary(in->operation))
        pb_emit_need_small(t, in->y, otherwise);
    pb_x86_two(t->a, PB_X86_LOAD, PB_RAX, pb_slot(in->x));
    calculate_small(t, in, otherwise);
    pb_emit_result(t, in->out, PB_SEEN_SMALL, false);
}

/* One way to carry out an instruction, which may pass it on to the next. */
typedef void attempt(pb_translator *t, const pb_instruction *in, pb_x86_label otherwise);

static size_t list_attempts(attempt *attempts[3], const pb_translator *t, const pb_instruction *in)
{
    pb_forms x = pb_forms_in(t, in->x), y = pb_is_unary(in->operation) ? x : pb_forms_in(t, in->y);
    pb_forms scalars = in->demand == PB_DEMAND_EXACT ? 0 : t->forms[in->out];
    bool in_words =
        t->sort == PB_IN_WORDS && scalars & PB_SEEN_WORD && pb_word_shortcut_for(in->operation);
    bool in_double_words = t->sort == PB_IN_DOUBLE_WORDS && scalars & PB_SEEN_SCALAR &&
                           pb_double_word_shortcut_for(in->operation);
    bool divides_in_line =
        in->operation == PB_OP_DIVIDE && in->demand > PB_DEMAND_ORDER && y & PB_SEEN_SMALL;
    bool in_line = in_words && (in->operation <= PB_OP_MULTIPLY || divides_in_line) &&
                   !((x | y) & ~(PB_SEEN_SMALL | PB_SEEN_WORD));
    /* Where a scalar will do for a small result, one form of result keeps later tests predictable.
     */
    bool residues_first = in_line && in->demand == PB_DEMAND_NOTHING;
    size_t count = 0;
    if (!x || !y)
        return 0;
    if (residues_first)
        attempts[count++] = calculate_residues;
    if (in_double_words)
        attempts[count++] = call_for_double_word;
    if (has_small_code(in->operation) && x & y & PB_SEEN_SMALL)
        attempts[count++] = try_small;
    if (in_line && !residues_first)
        attempts[count++] = calculate_residues;
    if (in_words)
        attempts[count++] = call_for_word;
    return count;
}

/* The first is in line, and the others aside. */
static void make_attempts(pb_translator *t, const pb_instruction *in, attempt *const *attempts,
                          size_t count)
{
    pb_x86_label otherwise = count > 1 ? pb_x86_new_label(t->a) : t->exit;
    attempts[0](t, in, otherwise);
    if (count > 1) {
        pb_x86_label resume = pb_x86_begin_aside(t->a, otherwise);
        make_attempts(t, in, attempts + 1, count - 1);
        pb_x86_end_aside(t->a, resume);
    }
}

bool pb_translate_arithmetic(pb_translator *t, const pb_instruction *in)
{
    attempt *attempts[3];
    size_t count = list_attempts(attempts, t, in);
    if (count)
        make_attempts(t, in, attempts, count);
    return count;
}
