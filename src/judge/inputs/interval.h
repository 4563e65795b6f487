/* What is known of a number that may depend on values which are not read yet. */
#ifndef PB_JUDGE_INPUTS_INTERVAL_H
#define PB_JUDGE_INPUTS_INTERVAL_H

#include "model/operation.h"

typedef struct {
    bool is_known; /* otherwise it may be any number */
    fmpq low, high;
} pb_interval;

static inline pb_interval pb_interval_unknown(void)
{
    return (pb_interval){false, {0, 1}, {0, 1}};
}

static inline bool pb_interval_is_point(const pb_interval *x)
{
    return x->is_known && fmpq_equal(&x->low, &x->high);
}

void pb_interval_clear(pb_interval *x);
void pb_interval_set(pb_interval *x, const pb_interval *other);
void pb_interval_set_ends(pb_interval *x, const fmpq *low, const fmpq *high);
void pb_interval_set_integers(pb_interval *x, slong low, slong high);

/* Whether it is one integer that fits. */
bool pb_interval_integer(int64_t *integer, const pb_interval *x);

/* As a condition. */
bool pb_interval_may_hold(const pb_interval *x);
bool pb_interval_may_fail(const pb_interval *x);

void pb_interval_join(pb_interval *x, const pb_interval *other);

/* Cuts `x` to `other`. If they have nothing in common, it becomes `other`. */
void pb_interval_meet(pb_interval *x, const pb_interval *other);

/* The orders in which the two may stand. */
int pb_interval_orders(const pb_interval *x, const pb_interval *y);

/* For the operations from ADD to MAXIMUM, and GCD. `result` is neither operand. */
void pb_interval_operate(pb_interval *result, pb_operation operation, const pb_interval *x,
                         const pb_interval *y);

#endif
