/* Endings in groups by a rising key, with a term for the probability of each group. The sum over a
 * range of groups shares its terms with other ranges, and never subtracts. */
#ifndef PB_MODEL_SPANS_H
#define PB_MODEL_SPANS_H

#include "chain/chain.h"
#include "model/values/value.h"
#include "number/formula.h"

typedef struct {
    pb_value key; /* a short number */
    pb_state ending;
} pb_keyed_ending;

/* All zeros is an empty one. */
typedef struct {
    PB_VECTOR(pb_keyed_ending) endings;
    size_t count;  /* of the groups */
    size_t *first; /* by group: its first position in `endings`; then their count */

    pb_term
        *tree; /* node i is the sum of nodes 2i and 2i + 1, and the groups follow from `count` */
    bool has_tree;
    PB_VECTOR(pb_term) prefixes, suffixes; /* of 1, 2, ... groups, as far as they were needed */
    pb_term whole;                         /* the caller's */
    bool has_whole;
} pb_spans;

bool pb_spans_add(pb_spans *spans, pb_value key, pb_state ending, pb_context *ctx);

/* Makes the groups. The caller then sets the leaf of each. */
bool pb_spans_sort(pb_spans *spans, pb_context *ctx);
pb_term *pb_spans_leaf(pb_spans *spans, size_t group);

/* How many groups have a key below the short number, or with `or_equal` no greater. */
size_t pb_spans_below(const pb_spans *spans, pb_value bound, bool or_equal);

/* Of the groups from `first` to before `end`, of which there are some. */
bool pb_spans_sum(pb_term *sum, pb_spans *spans, size_t first, size_t end, pb_formula *formula,
                  pb_context *ctx);
void pb_spans_clear(pb_spans *spans, pb_context *ctx);

#endif
