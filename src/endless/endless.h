/* The source of answers for a process whose chain cannot be built whole. docs/endless.md describes
 * it. A question gets an exact answer if classes of states give one, and else enclosures. */
#ifndef PB_ENDLESS_ENDLESS_H
#define PB_ENDLESS_ENDLESS_H

#include "model/run/run.h"

typedef struct pb_endless pb_endless;

/* Why the model is beyond these methods, or NULL. */
const char *pb_endless_obstacle(const pb_program *program);

typedef struct {
    /* From pb_find_pump. With 0 the chain may be finite, and then no enclosure is given that could
     * hide an error of the model's. */
    pb_register unbounded;
    bool is_only_exact;
    pb_limits limits;      /* of which the budgets are shares */
    pb_register passenger; /* see pb_classes_carry; or 0 */
} pb_endless_options;

/* Borrows the run, which starts at a draw. All later calls must be in this context. */
pb_endless *pb_endless_new(const pb_run *run, pb_endless_options options, pb_context *ctx);

/* Destroying the source frees it. */
pb_source pb_endless_source(pb_endless *e);
pb_asker pb_endless_asker(pb_endless *e);

/* Makes a quick search for classes, which may show an error or that the process may never end. */
bool pb_endless_look_ahead(bool *may_never_end, pb_endless *e);

/* Whether it has computed a quantity, and so has looked for errors of the model's. */
bool pb_endless_has_answered(const pb_endless *e);

/* The methods used so far, in words, one to a line. */
void pb_endless_describe(pb_text *out, const pb_endless *e);

#endif
