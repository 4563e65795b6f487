/* The passes that check and annotate a tree, in the order in which they run. */
#ifndef PB_MODEL_CHECK_H
#define PB_MODEL_CHECK_H

#include "model/check/builtins.h"

/* Gives each name its symbol and each call its function. */
bool pb_resolve_names(pb_tree *tree, pb_context *ctx);

/* For the tree of a solver: drops what the process does after the input. */
void pb_put_solver_in_place(pb_tree *tree);

/* Finds what each node and function may do, and which functions recurse. */
bool pb_find_effects(pb_tree *tree, pb_context *ctx);

/* Holds each part of the model to the effects that it may have. */
bool pb_check_rules(const pb_tree *tree, pb_context *ctx);

/* Refuses a solver's use of a variable that the process declares after the input. */
bool pb_reject_unreached(const pb_tree *tree, const pb_node *use, const pb_symbol *symbol,
                         pb_context *ctx);
bool pb_check_solver_variables(const pb_tree *tree, pb_context *ctx);

/* The `read` after which `cases until` tests its condition, or NULL. */
pb_node *pb_first_read(const pb_tree *tree);

#endif
