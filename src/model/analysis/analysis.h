/* The passes that learn about a model without changing what it means, in the order in which they
 * run. The first two read the checked tree, and the rest the compiled program. */
#ifndef PB_MODEL_ANALYSIS_H
#define PB_MODEL_ANALYSIS_H

#include "model/compile/program.h"

/* randomness.c: what may run after the first draw or choice, and so which variables vary. */
bool pb_find_late_code(pb_tree *tree, pb_context *ctx);

/* Whether chance leaves the expression's value alone, given that it leaves local variables alone.
 */
bool pb_is_fixed(const pb_node *node);

/* accumulators.c: the variables that can be left out of the state. */
bool pb_find_accumulators(pb_tree *tree, pb_context *ctx);

/* Whether two expressions are written alike and have no effects. */
bool pb_same_value(const pb_node *a, const pb_node *b);

/* answers.c: the kinds of the registers, and of what is printed. */
bool pb_find_answers(pb_program *program, pb_context *ctx);

/* words.c: which arrays are words that were read, and so stand in a text as their letters. */
bool pb_find_words(pb_program *program, pb_context *ctx);

/* exponents.c */
bool pb_may_be_negative(const pb_node *exponent);

/* places.c: lists where a run can pause and what its state is there, and removes late instructions
 * whose results nothing needs. */
bool pb_find_places(pb_program *program, pb_context *ctx);

/* labels.c: for places.c, the draws whose results are only compared for equality. */
bool pb_find_labels(pb_program *program, const bool *late, pb_context *ctx);

/* frames.c: the registers that a call of a routine puts aside. */
bool pb_find_frames(pb_program *program, pb_context *ctx);

/* demand.c: which instructions may give a scalar in place of an exact number. */
bool pb_find_demand(pb_program *program, pb_context *ctx);

#endif
