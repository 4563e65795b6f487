/* The open states of one component as a small graph of their own, with a choice at each decision.
 */
#ifndef PB_ENGINE_GAME_BOARD_H
#define PB_ENGINE_GAME_BOARD_H

#include "engine/game/state.h"

typedef enum {
    PB_EDGE_BARRED,
    PB_EDGE_INNER,
    PB_EDGE_EXIT,
    PB_EDGE_LOSING_EXIT, /* never loaded: marked by those who ask who can win */
} pb_edge_kind;

typedef enum { PB_SIDE_UNDECIDED, PB_SIDE_WON, PB_SIDE_LOST } pb_side;

#define PB_NO_HUB UINT32_MAX

typedef struct {
    pb_state state;
    uint32_t first, end; /* its edges, in the chain's order */
    uint32_t choice;     /* a decision's edge */
    uint32_t hub;        /* its place among the hubs, or PB_NO_HUB */
    uint8_t role, side;
    const pb_row *row;
} pb_node;

typedef struct {
    uint32_t source;
    uint32_t target; /* a node if the edge is inner, and otherwise a state */
    uint32_t reward;
    uint8_t kind;
    bool is_kept; /* see pb_board_keep_end_components */
} pb_edge;

typedef struct {
    pb_game *game;
    size_t component;
    uint32_t size, edge_count, inner_count;
    bool has_decisions, has_rival;
    pb_node *nodes;
    pb_edge *edges;

    /* See pb_board_order. */
    uint32_t *order, *hubs;
    uint32_t hub_count;

    /* Node i is entered by the edges entering[first_entering[i] .. first_entering[i + 1] - 1]. */
    bool knows_entering;
    uint32_t *first_entering, *entering;

    uint32_t *node_of;           /* by state; stale outside the board */
    uint32_t *pending, *counter; /* scratch, by node */
} pb_board;

/* Has room for any component of the game. It must be cleared even if this fails. */
bool pb_board_init(pb_board *board, pb_game *game, pb_context *ctx);
void pb_board_clear(pb_board *board, pb_context *ctx);

/* The choices come from the game's strategy, and every side is undecided. */
void pb_board_load(pb_board *board, size_t component);

void pb_board_list_entering(pb_board *board);

/* Orders the nodes so that, under the current choices, every inner edge leads to an earlier node or
 * to a hub. Every cycle then passes a hub, and most components need only one or two. */
void pb_board_order(pb_board *board);

/* The inner edges that the current choices play, in the form of a pb_system. `weights` may be NULL;
 * it gets shallow copies. */
void pb_board_list_played(size_t *first, uint32_t *columns, fmpz *weights, const pb_board *board);

/* Replaces each end component that pb_board_keep_end_components found with one decision of the
 * leader, among the leader's edges there that were not kept. Node i becomes node groups[i]. */
bool pb_board_merge(pb_board *board, const uint32_t *groups, pb_context *ctx);

typedef struct {
    uint32_t first, end;
} pb_edge_range;

/* The edges that a run may take from a node under the current choices. */
static inline pb_edge_range pb_node_played(const pb_node *node)
{
    if (node->role == PB_ROLE_CHANCE)
        return (pb_edge_range){node->first, node->end};
    return (pb_edge_range){node->choice, node->choice + 1};
}

/* A decision's weights are 1. */
static inline const fmpz *pb_board_weight(const pb_board *board, const pb_node *node, uint32_t edge)
{
    return &board->game->chain->weights.items[node->row->first + (edge - node->first)];
}

/* The sum of the weights of the played edges. */
static inline const fmpz *pb_board_total(const pb_board *board, const pb_node *node)
{
    return node->role == PB_ROLE_CHANCE ? &node->row->total
                                        : pb_board_weight(board, node, node->choice);
}

static inline void pb_board_save_choice(const pb_board *board, const pb_node *node)
{
    board->game->strategy[node->state] = node->choice - node->first;
}

#endif
