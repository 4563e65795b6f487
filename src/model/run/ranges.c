/* Instructions on a range: first, first + step, ... as far as the bound. */
#include "model/run/machine.h"

typedef struct {
    fmpq_t first, step;
    fmpz_t length;
} range;

static bool measure(range *r, pb_machine *m, const pb_instruction *in)
{
    fmpq_t span;
    fmpq_init(span);
    bool ok = pb_exact_number(r->first, &m->calc, pb_operand(m, in, 0)) &&
              pb_exact_number(span, &m->calc, pb_operand(m, in, 1)) &&
              pb_exact_number(r->step, &m->calc, pb_operand(m, in, 2)) &&
              (!fmpq_is_zero(r->step) || PB_COMPLAIN(&m->calc, "the step of a range is 0"));
    if (ok) {
        fmpq_sub(span, span, r->first);
        fmpq_div(span, span, r->step);
        fmpz_fdiv_q(r->length, fmpq_numref(span), fmpq_denref(span));
        fmpz_add_ui(r->length, r->length, 1);
        if (fmpz_sgn(r->length) < 0)
            fmpz_zero(r->length);
    }
    fmpq_clear(span);
    return ok;
}

static bool contains(pb_value *result, pb_machine *m, const range *r, pb_value item)
{
    fmpq_t position;
    fmpq_init(position);
    bool ok = pb_exact_number(position, &m->calc, item);
    fmpq_sub(position, position, r->first);
    fmpq_div(position, position, r->step);
    *result = pb_small(fmpz_is_one(fmpq_denref(position)) && fmpq_sgn(position) >= 0 &&
                       fmpz_cmp(fmpq_numref(position), r->length) < 0);
    fmpq_clear(position);
    return ok;
}

/* The range's values, or the items that they index in `source`. */
static bool list_range(pb_value *result, pb_machine *m, range *r, const pb_object *source)
{
    size_t count = COEFF_IS_MPZ(*r->length) ? SIZE_MAX : (size_t)*r->length, offset;
    /* An overlong slice meets a bad index first. */
    pb_object *list =
        pb_new_array(m, source ? (double)PB_MIN(count, source->count + 1U) : fmpz_get_d(r->length));
    if (!list)
        return false;
    *result = pb_object_value(list);
    for (pb_value value; list->count < count; fmpq_add(r->first, r->first, r->step)) {
        if (!pb_number_value(&value, &m->calc.heap, r->first) ||
            (source && !pb_find_offset(&offset, m, source, value)))
            return false;
        pb_append_item(list, source ? pb_retain(source->items[offset]) : value);
    }
    m->calc.steps += 4 * count;
    return true;
}

static bool execute_general(pb_value *result, pb_machine *m, const pb_instruction *in,
                            const pb_object *source)
{
    range r;
    fmpq_init(r.first);
    fmpq_init(r.step);
    fmpz_init(r.length);
    bool ok = measure(&r, m, in);
    if (in->operation == PB_OP_RANGE_LENGTH)
        ok = ok && pb_integer_value(result, &m->calc.heap, r.length);
    else if (in->operation == PB_OP_RANGE_CONTAINS)
        ok = ok && contains(result, m, &r, m->registers[in->x]);
    else
        ok = ok && list_range(result, m, &r, source);
    fmpq_clear(r.first);
    fmpq_clear(r.step);
    fmpz_clear(r.length);
    return ok;
}

/* Makes the array in `reg` the list of its first items, and hands it over. */
static pb_value shorten(pb_machine *m, pb_register reg, size_t count)
{
    pb_object *list = pb_object_of(m->registers[reg]);
    m->registers[reg] = PB_UNSET;
    m->calc.steps += (list->count - count) / 2 + 2;
    while (list->count > count)
        pb_release(&m->calc.heap, list->items[--list->count]);
    list->low = 1;
    return pb_object_value(list);
}

/* For consecutive small integers. */
static bool execute_plain(pb_value *result, pb_machine *m, const pb_instruction *in,
                          const pb_object *source, pb_value first, pb_value last)
{
    size_t count = last < first ? 0 : (size_t)(pb_small_of(last) - pb_small_of(first)) + 1;
    if (in->operation == PB_OP_RANGE_CONTAINS || in->operation == PB_OP_RANGE_LENGTH) {
        pb_value item = m->registers[in->x];
        *result = pb_small(in->x ? first <= item && item <= last : (int64_t)count);
        return true;
    }
    size_t start = 0, end;
    if (source && count &&
        (!pb_find_offset(&start, m, source, first) || !pb_find_offset(&end, m, source, last)))
        return false;
    if (source && !start && count > source->count / 2 && pb_can_take_over(m, in->x)) {
        *result = shorten(m, in->x, count);
        return true;
    }
    pb_object *list = pb_new_array(m, (double)count);
    if (!list)
        return false;
    if (source)
        pb_append_items(list, source, start, count);
    for (; list->count < count; list->count++)
        list->items[list->count] = first + pb_small(list->count);
    *result = pb_object_value(list);
    return true;
}

static bool is_moderate(pb_value value)
{
    return pb_is_small(value) && value > INT64_MIN / 4 && value < INT64_MAX / 4;
}

bool pb_execute_range(pb_machine *m, const pb_instruction *in)
{
    pb_value first = pb_operand(m, in, 0), last = pb_operand(m, in, 1), result;
    bool slices = in->operation == PB_OP_SLICE;
    const pb_object *source = slices ? pb_array_in(m, m->registers[in->x]) : NULL;
    if (slices && !source)
        return false;
    bool plain = is_moderate(first) && is_moderate(last) && pb_operand(m, in, 2) == pb_small(1) &&
                 (in->operation != PB_OP_RANGE_CONTAINS || pb_is_small(m->registers[in->x]));
    if (!(plain ? execute_plain(&result, m, in, source, first, last)
                : execute_general(&result, m, in, source)))
        return false;
    pb_set_register(m, in->out, result);
    return true;
}
