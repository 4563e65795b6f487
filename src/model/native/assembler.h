/* The little of x86-64 that native code needs. Once a failure is recorded, nothing is added. */
#ifndef PB_MODEL_ASSEMBLER_H
#define PB_MODEL_ASSEMBLER_H

#include "base/memory.h"

typedef enum {
    PB_RAX,
    PB_RCX,
    PB_RDX,
    PB_RBX,
    PB_RSP,
    PB_RBP,
    PB_RSI,
    PB_RDI,
    PB_R8,
    PB_R12 = 12,
    PB_R13,
    PB_R14,
    PB_R15,
} pb_x86_register;

/* A register, or the memory at base + 8 index + offset. PB_RSP is no index. */
typedef struct {
    bool is_memory;
    pb_x86_register base, index;
    int32_t offset;
} pb_x86_operand;

static inline pb_x86_operand pb_x86_in(pb_x86_register reg)
{
    return (pb_x86_operand){false, reg, PB_RSP, 0};
}

static inline pb_x86_operand pb_x86_at(pb_x86_register base, int64_t offset)
{
    return (pb_x86_operand){true, base, PB_RSP, (int32_t)offset};
}

/* An opcode's bytes, with these above them. */
enum {
    PB_X86_WIDE = 1 << 16, /* 64 bits, where the plain form has 32 */
    PB_X86_F3 = 1 << 17,   /* a prefix */
    PB_X86_BYTE = 1 << 18, /* an immediate of that size follows */
    PB_X86_LONG = 1 << 19,
    PB_X86_DIGIT = 1 << 20, /* times the opcode's extension, where it takes no register */
};

/* Of a register and an operand. The register gets the result, unless the name says otherwise. */
typedef enum {
    PB_X86_ADD = PB_X86_WIDE | 0x03,
    PB_X86_OR = PB_X86_WIDE | 0x0B,
    PB_X86_AND = PB_X86_WIDE | 0x23,
    PB_X86_SUB = PB_X86_WIDE | 0x2B,
    PB_X86_XOR = PB_X86_WIDE | 0x33,
    PB_X86_CMP = PB_X86_WIDE | 0x3B,
    PB_X86_STORE = PB_X86_WIDE | 0x89,
    PB_X86_STORE32 = 0x89,
    PB_X86_LOAD = PB_X86_WIDE | 0x8B,
    PB_X86_LOAD32 = 0x8B,
    PB_X86_LOAD8 = 0x0FB6,
    PB_X86_CMP32 = 0x3B,
    PB_X86_LEA = PB_X86_WIDE | 0x8D,
    PB_X86_IMUL = PB_X86_WIDE | 0x0FAF,
    PB_X86_POPCNT = PB_X86_F3 | PB_X86_WIDE | 0x0FB8,
    PB_X86_CMOV = PB_X86_WIDE | 0x0F40, /* plus a condition */
} pb_x86_binary;

/* Of an operand, and perhaps an immediate. */
typedef enum {
    PB_X86_ADD_TO = PB_X86_WIDE | PB_X86_LONG | 0x81,
    PB_X86_AND_WITH = PB_X86_ADD_TO + 4 * PB_X86_DIGIT,
    PB_X86_CMP_WITH = PB_X86_ADD_TO + 7 * PB_X86_DIGIT,
    PB_X86_ADD32_TO = PB_X86_BYTE | 0x83,
    PB_X86_SBB32_FROM = PB_X86_ADD32_TO + 3 * PB_X86_DIGIT,
    PB_X86_CMP32_WITH = PB_X86_ADD32_TO + 7 * PB_X86_DIGIT,
    PB_X86_CMP8_WITH = (PB_X86_BYTE | 0x80) + 7 * PB_X86_DIGIT,
    PB_X86_TEST8 = PB_X86_BYTE | 0xF6,
    PB_X86_SET8_TO = PB_X86_BYTE | 0xC6,
    PB_X86_SET32_TO = PB_X86_LONG | 0xC7,
    PB_X86_SET_TO = PB_X86_WIDE | PB_X86_SET32_TO,
    PB_X86_CMP32_WITH_LONG = PB_X86_CMP_WITH - PB_X86_WIDE,
    PB_X86_SHL_BY = (PB_X86_WIDE | PB_X86_BYTE | 0xC1) + 4 * PB_X86_DIGIT,
    PB_X86_SHR_BY = PB_X86_SHL_BY + PB_X86_DIGIT,
    PB_X86_SAR_BY = PB_X86_SHL_BY + 3 * PB_X86_DIGIT,
    PB_X86_SHL_BY_CL = (PB_X86_WIDE | 0xD3) + 4 * PB_X86_DIGIT,
    PB_X86_SAR_BY_CL = PB_X86_SHL_BY_CL + 3 * PB_X86_DIGIT,
    PB_X86_NEG = (PB_X86_WIDE | 0xF7) + 3 * PB_X86_DIGIT,
    PB_X86_MUL = PB_X86_NEG + PB_X86_DIGIT,      /* rdx:rax = rax * operand */
    PB_X86_IDIV = PB_X86_NEG + 4 * PB_X86_DIGIT, /* rdx:rax by it, to rax and a remainder in rdx */
    PB_X86_CALL_THROUGH = 0xFF + 2 * PB_X86_DIGIT,
    PB_X86_JUMP_THROUGH = 0xFF + 4 * PB_X86_DIGIT,
    PB_X86_PUSH = 0xFF + 6 * PB_X86_DIGIT,
    PB_X86_SET_IF = 0x0F90, /* a byte; plus a condition */
} pb_x86_unary;

typedef enum {
    PB_X86_OVERFLOW = 0,
    PB_X86_BELOW = 2,
    PB_X86_NOT_BELOW,
    PB_X86_EQUAL,
    PB_X86_NOT_EQUAL,
    PB_X86_LESS = 12,
    PB_X86_NOT_LESS,
    PB_X86_NOT_GREATER,
    PB_X86_GREATER,
    PB_X86_ALWAYS,
} pb_x86_condition;

typedef uint32_t pb_x86_label;

/* Code that seldom runs is put aside, after all the rest, so that the common path takes no jumps.
 */
typedef struct {
    uint32_t offset;
    bool is_aside;
} pb_x86_place;

typedef struct {
    pb_x86_place end; /* of the jump, whose last four bytes are the distance */
    pb_x86_label label;
} pb_x86_jump_site;

/* All zeros but for the context is an empty one. */
typedef struct {
    PB_VECTOR(uint8_t) code[2]; /* the second is aside */
    unsigned asides;            /* that are open */
    PB_VECTOR(pb_x86_place) labels;
    PB_VECTOR(pb_x86_jump_site) jumps;
    pb_context *ctx;
} pb_assembler;

void pb_assembler_clear(pb_assembler *a);

void pb_x86_two(pb_assembler *a, unsigned opcode, pb_x86_register reg, pb_x86_operand operand);
void pb_x86_one(pb_assembler *a, unsigned opcode, pb_x86_operand operand, int32_t immediate);
void pb_x86_set(pb_assembler *a, pb_x86_register reg, uint64_t value);
void pb_x86_pop(pb_assembler *a, pb_x86_register reg);
void pb_x86_return(pb_assembler *a);

/* Labels are numbered from 0. */
pb_x86_label pb_x86_new_label(pb_assembler *a);
void pb_x86_bind(pb_assembler *a, pb_x86_label label);
void pb_x86_jump(pb_assembler *a, pb_x86_condition condition, pb_x86_label label);

/* The code between these two is reached only at `start`, and goes on where it was written. */
pb_x86_label pb_x86_begin_aside(pb_assembler *a, pb_x86_label start);
void pb_x86_end_aside(pb_assembler *a, pb_x86_label resume);

/* Once all labels are bound: the size of the code, and the code itself. */
size_t pb_x86_size(const pb_assembler *a);
void pb_x86_link(uint8_t *code, const pb_assembler *a);

#endif
