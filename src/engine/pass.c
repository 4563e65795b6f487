#include "engine/pass.h"

#include <stdlib.h>

#include "engine/cost.h"

/* The state of one run of the pass. */
typedef struct {
    pb_pass *pass;
    const pb_chain *chain;
    pb_ledger *ledger;
    const pb_ledger_methods *methods;

    fmpq *earnings;     /* by reward: what it adds to the followed payoff */
    pb_place *usage_of; /* by row: the sum of its states' shares; NULL unless cells are wanted */
    fmpq_t factor;

    PB_VECTOR(pb_place) free_slots;
    pb_place *targets, *members; /* places of one lane: a state's targets, a cycle's states */
    uint32_t *solved;            /* by class: its members so far */
    size_t edges_left;
} sweep;

bool pb_pass_take_places(pb_place *first, pb_pass *pass, size_t count, pb_context *ctx)
{
    size_t needed = pass->place_count + count;
    if (needed > pass->place_capacity) {
        if (needed > UINT32_MAX)
            return PB_FAIL(ctx, PB_LIMIT_SIZE, "the answer needs over 2^32 numbers at one time");
        size_t capacity = PB_MIN(needed + needed / 4 + 16, UINT32_MAX);
        if (!pass->ledger->methods->extend(pass->ledger, capacity, ctx))
            return false;
        pass->place_capacity = capacity;
    }
    *first = (pb_place)pass->place_count;
    pass->place_count = needed;
    return true;
}

static inline bool open_slot(sweep *s, pb_state state, pb_context *ctx)
{
    pb_place *slot = s->pass->slot_of + state;
    if (*slot != PB_NO_PLACE)
        return true;
    if (s->free_slots.count == 0)
        return pb_pass_take_places(slot, s->pass, s->pass->lane_count, ctx);
    *slot = s->free_slots.items[--s->free_slots.count];
    return true;
}

static inline bool close_slot(sweep *s, pb_state state, pb_context *ctx)
{
    pb_place slot = s->pass->slot_of[state];
    for (uint32_t offset = 0; offset < s->pass->lane_count; offset++)
        s->methods->set_zero(s->ledger, slot + offset);
    return PB_PUSH(s->free_slots, slot, ctx);
}

/* Opens the targets' slots, and lists their places for the first lane. */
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

/* What an edge's earning r adds to later lanes, from the share of one: G becomes G + r or L becomes
 * L - r, and the second moments follow from the binomial theorem. */
static bool earn(sweep *s, pb_place target, pb_place share, pb_lane lane, const fmpq_t earning,
                 const fmpz_t weight, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    pb_lane side = set_factor(s, earning, weight) > 0 ? PB_LANE_GAIN : PB_LANE_LOSS;
    if (lane != PB_LANE_MASS) {
        fmpq_mul_2exp(s->factor, s->factor, 1);
        pb_lane second = lane == side ? PB_LANE_SQUARES : PB_LANE_CROSS;
        return s->methods->add(s->ledger, target + pass->offset[second], share, s->factor, ctx);
    }
    if (!s->methods->add(s->ledger, target + pass->offset[side], share, s->factor, ctx))
        return false;
    if (!pass->has_lane[PB_LANE_SQUARES])
        return true;
    fmpq_mul(s->factor, s->factor, earning);
    fmpq_abs(s->factor, s->factor);
    return s->methods->add(s->ledger, target + pass->offset[PB_LANE_SQUARES], share, s->factor,
                           ctx);
}

static bool collect_rewards(sweep *s, pb_state state, pb_lane lane, pb_context *ctx)
{
    pb_pass *pass = s->pass;
    pb_place share = pass->slot_of[state] + pass->offset[lane];
    if (lane == PB_LANE_MASS && s->usage_of) {
        pb_place *usage = s->usage_of + s->chain->row_of.items[state];
        if ((*usage == PB_NO_PLACE && !pb_pass_take_places(usage, pass, 1, ctx)) ||
            !s->methods->add(s->ledger, *usage, share, NULL, ctx))
            return false;
    }
    pb_lane last_to_earn = pass->has_lane[PB_LANE_SQUARES] ? PB_LANE_LOSS : PB_LANE_MASS;
    if (!s->earnings || lane > last_to_earn)
        return true;
    pb_edges edges = pb_chain_edges(s->chain, state);
    for (size_t k = 0; k < edges.count; k++) {
        const fmpq *earning = s->earnings + edges.rewards[k];
        if (!fmpq_is_zero(earning) &&
            !earn(s, pass->slot_of[edges.targets[k]], share, lane, earning, edges.weights + k, ctx))
            return false;
    }
    return true;
}

static bool keep(sweep *s, pb_state state, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    for (uint32_t offset = 0; pass->kept != PB_NO_PLACE && offset < pass->lane_count; offset++)
        if (!s->methods->add(s->ledger, pass->kept + offset, pass->slot_of[state] + offset, NULL,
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
    pb_place share = pass->slot_of[state];
    for (uint32_t offset = 0;;) {
        if (!s->methods->divide(s->ledger, share + offset, s->chain->row_of.items[state], ctx) ||
            !s->methods->spread(s->ledger, s->targets, share + offset, edges.row->first,
                                edges.count, ctx) ||
            (edges.row->has_rewards && !collect_rewards(s, state, pass->lane_at[offset], ctx)))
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
            !s->methods->spread(s->ledger, s->targets + first, pass->slot_of[state] + offset,
                                edges.row->first + first, k - first, ctx))
            return false;
    }
    if (offset == 0)
        s->edges_left -= edges.count;
    return (!edges.row->has_rewards || collect_rewards(s, state, pass->lane_at[offset], ctx)) &&
           pb_spend_gathered(&s->ledger->steps, ctx);
}

/* A lane earns only for later lanes, so each has all its inflow when its turn comes. */
static bool cross_cycle(sweep *s, size_t component, uint32_t class_id, pb_context *ctx)
{
    const pb_pass *pass = s->pass;
    const pb_state *states = pb_layout_states(pass->layout, component);
    size_t size = pb_layout_size(pass->layout, component);
    for (uint32_t offset = 0; offset < pass->lane_count; offset++) {
        for (size_t i = 0; i < size; i++)
            s->members[i] = pass->slot_of[states[i]] + offset;
        if (!s->methods->solve(s->ledger, s->members, class_id, ctx))
            return false;
        for (size_t i = 0; i < size; i++)
            if (!leave_cycle(s, states[i], component, offset, ctx))
                return false;
    }
    if (++s->solved[class_id] == pass->layout->classes.items[class_id].members)
        s->methods->forget(s->ledger, class_id, ctx);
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
    s->methods->set_one(s->ledger, s->pass->slot_of[0]);
    size_t count = s->pass->layout->components.count;
    for (size_t component = count; component-- > 0;) {
        if (!cross_component(s, component, ctx))
            return false;
        if (s->ledger->steps >= PB_STEPS_PER_REPORT) {
            pb_report_progress(ctx, "solving", count - component, count);
            if (!s->methods->account(s->ledger, s->edges_left, ctx))
                return false;
        }
    }
    return true;
}

/* An edge is taken usage * weight times on average, and each time adds its gains to their cells. */
static bool credit_cells(sweep *s, const pb_row *row, pb_place usage, pb_context *ctx)
{
    const pb_chain *chain = s->chain;
    for (size_t k = row->first; k < row->first + row->edge_count; k++) {
        const size_t *first_gain = chain->first_gain.items + chain->rewards.items[k];
        for (size_t g = first_gain[0]; g < first_gain[1]; g++) {
            const pb_gain *gain = chain->gains.items + g;
            int sign = set_factor(s, &gain->amount, chain->weights.items + k);
            pb_place cell = s->pass->cells + 2 * gain->cell + (sign < 0);
            if (sign && !s->methods->add(s->ledger, cell, usage, s->factor, ctx))
                return false;
        }
    }
    return pb_spend_gathered(&s->ledger->steps, ctx);
}

static bool total_cells(sweep *s, pb_context *ctx)
{
    pb_pass *pass = s->pass;
    const pb_chain *chain = s->chain;
    for (size_t g = 0; g < chain->gains.count; g++)
        pass->cell_count = PB_MAX(pass->cell_count, (size_t)chain->gains.items[g].cell + 1);
    if (!pb_pass_take_places(&pass->cells, pass, 2 * pass->cell_count, ctx))
        return false;
    for (size_t row = 0; row < chain->rows.count; row++)
        if (s->usage_of[row] != PB_NO_PLACE &&
            !credit_cells(s, chain->rows.items + row, s->usage_of[row], ctx))
            return false;
    return true;
}

static int compare_cells(const void *left, const void *right)
{
    uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

static size_t reward_count(const pb_chain *chain)
{
    return chain->first_gain.count - 1;
}

static bool find_earnings(sweep *s, const pb_query *query, pb_context *ctx)
{
    const pb_chain *chain = s->chain;
    bool *has_lane = s->pass->has_lane;
    s->earnings = PB_NEW(fmpq, reward_count(chain), ctx);
    for (size_t r = 0; s->earnings && r < reward_count(chain); r++) {
        fmpq *earning = s->earnings + r;
        fmpq_init(earning);
        for (size_t g = chain->first_gain.items[r]; g < chain->first_gain.items[r + 1]; g++) {
            const pb_gain *gain = chain->gains.items + g;
            const uint32_t *cell = bsearch(&gain->cell, query->cells, query->factor_count,
                                           sizeof *cell, compare_cells);
            if (cell)
                fmpq_addmul(earning, &gain->amount, query->factors + (cell - query->cells));
        }
        has_lane[PB_LANE_GAIN] |= fmpq_sgn(earning) > 0;
        has_lane[PB_LANE_LOSS] |= fmpq_sgn(earning) < 0;
    }
    if (query->statistic == PB_VARIANCE) {
        has_lane[PB_LANE_SQUARES] = has_lane[PB_LANE_GAIN] || has_lane[PB_LANE_LOSS];
        has_lane[PB_LANE_CROSS] = has_lane[PB_LANE_GAIN] && has_lane[PB_LANE_LOSS];
    }
    return s->earnings && pb_spend(ctx, 16 * chain->gains.count);
}

static bool prepare(sweep *s, const pb_query *follow, pb_context *ctx)
{
    pb_pass *pass = s->pass;
    const pb_chain *chain = s->chain;
    const pb_layout *layout = pass->layout;
    if (follow && !find_earnings(s, follow, ctx))
        return false;
    for (pb_lane lane = PB_LANE_MASS; lane < PB_LANES; lane++) {
        pass->offset[lane] = pass->lane_count;
        if (pass->has_lane[lane])
            pass->lane_at[pass->lane_count++] = lane;
    }
    if (chain->gains.count && !chain->has_discards && !layout->structure.may_never_end) {
        s->usage_of = PB_NEW(pb_place, chain->rows.count, ctx);
        if (!s->usage_of)
            return false;
    }
    size_t most_edges = 0;
    for (size_t row = 0; row < chain->rows.count; row++)
        most_edges = PB_MAX(most_edges, chain->rows.items[row].edge_count);
    pass->slot_of = PB_NEW(pb_place, pb_chain_size(chain), ctx);
    s->targets = PB_NEW(pb_place, most_edges, ctx);
    s->members = PB_NEW(pb_place, layout->structure.largest_cycle, ctx);
    s->solved = PB_NEW(uint32_t, layout->classes.count, ctx);
    bool needs_kept = chain->has_discards || pass->lane_count > 1;
    return pass->slot_of && s->targets && s->members && s->solved &&
           (!needs_kept || pb_pass_take_places(&pass->kept, pass, pass->lane_count, ctx));
}

bool pb_pass_run(pb_pass *pass, pb_layout *layout, pb_ledger *ledger, const pb_query *follow,
                 pb_context *ctx)
{
    *pass = (pb_pass){.layout = layout, .ledger = ledger, .has_lane = {[PB_LANE_MASS] = true}};
    pass->place_count = ledger->first_free;
    const pb_chain *chain = layout->chain;
    sweep s = {.pass = pass,
               .chain = chain,
               .ledger = ledger,
               .methods = ledger->methods,
               .edges_left = chain->targets.count};
    fmpq_init(s.factor);
    bool ok =
        prepare(&s, follow, ctx) && cross_chain(&s, ctx) && (!s.usage_of || total_cells(&s, ctx));
    fmpq_clear(s.factor);
    for (size_t r = 0; s.earnings && r < reward_count(chain); r++)
        fmpq_clear(s.earnings + r);
    void *arrays[] = {s.earnings, s.usage_of, s.free_slots.items, s.targets, s.members, s.solved};
    for (size_t i = 0; i < PB_COUNT(arrays); i++)
        pb_free(arrays[i], ctx);
    return ok;
}

void pb_pass_clear(pb_pass *pass, pb_context *ctx)
{
    if (pass->ledger)
        pass->ledger->methods->destroy(pass->ledger, ctx);
    pb_free(pass->slot_of, ctx);
    *pass = (pb_pass){0};
}
