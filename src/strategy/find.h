/* Finds the best play for one query of a case. */
#ifndef PB_STRATEGY_FIND_H
#define PB_STRATEGY_FIND_H

#include "strategy/strategy.h"

typedef struct {
    const pb_form *form;
    pb_filter *filter; /* or NULL */
    bool merges;
} pb_strategy_options;

/* For a case that has its chain. The strategy must be cleared even if this fails. */
bool pb_find_strategy(pb_strategy *strategy, const pb_case *solved, size_t query,
                      pb_strategy_options options, pb_context *ctx);
void pb_strategy_clear(pb_strategy *strategy, pb_context *ctx);

#endif
