/* The forward search, which serves every arithmetic. */
#ifndef PB_BUILT_INS_FRENZY_SEARCH_H
#define PB_BUILT_INS_FRENZY_SEARCH_H

#include "built_ins/frenzy/board.h"
#include "built_ins/frenzy/weights.h"

/* `survivors` holds a weight for each kind. To a watched kind's is added `start` times the number
 * of that kind expected to survive. For reports of progress, this is search `pass` of `pass_count`.
 */
bool pb_frenzy_search(ulong *survivors, const pb_frenzy_board *board, const ulong *start,
                      const pb_frenzy_arithmetic *arithmetic, unsigned pass, unsigned pass_count,
                      pb_context *ctx);

#endif
