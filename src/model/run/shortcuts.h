/* Quick ways through the commonest instructions on scalars, for the two arithmetics that long runs
 * use. They give what the general forms in values/ give, or decline and leave the instruction to
 * those. None of them waits on the journal. */
#ifndef PB_MODEL_SHORTCUTS_H
#define PB_MODEL_SHORTCUTS_H

#include "model/run/machine.h"

/* For an instruction that demands no exact result. Each operation has a function, or NULL. */

/* The result, which is no undefined word, or PB_UNSET. */
typedef pb_value pb_word_shortcut(pb_calculator *calc, pb_value x, pb_value y, pb_demand demand);
pb_word_shortcut *pb_word_shortcut_for(pb_operation operation);

/* Puts a scalar in `out`, or returns false. */
typedef bool pb_double_word_shortcut(pb_machine *m, pb_value x, pb_value y, pb_demand demand,
                                     pb_value *out);
pb_double_word_shortcut *pb_double_word_shortcut_for(pb_operation operation);

bool pb_take_shortcut(pb_machine *m, const pb_instruction *in);

/* The result of a LIST of numbers, or PB_UNSET. The caller counts its steps. */
pb_value pb_list_by_shortcut(pb_machine *m, const pb_instruction *in);

/* A set of orders that settles the test, or 0. */
int pb_order_by_shortcut(pb_machine *m, pb_value x, pb_value y, int test);

#endif
