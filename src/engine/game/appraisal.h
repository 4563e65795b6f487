/* The values of chosen states of a game, where game.h gives only that of the start. */
#ifndef PB_ENGINE_GAME_APPRAISAL_H
#define PB_ENGINE_GAME_APPRAISAL_H

#include "engine/game/game.h"

/* For `bits`. */
enum { PB_APPRAISE_EXACTLY = 0, PB_APPRAISE_IN_FLOATS = 1 };

/* The caller sets the first three, and the rest starts as all zeros. Values are the query's own,
 * and so not negated for min_expect. */
typedef struct {
    const pb_chain *chain;
    const pb_components *components;
    const pb_query *query;

    PB_VECTOR(pb_state) wanted;
    uint32_t *positions; /* by state: among the wanted, from 1 */

    /* By wanted state, once they are appraised. Only a finite one has a value. */
    uint8_t *standings;
    arb_ptr balls;      /* unless the appraisal was exact */
    fmpq *values;       /* if it was; these and the next are NULL otherwise */
    uint32_t *strategy; /* the edge to take, which among tied ones is one that makes progress */
    double claimed;
} pb_appraisal;

bool pb_appraisal_want(pb_appraisal *appraisal, pb_state state, pb_context *ctx);

/* Once, after all states are wanted. It solves only the states that those lead to: exactly, in
 * floats, or to within 2^-bits. It may be more exact than is asked. */
bool pb_appraise(pb_appraisal *appraisal, slong bits, pb_context *ctx);
void pb_appraisal_clear(pb_appraisal *appraisal, pb_context *ctx);

static inline size_t pb_appraisal_index(const pb_appraisal *appraisal, pb_state state)
{
    return appraisal->positions[state] - 1;
}

#endif
