/* What the commands that take PROBLEM [INPUT...] [-- COMMAND...] share. */
#ifndef PB_CLI_SAMPLING_H
#define PB_CLI_SAMPLING_H

#include "cli/call.h"
#include "judge/inputs/generate.h"
#include "judge/solution.h"

#define PB_TAKES_SAMPLING (PB_TAKES(COUNT) | PB_TAKES(SEED) | PB_TAKES(SET))
#define PB_TAKES_RUNNING (PB_TAKES(TIME_LIMIT) | PB_TAKES(OUTPUT_LIMIT))

/* Reads --count, --seed and --set. The options borrow from the call. */
bool pb_read_generator_options(pb_generator_options *options, const pb_call *call,
                               size_t default_count, pb_context *ctx);

/* Reads the command after `--`, which must be there, and its limits. */
bool pb_read_solution_options(pb_solution_options *options, const pb_call *call, pb_context *ctx);

/* The inputs that a call gives, by -i or by the operands after PROBLEM. All zeros is none. */
typedef PB_VECTOR(pb_input) pb_given_inputs;

/* Refuses --count, --seed and --set beside them. They must be cleared even if this fails. */
bool pb_read_given_inputs(pb_given_inputs *inputs, const pb_call *call, pb_context *ctx);
void pb_given_inputs_clear(pb_given_inputs *inputs, pb_context *ctx);

#endif
