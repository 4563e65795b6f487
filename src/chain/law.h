/* A law gives the probabilities of a state's edges, in their order, by a formula. The chain then
 * has a weight of 1 for each, and only engine/direct.h can solve it. */
#ifndef PB_CHAIN_LAW_H
#define PB_CHAIN_LAW_H

#include "chain/chain.h"

typedef enum {
    PB_LAW_SUM,            /* of independent summands, from its least value up */
    PB_LAW_HYPERGEOMETRIC, /* likewise from its least value up */
    PB_LAW_TURN,           /* edge 0 until the loop has had its turns, and then edge 1 */
} pb_law_kind;

/* Independent copies of a draw from 0..count-1, with positive weights. */
typedef struct {
    ulong copies;
    size_t count;
    fmpz *weights;
} pb_summand;

typedef struct {
    pb_law_kind kind;
    PB_VECTOR(pb_summand) summands;
    int64_t population, good, draws;
    uint64_t turns;
    uint32_t loop; /* a run meets the loops in the order of these numbers */
} pb_law;

/* All zeros is a chain with none. */
typedef struct {
    PB_VECTOR(pb_law) laws;
    uint32_t *law_of; /* by state: the number of its law plus 1, or 0 */
} pb_laws;

void pb_law_clear(pb_law *law, pb_context *ctx);
void pb_laws_clear(pb_laws *laws, pb_context *ctx);

#endif
