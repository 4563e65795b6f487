/* A *layer* is the states of one shape and one rank. None of them leads to another.
 *
 * Each cell has a field in their keys, which holds its lowest bits: enough to tell it from the
 * other values that it has in the layer. So a flag takes one bit, and a loop's counter none. */
#ifndef PB_SWEEP_LAYERS_H
#define PB_SWEEP_LAYERS_H

#include "sweep/ranking.h"
#include "sweep/table.h"

typedef struct {
    uint8_t width, word, shift;
} pb_key_field;

/* Layers of one shape share it, until one needs wider fields. */
typedef struct {
    size_t cell_count, words;
    unsigned bits;
    size_t implied;   /* a cell that follows from the rank and the others; or the cell count */
    int32_t *weights; /* as pb_rank_as_sum gives them */
    pb_key_field fields[];
} pb_key_layout;

typedef struct {
    uint32_t stage, shape;
    int64_t rank;
    const pb_key_layout *layout; /* NULL until a state has arrived */
    pb_table table;
    size_t next;      /* the first slot that has not been expanded */
    uint64_t edges;   /* that have arrived */
    double roundings; /* of the terms that were added to its numbers */
    struct {
        int32_t least, most;
    } bounds[]; /* by cell */
} pb_layer;

typedef struct {
    const pb_key_layout *layout;
    size_t states; /* in the last of its layers that was finished */
    bool has_finished;
} pb_shape_record;

/* The keys of some states of the batch at hand. Others often differ from them in a few cells. */
typedef struct {
    const pb_key_layout *layout;
    const pb_column *cells;
    const int32_t *words[PB_MOST_KEY_WORDS];
} pb_known_keys;

/* All zeros but for the first four is an empty set. */
typedef struct {
    const pb_ranking *ranking;
    pb_batch *batch;
    size_t number_size;
    pb_context *ctx;

    PB_VECTOR(pb_layer *) list; /* in the order of the sweep */
    size_t first;               /* those before it have been swept, and perhaps freed */
    size_t held;                /* the states in hashed tables */
    size_t dense_slots, last_states;
    PB_VECTOR(pb_shape_record) records; /* by shape */
    pb_table_pool pool;
    pb_arena arena;
    pb_known_keys known[4];
    size_t known_count;
} pb_layers;

void pb_layers_clear(pb_layers *l);

/* NULL if there is none and `adds` is false. */
pb_layer *pb_find_layer(pb_layers *l, uint32_t shape, int64_t rank, bool adds);

/* Goes on from the first layer, which had so many states, and frees it unless it is to be kept. */
void pb_finish_layer(pb_layers *l, size_t states, bool keeps);

/* Makes room in the layer for the states in the lanes of the mask. */
void pb_layer_admit(pb_layers *l, pb_layer *layer, const pb_column *cells, pb_mask mask);

/* The words of the states' keys. Returns whether it keeps them for the rest of the batch. */
bool pb_layer_keys(const int32_t **words, pb_layers *l, const pb_layer *layer,
                   const pb_column *cells);

/* The cells of the states in these slots, one for each lane of a new batch. */
const pb_column *pb_layer_cells(pb_layers *l, const pb_layer *layer, const uint32_t *slots);

#endif
