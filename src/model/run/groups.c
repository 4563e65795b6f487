/* The code after the draw is run on one outcome u, as far as the next draw or the end. Beside each
 * register that depends on u goes its slope. Each comparison narrows the interval of outcomes that
 * take the same path with the same slopes, and any other use leaves just u.
 *
 * Sound if no register with a slope is live where that run ends: all outcomes of the interval then
 * reach the same state with the same increments. A decision may have known more, but only what
 * cannot matter any more.
 *
 * The outcomes of an interval lie a *stride* apart. With a multiple of k for that, `u // k` has a
 * slope too, and `u % k` none. */
#include "model/run/groups.h"

#include "model/limits.h"

enum {
    FEWEST_OUTCOMES = 32,
    MANY_OUTCOMES = 4096, /* more are worth a closer look */
    MOST_IN_BLOCKS = 1 << 24,
    MOST_SLOPES = 8,
    MOST_TURNS = 1000, /* of loops that may never end */
    MOST_SAVED = 64,
    LONGEST_STRIDE = 1 << 20,
    STEP_COST = 8,
};

typedef struct {
    pb_machine *m;
    uint32_t draw;
    fmpz first, last;  /* the outcomes */
    fmpz below, above; /* how many strides the interval reaches from u; the first is not positive */
    ulong stride, period; /* the second: how many strides would have served the floors; or 0 */
    pb_register sloped[MOST_SLOPES];
    fmpq slopes[MOST_SLOPES];
    size_t count;
    fmpq x, y, slope, root; /* scratch */

    pb_register saved[MOST_SAVED];
    pb_value values[MOST_SAVED];
    size_t saved_count, increments, sealed;
} shadow;

static const fmpq FLAT = {0, 1};

static const fmpq *slope_of(const shadow *s, pb_register reg)
{
    for (size_t i = 0; i < s->count; i++)
        if (s->sloped[i] == reg)
            return &s->slopes[i];
    return &FLAT;
}

static bool set_slope(shadow *s, pb_register reg, const fmpq *slope)
{
    size_t i = 0;
    while (i < s->count && s->sloped[i] != reg)
        i++;
    if (fmpq_is_zero(slope) && i < s->count) {
        s->sloped[i] = s->sloped[--s->count];
        fmpq_swap(&s->slopes[i], &s->slopes[s->count]);
    } else if (!fmpq_is_zero(slope) && i < MOST_SLOPES) {
        s->count += i == s->count;
        s->sloped[i] = reg;
        fmpq_set(&s->slopes[i], slope);
    }
    return fmpq_is_zero(slope) || i < MOST_SLOPES;
}

/* Narrows the interval to where value + slope * (outcome - u) has the sign of value. */
static void keep_sign(shadow *s, const fmpq *value, const fmpq *slope)
{
    if (fmpq_is_zero(slope))
        return;
    fmpq_div(&s->root, value, slope);
    fmpz *reach = fmpq_numref(&s->root);
    int side = -fmpz_sgn(reach);
    fmpz_abs(reach, reach);
    fmpz_cdiv_q(reach, reach, fmpq_denref(&s->root));
    fmpz_one(fmpq_denref(&s->root));
    fmpz_sub_ui(reach, reach, side != 0);
    if (side >= 0 && fmpz_cmp(reach, &s->above) < 0)
        fmpz_set(&s->above, reach);
    fmpz_neg(reach, reach);
    if (side <= 0 && fmpz_cmp(reach, &s->below) > 0)
        fmpz_set(&s->below, reach);
}

/* Sets s->slope to that of the value's floor, in an interval where it has one. This changes the
 * value. */
static void follow_floor(shadow *s, fmpq *value)
{
    const fmpz *period = fmpq_denref(&s->slope);
    if (fmpz_is_one(period))
        return;
    bool is_short = s->period && fmpz_cmp_ui(period, LONGEST_STRIDE) <= 0;
    s->period = is_short ? s->period / n_gcd(s->period, (ulong)*period) * (ulong)*period : 0;
    s->period = s->period <= LONGEST_STRIDE / s->stride ? s->period : 0;
    fmpz_fdiv_r(fmpq_numref(value), fmpq_numref(value), fmpq_denref(value));
    keep_sign(s, value, &s->slope);
    fmpq_sub_si(value, value, 1);
    keep_sign(s, value, &s->slope);
    fmpq_zero(&s->slope);
}

static bool get(fmpq *number, pb_value value)
{
    if (pb_is_plain_number(value))
        pb_get_number(number, value);
    return pb_is_plain_number(value);
}

/* Leaves x - y in s->x, and its slope in s->slope. */
static bool subtract(shadow *s, pb_register x, pb_register y)
{
    if (!get(&s->x, s->m->registers[x]) || !get(&s->y, s->m->registers[y]))
        return false;
    fmpq_sub(&s->x, &s->x, &s->y);
    fmpq_sub(&s->slope, slope_of(s, x), slope_of(s, y));
    return true;
}

static bool keep_order(shadow *s, pb_register x, pb_register y)
{
    bool ok = subtract(s, x, y);
    if (ok)
        keep_sign(s, &s->x, &s->slope);
    return ok;
}

static bool follow_range(shadow *s, const pb_instruction *in)
{
    const pb_register *range = pb_list_items(s->m->program, in->list);
    pb_value step = s->m->registers[range[2]];
    if (slope_of(s, range[2]) != &FLAT || (step != pb_small(1) && step != pb_small(-1)))
        return false;
    if (in->operation == PB_OP_RANGE_CONTAINS)
        return keep_order(s, in->x, range[1]) && keep_order(s, in->x, range[0]) &&
               fmpz_is_one(fmpq_denref(&s->slope));
    return keep_order(s, range[step > 0], range[step < 0]) && fmpq_sgn(&s->x) < 0;
}

static bool follow_search(shadow *s, const pb_instruction *in)
{
    pb_value list = s->m->registers[in->y];
    if (!pb_is_array(list) || !get(&s->x, s->m->registers[in->x]))
        return false;
    for (size_t i = 0; i < pb_object_of(list)->count; i++) {
        if (!get(&s->y, pb_object_of(list)->items[i]))
            return false;
        fmpq_sub(&s->y, &s->x, &s->y);
        keep_sign(s, &s->y, slope_of(s, in->x));
    }
    return true;
}

static bool follow_division(shadow *s, const pb_instruction *in, const fmpq *of_x, const fmpq *of_y)
{
    if (of_y != &FLAT || fmpq_is_zero(&s->y))
        return false;
    fmpq_div(&s->slope, of_x, &s->y);
    if (in->operation == PB_OP_DIVIDE)
        return true;
    fmpq_div(&s->x, &s->x, &s->y);
    follow_floor(s, &s->x);
    if (in->operation == PB_OP_REMAINDER) {
        fmpq_mul(&s->slope, &s->slope, &s->y);
        fmpq_sub(&s->slope, of_x, &s->slope);
    }
    return true;
}

static bool follow_arithmetic(shadow *s, const pb_instruction *in)
{
    const fmpq *of_x = slope_of(s, in->x), *of_y = slope_of(s, in->y);
    if (!get(&s->x, s->m->registers[in->x]) || (in->y && !get(&s->y, s->m->registers[in->y])))
        return false;
    switch (in->operation) {
    case PB_OP_MOVE:
    case PB_OP_ADD:
        fmpq_add(&s->slope, of_x, of_y);
        return true;
    case PB_OP_SUBTRACT:
        fmpq_sub(&s->slope, of_x, of_y);
        return true;
    case PB_OP_MULTIPLY:
        fmpq_mul(&s->slope, of_x == &FLAT ? of_y : of_x, of_x == &FLAT ? &s->x : &s->y);
        return of_x == &FLAT || of_y == &FLAT;
    case PB_OP_DIVIDE:
    case PB_OP_FLOOR_DIVIDE:
    case PB_OP_REMAINDER:
        return follow_division(s, in, of_x, of_y);
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        keep_order(s, in->x, in->y);
        fmpq_set(&s->slope,
                 (fmpq_sgn(&s->x) < 0) == (in->operation == PB_OP_MINIMUM) ? of_x : of_y);
        return true;
    case PB_OP_ABS:
        keep_sign(s, &s->x, of_x);
        fmpq_mul_si(&s->slope, of_x, fmpq_sgn(&s->x));
        return true;
    case PB_OP_NEGATE:
        fmpq_neg(&s->slope, of_x);
        return true;
    case PB_OP_FLOOR:
    case PB_OP_CEIL:
        fmpq_set(&s->slope, of_x);
        follow_floor(s, &s->x);
        return true;
    default:
        return false;
    }
}

static bool follow_test(shadow *s, const pb_instruction *in)
{
    switch (in->operation) {
    case PB_OP_COMPARE:
    case PB_OP_JUMP_COMPARE:
        return keep_order(s, in->x, in->y);
    case PB_OP_JUMP_IF:
    case PB_OP_JUMP_UNLESS:
        pb_get_number(&s->x, s->m->registers[in->x]);
        keep_sign(s, &s->x, slope_of(s, in->x));
        return true;
    case PB_OP_COUNT_UP:
        if (slope_of(s, in->out) != &FLAT || !subtract(s, in->out, in->y))
            return false;
        fmpq_add_si(&s->x, &s->x, 1);
        keep_sign(s, &s->x, &s->slope);
        return true;
    case PB_OP_RANGE_CONTAINS:
    case PB_OP_RANGE_LENGTH:
        return follow_range(s, in);
    case PB_OP_CONTAINS:
        return follow_search(s, in);
    case PB_OP_CHECK:
        return pb_numbers_pass(s->m->program, in) &&
               (in->detail != PB_CHECK_TURNS || fmpz_is_one(fmpq_denref(slope_of(s, in->x))));
    default:
        return false;
    }
}

static bool lists_slope(const shadow *s, pb_list list)
{
    for (size_t i = 0; i < pb_list_count(s->m->program, list); i++)
        if (slope_of(s, pb_list_items(s->m->program, list)[i]) != &FLAT)
            return true;
    return false;
}

/* Before the instruction is carried out. False if it tells u from every other outcome. */
static bool follow(shadow *s, const pb_instruction *in)
{
    pb_family family = pb_opcodes[in->operation].family;
    bool updates = pb_has_trait(in->operation, PB_UPDATES) && slope_of(s, in->out) != &FLAT;
    if (in->operation == PB_OP_CALL || family == PB_FAMILY_MEMO)
        return false;
    if (!updates && slope_of(s, in->x) == &FLAT && slope_of(s, in->y) == &FLAT &&
        !lists_slope(s, in->list))
        return set_slope(s, in->out, &FLAT);
    if (family == PB_FAMILY_ARITHMETIC || in->operation == PB_OP_MOVE)
        return follow_arithmetic(s, in) && set_slope(s, in->out, &s->slope);
    return follow_test(s, in) && set_slope(s, in->out, &FLAT);
}

static bool run_on(shadow *s)
{
    pb_machine *m = s->m;
    pb_halt halt;
    for (size_t turns = 0; s->count && turns < MOST_TURNS;) {
        const pb_instruction *in = pb_next_instruction(m);
        if (in->operation == PB_OP_DISCARD ||
            (in->place && !lists_slope(s, m->program->places.items[in->place].live)))
            return true;
        turns += in->operation == PB_OP_LOOP;
        m->calc.steps += STEP_COST;
        if (in->operation == PB_OP_PLACE)
            m->next++;
        else if (pb_opcodes[in->operation].family == PB_FAMILY_HALT || !follow(s, in) ||
                 fmpz_equal(&s->below, &s->above) || !pb_machine_step(&halt, m))
            return false;
    }
    return !s->count;
}

static bool save(shadow *s, pb_list list)
{
    for (size_t i = 0; i < pb_list_count(s->m->program, list); i++) {
        if (s->saved_count == MOST_SAVED)
            return false;
        pb_register reg = s->saved[s->saved_count] = pb_list_items(s->m->program, list)[i];
        s->values[s->saved_count++] = pb_retain(s->m->registers[reg]);
    }
    return true;
}

/* Sets the interval around u, and leaves the machine at the draw. An error in the model is left for
 * the real run to meet. */
static bool find_interval(shadow *s, const fmpz *u)
{
    pb_machine *m = s->m;
    pb_register out = pb_next_instruction(m)->out;
    pb_value value;
    if (!pb_integer_value(&value, &m->calc.heap, u))
        return false;
    pb_set_register(m, out, value);
    fmpz_sub(&s->below, &s->first, u);
    fmpz_sub(&s->above, &s->last, u);
    fmpz_tdiv_q_ui(&s->below, &s->below, s->stride);
    fmpz_tdiv_q_ui(&s->above, &s->above, s->stride);
    s->count = 0;
    set_slope(s, out, &(fmpq){(slong)s->stride, 1});
    m->next++;
    m->started = m->calc.steps;
    m->next_check = m->started + (1 << 16);
    m->watch.next = UINT64_MAX;
    m->watch.loop = NULL;
    m->sealed_increments = s->increments;
    if (!run_on(s)) {
        fmpz_zero(&s->below);
        fmpz_zero(&s->above);
    }
    m->calc.fault = PB_NO_FAILURE;
    m->next = s->draw;
    pb_drop_increments(m, s->increments);
    m->sealed_increments = s->sealed;
    for (size_t i = 0; i < s->saved_count; i++)
        pb_set_register(m, s->saved[i], pb_retain(s->values[i]));
    return !pb_failed(m->calc.heap.ctx);
}

/* Where to look for groups before listing them. */
typedef enum {
    AT_MIDDLE,
    ANYWHERE,   /* there, or at either end */
    EVERYWHERE, /* there, and near both ends */
} look;

/* Of such a group, or 0 if they are small. */
static double group_size(shadow *s, fmpz_t u, look where)
{
    double size = 0;
    s->period = 1;
    for (int side = 0; side < (where == AT_MIDDLE ? 1 : 3); side++) {
        slong inside = where == EVERYWHERE ? FEWEST_OUTCOMES : 0;
        fmpz_add(u, &s->first, &s->last);
        fmpz_fdiv_q_2exp(u, u, 1);
        if (side)
            fmpz_add_si(u, side == 1 ? &s->first : &s->last, side == 1 ? inside : -inside);
        if (!find_interval(s, u))
            return 0;
        fmpz_sub(&s->above, &s->above, &s->below);
        size = fmpz_cmp_si(&s->above, FEWEST_OUTCOMES / 4) >= 0 ? fmpz_get_d(&s->above) : 0;
        if ((size > 0) != (where == EVERYWHERE))
            break;
    }
    return size;
}

/* Takes the stride with the largest groups. False if there are none, or too many. */
static bool find_stride(shadow *s, fmpz_t u, look where)
{
    double largest = 0;
    ulong best = s->stride = 1;
    do {
        double size = group_size(s, u, where);
        best = size > largest ? s->stride : best;
        largest = PB_MAX(largest, size);
        s->stride *= s->period;
    } while (where != AT_MIDDLE && s->period > 1);
    s->stride = best;
    fmpz_sub(u, &s->last, &s->first);
    return largest * PB_MAX_OUTCOMES > fmpz_get_d(u) && !pb_failed(s->m->calc.heap.ctx);
}

/* Of the outcomes from u on that lie whole strides from it. It stops early, with a period above 1,
 * once many groups are small for want of a longer stride. */
static bool list_class(pb_outcomes *outcomes, shadow *s, fmpz_t u, look where)
{
    pb_machine *m = s->m;
    for (size_t small = 0; fmpz_cmp(u, &s->last) <= 0; fmpz_addmul_ui(u, &s->above, s->stride)) {
        pb_value value;
        s->period = 1;
        if (!find_interval(s, u))
            return false;
        small += s->period > 1 && fmpz_cmp_si(&s->above, FEWEST_OUTCOMES / 4) < 0;
        if (small == FEWEST_OUTCOMES && where != AT_MIDDLE)
            return true;
        if (!pb_integer_value(&value, &m->calc.heap, u))
            return false;
        fmpz_add_ui(&s->above, &s->above, 1);
        bool ok = pb_add_outcome(outcomes, m, value, &s->above);
        pb_release(&m->calc.heap, value);
        if (!ok || (outcomes->count % MANY_OUTCOMES == 0 && !pb_machine_spend(m)))
            return false;
    }
    s->period = 1;
    return true;
}

/* The first looks may have missed a division, as in `u % 4 == 0 and u % 100 != 0`. */
static bool list_groups(pb_outcomes *outcomes, shadow *s, fmpz_t u, look where)
{
    bool ok = true;
    do {
        pb_outcomes_reset(outcomes, s->m);
        s->period = 1;
        for (ulong offset = 0; ok && s->period == 1 && offset < s->stride; offset++) {
            fmpz_add_ui(u, &s->first, offset);
            ok = list_class(outcomes, s, u, where);
        }
        s->stride *= s->period;
    } while (ok && s->period > 1);
    return ok;
}

/* Of the uniform's result, if it has a base then with it. */
static bool find_range(shadow *s, const pb_instruction *in)
{
    const pb_value *r = s->m->registers;
    pb_value base = in->list ? pb_operand(s->m, in, 0) : 0;
    if (!pb_is_integer(r[in->x]) || !pb_is_integer(r[in->y]) || !pb_is_integer(base))
        return false;
    bool subtracted = in->detail == PB_UNIFORM_SUBTRACTED;
    pb_get_number(&s->slope, base);
    pb_get_number(&s->x, r[subtracted ? in->y : in->x]);
    pb_get_number(&s->y, r[subtracted ? in->x : in->y]);
    (subtracted ? fmpz_sub : fmpz_add)(&s->first, &s->slope.num, &s->x.num);
    (subtracted ? fmpz_sub : fmpz_add)(&s->last, &s->slope.num, &s->y.num);
    return fmpz_cmp(&s->first, &s->last) < 0;
}

static bool group(bool *grouped, pb_outcomes *outcomes, pb_machine *m, look where)
{
    const pb_instruction *in = pb_next_instruction(m);
    const pb_place *places = m->program->places.items + in->place;
    shadow s = {m,
                m->next,
                .x = FLAT,
                .y = FLAT,
                .slope = FLAT,
                .root = FLAT,
                .increments = m->increments.count,
                .sealed = m->sealed_increments};
    for (size_t i = 0; i < MOST_SLOPES; i++)
        fmpq_init(&s.slopes[i]);
    fmpz u = 0;
    *grouped = find_range(&s, in) && save(&s, places[0].live) && find_stride(&s, &u, where);
    bool ok = *grouped ? list_groups(outcomes, &s, &u, where) : !pb_failed(m->calc.heap.ctx);
    while (s.saved_count)
        pb_release(&m->calc.heap, s.values[--s.saved_count]);
    for (size_t i = 0; i < MOST_SLOPES; i++)
        fmpq_clear(&s.slopes[i]);
    fmpq *fractions[] = {&s.x, &s.y, &s.slope, &s.root};
    fmpz *integers[] = {&u, &s.first, &s.last, &s.below, &s.above};
    for (size_t i = 0; i < PB_COUNT(fractions); i++)
        fmpq_clear(fractions[i]);
    for (size_t i = 0; i < PB_COUNT(integers); i++)
        fmpz_clear(integers[i]);
    return ok;
}

bool pb_group_outcomes(bool *grouped, pb_outcomes *outcomes, pb_machine *m)
{
    const pb_instruction *in = pb_next_instruction(m);
    pb_value low = m->registers[in->x], high = m->registers[in->y];
    double count = pb_is_small(low | high) ? (double)(pb_small_of(high) - pb_small_of(low)) + 1
                                           : PB_MAX_OUTCOMES;
    /* The expander has a cheap way of its own with a sum that is not so wide, whose blocks
     * of outcomes are shared between states. Single outcomes beside a group would not be. */
    bool has_blocks = m->program->places.items[in->place + 1].forgets_base;
    look where = count < MANY_OUTCOMES                  ? AT_MIDDLE
                 : has_blocks && count < MOST_IN_BLOCKS ? EVERYWHERE
                                                        : ANYWHERE;
    bool ok = pb_group_labels(grouped, outcomes, m);
    if (ok && !*grouped && in->detail != PB_UNIFORM_ACCUMULATED &&
        count >= (has_blocks ? MANY_OUTCOMES : FEWEST_OUTCOMES))
        ok = group(grouped, outcomes, m, where);
    if (*grouped && !m->grouped[m->next])
        m->grouped[m->next] = true;
    return ok;
}
