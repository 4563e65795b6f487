/* The functions whose values are irrational, in any arithmetic. Only enclosures and floats hold
 * such a value; among fractions and residues it is undefined. */
#ifndef PB_NUMBER_FUNCTIONS_H
#define PB_NUMBER_FUNCTIONS_H

#include "number/scalar.h"

extern const char *const pb_function_names[PB_REAL_FUNCTIONS];

/* Fails with PB_NO_ANSWER outside the function's domain. The result may be the argument. */
bool pb_apply_exactly(bool *is_rational, fmpq_t result, pb_real_function function,
                      const fmpq_t argument, pb_context *ctx);

/* The result is not finite unless all of the ball is in the domain. */
void pb_apply_to_ball(arb_t result, pb_real_function function, const arb_t argument, slong bits);

/* The same in place, paid for. It fails like the first if none of the ball is in the domain. */
bool pb_apply_rigorously(arb_t ball, pb_real_function function, slong bits, pb_context *ctx);

bool pb_scalar_apply(void *x, pb_real_function function, const void *argument, pb_arithmetic *a,
                     pb_context *ctx);

#endif
