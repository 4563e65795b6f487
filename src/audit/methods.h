/* A case's queries in every float type and by every shortcut. */
#ifndef PB_AUDIT_METHODS_H
#define PB_AUDIT_METHODS_H

#include "audit/record.h"
#include "engine/engine.h"
#include "number/arithmetic/float_types.h"

enum { PB_FLOAT_METHODS = PB_BY_SOLUTION };

typedef struct {
    pb_rounded *quantities; /* by query */
    pb_float_unit unit;
    bool applies; /* otherwise the quantities are those of binary64 */
    bool unfinished;
} pb_method_run;

/* `engine` is NULL for a solver, which has no queries. The runs must be cleared even if this fails.
 */
bool pb_run_methods(pb_method_run runs[PB_FLOAT_METHODS], pb_engine *engine, pb_context *ctx);
void pb_method_runs_clear(pb_method_run runs[PB_FLOAT_METHODS], pb_context *ctx);

#endif
