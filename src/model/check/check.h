/* The passes that check and annotate a tree, in the order in which they run. */
#ifndef PB_MODEL_CHECK_H
#define PB_MODEL_CHECK_H

#include "model/check/builtins.h"

/* Gives each name its symbol and each call its function. */
bool pb_resolve_names(pb_tree *tree, pb_context *ctx);

/* Finds what each node and function may do, and which functions recurse. */
bool pb_find_effects(pb_tree *tree, pb_context *ctx);

/* Holds each part of the model to the effects that it may have. */
bool pb_check_rules(const pb_tree *tree, pb_context *ctx);

/* Finds what may run after the first draw or choice, and so which variables vary. */
bool pb_find_late_code(pb_tree *tree, pb_context *ctx);

/* Finds the variables that can be left out of the state as running totals. */
bool pb_find_totals(pb_tree *tree, pb_context *ctx);

/* Appends a warning about the first piece of code that is likely a slip, if there is one. */
void pb_write_warning(pb_text *out, const pb_tree *tree);

/* Whether chance leaves the expression's value alone, given that it leaves local variables alone.
 */
bool pb_is_fixed(const pb_node *node);

/* Whether two expressions are written alike and have no effects. */
bool pb_same_value(const pb_node *a, const pb_node *b);

/* The `read` after which `cases until` tests its condition, or NULL. */
pb_node *pb_first_read(const pb_tree *tree);

#endif
