/* The probabilities of a law's outcomes, in any arithmetic. */
#ifndef PB_ENGINE_WEIGHTS_H
#define PB_ENGINE_WEIGHTS_H

#include "chain/law.h"
#include "number/algebra.h"

/* As one row. The law is not a turn. Clear the row even if this fails. */
bool pb_find_weights(pb_matrix *row, const pb_law *law, pb_arithmetic *a, pb_context *ctx);

#endif
