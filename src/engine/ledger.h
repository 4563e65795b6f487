/* The numbers of a forward pass and what the pass does with them, in one arithmetic.
 *
 * A number is never negative, and is named by its place. A state's inflow is what reaches it from
 * earlier components. Its share is all that passes through it, over its row's total: an edge then
 * carries the share times its weight. */
#ifndef PB_ENGINE_LEDGER_H
#define PB_ENGINE_LEDGER_H

#include "engine/field.h"
#include "engine/layout.h"

typedef uint32_t pb_place;
typedef struct pb_ledger pb_ledger;

enum { PB_NO_PLACE = 0 };

typedef struct {
    /* Makes the places below `count` exist. A new one holds 0. */
    bool (*extend)(pb_ledger *ledger, size_t count, pb_context *ctx);

    void (*set_zero)(pb_ledger *ledger, pb_place place);
    void (*set_one)(pb_ledger *ledger, pb_place place);

    /* Adds factor * term to another place. The factor is positive, or NULL for 1. */
    bool (*add)(pb_ledger *ledger, pb_place sum, pb_place term, const fmpq *factor,
                pb_context *ctx);

    /* Adds the share times the chain's weights, from `first_weight` on, to other places. */
    bool (*spread)(pb_ledger *ledger, const pb_place *sums, pb_place share, size_t first_weight,
                   size_t count, pb_context *ctx);

    /* These turn inflows into shares: of a state outside any cycle, and of a cycle's states. */
    bool (*divide)(pb_ledger *ledger, pb_place place, uint32_t row, pb_context *ctx);
    bool (*solve)(pb_ledger *ledger, const pb_place *places, uint32_t class_id, pb_context *ctx);

    /* Frees what `solve` has kept for a class. */
    void (*forget)(pb_ledger *ledger, uint32_t class_id, pb_context *ctx);

    /* Reports the work done, and refuses at once if `edges_left` more edges would pass the limit.
     */
    bool (*account)(pb_ledger *ledger, size_t edges_left, pb_context *ctx);

    void (*destroy)(pb_ledger *ledger, pb_context *ctx);
} pb_ledger_methods;

struct pb_ledger {
    const pb_ledger_methods *methods;
    pb_place first_free; /* the places below it are the ledger's own */
    uint64_t steps;      /* work that is not yet reported */
    bool used_inverse, used_lifting;
};

/* Borrows the layout and the field. */
pb_ledger *pb_field_ledger_new(pb_layout *layout, pb_field *field, pb_context *ctx);

/* Returns the number's rounding count, as proofs/engine.md defines it. */
double pb_field_ledger_read(arf_t value, const pb_ledger *ledger, pb_place place);

/* Borrows the layout. */
pb_ledger *pb_exact_ledger_new(pb_layout *layout, pb_context *ctx);
bool pb_exact_ledger_read(fmpq_t value, pb_ledger *ledger, pb_place place, pb_context *ctx);

#endif
