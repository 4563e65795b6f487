#include "engine/game/estimate.h"

#include <math.h>

#include "engine/game/graph.h"

/* The leading bits of an integer, which is about the result times 2^exponent. */
static pb_real leading_part(slong *exponent, const fmpz_t integer)
{
    *exponent = 0;
    if (fmpz_fits_si(integer))
        return (pb_real)fmpz_get_si(integer);
    fmpz_t leading;
    fmpz_init(leading);
    *exponent = (slong)fmpz_bits(integer) - FLINT_BITS;
    fmpz_tdiv_q_2exp(leading, integer, *exponent);
    fmpz_abs(leading, leading);
    pb_real part = (pb_real)fmpz_get_ui(leading);
    fmpz_clear(leading);
    return fmpz_sgn(integer) * part;
}

pb_real pb_real_ratio(const fmpz_t numerator, const fmpz_t denominator)
{
    slong above, below;
    pb_real ratio = leading_part(&above, numerator) / leading_part(&below, denominator);
    if (above == below || ratio == 0)
        return ratio;
    return FLINT_ABS(above - below) < LDBL_MAX_EXP / 4 ? ldexpl(ratio, (int)(above - below)) : NAN;
}

bool pb_estimate_init(pb_estimate *estimate, pb_board *board, pb_context *ctx)
{
    const pb_chain *chain = board->game->chain;
    *estimate = (pb_estimate){.board = board,
                              .chances = PB_NEW(pb_real, chain->weights.count, ctx),
                              .gains = PB_NEW(pb_real, board->game->most_edges, ctx),
                              .values = PB_NEW(pb_real, board->game->most_states, ctx)};
    if (!estimate->chances || !estimate->gains || !estimate->values)
        return false;
    for (size_t i = 0; i < chain->rows.count; i++) {
        const pb_row *row = &chain->rows.items[i];
        for (size_t k = row->first; k < row->first + row->edge_count; k++)
            estimate->chances[k] = pb_real_ratio(&chain->weights.items[k], &row->total);
    }
    return pb_spend(ctx, 4 * (uint64_t)chain->weights.count);
}

void pb_estimate_clear(pb_estimate *estimate, pb_context *ctx)
{
    pb_free(estimate->chances, ctx);
    pb_free(estimate->gains, ctx);
    pb_free(estimate->values, ctx);
    pb_free(estimate->forms.items, ctx);
    pb_real_factors_clear(&estimate->factors, ctx);
}

void pb_estimate_restart(pb_estimate *estimate)
{
    estimate->factors.is_current = false;
    estimate->bias = 0;
    estimate->ceiling = INFINITY;
    for (uint32_t i = 0; i < estimate->board->size; i++)
        estimate->values[i] = 0;
}

typedef struct {
    pb_estimate *estimate;
    pb_board *board;
    pb_real relative_bias;
    bool frees_rival;
} iteration;

/* Differences below this are taken for rounding errors. */
static pb_real tolerance(const pb_estimate *estimate)
{
    return fabsl(estimate->bias) / 8;
}

static inline pb_real edge_value(const pb_estimate *estimate, uint32_t e)
{
    const pb_edge *edge = &estimate->board->edges[e];
    return edge->kind == PB_EDGE_INNER ? estimate->gains[e] + estimate->values[edge->target]
                                       : estimate->gains[e];
}

static bool improve_node(pb_estimate *estimate, pb_node *node)
{
    pb_real sign = node->role == PB_ROLE_LEADER ? 1 : -1;
    uint32_t current = node->choice;
    pb_real best = sign * edge_value(estimate, current) + tolerance(estimate);
    for (uint32_t e = node->first; e < node->end; e++) {
        pb_real value = sign * edge_value(estimate, e);
        if (value > best && estimate->board->edges[e].kind != PB_EDGE_BARRED) {
            best = value;
            node->choice = e;
        }
    }
    estimate->factors.is_current &= node->choice == current;
    return node->choice != current;
}

static bool improve(const iteration *it, pb_role player)
{
    bool changed = false;
    for (uint32_t i = 0; i < it->board->size; i++)
        if (it->board->nodes[i].role == player)
            changed |= improve_node(it->estimate, &it->board->nodes[i]);
    return changed;
}

void pb_estimate_choose(pb_estimate *estimate)
{
    for (uint32_t i = 0; i < estimate->board->size; i++)
        if (estimate->board->nodes[i].role != PB_ROLE_CHANCE)
            improve_node(estimate, &estimate->board->nodes[i]);
}

/* Keeps the bias in proportion to the values. Returns whether it had to change. */
static bool fit_bias(const iteration *it, bool *is_sane)
{
    pb_estimate *estimate = it->estimate;
    pb_real largest = 0;
    *is_sane = true;
    for (uint32_t i = 0; i < it->board->size; i++) {
        largest = PB_MAX(largest, fabsl(estimate->values[i]));
        *is_sane &= estimate->values[i] < estimate->ceiling;
    }
    *is_sane &= isfinite(largest);
    pb_real least =
        it->relative_bias * (PB_MAX(largest, estimate->largest_gain) + estimate->largest_gain);
    pb_real ratio = estimate->bias / least;
    if (ratio >= 1 && ratio <= 4)
        return false;
    estimate->bias = 1.5L * least;
    return true;
}

/* One Gauss-Seidel pass of value iteration. Returns the largest change. */
static pb_real sweep(const iteration *it, bool backwards)
{
    pb_estimate *estimate = it->estimate;
    pb_real largest = 0;
    for (uint32_t i = 0; i < it->board->size; i++) {
        uint32_t index = it->board->order[backwards ? it->board->size - 1 - i : i];
        pb_node *node = &it->board->nodes[index];
        if (node->role == PB_ROLE_LEADER || (node->role == PB_ROLE_RIVAL && it->frees_rival))
            improve_node(estimate, node);
        pb_edge_range played = pb_node_played(node);
        pb_real value = estimate->bias;
        for (uint32_t e = played.first; e < played.end; e++)
            value += pb_estimate_chance(estimate, node, e) * edge_value(estimate, e);
        largest = PB_MAX(largest, fabsl(value - estimate->values[index]));
        estimate->values[index] = value;
    }
    return largest;
}

/* Sweeps are far cheaper than an elimination, carry good choices across the board, and are all that
 * a board needs if runs leave it soon. They go on while they converge fast. */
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
        if (!pb_spend(ctx, SWEEPS_PER_HALVING * (uint64_t)it->board->edge_count))
            return false;
        if (*converged || (sweeps >= least_sweeps && !(change < earlier / 2)))
            return true;
    }
}

static bool is_tangled(const pb_board *board)
{
    return board->hub_count > PB_MOST_ESTIMATED_HUBS;
}

/* Sweeps from values that are too high can settle on choices that stall. */
static void undo_stalling(const iteration *it)
{
    pb_board_make_proper(it->board, PB_ROLE_LEADER,
                         it->frees_rival ? PB_HOLD_NOBODY : PB_HOLD_RIVAL);
    it->estimate->factors.is_current = false;
}

static bool iterate(bool *solved, const iteration *it, pb_context *ctx)
{
    /* Rounding can make the iteration go round in circles. */
    enum { MOST_ROUNDS = 200, MOST_IDLE_ROUNDS = 8 };
    pb_board *board = it->board;
    for (int round = 0, idle = 0; round < MOST_ROUNDS && idle < MOST_IDLE_ROUNDS; round++) {
        if (!pb_estimate_evaluate(it->estimate, ctx))
            return false;
        bool is_sane, bias_changed = fit_bias(it, &is_sane);
        if (!is_sane)
            break;
        if (it->frees_rival && improve(it, PB_ROLE_RIVAL)) {
            pb_board_order(board);
        } else if (improve(it, PB_ROLE_LEADER)) {
            if (is_tangled(board)) {
                if (!relax(solved, it, n_sqrt(board->size) / 2, ctx))
                    return false;
                undo_stalling(it);
            } else if (!bias_changed) {
                sweep(it, false);
            }
            pb_board_order(board);
        } else {
            *solved = !bias_changed;
            idle++;
        }
        if (*solved)
            break;
    }
    return true;
}

bool pb_estimate_solve(bool *solved, pb_estimate *estimate, pb_real margin, pb_context *ctx)
{
    pb_board *board = estimate->board;
    uint32_t widest = 1;
    for (uint32_t i = 0; i < board->size; i++)
        if (board->nodes[i].role == PB_ROLE_CHANCE)
            widest = PB_MAX(widest, board->nodes[i].end - board->nodes[i].first);
    iteration it = {estimate, board, margin * pb_step_error(widest),
                    board->has_rival && margin < 0};
    bool is_first = estimate->bias == 0 && margin < 0, is_sane;
    fit_bias(&it, &is_sane);
    pb_board_order(board);
    *solved = false;
    if (is_tangled(board)) {
        if (!relax(solved, &it, 0, ctx))
            return false;
        if (*solved)
            return true;
        if (board->has_decisions) {
            if (is_first)
                pb_estimate_head_for_exits(estimate);
            undo_stalling(&it);
            pb_board_order(board);
        }
    }
    return iterate(solved, &it, ctx);
}
