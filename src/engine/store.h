/* The numbers of a forward pass and what the pass does with them, in one arithmetic.
 *
 * A number is never negative, and is named by its address. A state's inflow is what reaches it from
 * earlier components. Its share is all that passes through it, over its row's total: an edge then
 * carries the share times its weight. */
#ifndef PB_ENGINE_STORE_H
#define PB_ENGINE_STORE_H

#include "engine/field.h"
#include "engine/layout.h"

typedef uint32_t pb_address;
typedef struct pb_store pb_store;

enum { PB_NO_ADDRESS = 0 };

typedef struct {
    /* Makes the addresses below `count` exist. A new one holds 0. */
    bool (*extend)(pb_store *store, size_t count, pb_context *ctx);

    void (*set_zero)(pb_store *store, pb_address address);
    void (*set_one)(pb_store *store, pb_address address);

    /* Adds factor * term to another address. The factor is positive, or NULL for 1. */
    bool (*add)(pb_store *store, pb_address sum, pb_address term, const fmpq *factor,
                pb_context *ctx);

    /* Adds the share times the chain's weights, from `first_weight` on, to other addresses. */
    bool (*spread)(pb_store *store, const pb_address *sums, pb_address share, size_t first_weight,
                   size_t count, pb_context *ctx);

    /* These turn inflows into shares: of a state outside any cycle, and of a cycle's states. */
    bool (*divide)(pb_store *store, pb_address address, uint32_t row, pb_context *ctx);
    bool (*solve)(pb_store *store, const pb_address *addresses, uint32_t class_id, pb_context *ctx);

    /* Frees what `solve` has kept for a class. */
    void (*forget)(pb_store *store, uint32_t class_id, pb_context *ctx);

    /* Reports the work done, and refuses at once if `edges_left` more edges would pass the limit.
     */
    bool (*account)(pb_store *store, size_t edges_left, pb_context *ctx);

    void (*destroy)(pb_store *store, pb_context *ctx);
} pb_store_methods;

struct pb_store {
    const pb_store_methods *methods;
    pb_address first_free; /* the addresses below it are the store's own */
    uint64_t steps;        /* work that is not yet reported */
    bool used_inverse, used_lifting;
};

/* Borrows the layout and the field. */
pb_store *pb_store_new_field(pb_layout *layout, pb_field *field, pb_context *ctx);

/* Returns the number's rounding count, as proofs/engine.md defines it. */
double pb_store_read_field(arf_t value, const pb_store *store, pb_address address);

/* Borrows the layout. */
pb_store *pb_store_new_exact(pb_layout *layout, pb_context *ctx);
bool pb_store_read_exact(fmpq_t value, pb_store *store, pb_address address, pb_context *ctx);

#endif
