/* The equations of a chain's cycles, solved in a float type. */
#ifndef PB_AUDIT_CYCLES_H
#define PB_AUDIT_CYCLES_H

#include "engine/factors.h"
#include "engine/layout.h"
#include "number/arithmetic/float_types.h"

typedef enum {
    PB_CYCLES_ELIMINATED, /* a pivot is 1 less the probability of returning */
    PB_CYCLES_SUMMED,     /* a pivot is the sum of the probabilities of going elsewhere */
    PB_CYCLES_ITERATED,   /* Gauss-Seidel sweeps from 0; only in the hardware's binary64 */
} pb_cycle_method;

/* The caller sets the middle part, and the rest starts as all zeros. */
typedef struct {
    pb_field field; /* the arithmetic, as elimination takes it; first, so that it finds the rest */

    const pb_layout *layout;         /* with its plans */
    const pb_rounded *probabilities; /* beside the chain's weights */
    pb_arithmetic *arithmetic;       /* of a float type */
    pb_cycle_method method;
    double threshold; /* an iteration stops when no value moves by more, absolutely or relatively */
    size_t most_sweeps;

    bool unfinished;       /* an iteration has used all its sweeps */
    pb_rounded *constants; /* of the equations that are being iterated */
    pb_factors *factors;   /* by class */
} pb_cycles;

/* Makes every plan of the layout, and adds the products of all eliminations to `factoring` and
 * those of solving each cycle once to `solving`. */
bool pb_plan_cycles(double *factoring, double *solving, pb_layout *layout, pb_context *ctx);

/* `values` is by state. The component's come in as what their steps add at once or outside it. */
bool pb_cycles_solve(pb_rounded *values, pb_cycles *cycles, size_t component, pb_context *ctx);
void pb_cycles_clear(pb_cycles *cycles, pb_context *ctx);

#endif
