/* Lower tails of sums of throws, and Chernoff's bound on them (proofs/duel-race.md, "Enclosures").
 *
 * Any tilt gives a true bound, so tilts are chosen in binary64 and only the bounds use balls. */
#ifndef PB_BUILT_INS_DICE_CHERNOFF_H
#define PB_BUILT_INS_DICE_CHERNOFF_H

#include "number/libraries.h"

/* The probability that t throws of a die 0..faces-1 total at most the cutoff base + slope t. */
typedef struct {
    slong faces, base, slope;
} pb_tail;

static inline slong pb_tail_cutoff(const pb_tail *tail, slong t)
{
    return tail->base + tail->slope * t;
}

/* Of one throw, when face k is weighted by exp(-tilt k) and the tilt is positive. */
double pb_tilted_mean(slong faces, double tilt);
double pb_tilted_variance(slong faces, double tilt);

/* A tilt of 0 or more that nearly minimises the bound. */
double pb_best_tilt(const pb_tail *tail, slong t);

/* The logarithm of the bound, estimated and enclosed. It is linear in t. */
double pb_estimate_log_bound(const pb_tail *tail, slong t, double tilt);
void pb_enclose_log_bound(arb_t result, const pb_tail *tail, slong t, double tilt);

/* Enough for an error bound: its logarithm may take 64 bits before the point. */
enum { PB_BOUND_BITS = 128 };

/* Bounds the sum over k >= 0 of exp(start + k growth); infinite unless growth is surely negative.
 */
void pb_bound_geometric_sum(mag_t bound, const arb_t start, const arb_t growth);

#endif
