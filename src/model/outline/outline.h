/* What a model's text says of its input, in a form from which inputs can be built: how many values
 * each `read` takes, between which bounds, and under which rules.
 *
 * An outline only guides. It leaves out what it cannot follow, and the model's own code decides
 * whether an input is valid. */
#ifndef PB_MODEL_OUTLINE_OUTLINE_H
#define PB_MODEL_OUTLINE_OUTLINE_H

#include "model/description.h"

/* The number of an expression. Equal ones have the same, operands are older, and 0 is unknown. */
typedef uint32_t pb_expression;

typedef enum {
    PB_EXPRESSION_UNKNOWN,
    PB_EXPRESSION_CONSTANT,
    PB_EXPRESSION_VALUE,      /* of the channel `detail`; at the indices x and y, or the latest */
    PB_EXPRESSION_TOTAL,      /* of that channel's values in a case */
    PB_EXPRESSION_ROW_TOTAL,  /* of its values in one row: the row x, or the latest */
    PB_EXPRESSION_INDEX,      /* a variable that runs over x..y; `detail` tells it from others */
    PB_EXPRESSION_WITHIN,     /* whether the index x has a value of its range */
    PB_EXPRESSION_CASE_SUM,   /* of x, over as many cases as y says */
    PB_EXPRESSION_OPERATION,  /* of x and y; detail: a pb_operation */
    PB_EXPRESSION_COMPARISON, /* of x and y; detail: the orders for which it holds */
    PB_EXPRESSION_CHOICE,     /* x ? y : z */
} pb_expression_kind;

typedef struct {
    pb_expression_kind kind;
    int detail;
    pb_expression x, y, z;
    fmpq constant;
    bool may_be_fraction;
} pb_expression_node;

/* A rule that depends on a channel, through the VALUE or total `subject`. */
typedef struct {
    pb_expression rule, subject;
} pb_outline_use;

enum { PB_OUTLINE_INDICES = 2 };
#define PB_NO_CHANNEL UINT32_MAX

/* Two channels whose values are, or look like, the ends of edges. */
typedef struct {
    uint32_t partner; /* PB_NO_CHANNEL if there is none */
    bool is_first;
    unsigned tests;          /* a bit for each pb_graph_test that is required */
    pb_expression low, high; /* of the vertices */
    int trend;               /* likewise, from the first end to the second */
} pb_outline_edge;

/* An item has two channels: 2 * item for its numbers or letters, and the next for the length of a
 * word that has no fixed one. A number of cases that is not read is the last channel. */
typedef struct {
    bool is_read;
    bool is_lone; /* it has one value in a case, at most */
    bool is_integer, is_letter;
    bool is_size;       /* lone, and says how many or how large others are */
    bool follows_index; /* in its bounds */
    bool is_ragged;     /* `count` changes while it is read, so is only good as an estimate */
    int trend;          /* 1 if its values never fall, 2 if they rise; negative for the opposite */
    size_t dimensions;  /* of the array that it is read into */
    int64_t first_letter; /* the index of that */
    pb_expression low, high;
    pb_expression count, row_count;
    uint32_t counter; /* the lone channel that its upper bound follows, or PB_NO_CHANNEL */
    bool is_one_each; /* its count follows that one too */
    pb_outline_edge edge;
    PB_VECTOR(pb_outline_use) uses;
} pb_outline_channel;

typedef struct {
    PB_VECTOR(pb_expression_node) expressions;
    pb_outline_channel *channels;
    size_t channel_count;
    uint32_t cases; /* the channel of their number, or PB_NO_CHANNEL */
    bool has_case_sums;
    bool is_partial; /* some requirement is not among the rules */
} pb_input_outline;

/* The outline must be cleared even if this fails. */
bool pb_input_outline_init(pb_input_outline *outline, const pb_program *program, pb_context *ctx);
void pb_input_outline_clear(pb_input_outline *outline, pb_context *ctx);

/* The INDEX that an expression adds a constant to, or else 0. */
pb_expression pb_outline_shifted_index(int64_t *shift, const pb_input_outline *outline,
                                       pb_expression expression);

#endif
