/* The operations of the machine that runs a model. Operators and built-in functions name theirs.
 *
 * An instruction has the registers `out`, `x` and `y`, a list of further registers, a `jump` and a
 * `detail`. Unless a comment says otherwise it sets `out` from `x` and `y`. */
#ifndef PB_MODEL_OPERATION_H
#define PB_MODEL_OPERATION_H

#include <stdbool.h>

typedef enum {
    PB_OP_NOTHING,
    PB_OP_MOVE,

    /* Of two numbers. MINIMUM and MAXIMUM give y if x is unset. */
    PB_OP_ADD,
    PB_OP_SUBTRACT,
    PB_OP_MULTIPLY,
    PB_OP_DIVIDE,
    PB_OP_FLOOR_DIVIDE,
    PB_OP_REMAINDER,
    PB_OP_POWER,
    PB_OP_MINIMUM,
    PB_OP_MAXIMUM,
    /* Of two integers. */
    PB_OP_BIT_AND,
    PB_OP_BIT_OR,
    PB_OP_BIT_XOR,
    PB_OP_SHIFT_LEFT,
    PB_OP_SHIFT_RIGHT,
    PB_OP_GCD,
    PB_OP_BINOM,
    /* Of one integer. */
    PB_OP_POPCOUNT,
    PB_OP_FACTORIAL,
    /* Of one number. */
    PB_OP_NEGATE,
    PB_OP_ABS,
    PB_OP_FLOOR,
    PB_OP_CEIL,
    PB_OP_NUMERATOR,
    PB_OP_DENOMINATOR,
    PB_OP_MARK_ANSWER,

    PB_OP_COMPARE, /* detail: the orders for which it is true */

    /* Arrays. A range is a list of its first value, its bound and its step. Indices are y, then
     * the list. */
    PB_OP_INDEX,
    PB_OP_ITEM,   /* y counts from 1, whatever the bounds, and is known to be within them */
    PB_OP_LENGTH, /* of x, or of its element at the indices */
    PB_OP_LIST,   /* of the list; it takes its first index from y, if there is one */
    PB_OP_FILL,   /* x in every cell; the list has the bounds, in pairs */
    PB_OP_CONCAT, /* of the list */
    PB_OP_SLICE,  /* x, by a range */
    PB_OP_SORT,
    PB_OP_REVERSE,
    PB_OP_FOLD,     /* detail: a pb_fold */
    PB_OP_CONTAINS, /* whether y has the item x */
    PB_OP_RANGE_LIST,
    PB_OP_RANGE_LENGTH,
    PB_OP_RANGE_CONTAINS,
    /* These change the array in `out`, with the item x. */
    PB_OP_STORE,
    PB_OP_APPEND,
    PB_OP_INSERT, /* into a sorted list */
    PB_OP_REMOVE,

    /* Draws and decisions, at which the machine halts. */
    PB_OP_UNIFORM, /* detail: a pb_uniform_use; the list may hold a base */
    PB_OP_CHANCE,
    PB_OP_PICK, /* from x, with the weights y if there are any */
    PB_OP_DICE,
    PB_OP_BINOMIAL,
    PB_OP_CHOOSE,
    PB_OP_OPPOSE,

    /* From here on, an instruction matters even if nothing reads its result. */
    PB_OP_JUMP,
    PB_OP_JUMP_IF,
    PB_OP_JUMP_UNLESS,
    PB_OP_JUMP_COMPARE, /* detail: the orders for which it jumps */
    PB_OP_COUNT_UP,     /* adds 1 to `out`, and jumps while that is at most y */
    PB_OP_COUNT_DOWN,   /* takes 1 from `out`, and jumps while that is above 0 */
    PB_OP_LOOP,         /* jumps back, in a loop that may never end */
    PB_OP_CALL, /* detail: the routine; the list has its arguments, then what else it reads */
    PB_OP_RETURN,
    PB_OP_CHECK, /* detail: a pb_check, of x and y */
    PB_OP_GAIN,  /* adds x to the total in `out`, or to a cell of it; detail: the total's number */

    /* Input. The detail is the number of an item, and the list has the indices being read. */
    PB_OP_READ_ARRAY,  /* starts x numbers or rows of an item, inside y of its other ranges */
    PB_OP_READ_NUMBER, /* between x and y, if there are bounds */
    PB_OP_READ_WORD,   /* of x characters, if there is a length */
    PB_OP_READ_LITERAL,
    PB_OP_READ_LINE_END,
    PB_OP_READ_TRIAL, /* until the verdict, broken constraints are only remembered */
    PB_OP_READ_VERDICT,

    PB_OP_TEXT, /* joins the list */
    PB_OP_PRINT,

    /* The machine halts at these too. */
    PB_OP_PLACE, /* a statement that draws or decides starts here, so runs may merge */
    PB_OP_END,
    PB_OP_DISCARD,
    PB_OP_NO_MORE_CASES,
    PB_OP_QUERY, /* detail: its number; its code lies between here and `jump` */
    PB_OP_YIELD, /* ends a piece of code that computes x and y */
} pb_operation;

enum { PB_LESS = 1, PB_EQUAL = 2, PB_GREATER = 4, PB_ANY_ORDER = 7 };

typedef enum {
    PB_FOLD_SUM,
    PB_FOLD_PRODUCT,
    PB_FOLD_MIN,
    PB_FOLD_MAX,
    PB_FOLD_ANY,
    PB_FOLD_ALL,
    PB_FOLD_COUNT,
    PB_FOLD_LENGTH,
} pb_fold;

typedef enum {
    PB_UNIFORM_ALONE,
    PB_UNIFORM_ADDED,      /* to the base */
    PB_UNIFORM_SUBTRACTED, /* from the base */
    PB_UNIFORM_GAINED,     /* by a total, so only its mean and variance can matter */
} pb_uniform_use;

typedef enum {
    PB_CHECK_ASSERTION,   /* always fails */
    PB_CHECK_REQUIREMENT, /* fails, unless the input goes unchecked */
    PB_CHECK_RETURNED,    /* x is set */
    PB_CHECK_FOUND,       /* x is set: the sequence of a min or max was not empty */
    PB_CHECK_TURNS,       /* x is an integer */
    PB_CHECK_UNPACKING,   /* x has y items */
    PB_CHECK_SAMPLE,      /* x has at least y items */
    PB_CHECK_DIMENSIONS,  /* x has y dimensions */
    PB_CHECK_ARRAY,       /* x has dimensions */
} pb_check;

static inline bool pb_is_draw(pb_operation operation)
{
    return operation >= PB_OP_UNIFORM && operation <= PB_OP_OPPOSE;
}

static inline bool pb_jumps(pb_operation operation)
{
    return operation >= PB_OP_JUMP && operation <= PB_OP_LOOP;
}

static inline bool pb_falls_through(pb_operation operation)
{
    return operation != PB_OP_JUMP && operation != PB_OP_LOOP && operation != PB_OP_RETURN &&
           operation != PB_OP_END && operation != PB_OP_DISCARD && operation != PB_OP_NO_MORE_CASES;
}

static inline bool pb_is_decision(pb_operation operation)
{
    return operation == PB_OP_CHOOSE || operation == PB_OP_OPPOSE;
}

#endif
