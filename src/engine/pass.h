/* The forward pass: carries probability from the start to the endings, a component at a time. */
#ifndef PB_ENGINE_PASS_H
#define PB_ENGINE_PASS_H

#include "engine/store.h"

/* What flows along with the runs. If a run has so far had positive increments G and negative ones
 * -L, its probability is weighted by 1, G, L, G^2 + L^2 and 2GL. Keeping signs apart leaves nothing
 * to subtract. */
typedef enum {
    PB_LANE_MASS,
    PB_LANE_PLUS,
    PB_LANE_MINUS,
    PB_LANE_SQUARES,
    PB_LANE_CROSS,
    PB_LANES
} pb_lane;

/* A slot is a run of addresses, one for each lane in use. */
typedef struct {
    pb_layout *layout;
    pb_store *store;

    bool has_lane[PB_LANES];
    uint32_t offset[PB_LANES], lane_count;
    pb_lane lane_at[PB_LANES]; /* by offset */

    pb_address *slot_of; /* by state; after the pass, only an ending's is valid */
    pb_address kept; /* a slot: the sum over the runs that are not discarded, where it is needed */

    /* Where every run ends, the expected positive and negative increments of cell c are at cells +
     * 2c and the address after it. So one pass gives every expectation. */
    pb_address cells;
    size_t cell_count;

    size_t address_count, address_capacity;
} pb_pass;

/* Takes the store. The lanes beyond the mass follow the factors
 * of `follow`, if it is not NULL, to its statistic's moment. The pass must be cleared even if this
 * fails. */
bool pb_pass_run(pb_pass *pass, pb_layout *layout, pb_store *store, const pb_query *follow,
                 pb_context *ctx);
void pb_pass_clear(pb_pass *pass, pb_context *ctx);

/* A run of new addresses, which hold 0. */
bool pb_pass_take_addresses(pb_address *first, pb_pass *pass, size_t count, pb_context *ctx);

#endif
