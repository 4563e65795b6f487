#include "engine/game/graph.h"

#include <string.h>

void pb_subgame_reset_sides(pb_subgame *subgame)
{
    for (uint32_t i = 0; i < subgame->size; i++)
        subgame->nodes[i].side = PB_SIDE_UNDECIDED;
}

void pb_subgame_mark_exits(pb_subgame *subgame, pb_game_status least)
{
    for (uint32_t e = 0; e < subgame->edge_count; e++) {
        pb_subgame_edge *edge = &subgame->edges[e];
        if (edge->kind != PB_EDGE_INNER)
            edge->kind =
                subgame->game->statuses[edge->target] >= least ? PB_EDGE_EXIT : PB_EDGE_LOSING_EXIT;
    }
}

void pb_subgame_give_status(const pb_subgame *subgame, pb_side side, pb_game_status status)
{
    for (uint32_t i = 0; i < subgame->size; i++)
        if (subgame->nodes[i].side == side)
            subgame->game->statuses[subgame->nodes[i].state] = status;
}

/* A search backwards. A node's counter is how many more of its edges must lead to `side`. */
typedef struct {
    pb_subgame *subgame;
    pb_game_role player;
    pb_side side;
    unsigned held;
    uint32_t joined;
} attraction;

static bool is_held(const attraction *a, const pb_subgame_node *node)
{
    return a->held >> node->role & 1;
}

static uint32_t edges_needed(const attraction *a, const pb_subgame_node *node)
{
    if (node->role == PB_ROLE_CHANCE || node->role == a->player || is_held(a, node))
        return 1;
    uint32_t count = 0;
    for (uint32_t e = node->first; e < node->end; e++)
        count += a->subgame->edges[e].kind != PB_EDGE_BARRED;
    return count;
}

static inline void follow_back(attraction *a, uint32_t edge)
{
    pb_subgame *subgame = a->subgame;
    uint32_t source = subgame->edges[edge].source;
    pb_subgame_node *node = &subgame->nodes[source];
    if (node->side != PB_SIDE_UNDECIDED || (is_held(a, node) && node->choice != edge) ||
        --subgame->counter[source])
        return;
    node->side = a->side;
    if (node->role == a->player && a->side == PB_SIDE_WON)
        node->choice = edge;
    subgame->pending[a->joined++] = source;
}

static uint32_t attract(pb_subgame *subgame, pb_game_role player, pb_side side, unsigned held)
{
    attraction a = {subgame, player, side, held, 0};
    pb_edge_kind goal = side == PB_SIDE_WON ? PB_EDGE_EXIT : PB_EDGE_LOSING_EXIT;
    pb_subgame_list_entering(subgame);
    for (uint32_t i = 0; i < subgame->size; i++) {
        subgame->counter[i] = edges_needed(&a, &subgame->nodes[i]);
        if (subgame->nodes[i].side == side)
            subgame->pending[a.joined++] = i;
    }
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        if (subgame->edges[e].kind == goal)
            follow_back(&a, e);
    for (uint32_t done = 0; done < a.joined && a.joined < subgame->size; done++) {
        const uint32_t *first = subgame->first_entering + subgame->pending[done];
        for (uint32_t k = first[0]; k < first[1]; k++)
            follow_back(&a, subgame->entering[k]);
    }
    return a.joined;
}

uint32_t pb_subgame_attract(pb_subgame *subgame, pb_game_role player, unsigned held)
{
    return attract(subgame, player, PB_SIDE_WON, held);
}

static bool has_losing_exit(const pb_subgame *subgame)
{
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        if (subgame->edges[e].kind == PB_EDGE_LOSING_EXIT)
            return true;
    return false;
}

bool pb_subgame_win_surely(pb_subgame *subgame, pb_game_role player, unsigned held, pb_context *ctx)
{
    pb_game_role opponent = player == PB_ROLE_LEADER ? PB_ROLE_RIVAL : PB_ROLE_LEADER;
    pb_subgame_reset_sides(subgame);
    uint32_t lost = has_losing_exit(subgame) ? attract(subgame, opponent, PB_SIDE_LOST, held) : 0;
    while (lost < subgame->size &&
           lost + attract(subgame, player, PB_SIDE_WON, held) < subgame->size) {
        /* What was won may have relied on nodes that now turn out to be lost. */
        for (uint32_t i = 0; i < subgame->size; i++) {
            pb_subgame_node *node = &subgame->nodes[i];
            node->side = node->side == PB_SIDE_WON ? PB_SIDE_UNDECIDED : PB_SIDE_LOST;
        }
        lost = attract(subgame, opponent, PB_SIDE_LOST, held);
        if (!pb_game_spend(subgame->game, 2 * (uint64_t)subgame->edge_count, ctx))
            return false;
    }
    return true;
}

bool pb_subgame_make_proper(pb_subgame *subgame, pb_game_role player, unsigned held)
{
    pb_subgame_reset_sides(subgame);
    return pb_subgame_attract(subgame, player, held | 1U << player) == subgame->size ||
           pb_subgame_attract(subgame, player, held) == subgame->size;
}

static void drop_edges(pb_subgame *subgame, const pb_subgame_node *node)
{
    for (uint32_t e = node->first; e < node->end; e++)
        subgame->edges[e].is_kept = false;
}

/* Drops the edges of chance nodes that lack one, and those into nodes that have none left. Returns
 * whether any edge is left. */
static bool drop_dead_ends(pb_subgame *subgame)
{
    uint32_t *kept = subgame->counter, dead = 0;
    for (uint32_t i = 0; i < subgame->size; i++) {
        const pb_subgame_node *node = &subgame->nodes[i];
        kept[i] = 0;
        for (uint32_t e = node->first; e < node->end; e++)
            kept[i] += subgame->edges[e].is_kept;
        if (!kept[i] || (node->role == PB_ROLE_CHANCE && kept[i] < node->end - node->first)) {
            drop_edges(subgame, node);
            subgame->pending[dead++] = i;
        }
    }
    for (uint32_t done = 0; done < dead; done++) {
        const uint32_t *first = subgame->first_entering + subgame->pending[done];
        for (uint32_t k = first[0]; k < first[1]; k++) {
            pb_subgame_edge *edge = &subgame->edges[subgame->entering[k]];
            if (!edge->is_kept)
                continue;
            edge->is_kept = false;
            if (subgame->nodes[edge->source].role == PB_ROLE_CHANCE || !--kept[edge->source]) {
                drop_edges(subgame, &subgame->nodes[edge->source]);
                subgame->pending[dead++] = edge->source;
            }
        }
    }
    return dead < subgame->size;
}

/* An edge that is not kept stands as a loop, which connects nothing. */
typedef struct {
    const pb_subgame_node *nodes;
    pb_state *targets;
} kept_graph;

static const pb_state *kept_successors(size_t *count, const void *data, pb_state node)
{
    const kept_graph *graph = data;
    *count = graph->nodes[node].end - graph->nodes[node].first;
    return graph->targets + graph->nodes[node].first;
}

/* Drops the edges between strongly connected components. */
static bool drop_bridges(bool *dropped, uint32_t *groups, pb_subgame *subgame, pb_context *ctx)
{
    kept_graph graph = {subgame->nodes, PB_NEW(pb_state, subgame->edge_count, ctx)};
    if (!graph.targets)
        return false;
    pb_subgame_edge *edges = subgame->edges;
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        graph.targets[e] = edges[e].is_kept ? edges[e].target : edges[e].source;
    pb_components parts;
    bool ok = pb_graph_components(&parts, &graph, subgame->size, kept_successors, ctx);
    *dropped = false;
    for (uint32_t e = 0; ok && e < subgame->edge_count; e++) {
        if (parts.component_of[edges[e].source] != parts.component_of[graph.targets[e]]) {
            edges[e].is_kept = false;
            *dropped = true;
        }
    }
    if (ok && groups)
        memcpy(groups, parts.component_of, subgame->size * sizeof *groups);
    pb_components_clear(&parts, ctx);
    pb_free(graph.targets, ctx);
    return ok;
}

bool pb_subgame_keep_end_components(uint32_t *groups, pb_subgame *subgame, pb_context *ctx)
{
    pb_subgame_list_entering(subgame);
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        subgame->edges[e].is_kept &= subgame->edges[e].kind == PB_EDGE_INNER;
    while (drop_dead_ends(subgame)) {
        bool dropped;
        if (!drop_bridges(&dropped, groups, subgame, ctx) ||
            !pb_game_spend(subgame->game, 4 * (uint64_t)subgame->edge_count, ctx))
            return false;
        if (!dropped)
            return true;
    }
    for (uint32_t i = 0; groups && i < subgame->size; i++)
        groups[i] = i;
    return true;
}
