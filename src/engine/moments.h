/* A query's sums over the endings of a finished pass. */
#ifndef PB_ENGINE_MOMENTS_H
#define PB_ENGINE_MOMENTS_H

#include "engine/pass.h"

/* Over the runs that end, the sum of probability times score is the first part less the second,
 * and that of probability times squared score is the third less the fourth. */
enum { PB_FIRST_PLUS, PB_FIRST_MINUS, PB_SECOND_PLUS, PB_SECOND_MINUS, PB_PARTS };

typedef struct {
    pb_address parts; /* the first of PB_PARTS addresses */
    pb_address kept;  /* the probability of not being discarded; PB_NO_ADDRESS without discards */
    bool is_variance;
} pb_moments;

/* Whether only a pass that follows the query's own factors can measure it. */
bool pb_needs_lanes(const pb_query *query, const pb_chain *chain);

/* `moments` starts as all zeros for each pass, and can then be used for one query after another. */
bool pb_moments_measure(pb_moments *moments, pb_pass *pass, const pb_query *query, pb_context *ctx);

#endif
