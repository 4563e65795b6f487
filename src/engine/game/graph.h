/* What the players can force on a subgame, whatever the weights and increments are. */
#ifndef PB_ENGINE_GAME_GRAPH_H
#define PB_ENGINE_GAME_GRAPH_H

#include "engine/game/subgame.h"

/* Sets of roles that are held to their current choices. */
enum {
    PB_HOLD_NOBODY = 0,
    PB_HOLD_LEADER = 1 << PB_ROLE_LEADER,
    PB_HOLD_RIVAL = 1 << PB_ROLE_RIVAL,
};

void pb_subgame_reset_sides(pb_subgame *subgame);

/* Exits to states with a status below `least` lose, and the others win. */
void pb_subgame_mark_exits(pb_subgame *subgame, pb_game_status least);

/* Records a status in the game for the nodes of one side. */
void pb_subgame_give_status(const pb_subgame *subgame, pb_side side, pb_game_status status);

/* Marks as won the undecided nodes from which `player` can reach a won node or take a PB_EDGE_EXIT
 * with positive probability, and sets the player's choices there to do so. Returns how many nodes
 * are now won. */
uint32_t pb_subgame_attract(pb_subgame *subgame, pb_game_role player, unsigned held);

/* Marks as won the nodes from which `player` can take a PB_EDGE_EXIT with probability 1, and the
 * others as lost. The player's choices at the won nodes do so; those at the lost ones are spoilt.
 */
bool pb_subgame_win_surely(pb_subgame *subgame, pb_game_role player, unsigned held,
                           pb_context *ctx);

/* Changes those of the player's choices that could keep a run from ever leaving the subgame.
 * Returns false if no choices make every run leave. */
bool pb_subgame_make_proper(pb_subgame *subgame, pb_game_role player, unsigned held);

/* An end component is a strongly connected set of edges that has all or none of a chance node's:
 * the players together can keep a run in it for ever. Of the inner edges that have `is_kept` set,
 * this leaves it on those that lie in an end component of such edges. `groups` may be NULL; it gets
 * a number below the subgame's size for each node, which nodes share only within an end component.
 */
bool pb_subgame_keep_end_components(uint32_t *groups, pb_subgame *subgame, pb_context *ctx);

#endif
