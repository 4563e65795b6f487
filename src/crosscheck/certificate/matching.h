/* Holds a certificate's chain to its model, by walking the two together. A state of either may be
 * matched with several of the other, so it does not matter which runs each of them merges. */
#ifndef PB_CERTIFICATE_MATCHING_H
#define PB_CERTIFICATE_MATCHING_H

#include "crosscheck/certificate/arithmetic/reader.h"
#include "crosscheck/certificate/names.h"

/* A claimed ending, and one of the model's that it stands for. */
typedef struct {
    pb_state own;
    uint32_t claimed;
} pb_ending_pair;

/* All zeros is an empty one. */
typedef struct {
    uint32_t *cells;                   /* by claimed cell: the model's */
    PB_VECTOR(pb_ending_pair) endings; /* by rising `own` */
    uint32_t *pair_counts;             /* by claimed state */
} pb_matching;

/* Matches the certificate's current case with the run, or objects. The run is left explored, with
 * its endings as its only states. The matching must be cleared even if this fails. */
bool pb_match_chain(pb_matching *matching, pb_certificate *c, pb_run *run, pb_namer *namer);
void pb_matching_clear(pb_matching *matching, pb_context *ctx);

#endif
