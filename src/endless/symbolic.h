/* Runs a model's instructions along a path. A number with variables is held as a term, so arrays
 * and calls carry it as they do any other. Whatever looks only at plain numbers is left to the
 * machine. */
#ifndef PB_ENDLESS_SYMBOLIC_H
#define PB_ENDLESS_SYMBOLIC_H

#include "endless/path.h"
#include "model/run/outcomes.h"
#include "model/run/run.h"

/* An increment of an accumulator's cell. */
typedef struct {
    uint32_t cell;
    pb_poly amount;
} pb_gain;

typedef struct {
    pb_machine machine;
    pb_path path;
    PB_VECTOR(pb_gain) gains; /* since the path began */
    uint32_t last_split;      /* its instruction and its way, as one number; or 0 */
    pb_outcomes outcomes;
    bool has_memo;
    bool may_halt_at_loops; /* what is live at a LOOP is all that the state holds */
    bool halts_at_loops, halts_at_places;
    bool has_lengths; /* a term may stand for a list, of which it is the length */
} pb_symbolic;

/* Clear either even if this fails. The machine does not halt at a PLACE. */
bool pb_machine_after_prelude(pb_machine *m, const pb_run *run, pb_context *ctx);
bool pb_symbolic_init(pb_symbolic *s, const pb_run *run, pb_context *ctx);
void pb_symbolic_clear(pb_symbolic *s);

/* Begins a path, in the process or in a query. */
void pb_symbolic_begin(pb_symbolic *s, pb_phase phase);

/* These return false if the path is blocked, the machine has a complaint or the context a failure.
 */

/* Up to a draw, the end of the process or of a query's piece, or a LOOP that has gone round long
 * enough without a draw. */
bool pb_symbolic_run(pb_symbolic *s);

bool pb_symbolic_number(pb_poly *number, pb_symbolic *s, pb_value value);
bool pb_symbolic_value(pb_value *value, pb_symbolic *s, pb_poly number); /* a new reference */
bool pb_symbolic_set(pb_symbolic *s, pb_register reg, pb_poly number);
bool pb_symbolic_truth(bool *holds, pb_symbolic *s, pb_value value);

/* Blocks the path unless the value is free of variables. */
bool pb_symbolic_require_plain(pb_symbolic *s, pb_value value);

/* Lists the outcomes of the draw at hand, and gives one of them in place of carrying it out. The
 * registers are the same for both calls. */
bool pb_symbolic_find_outcomes(pb_symbolic *s);
bool pb_symbolic_take_outcome(pb_symbolic *s, size_t outcome);

#endif
