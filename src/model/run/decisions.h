/* Runs a state of an explored chain again as far as its decision, to see what the player sees there
 * and where each option leads. */
#ifndef PB_MODEL_DECISIONS_H
#define PB_MODEL_DECISIONS_H

#include "model/run/outcomes.h"
#include "model/run/run.h"

typedef struct {
    const pb_run *run;
    pb_machine machine; /* halted at the decision, with its variables, until an option is taken */
    pb_outcomes options;

    pb_state state;
    uint32_t instruction;
    PB_VECTOR(pb_value) saved;
    pb_bytes key;
    size_t newest_edge;
} pb_decision_viewer;

/* The viewer must be cleared even if this fails. */
bool pb_decision_viewer_init(pb_decision_viewer *viewer, const pb_run *run, pb_context *ctx);
void pb_decision_viewer_clear(pb_decision_viewer *viewer);

/* For a state that is a `choose` or an `oppose`. */
bool pb_view_decision(pb_decision_viewer *viewer, pb_state state);

/* The registers that can still matter at the decision. */
const pb_register *pb_decision_registers(size_t *count, const pb_decision_viewer *viewer);

/* Whether one of them holds only the list of options. */
bool pb_holds_options(const pb_decision_viewer *viewer, pb_register reg);

/* Finds the state that an option leads to. The machine's increments are then those on the way. */
bool pb_take_option(pb_state *target, pb_decision_viewer *viewer, size_t option);

/* Appends a value in full. An option is written as in the model, if it stands there as a constant.
 */
void pb_write_value(pb_text *out, pb_value value, bool is_word);
void pb_write_option(pb_text *out, const pb_decision_viewer *viewer, size_t option);

/* Whether the register holds a word, or else an array that keeps its bounds. */
bool pb_holds_word(const pb_program *program, pb_register reg);
bool pb_keeps_bounds(const pb_program *program, pb_register reg);

#endif
