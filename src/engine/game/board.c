#include "engine/game/board.h"

#include <string.h>

bool pb_board_init(pb_board *board, pb_game *game, pb_context *ctx)
{
    size_t nodes = game->most_states, edges = game->most_edges;
    *board = (pb_board){.game = game,
                        .nodes = PB_NEW(pb_node, nodes, ctx),
                        .edges = PB_NEW(pb_edge, edges, ctx),
                        .order = PB_NEW(uint32_t, nodes, ctx),
                        .hubs = PB_NEW(uint32_t, nodes, ctx),
                        .first_entering = PB_NEW(uint32_t, nodes + 1, ctx),
                        .entering = PB_NEW(uint32_t, edges, ctx),
                        .node_of = PB_NEW(uint32_t, pb_chain_size(game->chain), ctx),
                        .pending = PB_NEW(uint32_t, nodes, ctx),
                        .counter = PB_NEW(uint32_t, nodes, ctx)};
    return board->nodes && board->edges && board->order && board->hubs && board->first_entering &&
           board->entering && board->node_of && board->pending && board->counter;
}

void pb_board_clear(pb_board *board, pb_context *ctx)
{
    pb_free(board->nodes, ctx);
    pb_free(board->edges, ctx);
    pb_free(board->order, ctx);
    pb_free(board->hubs, ctx);
    pb_free(board->first_entering, ctx);
    pb_free(board->entering, ctx);
    pb_free(board->node_of, ctx);
    pb_free(board->pending, ctx);
    pb_free(board->counter, ctx);
}

static void load_node(pb_board *board, uint32_t index)
{
    const pb_game *game = board->game;
    pb_node *node = &board->nodes[index];
    pb_edges edges = pb_chain_edges(game->chain, node->state);
    *node = (pb_node){.state = node->state,
                      .first = board->edge_count,
                      .end = board->edge_count + (uint32_t)edges.count,
                      .choice = board->edge_count + game->strategy[node->state],
                      .role = pb_game_role(game, edges.row->kind),
                      .row = edges.row};
    board->edge_count = node->end;
    board->has_decisions |= node->role != PB_ROLE_CHANCE;
    board->has_rival |= node->role == PB_ROLE_RIVAL;
    for (size_t k = 0; k < edges.count; k++) {
        pb_state target = edges.targets[k];
        uint32_t inside = board->node_of[target];
        pb_edge edge = {index, target, edges.rewards[k], PB_EDGE_EXIT, false};
        if (inside < board->size && board->nodes[inside].state == target) {
            edge.kind = PB_EDGE_INNER;
            edge.target = inside;
            board->inner_count++;
        } else if (!pb_game_allows(game, target)) {
            edge.kind = PB_EDGE_BARRED;
        }
        board->edges[node->first + k] = edge;
    }
    if (node->role == PB_ROLE_RIVAL && board->edges[node->choice].kind == PB_EDGE_BARRED) {
        node->choice = node->first;
        while (node->choice + 1 < node->end && board->edges[node->choice].kind == PB_EDGE_BARRED)
            node->choice++;
    }
}

void pb_board_load(pb_board *board, size_t component)
{
    const pb_components *components = board->game->components;
    board->component = component;
    board->size = board->edge_count = board->inner_count = 0;
    board->has_decisions = board->has_rival = board->knows_entering = false;
    for (size_t i = components->first[component]; i < components->first[component + 1]; i++) {
        pb_state state = components->states[i];
        if (board->game->verdicts[state] == PB_VERDICT_OPEN) {
            board->node_of[state] = board->size;
            board->nodes[board->size++].state = state;
        }
    }
    for (uint32_t i = 0; i < board->size; i++)
        load_node(board, i);
}

void pb_board_list_entering(pb_board *board)
{
    if (board->knows_entering)
        return;
    board->knows_entering = true;
    uint32_t *first = board->first_entering;
    memset(first, 0, (board->size + 1) * sizeof *first);
    for (uint32_t e = 0; e < board->edge_count; e++)
        if (board->edges[e].kind == PB_EDGE_INNER)
            first[board->edges[e].target]++;
    for (uint32_t i = 0; i < board->size; i++)
        first[i + 1] += first[i];
    for (uint32_t e = board->edge_count; e-- > 0;)
        if (board->edges[e].kind == PB_EDGE_INNER)
            board->entering[--first[board->edges[e].target]] = e;
}

/* While a node is on the search path, its counter is its next edge. */
#define UNSEEN UINT32_MAX
#define FINISHED (UINT32_MAX - 1)

/* A depth-first search: the hubs are the targets of the edges that lead back into the path. */
static void order_from(pb_board *board, uint32_t root, uint32_t *placed)
{
    uint32_t *path = board->pending, *next = board->counter, depth = 0;
    path[depth++] = root;
    next[root] = pb_node_played(&board->nodes[root]).first;
    while (depth) {
        uint32_t top = path[depth - 1], end = pb_node_played(&board->nodes[top]).end, e = next[top];
        for (; e < end; e++) {
            uint32_t target = board->edges[e].target;
            if (board->edges[e].kind != PB_EDGE_INNER || next[target] == FINISHED)
                continue;
            if (next[target] == UNSEEN)
                break;
            if (board->nodes[target].hub == PB_NO_HUB) {
                board->nodes[target].hub = board->hub_count;
                board->hubs[board->hub_count++] = target;
            }
        }
        if (e < end) {
            uint32_t target = board->edges[e].target;
            next[top] = e + 1;
            next[target] = pb_node_played(&board->nodes[target]).first;
            path[depth++] = target;
        } else {
            next[top] = FINISHED;
            board->order[(*placed)++] = top;
            depth--;
        }
    }
}

void pb_board_order(pb_board *board)
{
    board->hub_count = 0;
    for (uint32_t i = 0; i < board->size; i++) {
        board->counter[i] = UNSEEN;
        board->nodes[i].hub = PB_NO_HUB;
    }
    /* The last node is where the process enters the component, which is the likeliest hub. */
    uint32_t placed = 0;
    for (uint32_t i = board->size; i-- > 0;)
        if (board->counter[i] == UNSEEN)
            order_from(board, i, &placed);
}

void pb_board_list_played(size_t *first, uint32_t *columns, fmpz *weights, const pb_board *board)
{
    size_t count = first[0] = 0;
    for (uint32_t i = 0; i < board->size; i++) {
        pb_edge_range played = pb_node_played(&board->nodes[i]);
        for (uint32_t e = played.first; e < played.end; e++) {
            if (board->edges[e].kind != PB_EDGE_INNER)
                continue;
            if (weights)
                weights[count] = *pb_board_weight(board, &board->nodes[i], e);
            columns[count++] = board->edges[e].target;
        }
        first[i + 1] = count;
    }
}

static bool survives_merging(const pb_node *node, const pb_edge *edges, uint32_t e)
{
    return !edges[e].is_kept && edges[e].kind != PB_EDGE_BARRED &&
           (node->role != PB_ROLE_RIVAL || node->choice == e);
}

/* Gives each merged node its role and room for its edges, none of which is in place yet. */
static void lay_out_groups(pb_board *board, const pb_node *nodes, const pb_edge *edges,
                           const uint32_t *groups)
{
    uint32_t size = board->size;
    memset(board->nodes, 0, size * sizeof *board->nodes);
    board->size = 0;
    for (uint32_t i = 0; i < size; i++) {
        pb_node *group = &board->nodes[groups[i]];
        board->size = PB_MAX(board->size, groups[i] + 1);
        bool is_chance = nodes[i].role == PB_ROLE_CHANCE && !edges[nodes[i].first].is_kept;
        group->role = is_chance ? PB_ROLE_CHANCE : PB_ROLE_LEADER;
        group->row = nodes[i].row;
        for (uint32_t e = nodes[i].first; e < nodes[i].end; e++)
            group->end += survives_merging(&nodes[i], edges, e);
    }
    board->edge_count = 0;
    for (uint32_t i = 0; i < board->size; i++) {
        pb_node *group = &board->nodes[i];
        uint32_t count = group->end;
        group->first = group->end = group->choice = board->edge_count;
        board->edge_count += count;
    }
}

bool pb_board_merge(pb_board *board, const uint32_t *groups, pb_context *ctx)
{
    uint32_t edge_count = board->edge_count;
    pb_node *nodes = PB_NEW(pb_node, board->size, ctx);
    pb_edge *edges = PB_NEW(pb_edge, edge_count, ctx);
    bool ok = nodes && edges;
    if (ok) {
        memcpy(nodes, board->nodes, board->size * sizeof *nodes);
        memcpy(edges, board->edges, edge_count * sizeof *edges);
        lay_out_groups(board, nodes, edges, groups);
        board->has_rival = board->knows_entering = false;
        board->inner_count = 0;
    }
    for (uint32_t e = 0; ok && e < edge_count; e++) {
        pb_edge edge = edges[e];
        const pb_node *source = &nodes[edge.source];
        if (!survives_merging(source, edges, e))
            continue;
        edge.source = groups[edge.source];
        if (edge.kind == PB_EDGE_INNER) {
            edge.target = groups[edge.target];
            board->inner_count++;
        }
        pb_node *group = &board->nodes[edge.source];
        if (source->choice == e)
            group->choice = group->end;
        board->edges[group->end++] = edge;
    }
    pb_free(nodes, ctx);
    pb_free(edges, ctx);
    return ok;
}
