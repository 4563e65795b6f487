/* Takes items out of the middle of a tape, and lowers the value that counts them. */
#ifndef PB_JUDGE_INPUTS_REMOVAL_H
#define PB_JUDGE_INPUTS_REMOVAL_H

#include "judge/inputs/sample.h"

typedef enum {
    PB_REMOVE_BY_CONTRACTION, /* these two are contraction.h's */
    PB_REMOVE_VERTICES,
    PB_REMOVE_CASES,
    PB_REMOVE_ELEMENTS, /* of arrays and words, and the values that a loop reads */
    PB_REMOVE_ROWS,
    PB_REMOVE_ROWS_AND_COLUMNS,
    PB_REMOVAL_KINDS,
} pb_removal_kind;

typedef struct {
    pb_removal_kind what;
    size_t counter;       /* where on the tape the count is; it is at least first + length */
    size_t first, length; /* from 0 */
} pb_removal;

/* A tape does not say what a value counts, so the items go from everything after the counter that
 * has as many, give or take one. `applies` is false if nothing has. */
bool pb_tape_remove(bool *applies, pb_tape *tape, pb_removal removal, size_t channels,
                    pb_context *ctx);

#endif
