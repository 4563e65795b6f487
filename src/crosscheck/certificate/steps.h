/* Runs a model one draw or decision at a time. These steps are part of the certificate's format
 * ("The model's steps" in docs/certificates.md), so they use none of the explorer's short cuts. */
#ifndef PB_CERTIFICATE_STEPS_H
#define PB_CERTIFICATE_STEPS_H

#include "model/run/outcomes.h"
#include "model/run/run.h"

typedef struct {
    const pb_run *run;
    pb_machine machine;
    pb_outcomes outcomes;

    /* The state that was entered last. */
    pb_bytes origin;
    uint32_t place;
    pb_state_kind kind;
    bool is_part; /* of a uniform draw */
    size_t count; /* of its outcomes */
    const fmpz *total;

    /* Where the last step has led. Its increments are the machine's. */
    pb_bytes target;
} pb_stepper;

/* The stepper must be cleared even if this fails. */
bool pb_stepper_init(pb_stepper *s, const pb_run *run, pb_context *ctx);
void pb_stepper_clear(pb_stepper *s);

/* Copies the key, and finds the state's outcomes. */
bool pb_stepper_enter(pb_stepper *s, pb_key key);

/* Puts the entered state's values back in the machine. */
bool pb_stepper_reload(pb_stepper *s);

/* An item that a decision lists several times in a row is one outcome of that weight. */
const fmpz *pb_stepper_weight(const pb_stepper *s, size_t outcome);

bool pb_stepper_take(pb_stepper *s, size_t outcome);

/* Steps to the part of a range that has `count` outcomes from `first` on. */
bool pb_stepper_narrow(pb_stepper *s, size_t first, size_t count);

/* Leaves the machine one increment for each cell, in rising order, and none of 0. */
void pb_stepper_sum_increments(pb_stepper *s);

static inline pb_key pb_key_of(const pb_bytes *bytes)
{
    return (pb_key){bytes->items, bytes->count};
}

#endif
