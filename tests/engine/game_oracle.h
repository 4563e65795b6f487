/* Small games by brute force: every pair of memoryless strategies, each by dense elimination. */
#ifndef PB_TESTS_GAME_ORACLE_H
#define PB_TESTS_GAME_ORACLE_H

#include "engine/game_sketch.h"

enum { MOST_ORACLE_STATES = 64 };

/* The value of every state when the decisions follow `strategy`, as `choose` sees it: negated if it
 * minimises. Returns the set of states from which the process surely ends; an expectation means
 * nothing at the others. */
uint64_t play_out(fmpq *values, const sketch *plan, const uint32_t *strategy);

typedef struct {
    /* By state: the best that a memoryless `choose` can make sure of, as it sees it. For an
     * expectation it must also make sure that the process ends, which it can from `has_value`. */
    fmpq values[MOST_ORACLE_STATES];
    uint64_t has_value;

    /* Cycles that both players together can reach and stay in, within `has_value`. */
    bool has_positive_cycle, has_fair_gamble, has_fair_gamble_with_oppose;
} oracle;

void consult_oracle(oracle *result, const sketch *plan);
void clear_oracle(oracle *result);

/* What `choose` can make sure of by playing freely for `rounds` and then ending the process. */
double play_freely(const oracle *result, const sketch *plan, int rounds);

/* What the player of `kind` gets at best against the other's part of `strategy`, as `choose` sees
 * it. Returns false if `oppose` can keep the process from ending, where that matters. */
bool best_reply(fmpq_t value, const oracle *result, const sketch *plan, const uint32_t *strategy,
                pb_state_kind kind);

#endif
