/* The forward search, which serves every arithmetic. */
#ifndef PB_SOLVERS_FRENZY_SEARCH_H
#define PB_SOLVERS_FRENZY_SEARCH_H

#include "solvers/frenzy/board.h"
#include "solvers/frenzy/weights.h"

/* `survivors` holds a weight for each kind, and to each is added `start` times the number of that
 * kind expected to survive. */
bool pb_frenzy_search(ulong *survivors, const pb_frenzy_board *board, const ulong *start,
                      const pb_frenzy_arithmetic *arithmetic, pb_context *ctx);

#endif
