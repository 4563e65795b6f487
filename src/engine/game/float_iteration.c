#include "engine/game/float_iteration.h"

#include "engine/game/graph.h"

/* Sets each node's counter to the fewest steps in which a run can leave by one of the better exits,
 * which are those whose constant is at least `worthwhile`. */
static void measure_distances(pb_real *worthwhile, const pb_game_estimate *estimate)
{
    pb_subgame *subgame = estimate->subgame;
    const pb_real *constants = estimate->constants;
    pb_real lowest = INFINITY, highest = -INFINITY;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        if (subgame->edges[e].kind == PB_EDGE_EXIT) {
            lowest = PB_MIN(lowest, constants[e]);
            highest = PB_MAX(highest, constants[e]);
        }
    }
    *worthwhile = (lowest + highest) / 2;
    uint32_t *distance = subgame->counter, queued = 0, unreached = subgame->size + 1;
    for (uint32_t i = 0; i < subgame->size; i++)
        distance[i] = unreached;
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        const pb_subgame_edge *edge = &subgame->edges[e];
        if (edge->kind == PB_EDGE_EXIT && constants[e] >= *worthwhile &&
            distance[edge->source] != 1) {
            distance[edge->source] = 1;
            subgame->pending[queued++] = edge->source;
        }
    }
    pb_subgame_list_entering(subgame);
    for (uint32_t done = 0; done < queued; done++) {
        uint32_t node = subgame->pending[done];
        for (uint32_t k = subgame->first_entering[node]; k < subgame->first_entering[node + 1];
             k++) {
            uint32_t source = subgame->edges[subgame->entering[k]].source;
            if (distance[source] == unreached) {
                distance[source] = distance[node] + 1;
                subgame->pending[queued++] = source;
            }
        }
    }
}

/* How far from the better exits an edge leads. */
static pb_real distance_after(const pb_game_estimate *estimate, uint32_t e, pb_real worthwhile)
{
    const pb_subgame_edge *edge = &estimate->subgame->edges[e];
    if (edge->kind == PB_EDGE_INNER)
        return estimate->values[edge->target];
    return edge->kind == PB_EDGE_EXIT && estimate->constants[e] >= worthwhile
               ? 0
               : estimate->subgame->size;
}

/* First choices for a large subgame. Any that make runs leave would do, but careless ones make them
 * last for ages, and each round of the iteration then settles only a few digits. Spoils the values.
 */
static void head_for_exits(pb_game_estimate *estimate)
{
    const pb_subgame *subgame = estimate->subgame;
    pb_real worthwhile, *distances = estimate->values;
    measure_distances(&worthwhile, estimate);
    for (uint32_t i = 0; i < subgame->size; i++)
        distances[i] = subgame->counter[i];
    /* A draw is as far away as its outcomes are on average. */
    for (uint32_t i = 0; i < subgame->size; i++) {
        const pb_subgame_node *node = &subgame->nodes[i];
        pb_real mean = 0;
        for (uint32_t e = node->first; node->role == PB_ROLE_CHANCE && e < node->end; e++)
            mean += pb_game_estimate_chance(estimate, node, e) *
                    distance_after(estimate, e, worthwhile);
        distances[i] = node->role == PB_ROLE_CHANCE ? mean + 1 : distances[i];
    }
    for (uint32_t i = 0; i < subgame->size; i++) {
        pb_subgame_node *node = &subgame->nodes[i];
        for (uint32_t e = node->first; node->role == PB_ROLE_LEADER && e < node->end; e++)
            if (subgame->edges[e].kind != PB_EDGE_BARRED &&
                distance_after(estimate, e, worthwhile) <
                    distance_after(estimate, node->choice, worthwhile))
                node->choice = e;
    }
}

typedef struct {
    pb_game_estimate *estimate;
    pb_subgame *subgame;
    pb_real relative_bias;
    bool frees_rival;
} iteration;

/* Differences below this are taken for rounding errors. */
static pb_real tolerance(const pb_game_estimate *estimate)
{
    return fabsl(estimate->bias) / 8;
}

static inline pb_real edge_value(const pb_game_estimate *estimate, uint32_t e)
{
    const pb_subgame_edge *edge = &estimate->subgame->edges[e];
    return edge->kind == PB_EDGE_INNER ? estimate->constants[e] + estimate->values[edge->target]
                                       : estimate->constants[e];
}

static bool improve_node(pb_game_estimate *estimate, pb_subgame_node *node)
{
    pb_real sign = node->role == PB_ROLE_LEADER ? 1 : -1;
    uint32_t current = node->choice;
    pb_real best = sign * edge_value(estimate, current) + tolerance(estimate);
    for (uint32_t e = node->first; e < node->end; e++) {
        pb_real value = sign * edge_value(estimate, e);
        if (value > best && estimate->subgame->edges[e].kind != PB_EDGE_BARRED) {
            best = value;
            node->choice = e;
        }
    }
    estimate->is_factored &= node->choice == current;
    return node->choice != current;
}

static bool improve(const iteration *it, pb_game_role player)
{
    bool changed = false;
    for (uint32_t i = 0; i < it->subgame->size; i++)
        if (it->subgame->nodes[i].role == player)
            changed |= improve_node(it->estimate, &it->subgame->nodes[i]);
    return changed;
}

void pb_game_estimate_choose(pb_game_estimate *estimate)
{
    for (uint32_t i = 0; i < estimate->subgame->size; i++)
        if (estimate->subgame->nodes[i].role != PB_ROLE_CHANCE)
            improve_node(estimate, &estimate->subgame->nodes[i]);
}

/* Keeps the bias in proportion to the values. Returns whether it had to change. */
static bool fit_bias(const iteration *it, bool *is_sane)
{
    pb_game_estimate *estimate = it->estimate;
    pb_real largest = 0;
    *is_sane = true;
    for (uint32_t i = 0; i < it->subgame->size; i++) {
        largest = PB_MAX(largest, fabsl(estimate->values[i]));
        *is_sane &= estimate->values[i] < estimate->ceiling;
    }
    *is_sane &= isfinite(largest);
    pb_real least = it->relative_bias *
                    (PB_MAX(largest, estimate->largest_constant) + estimate->largest_constant);
    pb_real ratio = estimate->bias / least;
    if (ratio >= 1 && ratio <= 4)
        return false;
    estimate->bias = 1.5L * least;
    return true;
}

/* One Gauss-Seidel pass of value iteration. Returns the largest change. */
static pb_real sweep(const iteration *it, bool backwards)
{
    pb_game_estimate *estimate = it->estimate;
    pb_real largest = 0;
    for (uint32_t i = 0; i < it->subgame->size; i++) {
        uint32_t index = it->subgame->order[backwards ? it->subgame->size - 1 - i : i];
        pb_subgame_node *node = &it->subgame->nodes[index];
        if (node->role == PB_ROLE_LEADER || (node->role == PB_ROLE_RIVAL && it->frees_rival))
            improve_node(estimate, node);
        pb_edge_range played = pb_subgame_played(node);
        pb_real value = estimate->bias;
        for (uint32_t e = played.first; e < played.end; e++)
            value += pb_game_estimate_chance(estimate, node, e) * edge_value(estimate, e);
        largest = PB_MAX(largest, fabsl(value - estimate->values[index]));
        estimate->values[index] = value;
    }
    return largest;
}

/* Sweeps are far cheaper than an elimination, carry good choices across the subgame, and are all
 * that a subgame needs if runs leave it soon. They go on while they converge fast. */
static bool relax(bool *converged, const iteration *it, ulong least_sweeps, pb_context *ctx)
{
    enum { SWEEPS_PER_HALVING = 12 };
    pb_real change = INFINITY;
    for (ulong sweeps = SWEEPS_PER_HALVING;; sweeps += SWEEPS_PER_HALVING) {
        pb_real earlier = change;
        for (int i = 0; i < SWEEPS_PER_HALVING; i++)
            change = sweep(it, i % 2);
        bool is_sane;
        *converged = !fit_bias(it, &is_sane) && is_sane && change <= tolerance(it->estimate);
        if (!pb_spend(ctx, SWEEPS_PER_HALVING * (uint64_t)it->subgame->edge_count))
            return false;
        if (*converged || (sweeps >= least_sweeps && !(change < earlier / 2)))
            return true;
    }
}

static bool is_tangled(const pb_subgame *subgame)
{
    return subgame->cutpoint_count > PB_MOST_ESTIMATED_CUTPOINTS;
}

/* Sweeps from values that are too high can settle on choices that stall. */
static void undo_stalling(const iteration *it)
{
    pb_subgame_make_proper(it->subgame, PB_ROLE_LEADER,
                           it->frees_rival ? PB_HOLD_NOBODY : PB_HOLD_RIVAL);
    it->estimate->is_factored = false;
}

static bool iterate(bool *solved, const iteration *it, pb_context *ctx)
{
    /* Rounding can make the iteration go round in circles. */
    enum { MOST_ROUNDS = 200, MOST_IDLE_ROUNDS = 8 };
    pb_subgame *subgame = it->subgame;
    for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < MOST_IDLE_ROUNDS; round++) {
        if (!pb_game_estimate_evaluate(it->estimate, ctx))
            return false;
        bool is_sane, bias_changed = fit_bias(it, &is_sane);
        if (!is_sane)
            break;
        if (it->frees_rival && improve(it, PB_ROLE_RIVAL)) {
            pb_subgame_order(subgame);
        } else if (improve(it, PB_ROLE_LEADER)) {
            if (is_tangled(subgame)) {
                if (!relax(solved, it, n_sqrt(subgame->size) / 2, ctx))
                    return false;
                undo_stalling(it);
            } else if (!bias_changed) {
                sweep(it, false);
            }
            pb_subgame_order(subgame);
        } else {
            *solved = !bias_changed;
            idle++;
        }
        if (*solved)
            break;
    }
    return true;
}

bool pb_game_estimate_solve(bool *solved, pb_game_estimate *estimate, pb_real margin,
                            pb_context *ctx)
{
    pb_subgame *subgame = estimate->subgame;
    uint32_t widest = 1;
    for (uint32_t i = 0; i < subgame->size; i++)
        if (subgame->nodes[i].role == PB_ROLE_CHANCE)
            widest = PB_MAX(widest, subgame->nodes[i].end - subgame->nodes[i].first);
    iteration it = {estimate, subgame, margin * pb_step_error(widest),
                    subgame->has_rival && margin < 0};
    bool is_first = estimate->bias == 0 && margin < 0, is_sane;
    fit_bias(&it, &is_sane);
    pb_subgame_order(subgame);
    *solved = false;
    if (is_tangled(subgame)) {
        if (!relax(solved, &it, 0, ctx))
            return false;
        if (*solved)
            return true;
        if (subgame->has_decisions) {
            if (is_first)
                head_for_exits(estimate);
            undo_stalling(&it);
            pb_subgame_order(subgame);
        }
    }
    return iterate(solved, &it, ctx);
}
