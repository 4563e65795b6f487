/* Answers a run's queries by sweeps, and turns to the stored chain for what those cannot give. */
#ifndef PB_SWEEP_SOURCE_H
#define PB_SWEEP_SOURCE_H

#include "base/text.h"
#include "model/run/run.h"

typedef struct pb_swept pb_swept;

/* Sweeps in the arithmetic that the form needs first. NULL with no failure in the context if the
 * sweep declines, falls `head_start` steps behind what the explorer would take, or is given up by
 * the lookout. */
pb_swept *pb_swept_open(pb_run *run, const pb_form_override *override, uint64_t head_start,
                        pb_lookout lookout, pb_context *ctx);

/* Makes the run's exploration just its start and its endings, for the output block to ask about. */
bool pb_swept_keep_endings(pb_swept *swept, pb_context *ctx);

/* Destroying the source frees it. */
pb_source pb_swept_source(pb_swept *swept);
pb_asker pb_swept_asker(pb_swept *swept);

/* The methods used so far, in words, one to a line. */
void pb_swept_describe(pb_text *out, const pb_swept *swept);

/* Whether some query has needed the stored chain. */
bool pb_swept_has_stored(const pb_swept *swept);

#endif
