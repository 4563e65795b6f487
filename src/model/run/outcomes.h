/* What a draw or decision can give, with integer weights. Outcomes of weight 0 are left out. */
#ifndef PB_MODEL_OUTCOMES_H
#define PB_MODEL_OUTCOMES_H

#include "model/run/machine.h"

typedef struct {
    pb_value value;
    fmpz weight;
} pb_outcome;

/* All zeros is an empty set, which can be filled again and again. */
typedef struct {
    size_t count;
    fmpz total;

    /* Either consecutive small integers, each of weight 1, or a list. */
    bool is_range;
    int64_t first;
    PB_VECTOR(pb_outcome) listed;

    /* The costly draw that the list is for, if any, so that it need not be worked out again. */
    pb_operation operation;
    pb_value x, y;
} pb_outcomes;

/* Of the instruction at which the machine has halted. */
bool pb_find_outcomes(pb_outcomes *outcomes, pb_machine *m);
void pb_outcomes_clear(pb_outcomes *outcomes, pb_machine *m);

#endif
