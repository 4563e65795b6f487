/* The control-flow graph of a program. Its nodes are the instructions. */
#ifndef PB_MODEL_FLOW_H
#define PB_MODEL_FLOW_H

#include "model/compile/program.h"

/* Where a run may go next within its routine. Returns how many places those are. */
size_t pb_successors(uint32_t next[2], const pb_program *program, uint32_t at);

/* As an operand, and not in a routine that it calls. */
bool pb_reads_register(const pb_program *program, const pb_instruction *in, pb_register reg);

/* `reached` has a flag for each instruction. Sets those of all that a flagged one can lead to, in
 * the routines that it calls too. */
bool pb_find_reachable(bool *reached, const pb_program *program, pb_context *ctx);

/* Flags what may run after a draw or choice, in a new array. */
bool *pb_find_late_instructions(const pb_program *program, pb_context *ctx);

/* A block is a stretch of code that is entered only at its first instruction. In a new array: by
 * instruction below `size`, the number from 1 of the block that it starts, or 0. */
uint32_t *pb_number_blocks(size_t *count, const pb_program *program, size_t size, pb_context *ctx);

#endif
