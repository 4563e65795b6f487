/* One answer in three arithmetics, and the judgement of whether they agree. */
#ifndef PB_CROSSCHECK_LEGS_H
#define PB_CROSSCHECK_LEGS_H

#include "number/float.h"

typedef enum { PB_LEG_UNAVAILABLE, PB_LEG_AGREES, PB_LEG_DISAGREES } pb_leg_status;

typedef struct {
    pb_leg_status status;
    const char *reason; /* static; NULL if the leg agrees */
} pb_leg;

typedef struct {
    /* What the three runs gave. */
    fmpq_t exact;
    fmpz_t modulus, residue;
    bool has_residue; /* false if the modular run met a zero divisor */
    pb_float binary;

    /* What pb_judge_legs makes of them. */
    pb_leg residue_leg, float_leg;
    pb_float_error error; /* unless the float leg is unavailable */
} pb_legs;

void pb_legs_init(pb_legs *legs);
void pb_legs_clear(pb_legs *legs);

/* The residue agrees if residue * denominator is congruent to the numerator, and the float if it is
 * within its own bound of the exact value. */
void pb_judge_legs(pb_legs *legs);

bool pb_legs_disagree(const pb_legs *legs);

/* No leg disagrees, and one agrees. */
bool pb_legs_verify(const pb_legs *legs);

/* "agrees", "disagrees" or "unavailable". */
const char *pb_leg_status_name(pb_leg_status status);

#endif
