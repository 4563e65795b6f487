/* What long numbers cost, for holding them to the limits before GMP allocates. */
#ifndef PB_NUMBER_COST_H
#define PB_NUMBER_COST_H

#include "base/context.h"
#include "number/libraries.h"

/* Checks the memory and counts the work of arithmetic on numbers of this many bits in all. */
bool pb_afford_bits(double bits, const char *task, pb_context *ctx);
double pb_fraction_bits(const fmpq_t value);

/* The same for one operation, which is linear in a sum of integers or where an operand is short. */
bool pb_afford_operation(const fmpq_t left, const fmpq_t right, bool adds, const char *task,
                         pb_context *ctx);

/* Two functions that FLINT has only for short arguments, with about the bits of their results. A
 * power is of a base other than 0, or has no negative exponent. */
double pb_power_bits(const fmpq_t base, const fmpz_t exponent);
void pb_power(fmpq_t power, const fmpq_t base, const fmpz_t exponent);
double pb_binom_bits(const fmpz_t n, ulong k);
void pb_binom(fmpz_t binom, const fmpz_t n, ulong k);

/* What a number holds outside its own struct. */
double pb_integer_heap_bytes(const fmpz_t value);
double pb_fraction_heap_bytes(const fmpq_t value);

#endif
