/* What long numbers cost, for holding them to the limits before GMP allocates. */
#ifndef PB_NUMBER_COST_H
#define PB_NUMBER_COST_H

#include "base/context.h"
#include "number/libraries.h"

/* Checks the memory and counts the work of arithmetic on numbers of this many bits in all. */
bool pb_afford_bits(double bits, const char *task, pb_context *ctx);
double pb_fraction_bits(const fmpq_t value);

/* What a number holds outside its own struct. */
double pb_integer_heap_bytes(const fmpz_t value);
double pb_fraction_heap_bytes(const fmpq_t value);

#endif
