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
    pb_value x, y, z;
} pb_outcomes;

static inline const fmpz *pb_outcome_weight(const pb_outcomes *outcomes, size_t outcome)
{
    static const fmpz one = 1;
    return outcomes->is_range ? &one : &outcomes->listed.items[outcome].weight;
}

static inline pb_value pb_outcome_value(const pb_outcomes *outcomes, size_t outcome)
{
    return outcomes->is_range ? pb_small(outcomes->first + (int64_t)outcome)
                              : outcomes->listed.items[outcome].value;
}

/* Of the instruction at which the machine has halted. */
bool pb_find_outcomes(pb_outcomes *outcomes, pb_machine *m);
void pb_outcomes_clear(pb_outcomes *outcomes, pb_machine *m);

/* For making a list. The value is borrowed, and one that repeats the last is the same outcome. */
void pb_outcomes_reset(pb_outcomes *outcomes, pb_machine *m);
bool pb_add_outcome(pb_outcomes *outcomes, pb_machine *m, pb_value value, const fmpz_t weight);

#endif
