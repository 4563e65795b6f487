#include "model/native/assembler.h"

#include <string.h>

enum { REX = 0x40, ESCAPE = 0x0F };

/* The lowest `count` bytes, in the machine's order. */
static void put(pb_assembler *a, uint64_t value, size_t count)
{
    bool is_aside = a->asides > 0;
    if (pb_failed(a->ctx) || !PB_RESERVE(a->code[is_aside], count, a->ctx))
        return;
    for (size_t i = 0; i < count; i++)
        a->code[is_aside].items[a->code[is_aside].count++] = (uint8_t)(value >> 8 * i);
}

static pb_x86_place here(const pb_assembler *a)
{
    return (pb_x86_place){(uint32_t)a->code[a->asides > 0].count, a->asides > 0};
}

void pb_assembler_clear(pb_assembler *a)
{
    pb_free(a->code[0].items, a->ctx);
    pb_free(a->code[1].items, a->ctx);
    pb_free(a->labels.items, a->ctx);
    pb_free(a->jumps.items, a->ctx);
}

static void put_address(pb_assembler *a, unsigned reg, pb_x86_operand operand)
{
    enum { NEAR = 0x40, FAR = 0x80, DIRECT = 0xC0, SCALED_BY_EIGHT = 0xC0 };
    bool is_near = operand.offset >= INT8_MIN && operand.offset <= INT8_MAX;
    bool has_index = operand.is_memory && (operand.index != PB_RSP || operand.base % 8 == PB_RSP);
    unsigned mode = !operand.is_memory ? DIRECT : is_near ? NEAR : FAR;
    put(a, mode | reg % 8 << 3 | (has_index ? PB_RSP : operand.base % 8), 1);
    if (has_index)
        put(a, SCALED_BY_EIGHT | operand.index % 8 << 3 | operand.base % 8, 1);
    if (operand.is_memory)
        put(a, (uint64_t)operand.offset, is_near ? 1 : 4);
}

/* The low byte of rsi or rdi needs a prefix even with no bit set in it. */
void pb_x86_two(pb_assembler *a, unsigned opcode, pb_x86_register reg, pb_x86_operand operand)
{
    unsigned rex =
        (opcode & PB_X86_WIDE ? 8 : 0) | reg / 8 << 2 | operand.index / 8 << 1 | operand.base / 8;
    put(a, 0xF3, (opcode & PB_X86_F3) != 0);
    put(a, REX | rex, rex || (!operand.is_memory && operand.base >= PB_RSP));
    put(a, ESCAPE, (opcode >> 8 & 0xFF) == ESCAPE);
    put(a, opcode, 1);
    put_address(a, reg, operand);
}

void pb_x86_one(pb_assembler *a, unsigned opcode, pb_x86_operand operand, int32_t immediate)
{
    pb_x86_two(a, opcode, (pb_x86_register)(opcode / PB_X86_DIGIT), operand);
    put(a, (uint64_t)immediate, opcode & PB_X86_BYTE ? 1 : opcode & PB_X86_LONG ? 4 : 0);
}

void pb_x86_set(pb_assembler *a, pb_x86_register reg, uint64_t value)
{
    put(a, REX | 8 | reg / 8, 1);
    put(a, 0xB8 + reg % 8, 1);
    put(a, value, 8);
}

/* Valgrind does not know the form with an operand. */
void pb_x86_pop(pb_assembler *a, pb_x86_register reg)
{
    put(a, REX | 1, reg >= PB_R8);
    put(a, 0x58 + reg % 8, 1);
}

void pb_x86_return(pb_assembler *a)
{
    put(a, 0xC3, 1);
}

pb_x86_label pb_x86_new_label(pb_assembler *a)
{
    return !pb_failed(a->ctx) && PB_PUSH(a->labels, here(a), a->ctx)
               ? (pb_x86_label)a->labels.count - 1
               : 0;
}

void pb_x86_bind(pb_assembler *a, pb_x86_label label)
{
    if (!pb_failed(a->ctx))
        a->labels.items[label] = here(a);
}

void pb_x86_jump(pb_assembler *a, pb_x86_condition condition, pb_x86_label label)
{
    if (condition == PB_X86_ALWAYS)
        put(a, 0xE9, 1);
    else
        put(a, ESCAPE | (0x80 + condition) << 8, 2);
    put(a, 0, 4);
    (void)PB_PUSH(a->jumps, ((pb_x86_jump_site){here(a), label}), a->ctx);
}

pb_x86_label pb_x86_begin_aside(pb_assembler *a, pb_x86_label start)
{
    pb_x86_label resume = pb_x86_new_label(a);
    if (a->asides)
        pb_x86_jump(a, PB_X86_ALWAYS, resume);
    a->asides++;
    pb_x86_bind(a, start);
    return resume;
}

void pb_x86_end_aside(pb_assembler *a, pb_x86_label resume)
{
    if (a->asides == 1)
        pb_x86_jump(a, PB_X86_ALWAYS, resume);
    a->asides--;
    pb_x86_bind(a, resume);
}

size_t pb_x86_size(const pb_assembler *a)
{
    return a->code[0].count + a->code[1].count;
}

static uint32_t offset_of(const pb_assembler *a, pb_x86_place place)
{
    return place.offset + (place.is_aside ? (uint32_t)a->code[0].count : 0);
}

void pb_x86_link(uint8_t *code, const pb_assembler *a)
{
    memcpy(code, a->code[0].items, a->code[0].count);
    memcpy(code + a->code[0].count, a->code[1].items, a->code[1].count);
    for (size_t i = 0; i < a->jumps.count; i++) {
        uint32_t end = offset_of(a, a->jumps.items[i].end);
        uint32_t distance = offset_of(a, a->labels.items[a->jumps.items[i].label]) - end;
        memcpy(code + end - sizeof distance, &distance, sizeof distance);
    }
}
