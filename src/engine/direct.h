/* Solves a chain that has laws, by carrying probability forward in the asked arithmetic. */
#ifndef PB_ENGINE_DIRECT_H
#define PB_ENGINE_DIRECT_H

#include "chain/law.h"
#include "chain/query.h"
#include "number/source.h"

typedef struct pb_direct pb_direct;

/* Borrows the chain and its laws. It gives NULL with no failure for a chain that it cannot solve:
 * one with decisions, a trap, a large cycle, or a loop whose number of turns is random. */
pb_direct *pb_direct_new(const pb_chain *chain, const pb_laws *laws, pb_context *ctx);

/* As pb_engine_ask. A query with factors needs a chain without discards. */
bool pb_direct_ask(pb_direct *direct, const pb_query *query, pb_context *ctx);

/* The most states at which a turn of one loop can end. */
size_t pb_direct_width(const pb_direct *direct);

/* Destroying the source frees the solver. */
pb_source pb_direct_source(pb_direct *direct);

#endif
