/* The steps of pb_find_strategy, in their order. */
#ifndef PB_STRATEGY_PHASES_H
#define PB_STRATEGY_PHASES_H

#include "strategy/strategy.h"

/* gather.c. Fills the tables with the decisions that pass the filter, and their moves. */
bool pb_gather_decisions(pb_strategy *strategy, pb_filter *filter, pb_context *ctx);

/* best.c. Marks the best moves and gives the verdicts. `rough` is left with all their targets. */
bool pb_find_best_moves(pb_strategy *strategy, pb_appraisal *rough, pb_context *ctx);

/* rules.c */
bool pb_make_rules(pb_decision_table *table, bool merges, pb_context *ctx);

/* best.c. Writes the values of the start and of the examples' moves. */
bool pb_price_moves(pb_strategy *strategy, const pb_appraisal *rough, const pb_form *form,
                    pb_context *ctx);

#endif
