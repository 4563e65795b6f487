/* A run in binary64 that writes down each step beside its true value.
 *
 * A step's error is the sum of what it carries over from its operands and what is born in its own
 * rounding. The first part is linear in the operands' errors, and exactly so, since the slopes are
 * secants: for a product, e(a b) = float(b) e(a) + true(a) e(b). So an answer's error is the sum
 * over all steps of what is born there times a weight, even where no digit is left. */
#ifndef PB_AUDIT_TRACE_H
#define PB_AUDIT_TRACE_H

#include "audit/wide.h"
#include "number/arithmetic/float_types.h"

typedef enum {
    /* These four are the operators. */
    PB_STEP_SUM,
    PB_STEP_DIFFERENCE,
    PB_STEP_PRODUCT,
    PB_STEP_QUOTIENT,
    PB_STEP_POWER,
    PB_STEP_FUNCTION,
    PB_STEP_EXTREME, /* its first operand is the one that the floats choose */
    /* These have no operands. */
    PB_STEP_COUNT, /* a binomial coefficient or a factorial */
    PB_STEP_NUMBER,
    PB_STEP_QUERY,
} pb_step_kind;

#define PB_NO_SITE UINT32_MAX

typedef struct {
    uint32_t site; /* the instruction; for a number or a query, the first that uses it */
    uint32_t operands[2];
    uint8_t kind, function;
    uint8_t side; /* of a number or a query: which operand it is there, from 1 */
    double value;
    pb_wide_float truth, carried, born;
} pb_step;

/* The caller sets the first two, and the rest starts as all zeros. */
typedef struct {
    slong bits;                   /* of the true values */
    const pb_rounded *quantities; /* in binary64 */

    PB_VECTOR(pb_step *) blocks;
    size_t count;
    pb_float_unit unit;
    pb_arithmetic floats, balls;
    pb_context *ctx; /* for a maximum, which is given none */
} pb_trace;

typedef struct {
    arb_struct truth;
    double value;
    uint32_t step;
} pb_traced;

/* Its scalars are pb_traced. Step 0 is an exact 0, and stands for an operand that is not there. The
 * trace must be cleared even if this fails. */
bool pb_trace_open(pb_arithmetic *a, pb_trace *trace, pb_context *ctx);
void pb_trace_clear(pb_trace *trace, pb_context *ctx);

enum { PB_STEPS_IN_BLOCK = 4096 };

static inline pb_step *pb_trace_step(const pb_trace *trace, size_t number)
{
    return trace->blocks.items[number / PB_STEPS_IN_BLOCK] + number % PB_STEPS_IN_BLOCK;
}

/* The float less the true value. */
static inline pb_wide_float pb_error_of_step(const pb_step *step)
{
    return pb_wide_sum(step->carried, step->born);
}

/* For a step with finite operands: what each of their errors is multiplied by. */
void pb_step_slopes(pb_wide_float slopes[2], const pb_trace *trace, const pb_step *step);

bool pb_step_has_finite_operands(const pb_trace *trace, const pb_step *step);

#endif
