/* Finds the open states from which the leader can make the expected score as high as it likes. */
#ifndef PB_ENGINE_GAME_UNBOUNDED_H
#define PB_ENGINE_GAME_UNBOUNDED_H

#include "engine/game/subgame.h"

/* Sets their statuses, and the game's `may_grow`. `rival_may_grow` becomes true if a component that
 * may grow has a rival. The subgame is scratch. */
bool pb_game_find_unbounded(bool *rival_may_grow, pb_subgame *subgame, pb_context *ctx);

#endif
