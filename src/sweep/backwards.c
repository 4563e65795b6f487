/* The backward pass: the value of each state under best play, from those of the states after it.
 * It makes the batches of the forward pass again, since where a run pauses depends on its batch.
 *
 * Values may have either sign, so their errors are bounded absolutely: "Sweeps" in
 * proofs/engine.md.
 */
#include <math.h>

#include "sweep/sweep.h"

enum { UNDERFLOW_BITS = 400 };

typedef struct {
    pb_sweep *s;
    const pb_query *query;
    const pb_batch_record *record;
    double magnitude; /* bounds the values so far */
    double error;     /* of the layers that are done, in roundings of 1 */

    /* The batch at hand. */
    void *best;
    pb_mask decided;
    double gains;  /* bounds what a move of its states adds to the score */
    double visits; /* bounds their expected visits */
    bool may_profit;
    double batch_error;
} pass;

static pb_batch *batch_of(const pass *p)
{
    return &p->s->stepper.w.batch;
}

static const pb_row_methods *methods_of(const pass *p)
{
    return p->s->weights.arithmetic.methods;
}

static void add_row(const pass *p, void *sums, const void *terms, pb_mask mask)
{
    methods_of(p)->add(sums, terms, mask.items, p->s->size, &p->s->weights.arithmetic);
}

static void add_targets(pass *p, void *sums, const pb_batch_move *edge, pb_column ranks)
{
    pb_sweep *s = p->s;
    pb_batch *batch = batch_of(p);
    pb_mask left = edge->mask;
    for (size_t used = batch->used; left.count; used = batch->used) {
        int64_t rank;
        pb_mask mask = pb_next_rank(&rank, batch, ranks, &left);
        pb_layer *layer =
            pb_find_layer(&s->layers, edge->target, pb_base_rank(s, edge->target) + rank, false);
        pb_batch_require(batch, layer != NULL);
        pb_table *table = &layer->table;
        const int32_t *key[PB_MOST_KEY_WORDS];
        bool keeps = pb_layer_keys(key, &s->layers, layer, edge->cells);
        if (!table->keys && pb_are_consecutive(key[0], s->size)) {
            add_row(p, sums, table->numbers + (size_t)key[0][0] * table->number_size, mask);
        } else {
            uint32_t *slots = pb_batch_take_lanes(batch, sizeof *slots);
            void *values = pb_new_row(&s->weights);
            pb_table_find(slots, table, key, mask.items, s->size, false);
            methods_of(p)->gather(values, table->numbers, slots, s->size);
            add_row(p, sums, values, mask);
        }
        if (!keeps && !left.count)
            batch->used = used;
    }
}

static void add_gain(pass *p, void *sums, const pb_batch_move *gain)
{
    pb_row_weights *w = &p->s->weights;
    const fmpq *factor = pb_query_factor(p->query, gain->target);
    pb_quotient amount;
    if (!factor)
        return;
    pb_batch_require(batch_of(p), pb_as_quotient(&amount, &p->s->stepper.w, gain->amount));
    void *terms = pb_quotient_factor(w, amount, gain->mask).numbers;
    pb_apply_factor(terms, terms, pb_fraction_factor(w, factor), w);
    add_row(p, sums, terms, gain->mask);
    p->gains += methods_of(p)->magnitude(terms, gain->mask.items, p->s->size);
    int32_t least, most;
    pb_column_range(&least, &most, batch_of(p), amount.top, gain->mask);
    p->may_profit |=
        (fmpq_sgn(factor) > 0) == (p->query->goal == PB_GOAL_MAX) ? most > 0 : least < 0;
}

/* Divides by the chance of leaving by the moves from `first` on. Returns the lanes that can. */
static pb_mask repeat_until_leaving(pass *p, void *values, size_t first)
{
    pb_row_weights *w = &p->s->weights;
    pb_mask leaving;
    const void *chances = pb_sum_edges(&leaving, w, first);
    void *visits = pb_invert_row(w, chances, leaving);
    pb_apply_factor(values, values, (pb_row_factor){visits, false}, w);
    if (p->gains > 0)
        p->visits = PB_MAX(p->visits, methods_of(p)->magnitude(visits, leaving.items, p->s->size));
    return leaving;
}

static void add_move(void *data, void *sums, size_t *next);

/* An option that only leads back is worth 0 in a probability. In an expectation `choose` may not
 * keep to it, and has no use for it unless it gains. */
static void weigh_option(pass *p, const void *gained, size_t *next)
{
    pb_sweep *s = p->s;
    pb_batch *batch = batch_of(p);
    const pb_batch_move *option = &s->stepper.moves.items[(*next)++];
    size_t first = *next, used = batch->used, known = s->layers.known_count;
    void *values = memcpy(pb_new_row(&s->weights), gained, s->size * s->weights.arithmetic.size);
    pb_sum_moves(values, &s->weights, next, add_move, p);
    pb_mask mask = option->mask,
            leaving = s->has_loops ? repeat_until_leaving(p, values, first) : mask;
    if (leaving.count < mask.count && p->query->statistic != PB_PROBABILITY) {
        pb_batch_require(batch, option->kind == PB_MOVE_CHOOSE && !p->may_profit);
        mask = leaving;
    }
    pb_mask fresh =
        pb_mask_where(batch, mask, pb_column_of(p->decided.items, p->decided.count == s->size, 1),
                      pb_constant_column(0), PB_EQUAL);
    if (fresh.count)
        methods_of(p)->copy(p->best, values, fresh.items, s->size);
    methods_of(p)->prefer(p->best, values, mask.items,
                          (option->kind == PB_MOVE_CHOOSE) == (p->query->goal == PB_GOAL_MAX),
                          s->size);
    if (fresh.count)
        p->decided = pb_mask_union(batch, p->decided, fresh);
    else if (known == s->layers.known_count)
        batch->used = used;
}

static void add_move(void *data, void *sums, size_t *next)
{
    pass *p = data;
    const pb_batch_move *move = &p->s->stepper.moves.items[*next];
    if (move->kind == PB_MOVE_EDGE)
        add_targets(p, sums, move, p->s->ranks[*next]);
    else if (move->kind == PB_MOVE_GAIN)
        add_gain(p, sums, move);
    else
        weigh_option(p, sums, next);
}

static void *value_states(pass *p)
{
    pb_sweep *s = p->s;
    pb_expand_batch(s);
    pb_batch_require(batch_of(p), !s->misordered);
    pb_weigh_moves(&s->weights);
    void *values = pb_zero_row(&s->weights);
    size_t next = 0;
    p->best = pb_zero_row(&s->weights);
    p->decided = (pb_mask){pb_constant_column(0).items, 0};
    pb_sum_moves(values, &s->weights, &next, add_move, p);
    if (s->has_loops && p->decided.count < s->size)
        repeat_until_leaving(p, values, 0);
    methods_of(p)->copy(values, p->best, p->decided.items, s->size);
    double roundings =
        s->weights.roundings + (double)s->stepper.moves.count + 2 * PB_QUOTIENT_ROUNDINGS + 2;
    p->batch_error = 4 * roundings * (p->magnitude + p->gains * p->visits);
    return values;
}

static void *value_endings(pass *p)
{
    pb_row_weights *w = &p->s->weights;
    char *values = pb_zero_row(w);
    for (size_t lane = 0; lane < p->s->size; lane++) {
        const fmpq *value = pb_query_ending(p->query, (pb_state)(p->record->first_ending + lane));
        if (value)
            memcpy(values + lane * w->arithmetic.size, pb_fraction_factor(w, value).numbers,
                   w->arithmetic.size);
    }
    p->batch_error = 2 * PB_QUOTIENT_ROUNDINGS *
                     methods_of(p)->magnitude(values, batch_of(p)->all.items, p->s->size);
    return values;
}

static void value_batch(void *data)
{
    pass *p = data;
    pb_sweep *s = p->s;
    pb_load_batch(s);
    p->gains = 0;
    p->visits = 1;
    p->may_profit = false;
    const char *values = pb_is_ending(s, s->layer->shape) ? value_endings(p) : value_states(p);
    pb_table *table = &s->layer->table;
    size_t size = table->number_size;
    p->magnitude =
        PB_MAX(p->magnitude, methods_of(p)->magnitude(values, batch_of(p)->all.items, s->size));
    if (pb_have_no_gap(s->slots, s->size))
        memcpy(table->numbers + s->slots[0] * size, values, s->size * size);
    else
        methods_of(p)->scatter(table->numbers, table->arrivals, s->slots, values, s->size,
                               &s->weights.arithmetic);
}

static bool give_zeros(pb_table *table, size_t size, pb_context *ctx)
{
    pb_free(table->numbers, ctx);
    table->numbers = PB_NEW(char, (table->slots + PB_LANE_GROUP) * size, ctx);
    table->number_size = size;
    return table->numbers != NULL;
}

static bool sweep_batches(pass *p)
{
    pb_sweep *s = p->s;
    double layer_error = 0;
    for (size_t i = s->batches.count; i-- > 0;) {
        p->record = &s->batches.items[i];
        s->layer = p->record->layer;
        size_t next = p->record->first_slot;
        s->size = pb_table_scan(s->slots, &s->layer->table, &next, p->record->size);
        if (!pb_batch_try(batch_of(p), value_batch, p) || !pb_sweep_spend(s))
            return false;
        layer_error = PB_MAX(layer_error, p->batch_error);
        if (!i || p->record[-1].layer != s->layer) {
            p->error += layer_error;
            layer_error = 0;
        }
    }
    return true;
}

bool pb_sweep_backwards(arb_t value, pb_sweep *s, const pb_query *query,
                        const pb_row_arithmetic *floats)
{
    pass p = {.s = s, .query = query};
    s->weights = (pb_row_weights){.stepper = &s->stepper, .arithmetic = *floats};
    s->layers.first = 0;
    for (size_t i = 0; i < s->layers.list.count; i++)
        if (!give_zeros(&s->layers.list.items[i]->table, floats->size, s->ctx))
            return false;
    if (!sweep_batches(&p) || !isfinite(p.error) || !isfinite(p.magnitude))
        return false;
    arb_zero(value);
    floats->methods->read(arb_midref(value), s->layer->table.numbers + s->slots[0] * floats->size,
                          floats);
    mag_set_d(arb_radref(value), p.error);
    mag_mul_2exp_si(arb_radref(value), arb_radref(value), -floats->precision);
    arb_add_error_2exp_si(value, -UNDERFLOW_BITS);
    return true;
}
