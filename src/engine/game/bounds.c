#include "engine/game/bounds.h"

#include <math.h>

#include "engine/game/float_iteration.h"
#include "engine/game/graph.h"

typedef enum { LOWER, UPPER } bound_side;

typedef struct {
    pb_game *game;
    pb_real (*bounds)[2]; /* by state and side */
    pb_real *increments;  /* by update */
    pb_real tiny;         /* the allowance for underflow */
    pb_real ceiling;      /* above every value */
    pb_subgame subgame;
    pb_game_estimate estimate;
    uint32_t *groups; /* by node of the loaded subgame: its node after merging */
} pass;

static pb_real widen(const pass *p, pb_real value, pb_real error, bound_side side)
{
    return side == LOWER ? value - (error + p->tiny) : value + (error + p->tiny);
}

/* A bound on the value of taking an edge; exact if it has no increment. */
static inline pb_real edge_bound(const pass *p, const pb_edges *edges, size_t k, bound_side side)
{
    pb_real value = p->bounds[edges->targets[k]][side];
    if (!edges->row->has_increments || p->increments[edges->updates[k]] == 0)
        return value;
    pb_real increment = p->increments[edges->updates[k]];
    return widen(p, value + increment, pb_step_error(1) * (fabsl(value) + fabsl(increment)), side);
}

static pb_real decision_bound(const pass *p, const pb_edges *edges, bound_side side)
{
    pb_real sign = edges->row->kind == p->game->leader ? 1 : -1, best = -INFINITY;
    for (size_t k = 0; k < edges->count; k++) {
        pb_real value = sign * edge_bound(p, edges, k, side);
        if (value > best && pb_game_allows(p->game, edges->targets[k]))
            best = value;
    }
    return sign * best;
}

static pb_real chance_bound(const pass *p, const pb_edges *edges, bound_side side)
{
    const pb_real *chances = p->estimate.chances + edges->row->first;
    pb_real sum = 0, size = 0;
    for (size_t k = 0; k < edges->count; k++) {
        pb_real value = p->bounds[edges->targets[k]][side];
        pb_real increment = edges->row->has_increments ? p->increments[edges->updates[k]] : 0;
        sum += chances[k] * (value + increment);
        size += chances[k] * (fabsl(value) + fabsl(increment));
    }
    return widen(p, sum, pb_step_error(edges->count) * size, side);
}

static pb_real step(const pass *p, const pb_edges *edges, bound_side side)
{
    return edges->row->kind == PB_STATE_CHANCE ? chance_bound(p, edges, side)
                                               : decision_bound(p, edges, side);
}

/* A mean is at most its largest term, with no rounding error: this is how end components pass. */
static bool no_edge_exceeds(const pass *p, const pb_edges *edges, pb_real bound)
{
    for (size_t k = 0; k < edges->count; k++)
        if (!(edge_bound(p, edges, k, UPPER) <= bound) ||
            !pb_game_allows(p->game, edges->targets[k]))
            return false;
    return true;
}

static bool holds(const pass *p, pb_state state, bound_side side)
{
    pb_edges edges = pb_chain_edges(p->game->chain, state);
    pb_real bound = p->bounds[state][side], next = step(p, &edges, side);
    if (!isfinite(bound))
        return false;
    return side == LOWER ? next > bound : next <= bound || no_edge_exceeds(p, &edges, bound);
}

static void set_edge_constants(pass *p, bound_side side)
{
    pb_real largest = p->tiny / PB_REAL_EPSILON;
    for (uint32_t e = 0; e < p->subgame.edge_count; e++) {
        const pb_subgame_edge *edge = &p->subgame.edges[e];
        pb_real value = edge->kind == PB_EDGE_EXIT ? p->bounds[edge->target][side] : 0;
        pb_real increment = p->increments[edge->update];
        p->estimate.constants[e] = value + increment;
        largest = PB_MAX(largest, fabsl(value) + fabsl(increment));
    }
    p->estimate.largest_constant = largest;
}

/* Takes the estimate for bounds, and checks them. */
static bool adopt_estimate(pass *p, bound_side side, bool is_merged)
{
    const pb_components *components = p->game->components;
    const pb_state *first = components->states + components->first[p->subgame.component];
    const pb_state *end = components->states + components->first[p->subgame.component + 1];
    for (const pb_state *state = first; state < end; state++) {
        if (p->game->statuses[*state] != PB_STATUS_OPEN)
            continue;
        uint32_t node = p->subgame.node_of[*state];
        pb_real value = p->estimate.values[is_merged ? p->groups[node] : node];
        p->bounds[*state][side] = PB_MIN(value, p->ceiling);
    }
    for (const pb_state *state = first; state < end; state++)
        if (p->game->statuses[*state] == PB_STATUS_OPEN && !holds(p, *state, side))
            return false;
    return true;
}

static bool bound_subgame(bool *found, pass *p, bound_side side, bool is_merged, pb_context *ctx)
{
    /* A long elimination has larger errors than a single step. */
    static const pb_real margins[] = {1, 16, 1024};
    set_edge_constants(p, side);
    *found = false;
    bool solved = true;
    for (size_t i = 0; solved && !*found && i < PB_COUNT(margins); i++) {
        if (!pb_game_estimate_solve(&solved, &p->estimate, side == LOWER ? -margins[i] : margins[i],
                                    ctx))
            return false;
        *found = solved && adopt_estimate(p, side, is_merged);
    }
    return pb_game_spend(p->game, 2 * (uint64_t)p->subgame.edge_count, ctx);
}

/* Loads the subgame again, with the lower bounds for values and the choices that they suggest. */
static void reload_from_lower_bounds(pass *p)
{
    pb_subgame_load(&p->subgame, p->subgame.component);
    pb_game_estimate_restart(&p->estimate);
    set_edge_constants(p, LOWER);
    for (uint32_t i = 0; i < p->subgame.size; i++)
        p->estimate.values[i] = p->bounds[p->subgame.nodes[i].state][LOWER];
    pb_game_estimate_choose(&p->estimate);
}

/* The largest value that an upper bound worth having can reach, while the lower ones are loaded. */
static pb_real find_ceiling(const pass *p, pb_real widest_exit)
{
    pb_real highest = -INFINITY, size = p->estimate.largest_constant;
    for (uint32_t i = 0; i < p->subgame.size; i++) {
        highest = PB_MAX(highest, p->estimate.values[i]);
        size = PB_MAX(size, fabsl(p->estimate.values[i]));
    }
    return highest + widest_exit + size * 0x1p-20L;
}

static pb_real find_widest_exit(const pass *p)
{
    pb_real widest = 0;
    for (uint32_t e = 0; e < p->subgame.edge_count; e++) {
        if (p->subgame.edges[e].kind == PB_EDGE_EXIT) {
            const pb_real *bounds = p->bounds[p->subgame.edges[e].target];
            widest = PB_MAX(widest, bounds[UPPER] - bounds[LOWER]);
        }
    }
    return widest;
}

static bool is_flat(const pass *p, const pb_subgame_node *node, pb_real flatness)
{
    pb_edges edges = pb_chain_edges(p->game->chain, node->state);
    pb_real most = p->bounds[node->state][LOWER] + flatness;
    for (size_t k = 0; k < edges.count; k++)
        if (p->increments[edges.updates[k]] != 0 || p->bounds[edges.targets[k]][LOWER] > most)
            return false;
    return true;
}

/* Where the leader can wander at next to no cost, it would collect a positive bias for ages. So it
 * is handed the draws whose outcomes are at most `flatness` better than their mean, which can only
 * raise the values, and each set in which it can then wander for free becomes one node. */
static bool merge_plateaus(pass *p, pb_real flatness, pb_context *ctx)
{
    pb_subgame *subgame = &p->subgame;
    for (uint32_t i = 0; i < subgame->size; i++) {
        pb_subgame_node *node = &subgame->nodes[i];
        if (node->role == PB_ROLE_CHANCE && is_flat(p, node, flatness))
            node->role = PB_ROLE_LEADER;
        for (uint32_t e = node->first; e < node->end; e++)
            subgame->edges[e].is_kept = p->increments[subgame->edges[e].update] == 0 &&
                                        (node->role != PB_ROLE_RIVAL || node->choice == e);
    }
    if (!pb_subgame_keep_end_components(p->groups, subgame, ctx))
        return false;
    for (uint32_t i = 0; i < subgame->size; i++)
        p->estimate.values[p->groups[i]] = p->bounds[subgame->nodes[i].state][LOWER];
    if (!pb_subgame_merge(subgame, p->groups, ctx))
        return false;
    set_edge_constants(p, LOWER);
    pb_game_estimate_choose(&p->estimate);
    pb_subgame_make_proper(subgame, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    return true;
}

static bool bound_cycle(bool *found, pass *p, size_t component, pb_context *ctx)
{
    /* On a small subgame, trying without merging is cheaper than looking for what to merge. */
    enum { SMALL_SUBGAME = 1000 };
    static const pb_real flatness_in_biases[] = {0x1p6L, 0x1p14L, 0x1p22L};
    pb_subgame_load(&p->subgame, component);
    if (!p->subgame.size)
        return true;
    pb_game_estimate_restart(&p->estimate);
    if (!bound_subgame(found, p, LOWER, false, ctx))
        return false;
    if (!*found)
        return true;
    pb_real bias = fabsl(p->estimate.bias), ceiling = find_ceiling(p, find_widest_exit(p));
    p->estimate.ceiling = ceiling;
    *found = false;
    if ((p->subgame.size <= SMALL_SUBGAME || !p->subgame.has_decisions) &&
        !bound_subgame(found, p, UPPER, false, ctx))
        return false;
    for (size_t i = 0; !*found && i < PB_COUNT(flatness_in_biases); i++) {
        reload_from_lower_bounds(p);
        p->estimate.ceiling = ceiling;
        if (!merge_plateaus(p, bias * flatness_in_biases[i], ctx) ||
            !bound_subgame(found, p, UPPER, true, ctx))
            return false;
    }
    return true;
}

static bool bound_lone_state(pass *p, pb_state state)
{
    pb_edges edges = pb_chain_edges(p->game->chain, state);
    pb_real *bounds = p->bounds[state];
    const fmpq *ending = edges.count ? NULL : pb_query_ending(p->game->query, state);
    if (edges.count) {
        bounds[LOWER] = step(p, &edges, LOWER);
        bounds[UPPER] = step(p, &edges, UPPER);
    } else if (ending) {
        pb_real value = pb_real_ratio(fmpq_numref(ending), fmpq_denref(ending));
        for (bound_side side = LOWER; side <= UPPER; side++)
            bounds[side] = widen(p, p->game->is_negated ? -value : value,
                                 pb_step_error(0) * fabsl(value), side);
    }
    if (bounds[UPPER] > p->ceiling)
        bounds[UPPER] = p->ceiling;
    return isfinite(bounds[LOWER]) && isfinite(bounds[UPPER]);
}

static bool bound_component(bool *found, pass *p, size_t component, pb_context *ctx)
{
    pb_state lone = pb_game_lone_state(p->game, component);
    if (lone == PB_NO_STATE)
        return bound_cycle(found, p, component, ctx);
    if (p->game->statuses[lone] != PB_STATUS_OPEN)
        return true;
    *found = bound_lone_state(p, lone);
    return pb_game_spend(p->game, 2 + 2 * (uint64_t)pb_chain_row(p->game->chain, lone)->edge_count,
                         ctx);
}

/* Returns false if an increment is out of the floats' range. */
static bool set_constants(pass *p)
{
    const pb_game *game = p->game;
    for (size_t state = 0; state < pb_chain_size(game->chain); state++)
        if (game->statuses[state] == PB_STATUS_ONE)
            p->bounds[state][LOWER] = p->bounds[state][UPPER] = 1;
    for (size_t update = 0; update < game->update_count; update++) {
        const fmpq *increment = &game->increments[update];
        p->increments[update] = pb_real_ratio(fmpq_numref(increment), fmpq_denref(increment));
        if (isnan(p->increments[update]))
            return false;
    }
    return true;
}

static void set_ball(arb_t ball, const pb_real *bounds)
{
    mpfr_t lower, upper;
    mpfr_init2(lower, LDBL_MANT_DIG);
    mpfr_init2(upper, LDBL_MANT_DIG);
    mpfr_set_ld(lower, bounds[LOWER], MPFR_RNDD);
    mpfr_set_ld(upper, bounds[UPPER], MPFR_RNDU);
    arb_set_interval_mpfr(ball, lower, upper, 2 * LDBL_MANT_DIG);
    mpfr_clear(lower);
    mpfr_clear(upper);
}

bool pb_game_bound_states(bool *found, arb_ptr values, const pb_state *states, size_t count,
                          pb_game *game, pb_context *ctx)
{
    enum { PROGRESS_INTERVAL = 4096 };
    pass p = {.game = game,
              .bounds = pb_allocate(pb_chain_size(game->chain), sizeof *p.bounds, ctx),
              .increments = PB_NEW(pb_real, game->update_count, ctx),
              .tiny = pb_underflow_allowance(),
              .ceiling = game->query->statistic == PB_PROBABILITY ? 1 : INFINITY,
              .groups = PB_NEW(uint32_t, game->most_states, ctx)};
    bool ok = p.bounds && p.increments && p.groups && pb_subgame_init(&p.subgame, game, ctx) &&
              pb_game_estimate_init(&p.estimate, &p.subgame, ctx);
    *found = ok && set_constants(&p);
    for (size_t component = 0; ok && *found && component < game->components->count; component++) {
        ok = bound_component(found, &p, component, ctx);
        if (component % PROGRESS_INTERVAL == 0)
            pb_report_progress(ctx, "solving the game", component, game->components->count);
    }
    for (size_t i = 0; ok && *found && i < count; i++)
        set_ball(values + i, p.bounds[states[i]]);
    pb_game_estimate_clear(&p.estimate, ctx);
    pb_subgame_clear(&p.subgame, ctx);
    PB_FREE_EACH(ctx, p.bounds, p.increments, p.groups);
    return ok;
}
