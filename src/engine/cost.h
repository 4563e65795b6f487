/* Estimates of work, in the context's steps. */
#ifndef PB_ENGINE_COST_H
#define PB_ENGINE_COST_H

#include "base/context.h"

/* Long loops gather this much work before they report it. */
enum { PB_STEPS_PER_REPORT = 1 << 16 };

/* A product of numbers with these counts of limbs. GMP is quadratic only on short ones. */
static inline uint64_t pb_product_steps(size_t limbs, size_t other_limbs)
{
    size_t shorter = PB_MIN(limbs, other_limbs);
    size_t passes = PB_MIN(shorter, PB_MIN(32 + shorter / 8, 512));
    return 1 + PB_MAX(limbs, other_limbs) * passes / 4;
}

/* A gcd, a modular inverse or a rational reconstruction. */
static inline uint64_t pb_gcd_steps(size_t limbs)
{
    return 16 * (limbs + pb_product_steps(limbs, limbs));
}

/* Spends and resets the gathered `steps` once they are worth a look at the clock. */
static inline bool pb_spend_gathered(uint64_t *steps, pb_context *ctx)
{
    uint64_t gathered = *steps;
    if (gathered < PB_STEPS_PER_REPORT)
        return true;
    *steps = 0;
    return pb_spend(ctx, gathered);
}

#endif
