/* The equations of a chain's cycles, solved in a float type. */
#ifndef PB_AUDIT_CYCLES_H
#define PB_AUDIT_CYCLES_H

#include "audit/typed.h"
#include "engine/layout.h"

typedef enum {
    PB_CYCLES_ELIMINATED, /* a pivot is 1 less the probability of returning */
    PB_CYCLES_SUMMED,     /* a pivot is the sum of the probabilities of going elsewhere */
    PB_CYCLES_ITERATED,   /* Gauss-Seidel sweeps from 0; only in the hardware's binary64 */
} pb_cycle_method;

/* The caller sets the first part, and the rest starts as all zeros. */
typedef struct {
    const pb_layout *layout;       /* with its plans */
    const pb_typed *probabilities; /* beside the chain's weights */
    pb_typed_unit *unit;
    pb_cycle_method method;
    double threshold; /* an iteration stops when no value moves by more, absolutely or relatively */
    size_t most_sweeps;

    bool unfinished; /* an iteration has used all its sweeps */
    pb_typed *vector;
    pb_typed **factors; /* by class */
    pb_arena arena;
} pb_cycles;

/* Makes every plan of the layout, and adds the products of all eliminations to `factoring` and
 * those of solving each cycle once to `solving`. */
bool pb_plan_cycles(double *factoring, double *solving, pb_layout *layout, pb_context *ctx);

/* `values` is by state. The component's come in as what their steps earn at once or outside it. */
bool pb_cycles_solve(pb_typed *values, pb_cycles *cycles, size_t component, pb_context *ctx);
void pb_cycles_clear(pb_cycles *cycles, pb_context *ctx);

#endif
