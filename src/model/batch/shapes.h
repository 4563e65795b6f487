/* The states of a batch have one *shape*: a place, the bounds of the arrays there, and any value
 * that is no small integer. The integers are its *cells*. */
#ifndef PB_MODEL_BATCH_SHAPES_H
#define PB_MODEL_BATCH_SHAPES_H

#include "chain/keys.h"
#include "model/batch/datum.h"

typedef struct {
    uint32_t place;
    size_t cell_count;
    const uint32_t *first_cell; /* by register that is live at the place; then the cell count */
} pb_state_shape;

/* All zeros is an empty set. */
typedef struct {
    PB_VECTOR(pb_state_shape) list;
    pb_keys outlines; /* by shape: its packed form */
    pb_bytes packed;
    pb_arena arena;
} pb_shapes;

void pb_shapes_clear(pb_shapes *shapes, pb_context *ctx);

/* The shape that the values of the place's live registers have in the first lane of the mask. The
 * mask loses the lanes in which they have another. */
uint32_t pb_find_shape(const pb_column **cells, pb_mask *mask, pb_shapes *shapes, pb_workspace *w,
                       uint32_t place, const pb_datum *const *values);

/* The reverse: the values of the live registers. */
const pb_datum **pb_fill_shape(const pb_shapes *shapes, pb_workspace *w, uint32_t shape,
                               const pb_column *cells);

/* Appends the key that the explorer has for the state in one lane. */
void pb_pack_lane(pb_bytes *key, pb_workspace *w, uint32_t place, const pb_datum *const *values,
                  size_t lane);

#endif
