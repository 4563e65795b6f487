/* What the commands that take PROBLEM [INPUT...] [-- COMMAND...] share. */
#ifndef PB_CLI_SAMPLING_H
#define PB_CLI_SAMPLING_H

#include "cli/call.h"
#include "judge/property.h"
#include "judge/solution.h"

#define PB_TAKES_SAMPLING (PB_TAKES(COUNT) | PB_TAKES(SEED) | PB_TAKES(SET))
#define PB_TAKES_RUNNING (PB_TAKES(TIME_LIMIT) | PB_TAKES(OUTPUT_LIMIT))

/* Reads --count, --seed and --set. The options borrow from the call. */
bool pb_sampling_read_options(pb_generator_options *options, const pb_call *call,
                              size_t default_count, pb_context *ctx);

/* `states` and `work` are for one generated input, unless --max-states and --max-work are given. */
pb_property_effort pb_sampling_effort(const pb_call *call, uint64_t states, uint64_t work,
                                      const pb_context *ctx);

/* Reads the command after `--`, which must be there, and its limits. */
bool pb_sampling_read_solution(pb_solution_options *options, const pb_call *call, pb_context *ctx);

/* For a call without a command: fails if it has one of these options. */
bool pb_sampling_refuse_options(const pb_call *call, pb_option_set options, pb_context *ctx);

/* The inputs that a call gives, by -i or by the operands after PROBLEM. All zeros is none. */
typedef PB_VECTOR(pb_input) pb_sampling_given;

/* They must be cleared even if this fails. The second refuses --count, --seed and --set beside
 * them.
 */
bool pb_sampling_read_inputs(pb_sampling_given *inputs, const pb_call *call, pb_context *ctx);
bool pb_sampling_read_given(pb_sampling_given *inputs, const pb_call *call, pb_context *ctx);
void pb_sampling_given_clear(pb_sampling_given *inputs, pb_context *ctx);

#endif
