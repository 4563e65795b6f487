/* Takes vertices out of a tape and numbers the others anew, so that a tree stays a tree, and a
 * permutation a permutation. */
#ifndef PB_JUDGE_INPUTS_CONTRACTION_H
#define PB_JUDGE_INPUTS_CONTRACTION_H

#include "judge/inputs/removal.h"

/* The removal's counter is a size up to which other values go, and `first` counts from the least of
 * those. With CONTRACTION, each vertex that goes is merged with a neighbour; with VERTICES its
 * edges go too. `applies` is false if no list has such values. */
bool pb_tape_contract(bool *applies, pb_tape *tape, pb_removal removal,
                      const pb_input_outline *outline, pb_context *ctx);

#endif
