#include "sweep/weights.h"

static pb_batch *batch_of(const pb_row_weights *w)
{
    return &w->stepper->w.batch;
}

void *pb_new_row(const pb_row_weights *w)
{
    return pb_batch_take_lanes(batch_of(w), 2 * w->arithmetic.size);
}

void *pb_zero_row(const pb_row_weights *w)
{
    return memset(pb_new_row(w), 0, batch_of(w)->size * w->arithmetic.size);
}

static void *row_of(const pb_row_weights *w, pb_column integers)
{
    void *row = pb_new_row(w);
    w->arithmetic.methods->convert(row, integers, batch_of(w)->size, &w->arithmetic);
    return row;
}

void *pb_row_of_ones(const pb_row_weights *w)
{
    return row_of(w, pb_constant_column(1));
}

void pb_apply_factor(void *out, const void *numbers, pb_row_factor factor, const pb_row_weights *w)
{
    const pb_row_arithmetic *a = &w->arithmetic;
    (factor.is_shared ? a->methods->scale : a->methods->multiply)(out, numbers, factor.numbers,
                                                                  batch_of(w)->size, a);
}

static void invert(const pb_row_weights *w, void *numbers, size_t count)
{
    pb_batch_require(batch_of(w), w->arithmetic.methods->invert(numbers, count, &w->arithmetic));
}

void *pb_invert_row(const pb_row_weights *w, const void *numbers, pb_mask mask)
{
    void *row = pb_row_of_ones(w);
    w->arithmetic.methods->copy(row, numbers, mask.items, batch_of(w)->size);
    invert(w, row, batch_of(w)->size);
    return row;
}

static void *number_of(const pb_row_weights *w, const fmpz_t integer)
{
    const pb_row_arithmetic *a = &w->arithmetic;
    void *number = pb_batch_take(batch_of(w), 2 * a->size);
    if (*integer >= 0 && *integer <= INT32_MAX)
        a->methods->convert(number, pb_constant_column((int32_t)*integer), 1, a);
    else
        pb_batch_require(batch_of(w), a->methods->set(number, integer, a));
    return number;
}

static void *reciprocal_of(pb_row_weights *w, const fmpz_t divisor)
{
    void *number = number_of(w, divisor);
    size_t slot = (size_t)*divisor % PB_KEPT_DIVISORS;
    if (w->kept[slot].divisor == *divisor)
        return memcpy(number, w->kept[slot].reciprocal, w->arithmetic.size);
    invert(w, number, 1);
    if (!COEFF_IS_MPZ(*divisor)) {
        w->kept[slot].divisor = *divisor;
        memcpy(w->kept[slot].reciprocal, number, w->arithmetic.size);
    }
    return number;
}

pb_row_factor pb_fraction_factor(pb_row_weights *w, const fmpq_t fraction)
{
    void *number = number_of(w, fmpq_numref(fraction));
    w->arithmetic.methods->multiply(number, number, reciprocal_of(w, fmpq_denref(fraction)), 1,
                                    &w->arithmetic);
    return (pb_row_factor){number, true};
}

static pb_row_factor reciprocals_of(pb_row_weights *w, pb_column divisors, pb_mask mask)
{
    if (pb_is_constant(divisors))
        return (pb_row_factor){reciprocal_of(w, &(fmpz){divisors.least}), true};
    void *row =
        row_of(w, pb_column_select(batch_of(w), mask.items, divisors, pb_constant_column(1)));
    invert(w, row, batch_of(w)->size);
    return (pb_row_factor){row, false};
}

pb_row_factor pb_quotient_factor(pb_row_weights *w, pb_quotient number, pb_mask mask)
{
    void *row = row_of(w, number.top);
    if (number.bottom.most > 1)
        pb_apply_factor(row, row, reciprocals_of(w, number.bottom, mask), w);
    return (pb_row_factor){row, false};
}

/* Also counts the factor's roundings, with that of multiplying by it, and a divisor's bits. */
static pb_row_factor weigh(double *roundings, unsigned *bits, pb_row_weights *w,
                           const pb_batch_move *move)
{
    bool divides = move->kind == PB_MOVE_OVER;
    *roundings += 1 + divides;
    if (move->amount->kind == PB_DATUM_NUMBER) {
        pb_column integers = move->amount->number.top;
        *bits += divides ? FLINT_BIT_COUNT((ulong)integers.most) : 0;
        if (divides)
            return reciprocals_of(w, integers, move->mask);
        if (integers.least < 0)
            integers = pb_column_tighten(batch_of(w), integers, move->mask);
        return (pb_row_factor){row_of(w, integers), false};
    }
    pb_value value = move->amount->shared;
    fmpz_t copy = {0};
    const fmpz *integer = copy;
    if (pb_is_small(value)) {
        pb_batch_require(batch_of(w), pb_small_of(value) <= COEFF_MAX);
        *copy = pb_small_of(value);
    } else {
        integer = fmpq_numref(pb_number_in(pb_object_of(value)));
    }
    *roundings += fmpz_bits(integer) > 31;
    *bits += divides ? (unsigned)fmpz_bits(integer) : 0;
    return (pb_row_factor){divides ? reciprocal_of(w, integer) : number_of(w, integer), true};
}

void pb_weigh_moves(pb_row_weights *w)
{
    double roundings[PB_DEEPEST_BRANCH + 1] = {0};
    unsigned bits[PB_DEEPEST_BRANCH + 1] = {0};
    w->factors = PB_TAKE(pb_row_factor, w->stepper->moves.count, batch_of(w));
    w->roundings = w->bits = 0;
    for (size_t i = 0, depth = 0; i < w->stepper->moves.count; i++) {
        const pb_batch_move *move = &w->stepper->moves.items[i];
        depth -= move->kind == PB_MOVE_CLOSE;
        if (move->kind >= PB_MOVE_CLOSE)
            continue;
        depth++;
        roundings[depth] = roundings[depth - 1];
        bits[depth] = bits[depth - 1];
        if (move->kind <= PB_MOVE_OVER)
            w->factors[i] = weigh(&roundings[depth], &bits[depth], w, move);
        w->roundings = PB_MAX(w->roundings, roundings[depth]);
        w->bits = PB_MAX(w->bits, bits[depth]);
    }
    pb_batch_require(batch_of(w), !w->arithmetic.precision || w->bits <= PB_WEIGHT_BITS);
}

void *pb_row_total(const pb_row_weights *w, const void *numbers, pb_mask mask)
{
    const pb_row_arithmetic *a = &w->arithmetic;
    const pb_batch *batch = batch_of(w);
    char *sums = pb_zero_row(w);
    a->methods->copy(sums, numbers, mask.items, batch->size);
    for (size_t count = batch->size, half; count > 1; count = half) {
        half = (count + 1) / 2;
        a->methods->add(sums, sums + half * a->size, batch->all.items, count - half, a);
    }
    return sums;
}

void pb_sum_moves(void *sums, const pb_row_weights *w, size_t *next, pb_move_adder *add, void *data)
{
    pb_batch *batch = batch_of(w);
    void *inner = NULL;
    for (; *next < w->stepper->moves.count; ++*next) {
        const pb_batch_move *move = &w->stepper->moves.items[*next];
        if (move->kind == PB_MOVE_CLOSE)
            return;
        if (move->kind > PB_MOVE_OVER) {
            add(data, sums, next);
            continue;
        }
        pb_row_factor factor = w->factors[(*next)++];
        inner = inner ? memset(inner, 0, batch->size * w->arithmetic.size) : pb_zero_row(w);
        pb_sum_moves(inner, w, next, add, data);
        pb_apply_factor(inner, inner, factor, w);
        w->arithmetic.methods->add(sums, inner, move->mask.items, batch->size, &w->arithmetic);
    }
}

typedef struct {
    const pb_row_weights *w;
    const void *ones;
    pb_mask leaving;
} edge_sum;

static void skip_branch(const pb_batch_move *moves, size_t *next)
{
    for (size_t depth = 1; depth;) {
        pb_move_kind kind = moves[++*next].kind;
        depth += kind < PB_MOVE_CLOSE;
        depth -= kind == PB_MOVE_CLOSE;
    }
}

static void add_edge(void *data, void *sums, size_t *next)
{
    edge_sum *e = data;
    const pb_row_arithmetic *a = &e->w->arithmetic;
    const pb_batch_move *move = &e->w->stepper->moves.items[*next];
    if (move->kind < PB_MOVE_CLOSE)
        skip_branch(e->w->stepper->moves.items, next);
    if (move->kind != PB_MOVE_EDGE || !move->mask.count)
        return;
    a->methods->add(sums, e->ones, move->mask.items, batch_of(e->w)->size, a);
    e->leaving = pb_mask_union(batch_of(e->w), e->leaving, move->mask);
}

void *pb_sum_edges(pb_mask *leaving, const pb_row_weights *w, size_t first)
{
    edge_sum e = {w, pb_row_of_ones(w), {pb_constant_column(0).items, 0}};
    void *sums = pb_zero_row(w);
    pb_sum_moves(sums, w, &first, add_edge, &e);
    *leaving = e.leaving;
    return sums;
}
