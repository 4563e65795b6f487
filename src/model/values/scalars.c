/* Arithmetic on numbers that are not kept exactly: the terms that queries give, and scalars of the
 * run's arithmetic. Whether a result is a scalar never depends on which arithmetic that is. */
#include <math.h>
#include <string.h>

#include "model/values/calculator.h"
#include "model/values/small.h"
#include "number/functions.h"
#include "number/terms.h"

enum { FUNCTION_COST = 200, WORD_COST = 2, LONG_COST = 32, WORD_BITS = 60 };

static pb_context *context_of(const pb_calculator *calc)
{
    return calc->heap.ctx;
}

bool pb_term_value(pb_value *result, pb_calculator *calc, pb_term term)
{
    pb_object *object = pb_new_object(&calc->heap, PB_OBJECT_TERM, 0);
    if (!object)
        return false;
    object->low = term;
    *result = pb_object_value(object);
    return true;
}

bool pb_term_of(pb_term *term, pb_calculator *calc, pb_value value)
{
    if (pb_is_term(value)) {
        *term = pb_term_in(value);
        return true;
    }
    fmpq_t number;
    fmpq_init(number);
    bool ok = pb_exact_number(number, calc, value) &&
              pb_formula_constant(term, calc->formula, number, context_of(calc));
    fmpq_clear(number);
    return ok;
}

static bool convert_term(void *x, pb_calculator *calc, pb_term term)
{
    pb_arithmetic *a = calc->arithmetic;
    pb_context *ctx = context_of(calc);
    if (!a->methods->fetch)
        return pb_scalar_set_integer(x, 0, a, ctx);
    const fmpq *exact = calc->takes_exact_terms ? pb_term_exact(calc->formula, term, ctx) : NULL;
    if (exact)
        return a->methods->set(x, exact, a, ctx);
    if (pb_failed(ctx) && (!pb_is_limit(ctx->failure) || ctx->failure >= PB_LIMIT_TIME ||
                           !pb_recover(ctx, ctx->failure)))
        return false;
    calc->takes_exact_terms = false;
    const void *found = pb_formula_value(calc->formula, term, a, ctx);
    if (found)
        pb_scalar_copy(x, found, a->methods);
    return found;
}

const void *pb_scalar_of(pb_scalar_room *spare, pb_calculator *calc, pb_value value)
{
    if (pb_is_kind(value, PB_OBJECT_SCALAR))
        return pb_scalar_in(pb_object_of(value));
    if (pb_is_word(value)) {
        spare->words[0] = pb_word_of(value);
        return spare;
    }
    if (pb_is_term(value))
        return convert_term(spare, calc, pb_term_in(value)) ? spare : NULL;
    fmpq_t number;
    fmpq_init(number);
    bool ok = pb_exact_number(number, calc, value) &&
              calc->arithmetic->methods->set(spare, number, calc->arithmetic, context_of(calc));
    fmpq_clear(number);
    return ok ? spare : NULL;
}

static void count_scalar(pb_calculator *calc)
{
    calc->has_scalars = true;
    calc->steps += calc->arithmetic->methods->heap_bytes ? LONG_COST : WORD_COST;
}

bool pb_scalar_value(pb_value *result, pb_calculator *calc, void *x)
{
    const pb_scalar_methods *methods = calc->arithmetic->methods;
    count_scalar(calc);
    if (methods->is_word) {
        *result = pb_word_value(*(const uint64_t *)x);
        return true;
    }
    pb_object *object =
        pb_new_scalar(&calc->heap, methods->heap_bytes ? methods->heap_bytes(x) : 0);
    if (!object)
        return false;
    memcpy(pb_scalar_in(object), x, methods->size);
    pb_scalars_init(x, 1, methods);
    *result = pb_object_value(object);
    return true;
}

/* Two operands as scalars, and room for two results. */
typedef struct {
    pb_scalar_room rooms[4];
    const void *x, *y;
    void *result, *other;
} bench;

static bool open_bench(bench *b, pb_calculator *calc, pb_value x, pb_value y)
{
    for (size_t i = 0; i < PB_COUNT(b->rooms); i++)
        pb_scalars_init(&b->rooms[i], 1, calc->arithmetic->methods);
    b->result = &b->rooms[2];
    b->other = &b->rooms[3];
    return (b->x = pb_scalar_of(&b->rooms[0], calc, x)) &&
           (b->y = pb_scalar_of(&b->rooms[1], calc, y));
}

static bool close_bench(bench *b, const pb_calculator *calc, bool ok)
{
    for (size_t i = 0; i < PB_COUNT(b->rooms); i++)
        pb_scalars_clear(&b->rooms[i], 1, calc->arithmetic->methods);
    return ok;
}

/* A zero that this arithmetic does not show leaves the result undefined, for another to find. */
static bool check_divisor(pb_calculator *calc, pb_value value, const void *scalar)
{
    const fmpq *exact = pb_is_term(value) ? pb_term_known(calc->formula, pb_term_in(value)) : NULL;
    exact = exact ? exact : pb_scalar_exact(scalar, calc->arithmetic->methods);
    return (value != 0 && !(exact && fmpq_is_zero(exact))) ||
           PB_COMPLAIN(calc, "division by zero: the divisor is exactly 0");
}

static bool operate(pb_value *result, pb_calculator *calc, pb_operator operation, pb_value x,
                    pb_value y)
{
    pb_arithmetic *a = calc->arithmetic;
    bench b;
    bool ok = open_bench(&b, calc, x, y) &&
              (operation != PB_DIVIDE || check_divisor(calc, y, b.y)) &&
              a->methods->operate(b.result, operation, b.x, b.y, a, context_of(calc)) &&
              pb_scalar_value(result, calc, b.result);
    return close_bench(&b, calc, ok);
}

static bool compare_terms(int *order, pb_calculator *calc, pb_value x, pb_value y)
{
    pb_term left, right;
    int sign;
    if (!pb_term_of(&left, calc, x) || !pb_term_of(&right, calc, y) ||
        !pb_formula_compare(&sign, calc->formula, left, right, context_of(calc)))
        return false;
    *order = pb_order_of_sign(sign);
    return true;
}

static void count_stray(pb_arithmetic *a)
{
    if (a->site && !a->strays++)
        a->first_stray = *a->site;
}

/* A run in floats follows the true values, and notes where a real program would not. */
static void compare_floats(pb_arithmetic *a, const void *x, const void *y, int test, int orders)
{
    arb_t left, right;
    arb_init(left);
    arb_init(right);
    a->methods->enclose(left, x, a);
    a->methods->enclose(right, y, a);
    int own = pb_order_of_sign(arf_cmp(arb_midref(left), arb_midref(right)));
    if (arf_is_nan(arb_midref(left)) || arf_is_nan(arb_midref(right)) ||
        (test == PB_ANY_ORDER ? own != orders : !(own & test) != !(orders & test)))
        count_stray(a);
    arb_clear(left);
    arb_clear(right);
}

static void floor_float(pb_arithmetic *a, const void *x, pb_value floor)
{
    arb_t own, wanted;
    fmpq_t number;
    arb_init(own);
    arb_init(wanted);
    fmpq_init(number);
    pb_get_number(number, floor);
    arb_set_fmpz(wanted, fmpq_numref(number));
    a->methods->enclose(own, x, a);
    arf_floor(arb_midref(own), arb_midref(own));
    if (!arf_equal(arb_midref(own), arb_midref(wanted)))
        count_stray(a);
    arb_clear(own);
    arb_clear(wanted);
    fmpq_clear(number);
}

bool pb_compare_inexact(int *orders, pb_calculator *calc, pb_value x, pb_value y, int test)
{
    if (!pb_is_scalar(x) && !pb_is_scalar(y))
        return compare_terms(orders, calc, x, y);
    bench b;
    calc->steps += WORD_COST;
    bool ok = open_bench(&b, calc, x, y) && pb_enter_orders(orders, calc, b.x, b.y, test) &&
              pb_settle_orders(orders, calc, test);
    if (ok && calc->arithmetic->methods->is_rounded)
        compare_floats(calc->arithmetic, b.x, b.y, test, *orders);
    return close_bench(&b, calc, ok);
}

static void share_scalar(pb_value *result, pb_calculator *calc, pb_value scalar)
{
    if (result) {
        count_scalar(calc);
        *result = pb_retain(scalar);
    }
}

/* An enclosure of a maximum needs no decision, so a tie costs nothing. */
bool pb_find_extremes(pb_value *least, pb_value *greatest, pb_calculator *calc, pb_value x,
                      pb_value y)
{
    const pb_arithmetic *a = calc->arithmetic;
    int orders = 0;
    bool may_share = pb_is_kind(x, PB_OBJECT_SCALAR) && pb_is_kind(y, PB_OBJECT_SCALAR) &&
                     !a->methods->is_rounded;
    if (may_share && !pb_enter_orders(&orders, calc, pb_scalar_in(pb_object_of(x)),
                                      pb_scalar_in(pb_object_of(y)), PB_FOR_EXTREME))
        return false;
    if (orders) {
        share_scalar(least, calc, orders & PB_GREATER ? y : x);
        share_scalar(greatest, calc, orders & PB_GREATER ? x : y);
        return true;
    }
    bench b;
    bool ok = open_bench(&b, calc, x, y) &&
              (may_share || pb_enter_orders(&orders, calc, b.x, b.y, PB_FOR_EXTREME));
    orders = a->methods->is_rounded ? 0 : orders;
    if (ok &&
        (orders || !a->methods->extreme || !a->methods->extreme(b.result, b.x, b.y, false, a) ||
         !a->methods->extreme(b.other, b.x, b.y, true, a))) {
        ok = pb_settle_orders(&orders, calc, PB_FOR_EXTREME);
        pb_scalar_copy(b.result, orders & PB_GREATER ? b.y : b.x, a->methods);
        pb_scalar_copy(b.other, orders & PB_GREATER ? b.x : b.y, a->methods);
    }
    ok = ok && (!least || pb_scalar_value(least, calc, b.result)) &&
         (!greatest || pb_scalar_value(greatest, calc, b.other));
    return close_bench(&b, calc, ok);
}

static bool find_extreme(pb_value *result, pb_calculator *calc, bool larger, pb_value x, pb_value y)
{
    int order;
    if (pb_is_scalar(x) || pb_is_scalar(y))
        return pb_find_extremes(larger ? NULL : result, larger ? result : NULL, calc, x, y);
    if (!compare_terms(&order, calc, x, y))
        return false;
    *result = pb_retain((order == PB_LESS) == larger ? y : x);
    return true;
}

bool pb_settle_scalar(pb_value *result, pb_calculator *calc, pb_value scalar, bool floors)
{
    pb_scalar_room word;
    const void *x = pb_scalar_of(&word, calc, scalar);
    bool ok = pb_settle_value(result, calc, x, floors);
    if (ok && floors && calc->arithmetic->methods->is_rounded)
        floor_float(calc->arithmetic, x, *result);
    return ok;
}

static bool find_floor(pb_value *result, pb_calculator *calc, pb_value x)
{
    if (pb_is_scalar(x))
        return pb_settle_scalar(result, calc, x, true);
    fmpz_t floor;
    fmpz_init(floor);
    bool ok = pb_formula_floor(floor, calc->formula, pb_term_in(x), context_of(calc)) &&
              pb_integer_value(result, &calc->heap, floor);
    fmpz_clear(floor);
    return ok;
}

/* The operations that are made of others. */
static bool compose(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                    pb_value y)
{
    pb_value first = 0, second = 0, third = 0;
    bool divides = operation == PB_OP_FLOOR_DIVIDE || operation == PB_OP_REMAINDER;
    bool ok =
        divides ? operate(&first, calc, PB_DIVIDE, x, y) : operate(&first, calc, PB_SUBTRACT, 0, x);
    if (operation == PB_OP_ABS)
        ok = ok && find_extreme(result, calc, true, x, first);
    else if (operation == PB_OP_FLOOR_DIVIDE)
        ok = ok && find_floor(result, calc, first);
    else if (operation == PB_OP_CEIL)
        ok = ok && find_floor(&second, calc, first) &&
             pb_calculate_exactly(result, calc, PB_OP_NEGATE, second, 0);
    else
        ok = ok && find_floor(&second, calc, first) &&
             operate(&third, calc, PB_MULTIPLY, second, y) &&
             operate(result, calc, PB_SUBTRACT, x, third);
    pb_release(&calc->heap, first);
    pb_release(&calc->heap, second);
    pb_release(&calc->heap, third);
    return ok;
}

static bool raise_to(pb_value *result, pb_calculator *calc, pb_value base, pb_value exponent)
{
    fmpq_t power;
    fmpq_init(power);
    bench b;
    bool ok =
        open_bench(&b, calc, base, 0) && pb_exact_number(power, calc, exponent) &&
        pb_check_exponent(calc, power) &&
        (fmpq_sgn(power) >= 0 || check_divisor(calc, base, b.x)) &&
        pb_scalar_power(b.result, b.x, fmpq_numref(power), calc->arithmetic, context_of(calc)) &&
        pb_scalar_value(result, calc, b.result);
    calc->steps += fmpz_bits(fmpq_numref(power));
    fmpq_clear(power);
    return close_bench(&b, calc, ok);
}

/* For integers with 0 <= k <= n. */
static bool choose(pb_value *result, pb_calculator *calc, pb_value n, pb_value k, pb_demand demand)
{
    fmpq_t top;
    fmpq_init(top);
    pb_get_number(top, n);
    ulong fewer = (ulong)pb_small_of(pb_is_small(n) ? PB_MIN(k, n - k) : k);
    bench b;
    bool ok = open_bench(&b, calc, 0, 0);
    if (pb_is_small(n) ? pb_binom_stays_exact(n, k, demand) : !fewer)
        ok = ok && pb_calculate_exactly(result, calc, PB_OP_BINOM, n, k);
    else
        ok = ok &&
             pb_scalar_binom(b.result, &top->num, fewer, calc->arithmetic, context_of(calc)) &&
             pb_scalar_value(result, calc, b.result);
    fmpq_clear(top);
    return close_bench(&b, calc, ok);
}

static bool find_factorial(pb_value *result, pb_calculator *calc, ulong n)
{
    bench b;
    bool ok = open_bench(&b, calc, 0, 0) &&
              pb_scalar_factorial(b.result, n, calc->arithmetic, context_of(calc)) &&
              pb_scalar_value(result, calc, b.result);
    return close_bench(&b, calc, ok);
}

static bool shift_left(pb_value *result, pb_calculator *calc, pb_value x, pb_value places)
{
    pb_value power = 0;
    bool ok =
        raise_to(&power, calc, pb_small(2), places) && operate(result, calc, PB_MULTIPLY, x, power);
    pb_release(&calc->heap, power);
    return ok;
}

/* Of plain numbers whose power is no small integer: whether it is trivial, or short and compared.
 */
static bool is_short_power(pb_value base, pb_value exponent, pb_demand demand)
{
    if (base == 0 || pb_is_own_inverse(base) || exponent == 0)
        return true;
    if (!pb_is_small(exponent) || !pb_is_short(base) || demand != PB_DEMAND_ORDER)
        return false;
    double height = pb_is_small(base) ? fabs((double)pb_small_of(base))
                                      : fmax(fabs((double)pb_ratio_numerator(base)),
                                             (double)pb_ratio_denominator(base));
    return log2(height) * fabs((double)pb_small_of(exponent)) < 29;
}

/* A number that is compared stays exact while it fits in a word, since ties are common there. */
static bool operate_on_plain(pb_value *result, pb_calculator *calc, pb_operation operation,
                             pb_value x, pb_value y, pb_demand demand)
{
    if (operation == PB_OP_DIVIDE && y == 0)
        return pb_calculate_exactly(result, calc, operation, x, y);
    bool may_fit =
        pb_is_small(x | y) ? operation == PB_OP_DIVIDE : pb_is_short(x) && pb_is_short(y);
    if (demand == PB_DEMAND_ORDER && may_fit) {
        if (!pb_calculate_exactly(result, calc, operation, x, y))
            return false;
        if (pb_is_short(*result))
            return true;
        pb_release(&calc->heap, *result);
    }
    return operate(result, calc, pb_operator_of(operation), x, y);
}

static bool calculate_plain(pb_value *result, pb_calculator *calc, pb_operation operation,
                            pb_value x, pb_value y, pb_demand demand)
{
    bool counts = pb_is_integer(x) && pb_is_small(y) && y >= 0;
    if (operation <= PB_OP_DIVIDE)
        return operate_on_plain(result, calc, operation, x, y, demand);
    if (operation == PB_OP_POWER && !is_short_power(x, y, demand))
        return raise_to(result, calc, x, y);
    if (operation == PB_OP_SHIFT_LEFT && counts && x != 0 && y > pb_small(2 * WORD_BITS))
        return shift_left(result, calc, x, y);
    if (operation == PB_OP_BINOM && counts &&
        (pb_is_small(x) ? y <= x : fmpq_sgn(pb_number_in(pb_object_of(x))) > 0))
        return choose(result, calc, x, y, demand);
    if (operation == PB_OP_FACTORIAL && pb_is_small(x) && x >= pb_small(PB_SMALL_FACTORIALS))
        return find_factorial(result, calc, (ulong)pb_small_of(x));
    return pb_calculate_exactly(result, calc, operation, x, y);
}

/* A rational value stays plain where an integer is the argument, or where it is compared. */
static bool apply(pb_value *result, pb_calculator *calc, pb_operation operation, pb_value x,
                  pb_demand demand)
{
    pb_real_function function = (pb_real_function)(operation - PB_OP_SQRT);
    bool ok = true, is_rational = false;
    fmpq_t number;
    fmpq_init(number);
    calc->steps += FUNCTION_COST;
    if (pb_is_plain_number(x)) {
        pb_get_number(number, x);
        ok = pb_apply_exactly(&is_rational, number, function, number, context_of(calc));
        is_rational &= pb_is_integer(x) || demand == PB_DEMAND_ORDER;
    }
    if (ok && is_rational) {
        ok = pb_number_value(result, &calc->heap, number);
    } else if (ok) {
        bench b;
        ok = open_bench(&b, calc, x, 0) &&
             pb_scalar_apply(b.result, function, b.x, calc->arithmetic, context_of(calc)) &&
             pb_scalar_value(result, calc, b.result);
        close_bench(&b, calc, ok);
    }
    fmpq_clear(number);
    return ok || pb_adopt_failure(calc);
}

bool pb_calculate_inexactly(pb_value *result, pb_calculator *calc, pb_operation operation,
                            pb_value x, pb_value y, pb_demand demand)
{
    if (pb_is_real_function(operation) && demand != PB_DEMAND_EXACT)
        return apply(result, calc, operation, x, demand);
    if (!pb_is_inexact(x) && !pb_is_inexact(y))
        return calculate_plain(result, calc, operation, x, y, demand);
    switch (operation) {
    case PB_OP_FLOOR:
        return find_floor(result, calc, x);
    case PB_OP_CEIL:
    case PB_OP_FLOOR_DIVIDE:
        return compose(result, calc, operation, x, y);
    default:
        break;
    }
    switch (demand == PB_DEMAND_EXACT ? PB_OP_NOTHING : operation) {
    case PB_OP_ADD:
    case PB_OP_SUBTRACT:
    case PB_OP_MULTIPLY:
    case PB_OP_DIVIDE:
        return operate(result, calc, pb_operator_of(operation), x, y);
    case PB_OP_NEGATE:
        return operate(result, calc, PB_SUBTRACT, 0, x);
    case PB_OP_POWER:
        return raise_to(result, calc, x, y);
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        return find_extreme(result, calc, operation == PB_OP_MAXIMUM, x, y);
    case PB_OP_ABS:
    case PB_OP_REMAINDER:
        return compose(result, calc, operation, x, y);
    default:
        return pb_calculate_exactly(result, calc, operation, x, y);
    }
}
