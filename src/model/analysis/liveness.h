/* Which registers can still matter at each point of the code, given the instructions that matter
 * for their own sake. Any other instruction reads nothing unless its result can matter, so a
 * variable that only feeds itself is dead too. */
#ifndef PB_MODEL_LIVENESS_H
#define PB_MODEL_LIVENESS_H

#include "model/compile/program.h"

/* A set of registers is `words` words of bits. */
typedef struct {
    const pb_program *program;
    uint32_t size;     /* of the code that it covers, from the start */
    const bool *roots; /* by instruction, or NULL for all */
    size_t words;
    uint32_t *blocks; /* see pb_number_blocks */
    uint64_t *sets;   /* by block: live at its start */
    uint64_t *live;   /* at the point that a walk has reached */
} pb_liveness;

/* Borrows the roots. Clear it even if this fails. */
bool pb_find_liveness(pb_liveness *l, const pb_program *program, uint32_t size, const bool *roots,
                      pb_context *ctx);
void pb_liveness_clear(pb_liveness *l, pb_context *ctx);

/* A walk goes from the last instruction to the first, and takes these two steps for each
 * instruction: `live` becomes what is live after it, and then what is live before it. The first
 * returns whether the instruction is needed; if not, the second is left out. */
bool pb_liveness_arrive(const pb_liveness *l, uint32_t at);
void pb_liveness_step_back(const pb_liveness *l, uint32_t at);

/* Before any instruction. This takes the place of a walk, and is valid until the next one. */
const uint64_t *pb_live_before(const pb_liveness *l, uint32_t at);

/* Before an instruction that starts a block. */
static inline uint64_t *pb_live_at(const pb_liveness *l, uint32_t at)
{
    return l->sets + (l->blocks[at] - 1) * l->words;
}

static inline bool pb_is_live(const uint64_t *set, pb_register reg)
{
    return reg > 0 && set[reg / 64] >> reg % 64 & 1;
}

#endif
