/* Operations on values. A result is a new reference, and arguments are borrowed.
 *
 * An error of the model's is kept here as a complaint, not in the context: only the caller knows
 * where it happened, and with several threads it may not be the first one. */
#ifndef PB_MODEL_CALCULATOR_H
#define PB_MODEL_CALCULATOR_H

#include "chain/packing.h"
#include "model/analysis/opcodes.h"
#include "model/values/journal.h"
#include "number/formula.h"

typedef struct {
    pb_heap heap;
    uint64_t steps;
    pb_formula *formula; /* of the terms, in the output */
    bool in_query;       /* where a term is just its exact value */

    pb_arithmetic *arithmetic; /* of the scalars */
    bool has_scalars;          /* it has made one */
    bool takes_exact_terms;    /* a term's scalar is made from its fraction, if that is in reach */
    bool ignores_scalars;      /* a comparison takes one to be equal to any number */

    pb_journal *journal; /* in the output */
    pb_moment moment;
    size_t next_rung; /* the first that is more precise than this run */
    bool is_on_ladder;

    pb_failure fault;
    char complaint[400];
} pb_calculator;

static inline void pb_use_arithmetic(pb_calculator *calc, pb_arithmetic *a)
{
    calc->arithmetic = a;
    calc->heap.scalars = a->methods;
}

void pb_complain(pb_calculator *calc, pb_failure fault, const char *format, ...) PB_PRINTF(3, 4);
#define PB_COMPLAIN(calc, ...) (pb_complain(calc, PB_BAD_MODEL, __VA_ARGS__), pb_false())
#define PB_COMPLAIN_SIZE(calc, ...) (pb_complain(calc, PB_LIMIT_SIZE, __VA_ARGS__), pb_false())

/* Makes a complaint of a failure with PB_NO_ANSWER, and returns false. */
bool pb_adopt_failure(pb_calculator *calc);

/* Complains that `value` is not `wanted` ("a number"), and returns false. */
bool pb_refuse_value(pb_calculator *calc, pb_value value, const char *wanted);

/* A value for a message, abridged. */
typedef struct {
    char text[96];
} pb_shown;
pb_shown pb_show(pb_value value);
pb_shown pb_show_number(const fmpq_t number);

/* arithmetic.c: the operations from ADD to MARK_ANSWER. */
bool pb_calculate(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                  pb_value y, pb_demand demand);

/* The same, taking any number at its exact value and giving a plain one. */
bool pb_calculate_exactly(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                          pb_value y);

bool pb_check_exponent(pb_calculator *calc, const fmpq_t exponent);
bool pb_exact_number(fmpq_t number, pb_calculator *calc, pb_value value);

/* An integer of 63 bits, in the `role` ("an index") that a complaint names. */
bool pb_small_integer(int64_t *number, pb_calculator *calc, pb_value value, const char *role);

/* integers.c: the operations from BIT_AND to FACTORIAL. */
bool pb_calculate_integers(fmpz_t result, pb_calculator *calc, pb_operation operation,
                           const fmpq_t x, const fmpq_t y);
bool pb_check_bits(pb_calculator *calc, double bits);

/* scalars.c */
bool pb_calculate_inexactly(pb_value *result, pb_calculator *calc, pb_operation operation,
                            pb_value x, pb_value y, pb_demand demand);
bool pb_compare_inexact(int *orders, pb_calculator *calc, pb_value x, pb_value y, int test);
bool pb_term_value(pb_value *result, pb_calculator *calc, pb_term term);
bool pb_term_of(pb_term *term, pb_calculator *calc, pb_value value);

/* Any number as a scalar: its own, or else the initialised `spare`. NULL on failure. */
const void *pb_scalar_of(pb_scalar_room *spare, pb_calculator *calc, pb_value value);

/* Takes over the scalar `x`, and leaves a fresh one there. */
bool pb_scalar_value(pb_value *result, pb_calculator *calc, void *x);

/* A scalar's floor or its exact value, as a plain number that is frozen. */
bool pb_settle_scalar(pb_value *result, pb_calculator *calc, pb_value scalar, bool floors);

/* Of two numbers, as scalars. Either result may be NULL. */
bool pb_find_extremes(pb_value *least, pb_value *greatest, pb_calculator *calc, pb_value x,
                      pb_value y);

/* journal.c. A `test` says what a comparison must settle: whether the order is in that set, or
 * with PB_ANY_ORDER which one it is, or with this which of the two is no smaller. */
enum { PB_FOR_EXTREME = 0 };

static inline bool pb_orders_settle(int orders, int test)
{
    if (test == PB_FOR_EXTREME)
        return !(orders & PB_LESS) || !(orders & PB_GREATER);
    return test == PB_ANY_ORDER ? !(orders & (orders - 1)) : !(orders & test) || !(orders & ~test);
}

/* Passes the next entry of orders, which is about these scalars. `orders` becomes 0 while the test
 * is open. The second function then settles it. */
bool pb_enter_orders(int *orders, pb_calculator *calc, const void *x, const void *y, int test);
bool pb_settle_orders(int *orders, pb_calculator *calc, int test);

/* Passes the next entry of values. If that is open it becomes `value`, and then the other way. */
bool pb_enter_value(pb_value *value, pb_calculator *calc);
bool pb_settle_value(pb_value *value, pb_calculator *calc, const void *x, bool floors);

/* order.c. An order is PB_LESS, PB_EQUAL or PB_GREATER. Arrays compare item by item. */
bool pb_compare(int *order, pb_calculator *calc, pb_value x, pb_value y);

/* Whether the order is in the set, which may be settled more easily than the order. */
bool pb_test_order(bool *holds, pb_calculator *calc, pb_value x, pb_value y, int orders);
bool pb_truth(bool *holds, pb_calculator *calc, pb_value value);
bool pb_sort(pb_calculator *calc, pb_object *array);

/* The first position in a sorted array whose item is not less than `item`. */
bool pb_find_position(size_t *position, pb_calculator *calc, const pb_object *array, pb_value item);

/* pack.c. Equal values pack to equal bytes. */
bool pb_pack_other(pb_bytes *bytes, pb_calculator *calc, pb_value value);
bool pb_unpack_other(pb_value *value, pb_calculator *calc, uint64_t head, const uint8_t **at);

static inline uint64_t pb_small_head(pb_value value)
{
    return pb_fold_sign(pb_small_of(value)) << 1;
}

static inline bool pb_pack_value(pb_bytes *bytes, pb_calculator *calc, pb_value value)
{
    if (!pb_is_small(value))
        return pb_pack_other(bytes, calc, value);
    return pb_pack_word(bytes, pb_small_head(value), calc->heap.ctx);
}

static inline bool pb_unpack_value(pb_value *value, pb_calculator *calc, const uint8_t **at)
{
    uint64_t head = pb_unpack_word(at);
    if (head & 1)
        return pb_unpack_other(value, calc, head, at);
    *value = pb_small(pb_unfold_sign(head >> 1));
    return true;
}

#endif
