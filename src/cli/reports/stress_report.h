/* What `stress` has found, for people and as JSON. */
#ifndef PB_CLI_REPORTS_STRESS_REPORT_H
#define PB_CLI_REPORTS_STRESS_REPORT_H

#include "cli/call.h"
#include "judge/stress.h"

void pb_stress_report_write(pb_text *out, const pb_stress *stress, const pb_call *call);

#endif
