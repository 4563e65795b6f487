/* The draws whose weights follow from a formula, so that a chain need not hold them. */
#ifndef PB_MODEL_LAWS_H
#define PB_MODEL_LAWS_H

#include "chain/law.h"
#include "model/run/machine.h"

/* For a draw that has a law: whether the one at which the machine has halted leaves its weights to
 * the arithmetic. Then its outcomes are `count` integers from `first` on, all of them possible. */
bool pb_is_deferred(int64_t *first, size_t *count, const pb_machine *m);

/* From the operand of a TOTAL. */
double pb_count_total_outcomes(pb_value rows);

/* Of such a draw, or of any TOTAL. Clear the law even if this fails. */
bool pb_find_law(pb_law *law, const pb_machine *m);

#endif
