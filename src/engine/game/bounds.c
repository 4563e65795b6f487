/* Rigorous bounds on every open state's value, in machine floats.
 *
 * A state outside a cycle takes one step from its successors' bounds, rounded outwards. In a cycle
 * the bounds are estimated, and then that same step checks them: it must raise every lower bound
 * and no upper bound (proofs/games.md, lemma 7). */
#include <math.h>

#include "engine/game/estimate.h"
#include "engine/game/graph.h"

typedef enum { LOWER, UPPER } bound_side;

typedef struct {
    pb_game *game;
    pb_real (*bounds)[2]; /* by state and side */
    pb_real *payoffs;     /* by reward */
    pb_real tiny;         /* the allowance for underflow */
    pb_real ceiling;      /* above every value */
    pb_board board;
    pb_estimate estimate;
    uint32_t *groups; /* by node of the loaded board: its node after merging */
} pass;

static pb_real widen(const pass *p, pb_real value, pb_real error, bound_side side)
{
    return side == LOWER ? value - (error + p->tiny) : value + (error + p->tiny);
}

/* A bound on the value of taking an edge; exact if it has no payoff. */
static inline pb_real edge_bound(const pass *p, const pb_edges *edges, size_t k, bound_side side)
{
    pb_real value = p->bounds[edges->targets[k]][side];
    if (!edges->row->has_rewards || p->payoffs[edges->rewards[k]] == 0)
        return value;
    pb_real payoff = p->payoffs[edges->rewards[k]];
    return widen(p, value + payoff, pb_step_error(1) * (fabsl(value) + fabsl(payoff)), side);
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
        pb_real payoff = edges->row->has_rewards ? p->payoffs[edges->rewards[k]] : 0;
        sum += chances[k] * (value + payoff);
        size += chances[k] * (fabsl(value) + fabsl(payoff));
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

static void set_gains(pass *p, bound_side side)
{
    pb_real largest = p->tiny / PB_REAL_EPSILON;
    for (uint32_t e = 0; e < p->board.edge_count; e++) {
        const pb_edge *edge = &p->board.edges[e];
        pb_real value = edge->kind == PB_EDGE_EXIT ? p->bounds[edge->target][side] : 0;
        pb_real payoff = p->payoffs[edge->reward];
        p->estimate.gains[e] = value + payoff;
        largest = PB_MAX(largest, fabsl(value) + fabsl(payoff));
    }
    p->estimate.largest_gain = largest;
}

/* Takes the estimate for bounds, and checks them. */
static bool adopt_estimate(pass *p, bound_side side, bool is_merged)
{
    const pb_components *components = p->game->components;
    const pb_state *first = components->states + components->first[p->board.component];
    const pb_state *end = components->states + components->first[p->board.component + 1];
    for (const pb_state *state = first; state < end; state++) {
        if (p->game->verdicts[*state] != PB_VERDICT_OPEN)
            continue;
        uint32_t node = p->board.node_of[*state];
        pb_real value = p->estimate.values[is_merged ? p->groups[node] : node];
        p->bounds[*state][side] = PB_MIN(value, p->ceiling);
    }
    for (const pb_state *state = first; state < end; state++)
        if (p->game->verdicts[*state] == PB_VERDICT_OPEN && !holds(p, *state, side))
            return false;
    return true;
}

static bool bound_board(bool *found, pass *p, bound_side side, bool is_merged, pb_context *ctx)
{
    /* A long elimination has larger errors than a single step. */
    static const pb_real margins[] = {1, 16, 1024};
    set_gains(p, side);
    *found = false;
    bool solved = true;
    for (size_t i = 0; solved && !*found && i < PB_COUNT(margins); i++) {
        if (!pb_estimate_solve(&solved, &p->estimate, side == LOWER ? -margins[i] : margins[i],
                               ctx))
            return false;
        *found = solved && adopt_estimate(p, side, is_merged);
    }
    return pb_game_spend(p->game, 2 * (uint64_t)p->board.edge_count, ctx);
}

/* Loads the board again, with the lower bounds for values and the choices that they suggest. */
static void reload_from_lower_bounds(pass *p)
{
    pb_board_load(&p->board, p->board.component);
    pb_estimate_restart(&p->estimate);
    set_gains(p, LOWER);
    for (uint32_t i = 0; i < p->board.size; i++)
        p->estimate.values[i] = p->bounds[p->board.nodes[i].state][LOWER];
    pb_estimate_choose(&p->estimate);
}

/* The largest value that an upper bound worth having can reach, while the lower ones are loaded. */
static pb_real find_ceiling(const pass *p, pb_real widest_exit)
{
    pb_real highest = -INFINITY, size = p->estimate.largest_gain;
    for (uint32_t i = 0; i < p->board.size; i++) {
        highest = PB_MAX(highest, p->estimate.values[i]);
        size = PB_MAX(size, fabsl(p->estimate.values[i]));
    }
    return highest + widest_exit + size * 0x1p-20L;
}

static pb_real find_widest_exit(const pass *p)
{
    pb_real widest = 0;
    for (uint32_t e = 0; e < p->board.edge_count; e++) {
        if (p->board.edges[e].kind == PB_EDGE_EXIT) {
            const pb_real *bounds = p->bounds[p->board.edges[e].target];
            widest = PB_MAX(widest, bounds[UPPER] - bounds[LOWER]);
        }
    }
    return widest;
}

static bool is_flat(const pass *p, const pb_node *node, pb_real flatness)
{
    pb_edges edges = pb_chain_edges(p->game->chain, node->state);
    pb_real most = p->bounds[node->state][LOWER] + flatness;
    for (size_t k = 0; k < edges.count; k++)
        if (p->payoffs[edges.rewards[k]] != 0 || p->bounds[edges.targets[k]][LOWER] > most)
            return false;
    return true;
}

/* Where the leader can wander at next to no cost, it would collect a positive bias for ages. So it
 * is handed the draws whose outcomes are at most `flatness` better than their mean, which can only
 * raise the values, and each set in which it can then wander for free becomes one node. */
static bool merge_plateaus(pass *p, pb_real flatness, pb_context *ctx)
{
    pb_board *board = &p->board;
    for (uint32_t i = 0; i < board->size; i++) {
        pb_node *node = &board->nodes[i];
        if (node->role == PB_ROLE_CHANCE && is_flat(p, node, flatness))
            node->role = PB_ROLE_LEADER;
        for (uint32_t e = node->first; e < node->end; e++)
            board->edges[e].is_kept = p->payoffs[board->edges[e].reward] == 0 &&
                                      (node->role != PB_ROLE_RIVAL || node->choice == e);
    }
    if (!pb_board_keep_end_components(p->groups, board, ctx))
        return false;
    for (uint32_t i = 0; i < board->size; i++)
        p->estimate.values[p->groups[i]] = p->bounds[board->nodes[i].state][LOWER];
    if (!pb_board_merge(board, p->groups, ctx))
        return false;
    set_gains(p, LOWER);
    pb_estimate_choose(&p->estimate);
    pb_board_make_proper(board, PB_ROLE_LEADER, PB_HOLD_NOBODY);
    return true;
}

static bool bound_cycle(bool *found, pass *p, size_t component, pb_context *ctx)
{
    /* On a small board, trying without merging is cheaper than looking for what to merge. */
    enum { SMALL_BOARD = 1000 };
    static const pb_real flatness_in_biases[] = {0x1p6L, 0x1p14L, 0x1p22L};
    pb_board_load(&p->board, component);
    if (!p->board.size)
        return true;
    pb_estimate_restart(&p->estimate);
    if (!bound_board(found, p, LOWER, false, ctx))
        return false;
    if (!*found)
        return true;
    pb_real bias = fabsl(p->estimate.bias), ceiling = find_ceiling(p, find_widest_exit(p));
    p->estimate.ceiling = ceiling;
    *found = false;
    if ((p->board.size <= SMALL_BOARD || !p->board.has_decisions) &&
        !bound_board(found, p, UPPER, false, ctx))
        return false;
    for (size_t i = 0; !*found && i < PB_COUNT(flatness_in_biases); i++) {
        reload_from_lower_bounds(p);
        p->estimate.ceiling = ceiling;
        if (!merge_plateaus(p, bias * flatness_in_biases[i], ctx) ||
            !bound_board(found, p, UPPER, true, ctx))
            return false;
    }
    return true;
}

static bool bound_lone_state(pass *p, pb_state state)
{
    pb_edges edges = pb_chain_edges(p->game->chain, state);
    pb_real *bounds = p->bounds[state];
    const fmpq *ending = edges.count ? NULL : pb_game_ending(p->game, state);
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
    if (p->game->verdicts[lone] != PB_VERDICT_OPEN)
        return true;
    *found = bound_lone_state(p, lone);
    return pb_game_spend(p->game, 2 + 2 * (uint64_t)pb_chain_row(p->game->chain, lone)->edge_count,
                         ctx);
}

/* Returns false if a payoff is out of the floats' range. */
static bool set_constants(pass *p)
{
    const pb_game *game = p->game;
    for (size_t state = 0; state < pb_chain_size(game->chain); state++)
        if (game->verdicts[state] == PB_VERDICT_ONE)
            p->bounds[state][LOWER] = p->bounds[state][UPPER] = 1;
    for (size_t reward = 0; reward < game->payoff_count; reward++) {
        const fmpq *payoff = &game->payoffs[reward];
        p->payoffs[reward] = pb_real_ratio(fmpq_numref(payoff), fmpq_denref(payoff));
        if (isnan(p->payoffs[reward]))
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

bool pb_game_run_floats(bool *found, arb_t value, pb_game *game, pb_context *ctx)
{
    enum { PROGRESS_INTERVAL = 4096 };
    pass p = {.game = game,
              .bounds = pb_allocate(pb_chain_size(game->chain), sizeof *p.bounds, ctx),
              .payoffs = PB_NEW(pb_real, game->payoff_count, ctx),
              .tiny = pb_underflow_allowance(),
              .ceiling = game->query->statistic == PB_PROBABILITY ? 1 : INFINITY,
              .groups = PB_NEW(uint32_t, game->most_states, ctx)};
    bool ok = p.bounds && p.payoffs && p.groups && pb_board_init(&p.board, game, ctx) &&
              pb_estimate_init(&p.estimate, &p.board, ctx);
    *found = ok && set_constants(&p);
    for (size_t component = 0; ok && *found && component < game->components->count; component++) {
        ok = bound_component(found, &p, component, ctx);
        if (component % PROGRESS_INTERVAL == 0)
            pb_report_progress(ctx, "solving the game", component, game->components->count);
    }
    if (ok && *found)
        set_ball(value, p.bounds[0]);
    pb_estimate_clear(&p.estimate, ctx);
    pb_board_clear(&p.board, ctx);
    pb_free(p.bounds, ctx);
    pb_free(p.payoffs, ctx);
    pb_free(p.groups, ctx);
    return ok;
}
