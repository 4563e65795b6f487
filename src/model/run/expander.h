/* A model's successor function: runs on from a state through every outcome of its draw, as far as
 * the next place where runs may merge. */
#ifndef PB_MODEL_EXPANDER_H
#define PB_MODEL_EXPANDER_H

#include "chain/explore.h"
#include "model/run/arms.h"
#include "model/run/outcomes.h"

/* Places that one transition may run through. */
enum { PB_MOST_SKIPS = 4 };

enum { PB_KEPT_LAWS = 64 };

typedef struct {
    uint32_t instruction;
    pb_shown value;
} pb_traced_draw;

/* Set to retrace a run. The expansion then fails at the edge to `target`, or at a fault, and leaves
 * the draws that led there. */
typedef struct {
    pb_key target;
    bool found;
    pb_value base; /* of the last uniform */
    PB_VECTOR(pb_traced_draw) draws;
} pb_tracer;

typedef struct {
    pb_machine machine;
    pb_outcomes outcomes[PB_MOST_SKIPS + 1]; /* by the number of branchings before the draw */
    PB_VECTOR(pb_value) saved;               /* the live registers at each of those */
    pb_outcomes kept[PB_KEPT_LAWS];
    pb_tracer *tracer;
    pb_arm_memory arms;

    /* The expansion at hand. */
    pb_draft *draft;
    const pb_expansion *origin;
    pb_state_kind kind;
    uint32_t passed[PB_MOST_SKIPS + 1]; /* the origin's place, and those that were run through */
    unsigned latest_branchings;         /* on the way to the draft's latest edge */
} pb_expander;

/* The process that starts where the prelude has halted. The prelude's registers are frozen. */
pb_process pb_model_process(const pb_machine *prelude, pb_key start);

#endif
