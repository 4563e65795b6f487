/* What the files that write machine code share. */
#ifndef PB_MODEL_TRANSLATOR_H
#define PB_MODEL_TRANSLATOR_H

#include "model/native/assembler.h"
#include "model/run/machine.h"
#include "number/arithmetic/word_residues.h"

/* A set of forms of value. Each of the last two takes in the forms that have its tag bits. */
typedef uint8_t pb_forms;
enum {
    PB_SEEN_SMALL = 1,
    PB_SEEN_WORD = 2, /* that is defined */
    PB_SEEN_SCALAR = 4,
    PB_SEEN_ARRAY = 8,
    PB_SEEN_IMMEDIATE = 16 | PB_SEEN_WORD,
    PB_SEEN_OBJECT = 32 | PB_SEEN_SCALAR | PB_SEEN_ARRAY,
    PB_SEEN_ANY = PB_SEEN_SMALL | PB_SEEN_IMMEDIATE | PB_SEEN_OBJECT,
    PB_SEEN_NUMBER = PB_SEEN_SMALL | PB_SEEN_WORD | PB_SEEN_SCALAR,
};

static inline pb_forms pb_forms_of(pb_value value)
{
    if (pb_is_small(value))
        return PB_SEEN_SMALL;
    if (!pb_is_object(value))
        return pb_is_word(value) && pb_word_of(value) < PB_UNDEFINED_WORD ? PB_SEEN_WORD
                                                                          : PB_SEEN_IMMEDIATE;
    return pb_is_array(value)    ? PB_SEEN_ARRAY
           : pb_is_scalar(value) ? PB_SEEN_SCALAR
                                 : PB_SEEN_OBJECT;
}

typedef enum {
    PB_IN_WORDS,
    PB_IN_DOUBLE_WORDS,
    PB_IN_OTHERS,
    PB_SORTS_OF_ARITHMETIC
} pb_scalar_sort;

/* The code starts with this function. It goes on at `entry`, where `steps` are
 * the machine's less the number of that instruction, and ends by setting the machine's `next`. */
typedef void pb_native_entry(pb_machine *m, const void *entry, uint64_t steps, uint64_t modulus,
                             uint64_t reciprocal);
enum { PB_ENTRY_OFFSET = 16 }; /* a sanitizer reads the bytes before a function */

/* `forms` are by register. Sets `entries`, by instruction, to where its code starts, or to 0 if it
 * always needs the interpreter. */
bool pb_translate(pb_assembler *a, uint32_t *entries, const pb_program *program,
                  const pb_forms *forms, pb_scalar_sort sort);

/* These keep their values through the code. */
#define PB_REGISTERS PB_RBX
#define PB_MACHINE PB_RBP
#define PB_WORD_MASK PB_R12
#define PB_MODULUS PB_R13
#define PB_RECIPROCAL PB_R14
#define PB_STEPS PB_R15

typedef struct {
    pb_assembler *a;
    const pb_program *program;
    const pb_forms *forms;
    pb_scalar_sort sort;
    uint32_t at;               /* the instruction being translated */
    pb_x86_label exit;         /* which hands it to the interpreter */
    PB_VECTOR(uint32_t) calls; /* the instructions that are */
} pb_translator;

static inline pb_x86_operand pb_slot(pb_register reg)
{
    return pb_x86_at(PB_REGISTERS, (int64_t)sizeof(pb_value) * reg);
}

/* Of the object whose value is in that register. */
#define PB_FIELD(reg, field) pb_x86_at(reg, (int64_t)offsetof(pb_object, field) - 1)
#define PB_IN_MACHINE(field) pb_x86_at(PB_MACHINE, (int64_t)offsetof(pb_machine, field))

/* values.c. All but the first two may change rdx and rsi. */
pb_forms pb_forms_in(const pb_translator *t, pb_register reg);
void pb_emit_need_small(pb_translator *t, pb_register reg, pb_x86_label otherwise);

/* Exits unless the value, of the `known` forms, has a `wanted` one. */
void pb_emit_need(pb_translator *t, pb_x86_register value, pb_forms known, pb_forms wanted);
void pb_emit_retain(pb_translator *t, pb_forms known); /* of rax */

/* Stores rax, and lets go of the old value. This ends an instruction: it may call C. */
void pb_emit_replace(pb_translator *t, pb_x86_operand place, pb_forms old);

/* The same into a register, unless the value has a form that is new there. */
void pb_emit_result(pb_translator *t, pb_register out, pb_forms known, bool retains);
void pb_emit_call(pb_translator *t, uintptr_t function);

/* Goes to an instruction, counting the steps so far. It keeps the flags. */
void pb_emit_go_to(pb_translator *t, pb_x86_condition condition, uint32_t target);

/* Exits once the steps have reached this field of the machine. */
void pb_emit_exit_if_due(pb_translator *t, pb_x86_operand deadline);

/* Each returns false, having added nothing, if it has no code for the instruction. */
bool pb_translate_arithmetic(pb_translator *t, const pb_instruction *in);
bool pb_translate_call(pb_translator *t, const pb_instruction *in);
bool pb_translate_access(pb_translator *t, const pb_instruction *in);

#endif
