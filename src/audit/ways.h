/* A case's queries in every float type and by every shortcut. */
#ifndef PB_AUDIT_WAYS_H
#define PB_AUDIT_WAYS_H

#include "audit/record.h"
#include "audit/typed.h"
#include "engine/engine.h"

enum { PB_FLOAT_WAYS = PB_BY_SOLUTION };

typedef struct {
    pb_typed *quantities; /* by query */
    pb_typed_unit unit;
    bool applies; /* otherwise the quantities are those of binary64 */
    bool unfinished;
} pb_way_run;

/* The runs must be cleared even if this fails. */
bool pb_run_ways(pb_way_run runs[PB_FLOAT_WAYS], pb_engine *engine, pb_context *ctx);
void pb_way_runs_clear(pb_way_run runs[PB_FLOAT_WAYS], pb_context *ctx);

#endif
