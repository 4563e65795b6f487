/* Arithmetic and comparisons on the lanes of a batch. */
#include "model/batch/operations.h"

typedef struct {
    pb_batch *batch;
    pb_mask mask;
    bool ok; /* every result so far has fitted */
} calculation;

static pb_column apply(calculation *c, pb_operation operation, pb_column x, pb_column y)
{
    c->ok = c->ok && pb_column_calculate(&x, c->batch, operation, x, y, c->mask);
    return x;
}

static void share_bottom(calculation *c, pb_quotient *x, pb_quotient *y)
{
    if (pb_is_same_column(x->bottom, y->bottom))
        return;
    x->top = apply(c, PB_OP_MULTIPLY, x->top, y->bottom);
    y->top = apply(c, PB_OP_MULTIPLY, y->top, x->bottom);
    x->bottom = y->bottom = apply(c, PB_OP_MULTIPLY, x->bottom, y->bottom);
}

static pb_quotient calculate_columns(calculation *c, pb_operation operation, pb_quotient x,
                                     pb_quotient y)
{
    const pb_column one = pb_constant_column(1);
    switch (operation) {
    case PB_OP_ADD:
    case PB_OP_SUBTRACT:
    case PB_OP_MINIMUM:
    case PB_OP_MAXIMUM:
        share_bottom(c, &x, &y);
        return (pb_quotient){apply(c, operation, x.top, y.top), x.bottom};
    case PB_OP_NEGATE:
    case PB_OP_ABS:
        return (pb_quotient){apply(c, operation, x.top, one), x.bottom};
    case PB_OP_DIVIDE:
        y.top = y.top.least > 0 ? y.top : pb_column_tighten(c->batch, y.top, c->mask);
        c->ok = y.top.least > 0;
        return calculate_columns(c, PB_OP_MULTIPLY, x, (pb_quotient){y.bottom, y.top});
    case PB_OP_MULTIPLY:
        return (pb_quotient){apply(c, operation, x.top, y.top),
                             apply(c, operation, x.bottom, y.bottom)};
    case PB_OP_FLOOR:
        return (pb_quotient){apply(c, PB_OP_FLOOR_DIVIDE, x.top, x.bottom), one};
    case PB_OP_POWER:
        c->ok = pb_is_constant(y.top) && y.top.least == 2 && y.bottom.most == 1;
        return calculate_columns(c, PB_OP_MULTIPLY, x, x);
    default:
        c->ok = x.bottom.most == 1 && y.bottom.most == 1;
        return (pb_quotient){apply(c, operation, x.top, y.top), one};
    }
}

const pb_datum *pb_gather_numbers(pb_workspace *w, const pb_value *values, pb_mask mask)
{
    int32_t *tops = pb_batch_take_lanes(&w->batch, sizeof *tops);
    int32_t *bottoms = pb_batch_take_lanes(&w->batch, sizeof *bottoms);
    int32_t least = INT32_MAX, most = -INT32_MAX, least_bottom = INT32_MAX, most_bottom = 1;
    size_t first = pb_first_lane(mask);
    for (size_t lane = 0; lane < w->batch.width; lane++) {
        pb_value value = values[mask.items[lane] ? lane : first];
        bool is_integer = pb_is_small(value);
        if (is_integer ? !pb_fits_column(pb_small_of(value)) : !pb_is_ratio(value))
            return NULL;
        tops[lane] = (int32_t)(is_integer ? pb_small_of(value) : pb_ratio_numerator(value));
        bottoms[lane] = is_integer ? 1 : (int32_t)pb_ratio_denominator(value);
        least = PB_MIN(least, tops[lane]);
        most = PB_MAX(most, tops[lane]);
        least_bottom = PB_MIN(least_bottom, bottoms[lane]);
        most_bottom = PB_MAX(most_bottom, bottoms[lane]);
    }
    return pb_number_datum(w, (pb_quotient){pb_column_of(tops, least, most),
                                            pb_column_of(bottoms, least_bottom, most_bottom)});
}

/* For the rarer operations, and for fractions that fit only in lowest terms. */
static const pb_datum *calculate_each(pb_workspace *w, pb_operation operation, const pb_datum *x,
                                      const pb_datum *y, pb_mask mask)
{
    pb_calculator *calc = &w->machine.calc;
    pb_value *results = pb_batch_take_lanes(&w->batch, sizeof *results);
    calc->steps += 4 * mask.count;
    for (size_t lane = 0; lane < w->batch.size; lane++) {
        if (!mask.items[lane])
            continue;
        pb_value a = pb_value_in_lane(w, x, lane, NULL), b = pb_value_in_lane(w, y, lane, NULL);
        pb_batch_require(&w->batch,
                         pb_calculate(&results[lane], calc, operation, a, b, PB_DEMAND_EXACT));
        pb_release(&calc->heap, a);
        pb_release(&calc->heap, b);
        if (!pb_is_short(results[lane])) {
            pb_release(&calc->heap, results[lane]);
            return NULL;
        }
    }
    return pb_gather_numbers(w, results, mask);
}

const pb_datum *pb_batch_calculate(pb_workspace *w, pb_operation operation, const pb_datum *x,
                                   const pb_datum *y, pb_mask mask)
{
    pb_quotient a, b = {pb_constant_column(0), pb_constant_column(1)};
    if (!pb_as_quotient(&a, w, x) || (!pb_is_unary(operation) && !pb_as_quotient(&b, w, y)))
        return NULL;
    calculation c = {&w->batch, mask, true};
    pb_quotient result = calculate_columns(&c, operation, a, b);
    return c.ok ? pb_number_datum(w, result) : calculate_each(w, operation, x, y, mask);
}

/* The sides are equal just where the arrays are. */
static bool compare_arrays(pb_column sides[2], pb_workspace *w, const pb_cells *x,
                           const pb_cells *y, pb_mask mask)
{
    if (x->presence || y->presence || x->low != y->low || x->count != y->count)
        return false;
    pb_mask equal = mask;
    for (size_t i = 0; i < x->count && equal.count; i++) {
        if (!pb_batch_comparands(sides, w, x->items[i], y->items[i], PB_EQUAL, equal))
            return false;
        equal = pb_mask_where(&w->batch, equal, sides[0], sides[1], PB_EQUAL);
    }
    sides[0] = pb_column_of(equal.items, 0, equal.count > 0);
    sides[1] = pb_constant_column(1);
    return true;
}

bool pb_batch_comparands(pb_column sides[2], pb_workspace *w, const pb_datum *x, const pb_datum *y,
                         int orders, pb_mask mask)
{
    pb_quotient a, b;
    pb_cells one, other;
    if (!pb_as_quotient(&a, w, x) || !pb_as_quotient(&b, w, y))
        return (orders == PB_EQUAL || orders == PB_UNEQUAL) && pb_as_cells(&one, w, x) &&
               pb_as_cells(&other, w, y) && compare_arrays(sides, w, &one, &other, mask);
    calculation c = {&w->batch, mask, true};
    share_bottom(&c, &a, &b);
    sides[0] = a.top;
    sides[1] = b.top;
    return c.ok;
}
