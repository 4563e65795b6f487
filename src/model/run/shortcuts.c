#include "model/run/shortcuts.h"

#include "model/values/small.h"
#include "number/arithmetic/double_words.h"
#include "number/arithmetic/word_residues.h"

/* Whether the general form makes a scalar of these operands. Where that is intricate, false. */
PB_ALWAYS_INLINE bool gives_scalar(pb_operation operation, pb_value x, pb_value y, pb_demand demand)
{
    pb_value small;
    switch (operation) {
    case PB_OP_NEGATE:
        return !pb_is_short(x);
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        return !pb_is_short(x) || !pb_is_short(y);
    case PB_OP_POWER:
        if (!pb_is_small(y) || !pb_is_short(x))
            return pb_is_small(y);
        if (pb_is_small(x) && y >= 0)
            return !pb_calculate_small(&small, PB_OP_POWER, x, y);
        return demand > PB_DEMAND_ORDER && y != 0 && !pb_is_own_inverse(x) && x != 0;
    case PB_OP_BINOM:
        return pb_is_small(x | y) && y >= 0 && y <= x && !pb_binom_stays_exact(x, y, demand);
    case PB_OP_FACTORIAL:
        return pb_is_small(x) && x >= pb_small(PB_SMALL_FACTORIALS);
    default:
        if (pb_is_small(x | y) && operation != PB_OP_DIVIDE)
            return !pb_calculate_small(&small, operation, x, y);
        return demand > PB_DEMAND_ORDER || !pb_is_short(x) || !pb_is_short(y);
    }
}

/* PB_UNDEFINED_WORD for any other value too. */
PB_ALWAYS_INLINE uint64_t word_of(pb_value value, pb_calculator *calc)
{
    pb_arithmetic *a = calc->arithmetic;
    if (pb_is_word(value))
        return pb_word_of(value);
    if (pb_is_small(value))
        return pb_word_of_integer(pb_small_of(value), a);
    return !pb_is_ratio(value)
               ? PB_UNDEFINED_WORD
               : pb_word_operate(PB_DIVIDE, pb_word_of_integer(pb_ratio_numerator(value), a),
                                 pb_word_of_integer(pb_ratio_denominator(value), a), a,
                                 calc->heap.ctx);
}

PB_ALWAYS_INLINE uint64_t find_word(pb_calculator *calc, pb_operation operation, pb_value x,
                                    pb_value y)
{
    pb_arithmetic *a = calc->arithmetic;
    uint64_t n = (uint64_t)pb_small_of(x);
    if (operation == PB_OP_BINOM)
        return pb_word_binom(n, (uint64_t)pb_small_of(y), a);
    if (operation == PB_OP_FACTORIAL)
        return n < a->factorials.count ? ((const uint64_t *)a->factorials.values)[n]
                                       : PB_UNDEFINED_WORD;
    uint64_t left = word_of(x, calc), right = operation <= PB_OP_DIVIDE ? word_of(y, calc) : 0;
    if ((left | right) & PB_UNDEFINED_WORD)
        return PB_UNDEFINED_WORD;
    if (operation == PB_OP_POWER)
        return pb_word_power(left, pb_small_of(y), a, calc->heap.ctx);
    return operation == PB_OP_NEGATE
               ? pb_word_operate(PB_SUBTRACT, 0, left, a, calc->heap.ctx)
               : pb_word_operate(pb_operator_of(operation), left, right, a, calc->heap.ctx);
}

#define WORD_SHORTCUT(name, operation)                                                           \
    static pb_value name(pb_calculator *calc, pb_value x, pb_value y, pb_demand demand)          \
    {                                                                                            \
        uint64_t word = gives_scalar(operation, x, y, demand) ? find_word(calc, operation, x, y) \
                                                              : PB_UNDEFINED_WORD;               \
        return word == PB_UNDEFINED_WORD ? PB_UNSET : pb_word_value(word);                       \
    }

WORD_SHORTCUT(add_words, PB_OP_ADD)
WORD_SHORTCUT(subtract_words, PB_OP_SUBTRACT)
WORD_SHORTCUT(multiply_words, PB_OP_MULTIPLY)
WORD_SHORTCUT(divide_words, PB_OP_DIVIDE)
WORD_SHORTCUT(raise_word, PB_OP_POWER)
WORD_SHORTCUT(binom_word, PB_OP_BINOM)
WORD_SHORTCUT(factorial_word, PB_OP_FACTORIAL)
WORD_SHORTCUT(negate_word, PB_OP_NEGATE)

pb_word_shortcut *pb_word_shortcut_for(pb_operation operation)
{
    static pb_word_shortcut *const shortcuts[PB_OP_COMPARE] = {
        [PB_OP_ADD] = add_words,
        [PB_OP_SUBTRACT] = subtract_words,
        [PB_OP_MULTIPLY] = multiply_words,
        [PB_OP_DIVIDE] = divide_words,
        [PB_OP_POWER] = raise_word,
        [PB_OP_BINOM] = binom_word,
        [PB_OP_FACTORIAL] = factorial_word,
        [PB_OP_NEGATE] = negate_word,
    };
    return shortcuts[operation];
}

PB_ALWAYS_INLINE bool get_double_word(pb_double_word *word, pb_value value)
{
    if (pb_is_kind(value, PB_OBJECT_SCALAR))
        *word = *(const pb_double_word *)pb_scalar_in(pb_object_of(value));
    else if (pb_is_small(value))
        *word = pb_double_word_of_integer(pb_small_of(value));
    else if (pb_is_ratio(value))
        *word =
            pb_double_word_operate(PB_DIVIDE, pb_double_word_of_integer(pb_ratio_numerator(value)),
                                   pb_double_word_of_integer(pb_ratio_denominator(value)));
    else
        return false;
    return true;
}

static bool put_double_word(pb_value *out, pb_heap *heap, const pb_double_word *word)
{
    pb_object *box = pb_new_scalar(heap, 0);
    if (!box)
        return false;
    *(pb_double_word *)pb_scalar_in(box) = *word;
    pb_assign(heap, out, pb_object_value(box));
    return true;
}

/* Passes the journal's next entry, if these orders settle it. */
PB_ALWAYS_INLINE int enter_orders(pb_machine *m, int orders, int test)
{
    pb_journal *journal = m->calc.journal;
    size_t at = m->calc.moment.orders;
    if (!journal || at == journal->orders.capacity)
        return 0;
    orders &= at < journal->orders.count ? journal->orders.items[at] : PB_ANY_ORDER;
    if (!pb_orders_settle(orders, test) && test != PB_FOR_EXTREME)
        return 0;
    journal->orders.items[at] = (uint8_t)orders;
    journal->orders.count = PB_MAX(journal->orders.count, at + 1);
    m->calc.moment.orders++;
    return orders;
}

static bool find_extreme(pb_double_word *result, pb_machine *m, bool larger, pb_double_word x,
                         pb_double_word y)
{
    int orders = enter_orders(m, pb_double_word_orders(x, y), PB_FOR_EXTREME);
    if (!pb_orders_settle(orders, PB_FOR_EXTREME))
        return pb_double_word_methods.extreme(result, &x, &y, larger, m->calc.arithmetic);
    *result = (orders & PB_GREATER) == (larger ? PB_GREATER : 0) ? x : y;
    return orders;
}

static bool look_up(pb_double_word *result, const pb_arithmetic *a, bool is_binom, size_t n,
                    size_t k)
{
    const pb_double_word *values = (const pb_double_word *)a->factorials.values;
    const pb_double_word *reciprocals = (const pb_double_word *)a->factorials.reciprocals;
    if (n >= a->factorials.count)
        return false;
    k = PB_MIN(k, n - k);
    *result = is_binom
                  ? pb_double_word_operate(
                        PB_MULTIPLY, pb_double_word_operate(PB_MULTIPLY, values[n], reciprocals[k]),
                        reciprocals[n - k])
                  : values[n];
    return true;
}

PB_ALWAYS_INLINE bool find_double_word(pb_double_word *result, pb_machine *m,
                                       pb_operation operation, pb_value x, pb_value y)
{
    pb_arithmetic *a = m->calc.arithmetic;
    pb_double_word left, right;
    if (operation == PB_OP_BINOM || operation == PB_OP_FACTORIAL)
        return look_up(result, a, operation == PB_OP_BINOM, (size_t)pb_small_of(x),
                       (size_t)pb_small_of(y));
    if (!get_double_word(&left, x) || (operation == PB_OP_DIVIDE && y == 0))
        return false;
    if (operation == PB_OP_POWER)
        return a->methods->power(result, &left, &(fmpz){pb_small_of(y)}, a, m->calc.heap.ctx);
    if (operation == PB_OP_NEGATE) {
        *result = (pb_double_word){-left.high, -left.low, left.radius, left.scale};
        return true;
    }
    if (!get_double_word(&right, y))
        return false;
    if (operation > PB_OP_DIVIDE)
        return find_extreme(result, m, operation == PB_OP_MAXIMUM, left, right);
    *result = pb_double_word_operate(pb_operator_of(operation), left, right);
    return true;
}

#define DOUBLE_WORD_SHORTCUT(name, operation)                                         \
    __attribute__((noinline)) static bool name(pb_machine *m, pb_value x, pb_value y, \
                                               pb_demand demand, pb_value *out)       \
    {                                                                                 \
        pb_double_word result;                                                        \
        return gives_scalar(operation, x, y, demand) &&                               \
               find_double_word(&result, m, operation, x, y) &&                       \
               put_double_word(out, &m->calc.heap, &result);                          \
    }

DOUBLE_WORD_SHORTCUT(add_double_words, PB_OP_ADD)
DOUBLE_WORD_SHORTCUT(subtract_double_words, PB_OP_SUBTRACT)
DOUBLE_WORD_SHORTCUT(multiply_double_words, PB_OP_MULTIPLY)
DOUBLE_WORD_SHORTCUT(divide_double_words, PB_OP_DIVIDE)
DOUBLE_WORD_SHORTCUT(raise_double_word, PB_OP_POWER)
DOUBLE_WORD_SHORTCUT(least_double_word, PB_OP_MINIMUM)
DOUBLE_WORD_SHORTCUT(greatest_double_word, PB_OP_MAXIMUM)
DOUBLE_WORD_SHORTCUT(binom_double_word, PB_OP_BINOM)
DOUBLE_WORD_SHORTCUT(factorial_double_word, PB_OP_FACTORIAL)
DOUBLE_WORD_SHORTCUT(negate_double_word, PB_OP_NEGATE)

PB_ALWAYS_INLINE bool is_one_double(pb_value value)
{
    return pb_is_small(value) && (uint64_t)value + (UINT64_C(1) << 54) < UINT64_C(1) << 55;
}

/* An integer of 30 bits with its sign, which takes a shorter test. */
PB_ALWAYS_INLINE bool is_modest(pb_value value)
{
    return !(((uint64_t)value + (UINT64_C(1) << 30)) & ~(uint64_t)(INT32_MAX - 1));
}

PB_ALWAYS_INLINE bool is_boxed(pb_value value)
{
    const pb_object *object = pb_object_of(value);
    return __builtin_expect((uintptr_t)object % 8 == 0 && object->kind == PB_OBJECT_SCALAR, true);
}

PB_ALWAYS_INLINE pb_double_word unbox(pb_value value)
{
    return *(const pb_double_word *)pb_scalar_in(pb_object_of(value));
}

/* Of a scalar, a short fraction, or an integer that is one double. */
PB_ALWAYS_INLINE bool get_at_once(pb_double_word *word, pb_value value)
{
    if (is_boxed(value))
        *word = unbox(value);
    else if (is_one_double(value))
        *word = (pb_double_word){(double)pb_small_of(value), 0, 0, 0};
    else if (pb_is_ratio(value))
        *word = pb_double_word_share((pb_double_word){(double)pb_ratio_numerator(value), 0, 0, 0},
                                     (double)pb_ratio_denominator(value));
    else
        return false;
    return true;
}

/* Into the box that is there, unless that is shared. */
PB_ALWAYS_INLINE bool put_at_once(pb_value *out, pb_heap *heap, pb_double_word word)
{
    pb_object *box = pb_object_of(*out);
    if (!pb_double_word_has_normal_size(word))
        return false;
    if (!is_boxed(*out) || box->references != 1) {
        if (pb_is_object(*out) && box->references == 1)
            return false;
        pb_object *fresh = pb_take_free_scalar(heap);
        if (!fresh)
            return false;
        if (pb_is_object(*out))
            box->references -= box->references != 0;
        *out = pb_object_value(box = fresh);
    }
    *(pb_double_word *)pb_scalar_in(box) = word;
    return true;
}

/* The commonest cases of + - * /, with no call in them. Only a product or a quotient of two
 * scalars can have a new scale. */
PB_ALWAYS_INLINE bool operate_at_once(pb_heap *heap, pb_operator operation, pb_value x, pb_value y,
                                      pb_value *out)
{
    if (operation == PB_MULTIPLY && is_modest(y) && is_boxed(x))
        return put_at_once(out, heap, pb_double_word_multiple(unbox(x), (double)pb_small_of(y)));
    if (operation == PB_MULTIPLY && is_modest(x) && is_boxed(y))
        return put_at_once(out, heap, pb_double_word_multiple(unbox(y), (double)pb_small_of(x)));
    if (operation == PB_DIVIDE && is_modest(y) && y != 0 && is_boxed(x))
        return put_at_once(out, heap, pb_double_word_share(unbox(x), (double)pb_small_of(y)));
    pb_double_word left, right;
    if (is_boxed(x) && is_boxed(y)) {
        left = unbox(x);
        right = unbox(y);
    } else if (!(is_boxed(x) || is_boxed(y)) || !get_at_once(&left, x) || !get_at_once(&right, y)) {
        return false;
    }
    pb_double_word result = pb_double_word_apply(operation, left, right);
    return (operation <= PB_SUBTRACT || pb_double_word_is_in_range(result)) &&
           put_at_once(out, heap, result);
}

/* Of two scalars that are far apart, the one that is chosen needs no copy. */
static bool choose_at_once(pb_machine *m, bool larger, pb_value x, pb_value y, pb_value *out)
{
    if (!is_boxed(x) || !is_boxed(y))
        return false;
    int order =
        pb_double_word_plain_order(pb_scalar_in(pb_object_of(x)), pb_scalar_in(pb_object_of(y)));
    if (order == PB_ANY_ORDER || !enter_orders(m, order, PB_FOR_EXTREME))
        return false;
    pb_assign(&m->calc.heap, out, pb_retain((order == PB_GREATER) == larger ? x : y));
    return true;
}

static bool take_least(pb_machine *m, pb_value x, pb_value y, pb_demand demand, pb_value *out)
{
    return choose_at_once(m, false, x, y, out) || least_double_word(m, x, y, demand, out);
}

static bool take_greatest(pb_machine *m, pb_value x, pb_value y, pb_demand demand, pb_value *out)
{
    return choose_at_once(m, true, x, y, out) || greatest_double_word(m, x, y, demand, out);
}

/* Where `fma` may be a call, these are compiled for the processors that have the instruction. */
#ifdef __x86_64__
#define WITH_FMA __attribute__((target("fma")))
#define HAS_FMA __builtin_cpu_supports("fma")
#else
#define WITH_FMA
#define HAS_FMA true
#endif

#define QUICKER_SHORTCUT(name, operation, otherwise)                                   \
    WITH_FMA static bool name(pb_machine *m, pb_value x, pb_value y, pb_demand demand, \
                              pb_value *out)                                           \
    {                                                                                  \
        return operate_at_once(&m->calc.heap, operation, x, y, out) ||                 \
               otherwise(m, x, y, demand, out);                                        \
    }

QUICKER_SHORTCUT(add_with_fma, PB_ADD, add_double_words)
QUICKER_SHORTCUT(subtract_with_fma, PB_SUBTRACT, subtract_double_words)
QUICKER_SHORTCUT(multiply_with_fma, PB_MULTIPLY, multiply_double_words)
QUICKER_SHORTCUT(divide_with_fma, PB_DIVIDE, divide_double_words)

pb_double_word_shortcut *pb_double_word_shortcut_for(pb_operation operation)
{
    static pb_double_word_shortcut *const with_fma[] = {add_with_fma, subtract_with_fma,
                                                        multiply_with_fma, divide_with_fma};
    static pb_double_word_shortcut *const shortcuts[PB_OP_COMPARE] = {
        [PB_OP_ADD] = add_double_words,
        [PB_OP_SUBTRACT] = subtract_double_words,
        [PB_OP_MULTIPLY] = multiply_double_words,
        [PB_OP_DIVIDE] = divide_double_words,
        [PB_OP_POWER] = raise_double_word,
        [PB_OP_MINIMUM] = take_least,
        [PB_OP_MAXIMUM] = take_greatest,
        [PB_OP_BINOM] = binom_double_word,
        [PB_OP_FACTORIAL] = factorial_double_word,
        [PB_OP_NEGATE] = negate_double_word,
    };
    return operation <= PB_OP_DIVIDE && HAS_FMA ? with_fma[pb_operator_of(operation)]
                                                : shortcuts[operation];
}

bool pb_take_shortcut(pb_machine *m, const pb_instruction *in)
{
    pb_value *r = m->registers;
    if (m->calc.heap.scalars == &pb_double_word_methods) {
        pb_double_word_shortcut *shortcut = pb_double_word_shortcut_for(in->operation);
        return shortcut && shortcut(m, r[in->x], r[in->y], in->demand, &r[in->out]);
    }
    pb_word_shortcut *shortcut = m->calc.heap.scalars == &pb_word_residue_methods
                                     ? pb_word_shortcut_for(in->operation)
                                     : NULL;
    pb_value result = shortcut ? shortcut(&m->calc, r[in->x], r[in->y], in->demand) : PB_UNSET;
    if (result != PB_UNSET)
        pb_set_register(m, in->out, result);
    return result != PB_UNSET;
}

int pb_order_by_shortcut(pb_machine *m, pb_value x, pb_value y, int test)
{
    pb_double_word left, right;
    if (!pb_is_scalar(x) && !pb_is_scalar(y))
        return 0;
    if (m->calc.heap.scalars == &pb_double_word_methods)
        return get_double_word(&left, x) && get_double_word(&right, y)
                   ? enter_orders(m, pb_double_word_orders(left, right), test)
                   : 0;
    if (m->calc.heap.scalars != &pb_word_residue_methods)
        return 0;
    uint64_t one = word_of(x, &m->calc), other = word_of(y, &m->calc);
    return (one | other) & PB_UNDEFINED_WORD
               ? 0
               : enter_orders(m, one == other ? PB_ANY_ORDER : PB_LESS | PB_GREATER, test);
}

pb_value pb_list_by_shortcut(pb_machine *m, const pb_instruction *in)
{
    size_t count = pb_operand_count(m, in);
    for (size_t i = 0; i < count; i++)
        if (!pb_is_short(pb_operand(m, in, i)) && !pb_is_scalar(pb_operand(m, in, i)))
            return PB_UNSET;
    pb_object *list =
        in->y ? NULL : pb_new_object(&m->calc.heap, PB_OBJECT_ARRAY, pb_room_of_list(count));
    for (size_t i = 0; list && i < count; i++)
        pb_append_item(list, pb_retain(pb_operand(m, in, i)));
    return list ? pb_object_value(list) : PB_UNSET;
}
