/* What each operation reads, writes and may do. An analysis asks this table, and needs no list of
 * operations of its own. */
#ifndef PB_MODEL_OPCODES_H
#define PB_MODEL_OPCODES_H

#include "model/operation.h"

/* Which file of run/ carries it out. */
typedef enum {
    PB_FAMILY_MOVE, /* the inner loop alone */
    PB_FAMILY_ARITHMETIC,
    PB_FAMILY_CONTROL,
    PB_FAMILY_ARRAY,
    PB_FAMILY_ACCESS,
    PB_FAMILY_RANGE,
    PB_FAMILY_FOLD,
    PB_FAMILY_ALGEBRA,
    PB_FAMILY_GRAPH,
    PB_FAMILY_BAG,
    PB_FAMILY_MEMO,
    PB_FAMILY_CHECK,
    PB_FAMILY_READ,
    PB_FAMILY_TEXT,
    PB_FAMILY_HALT, /* the machine leaves it to its caller */
} pb_family;

/* What an instruction wants of the numbers in an operand. */
typedef enum {
    PB_UNUSED,
    PB_MEASURED, /* nothing: it looks only at the bounds of an array */
    PB_CARRIED,  /* they go into the result, as they are or through + - * / */
    PB_DIVISOR,  /* the same, and they must not be 0 */
    PB_SELECTED, /* the same, and their order decides how */
    PB_COMPARED, /* their order, their sign or their floor */
    PB_COUNTED,  /* every digit, as of an index */
    PB_REDUCED,  /* every digit of their lowest terms */
} pb_use;

/* How the numbers of the result follow from those of the operands. */
typedef enum {
    PB_GIVES_NOTHING,
    PB_GIVES_INTEGER,  /* whatever the operands are */
    PB_GIVES_ROUNDED,  /* an integer, which is an answer if an operand is */
    PB_GIVES_SAME,     /* numbers like the operands' */
    PB_GIVES_QUOTIENT, /* a fraction */
    PB_GIVES_ITEM,     /* of x */
    PB_GIVES_ITEMS,    /* those of the arrays that it carries, in another order */
    PB_GIVES_NESTED,   /* an array with x somewhere inside */
    PB_GIVES_OTHER,
} pb_result_rule;

enum {
    PB_UPDATES = 1,    /* reads `out` before it writes it */
    PB_JUMPS = 2,      /* may go on at `jump` */
    PB_LEAVES = 4,     /* never goes on at the next instruction */
    PB_MATTERS = 8,    /* even if nothing reads its result */
    PB_IS_DRAW = 16,   /* or a decision */
    PB_IS_CHOICE = 32, /* a decision */
    PB_HAS_LAW = 64,   /* a draw whose weights follow from a formula */
};

typedef struct {
    const char *name;
    pb_family family;
    pb_use x, y, list;
    pb_result_rule gives;
    unsigned traits;
} pb_opcode;

extern const pb_opcode pb_opcodes[];

static inline bool pb_has_trait(pb_operation operation, unsigned trait)
{
    return pb_opcodes[operation].traits & trait;
}

static inline bool pb_is_draw(pb_operation operation)
{
    return pb_has_trait(operation, PB_IS_DRAW);
}

static inline bool pb_is_decision(pb_operation operation)
{
    return pb_has_trait(operation, PB_IS_CHOICE);
}

static inline bool pb_is_unary(pb_operation operation)
{
    return pb_opcodes[operation].y == PB_UNUSED;
}

#endif
