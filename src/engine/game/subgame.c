#include "engine/game/subgame.h"

#include <string.h>

bool pb_subgame_init(pb_subgame *subgame, pb_game *game, pb_context *ctx)
{
    size_t nodes = game->most_states, edges = game->most_edges;
    *subgame = (pb_subgame){.game = game,
                            .nodes = PB_NEW(pb_subgame_node, nodes, ctx),
                            .edges = PB_NEW(pb_subgame_edge, edges, ctx),
                            .order = PB_NEW(uint32_t, nodes, ctx),
                            .cutpoints = PB_NEW(uint32_t, nodes, ctx),
                            .first_entering = PB_NEW(uint32_t, nodes + 1, ctx),
                            .entering = PB_NEW(uint32_t, edges, ctx),
                            .node_of = PB_NEW(uint32_t, pb_chain_size(game->chain), ctx),
                            .pending = PB_NEW(uint32_t, nodes, ctx),
                            .counter = PB_NEW(uint32_t, nodes, ctx)};
    return subgame->nodes && subgame->edges && subgame->order && subgame->cutpoints &&
           subgame->first_entering && subgame->entering && subgame->node_of && subgame->pending &&
           subgame->counter;
}

void pb_subgame_clear(pb_subgame *subgame, pb_context *ctx)
{
    PB_FREE_EACH(ctx, subgame->nodes, subgame->edges, subgame->order, subgame->cutpoints,
                 subgame->first_entering, subgame->entering, subgame->node_of, subgame->pending,
                 subgame->counter);
}

static void load_node(pb_subgame *subgame, uint32_t index)
{
    const pb_game *game = subgame->game;
    pb_subgame_node *node = &subgame->nodes[index];
    pb_edges edges = pb_chain_edges(game->chain, node->state);
    *node = (pb_subgame_node){.state = node->state,
                              .first = subgame->edge_count,
                              .end = subgame->edge_count + (uint32_t)edges.count,
                              .choice = subgame->edge_count + game->strategy[node->state],
                              .role = pb_game_role_of(game, edges.row->kind),
                              .row = edges.row};
    subgame->edge_count = node->end;
    subgame->has_decisions |= node->role != PB_ROLE_CHANCE;
    subgame->has_rival |= node->role == PB_ROLE_RIVAL;
    for (size_t k = 0; k < edges.count; k++) {
        pb_state target = edges.targets[k];
        uint32_t inside = subgame->node_of[target];
        pb_subgame_edge edge = {index, target, edges.updates[k], PB_EDGE_EXIT, false};
        if (inside < subgame->size && subgame->nodes[inside].state == target) {
            edge.kind = PB_EDGE_INNER;
            edge.target = inside;
            subgame->inner_count++;
        } else if (!pb_game_allows(game, target)) {
            edge.kind = PB_EDGE_BARRED;
        }
        subgame->edges[node->first + k] = edge;
    }
    if (node->role == PB_ROLE_RIVAL && subgame->edges[node->choice].kind == PB_EDGE_BARRED) {
        node->choice = node->first;
        while (node->choice + 1 < node->end && subgame->edges[node->choice].kind == PB_EDGE_BARRED)
            node->choice++;
    }
}

void pb_subgame_load(pb_subgame *subgame, size_t component)
{
    const pb_components *components = subgame->game->components;
    subgame->component = component;
    subgame->size = subgame->edge_count = subgame->inner_count = 0;
    subgame->has_decisions = subgame->has_rival = subgame->knows_entering = false;
    for (size_t i = components->first[component]; i < components->first[component + 1]; i++) {
        pb_state state = components->states[i];
        if (subgame->game->statuses[state] == PB_STATUS_OPEN) {
            subgame->node_of[state] = subgame->size;
            subgame->nodes[subgame->size++].state = state;
        }
    }
    for (uint32_t i = 0; i < subgame->size; i++)
        load_node(subgame, i);
}

void pb_subgame_list_entering(pb_subgame *subgame)
{
    if (subgame->knows_entering)
        return;
    subgame->knows_entering = true;
    uint32_t *first = subgame->first_entering;
    memset(first, 0, (subgame->size + 1) * sizeof *first);
    for (uint32_t e = 0; e < subgame->edge_count; e++)
        if (subgame->edges[e].kind == PB_EDGE_INNER)
            first[subgame->edges[e].target]++;
    for (uint32_t i = 0; i < subgame->size; i++)
        first[i + 1] += first[i];
    for (uint32_t e = subgame->edge_count; e-- > 0;)
        if (subgame->edges[e].kind == PB_EDGE_INNER)
            subgame->entering[--first[subgame->edges[e].target]] = e;
}

/* While a node is on the search path, its counter is its next edge. */
#define UNSEEN UINT32_MAX
#define FINISHED (UINT32_MAX - 1)

/* A depth-first search: the cutpoints are the targets of the edges that lead back into the path. */
static void order_from(pb_subgame *subgame, uint32_t root, uint32_t *placed)
{
    uint32_t *path = subgame->pending, *next = subgame->counter, depth = 0;
    path[depth++] = root;
    next[root] = pb_subgame_played(&subgame->nodes[root]).first;
    while (depth) {
        uint32_t top = path[depth - 1], end = pb_subgame_played(&subgame->nodes[top]).end,
                 e = next[top];
        for (; e < end; e++) {
            uint32_t target = subgame->edges[e].target;
            if (subgame->edges[e].kind != PB_EDGE_INNER || next[target] == FINISHED)
                continue;
            if (next[target] == UNSEEN)
                break;
            if (subgame->nodes[target].cutpoint == PB_NO_CUTPOINT) {
                subgame->nodes[target].cutpoint = subgame->cutpoint_count;
                subgame->cutpoints[subgame->cutpoint_count++] = target;
            }
        }
        if (e < end) {
            uint32_t target = subgame->edges[e].target;
            next[top] = e + 1;
            next[target] = pb_subgame_played(&subgame->nodes[target]).first;
            path[depth++] = target;
        } else {
            next[top] = FINISHED;
            subgame->order[(*placed)++] = top;
            depth--;
        }
    }
}

void pb_subgame_order(pb_subgame *subgame)
{
    subgame->cutpoint_count = 0;
    for (uint32_t i = 0; i < subgame->size; i++) {
        subgame->counter[i] = UNSEEN;
        subgame->nodes[i].cutpoint = PB_NO_CUTPOINT;
    }
    /* The last node is where the process enters the component, which is the likeliest cutpoint. */
    uint32_t placed = 0;
    for (uint32_t i = subgame->size; i-- > 0;)
        if (subgame->counter[i] == UNSEEN)
            order_from(subgame, i, &placed);
}

bool pb_subgame_system(pb_system *system, const pb_subgame *subgame, pb_context *ctx)
{
    if (!pb_system_init(system, subgame->size, subgame->inner_count, ctx))
        return false;
    for (const pb_subgame_node *node = subgame->nodes; node < subgame->nodes + subgame->size;
         node++) {
        pb_edge_range played = pb_subgame_played(node);
        pb_system_add_row(system, pb_subgame_total(subgame, node));
        for (uint32_t e = played.first; e < played.end; e++)
            if (subgame->edges[e].kind == PB_EDGE_INNER)
                pb_system_add_entry(system, subgame->edges[e].target,
                                    pb_subgame_weight(subgame, node, e));
    }
    return true;
}

static bool survives_merging(const pb_subgame_node *node, const pb_subgame_edge *edges, uint32_t e)
{
    return !edges[e].is_kept && edges[e].kind != PB_EDGE_BARRED &&
           (node->role != PB_ROLE_RIVAL || node->choice == e);
}

/* Gives each merged node its role and room for its edges, none of which is in place yet. */
static void lay_out_groups(pb_subgame *subgame, const pb_subgame_node *nodes,
                           const pb_subgame_edge *edges, const uint32_t *groups)
{
    uint32_t size = subgame->size;
    memset(subgame->nodes, 0, size * sizeof *subgame->nodes);
    subgame->size = 0;
    for (uint32_t i = 0; i < size; i++) {
        pb_subgame_node *group = &subgame->nodes[groups[i]];
        subgame->size = PB_MAX(subgame->size, groups[i] + 1);
        bool is_chance = nodes[i].role == PB_ROLE_CHANCE && !edges[nodes[i].first].is_kept;
        group->role = is_chance ? PB_ROLE_CHANCE : PB_ROLE_LEADER;
        group->row = nodes[i].row;
        for (uint32_t e = nodes[i].first; e < nodes[i].end; e++)
            group->end += survives_merging(&nodes[i], edges, e);
    }
    subgame->edge_count = 0;
    for (uint32_t i = 0; i < subgame->size; i++) {
        pb_subgame_node *group = &subgame->nodes[i];
        uint32_t count = group->end;
        group->first = group->end = group->choice = subgame->edge_count;
        subgame->edge_count += count;
    }
}

bool pb_subgame_merge(pb_subgame *subgame, const uint32_t *groups, pb_context *ctx)
{
    uint32_t edge_count = subgame->edge_count;
    pb_subgame_node *nodes = PB_NEW(pb_subgame_node, subgame->size, ctx);
    pb_subgame_edge *edges = PB_NEW(pb_subgame_edge, edge_count, ctx);
    bool ok = nodes && edges;
    if (ok) {
        memcpy(nodes, subgame->nodes, subgame->size * sizeof *nodes);
        memcpy(edges, subgame->edges, edge_count * sizeof *edges);
        lay_out_groups(subgame, nodes, edges, groups);
        subgame->has_rival = subgame->knows_entering = false;
        subgame->inner_count = 0;
    }
    for (uint32_t e = 0; ok && e < edge_count; e++) {
        pb_subgame_edge edge = edges[e];
        const pb_subgame_node *source = &nodes[edge.source];
        if (!survives_merging(source, edges, e))
            continue;
        edge.source = groups[edge.source];
        if (edge.kind == PB_EDGE_INNER) {
            edge.target = groups[edge.target];
            subgame->inner_count++;
        }
        pb_subgame_node *group = &subgame->nodes[edge.source];
        if (source->choice == e)
            group->choice = group->end;
        subgame->edges[group->end++] = edge;
    }
    pb_free(nodes, ctx);
    pb_free(edges, ctx);
    return ok;
}
