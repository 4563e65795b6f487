/* Permutations, trees and graphs of which any part can be computed by itself. A `key` picks one at
 * random. Elements and vertices count from 0. */
#ifndef PB_JUDGE_INPUTS_SHAPES_H
#define PB_JUDGE_INPUTS_SHAPES_H

#include <stdbool.h>
#include <stdint.h>

/* So that pairs of them can be numbered. */
#define PB_MOST_VERTICES (UINT64_C(1) << 31)

/* A number below `count`; the same for the same key and index. */
uint64_t pb_scramble(uint64_t key, uint64_t index, uint64_t count);

/* A permutation of 0..count-1, where `count` is at most 2^62. */
uint64_t pb_permute(uint64_t key, uint64_t index, uint64_t count);

typedef enum {
    PB_TREE_PATH,
    PB_TREE_RANDOM,
    PB_TREE_STAR,
    PB_TREE_BROOM,
    PB_TREE_CATERPILLAR,
    PB_TREE_BINARY,
    PB_TREE_DEEP, /* random, with each parent among the few vertices before */
    PB_TREE_SHAPES,
} pb_tree_shape;

typedef enum { PB_LABELS_SHUFFLED, PB_LABELS_ROOTED, PB_LABELS_IN_ORDER } pb_graph_labels;

typedef enum {
    PB_EDGES_EITHER_WAY,
    PB_EDGES_DOWN, /* from the root, so that no directed cycle arises */
    PB_EDGES_UP,
    PB_EDGES_RISING, /* by their labels */
    PB_EDGES_FALLING,
    PB_EDGE_DIRECTIONS,
} pb_graph_direction;

/* What a graph has besides a spanning tree. */
typedef enum {
    PB_EXTRA_SCATTERED,
    PB_EXTRA_CLIQUE,
    PB_EXTRA_ONLY, /* scattered, with no such tree */
    PB_EXTRA_ANY,  /* loops and repeats too */
    PB_EXTRA_KINDS,
} pb_graph_extra;

typedef struct {
    uint64_t key, vertices;
    pb_tree_shape shape;
    pb_graph_labels labels; /* ROOTED leaves 0 to the root, and shuffles the others */
    pb_graph_direction direction;
    pb_graph_extra extra;
    bool keeps_last; /* ROOTED also leaves the last label to the last vertex, a far leaf */
    bool is_planted; /* the root has one child */
} pb_graph;

/* By their labels. The vertex is not 0, which is the root unless the labels are SHUFFLED. */
uint64_t pb_graph_parent(const pb_graph *graph, uint64_t vertex);

/* One of `count` edges. The graph is simple if it can be, unless its extra edges are ANY. */
void pb_graph_edge(uint64_t ends[2], const pb_graph *graph, uint64_t index, uint64_t count);

#endif
