/* A strand is the lanes of a batch that are at one instruction, with their registers. Strands part
 * at a jump, and join again where they meet. */
#ifndef PB_MODEL_BATCH_STRAND_H
#define PB_MODEL_BATCH_STRAND_H

#include "model/batch/operations.h"
#include "model/batch/stepper.h"

typedef struct {
    uint32_t at;
    pb_mask mask;
    const pb_datum **frame; /* its own */
} pb_strand;

/* How strands have come from the batch's states. */
typedef struct {
    unsigned draws, calls;
    uint32_t drawn[PB_DEEPEST_DRAW]; /* their instructions */
    size_t leaves;                   /* the product of their numbers of outcomes */
    pb_open_groups groups;
} pb_trail;

const pb_datum *pb_strand_read(pb_batch_stepper *s, const pb_strand *strand, pb_register reg);
void pb_strand_write(pb_batch_stepper *s, pb_strand *strand, pb_register reg,
                     const pb_datum *datum);
pb_strand pb_strand_part(pb_batch_stepper *s, const pb_strand *strand, pb_mask mask);

/* Runs it until all its lanes have reached states. */
void pb_strand_run(pb_batch_stepper *s, pb_strand strand, const pb_trail *trail);

/* Ends it with edges to the states that its lanes have at the place. */
void pb_strand_pause(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                     uint32_t place);

void pb_add_move(pb_batch_stepper *s, pb_batch_move move);

static inline bool pb_may_group(const pb_batch_stepper *s, const pb_strand *strand)
{
    return s->carriers && s->carriers[strand->at].count;
}

/* draws.c. Each follows every outcome of the strand's draw or decision. The first is false, and
 * does nothing, where it has no way; the second takes the operands from the machine. */
bool pb_draw_by_columns(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail,
                        const pb_operands *o);
void pb_draw_by_machine(pb_batch_stepper *s, const pb_strand *strand, const pb_trail *trail);

#endif
