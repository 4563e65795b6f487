/* The forward pass. Its sums are right in any order of the states, since a state that is reached
 * again is just expanded again. The ranking only sees to it that this is rare. */
#include <math.h>

#include "sweep/sweep.h"

enum {
    PRECISION = 192, /* of the sums in balls, which hold those of residues exactly */
    FEWEST_LANES = 64,
    CACHED_BYTES = 4 << 20,
    MOST_RANKINGS = 100,
    /* Without a counter to bound it, a process may never run out of states. It is refused once they
     * are this many times those that may be held. */
    MOST_TURNOVER = 8,
};

typedef struct {
    pb_sweep *s;
    bool carries;
    size_t layer_states;
    pb_layers old; /* while the states are ranked anew */
    bool has_delivered;
} pass;

static pb_batch *batch_of(pb_sweep *s)
{
    return &s->stepper.w.batch;
}

static bool share_one_key(const pb_layer *layer, const pb_column *cells)
{
    for (size_t cell = 0; cell < layer->layout->cell_count; cell++)
        if (layer->layout->fields[cell].width && !pb_is_constant(cells[cell]))
            return false;
    return true;
}

static void add_to_table(pb_sweep *s, pb_table *table, const int32_t *const *key,
                         const int32_t *mask, size_t lanes, const void *terms)
{
    const pb_row_arithmetic *a = &s->weights.arithmetic;
    if (!table->keys && pb_are_consecutive(key[0], lanes)) {
        pb_count_arrivals(table->arrivals + key[0][0], mask, lanes);
        if (terms)
            a->methods->add(table->numbers + (size_t)key[0][0] * a->size, terms, mask, lanes, a);
        return;
    }
    uint32_t *slots = pb_batch_take_lanes(batch_of(s), sizeof *slots);
    s->layers.held -= table->count;
    pb_table_find(slots, table, key, mask, lanes, true);
    s->layers.held += table->count;
    if (terms)
        a->methods->scatter(table->numbers, table->arrivals, slots, terms, lanes, a);
    for (size_t lane = 0; !terms && lane < lanes; lane++)
        table->arrivals[slots[lane]] = 1;
}

/* Adds the terms, if there are any, to the states in the lanes of `left`. */
static void deliver(pb_sweep *s, pb_states to, pb_mask left, int64_t base, pb_column ranks,
                    const void *terms, double roundings)
{
    pb_batch *batch = batch_of(s);
    for (size_t used = batch->used; left.count; used = batch->used) {
        int64_t rank;
        pb_mask mask = pb_next_rank(&rank, batch, ranks, &left);
        pb_layer *layer = pb_find_layer(&s->layers, to.shape, base + rank, true);
        const int32_t *key[PB_MOST_KEY_WORDS];
        pb_layer_admit(&s->layers, layer, to.cells, mask);
        bool keeps = pb_layer_keys(key, &s->layers, layer, to.cells);
        bool are_one = terms && mask.count > 1 && share_one_key(layer, to.cells);
        if (are_one)
            add_to_table(s, &layer->table, key, batch->all.items, 1,
                         pb_row_total(&s->weights, terms, mask));
        else
            add_to_table(s, &layer->table, key, mask.items, batch->size, terms);
        layer->roundings = PB_MAX(layer->roundings, roundings + are_one * PB_TOTAL_ROUNDINGS);
        s->moves += left.count > 0;
        if (!keeps && !left.count)
            batch->used = used;
    }
}

static arb_ptr ball_at(pb_sweep *s, pb_balls *balls, size_t index)
{
    while (balls->count <= index) {
        pb_batch_require(batch_of(s), PB_RESERVE(*balls, 1, s->ctx));
        arb_init(&balls->items[balls->count++]);
    }
    return &balls->items[index];
}

/* After n roundings of at most u, the truth is within 2nu of the number while nu is at most 1/2. */
static void add_number(arb_t sum, const pb_sweep *s, const void *number, double roundings, int sign)
{
    const pb_row_arithmetic *a = &s->weights.arithmetic;
    arb_t ball;
    arb_init(ball);
    a->methods->read(arb_midref(ball), number, a);
    if (a->precision) {
        double relative = ldexp(roundings, 1 - (int)a->precision);
        mag_t size;
        mag_init(size);
        arf_get_mag(size, arb_midref(ball));
        mag_set_d(arb_radref(ball), relative);
        mag_mul(arb_radref(ball), arb_radref(ball), size);
        mag_clear(size);
        if (relative > 1)
            arb_zero_pm_inf(ball);
    }
    (sign > 0 ? arb_add : arb_sub)(sum, sum, ball, PRECISION);
    arb_clear(ball);
}

/* The part of the amounts that has this sign, so that no float is subtracted. */
static void add_gain(pb_sweep *s, const pb_batch_move *gain, pb_quotient amount, int sign,
                     const void *flow, double roundings)
{
    pb_batch *batch = batch_of(s);
    const pb_column zero = pb_constant_column(0);
    if (sign > 0 ? amount.top.most <= 0 : amount.top.least >= 0)
        return;
    pb_batch_require(batch, (sign > 0 || pb_column_calculate(&amount.top, batch, PB_OP_NEGATE,
                                                             amount.top, zero, gain->mask)) &&
                                pb_column_calculate(&amount.top, batch, PB_OP_MAXIMUM, amount.top,
                                                    zero, gain->mask));
    void *terms = pb_quotient_factor(&s->weights, amount, gain->mask).numbers;
    pb_apply_factor(terms, flow, (pb_row_factor){terms, false}, &s->weights);
    add_number(ball_at(s, &s->gains, gain->target), s, pb_row_total(&s->weights, terms, gain->mask),
               roundings + PB_QUOTIENT_ROUNDINGS + 1 + PB_TOTAL_ROUNDINGS, sign);
}

static void add_gains(pb_sweep *s, const pb_batch_move *gain, const void *flow, double roundings)
{
    size_t used = batch_of(s)->used;
    pb_quotient amount;
    pb_batch_require(batch_of(s), pb_as_quotient(&amount, &s->stepper.w, gain->amount));
    add_gain(s, gain, amount, 1, flow, roundings);
    add_gain(s, gain, amount, -1, flow, roundings);
    batch_of(s)->used = used;
    s->lost += ldexp(INT32_MAX, s->has_loops ? (int)s->weights.bits : 0);
}

/* The numbers of the batch's states, and how often they have been rounded. */
static void *take_masses(double *roundings, pb_sweep *s)
{
    const pb_row_arithmetic *a = &s->weights.arithmetic;
    const pb_table *table = &s->layer->table;
    void *masses = pb_new_row(&s->weights);
    if (pb_have_no_gap(s->slots, s->size))
        memcpy(masses, table->numbers + s->slots[0] * a->size, s->size * a->size);
    else
        a->methods->gather(masses, table->numbers, s->slots, s->size);
    *roundings = 0;
    if (a->precision) {
        a->methods->flush(masses, s->size);
        *roundings = s->layer->roundings + pb_table_arrivals(table, s->slots, s->size) - 1;
    }
    return masses;
}

/* A state with an edge to itself is visited, on average, its mass over its chance of leaving. */
static void carry(pb_sweep *s)
{
    pb_row_weights *w = &s->weights;
    double roundings;
    void *flows[PB_DEEPEST_BRANCH + 1] = {take_masses(&roundings, s)};
    roundings += w->roundings;
    if (s->has_loops) {
        pb_mask leaving;
        void *chances = pb_sum_edges(&leaving, w, 0);
        pb_apply_factor(flows[0], flows[0],
                        (pb_row_factor){pb_invert_row(w, chances, leaving), false}, w);
        roundings += w->roundings + (double)s->stepper.moves.count + 2;
    }
    for (size_t i = 0, depth = 0; i < s->stepper.moves.count; i++) {
        const pb_batch_move *move = &s->stepper.moves.items[i];
        if (move->kind == PB_MOVE_EDGE) {
            deliver(s, (pb_states){move->target, move->cells}, move->mask,
                    pb_base_rank(s, move->target), s->ranks[i], flows[depth], roundings);
        } else if (move->kind == PB_MOVE_GAIN) {
            add_gains(s, move, flows[depth], roundings);
        } else if (move->kind == PB_MOVE_CLOSE) {
            depth--;
        } else {
            pb_batch_require(batch_of(s), move->kind <= PB_MOVE_OVER);
            depth++;
            flows[depth] = flows[depth] ? flows[depth] : pb_new_row(w);
            pb_apply_factor(flows[depth], flows[depth - 1], w->factors[i], w);
        }
    }
}

static void mark_targets(pb_sweep *s)
{
    for (size_t i = 0; i < s->stepper.moves.count; i++) {
        const pb_batch_move *move = &s->stepper.moves.items[i];
        if (move->kind == PB_MOVE_EDGE)
            deliver(s, (pb_states){move->target, move->cells}, move->mask,
                    pb_base_rank(s, move->target), s->ranks[i], NULL, 0);
    }
}

static void list_endings(pass *p)
{
    pb_sweep *s = p->s;
    pb_workspace *w = &s->stepper.w;
    const pb_shapes *shapes = &s->stepper.shapes;
    const pb_datum **values = pb_fill_shape(shapes, w, s->origin.shape, s->origin.cells);
    double roundings = 0;
    const char *masses = p->carries ? take_masses(&roundings, s) : NULL;
    for (size_t lane = 0; lane < s->size; lane++) {
        uint32_t number;
        s->key.count = 0;
        pb_pack_lane(&s->key, w, shapes->list.items[s->origin.shape].place, values, lane);
        pb_key key = {s->key.items, s->key.count};
        pb_batch_require(&w->batch,
                         pb_keys_intern(&number, &s->endings, key, pb_key_hash(key), s->ctx));
        if (masses)
            add_number(ball_at(s, &s->masses, number), s,
                       masses + lane * s->weights.arithmetic.size, roundings, 1);
    }
}

static void sweep_batch(void *data)
{
    pass *p = data;
    pb_sweep *s = p->s;
    p->has_delivered = false;
    s->misordered = 0;
    pb_load_batch(s);
    if (s->stepper.shapes.list.items[s->origin.shape].place == PB_PLACE_DISCARDED) {
        s->has_discards = true;
        return;
    }
    if (pb_is_ending(s, s->origin.shape)) {
        p->has_delivered = true;
        list_endings(p);
        return;
    }
    pb_expand_batch(s);
    if (s->misordered)
        return;
    if (p->carries)
        pb_weigh_moves(&s->weights);
    p->has_delivered = true;
    (p->carries ? carry : mark_targets)(s);
}

static void enter(pb_sweep *s, pb_states states, const void *masses, double roundings)
{
    pb_batch *batch = batch_of(s);
    s->layers.known_count = 0;
    deliver(s, states, batch->all, 0, pb_rank_states(&s->ranking, batch, states, NULL, batch->all),
            masses, roundings);
}

static void enter_start(void *data)
{
    pass *p = data;
    pb_sweep *s = p->s;
    pb_states start;
    pb_layers_clear(&s->layers);
    s->batches.count = s->states = p->layer_states = 0;
    pb_begin_batch(&s->stepper, 1);
    pb_batch_require(batch_of(s), s->start >= PB_FIRST_PLACE);
    start.shape = pb_batch_first_state(&start.cells, &s->stepper, s->start);
    pb_batch_require(batch_of(s), !pb_is_ending(s, start.shape));
    enter(s, start, p->carries ? pb_row_of_ones(&s->weights) : NULL, 0);
}

static void enter_waiting(void *data)
{
    pass *p = data;
    pb_sweep *s = p->s;
    for (size_t i = p->old.first; i < p->old.list.count; i++) {
        s->layer = p->old.list.items[i];
        while ((s->size = pb_table_scan(s->slots, &s->layer->table, &s->layer->next, s->lanes))) {
            double roundings;
            pb_load_batch(s);
            const void *masses = take_masses(&roundings, s);
            enter(s, s->origin, masses, roundings);
        }
    }
}

/* The states that wait go into the layers of the new ranking. If all are kept, it starts again. */
static bool rank_anew(pass *p)
{
    pb_sweep *s = p->s;
    if (!pb_ranking_learn(&s->ranking, s->ctx))
        return false;
    if (!p->carries)
        return pb_batch_try(batch_of(s), enter_start, p);
    p->old = s->layers;
    p->layer_states = 0;
    s->layers = (pb_layers){p->old.ranking, p->old.batch, p->old.number_size, .ctx = s->ctx};
    bool ok = pb_batch_try(batch_of(s), enter_waiting, p);
    pb_layers_clear(&p->old);
    return ok;
}

static bool is_worth_going_on(pb_sweep *s)
{
    enum { EDGE_STEPS = 16 };
    uint64_t explorer = s->stepper.lane_instructions + EDGE_STEPS * s->edges;
    pb_lookout *lookout = &s->lookout;
    return s->steps_spent <= explorer + s->head_start &&
           (!lookout->look || s->steps_spent < lookout->steps ||
            lookout->look(&lookout->steps, lookout->data, s->ctx));
}

static bool count_states(pass *p)
{
    pb_sweep *s = p->s;
    s->states += s->size;
    p->layer_states += s->size;
    uint64_t held = p->carries ? PB_MAX(p->layer_states, s->layers.held) : s->states;
    s->most_held = PB_MAX(s->most_held, held);
    pb_report_progress(s->ctx, "sweeping states", s->states, 0);
    return (held <= s->ctx->limits.states &&
            (s->states / MOST_TURNOVER <= s->ctx->limits.states ||
             pb_is_ranked_by_counters(&s->ranking, s->layer->shape))) ||
           pb_refuse_states(s->ctx);
}

static bool finish_batch(pass *p, size_t next)
{
    pb_sweep *s = p->s;
    size_t used = batch_of(s)->used;
    pb_batch_record record = {s->layer, s->layer->next, s->size,
                              pb_keys_count(&s->endings) - s->size};
    s->layer->next = next;
    if (p->carries && !s->layer->table.keys)
        pb_table_vacate(&s->layer->table, s->slots, s->size);
    if (used > CACHED_BYTES && s->lanes > 4 * FEWEST_LANES)
        s->lanes /= 2;
    else if (s->size == s->lanes && 3 * used < CACHED_BYTES && s->lanes < PB_MOST_LANES)
        s->lanes *= 2;
    return (p->carries || PB_PUSH(s->batches, record, s->ctx)) && count_states(p) &&
           pb_sweep_spend(s) && is_worth_going_on(s);
}

static bool sweep_layers(pass *p)
{
    pb_sweep *s = p->s;
    for (size_t rankings = 0; s->layers.first < s->layers.list.count;) {
        s->layer = s->layers.list.items[s->layers.first];
        size_t next = s->layer->next;
        s->size = pb_table_scan(s->slots, &s->layer->table, &next, s->lanes);
        if (!s->size) {
            pb_finish_layer(&s->layers, p->layer_states, !p->carries);
            p->layer_states = 0;
        } else if (!pb_batch_try(batch_of(s), sweep_batch, p)) {
            if (!batch_of(s)->is_full || p->has_delivered || s->lanes == FEWEST_LANES)
                return false;
            s->lanes /= 2;
        } else if (s->misordered ? ++rankings > MOST_RANKINGS || !rank_anew(p)
                                 : !finish_batch(p, next)) {
            return false;
        }
    }
    return true;
}

/* "Sweeps" in proofs/engine.md bounds what underflow can have taken. */
static void allow_for_underflow(pb_sweep *s)
{
    enum { COUNT_BITS = 64 };
    for (size_t i = 0; i < s->masses.count; i++)
        arb_add_error_2exp_si(&s->masses.items[i], COUNT_BITS - PB_FLUSH_BITS);
    for (size_t i = 0; i < s->gains.count; i++)
        arb_add_error_2exp_si(&s->gains.items[i], ilogb(s->lost) + 2 + COUNT_BITS - PB_FLUSH_BITS);
}

bool pb_sweep_forwards(pb_sweep *s, const pb_row_arithmetic *arithmetic)
{
    pass p = {.s = s, .carries = arithmetic != NULL};
    s->weights = (pb_row_weights){.stepper = &s->stepper};
    if (arithmetic)
        s->weights.arithmetic = *arithmetic;
    s->layers.number_size = s->weights.arithmetic.size;
    s->lanes = PB_MOST_LANES;
    s->lost = 1;
    for (size_t i = 0; i < s->masses.count; i++)
        arb_zero(&s->masses.items[i]);
    for (size_t i = 0; i < s->gains.count; i++)
        arb_zero(&s->gains.items[i]);
    bool ok = pb_batch_try(batch_of(s), enter_start, &p) && sweep_layers(&p);
    if (!ok || p.carries)
        pb_layers_clear(&s->layers);
    if (ok && s->weights.arithmetic.precision)
        allow_for_underflow(s);
    return ok;
}
