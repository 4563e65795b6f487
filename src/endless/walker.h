/* Takes a process from one draw to the next, by one outcome at a time. Unlike the explorer's
 * expander it pauses at every draw and nowhere else, as an outline does. */
#ifndef PB_ENDLESS_WALKER_H
#define PB_ENDLESS_WALKER_H

#include "endless/symbolic.h"

typedef struct {
    const pb_run *run;
    pb_machine machine;
    pb_outcomes outcomes;
} pb_walker;

/* Clear it even if this fails. */
bool pb_walker_init(pb_walker *s, const pb_run *run, pb_context *ctx);
void pb_walker_clear(pb_walker *s);

/* These three make an error of the model's the context's failure. */
bool pb_walker_load(pb_walker *s, pb_key state);

/* Of a state at a draw. */
bool pb_walker_find_outcomes(pb_walker *s, pb_key state);

/* Appends the key of the next state, and leaves the increments on the way in the machine. */
bool pb_walker_take(pb_bytes *next, pb_walker *s, pb_key state, size_t outcome);

static inline uint32_t pb_place_of(pb_key state)
{
    return (uint32_t)pb_unpack_word(&state.bytes);
}

static inline bool pb_is_at_draw(const pb_program *program, pb_key state)
{
    return pb_place_of(state) >= PB_FIRST_PLACE &&
           pb_place_of(state) != program->code.items[program->end].place;
}

#endif
