/* The operations of the machine that runs a model. Operators and built-in functions name theirs.
 *
 * An instruction has the registers `out`, `x` and `y`, a list of further registers, a `jump` and a
 * `detail`. Unless a comment says otherwise it sets `out` from `x` and `y`. Each operation has a
 * row in analysis/opcodes.c. */
#ifndef PB_MODEL_OPERATION_H
#define PB_MODEL_OPERATION_H

#include "number/scalar.h"

typedef enum {
    PB_OP_NOTHING,
    PB_OP_MOVE,

    /* Of two numbers. MINIMUM and MAXIMUM take two arrays too, and give y if x is unset. */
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
    PB_OP_SQRT, /* these five are in the order of pb_real_function */
    PB_OP_EXP,
    PB_OP_EXPM1,
    PB_OP_LOG,
    PB_OP_LOG1P,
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

    /* Of lists of numbers and matrices. */
    PB_OP_CONVOLVE,
    PB_OP_MATRIX_MULTIPLY,
    PB_OP_MATRIX_POWER,
    PB_OP_SOLVE,

    /* Of the edges from the items of x to those of y. The list has the first and last vertex. */
    PB_OP_TEST_GRAPH, /* detail: a pb_graph_test */
    PB_OP_NEIGHBOURS,

    PB_OP_BAG, /* only in a variant. detail: a pb_bag_operation; it may change the list's arrays */

    /* Draws and decisions, at which the machine halts. */
    PB_OP_UNIFORM, /* detail: a pb_uniform_use; the list may hold a base */
    PB_OP_CHANCE,
    PB_OP_PICK, /* from x, with the weights y if there are any */
    PB_OP_DICE,
    PB_OP_BINOMIAL,       /* in a variant the list may have a count from which on all act alike */
    PB_OP_HYPERGEOMETRIC, /* the list has the number of draws */
    PB_OP_TOTAL,          /* only in a variant, of a constant: see transform/totals.c */
    PB_OP_TURN,           /* likewise: whether a loop of x turns is over; see transform/powers.c */
    PB_OP_CHOOSE,
    PB_OP_OPPOSE,

    PB_OP_JUMP,
    PB_OP_JUMP_IF,
    PB_OP_JUMP_UNLESS,
    PB_OP_JUMP_COMPARE, /* detail: the orders for which it jumps */
    PB_OP_COUNT_UP,     /* adds 1 to `out`, and jumps while that is at most y */
    PB_OP_COUNT_DOWN,   /* takes 1 from `out`, and jumps while that is above 0 */
    PB_OP_LOOP,         /* jumps back, in a loop that may never end */
    PB_OP_CALL, /* detail: the routine; the list has its arguments, then what else it reads */
    PB_OP_RETURN,
    PB_OP_CHECK,     /* detail: a pb_check, of x and y */
    PB_OP_INCREMENT, /* adds x to `out`, or to a cell of it; detail: the accumulator's number */

    /* For the memoised function whose number is y. The detail is a table's, and the list a key. */
    PB_OP_RECALL, /* jumps if it finds a result */
    PB_OP_REMEMBER,
    PB_OP_FORGET, /* all its tables */

    /* Input. The detail is the number of an item, and the list has the indices being read. */
    PB_OP_READ_ARRAY,  /* starts x numbers or rows of an item, inside y of its other ranges */
    PB_OP_READ_NUMBER, /* between x and y, if there are bounds */
    PB_OP_READ_WORD,   /* of x characters, if there is a length */
    PB_OP_READ_LITERAL,
    PB_OP_READ_LINE_END,
    PB_OP_READ_TRIAL, /* until the verdict, broken constraints are only remembered */
    PB_OP_READ_VERDICT,
    PB_OP_SUM_OVER_CASES, /* adds x to the reader's sum whose number is the detail */

    PB_OP_TEXT, /* joins the list; x may be the width of a field for each item, y its alignment */
    PB_OP_PRINT,

    /* The machine halts at these too. */
    PB_OP_PLACE, /* a statement that draws or decides starts here, so runs may merge */
    PB_OP_END,
    PB_OP_DISCARD,
    PB_OP_NO_MORE_CASES,
    PB_OP_QUERY, /* detail: its number; its code lies between here and `jump` */
    PB_OP_YIELD, /* ends a piece of code that computes x and y */
} pb_operation;

/* How much of an instruction's result is ever needed. */
typedef enum {
    PB_DEMAND_EXACT,
    PB_DEMAND_ORDER,   /* it is compared: a scalar will do, but a short fraction settles ties */
    PB_DEMAND_EXTREME, /* only by min, max or a sort, to which a tie is nothing */
    PB_DEMAND_NOTHING, /* it only flows into answers, so runs may differ on whether it is a scalar
                        */
} pb_demand;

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
    PB_GRAPH_TREE,
    PB_GRAPH_CONNECTED,
    PB_GRAPH_ACYCLIC, /* the only one for which edges have a direction */
    PB_GRAPH_SIMPLE,  /* it has no list of vertices */
} pb_graph_test;

typedef enum {
    PB_ALIGN_BY_KIND, /* numbers to the right, and text to the left */
    PB_ALIGN_LEFT,
    PB_ALIGN_RIGHT,
} pb_alignment;

typedef enum {
    PB_BAG_SPLIT, /* gives the index of a row that has just one cell of the x-th row */
    PB_BAG_EXPAND,
    PB_BAG_MERGE,
    PB_BAG_SUM, /* of the column x */
    PB_BAG_COUNT,
} pb_bag_operation;

typedef enum {
    PB_UNIFORM_ALONE,
    PB_UNIFORM_ADDED,       /* to the base */
    PB_UNIFORM_SUBTRACTED,  /* from the base */
    PB_UNIFORM_ACCUMULATED, /* by an accumulator, so only its mean and variance can matter */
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
    PB_CHECK_IF_USED,     /* the same, unless nothing else needs x */
    PB_CHECK_QUANTILE,    /* x, the level, is in 0..1, and y is true: some value reaches it */
    PB_CHECK_ARRAY,       /* x has dimensions */
} pb_check;

static inline bool pb_is_real_function(pb_operation operation)
{
    return operation >= PB_OP_SQRT && operation <= PB_OP_LOG1P;
}

/* For the operations from ADD to DIVIDE. */
static inline pb_operator pb_operator_of(pb_operation operation)
{
    return (pb_operator)(operation - PB_OP_ADD);
}

#endif
