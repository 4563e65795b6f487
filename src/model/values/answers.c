/* Arithmetic on answers. It is recorded as a formula, so that each output form can evaluate it in
 * its own arithmetic; only what is not a ring operation settles a value now. */
#include "model/values/calculator.h"

bool pb_answer_value(pb_value *result, pb_calculator *calc, pb_term term)
{
    pb_object *answer = pb_new_object(&calc->heap, PB_OBJECT_ANSWER, 0);
    if (!answer)
        return false;
    answer->low = term;
    *result = pb_object_value(answer);
    return true;
}

bool pb_term_of(pb_term *term, pb_calculator *calc, pb_value value)
{
    if (pb_is_answer(value)) {
        *term = (pb_term)pb_object_of(value)->low;
        return true;
    }
    fmpq_t number;
    fmpq_init(number);
    bool ok = pb_exact_number(number, calc, value) &&
              pb_formula_constant(term, calc->formula, number, calc->heap.ctx);
    fmpq_clear(number);
    return ok;
}

static bool order_of(int *order, pb_calculator *calc, pb_term left, pb_term right)
{
    return pb_formula_compare(order, calc->formula, left, right, calc->heap.ctx);
}

static bool sign_of(int *sign, pb_calculator *calc, pb_term term)
{
    pb_term zero;
    return pb_term_of(&zero, calc, pb_small(0)) && order_of(sign, calc, term, zero);
}

static bool combine(pb_term *result, pb_calculator *calc, pb_term_operator operation, pb_term left,
                    pb_term right)
{
    int sign = 1;
    if (operation == PB_TERM_DIVIDE && !sign_of(&sign, calc, right))
        return false;
    if (sign == 0)
        return PB_COMPLAIN(calc, "division by zero: the divisor is exactly 0");
    return pb_formula_combine(result, calc->formula, operation, left, right, calc->heap.ctx);
}

static bool negate(pb_term *result, pb_calculator *calc, pb_term term)
{
    pb_term zero;
    return pb_term_of(&zero, calc, pb_small(0)) &&
           combine(result, calc, PB_TERM_SUBTRACT, zero, term);
}

static bool floor_of(pb_term *result, pb_calculator *calc, pb_term term)
{
    fmpq_t floor;
    fmpq_init(floor);
    bool ok = pb_formula_floor(fmpq_numref(floor), calc->formula, term, calc->heap.ctx) &&
              pb_formula_constant(result, calc->formula, floor, calc->heap.ctx);
    fmpq_clear(floor);
    return ok;
}

static bool raise_to(pb_term *result, pb_calculator *calc, pb_term base, pb_value exponent)
{
    int64_t power;
    pb_term one;
    if (!pb_small_integer(&power, calc, exponent, "an exponent") ||
        !pb_term_of(&one, calc, pb_small(1)) ||
        (power < 0 && !combine(&base, calc, PB_TERM_DIVIDE, one, base)))
        return false;
    *result = one;
    for (int64_t left = FLINT_ABS(power); left; left /= 2)
        if ((left % 2 && !combine(result, calc, PB_TERM_MULTIPLY, *result, base)) ||
            (left > 1 && !combine(&base, calc, PB_TERM_MULTIPLY, base, base)))
            return false;
    return true;
}

static bool settle_exactly(pb_term *result, pb_calculator *calc, pb_operation operation, pb_value x,
                           pb_value y)
{
    pb_value exact;
    if (!pb_calculate_exactly(&exact, calc, operation, x, y))
        return false;
    bool ok = pb_term_of(result, calc, exact);
    pb_release(&calc->heap, exact);
    return ok;
}

static bool of_one(pb_term *result, pb_calculator *calc, pb_operation operation, pb_term term)
{
    int sign = 0;
    *result = term;
    switch (operation) {
    case PB_OP_NEGATE:
        return negate(result, calc, term);
    case PB_OP_ABS:
        return sign_of(&sign, calc, term) && (sign >= 0 || negate(result, calc, term));
    case PB_OP_FLOOR:
        return floor_of(result, calc, term);
    case PB_OP_CEIL:
        return negate(&term, calc, term) && floor_of(&term, calc, term) &&
               negate(result, calc, term);
    default:
        return true;
    }
}

static bool of_two(pb_term *result, pb_calculator *calc, pb_operation operation, pb_term x,
                   pb_term y)
{
    int order = 0;
    switch (operation) {
    case PB_OP_ADD:
        return combine(result, calc, PB_TERM_ADD, x, y);
    case PB_OP_SUBTRACT:
        return combine(result, calc, PB_TERM_SUBTRACT, x, y);
    case PB_OP_MULTIPLY:
        return combine(result, calc, PB_TERM_MULTIPLY, x, y);
    case PB_OP_DIVIDE:
        return combine(result, calc, PB_TERM_DIVIDE, x, y);
    case PB_OP_FLOOR_DIVIDE:
        return combine(result, calc, PB_TERM_DIVIDE, x, y) && floor_of(result, calc, *result);
    case PB_OP_REMAINDER:
        return of_two(result, calc, PB_OP_FLOOR_DIVIDE, x, y) &&
               combine(result, calc, PB_TERM_MULTIPLY, *result, y) &&
               combine(result, calc, PB_TERM_SUBTRACT, x, *result);
    default:
        if (!order_of(&order, calc, x, y))
            return false;
        *result = (order < 0) == (operation == PB_OP_MINIMUM) ? x : y;
        return true;
    }
}

bool pb_calculate_answers(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                          pb_value y)
{
    if (operation == PB_OP_NUMERATOR || operation == PB_OP_DENOMINATOR)
        return pb_calculate_exactly(result, calc, operation, x, y);
    pb_term term, left, right;
    bool ok = pb_term_of(&left, calc, x);
    if (operation == PB_OP_POWER)
        ok = ok && raise_to(&term, calc, left, y);
    else if (operation <= PB_OP_MAXIMUM)
        ok = ok && pb_term_of(&right, calc, y) && of_two(&term, calc, operation, left, right);
    else if (operation <= PB_OP_FACTORIAL)
        ok = ok && settle_exactly(&term, calc, operation, x, y);
    else
        ok = ok && of_one(&term, calc, operation, left);
    return ok && pb_answer_value(result, calc, term);
}
