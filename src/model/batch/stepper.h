/* A model's successor function for a whole batch of states. Each instruction runs once for all the
 * lanes that reach it, and what comes out is a list of *moves*, free of any arithmetic.
 *
 * It gives up on a batch in which some run meets an error, so that the explorer can report it. */
#ifndef PB_MODEL_BATCH_STEPPER_H
#define PB_MODEL_BATCH_STEPPER_H

#include "model/batch/groups.h"
#include "model/batch/shapes.h"
#include "model/run/outcomes.h"

/* The first four open a branch, which holds the moves up to its CLOSE. */
typedef enum {
    PB_MOVE_TIMES,  /* inside it, probabilities are multiplied by the amount, an integer */
    PB_MOVE_OVER,   /* or divided by it */
    PB_MOVE_CHOOSE, /* an option of a decision, which is inside no other branch */
    PB_MOVE_OPPOSE,
    PB_MOVE_CLOSE,
    PB_MOVE_GAIN, /* the amount is added to a cell of the accumulators */
    PB_MOVE_EDGE, /* to a state */
} pb_move_kind;

typedef struct {
    pb_move_kind kind;
    pb_mask mask;
    const pb_datum *amount; /* a number: shared, or with columns */
    uint32_t target;        /* the accumulators' cell, or the state's shape */
    const pb_column *cells;
} pb_batch_move;

/* Those that the draws of one batch can open. */
enum { PB_DEEPEST_BRANCH = 2 * PB_DEEPEST_DRAW };

typedef struct {
    pb_workspace w;
    pb_shapes shapes;
    PB_VECTOR(pb_batch_move) moves;
    uint64_t instructions, lane_instructions; /* those run so far, and the same counted by lane */

    const pb_machine *prelude;
    uint32_t *slots; /* by register: its position in a frame, or 0 if it never changes */
    size_t slot_count;
    const pb_datum **fixed; /* by register, once the batch has read it */
    pb_carriers *carriers;  /* by instruction; NULL where no outcomes may be grouped */
    pb_outcomes outcomes[PB_DEEPEST_DRAW];

    uint32_t origin; /* the place of the batch at hand */
    const pb_datum **origin_values;
    uint64_t last_instruction;
} pb_batch_stepper;

/* Clear it even if this fails. */
bool pb_batch_stepper_init(pb_batch_stepper *s, const pb_machine *prelude, pb_context *ctx);
void pb_batch_stepper_clear(pb_batch_stepper *s);

/* Begins a batch of so many states. */
void pb_begin_batch(pb_batch_stepper *s, size_t size);

/* The shape and the cells of the state in which the prelude has halted at `place`. */
uint32_t pb_batch_first_state(const pb_column **cells, pb_batch_stepper *s, uint32_t place);

/* Sets the moves of the batch whose states have this shape and these cells. */
void pb_find_moves(pb_batch_stepper *s, uint32_t shape, const pb_column *cells);

#endif
