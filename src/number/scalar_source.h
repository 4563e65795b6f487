/* The methods of a source that has one run for all the arithmetics of scalar.h. Its `self` starts
 * with a pointer to that run. */
#ifndef PB_NUMBER_SCALAR_SOURCE_H
#define PB_NUMBER_SCALAR_SOURCE_H

#include "number/algebra.h"

/* Sets a row of scalars to the quantities from `first` on. */
typedef bool pb_scalar_run_fn(pb_matrix results, void *self, size_t first, pb_arithmetic *a,
                              pb_context *ctx);

bool pb_scalar_source_exact(fmpq *values, void *self, size_t first, size_t count, pb_context *ctx);
bool pb_scalar_source_residues(fmpz *values, void *self, size_t first, size_t count,
                               const fmpz_t modulus, pb_context *ctx);
bool pb_scalar_source_enclosures(arb_ptr values, void *self, size_t first, size_t count, slong bits,
                                 pb_context *ctx);
bool pb_scalar_source_floats(pb_float *values, void *self, size_t first, size_t count,
                             pb_context *ctx);

#endif
