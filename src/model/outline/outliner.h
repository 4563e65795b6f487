/* What the files that make an outline share. None of these functions reports a failure: it stays in
 * the context, and what could not be made is unknown. */
#ifndef PB_MODEL_OUTLINE_OUTLINER_H
#define PB_MODEL_OUTLINE_OUTLINER_H

#include "model/outline/outline.h"

/* So that a huge model is outlined quickly. */
enum { PB_MOST_EXPRESSIONS = 2048 };

typedef enum {
    PB_MEANING_NONE,
    PB_MEANING_HIDDEN, /* a function changes it, so it never gets one */
    PB_MEANING_FIXED,  /* the expression */
    PB_MEANING_START,  /* the expression, to which values may yet be added */
    PB_MEANING_ITEM,   /* what the channel reads, or its row `expression` */
} pb_meaning_kind;

/* What a variable stands for at the statement that is being followed. */
typedef struct {
    const pb_symbol *symbol;
    pb_meaning_kind kind;
    pb_expression expression;
    uint32_t channel;
    bool is_row;
} pb_meaning;

/* Where a statement stands. */
typedef struct {
    pb_expression guard; /* true if it is reached */
    pb_expression turns; /* how often, in a case */
    bool is_repeated;
} pb_outline_scope;

typedef struct {
    pb_input_outline *outline;
    const pb_program *program;
    PB_VECTOR(pb_meaning) meanings;
    PB_VECTOR(pb_expression) rules;
    pb_outline_scope scope;
    int indices;   /* made so far */
    bool has_gaps; /* something was unknown since this was last cleared */
    pb_context *ctx;
} pb_outliner;

static inline const pb_expression_node *pb_outliner_node(const pb_outliner *o, pb_expression e)
{
    return &o->outline->expressions.items[e];
}

/* expressions.c */
pb_expression pb_outliner_make(pb_outliner *o, pb_expression_kind kind, int detail, pb_expression x,
                               pb_expression y);
pb_expression pb_outliner_integer(pb_outliner *o, slong value);
pb_expression pb_outliner_operate(pb_outliner *o, pb_operation operation, pb_expression x,
                                  pb_expression y);
pb_expression pb_outliner_compare(pb_outliner *o, pb_expression x, int orders, pb_expression y);
pb_expression pb_outliner_choose(pb_outliner *o, pb_expression condition, pb_expression then,
                                 pb_expression otherwise);
pb_expression pb_outliner_both(pb_outliner *o, pb_expression x, pb_expression y);
pb_expression pb_outliner_length(pb_outliner *o, pb_expression first, pb_expression last);
pb_expression pb_outliner_lower(pb_outliner *o, const pb_node *node);

/* The total that the values of an expression have over the turns of its loops, if that is known. */
pb_expression pb_outliner_total(pb_outliner *o, pb_expression value);

pb_meaning pb_outliner_meaning(const pb_outliner *o, const pb_symbol *symbol);
void pb_outliner_define(pb_outliner *o, pb_meaning meaning);

/* Narrows the scope to the body of an EACH, whose variable it defines. */
void pb_outliner_enter(pb_outliner *o, const pb_node *each);

/* rules.c */
void pb_outliner_add_rule(pb_outliner *o, pb_expression rule);
void pb_outliner_require(pb_outliner *o, const pb_node *condition);

/* links.c. Once all is followed, finds what depends on each channel. */
void pb_outliner_link(pb_outliner *o);
bool pb_outliner_follows_index(const pb_outliner *o, pb_expression expression);
void pb_outliner_pair(pb_outliner *o, uint32_t first, uint32_t second);

#endif
