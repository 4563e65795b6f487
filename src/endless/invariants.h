/* Finds what holds whenever a run is at a location of an outline of split paths: lower and upper
 * bounds on each variable, and on each linear form that some guard compares. */
#ifndef PB_ENDLESS_INVARIANTS_H
#define PB_ENDLESS_INVARIANTS_H

#include "endless/farkas.h"
#include "endless/outline.h"

/* Sets the locations' facts, and marks the locations and arcs that no run can take. */
bool pb_find_invariants(pb_outline *o);

/* Make the prover's facts these guards, or what holds where a run takes the arc. */
void pb_assume_only(pb_prover *p, const pb_outline *o, pb_segment guards);
void pb_assume_arc(pb_prover *p, const pb_outline *o, const pb_arc *arc);

#endif
