/* A query's value from its moments, in each arithmetic. The only subtractions are here. */
#ifndef PB_ENGINE_STATISTIC_H
#define PB_ENGINE_STATISTIC_H

#include "engine/moments.h"
#include "number/source.h"

bool pb_statistic_exact(fmpq_t value, const pb_moments *moments, pb_store *store, pb_context *ctx);
bool pb_statistic_residue(fmpz_t value, const pb_moments *moments, const pb_store *store,
                          const fmpz_t modulus, pb_context *ctx);

/* `precision` is that of the store's field. */
void pb_statistic_enclose(arb_t value, const pb_moments *moments, const pb_store *store,
                          slong precision);

/* `underflows` is as in pb_float_a_priori for each part, and is 0 unless the query is a
 * probability. */
pb_float pb_statistic_float(const pb_moments *moments, const pb_store *store, double underflows);

#endif
