/* Operations on values. A result is a new reference, and arguments are borrowed.
 *
 * An error of the model's is kept here as a complaint, not in the context: only the caller knows
 * where it happened, and with several threads it may not be the first one. */
#ifndef PB_MODEL_CALCULATOR_H
#define PB_MODEL_CALCULATOR_H

#include "chain/packing.h"
#include "model/operation.h"
#include "model/values/value.h"
#include "number/formula.h"

typedef struct {
    pb_heap heap;
    uint64_t steps;
    pb_formula *formula; /* of the answers, in the output */
    bool in_query;       /* where an answer is just its exact value */
    pb_failure fault;
    char complaint[400];
} pb_calculator;

void pb_complain(pb_calculator *calc, pb_failure fault, const char *format, ...) PB_PRINTF(3, 4);
#define PB_COMPLAIN(calc, ...) (pb_complain(calc, PB_BAD_MODEL, __VA_ARGS__), pb_false())
#define PB_COMPLAIN_SIZE(calc, ...) (pb_complain(calc, PB_LIMIT_SIZE, __VA_ARGS__), pb_false())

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
                  pb_value y);

/* The same, taking answers at their exact values and giving a plain number. */
bool pb_calculate_exactly(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                          pb_value y);

/* Of a plain number or an answer. */
bool pb_exact_number(fmpq_t number, pb_calculator *calc, pb_value value);

/* An integer of 63 bits, in the `role` ("an index") that a complaint names. */
bool pb_small_integer(int64_t *number, pb_calculator *calc, pb_value value, const char *role);

/* integers.c: the operations from BIT_AND to FACTORIAL. */
bool pb_calculate_integers(fmpz_t result, pb_calculator *calc, pb_operation operation,
                           const fmpq_t x, const fmpq_t y);
bool pb_check_bits(pb_calculator *calc, double bits);

/* answers.c */
bool pb_answer_value(pb_value *result, pb_calculator *calc, pb_term term);
bool pb_term_of(pb_term *term, pb_calculator *calc, pb_value value);
bool pb_calculate_answers(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                          pb_value y);

/* order.c. An order is PB_LESS, PB_EQUAL or PB_GREATER. Arrays compare item by item. */
bool pb_compare(int *order, pb_calculator *calc, pb_value x, pb_value y);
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
