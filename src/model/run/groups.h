/* Outcomes of a wide draw that the code after it does not tell apart are followed as one. */
#ifndef PB_MODEL_GROUPS_H
#define PB_MODEL_GROUPS_H

#include "model/run/outcomes.h"

/* For the draw at which the machine has halted. If it groups them, it lists one outcome of each
 * group with the group's weight, and sets the draw's flag in `m->grouped`. */
bool pb_group_outcomes(bool *grouped, pb_outcomes *outcomes, pb_machine *m);

/* labels.c: one of its ways. */
bool pb_group_labels(bool *grouped, pb_outcomes *outcomes, pb_machine *m);

#endif
