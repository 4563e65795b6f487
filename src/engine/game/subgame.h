/* The open states of one component as a small graph of their own, with a choice at each decision.
 */
#ifndef PB_ENGINE_GAME_SUBGAME_H
#define PB_ENGINE_GAME_SUBGAME_H

#include "engine/game/state.h"
#include "engine/system.h"

typedef enum {
    PB_EDGE_BARRED,
    PB_EDGE_INNER,
    PB_EDGE_EXIT,
    PB_EDGE_LOSING_EXIT, /* never loaded: marked by those who ask who can win */
} pb_edge_kind;

typedef enum { PB_SIDE_UNDECIDED, PB_SIDE_WON, PB_SIDE_LOST } pb_side;

#define PB_NO_CUTPOINT UINT32_MAX

typedef struct {
    pb_state state;
    uint32_t first, end; /* its edges, in the chain's order */
    uint32_t choice;     /* a decision's edge */
    uint32_t cutpoint;   /* its place among the cutpoints, or PB_NO_CUTPOINT */
    uint8_t role, side;
    const pb_row *row;
} pb_subgame_node;

typedef struct {
    uint32_t source;
    uint32_t target; /* a node if the edge is inner, and otherwise a state */
    uint32_t update;
    uint8_t kind;
    bool is_kept; /* see pb_subgame_keep_end_components */
} pb_subgame_edge;

typedef struct {
    pb_game *game;
    size_t component;
    uint32_t size, edge_count, inner_count;
    bool has_decisions, has_rival;
    pb_subgame_node *nodes;
    pb_subgame_edge *edges;

    /* See pb_subgame_order. */
    uint32_t *order, *cutpoints;
    uint32_t cutpoint_count;

    /* Node i is entered by the edges entering[first_entering[i] .. first_entering[i + 1] - 1]. */
    bool knows_entering;
    uint32_t *first_entering, *entering;

    uint32_t *node_of;           /* by state; stale outside the subgame */
    uint32_t *pending, *counter; /* scratch, by node */
} pb_subgame;

/* Has room for any component of the game. It must be cleared even if this fails. */
bool pb_subgame_init(pb_subgame *subgame, pb_game *game, pb_context *ctx);
void pb_subgame_clear(pb_subgame *subgame, pb_context *ctx);

/* The choices come from the game's strategy, and every side is undecided. */
void pb_subgame_load(pb_subgame *subgame, size_t component);

void pb_subgame_list_entering(pb_subgame *subgame);

/* Orders the nodes so that, under the current choices, every inner edge leads to an earlier node or
 * to a cutpoint. Every cycle then passes a cutpoint, and most components need only one or two. */
void pb_subgame_order(pb_subgame *subgame);

/* Starts the system of the edges that the current choices play. */
bool pb_subgame_system(pb_system *system, const pb_subgame *subgame, pb_context *ctx);

/* Replaces each end component that pb_subgame_keep_end_components found with one decision of the
 * leader, among the leader's edges there that were not kept. Node i becomes node groups[i]. */
bool pb_subgame_merge(pb_subgame *subgame, const uint32_t *groups, pb_context *ctx);

typedef struct {
    uint32_t first, end;
} pb_edge_range;

/* The edges that a run may take from a node under the current choices. */
static inline pb_edge_range pb_subgame_played(const pb_subgame_node *node)
{
    if (node->role == PB_ROLE_CHANCE)
        return (pb_edge_range){node->first, node->end};
    return (pb_edge_range){node->choice, node->choice + 1};
}

/* A decision's weights are 1. */
static inline const fmpz *pb_subgame_weight(const pb_subgame *subgame, const pb_subgame_node *node,
                                            uint32_t edge)
{
    return &subgame->game->chain->weights.items[node->row->first + (edge - node->first)];
}

/* The sum of the weights of the played edges. */
static inline const fmpz *pb_subgame_total(const pb_subgame *subgame, const pb_subgame_node *node)
{
    return node->role == PB_ROLE_CHANCE ? &node->row->total
                                        : pb_subgame_weight(subgame, node, node->choice);
}

static inline void pb_subgame_save_choice(const pb_subgame *subgame, const pb_subgame_node *node)
{
    subgame->game->strategy[node->state] = node->choice - node->first;
}

#endif
