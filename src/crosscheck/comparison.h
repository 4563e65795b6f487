/* One answer in three arithmetics, and the judgement of whether they agree. */
#ifndef PB_CROSSCHECK_COMPARISON_H
#define PB_CROSSCHECK_COMPARISON_H

#include "number/float.h"

typedef enum {
    PB_COMPARISON_UNAVAILABLE,
    PB_COMPARISON_AGREES,
    PB_COMPARISON_DISAGREES
} pb_comparison_status;

typedef struct {
    pb_comparison_status status;
    const char *reason; /* static; NULL if the comparison agrees */
} pb_comparison;

typedef struct {
    /* What the three runs gave. */
    fmpq_t exact;
    fmpz_t modulus, residue;
    bool has_residue; /* false if the modular run met a zero divisor */
    pb_float binary;

    /* Where a solver's fraction is out of reach, two further runs stand in for it. */
    bool lacks_exact;
    bool is_only_enclosed; /* it is irrational or its states never run out: no residue either */
    arb_t enclosure;       /* not finite if that is out of reach too */
    fmpz_t long_residue;   /* modulo a multiple of the modulus that is too long for a word */
    bool has_long_residue;

    /* What pb_crosscheck_judge makes of them. */
    pb_comparison by_residue, by_float;
    pb_float_error error; /* unless the float comparison is unavailable, or the fraction */
} pb_crosscheck;

void pb_crosscheck_init(pb_crosscheck *check);
void pb_crosscheck_clear(pb_crosscheck *check);

/* The residue agrees if residue * denominator is congruent to the numerator, and the float if it is
 * within its own bound of the exact value. Without that, the residue has to be that of the long
 * one, and the float within its bound of the enclosure. */
void pb_crosscheck_judge(pb_crosscheck *check);

bool pb_crosscheck_disagree(const pb_crosscheck *check);

/* No comparison disagrees, and one agrees. */
bool pb_crosscheck_verify(const pb_crosscheck *check);

/* "agrees", "disagrees" or "unavailable". */
const char *pb_comparison_status_name(pb_comparison_status status);

#endif
