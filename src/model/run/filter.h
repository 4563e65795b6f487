/* A condition from outside the model, on the variables at a decision. Its names are not known until
 * then, so it is evaluated from its tree. */
#ifndef PB_MODEL_FILTER_H
#define PB_MODEL_FILTER_H

#include "model/run/decisions.h"

typedef struct {
    pb_tree tree;
    const pb_node *condition;
    const pb_node *unknown; /* a name that some decision has not had */
    bool has_applied;       /* some decision has had all its names */
} pb_filter;

/* `name` is for messages. The filter must be cleared even if this fails. */
bool pb_filter_init(pb_filter *filter, const char *name, const char *text, pb_context *ctx);
void pb_filter_clear(pb_filter *filter, pb_context *ctx);

/* It is false at a decision that lacks one of its names. */
bool pb_filter_test(bool *holds, pb_filter *filter, pb_decision_viewer *viewer);

/* Fails if every decision so far has lacked a name. */
bool pb_filter_check_names(const pb_filter *filter, pb_context *ctx);

#endif
