#include "engine/pass.h"

#include "engine/cost.h"

/* The state of one run of the pass. */
typedef struct {
    pb_pass *pass;
    const pb_chain *chain;
    pb_store *store;
    const pb_store_methods *methods;

    fmpq *increments;     /* by update: what it adds to the followed score */
    pb_address *usage_of; /* by row: the sum of its states' shares; NULL unless cells are wanted */
    fmpq_t factor;

    PB_VECTOR(pb_address) free_slots;
    pb_address *targets, *members; /* addresses of one lane: a state's targets, a cycle's states */
    uint32_t *solved;              /* by class: its members so far */
    size_t edges_left;
} sweep;

bool pb_pass_take_addresses(pb_address *first, pb_pass *pass, size_t count, pb_context *ctx)
{
    size_t needed = pass->address_count + count;
    if (needed > pass->address_capacity) {
        if (needed > UINT32_MAX)
            return PB_FAIL(ctx, PB_LIMIT_SIZE, "the answer needs over 2^32 numbers at one time");
        size_t capacity = PB_MIN(needed + needed / 4 + 16, UINT32_MAX);
        if (!pass->store->methods->extend(pass->store, capacity, ctx))
            return false;
        pass->address_capacity = capacity;
    }
    *first = (pb_address)pass->address_count;
    pass->address_count = needed;
    return true;
}

static inline bool open_slot(sweep *s, pb_state state, pb_context *ctx)
{
    pb_address *slot = s->pass->slot_of + state;
    if (*slot != PB_NO_ADDRESS)
        return true;
    if (s->free_slots.count == 0)
        return pb_pass_take_addresses(slot, s->pass, s->pass->lane_count, ctx);
    *slot = s->free_slots.items[--s->free_slots.count];
    return true;
}

static inline bool close_slot(sweep *s, pb_state state, pb_context *ctx)
{
    pb_address slot = s->pass->slot_of[state];
    for (uint32_t offset = 0; offset < s->pass->lane_count; offset++)
        s->methods->set_zero(s->store, slot + offset);
    return PB_PUSH(s->free_slots, slot, ctx);
}

/* Opens the targets' slots, and lists their addresses for the first lane. */
static inline bool open_targets(sweep *s, const pb_edges *edges, pb_context *ctx)
{
    for (size_t k = 0; k < edges->count; k++) {
        if (!open_slot(s, edges->targets[k], ctx))
            return false;
        s->targets[k] = s->pass->slot_of[edges->targets[k]];
    }
    return true;
}

/* Sets the sweep's factor to |amount| * weight, and returns the amount's sign. */
static int set_factor(sweep *s, const fmpq *amount, const fmpz *weight)
{
    fmpq_mul_fmpz(s->factor, amount, weight);
    fmpq_abs(s->factor, s->factor);
    return fmpq_sgn(amount);
}

/* What an edge's increment r adds to later lanes, from the share of one: G becomes G + r or L
 * becomes L - r, and the second moments follow from the binomial theorem. */
static bool add_increment(sweep *s, pb_address target, pb_address share, pb_lane lane,
                          const fmpq_t increment, const fmpz_t weight, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    pb_lane side = set_factor(s, increment, weight) > 0 ? PB_LANE_PLUS : PB_LANE_MINUS;
    if (lane != PB_LANE_MASS) {
        fmpq_mul_2exp(s->factor, s->factor, 1);
        pb_lane second = lane == side ? PB_LANE_SQUARES : PB_LANE_CROSS;
        return s->methods->add(s->store, target + pass->offset[second], share, s->factor, ctx);
    }
    if (!s->methods->add(s->store, target + pass->offset[side], share, s->factor, ctx))
        return false;
    if (!pass->has_lane[PB_LANE_SQUARES])
        return true;
    fmpq_mul(s->factor, s->factor, increment);
    fmpq_abs(s->factor, s->factor);
    return s->methods->add(s->store, target + pass->offset[PB_LANE_SQUARES], share, s->factor, ctx);
}

static bool add_increments(sweep *s, pb_state state, pb_lane lane, pb_context *ctx)
{
    pb_pass *pass = s->pass;
    pb_address share = pass->slot_of[state] + pass->offset[lane];
    if (lane == PB_LANE_MASS && s->usage_of) {
        pb_address *usage = s->usage_of + s->chain->row_of.items[state];
        if ((*usage == PB_NO_ADDRESS && !pb_pass_take_addresses(usage, pass, 1, ctx)) ||
            !s->methods->add(s->store, *usage, share, NULL, ctx))
            return false;
    }
    pb_lane last_to_add = pass->has_lane[PB_LANE_SQUARES] ? PB_LANE_MINUS : PB_LANE_MASS;
    if (!s->increments || lane > last_to_add)
        return true;
    pb_edges edges = pb_chain_edges(s->chain, state);
    for (size_t k = 0; k < edges.count; k++) {
        const fmpq *increment = s->increments + edges.updates[k];
        if (!fmpq_is_zero(increment) && !add_increment(s, pass->slot_of[edges.targets[k]], share,
                                                       lane, increment, edges.weights + k, ctx))
            return false;
    }
    return true;
}

static bool keep(sweep *s, pb_state state, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    for (uint32_t offset = 0; pass->kept != PB_NO_ADDRESS && offset < pass->lane_count; offset++)
        if (!s->methods->add(s->store, pass->kept + offset, pass->slot_of[state] + offset, NULL,
                             ctx))
            return false;
    return true;
}

static inline bool cross_state(sweep *s, pb_state state, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    pb_edges edges = pb_chain_edges(s->chain, state);
    if (edges.row->kind == PB_STATE_END)
        return keep(s, state, ctx);
    if (edges.row->kind == PB_STATE_DISCARDED)
        return close_slot(s, state, ctx);
    if (!open_targets(s, &edges, ctx))
        return false;
    s->edges_left -= edges.count;
    pb_address share = pass->slot_of[state];
    for (uint32_t offset = 0;;) {
        if (!s->methods->divide(s->store, share + offset, s->chain->row_of.items[state], ctx) ||
            !s->methods->spread(s->store, s->targets, share + offset, edges.row->first, edges.count,
                                ctx) ||
            (edges.row->has_increments && !add_increments(s, state, pass->lane_at[offset], ctx)))
            return false;
        if (++offset == pass->lane_count)
            return close_slot(s, state, ctx);
        for (size_t k = 0; k < edges.count; k++)
            s->targets[k]++;
    }
}

/* Sends one lane of a state's share along the edges that leave its cycle. */
static bool leave_cycle(sweep *s, pb_state state, size_t component, uint32_t offset,
                        pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    const uint32_t *component_of = pass->layout->components.component_of;
    pb_edges edges = pb_chain_edges(s->chain, state);
    for (size_t k = 0; k < edges.count; k++) {
        size_t first = k;
        for (; k < edges.count && component_of[edges.targets[k]] != component; k++) {
            if (!open_slot(s, edges.targets[k], ctx))
                return false;
            s->targets[k] = pass->slot_of[edges.targets[k]] + offset;
        }
        if (k > first &&
            !s->methods->spread(s->store, s->targets + first, pass->slot_of[state] + offset,
                                edges.row->first + first, k - first, ctx))
            return false;
    }
    if (offset == 0)
        s->edges_left -= edges.count;
    return (!edges.row->has_increments || add_increments(s, state, pass->lane_at[offset], ctx)) &&
           pb_spend_gathered(&s->store->steps, ctx);
}

/* A lane adds only to later lanes, so each has all its inflow when its turn comes. */
static bool cross_cycle(sweep *s, size_t component, uint32_t class_id, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    const pb_state *states = pb_layout_states(pass->layout, component);
    size_t size = pb_layout_size(pass->layout, component);
    for (uint32_t offset = 0; offset < pass->lane_count; offset++) {
        for (size_t i = 0; i < size; i++)
            s->members[i] = pass->slot_of[states[i]] + offset;
        if (!s->methods->solve(s->store, s->members, class_id, ctx))
            return false;
        for (size_t i = 0; i < size; i++)
            if (!leave_cycle(s, states[i], component, offset, ctx))
                return false;
    }
    if (++s->solved[class_id] == pass->layout->classes.items[class_id].members)
        s->methods->forget(s->store, class_id, ctx);
    return true;
}

static bool cross_component(sweep *s, size_t component, pb_context *ctx)
{
    const pb_layout *layout = s->pass->layout;
    const pb_state *states = pb_layout_states(layout, component);
    uint32_t kind = layout->kind_of[component];
    if (kind == PB_KIND_SINGLE)
        return cross_state(s, states[0], ctx);
    size_t size = pb_layout_size(layout, component);
    for (size_t i = 0; i < size; i++)
        if (!open_slot(s, states[i], ctx) || (kind == PB_KIND_TRAP && !keep(s, states[i], ctx)))
            return false;
    if (kind != PB_KIND_TRAP && !cross_cycle(s, component, kind - PB_FIRST_CLASS, ctx))
        return false;
    for (size_t i = 0; i < size; i++)
        if (!close_slot(s, states[i], ctx))
            return false;
    return true;
}

static bool cross_chain(sweep *s, pb_context *ctx)
{
    if (!open_slot(s, 0, ctx))
        return false;
    s->methods->set_one(s->store, s->pass->slot_of[0]);
    size_t count = s->pass->layout->components.count;
    for (size_t component = count; component-- > 0;) {
        pb_layout_prefetch(s->pass->layout, component, -PB_PREFETCH_STATES);
        if (!cross_component(s, component, ctx))
            return false;
        if (s->store->steps >= PB_STEPS_PER_REPORT) {
            pb_report_progress(ctx, "solving", count - component, count);
            if (!s->methods->account(s->store, s->edges_left, ctx))
                return false;
        }
    }
    return true;
}

/* An edge is taken usage * weight times on average, and each time adds its increments to their
 * cells. */
static bool credit_cells(sweep *s, const pb_row *row, pb_address usage, pb_context *ctx)
{
    const pb_chain *chain = s->chain;
    for (size_t k = row->first; k < row->first + row->edge_count; k++) {
        const size_t *first_increment = chain->first_increment.items + chain->updates.items[k];
        for (size_t g = first_increment[0]; g < first_increment[1]; g++) {
            const pb_increment *increment = chain->increments.items + g;
            int sign = set_factor(s, &increment->amount, chain->weights.items + k);
            pb_address cell = s->pass->cells + 2 * increment->cell + (sign < 0);
            if (sign && !s->methods->add(s->store, cell, usage, s->factor, ctx))
                return false;
        }
    }
    return pb_spend_gathered(&s->store->steps, ctx);
}

static bool sum_cells(sweep *s, pb_context *ctx)
{
    pb_pass *pass = s->pass;
    const pb_chain *chain = s->chain;
    for (size_t g = 0; g < chain->increments.count; g++)
        pass->cell_count = PB_MAX(pass->cell_count, (size_t)chain->increments.items[g].cell + 1);
    if (!pb_pass_take_addresses(&pass->cells, pass, 2 * pass->cell_count, ctx))
        return false;
    for (size_t row = 0; row < chain->rows.count; row++)
        if (s->usage_of[row] != PB_NO_ADDRESS &&
            !credit_cells(s, chain->rows.items + row, s->usage_of[row], ctx))
            return false;
    return true;
}

static bool find_increments(sweep *s, const pb_query *query, pb_context *ctx)
{
    const pb_chain *chain = s->chain;
    bool *has_lane = s->pass->has_lane;
    s->increments = PB_NEW(fmpq, pb_chain_update_count(chain), ctx);
    for (size_t r = 0; s->increments && r < pb_chain_update_count(chain); r++) {
        fmpq *increment = s->increments + r;
        fmpq_init(increment);
        pb_query_increment(increment, query, chain, r);
        has_lane[PB_LANE_PLUS] |= fmpq_sgn(increment) > 0;
        has_lane[PB_LANE_MINUS] |= fmpq_sgn(increment) < 0;
    }
    if (query->statistic == PB_VARIANCE) {
        has_lane[PB_LANE_SQUARES] = has_lane[PB_LANE_PLUS] || has_lane[PB_LANE_MINUS];
        has_lane[PB_LANE_CROSS] = has_lane[PB_LANE_PLUS] && has_lane[PB_LANE_MINUS];
    }
    return s->increments && pb_spend(ctx, 16 * chain->increments.count);
}

static bool prepare(sweep *s, const pb_query *follow, pb_context *ctx)
{
    pb_pass *pass = s->pass;
    const pb_chain *chain = s->chain;
    const pb_layout *layout = pass->layout;
    if (follow && !find_increments(s, follow, ctx))
        return false;
    for (pb_lane lane = PB_LANE_MASS; lane < PB_LANES; lane++) {
        pass->offset[lane] = pass->lane_count;
        if (pass->has_lane[lane])
            pass->lane_at[pass->lane_count++] = lane;
    }
    if (chain->increments.count && !chain->has_discards && !layout->structure.may_never_end) {
        s->usage_of = PB_NEW(pb_address, chain->rows.count, ctx);
        if (!s->usage_of)
            return false;
    }
    size_t most_edges = 0;
    for (size_t row = 0; row < chain->rows.count; row++)
        most_edges = PB_MAX(most_edges, chain->rows.items[row].edge_count);
    pass->slot_of = PB_NEW(pb_address, pb_chain_size(chain), ctx);
    s->targets = PB_NEW(pb_address, most_edges, ctx);
    s->members = PB_NEW(pb_address, layout->structure.largest_cycle, ctx);
    s->solved = PB_NEW(uint32_t, layout->classes.count, ctx);
    bool needs_kept = chain->has_discards || pass->lane_count > 1;
    return pass->slot_of && s->targets && s->members && s->solved &&
           (!needs_kept || pb_pass_take_addresses(&pass->kept, pass, pass->lane_count, ctx));
}

bool pb_pass_run(pb_pass *pass, pb_layout *layout, pb_store *store, const pb_query *follow,
                 pb_context *ctx)
{
    *pass = (pb_pass){.layout = layout, .store = store, .has_lane = {[PB_LANE_MASS] = true}};
    pass->address_count = store->first_free;
    const pb_chain *chain = layout->chain;
    sweep s = {.pass = pass,
               .chain = chain,
               .store = store,
               .methods = store->methods,
               .edges_left = chain->targets.count};
    fmpq_init(s.factor);
    bool ok =
        prepare(&s, follow, ctx) && cross_chain(&s, ctx) && (!s.usage_of || sum_cells(&s, ctx));
    fmpq_clear(s.factor);
    for (size_t r = 0; s.increments && r < pb_chain_update_count(chain); r++)
        fmpq_clear(s.increments + r);
    void *arrays[] = {s.increments, s.usage_of, s.free_slots.items, s.targets, s.members, s.solved};
    for (size_t i = 0; i < PB_COUNT(arrays); i++)
        pb_free(arrays[i], ctx);
    return ok;
}

void pb_pass_clear(pb_pass *pass, pb_context *ctx)
{
    if (pass->store)
        pass->store->methods->destroy(pass->store, ctx);
    pb_free(pass->slot_of, ctx);
    *pass = (pb_pass){0};
}
