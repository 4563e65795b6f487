/* A strategy for a terminal and for programs. */
#ifndef PB_CLI_REPORTS_STRATEGY_REPORT_H
#define PB_CLI_REPORTS_STRATEGY_REPORT_H

#include "base/json.h"
#include "strategy/strategy.h"

void pb_write_strategy(pb_text *out, const pb_strategy *strategy);

/* Its keys, inside an open object. */
void pb_write_strategy_json(pb_json *json, const pb_strategy *strategy);

#endif
