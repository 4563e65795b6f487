/* A class of interchangeable cells: arrays of one length, and the registers that index them. */
#ifndef PB_MODEL_CELLS_H
#define PB_MODEL_CELLS_H

#include "model/analysis/liveness.h"
#include "model/transform/variant.h"

typedef enum {
    PB_OUTSIDE,
    PB_COLUMN,     /* one of the arrays */
    PB_CELL_INDEX, /* of a cell */
    PB_POSITION,   /* the same, counted from 1 by a loop over an array */
    PB_INDEX_LIST, /* indices to pick from */
} pb_cell_role;

typedef struct {
    pb_variant *variant;
    const pb_liveness *liveness;
    uint8_t *roles; /* by register, constants too */
    int64_t low, count;
    uint32_t prefix; /* the code before this only sets the first values */
    bool draws;      /* some index */
} pb_cell_class;

/* Gives roles to whatever meets the array. Returns an instruction that tells the cells apart, or 0
 * if none does. The roles are all PB_OUTSIDE at first. */
uint32_t pb_find_cell_class(pb_cell_class *c, pb_register array);

/* Whether the instruction is the back edge of a loop over all the cells. */
static inline bool pb_ends_scan(const pb_cell_class *c, const pb_instruction *in)
{
    return in->operation == PB_OP_COUNT_UP && c->roles[in->out] != PB_OUTSIDE;
}

#endif
