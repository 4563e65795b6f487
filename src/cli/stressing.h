/* The stress test of a call's command, which `stress` and `gen` share. */
#ifndef PB_CLI_STRESSING_H
#define PB_CLI_STRESSING_H

#include "cli/call.h"
#include "judge/stress.h"

enum { PB_DEFAULT_STRESS_COUNT = 500 };

pb_property_effort pb_stressing_effort(const pb_call *call, const pb_context *ctx);

/* Searches and shrinks. `stress` must be cleared even if this fails. */
bool pb_stressing_run(pb_stress *stress, const pb_stress_options *options, pb_context *ctx);
bool pb_stressing_report(const pb_stress *stress, const pb_call *call, pb_context *ctx);

#endif
