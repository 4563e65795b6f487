/* The probability of a state, as a fixed number of words. The search only adds weights and divides
 * them by a state's number of moves, and words of 0 are the weight 0 in every arithmetic. */
#ifndef PB_BUILT_INS_FRENZY_WEIGHTS_H
#define PB_BUILT_INS_FRENZY_WEIGHTS_H

#include "base/context.h"
#include "number/libraries.h"

typedef enum {
    PB_FRENZY_INTEGERS, /* a numerator over a denominator that serves the whole search */
    PB_FRENZY_RESIDUES,
    PB_FRENZY_FLOATS, /* a pb_frenzy_float */
} pb_frenzy_weight_type;

typedef struct {
    double value;
    uint64_t roundings; /* the most that any term of the sum has been through */
} pb_frenzy_float;

/* The denominator for 14 minions has 250 bits, and a sum of survivors needs 4 more. */
enum { PB_FRENZY_MAX_INTEGER_WORDS = 4 };

/* A residue has room to be multiplied by a number of moves, at most 14 * 13. */
enum { PB_FRENZY_SPARE_BITS = 8 };

typedef struct {
    pb_frenzy_weight_type type;
    size_t words;
    const ulong *modulus; /* for residues; `words` long */
} pb_frenzy_arithmetic;

/* Adds terms[i] to sums[i], in order. A sum may appear more than once. */
void pb_frenzy_add_weights(ulong *const *sums, const ulong *const *terms, size_t count,
                           const pb_frenzy_arithmetic *arithmetic);

/* Divides `count` adjacent weights. An integer must be a multiple of the divisor, and a residue of
 * that part of it which is made of the modulus's primes. */
void pb_frenzy_divide_weights(ulong *weights, size_t count, ulong divisor,
                              const pb_frenzy_arithmetic *arithmetic);

#endif
