/* An order of the states in which every edge leads forwards, learnt from the edges that do not.
 *
 * A state's *stage* is its outermost loop, and stages follow each other as the code does. Within
 * one, its *rank* is a weighted sum of its *features*: its cells, their counts of one bits, the
 * total of each array in a bag, the lengths of lists, and whether it has some shape. */
#ifndef PB_SWEEP_RANKING_H
#define PB_SWEEP_RANKING_H

#include "model/batch/shapes.h"

typedef enum {
    PB_FEATURE_CELL,
    PB_FEATURE_BITS,
    PB_FEATURE_TOTAL,
    PB_FEATURE_LENGTH,
    PB_FEATURE_SHAPE
} pb_feature_kind;

typedef struct {
    pb_feature_kind kind;
    pb_register reg;
    uint32_t number; /* of the cell within the register, or of the shape */
    int32_t weight;
} pb_feature;

enum { PB_MOST_FEATURES = 320 };

typedef struct {
    PB_VECTOR(pb_feature) features;
    PB_VECTOR(int32_t) lessons; /* for each, what an edge adds to each of PB_MOST_FEATURES */
    bool is_stale;              /* its weights have not met all its lessons */
} pb_stage;

typedef struct {
    const pb_program *program;
    const pb_shapes *shapes;
    uint32_t *stage_of; /* by place */
    pb_stage *stages;
    size_t stage_count;
    int8_t *direction;   /* by register: 1 or -1 if it counts a loop's turns that way */
    bool *holds_bits;    /* by register */
    pb_register *counts; /* by column of a bag: the first column */
} pb_ranking;

/* A state in each lane. */
typedef struct {
    uint32_t shape;
    const pb_column *cells;
} pb_states;

/* Clear it even if this fails. */
bool pb_ranking_init(pb_ranking *r, const pb_program *program, const pb_shapes *shapes,
                     pb_context *ctx);
void pb_ranking_clear(pb_ranking *r, pb_context *ctx);

static inline uint32_t pb_stage_of(const pb_ranking *r, uint32_t shape)
{
    return r->stage_of[r->shapes->list.items[shape].place];
}

/* The ranks of `to`, less those of `from` unless that is NULL, in the lanes of the mask. */
pb_column pb_rank_states(const pb_ranking *r, pb_batch *batch, pb_states to, const pb_states *from,
                         pb_mask mask);

/* The rank of a shape as a weight for each cell, and then a constant. False if it is none such. */
bool pb_rank_as_sum(int32_t *weights, const pb_ranking *r, uint32_t shape);

/* Whether the shape's stage is ranked by the counters of loops alone, which are bounded. */
bool pb_is_ranked_by_counters(const pb_ranking *r, uint32_t shape);

/* Notes that the edge in this lane must lead to a higher rank. */
void pb_ranking_note(pb_ranking *r, pb_batch *batch, pb_states to, pb_states from, size_t lane,
                     pb_context *ctx);

/* Finds weights for all that was noted. False if there are none, as for a cycle, or on a failure.
 */
bool pb_ranking_learn(pb_ranking *r, pb_context *ctx);

#endif
