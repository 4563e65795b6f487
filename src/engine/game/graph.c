#include "engine/game/graph.h"

#include <string.h>

void pb_board_reset_sides(pb_board *board)
{
    for (uint32_t i = 0; i < board->size; i++)
        board->nodes[i].side = PB_SIDE_UNDECIDED;
}

/* A search backwards. A node's counter is how many more of its edges must lead to `side`. */
typedef struct {
    pb_board *board;
    pb_role player;
    pb_side side;
    unsigned held;
    uint32_t joined;
} attraction;

static bool is_held(const attraction *a, const pb_node *node)
{
    return a->held >> node->role & 1;
}

static uint32_t edges_needed(const attraction *a, const pb_node *node)
{
    if (node->role == PB_ROLE_CHANCE || node->role == a->player || is_held(a, node))
        return 1;
    uint32_t count = 0;
    for (uint32_t e = node->first; e < node->end; e++)
        count += a->board->edges[e].kind != PB_EDGE_BARRED;
    return count;
}

static inline void follow_back(attraction *a, uint32_t edge)
{
    pb_board *board = a->board;
    uint32_t source = board->edges[edge].source;
    pb_node *node = &board->nodes[source];
    if (node->side != PB_SIDE_UNDECIDED || (is_held(a, node) && node->choice != edge) ||
        --board->counter[source])
        return;
    node->side = a->side;
    if (node->role == a->player && a->side == PB_SIDE_WON)
        node->choice = edge;
    board->pending[a->joined++] = source;
}

static uint32_t attract(pb_board *board, pb_role player, pb_side side, unsigned held)
{
    attraction a = {board, player, side, held, 0};
    pb_edge_kind goal = side == PB_SIDE_WON ? PB_EDGE_EXIT : PB_EDGE_LOSING_EXIT;
    pb_board_list_entering(board);
    for (uint32_t i = 0; i < board->size; i++) {
        board->counter[i] = edges_needed(&a, &board->nodes[i]);
        if (board->nodes[i].side == side)
            board->pending[a.joined++] = i;
    }
    for (uint32_t e = 0; e < board->edge_count; e++)
        if (board->edges[e].kind == goal)
            follow_back(&a, e);
    for (uint32_t done = 0; done < a.joined && a.joined < board->size; done++) {
        const uint32_t *first = board->first_entering + board->pending[done];
        for (uint32_t k = first[0]; k < first[1]; k++)
            follow_back(&a, board->entering[k]);
    }
    return a.joined;
}

uint32_t pb_board_attract(pb_board *board, pb_role player, unsigned held)
{
    return attract(board, player, PB_SIDE_WON, held);
}

static bool has_losing_exit(const pb_board *board)
{
    for (uint32_t e = 0; e < board->edge_count; e++)
        if (board->edges[e].kind == PB_EDGE_LOSING_EXIT)
            return true;
    return false;
}

bool pb_board_win_surely(pb_board *board, pb_role player, unsigned held, pb_context *ctx)
{
    pb_role opponent = player == PB_ROLE_LEADER ? PB_ROLE_RIVAL : PB_ROLE_LEADER;
    pb_board_reset_sides(board);
    uint32_t lost = has_losing_exit(board) ? attract(board, opponent, PB_SIDE_LOST, held) : 0;
    while (lost < board->size && lost + attract(board, player, PB_SIDE_WON, held) < board->size) {
        /* What was won may have relied on nodes that now turn out to be lost. */
        for (uint32_t i = 0; i < board->size; i++) {
            pb_node *node = &board->nodes[i];
            node->side = node->side == PB_SIDE_WON ? PB_SIDE_UNDECIDED : PB_SIDE_LOST;
        }
        lost = attract(board, opponent, PB_SIDE_LOST, held);
        if (!pb_game_spend(board->game, 2 * (uint64_t)board->edge_count, ctx))
            return false;
    }
    return true;
}

bool pb_board_make_proper(pb_board *board, pb_role player, unsigned held)
{
    pb_board_reset_sides(board);
    return pb_board_attract(board, player, held | 1U << player) == board->size ||
           pb_board_attract(board, player, held) == board->size;
}

static void drop_edges(pb_board *board, const pb_node *node)
{
    for (uint32_t e = node->first; e < node->end; e++)
        board->edges[e].is_kept = false;
}

/* Drops the edges of chance nodes that lack one, and those into nodes that have none left. Returns
 * whether any edge is left. */
static bool drop_dead_ends(pb_board *board)
{
    uint32_t *kept = board->counter, dead = 0;
    for (uint32_t i = 0; i < board->size; i++) {
        const pb_node *node = &board->nodes[i];
        kept[i] = 0;
        for (uint32_t e = node->first; e < node->end; e++)
            kept[i] += board->edges[e].is_kept;
        if (!kept[i] || (node->role == PB_ROLE_CHANCE && kept[i] < node->end - node->first)) {
            drop_edges(board, node);
            board->pending[dead++] = i;
        }
    }
    for (uint32_t done = 0; done < dead; done++) {
        const uint32_t *first = board->first_entering + board->pending[done];
        for (uint32_t k = first[0]; k < first[1]; k++) {
            pb_edge *edge = &board->edges[board->entering[k]];
            if (!edge->is_kept)
                continue;
            edge->is_kept = false;
            if (board->nodes[edge->source].role == PB_ROLE_CHANCE || !--kept[edge->source]) {
                drop_edges(board, &board->nodes[edge->source]);
                board->pending[dead++] = edge->source;
            }
        }
    }
    return dead < board->size;
}

/* An edge that is not kept stands as a loop, which connects nothing. */
typedef struct {
    const pb_node *nodes;
    pb_state *targets;
} kept_graph;

static const pb_state *kept_successors(size_t *count, const void *data, pb_state node)
{
    const kept_graph *graph = data;
    *count = graph->nodes[node].end - graph->nodes[node].first;
    return graph->targets + graph->nodes[node].first;
}

/* Drops the edges between strongly connected components. */
static bool drop_bridges(bool *dropped, uint32_t *groups, pb_board *board, pb_context *ctx)
{
    kept_graph graph = {board->nodes, PB_NEW(pb_state, board->edge_count, ctx)};
    if (!graph.targets)
        return false;
    pb_edge *edges = board->edges;
    for (uint32_t e = 0; e < board->edge_count; e++)
        graph.targets[e] = edges[e].is_kept ? edges[e].target : edges[e].source;
    pb_components parts;
    bool ok = pb_graph_components(&parts, &graph, board->size, kept_successors, ctx);
    *dropped = false;
    for (uint32_t e = 0; ok && e < board->edge_count; e++) {
        if (parts.component_of[edges[e].source] != parts.component_of[graph.targets[e]]) {
            edges[e].is_kept = false;
            *dropped = true;
        }
    }
    if (ok && groups)
        memcpy(groups, parts.component_of, board->size * sizeof *groups);
    pb_components_clear(&parts, ctx);
    pb_free(graph.targets, ctx);
    return ok;
}

bool pb_board_keep_end_components(uint32_t *groups, pb_board *board, pb_context *ctx)
{
    pb_board_list_entering(board);
    for (uint32_t e = 0; e < board->edge_count; e++)
        board->edges[e].is_kept &= board->edges[e].kind == PB_EDGE_INNER;
    while (drop_dead_ends(board)) {
        bool dropped;
        if (!drop_bridges(&dropped, groups, board, ctx) ||
            !pb_game_spend(board->game, 4 * (uint64_t)board->edge_count, ctx))
            return false;
        if (!dropped)
            return true;
    }
    for (uint32_t i = 0; groups && i < board->size; i++)
        groups[i] = i;
    return true;
}
