/* A small linear program in binary64. Its caller checks the result, so no answer rests on it. */
#ifndef PB_SWEEP_SIMPLEX_H
#define PB_SWEEP_SIMPLEX_H

#include "base/memory.h"

/* Row r of `table` has `columns` coefficients and then a constant, and asks that the sum of the
 * constant and the coefficients times x is at least 0. The row after the last has positive costs.
 * Finds the cheapest x >= 0, and spoils the table. False if there is none, or on a failure. */
bool pb_simplex_minimise(double *x, double *table, size_t rows, size_t columns, pb_context *ctx);

#endif
