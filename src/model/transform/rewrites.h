/* The rewrites of a variant's process, in the order in which they run. Each file starts with the
 * condition under which its rewrite is sound. Where that does not hold it changes nothing. */
#ifndef PB_MODEL_REWRITES_H
#define PB_MODEL_REWRITES_H

#include "model/transform/variant.h"

/* prune.c: removes the code that nothing needs, branches and counted loops included. */
bool pb_prune(pb_variant *v);

/* totals.c: a loop that only adds becomes one draw. */
bool pb_summarise_loops(pb_variant *v, const pb_machine *prelude);

/* caps.c: a count that only rises stops above the numbers that it is compared with. The first gives
 * each instruction of the model's process the cap of its result, or 0. Its copy in a variant has
 * that as its `jump`, and the second adds the code. */
bool pb_find_caps(uint32_t *caps, pb_findings *blocked, const bool *late, const pb_machine *prelude,
                  pb_context *ctx);
bool pb_cap_counts(pb_variant *v);

/* symmetry.c: interchangeable cells become counts. */
bool pb_count_cells(pb_variant *v);

/* countdowns.c: runs meet in a loop of a random number of turns, though it draws nothing. */
bool pb_merge_countdowns(pb_variant *v);

/* powers.c: a long loop stops counting its turns, and leaves them to the arithmetic. */
bool pb_defer_turns(pb_variant *v);

/* The turns of the loop with this back edge, or 0 if they are not known. */
double pb_known_turns(pb_variant *v, uint32_t edge);

#endif
