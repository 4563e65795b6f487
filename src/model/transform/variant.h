/* A program that is derived from a model's, for one case of its input. It reads no input and prints
 * nothing, and shares the model's tree. Once a failure is recorded, adding to it does nothing. */
#ifndef PB_MODEL_VARIANT_H
#define PB_MODEL_VARIANT_H

#include "model/run/machine.h"
#include "model/transform/findings.h"

typedef struct {
    pb_program program;
    const pb_program *model;
    pb_heap *heap; /* for new constants */
    pb_findings findings;
    double most_turns;    /* of a loop that has become a TURN, as far as that is known; or 0 */
    bool caps_long_count; /* one that would else have far more values */
    pb_context *ctx;
} pb_variant;

/* The place at which a run starts. */
enum { PB_VARIANT_START = 1 };

/* It starts with the model's registers and constants, and one accumulator more. Clear it even if
 * this fails. */
bool pb_variant_init(pb_variant *v, const pb_program *model, pb_heap *heap);
void pb_variant_clear(pb_variant *v);

pb_register pb_variant_register(pb_variant *v);
pb_register pb_variant_constant(pb_variant *v, pb_value frozen);
pb_list pb_variant_list(pb_variant *v, const pb_register *registers, size_t count);
void pb_variant_emit(pb_variant *v, const pb_node *origin, pb_instruction in);

static inline uint32_t pb_variant_here(const pb_variant *v)
{
    return (uint32_t)v->program.code.count;
}

/* Makes the instruction at `jump` go on at the next one to be emitted. */
void pb_variant_bind(pb_variant *v, uint32_t jump);

/* The value of a constant register; otherwise PB_UNSET. */
pb_value pb_variant_value(const pb_variant *v, pb_register reg);

/* Whether every instruction that writes the register gives it one and the same small integer. The
 * back edge of a counted loop is left out if it is at `ignored`. */
bool pb_variant_knows(int64_t *value, const pb_variant *v, pb_register reg, uint32_t ignored);

static inline bool pb_jumps_back(const pb_instruction *in, uint32_t at)
{
    return pb_has_trait(in->operation, PB_JUMPS) && in->jump <= at;
}

/* After the last instruction: adds the model's routines, and for a process finds its places. */
bool pb_variant_finish(pb_variant *v, bool is_process);

/* A machine at the start of the code, with the case's fixed variables. Clear it even if this fails.
 */
bool pb_variant_start(pb_machine *m, const pb_variant *v, const pb_machine *prelude);

/* A rewrite goes through the old code, and puts what is to take the place of each instruction. */
typedef struct {
    pb_variant *variant;
    pb_instruction *code;
    const pb_node **origins;
    uint32_t count, at;
    uint32_t *moved;           /* by old instruction: where its replacement starts */
    PB_VECTOR(uint32_t) jumps; /* the new instructions that jump to an old one */
} pb_edit;

pb_edit pb_edit_begin(pb_variant *v);

/* The old instruction whose turn it is now, or NULL after the last. */
const pb_instruction *pb_edit_next(pb_edit *edit);

/* A jump names an old instruction. */
void pb_edit_put(pb_edit *edit, pb_instruction in);
bool pb_edit_end(pb_edit *edit);

#endif
